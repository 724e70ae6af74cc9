//! Files and pixels that JavaScript brings.
//!
//! Loading is synchronous, and fetching and a browser's image decoders are not. So a load is simply tried:
//! it notes all that it lacks, JavaScript brings that, and the load is tried again. The readers alone decide
//! which files are needed, and the number of tries is the length of a chain such as scene, skeleton, atlas,
//! page and pixels.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use marionet::glam::UVec2;
use marionet::{Error, ErrorKind, Folder, Image, Limits, MemorySource, Result, Rig, Source};

/// Something that a try lacked.
#[derive(Debug)]
pub(crate) struct Want {
    pub(crate) path: String,
    /// The image file to decode. Without one, the file itself is wanted.
    pub(crate) image: Option<Vec<u8>>,
}

/// What has been brought for one load, and what its last try lacked. It is freed when that load ends.
#[derive(Debug, Default)]
pub(crate) struct LoadState {
    pub(crate) limits: Limits,
    /// `None` is a file that the server does not have.
    pub(crate) files: HashMap<String, Option<Vec<u8>>>,
    pub(crate) pixels: HashMap<String, Image>,
    /// How often each image has been wanted. Most are used once, and are handed over without a copy.
    decodes: HashMap<String, u32>,
    /// All files and pixels that have been asked for, which wait here before the core can charge for them.
    bytes: u64,
    /// Set once they are too many. A try reports what is pending first, and none of that need be brought.
    pub(crate) refusal: Option<Error>,
    pub(crate) wants: Vec<Want>,
    /// The paths that this try gains nothing by reading again, as many nodes may ask it to.
    spent: HashSet<String>,
}

impl LoadState {
    pub(crate) fn new(limits: Limits) -> Self {
        Self { limits, ..Self::default() }
    }

    pub(crate) fn for_next_try(self) -> Self {
        Self { wants: Vec::new(), spent: HashSet::new(), ..self }
    }

    pub(crate) fn charge(&mut self, path: &str, bytes: u64) -> Result<()> {
        self.bytes = self.bytes.saturating_add(bytes);
        let most = self.limits.memory_bytes;
        if self.bytes <= most {
            return Ok(());
        }
        let cause = format!("the files and pixels of this load are over the limit `memory_bytes` of {most}");
        Err(self.refusal.insert(Error::new(ErrorKind::LimitExceeded, cause).in_file(path)).clone())
    }

    fn wait_for(&mut self, path: &str, image: Option<&[u8]>) -> Error {
        if self.spent.insert(path.into()) {
            self.wants.push(Want { path: path.into(), image: image.map(<[u8]>::to_vec) });
        }
        pending()
    }

    fn take_pixels(&mut self, path: &str, file: &[u8], size: UVec2) -> Result<Image> {
        let decodes = self.decodes.get(path).copied().unwrap_or(0);
        let brought = if decodes > 1 { self.pixels.get(path).cloned() } else { self.pixels.remove(path) };
        if let Some(image) = brought {
            return Ok(image);
        }
        if decodes == 0 {
            self.charge(path, 4 * u64::from(size.x) * u64::from(size.y) + file.len() as u64)?;
        }
        self.decodes.insert(path.into(), decodes + 1);
        Err(self.wait_for(path, Some(file)))
    }
}

fn pending() -> Error {
    Error::new(ErrorKind::Pending, "it has not arrived yet")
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
    /// The load that is being tried.
    load: Arc<Mutex<Option<LoadState>>>,
}

impl HostSource {
    pub(crate) fn new(origin: Origin) -> Self {
        Self { memory: MemorySource::new(), origin, load: Arc::default() }
    }

    pub(crate) fn load(&self) -> MutexGuard<'_, Option<LoadState>> {
        self.load.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn fetched<T>(&self, path: &str, take: impl FnOnce(&[u8]) -> T) -> Result<Option<T>> {
        let mut load = self.load();
        let (Origin::Server, Some(load)) = (&self.origin, load.as_mut()) else { return Ok(None) };
        match load.files.get(path) {
            Some(file) => Ok(file.as_deref().map(take)),
            None => Err(load.wait_for(path, None)),
        }
    }

    fn read_anywhere(&self, path: &str, limits: &Limits) -> Result<Vec<u8>> {
        match &self.origin {
            _ if self.memory.contains(path)? => self.memory.read(path, limits),
            Origin::Disk(folder) => folder.read(path, limits),
            _ => self.fetched(path, <[u8]>::to_vec)?.map_or_else(|| self.memory.read(path, limits), Ok),
        }
    }
}

impl Source for HostSource {
    fn read(&self, path: &str, limits: &Limits) -> Result<Vec<u8>> {
        if self.load().as_ref().is_some_and(|load| !load.wants.is_empty() && load.spent.contains(path)) {
            return Err(pending());
        }
        let bytes = self.read_anywhere(path, limits)?;
        // A skeleton that loads is cached. One that waits for its pages would be parsed again for each node.
        if let Some(load) = self.load().as_mut().filter(|load| !load.wants.is_empty())
            && Rig::recognizes(&bytes)
        {
            load.spent.insert(path.into());
        }
        Ok(bytes)
    }

    fn contains(&self, path: &str) -> Result<bool> {
        match &self.origin {
            _ if self.memory.contains(path)? => Ok(true),
            Origin::Disk(folder) => folder.contains(path),
            _ => Ok(self.fetched(path, |_| ())?.is_some()),
        }
    }

    fn list(&self, folder: &str) -> Vec<String> {
        match &self.origin {
            Origin::Nowhere => self.memory.list(folder),
            // Some of a server's files are kept in memory, and they must not pass for all that it has.
            Origin::Server => Vec::new(),
            Origin::Disk(disk) => {
                let names: BTreeSet<_> =
                    disk.list(folder).into_iter().chain(self.memory.list(folder)).collect();
                names.into_iter().collect()
            }
        }
    }

    fn revision(&self, path: &str) -> Option<u64> {
        let added = self.memory.revision(path)?;
        match &self.origin {
            _ if self.memory.contains(path).ok()? => Some(added),
            Origin::Nowhere => Some(added),
            Origin::Server => None,
            Origin::Disk(folder) => {
                Some(BuildHasherDefault::<DefaultHasher>::new().hash_one((folder.revision(path)?, added)))
            }
        }
    }

    fn decode_image(&self, path: &str, file: &[u8], size: UVec2) -> Option<Result<Image>> {
        Some(self.load().as_mut()?.take_pixels(path, file, size))
    }
}
