//! Where a caller's files come from: those that it added, and then one origin.

use std::collections::BTreeSet;
use std::ffi::{CString, c_void};
use std::hash::{BuildHasher, BuildHasherDefault, DefaultHasher};
use std::sync::{Arc, Mutex};

use marionet::{Error, ErrorKind, Limits, MemorySource, Result, Source};

use crate::abi::{Code, List, Text, is_null};
use crate::calls::assets::FileCallbacks;
use crate::calls::errors::Status;
use crate::textures::wait_for;

#[derive(Clone)]
pub struct Files {
    pub added: MemorySource,
    pub origin: Option<Arc<dyn Source>>,
}

impl Files {
    fn holder(&self, path: &str) -> Result<&dyn Source> {
        Ok(match &self.origin {
            Some(origin) if !self.added.contains(path)? => &**origin,
            _ => &self.added,
        })
    }
}

impl Source for Files {
    fn read(&self, path: &str, limits: &Limits) -> Result<Vec<u8>> {
        self.holder(path)?.read(path, limits)
    }

    fn contains(&self, path: &str) -> Result<bool> {
        self.holder(path)?.contains(path)
    }

    fn list(&self, folder: &str) -> Vec<String> {
        let others = self.origin.iter().flat_map(|origin| origin.list(folder));
        let mut names = BTreeSet::new();
        names.extend(others.chain(self.added.list(folder)));
        names.into_iter().collect()
    }

    fn revision(&self, path: &str) -> Option<u64> {
        let added = self.added.revision(path)?;
        match &self.origin {
            Some(origin) if !self.added.contains(path).ok()? => {
                Some(BuildHasherDefault::<DefaultHasher>::new().hash_one((origin.revision(path)?, added)))
            }
            _ => Some(added),
        }
    }
}

type Read = unsafe extern "C" fn(*mut c_void, Text, *mut List<u8>, *mut usize) -> Code<Status>;

/// A host's own way of reading files.
pub struct Callbacks {
    user: *mut c_void,
    read: Read,
    release: Option<unsafe extern "C" fn(*mut c_void)>,
    limits: Limits,
    /// Looking for a file reads it, and it is mostly wanted next. The lock also makes calls take turns.
    last_found: Mutex<Option<(String, Vec<u8>)>>,
}

// SAFETY: the header says that the callbacks run on whichever thread loads, one at a time.
unsafe impl Send for Callbacks {}
// SAFETY: as above.
unsafe impl Sync for Callbacks {}

impl Callbacks {
    pub fn new(FileCallbacks { user, read, release, .. }: FileCallbacks, limits: &Limits) -> Result<Self> {
        let read = read.ok_or_else(|| is_null("`read` callback"))?;
        Ok(Self { user, read, release, limits: limits.clone(), last_found: Mutex::default() })
    }

    fn ask(&self, path: &str) -> Result<Option<Vec<u8>>> {
        let Ok(name) = CString::new(path) else { return Ok(None) };
        let (mut bytes, mut length) = (List::NULL, 0);
        // SAFETY: the host promises a function of this type.
        let status =
            unsafe { (self.read)(self.user, Text::borrow(&name), &raw mut bytes, &raw mut length) }.number();
        let file = match status {
            _ if status == Status::Ok as u32 => self
                .limits
                .check_bytes(length as u64)
                .and_then(|()| bytes.get("file", length))
                .map(<[u8]>::to_vec),
            _ if status == Status::NotFound as u32 => return Ok(None),
            _ if status == Status::Pending as u32 => {
                Err(Error::new(ErrorKind::Pending, "it has not arrived yet"))
            }
            _ => Err(Error::new(ErrorKind::Io, format!("the host could not read it (status {status})"))),
        };
        file.map(Some).map_err(|error| error.in_file(path))
    }
}

impl Source for Callbacks {
    fn read(&self, path: &str, _: &Limits) -> Result<Vec<u8>> {
        let mut last_found = wait_for(&self.last_found);
        match last_found.take() {
            Some((found, bytes)) if found == path => Ok(bytes),
            _ => self.ask(path)?.ok_or_else(|| Error::new(ErrorKind::NotFound, "no such file").in_file(path)),
        }
    }

    fn contains(&self, path: &str) -> Result<bool> {
        let mut last_found = wait_for(&self.last_found);
        *last_found = self.ask(path)?.map(|bytes| (path.to_owned(), bytes));
        Ok(last_found.is_some())
    }
}

impl Drop for Callbacks {
    fn drop(&mut self) {
        if let Some(release) = self.release {
            // SAFETY: the host promises a function of this type, and it is called once.
            unsafe { release(self.user) };
        }
    }
}
