//! Lists of outfits: `{"version": 1, "outfits": {NAME: OUTFIT, ...}}`, or a JSON list in their place.

use marionet_core::Result;
use marionet_json::{Document, Value};
use marionet_skeleton::{Outfit, read_outfit};

use crate::{AssetFiles, Assets, path};

/// The newest version of the format. Every older one must still open.
const VERSION: u32 = 1;

/// One entry of a list of outfits.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct ListedOutfit {
    /// Its key, where the list names its entries.
    pub name: Option<String>,
    /// The outfit file that the entry names. `None` for one that is written in the list.
    pub file: Option<String>,
    /// An entry that cannot be read fails alone.
    pub outfit: Result<Outfit>,
}

impl Assets {
    /// Reads a list of outfits. An entry's pictures lie beside its own file, or else beside the list.
    pub fn outfit_list(&self, list: &str) -> Result<Vec<ListedOutfit>> {
        let list = self.locate(list)?;
        self.in_one_load().read_outfit_list(&list).map_err(self.blame(&list))
    }

    fn read_outfit_list(&self, list: &str) -> Result<Vec<ListedOutfit>> {
        let bytes = self.read(list)?;
        let document = Document::parse(&bytes, self.limits())?;
        let mut entries = document.root();
        if !entries.is_array() {
            let header = entries.object()?;
            header.check_version("list", 0..=VERSION)?;
            header.only_keys(&[&["version", "outfits"]])?;
            entries = header.require("outfits")?;
        }
        let read = |name: Option<&str>, entry: Value<'_>| {
            let file =
                entry.is_string().then(|| entry.text()).transpose()?.map(|file| path::beside(list, &file));
            let outfit = match &file {
                Some(file) => self.outfit(file),
                None => read_outfit(entry).map_err(self.blame(list)),
            };
            Ok(ListedOutfit { name: name.map(String::from), file, outfit })
        };
        if entries.is_object() {
            entries.object()?.members().map(|(name, entry)| read(Some(name), entry)).collect()
        } else {
            entries.items()?.into_iter().map(|entry| read(None, entry)).collect()
        }
    }
}
