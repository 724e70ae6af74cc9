//! The asset types, and their loaders.

mod atlas;
mod files;
mod outfit;
mod rig;
mod sheet;

use bevy::prelude::*;
use marionet::AssetOptions;

pub use atlas::AtlasAsset;
pub use outfit::OutfitAsset;
pub use rig::{RigAsset, RigSettings};
pub use sheet::SpriteSheet;

pub(crate) fn register(app: &mut App, options: &AssetOptions) {
    let server = app.world().get_resource::<AssetServer>();
    let server = server.expect("MarionetPlugin must be added after DefaultPlugins or AssetPlugin").clone();
    let files = files::Files { server, options: options.clone() };
    app.init_asset::<RigAsset>()
        .init_asset::<AtlasAsset>()
        .init_asset::<OutfitAsset>()
        .init_asset::<SpriteSheet>()
        .register_asset_loader(rig::RigLoader(files.clone()))
        .register_asset_loader(atlas::AtlasLoader(files.clone()))
        .register_asset_loader(outfit::OutfitLoader(files.clone()))
        .register_asset_loader(sheet::SheetLoader(files));
}
