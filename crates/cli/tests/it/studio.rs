//! A folder with a small rig in it, and the program run there.

use std::fs;
use std::path::PathBuf;

use assert_cmd::Command;
use marionet::prelude::*;
use serde_json::json;
use tempfile::TempDir;

pub(crate) const RED: Color = Color::rgb(255, 0, 0);
pub(crate) const GREEN: Color = Color::rgb(0, 255, 0);
pub(crate) const BLUE: Color = Color::rgb(0, 0, 255);

/// A red body 8 wide at the origin, and a green head 4 wide above it. `slide` moves both 20 to the right in 1 s.
pub(crate) struct Studio(TempDir);

impl Studio {
    pub(crate) fn new() -> Self {
        let studio = Self(tempfile::tempdir().unwrap());
        studio.add_rig("hero");
        Image::filled(4, 4, BLUE).save(studio.path("blue.png")).unwrap();
        studio
    }

    pub(crate) fn add_rig(&self, name: &str) {
        let moves =
            |seconds: f64, x: i32| json!({"bones": {"root": {"translate": [{}, {"time": seconds, "x": x}]}}});
        let rig = json!({
            "skeleton": {"spine": "4.2.00"},
            "bones": [{"name": "root"}],
            "slots": [{"name": "body", "bone": "root", "attachment": "body"}, {"name": "head", "bone": "root", "attachment": "head"}],
            "skins": [{"name": "default", "attachments": {
                "body": {"body": {"width": 8, "height": 8}},
                "head": {"head": {"y": 6, "width": 4, "height": 4}},
            }}],
            "animations": {"../nod": moves(0.2, 2), "slide": moves(1.0, 20)},
        });
        let page = format!("{}.png", name.rsplit('/').next().unwrap());
        Image::from_fn(20, 8, |x, _| if x < 10 { RED } else { GREEN })
            .save(self.path(&format!("{name}.png")))
            .unwrap();
        self.write(&format!("{name}.json"), &rig.to_string());
        self.write(
            &format!("{name}.atlas"),
            &format!("{page}\nsize:20,8\nbody\nbounds:0,0,8,8\nhead\nbounds:14,2,4,4\n"),
        );
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, text: &str) {
        fs::write(self.path(name), text).unwrap();
    }

    pub(crate) fn command(&self, words: &str) -> Command {
        let mut command = Command::new(env!("CARGO_BIN_EXE_marionet"));
        command.current_dir(self.0.path()).args(words.split(' '));
        command
    }

    /// Runs the program, checks its exit status, and returns what it said on standard error.
    pub(crate) fn run(&self, status: i32, words: &str) -> String {
        String::from_utf8_lossy(&self.command(words).assert().code(status).get_output().stderr).into()
    }

    /// Runs the program, which must succeed, and returns its standard output.
    pub(crate) fn output(&self, words: &str) -> String {
        String::from_utf8_lossy(&self.command(words).assert().success().get_output().stdout).into()
    }

    pub(crate) fn json(&self, words: &str) -> serde_json::Value {
        serde_json::from_str(&self.output(words)).unwrap()
    }

    /// As [`run`](Self::run), after the shell commands in `setup`.
    #[cfg(target_os = "linux")]
    pub(crate) fn run_after(&self, setup: &str, status: i32, words: &str) -> String {
        let script = format!("{setup} && exec \"$0\" {words}");
        let mut command = Command::new("sh");
        command.current_dir(self.0.path()).args(["-c", &script, env!("CARGO_BIN_EXE_marionet")]);
        String::from_utf8_lossy(&command.assert().code(status).get_output().stderr).into()
    }

    pub(crate) fn picture(&self, name: &str) -> Image {
        Assets::from_dir(self.0.path()).image(name).unwrap()
    }

    pub(crate) fn render(&self, words: &str) -> Image {
        self.run(0, &format!("render {words} -o out.png"));
        self.picture("out.png")
    }

    pub(crate) fn list(&self, folder: &str) -> Vec<String> {
        let entries = fs::read_dir(self.path(folder)).unwrap();
        let mut names: Vec<String> =
            entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
        names.sort();
        names
    }

    /// Each frame's delay in hundredths of a second.
    pub(crate) fn gif_delays(&self, name: &str) -> Vec<u16> {
        let decoder = gif::Decoder::new(fs::File::open(self.path(name)).unwrap()).unwrap();
        decoder.into_iter().map(|frame| frame.unwrap().delay).collect()
    }
}

pub(crate) fn size(image: &Image) -> (u32, u32) {
    (image.width(), image.height())
}

pub(crate) fn count(image: &Image, color: Color) -> usize {
    image.pixels().iter().filter(|&&pixel| pixel == color).count()
}

/// The most that two colours differ by in any channel.
pub(crate) fn difference(one: Color, other: Color) -> u8 {
    one.to_array().into_iter().zip(other.to_array()).map(|(one, other)| one.abs_diff(other)).max().unwrap()
}
