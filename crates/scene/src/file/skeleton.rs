//! The skeletons of a scene file.

use marionet_assets::{AssetFiles, RigOptions, path};
use marionet_core::{Result, gather};
use marionet_json::Value;
use marionet_skeleton::{Pictures, Skeleton, WithLenders, cost, read_outfit, read_swap, wear_within};
use serde::Deserialize;

use super::Reader;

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
    pub(super) fn skeleton(&mut self, keys: SkeletonKeys<'_>, file: Value<'_>) -> Result<Skeleton> {
        let mut options = RigOptions::default();
        options.atlas = keys.atlas.map(|atlas| self.path_of(atlas)).transpose()?;
        options.premultiplied_alpha = keys.premultiplied_alpha;
        options.allow_missing = keys.allow_missing;
        options.without_pixels = self.without_pixels;
        let rig = self.named_by(file, self.assets.rig_with(&self.path_of(file)?, &options))?;
        if !rig.warnings().is_empty() && self.odd_rigs.insert(rig.name().to_owned()) {
            rig.warnings().iter().for_each(|warning| self.warn(file, warning));
        }
        let names: Vec<String> = keys.skins.map_or(Ok(Vec::new()), Value::read)?;
        file.check(cost::charge_character(&rig, names.iter().map(String::as_str), self.budget))?;
        let mut skeleton = Skeleton::new(rig);
        if let Some(skins) = keys.skins {
            self.named_by(skins, skeleton.set_skins(names.iter().map(String::as_str)))?;
        }
        if let Some(outfit) = keys.outfit {
            self.named_by(outfit, self.wear(&mut skeleton, outfit))?;
        }
        gather(keys.swap.into_iter().map(|swap| self.swap(&mut skeleton, swap)))?;
        skeleton.dress_warnings().iter().for_each(|warning| self.warn(file, warning));
        if let Some(animation) = keys.animation {
            let looping = keys.r#loop.map_or(Ok(true), Value::read)?;
            self.named_by(animation, skeleton.play(&*animation.text()?))?.set_looping(looping);
        }
        match keys.time {
            Some(time) => {
                let seconds = f64::from(time.read::<f32>()?);
                time.check(self.assets.limits().check_seconds(seconds))?;
                let steps = cost::fast_forward_work(&skeleton, seconds);
                time.check(self.budget.work("stepping through that time", steps))?;
                cost::fast_forward_until_cancelled(&mut skeleton, seconds, self.budget)?;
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
            let beside = |file: &str| path::beside(&self.path, file);
            let lenders = |rig: &str, atlas: Option<&str>| {
                self.assets.lender(&beside(rig), atlas.map(beside).as_deref())
            };
            return wear_within(
                skeleton,
                &read_outfit(outfit)?,
                &WithLenders(pictures, lenders),
                self.budget,
            );
        }
        self.assets.dress(skeleton, &self.path_of(outfit)?)
    }

    fn swap(&self, skeleton: &mut Skeleton, entry: Value<'_>) -> Result<()> {
        let (slot, swap) = read_swap(&entry.object()?, &["image", "frame"], |key, value| {
            let (name, folder) = (value.text()?, path::folder(&self.path));
            let picture = if key == "frame" {
                self.assets.frame(&name)
            } else {
                self.assets.file_picture(&[folder], &name)
            };
            self.named_by(value, picture)
        })?;
        entry.check(self.assets.charge_swapped(swap.picture()))?;
        entry.check(cost::charge_swap(skeleton.rig(), &slot, &swap, self.budget))?;
        self.named_by(entry, skeleton.swap(slot.as_str(), swap))
    }
}
