//! From a sprite and its node's size to triangles in node space.
//!
//! A quad and a nine-slice are both grids, and each axis of a grid can be worked out alone. Flips and
//! the picture's downward y are undone around that, so the maths for an axis runs one way only.

use glam::{Affine2, Vec2};
use marionet_core::{Frame, QUAD_INDICES, Rect, RegionMesh};

use super::{Mode, Picture, Sprite};

/// A sprite's triangles in node space.
#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) enum Shape {
    #[default]
    Nothing,
    /// Texture coordinates go bottom left, top left, top right, bottom right.
    Quad {
        area: Rect,
        uvs: [Vec2; 4],
    },
    Mesh(Box<Mesh>),
}

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Mesh {
    /// Each is a position and its texture coordinates.
    pub(crate) vertices: Vec<(Vec2, Vec2)>,
    pub(crate) indices: Vec<u32>,
}

impl Shape {
    pub(crate) fn bounds(&self) -> Option<Rect> {
        match self {
            Self::Nothing => None,
            Self::Quad { area, .. } => Rect::around([area.min, area.max]),
            Self::Mesh(mesh) => Rect::around(mesh.vertices.iter().map(|(position, _)| *position)),
        }
    }

    /// Whether the point lies in one of the triangles.
    pub(crate) fn contains(&self, point: Vec2) -> bool {
        let Self::Mesh(mesh) = self else {
            return self.bounds().is_some_and(|bounds| bounds.contains(point));
        };
        mesh.indices.as_chunks::<3>().0.iter().any(|triangle| {
            let [a, b, c] = triangle.map(|index| mesh.vertices[index as usize].0 - point);
            let sides = [a.perp_dot(b), b.perp_dot(c), c.perp_dot(a)];
            sides.iter().any(|side| *side > 0.0) != sides.iter().any(|side| *side < 0.0)
        })
    }
}

/// What a sprite's shape depends on besides the sprite.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Layout {
    /// The node's content size in points.
    pub(crate) size: Vec2,
    pub(crate) content_scale: f32,
    /// A sprite in a batch node is a plain quad of its own size.
    pub(crate) in_batch: bool,
}

/// One line of a grid.
#[derive(Clone, Copy, Debug)]
struct Line {
    /// In node space.
    position: f32,
    /// In points from the low edge of the untrimmed picture, as it is shown.
    source: f32,
}

/// One axis of a picture as it is shown, in points from the low edge.
#[derive(Clone, Copy, Debug)]
struct Axis {
    content: f32,
    untrimmed: f32,
    margin: f32,
    trimmed: f32,
    /// Whether this runs against the picture's own pixels.
    reversed: bool,
}

impl Layout {
    /// Lays the sprite out in `shape`, whose memory is used again.
    pub(crate) fn apply(self, sprite: &Sprite, shape: &mut Shape) {
        let frame = match &sprite.picture {
            Picture::Frame(frame) => frame,
            Picture::Solid(natural) => {
                let size = if sprite.mode == Mode::Centered { *natural } else { self.size.max(Vec2::ZERO) };
                let min = if sprite.mode == Mode::Centered { (self.size - size) / 2.0 } else { Vec2::ZERO };
                *shape = Shape::Quad { area: Rect { min, max: min + size }, uvs: [Vec2::ZERO; 4] };
                return;
            }
        };
        let grid = Grid::new(self, sprite, frame);
        let untrimmed = frame.size() / self.content_scale;
        match (sprite.mode, frame.region().mesh.as_deref()) {
            _ if self.in_batch => *shape = grid.quad(Axis::unstretched),
            (_, Some(polygon)) => self.polygon(sprite, frame, polygon, emptied(shape)),
            (Mode::Stretched, None) => *shape = grid.quad(Axis::stretched),
            (Mode::Centered, None) => *shape = grid.quad(Axis::centered),
            (Mode::CenterRect(center), None) => {
                let trimmed = frame.region().size / self.content_scale;
                grid.nine_slice(
                    Axis::center_rect,
                    center.min * trimmed,
                    (1.0 - center.max) * trimmed,
                    emptied(shape),
                );
            }
            (Mode::Insets { left_top, right_bottom }, None) => {
                grid.nine_slice(Axis::insets, left_top, right_bottom, emptied(shape));
            }
            (Mode::NinePatch(center), None) => {
                let [start, end] = [center.min, center.max].map(|corner| corner / self.content_scale);
                grid.nine_slice(Axis::insets, start, untrimmed - end, emptied(shape));
            }
        }
    }

    fn polygon(self, sprite: &Sprite, frame: &Frame, polygon: &RegionMesh, mesh: &mut Mesh) {
        let place = |pixel: &Vec2| {
            let upright = Vec2::new(pixel.x, frame.size().y - pixel.y) / self.content_scale;
            Vec2::select(sprite.flip.into(), self.size - upright, upright)
        };
        mesh.vertices.extend(polygon.positions().iter().map(place).zip(frame.mesh_uvs()));
        mesh.indices.extend(polygon.indices());
    }
}

fn emptied(shape: &mut Shape) -> &mut Mesh {
    if !matches!(shape, Shape::Mesh(_)) {
        *shape = Shape::Mesh(Box::default());
    }
    let Shape::Mesh(mesh) = shape else { unreachable!("it was just made a mesh") };
    mesh.vertices.clear();
    mesh.indices.clear();
    mesh
}

struct Grid {
    axes: [Axis; 2],
    content_scale: f32,
    picture_to_uv: Affine2,
    /// How far texel stretch pulls each side in, in points.
    pull: f32,
}

impl Grid {
    fn new(layout: Layout, sprite: &Sprite, frame: &Frame) -> Self {
        let region = frame.region();
        let points = |pixels: f32| pixels / layout.content_scale;
        let axes = [(0, sprite.flip[0]), (1, !sprite.flip[1])].map(|(axis, reversed)| {
            let far_margin = region.source_size[axis] - region.trim[axis] - region.size[axis];
            Axis {
                content: layout.size[axis],
                untrimmed: points(region.source_size[axis]),
                margin: points(if reversed { far_margin } else { region.trim[axis] }),
                trimmed: points(region.size[axis]),
                reversed,
            }
        });
        let pull = if sprite.texel_stretch { points(0.5) } else { 0.0 };
        Self { axes, content_scale: layout.content_scale, picture_to_uv: frame.picture_to_uv(), pull }
    }

    fn quad(&self, edges: fn(Axis) -> [Line; 2]) -> Shape {
        let [[left, right], [bottom, top]] = self.axes.map(|axis| self.pulled_in(edges(axis)));
        let corners =
            [(left, bottom), (left, top), (right, top), (right, bottom)].map(|(x, y)| self.vertex(x, y));
        Shape::Quad { area: Rect { min: corners[0].0, max: corners[2].0 }, uvs: corners.map(|(_, uv)| uv) }
    }

    /// The borders are in points, as the unflipped picture has them.
    fn nine_slice(
        &self,
        lines: fn(Axis, [f32; 2]) -> [Line; 4],
        left_top: Vec2,
        right_bottom: Vec2,
        mesh: &mut Mesh,
    ) {
        let [columns, rows] = [0, 1].map(|index| {
            let (axis, near, far) = (self.axes[index], left_top[index], right_bottom[index]);
            self.pulled_in(lines(axis, if axis.reversed { [far, near] } else { [near, far] }))
        });
        mesh.vertices.extend(rows.iter().flat_map(|row| columns.map(|column| self.vertex(column, *row))));
        for bottom_left in [0, 1, 2, 4, 5, 6, 8, 9, 10] {
            let corners = [bottom_left, bottom_left + 4, bottom_left + 5, bottom_left + 1];
            mesh.indices.extend(QUAD_INDICES.map(|corner| corners[corner as usize]));
        }
    }

    /// Lines come in pairs, each pair round a cell that texel stretch narrows.
    fn pulled_in<const N: usize>(&self, mut lines: [Line; N]) -> [Line; N] {
        for [low, high] in lines.as_chunks_mut::<2>().0 {
            low.source += self.pull;
            high.source -= self.pull;
        }
        lines
    }

    fn vertex(&self, column: Line, row: Line) -> (Vec2, Vec2) {
        let pixel = |axis: Axis, line: Line| {
            self.content_scale * if axis.reversed { axis.untrimmed - line.source } else { line.source }
        };
        let in_picture = Vec2::new(pixel(self.axes[0], column), pixel(self.axes[1], row));
        (Vec2::new(column.position, row.position), self.picture_to_uv.transform_point2(in_picture))
    }
}

impl Axis {
    fn stretch(self) -> f32 {
        if self.untrimmed == 0.0 { 1.0 } else { (self.content / self.untrimmed).max(0.0) }
    }

    fn edges(self, low: f32, length: f32) -> [Line; 2] {
        [
            Line { position: low, source: self.margin },
            Line { position: low + length, source: self.margin + self.trimmed },
        ]
    }

    fn unstretched(self) -> [Line; 2] {
        self.edges(self.margin, self.trimmed)
    }

    fn stretched(self) -> [Line; 2] {
        self.edges(self.margin * self.stretch(), self.trimmed * self.stretch())
    }

    /// Cocos2d-x stretches the margin although the picture keeps its size.
    fn centered(self) -> [Line; 2] {
        self.edges(self.margin * self.stretch() + (self.content - self.untrimmed) / 2.0, self.trimmed)
    }

    /// The borders as drawn: a box too small for them gives each half, whatever their ratio was.
    fn drawn_borders(self, [low, high]: [f32; 2]) -> [f32; 2] {
        if self.content < low + high { [self.content / 2.0; 2] } else { [low, high] }
    }

    /// Borders of the trimmed picture. The trimmed margins keep their size, even if that spills.
    fn center_rect(self, borders: [f32; 2]) -> [Line; 4] {
        let [low, high] = self.drawn_borders(borders);
        let middle = (self.content - (self.untrimmed - self.trimmed) - low - high).max(0.0);
        let positions = [0.0, low, low + middle, low + middle + high];
        let sources = [0.0, borders[0], self.trimmed - borders[1], self.trimmed];
        std::array::from_fn(|line| Line {
            position: self.margin + positions[line],
            source: self.margin + sources[line],
        })
    }

    /// Borders of the untrimmed picture: the grid of the loose image, cut back to what was packed.
    fn insets(self, borders: [f32; 2]) -> [Line; 4] {
        let low = borders[0].max(0.0).min(self.untrimmed);
        let borders = [low, borders[1].max(0.0).min(self.untrimmed - low)];
        let content = self.content.max(0.0);
        let [low, high] = Self { content, ..self }.drawn_borders(borders);
        let positions = [0.0, low, content - high, content];
        let sources = [0.0, borders[0], self.untrimmed - borders[1], self.untrimmed];
        std::array::from_fn(|line| {
            let source = sources[line].max(self.margin).min(self.margin + self.trimmed);
            let holds_source =
                |&cell: &usize| sources[cell] < sources[cell + 1] && source <= sources[cell + 1];
            match (0..3).find(holds_source).filter(|_| source != sources[line]) {
                Some(cell) => {
                    let along = (source - sources[cell]) / (sources[cell + 1] - sources[cell]);
                    Line {
                        position: positions[cell] + along * (positions[cell + 1] - positions[cell]),
                        source,
                    }
                }
                None => Line { position: positions[line], source },
            }
        })
    }
}
