//! Reading the workloads' atlases.

use std::path::Path;

use bench_harness::Outcome;
use marionet_atlas::AtlasFile;
use marionet_codec::{AlphaPolicy, DecodeOptions};
use marionet_core::{Error, Frame, Limits, Result, Texture};

pub(crate) fn read(path: &Path) -> Result<Vec<u8>> {
    std::fs::read(path).map_err(|cause| Error::io(path.display().to_string(), &cause))
}

pub(crate) fn atlas_frames(path: &Path, alpha: AlphaPolicy) -> Outcome<Vec<Frame>> {
    let atlas = AtlasFile::read(&read(path)?, &Limits::default())?;
    let texture = |file: &str| {
        let decoded = marionet_codec::decode(&read(&path.with_file_name(file))?, &DecodeOptions::default())?;
        Ok(Texture::new(file, decoded.into_texture(alpha, None)))
    };
    let textures: Vec<_> = atlas.pages.iter().map(|page| texture(&page.file)).collect::<Result<_>>()?;
    Ok(atlas.to_frames(&textures))
}
