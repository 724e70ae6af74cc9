//! A puppet, its props and a stage, built in, so that examples and tests need no files.
//!
//! | File | What it is |
//! | --- | --- |
//! | `demo.scene.json` | Three puppets on a stage |
//! | `puppet.json` | A Spine 4.2 character that can `idle`, `walk`, `wave`, `jump` and `dance` |
//! | `props.plist` | Hats, tools, faces and badges for its `hat`, `weapon`, `face` and `badge` slots |

use crate::{Assets, MemorySource, Result, SceneFile};

macro_rules! embedded {
    ($($name:literal),*) => { &[$(($name, include_bytes!(concat!("../demo/", $name)))),*] };
}

const FILES: &[(&str, &[u8])] = embedded![
    "backdrop.png",
    "demo.scene.json",
    "props.plist",
    "props.png",
    "puppet.atlas",
    "puppet.json",
    "puppet.png",
    "stage.plist",
    "stage.png"
];

/// The demo's files, to which more can be added.
pub fn source() -> MemorySource {
    let source = MemorySource::new();
    for (name, bytes) in FILES {
        source.insert(name, *bytes);
    }
    source
}

/// Assets over the demo's files, with nothing loaded yet.
pub fn assets() -> Assets {
    Assets::new(source())
}

/// The scene that `marionet demo` renders.
pub fn scene() -> Result<SceneFile> {
    SceneFile::load(&mut assets(), "demo.scene.json")
}
