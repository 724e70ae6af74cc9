//! A folder on disk to run the tools in.

use std::collections::BTreeMap;
use std::fs;

use marionet::Result;
use marionet::prelude::*;
use marionet::tools::{Job, PackOptions, Report, UnpackOptions, inspect, pack_files, unpack_files};
use tempfile::TempDir;

/// A folder whose `page.png` is one row of pixels, each of its own [`shade`].
pub(crate) struct Desk(pub(crate) TempDir);

pub(crate) fn shade(x: usize) -> Color {
    Color::rgb(10 + 20 * x as u8, 0, 0)
}

impl Desk {
    pub(crate) fn new() -> Self {
        let desk = Self(tempfile::tempdir().unwrap());
        desk.save("page.png", &Image::from_fn(12, 1, |x, _| shade(x as usize)));
        desk
    }

    pub(crate) fn assets(&self) -> Assets {
        Assets::from_dir(self.0.path())
    }

    pub(crate) fn save(&self, name: &str, picture: &Image) {
        picture.save(self.0.path().join(name)).unwrap();
    }

    pub(crate) fn write(&self, name: &str, text: &str) {
        fs::write(self.0.path().join(name), text).unwrap();
    }

    /// A JSON atlas in which each name has the next pixel of the page.
    pub(crate) fn write_atlas(&self, file: &str, names: &[&str]) {
        let frame =
            |(x, name)| format!(r#"{{"filename": {name:?}, "frame": {{"x": {x}, "y": 0, "w": 1, "h": 1}}}}"#);
        let frames: Vec<String> = names.iter().enumerate().map(frame).collect();
        self.write(
            file,
            &format!(r#"{{"frames": [{}], "meta": {{"image": "page.png"}}}}"#, frames.join(",")),
        );
    }

    pub(crate) fn unpack(&self, inputs: &[&str], output: &str, job: &Job<'_>) -> Result<Report> {
        unpack_files(&self.assets(), inputs, self.0.path().join(output), &UnpackOptions::default(), job)
    }

    pub(crate) fn pack(&self, input: &str, output: &str, options: &PackOptions) -> Report {
        pack_files(&self.assets(), &[input], self.0.path().join(output), options, &Job::new()).unwrap()
    }

    /// The bytes of every file below a folder, by its path from there.
    pub(crate) fn files(&self, folder: &str) -> BTreeMap<String, Vec<u8>> {
        let mut files = BTreeMap::new();
        for entry in fs::read_dir(self.0.path().join(folder)).unwrap().map(|entry| entry.unwrap()) {
            let name = entry.file_name().into_string().unwrap();
            if entry.path().is_dir() {
                let below = self.files(&format!("{folder}/{name}"));
                files.extend(below.into_iter().map(|(path, bytes)| (format!("{name}/{path}"), bytes)));
            } else {
                files.insert(name, fs::read(entry.path()).unwrap());
            }
        }
        files
    }

    pub(crate) fn names(&self, folder: &str) -> Vec<String> {
        self.files(folder).into_keys().collect()
    }

    pub(crate) fn color(&self, picture: &str) -> Color {
        self.assets().image(picture).unwrap().pixels()[0]
    }

    pub(crate) fn warnings(&self, file: &str) -> String {
        inspect(&self.assets(), file).unwrap().warnings().join("\n")
    }
}
