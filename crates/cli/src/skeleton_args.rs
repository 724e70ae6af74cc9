//! The options that load and dress a skeleton given on the command line.

use std::sync::Arc;

use marionet::{Assets, Error, ErrorKind, Fit, Placing, Result, Rig, RigOptions, Skeleton, Swap};

use crate::console;
use crate::placing_args::PlacingArgs;

#[derive(Clone, Debug, Default, PartialEq, clap::Args)]
#[command(next_help_heading = "For a skeleton")]
pub(crate) struct SkeletonArgs {
    /// Its atlas [default: found beside it]
    #[arg(long, value_name = "FILE")]
    pub(crate) atlas: Option<String>,
    /// A skin to wear; may repeat, and later ones win
    #[arg(long = "skin", value_name = "NAME")]
    pub(crate) skins: Vec<String>,
    /// An outfit file to wear
    #[arg(long, value_name = "FILE")]
    pub(crate) outfit: Option<String>,
    /// Replace a slot's picture with a file or ATLAS#FRAME; may repeat. SLOT:ATTACHMENT replaces only that one
    #[arg(long = "swap", value_name = "SLOT=PICTURE", value_parser = parse_swap)]
    pub(crate) swaps: Vec<(String, String)>,
    /// How a swapped picture is sized: contain, cover, stretch or natural [default: contain]
    #[arg(long, value_name = "FIT")]
    pub(crate) fit: Option<Fit>,
    #[command(flatten)]
    pub(crate) placing: PlacingArgs,
    #[command(flatten)]
    pub(crate) rig: RigArgs,
}

/// How a rig is loaded, besides from which atlas.
#[derive(Clone, Debug, Default, PartialEq, clap::Args)]
pub(crate) struct RigArgs {
    /// Whether its pages are premultiplied [default: as the atlas, its name or its pixels say]
    #[arg(long, value_name = "BOOL")]
    premultiplied_alpha: Option<bool>,
    /// Draw the rest when regions or pages are missing
    #[arg(long)]
    allow_missing: bool,
}

fn parse_swap(text: &str) -> Result<(String, String), &'static str> {
    let parts = text.split_once('=').filter(|(slot, picture)| !slot.is_empty() && !picture.is_empty());
    parts
        .map(|(slot, picture)| (slot.to_owned(), picture.to_owned()))
        .ok_or("write SLOT=PICTURE, as in weapon=axe.png")
}

impl RigArgs {
    fn options(&self, atlas: Option<&str>) -> RigOptions {
        let mut options = RigOptions::default();
        options.atlas = atlas.map(String::from);
        options.premultiplied_alpha = self.premultiplied_alpha;
        options.allow_missing = self.allow_missing;
        options
    }

    /// Loads the rig, and warns of what is missing or odd in it.
    pub(crate) fn load(&self, assets: &Assets, atlas: Option<&str>, path: &str) -> Result<Arc<Rig>> {
        let rig = assets.rig_with(path, &self.options(atlas))?;
        warn_of_oddities(&rig);
        let missing = rig.missing_regions();
        if !missing.is_empty() {
            console::warn(&format!("{}: drawn without {}", rig.name(), missing.join(", ")));
        }
        Ok(rig)
    }
}

impl SkeletonArgs {
    pub(crate) fn rig_options(&self) -> RigOptions {
        self.rig.options(self.atlas.as_deref())
    }

    pub(crate) fn rig(&self, assets: &Assets, path: &str) -> Result<Arc<Rig>> {
        self.rig.load(assets, self.atlas.as_deref(), path)
    }

    /// How each of the swaps is placed.
    pub(crate) fn placing(&self) -> Placing {
        let mut placing = self.placing.placing();
        placing.fit = self.fit.unwrap_or_default();
        placing
    }

    /// A skeleton in these skins, outfit and swaps.
    pub(crate) fn dressed(&self, assets: &Assets, rig: &Arc<Rig>) -> Result<Skeleton> {
        let mut skeleton = Skeleton::new(Arc::clone(rig));
        self.dress(assets, &mut skeleton).map_err(|error| point_to_inspect(error, rig))?;
        skeleton.dress_warnings().iter().for_each(|warning| console::warn(warning));
        Ok(skeleton)
    }

    pub(crate) fn warn_of_idle_fit(&self) {
        if self.fit.is_some() && self.swaps.is_empty() {
            console::warn("--fit does nothing without --swap; in an outfit, each swap has its own `fit`");
        }
        for flag in self.placing.given().filter(|_| self.swaps.is_empty()) {
            console::warn(&format!(
                "{flag} does nothing without --swap; in an outfit, each swap has its own"
            ));
        }
    }

    /// Whether any option changes what the skeleton's pictures are.
    pub(crate) fn changes_pictures(&self) -> bool {
        self.outfit.is_some() || !self.swaps.is_empty()
    }

    fn dress(&self, assets: &Assets, skeleton: &mut Skeleton) -> Result<()> {
        if !self.skins.is_empty() {
            skeleton.set_skins(&self.skins)?;
        }
        if let Some(outfit) = &self.outfit {
            assets.dress(skeleton, outfit)?;
        }
        for (target, picture) in &self.swaps {
            let swap = Swap::new(assets.picture(picture)?).with_placing(self.placing());
            // A slot's own name may hold a colon.
            match target.split_once(':').filter(|_| skeleton.rig().slot(target.as_str()).is_err()) {
                Some((slot, attachment)) => skeleton.swap(slot, swap.attachment(attachment))?,
                None => skeleton.swap(target.as_str(), swap)?,
            }
        }
        Ok(())
    }
}

pub(crate) fn warn_of_oddities(rig: &Rig) {
    rig.warnings().iter().for_each(|warning| console::warn(&format!("{}: {warning}", rig.name())));
}

/// Adds to a wrong name's error where all the names are listed.
pub(crate) fn point_to_inspect(error: Error, rig: &Rig) -> Error {
    let is_of_rig =
        error.kind() == ErrorKind::UnknownName && error.file().is_none_or(|file| file == rig.name());
    if is_of_rig {
        error.with_help(format!("`marionet inspect {}` lists them all", rig.name()))
    } else {
        error
    }
}
