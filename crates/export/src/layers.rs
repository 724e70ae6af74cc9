//! A still as a Photoshop document: each slot and sprite is painted alone, and becomes a layer.

use std::ops::Range;

use glam::UVec2;
use marionet_codec::{LayerBlend, PsdEncoder};
use marionet_core::{
    Blend, BlendFactor, Budget, Canvas, Color, DrawList, Image, PixelRect, Rect, Result, View,
    texture_file_name,
};
use marionet_scene::{NodeId, NodeRef, Part, Scene, drawn_parts};

use crate::clip::Clip;
use crate::export::Export;
use crate::extent::runs_in;
use crate::painting::{area_where, pixels_in};
use crate::playback::Meter;

/// The pictures that a document and one layer of it take.
pub(crate) const DOCUMENT_COPIES: u64 = PsdEncoder::BYTES_FOR_A_PIXEL / 4 + 3;
const STEPS_FOR_A_LAYER_PIXEL: u64 = 8;

/// Triangles that follow one another, and share an owner and a blend mode.
struct Layer {
    name: String,
    /// The skeleton that it is a slot of, if the scene has more in it than that.
    group: Option<(NodeId, String)>,
    /// `None` if editors have no such mode.
    blend: Option<LayerBlend>,
    indices: Range<usize>,
}

impl Export<'_> {
    /// The clip's present moment. Progress counts layers if `reports`.
    pub(crate) fn encode_layers(
        &mut self,
        clip: &mut impl Clip,
        reports: bool,
        meter: &Meter,
    ) -> Result<Vec<u8>> {
        let list = clip.draw(&self.view);
        list.check()?;
        let layers = layers_of(&list, clip.as_scene())?;
        let steps = pixels_in(&self.painted_view()).saturating_mul(layers.len() as u64) / 4;
        meter.charge("painting each of its layers", steps)?;
        let (size, background) = (self.view.pixel_size(), self.view.background());
        let mut document = PsdEncoder::new(size)?;
        if background != Color::TRANSPARENT {
            let fill = Image::filled(size.x, size.y, background);
            document.add("background", LayerBlend::Normal, UVec2::ZERO, &fill)?;
        }
        let (memory, mut done) = (Budget::new(&self.limits), 0);
        memory.charge("its canvas", self.bytes_with_copies(DOCUMENT_COPIES))?;
        for siblings in layers.chunk_by(|one, next| one.group == next.group) {
            let group = siblings[0].group.as_ref();
            group.map(|_| document.begin_group()).transpose()?;
            for layer in siblings {
                let before = document.bytes();
                self.add_layer(&mut document, layer, &list, meter)?;
                // The file is put together from copies.
                memory.charge("its layers", 3 * (document.bytes() - before))?;
                done += 1;
                if reports {
                    (self.progress)(done, layers.len());
                }
            }
            group.map(|(_, name)| document.end_group(name)).transpose()?;
        }
        document.finish(&self.paint(vec![list], meter)?.remove(0))
    }

    fn add_layer(
        &mut self,
        document: &mut PsdEncoder,
        layer: &Layer,
        list: &DrawList,
        meter: &Meter,
    ) -> Result<()> {
        let clear = self.view.with_background(Color::TRANSPARENT);
        // On a clear canvas a shade would leave nothing.
        let plain = (layer.blend == Some(LayerBlend::Multiply)).then_some(Blend::PREMULTIPLIED);
        let alone = part_of(list, layer.indices.clone(), clear, plain);
        let reach = reach_of(&alone);
        let painted = if layer.blend.is_some() {
            let crop = |canvas: Canvas| canvas.premultiplied().crop(reach);
            self.paint_canvases(vec![alone], Color::TRANSPARENT, meter, crop)?.remove(0)
        } else {
            (self.warn)(&format!(
                "a PSD has no blend mode for {:?}, so that layer holds what it makes of those below",
                layer.name
            ));
            self.paint_change(list, layer.indices.clone(), reach, meter)?
        };
        meter.charge("encoding its layers", painted.pixels().len() as u64 * STEPS_FOR_A_LAYER_PIXEL)?;
        let Some(area) = area_where(&painted, |pixel| pixel != Color::TRANSPARENT) else { return Ok(()) };
        let corner = UVec2::new(reach.x + area.x, reach.y + area.y);
        document.add(&layer.name, layer.blend.unwrap_or(LayerBlend::Normal), corner, &painted.crop(area))
    }

    /// The pixels within `reach` that `part` changes, as it leaves them, premultiplied.
    fn paint_change(
        &mut self,
        list: &DrawList,
        part: Range<usize>,
        reach: PixelRect,
        meter: &Meter,
    ) -> Result<Image> {
        let mut paint_until = |end: usize| -> Result<Image> {
            meter.charge("painting each of its layers", pixels_in(&self.painted_view()))?;
            let lists = vec![part_of(list, 0..end, self.view, None)];
            Ok(self.paint(lists, meter)?.remove(0).crop(reach))
        };
        let (before, mut after) = (paint_until(part.start)?, paint_until(part.end)?);
        for (new, old) in after.pixels_mut().iter_mut().zip(before.pixels()) {
            *new = if new == old { Color::TRANSPARENT } else { new.premultiplied() };
        }
        Ok(after)
    }
}

fn layers_of(list: &DrawList, scene: Option<&mut Scene>) -> Result<Vec<Layer>> {
    let (mut layers, mut end) = (Vec::new(), 0);
    if let Some(scene) = scene {
        let parts = drawn_parts(scene, list.view());
        // A clip of the caller's own may draw more on top of its scene, or something else altogether.
        if list.indices().starts_with(scene.last_drawn().indices()) {
            let has_groups = parts.iter().any(|part| part.node != parts[0].node);
            for pictures in parts.chunk_by(|one, next| (one.node, one.slot) == (next.node, next.slot)) {
                let Part { node, slot, indices } = &pictures[0];
                let owner = scene.node(*node)?;
                let slot = owner.skeleton().zip(*slot).map(|(skeleton, slot)| skeleton.rig().slot(slot));
                let (name, group) = match slot.transpose()? {
                    Some(slot) => (slot.name(), has_groups.then(|| (*node, name_of(owner).to_owned()))),
                    None => (name_of(owner), None),
                };
                end = pictures[pictures.len() - 1].indices.end;
                layers.extend(split_by_blend(list, indices.start..end, name, group));
            }
        }
    }
    let name = if layers.is_empty() { "picture" } else { "overlay" };
    layers.extend(split_by_blend(list, end..list.indices().len(), name, None));
    Ok(layers)
}

fn name_of(node: NodeRef<'_>) -> &str {
    let sprite = node.sprite();
    let names = [
        node.name(),
        node.skeleton()
            .map(|skeleton| skeleton.rig().name())
            .and_then(|path| path.rsplit(['/', '\\']).next()),
        sprite.and_then(|sprite| sprite.frame()).map(|frame| frame.name()),
        sprite.and_then(|sprite| sprite.texture()).map(texture_file_name),
    ];
    names.into_iter().flatten().find(|name| !name.is_empty()).unwrap_or("sprite")
}

fn split_by_blend(
    list: &DrawList,
    part: Range<usize>,
    name: &str,
    group: Option<(NodeId, String)>,
) -> Vec<Layer> {
    let mut layers = Vec::<Layer>::new();
    for (run, indices) in runs_in(list, part) {
        let blend = layer_blend(run.state().blend);
        match layers.last_mut() {
            Some(last) if last.blend == blend => last.indices.end = indices.end,
            _ => layers.push(Layer { name: name.into(), group: group.clone(), blend, indices }),
        }
    }
    layers
}

fn layer_blend(blend: Blend) -> Option<LayerBlend> {
    use BlendFactor::{DstColor, One, OneMinusDstColor, OneMinusSrcAlpha, OneMinusSrcColor, SrcAlpha};
    match (blend.src, blend.dst) {
        (One | SrcAlpha, OneMinusSrcAlpha) => Some(LayerBlend::Normal),
        (One | SrcAlpha, One) => Some(LayerBlend::Add),
        (DstColor, OneMinusSrcAlpha) => Some(LayerBlend::Multiply),
        (One, OneMinusSrcColor) | (OneMinusDstColor, One) => Some(LayerBlend::Screen),
        _ => None,
    }
}

/// The triangles in one part of the list's indices, for `view`, with `blend` in place of their own.
fn part_of(list: &DrawList, part: Range<usize>, view: View, blend: Option<Blend>) -> DrawList {
    let mut copy = DrawList::new(view);
    for (run, indices) in runs_in(list, part) {
        let (mut state, indices) = (run.state(), &list.indices()[indices]);
        state.blend = blend.unwrap_or(state.blend);
        let (Some(&first), Some(&last)) = (indices.iter().min(), indices.iter().max()) else { continue };
        let moved: Vec<u32> = indices.iter().map(|index| index - first).collect();
        copy.push_mesh(state, list.vertices()[first as usize..=last as usize].iter().copied(), &moved);
    }
    copy
}

/// The pixels that the list can paint.
fn reach_of(list: &DrawList) -> PixelRect {
    let (to_pixels, canvas) = (list.view().scene_to_pixels(), list.view().pixel_size());
    let points = list.vertices().iter().map(|vertex| to_pixels.transform_point2(vertex.position.into()));
    let area = Rect::around(points.filter(|point| point.is_finite())).unwrap_or_default().grown(1.0);
    let [min, max] = [area.min, area.max].map(|point| point.as_uvec2().min(canvas));
    PixelRect::new(min.x, min.y, max.x - min.x, max.y - min.y)
}
