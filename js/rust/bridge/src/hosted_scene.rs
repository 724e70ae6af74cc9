//! A scene, and what JavaScript keeps with it.

use marionet::{DrawList, Error, ErrorKind, Limits, NodeId, NodeMut, NodeRef, Result, Scene, Skeleton};

use crate::Bridge;
use crate::request::Request;

#[derive(Debug, Default)]
pub(crate) struct HostedScene {
    pub(crate) scene: Scene,
    /// The lowest among the assets that its file and its rigs came from.
    limits: Option<Limits>,
    /// The skeletons that have listeners.
    pub(crate) watched: Vec<NodeId>,
    /// The last list with debug lines added, if they were asked for.
    pub(crate) marked_up: Option<DrawList>,
    /// The runs of the last list, as JavaScript reads them.
    pub(crate) runs: Vec<f64>,
}

impl HostedScene {
    pub(crate) fn loaded(scene: Scene, limits: Limits) -> Self {
        Self { scene, limits: Some(limits), ..Self::default() }
    }

    /// What was drawn last.
    pub(crate) fn list(&self) -> &DrawList {
        self.marked_up.as_ref().unwrap_or_else(|| self.scene.last_drawn())
    }

    pub(crate) fn limits(&self) -> Limits {
        self.limits.clone().unwrap_or_default()
    }

    /// Refuses a step so long that physics would take ages over it, such as a date given by mistake.
    #[inline]
    pub(crate) fn check_step(&self, seconds: f64) -> Result<f64> {
        /// No frame is longer, so frames are spared the reckoning.
        const SURELY_SHORT: f64 = 1.0;
        if seconds <= SURELY_SHORT || self.scene.work(seconds) <= self.limits().memory_bytes {
            return Ok(seconds);
        }
        let cause = format!("a step of {seconds} seconds is more work than the limit `memory_bytes` allows");
        Err(Error::new(ErrorKind::LimitExceeded, cause))
    }

    /// Takes on those limits that bound what a scene does.
    pub(crate) fn heed(&mut self, other: &Limits) {
        let own = self.limits.get_or_insert_with(|| other.clone());
        own.animation_seconds = own.animation_seconds.min(other.animation_seconds);
        own.memory_bytes = own.memory_bytes.min(other.memory_bytes);
    }
}

impl Bridge {
    #[inline]
    pub(crate) fn hosted(&mut self, request: &Request<'_>) -> Result<&mut HostedScene> {
        self.objects.get(request.handle)
    }

    #[inline]
    pub(crate) fn scene(&mut self, request: &Request<'_>) -> Result<&mut Scene> {
        Ok(&mut self.hosted(request)?.scene)
    }

    pub(crate) fn node(&mut self, request: &Request<'_>) -> Result<NodeRef<'_>> {
        self.scene(request)?.node(request.node)
    }

    #[inline]
    pub(crate) fn node_mut(&mut self, request: &Request<'_>) -> Result<NodeMut<'_>> {
        self.scene(request)?.node_mut(request.node)
    }

    pub(crate) fn skeleton(&mut self, request: &Request<'_>) -> Result<&mut Skeleton> {
        self.scene(request)?.skeleton_mut(request.node)
    }
}
