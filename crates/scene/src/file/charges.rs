//! What the nodes of a scene file are charged. One line of a file can stand for a large thing, any number
//! of times over.

use glam::UVec2;
use marionet_assets::FrameAnimation;
use marionet_core::{Budget, Frame, Result};
use marionet_outline::TraceOptions;

use crate::sprite::frame_vertices;

/// In the tree, in what drawing keeps, and in the copies that an export plays.
const BYTES_FOR_A_NODE: u64 = 1536;
const BYTES_FOR_A_VERTEX: u64 = 112;
const STEPS_FOR_A_NODE: u64 = 600;

/// `text_bytes` include the node's children, since reading it passes over them.
pub(super) fn node(text_bytes: usize, budget: &Budget) -> Result<()> {
    budget.charge("its nodes", BYTES_FOR_A_NODE)?;
    budget.work("its nodes", STEPS_FOR_A_NODE + text_bytes as u64)
}

/// Beyond the quad that every node is charged for.
pub(super) fn vertices(count: u64, budget: &Budget) -> Result<()> {
    budget.charge("its sprites", count.saturating_sub(4) * BYTES_FOR_A_VERTEX)?;
    budget.work("its sprites", 4 * count)
}

/// The sprite may show the largest frame, and report every notification in one step.
pub(super) fn playing(animation: &FrameAnimation, budget: &Budget) -> Result<()> {
    let frames = animation.frames();
    budget.work("its frame animations", 2 * frames.len() as u64)?;
    let notifying = frames.iter().filter(|frame| !frame.notification().is_empty()).count();
    budget.charge("its frame animations", (4 * notifying * size_of::<crate::FrameEvent>()) as u64)?;
    vertices(frames.iter().map(|frame| frame_vertices(frame.frame())).max().unwrap_or(0), budget)
}

/// Reading the border of a nine-patch.
pub(super) fn nine_patch(frame: &Frame, budget: &Budget) -> Result<()> {
    budget.work("its nine-patches", 8 * frame.region().size.element_sum() as u64)
}

/// Tracing passes over the pixels, but its cost lies in the length of their outline.
pub(super) fn tracing(frame: &Frame, options: &TraceOptions, budget: &Budget) -> Result<()> {
    const STEPS_FOR_AN_EDGE: u64 = 200;
    const BYTES_FOR_AN_EDGE: u64 = 128;
    let data = frame.texture().data();
    let Some(page) = data.levels().first() else { return Ok(()) };
    let (region, size) = (frame.region(), data.size());
    let scale = region.page_size.map_or(glam::Vec2::ONE, |stated| size.as_vec2() / stated);
    let [min, max] =
        [region.page_rect().min, region.page_rect().max].map(|at| (at * scale).as_uvec2().min(size));
    let UVec2 { x: width, y: height } = max.saturating_sub(min);
    // A fixed number of vertices is reached by trying many tolerances.
    let tries = if options.max_vertices.is_some() { 8 } else { 1 };
    budget.work("tracing", 2 * tries * u64::from(width) * u64::from(height))?;

    let row = |y| {
        page.row(y)[min.x as usize..][..width as usize]
            .iter()
            .map(|pixel| f32::from(pixel.a) > options.threshold)
    };
    let edges = (min.y..min.y + height).map(|y| {
        let across = row(y).zip(row(y).skip(1)).filter(|(left, right)| left != right).count();
        across + row(y).zip(row(y.saturating_sub(1))).filter(|(below, above)| below != above).count()
    });
    let edges = edges.sum::<usize>() as u64 + 2 * u64::from(width + height);
    budget.work("tracing", tries * edges * STEPS_FOR_AN_EDGE)?;
    budget.reserve("tracing", edges * BYTES_FOR_AN_EDGE).map(drop)
}
