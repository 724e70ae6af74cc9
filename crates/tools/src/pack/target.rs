//! The files that packing writes.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use glam::UVec2;
use marionet_assets::Assets;
use marionet_atlas::repack::{AtlasBuilder, Built, Plan};
use marionet_atlas::{
    AtlasFormat, AtlasFrame, FileKind, check_plist_name, check_spine_name, try_identify, write_animations,
    write_json, write_plist, write_spine,
};
use marionet_codec::page::{PageFormat, PageTraits, page_steps, page_traits};
use marionet_codec::{AlphaPolicy, InputGuard, PixelFormat, TextureFile, destination};
use marionet_core::file_name::PAGE_EXTENSIONS;
use marionet_core::{Budget, Color, Error, ErrorKind, Image, Result};

use super::AtlasOptions;
use crate::atlas_output::{AtlasOutput, PageOutput, alpha_companion, earlier_pages, in_the_way};
use crate::files::{ends_with_any, stem};
use crate::job::{Job, Report};
use crate::wording::some_names;

pub(super) struct Target<'a> {
    pub(super) options: &'a AtlasOptions,
    pub(super) traits: PageTraits,
    assets: &'a Assets,
    path: &'a Path,
    /// The output's file name, in two parts.
    stem: &'a str,
    extension: &'a str,
    /// What the pages' names have after the stem.
    page_suffix: &'static str,
    format: AtlasFormat,
    /// The real paths of the pages that an earlier run wrote.
    earlier_pages: HashSet<PathBuf>,
}

impl<'a> Target<'a> {
    pub(super) fn new(path: &'a Path, options: &'a AtlasOptions, assets: &'a Assets) -> Result<Self> {
        let name = path.file_name().and_then(|name| name.to_str()).unwrap_or_default();
        let (stem, extension) = name.split_at(stem(name).len());
        let refuse = |cause: &str| Err(Error::invalid_argument(cause).in_file(path.display().to_string()));
        let format = match extension {
            _ if ends_with_any(extension, &[".atlas", ".atlas.txt"]) => AtlasFormat::Spine,
            _ if ends_with_any(extension, &[".plist"]) => AtlasFormat::Plist { format: 3 },
            _ if ends_with_any(extension, &[".json"]) => AtlasFormat::Json,
            _ => return refuse("the output must end in .json, .plist or .atlas"),
        };
        let is_pvr = matches!(options.page_format, PageFormat::PvrCcz(_));
        match (format, options.layout.premultiplied) {
            (AtlasFormat::Spine, _) if options.layout.polygons.is_some() => {
                return refuse("a Spine atlas cannot hold polygon meshes");
            }
            (AtlasFormat::Plist { .. }, true) if !is_pvr => {
                return refuse(
                    "a plist's page cannot be premultiplied unless it is a PVR file, which tells Cocos2d-x so",
                );
            }
            (AtlasFormat::Json, true) => {
                return refuse(
                    "a JSON atlas's page cannot be premultiplied, because PixiJS and Phaser do that on loading",
                );
            }
            _ if !(options.scale > 0.0 && options.scale.is_finite()) => {
                return refuse("the scale must be above 0");
            }
            _ => {}
        }
        let traits = page_traits(options.page_format)?;
        let mut target = Self {
            options,
            traits,
            assets,
            path,
            stem,
            extension,
            page_suffix: "",
            format,
            earlier_pages: HashSet::new(),
        };
        target.earlier_pages = target.find_earlier_pages();
        Ok(target)
    }

    /// Names the pages `NAME-sheet.png` if `NAME.png` is an input, as a filmed skeleton's own page often is.
    pub(super) fn avoiding(mut self, inputs: &InputGuard) -> Self {
        if inputs.check(self.page_path(0, self.traits.extension)).is_err() {
            self.page_suffix = "-sheet";
            self.earlier_pages = self.find_earlier_pages();
        }
        self
    }

    pub(super) fn is_spine(&self) -> bool {
        self.format == AtlasFormat::Spine
    }

    pub(super) fn is_json(&self) -> bool {
        self.format == AtlasFormat::Json
    }

    pub(super) fn builder(&self) -> Result<AtlasBuilder> {
        let AtlasOptions { mut layout, scale, retrim, .. } = self.options.clone();
        layout.bleed |= !self.traits.is_premultiplied_on_loading;
        AtlasBuilder::new(Plan { format: self.format, layout, block: self.traits.block, scale, retrim })
    }

    pub(super) fn blame(&self, error: Error) -> Error {
        error.in_file(self.path.display().to_string())
    }

    pub(super) fn check_name(&self, name: &str) -> Result<()> {
        match self.format {
            AtlasFormat::Spine => check_spine_name(name),
            AtlasFormat::Json => Ok(()),
            _ => check_plist_name(name),
        }
    }

    /// Whether this is a page of the atlas that is being replaced, and so no picture to pack.
    pub(super) fn replaces(&self, real_path: &Path) -> bool {
        self.earlier_pages.contains(real_path)
    }

    fn name(&self, page: usize, extension: &str) -> String {
        numbered(self.stem, page, extension)
    }

    fn page_name(&self, page: usize, extension: &str) -> String {
        numbered(&[self.stem, self.page_suffix].concat(), page, extension)
    }

    fn page_path(&self, page: usize, extension: &str) -> PathBuf {
        self.path.with_file_name(self.page_name(page, extension))
    }

    fn beside(&self, page: usize, extension: &str) -> PathBuf {
        self.path.with_file_name(self.name(page, extension))
    }

    fn find_earlier_pages(&self) -> HashSet<PathBuf> {
        let read = |page: usize| earlier_pages(&self.beside(page, self.extension), self.assets.limits());
        let pages = (0..).map_while(read).flatten().enumerate();
        let ours = pages.filter(|(at, page)| {
            PAGE_EXTENSIONS.iter().any(|extension| *page == self.page_name(*at, extension))
        });
        let paths = ours.map(|(_, page)| self.path.with_file_name(page));
        paths.flat_map(|page| [destination(&alpha_companion(&page)), destination(&page)]).collect()
    }

    /// Lays out what has been gathered, and writes it. So many steps of the job are `done` already.
    pub(super) fn write(
        &self,
        builder: AtlasBuilder,
        guard: &InputGuard,
        (job, budget): (&Job<'_>, &Budget),
        done: usize,
        report: &mut Report,
    ) -> Result<()> {
        let mut built = builder.build(budget).map_err(|error| match error.kind() {
            ErrorKind::LimitExceeded => self.blame(error),
            _ => error,
        })?;
        self.describe_pages(&mut built, &mut report.warnings);
        self.drop_alpha(&mut built, &mut report.warnings);
        let texts = self.texts(&built, guard)?;
        let format = self.options.page_format;
        let pages = (0..built.pages.len()).map(|at| PageOutput {
            path: self.page_path(at, self.traits.extension),
            image: &built.pages[at],
            premultiplied: built.alphas[at].premultiplied,
            reduce_to: built.atlas.pages[at].pixel_format.as_deref().and_then(PixelFormat::from_name),
        });
        let output =
            AtlasOutput { pages: pages.collect(), format, texts, earlier_pages: &self.earlier_pages };
        let steps = built.pages.iter().map(|page| page_steps(format, page.height())).sum();
        let count = (format != PageFormat::QuickPng).then(|| job.later_counter(done, steps));
        (report.written, report.after) =
            output.write(guard, self.assets, job, &|| count.iter().for_each(|count| count()))?;
        report.pages = built.pages.len();
        report.warnings.extend(self.warnings(&built, &report.written));
        Ok(())
    }

    fn describe_pages(&self, Built { atlas, pages, alphas, .. }: &mut Built, warnings: &mut Vec<String>) {
        for (at, ((page, image), alpha)) in atlas.pages.iter_mut().zip(&*pages).zip(&*alphas).enumerate() {
            page.file = self.page_name(at, self.traits.extension);
            page.pixel_format = self.traits.pixel_format.map(str::to_owned).or(page.pixel_format.take());
            if !self.is_spine() || page.premultiplied.is_some() {
                continue;
            }
            // Runtimes before 4.0 cannot read `pma`, so it is said only where a guess would be wrong.
            let guess = page.file.to_ascii_lowercase().contains("-pma")
                || TextureFile::from_image(image.clone()).is_premultiplied(AlphaPolicy::Guess);
            if guess != alpha.premultiplied && !alpha.must_not_be_stated {
                page.premultiplied = Some(alpha.premultiplied);
            } else if guess != alpha.premultiplied && has_translucent_color(image) {
                let (is, seems) =
                    if guess { ("straight", "premultiplied") } else { ("premultiplied", "straight") };
                warnings.push(format!(
                    "{} is {is}, as its old page was, but its name or its pixels suggest that it is {seems}; \
                     tell whatever loads it",
                    page.file
                ));
            }
        }
    }

    /// Lays the frames over black, if the format has no alpha and any frame has.
    fn drop_alpha(&self, Built { atlas, pages, alphas, .. }: &mut Built, warnings: &mut Vec<String>) {
        let is_see_through = |frame: &&AtlasFrame| {
            let (area, page) = (frame.region.page_rect(), &pages[frame.page]);
            let [min, max] = [area.min, area.max]
                .map(|corner| corner.as_uvec2().min(UVec2::new(page.width(), page.height())));
            (min.y..max.y)
                .any(|y| page.row(y)[min.x as usize..max.x as usize].iter().any(|pixel| pixel.a < 255))
        };
        let frames = atlas.frames.iter().filter(|_| !self.traits.has_alpha).filter(is_see_through);
        let Some(names) = some_names(frames.map(|frame| frame.name.as_str())) else { return };
        warnings.push(format!("the page format has no alpha, so black shows through {names}"));
        for (page, _) in pages.iter_mut().zip(&*alphas).filter(|(_, alpha)| !alpha.premultiplied) {
            *page = std::mem::take(page).premultiplied();
        }
    }

    /// Each atlas file's path and text.
    fn texts(
        &self,
        Built { atlas, pages, .. }: &Built,
        guard: &InputGuard,
    ) -> Result<Vec<(PathBuf, String)>> {
        let files = if self.is_spine() { 1 } else { pages.len() };
        let names: Vec<String> = (0..files).map(|at| self.name(at, self.extension)).collect();
        let text = |at| match self.format {
            AtlasFormat::Spine => write_spine(atlas),
            AtlasFormat::Json => write_json(atlas, at, &names),
            _ => write_plist(atlas, at),
        };
        let texts = (0..files).map(|at| Ok((self.beside(at, self.extension), text(at)?)));
        let mut texts: Vec<_> = texts.collect::<Result<_>>().map_err(|error| self.blame(error))?;
        if !self.is_spine() && !self.is_json() {
            let clips = write_animations(atlas, &names).map_err(|error| self.blame(error))?;
            texts.extend(clips.map(|clips| (self.beside(0, "-animations.plist"), clips)));
        }
        // A skeleton and a game's settings end in .json and .plist too.
        for (at, (path, _)) in texts.iter().enumerate().filter(|(_, (path, _))| destination(path).is_file()) {
            guard.check(path)?;
            let old = std::fs::read(destination(path))
                .map_err(|cause| Error::io(path.display().to_string(), &cause))?;
            let own_kind = if at < files { FileKind::Atlas } else { FileKind::AnimationPlist };
            let is_named_and_no_json = at == 0 && !self.is_json();
            let may_go = match try_identify(&old, self.assets.limits()) {
                Ok(FileKind::Other) if old.trim_ascii().is_empty() => true,
                Ok(FileKind::Other) => is_named_and_no_json && !old.windows(5).any(|word| word == b"plist"),
                Ok(kind) => kind == own_kind,
                Err(_) => is_named_and_no_json,
            };
            if !may_go {
                return Err(in_the_way(path, "this would be overwritten, and is no part of an atlas"));
            }
        }
        Ok(texts)
    }

    fn warnings(&self, Built { atlas, pages, was_trimmed, .. }: &Built, written: &[PathBuf]) -> Vec<String> {
        let (mut warnings, layout) = (Vec::new(), &self.options.layout);
        for (page, image) in atlas.pages.iter().zip(pages) {
            let (width, height) = (image.width(), image.height());
            if UVec2::new(width, height).cmpgt(layout.max_size).any() {
                warnings.push(format!("{} is {width}×{height}, to hold one large picture", page.file));
            }
        }
        if self.is_spine() && *was_trimmed {
            warnings.push("a mesh that reaches into a trimmed margin will show its neighbours there".into());
        }
        if self.is_json() && !self.traits.is_for_browsers {
            warnings.push(format!(
                "PixiJS and Phaser need a loader of your own for {} pages",
                self.traits.extension
            ));
        }
        let further = (pages.len()..).map(|page| self.beside(page, self.extension));
        let mut stale: Vec<PathBuf> = further.take_while(|path| !self.is_spine() && path.exists()).collect();
        let written: HashSet<PathBuf> = written.iter().map(|path| destination(path)).collect();
        let first_pages = PAGE_EXTENSIONS.iter().map(|extension| self.page_path(0, extension));
        let is_left = |real: PathBuf| self.replaces(&real) && !written.contains(&real);
        stale.extend(first_pages.filter(|path| is_left(destination(path)) && path.exists()));
        warnings.extend(stale.iter().map(|path| {
            format!("{} is not part of this atlas, and may be left from an earlier one", path.display())
        }));
        warnings
    }
}

fn numbered(stem: &str, page: usize, extension: &str) -> String {
    if page == 0 { [stem, extension].concat() } else { format!("{stem}-{}{extension}", page + 1) }
}

/// Whether it matters if these pixels are taken for premultiplied.
pub(super) fn has_translucent_color(image: &Image) -> bool {
    image
        .pixels()
        .iter()
        .any(|pixel| matches!(pixel.a, 1..=254) && Color { a: 0, ..*pixel } != Color::TRANSPARENT)
}
