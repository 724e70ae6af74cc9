//! The area in which draw lists paint something.

use std::collections::HashSet;
use std::ops::Range;

use glam::{UVec2, Vec2};
use marionet_core::{
    AlphaMode, BlendFactor, Color, DrawList, DrawState, Rect, Result, Run, Texture, Vertex, View,
};
use marionet_scene::Scene;

use crate::playback::Meter;

/// Grows to hold the triangles that it is shown. Those that leave the canvas as it was do not count: clear,
/// black and added, flattened, outside their scissor, or on nothing but clear texels.
pub(crate) struct Extent<'a> {
    pub(crate) area: Option<Rect>,
    meter: &'a Meter,
    /// Areas that were found to be clear, by texture and corners in texels.
    clear_areas: HashSet<(u64, [UVec2; 2])>,
}

impl<'a> Extent<'a> {
    pub(crate) fn new(meter: &'a Meter) -> Self {
        Self { area: None, meter, clear_areas: HashSet::new() }
    }

    /// Adds the scene's present moment. It stops culling.
    pub(crate) fn add_scene(&mut self, scene: &mut Scene) -> Result<()> {
        scene.set_culling(false);
        let list = scene.draw(&View::default());
        list.check()?;
        self.add(list, 0..list.indices().len())
    }

    /// Adds the triangles in one part of the list's indices.
    pub(crate) fn add(&mut self, list: &DrawList, part: Range<usize>) -> Result<()> {
        self.meter.charge("measuring it", part.len() as u64)?;
        for (run, indices) in runs_in(list, part) {
            for corners in list.indices()[indices].as_chunks::<3>().0 {
                self.add_triangle(run.state(), corners.map(|index| &list.vertices()[index as usize]))?;
            }
        }
        Ok(())
    }

    fn add_triangle(&mut self, state: DrawState<'_>, corners: [&Vertex; 3]) -> Result<()> {
        use BlendFactor::{One, OneMinusSrcAlpha, OneMinusSrcColor, SrcAlpha};
        let [a, b, c] = corners.map(|corner| Vec2::from(corner.position));
        let whole = Rect { min: a.min(b).min(c), max: a.max(b).max(c) };
        let shown = state.scissor.map_or(whole, |scissor| whole.intersection(scissor));
        let grown = self.area.map_or(shown, |area| area.union(shown));
        // A bone that is scaled to nothing on one axis leaves a line, give or take rounding. NaN fails too.
        let has_area = (b - a).perp_dot(c - a).abs() > whole.size().length_squared() * 1e-5;
        if Some(grown) == self.area || !has_area || shown.size().min_element() <= 0.0 {
            return Ok(());
        }
        let blend = state.blend;
        let weighs_by_alpha = blend.src == SrcAlpha;
        let adds = matches!(blend.dst, One | OneMinusSrcColor);
        let is_black = |color: Color| color.r | color.g | color.b == 0;
        let is_blank = |corner: &Vertex| match corner.color.a {
            0 if weighs_by_alpha => true,
            alpha => (alpha == 0 || adds) && is_black(corner.color) && is_black(corner.dark),
        };
        // Other blends change the canvas even with a fragment of all zeros.
        let can_be_unseen = adds || blend.dst == OneMinusSrcAlpha;
        let is_unseen = can_be_unseen
            && (corners.into_iter().all(is_blank)
                || match state.texture {
                    Some(texture) => self.lies_on_clear_texels(texture, corners, weighs_by_alpha)?,
                    None => false,
                });
        if !is_unseen {
            self.area = Some(grown);
        }
        Ok(())
    }

    fn lies_on_clear_texels(
        &mut self,
        texture: &Texture,
        corners: [&Vertex; 3],
        weighs_by_alpha: bool,
    ) -> Result<bool> {
        let mode = texture.alpha_mode();
        let [a, b, c] = corners.map(|corner| Vec2::from(corner.uv));
        let (min, max, size) = (a.min(b).min(c), a.max(b).max(c), texture.size());
        let leaves_texture = min.min_element() < 0.0 || max.max_element() > 1.0;
        let repeats = texture.sampling().repeat_x || texture.sampling().repeat_y;
        if (mode == AlphaMode::Straight && !weighs_by_alpha) || (leaves_texture && repeats) {
            return Ok(false);
        }
        // Within a hundredth of a texel, the region's neighbours are not part of it.
        let first = (min * size.as_vec2() + 0.01).as_uvec2().min(size - 1);
        let end = (max * size.as_vec2() - 0.01).ceil().as_uvec2().clamp(first + 1, size);
        let key = (texture.id(), [first, end]);
        if self.clear_areas.contains(&key) {
            return Ok(true);
        }
        let data = texture.data();
        let Some(image) = data.levels().first().filter(|_| data.size() == size) else { return Ok(false) };
        let shows = |texel: &Color| {
            if mode == AlphaMode::Premultiplied { *texel != Color::TRANSPARENT } else { texel.a > 0 }
        };
        let clear_rows = (first.y..end.y)
            .take_while(|&y| !image.row(y)[first.x as usize..end.x as usize].iter().any(shows))
            .count();
        self.meter.charge("measuring it", 64 + clear_rows as u64 * u64::from(end.x - first.x) / 4)?;
        let is_clear = clear_rows as u32 == end.y - first.y;
        if is_clear {
            self.clear_areas.insert(key);
        }
        Ok(is_clear)
    }
}

/// The runs that reach into one part of the list's indices, each with its share of that part.
pub(crate) fn runs_in(list: &DrawList, part: Range<usize>) -> impl Iterator<Item = (&Run, Range<usize>)> {
    let (start, end) = (part.start, part.end);
    let first = list.runs().partition_point(|run| run.indices().end <= start);
    let runs = list.runs()[first..].iter().take_while(move |run| run.indices().start < end);
    runs.map(move |run| (run, run.indices().start.max(start)..run.indices().end.min(end)))
}
