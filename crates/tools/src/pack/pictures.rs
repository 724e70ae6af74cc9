//! Loose pictures as inputs.

use std::collections::HashSet;

use glam::UVec2;
use marionet_assets::{AssetFiles, Assets, on_budget};
use marionet_atlas::repack::AtlasBuilder;
use marionet_atlas::{FileKind, identify};
use marionet_codec::page::plain_gpu_bytes;
use marionet_codec::sniff;
use marionet_core::file_name::is_picture_name;
use marionet_core::{Budget, Error, Image, Remedy, Result};

use super::scaling::Scaling;
use super::target::Target;
use crate::files::{Found, file_bytes, is_atlas_name, is_media_name, stem};
use crate::job::{Job, Report, map_all};
use crate::wording::some_names;

struct Picture {
    image: Image,
    /// Before it was resized.
    size: UVec2,
}

pub(super) fn add_all(
    assets: &Assets,
    found: &[Found],
    target: &Target<'_>,
    builder: &mut AtlasBuilder,
    (job, budget): (&Job<'_>, &Budget),
    report: &mut Report,
    count: &(impl Fn() + Sync),
) -> Result<()> {
    let read = |file, budget: &Budget| read_picture(assets, file, target, budget);
    let mut pictures: Vec<(&Found, Picture)> = Vec::new();
    let results = map_all(found, |file| read(file, budget).inspect(|_| count()));
    for (file, result) in found.iter().zip(results) {
        let result = match result {
            // Alone it has all that is left, which others that were being decoded had part of.
            Err(error) if error.remedy() == Some(Remedy::RaiseLimit) => read(file, budget),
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
    report.warnings.extend(pages_among(found, pictures.iter().map(|picture| picture.0)));
    for (file, Picture { image, size }) in pictures {
        let name =
            frame_name(file, target, builder, &mut report.warnings).map_err(assets.blame(&file.path))?;
        builder.add_picture(name, image);
        report.pictures += 1;
        report.before.disk_bytes += file_bytes(assets, &file.path);
        report.before.gpu_bytes += plain_gpu_bytes(size, None);
    }
    Ok(())
}

/// `None` for a file in a folder that is no picture by content or by name.
fn read_picture(
    assets: &Assets,
    file: &Found,
    target: &Target<'_>,
    budget: &Budget,
) -> Result<Option<Picture>> {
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
        target.check_name(if target.is_spine() { stem(&file.name) } else { &file.name })?;
        let size = UVec2::new(image.width(), image.height());
        let scaling = Scaling { scale: target.options.scale, premultiplied: false, nearest: false };
        let image = scaling.apply(&file.name, image, assets.limits(), budget)?;
        budget.charge("the pictures", image.as_bytes().len() as u64)?;
        Ok(Some(Picture { image, size }))
    };
    // A skeleton or a particle system is more likely to have been taken for an atlas than for a picture.
    let explain = |error: Error| match assets.read(&file.path).map(|bytes| identify(&bytes, assets.limits()))
    {
        Ok(FileKind::Other | FileKind::Atlas) | Err(_) => error,
        Ok(kind) => kind.mistaken_for(FileKind::Atlas),
    };
    read().map_err(explain).map_err(assets.blame(&file.path))
}

fn frame_name<'f>(
    file: &'f Found,
    target: &Target<'_>,
    builder: &AtlasBuilder,
    warnings: &mut Vec<String>,
) -> Result<&'f str> {
    if target.is_spine() && !builder.has(stem(&file.name)) {
        return Ok(stem(&file.name));
    }
    if builder.has(&file.name) {
        let refusal = Error::invalid_argument(format!("another picture is called {:?} too", file.name));
        return Err(refusal.with_help("pack the folder that holds both"));
    }
    if target.is_spine() {
        warnings.push(format!("{:?} keeps its extension, because another picture has its name", file.name));
    }
    Ok(&file.name)
}

/// A warning of the pictures in folders that are named as an atlas beside them is.
fn pages_among<'f>(found: &[Found], pictures: impl Iterator<Item = &'f Found>) -> Option<String> {
    let atlases: HashSet<&str> =
        found.iter().filter(|file| is_atlas_name(&file.path)).map(|file| stem(&file.path)).collect();
    let pages = pictures.filter(|file| !file.was_named && atlases.contains(stem(&file.path)));
    let names = some_names(pages.map(|file| file.name.as_str()))?;
    Some(format!(
        "pages of atlases are packed as whole pictures; name an atlas itself to repack its frames: {names}"
    ))
}
