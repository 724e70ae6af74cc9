//! Marionet's side. It builds the whole draw list: positions, texture coordinates, colours and indices.

use std::collections::HashMap;
use std::sync::Arc;

use bench_harness::Outcome;
use marionet_atlas::AtlasFile;
use marionet_core::{AlphaMode, DrawList, Frame, Limits, Placement, Texture};
use marionet_skeleton::{PhysicsMode, Rig, Skeleton};

use crate::{Output, Puppet, Subject};

pub struct Atlas(HashMap<String, Frame>);

pub struct Character(pub Skeleton);

#[derive(Default)]
pub struct Triangles(DrawList);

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

impl Character {
    pub fn new(rig: &Arc<Rig>, subject: &Subject) -> Outcome<Self> {
        let mut skeleton = Skeleton::new(Arc::clone(rig));
        skeleton.set_skins(subject.skin)?;
        skeleton.play(subject.animation)?.looping();
        Ok(Self(skeleton))
    }
}

impl Puppet for Character {
    fn advance(&mut self, seconds: f32) {
        self.0.advance(seconds.into());
    }

    fn pose_without_physics(&mut self) {
        self.0.set_physics(PhysicsMode::Off);
        self.0.update_world();
        self.0.set_physics(PhysicsMode::Simulate);
    }
}

impl Output<Character> for Triangles {
    fn fill(&mut self, character: &Character) {
        self.0.restart();
        character.0.emit(&mut self.0, &Placement::default());
    }

    fn points(&self) -> Vec<[f32; 2]> {
        self.0.vertices().iter().map(|vertex| vertex.position).collect()
    }
}
