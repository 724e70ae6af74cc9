//! A bind group for each page that is drawn, kept for as long as the page has a user.

use bevy::ecs::system::SystemParam;
use bevy::platform::collections::HashMap;
use bevy::prelude::*;
use bevy::render::render_asset::RenderAssets;
use bevy::render::render_resource::binding_types::{sampler, texture_2d};
use bevy::render::render_resource::{
    AddressMode, BindGroup, BindGroupEntries, BindGroupLayout, BindGroupLayoutEntries, Extent3d, FilterMode,
    Sampler, SamplerBindingType, SamplerDescriptor, SamplerId, ShaderStages, TextureDataOrder,
    TextureDescriptor, TextureDimension, TextureFormat, TextureSampleType, TextureUsages, TextureView,
    TextureViewId,
};
use bevy::render::renderer::{RenderDevice, RenderQueue};
use bevy::render::texture::GpuImage;
use marionet::draw::{Sampling, TextureChange, TextureTracker};
use marionet::{Filter, Texture};

use crate::pictures::is_drawable;
use crate::triangles::Page;

#[derive(Resource)]
pub(super) struct Uploads {
    layout: BindGroupLayout,
    tracker: TextureTracker,
    /// By the texture's id.
    textures: HashMap<u64, Upload>,
    images: HashMap<AssetId<Image>, ((TextureViewId, SamplerId), BindGroup)>,
}

struct Upload {
    /// The texture's generation and sampling at the time.
    version: (u64, Sampling),
    /// `None` if it cannot be drawn.
    bind_group: Option<BindGroup>,
}

impl FromWorld for Uploads {
    fn from_world(world: &mut World) -> Self {
        let texture = texture_2d(TextureSampleType::Float { filterable: true });
        let entries = BindGroupLayoutEntries::sequential(
            ShaderStages::FRAGMENT,
            (texture, sampler(SamplerBindingType::Filtering)),
        );
        let layout =
            world.resource::<RenderDevice>().create_bind_group_layout("marionet_page_layout", &entries);
        Self { layout, tracker: default(), textures: default(), images: default() }
    }
}

#[derive(SystemParam)]
pub(super) struct Pages<'w> {
    uploads: ResMut<'w, Uploads>,
    images: Res<'w, RenderAssets<GpuImage>>,
    device: Res<'w, RenderDevice>,
    queue: Res<'w, RenderQueue>,
}

impl Pages<'_> {
    pub(super) fn free_unused(&mut self) {
        let Uploads { tracker, textures, images, .. } = &mut *self.uploads;
        for change in tracker.changes() {
            if let TextureChange::Freed { id, .. } = change {
                textures.remove(&id);
            }
        }
        images.retain(|id, (bound, _)| self.images.get(*id).is_some_and(|image| parts_of(image) == *bound));
    }

    /// `None` for an image that is not on the GPU yet, and for a page that cannot be drawn.
    pub(super) fn bind_group(&mut self, page: &Page) -> Option<&BindGroup> {
        let Uploads { layout, tracker, textures, images } = &mut *self.uploads;
        let bind = |view: &TextureView, sampler: &Sampler| {
            self.device.create_bind_group(
                "marionet_page",
                layout,
                &BindGroupEntries::sequential((view, sampler)),
            )
        };
        match page {
            Page::Image(id) => {
                let image = self.images.get(*id).filter(|image| {
                    let form = &image.texture_descriptor;
                    is_drawable(form.dimension, form.size.depth_or_array_layers, form.format, form.usage)
                })?;
                let new = || (parts_of(image), bind(&image.texture_view, &image.sampler));
                Some(&images.entry(*id).or_insert_with(new).1)
            }
            Page::Texture(texture) => {
                let version = (texture.generation(), texture.sampling());
                if textures.get(&texture.id()).is_none_or(|upload| upload.version != version) {
                    tracker.see(texture);
                    let view = upload(texture, &self.device, &self.queue);
                    let bind_group = view.map(|view| bind(&view, &sampler_for(version.1, &self.device)));
                    textures.insert(texture.id(), Upload { version, bind_group });
                }
                textures[&texture.id()].bind_group.as_ref()
            }
        }
    }
}

fn parts_of(image: &GpuImage) -> (TextureViewId, SamplerId) {
    (image.texture_view.id(), image.sampler.id())
}

fn upload(texture: &Texture, device: &RenderDevice, queue: &RenderQueue) -> Option<TextureView> {
    let (data, most) = (texture.data(), device.limits().max_texture_dimension_2d);
    if data.levels().is_empty() {
        error!(
            "{texture:?} has no pixels; to wear a texture of Bevy's, give its handle to `Character::swap`"
        );
        return None;
    }
    if data.size().max_element() > most {
        error!("{texture:?} is not drawn, because this GPU takes at most {most} pixels a side");
        return None;
    }
    let descriptor = TextureDescriptor {
        label: Some(texture.name()),
        size: Extent3d { width: data.size().x, height: data.size().y, depth_or_array_layers: 1 },
        mip_level_count: data.levels().len() as u32,
        sample_count: 1,
        dimension: TextureDimension::D2,
        // Not sRGB: texels were premultiplied as they are stored, and Spine filters and tints them so.
        format: TextureFormat::Rgba8Unorm,
        usage: TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST,
        view_formats: &[],
    };
    let bytes = data.levels().iter().map(marionet::Image::as_bytes).collect::<Vec<_>>().concat();
    Some(
        device
            .create_texture_with_data(queue, &descriptor, TextureDataOrder::MipMajor, &bytes)
            .create_view(&default()),
    )
}

fn sampler_for(sampling: Sampling, device: &RenderDevice) -> Sampler {
    let filter = if sampling.filter == Filter::Nearest { FilterMode::Nearest } else { FilterMode::Linear };
    let address = |repeats| if repeats { AddressMode::Repeat } else { AddressMode::ClampToEdge };
    device.create_sampler(&SamplerDescriptor {
        address_mode_u: address(sampling.repeat_x),
        address_mode_v: address(sampling.repeat_y),
        mag_filter: filter,
        min_filter: filter,
        ..default()
    })
}
