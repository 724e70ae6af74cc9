//! Skeleton files: finding the atlas and binding its pictures.

use std::collections::BTreeMap;
use std::sync::Arc;

use marionet_atlas::AtlasFile;
use marionet_core::{AlphaMode, Error, ErrorKind, Frame, Remedy, Result, Texture, sort};
use marionet_skeleton::Rig;

use crate::Assets;
use crate::atlases::frames_on;
use crate::held::Asset;
use crate::source::path;

/// How [`Assets::rig_with`] finds a skeleton's pictures.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct RigOptions {
    /// The atlas. By default, the one beside the skeleton that has its name, or the only one there.
    pub atlas: Option<String>,
    /// Whether the pages are premultiplied. By default the atlas's `pma` says; an old atlas goes by
    /// `-pma` in its name, and else by its pixels.
    pub premultiplied_alpha: Option<bool>,
    /// Draw the rest when regions or pages are missing. [`Rig::missing_regions`] lists what is left out.
    pub allow_missing: bool,
    /// Load no page whose size the atlas states. The rig can be posed and emitted, but not painted.
    pub without_pixels: bool,
}

const ATLAS_ENDINGS: [&str; 3] = [".atlas", ".atlas.txt", ".atlas.bytes"];

impl Assets {
    /// A Spine skeleton of any version from 3.6 to 4.3, JSON or binary, with its atlas and pages.
    pub fn rig(&self, path: &str) -> Result<Arc<Rig>> {
        self.rig_with(path, &RigOptions::default())
    }

    /// As [`rig`](Self::rig), with options.
    pub fn rig_with(&self, path: &str, options: &RigOptions) -> Result<Arc<Rig>> {
        let path = self.locate(path)?;
        if let Some(rig) = self.held().rig(&path, options) {
            return Ok(rig);
        }
        let (mut rig, file_size) = self.read_rig(&path)?;
        if options.atlas.is_some() || !rig.region_names().is_empty() {
            self.bind(&mut rig, &path, options)?;
        }
        let mut held = self.held();
        // Another thread may have loaded it meanwhile.
        Ok(held.rig(&path, options).unwrap_or_else(|| {
            let rig = Arc::new(rig);
            held.keep(&path, Asset::Rig { rig: Arc::clone(&rig), options: options.clone(), file_size });
            rig
        }))
    }

    /// A skeleton without its pictures, for its names, durations and bones. It is not cached.
    pub fn bare_rig(&self, path: &str) -> Result<Rig> {
        Ok(self.read_rig(path)?.0)
    }

    /// The rig, and the size of its file.
    fn read_rig(&self, path: &str) -> Result<(Rig, usize)> {
        let file = self.read(path)?;
        Ok((Rig::from_bytes(&self.source().display(path), &file, self.limits())?, file.len()))
    }

    /// Forgets a skeleton file's rig even if it is in use, so that the next load reads the file again.
    /// Returns whether there was one.
    pub fn remove_rig(&self, path: &str) -> bool {
        self.locate(path).is_ok_and(|path| self.held().remove(&|at, asset| at == path && asset.is_rig()) > 0)
    }

    /// Frees the rigs that only the cache holds, and returns how many. Their pages stay.
    pub fn remove_unused_rigs(&self) -> usize {
        self.held().remove(&|_, asset| asset.is_rig() && asset.is_unused())
    }

    /// The path of the atlas that belongs to a skeleton. `skeleton` has been located.
    #[doc(hidden)]
    pub fn find_atlas(&self, skeleton: &str) -> Result<String> {
        for stem in stems(path::file_name(skeleton)) {
            for name in
                ["", "-pma"].iter().flat_map(|pma| ATLAS_ENDINGS.map(|end| format!("{stem}{pma}{end}")))
            {
                if let Some(found) = self.find(&path::beside(skeleton, &name))? {
                    return Ok(found);
                }
            }
        }
        let mut atlases = self.source().list(path::folder(skeleton));
        atlases.retain(|name| ATLAS_ENDINGS.iter().any(|end| name.to_ascii_lowercase().ends_with(end)));
        sort::all(&mut atlases);
        // `a.atlas` and `a-pma.atlas` hold the same pictures.
        let all = atlases.clone();
        atlases.retain(|name| !(name.contains("-pma") && all.contains(&name.replacen("-pma", "", 1))));
        let error = match atlases.as_slice() {
            [only] => return Ok(path::beside(skeleton, only)),
            [] => Error::new(ErrorKind::NotFound, "there is no atlas beside it")
                .with_help("say which atlas to use"),
            _ => Error::new(ErrorKind::NotFound, "no atlas beside it has its name")
                .with_help(format!("say which atlas to use: {}", all.join(", "))),
        };
        Err(self.blame(skeleton)(error.with_remedy(Remedy::NameAtlas)))
    }

    fn bind(&self, rig: &mut Rig, skeleton: &str, options: &RigOptions) -> Result<()> {
        let atlas_path = match &options.atlas {
            Some(given) => self.locate(given)?,
            None => self.find_atlas(skeleton)?,
        };
        let mut atlas = self.read_atlas(&atlas_path)?;
        let frames = if options.allow_missing || options.without_pixels {
            self.frames_of_some_pages(&atlas_path, &mut atlas, options)?
        } else {
            self.frames_of(&atlas_path, &mut atlas, options.premultiplied_alpha)?
        };
        let mut by_name = BTreeMap::new();
        for frame in &frames {
            by_name.entry(frame.name()).or_insert(frame);
        }
        // Plist and JSON atlases keep the extension that Spine leaves off.
        let named =
            |name: &str| by_name.get(name).or_else(|| by_name.get(format!("{name}.png").as_str())).copied();
        match rig.bind(|name| named(name).cloned()) {
            Err(error) if !options.allow_missing => {
                Err(error.with_remedy(Remedy::AllowMissing).with_help(format!(
                    "the atlas is {}; allow missing pictures to draw the rest",
                    self.source().display(&atlas_path)
                )))
            }
            _ => Ok(()),
        }
    }

    /// The frames of an atlas whose pages may be stand-ins or missing, as the options allow.
    fn frames_of_some_pages(
        &self,
        atlas_path: &str,
        atlas: &mut AtlasFile,
        options: &RigOptions,
    ) -> Result<Vec<Frame>> {
        let (mut textures, mut missing) = (Vec::new(), Vec::new());
        for (index, stated) in atlas.pages.iter().enumerate() {
            let stand_in = |width, height| {
                let premultiplied = options.premultiplied_alpha.or(stated.premultiplied) == Some(true);
                let alpha = if premultiplied { AlphaMode::Premultiplied } else { AlphaMode::Straight };
                Texture::external(&stated.file, index as u64, width, height, alpha)
            };
            textures.push(match stated.size {
                Some(size) if options.without_pixels => stand_in(size.x, size.y),
                _ => match self.page(atlas_path, atlas, index, options.premultiplied_alpha) {
                    Err(error) if options.allow_missing && error.kind() == ErrorKind::NotFound => {
                        missing.push(stand_in(1, 1));
                        missing[missing.len() - 1].clone()
                    }
                    page => self.load_page(&page?)?,
                },
            });
        }
        let mut frames = frames_on(atlas, &textures);
        frames.retain(|frame| !missing.contains(frame.texture()));
        Ok(frames)
    }
}

/// `hero-pro.skel.bytes` gives `hero-pro.skel`, `hero-pro` and `hero`. The Spine editor's examples end in
/// `-pro` or `-ess`, and their atlases do not.
fn stems(file_name: &str) -> impl Iterator<Item = &str> {
    std::iter::successors(Some(file_name), |name| {
        let shorter = name.rsplit_once('.').map(|(stem, _)| stem);
        shorter.or_else(|| name.strip_suffix("-pro")).or_else(|| name.strip_suffix("-ess"))
    })
    .skip(usize::from(file_name.contains('.')))
}
