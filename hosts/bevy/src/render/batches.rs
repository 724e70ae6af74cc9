//! From the sorted phase to buffers and draw calls.

use std::ops::Range;

use bevy::core_pipeline::core_2d::Transparent2d;
use bevy::ecs::system::SystemParamItem;
use bevy::ecs::system::lifetimeless::SRes;
use bevy::math::Affine3A;
use bevy::prelude::*;
use bevy::render::render_phase::{
    DrawFunctions, RenderCommand, RenderCommandResult, TrackedRenderPass, ViewSortedRenderPhases,
};
use bevy::render::render_resource::{
    BindGroup, BufferUsages, CachedRenderPipelineId, IndexFormat, PipelineCache, RawBufferVec,
};
use bevy::render::renderer::{RenderDevice, RenderQueue};
use bevy::sprite_render::SetSpriteViewBindGroup;

use super::Extracted;
use super::pipelines::{Key, Pipelines};
use super::textures::Pages;
use crate::triangles::{Attributes, Page, Triangles};

pub(super) type DrawCharacters = (SetSpriteViewBindGroup<0>, DrawBatch);

/// All that a frame draws, for all views.
#[derive(Resource)]
pub(super) struct Batches {
    /// In world space.
    positions: RawBufferVec<[f32; 3]>,
    attributes: RawBufferVec<Attributes>,
    indices: RawBufferVec<u32>,
    /// The draw calls of each stretch of characters that has nothing else in between.
    batches: Vec<Vec<DrawCall>>,
}

struct DrawCall {
    pipeline: CachedRenderPipelineId,
    page: BindGroup,
    indices: Range<u32>,
}

impl Default for Batches {
    fn default() -> Self {
        Self {
            positions: RawBufferVec::new(BufferUsages::VERTEX),
            attributes: RawBufferVec::new(BufferUsages::VERTEX),
            indices: RawBufferVec::new(BufferUsages::INDEX),
            batches: Vec::new(),
        }
    }
}

impl Batches {
    fn clear(&mut self) {
        self.positions.clear();
        self.attributes.clear();
        self.indices.clear();
        self.batches.clear();
    }

    fn has_room(&self, triangles: &Triangles, buffer_bytes: u64) -> bool {
        let vertices = size_of::<Attributes>() * (self.attributes.len() + triangles.attributes.len());
        let indices = size_of::<u32>() * (self.indices.len() + triangles.indices.len());
        vertices.max(indices) as u64 <= buffer_bytes.min(u32::MAX.into())
    }

    /// Returns the place of its first index.
    fn add_triangles(&mut self, triangles: &Triangles, transform: &Affine3A) -> usize {
        let (first_vertex, first_index) = (self.positions.len() as u32, self.indices.len());
        let place = |&[x, y]: &[f32; 2]| {
            (transform.x_axis * x + transform.y_axis * y + transform.translation).to_array()
        };
        self.positions.values_mut().extend(triangles.positions.iter().map(place));
        self.attributes.values_mut().extend_from_slice(&triangles.attributes);
        self.indices.values_mut().extend(triangles.indices.iter().map(|index| first_vertex + index));
        first_index
    }

    fn add_call(&mut self, pipeline: CachedRenderPipelineId, page: &BindGroup, indices: Range<u32>) {
        let Some(calls) = self.batches.last_mut() else { return };
        match calls.last_mut() {
            Some(last)
                if (last.pipeline, last.page.id(), last.indices.end)
                    == (pipeline, page.id(), indices.start) =>
            {
                last.indices.end = indices.end;
            }
            _ => calls.push(DrawCall { pipeline, page: page.clone(), indices }),
        }
    }
}

pub(super) fn prepare(
    mut batches: ResMut<Batches>,
    mut extracted: ResMut<Extracted>,
    mut phases: ResMut<ViewSortedRenderPhases<Transparent2d>>,
    mut pipelines: Pipelines,
    mut pages: Pages,
    draw_functions: Res<DrawFunctions<Transparent2d>>,
    (device, queue): (Res<RenderDevice>, Res<RenderQueue>),
) {
    let (ours, buffer_bytes) =
        (draw_functions.read().id::<DrawCharacters>(), device.limits().max_buffer_size);
    batches.clear();
    pages.free_unused();
    for (view, phase) in phases.iter_mut() {
        let Some(view) = pipelines.view_key(view) else { continue };
        let mut leader: Option<&mut Transparent2d> = None;
        for item in phase.items.values_mut() {
            if item.draw_function != ours {
                leader = None;
                continue;
            }
            let (triangles, transform) = &extracted.characters[item.extracted_index];
            // The first item of a batch draws it, and Bevy then skips as many as its range is long.
            let leader = leader.get_or_insert_with(|| {
                item.extracted_index = batches.batches.len();
                batches.batches.push(Vec::new());
                item
            });
            leader.batch_range.end += 1;
            if !batches.has_room(triangles, buffer_bytes) {
                error_once!("some characters are not drawn: together they outgrow this GPU's largest buffer");
                continue;
            }
            let first = batches.add_triangles(triangles, transform);
            for run in &triangles.runs {
                let Some(page) = pages.bind_group(&run.page) else { continue };
                let pipeline = pipelines.get(Key {
                    view,
                    blend: run.blend,
                    is_image: matches!(run.page, Page::Image(_)),
                });
                batches.add_call(
                    pipeline,
                    page,
                    (first + run.indices.start) as u32..(first + run.indices.end) as u32,
                );
            }
        }
    }
    // The main world can now write the next frame's triangles in place.
    extracted.characters.clear();
    extracted.places.clear();
    batches.positions.write_buffer(&device, &queue);
    batches.attributes.write_buffer(&device, &queue);
    batches.indices.write_buffer(&device, &queue);
}

pub(super) struct DrawBatch;

impl RenderCommand<Transparent2d> for DrawBatch {
    type Param = (SRes<Batches>, SRes<PipelineCache>);
    type ViewQuery = ();
    type ItemQuery = ();

    fn render<'w>(
        item: &Transparent2d,
        (): (),
        _: Option<()>,
        (batches, pipelines): SystemParamItem<'w, '_, Self::Param>,
        pass: &mut TrackedRenderPass<'w>,
    ) -> RenderCommandResult {
        let (Batches { positions, attributes, indices, batches }, pipelines) =
            (batches.into_inner(), pipelines.into_inner());
        let (Some(positions), Some(attributes), Some(indices)) =
            (positions.buffer(), attributes.buffer(), indices.buffer())
        else {
            return RenderCommandResult::Skip;
        };
        pass.set_vertex_buffer(0, positions.slice(..));
        pass.set_vertex_buffer(1, attributes.slice(..));
        pass.set_index_buffer(indices.slice(..), IndexFormat::Uint32);
        for call in &batches[item.extracted_index] {
            let Some(pipeline) = pipelines.get_render_pipeline(call.pipeline) else { continue };
            pass.set_render_pipeline(pipeline);
            pass.set_bind_group(1, &call.page, &[]);
            pass.draw_indexed(call.indices.clone(), 0, 0..1);
        }
        RenderCommandResult::Success
    }
}
