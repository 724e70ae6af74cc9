//! Image files, and folders of them, to atlas files.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use marionet_assets::{AssetFiles, Assets};
use marionet_atlas::{AtlasFile, AtlasFrame, PackOptions, Packed, pack, write_plist, write_spine};
use marionet_codec::{AlphaPolicy, PendingFile, Save, StillFormat, TextureFile, sniff};
use marionet_core::{Error, ErrorKind, Image, Result, Turn};

use crate::files::{Found, PICTURE_ENDINGS, ends_with_any, find_all, real_path, stem};
use crate::job::map_all;
use crate::{Job, Report};

/// Packs the pictures that `inputs` name, and those at any depth in folders that they name, into an atlas.
///
/// `output` ends in `.plist` or `.atlas`, which sets [`PackOptions::turn`]. Pages are PNGs beside it, named
/// `sheet.png`, `sheet-2.png` and so on, and a plist holds one page, so further pages get further plists. A
/// frame's name is its file's path below the folder; in a Spine atlas, without the extension. With
/// [`PackOptions::premultiplied`] the pictures are premultiplied first.
///
/// For a skeleton with meshes, turn [`PackOptions::trim`] off: they may reach into the margins.
///
/// A picture that cannot be read is listed in the report, and the others are packed.
pub fn pack_files(
    assets: &Assets,
    inputs: &[impl AsRef<str>],
    output: impl AsRef<Path>,
    options: &PackOptions,
    job: &Job<'_>,
) -> Result<Report> {
    let target = Target::new(output.as_ref(), options)?;
    let mut report = Report::default();
    let mut found = find_all(assets, inputs, &mut report.failures);
    let earlier_pages = target.earlier_pages(assets);
    found.retain(|file| {
        file.was_named || !real_path(assets, &file.path).is_some_and(|real| earlier_pages.contains(&real))
    });

    let count = job.counter(found.len());
    let read = |file| job.check().and_then(|()| read_picture(assets, file, options)).inspect(|_| count());
    let mut pictures: Vec<(&Found, Image)> = Vec::new();
    for (file, picture) in found.iter().zip(map_all(&found, read)) {
        match picture {
            Ok(picture) => pictures.extend(picture.map(|picture| (file, picture))),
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
    let mut packed = pack(&named, &options)?;
    let files = target.encode(&mut packed)?;

    let read: HashSet<PathBuf> =
        pictures.iter().filter_map(|(file, _)| real_path(assets, &file.path)).collect();
    if let Some((path, _)) =
        files.iter().find(|(path, _)| path.canonicalize().is_ok_and(|real| read.contains(&real)))
    {
        let refusal = Error::invalid_argument("this is an input, and would be overwritten");
        return Err(refusal.in_file(path.display().to_string()).with_help("choose another output"));
    }
    let is_foreign = |page: &PathBuf| page.canonicalize().is_ok_and(|real| !earlier_pages.contains(&real));
    if let Some((page, _)) = files[..packed.pages.len()].iter().find(|(page, _)| is_foreign(page)) {
        return Err(foreign_page(page));
    }
    let pending =
        files.iter().map(|(path, bytes)| PendingFile::write(path, bytes)).collect::<Result<Vec<_>>>()?;
    job.check()?;
    pending.into_iter().try_for_each(PendingFile::commit)?;

    report.warnings.extend(target.warnings(&packed, &options));
    (report.pictures, report.pages) = (pictures.len(), packed.pages.len());
    report.written = files.into_iter().map(|(path, _)| path).collect();
    Ok(report)
}

/// The caller named only the atlas, so a picture that happens to have its page's name must not be lost.
#[doc(hidden)]
pub fn foreign_page(path: &Path) -> Error {
    Error::invalid_argument("this would be overwritten, and is no page of the atlas that is being replaced")
        .in_file(path.display().to_string())
        .with_help("choose another output, or remove it first")
}

/// `None` for a file in a folder that is no picture by content or by name.
fn read_picture(assets: &Assets, file: &Found, options: &PackOptions) -> Result<Option<Image>> {
    if !file.was_named && !ends_with_any(&file.path, PICTURE_ENDINGS) {
        let is_picture = assets.read(&file.path).is_ok_and(|bytes| {
            sniff(&bytes).is_some() && marionet_codec::read_header(&bytes, &assets.decode_options()).is_ok()
        });
        if !is_picture || file.path.ends_with("@alpha") {
            return Ok(None);
        }
    }
    let image = assets.image(&file.path)?;
    Ok(Some(if options.premultiplied { image.premultiplied() } else { image }))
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
        let is_spine = ends_with_any(extension, ".atlas .atlas.txt");
        let cause = if !is_spine && !ends_with_any(extension, ".plist") {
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
        let read = |page: usize| {
            let path = Some(self.beside(page, self.extension)).filter(|path| path.is_file())?;
            AtlasFile::read(&std::fs::read(path).ok()?, assets.limits()).ok()
        };
        let pages = (0..).map_while(read).flat_map(|atlas| atlas.pages).enumerate();
        let ours = pages.filter(|(at, page)| page.file == self.name(*at, ".png"));
        ours.filter_map(|(at, _)| self.beside(at, ".png").canonicalize().ok()).collect()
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

    /// Each file's path and bytes. Pages come first, so that no atlas is ever without its page.
    fn encode(&self, Packed { pages, atlas, .. }: &mut Packed) -> Result<Vec<(PathBuf, Vec<u8>)>> {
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
        let mut files = Vec::new();
        for (at, bytes) in map_all(pages, |page| page.encode(StillFormat::Png)).into_iter().enumerate() {
            files.push((self.beside(at, ".png"), bytes?));
        }
        for at in 0..if self.is_spine { 1 } else { pages.len() } {
            let text = if self.is_spine { write_spine(atlas) } else { write_plist(atlas, at) };
            let text = text.map_err(|error| error.in_file(self.path.display().to_string()))?;
            files.push((self.beside(at, self.extension), text.into_bytes()));
        }
        Ok(files)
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
