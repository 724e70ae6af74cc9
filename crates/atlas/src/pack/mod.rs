//! Pictures to pages.

mod layout;
mod max_rects;
mod options;
mod piece;

use std::collections::HashMap;

use glam::UVec2;
use marionet_core::{Budget, Error, Image, Limits, Region, Result, Turn};

use crate::{AtlasFile, AtlasFormat, AtlasFrame, AtlasPage};
use layout::Layout;
pub use options::PackOptions;
use piece::{Piece, bleed};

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
    options.check()?;
    let pieces = map_all(pictures, |(_, picture)| Piece::new(picture, options));
    let (distinct, shared) = share(&pieces, options);
    let spacing = 2 * options.extrude + options.padding;
    let cells: Vec<UVec2> = distinct.iter().map(|piece| piece.size.max(UVec2::ONE) + spacing).collect();
    let mut layout = Layout::new(&cells, options, budget);
    if let Some(at) = shared.iter().position(|&cell| !options.allow_oversize && !layout.fits(cells[cell])) {
        let (name, size, most) = (pictures[at].0, pieces[at].size, options.max_size);
        let cause =
            format!("{name:?} is {}×{}, too large for a page of {}×{}", size.x, size.y, most.x, most.y);
        return Err(Error::invalid_argument(cause).with_help("allow larger pages"));
    }

    let is_for_spine = options.turn == Turn::CounterClockwise;
    let format = if is_for_spine { AtlasFormat::Spine } else { AtlasFormat::Plist { format: 3 } };
    let mut packed = Packed { pages: Vec::new(), atlas: AtlasFile::new(format) };
    let mut places = vec![(0, UVec2::ZERO, Turn::None); distinct.len()];
    for sheet in layout.sheets()? {
        budget.charge("the pages", 4 * u64::from(sheet.size.x) * u64::from(sheet.size.y))?;
        let mut page = Image::new(sheet.size.x, sheet.size.y);
        for (cell, spot) in sheet.spots {
            let origin = spot.corner + options.border + options.extrude;
            let turn = if spot.is_turned { options.turn } else { Turn::None };
            distinct[cell].draw(&mut page, origin, turn, options.extrude);
            places[cell] = (packed.pages.len(), origin, turn);
        }
        if options.bleed && !options.premultiplied {
            bleed(&mut page);
        }
        packed.pages.push(page);
        packed.atlas.pages.push(AtlasPage {
            size: Some(sheet.size),
            premultiplied: (is_for_spine && options.premultiplied).then_some(true),
            claims_premultiplied: options.premultiplied,
            ..AtlasPage::named("")
        });
    }
    for (((name, picture), piece), cell) in pictures.iter().zip(&pieces).zip(shared) {
        let (page, origin, turn) = places[cell];
        let whole = UVec2::new(picture.width(), picture.height());
        let mut region = Region::default().turned(turn).trimmed(piece.corner.as_vec2(), whole.as_vec2());
        (region.origin, region.size) = (origin.as_vec2(), piece.size.as_vec2());
        packed.atlas.frames.push(AtlasFrame::new(name, page, region));
    }
    #[cfg(feature = "polygons")]
    add_meshes(&mut packed, options, budget)?;
    Ok(packed)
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
fn add_meshes(Packed { pages, atlas }: &mut Packed, options: &PackOptions, budget: &Budget) -> Result<()> {
    const STEPS_PER_VERTEX: u64 = 1000;
    let Some(mut tracing) = options.polygons else { return Ok(()) };
    tracing.whole_pixels = true;
    let trace = |frame: &AtlasFrame| {
        budget.work("tracing the frames", frame.region.size.as_dvec2().element_product() as u64)?;
        let outline = marionet_outline::trace_region(&pages[frame.page], &frame.region, &tracing)?;
        budget
            .work("tracing the frames", STEPS_PER_VERTEX * outline.vertices().len() as u64)
            .map(|()| outline)
    };
    for (outline, frame) in map_all(&atlas.frames, trace).into_iter().zip(&mut atlas.frames) {
        let outline = outline?;
        frame.region.mesh = (!outline.indices().is_empty()).then(|| outline.to_mesh(&frame.region).into());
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
