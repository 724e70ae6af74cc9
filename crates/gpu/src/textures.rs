//! The textures that are on the device, and the bind groups that name them.

use std::collections::HashMap;

use marionet_core::{AlphaMode, Error, Filter, Result, Sampling, Texture, WeakTexture};

use crate::batch::Slot;
use crate::device::{Gpu, is_linear_light};
use crate::layouts::Layouts;
use crate::recipe::{self, Recipe};
use crate::upload::{Planes, upload};

/// Sorting can put textures in ever new orders, and each order is a bind group.
const MOST_BIND_GROUPS: usize = 8192;

#[derive(Debug)]
struct Resident {
    handle: WeakTexture,
    generation: u64,
    planes: Planes,
    flags: Recipe,
}

#[derive(Debug)]
pub(crate) struct Textures {
    residents: HashMap<u64, Resident>,
    bind_groups: HashMap<Vec<Slot>, wgpu::BindGroup>,
    samplers: HashMap<Sampling, wgpu::Sampler>,
    /// Fills the slots that a draw call does not use.
    blank: wgpu::TextureView,
    pub(crate) uploads: u64,
}

impl Textures {
    pub(crate) fn new(gpu: &Gpu) -> Result<Self> {
        Ok(Self {
            residents: HashMap::new(),
            bind_groups: HashMap::new(),
            samplers: HashMap::new(),
            blank: gpu.canvas(glam::UVec2::ONE)?.create_view(&Default::default()),
            uploads: 0,
        })
    }

    pub(crate) fn count(&self) -> usize {
        self.residents.len()
    }

    pub(crate) fn bytes(&self) -> u64 {
        self.residents.values().map(|resident| resident.planes.bytes).sum()
    }

    /// Uploads the texture unless its present pixels are there already, and says how to sample it.
    pub(crate) fn make_resident(&mut self, gpu: &Gpu, texture: &Texture) -> Result<Recipe> {
        let generation = texture.generation();
        if let Some(resident) = self.residents.get(&texture.id())
            && resident.generation == generation
        {
            return Ok(resident.flags);
        }
        let data = texture.data();
        if data.host_id().is_some() {
            return Err(Error::invalid_argument(
                "the host owns this texture, and this painter has not been given it",
            )
            .in_file(texture.name())
            .with_help("call GpuPainter::bind_texture first"));
        }
        let planes = upload(gpu, texture.name(), &data).map_err(|error| error.in_file(texture.name()))?;
        let flags = flags_of(data.alpha_mode(), &planes.color)
            | planes.alpha.as_ref().map_or(0, |_| recipe::ALPHA_PLANE);
        self.uploads += 1;
        self.insert(texture, Resident { handle: texture.downgrade(), generation, planes, flags });
        Ok(flags)
    }

    /// Makes `handle` stand for a texture that is on the device already. `bytes` is our share of it.
    pub(crate) fn adopt(&mut self, handle: &Texture, view: wgpu::TextureView, bytes: u64) {
        let linear = if is_linear_light(view.texture().format()) { recipe::LINEAR_SAMPLE } else { 0 };
        let resident = Resident {
            handle: handle.downgrade(),
            generation: handle.generation(),
            flags: flags_of(handle.alpha_mode(), &view) | linear,
            planes: Planes { color: view, alpha: None, bytes },
        };
        self.insert(handle, resident);
    }

    fn insert(&mut self, handle: &Texture, resident: Resident) {
        if self.residents.insert(handle.id(), resident).is_some() {
            self.bind_groups.retain(|slots, _| slots.iter().all(|slot| slot.texture != handle.id()));
        }
    }

    pub(crate) fn on_device(&self, handle: &Texture) -> Option<&wgpu::Texture> {
        self.residents.get(&handle.id()).map(|resident| resident.planes.color.texture())
    }

    pub(crate) fn free_unused(&mut self) {
        let before = self.residents.len();
        self.residents.retain(|_, resident| resident.handle.upgrade().is_some());
        if self.residents.len() < before {
            let alive = |slot: &Slot| self.residents.contains_key(&slot.texture);
            self.bind_groups.retain(|slots, _| slots.iter().all(alive));
        }
        if self.bind_groups.len() > MOST_BIND_GROUPS {
            self.bind_groups.clear();
        }
    }

    /// The textures of `slots` must be resident.
    pub(crate) fn bind_group(
        &mut self,
        gpu: &Gpu,
        layouts: &Layouts,
        slots: &[Slot],
    ) -> Result<wgpu::BindGroup> {
        if let Some(group) = self.bind_groups.get(slots) {
            return Ok(group.clone());
        }
        let mut bound = Vec::with_capacity(slots.len());
        for slot in slots {
            let planes = &self.residents[&slot.texture].planes;
            let view = planes.alpha.as_ref().filter(|_| slot.alpha_plane).unwrap_or(&planes.color).clone();
            bound.push((view, self.sampler(gpu, slot.sampling)));
        }
        let group = self.bind_views(gpu, layouts, bound)?;
        self.bind_groups.insert(slots.to_vec(), group.clone());
        Ok(group)
    }

    /// A bind group of one view, which is not cached. It fails if the view cannot be sampled.
    pub(crate) fn bind_view(
        &mut self,
        gpu: &Gpu,
        layouts: &Layouts,
        view: &wgpu::TextureView,
    ) -> Result<wgpu::BindGroup> {
        let sampler = self.sampler(gpu, Sampling::default());
        self.bind_views(gpu, layouts, vec![(view.clone(), sampler)])
    }

    fn bind_views(
        &mut self,
        gpu: &Gpu,
        layouts: &Layouts,
        mut bound: Vec<(wgpu::TextureView, wgpu::Sampler)>,
    ) -> Result<wgpu::BindGroup> {
        let (count, layout) = layouts.textures(bound.len());
        bound.resize(count, (self.blank.clone(), self.sampler(gpu, Sampling::default())));
        let resources = bound.iter().flat_map(|(view, sampler)| {
            [wgpu::BindingResource::TextureView(view), wgpu::BindingResource::Sampler(sampler)]
        });
        let entries: Vec<_> = (0..)
            .zip(resources)
            .map(|(binding, resource)| wgpu::BindGroupEntry { binding, resource })
            .collect();
        let descriptor =
            wgpu::BindGroupDescriptor { label: Some("marionet textures"), layout, entries: &entries };
        gpu.checked(|| gpu.device.create_bind_group(&descriptor))
    }

    fn sampler(&mut self, gpu: &Gpu, sampling: Sampling) -> wgpu::Sampler {
        let address =
            |repeat| if repeat { wgpu::AddressMode::Repeat } else { wgpu::AddressMode::ClampToEdge };
        let filter = match sampling.filter {
            Filter::Nearest => wgpu::FilterMode::Nearest,
            _ => wgpu::FilterMode::Linear,
        };
        let descriptor = wgpu::SamplerDescriptor {
            address_mode_u: address(sampling.repeat_x),
            address_mode_v: address(sampling.repeat_y),
            mag_filter: filter,
            min_filter: filter,
            mipmap_filter: wgpu::MipmapFilterMode::Nearest,
            ..Default::default()
        };
        self.samplers.entry(sampling).or_insert_with(|| gpu.device.create_sampler(&descriptor)).clone()
    }
}

fn flags_of(mode: AlphaMode, view: &wgpu::TextureView) -> Recipe {
    let multiply = if mode == AlphaMode::MultiplyAfterFilter { recipe::MULTIPLY_SAMPLE } else { 0 };
    multiply | if view.texture().mip_level_count() > 1 { recipe::MIPMAPPED } else { 0 }
}
