//! Where a skeleton's triangles go: straight into a draw list, through a clip, or to be measured.

use std::sync::{Mutex, PoisonError};

use glam::{Vec2, Vec3, Vec4};
use marionet_core::{DrawList, DrawState, Placement, QUAD_INDICES, Rect, Texture, Triangles, Vertex};

use super::clip::Clipper;
use super::{Paint, Shown, Tint, from_bytes};
use crate::rig::{BlendMode, Clipping};
use crate::skin::PairTransform;

pub(crate) struct Sink<'a> {
    list: &'a mut DrawList,
    pub(crate) placement: &'a Placement,
    /// The placement's transform.
    pub(crate) outer: PairTransform,
    /// The skeleton's colour times the placement's.
    color: Vec4,
    route: Route,
    style: Style,
    last_run: LastRun,
    pub(super) extent: Option<Rect>,
    scratch: Option<Box<Scratch>>,
    home: &'a Spare,
}

/// How the last part was painted. Neighbouring slots are mostly alike, so it seldom changes.
struct Style {
    light: Vec4,
    dark: [u32; 3],
    /// The texture's id, or 0.
    texture: u64,
    blend: BlendMode,
    premultiplied: bool,
    tint: Tint,
}

/// Whether triangles of the present style can go straight into the list's last run.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum LastRun {
    Fits,
    FitsButForTexture,
    Unfit,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Route {
    Direct,
    Clipped,
    Measured,
}

#[derive(Debug, Default)]
struct Scratch {
    points: Vec<Vec2>,
    vertices: Vec<Vertex>,
    clipper: Clipper,
}

/// Memory that an instance keeps for clipping and measuring. A sink takes it out only when it needs
/// it, and holds no lock meanwhile, so a callback may use the same skeleton.
#[derive(Debug, Default)]
pub(crate) struct Spare(Mutex<Option<Box<Scratch>>>);

impl Clone for Spare {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl Spare {
    fn exchange(&self, scratch: Option<Box<Scratch>>) -> Option<Box<Scratch>> {
        std::mem::replace(&mut self.0.lock().unwrap_or_else(PoisonError::into_inner), scratch)
    }
}

impl<'a> Sink<'a> {
    #[inline]
    pub(super) fn new(
        list: &'a mut DrawList,
        placement: &'a Placement,
        color: Vec4,
        home: &'a Spare,
    ) -> Self {
        Self {
            list,
            placement,
            outer: PairTransform::new(&placement.transform),
            color: color * from_bytes(placement.color),
            route: Route::Direct,
            style: Style {
                light: Vec4::NAN,
                dark: [0; 3],
                texture: 0,
                blend: BlendMode::Normal,
                premultiplied: true,
                tint: Tint { color: placement.color, dark: placement.color },
            },
            last_run: LastRun::Unfit,
            extent: None,
            scratch: None,
            home,
        }
    }

    /// For others to add to.
    #[inline]
    pub(super) fn list(&mut self) -> &mut DrawList {
        self.last_run = LastRun::Unfit;
        self.list
    }

    pub(super) fn measuring(mut self) -> Self {
        self.route = Route::Measured;
        self
    }

    pub(crate) fn is_measuring(&self) -> bool {
        self.route == Route::Measured
    }

    pub(super) fn is_clipping(&self) -> bool {
        self.route == Route::Clipped
    }

    /// `outline` fills in the polygon, in skeleton space.
    pub(super) fn open_clip(&mut self, clip: &Clipping, outline: impl FnOnce(&mut Vec<Vec2>)) {
        let (mut scratch, transform) = (self.take_scratch(), self.placement.transform);
        scratch.clipper.open(clip, |points| {
            outline(points);
            points.iter_mut().for_each(|point| *point = transform.transform_point2(*point));
        });
        (self.scratch, self.route, self.last_run) = (Some(scratch), Route::Clipped, LastRun::Unfit);
    }

    pub(super) fn close_clip(&mut self) {
        self.route = Route::Direct;
    }

    /// Gets ready to paint `texture` on a slot, with the slot's colour times `color`. `None` if it would
    /// not be seen.
    #[inline(always)]
    pub(crate) fn paint<'t>(
        &mut self,
        slot: &Shown<'_>,
        texture: Option<&'t Texture>,
        color: Vec4,
    ) -> Option<Paint<'t>> {
        let texture = texture.map(marionet_core::premultiplied_texture);
        let (light, paint) = (self.color * slot.pose.color * color, Paint(texture));
        let is_same_color =
            light == self.style.light && slot.pose.dark.to_array().map(f32::to_bits) == self.style.dark;
        if !(is_same_color || self.recolor(light, &slot.pose.dark)) {
            return None;
        }
        let id = texture.map_or(0, Texture::id);
        if id != self.style.texture {
            (self.style.texture, self.last_run) = (id, self.last_run.max(LastRun::FitsButForTexture));
            let premultiplied = texture.is_none_or(|texture| texture.alpha_mode().samples_premultiplied());
            if premultiplied != self.style.premultiplied {
                (self.style.premultiplied, self.last_run) = (premultiplied, LastRun::Unfit);
                self.recolor(light, &slot.pose.dark);
            }
        }
        if slot.data.blend != self.style.blend {
            (self.style.blend, self.last_run) = (slot.data.blend, LastRun::Unfit);
        }
        Some(paint)
    }

    /// False for a colour that would not be seen.
    #[inline(never)]
    fn recolor(&mut self, light: Vec4, dark: &Vec3) -> bool {
        if light.w <= 0.0 && !self.is_measuring() {
            return false;
        }
        let style = &mut self.style;
        (style.light, style.dark) = (light, dark.to_array().map(f32::to_bits));
        style.tint = Tint::new(light, *dark, style.premultiplied);
        true
    }

    /// The vertex colours of the part that it is ready for.
    #[inline(always)]
    pub(crate) fn tint(&self) -> Tint {
        self.style.tint
    }

    fn state<'t>(&self, Paint(texture): Paint<'t>) -> DrawState<'t> {
        DrawState::new(texture, super::tint::blend_factors(self.style.blend, self.style.premultiplied))
            .placed(self.placement)
    }

    /// Whether triangles go straight into the list. If so, its last run is ready for them.
    #[inline(always)]
    fn is_direct(&mut self, paint: Paint<'_>) -> bool {
        match self.last_run {
            LastRun::Fits => return true,
            LastRun::FitsButForTexture => self.list.switch_texture(paint.0),
            LastRun::Unfit if self.route == Route::Direct => self.open_run(paint),
            LastRun::Unfit => return false,
        }
        self.last_run = LastRun::Fits;
        true
    }

    #[inline(never)]
    fn open_run(&mut self, paint: Paint<'_>) {
        self.list.open_run(self.state(paint));
    }

    /// Takes a quad whose corners are in scene space.
    #[inline(always)]
    pub(crate) fn quad(&mut self, paint: Paint<'_>, corners: [Vertex; 4]) {
        if self.is_direct(paint) {
            self.list.add_quad(corners);
        } else {
            self.detour_vertices(4).copy_from_slice(&corners);
            self.finish_detour(paint, &QUAD_INDICES, 4);
        }
    }

    /// Takes triangles whose vertices `fill` writes, in scene space. They are padded to whole fours.
    #[inline(always)]
    pub(crate) fn triangles(
        &mut self,
        paint: Paint<'_>,
        triangles: &Triangles,
        fill: impl FnOnce(&mut [Vertex]),
    ) {
        if triangles.is_empty() && !self.is_measuring() {
            return;
        }
        let (is_direct, count) = (self.is_direct(paint), triangles.vertex_count());
        fill(if is_direct { self.list.add_triangles(triangles) } else { self.detour_vertices(count) });
        if !is_direct {
            self.finish_detour(paint, triangles, count);
        }
    }

    /// Room for vertices that are to be clipped or measured.
    #[inline(never)]
    fn detour_vertices(&mut self, count: usize) -> &mut [Vertex] {
        let scratch = self.take_scratch();
        let vertices = &mut self.scratch.insert(scratch).vertices;
        vertices.resize(count.next_multiple_of(4), Vertex::default());
        vertices
    }

    #[inline(never)]
    fn finish_detour(&mut self, paint: Paint<'_>, indices: &[u32], count: usize) {
        let mut scratch = self.take_scratch();
        let (vertices, clipper) = (&scratch.vertices[..count], &mut scratch.clipper);
        if self.is_clipping() {
            let (vertices, indices) = clipper.cut(vertices, indices);
            self.list.push_mesh(self.state(paint), vertices.iter().copied(), indices);
        } else {
            let extent = Rect::around(vertices.iter().map(|vertex| Vec2::from(vertex.position)));
            self.extent = self.extent.into_iter().chain(extent).reduce(Rect::union);
        }
        self.scratch = Some(scratch);
    }

    /// Lends `draw` a list to work out points in.
    pub(crate) fn with_points(&mut self, draw: impl FnOnce(&mut Self, &mut Vec<Vec2>)) {
        let scratch = self.take_scratch();
        let mut points = std::mem::take(&mut self.scratch.insert(scratch).points);
        draw(self, &mut points);
        if let Some(scratch) = &mut self.scratch {
            scratch.points = points;
        }
    }

    fn take_scratch(&mut self) -> Box<Scratch> {
        self.scratch.take().or_else(|| self.home.exchange(None)).unwrap_or_default()
    }
}

impl Drop for Sink<'_> {
    #[inline]
    fn drop(&mut self) {
        if self.scratch.is_some() {
            self.home.exchange(self.scratch.take());
        }
    }
}
