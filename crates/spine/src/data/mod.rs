//! Everything that a Spine export says, in one form for every version.
//!
//! The evaluator indexes without checking again, so readers guarantee that every id is in range and of
//! the right kind, that every number is finite, and whatever a field's comment states.

#![expect(
    missing_docs,
    reason = "things have the editor's names, and a comment adds only what those do not say"
)]

mod animation;
mod attachment;
mod bone;
mod constraint;
mod ids;
mod placeholders;
mod timeline;
mod triangles;
mod version;
mod vertices;

use glam::Vec2;

pub use animation::*;
pub use attachment::*;
pub use bone::*;
pub use constraint::*;
pub use ids::*;
pub use placeholders::*;
pub use timeline::*;
pub use triangles::Triangles;
pub use version::*;
pub use vertices::*;

/// Kept in place when it is short, which spares a load half of its allocations.
pub type Name = compact_str::CompactString;

/// What is wrong with some data. The reader adds the file and the place.
pub type Fault = &'static str;

/// One file's content.
#[derive(Clone, Debug)]
pub struct RigData {
    /// The version as the file spells it, such as `4.1.23-beta`.
    pub version: Box<str>,
    pub switches: Switches,
    /// Bottom left and size of the setup pose as the editor measured it; zeros if not stated.
    pub stated_bounds: [Vec2; 2],
    /// The length that physics wind and gravity are measured against.
    pub reference_scale: f32,
    /// The editor's frame rate, if exported.
    pub fps: Option<f32>,
    /// Parents before children. May be empty only if there are no slots.
    pub bones: Vec<BoneData>,
    /// In setup draw order.
    pub slots: Vec<SlotData>,
    /// All kinds, in the order in which they run.
    pub constraints: Vec<ConstraintData>,
    pub placeholders: Placeholders,
    /// Of all skins.
    pub attachments: Vec<AttachmentData>,
    pub skins: Vec<Skin>,
    pub default_skin: Option<SkinId>,
    pub events: Vec<Cue>,
    pub animations: Vec<AnimationData>,
    /// What was odd about the file but did not stop it from loading.
    pub warnings: Vec<String>,
}

impl RigData {
    /// With nothing in it, for a reader to fill.
    pub(crate) fn empty(version_text: &str, version: Version) -> Self {
        Self {
            version: version_text.into(),
            switches: Switches::of(version),
            stated_bounds: [Vec2::ZERO; 2],
            reference_scale: 100.0,
            fps: None,
            bones: Vec::new(),
            slots: Vec::new(),
            constraints: Vec::new(),
            placeholders: Placeholders::default(),
            attachments: Vec::new(),
            skins: Vec::new(),
            default_skin: None,
            events: Vec::new(),
            animations: Vec::new(),
            warnings: Vec::new(),
        }
    }
}
