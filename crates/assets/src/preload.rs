//! Loading in the background.

use std::any::Any;
use std::sync::Arc;
use std::sync::mpsc::{self, Receiver};

use marionet_core::{Error, ErrorKind, Result};

use crate::{AssetKind, Assets};

/// Keeps what was loaded in use, so that a byte cap cannot drop it before the caller has taken it.
type Kept = Box<dyn Any + Send>;

/// Files that are being loaded in the background. Dropping this does not stop them.
#[derive(Debug)]
pub struct Loading {
    arriving: Receiver<(usize, Result<Kept>)>,
    results: Vec<Option<Result<Kept>>>,
    finished: usize,
}

impl Assets {
    /// Starts loading textures, skeletons and the pages of atlases into the cache, on rayon's threads.
    /// Once they are there, the usual calls return without decoding anything.
    ///
    /// Without the `threads` feature the files are loaded before this returns.
    pub fn preload(&self, paths: impl IntoIterator<Item = impl Into<String>>) -> Loading {
        let (sender, arriving) = mpsc::channel();
        let mut results = Vec::new();
        for (index, path) in paths.into_iter().map(Into::into).enumerate() {
            let assets = Self { frames: Arc::default(), animations: Arc::default(), ..self.share(None) };
            let sender = sender.clone();
            // Sending fails only when nobody waits for the result.
            let job = move || drop(sender.send((index, assets.load_any(&path))));
            #[cfg(feature = "threads")]
            rayon::spawn(job);
            #[cfg(not(feature = "threads"))]
            job();
            results.push(None);
        }
        Loading { arriving, results, finished: 0 }
    }

    fn load_any(&self, path: &str) -> Result<Kept> {
        Ok(match self.identify(path)? {
            AssetKind::Skeleton => Box::new(self.rig(path)?),
            AssetKind::Atlas => Box::new(self.atlas_frames(path)?),
            _ => Box::new(self.texture(path)?),
        })
    }
}

impl Loading {
    /// The share of the files that have loaded or failed, from 0 to 1.
    pub fn progress(&mut self) -> f32 {
        if self.is_done() { 1.0 } else { self.finished as f32 / self.results.len() as f32 }
    }

    /// Whether every file has loaded or failed.
    pub fn is_done(&mut self) -> bool {
        while let Ok((index, result)) = self.arriving.try_recv() {
            self.results[index] = Some(result);
            self.finished += 1;
        }
        self.finished == self.results.len()
    }

    /// Waits for all files. The error is that of the first one in the list that failed; the others are loaded.
    pub fn wait(mut self) -> Result<()> {
        // On one of the pool's own threads, blocking could leave nobody to do the work.
        #[cfg(feature = "threads")]
        while !self.is_done() && rayon::yield_now() == Some(rayon::Yield::Executed) {}
        for (index, result) in &self.arriving {
            self.results[index] = Some(result);
        }
        let lost = || Err(Error::new(ErrorKind::Internal, "a loading thread stopped"));
        self.results.into_iter().try_for_each(|result| result.unwrap_or_else(lost).map(drop))
    }
}
