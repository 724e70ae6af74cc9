//! An atlas's frames as animations.

use std::collections::HashSet;
use std::sync::Arc;

use marionet_atlas::{AtlasFrame, SheetAnimation, Shown, every_frame, sheet_animations};
use marionet_core::{Error, ErrorKind, Frame, Result, gather};

use crate::parsed_atlas::{ParsedAtlas, pages_under};
use crate::source::path;
use crate::{AnimationFrame, AssetFiles, Assets, FrameAnimation};

/// The frames of an atlas as frame animations. Only the pages that an animation shows are decoded.
///
/// An atlas names animations by Aseprite's tags, by PixiJS's `animations`, or by giving regions of one name an
/// `index`, as libGDX does. Any other name picks the frames whose names start so, and `""` picks all. They play in
/// file order if they are timed, and else in order of name, with `walk_2` before `walk_10`.
///
/// [`Assets::load_animations`] caches the named ones.
#[derive(Debug)]
pub struct SpriteSheet {
    assets: Assets,
    path: String,
    atlas: Arc<ParsedAtlas>,
    named: Vec<SheetAnimation>,
}

impl SpriteSheet {
    /// How long [`Assets::load_animations`] shows a frame that its atlas gives no time.
    pub const DEFAULT_SECONDS_PER_FRAME: f64 = 1.0 / 30.0;

    /// Reads a plist, JSON or Spine atlas, without its pages.
    pub fn open(assets: &Assets, path: &str) -> Result<Self> {
        let assets = assets.share(Some(assets.load()));
        let path = assets.locate(path)?;
        let atlas = assets.parsed_atlas(&path)?;
        Ok(Self { named: sheet_animations(&atlas.file), assets, path, atlas })
    }

    /// The animations that the atlas names, in its order.
    pub fn animation_names(&self) -> impl Iterator<Item = &str> {
        self.named.iter().map(SheetAnimation::name)
    }

    /// An animation, which loops unless its tag says how often it plays. A frame that the atlas gives no time shows
    /// for `seconds_per_frame`. One that is in neither this atlas nor the others of its multi-pack is an error.
    pub fn animation(&self, name: &str, seconds_per_frame: f64) -> Result<FrameAnimation> {
        self.with_animation(name, |animation, all| self.play(animation, all, seconds_per_frame, None))
    }

    /// The frames that an animation shows, each once.
    pub fn frames(&self, name: &str) -> Result<Vec<Frame>> {
        self.with_animation(name, |animation, all| {
            self.prepare(animation, all)?;
            let mut seen = HashSet::new();
            gather(
                animation
                    .steps()
                    .filter(|shown| seen.insert(*shown))
                    .map(|shown| Ok(self.frame(shown, all)?.0)),
            )
        })
    }

    /// The named animations, or else one of all the frames if those are timed, which is called after the file.
    /// Frames that cannot be found are left out, and their names go to `missing`.
    pub(crate) fn cacheable(&self, missing: &mut Vec<String>) -> Result<Vec<FrameAnimation>> {
        let all = every_frame(&self.atlas.file);
        let is_timed = !all.is_empty() && all.iter().all(|frame| frame.seconds.is_some());
        let whole = (self.named.is_empty() && is_timed).then(|| {
            let file = path::file_name(&self.path);
            SheetAnimation::starting_with(&self.atlas.file, "")
                .called(file.rsplit_once('.').map_or(file, |parts| parts.0))
        });
        let play = |animation| self.play(animation, &all, Self::DEFAULT_SECONDS_PER_FRAME, Some(missing));
        gather(self.named.iter().chain(&whole).map(play)).map_err(self.assets.blame(&self.path))
    }

    fn with_animation<T>(
        &self,
        name: &str,
        make: impl Fn(&SheetAnimation, &[&AtlasFrame]) -> Result<T>,
    ) -> Result<T> {
        let choose = || {
            let all = every_frame(&self.atlas.file);
            self.assets.load().budget.work("its animations", (all.len() + self.named.len()) as u64)?;
            if let Some(named) = self.named.iter().find(|named| named.name() == name && !name.is_empty()) {
                return make(named, &all);
            }
            let chosen = SheetAnimation::starting_with(&self.atlas.file, name);
            let names = || self.animation_names().chain(all.iter().map(|frame| frame.name.as_str()));
            match chosen.step_count() {
                0 if all.is_empty() => Err(Error::invalid_argument("the atlas has no frames")),
                0 if self.named.is_empty() => {
                    Err(Error::unknown_name("frame that starts with", name, names()))
                }
                0 => Err(Error::unknown_name("animation, or frame that starts with,", name, names())),
                _ => make(&chosen, &all),
            }
        };
        choose().map_err(self.assets.blame(&self.path))
    }

    /// Charges the steps, which a few bytes of a tag can make many, and names all pages that are missing.
    fn prepare(&self, animation: &SheetAnimation, all: &[&AtlasFrame]) -> Result<()> {
        let steps = animation.step_count();
        self.assets.limits().check_count("frames in an animation", steps)?;
        self.assets
            .load()
            .budget
            .charge("its animations", 2 * steps as u64 * size_of::<AnimationFrame>() as u64)?;
        let own = animation.steps().filter_map(|shown| match shown {
            Shown::Place(place) => Some(all[place]),
            Shown::Named(name) => self.atlas.find(name),
        });
        self.assets.pages(&self.path, &self.atlas.file, &pages_under(own), None).map(drop)
    }

    fn play(
        &self,
        animation: &SheetAnimation,
        all: &[&AtlasFrame],
        seconds_per_frame: f64,
        mut missing: Option<&mut Vec<String>>,
    ) -> Result<FrameAnimation> {
        self.prepare(animation, all)?;
        let steps = gather(animation.steps().map(|shown| {
            if let (Shown::Named(name), Some(missing)) = (shown, &mut missing)
                && self.holder(name)?.is_none()
            {
                missing.push(name.to_owned());
                return Ok(None);
            }
            let (frame, seconds) = self.frame(shown, all)?;
            Ok(Some(AnimationFrame::new(frame, seconds.unwrap_or(seconds_per_frame))))
        }))?;
        let played = FrameAnimation::from_timed(animation.name(), steps.into_iter().flatten());
        Ok(match animation.loops() {
            Some(loops) => played.with_loops(loops),
            None => played.looping(),
        })
    }

    /// A step's frame, and the time that its atlas gives it.
    fn frame(&self, shown: Shown<'_>, all: &[&AtlasFrame]) -> Result<(Frame, Option<f64>)> {
        let name = match shown {
            Shown::Place(place) => {
                return Ok((self.assets.frame_in(&self.path, &self.atlas, all[place])?, all[place].seconds));
            }
            Shown::Named(name) => name,
        };
        let (path, atlas) =
            self.holder(name)?.unwrap_or_else(|| (self.path.clone(), Arc::clone(&self.atlas)));
        let frame = atlas.find(name).ok_or_else(|| marionet_atlas::unknown_frame(&atlas.file, name))?;
        Ok((self.assets.frame_in(&path, &atlas, frame)?, frame.seconds))
    }

    /// This atlas if it has the frame, or else the first of its multi-pack that does.
    fn holder(&self, name: &str) -> Result<Option<(String, Arc<ParsedAtlas>)>> {
        if self.atlas.find(name).is_some() {
            return Ok(Some((self.path.clone(), Arc::clone(&self.atlas))));
        }
        for related in &self.atlas.file.related {
            self.assets.load().budget.work("its animations", 256)?;
            match self.assets.find(&path::beside(&self.path, related)) {
                Ok(Some(path)) => {
                    let atlas = self.assets.parsed_atlas(&path)?;
                    if atlas.find(name).is_some() {
                        return Ok(Some((path, atlas)));
                    }
                }
                Err(error) if error.kind() != ErrorKind::NotFound => return Err(error),
                _ => {}
            }
        }
        Ok(None)
    }
}
