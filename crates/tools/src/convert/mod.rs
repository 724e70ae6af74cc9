//! Writing a skeleton as JSON of another Spine version.
//!
//! The data is [adapted](adapt) to what the target has and written as a [`Document`]. That is then read back, posed beside
//! the source and [mended](mend) where the versions' maths differ. Whatever still differs is a loss.

mod adapt;
mod animations;
mod atlas;
mod compare;
mod constraints;
mod curves;
mod document;
mod draw_order;
mod findings;
mod json;
mod locals;
mod mend;
mod reconcile;
mod rekey;
mod release;
mod reorder;
mod sequences;
mod skins;

use std::collections::HashSet;
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use marionet_assets::{AssetFiles, Assets};
use marionet_codec::{InputGuard, OutputFiles, destination};
use marionet_core::file_name::strip_ending;
use marionet_core::{Error, Result};
use marionet_spine::data::Version;

use crate::atlas_output::{earlier_pages, in_the_way};
use crate::job::{Job, guarded};
use atlas::Pictures;
use document::Document;
use findings::Findings;
use release::Release;

/// How [`convert_skeleton`] finds a skeleton's pictures, and what it puts up with.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct ConvertOptions {
    /// The atlas. By default it is found as [`Assets::rig`] finds it.
    pub atlas: Option<String>,
    /// Whether the pages are premultiplied. By default the atlas, its name or its pixels say.
    pub premultiplied_alpha: Option<bool>,
    /// Write the rest when the atlas, or some of its regions or pages, are missing.
    pub allow_missing: bool,
    /// Write the files even if there are [losses](Conversion::losses).
    pub partial: bool,
}

/// What came of [`convert_skeleton`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
#[must_use = "nothing is written if there are losses, unless the options allow it"]
pub struct Conversion {
    /// The version that the source states.
    pub from: String,
    /// The version that the result states.
    pub to: String,
    /// The pages, the atlas and the skeleton. Empty if losses stopped them from being written.
    pub written: Vec<PathBuf>,
    /// What the target cannot express or plays differently, a sentence each.
    pub losses: Vec<String>,
    /// What was said in another way, and what was odd about the source.
    pub warnings: Vec<String>,
    /// The furthest that a bone or a vertex of the result was found from the source's, in skeleton units.
    pub distance: f32,
}

/// Writes a skeleton of any version as JSON of version `to`: `3.8`, `4.0`, `4.1`, `4.2` or `4.3`.
///
/// `output` ends in `.json`. The atlas goes beside it under the same name, in that version's dialect, and so do the pages.
/// The result is posed beside the source through every animation, and bones that the target would put elsewhere get new
/// keys. If any [loss](Conversion::losses) remains, nothing is written unless [`ConvertOptions::partial`] is set.
///
/// All files are written or none, and no input is replaced. `job` counts animations.
pub fn convert_skeleton(
    assets: &Assets,
    input: &str,
    to: &str,
    output: impl AsRef<Path>,
    options: &ConvertOptions,
    job: &Job<'_>,
) -> Result<Conversion> {
    let (to, output) = (Release::named(to)?, output.as_ref());
    if strip_ending(&output.to_string_lossy(), &[".json"]).is_none() {
        return Err(
            Error::invalid_argument("the output must end in .json").in_file(output.display().to_string())
        );
    }
    let (assets, guard) = guarded(&job.stopping(assets));
    let (input, mut findings) = (assets.locate(input)?, Findings::default());
    let source = Arc::new(assets.bare_rig(&input)?);
    guard.check(output)?;
    let from = source.version().to_owned();
    let convert = || {
        source.animations().try_for_each(|animation| assets.limits().check_seconds(animation.duration()))?;
        let (bytes, budget) = (assets.read(&input)?, job.budget(&assets));
        let mut rig = marionet_spine::read(&bytes, assets.limits(), &budget)?;
        rig.warnings.iter().for_each(|warning| findings.notes.say(warning));
        let pictures =
            atlas::Source { assets: &assets, options, to }.pictures(&input, &mut rig, &mut findings)?;
        let mut document =
            Document::new(rig, to, BuildHasherDefault::<DefaultHasher>::new().hash_one(&bytes));
        document.adapt(&mut findings);
        if !to.since(Version::V4_1) {
            document.expand_sequences(&mut findings, &budget)?;
        }
        document.note_widened_timelines(&mut findings);
        Ok((reconcile::reconcile(document, source, &mut findings, &assets, job)?, pictures))
    };
    let (result, pictures) = convert().map_err(assets.blame(&input))?;
    let (losses, warnings) = (findings.losses.into_sentences(), findings.notes.into_sentences());
    let written = match losses.is_empty() || options.partial {
        true => save(output, result.json, pictures, &guard, &assets, job)?,
        false => Vec::new(),
    };
    Ok(Conversion { from, to: to.stated.into(), written, losses, warnings, distance: result.distance })
}

fn save(
    output: &Path,
    json: String,
    pictures: Option<Pictures>,
    guard: &InputGuard,
    assets: &Assets,
    job: &Job<'_>,
) -> Result<Vec<PathBuf>> {
    let atlas_path = output.with_extension("atlas");
    let companions = pictures.into_iter().flat_map(|Pictures { atlas, pages }| {
        let pages = pages.into_iter().map(|(name, bytes)| (output.with_file_name(name), bytes));
        pages.chain([(atlas_path.clone(), atlas.into_bytes())])
    });
    // The caller named only the skeleton, so no other file may be lost that is not part of the one being replaced.
    let earlier = earlier_pages(&atlas_path, assets.limits()).filter(|_| output.exists());
    let earlier = earlier.into_iter().flat_map(|pages| {
        pages.into_iter().map(|page| output.with_file_name(page)).chain([atlas_path.clone()])
    });
    let earlier: HashSet<PathBuf> = earlier.map(|path| destination(&path)).collect();
    let (files, mut paths) = (OutputFiles::new(guard), Vec::new());
    for (path, bytes) in companions {
        // Beside its source, a result shares the pages.
        let is_as_long = path.metadata().is_ok_and(|file| file.is_file() && file.len() == bytes.len() as u64);
        if !(is_as_long && std::fs::read(&path).is_ok_and(|there| there == bytes)) {
            guard.check(&path)?;
            if path.exists() && !earlier.contains(&destination(&path)) {
                let cause = "this would be overwritten, and is no part of a skeleton that is being replaced";
                return Err(in_the_way(&path, cause));
            }
            files.write(&path, &bytes)?;
        }
        paths.push(path);
    }
    files.write(output, json.as_bytes())?;
    job.check()?;
    files.commit()?;
    paths.push(output.to_owned());
    Ok(paths)
}
