//! Pictures to pages.

pub(crate) mod clear_color;
mod layout;
mod max_rects;
mod options;
pub(crate) mod piece;

use std::collections::HashMap;

use glam::UVec2;
use marionet_core::{Budget, Error, Image, Limits, PixelRect, Region, Result, Turn};

use crate::{AtlasFile, AtlasFormat, AtlasFrame, AtlasPage};
#[cfg(feature = "repack")]
pub(crate) use layout::largest_page;
use layout::{Cell, Layout, Sheet, Spacing};
pub use options::PackOptions;
use piece::{Piece, Source};

/// The result of [`pack`].
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Packed {
    /// The pixels of each page.
    pub pages: Vec<Image>,
    /// A frame for each picture, in the order given. The pages have no file names yet.
    pub atlas: AtlasFile,
}

/// Packs named pictures onto as few and as small pages as it can find. Equal input gives equal output.
///
/// Pixels are copied as they are. Only the colour under the clear margins that are trimmed is lost.
///
/// ```
/// # use marionet_atlas::{PackOptions, cut_out, pack};
/// # use marionet_core::{Color, Image, Limits};
/// let (bar, dot) = (Image::filled(30, 4, Color::WHITE), Image::filled(4, 4, Color::BLACK));
/// let packed = pack(&[("bar", &bar), ("dot", &dot)], &PackOptions::default())?;
/// assert_eq!(cut_out(&packed.pages[0], &packed.atlas.frames[1].region, &Limits::default())?, dot);
/// # Ok::<(), marionet_core::Error>(())
/// ```
pub fn pack(pictures: &[(&str, &Image)], options: &PackOptions) -> Result<Packed> {
    let mut unlimited = Limits::default();
    unlimited.memory_bytes = u64::MAX;
    pack_within(pictures, options, &Budget::new(&unlimited))
}

/// As [`pack`], charging the search, the pages and the tracing to `budget`.
pub fn pack_within(pictures: &[(&str, &Image)], options: &PackOptions, budget: &Budget) -> Result<Packed> {
    let source = |&(name, picture)| Source { name, picture, may_trim: true, may_turn: true, has_rim: false };
    let sources: Vec<Source<'_>> = pictures.iter().map(source).collect();
    let (mut pages, places) = arrange(&sources, options, UVec2::ONE, budget)?;
    if options.bleed && !options.premultiplied {
        pages.iter_mut().for_each(clear_color::bleed);
    }
    let is_for_spine = options.turn == Turn::CounterClockwise;
    let mut atlas =
        AtlasFile::new(if is_for_spine { AtlasFormat::Spine } else { AtlasFormat::Plist { format: 3 } });
    atlas.pages.extend(pages.iter().map(|page| AtlasPage {
        size: Some(UVec2::new(page.width(), page.height())),
        premultiplied: (is_for_spine && options.premultiplied).then_some(true),
        claims_premultiplied: options.premultiplied,
        ..AtlasPage::named("")
    }));
    let frames =
        sources.iter().zip(places).map(|(source, (page, region))| AtlasFrame::new(source.name, page, region));
    atlas.frames.extend(frames);
    #[cfg(feature = "polygons")]
    add_meshes(&pages, &mut atlas.frames, options, budget)?;
    Ok(Packed { pages, atlas })
}

/// A picture's page, and its region there.
pub(crate) type Place = (usize, Region);

/// The pages, and the place of each source. Each starts on a `block` of texels, and the padding is whole blocks.
pub(crate) fn arrange(
    sources: &[Source<'_>],
    options: &PackOptions,
    block: UVec2,
    budget: &Budget,
) -> Result<(Vec<Image>, Vec<Place>)> {
    options.check()?;
    let pieces = map_all(sources, |source| Piece::new(source, options));
    let (distinct, shared) = share(&pieces, options);
    let in_blocks =
        |size: UVec2| UVec2::new(size.x.next_multiple_of(block.x), size.y.next_multiple_of(block.y));
    let [lead, padding, border] =
        [options.extrude, options.padding, options.border].map(|n| in_blocks(UVec2::splat(n)));
    let cell = |piece: &Piece<'_>| Cell {
        size: lead + in_blocks(piece.own_size().max(UVec2::ONE) + options.extrude) + padding,
        may_turn: options.rotate && piece.may_turn && block.x == block.y,
    };
    let cells: Vec<Cell> = distinct.iter().map(cell).collect();
    let mut layout = Layout::new(&cells, Spacing { padding, border }, options, budget);
    if let Some(at) = shared.iter().position(|&cell| !options.allow_oversize && !layout.fits(cells[cell])) {
        let (name, size, most) = (sources[at].name, pieces[at].own_size(), options.max_size);
        let cause =
            format!("{name:?} is {}×{}, too large for a page of {}×{}", size.x, size.y, most.x, most.y);
        return Err(Error::invalid_argument(cause).with_help("allow larger pages"));
    }

    // Rims hang over the edges of a page, and are cut off there.
    let overhang = distinct.iter().map(|piece| piece.rim).max().unwrap_or(0);
    let (mut pages, mut spots) = (Vec::new(), vec![(0, UVec2::ZERO, Turn::None); distinct.len()]);
    for Sheet { size, spots: on_sheet } in layout.sheets()? {
        budget.charge("the pages", 4 * u64::from(size.x) * u64::from(size.y))?;
        let mut page = Image::new(size.x + 2 * overhang, size.y + 2 * overhang);
        for (cell, spot) in on_sheet {
            let (piece, origin) = (&distinct[cell], spot.corner + border + lead);
            let turn = if spot.is_turned { options.turn } else { Turn::None };
            piece.draw(&mut page, origin + overhang - piece.rim, turn, options.extrude);
            spots[cell] = (pages.len(), origin, turn);
        }
        pages.push(if overhang == 0 {
            page
        } else {
            page.crop(PixelRect::new(overhang, overhang, size.x, size.y))
        });
    }
    let place = |(piece, cell): (&Piece<'_>, usize)| {
        let (page, origin, turn) = spots[cell];
        let whole = UVec2::new(piece.picture.width(), piece.picture.height()).as_vec2();
        let mut region = Region::default().turned(turn).trimmed((piece.corner + piece.rim).as_vec2(), whole);
        (region.origin, region.size) = (origin.as_vec2(), piece.own_size().as_vec2());
        (page, region)
    };
    Ok((pages, pieces.iter().zip(shared).map(place).collect()))
}

/// The pieces that need room of their own, and for each piece which of those it uses.
fn share<'a>(pieces: &[Piece<'a>], options: &PackOptions) -> (Vec<Piece<'a>>, Vec<usize>) {
    let (mut distinct, mut seen) = (Vec::new(), HashMap::new());
    let place_of = |piece: &Piece<'a>| {
        let fresh = distinct.len();
        let place = if options.share_duplicates { *seen.entry(*piece).or_insert(fresh) } else { fresh };
        distinct.extend((place == fresh).then_some(*piece));
        place
    };
    let shared = pieces.iter().map(place_of).collect();
    (distinct, shared)
}

#[cfg(feature = "polygons")]
pub(crate) fn add_meshes(
    pages: &[Image],
    frames: &mut [AtlasFrame],
    options: &PackOptions,
    budget: &Budget,
) -> Result<()> {
    const STEPS_PER_VERTEX: u64 = 1000;
    let Some(mut tracing) = options.polygons else { return Ok(()) };
    tracing.whole_pixels = true;
    let trace = |AtlasFrame { page, region, .. }: &AtlasFrame| -> Result<_> {
        if region.mesh.is_some() {
            return Ok(region.mesh.clone());
        }
        budget.work("tracing the frames", region.size.as_dvec2().element_product() as u64)?;
        let outline = marionet_outline::trace_region(&pages[*page], region, &tracing)?;
        budget.work("tracing the frames", STEPS_PER_VERTEX * outline.vertices().len() as u64)?;
        Ok((!outline.indices().is_empty()).then(|| outline.to_mesh(region).into()))
    };
    for (mesh, frame) in map_all(frames, trace).into_iter().zip(frames) {
        frame.region.mesh = mesh?;
    }
    Ok(())
}

fn map_all<'a, T: Sync, U: Send>(items: &'a [T], map: impl Fn(&'a T) -> U + Send + Sync) -> Vec<U> {
    // Waking threads takes longer than a character's few dozen parts do.
    #[cfg(feature = "threads")]
    if items.len() > 64 {
        use rayon::prelude::*;
        return items.par_iter().map(map).collect();
    }
    items.iter().map(map).collect()
}
