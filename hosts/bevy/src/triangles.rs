//! Each character's triangles in skeleton space, written on all threads and shared with the render world.

use std::ops::Range;
use std::sync::Arc;

use bevy::camera::primitives::Aabb;
use bevy::prelude::*;
use marionet::draw::{VertexLayout, Written};
use marionet::{Blend, Result, Skeleton, Texture};

use crate::Character;
use crate::pictures::ImageTextures;

/// u, v, colour and dark colour.
pub(crate) type Attributes = [u32; 4];

const POSITIONS: VertexLayout = VertexLayout::new(8).position(0);
const ATTRIBUTES: VertexLayout = VertexLayout::new(16).uv(0).color(8).dark(12);

#[derive(Clone, Default)]
pub(crate) struct Triangles {
    pub(crate) positions: Vec<[f32; 2]>,
    pub(crate) attributes: Vec<Attributes>,
    pub(crate) indices: Vec<u32>,
    pub(crate) runs: Vec<Run>,
    written: [Written; 2],
    /// So that a fault is logged once, and not in every frame.
    has_failed: bool,
}

#[derive(Clone)]
pub(crate) struct Run {
    pub(crate) page: Page,
    pub(crate) blend: Blend,
    pub(crate) indices: Range<usize>,
}

#[derive(Clone)]
pub(crate) enum Page {
    /// Marionet's, with premultiplied texels.
    Texture(Texture),
    /// Bevy's, with straight ones.
    Image(AssetId<Image>),
}

impl Triangles {
    fn write(&mut self, skeleton: &Skeleton, images: &ImageTextures) -> Result<()> {
        let geometry = skeleton.geometry()?;
        self.positions.resize(geometry.vertex_count(), [0.0; 2]);
        self.attributes.resize(geometry.vertex_count(), [0; 4]);
        let [positions, attributes] = &mut self.written;
        geometry.write_vertices(bytemuck::cast_slice_mut(&mut self.positions), &POSITIONS, positions)?;
        if geometry.write_vertices(bytemuck::cast_slice_mut(&mut self.attributes), &ATTRIBUTES, attributes)? {
            self.indices.resize(geometry.index_count(), 0);
            geometry.write_indices_u32(&mut self.indices, 0)?;
            self.runs.clear();
            self.runs.extend(geometry.runs().iter().map(|run| {
                Run {
                    page: images
                        .image_of(run.texture())
                        .map_or_else(|| Page::Texture(run.texture().clone()), Page::Image),
                    blend: run.blend(),
                    indices: run.indices(),
                }
            }));
        }
        self.has_failed = false;
        Ok(())
    }

    fn bounds(&self) -> Aabb {
        let first = self.positions.first().copied().map_or(Vec2::ZERO, Vec2::from);
        let grow =
            |(min, max): (Vec2, Vec2), point: &[f32; 2]| (min.min((*point).into()), max.max((*point).into()));
        let (min, max) = self.positions.iter().fold((first, first), grow);
        Aabb::from_min_max(min.extend(0.0), max.extend(0.0))
    }
}

pub(crate) fn write(
    mut characters: Query<(Entity, &mut Character, &InheritedVisibility, &mut Aabb)>,
    images: Res<ImageTextures>,
) {
    characters.par_iter_mut().for_each(|(entity, mut character, visibility, mut bounds)| {
        let Character { skeleton, triangles, is_ready, .. } = character.bypass_change_detection();
        let Some(skeleton) = skeleton.as_ref().filter(|_| *is_ready && visibility.get()) else {
            // Its runs would keep textures alive.
            if !triangles.runs.is_empty() {
                *triangles = Arc::default();
            }
            return;
        };
        // This copies only if the render world has yet to upload the frame before.
        let triangles = Arc::make_mut(triangles);
        if let Err(error) = triangles.write(skeleton, &images) {
            if !triangles.has_failed {
                error!("character {entity}: {error}");
            }
            *triangles = Triangles { has_failed: true, ..default() };
        }
        bounds.set_if_neq(triangles.bounds());
    });
}
