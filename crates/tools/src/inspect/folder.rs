//! A line for each file of a folder that Marionet knows.

use marionet_assets::{AssetFiles, AssetKind, Assets};
use marionet_core::file_name::is_picture_name;
use marionet_core::{Error, ErrorKind, Result};

use super::facts::{Fact, Record, record};
use crate::files::{Found, find_all, is_media_name, likely_kind};
use crate::job::Report;

/// What a file is, a few words on what it holds, and its warnings.
pub(super) type Summary = (AssetKind, String, Vec<String>);

/// `summarize` gives `None` for a file of no kind that Marionet knows.
pub(super) fn describe(
    assets: &Assets,
    folder: &str,
    report: &mut Report,
    summarize: impl Fn(&str, AssetKind) -> Result<Summary>,
) -> Result<Record> {
    let mut rows = Vec::new();
    for Found { path, name, .. } in find_all(assets, &[folder], report) {
        let kind = match &path {
            path if is_media_name(path) => continue,
            path if is_picture_name(path) => Ok(AssetKind::Texture),
            path => likely_kind(assets, path),
        };
        let summary = match kind {
            Ok(AssetKind::Unknown) => match unreadable(assets, &path) {
                Some(error) => Err(error),
                None => continue,
            },
            Ok(AssetKind::Texture) => picture(assets, &path),
            kind => kind.and_then(|kind| summarize(&path, kind)),
        };
        match summary.map_err(assets.blame(&path)) {
            Ok((kind, holds, warnings)) => {
                let count = Some(warnings.len()).filter(|&count| count > 0);
                rows.push(record!["name" => name.as_str(), "kind" => kind.name(), "holds" => holds, "warnings" => count]);
                report.warnings.extend(warnings.iter().map(|warning| format!("{name}: {warning}")));
            }
            Err(error) if error.kind() == ErrorKind::Cancelled => return Err(error),
            Err(error) => report.failures.push(error),
        }
    }
    if rows.is_empty() && report.failures.is_empty() {
        return Err(Error::new(
            ErrorKind::NotFound,
            "the folder holds no atlas, texture, skeleton, scene or outfit",
        ));
    }
    Ok(record!["files" => Fact::table(rows)])
}

/// Only its header is read, since a game has thousands and its atlases have their pages looked at.
fn picture(assets: &Assets, path: &str) -> Result<Summary> {
    let header = marionet_codec::read_header(&assets.read(path)?, &assets.decode_options())?;
    let holds = format!("{}×{} {}", header.size().x, header.size().y, header.description());
    Ok((AssetKind::Texture, holds, Vec::new()))
}

/// Why a file that may be a sheet or a skeleton cannot be parsed. A game's other files are not ours to judge.
fn unreadable(assets: &Assets, path: &str) -> Option<Error> {
    let bytes = assets.read(path).ok()?;
    let holds = |key: &[u8]| bytes.windows(key.len()).any(|window| window == key);
    marionet_atlas::try_identify(&bytes, assets.limits())
        .err()
        .filter(|_| holds(b"\"frames\"") || holds(b"\"bones\""))
}
