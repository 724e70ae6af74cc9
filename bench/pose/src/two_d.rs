//! `spine2d`, which builds a draw list much like ours into memory that is reused.

use std::sync::Arc;

use bench_harness::Outcome;
use spine2d::{AnimationState, AnimationStateData, Atlas, DrawList, Physics, Skeleton, SkeletonData};

use crate::Subject;
use crate::crowd::{Output, Puppet};

pub struct Data {
    skeleton: Arc<SkeletonData>,
    atlas: Arc<Atlas>,
}

pub struct Character {
    skeleton: Skeleton,
    state: AnimationState,
    atlas: Arc<Atlas>,
}

#[derive(Default)]
pub struct Triangles(DrawList);

impl Data {
    pub fn load(subject: &Subject) -> Outcome<Self> {
        let skeleton = if subject.is_json() {
            SkeletonData::from_json_str(std::str::from_utf8(&subject.skeleton)?)?
        } else {
            SkeletonData::from_skel_bytes(&subject.skeleton)?
        };
        Ok(Self { skeleton, atlas: Arc::new(subject.atlas.parse()?) })
    }

    pub fn instance(&self, subject: &Subject) -> Outcome<Character> {
        let mut skeleton = Skeleton::new(Arc::clone(&self.skeleton));
        skeleton.set_skin(subject.skin);
        skeleton.setup_pose();
        let mut state = AnimationState::new(AnimationStateData::new(Arc::clone(&self.skeleton)));
        state.set_animation(0, subject.animation, true);
        Ok(Character { skeleton, state, atlas: Arc::clone(&self.atlas) })
    }
}

impl Puppet for Character {
    fn advance(&mut self, seconds: f32) {
        self.state.update(seconds);
        self.state.apply(&mut self.skeleton);
        self.skeleton.update(seconds);
        self.skeleton.update_world_transform_with_physics(Physics::Update);
    }

    fn pose_without_physics(&mut self) {
        self.skeleton.update_world_transform_with_physics(Physics::None);
    }
}

impl Output<Character> for Triangles {
    fn fill(&mut self, character: &Character) {
        self.0.clear();
        spine2d::append_draw_list_with_atlas(&mut self.0, &character.skeleton, &character.atlas);
    }

    fn points(&self) -> Vec<[f32; 2]> {
        self.0.vertices.iter().map(|vertex| vertex.position).collect()
    }
}
