//! Atlases, their frames and their animations.

use std::collections::HashSet;

use marionet_assets::{AssetFiles, Assets};
use marionet_atlas::{
    AtlasFile, AtlasFormat, AtlasFrame, FrameIndex, SheetAnimation, Shown, every_frame, sheet_animations,
    unknown_frame,
};
use marionet_core::{Budget, Result, Turn};

use super::facts::{Fact, Record, record};
use super::pages::{Page, pages};
use crate::wording::some_names;

pub(super) fn describe(
    assets: &Assets,
    path: &str,
    budget: &Budget,
    warnings: &mut Vec<String>,
) -> Result<Record> {
    let file = assets.read_atlas(path)?;
    let pages = pages(assets, path, &file, |_| true, budget, warnings);
    warn_of_frames(&file, warnings);
    Ok(record![
        "format" => file.format.to_string(),
        "related" => Fact::list(file.related.iter().cloned()),
        "pages" => pages,
        "frames" => Fact::table(file.frames.iter().map(|frame| describe_frame(&file, frame))),
        "animations" => animations(&file, budget, warnings)?,
    ])
}

/// One frame, and the page that it lies on.
pub(super) fn describe_one(
    assets: &Assets,
    path: &str,
    name: &str,
    budget: &Budget,
    warnings: &mut Vec<String>,
) -> Result<Record> {
    let mut file = assets.read_atlas(path)?;
    let frame = file.frame(name).ok_or_else(|| unknown_frame(&file, name))?.clone();
    let mut facts = describe_frame(&file, &frame);
    warnings.append(&mut file.warnings);
    let on_page: Vec<&AtlasFrame> = file.frames.iter().filter(|other| other.page == frame.page).collect();
    let page = Page { assets, path, file: &file, page: frame.page, frames: &on_page };
    facts.extend(record!["pages" => Fact::table([page.describe(true, budget, warnings)])]);
    Ok(facts)
}

fn animations(file: &AtlasFile, budget: &Budget, warnings: &mut Vec<String>) -> Result<Fact> {
    let (all, index) = (every_frame(file), FrameIndex::new(&file.frames));
    let describe =
        |animation: &SheetAnimation| {
            budget.work("its animations", animation.step_count() as u64)?;
            let mut missing = Vec::new();
            let frames = animation.steps().filter_map(|shown| match shown {
                Shown::Place(place) => Some(all[place]),
                Shown::Named(name) => index.frame(name).map(|place| &file.frames[place]).or_else(|| {
                    missing.push(name);
                    None
                }),
            });
            let seconds = frames.map(|frame| frame.seconds).reduce(|sum, more| Some(sum? + more?)).flatten();
            let names = some_names(missing.into_iter()).filter(|_| file.related.is_empty());
            warnings.extend(names.map(|names| {
                format!("animation {:?} shows frames that are missing: {names}", animation.name())
            }));
            Ok(record![
                "name" => animation.name(),
                "frames" => animation.step_count(),
                "duration" => seconds.map(|seconds| seconds as f32),
                "loops" => animation.loops().map(i64::from),
            ])
        };
    sheet_animations(file).iter().map(describe).collect::<Result<Vec<_>>>().map(Fact::table)
}

fn describe_frame(file: &AtlasFile, frame: &AtlasFrame) -> Record {
    let region = &frame.region;
    let rotation = match region.turn {
        Turn::None => None,
        Turn::Clockwise => Some("clockwise"),
        Turn::Half => Some("half"),
        Turn::CounterClockwise => Some("counter-clockwise"),
    };
    let is_trimmed = region.size != region.source_size;
    record![
        "name" => frame.name.as_str(),
        "size" => region.source_size,
        "page" => (file.pages.len() > 1).then_some(frame.page),
        "position" => Fact::list(region.origin.to_array()),
        "trimmed_size" => is_trimmed.then_some(region.size),
        "trim" => is_trimmed.then(|| Fact::list(region.trim.to_array())),
        "turned" => rotation,
        "index" => frame.index.map(i64::from),
        "anchor" => region.anchor.map(|anchor| Fact::list(anchor.to_array())),
        "vertices" => region.mesh.as_ref().map(|mesh| mesh.positions().len()),
        "split" => frame.split.map(|split| Fact::list(split.map(i64::from))),
        "aliases" => Fact::list(frame.aliases.iter().cloned()),
        "duration" => frame.seconds.map(|seconds| seconds as f32),
    ]
}

fn warn_of_frames(file: &AtlasFile, warnings: &mut Vec<String>) {
    let mut warn = |what: &str, has_fault: &mut dyn FnMut(&AtlasFrame) -> bool| {
        let faulty = file.frames.iter().filter(|frame| has_fault(frame));
        warnings.extend(
            some_names(faulty.map(|frame| frame.name.as_str())).map(|names| format!("{what}: {names}")),
        );
    };
    warn("frames have no area, and draw nothing", &mut |frame| frame.region.size.min_element() <= 0.0);
    let mut seen = HashSet::new();
    warn("names are used again, and only the first is found", &mut |frame| {
        !seen.insert((frame.name.clone(), frame.index))
    });
    if file.format != AtlasFormat::Spine {
        warn("frames are offset by over a pixel out of their untrimmed size", &mut |frame| {
            let kept = frame.region.kept_rect();
            kept.min.min(frame.region.source_size - kept.max).min_element() < -1.0
        });
    }
}
