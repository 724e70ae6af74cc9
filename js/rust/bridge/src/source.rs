//! Files and pixels that JavaScript brings.
//!
//! Loading is synchronous, and fetching and a browser's image decoders are not. So a load is simply tried:
//! it stops at the first thing that it lacks, JavaScript brings that, and the load is tried again.
//! The readers alone decide which files are needed.

use std::collections::BTreeMap;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use marionet::internal::codec::{self, DecodeOptions, FileFormat, TextureFile};
use marionet::{Error, ErrorKind, Folder, Image, Limits, MemorySource, Result, Source};

/// What stopped a load.
#[derive(Debug)]
pub(crate) enum Want {
    File(String),
    Pixels { path: String, file: Vec<u8>, upright: bool },
}

/// What has been brought for one load. It is freed when that load ends.
#[derive(Debug, Default)]
pub(crate) struct Parcel {
    /// `None` is a file that the server does not have.
    pub(crate) files: BTreeMap<String, Option<Vec<u8>>>,
    /// By path, and whether EXIF orientation was obeyed.
    pub(crate) pixels: BTreeMap<(String, bool), Image>,
    pub(crate) want: Option<Want>,
}

/// Where files come from, besides those that were added by hand.
#[derive(Clone, Debug)]
pub(crate) enum Origin {
    Nowhere,
    Server,
    Disk(Folder),
}

#[derive(Clone, Debug)]
pub(crate) struct HostSource {
    pub(crate) memory: MemorySource,
    origin: Origin,
    /// Whether a texture may be dropped between two tries, so that its pixels are needed twice.
    evicts: bool,
    /// That of the load which is being tried.
    parcel: Arc<Mutex<Option<Parcel>>>,
}

impl HostSource {
    pub(crate) fn new(origin: Origin, evicts: bool) -> Self {
        Self { memory: MemorySource::new(), origin, evicts, parcel: Arc::default() }
    }

    pub(crate) fn parcel(&self) -> MutexGuard<'_, Option<Parcel>> {
        self.parcel.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn disk(&self) -> Option<&Folder> {
        // Without a file system, none of that code need be linked.
        if let Origin::Disk(folder) = &self.origin {
            Some(folder).filter(|_| cfg!(feature = "native"))
        } else {
            None
        }
    }

    fn fetched<T>(&self, path: &str, take: impl FnOnce(&[u8]) -> T) -> Result<Option<T>> {
        let mut parcel = self.parcel();
        let (Origin::Server, Some(parcel)) = (&self.origin, parcel.as_mut()) else { return Ok(None) };
        // After one want, a search must not settle on a later candidate.
        match parcel.files.get(path).filter(|_| parcel.want.is_none()) {
            Some(file) => Ok(file.as_deref().map(take)),
            None => Err(parcel.stop_for(Want::File(path.into()))),
        }
    }
}

impl Parcel {
    fn stop_for(&mut self, want: Want) -> Error {
        self.want.get_or_insert(want);
        Error::new(ErrorKind::Io, "it has not arrived yet")
    }
}

impl Source for HostSource {
    fn read(&self, path: &str, limits: &Limits) -> Result<Vec<u8>> {
        if !self.memory.contains(path)? {
            if let Some(folder) = self.disk() {
                return folder.read(path, limits);
            }
            if let Some(bytes) = self.fetched(path, <[u8]>::to_vec)? {
                return Ok(bytes);
            }
        }
        self.memory.read(path, limits)
    }

    fn contains(&self, path: &str) -> Result<bool> {
        match self.disk() {
            _ if self.memory.contains(path)? => Ok(true),
            Some(folder) => folder.contains(path),
            None => Ok(self.fetched(path, |_| ())?.is_some()),
        }
    }

    fn list(&self, folder: &str) -> Vec<String> {
        // Some of a server's files are kept in memory, and they must not pass for all that it has.
        if matches!(self.origin, Origin::Server) {
            return Vec::new();
        }
        let mut names = self.disk().map(|disk| disk.list(folder)).unwrap_or_default();
        let mut added = self.memory.list(folder);
        added.retain(|name| !names.contains(name));
        names.append(&mut added);
        names
    }

    fn decode(&self, path: &str, bytes: &[u8], options: &DecodeOptions) -> Result<TextureFile> {
        use FileFormat::{Bmp, Gif, Jpeg, Png, WebP};
        let file = codec::unpack(bytes, options)?;
        let mut parcel = self.parcel();
        let (Some(parcel), Some(format @ (Png | Jpeg | WebP | Gif | Bmp))) =
            (parcel.as_mut(), codec::sniff(&file))
        else {
            return codec::decode(bytes, options);
        };
        let header = match codec::read_header(&file, options) {
            Err(error) if matches!(format, Gif | Bmp) && error.kind() == ErrorKind::Unsupported => None,
            header => Some(header?),
        };
        if let Some(size) = header.as_ref().map(|header| header.size()) {
            options.limits.check_texture(size.x, size.y)?;
        }
        let key = (path.to_owned(), options.obey_orientation);
        let brought = if self.evicts { parcel.pixels.get(&key).cloned() } else { parcel.pixels.remove(&key) };
        match (brought, header) {
            (Some(image), Some(header)) => Ok(TextureFile::from_header(header, image)),
            (Some(image), None) => Ok(TextureFile::from_image(image)),
            (None, _) => {
                let (path, upright) = key;
                let mut file = file.into_owned();
                if format == Jpeg && !upright {
                    hide_exif(&mut file);
                }
                Err(parcel.stop_for(Want::Pixels { path, file, upright }))
            }
        }
    }
}

/// Browsers turn a photo upright whatever they are asked, and Cocos2d-x never does.
fn hide_exif(jpeg: &mut [u8]) {
    let is_exif = |segment: &[u8]| matches!(segment, [0xFF, 0xE1, _, _, b'E', b'x', b'i', b'f', 0, 0]);
    if let Some(start) = jpeg.windows(10).position(is_exif) {
        jpeg[start + 4] = b'_';
    }
}
