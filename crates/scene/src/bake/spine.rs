//! A dressed character as an atlas that any Spine runtime loads with the untouched skeleton file.

use std::collections::BTreeMap;

use glam::Vec2;
use marionet_atlas::{AtlasFile, pack_within, write_spine};
use marionet_core::{Budget, Error, Filter, Image, Region, Result};
use marionet_skeleton::{RegionUse, Skeleton};

use super::BakeOptions;
use super::compose::{MeshNeeds, RIM, Tile};

/// An atlas that gives a character's present look to its untouched skeleton file, in any Spine runtime.
///
/// Swaps, overlays, dyes and hidden slots are painted into the regions that the file names. Where
/// that cannot be done, the region keeps its old picture, and [`omissions`](Self::omissions) says so.
#[derive(Clone, Debug)]
pub struct SpineBake {
    atlas: String,
    pages: Vec<(String, Image)>,
    skins: Vec<String>,
    omissions: Vec<String>,
}

impl SpineBake {
    /// Bakes what `skeleton` wears. The pages are called `{page_stem}.png`, `{page_stem}_2.png` and so on.
    ///
    /// # Errors
    ///
    /// If a picture is larger than [`BakeOptions::max_size`], an atlas cannot hold a region's name,
    /// or all pictures are in skins that are neither worn nor asked for.
    pub fn new(skeleton: &Skeleton, page_stem: &str, options: &BakeOptions) -> Result<Self> {
        let budget = options.budget_for(skeleton)?;
        let (costume, rig) = (marionet_skeleton::costume(skeleton), skeleton.rig());
        if !options.all_skins && !costume.uses.is_empty() && !costume.uses.iter().any(|user| user.is_worn) {
            let refusal =
                Error::invalid_argument("it shows nothing without a skin, so the atlas would be empty");
            return Err(refusal.with_help("put on a skin, or bake all skins"));
        }
        let mut omissions = costume.omissions;
        let mut regions: BTreeMap<&str, Vec<&RegionUse>> = BTreeMap::new();
        costume.uses.iter().for_each(|user| regions.entry(&user.region).or_default().push(user));
        let mut tiles = Vec::new();
        for (name, uses) in &regions {
            tiles.push(
                tile(uses, options, &budget, &mut omissions)
                    .map_err(|error| error.at(format!("region {name:?}")).in_file(rig.name()))?,
            );
        }
        omissions.sort_unstable();
        omissions.dedup();

        let can_state_alpha = !rig.version().starts_with(['1', '2', '3']);
        let premultiplied = options.premultiplied.unwrap_or(can_state_alpha);
        if !premultiplied {
            tiles.iter_mut().for_each(|tile| tile.image = std::mem::take(&mut tile.image).unpremultiplied());
        }
        let pictures: Vec<_> = regions.keys().copied().zip(tiles.iter().map(|tile| &tile.image)).collect();
        let packed = pack_within(&pictures, &options.packing(premultiplied), &budget)?;
        let textures = rig.textures();
        let is_pixel_art =
            !textures.is_empty() && textures.iter().all(|page| page.sampling().filter == Filter::Nearest);
        let mut atlas = without_rims(packed.atlas, &tiles);
        for (number, page) in (1..).zip(&mut atlas.pages) {
            page.file =
                if number == 1 { format!("{page_stem}.png") } else { format!("{page_stem}_{number}.png") };
            (page.premultiplied, page.claims_premultiplied) =
                (can_state_alpha.then_some(premultiplied), false);
            page.sampling.filter = if is_pixel_art { Filter::Nearest } else { Filter::Linear };
        }
        let pages = atlas.pages.iter().map(|page| page.file.clone()).zip(packed.pages).collect();
        Ok(Self { atlas: write_spine(&atlas)?, pages, skins: costume.skins, omissions })
    }

    /// The text of the `.atlas` file.
    pub fn atlas(&self) -> &str {
        &self.atlas
    }

    /// Each page's file name and pixels. Save them as they are, beside the atlas.
    pub fn pages(&self) -> &[(String, Image)] {
        &self.pages
    }

    /// The skins that the other runtime must put on, in this order. An atlas cannot choose them.
    pub fn skins(&self) -> &[String] {
        &self.skins
    }

    /// What the atlas could not express, a sentence each. Empty if it gives the whole look.
    pub fn omissions(&self) -> &[String] {
        &self.omissions
    }
}

fn without_rims(mut atlas: AtlasFile, tiles: &[Tile]) -> AtlasFile {
    for (frame, Tile { kept, source_size, .. }) in atlas.frames.iter_mut().zip(tiles) {
        let (Vec2 { x, y }, size) = (frame.region.origin + RIM, kept.size());
        frame.region = Region::new(x, y, size.x, size.y).trimmed(kept.min, *source_size);
    }
    atlas
}

/// The one picture that serves all `uses` of a region.
fn tile(
    uses: &[&RegionUse],
    options: &BakeOptions,
    budget: &Budget,
    omissions: &mut Vec<String>,
) -> Result<Tile> {
    let meshes = MeshNeeds {
        reach: uses.iter().filter_map(|user| user.reach).reduce(|all, more| all.union(more)),
        ignores_trim: uses.iter().any(|user| user.ignores_trim),
    };
    let mut worn: Vec<&RegionUse> = uses.iter().copied().filter(|user| user.is_worn).collect();
    match (worn.is_empty(), options.all_skins) {
        (true, false) => return Ok(Tile::clear()),
        // Swaps outlast a change of skin.
        (true, true) => worn = uses.to_vec(),
        (false, _) => {}
    }
    let host_owned = |user: &RegionUse| {
        format!("slot {:?} shows a texture that the host owns, whose pixels are unknown", user.slot)
    };
    let mut dressed = Vec::new();
    for user in &worn {
        let tile = user
            .layers
            .as_ref()
            .map(|layers| Tile::composed(layers, user.dye, meshes, (&options.limits, budget)));
        omissions.extend(matches!(tile, Some(None)).then(|| host_owned(user)));
        dressed.push(tile.flatten().transpose()?);
    }
    if let Some(other) = dressed.iter().position(|tile| *tile != dressed[0]) {
        let (region, first, second) = (&worn[0].region, &worn[0].slot, &worn[other].slot);
        let users = if first == second {
            format!("two attachments of slot {first:?}")
        } else {
            format!("slots {first:?} and {second:?}")
        };
        omissions.push(format!("{users} share the region {region:?} but are dressed differently"));
    } else if let Some(tile) = dressed.pop().flatten() {
        return Ok(tile);
    }
    let Some(original) = &uses[0].original else { return Ok(Tile::clear()) };
    Tile::copied(original, meshes, (&options.limits, budget)).unwrap_or_else(|| {
        omissions.push(host_owned(uses[0]));
        Ok(Tile::clear())
    })
}
