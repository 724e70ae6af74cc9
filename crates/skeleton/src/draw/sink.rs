//! Where a skeleton's triangles go: straight into a draw list, through a clip, or to be measured.

use std::sync::{Mutex, PoisonError};

use glam::{Vec2, Vec3, Vec4};
use marionet_core::{DrawList, DrawState, Placement, QUAD_INDICES, Rect, Texture, Triangles, Vertex};

use super::clip::Clipper;
use super::{Paint, Shown, Tint, from_bytes};
use crate::rig::Clipping;
use crate::skin::PairTransform;

pub(crate) struct Sink<'a> {
    pub(super) list: &'a mut DrawList,
    pub(crate) placement: &'a Placement,
    /// The placement's transform.
    pub(crate) outer: PairTransform,
    /// The skeleton's colour times the placement's.
    color: Vec4,
    route: Route,
    /// Neighbouring slots mostly have the same colours, so the last conversion is kept.
    last_tint: (Vec4, Vec3, bool, Tint),
    pub(super) extent: Option<Rect>,
    scratch: Option<Box<Scratch>>,
    home: &'a Spare,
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
            last_tint: (Vec4::NAN, Vec3::ZERO, false, Tint { color: placement.color, dark: placement.color }),
            extent: None,
            scratch: None,
            home,
        }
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
        (self.scratch, self.route) = (Some(scratch), Route::Clipped);
    }

    pub(super) fn close_clip(&mut self) {
        self.route = Route::Direct;
    }

    /// How to paint `texture` on a slot, with the slot's colour times `color`. `None` if it would
    /// not be seen.
    #[inline(always)]
    pub(crate) fn paint<'t>(
        &mut self,
        slot: &Shown<'_>,
        texture: Option<&'t Texture>,
        color: Vec4,
    ) -> Option<Paint<'t>> {
        let (light, dark) = (self.color * slot.pose.color * color, slot.pose.dark);
        if light.w <= 0.0 && !self.is_measuring() {
            return None;
        }
        let premultiplied = texture.is_none_or(|texture| texture.alpha_mode().samples_premultiplied());
        let (last_light, last_dark, last_premultiplied, _) = self.last_tint;
        if light != last_light || dark != last_dark || premultiplied != last_premultiplied {
            self.last_tint = (light, dark, premultiplied, Tint::new(light, dark, premultiplied));
        }
        let state = DrawState::new(texture, slot.data.blend.factors(premultiplied)).placed(self.placement);
        Some(Paint { state, tint: self.last_tint.3 })
    }

    /// Takes a quad whose corners are in scene space.
    #[inline(always)]
    pub(crate) fn quad(&mut self, paint: &Paint<'_>, corners: [Vertex; 4]) {
        if self.route == Route::Direct {
            self.list.push_quad(paint.state, corners);
        } else {
            self.detour(paint, &QUAD_INDICES, 4, &mut |vertices| vertices.copy_from_slice(&corners));
        }
    }

    /// Takes triangles whose vertices `fill` writes, in scene space.
    #[inline(always)]
    pub(crate) fn triangles(
        &mut self,
        paint: &Paint<'_>,
        triangles: &Triangles,
        mut fill: impl FnMut(&mut [Vertex]),
    ) {
        if self.route == Route::Direct {
            fill(self.list.push_triangles(paint.state, triangles));
        } else {
            self.detour(paint, triangles, triangles.vertex_count(), &mut fill);
        }
    }

    #[inline(never)]
    fn detour(
        &mut self,
        paint: &Paint<'_>,
        indices: &[u32],
        count: usize,
        fill: &mut dyn FnMut(&mut [Vertex]),
    ) {
        let mut scratch = self.take_scratch();
        let Scratch { vertices, clipper, .. } = &mut *scratch;
        vertices.resize(count, Vertex::default());
        fill(vertices);
        if self.is_clipping() {
            let (vertices, indices) = clipper.cut(vertices, indices);
            self.list.push_mesh(paint.state, vertices.iter().copied(), indices);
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
