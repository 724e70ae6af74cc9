//! Where an asset's bytes are: in a file, inside a description, or in a bundle's zip.

use std::collections::HashMap;
use std::io::Read;
use std::sync::Arc;

use marionet_core::{Error, Result};
use rawzip::{CompressionMethod, ZipArchive, ZipArchiveEntryWayfinder, ZipSliceArchive};

use crate::{AssetFiles, Assets};

#[derive(Clone, Debug)]
pub(super) enum Stored {
    File(String),
    Text(Arc<str>),
    Zipped(Arc<Archive>, String),
}

impl Stored {
    /// Keeps the text for as long as the catalog.
    pub(super) fn text(text: &str, assets: &Assets) -> Result<Self> {
        assets.load().budget.charge("its skeletons and atlases", text.len() as u64)?;
        Ok(Self::Text(text.into()))
    }

    pub(super) fn read(&self, assets: &Assets) -> Result<Vec<u8>> {
        match self {
            Self::File(file) => assets.read_from_source(file),
            Self::Text(text) => {
                assets.load().budget.work("reading it", text.len() as u64 / 4)?;
                Ok(text.as_bytes().to_vec())
            }
            Self::Zipped(archive, name) => archive.read(name, assets).map_err(self.blame(assets)),
        }
    }

    /// Names the file in an error.
    pub(super) fn blame<'a>(&'a self, assets: &'a Assets) -> impl Fn(Error) -> Error + 'a {
        move |error| match self {
            Self::File(file) => assets.blame(file)(error),
            Self::Text(_) => error,
            Self::Zipped(archive, name) => assets.blame(&format!("{}/{name}", archive.path))(error),
        }
    }
}

#[derive(Debug)]
pub(super) struct Archive {
    path: String,
    zip: ZipSliceArchive<Vec<u8>>,
    members: HashMap<String, Member>,
}

#[derive(Debug)]
struct Member {
    place: ZipArchiveEntryWayfinder,
    method: CompressionMethod,
    is_encrypted: bool,
}

impl Archive {
    pub(super) fn open(path: &str, assets: &Assets) -> Result<Self> {
        let bytes = assets.read_from_source(path)?;
        if !bytes.starts_with(b"PK") {
            return Err(super::unrecognized(&bytes, "a zip archive"));
        }
        // The names, and the table of them.
        assets.load().budget.charge("its zip", 3 * bytes.len() as u64)?;
        let zip = ZipArchive::from_slice(bytes).map_err(damaged)?;
        let (mut members, mut entries) = (HashMap::new(), zip.entries());
        while let Some(entry) = entries.next_entry().map_err(damaged)? {
            let name = String::from_utf8_lossy(entry.file_path().as_bytes()).replace('\\', "/");
            let (place, method) = (entry.wayfinder(), entry.compression_method());
            let member = Member { place, method, is_encrypted: entry.flags().is_encrypted() };
            members.insert(name.strip_prefix("res/").unwrap_or(&name).to_owned(), member);
        }
        Ok(Self { path: path.to_owned(), zip, members })
    }

    pub(super) fn contains(&self, name: &str) -> bool {
        self.members.contains_key(name)
    }

    fn read(&self, name: &str, assets: &Assets) -> Result<Vec<u8>> {
        let member = &self.members[name];
        if member.is_encrypted {
            return Err(Error::unsupported("the file is encrypted, and Marionet does not decrypt"));
        }
        let (size, budget) = (member.place.uncompressed_size_hint(), &assets.load().budget);
        assets.limits().check_bytes(size)?;
        let _held = budget.reserve("unzipping it", size)?;
        let entry = self.zip.get_entry(member.place).map_err(damaged)?;
        budget.work("unzipping it", size + entry.data().len() as u64)?;
        let unzipped: Box<dyn Read + '_> = match member.method {
            CompressionMethod::STORE => Box::new(entry.data()),
            CompressionMethod::DEFLATE => Box::new(flate2::bufread::DeflateDecoder::new(entry.data())),
            _ => return Err(Error::unsupported("it is zipped with another method than deflate")),
        };
        let mut bytes = Vec::new();
        entry.verifying_reader(unzipped.take(size + 1)).read_to_end(&mut bytes).map_err(damaged)?;
        Ok(bytes)
    }
}

fn damaged(cause: impl std::fmt::Display) -> Error {
    Error::malformed(format!("the zip is damaged or cut short ({cause})"))
}
