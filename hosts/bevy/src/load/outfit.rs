//! Outfit files.

use std::collections::{BTreeSet, HashMap};

use bevy::asset::io::Reader;
use bevy::asset::{AssetLoader, LoadContext};
use bevy::prelude::*;
use marionet::{Error, ErrorKind, Outfit, Result, path};

use super::AtlasAsset;
use super::files::{Files, in_same_source};
use crate::pictures::{keys_of, split_key};

/// An outfit file, with the pictures that it names.
#[derive(Asset, TypePath, Debug)]
pub struct OutfitAsset {
    outfit: Outfit,
    #[dependency]
    pictures: Vec<Handle<AtlasAsset>>,
}

impl OutfitAsset {
    /// Its items. Their pictures' keys are whole asset paths.
    pub fn outfit(&self) -> &Outfit {
        &self.outfit
    }
}

#[derive(TypePath)]
pub(super) struct OutfitLoader(pub(super) Files);

impl AssetLoader for OutfitLoader {
    type Asset = OutfitAsset;
    type Settings = ();
    type Error = Error;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        (): &(),
        context: &mut LoadContext<'_>,
    ) -> Result<OutfitAsset> {
        let (outfit, found) = self.0.load(reader, context, |assets, path| read(assets, path)).await?;
        let files: BTreeSet<_> =
            outfit.picture_keys().into_iter().filter_map(|key| found.get(split_key(key).0)).collect();
        let pictures = files.into_iter().map(|file| context.load(in_same_source(context, file))).collect();
        let outfit = outfit.with_picture_keys(|key| {
            let file = split_key(key).0;
            let whole = |path: &String| format!("{}{}", in_same_source(context, path), &key[file.len()..]);
            found.get(file).map_or_else(|| key.to_owned(), whole)
        });
        Ok(OutfitAsset { outfit, pictures })
    }

    fn extensions(&self) -> &[&str] {
        &["outfit.json"]
    }
}

/// The outfit, and where each file that it names is: beside it, or else in the assets' folder.
fn read(assets: &marionet::Assets, outfit_path: &str) -> Result<(Outfit, HashMap<String, String>)> {
    let outfit = assets.outfit(outfit_path)?;
    let locate = |file: &str| match assets.locate(&path::beside(outfit_path, file)) {
        Err(beside) if beside.kind() == ErrorKind::NotFound => assets.locate(file).map_err(|_| beside),
        found => found,
    };
    let keys = keys_of(&outfit);
    let files = keys.iter().map(|key| split_key(key).0);
    // `source://path` is a whole asset path already.
    let files = files.filter(|file| !file.contains("://"));
    // All are asked for before any error is returned, so that one more try is enough.
    let found: Vec<_> = files.map(|file| Ok((file.to_owned(), locate(file)?))).collect();
    let found = found.into_iter().collect::<Result<_>>()?;
    Ok((outfit, found))
}
