//! The outfits of `--outfits`: outfit files, folders of them, and lists.

use std::sync::atomic::{AtomicBool, Ordering};

use marionet::path;
use marionet::tools::files_in;
use marionet::{AssetKind, Assets, Error, ErrorKind, ListedOutfit, Outfit, Result, Skeleton};

use super::inputs::stem;
use super::output::Labels;
use crate::console;

pub(super) struct NamedOutfit {
    /// What stands for `{outfit}`.
    pub(super) label: String,
    /// The file that it is written in. Its pictures are looked for beside that.
    file: String,
    /// One that cannot be read fails alone, when its turn comes.
    outfit: Result<Outfit>,
    /// It is worn again for each animation and skeleton.
    has_warned: AtomicBool,
}

impl NamedOutfit {
    fn from_file(assets: &Assets, label: &str, file: String) -> Self {
        Self { label: label.into(), outfit: assets.outfit(&file), file, has_warned: false.into() }
    }

    pub(super) fn dress(&self, skeleton: &mut Skeleton, assets: &Assets) -> Result<()> {
        let outfit = self.outfit.as_ref().map_err(Error::clone)?;
        let before = skeleton.dress_warnings();
        assets
            .wear_from(skeleton, outfit, path::folder(&self.file))
            .map_err(|error| error.in_file(assets.source().display(&self.file)))?;
        if !self.has_warned.swap(true, Ordering::Relaxed) {
            let own = skeleton.dress_warnings().into_iter().filter(|warning| !before.contains(warning));
            own.for_each(|warning| console::warn(&format!("outfit {}: {warning}", self.label)));
        }
        Ok(())
    }
}

pub(super) fn read_all(given: &[String], assets: &Assets) -> Result<Vec<NamedOutfit>> {
    let mut outfits = Vec::new();
    for written in given {
        let (tidy, count) = (path::tidy(written), outfits.len());
        if !assets.source().list(&tidy).is_empty() {
            let files = files_in(assets, &tidy)
                .into_iter()
                .filter(|name| name.to_ascii_lowercase().ends_with(".json"));
            let files = files.map(|name| (path::join(&tidy, &name), name));
            // Atlases and skeletons may lie among them; a damaged file is kept, to be reported, unless it is
            // hidden, as an editor's settings are.
            let files = files.filter(|(file, _)| match assets.identify(file) {
                Ok(AssetKind::Unknown) => !path::file_name(file).starts_with('.'),
                kind => kind == Ok(AssetKind::Outfit),
            });
            outfits.extend(files.map(|(file, name)| NamedOutfit::from_file(assets, stem(&name), file)));
        } else if assets.identify(written)? == AssetKind::Outfit {
            outfits.push(NamedOutfit::from_file(assets, stem(path::file_name(&tidy)), tidy.clone()));
        } else {
            outfits.extend(read_list(assets, &assets.locate(written)?)?);
        }
        if outfits.len() == count {
            return Err(Error::new(ErrorKind::NotFound, "there is no outfit in it").in_file(written));
        }
    }
    let mut labels = Labels::default();
    outfits.iter_mut().for_each(|outfit| outfit.label = labels.add(&outfit.label));
    Ok(outfits)
}

/// An entry is labelled by its key, or else by its file or its number.
fn read_list(assets: &Assets, list: &str) -> Result<Vec<NamedOutfit>> {
    let named = |(index, ListedOutfit { name, file, outfit, .. })| {
        let label = name.or_else(|| file.as_deref().map(|file| stem(path::file_name(file)).into()));
        NamedOutfit {
            label: label.unwrap_or(format!("{index:04}")),
            file: file.unwrap_or(list.into()),
            outfit,
            has_warned: false.into(),
        }
    };
    Ok(assets.outfit_list(list)?.into_iter().enumerate().map(named).collect())
}
