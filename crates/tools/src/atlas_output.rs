//! Writing an atlas and its pages: all or none, and over no file that is not that atlas's own.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use marionet_assets::Assets;
use marionet_atlas::AtlasFile;
use marionet_codec::{InputGuard, OutputFiles, Save, StillFormat, destination};
use marionet_core::{Error, Image, Limits, Result};
use marionet_scene::SpineBake;

use crate::job::{Job, Report, map_within};

/// Writes a bake's atlas to `output`, and its pages beside it.
///
/// No file that `assets` has told its [guard](Assets::with_guard) of is replaced, and a page replaces only a page
/// of the atlas that is at `output` already.
pub fn save_bake(
    assets: &Assets,
    bake: &SpineBake,
    output: impl AsRef<Path>,
    job: &Job<'_>,
) -> Result<Report> {
    let output = output.as_ref();
    let earlier = earlier_pages(output, assets.limits()).unwrap_or_default();
    let files = AtlasOutput {
        pages: bake.pages().iter().map(|(name, page)| (output.with_file_name(name), page)).collect(),
        texts: vec![(output.to_owned(), bake.atlas().to_owned())],
        earlier_pages: &earlier.iter().map(|name| destination(&output.with_file_name(name))).collect(),
    };
    let written = files.write(&assets.guard().cloned().unwrap_or_default(), assets, job)?;
    Ok(Report { written, pages: bake.pages().len(), ..Report::default() })
}

/// The page names of the atlas that writing to `path` would replace.
pub(crate) fn earlier_pages(path: &Path, limits: &Limits) -> Option<Vec<String>> {
    let path = destination(path);
    path.metadata().ok().filter(|file| file.is_file() && limits.check_bytes(file.len()).is_ok())?;
    let atlas = AtlasFile::read(&std::fs::read(path).ok()?, limits).ok()?;
    Some(atlas.pages.into_iter().map(|page| page.file).collect())
}

pub(crate) struct AtlasOutput<'a> {
    pub(crate) pages: Vec<(PathBuf, &'a Image)>,
    /// The atlas files themselves.
    pub(crate) texts: Vec<(PathBuf, String)>,
    /// The real paths of the pages that may be replaced.
    pub(crate) earlier_pages: &'a HashSet<PathBuf>,
}

impl AtlasOutput<'_> {
    /// Returns the paths. Pages come first, so that no atlas is ever without its page.
    pub(crate) fn write(self, guard: &InputGuard, assets: &Assets, job: &Job<'_>) -> Result<Vec<PathBuf>> {
        let pages = || self.pages.iter().map(|page| &page.0);
        let paths: Vec<PathBuf> = pages().chain(self.texts.iter().map(|text| &text.0)).cloned().collect();
        paths.iter().try_for_each(|path| guard.check(path))?;
        // The caller named only the atlas, so a picture that happens to have its page's name must not be lost.
        let is_foreign = |real: PathBuf| real.exists() && !self.earlier_pages.contains(&real);
        if let Some(page) = pages().find(|page| is_foreign(destination(page))) {
            let cause = "this would be overwritten, and is no page of the atlas that is being replaced";
            let refusal = Error::invalid_argument(cause).in_file(page.display().to_string());
            return Err(refusal.with_help("choose another output, or remove it first"));
        }
        let outputs = OutputFiles::new(guard);
        let largest = self.pages.iter().map(|(_, page)| page.as_bytes().len() as u64).max().unwrap_or(0);
        map_within(&self.pages, &job.budget(assets), largest, |(path, page)| {
            outputs.write(path, &page.encode(StillFormat::Png)?)
        })?;
        self.texts.iter().try_for_each(|(path, text)| outputs.write(path, text.as_bytes()))?;
        job.check()?;
        outputs.commit()?;
        Ok(paths)
    }
}
