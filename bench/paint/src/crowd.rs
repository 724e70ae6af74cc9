//! Overlapping characters, each at its own moment of a walk.

use std::sync::Arc;

use bench_harness::{Bench, Outcome, Random};
use glam::{Affine2, Vec2};
use marionet_codec::AlphaPolicy;
use marionet_core::{DrawList, Limits};
use marionet_skeleton::{Rig, Skeleton};

use crate::{files, view};

const CHARACTERS: usize = 100;
/// In pixels.
const HEIGHT: f32 = 300.0;

/// The case's name and its triangles. Every character is wholly on the canvas.
pub fn crowd(bench: &Bench) -> Outcome<(&'static str, DrawList)> {
    let (name, folder, skeleton, atlas) = match bench.corpus() {
        Some(corpus) => {
            ("spineboy", corpus.join("spine/4.2/spineboy"), "spineboy-pro.skel", "spineboy-pma.atlas")
        }
        None => ("demo puppet", bench.demo_dir(), "puppet.json", "puppet.atlas"),
    };
    let frames = files::atlas_frames(&folder.join(atlas), AlphaPolicy::Guess)?;
    let mut rig = Rig::from_bytes(skeleton, &files::read(&folder.join(skeleton))?, &Limits::default())?;
    rig.bind(|name| frames.iter().find(|frame| frame.name() == name).cloned())?;
    let rig = Arc::new(rig);

    let (mut list, mut random) = (DrawList::new(view()), Random::new(2));
    for _ in 0..CHARACTERS {
        let mut character = Skeleton::new(Arc::clone(&rig));
        character.play("walk")?.looping();
        character.advance(random.unit().into());
        let bounds = character.bounds().ok_or("the character draws nothing")?;
        let scale = HEIGHT / bounds.size().y;
        let corner = (view().size() - bounds.size() * scale) * Vec2::new(random.unit(), random.unit());
        let placed =
            Affine2::from_scale_angle_translation(Vec2::splat(scale), 0.0, corner - bounds.min * scale);
        character.emit(&mut list, &placed.into());
    }
    Ok((name, list))
}
