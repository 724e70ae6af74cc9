//! Marionet's side. Each instance keeps buffers of its own up to date: positions, texture coordinates,
//! colours and indices.

use std::collections::HashMap;
use std::sync::Arc;

use bench_harness::Outcome;
use marionet_atlas::AtlasFile;
use marionet_core::glam::Vec2;
use marionet_core::{AlphaMode, Color, Frame, Image, Limits, Region, Texture};
use marionet_skeleton::{PhysicsMode, Rig, SharedPoses, Skeleton, SlotId, VertexLayout, Written};

use crate::Subject;
use crate::crowd::{Crowd, FRAME, head_start};

pub struct Atlas(HashMap<String, Frame>);

pub struct OurCrowd {
    pub skeletons: Vec<Skeleton>,
    buffers: Vec<Buffers>,
}

/// All that is needed to draw one instance, but for the runs, which it holds itself.
#[derive(Default)]
struct Buffers {
    positions: Vec<u8>,
    /// Texture coordinates and both colours.
    attributes: Vec<u8>,
    indices: Vec<u16>,
    written: [Written; 2],
}

/// So many are posed and then written, while their bones are still in the processor's cache.
const BATCH: usize = 16;
const POSITIONS: VertexLayout = VertexLayout::new(8).position(0);
const ATTRIBUTES: VertexLayout = VertexLayout::new(16).uv(0).color(8).dark(12);

impl Atlas {
    pub fn read(subject: &Subject) -> Outcome<Self> {
        let file = AtlasFile::read_spine(subject.atlas.as_bytes(), &Limits::default())?;
        let pages = file.pages.iter().map(|page| {
            let size = page.size.unwrap_or_default();
            Texture::external(&page.file, 0, size.x, size.y, AlphaMode::Premultiplied)
        });
        let frames = file.to_frames(&pages.collect::<Vec<_>>());
        Ok(Self(frames.into_iter().map(|frame| (frame.name().to_owned(), frame)).collect()))
    }

    pub fn load(&self, subject: &Subject) -> Outcome<Rig> {
        let mut rig = Rig::from_bytes(&subject.name, &subject.skeleton, &Limits::default())?;
        rig.bind(|name| self.0.get(name).cloned())?;
        Ok(rig)
    }
}

pub fn character(rig: &Arc<Rig>, subject: &Subject) -> Outcome<Skeleton> {
    let mut skeleton = Skeleton::new(Arc::clone(rig));
    skeleton.set_skins(subject.skin)?;
    skeleton.play(subject.animation)?.looping();
    Ok(skeleton)
}

impl OurCrowd {
    pub fn new(count: usize, rig: &Arc<Rig>, subject: &Subject) -> Outcome<Self> {
        let staggered = (0..count).map(|index| {
            let mut skeleton = character(rig, subject)?;
            skeleton.advance(0.0);
            skeleton.advance(head_start(index).into());
            Ok(skeleton)
        });
        let buffers = (0..count).map(|_| Buffers::default()).collect();
        Ok(Self { skeletons: staggered.collect::<Outcome<_>>()?, buffers })
    }

    /// As [`Crowd::frame`], but each instance is posed by a call of its own.
    pub fn frame_one_by_one(&mut self) {
        for (skeleton, buffers) in self.skeletons.iter_mut().zip(&mut self.buffers) {
            skeleton.advance(FRAME.into());
            buffers.fill(skeleton);
        }
    }

    pub fn share_poses(&mut self) {
        let poses = SharedPoses::new(f64::from(FRAME).recip());
        self.skeletons.iter_mut().for_each(|skeleton| skeleton.share_poses(Some(&poses)));
    }

    /// Gives each instance three trimmed atlas frames, on slots that differ from one to the next.
    pub fn dress(&mut self) -> Outcome {
        const SIDE: u32 = 32;
        let is_in_disc = |x: u32, y: u32| (Vec2::new(x as f32, y as f32) - 15.5).length() < 12.0;
        let disc = |x, y| if is_in_disc(x % SIDE, y) { Color::WHITE } else { Color::TRANSPARENT };
        let page = Texture::from_image("wardrobe", Image::from_fn(SIDE * 8, SIDE, disc));
        let region = |at| Region::new((at * SIDE + 4) as f32, 4.0, 24.0, 24.0);
        let frames: Vec<_> = (0..8)
            .map(|at| region(at).trimmed(Vec2::splat(4.0), Vec2::splat(SIDE as f32)))
            .map(|region| Frame::new("disc", page.clone(), region))
            .collect();
        for (index, skeleton) in self.skeletons.iter_mut().enumerate() {
            let is_drawn = |slot: &SlotId| skeleton.slot_bounds(*slot).is_ok_and(|bounds| bounds.is_some());
            let drawn: Vec<SlotId> = skeleton.draw_order().iter().copied().filter(is_drawn).collect();
            for swap in 0..3 {
                let slot = drawn[(index + swap * drawn.len() / 3) % drawn.len()];
                skeleton.swap(slot, &frames[(index + swap) % frames.len()])?;
            }
        }
        Ok(())
    }

    pub fn bones_of(&self, index: usize) -> Vec<[f32; 2]> {
        let skeleton = &self.skeletons[index];
        let active = skeleton.rig().bones().filter(|bone| skeleton.is_bone_active(bone.id()));
        active.flat_map(|bone| skeleton.bone_world(bone.id())).map(|world| world.translation.into()).collect()
    }
}

impl Crowd for OurCrowd {
    fn frame(&mut self) {
        for (skeletons, buffers) in self.skeletons.chunks_mut(BATCH).zip(self.buffers.chunks_mut(BATCH)) {
            Skeleton::advance_all(&mut *skeletons, FRAME.into());
            skeletons.iter().zip(buffers).for_each(|(skeleton, buffers)| buffers.fill(skeleton));
        }
    }

    fn pose_without_physics(&mut self) {
        for skeleton in &mut self.skeletons {
            skeleton.set_physics(PhysicsMode::Off);
            skeleton.update_world();
            skeleton.set_physics(PhysicsMode::Simulate);
        }
    }

    fn vertices_of(&mut self, index: usize) -> Vec<[f32; 2]> {
        self.buffers[index].fill(&self.skeletons[index]);
        let numbers =
            self.buffers[index].positions.as_chunks().0.iter().map(|bytes| f32::from_ne_bytes(*bytes));
        numbers.collect::<Vec<_>>().as_chunks().0.to_vec()
    }
}

impl Buffers {
    fn fill(&mut self, skeleton: &Skeleton) {
        self.try_fill(skeleton).expect("the buffers fit the geometry");
        std::hint::black_box(self);
    }

    fn try_fill(&mut self, skeleton: &Skeleton) -> marionet_core::Result<()> {
        let geometry = skeleton.geometry()?;
        self.positions.resize(8 * geometry.vertex_count(), 0);
        self.attributes.resize(16 * geometry.vertex_count(), 0);
        geometry.write_vertices(&mut self.positions, &POSITIONS, &mut self.written[0])?;
        if geometry.write_vertices(&mut self.attributes, &ATTRIBUTES, &mut self.written[1])? {
            self.indices.resize(geometry.index_count(), 0);
            geometry.write_indices_u16(&mut self.indices, 0)?;
        }
        std::hint::black_box(geometry.runs());
        Ok(())
    }
}
