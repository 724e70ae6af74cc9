//! Spine characters with run-time dress-up, and Cocos2d-x atlases, in Bevy.
//!
//! Add [`MarionetPlugin`], and spawn a [`Character`] for a skeleton or a [`SheetFrame`] for a frame of an
//! atlas. The manual is `docs/bevy.md` in Marionet's source.

mod character;
mod follow;
mod load;
mod pictures;
mod pose;
mod render;
mod sheet_frame;
mod triangles;
mod wardrobe;

use bevy::camera::visibility::VisibilitySystems;
use bevy::prelude::*;
use marionet::AssetOptions;

pub use character::{Character, CharacterReady};
pub use follow::FollowBone;
pub use load::{AtlasAsset, OutfitAsset, RigAsset, RigSettings, SpriteSheet};
pub use marionet;
pub use pictures::Picture;
pub use pose::CharacterEvent;
pub use sheet_frame::SheetFrame;

/// Loads, poses and draws characters. Add it after `DefaultPlugins`.
///
/// A server with only `MinimalPlugins` and `AssetPlugin` gets all but the drawing.
#[derive(Clone, Debug, Default)]
pub struct MarionetPlugin {
    options: AssetOptions,
}

impl MarionetPlugin {
    /// Reads files with these options, such as limits or the key of encrypted textures.
    pub fn with_options(options: AssetOptions) -> Self {
        Self { options }
    }
}

/// The systems of `PostUpdate` that dress and pose characters, send their events and move their followers.
/// They run before transforms are propagated.
#[derive(SystemSet, Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct PoseSystems;

impl Plugin for MarionetPlugin {
    fn build(&self, app: &mut App) {
        load::register(app, &self.options);
        let posing = (character::catch_up, pose::advance, pose::send_events, follow::follow_bones);
        app.init_resource::<pictures::ImageTextures>()
            .add_message::<CharacterEvent>()
            .configure_sets(PostUpdate, PoseSystems.before(TransformSystems::Propagate))
            .add_systems(
                PostUpdate,
                (
                    posing.chain().in_set(PoseSystems),
                    sheet_frame::show_frames.before(VisibilitySystems::CalculateBounds),
                    triangles::write
                        .in_set(VisibilitySystems::CalculateBounds)
                        .after(VisibilitySystems::VisibilityPropagate)
                        .after(PoseSystems),
                ),
            );
        render::register(app);
    }

    fn finish(&self, app: &mut App) {
        if !app.world().contains_resource::<Assets<Image>>() {
            app.init_asset::<Image>();
        }
    }
}
