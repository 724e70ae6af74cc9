//! The skeletons of a scene file.

use marionet_core::json::Value;
use marionet_core::{Error, Result};
use marionet_skeleton::{Outfit, Skeleton, Swap};

use super::{Reader, keys};
use crate::RigOptions;
use crate::path;

impl Reader<'_> {
    pub(super) fn skeleton(&self, node: Value<'_>, file: Value<'_>) -> Result<Skeleton> {
        let mut options = RigOptions::default();
        options.atlas = node.get("atlas").map(|atlas| self.path_of(atlas)).transpose()?;
        options.premultiplied_alpha = node.get("premultiplied_alpha").map(Value::flag).transpose()?;
        options.allow_missing = node.flag_or("allow_missing", false)?;
        options.without_pixels = self.without_pixels;
        let mut skeleton =
            Skeleton::new(self.named_by(file, self.assets.rig_with(&self.path_of(file)?, &options))?);
        if let Some(skins) = node.get("skins") {
            let names = skins.items()?.map(Value::text).collect::<Result<Vec<_>>>()?;
            self.named_by(skins, skeleton.set_skins(names))?;
        }
        if let Some(outfit) = node.get("outfit") {
            self.named_by(outfit, self.wear(&mut skeleton, outfit))?;
        }
        for swap in node.items_of("swap")? {
            self.swap(&mut skeleton, swap.object()?)?;
        }
        if let Some(animation) = node.get("animation") {
            let looping = node.flag_or("loop", true)?;
            self.named_by(animation, skeleton.play(animation.text()?))?.set_looping(looping);
        }
        match node.get("time") {
            Some(time) => {
                let seconds = f64::from(time.number()?);
                time.check(self.assets.limits().check_seconds(seconds))?;
                skeleton.fast_forward(seconds);
            }
            None => skeleton.advance(0.0),
        }
        skeleton.set_speed(node.number_or("speed", 1.0)?.into());
        Ok(skeleton)
    }

    /// The path of an outfit file, or an outfit written in place.
    fn wear(&self, skeleton: &mut Skeleton, outfit: Value<'_>) -> Result<()> {
        if outfit.is_object() {
            let pictures = |key: &str| self.assets.picture_from(path::folder(&self.path), key);
            return skeleton.wear(&Outfit::from_json(outfit)?, &pictures);
        }
        self.assets.dress(skeleton, &self.path_of(outfit)?)
    }

    fn swap(&self, skeleton: &mut Skeleton, swap: Value<'_>) -> Result<()> {
        swap.only_keys(keys::SWAP)?;
        let slot = swap.require("slot")?;
        let picture = match (swap.get("image"), swap.get("frame")) {
            (Some(image), None) => {
                self.named_by(image, self.assets.file_picture(&[path::folder(&self.path)], image.text()?))?
            }
            (None, Some(frame)) => self.named_by(frame, self.assets.frame(frame.text()?))?,
            _ => return Err(swap.blame(Error::malformed("a swap needs either \"image\" or \"frame\""))),
        };
        self.named_by(swap, skeleton.swap(slot.text()?, Swap::new(picture).with_json(swap)?))
    }
}
