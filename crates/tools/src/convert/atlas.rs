//! The skeleton's atlas in the target's dialect, and its pages as files that any runtime opens.

use std::collections::{BTreeSet, HashMap};

use glam::{UVec2, Vec2};
use marionet_assets::{AssetFiles, Assets, CreatorAsset, path};
use marionet_atlas::{AtlasFile, AtlasFormat, SpineDialect, rewrite_spine};
use marionet_codec::{AlphaPolicy, FileFormat, Save, StillFormat, sniff};
use marionet_core::file_name::strip_ending;
use marionet_core::{Color, Error, ErrorKind, Remedy, Result, Turn};
use marionet_spine::data::Version::{V4_0, V4_2};
use marionet_spine::data::{AttachmentKind, RigData};

use super::ConvertOptions;
use super::findings::Findings;
use super::release::Release;
use crate::files::stem;
use crate::output_names::{Names, picture_path, relative};
use crate::wording::some_names;

/// Ends the name of a region that is another's without its margins.
pub(super) const UNTRIMMED: &str = "~untrimmed";

pub(super) struct Pictures {
    pub(super) atlas: String,
    /// Each page's path from the atlas, and its file.
    pub(super) pages: Vec<(String, Vec<u8>)>,
}

pub(super) struct Source<'a> {
    pub(super) assets: &'a Assets,
    pub(super) options: &'a ConvertOptions,
    pub(super) to: Release,
}

impl Source<'_> {
    /// `None` for a skeleton without an atlas.
    pub(super) fn pictures(
        &self,
        skeleton: &str,
        rig: &mut RigData,
        findings: &mut Findings,
    ) -> Result<Option<Pictures>> {
        let assets = self.assets;
        let path = match &self.options.atlas {
            Some(given) => assets.locate(given)?,
            None if rig.attachments.iter().all(|attachment| attachment.art().is_none()) => return Ok(None),
            None => match self.unless_missing(assets.find_atlas(skeleton))? {
                Some(found) => found,
                None => {
                    findings.notes.say("it has no atlas, so none is written");
                    return Ok(None);
                }
            },
        };
        self.with_atlas(&path, rig, findings).map(Some).map_err(assets.blame(&path))
    }

    fn unless_missing<T>(&self, found: Result<T>) -> Result<Option<T>> {
        match found {
            Err(error) if error.kind() == ErrorKind::NotFound && self.options.allow_missing => Ok(None),
            found => found.map(Some),
        }
    }

    fn with_atlas(&self, path: &str, rig: &mut RigData, findings: &mut Findings) -> Result<Pictures> {
        let mut atlas = self.assets.read_atlas(path)?;
        if atlas.format != AtlasFormat::Spine {
            return Err(Error::unsupported(format!(
                "Spine's runtimes cannot read this kind of atlas: {}",
                atlas.format
            ))
            .with_help("pack its frames into a .atlas first"));
        }
        atlas.warnings.iter().for_each(|warning| findings.notes.say(format!("its atlas: {warning}")));
        self.check_regions(&atlas, rig, findings)?;
        if rig.switches.meshes_ignore_trim {
            untrim_meshes(&mut atlas, rig, findings);
        }
        let (stated, mut names, mut pages) = (atlas.clone(), Names::new(true), Vec::new());
        for index in 0..atlas.pages.len() {
            // A page may lie in a folder below its atlas, but nowhere else.
            let file = &stated.pages[index].file;
            let safe = relative(if path::leaves_folder(file) { path::file_name(file) } else { file });
            let bytes = self.page(path, &stated, index, &mut atlas, findings)?;
            let is_renamed = bytes.as_ref().is_some_and(|(_, is_copy)| !is_copy)
                && strip_ending(&safe, &[".png"]).is_none();
            let mut name = if is_renamed { picture_path(stem(&safe)) } else { safe };
            if !names.take(&name) {
                name = names.take_numbered(stem(&name), &name[stem(&name).len()..], |_| true);
            }
            pages.extend(bytes.map(|(bytes, _)| (name.clone(), bytes)));
            atlas.pages[index].file = name;
            if atlas.pages[index].premultiplied == Some(true) && !self.to.since(V4_0) {
                let cause = format!(
                    "an atlas of {} cannot say so, so tell the runtime that pages are premultiplied",
                    self.to
                );
                findings.notes.name(cause, &atlas.pages[index].file);
            }
        }
        let dialect = self.to.spelling(SpineDialect::Old, V4_0, SpineDialect::New);
        Ok(Pictures { atlas: rewrite_spine(&atlas, dialect)?, pages })
    }

    fn check_regions(
        &self,
        atlas: &AtlasFile,
        rig: &RigData,
        Findings { losses, notes }: &mut Findings,
    ) -> Result<()> {
        let turns: HashMap<&str, Turn> =
            atlas.frames.iter().rev().map(|frame| (&*frame.name, frame.region.turn)).collect();
        let mut missing = BTreeSet::new();
        for attachment in &rig.attachments {
            for name in attachment.region_names() {
                match turns.get(&*name) {
                    None => _ = missing.insert(name),
                    Some(Turn::Half | Turn::Clockwise) if attachment.mesh().is_none() => {
                        losses.name(
                            "Spine's runtimes turn only meshes by 180 or 270 degrees, and not regions",
                            &name,
                        );
                    }
                    Some(_) => {}
                }
            }
        }
        for frame in atlas.frames.iter().filter(|_| !self.to.since(V4_0)) {
            for (key, _) in frame.values.iter().filter(|(key, _)| key != "pad") {
                losses.name(format!("an atlas of {} has no key {key:?} for regions", self.to), &frame.name);
            }
        }
        let Some(names) = some_names(missing.iter().map(|name| &**name)) else { return Ok(()) };
        if !self.options.allow_missing {
            return Err(Error::new(ErrorKind::UnknownName, format!("the atlas lacks {names}"))
                .with_remedy(Remedy::AllowMissing));
        }
        notes
            .say(format!("the atlas lacks {names}, without which Spine's runtimes do not load the skeleton"));
        Ok(())
    }

    /// A page's file and whether it is the stored one, unless it is missing. Says in `atlas` what the image tells.
    fn page(
        &self,
        path: &str,
        stated: &AtlasFile,
        index: usize,
        atlas: &mut AtlasFile,
        findings: &mut Findings,
    ) -> Result<Option<(Vec<u8>, bool)>> {
        let (assets, page) = (self.assets, &mut atlas.pages[index]);
        let alpha = assets.page_alpha(path, stated, index, self.options.premultiplied_alpha);
        page.premultiplied = self.options.premultiplied_alpha.or(page.premultiplied);
        let located = assets.locate_page(path, stated, index).map_err(|error| match error.kind() {
            ErrorKind::NotFound => error.with_remedy(Remedy::AllowMissing),
            _ => error,
        });
        let Some(found) = self.unless_missing(located)? else {
            findings.notes.name("pages are missing, and so are not written", &page.file);
            page.premultiplied = page.premultiplied.or((alpha == AlphaPolicy::Premultiplied).then_some(true));
            return Ok(None);
        };
        let decoded = assets.examine(&found, Some((stated, index)))?;
        decoded
            .warning
            .iter()
            .for_each(|warning| findings.notes.say(format!("page {:?}: {warning}", page.file)));
        page.premultiplied = page.premultiplied.or(decoded.file.is_premultiplied(alpha).then_some(true));
        let image = decoded.file.image();
        let size = UVec2::new(image.width(), image.height());
        if page.size.is_none() || stated.is_padded(index, image) {
            page.size = Some(size);
        } else if page.size != Some(size) && !self.to.since(V4_2) {
            findings.losses.name(
                format!("{} misplaces the regions of pages that are not of their stated size", self.to),
                &page.file,
            );
        }
        let is_whole = decoded.mask.is_none() && !decoded.had_alpha_below;
        let is_as_stored = CreatorAsset::at(assets, &found)?.is_none_or(|picture| picture.is_as_stored());
        let bytes = assets.read(&found)?;
        let endings: &[&str] = match sniff(&bytes) {
            Some(FileFormat::Png) => &[".png"],
            Some(FileFormat::Jpeg) => &[".jpg", ".jpeg"],
            Some(FileFormat::WebP) => &[".webp"],
            _ => &[],
        };
        if is_whole && is_as_stored && strip_ending(&page.file, endings).is_some() {
            return Ok(Some((bytes, true)));
        }
        findings.notes.name("pages that are stored in another way are written as PNG", &page.file);
        let is_premultiplied = decoded.file.is_premultiplied(alpha);
        let mut image = decoded.file.into_image();
        // Compression leaves colour under alpha 0, which loading wipes from a premultiplied page.
        image
            .pixels_mut()
            .iter_mut()
            .filter(|pixel| is_premultiplied && pixel.a == 0)
            .for_each(|pixel| *pixel = Color::TRANSPARENT);
        Ok(Some((image.encode(StillFormat::Png)?, false)))
    }
}

/// Up to 3.6 a mesh is mapped as if its region had no margins. Later versions do the same for a region that has none.
fn untrim_meshes(atlas: &mut AtlasFile, rig: &mut RigData, findings: &mut Findings) {
    let frames: HashMap<String, usize> =
        atlas.frames.iter().enumerate().rev().map(|(at, frame)| (frame.name.clone(), at)).collect();
    let mut added = BTreeSet::new();
    for attachment in &mut rig.attachments {
        let AttachmentKind::Mesh { art, .. } = &mut attachment.kind else { continue };
        let Some(&index) = frames.get(art.path.as_deref().unwrap_or(&attachment.name)) else { continue };
        let mut frame = atlas.frames[index].clone();
        if frame.region.source_size != frame.region.size || frame.region.trim != Vec2::ZERO {
            findings.notes.name(
                format!("meshes now heed margins, so they use a region whose name ends in {UNTRIMMED} for"),
                &frame.name,
            );
            (frame.region.source_size, frame.region.trim) = (frame.region.size, Vec2::ZERO);
            frame.name += UNTRIMMED;
            art.path = Some(frame.name.as_str().into());
            atlas.frames.extend(added.insert(index).then_some(frame));
        }
    }
}
