//! A scene, and what JavaScript keeps with it.

use marionet::{DrawList, NodeId, NodeMut, NodeRef, Result, Scene, Skeleton};

use crate::Bridge;
use crate::request::Request;

#[derive(Debug, Default)]
pub(crate) struct Stage {
    pub(crate) scene: Scene,
    /// The skeletons that have listeners.
    pub(crate) watched: Vec<NodeId>,
    /// The last list with debug lines added, if they were asked for.
    pub(crate) marked_up: Option<DrawList>,
    /// The runs of the last list, as JavaScript reads them.
    pub(crate) runs: Vec<f64>,
}

impl Stage {
    /// What was drawn last.
    pub(crate) fn list(&self) -> &DrawList {
        self.marked_up.as_ref().unwrap_or_else(|| self.scene.last_drawn())
    }
}

impl Bridge {
    #[inline]
    pub(crate) fn stage(&mut self, request: &Request<'_>) -> Result<&mut Stage> {
        self.objects.get(request.handle)
    }

    pub(crate) fn node(&mut self, request: &Request<'_>) -> Result<NodeRef<'_>> {
        self.stage(request)?.scene.node(request.node)
    }

    #[inline]
    pub(crate) fn node_mut(&mut self, request: &Request<'_>) -> Result<NodeMut<'_>> {
        self.stage(request)?.scene.node_mut(request.node)
    }

    pub(crate) fn skeleton(&mut self, request: &Request<'_>) -> Result<&mut Skeleton> {
        self.stage(request)?.scene.skeleton_mut(request.node)
    }
}
