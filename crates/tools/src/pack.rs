//! Image files, and folders of them, to atlas files.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use marionet_assets::{AssetFiles, Assets, on_budget};
use marionet_atlas::{
    AtlasFrame, PackOptions, Packed, check_plist_name, check_spine_name, pack_within, write_plist,
    write_spine,
};
use marionet_codec::{AlphaPolicy, TextureFile, destination, sniff};
use marionet_core::file_name::is_picture_name;
use marionet_core::{Budget, Error, ErrorKind, Image, Remedy, Result, Turn};

use crate::atlas_output::{AtlasOutput, earlier_pages};
use crate::files::{Found, ends_with_any, find_all, is_media_name, real_path, stem};
use crate::job::{Job, Report, guarded, map_all};

/// Packs the pictures that `inputs` name, and those at any depth in folders that they name, into an atlas.
///
/// `output` ends in `.plist` or `.atlas`, which sets [`PackOptions::turn`]. Pages are PNGs beside it, named
/// `sheet.png`, `sheet-2.png` and so on, and a plist holds one page, so further pages get further plists. A
/// frame's name is its file's path below the folder; in a Spine atlas, without the extension. With
/// [`PackOptions::premultiplied`] the pictures are premultiplied first.
///
/// For a skeleton with meshes, turn [`PackOptions::trim`] off: they may reach into the margins.
///
/// A picture that cannot be read, or whose name the atlas cannot hold, is listed in the report, and the others are packed.
pub fn pack_files(
    assets: &Assets,
    inputs: &[impl AsRef<str>],
    output: impl AsRef<Path>,
    options: &PackOptions,
    job: &Job<'_>,
) -> Result<Report> {
    let target = Target::new(output.as_ref(), options)?;
    let mut report = Report::default();
    let (assets, guard) = &guarded(assets);
    let mut found = find_all(assets, inputs, &mut report);
    let earlier_pages = target.earlier_pages(assets);
    found.retain(|file| {
        file.was_named || !real_path(assets, &file.path).is_some_and(|real| earlier_pages.contains(&real))
    });

    let count = job.counter(found.len());
    let budget = job.budget(assets);
    let read = |file, budget: &Budget| read_picture(assets, file, &target, options, budget);
    let mut pictures: Vec<(&Found, Image)> = Vec::new();
    let results = map_all(&found, |file| read(file, &budget).inspect(|_| count()));
    for (file, result) in found.iter().zip(results) {
        let result = match result {
            // Alone it has all that is left, which others that were being decoded had part of.
            Err(error) if error.remedy() == Some(Remedy::RaiseLimit) => read(file, &budget),
            result => result,
        };
        match result {
            Ok(picture) => pictures.extend(picture.map(|picture| (file, picture))),
            // If it is only one picture too many, an atlas without it would be of no use.
            Err(error)
                if error.remedy() == Some(Remedy::RaiseLimit) && read(file, &job.budget(assets)).is_ok() =>
            {
                return Err(error);
            }
            Err(error) => report.failures.push(error),
        }
    }
    job.check()?;
    if pictures.is_empty() && report.failures.is_empty() {
        let inputs: Vec<String> = inputs.iter().map(|input| input.as_ref().to_owned()).collect();
        return Err(Error::new(ErrorKind::NotFound, "there is no picture here").in_file(inputs.join(", ")));
    } else if pictures.is_empty() {
        return Ok(report);
    }

    let names = target.frame_names(assets, pictures.iter().map(|picture| picture.0), &mut report.warnings)?;
    let named: Vec<(&str, &Image)> =
        names.into_iter().zip(pictures.iter().map(|picture| &picture.1)).collect();
    let mut options = options.clone();
    options.turn = if target.is_spine { Turn::CounterClockwise } else { Turn::Clockwise };
    let in_output = |error: Error| error.in_file(target.path.display().to_string());
    let mut packed = pack_within(&named, &options, &budget).map_err(|error| match error.kind() {
        ErrorKind::LimitExceeded => in_output(error),
        _ => error,
    })?;
    report.pictures = pictures.len();
    drop(pictures);
    let texts = target.texts(&mut packed).map_err(in_output)?;
    let pages = packed.pages.iter().enumerate().map(|(at, page)| (target.beside(at, ".png"), page)).collect();
    report.written = AtlasOutput { pages, texts, earlier_pages: &earlier_pages }.write(guard, assets, job)?;
    report.warnings.extend(target.warnings(&packed, &options));
    report.pages = packed.pages.len();
    Ok(report)
}

/// `None` for a file in a folder that is no picture by content or by name.
fn read_picture(
    assets: &Assets,
    file: &Found,
    target: &Target<'_>,
    options: &PackOptions,
    budget: &Budget,
) -> Result<Option<Image>> {
    budget.check_cancel()?;
    if !file.was_named && !is_picture_name(&file.path) {
        // Past the guard, since the atlas that is being replaced may lie among the pictures.
        let read = || assets.source().read(&file.path, assets.limits());
        let is_picture = |bytes: Vec<u8>| {
            sniff(&bytes).is_some() && marionet_codec::read_header(&bytes, &assets.decode_options()).is_ok()
        };
        if is_media_name(&file.path) || !read().is_ok_and(is_picture) {
            return Ok(None);
        }
    }
    let read = || {
        let image = on_budget(assets, budget).image(&file.path)?;
        target.check_name(&file.name)?;
        budget.charge("the pictures", image.as_bytes().len() as u64)?;
        Ok(Some(if options.premultiplied { image.premultiplied() } else { image }))
    };
    read().map_err(assets.blame(&file.path))
}

/// The files to write.
struct Target<'a> {
    path: &'a Path,
    /// The output's file name, in two parts.
    stem: &'a str,
    extension: &'a str,
    is_spine: bool,
}

impl<'a> Target<'a> {
    fn new(path: &'a Path, options: &PackOptions) -> Result<Self> {
        let name = path.file_name().and_then(|name| name.to_str()).unwrap_or_default();
        let (stem, extension) = name.split_at(stem(name).len());
        let is_spine = ends_with_any(extension, &[".atlas", ".atlas.txt"]);
        let cause = if !is_spine && !ends_with_any(extension, &[".plist"]) {
            "the output must end in .plist or .atlas"
        } else if is_spine && options.polygons.is_some() {
            "a Spine atlas cannot hold polygon meshes"
        } else if !is_spine && options.premultiplied {
            "a plist's page cannot be premultiplied, because Cocos2d-x premultiplies every PNG on loading"
        } else {
            return Ok(Self { path, stem, extension, is_spine });
        };
        Err(Error::invalid_argument(cause).in_file(path.display().to_string()))
    }

    fn check_name(&self, name: &str) -> Result<()> {
        if self.is_spine { check_spine_name(stem(name)) } else { check_plist_name(name) }
    }

    fn name(&self, page: usize, extension: &str) -> String {
        if page == 0 {
            [self.stem, extension].concat()
        } else {
            format!("{}-{}{extension}", self.stem, page + 1)
        }
    }

    fn beside(&self, page: usize, extension: &str) -> PathBuf {
        self.path.with_file_name(self.name(page, extension))
    }

    /// The real paths of the pages that an earlier run wrote, which are not pictures to pack.
    fn earlier_pages(&self, assets: &Assets) -> HashSet<PathBuf> {
        let read = |page: usize| earlier_pages(&self.beside(page, self.extension), assets.limits());
        let pages = (0..).map_while(read).flatten().enumerate();
        let ours = pages.filter(|(at, page)| *page == self.name(*at, ".png"));
        ours.map(|(at, _)| destination(&self.beside(at, ".png"))).collect()
    }

    fn frame_names<'f>(
        &self,
        assets: &Assets,
        files: impl Iterator<Item = &'f Found>,
        warnings: &mut Vec<String>,
    ) -> Result<Vec<&'f str>> {
        let mut taken = HashSet::new();
        let name = |file: &'f Found| {
            if self.is_spine && taken.insert(stem(&file.name)) {
                return Ok(stem(&file.name));
            }
            if !taken.insert(&file.name) {
                let refusal =
                    Error::invalid_argument(format!("another picture is called {:?} too", file.name));
                return Err(assets.blame(&file.path)(refusal.with_help("pack the folder that holds both")));
            }
            if self.is_spine {
                warnings.push(format!(
                    "{:?} keeps its extension, because another picture has its name",
                    file.name
                ));
            }
            Ok(file.name.as_str())
        };
        files.map(name).collect()
    }

    /// Names the pages, and gives each atlas file's path and text.
    fn texts(&self, Packed { pages, atlas, .. }: &mut Packed) -> Result<Vec<(PathBuf, String)>> {
        for (at, (page, image)) in atlas.pages.iter_mut().zip(&*pages).enumerate() {
            page.file = self.name(at, ".png");
            // Runtimes before 4.0 cannot read `pma: false`, so it is said only where a guess would be wrong.
            let would_be_mistaken = || {
                page.file.to_ascii_lowercase().contains("-pma")
                    || TextureFile::from_image(image.clone()).is_premultiplied(AlphaPolicy::Guess)
            };
            if self.is_spine && page.premultiplied.is_none() && would_be_mistaken() {
                page.premultiplied = Some(false);
            }
        }
        let text = |at| if self.is_spine { write_spine(atlas) } else { write_plist(atlas, at) };
        let files = 0..if self.is_spine { 1 } else { pages.len() };
        files.map(|at| Ok((self.beside(at, self.extension), text(at)?))).collect()
    }

    fn warnings(&self, packed: &Packed, options: &PackOptions) -> Vec<String> {
        let mut warnings = Vec::new();
        for page in &packed.atlas.pages {
            if let Some(size) = page.size.filter(|size| size.cmpgt(options.max_size).any()) {
                warnings.push(format!("{} is {}×{}, to hold one large picture", page.file, size.x, size.y));
            }
        }
        let is_trimmed = |frame: &AtlasFrame| frame.region.size != frame.region.source_size;
        if self.is_spine && packed.atlas.frames.iter().any(is_trimmed) {
            warnings.push("a mesh that reaches into a trimmed margin will show its neighbours there".into());
        }
        let further = (packed.pages.len()..).map(|page| self.beside(page, self.extension));
        let stale = further.take_while(|path| !self.is_spine && path.exists());
        warnings.extend(stale.map(|path| {
            format!("{} is not part of this atlas, and may be left from an earlier one", path.display())
        }));
        warnings
    }
}
