//! What is in a file, and what is wrong with it.

mod atlas;
mod facts;
mod other;
mod skeleton;

use std::fmt;

use marionet_assets::{AssetFiles, AssetKind, Assets};
use marionet_atlas::{AtlasFile, try_identify};
use marionet_core::{Error, Result};

use crate::files::{PICTURE_ENDINGS, ends_with_any};
use facts::{Fact, Record, record};

/// What [`inspect`] found. It prints as tables, without the warnings.
#[derive(Clone, Debug, PartialEq)]
pub struct Inspection {
    kind: AssetKind,
    facts: Record,
    warnings: Vec<String>,
}

impl Inspection {
    /// What the file holds.
    pub fn kind(&self) -> AssetKind {
        self.kind
    }

    /// What is wrong or wasteful, one sentence each.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// One JSON object with `kind`, `file`, `warnings` and the keys of that kind.
    pub fn to_json(&self) -> String {
        let warnings = record!["warnings" => Fact::list(self.warnings.iter().cloned())];
        facts::to_json(&[self.facts.clone(), warnings].concat())
    }

    fn new(
        assets: &Assets,
        path: &str,
        kind: AssetKind,
        describe: impl FnOnce(&mut Vec<String>) -> Result<Record>,
    ) -> Result<Self> {
        let (mut facts, mut warnings) =
            (record!["kind" => kind.name(), "file" => assets.source().display(path)], Vec::new());
        facts.extend(describe(&mut warnings).map_err(assets.blame(path))?);
        Ok(Self { kind, facts, warnings })
    }
}

impl fmt::Display for Inspection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        facts::write_text(&self.facts, f)
    }
}

/// Describes an atlas, texture, skeleton, scene, outfit or animation plist, whichever the file holds.
///
/// It fails only if the file itself cannot be read. Trouble with the pages or atlas that go with it is a warning.
pub fn inspect(assets: &Assets, path: &str) -> Result<Inspection> {
    let path = &assets.locate(path)?;
    let kind = match assets.identify(path)? {
        AssetKind::Unknown => kind_by_name(assets, path).map_err(assets.blame(path))?,
        kind => kind,
    };
    Inspection::new(assets, path, kind, |warnings| match kind {
        AssetKind::Atlas => atlas::describe(assets, path, warnings),
        AssetKind::Skeleton => skeleton::describe(assets, path, None, warnings),
        AssetKind::Texture => other::texture(assets, path, warnings),
        AssetKind::Animations => other::animations(assets, path, warnings),
        AssetKind::Scene => other::scene(assets, path, warnings),
        AssetKind::Outfit => other::outfit(assets, path, warnings),
        _ => {
            warnings.push("Marionet does not play particle systems".to_owned());
            Ok(Record::new())
        }
    })
}

/// As [`inspect`] for a skeleton, checked against `atlas` and not the one beside it.
pub fn inspect_skeleton(assets: &Assets, path: &str, atlas: &str) -> Result<Inspection> {
    let (path, atlas) = (&assets.locate(path)?, &assets.locate(atlas)?);
    Inspection::new(assets, path, AssetKind::Skeleton, |warnings| {
        skeleton::describe(assets, path, Some(atlas), warnings)
    })
}

/// For a file whose content says nothing: the reader that its name suggests can say best what is wrong.
fn kind_by_name(assets: &Assets, path: &str) -> Result<AssetKind> {
    let bytes = assets.read(path)?;
    if bytes.is_empty() {
        return Err(Error::malformed("the file is empty"));
    } else if let Some(refusal) = marionet_core::foreign_format(&bytes) {
        return Err(refusal);
    } else if ends_with_any(path, PICTURE_ENDINGS) {
        return Ok(AssetKind::Texture);
    } else if ends_with_any(path, ".skel .skel.bytes") {
        return Ok(AssetKind::Skeleton);
    }
    try_identify(&bytes, assets.limits())?;
    if ends_with_any(path, ".scene.json") {
        return Ok(AssetKind::Scene);
    } else if ends_with_any(path, ".outfit.json") {
        return Ok(AssetKind::Outfit);
    } else if ends_with_any(path, ".atlas .atlas.txt") {
        AtlasFile::read(&bytes, assets.limits())?;
    }
    Err(Error::unsupported("this is not an atlas, texture, skeleton, scene, outfit or animation plist"))
}

/// An error as a warning on one line.
fn as_warning(error: &Error) -> String {
    error.to_string().replace("\n help: ", "; ")
}
