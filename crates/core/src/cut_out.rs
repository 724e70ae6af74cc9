//! Getting a picture back out of its page.

use glam::{DAffine2, DVec2, UVec2, Vec2};

use crate::{Color, Error, ErrorKind, Image, Limits, Region, RegionMesh, Result, Turn};

/// The picture that `region` marks on `page`: upright, untrimmed, and for a polygon frame only what lies in
/// its triangles.
///
/// Pixels are copied as they are, premultiplied or not. Whatever lies outside the page is transparent. A page
/// that was resized gives a picture of the stated size, from the nearest pixels.
pub fn cut_out(page: &Image, region: &Region, limits: &Limits) -> Result<Image> {
    let size = region.source_size.round().as_uvec2();
    limits.check_texture(size.x, size.y)?;
    let mut picture = Image::new(size.x, size.y);
    match &region.mesh {
        Some(mesh) => copy_triangles(page, mesh, &mut picture)?,
        None => copy_rectangle(page, region, &mut picture),
    }
    Ok(picture)
}

/// Reads a picture's pixels from its page.
#[derive(Debug)]
pub struct Sampler<'a> {
    page: &'a Image,
    picture_to_page: DAffine2,
}

impl<'a> Sampler<'a> {
    /// For the picture that `region` marks on `page`.
    pub fn new(page: &'a Image, region: &Region) -> Self {
        let real = UVec2::new(page.width(), page.height()).as_dvec2();
        let scale = region.page_size.map_or(DVec2::ONE, |stated| real / stated.as_dvec2());
        Self { page, picture_to_page: DAffine2::from_scale(scale) * region.picture_to_page().as_daffine2() }
    }

    /// The page's pixel under the centre of the picture's.
    #[inline]
    pub fn pixel(&self, x: u32, y: u32) -> Color {
        let place = self.picture_to_page.transform_point2(UVec2::new(x, y).as_dvec2() + 0.5);
        let pixel = (place.min_element() >= 0.0).then(|| self.page.pixel(place.x as u32, place.y as u32));
        pixel.flatten().unwrap_or(Color::TRANSPARENT)
    }
}

/// The first and one past the last of the picture's pixels whose centres were packed.
pub fn kept_pixels(region: &Region) -> (UVec2, UVec2) {
    let first_centre_from = |edge: Vec2| (edge - 0.5).ceil().as_uvec2();
    let end = first_centre_from(region.kept_rect().max).min(region.source_size.round().as_uvec2());
    (first_centre_from(region.trim).min(end), end)
}

fn copy_rectangle(page: &Image, region: &Region, picture: &mut Image) {
    let (start, end) = kept_pixels(region);
    let sampler = Sampler::new(page, region);
    let corner = sampler.picture_to_page.transform_point2(start.as_dvec2() + 0.5).floor();
    let far = corner + (end - start).as_dvec2();
    let rows_are_whole = region.turn == Turn::None
        && sampler.picture_to_page.matrix2 == DAffine2::IDENTITY.matrix2
        && corner.min_element() >= 0.0
        && far.x <= page.width().into()
        && far.y <= page.height().into();
    for y in start.y..end.y {
        let row = &mut picture.row_mut(y)[start.x as usize..end.x as usize];
        if rows_are_whole {
            row.copy_from_slice(&page.row(corner.y as u32 + y - start.y)[corner.x as usize..far.x as usize]);
        } else {
            row.iter_mut().zip(start.x..).for_each(|(pixel, x)| *pixel = sampler.pixel(x, y));
        }
    }
}

fn copy_triangles(page: &Image, mesh: &RegionMesh, picture: &mut Image) -> Result<()> {
    // Real meshes cover each pixel once. One that is drawn over and over could take hours.
    let mut budget = 16 * picture.pixels().len() as i64 + (1 << 24);
    let size = UVec2::new(picture.width(), picture.height());
    for triangle in mesh.indices().as_chunks::<3>().0 {
        let corners = triangle.map(|index| mesh.positions()[index as usize].as_dvec2());
        let on_page = triangle.map(|index| mesh.page_positions()[index as usize].as_dvec2());
        let spanned_by = |[a, b, c]: [DVec2; 3]| DAffine2::from_cols(b - a, c - a, a);
        if spanned_by(corners).matrix2.determinant() == 0.0 {
            continue;
        }
        let sampler = Sampler { page, picture_to_page: spanned_by(on_page) * spanned_by(corners).inverse() };
        let heights = corners.map(|corner| corner.y);
        for y in centres_between(heights.into_iter(), size.y) {
            let columns = centres_between(crossings(corners, f64::from(y) + 0.5), size.x);
            budget -= 1 + columns.len() as i64;
            let row = picture.row_mut(y);
            columns.for_each(|x| row[x as usize] = sampler.pixel(x, y));
        }
        if budget < 0 {
            return Err(Error::new(ErrorKind::LimitExceeded, "the mesh covers its picture many times over"));
        }
    }
    Ok(())
}

/// Where a triangle's edges cross the height `y`.
fn crossings([a, b, c]: [DVec2; 3], y: f64) -> impl Iterator<Item = f64> {
    [(a, b), (b, c), (c, a)].into_iter().filter_map(move |(from, to)| {
        let along = (y - from.y) / (to.y - from.y);
        (0.0..=1.0).contains(&along).then_some(from.x + along * (to.x - from.x))
    })
}

/// The pixels below `count` whose centres lie between the least and the greatest of `places`, ends included.
fn centres_between(places: impl Iterator<Item = f64>, count: u32) -> std::ops::Range<u32> {
    const ROUNDING: f64 = 1e-7;
    let (low, high) =
        places.fold((f64::MAX, f64::MIN), |(low, high), place| (low.min(place), high.max(place)));
    (low - 0.5 - ROUNDING).ceil() as u32..((high + 0.5 + ROUNDING) as u32).min(count)
}
