//! Queueing stamps, and running the stages when there are enough.

use std::marker::PhantomData;
use std::ops::Range;

use bytemuck::Zeroable;
use glam::DVec2;
use marionet_core::{Color, Vertex};

use super::channels::{Channels, factors_of};
use super::cull::{Squares, cull};
use super::lanes::Lanes;
use super::outlines::Outlines;
use super::pass::{Chooser, Pass, Sampler};
use super::sample::{Footprint, sample, sample_anywhere};
use super::shade::Shading;
use super::stamps::{CHUNK, Face, Stamp, Stamps, reach};
use super::strips::{Cutter, Strips};
use super::tiles::{Band, Grid, Tile};
use crate::brush::Brush;
use crate::mask::Mask;
use crate::rules::Projection;
use crate::shape::{Plane, Shape, is_one_color};

/// A stamp hides only those of its own batch, so a batch is long: a few megabytes at the most.
const MOST_STRIPS: usize = 1 << 13;
const MOST_FACES: usize = 1 << 12;
/// Without a mask nothing is hidden, and a batch is as short as fits a first-level cache.
const FEW_STRIPS: usize = 1 << 8;

/// A triangle or a parallelogram that has been set up.
pub(super) struct Figure<'a> {
    pub(super) outlines: &'a Outlines,
    /// Its number among them.
    pub(super) shape: usize,
    pub(super) corners: [&'a Vertex; 4],
    pub(super) is_quad: bool,
    pub(super) run: u32,
}

/// The memory that one thread paints in.
#[derive(Default)]
pub(crate) struct Workspace {
    tiles: Vec<Tile>,
    /// For each tile, the pixels that an opaque stamp covers.
    hidden: Vec<u16>,
    strips: Strips,
    stamps: Vec<Stamp>,
    faces: Vec<Face>,
    /// One for each face.
    squares: Vec<Squares>,
    series: Vec<Series>,
    footprints: Vec<Footprint>,
    fragments: Vec<Tile>,
}

impl std::fmt::Debug for Workspace {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_struct("Workspace").finish_non_exhaustive()
    }
}

/// Stamps that follow each other and go through the same stages.
struct Series {
    pass: Pass,
    shading: Option<Shading>,
    /// The coordinates of the one shape that [`Sampler::Anywhere`] samples.
    texels: Plane<DVec2>,
    first_strip: usize,
    /// Empty until its strips are cut.
    stamps: Range<usize>,
}

impl Series {
    fn mask<'a>(&self, brushes: &'a [Brush]) -> Option<Mask<'a>> {
        let is_plain = self.shading.is_none() && self.pass.sampler != Sampler::Anywhere;
        is_plain.then(|| brushes[self.pass.run as usize].mask(self.pass.level.into())).flatten()
    }

    /// Samples and shades a chunk of its stamps.
    #[inline(always)]
    fn make_fragments<L: Lanes>(
        &self,
        brush: &Brush,
        stamps: Stamps<'_>,
        grid: Grid,
        footprints: &mut [Footprint],
        fragments: &mut [Channels<L>],
    ) {
        let image = brush.texture.as_ref().map(|data| &data.levels()[usize::from(self.pass.level)]);
        match (self.pass.sampler, image) {
            (Sampler::Anywhere, Some(image)) => {
                sample_anywhere(image, brush.sampling, &self.texels, grid, stamps, fragments)
            }
            (sampler, _) => sample(sampler, image, stamps, footprints, fragments),
        }
        if let Some(shading) = &self.shading {
            shading.shade(stamps.list, grid, fragments);
        }
    }
}

/// Stamps that wait to be painted on a band.
pub(super) struct Batch<'a, L> {
    memory: &'a mut Workspace,
    brushes: &'a [Brush],
    grid: Grid,
    projection: Projection,
    chooser: Chooser,
    /// It is painted once it has this many strips.
    most_strips: usize,
    /// The pass of the last series, if any plain shape can join that.
    open: Option<Pass>,
    lanes: PhantomData<L>,
}

impl<'a, L: Lanes> Batch<'a, L> {
    #[inline(always)]
    pub(super) fn new(
        band: &Band<'_>,
        brushes: &'a [Brush],
        projection: Projection,
        memory: &'a mut Workspace,
    ) -> Self {
        band.load(&mut memory.tiles);
        memory.series.clear();
        memory.squares.clear();
        memory.strips.queued = 0;
        memory.footprints.resize(CHUNK, Footprint::zeroed());
        memory.fragments.resize(2 * CHUNK, Tile::zeroed());
        Self {
            memory,
            brushes,
            grid: band.grid(),
            projection,
            chooser: Chooser::default(),
            most_strips: FEW_STRIPS,
            open: None,
            lanes: PhantomData,
        }
    }

    /// Queues a shape that lies in the band.
    #[inline(always)]
    pub(super) fn add(&mut self, figure: Figure<'_>) {
        if self.memory.strips.queued >= self.most_strips
            || self.memory.squares.len() == self.memory.faces.len()
        {
            self.make_room();
        }
        let brush = &self.brushes[figure.run as usize];
        let (pass, texels) = self.chooser.choose::<L>(&figure, brush, &self.projection);
        let Vertex { color, dark, .. } = *figure.corners[0];
        let is_plain = is_one_color(figure.corners) && dark.r | dark.g | dark.b == 0 && !brush.premultiplies;
        if !is_plain || self.open != Some(pass) {
            self.change(pass, texels, (!is_plain).then_some((figure.corners, figure.is_quad)));
        }
        let Workspace { faces, squares, strips, .. } = self.memory;
        let (number, face) = (squares.len() as u16, &mut faces[squares.len()]);
        face.tint = factors_of(if is_plain { color } else { Color::WHITE });
        squares.push(Squares::new(reach(&texels), (color.a == 255) & brush.blender.can_hide()));
        let cutter = Cutter::<L>::new(&texels, self.grid, number, face);
        strips.add(&figure.outlines.spans(figure.shape), &cutter);
    }

    /// Paints what is queued, and gives the band its pixels.
    #[inline(always)]
    pub(super) fn finish(mut self, band: Band<'_>) {
        self.flush();
        band.store::<L>(&self.memory.tiles);
    }

    #[cold]
    fn make_room(&mut self) {
        if self.memory.strips.queued >= self.most_strips || self.memory.squares.len() == MOST_FACES {
            self.flush();
        }
        let Workspace { faces, squares, .. } = self.memory;
        faces.resize(faces.len().max(squares.len() + 1), Face::zeroed());
    }

    /// Starts a series, unless the next shape can join the last. `shaded` is its corners, and whether it is a quad.
    #[inline(never)]
    fn change(&mut self, pass: Pass, texels: Plane<DVec2>, shaded: Option<([&Vertex; 4], bool)>) {
        let shading = shaded.map(|(corners, is_quad)| {
            let shape = Shape::new(corners, is_quad, &self.projection);
            Shading::new(&shape, corners, self.brushes[pass.run as usize].premultiplies)
        });
        let is_shared = pass.sampler != Sampler::Anywhere;
        self.open = (is_shared && shading.is_none()).then_some(pass);
        if is_shared
            && self.memory.series.last().is_some_and(|last| last.pass == pass && last.shading == shading)
        {
            return;
        }
        let series = Series { pass, shading, texels, first_strip: self.memory.strips.queued, stamps: 0..0 };
        if series.mask(self.brushes).is_some() {
            self.most_strips = MOST_STRIPS;
        }
        self.memory.series.push(series);
    }

    #[inline(never)]
    fn flush(&mut self) {
        L::compile(
            #[inline(always)]
            || self.memory.cut::<L>(),
        );
        L::compile(
            #[inline(always)]
            || self.memory.cull::<L>(self.brushes),
        );
        let Workspace { tiles, strips, stamps, faces, squares, series, footprints, fragments, .. } =
            self.memory;
        let fragments = bytemuck::cast_slice_mut::<_, Channels<L>>(fragments);
        for series in series.drain(..) {
            let brush = &self.brushes[series.pass.run as usize];
            for list in stamps[series.stamps.clone()].chunks(CHUNK) {
                series.make_fragments(brush, Stamps { list, faces, tiles }, self.grid, footprints, fragments);
                brush.blender.blend(list, fragments, tiles);
            }
        }
        squares.clear();
        (strips.queued, self.open, self.most_strips) = (0, None, FEW_STRIPS);
    }
}

impl Workspace {
    /// Gives each series its stamps.
    #[inline(always)]
    fn cut<L: Lanes>(&mut self) {
        let (mut strips_end, mut queued) = (self.strips.queued, 0);
        for series in self.series.iter_mut().rev() {
            let (strips, start) = (series.first_strip..strips_end, queued);
            queued = self.strips.cut::<L>(strips, &mut self.stamps, queued);
            (series.stamps, strips_end) = (start..queued, series.first_strip);
        }
    }

    /// Leaves each series the stamps that show.
    #[inline(always)]
    fn cull<L: Lanes>(&mut self, brushes: &[Brush]) {
        self.hidden.clear();
        for series in self.series.iter_mut().rev() {
            let mask = series.mask(brushes);
            // Until a mask is met, nothing is hidden.
            if mask.is_some() || !self.hidden.is_empty() {
                self.hidden.resize(self.tiles.len(), 0);
                let stamps = &mut self.stamps[series.stamps.clone()];
                series.stamps.start += cull::<L>(stamps, &self.squares, mask, &mut self.hidden);
            }
        }
    }
}
