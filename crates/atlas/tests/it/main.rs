//! Reading, cutting out and packing, on small files of our own.

mod animations;
mod bad_input;
mod json;
mod names;
mod packing;
mod pixels;
mod plist;
mod sheet_animations;
mod spine;

use glam::Vec2;
use marionet_atlas::AtlasFile;
use marionet_core::{Limits, Region, Result};

fn read(bytes: impl AsRef<[u8]>) -> Result<AtlasFile> {
    AtlasFile::read(bytes.as_ref(), &Limits::default())
}

fn refusal(bytes: impl AsRef<[u8]>) -> String {
    read(bytes).unwrap_err().to_string()
}

/// The frame that each format's tests spell: 30×50 pixels, 3 from the left and 9 from the top of 40×64.
fn arm() -> Region {
    Region::new(2.0, 4.0, 30.0, 50.0).trimmed(Vec2::new(3.0, 9.0), Vec2::new(40.0, 64.0))
}

/// The same text as editors save it.
fn saved_variously(text: &str) -> [Vec<u8>; 5] {
    let marked = format!("\u{FEFF}{}", text.replace('\n', "\r\n"));
    [
        marked.encode_utf16().flat_map(u16::to_le_bytes).collect(),
        marked.into_bytes(),
        text.replace('\n', "\r").into_bytes(),
        text.replace('\n', " \t\r\r\n").into_bytes(),
        format!("\n\n{text}\n\n").into_bytes(),
    ]
}
