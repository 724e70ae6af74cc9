//! Writing an atlas and its pages: all or none, and over no file that is not that atlas's own.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use glam::UVec2;
use marionet_assets::Assets;
use marionet_atlas::AtlasFile;
use marionet_codec::page::{PageFormat, encode_page, plain_gpu_bytes};
use marionet_codec::{InputGuard, OutputFiles, PixelFormat, destination};
use marionet_core::{Error, Image, Limits, Result};
use marionet_scene::SpineBake;

use crate::job::{Footprint, Job, Report, map_within};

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
        pages: bake
            .pages()
            .iter()
            .map(|(name, image)| PageOutput::new(output.with_file_name(name), image))
            .collect(),
        format: PageFormat::QuickPng,
        texts: vec![(output.to_owned(), bake.atlas().to_owned())],
        earlier_pages: &earlier.iter().map(|name| destination(&output.with_file_name(name))).collect(),
    };
    let (written, after) = files.write(&assets.guard().cloned().unwrap_or_default(), assets, job, &|| ())?;
    Ok(Report { written, after, pages: bake.pages().len(), ..Report::default() })
}

/// The page names of the atlas that writing to `path` would replace.
pub(crate) fn earlier_pages(path: &Path, limits: &Limits) -> Option<Vec<String>> {
    let path = destination(path);
    path.metadata().ok().filter(|file| file.is_file() && limits.check_bytes(file.len()).is_ok())?;
    let atlas = AtlasFile::read(&std::fs::read(path).ok()?, limits).ok()?;
    Some(atlas.pages.into_iter().map(|page| page.file).collect())
}

/// Where Cocos2d-x looks for an ETC1 page's alpha.
pub(crate) fn alpha_companion(page: &Path) -> PathBuf {
    let mut path = page.as_os_str().to_owned();
    path.push("@alpha");
    path.into()
}

pub(crate) struct PageOutput<'a> {
    pub(crate) path: PathBuf,
    pub(crate) image: &'a Image,
    /// For a format that can say so.
    pub(crate) premultiplied: bool,
    /// What the atlas tells the engine to reduce it to.
    pub(crate) reduce_to: Option<PixelFormat>,
}

impl<'a> PageOutput<'a> {
    fn new(path: PathBuf, image: &'a Image) -> Self {
        Self { path, image, premultiplied: false, reduce_to: None }
    }
}

pub(crate) struct AtlasOutput<'a> {
    pub(crate) pages: Vec<PageOutput<'a>>,
    pub(crate) format: PageFormat,
    /// The atlas files themselves.
    pub(crate) texts: Vec<(PathBuf, String)>,
    /// The real paths of the pages that may be replaced.
    pub(crate) earlier_pages: &'a HashSet<PathBuf>,
}

impl AtlasOutput<'_> {
    /// Returns the paths. Pages come first, so that no atlas is ever without its page.
    pub(crate) fn write(
        self,
        guard: &InputGuard,
        assets: &Assets,
        job: &Job<'_>,
        step: &(dyn Fn() + Sync),
    ) -> Result<(Vec<PathBuf>, Footprint)> {
        let companions = || self.pages.iter().map(|page| alpha_companion(&page.path));
        let mut paths: Vec<PathBuf> = self.pages.iter().map(|page| page.path.clone()).collect();
        paths.extend(companions().filter(|_| self.format == PageFormat::Etc1));
        paths.iter().chain(self.texts.iter().map(|text| &text.0)).try_for_each(|path| guard.check(path))?;
        // The caller named only the atlas, so a picture that happens to have its page's name must not be lost.
        let is_foreign = |real: PathBuf| real.exists() && !self.earlier_pages.contains(&real);
        if let Some(page) = paths.iter().find(|page| is_foreign(destination(page))) {
            return Err(in_the_way(
                page,
                "this would be overwritten, and is no page of the atlas that is being replaced",
            ));
        }
        if let Some(stale) = companions().find(|path| self.format == PageFormat::Etc1Stacked && path.exists())
        {
            return Err(in_the_way(&stale, "this would be taken for the new page's alpha"));
        }

        let (outputs, cancel) = (OutputFiles::new(guard), job.token());
        let largest = self.pages.iter().map(|page| page.image.as_bytes().len() as u64).max().unwrap_or(0);
        // An optimiser holds several filtered copies of the page.
        let copies = if self.format == PageFormat::QuickPng { 1 } else { 4 };
        let sizes = map_within(&self.pages, &job.budget(assets), copies * largest, |page| {
            let encoded = encode_page(page.image, self.format, page.premultiplied, &cancel, step)
                .map_err(|error| error.in_file(page.path.display().to_string()))?;
            encoded.alpha.iter().try_for_each(|alpha| outputs.write(alpha_companion(&page.path), alpha))?;
            outputs.write(&page.path, &encoded.file)?;
            let plain =
                || plain_gpu_bytes(UVec2::new(page.image.width(), page.image.height()), page.reduce_to);
            Ok((
                encoded.file.len() + encoded.alpha.map_or(0, |alpha| alpha.len()),
                encoded.gpu_bytes.unwrap_or_else(plain),
            ))
        })?;
        self.texts.iter().try_for_each(|(path, text)| outputs.write(path, text.as_bytes()))?;
        job.check()?;
        outputs.commit()?;
        let lengths = sizes.iter().map(|size| size.0).chain(self.texts.iter().map(|text| text.1.len()));
        let disk_bytes = lengths.map(|length| length as u64).sum();
        paths.extend(self.texts.into_iter().map(|text| text.0));
        Ok((paths, Footprint { disk_bytes, gpu_bytes: sizes.iter().map(|size| size.1).sum() }))
    }
}

pub(crate) fn in_the_way(path: &Path, cause: &str) -> Error {
    Error::invalid_argument(cause)
        .in_file(path.display().to_string())
        .with_help("choose another output, or remove it first")
}
