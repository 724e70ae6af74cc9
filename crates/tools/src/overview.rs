//! A folder's skeletons side by side on one picture.

use std::collections::HashSet;

use glam::UVec2;
use marionet_assets::{AssetFiles, AssetKind, Assets, path};
use marionet_core::{Color, Error, ErrorKind, Image, Result};

use crate::files::stem;
use crate::grid::{Cell, FAULT, Grid, NOTE};
use crate::job::{Job, Report, map_all};
use crate::listing::{ListedAsset, list_into};
use crate::preview::{on_chequers, on_color};
use crate::thumbnail::Look;

/// How an [`overview`] shows each skeleton.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct OverviewOptions {
    /// The pixels that each is fitted in. By default 256 × 256, or less where there are many.
    pub size: Option<UVec2>,
    /// What lies behind each. By default, a chequerboard.
    pub background: Option<Color>,
    /// The animation to show, of those that have it.
    pub animation: Option<String>,
    /// The moment to show, in seconds. By default 0, or the best moment if nothing shows then.
    pub time: Option<f64>,
    /// Whether the pages are premultiplied. By default each atlas says.
    pub premultiplied_alpha: Option<bool>,
    /// Draw the rest of a skeleton when a page is missing. Missing regions are always left out, with a warning.
    pub allow_missing: bool,
}

/// An opaque picture of the skeletons and scenes at any depth in these folders, each as its
/// [`thumbnail`](super::thumbnail) with its name. Folders that have none show their atlases and loose frames.
///
/// One that cannot be drawn gets a marked cell, and is among the report's failures.
pub fn overview(
    assets: &Assets,
    folders: &[impl AsRef<str>],
    options: &OverviewOptions,
    job: &Job<'_>,
) -> Result<(Image, Report)> {
    let (assets, mut report) = (&job.stopping(assets), Report::default());
    let shown = to_show(assets, folders, job, &mut report)?;
    let side = match shown.len() {
        0..=64 => 256,
        65..=400 => 192,
        401..=2000 => 128,
        _ => 48,
    };
    let mut look =
        Look { room: options.size.unwrap_or(UVec2::splat(side)), cancel: job.token(), ..Look::default() };
    (look.animation, look.time) = (options.animation.as_deref(), options.time);
    (look.rig.premultiplied_alpha, look.rig.allow_missing) =
        (options.premultiplied_alpha, options.allow_missing);
    assets.limits().check_seconds(options.time.unwrap_or(0.0))?;
    let grid = Grid::new(shown.len(), look.room, assets.limits(), &job.budget(assets))?;

    let counted = job.counter(shown.len());
    // Neighbouring frames share pages, and skeletons seldom do. What a batch loads is freed with it.
    let batches: Vec<_> = shown.chunks(if is_character(shown[0].kind) { 1 } else { 64 }).collect();
    let thumbnails = map_all(&batches, |batch| {
        let assets = assets.with_empty_caches();
        let draw = |listed: &ListedAsset| {
            listed.error.clone().map_or_else(|| look.at(&assets, &listed.key, listed.kind), Err)
        };
        batch.iter().map(draw).inspect(|_| counted()).collect::<Vec<_>>()
    });
    job.check()?;

    let (mut cells, mut is_played) = (Vec::new(), false);
    let shared = shared_folder(&shown);
    for (listed, thumbnail) in shown.iter().zip(thumbnails.into_iter().flatten()) {
        let name = label(listed, shared);
        cells.push(match thumbnail {
            Ok(thumbnail) => {
                let key = assets.source().display(&listed.key);
                report.warnings.extend(thumbnail.warnings.iter().map(|warning| format!("{key}: {warning}")));
                report.pictures += 1;
                is_played |= thumbnail.plays_wanted;
                let picture = thumbnail.picture.premultiplied();
                let view = options
                    .background
                    .map_or_else(|| on_chequers(&picture, u32::MAX, 1), |color| on_color(&picture, color));
                Cell { view, name, note: (thumbnail.note, NOTE) }
            }
            Err(error) => {
                report.failures.push(error);
                Cell {
                    view: crossed_out(look.room.min_element() / 3),
                    name,
                    note: ("cannot be drawn".into(), FAULT),
                }
            }
        });
    }
    let unplayed = options.animation.as_ref().filter(|_| !is_played);
    report.warnings.extend(unplayed.map(|name| format!("no skeleton has the animation {name:?}")));
    Ok((grid.sheet(&cells), report))
}

fn is_character(kind: AssetKind) -> bool {
    matches!(kind, AssetKind::Skeleton | AssetKind::Scene)
}

/// At least one.
fn to_show(
    assets: &Assets,
    folders: &[impl AsRef<str>],
    job: &Job<'_>,
    report: &mut Report,
) -> Result<Vec<ListedAsset>> {
    let mut listed = Vec::new();
    for folder in folders.iter().map(AsRef::as_ref) {
        let top = if folders.len() > 1 { path::tidy(folder) } else { String::new() };
        let found = list_into(assets, folder, job, report)?.into_iter();
        listed.extend(found.map(|asset| ListedAsset { name: path::join(&top, &asset.name), ..asset }));
    }
    // Each of these may have been a skeleton.
    let unknown = listed.iter().filter(|asset| asset.kind == AssetKind::Unknown);
    report.failures.extend(unknown.filter_map(|asset| asset.error.clone()));
    if listed.iter().any(|asset| is_character(asset.kind)) {
        listed.retain(|asset| is_character(asset.kind));
    } else {
        let atlases = listed.iter().filter(|asset| asset.kind == AssetKind::Atlas);
        let atlases: HashSet<String> =
            atlases.flat_map(|atlas| [&*atlas.name, stem(&atlas.name)].map(str::to_owned)).collect();
        let is_loose = |name: &str| {
            // In a project, an atlas's page is a frame of the atlas's name.
            let mut ends = name.match_indices('/').map(|(end, _)| end).chain([name.len()]);
            !ends.any(|end| atlases.contains(&name[..end]))
        };
        listed.retain(|asset| {
            asset.kind == AssetKind::Atlas || asset.kind == AssetKind::Frame && is_loose(&asset.name)
        });
    }
    if listed.is_empty() {
        let none = Error::new(ErrorKind::NotFound, "the folder holds no skeleton, scene, atlas or frame");
        let folder = folders.first().map_or(".", AsRef::as_ref);
        return Err(report.failures.first().cloned().unwrap_or_else(|| assets.blame(folder)(none)));
    }
    Ok(listed)
}

/// The folder that all lie in, with its `/`.
fn shared_folder(shown: &[ListedAsset]) -> &str {
    let first = shown[0].name.as_str();
    let mut folders = first.rmatch_indices('/').map(|(end, _)| &first[..=end]);
    folders.find(|folder| shown.iter().all(|asset| asset.name.starts_with(folder))).unwrap_or_default()
}

/// Its path without what all share, and without a folder that only repeats its name.
fn label(asset: &ListedAsset, shared: &str) -> String {
    let name = &asset.name[shared.len()..];
    let (folder, file) = (path::folder(name), path::file_name(name));
    path::join(if path::file_name(folder) == stem(file) { path::folder(folder) } else { folder }, file)
}

fn crossed_out(side: u32) -> Image {
    let is_on_cross = |x: u32, y: u32| x.abs_diff(y) < 2 || (x + y + 1).abs_diff(side) < 2;
    Image::from_fn(side, side, |x, y| if is_on_cross(x, y) { FAULT } else { Color::rgb(70, 40, 44) })
}
