//! Drawing characters in Bevy's transparent 2D phase, where they are sorted among its sprites.
//!
//! Each character is one item of the phase. After sorting, neighbours are joined in a batch, and within it
//! runs of one texture and blend become one draw call.

mod batches;
mod pipelines;
mod textures;

use std::sync::Arc;

use bevy::asset::embedded_asset;
use bevy::core_pipeline::core_2d::Transparent2d;
use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::math::{Affine3A, FloatOrd};
use bevy::prelude::*;
use bevy::render::camera::ExtractedCamera;
use bevy::render::render_phase::{
    AddRenderCommand, DrawFunctions, PhaseItemExtraIndex, ViewSortedRenderPhases,
};
use bevy::render::sync_world::MainEntityHashMap;
use bevy::render::view::{ExtractedView, RenderVisibleEntities};
use bevy::render::{Extract, GpuResourceAppExt, Render, RenderApp, RenderSystems};

use crate::Character;
use crate::triangles::Triangles;
use batches::DrawCharacters;
use pipelines::Pipelines;

pub(crate) fn register(app: &mut App) {
    if app.get_sub_app(RenderApp).is_none() {
        return;
    }
    embedded_asset!(app, "character.wgsl");
    app.sub_app_mut(RenderApp)
        .init_resource::<Extracted>()
        .init_gpu_resource::<batches::Batches>()
        .init_gpu_resource::<pipelines::Queued>()
        .init_gpu_resource::<textures::Uploads>()
        .add_render_command::<Transparent2d, DrawCharacters>()
        .add_systems(ExtractSchedule, extract)
        .add_systems(
            Render,
            (queue.in_set(RenderSystems::Queue), batches::prepare.in_set(RenderSystems::PrepareBindGroups)),
        );
}

/// The characters that some camera sees.
#[derive(Resource, Default)]
struct Extracted {
    characters: Vec<(Arc<Triangles>, Affine3A)>,
    places: MainEntityHashMap<usize>,
}

fn extract(
    mut extracted: ResMut<Extracted>,
    characters: Extract<Query<(Entity, &Character, &ViewVisibility, &GlobalTransform)>>,
) {
    let Extracted { characters: seen, places } = &mut *extracted;
    seen.clear();
    places.clear();
    for (entity, character, visibility, transform) in &characters {
        if visibility.get() && !character.triangles.runs.is_empty() {
            places.insert(entity.into(), seen.len());
            seen.push((Arc::clone(&character.triangles), transform.affine()));
        }
    }
}

fn queue(
    extracted: Res<Extracted>,
    draw_functions: Res<DrawFunctions<Transparent2d>>,
    mut pipelines: Pipelines,
    mut phases: ResMut<ViewSortedRenderPhases<Transparent2d>>,
    views: Query<(&RenderVisibleEntities, &ExtractedCamera, &ExtractedView, &Msaa, Option<&Tonemapping>)>,
) {
    let draw_function = draw_functions.read().id::<DrawCharacters>();
    pipelines.forget_views();
    for (visible, camera, view, msaa, tonemapping) in &views {
        let phase = phases.get_mut(&view.retained_view_entity);
        let (Some(phase), Some(visible)) = (phase, visible.get::<Character>()) else { continue };
        let pipeline = pipelines.add_view(camera, view, *msaa, tonemapping);
        for (&entity, &main_entity) in visible.iter_visible() {
            let Some(&place) = extracted.places.get(&main_entity) else { continue };
            phase.add_transient(Transparent2d {
                sort_key: FloatOrd(extracted.characters[place].1.translation.z),
                entity: (entity, main_entity),
                pipeline,
                draw_function,
                batch_range: 0..0,
                extracted_index: place,
                extra_index: PhaseItemExtraIndex::None,
                indexed: true,
            });
        }
    }
}
