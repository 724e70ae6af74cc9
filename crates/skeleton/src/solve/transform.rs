//! The transform constraint of versions up to 4.2: bones copy a target's transform.

use glam::Vec2;

use super::Solver;
use super::bones::Local;
use crate::lanes::{Affine, LaneSet, Lanes, Matrix, Vector, angles, direction, fold, whole_turn, wrap_low};
use crate::rig::Copying;

/// One number for each part of a transform: a constraint's offsets, or its mixes.
#[derive(Clone, Copy)]
struct Parts<L> {
    rotate: L,
    translate: Vector<L>,
    scale: Vector<L>,
    shear: L,
}

/// What a constraint adds to the turn that it finds.
#[derive(Clone, Copy)]
pub(super) struct ExtraTurn<L> {
    degrees: L,
    unit: Vector<L>,
}

impl<L: Lanes> Parts<L> {
    #[inline(always)]
    fn offsets(copying: &Copying) -> Self {
        let [rotate, x, y, scale_x, scale_y, shear] = copying.offsets;
        Self {
            rotate: rotate.into(),
            translate: Vector::new(x, y),
            scale: Vector::new(scale_x, scale_y),
            shear: shear.into(),
        }
    }
}

impl<L: Lanes> Solver<'_, '_, L> {
    /// The mixes, and those of `lanes` in which the constraint has anything to do.
    #[inline(always)]
    fn copying_mixes(&self, copying: &Copying, lanes: LaneSet) -> (Parts<L>, LaneSet) {
        let [rotate, x, y, scale_x, scale_y, shear, _] = self.settings();
        let least = copying.least_move_mix;
        let (rotate, x, y) = (rotate.max(least), x.max(least), y.max(least));
        let scale = Vector::new(scale_x.max(copying.least_scale_mix), scale_y.max(copying.least_scale_mix));
        let mix =
            Parts { rotate, translate: Vector::new(x, y), scale, shear: shear.max(copying.least_shear_mix) };
        let scales = if copying.runs_for_scale_y { scale.is_not_zero() } else { scale.x.differs(0.0) };
        let is_mixed = rotate.differs(0.0) | mix.translate.is_not_zero() | scales | mix.shear.differs(0.0);
        (mix, if copying.runs_unmixed { lanes } else { lanes.with(is_mixed) })
    }

    #[inline(always)]
    pub(super) fn copy_world(&mut self, copying: &Copying, lanes: LaneSet) {
        let (mix, lanes) = self.copying_mixes(copying, lanes);
        if lanes.is_empty() {
            return;
        }
        let target = self.bones.world(copying.target);
        for &bone in &copying.bones {
            let world = self.begin_world_edit(bone, lanes);
            self.end_world_edit(bone, lanes, copied_world(world, target, copying, mix, lanes));
        }
    }

    #[inline(always)]
    pub(super) fn copy_local(&mut self, copying: &Copying, lanes: LaneSet) {
        let (mix, lanes) = self.copying_mixes(copying, lanes);
        if lanes.is_empty() {
            return;
        }
        self.refresh_local(copying.target, lanes);
        for &bone in &copying.bones {
            self.begin_local_edit(bone, lanes);
            let local = copied_local(self.bones.local(bone), self.bones.local(copying.target), copying, mix);
            self.end_local_edit(bone, lanes, local);
        }
    }
}

#[inline(always)]
fn copied_world<L: Lanes>(
    world: Affine<L>,
    target: Affine<L>,
    copying: &Copying,
    mix: Parts<L>,
    lanes: LaneSet,
) -> Affine<L> {
    let (Affine { mut matrix, mut origin }, offset, relative) =
        (world, Parts::offsets(copying), copying.relative);
    let [target_x, target_y] = target.matrix.axes();
    let turning = lanes.with(mix.rotate.differs(0.0));
    if turning.any() {
        let from = if relative { Vector::new(1.0, 0.0) } else { matrix.x_axis() };
        let extra = ExtraTurn::new(offset.rotate, copying.turn, target.matrix.sense(copying.mirrored_sense));
        let turned = matrix.turned(turn_between(from, target_x, extra, mix.rotate, turning));
        matrix = Matrix::select(mix.rotate.differs(0.0), turned, matrix);
    }

    let wanted = target.point(offset.translate);
    let moved = origin + if relative { wanted } else { wanted - origin }.scaled(mix.translate);
    origin = Vector::select(mix.translate.is_not_zero(), moved, origin);

    if lanes.with(mix.scale.is_not_zero()).any() {
        let x = resizing(matrix.x_axis(), target_x.length() + offset.scale.x, mix.scale.x, relative);
        let y = resizing(matrix.y_axis(), target_y.length() + offset.scale.y, mix.scale.y, relative);
        matrix = matrix.stretched(Vector::new(x, y));
    }
    if lanes.with(mix.shear.above(0.0)).any() {
        let [x_axis, y_axis] = matrix.axes();
        let [own_x, own_y, target_x, target_y] = angles([x_axis, y_axis, target_x, target_y]);
        let opening = target_y - target_x;
        let turn = if relative { fold(opening) - 90.0 } else { fold(opening - (own_y - own_x)) };
        let turn = direction(mix.shear * (turn + target.matrix.sense(copying.mirrored_sense) * offset.shear));
        matrix = Matrix::from_axes(x_axis, Vector::select(mix.shear.above(0.0), y_axis.turned(turn), y_axis));
    }
    Affine { matrix, origin }
}

#[inline(always)]
fn copied_local<L: Lanes>(own: Local<L>, target: Local<L>, copying: &Copying, mix: Parts<L>) -> Local<L> {
    let (offset, relative) = (Parts::offsets(copying), copying.relative);
    let (position, scale) = (target.position + offset.translate, target.scale + offset.scale);
    Local {
        rotation: copied_angle(own.rotation, target.rotation + offset.rotate, mix.rotate, copying),
        shear: Vector::new(
            own.shear.x,
            copied_angle(own.shear.y, target.shear.y + offset.shear, mix.shear, copying),
        ),
        position: Vector::new(
            shifted(own.position.x, position.x, mix.translate.x, relative),
            shifted(own.position.y, position.y, mix.translate.y, relative),
        ),
        scale: Vector::new(
            copied_scale(own.scale.x, scale.x, mix.scale.x, copying),
            copied_scale(own.scale.y, scale.y, mix.scale.y, copying),
        ),
    }
}

#[inline(always)]
fn copied_angle<L: Lanes>(own: L, wanted: L, mix: L, copying: &Copying) -> L {
    if copying.turns_short_way {
        own + mix * wrap_low(wanted - own)
    } else {
        shifted(own, wanted, mix, copying.relative)
    }
}

#[inline(always)]
fn copied_scale<L: Lanes>(own: L, wanted: L, mix: L, copying: &Copying) -> L {
    // Dividing by the old scale makes no sense, but rigs were animated with it.
    let scale = if copying.relative {
        own * L::from(1.0).lerp(wanted, mix)
    } else {
        own.lerp(wanted, mix).ratio(own)
    };
    L::select(mix.equals(0.0) | own.equals(0.0) | own.at_most(copying.least_scale), own, scale)
}

/// Blends a number towards `wanted`, or if `relative`, towards itself plus that.
#[inline(always)]
pub(super) fn shifted<L: Lanes>(own: L, wanted: L, mix: L, relative: bool) -> L {
    if relative { own + mix * wanted } else { own.lerp(wanted, mix) }
}

/// The factor that blends an axis's length towards `wanted`, or if `relative`, towards that multiple of itself.
#[inline(always)]
pub(super) fn resizing<L: Lanes>(axis: Vector<L>, wanted: L, mix: L, relative: bool) -> L {
    let length = if relative { 1.0.into() } else { axis.length() };
    L::select(mix.equals(0.0), 1.0, length.lerp(wanted, mix).ratio(length))
}

impl<L: Lanes> ExtraTurn<L> {
    /// A turn by `degrees`, whose unit vector is `unit`. It goes the other way if `sense` is -1.
    #[inline(always)]
    pub(super) fn new(degrees: L, unit: Vec2, sense: L) -> Self {
        Self { degrees: sense * degrees, unit: Vector::new(unit.x, sense * unit.y) }
    }
}

/// The unit vector of `mix` of the turn from one direction to another.
#[inline(always)]
pub(super) fn turn_between<L: Lanes>(
    from: Vector<L>,
    to: Vector<L>,
    extra: ExtraTurn<L>,
    mix: L,
    lanes: LaneSet,
) -> Vector<L> {
    let (mut turn, mut is_known) = (extra.unit, mix.equals(1.0));
    // All of a turn, which is the usual share, needs no angles.
    if lanes.with(is_known).any() {
        let (whole, is_sound) = whole_turn(from, to);
        (turn, is_known) = (whole.turned(extra.unit), is_known & is_sound);
    }
    if lanes.with(!is_known).any() {
        let [from, to, ..] = angles([from, to, from, to]);
        turn = Vector::select(is_known, turn, direction(mix * fold(to - from + extra.degrees)));
    }
    turn
}
