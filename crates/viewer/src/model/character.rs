//! What the user has chosen for one skeleton. It is all by name, so it outlasts a reload.

use marionet::{Assets, Error, NodeId, Outfit, Result, Skeleton};

use super::attire::Attire;

#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Character {
    pub(crate) node: NodeId,
    pub(crate) label: String,
    /// `None` leaves what the file plays, and `Some(None)` is the setup pose.
    pub(crate) animation: Option<Option<String>>,
    /// What plays over that, on the second track.
    pub(crate) second: Option<String>,
    pub(crate) second_weight: f32,
    pub(crate) attire: Attire,
    /// The outfit when it was last saved or loaded, and that file.
    pub(super) saved: Outfit,
    pub(crate) saved_as: Option<String>,
}

impl Character {
    pub(super) fn new(node: NodeId, label: String) -> Self {
        let (attire, saved) = Default::default();
        Self { node, label, animation: None, second: None, second_weight: 1.0, attire, saved, saved_as: None }
    }

    /// A skeleton opened by itself plays something, and wears a skin if it would show little without one.
    pub(super) fn with_first_look(mut self, skeleton: &Skeleton) -> Self {
        let rig = skeleton.rig();
        let usual = |name: &str| {
            ["idle", "walk", "run"].into_iter().position(|usual| name.eq_ignore_ascii_case(usual))
        };
        let moving = rig.animations().min_by_key(|animation| {
            (usual(animation.name()).unwrap_or(usize::MAX), animation.duration() <= 0.0)
        });
        let fullest = rig.skins().min_by_key(|skin| std::cmp::Reverse(skin.attachments().count()));
        self.animation = moving.map(|animation| Some(animation.name().to_owned()));
        self.attire.skins =
            fullest.filter(|skin| !skin.is_default()).map(|skin| vec![skin.name().to_owned()]);
        self
    }

    /// Trying on skins is not work that could be lost.
    pub(crate) fn has_unsaved_work(&self) -> bool {
        self.attire.outfit.items().len() > 0 && self.attire.outfit != self.saved
    }

    /// Applies every choice that can be applied, and returns the errors of the others.
    pub(super) fn apply(&self, skeleton: &mut Skeleton, assets: &Assets, looping: bool) -> Vec<Error> {
        let mut errors = self.attire.apply(skeleton, assets);
        if self.animation.is_some() {
            skeleton.clear_tracks();
            skeleton.reset_pose();
            skeleton.reset_physics();
        }
        let tracks = [
            (0, self.animation.as_ref().and_then(Option::as_ref), 1.0),
            (1, self.second.as_ref(), self.second_weight),
        ];
        let played = tracks.into_iter().filter_map(|(track, name, weight)| {
            Some(skeleton.track(track).play(name?).map(|entry| _ = entry.set_looping(looping).weight(weight)))
        });
        errors.extend(played.filter_map(Result::err));
        skeleton.advance(0.0);
        errors
    }
}
