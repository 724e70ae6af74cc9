//! What is in a file, and what is wrong with it.

mod atlas;
mod creator;
mod facts;
mod folder;
mod other;
mod pages;
mod skeleton;

use std::fmt;

use marionet_assets::{AssetFiles, AssetKind, Assets, CreatorAsset, on_budget};
use marionet_atlas::try_identify;
use marionet_core::{Budget, Error, Result, foreign_format};

use crate::files::{is_folder, likely_kind, split_key};
use crate::job::{Job, Report};
use facts::{Fact, Members, Record, record};

/// What [`inspect`] found. It prints as tables, without the warnings.
#[derive(Clone, Debug, PartialEq)]
pub struct Inspection {
    kind: AssetKind,
    facts: Record,
    warnings: Vec<String>,
    failures: Vec<Error>,
    /// What it prints as, where that is less than its JSON.
    printed: Option<Record>,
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

    /// Why each file of a folder that could not be read could not.
    pub fn failures(&self) -> &[Error] {
        &self.failures
    }

    /// One JSON object with `kind`, `file`, `warnings` and the keys of that kind.
    pub fn to_json(&self) -> String {
        let warnings = record!["warnings" => Fact::list(self.warnings.iter().cloned())];
        serde_json::to_string_pretty(&Members(&[self.facts.clone(), warnings].concat())).unwrap_or_default()
    }

    fn new(
        assets: &Assets,
        path: &str,
        kind: AssetKind,
        describe: impl FnOnce(&Assets, &Budget, &mut Vec<String>) -> Result<Record>,
    ) -> Result<Self> {
        let (mut facts, mut warnings) =
            (record!["kind" => kind.name(), "file" => assets.source().display(path)], Vec::new());
        let budget = Job::new().budget(assets);
        facts.extend(
            describe(&on_budget(assets, &budget), &budget, &mut warnings).map_err(assets.blame(path))?,
        );
        Ok(Self { kind, facts, warnings, failures: Vec::new(), printed: None })
    }

    /// How many rows its main tables have, such as `2 pages, 14 frames`.
    fn tally(&self) -> String {
        const TOLD: [&str; 7] = ["pages", "frames", "bones", "skins", "animations", "nodes", "items"];
        let counts = self.facts.iter().filter_map(|(key, fact)| match fact {
            Fact::Table(rows) if TOLD.contains(key) && !rows.is_empty() => Some(format!(
                "{} {}",
                rows.len(),
                if rows.len() == 1 { key.trim_end_matches('s') } else { key }
            )),
            _ => None,
        });
        counts.collect::<Vec<_>>().join(", ")
    }
}

impl fmt::Display for Inspection {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        facts::write_text(self.printed.as_ref().unwrap_or(&self.facts), f)
    }
}

/// Describes an atlas, texture, skeleton, scene, outfit or animation plist, whichever the file holds, or one frame
/// named as `ATLAS#FRAME`. A folder gives a line for each such file in it, at any depth, and tables of the
/// assets of any Cocos Creator project or build in it.
///
/// It fails only if the file itself cannot be read. Trouble with the pages or atlas that go with it is a warning.
pub fn inspect(assets: &Assets, path: &str) -> Result<Inspection> {
    if is_folder(assets, path) {
        return inspect_folder(assets, path);
    } else if let Some((atlas, name)) = split_key(assets, path) {
        return Inspection::new(assets, &atlas, AssetKind::Frame, |assets, budget, warnings| {
            atlas::describe_one(assets, &atlas, &name, budget, warnings)
        });
    }
    let path = &assets.locate(path)?;
    inspect_as(assets, path, likely_kind(assets, path)?)
}

fn inspect_as(assets: &Assets, path: &str, kind: AssetKind) -> Result<Inspection> {
    Inspection::new(assets, path, kind, |assets, budget, warnings| match kind {
        AssetKind::Atlas => atlas::describe(assets, path, budget, warnings),
        AssetKind::Skeleton => skeleton::describe(assets, path, None, budget, warnings),
        AssetKind::Texture => other::texture(assets, path, warnings),
        AssetKind::Animations => match CreatorAsset::at(assets, path)? {
            Some(clip) => creator::describe_clip(assets, &clip, warnings),
            None => other::animations(assets, path, warnings),
        },
        AssetKind::Scene => other::scene(assets, path, warnings),
        AssetKind::Outfit => other::outfit(assets, path, warnings),
        AssetKind::Particles => {
            warnings.push("Marionet does not play particle systems".to_owned());
            Ok(Record::new())
        }
        _ => Err(why_unknown(assets, &assets.read(path)?)),
    })
}

fn inspect_folder(assets: &Assets, path: &str) -> Result<Inspection> {
    let (mut report, mut printed_files) = (Report::default(), Vec::new());
    let inspection = Inspection::new(assets, path, AssetKind::Folder, |_, _, _| {
        folder::describe(assets, path, &mut report, &mut printed_files, |file, kind| {
            // What a scene loads is freed with it.
            let inspection = inspect_as(&assets.with_empty_caches(), file, kind)?;
            Ok((kind, inspection.tally(), inspection.warnings))
        })
    })?;
    // Failures are printed apart, as errors.
    let printed = inspection.facts.iter().filter(|(key, _)| *key != "unreadable").map(|(key, fact)| {
        match (*key, fact) {
            ("files", _) => (*key, Fact::table(std::mem::take(&mut printed_files))),
            // An asset's key says all that a person needs to name it.
            (title, Fact::Table(rows)) if title != "games" => {
                let shorter = |row: &Record| {
                    row.iter().filter(|(key, _)| !matches!(*key, "name" | "uuid")).cloned().collect()
                };
                (title, Fact::table(rows.iter().map(shorter)))
            }
            _ => (*key, fact.clone()),
        }
    });
    let printed = Some(printed.collect());
    Ok(Inspection { warnings: report.warnings, failures: report.failures, printed, ..inspection })
}

/// As [`inspect`] for a skeleton, checked against `atlas` and not the one beside it.
pub fn inspect_skeleton(assets: &Assets, path: &str, atlas: &str) -> Result<Inspection> {
    let (path, atlas) = (&assets.locate(path)?, &assets.locate(atlas)?);
    Inspection::new(assets, path, AssetKind::Skeleton, |assets, budget, warnings| {
        skeleton::describe(assets, path, Some(atlas), budget, warnings)
    })
}

fn why_unknown(assets: &Assets, bytes: &[u8]) -> Error {
    if bytes.is_empty() {
        return Error::malformed("the file is empty");
    }
    let other =
        || Error::unsupported("this is not an atlas, texture, skeleton, scene, outfit or animation plist");
    foreign_format(bytes).or_else(|| try_identify(bytes, assets.limits()).err()).unwrap_or_else(other)
}
