//! What the caches hold.

use std::fmt;

use glam::UVec2;
use marionet_core::Texture;

use crate::Assets;
use crate::held::Supplied;

/// What an [`Assets`] holds. It prints as a table.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct AssetReport {
    /// Each texture, by path.
    pub textures: Vec<HeldTexture>,
    /// Memory held by all textures, and by images that the host supplied.
    pub bytes: usize,
    /// The atlases that still have all their frames.
    pub atlases: Vec<String>,
    /// Cached frames.
    pub frames: usize,
    /// Cached frame animations.
    pub animations: usize,
    /// Cached rigs.
    pub rigs: usize,
}

/// One texture in an [`AssetReport`].
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct HeldTexture {
    /// Its file.
    pub path: String,
    /// Width and height in texels.
    pub size: UVec2,
    /// Memory held by its pixels, mipmaps and compressed blocks, by the CPU painter's mask, and by any copies made for dress-up.
    pub bytes: usize,
    /// Holders besides the texture cache: frames, draw lists and the caller's handles.
    pub users: usize,
}

impl Assets {
    /// What is held, and how many bytes it takes.
    pub fn report(&self) -> AssetReport {
        let held = self.held();
        let describe = |path: &String, texture: &Texture| HeldTexture {
            path: path.clone(),
            size: texture.size(),
            bytes: texture.data().byte_size(),
            users: marionet_core::texture_holders(texture) - 1,
        };
        let mut report = AssetReport {
            atlases: self.frames.atlases().map(str::to_owned).collect(),
            frames: self.frames.len(),
            animations: self.animations.len(),
            rigs: held.all().filter(|(_, asset)| asset.is_rig()).count(),
            ..AssetReport::default()
        };
        for (path, asset) in held.all() {
            report.textures.extend(asset.texture().map(|cached| describe(path, &cached.texture)));
        }
        for (path, supplied) in &held.supplied {
            match supplied {
                Supplied::Texture(texture) => report.textures.push(describe(path, texture)),
                Supplied::Image(image) => report.bytes += image.as_bytes().len(),
            }
        }
        report.bytes += report.textures.iter().map(|texture| texture.bytes).sum::<usize>();
        report
    }
}

impl fmt::Display for AssetReport {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for HeldTexture { path, size, bytes, users } in &self.textures {
            writeln!(f, "{bytes:>12} bytes {:>6}×{:<6} {users:>5} users  {path}", size.x, size.y)?;
        }
        let Self { bytes, frames, animations, rigs, .. } = self;
        let textures = self.textures.len();
        write!(
            f,
            "{bytes:>12} bytes in {textures} textures; {frames} frames, {animations} animations, {rigs} rigs"
        )
    }
}
