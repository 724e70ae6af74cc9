//! Atlases for Bevy's own sprites.
//!
//! A Bevy sprite is an upright rectangle of an image, with straight alpha. So frames that were trimmed, turned
//! or cut to polygons are restored and laid out again, and anchors, flips, sizes and slices then need no help.

use bevy::asset::io::Reader;
use bevy::asset::{AssetLoader, LoadContext, RenderAssetUsages};
use bevy::image::ImageSampler;
use bevy::prelude::{Asset, Handle, Rect, Sprite, TypePath, UVec2, Vec2, warn};
use bevy::render::render_resource::{Extent3d, TextureDimension, TextureFormat};
use bevy::sprite::Anchor;
use marionet::draw::cut_out;
use marionet::{
    AlphaMode, Assets, Color, Error, ErrorKind, Filter, Frame, Image, Limits, Region, Result, Texture,
};

use super::atlas::load_frames;
use super::files::Files;

/// The most that WebGL 2 promises. A larger frame gets a page of its own.
const PAGE_SIDE: u32 = 2048;
/// Each frame's edge is repeated this far, so that filtering reaches no neighbour.
const RIM: u32 = 1;

/// A plist, JSON or Spine atlas, laid out for Bevy's sprites. [`SheetFrame`](crate::SheetFrame) shows its frames.
#[derive(Asset, TypePath, Debug)]
pub struct SpriteSheet {
    path: String,
    /// Each frame's texture stands for a page, whose number is its host id.
    frames: Assets,
    #[dependency]
    pages: Vec<Handle<bevy::image::Image>>,
}

impl SpriteSheet {
    /// The names of its frames, sorted.
    pub fn frame_names(&self) -> impl Iterator<Item = &str> {
        self.frames.frame_names()
    }

    /// A sprite of one frame, upright and at its size before trimming. Its `image` and `rect` suit UI nodes too.
    ///
    /// # Errors
    ///
    /// A wrong name lists the nearest ones.
    pub fn sprite(&self, name: &str) -> Result<Sprite> {
        self.sprite_and_anchor(name).map(|(sprite, _)| sprite)
    }

    pub(crate) fn sprite_and_anchor(&self, name: &str) -> Result<(Sprite, Option<Anchor>)> {
        let frame = self.frames.frame(name).map_err(|error| error.in_file(&self.path))?;
        let page = frame.texture().data().host_id().unwrap_or_default() as usize;
        let area = frame.region().page_rect();
        let rect = Some(Rect::new(area.min.x, area.min.y, area.max.x, area.max.y));
        let anchor = frame.region().anchor.map(|anchor| Anchor(Vec2::from(anchor.to_array()) - 0.5));
        Ok((Sprite { rect, ..Sprite::from_image(self.pages[page].clone()) }, anchor))
    }
}

#[derive(TypePath)]
pub(super) struct SheetLoader(pub(super) Files);

impl AssetLoader for SheetLoader {
    type Asset = SpriteSheet;
    type Settings = ();
    type Error = Error;

    async fn load(
        &self,
        reader: &mut dyn Reader,
        (): &(),
        context: &mut LoadContext<'_>,
    ) -> Result<SpriteSheet> {
        let (mut frames, warnings) = self.0.load(reader, context, load_frames).await?;
        let path = context.path().to_string();
        warnings.iter().for_each(|warning| warn!("{path}: {warning}"));
        let pages = lay_out(&mut frames).map_err(|error| error.in_file(&path))?;
        let add = |(number, page)| context.add_labeled_asset(format!("Page{number}"), page);
        Ok(SpriteSheet { path, frames, pages: pages.into_iter().enumerate().map(add).collect() })
    }

    fn extensions(&self) -> &[&str] {
        &["plist"]
    }
}

/// Makes the new pages, and points every frame's name at its place there.
fn lay_out(assets: &mut Assets) -> Result<Vec<bevy::image::Image>> {
    let limits = assets.limits().clone();
    let named = assets.frame_names().map(|name| Ok((name.to_owned(), assets.frame(name)?)));
    let mut frames = named.collect::<Result<Vec<_>>>()?;
    frames.sort_by(|(_, a), (_, b)| b.size().y.total_cmp(&a.size().y));
    let is_pixel_art = frames.iter().all(|(_, frame)| frame.texture().sampling().filter == Filter::Nearest);

    let mut shelves = Shelves::default();
    let place = |(name, frame): &(String, Frame)| {
        let size = UVec2::from(frame.size().round().as_uvec2().to_array());
        limits.check_texture(size.x, size.y).map_err(|error| error.at(format!("frame {name:?}")))?;
        Ok(shelves.place(size + 2 * RIM))
    };
    let places = frames.iter().map(place).collect::<Result<Vec<_>>>()?;
    let bytes: u64 = shelves.pages.iter().map(|size| 4 * size.as_u64vec2().element_product()).sum();
    if bytes > limits.memory_bytes {
        let cause =
            format!("untrimmed, its frames take {bytes} bytes, which is over the limit `memory_bytes`");
        return Err(Error::new(ErrorKind::LimitExceeded, cause));
    }

    let mut pages: Vec<_> = shelves.pages.iter().map(|size| Image::new(size.x, size.y)).collect();
    for ((name, frame), (number, corner)) in frames.iter().zip(places) {
        let (picture, page) = (restored(frame, &limits)?, &mut pages[number]);
        paste_with_rim(&picture, page, corner);
        let [origin, size] =
            [corner + RIM, UVec2::new(picture.width(), picture.height())].map(|v| v.as_vec2());
        let mut region = Region::new(origin.x, origin.y, size.x, size.y);
        region.anchor = frame.region().anchor;
        let stand_in = Texture::external("", number as u64, page.width(), page.height(), AlphaMode::Straight);
        assets.add_frame(name, Frame::new(name, stand_in, region));
    }
    assets.remove_all_textures();
    Ok(pages.into_iter().map(|page| to_bevy(page, is_pixel_art)).collect())
}

/// Rows of rectangles, which come tallest first.
#[derive(Default)]
struct Shelves {
    /// How much of each is used.
    pages: Vec<UVec2>,
    next: UVec2,
}

impl Shelves {
    /// The page's number, and the top left corner there.
    fn place(&mut self, size: UVec2) -> (usize, UVec2) {
        if self.next.x + size.x > PAGE_SIDE {
            self.next = UVec2::new(0, self.pages.last().map_or(0, |used| used.y));
        }
        if self.pages.is_empty() || self.next.y + size.y > PAGE_SIDE {
            self.pages.push(UVec2::ZERO);
            self.next = UVec2::ZERO;
        }
        let (page, corner) = (self.pages.len() - 1, self.next);
        self.pages[page] = self.pages[page].max(corner + size);
        self.next.x += size.x;
        (page, corner)
    }
}

/// The frame's picture as it was before packing, with straight alpha.
fn restored(frame: &Frame, limits: &Limits) -> Result<Image> {
    let page = frame.texture().data();
    let picture = cut_out(&page.levels()[0], frame.region(), limits)?;
    Ok(if page.alpha_mode() == AlphaMode::Premultiplied { picture.unpremultiplied() } else { picture })
}

fn paste_with_rim(picture: &Image, page: &mut Image, corner: UVec2) {
    let (width, height) = (picture.width(), picture.height());
    if width == 0 || height == 0 {
        return;
    }
    for y in 0..height + 2 * RIM {
        let row = &mut page.row_mut(corner.y + y)[corner.x as usize..];
        for (x, pixel) in (0..width + 2 * RIM).zip(row) {
            *pixel =
                bled(picture, x.saturating_sub(RIM).min(width - 1), y.saturating_sub(RIM).min(height - 1));
        }
    }
}

/// A clear pixel takes a neighbour's colour, since Bevy filters straight texels and black would darken the edge.
fn bled(picture: &Image, x: u32, y: u32) -> Color {
    const NEAREST_FIRST: [(i32, i32); 9] =
        [(0, 0), (-1, 0), (1, 0), (0, -1), (0, 1), (-1, -1), (1, -1), (-1, 1), (1, 1)];
    for (right, down) in NEAREST_FIRST {
        if let Some(near) = picture.pixel(x.wrapping_add_signed(right), y.wrapping_add_signed(down))
            && near.a > 0
        {
            return if (right, down) == (0, 0) { near } else { Color::rgba(near.r, near.g, near.b, 0) };
        }
    }
    Color::TRANSPARENT
}

fn to_bevy(page: Image, is_pixel_art: bool) -> bevy::image::Image {
    let size = Extent3d { width: page.width(), height: page.height(), depth_or_array_layers: 1 };
    let (format, usage) = (TextureFormat::Rgba8UnormSrgb, RenderAssetUsages::default());
    let sampler = if is_pixel_art { ImageSampler::nearest() } else { ImageSampler::Default };
    let image = bevy::image::Image::new(size, TextureDimension::D2, page.into_bytes(), format, usage);
    bevy::image::Image { sampler, ..image }
}
