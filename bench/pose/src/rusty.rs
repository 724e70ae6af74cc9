//! `rusty_spine`, by its leanest route: world positions alone, into a buffer that is reused. Its
//! drawing helpers, which add what our side includes, allocate in every frame and are slower.

use std::process::{Command, ExitCode};
use std::sync::Arc;

use bench_harness::Outcome;
use rusty_spine::{
    AnimationState, AnimationStateData, Atlas, Physics, Skeleton, SkeletonBinary, SkeletonData, SkeletonJson,
};

use crate::Subject;
use crate::crowd::{Output, Puppet};

const PROBE: &str = "--probe";

pub struct Data {
    skeleton: Arc<SkeletonData>,
    mixes: Arc<AnimationStateData>,
}

pub struct Character {
    skeleton: Skeleton,
    state: AnimationState,
}

pub struct Positions {
    buffer: Vec<f32>,
    used: usize,
}

pub fn read_atlas(subject: &Subject) -> Outcome<Arc<Atlas>> {
    Ok(Arc::new(Atlas::new(subject.atlas.as_bytes(), "")?))
}

pub fn read(atlas: &Arc<Atlas>, subject: &Subject) -> Outcome<SkeletonData> {
    Ok(if subject.is_json() {
        SkeletonJson::new(Arc::clone(atlas)).read_skeleton_data(&subject.skeleton)?
    } else {
        SkeletonBinary::new(Arc::clone(atlas)).read_skeleton_data(&subject.skeleton)?
    })
}

/// Whether loading the rig kills the process, which is found out in another one.
pub fn crashes_on(subject: &Subject) -> Outcome<bool> {
    let mut probe = Command::new(std::env::current_exe()?);
    Ok(!probe.arg(PROBE).args([&subject.path, &subject.atlas_path]).status()?.success())
}

/// Loads the rig, if this is that other process.
pub fn answer_probe() -> Option<ExitCode> {
    let [_, flag, path, atlas] = &std::env::args_os().collect::<Vec<_>>()[..] else { return None };
    (flag == PROBE).then(|| {
        // An ordinary error is left for the benchmark itself to report.
        let _ = Subject::read(String::new(), path.as_ref(), atlas.as_ref(), "", None)
            .and_then(|rig| Data::load(&rig));
        ExitCode::SUCCESS
    })
}

impl Data {
    pub fn load(subject: &Subject) -> Outcome<Self> {
        read(&read_atlas(subject)?, subject).map(Self::new)
    }

    pub fn new(skeleton: SkeletonData) -> Self {
        let skeleton = Arc::new(skeleton);
        Self { mixes: Arc::new(AnimationStateData::new(Arc::clone(&skeleton))), skeleton }
    }

    /// The same, with a crossfade from each animation to each.
    pub fn fading(self, seconds: f32) -> Self {
        let mut mixes = AnimationStateData::new(Arc::clone(&self.skeleton));
        mixes.set_default_mix(seconds);
        Self { mixes: Arc::new(mixes), ..self }
    }

    pub fn instance(&self, subject: &Subject) -> Outcome<Character> {
        let mut skeleton = Skeleton::new(Arc::clone(&self.skeleton));
        if let Some(skin) = subject.skin {
            skeleton.set_skin_by_name(skin)?;
            skeleton.set_slots_to_setup_pose();
        }
        let mut state = AnimationState::new(Arc::clone(&self.mixes));
        state.set_animation_by_name(0, subject.animation, true)?;
        Ok(Character { skeleton, state })
    }
}

impl Character {
    pub fn play(&mut self, animation: &str) -> Outcome {
        Ok(self.state.set_animation_by_name(0, animation, true).map(drop)?)
    }

    pub fn bones(&self) -> Vec<[f32; 2]> {
        let active = self.skeleton.bones().filter(|bone| bone.active());
        active.map(|bone| [bone.world_x(), bone.world_y()]).collect()
    }
}

impl Puppet for Character {
    fn advance(&mut self, seconds: f32) {
        self.state.update(seconds);
        self.state.apply(&mut self.skeleton);
        self.skeleton.update(seconds);
        self.skeleton.update_world_transform(Physics::Update);
    }

    fn pose_without_physics(&mut self) {
        self.skeleton.update_world_transform(Physics::None);
    }
}

impl Default for Positions {
    fn default() -> Self {
        Self { buffer: vec![0.0; 1 << 16], used: 0 }
    }
}

impl Output<Character> for Positions {
    #[expect(unsafe_code, reason = "the peer computes vertices only through unsafe functions")]
    fn fill(&mut self, character: &Character) {
        self.used = 0;
        for slot in character.skeleton.draw_order() {
            let Some(attachment) = slot.attachment() else { continue };
            if slot.color().a == 0.0 || !slot.bone().active() {
                continue;
            }
            if let Some(region) = attachment.as_region() {
                // SAFETY: the slot shows this attachment, and the slice holds its four corners.
                unsafe { region.compute_world_vertices(&slot, &mut self.buffer[self.used..][..8], 0, 2) };
                self.used += 8;
            } else if let Some(mesh) = attachment.as_mesh() {
                let count = mesh.world_vertices_length();
                let numbers = &mut self.buffer[self.used..][..count as usize];
                // SAFETY: the slot shows this attachment, and the slice holds `count` numbers.
                unsafe { mesh.compute_world_vertices(&slot, 0, count, numbers, 0, 2) };
                self.used += count as usize;
            }
        }
    }

    fn points(&self) -> Vec<[f32; 2]> {
        self.buffer[..self.used].as_chunks().0.to_vec()
    }
}
