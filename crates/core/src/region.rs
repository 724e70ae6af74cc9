//! Where a picture lies on a page: the one piece of texture-coordinate maths.

use std::sync::Arc;

use glam::{Affine2, Vec2};

use crate::{Error, Rect, Result};

/// How a picture was turned when it was packed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Turn {
    /// Upright.
    #[default]
    None,
    /// A quarter clockwise: a rotated plist or JSON frame, and Spine's 270.
    Clockwise,
    /// Upside down.
    Half,
    /// A quarter counter-clockwise: Spine's 90.
    CounterClockwise,
}

impl Turn {
    /// Whether width and height change places on the page.
    #[inline]
    pub fn is_quarter(self) -> bool {
        matches!(self, Self::Clockwise | Self::CounterClockwise)
    }
}

/// Where a picture lies on a page, without the page itself.
///
/// Everything is in pixels with y down. "The picture" is the original: upright, and before its clear
/// margins were trimmed away.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Region {
    /// Top left corner of the packed pixels on the page.
    pub origin: Vec2,
    /// Size of the packed pixels, upright.
    pub size: Vec2,
    /// How they were turned.
    pub turn: Turn,
    /// Top left corner of the packed pixels in the picture: the left and top margins.
    pub trim: Vec2,
    /// Size of the picture.
    pub source_size: Vec2,
    /// The size of page that these numbers refer to, where that may not be the texture's own.
    pub page_size: Option<Vec2>,
    /// The anchor that a sprite takes on: a fraction of the picture from its bottom left, y up.
    pub anchor: Option<Vec2>,
    /// The nine-slice borders that Cocos Creator gives a frame: left, top, right and bottom, inwards from the
    /// edges of the picture.
    pub borders: Option<[f32; 4]>,
    /// The triangles that hold the picture, for a polygon frame. The rest of the rectangle may belong
    /// to neighbours.
    pub mesh: Option<Arc<RegionMesh>>,
}

impl Region {
    /// An upright, untrimmed rectangle.
    pub fn new(x: f32, y: f32, width: f32, height: f32) -> Self {
        let size = Vec2::new(width, height);
        Self { origin: Vec2::new(x, y), size, source_size: size, ..Self::default() }
    }

    /// The same, packed with a turn. Width and height stay the upright ones.
    #[must_use]
    pub fn turned(self, turn: Turn) -> Self {
        Self { turn, ..self }
    }

    /// The same, as the part at `trim` of a picture of `source_size`.
    #[must_use]
    pub fn trimmed(self, trim: Vec2, source_size: Vec2) -> Self {
        Self { trim, source_size, ..self }
    }

    /// The same, as a polygon frame.
    #[must_use]
    pub fn with_mesh(self, mesh: RegionMesh) -> Self {
        Self { mesh: Some(Arc::new(mesh)), ..self }
    }

    /// The area that the packed pixels cover on the page.
    pub fn page_rect(&self) -> Rect {
        let size = if self.turn.is_quarter() { Vec2::new(self.size.y, self.size.x) } else { self.size };
        Rect { min: self.origin, max: self.origin + size }
    }

    /// The part of the picture that was packed.
    pub fn kept_rect(&self) -> Rect {
        Rect { min: self.trim, max: self.trim + self.size }
    }

    /// Maps a place in the picture to its place on the page.
    pub fn picture_to_page(&self) -> Affine2 {
        let Vec2 { x: width, y: height } = self.size;
        let (right, down, top_left) = match self.turn {
            Turn::None => (Vec2::X, Vec2::Y, Vec2::ZERO),
            Turn::Clockwise => (Vec2::Y, Vec2::NEG_X, Vec2::new(height, 0.0)),
            Turn::Half => (Vec2::NEG_X, Vec2::NEG_Y, self.size),
            Turn::CounterClockwise => (Vec2::NEG_Y, Vec2::X, Vec2::new(0.0, width)),
        };
        Affine2::from_cols(right, down, self.origin + top_left - right * self.trim.x - down * self.trim.y)
    }
}

/// The triangles of a polygon frame.
#[derive(Clone, Debug, PartialEq)]
pub struct RegionMesh {
    positions: Vec<Vec2>,
    page_positions: Vec<Vec2>,
    indices: Vec<u32>,
    page_size: Option<Vec2>,
}

impl RegionMesh {
    /// Each vertex has a place in the picture and one on the page, both in pixels from the top left.
    /// Lists of unequal length and indices out of range are errors.
    pub fn new(positions: Vec<Vec2>, page_positions: Vec<Vec2>, indices: Vec<u32>) -> Result<Self> {
        let count = positions.len();
        if page_positions.len() != count {
            let cause =
                format!("the mesh has {count} vertices but {} texture positions", page_positions.len());
            return Err(Error::malformed(cause));
        }
        if !indices.len().is_multiple_of(3) {
            return Err(Error::malformed(format!(
                "the mesh's {} indices are not whole triangles",
                indices.len()
            )));
        }
        if let Some(index) = indices.iter().find(|&&index| index as usize >= count) {
            return Err(Error::malformed(format!("mesh index {index} is out of range for {count} vertices")));
        }
        Ok(Self { positions, page_positions, indices, page_size: None })
    }

    /// States the size of page that the page positions refer to, as a plist's `metadata.size` does.
    #[must_use]
    pub fn with_page_size(self, page_size: Option<Vec2>) -> Self {
        Self { page_size, ..self }
    }

    /// The size of page that the page positions refer to, if it is not the region's.
    pub fn page_size(&self) -> Option<Vec2> {
        self.page_size
    }

    /// Each vertex's place in the picture.
    pub fn positions(&self) -> &[Vec2] {
        &self.positions
    }

    /// Each vertex's place on the page.
    pub fn page_positions(&self) -> &[Vec2] {
        &self.page_positions
    }

    /// Three vertex numbers for each triangle.
    pub fn indices(&self) -> &[u32] {
        &self.indices
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_turn_puts_the_top_left_pixel_in_its_own_corner() {
        let upright = Region::new(10.0, 20.0, 4.0, 6.0).trimmed(Vec2::new(1.0, 2.0), Vec2::splat(9.0));
        for (turn, corner) in [
            (Turn::None, [10.0, 20.0]),
            (Turn::Clockwise, [16.0, 20.0]),
            (Turn::Half, [14.0, 26.0]),
            (Turn::CounterClockwise, [10.0, 24.0]),
        ] {
            let region = upright.clone().turned(turn);
            assert_eq!(region.picture_to_page().transform_point2(region.trim).to_array(), corner);
            assert_eq!(region.kept_rect().transformed(&region.picture_to_page()), region.page_rect());
        }
    }

    #[test]
    fn a_mesh_refuses_lists_that_do_not_fit() {
        let three = vec![Vec2::ZERO; 3];
        assert!(RegionMesh::new(three.clone(), three.clone(), vec![0, 1, 2]).is_ok());
        assert!(RegionMesh::new(three.clone(), three.clone(), vec![0, 1, 3]).is_err());
        assert!(RegionMesh::new(three.clone(), three.clone(), vec![0, 1]).is_err());
        assert!(RegionMesh::new(three, vec![Vec2::ZERO; 2], vec![0, 1, 1]).is_err());
    }
}
