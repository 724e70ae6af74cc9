//! Skeleton files.

use std::sync::Arc;

use bevy::asset::io::Reader;
use bevy::asset::{AssetLoader, LoadContext};
use bevy::prelude::*;
use marionet::{Rig, RigOptions, path};
use serde::{Deserialize, Serialize};

use super::files::Files;

/// A Spine skeleton, JSON or binary, with its atlas and pages. Any number of characters share one.
#[derive(Asset, TypePath, Clone, Debug)]
pub struct RigAsset {
    rig: Arc<Rig>,
    /// The paths of all that it was made from.
    pub(crate) files: Vec<String>,
}

impl RigAsset {
    /// Its bones, slots, skins and animations.
    pub fn rig(&self) -> &Arc<Rig> {
        &self.rig
    }
}

/// For a rig that came some other way, such as a download.
impl From<Arc<Rig>> for RigAsset {
    fn from(rig: Arc<Rig>) -> Self {
        Self { rig, files: Vec::new() }
    }
}

/// The loader's settings for a [`RigAsset`].
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct RigSettings {
    /// The atlas, as seen from the skeleton's folder. By default, the one that has its name, or the only one there.
    pub atlas: Option<String>,
    /// Whether the page files are premultiplied. By default the atlas or their pixels tell.
    pub premultiplied_alpha: Option<bool>,
    /// Draw the rest when regions or pages are missing.
    pub allow_missing: bool,
}

#[derive(TypePath)]
pub(super) struct RigLoader(pub(super) Files);

impl AssetLoader for RigLoader {
    type Asset = RigAsset;
    type Settings = RigSettings;
    type Error = marionet::Error;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        settings: &RigSettings,
        context: &mut LoadContext<'_>,
    ) -> marionet::Result<RigAsset> {
        let load = |assets: &mut marionet::Assets, file: &str| {
            let mut options = RigOptions::default();
            options.atlas = settings.atlas.as_ref().map(|atlas| path::beside(file, atlas));
            options.premultiplied_alpha = settings.premultiplied_alpha;
            options.allow_missing = settings.allow_missing;
            assets.rig_with(file, &options)
        };
        let (rig, files) = self.0.load_with_paths(reader, context, load).await?;
        rig.warnings().iter().for_each(|warning| warn!("{}: {warning}", rig.name()));
        let missing = rig.missing_regions();
        if !missing.is_empty() {
            warn!("{}: these pictures are missing, and are not drawn: {missing:?}", rig.name());
        }
        Ok(RigAsset { rig, files })
    }

    fn extensions(&self) -> &[&str] {
        &["skel", "skel.bytes"]
    }
}
