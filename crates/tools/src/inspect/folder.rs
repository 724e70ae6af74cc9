//! A line for each file of a folder that Marionet knows.

use marionet_assets::{AssetFiles, AssetKind, Assets};
use marionet_core::file_name::is_picture_name;
use marionet_core::{Error, ErrorKind, Result};

use super::creator;
use super::facts::{Fact, Record, record};
use crate::files::{Found, is_media_name, kind_in_folder, why_unparsed};
use crate::job::Report;
use crate::survey::{Owner, Survey};

/// What a file is, a few words on what it holds, and its warnings.
pub(super) type Summary = (AssetKind, String, Vec<String>);

/// `printed` gets the rows of `files` that no other table tells of.
pub(super) fn describe(
    assets: &Assets,
    folder: &str,
    report: &mut Report,
    printed: &mut Vec<Record>,
    summarize: impl Fn(&str, AssetKind) -> Result<Summary>,
) -> Result<Record> {
    let (Survey { files, games }, mut rows) = (Survey::of(assets, &[folder], report), Vec::new());
    for (Found { path, name, .. }, owner) in files {
        let summary = match &owner {
            _ if is_media_name(&path) => continue,
            Owner::Build if !is_picture_name(&path) => continue,
            Owner::Project(asset) if asset.kind() == AssetKind::Animations => continue,
            // Only the project knows a skeleton's atlas and pages for certain.
            Owner::Project(asset) if !asset.is_sheet() && asset.kind() != AssetKind::Texture => {
                summarize(&asset.key(), asset.kind())
            }
            _ => match kind_in_folder(assets, &path) {
                Ok(AssetKind::Unknown) => match why_unparsed(assets, &path) {
                    Some(error) => Err(error),
                    None => continue,
                },
                Ok(AssetKind::Texture) => picture(assets, &path),
                kind => kind.and_then(|kind| summarize(&path, kind)),
            },
        };
        match summary.map_err(assets.blame(&path)) {
            Ok((kind, holds, warnings)) => {
                let count = Some(warnings.len()).filter(|&count| count > 0);
                rows.push(record!["name" => name.as_str(), "kind" => kind.name(), "holds" => holds, "warnings" => count]);
                printed.extend(rows.last().filter(|_| matches!(owner, Owner::Nobody)).cloned());
                report.warnings.extend(warnings.iter().map(|warning| format!("{name}: {warning}")));
            }
            Err(error) if error.kind() == ErrorKind::Cancelled => return Err(error),
            // The build tells of it under a name that people know.
            Err(_) if matches!(owner, Owner::Build) => {}
            Err(error) => report.failures.push(error),
        }
    }
    if rows.is_empty() && games.is_empty() && report.failures.is_empty() {
        return Err(Error::new(
            ErrorKind::NotFound,
            "the folder holds no atlas, texture, skeleton, scene or outfit",
        ));
    }
    let mut facts = record!["files" => Fact::table(rows)];
    if !games.is_empty() {
        facts.extend(creator::describe(assets, &games, report, summarize)?);
    }
    let unreadable = report.failures.iter().map(|error| {
        let reason: Vec<&str> = [error.place(), Some(error.message())].into_iter().flatten().collect();
        record!["name" => error.file(), "reason" => reason.join(": ")]
    });
    facts.push(("unreadable", Fact::table(unreadable)));
    Ok(facts)
}

/// Only its header is read, since a game has thousands and its atlases have their pages looked at.
pub(super) fn picture(assets: &Assets, path: &str) -> Result<Summary> {
    let header = marionet_codec::read_header(&assets.read(path)?, &assets.decode_options())?;
    let holds = format!("{}×{} {}", header.size().x, header.size().y, header.description());
    Ok((AssetKind::Texture, holds, Vec::new()))
}
