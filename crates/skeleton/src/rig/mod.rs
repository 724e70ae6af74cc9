//! A rig: everything that a Spine export says, in one form for every version.
//!
//! Readers make a [`Rig::empty`], fill its lists and call [`Rig::finish`]. The evaluator indexes
//! without checking again, so readers guarantee that every id is in range and of the right kind,
//! that every number is finite, and whatever a field's comment states.

mod animation;
mod attachment;
mod bone;
mod constraint;
mod curve;
mod derived;
mod ids;
mod picture;
mod timeline;
mod version;
mod vertices;

use std::sync::Arc;

use glam::Vec2;

pub(crate) use animation::*;
pub(crate) use attachment::*;
pub use bone::BlendMode;
pub(crate) use bone::*;
pub(crate) use constraint::*;
pub(crate) use curve::{BERNSTEIN, Curve, Keys, Moment};
use derived::Derived;
pub(crate) use ids::*;
pub use ids::{AnimationId, BoneId, SlotId};
pub(crate) use picture::*;
pub use timeline::Cue;
pub(crate) use timeline::*;
pub(crate) use version::*;
pub(crate) use vertices::*;

/// Kept in place when it is short, which spares a load half of its allocations.
#[cfg(not(target_family = "wasm"))]
pub(crate) type Name = compact_str::CompactString;
/// WebAssembly is downloaded, so it takes the type with less code.
#[cfg(target_family = "wasm")]
pub(crate) type Name = Box<str>;

/// What is wrong with some data. The reader adds the file and the place.
pub(crate) type Fault = &'static str;

/// A Spine skeleton's shared data: bones, slots, skins and animations.
///
/// `Assets::rig` loads one with its pictures, and [`from_bytes`](Self::from_bytes) one without. Any
/// number of [`Skeleton`](crate::Skeleton)s share it, and none of them changes it.
#[derive(Clone, Debug)]
pub struct Rig {
    /// The file's name, for messages.
    pub(crate) name: Box<str>,
    /// The version as the file spells it, such as `4.1.23-beta`.
    pub(crate) version: Box<str>,
    pub(crate) switches: Switches,
    /// Bottom left and size of the setup pose as the editor measured it; zeros if not stated.
    pub(crate) stated_bounds: [Vec2; 2],
    /// The length that physics wind and gravity are measured against.
    pub(crate) reference_scale: f32,
    /// The editor's frame rate, if exported.
    pub(crate) fps: Option<f32>,
    /// Parents before children. May be empty only if there are no slots.
    pub(crate) bones: Vec<BoneData>,
    /// In setup draw order.
    pub(crate) slots: Vec<SlotData>,
    /// All kinds, in the order in which they run.
    pub(crate) constraints: Vec<ConstraintData>,
    /// Made by [`Self::placeholder`].
    pub(crate) placeholders: Vec<Placeholder>,
    /// Of all skins.
    pub(crate) attachments: Vec<Attachment>,
    pub(crate) skins: Vec<Skin>,
    pub(crate) default_skin: Option<SkinId>,
    pub(crate) events: Vec<Cue>,
    /// Shared between copies of the rig.
    pub(crate) animations: Arc<[Animation]>,
    /// What was odd about the file but did not stop it from loading.
    pub(crate) warnings: Vec<String>,
    /// Set by [`Self::finish`].
    pub(crate) derived: Derived,
    /// For each slot, its placeholders sorted by name.
    slot_placeholders: Vec<Vec<PlaceholderId>>,
}

impl Rig {
    /// A rig with nothing in it, for a reader to fill.
    pub(crate) fn empty(name: &str, version_text: &str, version: Version) -> Self {
        Self {
            name: name.into(),
            version: version_text.into(),
            switches: Switches::of(version),
            stated_bounds: [Vec2::ZERO; 2],
            reference_scale: 100.0,
            fps: None,
            bones: Vec::new(),
            slots: Vec::new(),
            constraints: Vec::new(),
            placeholders: Vec::new(),
            attachments: Vec::new(),
            skins: Vec::new(),
            default_skin: None,
            events: Vec::new(),
            animations: Arc::default(),
            warnings: Vec::new(),
            derived: Derived::default(),
            slot_placeholders: Vec::new(),
        }
    }

    /// The id for `name` in `slot`, made on first use. The slot need not have been pushed yet.
    pub(crate) fn placeholder(&mut self, slot: SlotId, name: &str) -> PlaceholderId {
        if self.slot_placeholders.len() <= slot.index() {
            self.slot_placeholders.resize_with(slot.index() + 1, Vec::new);
        }
        match self.search_placeholders(slot, name) {
            Ok(place) => self.placeholders_of(slot)[place],
            Err(place) => {
                let id = PlaceholderId::new(self.placeholders.len());
                self.placeholders.push(Placeholder { slot, name: name.into() });
                self.slot_placeholders[slot.index()].insert(place, id);
                id
            }
        }
    }

    /// The id for `name` in `slot`, if a skin, a key or the setup pose uses it.
    pub(crate) fn find_placeholder(&self, slot: SlotId, name: &str) -> Option<PlaceholderId> {
        self.search_placeholders(slot, name).ok().map(|place| self.placeholders_of(slot)[place])
    }

    /// A slot's placeholders, sorted by name.
    pub(crate) fn placeholders_of(&self, slot: SlotId) -> &[PlaceholderId] {
        self.slot_placeholders.get(slot.index()).map_or(&[], Vec::as_slice)
    }

    fn search_placeholders(&self, slot: SlotId, name: &str) -> Result<usize, usize> {
        self.placeholders_of(slot).binary_search_by(|id| (*self.placeholders[id.index()].name).cmp(name))
    }

    /// Works out what the evaluator derives from the lists. Readers call it last.
    pub(crate) fn finish(self) -> Self {
        Self { derived: Derived::new(&self), ..self }
    }
}
