//! A rig: the plain data that `marionet_spine` reads, with what is derived from it or bound to it.

mod animation;
mod attachment;
mod copies;
mod picture;
mod program;
mod recent_cuts;
mod shape;

use std::sync::{Arc, OnceLock};

use glam::Vec2;
use marionet_core::{Budget, Limits, Result};
pub(crate) use marionet_spine::data::*;
pub use marionet_spine::data::{AnimationId, BlendMode, BoneId, Cue, SlotId};

use crate::cost::Cost;
use crate::names::Names;
pub(crate) use animation::Animation;
pub(crate) use attachment::Attachment;
pub(crate) use copies::{Copies, is_whole_texture};
pub(crate) use picture::Picture;
pub(crate) use program::*;
pub(crate) use recent_cuts::{CutKey, RecentCuts};
pub(crate) use shape::{Beside, Between, Body, Cut, CutMesh, Outgrowth, Shape, picture_to_bone};

/// A Spine skeleton's shared data: bones, slots, skins and animations.
///
/// `Assets::rig` loads one with its pictures, and [`from_bytes`](Self::from_bytes) one without. Any
/// number of [`Skeleton`](crate::Skeleton)s share it, and none of them changes it.
#[derive(Clone, Debug)]
pub struct Rig {
    /// The file's name, for messages.
    pub(crate) name: Box<str>,
    // From here on as in `RigData`.
    pub(crate) version: Box<str>,
    pub(crate) switches: Switches,
    pub(crate) stated_bounds: [Vec2; 2],
    pub(crate) reference_scale: f32,
    pub(crate) fps: Option<f32>,
    pub(crate) bones: Vec<BoneData>,
    pub(crate) slots: Vec<SlotData>,
    pub(crate) constraints: Vec<ConstraintData>,
    pub(crate) placeholders: Placeholders,
    pub(crate) attachments: Vec<Attachment>,
    pub(crate) skins: Vec<Skin>,
    pub(crate) default_skin: Option<SkinId>,
    pub(crate) events: Vec<Cue>,
    /// Shared between copies of the rig.
    pub(crate) animations: Arc<[Animation]>,
    pub(crate) warnings: Vec<String>,
    /// Shared between copies too, which differ only in skins and so can be posed together.
    program: Arc<OnceLock<Program>>,
    recent_plans: RecentPlans,
    pub(crate) names: Names,
    pub(crate) cost: OnceLock<Cost>,
    /// Those that it was read under, which also bound the outfits of its characters.
    pub(crate) limits: Limits,
    /// Shared between copies of the rig.
    pub(crate) copies: Arc<Copies>,
    /// Whether its own shapes are kept inside their frames. Spine's runtimes draw them whole.
    pub(crate) cuts_to_frames: bool,
}

/// As [`Rig::from_bytes`], as part of a job that has a `budget`.
pub fn read_rig(name: &str, bytes: &[u8], limits: &Limits, budget: &Budget) -> Result<Rig> {
    let rig = marionet_spine::read(bytes, limits, budget).map(|data| Rig::new(name, data, limits));
    rig.and_then(|rig| rig.check_work(limits).map(|()| rig)).map_err(|error| error.in_file(name))
}

impl Rig {
    /// Reads a Spine export. Its format (JSON or binary) and version (2.1 to 4.3) are told from the
    /// bytes; `name` is only for messages.
    ///
    /// The rig can be inspected and posed as it is. To draw it, [`bind`](Self::bind) it to an atlas.
    ///
    /// ```
    /// # use marionet_core::Limits;
    /// # use marionet_skeleton::Rig;
    /// let file = br#"{ "skeleton": { "spine": "4.2.40" }, "bones": [{ "name": "root" }] }"#;
    /// let rig = Rig::from_bytes("tiny.json", file, &Limits::default())?;
    /// assert_eq!(rig.version(), "4.2.40");
    /// # Ok::<(), marionet_core::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// If the file is damaged, is of another version, or asks for more than `limits` allow. The error
    /// gives the line or the byte.
    pub fn from_bytes(name: &str, bytes: &[u8], limits: &Limits) -> Result<Self> {
        read_rig(name, bytes, limits, &Budget::new(limits))
    }

    /// Whether `bytes` look like a Spine export of any version, supported or not. It is quick, and
    /// does not say that the file is sound.
    pub fn recognizes(bytes: &[u8]) -> bool {
        marionet_spine::recognizes(bytes)
    }

    fn new(name: &str, data: RigData, limits: &Limits) -> Self {
        Self {
            name: name.into(),
            version: data.version,
            switches: data.switches,
            stated_bounds: data.stated_bounds,
            reference_scale: data.reference_scale,
            fps: data.fps,
            bones: data.bones,
            slots: data.slots,
            constraints: data.constraints,
            placeholders: data.placeholders,
            attachments: data.attachments.into_iter().map(Attachment::unbound).collect(),
            skins: data.skins,
            default_skin: data.default_skin,
            events: data.events,
            animations: data.animations.into_iter().map(Animation::new).collect(),
            warnings: data.warnings,
            program: Arc::default(),
            recent_plans: RecentPlans::default(),
            names: Names::default(),
            cost: OnceLock::new(),
            copies: Arc::default(),
            cuts_to_frames: true,
            limits: limits.clone(),
        }
    }

    /// The bytes, and steps of clipping, that one of its characters may take to draw. Real ones take under 1 MiB.
    pub(crate) fn most_drawn(&self) -> u64 {
        (self.limits.memory_bytes / 16).clamp(1 << 20, 1 << 32)
    }

    /// The id for `name` in `slot`, if a skin, a key or the setup pose uses it.
    pub(crate) fn find_placeholder(&self, slot: SlotId, name: &str) -> Option<PlaceholderId> {
        self.placeholders.find(slot, name)
    }

    /// A slot's placeholders, sorted by name.
    pub(crate) fn placeholders_of(&self, slot: SlotId) -> &[PlaceholderId] {
        self.placeholders.of_slot(slot)
    }

    /// Forgets what was worked out from the skins, after one has been added.
    pub(crate) fn finish(self) -> Self {
        Self { recent_plans: RecentPlans::default(), names: Names::default(), cost: OnceLock::new(), ..self }
    }

    /// What some skins offer under each placeholder. Later skins win.
    pub(crate) fn offered_by(&self, skins: &[SkinId]) -> Vec<Option<AttachmentId>> {
        let mut offered = vec![None; self.placeholders.len()];
        for &(placeholder, attachment) in skins.iter().flat_map(|skin| &self.skins[skin.index()].entries) {
            offered[placeholder.index()] = Some(attachment);
        }
        offered
    }

    #[inline]
    pub(crate) fn animation_or_empty(&self, id: Option<AnimationId>) -> &Animation {
        id.and_then(|id| self.animations.get(id.index())).unwrap_or_else(|| &self.program().empty_animation)
    }

    #[inline]
    pub(crate) fn program(&self) -> &Program {
        self.program.get_or_init(|| Program::new(self))
    }

    /// Whether one is a copy of the other, but for skins and pictures.
    #[inline]
    pub(crate) fn shares_program_with(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.program, &other.program)
    }
}
