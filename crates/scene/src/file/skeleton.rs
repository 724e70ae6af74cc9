//! The skeletons of a scene file.

use marionet_core::{Result, gather};
use marionet_json::Value;
use marionet_skeleton::{Skeleton, read_outfit, read_swap};
use serde::Deserialize;

use super::Reader;
use crate::{RigOptions, path};

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct SkeletonKeys<'a> {
    #[serde(borrow)]
    atlas: Option<Value<'a>>,
    premultiplied_alpha: Option<bool>,
    allow_missing: bool,
    skins: Option<Value<'a>>,
    animation: Option<Value<'a>>,
    r#loop: Option<Value<'a>>,
    time: Option<Value<'a>>,
    speed: Option<f32>,
    outfit: Option<Value<'a>>,
    swap: Vec<Value<'a>>,
}

impl Reader<'_> {
    pub(super) fn skeleton(&self, keys: SkeletonKeys<'_>, file: Value<'_>) -> Result<Skeleton> {
        let mut options = RigOptions::default();
        options.atlas = keys.atlas.map(|atlas| self.path_of(atlas)).transpose()?;
        options.premultiplied_alpha = keys.premultiplied_alpha;
        options.allow_missing = keys.allow_missing;
        options.without_pixels = self.without_pixels;
        let mut skeleton =
            Skeleton::new(self.named_by(file, self.assets.rig_with(&self.path_of(file)?, &options))?);
        if let Some(skins) = keys.skins {
            let names: Vec<String> = skins.read()?;
            self.named_by(skins, skeleton.set_skins(names.iter().map(String::as_str)))?;
        }
        if let Some(outfit) = keys.outfit {
            self.named_by(outfit, self.wear(&mut skeleton, outfit))?;
        }
        gather(keys.swap.into_iter().map(|swap| self.swap(&mut skeleton, swap)))?;
        if let Some(animation) = keys.animation {
            let looping = keys.r#loop.map_or(Ok(true), Value::read)?;
            self.named_by(animation, skeleton.play(&*animation.text()?))?.set_looping(looping);
        }
        match keys.time {
            Some(time) => {
                let seconds = f64::from(time.read::<f32>()?);
                time.check(self.assets.limits().check_seconds(seconds))?;
                skeleton.fast_forward(seconds);
            }
            None => skeleton.advance(0.0),
        }
        skeleton.set_speed(keys.speed.unwrap_or(1.0).into());
        Ok(skeleton)
    }

    /// The path of an outfit file, or an outfit written in place.
    fn wear(&self, skeleton: &mut Skeleton, outfit: Value<'_>) -> Result<()> {
        if outfit.is_object() {
            let pictures = |key: &str| self.assets.picture_from(path::folder(&self.path), key);
            return skeleton.wear(&read_outfit(outfit)?, &pictures);
        }
        self.assets.dress(skeleton, &self.path_of(outfit)?)
    }

    fn swap(&self, skeleton: &mut Skeleton, entry: Value<'_>) -> Result<()> {
        let (slot, swap) = read_swap(&entry.object()?, &["image", "frame"], |key, value| {
            let (name, folder) = (value.text()?, path::folder(&self.path));
            self.named_by(
                value,
                if key == "frame" {
                    self.assets.frame(&name)
                } else {
                    self.assets.file_picture(&[folder], &name)
                },
            )
        })?;
        self.named_by(entry, skeleton.swap(slot.as_str(), swap))
    }
}
