//! How a host wants its vertices.

use glam::{Affine2, Mat4, Vec3};
use marionet_core::{Color, Error, Placement, Result};

/// Where each attribute lies in a host's vertex, and how the character is placed and tinted.
///
/// Offsets are bytes from the start of a vertex, and need no alignment. An attribute that is not named is
/// not written, nor is any other byte. Numbers and colours are those of a [`Vertex`](marionet_core::Vertex).
///
/// ```
/// # use marionet_skeleton::VertexLayout;
/// // Cocos Creator's two-colour vertex: x, y, z, u, v, colour, dark colour.
/// let creator = VertexLayout::new(28).position(0).depth(8).uv(12).color(20).dark(24);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
#[must_use]
pub struct VertexLayout {
    pub(super) format: Format,
    pub(super) transform: Affine2,
    /// z is the dot product of this and (x, y, 1).
    pub(super) to_depth: Vec3,
    pub(super) tint: Color,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) struct Format {
    pub(super) stride: u16,
    pub(super) position: Option<u16>,
    pub(super) depth: Option<u16>,
    pub(super) uv: Option<u16>,
    pub(super) color: Option<u16>,
    pub(super) dark: Option<u16>,
}

/// What a stretch of the caller's memory holds, so that [`write_vertices`](super::Geometry::write_vertices) can
/// leave out what is there already.
///
/// Keep one for each stretch. Start again from `Written::default()` if its bytes are moved, lost or written over.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Written {
    pub(super) stamp: u64,
    pub(super) recolorings: u32,
    pub(super) tint: Color,
    pub(super) format: Format,
}

impl VertexLayout {
    /// Vertices that are `stride` bytes apart, with no attribute yet, in skeleton space and untinted.
    pub const fn new(stride: u16) -> Self {
        let format = Format { stride, position: None, depth: None, uv: None, color: None, dark: None };
        Self { format, transform: Affine2::IDENTITY, to_depth: Vec3::ZERO, tint: Color::WHITE }
    }

    /// x and y, as two `f32`s.
    pub const fn position(mut self, offset: u16) -> Self {
        self.format.position = Some(offset);
        self
    }

    /// z, as an `f32`. It is 0 unless a [`matrix`](Self::matrix) says otherwise.
    pub const fn depth(mut self, offset: u16) -> Self {
        self.format.depth = Some(offset);
        self
    }

    /// Texture coordinates, as two `f32`s.
    pub const fn uv(mut self, offset: u16) -> Self {
        self.format.uv = Some(offset);
        self
    }

    /// The colour, as four bytes: red, green, blue, alpha.
    pub const fn color(mut self, offset: u16) -> Self {
        self.format.color = Some(offset);
        self
    }

    /// The dark colour of a two-colour tint, as four bytes.
    pub const fn dark(mut self, offset: u16) -> Self {
        self.format.dark = Some(offset);
        self
    }

    /// Moves positions from skeleton space, where y is up, to the host's. It replaces any [`matrix`](Self::matrix).
    #[inline]
    pub fn transform(self, transform: Affine2) -> Self {
        Self { transform, to_depth: Vec3::ZERO, ..self }
    }

    /// The same for a node in three dimensions, whose matrix has no perspective. The character lies at z = 0.
    pub fn matrix(self, matrix: Mat4) -> Self {
        let [right, up, origin] = [matrix.x_axis, matrix.y_axis, matrix.w_axis].map(|axis| axis.truncate());
        let transform = Affine2::from_cols(right.truncate(), up.truncate(), origin.truncate());
        Self { transform, to_depth: Vec3::new(right.z, up.z, origin.z), ..self }
    }

    /// Multiplies the character's colours. Straight alpha.
    #[inline]
    pub fn tint(self, tint: Color) -> Self {
        Self { tint, ..self }
    }
}

/// The layout of a [`Vertex`](marionet_core::Vertex), with the placement's transform and colour.
impl From<&Placement> for VertexLayout {
    #[inline]
    fn from(placement: &Placement) -> Self {
        const VERTEX: VertexLayout = VertexLayout::new(24).position(0).uv(8).color(16).dark(20);
        VERTEX.transform(placement.transform).tint(placement.color)
    }
}

impl Format {
    pub(super) fn check(&self) -> Result<()> {
        let Self { stride, position, depth, uv, color, dark } = *self;
        let all = [
            ("position", position, 8),
            ("depth", depth, 4),
            ("uv", uv, 8),
            ("color", color, 4),
            ("dark", dark, 4),
        ];
        let named =
            || all.iter().filter_map(|&(name, at, size)| Some((name, u32::from(at?), u32::from(at?) + size)));
        let wrong = |cause: String| Err(Error::invalid_argument(cause));
        for (index, (name, start, end)) in named().enumerate() {
            if end > stride.into() {
                return wrong(format!("the layout's {name} ends at byte {end}, past its stride of {stride}"));
            }
            if let Some((other, ..)) = named().take(index).find(|other| other.1 < end && start < other.2) {
                return wrong(format!("the layout's {name} overlaps its {other}"));
            }
        }
        if named().next().is_none() { wrong("the layout names no attribute".into()) } else { Ok(()) }
    }
}
