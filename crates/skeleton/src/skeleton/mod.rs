//! One character: a rig's instance, with its own pose, tracks and skins.

mod bones;
mod playback;
mod query;
mod shared;
mod slots;

use std::fmt;
use std::sync::Arc;

use glam::{Vec2, Vec4};
use marionet_core::Color;

pub use bones::BoneMut;
pub use playback::{Entry, Playing, Track};
pub use shared::SharedPoses;

use crate::apply::PoseWriter;
use crate::draw::{Retained, from_bytes, to_bytes};
use crate::dress::Dress;
use crate::math::{tame, tame_f32, tame_vector};
use crate::play::{CachedFrame, Player};
use crate::pose::{Physics, Pose, Revisions};
use crate::rig::Plan;
use crate::solve::{Member, Root, Solution, solve_all, solve_one};
use crate::{PhysicsMode, Rig};
use shared::Sharing;

/// A character that can be posed, played and drawn. Any number of them share one [`Rig`].
///
/// Skeleton space has y up, and angles are degrees, counter-clockwise.
///
/// ```
/// # use marionet_core::Limits;
/// # use marionet_skeleton::{Rig, Skeleton};
/// # let json = br#"{"skeleton": {"spine": "4.2"}, "bones": [{"name": "root"}], "animations": {"walk":
/// #     {"bones": {"root": {"translate": [{}, {"time": 1, "x": 100}]}}}}}"#;
/// let mut hero = Skeleton::new(Rig::from_bytes("hero.json", json, &Limits::default())?);
/// hero.play("walk")?.looping();
/// hero.advance(1.25);
/// assert_eq!(hero.bone_world("root")?.translation.x, 25.0);
/// # Ok::<(), marionet_core::Error>(())
/// ```
#[derive(Clone)]
pub struct Skeleton {
    pub(crate) rig: Arc<Rig>,
    pub(crate) plan: Arc<Plan>,
    /// As animations and the game left it, before constraints.
    pub(crate) pose: Pose,
    pub(crate) solution: Solution,
    pub(crate) root: Root,
    pub(crate) physics: Physics,
    pub(crate) player: Player,
    /// Straight RGBA.
    pub(crate) color: Vec4,
    /// Whether skins have been put on, even an empty list of them.
    has_skin: bool,
    /// Whether the game has changed something that moves bones, since the last return to setup.
    is_edited: bool,
    sharing: Option<Sharing>,
    pub(crate) retained: Retained,
    pub(crate) dress: Dress,
}

/// The frame length in which physics is stepped towards a time. It is not 1/60, the usual physics
/// step, because rounding would then decide how many steps a frame gets; this adds up exactly.
const FIXED_STEP: f64 = 17.0 / 1024.0;
/// Only the last hour of a longer stretch is stepped through.
const MOST_FIXED_STEPS: f64 = 3600.0 / FIXED_STEP;

impl Skeleton {
    /// A character in the setup pose, with no skin on and nothing playing.
    pub fn new(rig: impl Into<Arc<Rig>>) -> Self {
        Self::of(rig.into())
    }

    fn of(rig: Arc<Rig>) -> Self {
        let plan = rig.plan(&[], []);
        let mut skeleton = Self {
            pose: Pose::setup(&rig, &plan),
            solution: Solution::new(&rig),
            root: Root::default(),
            physics: Physics::new(&rig),
            player: Player::default(),
            color: Vec4::ONE,
            has_skin: false,
            is_edited: false,
            sharing: None,
            retained: Retained::default(),
            dress: Dress::default(),
            plan,
            rig,
        };
        skeleton.refresh();
        skeleton
    }

    /// The data that it shares with other characters.
    pub fn rig(&self) -> &Arc<Rig> {
        &self.rig
    }

    /// Moves to a copy of the rig to which attachments, placeholders and skins were appended.
    pub(crate) fn extend_rig(&mut self, rig: Arc<Rig>) {
        self.rig = rig;
        self.adopt_plan(self.rig.plan(&self.plan.skins, self.pose.slots.iter().map(|slot| slot.attachment)));
        self.refresh();
    }

    fn adopt_plan(&mut self, plan: Arc<Plan>) {
        self.plan = plan;
        self.pose.revisions.layout.note_all();
        self.pose.revisions.colors.note_all();
        self.forget_shared_animation();
    }

    /// Plays on by `seconds` and poses the skeleton: [`animate`](Self::animate), then
    /// [`update_world`](Self::update_world). Call it once a frame; it allocates nothing.
    pub fn advance(&mut self, seconds: f64) {
        if self.animate_or_share(seconds) {
            self.update_world();
        }
    }

    /// [`advance`](Self::advance) for a crowd, in about half the time or less: characters of one rig are posed
    /// together, up to eight at once, whatever each plays or wears. Any rigs can be mixed, in any order.
    ///
    /// Each character comes out the same, bit for bit, as if it had been advanced alone. So threads can each
    /// take a part of a crowd.
    ///
    /// ```
    /// # use marionet_core::Limits;
    /// # use marionet_skeleton::{Rig, Skeleton};
    /// # let json = br#"{"skeleton": {"spine": "4.2"}, "bones": [{"name": "root"}], "animations": {"walk":
    /// #     {"bones": {"root": {"translate": [{}, {"time": 1, "x": 100}]}}}}}"#;
    /// let mut crowd = vec![Skeleton::new(Rig::from_bytes("hero.json", json, &Limits::default())?); 100];
    /// crowd[7].play("walk")?;
    /// Skeleton::advance_all(&mut crowd, 0.25);
    /// assert_eq!(crowd[7].bone_world("root")?.translation.x, 25.0);
    /// # Ok::<(), marionet_core::Error>(())
    /// ```
    pub fn advance_all<'a>(skeletons: impl IntoIterator<Item = &'a mut Self>, seconds: f64) {
        let unposed = |skeleton: &'a mut Self| skeleton.animate_or_share(seconds).then_some(skeleton);
        Self::update_world_all(skeletons.into_iter().filter_map(unposed));
    }

    /// Returns whether the world transforms are still to be worked out.
    fn animate_or_share(&mut self, seconds: f64) -> bool {
        let seconds = tame(seconds);
        self.player.advance(&self.rig.switches, seconds);
        let is_shared = self.take_shared_pose();
        if !is_shared {
            self.apply_tracks(None);
        }
        self.physics.clock += seconds;
        !is_shared
    }

    /// Plays on by `seconds` and writes the animated values, but leaves world transforms as they
    /// are. Bones that are changed now override their keys in the next
    /// [`update_world`](Self::update_world).
    pub fn animate(&mut self, seconds: f64) {
        let seconds = tame(seconds);
        self.player.advance(&self.rig.switches, seconds);
        self.apply_tracks(None);
        self.physics.clock += seconds;
    }

    /// Works out world transforms from the bones' present values, through all constraints.
    pub fn update_world(&mut self) {
        solve_one(self.member());
    }

    /// [`update_world`](Self::update_world) for a crowd, as [`advance_all`](Self::advance_all) does it.
    pub fn update_world_all<'a>(skeletons: impl IntoIterator<Item = &'a mut Self>) {
        solve_all(&mut skeletons.into_iter().map(Self::member));
    }

    /// Lends the skeleton to the solver.
    fn member(&mut self) -> Member<'_> {
        self.own_bones();
        self.pose.revisions.pose += 1;
        if self.plan.has_sliders {
            self.pose.revisions.layout.note_all();
            self.pose.revisions.colors.note_all();
        }
        Member::new(&self.rig, &self.plan, &self.pose, &self.root, &mut self.solution, &mut self.physics)
    }

    #[inline(always)]
    pub(crate) fn revisions(&self) -> &Revisions {
        &self.pose.revisions
    }

    /// Plays on by `seconds` in one go, to show a later moment. Physics is stepped through that
    /// time at a fixed rate, so the result is the same on every machine.
    pub fn fast_forward(&mut self, seconds: f64) {
        self.fast_forward_steps(seconds).for_each(|step| self.advance(step));
    }

    pub(crate) fn fast_forward_steps(&self, seconds: f64) -> impl Iterator<Item = f64> + use<> {
        let seconds = tame(seconds);
        let whole = if self.rig.has_physics() { (seconds / FIXED_STEP).floor().max(0.0) } else { 0.0 };
        let taken = whole.min(MOST_FIXED_STEPS.ceil());
        let unless_zero = |seconds: f64| Some(seconds).filter(|&seconds| seconds != 0.0);
        (std::iter::once(0.0).chain(unless_zero((whole - taken) * FIXED_STEP)))
            .chain(std::iter::repeat_n(FIXED_STEP, taken as usize))
            .chain(unless_zero(seconds - whole * FIXED_STEP))
    }

    fn apply_tracks(&mut self, cached: Option<CachedFrame>) {
        if cached.is_none() {
            self.own_bones();
        }
        self.pose.revisions.pose += 1;
        let mut writer = PoseWriter { rig: &self.rig, plan: &self.plan, pose: &mut self.pose };
        self.player.apply(&mut writer, &mut self.physics, cached);
    }

    /// Poses again after a change, without moving physics on.
    pub(crate) fn refresh(&mut self) {
        let mode = self.physics.mode;
        if mode == PhysicsMode::Simulate {
            self.physics.mode = PhysicsMode::Frozen;
        }
        self.update_world();
        self.physics.mode = mode;
    }

    /// The slots and draw order that are drawn.
    #[inline]
    pub(crate) fn shown_pose(&self) -> &Pose {
        if self.plan.has_sliders { &self.solution.working } else { &self.pose }
    }

    /// Returns bones, constraints, slots and draw order to the setup pose. Tracks keep playing.
    pub fn reset_pose(&mut self) {
        self.pose.reset_slots(&self.rig, &self.plan);
        self.reset_bones();
    }

    /// Where the root bone's parent space lies in skeleton space.
    pub fn position(&self) -> Vec2 {
        self.root.position
    }

    /// Moves the skeleton within its own space, from the next pose on. Physics feels this, unlike
    /// a move of the node or [`Placement`](marionet_core::Placement) that it is drawn with.
    pub fn set_position(&mut self, position: Vec2) {
        self.root.position = tame_vector(position);
    }

    /// The skeleton's own scale.
    pub fn scale(&self) -> Vec2 {
        self.root.scale
    }

    /// Scales or mirrors the skeleton within its own space, from the next pose on.
    pub fn set_scale(&mut self, scale: Vec2) {
        self.root.scale = tame_vector(scale);
    }

    /// The skeleton's own colour.
    pub fn color(&self) -> Color {
        to_bytes(self.color)
    }

    /// Multiplies every slot by a colour with straight alpha.
    pub fn set_color(&mut self, color: Color) {
        let before = std::mem::replace(&mut self.color, from_bytes(color));
        if before != self.color {
            if (before.w > 0.0) != (self.color.w > 0.0) {
                self.pose.revisions.layout.note_all();
            }
            self.pose.revisions.colors.note_all();
        }
    }

    /// Chooses what physics constraints do from now on.
    pub fn set_physics(&mut self, mode: PhysicsMode) {
        if self.physics.mode == PhysicsMode::Off && mode != PhysicsMode::Off {
            self.reset_physics();
        }
        self.physics.mode = mode;
    }

    /// Brings all springs to rest, as after a teleport.
    pub fn reset_physics(&mut self) {
        self.physics.reset(&self.rig, &self.plan, None);
    }

    /// Makes physics feel that whatever carries the skeleton has moved `by`, in skeleton units.
    pub fn physics_translate(&mut self, by: Vec2) {
        self.physics.shift(|_| tame_vector(by));
    }

    /// Makes physics feel that whatever carries the skeleton has turned around a point.
    pub fn physics_rotate(&mut self, around: Vec2, degrees: f32) {
        self.physics.turn(tame_vector(around), tame_f32(degrees));
    }

    /// The direction and strength of the wind that physics constraints catch. Default `(1, 0)`.
    pub fn set_wind(&mut self, wind: Vec2) {
        self.physics.wind = tame_vector(wind);
    }

    /// The same for gravity, whose y pulls down, as in Spine. Default `(0, 1)`.
    pub fn set_gravity(&mut self, gravity: Vec2) {
        self.physics.gravity = tame_vector(gravity);
    }
}

impl fmt::Debug for Skeleton {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let playing = self.playing(0).map(|playing| playing.name());
        formatter
            .debug_struct("Skeleton")
            .field("rig", &self.rig.name)
            .field("playing", &playing)
            .finish_non_exhaustive()
    }
}
