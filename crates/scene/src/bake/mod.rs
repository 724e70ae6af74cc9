//! Baking: the pictures that a dressed character can show, gathered on one page.

mod compose;
mod spine;
mod texels;

use std::sync::Arc;

use glam::{Affine2, UVec2, Vec2};
use marionet_atlas::{PackOptions, pack_within};
use marionet_core::{
    AlphaMode, Budget, CancelToken, Filter, Image, Limits, Rect, Result, Texture, TextureData,
};
use marionet_skeleton::{Move, Piece, Relocation, Skeleton, cost, pieces, relocate};

pub use spine::SpineBake;
use texels::{Texels, charge_picture};

/// How a [`Baked`] or a [`SpineBake`] is made.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BakeOptions {
    /// The largest page. What does not fit goes on further pages. Default 4096×4096.
    pub max_size: UVec2,
    /// Whether each side of a page is a power of two. Default false.
    pub power_of_two: bool,
    /// Whether a [`SpineBake`]'s pages are premultiplied. By default they are for Spine 4.0 and
    /// later, whose atlases can say so.
    pub premultiplied: Option<bool>,
    /// Whether a [`SpineBake`] also keeps the pictures of skins that are not worn. Default false,
    /// which leaves those regions clear.
    pub all_skins: bool,
    /// Bounds on each picture and page, and on the memory and work of the whole bake.
    pub limits: Limits,
    /// Stops the bake.
    pub cancel: CancelToken,
}

impl Default for BakeOptions {
    fn default() -> Self {
        Self {
            max_size: UVec2::splat(4096),
            power_of_two: false,
            premultiplied: None,
            all_skins: false,
            limits: Limits::default(),
            cancel: CancelToken::new(),
        }
    }
}

impl BakeOptions {
    /// The budget of one bake, less what it takes to list the character's pictures.
    fn budget_for(&self, skeleton: &Skeleton) -> Result<Budget> {
        let budget = Budget::with_cancel(&self.limits, self.cancel.clone());
        cost::charge_inventory(skeleton, &budget).map_err(|error| error.in_file(skeleton.rig().name()))?;
        Ok(budget)
    }

    /// Pictures come with the texels that filtering reads round them, so they are packed as they are.
    fn packing(&self, premultiplied: bool) -> PackOptions {
        let mut options = PackOptions::default();
        (options.max_size, options.power_of_two) =
            (self.max_size.min(UVec2::splat(self.limits.texture_side)), self.power_of_two);
        (options.trim, options.rotate, options.padding) = (false, false, 1);
        (options.premultiplied, options.bleed) = (premultiplied, !premultiplied);
        options
    }
}

/// A page that holds just the pictures that one dressed character can show, so that it draws in one call.
///
/// It looks the same, and can still be changed: a picture that the page lacks is drawn from its own
/// texture. So is a texture that the host owns. Slots with different blend modes take a call each, and
/// pictures with different filters a page each. Clones share the page.
///
/// ```
/// # use marionet_core::{Color, DrawList, Image, Limits};
/// # use marionet_scene::{BakeOptions, Baked};
/// # use marionet_skeleton::{Rig, Skeleton};
/// # let json = br#"{"bones": [{"name": "root"}], "slots": [{"name": "hat", "bone": "root"}]}"#;
/// # let mut hero = Skeleton::new(Rig::from_bytes("hero.json", json, &Limits::default())?);
/// hero.overlay("hat", Image::filled(40, 20, Color::BLACK))?;
/// hero.overlay("hat", Image::filled(8, 8, Color::WHITE))?;
/// Baked::new(&hero, &BakeOptions::default())?.apply_to(&mut hero);
///
/// let mut list = DrawList::default();
/// hero.emit(&mut list, &Default::default());
/// assert_eq!(list.runs().len(), 1);
/// # Ok::<(), marionet_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Baked {
    pages: Vec<Texture>,
    relocation: Arc<Relocation>,
}

impl Baked {
    /// Gathers all that the worn skins, swaps and overlays of `skeleton` can show, in any animation.
    pub fn new(skeleton: &Skeleton, options: &BakeOptions) -> Result<Self> {
        let budget = options.budget_for(skeleton)?;
        let pieces = merged(pieces(skeleton), &budget)?;
        let (mut pages, mut moves) = (Vec::new(), Vec::new());
        for filter in [Filter::Linear, Filter::Nearest] {
            let alike = pieces.iter().filter(|piece| piece.texture.sampling().filter == filter);
            let copies: Vec<Excerpt<'_>> =
                alike.filter_map(|piece| Excerpt::new(piece, &budget)).collect::<Result<_>>()?;
            if copies.is_empty() {
                continue;
            }
            let pictures: Vec<_> =
                copies.iter().map(|copy| (copy.piece.texture.name(), &copy.image)).collect();
            let mut packing = options.packing(true);
            packing.allow_oversize = true;
            let (packed, first_page) = (pack_within(&pictures, &packing, &budget)?, pages.len());
            let has_mipmaps = copies.iter().any(|copy| copy.piece.texture.mipmaps());
            for image in packed.pages {
                let name = format!("{} (baked page {})", skeleton.rig().name(), pages.len() + 1);
                let data = TextureData::new(image, AlphaMode::Premultiplied);
                let page = if has_mipmaps {
                    budget.charge("its mipmaps", data.byte_size() as u64 / 3)?;
                    marionet_core::mipmapped_texture(name, data)
                } else {
                    Texture::new(name, data)
                };
                pages.push_mut(page).set_filter(filter);
            }
            for (copy, frame) in copies.iter().zip(&packed.atlas.frames) {
                moves.push(copy.moved_to(&pages[first_page + frame.page], frame.region.origin));
            }
        }
        Ok(Self { pages, relocation: Arc::new(Relocation(moves)) })
    }

    /// Makes `skeleton` draw from the page. Any number of characters can share it.
    /// [`Skeleton::undress`] lets go of it.
    pub fn apply_to(&self, skeleton: &mut Skeleton) {
        relocate(skeleton, Arc::clone(&self.relocation));
    }

    /// The page, or several if one was not enough.
    pub fn pages(&self) -> &[Texture] {
        &self.pages
    }
}

/// Joins pieces of one texture wherever that takes no more room than keeping them apart.
fn merged(pieces: Vec<Piece>, budget: &Budget) -> Result<Vec<Piece>> {
    let room = |area: Rect| area.size().element_product();
    // A mesh that tiles its texture many times over is better left where it is.
    let near_texture = Rect::new(-1.0, -1.0, 3.0, 3.0);
    let mut kept: Vec<Piece> = Vec::new();
    for piece in pieces.into_iter().filter(|piece| near_texture.union(piece.area) == near_texture) {
        budget.work("gathering its pictures", 2 * kept.len() as u64)?;
        let joins = |other: &&mut Piece| {
            (&other.texture, other.level) == (&piece.texture, piece.level)
                && room(other.area.union(piece.area)) <= room(other.area) + room(piece.area)
        };
        match kept.iter_mut().find(joins) {
            Some(other) => other.area = other.area.union(piece.area),
            None => kept.push(piece),
        }
    }
    Ok(kept)
}

/// The texels of a piece, with those that filtering reads round it.
struct Excerpt<'a> {
    piece: &'a Piece,
    image: Image,
    /// From the piece's texture coordinates to the image's pixels.
    to_image: Affine2,
}

impl<'a> Excerpt<'a> {
    /// `None` for a texture that the host owns.
    fn new(piece: &'a Piece, budget: &Budget) -> Option<Result<Self>> {
        const FILTER_REACH: f32 = 0.55;
        let texels = Texels::of(&piece.texture, piece.level)?;
        let corner = (piece.area.min * texels.size() - FILTER_REACH).floor();
        let size = ((piece.area.max * texels.size() + FILTER_REACH).ceil() - corner).as_uvec2();
        if let Err(error) = charge_picture(size, 2, budget) {
            return Some(Err(error.in_file(piece.texture.name())));
        }
        let image =
            Image::from_fn(size.x, size.y, |x, y| texels.at(corner.as_ivec2() + UVec2::new(x, y).as_ivec2()));
        Some(Ok(Self {
            piece,
            image,
            to_image: Affine2::from_translation(-corner) * Affine2::from_scale(texels.size()),
        }))
    }

    fn moved_to(&self, page: &Texture, origin: Vec2) -> Move {
        let to_page = Affine2::from_scale(page.size().as_vec2().recip()) * Affine2::from_translation(origin);
        self.piece.moved_to(page.clone(), to_page * self.to_image)
    }
}
