//! Files and pixels that JavaScript brings.
//!
//! Loading is synchronous, and fetching and a browser's image decoders are not. So a load is simply tried:
//! it notes all that it lacks, JavaScript brings that, and the load is tried again. The readers alone decide
//! which files are needed, and the number of tries is the length of a chain such as scene, skeleton, atlas,
//! page and pixels.

use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex};

use marionet::glam::UVec2;
use marionet::{Error, ErrorKind, Image, Limits, Result, Rig, Source};

use crate::source::Files;
use crate::textures::wait_for;

/// Something that a try lacked.
#[derive(Debug)]
pub struct Want {
    pub path: String,
    /// The image file to decode. Without one, the file itself is wanted.
    pub image: Option<Vec<u8>>,
}

/// What has been brought for one load, and what its last try lacked. It is freed when that load ends.
#[derive(Debug, Default)]
pub struct LoadState {
    pub limits: Limits,
    /// `None` is a file that the server does not have.
    pub files: HashMap<String, Option<Vec<u8>>>,
    pub pixels: HashMap<String, Image>,
    /// How often each image has been wanted. Most are used once, and are handed over without a copy.
    decodes: HashMap<String, u32>,
    /// All files and pixels that have been asked for, which wait here before the core can charge for them.
    bytes: u64,
    /// Set once they are too many. A try reports what is pending first, and none of that need be brought.
    pub refusal: Option<Error>,
    pub wants: Vec<Want>,
    /// The paths that this try gains nothing by reading again, as many nodes may ask it to.
    spent: HashSet<String>,
}

impl LoadState {
    pub fn new(limits: Limits) -> Self {
        Self { limits, ..Self::default() }
    }

    pub fn for_next_try(self) -> Self {
        Self { wants: Vec::new(), spent: HashSet::new(), ..self }
    }

    pub fn charge(&mut self, path: &str, bytes: u64) -> Result<()> {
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

/// The load that is being tried, if any.
pub type CurrentLoad = Arc<Mutex<Option<LoadState>>>;

/// Files that the script fetches. It has no `list`, since a server's folders cannot be listed.
pub struct Server(pub CurrentLoad);

impl Server {
    fn fetched<T>(&self, path: &str, take: impl FnOnce(&[u8]) -> T) -> Result<Option<T>> {
        let mut load = wait_for(&self.0);
        let Some(load) = load.as_mut() else { return Ok(None) };
        match load.files.get(path) {
            Some(file) => Ok(file.as_deref().map(take)),
            None => Err(load.wait_for(path, None)),
        }
    }
}

impl Source for Server {
    fn read(&self, path: &str, _: &Limits) -> Result<Vec<u8>> {
        self.fetched(path, <[u8]>::to_vec)?
            .ok_or_else(|| Error::new(ErrorKind::NotFound, "no such file").in_file(path))
    }

    fn contains(&self, path: &str) -> Result<bool> {
        Ok(self.fetched(path, |_| ())?.is_some())
    }
}

/// Files whose images the script decodes.
pub struct ScriptSource {
    pub files: Files,
    pub load: CurrentLoad,
    pub is_on_server: bool,
}

impl Source for ScriptSource {
    fn read(&self, path: &str, limits: &Limits) -> Result<Vec<u8>> {
        if wait_for(&self.load)
            .as_ref()
            .is_some_and(|load| !load.wants.is_empty() && load.spent.contains(path))
        {
            return Err(pending());
        }
        let bytes = self.files.read(path, limits)?;
        // A skeleton that loads is cached. One that waits for its pages would be parsed again for each node.
        if let Some(load) = wait_for(&self.load).as_mut().filter(|load| !load.wants.is_empty())
            && Rig::recognizes(&bytes)
        {
            load.spent.insert(path.into());
        }
        Ok(bytes)
    }

    fn contains(&self, path: &str) -> Result<bool> {
        self.files.contains(path)
    }

    fn list(&self, folder: &str) -> Vec<String> {
        // Some of a server's files are kept in memory, and they must not pass for all that it has.
        if self.is_on_server { Vec::new() } else { self.files.list(folder) }
    }

    fn revision(&self, path: &str) -> Option<u64> {
        self.files.revision(path)
    }

    fn decode_image(&self, path: &str, file: &[u8], size: UVec2) -> Option<Result<Image>> {
        Some(wait_for(&self.load).as_mut()?.take_pixels(path, file, size))
    }
}
