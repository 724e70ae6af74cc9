//! The files that pictures for dress-up come from.

use bevy::asset::io::Reader;
use bevy::asset::{AssetLoader, LoadContext};
use bevy::prelude::*;
use marionet::{AssetKind, Error, Frame, Result};

use super::files::Files;

/// A file of pictures to dress characters in: a plist, JSON or Spine atlas, or a single image.
///
/// Characters load these themselves, and let go of them when they take them off. Hold a handle to keep one
/// ready. For Bevy's sprites, load the atlas as a [`SpriteSheet`](crate::SpriteSheet).
#[derive(Asset, TypePath, Debug)]
pub struct AtlasAsset {
    path: String,
    content: Content,
}

#[derive(Debug)]
enum Content {
    Frames(marionet::Assets),
    Image(Frame),
}

impl AtlasAsset {
    /// The names of its frames, sorted. A single image has none.
    pub fn frame_names(&self) -> impl Iterator<Item = &str> {
        let frames = if let Content::Frames(frames) = &self.content { Some(frames) } else { None };
        frames.into_iter().flat_map(marionet::Assets::frame_names)
    }

    pub(crate) fn picture(&self, frame: Option<&str>) -> Result<Frame> {
        let picture = match (&self.content, frame) {
            (Content::Frames(frames), Some(name)) => frames.frame(name),
            (Content::Image(image), None) => Ok(image.clone()),
            (Content::Frames(_), None) => Err(Error::invalid_argument("this is an atlas, not one picture")
                .with_help(format!("name one of its frames: {}#FRAME", self.path))),
            (Content::Image(_), Some(_)) => Err(Error::invalid_argument("this is one picture, not an atlas")),
        };
        picture.map_err(|error| error.in_file(&self.path))
    }
}

/// The frames of an atlas by name, and its warnings.
pub(super) fn load_frames(
    assets: &mut marionet::Assets,
    path: &str,
) -> Result<(marionet::Assets, Vec<String>)> {
    assets.load_atlas(path)?;
    Ok((assets.clone(), assets.atlas_warnings(path)?))
}

#[derive(TypePath)]
pub(super) struct AtlasLoader(pub(super) Files);

impl AssetLoader for AtlasLoader {
    type Asset = AtlasAsset;
    type Settings = ();
    type Error = Error;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        (): &(),
        context: &mut LoadContext<'_>,
    ) -> Result<AtlasAsset> {
        let load = |assets: &mut marionet::Assets, path: &str| match assets.identify(path)? {
            AssetKind::Texture => Ok((Content::Image(assets.picture(path)?), Vec::new())),
            _ => load_frames(assets, path).map(|(frames, warnings)| (Content::Frames(frames), warnings)),
        };
        let (content, warnings) = self.0.load(reader, context, load).await?;
        let path = context.path().to_string();
        warnings.iter().for_each(|warning| warn!("{path}: {warning}"));
        Ok(AtlasAsset { path, content })
    }

    fn extensions(&self) -> &[&str] {
        &["atlas", "atlas.txt"]
    }
}
