//! One load: a call of the user's, with all the files that it leads to.
//!
//! Each load has a full [`Budget`], and is charged once for each thing that it uses, cached or not. So
//! what a cache has served before neither helps nor harms it. It also remembers what it has looked up,
//! since a file can name one thing any number of times.

use std::borrow::Cow;
use std::collections::{HashMap, HashSet};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use marionet_codec::PixelFormat;
use marionet_core::{Budget, Frame, Result, Texture};
use marionet_skeleton::{Outfit, Rig};

use crate::Assets;
use crate::parsed_atlas::ParsedAtlas;
use crate::source::Listing;

pub(crate) struct Load {
    pub(crate) budget: Budget,
    /// Whether an atlas's page waits to be decoded until one of its frames is asked for.
    pub(crate) defers_pages: bool,
    seen: Mutex<Seen>,
}

/// What a load has found out so far. The keys are paths.
#[derive(Default)]
pub(crate) struct Seen {
    pub(crate) files: HashMap<String, bool>,
    pub(crate) listings: HashMap<String, Arc<Listing>>,
    pub(crate) atlases: HashMap<String, Arc<ParsedAtlas>>,
    /// The atlases whose frames it has cached by name.
    pub(crate) named_atlases: HashSet<String>,
    /// By atlas and place in it.
    pub(crate) pages: HashMap<(String, usize), Texture>,
    pub(crate) pictures: HashMap<String, Frame>,
    pub(crate) outfits: HashMap<String, Outfit>,
    /// `None` for a folder that is not Creator's.
    #[cfg(feature = "creator")]
    pub(crate) catalogs: HashMap<String, Option<Arc<crate::creator::Catalog>>>,
    /// Pages that were read and not decoded.
    pub(crate) undecoded: HashMap<String, Arc<Undecoded>>,
    charged_textures: HashSet<u64>,
    charged_areas: HashSet<(u64, [[u32; 2]; 3])>,
    /// By address, which each keeps from being used again.
    charged_rigs: HashMap<usize, Arc<Rig>>,
}

/// The file of a page, kept so that its frames do not depend on the source any more.
#[derive(Debug)]
pub(crate) struct Undecoded {
    pub(crate) file: Vec<u8>,
    pub(crate) pixel_format: Option<PixelFormat>,
}

impl Load {
    pub(crate) fn seen(&self) -> MutexGuard<'_, Seen> {
        self.seen.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// What `make` gives, which is worked out once for each key. Errors are not remembered.
    pub(crate) fn once<T: Clone>(
        &self,
        table: fn(&mut Seen) -> &mut HashMap<String, T>,
        key: &str,
        make: impl FnOnce() -> Result<T>,
    ) -> Result<T> {
        if let Some(known) = table(&mut self.seen()).get(key) {
            return Ok(known.clone());
        }
        let made = make()?;
        table(&mut self.seen()).insert(key.to_owned(), made.clone());
        Ok(made)
    }

    pub(crate) fn charge_texture(&self, texture: &Texture) -> Result<()> {
        if !self.seen().charged_textures.contains(&texture.id()) {
            self.budget.charge("its pixels", texture.data().byte_size() as u64)?;
            self.seen().charged_textures.insert(texture.id());
        }
        Ok(())
    }

    /// Drawing may copy a swapped frame off its page, to shrink it or to keep a polygon from its neighbours.
    /// Frames can overlap, so the page does not bound that.
    pub(crate) fn charge_copies(&self, frame: &Frame) -> Result<()> {
        let (region, page) = (frame.region(), frame.texture().size().as_vec2());
        let area =
            [region.origin, region.size, region.source_size].map(|pair| pair.to_array().map(f32::to_bits));
        if !self.seen().charged_areas.insert((frame.texture().id(), area)) {
            return Ok(());
        }
        let pixels = region.source_size.min(page.max(region.size)).element_product() as u64;
        self.budget.charge("its pictures", pixels.saturating_mul(if region.mesh.is_some() { 5 } else { 1 }))
    }

    /// `bytes` are those of the rig itself that have not been charged yet.
    pub(crate) fn charge_rig(&self, rig: &Arc<Rig>, bytes: u64) -> Result<()> {
        if self.seen().charged_rigs.insert(Arc::as_ptr(rig).addr(), Arc::clone(rig)).is_some() {
            return Ok(());
        }
        self.budget.charge("the skeleton", bytes)?;
        rig.textures().iter().try_for_each(|page| self.charge_texture(page))
    }
}

impl Assets {
    /// The load under way, or else a new one.
    pub(crate) fn load(&self) -> Arc<Load> {
        self.load.clone().unwrap_or_else(|| self.new_load(false))
    }

    /// These assets, with all calls on them part of one load.
    pub(crate) fn in_one_load(&self) -> Cow<'_, Self> {
        if self.load.is_some() { Cow::Borrowed(self) } else { Cow::Owned(self.share(Some(self.load()))) }
    }

    /// Runs `work` with all its calls part of `load`.
    pub(crate) fn during<T>(&mut self, load: Arc<Load>, work: impl FnOnce(&mut Self) -> T) -> T {
        /// A server that catches a panic must not go on with a spent budget.
        struct Restore<'a>(&'a mut Assets, Option<Arc<Load>>);
        impl Drop for Restore<'_> {
            fn drop(&mut self) {
                self.0.load = self.1.take();
            }
        }
        let before = self.load.replace(load);
        work(Restore(self, before).0)
    }

    fn new_load(&self, defers_pages: bool) -> Arc<Load> {
        let budget = Budget::with_cancel(self.limits(), self.cancel.clone());
        Arc::new(Load { budget, defers_pages, seen: Mutex::default() })
    }
}

/// Runs `work` as one load, which can charge more of its own to the budget. The pages of its atlases are
/// decoded only when a frame on them is asked for.
pub fn as_one_load<T>(assets: &mut Assets, work: impl FnOnce(&mut Assets, &Budget) -> T) -> T {
    // A browser decodes only during a load, and a frame can be asked for at any time after it.
    let load = assets.new_load(!cfg!(target_family = "wasm"));
    assets.during(Arc::clone(&load), |assets| work(assets, &load.budget))
}

/// These assets, with all calls on them one load that is charged to `budget`.
pub fn on_budget(assets: &Assets, budget: &Budget) -> Assets {
    assets.share(Some(Arc::new(Load { budget: budget.clone(), defers_pages: false, seen: Mutex::default() })))
}
