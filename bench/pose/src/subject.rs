//! The rigs that are measured.

use std::fs;
use std::path::{Path, PathBuf};

use bench_harness::{Bench, Outcome};

/// A rig's files, and what it plays.
#[derive(Clone)]
pub struct Subject {
    pub name: String,
    pub path: PathBuf,
    pub atlas_path: PathBuf,
    pub skeleton: Vec<u8>,
    pub atlas: String,
    pub animation: &'static str,
    pub skin: Option<&'static str>,
}

/// Spine's examples: name, animation and skin.
const EXAMPLES: [(&str, &str, Option<&str>); 5] = [
    ("spineboy", "run", None),
    ("raptor", "walk", None),
    ("mix-and-match", "walk", Some("full-skins/girl")),
    ("tank", "drive", None),
    ("celestial-circus", "swing", None),
];

impl Subject {
    /// The examples of one Spine version, or without a corpus the demo character if it is of that version.
    pub fn all(bench: &Bench, version: &str) -> Outcome<Vec<Self>> {
        let Some(corpus) = bench.corpus() else {
            let path = bench.demo_dir().join("puppet.json");
            let demo =
                || Self::read("puppet walk".into(), &path, &path.with_extension("atlas"), "walk", None);
            return (version == "4.2").then(demo).into_iter().collect();
        };
        let examples = EXAMPLES.iter().map(|&(name, animation, skin)| {
            let folder = corpus.join("spine").join(version).join(name);
            let binary = folder.join(format!("{name}-pro.skel"));
            let path = if binary.exists() { binary } else { binary.with_extension("json") };
            Self::read(
                format!("{name} {animation} {version}"),
                &path,
                &folder.join(format!("{name}-pma.atlas")),
                animation,
                skin,
            )
        });
        examples.collect()
    }

    pub fn read(
        name: String,
        path: &Path,
        atlas: &Path,
        animation: &'static str,
        skin: Option<&'static str>,
    ) -> Outcome<Self> {
        let read = |path: &Path| fs::read(path).map_err(|error| format!("{}: {error}", path.display()));
        Ok(Self {
            name,
            path: path.into(),
            atlas_path: atlas.into(),
            skeleton: read(path)?,
            atlas: String::from_utf8(read(atlas)?)?,
            animation,
            skin,
        })
    }

    /// The same rig from each of its JSON and binary files, named after the file.
    pub fn in_each_format(&self) -> impl Iterator<Item = Outcome<Self>> {
        ["json", "skel"]
            .map(|extension| self.path.with_extension(extension))
            .into_iter()
            .filter(|path| path.exists())
            .map(|path| {
                let name = path.file_name().unwrap_or_default().to_string_lossy().into_owned();
                Ok(Self { name, skeleton: fs::read(&path)?, path, ..self.clone() })
            })
    }

    pub fn is_json(&self) -> bool {
        self.path.extension().is_some_and(|extension| extension == "json")
    }
}
