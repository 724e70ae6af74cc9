//! The cache of frame animations.

use std::sync::Arc;

use marionet_atlas::{AnimationEntry, AnimationFile};
use marionet_core::{Error, ErrorKind, Result, gather};

use crate::source::path;
use crate::{AnimationFrame, AssetFiles, AssetKind, Assets, FrameAnimation, SpriteSheet};

impl Assets {
    /// Loads an animation plist and the sprite sheets that it lists, and caches its animations by name.
    ///
    /// The file may also be an atlas that has animations of its own, as a [`SpriteSheet`] lists them. An Aseprite
    /// sheet without tags gives one of all its frames, named as the file is without its extension.
    ///
    /// A clip of Cocos Creator, named as `FOLDER#NAME`, gives one under its own name, or with several sprites one for
    /// each as `NAME/NODE`.
    ///
    /// A later animation replaces one of the same name. A frame that is not in the frame cache is left
    /// out along with its time, as in Cocos2d-x; the names of those frames are returned.
    pub fn load_animations(&mut self, path: &str) -> Result<Vec<String>> {
        self.during(self.load(), |assets| assets.add_animations_of(path))
    }

    fn add_animations_of(&mut self, path: &str) -> Result<Vec<String>> {
        let path = self.locate(path)?;
        #[cfg(feature = "creator")]
        if let Some(asset) = self.creator_asset(&path)? {
            if asset.kind() == AssetKind::Atlas {
                return self.add_animations_of_sheet(&path);
            }
            let (found, missing) = asset.animations(self)?;
            found.into_iter().for_each(|animation| self.add_animation(animation));
            return Ok(missing);
        }
        let file = match self.read_animations(&path).map_err(self.blame(&path)) {
            Err(error)
                if error.kind() == ErrorKind::Malformed && self.identify(&path)? == AssetKind::Atlas =>
            {
                return self.add_animations_of_sheet(&path);
            }
            file => file?,
        };
        // The first frame of a name wins, so after a pending sheet the others go into a clone.
        let mut clone = None;
        gather(file.sprite_sheets.iter().map(|sheet| {
            let loaded = clone.as_mut().unwrap_or(&mut *self).load_atlas(&path::beside(&path, sheet));
            if loaded.is_err() && clone.is_none() {
                clone = Some(self.clone());
            }
            loaded
        }))?;
        let mut missing = Vec::new();
        let mut found = Vec::new();
        for entry in &file.animations {
            missing.extend(
                entry.frames.iter().map(|step| &step.frame).filter(|name| !self.has_frame(name)).cloned(),
            );
            let animation = self.resolve_animation(entry)?;
            if file.format != 1 || !animation.frames().is_empty() {
                found.push(animation);
            }
        }
        found.into_iter().for_each(|animation| self.add_animation(animation));
        missing.sort_unstable();
        missing.dedup();
        Ok(missing)
    }

    fn add_animations_of_sheet(&mut self, path: &str) -> Result<Vec<String>> {
        let mut missing = Vec::new();
        let found = SpriteSheet::open(self, path)?.cacheable(&mut missing)?;
        if found.is_empty() {
            let refusal =
                Error::malformed("this atlas has no tags, durations, `animations` or indices to play");
            return Err(self.blame(path)(refusal));
        }
        self.load_atlas(path)?;
        found.into_iter().for_each(|animation| self.add_animation(animation));
        missing.sort_unstable();
        missing.dedup();
        Ok(missing)
    }

    /// The cached frame animation of this name.
    pub fn animation(&self, name: &str) -> Result<FrameAnimation> {
        let unknown = || Error::unknown_name("frame animation", name, self.animation_names());
        self.animations.get(name).cloned().ok_or_else(unknown)
    }

    /// The names of the cached frame animations, sorted.
    pub fn animation_names(&self) -> impl Iterator<Item = &str> {
        self.animations.keys().map(String::as_str)
    }

    /// Caches an animation under its name, in place of any other. It keeps its frames alive.
    pub fn add_animation(&mut self, animation: FrameAnimation) {
        Arc::make_mut(&mut self.animations).insert(animation.name().to_owned(), animation);
    }

    /// Forgets an animation, and says whether there was one.
    pub fn remove_animation(&mut self, name: &str) -> bool {
        Arc::make_mut(&mut self.animations).remove(name).is_some()
    }

    fn read_animations(&self, path: &str) -> Result<AnimationFile> {
        const FOR_A_STEP_OR_PAIR: usize = 128;
        let (bytes, load) = (self.read_located(path)?, self.load());
        load.budget.work("reading it", 2 * bytes.len() as u64)?;
        let file = AnimationFile::read(&bytes, self.limits())?;
        let steps = file.animations.iter().flat_map(|entry| &entry.frames).map(|step| {
            let pairs =
                step.notification.iter().map(|(key, value)| FOR_A_STEP_OR_PAIR + key.len() + value.len());
            FOR_A_STEP_OR_PAIR + step.frame.len() + pairs.sum::<usize>()
        });
        let names = file.animations.iter().map(|entry| FOR_A_STEP_OR_PAIR + entry.name.len());
        // The file's entries, and the animations made of them.
        load.budget.charge("its animations", steps.chain(names).map(|bytes| 2 * bytes as u64).sum())?;
        Ok(file)
    }

    fn resolve_animation(&self, entry: &AnimationEntry) -> Result<FrameAnimation> {
        let steps = entry.frames.iter().filter(|step| self.has_frame(&step.frame)).map(|step| {
            let seconds = f64::from(step.units) * f64::from(entry.seconds_per_unit);
            Ok(AnimationFrame::new(self.frame(&step.frame)?, seconds)
                .with_notification(step.notification.clone()))
        });
        let animation = FrameAnimation::from_timed(&entry.name, steps.collect::<Result<Vec<_>>>()?);
        Ok(animation.with_loops(entry.loops).with_restore(entry.restore_original_frame))
    }
}
