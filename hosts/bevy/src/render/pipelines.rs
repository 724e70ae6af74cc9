//! The render pipelines: Bevy's sprite pipeline, with our shader, vertices and blends.

use bevy::asset::load_embedded_asset;
use bevy::camera::CompositingSpace;
use bevy::core_pipeline::tonemapping::Tonemapping;
use bevy::ecs::system::SystemParam;
use bevy::mesh::VertexBufferLayout;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::render::camera::ExtractedCamera;
use bevy::render::render_resource::{
    self as gpu, BlendComponent, BlendOperation, BlendState, CachedRenderPipelineId, PipelineCache,
    SpecializedRenderPipeline, VertexFormat, VertexStepMode,
};
use bevy::render::view::{ExtractedView, RetainedViewEntity};
use bevy::sprite_render::{SpritePipeline, SpritePipelineKey as ViewKey};
use marionet::draw::AlphaRule;
use marionet::{Blend, BlendFactor};

/// Normal, additive, multiply and screen.
const SPINE_BLENDS: [Blend; 4] = [
    Blend::PREMULTIPLIED,
    Blend::new(BlendFactor::One, BlendFactor::One),
    Blend::new(BlendFactor::DstColor, BlendFactor::OneMinusSrcAlpha),
    Blend::new(BlendFactor::One, BlendFactor::OneMinusSrcColor),
];

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Key {
    pub(super) view: ViewKey,
    pub(super) blend: Blend,
    /// Whether the texture is one of Bevy's images.
    pub(super) is_image: bool,
}

#[derive(Resource, Default)]
pub(super) struct Queued {
    pipelines: HashMap<Key, CachedRenderPipelineId>,
    views: HashMap<RetainedViewEntity, ViewKey>,
}

#[derive(SystemParam)]
pub(super) struct Pipelines<'w> {
    queued: ResMut<'w, Queued>,
    cache: Res<'w, PipelineCache>,
    sprites: Res<'w, SpritePipeline>,
    server: Res<'w, AssetServer>,
}

impl Pipelines<'_> {
    pub(super) fn forget_views(&mut self) {
        self.queued.views.clear();
    }

    /// Returns the view's pipeline for normal slots.
    pub(super) fn add_view(
        &mut self,
        camera: &ExtractedCamera,
        view: &ExtractedView,
        msaa: Msaa,
        tonemapping: Option<&Tonemapping>,
    ) -> CachedRenderPipelineId {
        let mut key =
            ViewKey::from_target_format(view.target_format) | ViewKey::from_msaa_samples(msaa.samples());
        key.set(ViewKey::SRGB_COMPOSITING, camera.compositing_space == Some(CompositingSpace::Srgb));
        key.set(ViewKey::OKLAB_COMPOSITING, camera.compositing_space == Some(CompositingSpace::Oklab));
        if let Some(&tonemapping) = tonemapping.filter(|_| !camera.hdr) {
            key |= ViewKey::TONEMAP_IN_SHADER | tonemapping_method(tonemapping);
        }
        self.queued.views.insert(view.retained_view_entity, key);
        // Bevy compiles in the background, so a part whose pipeline was first asked for later would flicker.
        for blend in SPINE_BLENDS {
            for is_image in [false, true] {
                self.get(Key { view: key, blend, is_image });
            }
        }
        self.get(Key { view: key, blend: Blend::PREMULTIPLIED, is_image: false })
    }

    pub(super) fn view_key(&self, view: &RetainedViewEntity) -> Option<ViewKey> {
        self.queued.views.get(view).copied()
    }

    pub(super) fn get(&mut self, key: Key) -> CachedRenderPipelineId {
        *self.queued.pipelines.entry(key).or_insert_with(|| {
            let shader: Handle<Shader> = load_embedded_asset!(&*self.server, "character.wgsl");
            let mut pipeline = self.sprites.specialize(key.view);
            pipeline.label = Some("marionet_pipeline".into());
            pipeline.vertex.shader = shader.clone();
            pipeline.vertex.buffers = vertex_buffers();
            if let Some(fragment) = &mut pipeline.fragment {
                fragment.shader = shader;
                fragment.shader_defs.extend(key.is_image.then(|| "BEVY_IMAGE".into()));
                let alpha = component(key.blend.for_alpha(AlphaRule::Coverage));
                let blend = BlendState { color: component(key.blend), alpha };
                fragment.targets.iter_mut().flatten().for_each(|target| target.blend = Some(blend));
            }
            self.cache.queue_render_pipeline(pipeline)
        })
    }
}

fn vertex_buffers() -> Vec<VertexBufferLayout> {
    use VertexFormat::{Float32x2, Float32x3, Unorm8x4};
    let positions = VertexBufferLayout::from_vertex_formats(VertexStepMode::Vertex, [Float32x3]);
    let attributes =
        VertexBufferLayout::from_vertex_formats(VertexStepMode::Vertex, [Float32x2, Unorm8x4, Unorm8x4]);
    vec![positions, attributes.offset_locations_by(1)]
}

fn component(blend: Blend) -> BlendComponent {
    let factor = |factor| match factor {
        BlendFactor::Zero => gpu::BlendFactor::Zero,
        BlendFactor::SrcAlpha => gpu::BlendFactor::SrcAlpha,
        BlendFactor::OneMinusSrcAlpha => gpu::BlendFactor::OneMinusSrcAlpha,
        BlendFactor::OneMinusSrcColor => gpu::BlendFactor::OneMinusSrc,
        BlendFactor::DstColor => gpu::BlendFactor::Dst,
        // Characters use no other.
        _ => gpu::BlendFactor::One,
    };
    BlendComponent {
        src_factor: factor(blend.src),
        dst_factor: factor(blend.dst),
        operation: BlendOperation::Add,
    }
}

fn tonemapping_method(tonemapping: Tonemapping) -> ViewKey {
    match tonemapping {
        Tonemapping::None => ViewKey::TONEMAP_METHOD_NONE,
        Tonemapping::Reinhard => ViewKey::TONEMAP_METHOD_REINHARD,
        Tonemapping::ReinhardLuminance => ViewKey::TONEMAP_METHOD_REINHARD_LUMINANCE,
        Tonemapping::AcesFitted => ViewKey::TONEMAP_METHOD_ACES_FITTED,
        Tonemapping::AgX => ViewKey::TONEMAP_METHOD_AGX,
        Tonemapping::SomewhatBoringDisplayTransform => {
            ViewKey::TONEMAP_METHOD_SOMEWHAT_BORING_DISPLAY_TRANSFORM
        }
        Tonemapping::TonyMcMapface => ViewKey::TONEMAP_METHOD_TONY_MC_MAPFACE,
        Tonemapping::BlenderFilmic => ViewKey::TONEMAP_METHOD_BLENDER_FILMIC,
        Tonemapping::KhronosPbrNeutral => ViewKey::TONEMAP_METHOD_PBR_NEUTRAL,
    }
}
