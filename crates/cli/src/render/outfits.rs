//! The outfits of `--outfits`: outfit files, folders of them, and lists.

use marionet::internal::json::{Tape, Value};
use marionet::internal::{path, text};
use marionet::{AssetKind, Assets, Error, ErrorKind, Outfit, Result, Skeleton};

use super::inputs::{files_below, stem};
use super::output::Labels;

/// The newest version of the list format. Every older one must still open.
const LIST_VERSION: u32 = 1;

pub(super) struct NamedOutfit {
    /// What stands for `{outfit}`.
    pub(super) label: String,
    /// The file that it is written in. Its pictures are looked for beside that.
    file: String,
    /// One that cannot be read fails alone, when its turn comes.
    outfit: Result<Outfit>,
}

impl NamedOutfit {
    fn from_file(assets: &Assets, label: &str, file: String) -> Self {
        Self { label: label.into(), outfit: assets.outfit(&file), file }
    }

    pub(super) fn dress(&self, skeleton: &mut Skeleton, assets: &Assets) -> Result<()> {
        let outfit = self.outfit.as_ref().map_err(Error::clone)?;
        assets.wear_from(skeleton, outfit, path::folder(&self.file)).map_err(assets.blame(&self.file))
    }
}

pub(super) fn read_all(given: &[String], assets: &Assets) -> Result<Vec<NamedOutfit>> {
    let mut outfits = Vec::new();
    for written in given {
        let (tidy, count) = (path::tidy(written), outfits.len());
        if !assets.source().list(&tidy).is_empty() {
            let files = files_below(assets, &tidy)
                .into_iter()
                .filter(|name| name.to_ascii_lowercase().ends_with(".json"));
            let files = files.map(|name| (path::join(&tidy, &name), name));
            // Atlases and skeletons may lie among them; a damaged file is kept, to be reported.
            let files = files.filter(|(file, _)| {
                matches!(assets.identify(file), Ok(AssetKind::Outfit | AssetKind::Unknown))
            });
            outfits.extend(files.map(|(file, name)| NamedOutfit::from_file(assets, stem(&name), file)));
        } else if assets.identify(written)? == AssetKind::Outfit {
            outfits.push(NamedOutfit::from_file(assets, stem(path::file_name(&tidy)), tidy.clone()));
        } else {
            outfits.extend(read_list(assets, &assets.locate(written)?).map_err(assets.blame(written))?);
        }
        if outfits.len() == count {
            return Err(Error::new(ErrorKind::NotFound, "there is no outfit in it").in_file(written));
        }
    }
    let mut labels = Labels::default();
    outfits.iter_mut().for_each(|outfit| outfit.label = labels.add(&outfit.label));
    Ok(outfits)
}

/// `{"version": 1, "outfits": {NAME: OUTFIT, ...}}`, or a list of outfits in its place.
fn read_list(assets: &Assets, file: &str) -> Result<Vec<NamedOutfit>> {
    let bytes = assets.read(file)?;
    let text = text::decode(&bytes)?;
    let tape = Tape::parse(&text, assets.limits())?;
    let mut entries = tape.root();
    if !entries.is_array() {
        let version = entries.object()?.count_or("version", LIST_VERSION)?;
        if version > LIST_VERSION {
            let cause =
                format!("this is a version {version} list, and this Marionet reads version {LIST_VERSION}");
            return Err(Error::unsupported(cause));
        }
        entries.only_keys(&["version", "outfits"])?;
        entries = entries.require("outfits")?;
    }
    let is_named = entries.is_object();
    let entries = if is_named { entries.members() } else { entries.items() }?;
    Ok(entries
        .enumerate()
        .map(|(index, entry)| read_entry(assets, file, entry, (!is_named).then_some(index)))
        .collect())
}

/// An outfit written in place, or the path of one. It is named by its key, or else its file or `index`.
fn read_entry(assets: &Assets, file: &str, entry: Value<'_>, index: Option<usize>) -> NamedOutfit {
    match entry.as_text() {
        Some(other) => {
            let other = path::beside(file, other);
            let label = index.map_or(entry.key(), |_| stem(path::file_name(&other))).to_owned();
            NamedOutfit::from_file(assets, &label, other)
        }
        None => NamedOutfit {
            label: index.map_or_else(|| entry.key().into(), |index| format!("{index:04}")),
            file: file.into(),
            outfit: Outfit::from_json(entry).map_err(assets.blame(file)),
        },
    }
}
