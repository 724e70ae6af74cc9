//! Making scenes, and moving them through time.

use std::collections::HashMap;
use std::sync::{Arc, Mutex, Weak};

use super::assets::AssetsHandle;
use super::nodes::{NodeAddress, NodeHandle};
use super::prelude::*;
use crate::objects;

/// A tree of sprites and skeletons. Points, origin at the bottom left, y up, as in Cocos2d-x.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct SceneHandle {
    pub id: u32,
}
handle!(SceneHandle, "a scene", Mutex<HostedScene>);

/// A scene, and what its caller keeps with it.
#[derive(Default)]
pub struct HostedScene {
    pub(crate) scene: mn::Scene,
    /// The lowest among the assets that its file and its rigs came from.
    pub(crate) limits: Arc<mn::Limits>,
    has_own_limits: bool,
    /// The last list with debug lines added, if they were asked for.
    pub(crate) marked_up: Option<mn::DrawList>,
    /// That of the last list, which takes a pass over its runs to tell.
    pub(crate) alpha_rule: Option<mn::draw::AlphaRule>,
    /// The nodes that have been given handles.
    handles: HashMap<mn::NodeId, NodeHandle>,
    /// Itself, for those handles.
    own: Weak<Mutex<Self>>,
}

impl HostedScene {
    fn hand_over(scene: mn::Scene, limits: Option<&mn::Limits>) -> Result<SceneHandle> {
        let handle = SceneHandle::new(Mutex::default());
        let shared = handle.get()?;
        let mut hosted = lock(&shared)?;
        (hosted.scene, hosted.own) = (scene, Arc::downgrade(&shared));
        limits.inspect(|limits| hosted.heed(limits));
        Ok(handle)
    }

    /// What was drawn last.
    pub(crate) fn list(&self) -> &mn::DrawList {
        self.marked_up.as_ref().unwrap_or_else(|| self.scene.last_drawn())
    }

    /// Takes on those limits that bound what a scene does.
    pub(crate) fn heed(&mut self, other: &mn::Limits) {
        if !std::mem::replace(&mut self.has_own_limits, true) {
            self.limits = Arc::new(other.clone());
        }
        let own = Arc::make_mut(&mut self.limits);
        own.animation_seconds = own.animation_seconds.min(other.animation_seconds);
        own.memory_bytes = own.memory_bytes.min(other.memory_bytes);
    }

    /// A node has one handle, however it is reached.
    pub(crate) fn handle_of(&mut self, id: Option<mn::NodeId>) -> NodeHandle {
        let Some(id) = id else { return NodeHandle { id: 0 } };
        *self
            .handles
            .entry(id)
            .or_insert_with(|| NodeHandle::new(NodeAddress { scene: Weak::clone(&self.own), id }))
    }

    /// Removes a node and all below it, with their handles.
    pub(crate) fn remove(&mut self, id: mn::NodeId) -> Result<()> {
        let (mut open, mut gone) = (vec![self.scene.node(id)?], Vec::new());
        while let Some(node) = open.pop() {
            gone.push(node.id());
            open.extend(node.children());
        }
        self.scene.remove(id)?;
        gone.iter().filter_map(|id| self.handles.remove(id)).for_each(|handle| objects::remove(handle.id));
        Ok(())
    }
}

impl Drop for HostedScene {
    fn drop(&mut self) {
        self.handles.values().for_each(|handle| objects::remove(handle.id));
    }
}

impl SceneHandle {
    pub(crate) fn with<T>(self, work: impl FnOnce(&mut HostedScene) -> Result<T>) -> Result<T> {
        work(&mut *lock(&*self.get()?)?)
    }
}

/// What a scene file says besides its nodes.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct SceneFile {
    pub size: u32,
    /// The canvas, in points.
    pub width: u32,
    pub height: u32,
    /// The bytes that the canvas is cleared to.
    pub background: Color,
    /// What was read but has no effect, each with its file and line.
    pub warnings: TextList,
}

/// What a scene is.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct SceneInfo {
    pub size: u32,
    /// Nodes besides the root.
    pub node_count: u32,
    /// Seconds that one loop of the longest playing animation takes.
    pub duration: f64,
    /// Texture pixels to a point.
    pub content_scale: f32,
}

/// An empty scene.
#[unsafe(no_mangle)]
pub extern "C" fn mn_scene_new(scene: Out<SceneHandle>) -> Status {
    call(|| scene.give(|| HostedScene::hand_over(mn::Scene::new(), None)))
}

/// Reads a scene file and all that it names.
#[unsafe(no_mangle)]
pub extern "C" fn mn_scene_load(
    assets: AssetsHandle,
    path: Text,
    file: Info<SceneFile>,
    scene: Out<SceneHandle>,
) -> Status {
    call(|| {
        scene.give(|| {
            file.check()?;
            assets.with(|assets| {
                let mn::SceneFile { scene, view, warnings, .. } =
                    mn::SceneFile::load(assets, path.get("path")?)?;
                let [width, height] = view.pixel_size().to_array();
                file.set(SceneFile {
                    size: 0,
                    width,
                    height,
                    background: view.background().into(),
                    warnings: TextList::lend(&warnings),
                })?;
                HostedScene::hand_over(scene, Some(assets.limits()))
            })
        })
    })
}

/// Frees a scene and all its nodes.
#[unsafe(no_mangle)]
pub extern "C" fn mn_scene_free(scene: SceneHandle) -> Status {
    call(|| scene.free())
}

/// Tells about a scene.
#[unsafe(no_mangle)]
pub extern "C" fn mn_scene_get_info(scene: SceneHandle, info: Info<SceneInfo>) -> Status {
    call(|| {
        scene.with(|HostedScene { scene, .. }| {
            info.set(SceneInfo {
                size: 0,
                node_count: scene.node_count() as u32,
                duration: scene.duration(),
                content_scale: scene.content_scale(),
            })
        })
    })
}

/// The group that all other nodes are below.
#[unsafe(no_mangle)]
pub extern "C" fn mn_scene_root(scene: SceneHandle, root: Out<NodeHandle>) -> Status {
    call(|| root.give(|| scene.with(|hosted| Ok(hosted.handle_of(Some(hosted.scene.root()))))))
}

/// The first node with this name.
#[unsafe(no_mangle)]
pub extern "C" fn mn_scene_find(scene: SceneHandle, name: Text, node: Out<NodeHandle>) -> Status {
    call(|| {
        node.give(|| scene.with(|hosted| Ok(hosted.handle_of(Some(hosted.scene.find(name.get("name")?)?)))))
    })
}

/// The topmost visible sprite or skeleton with a triangle under a point, or the null handle.
#[unsafe(no_mangle)]
pub extern "C" fn mn_scene_pick(scene: SceneHandle, point: Vec2, node: Out<NodeHandle>) -> Status {
    call(|| {
        node.give(|| {
            scene.with(|hosted| {
                let picked = hosted.scene.pick(point.get()?);
                Ok(hosted.handle_of(picked))
            })
        })
    })
}

/// The bounds of all that is visible. They are all zero if nothing is.
#[unsafe(no_mangle)]
pub extern "C" fn mn_scene_get_bounds(scene: SceneHandle, bounds: Out<Rect>, shows_any: Out<Flag>) -> Status {
    call(|| {
        let found = scene.with(|hosted| Ok(hosted.scene.bounds()))?;
        bounds.set(found.unwrap_or_default()).and(shows_any.set(found.is_some()))
    })
}

/// Sets the texture pixels to a point for all sprites: 2 for double-resolution art.
#[unsafe(no_mangle)]
pub extern "C" fn mn_scene_set_content_scale(scene: SceneHandle, scale: f32) -> Status {
    call(|| scene.with(|hosted| hosted.scene.set_content_scale(scale)))
}

/// Whether sprites that are wholly off the canvas are left out of the list. On at first.
#[unsafe(no_mangle)]
pub extern "C" fn mn_scene_set_culling(scene: SceneHandle, culling: Flag) -> Status {
    call(|| {
        scene.with(|hosted| {
            hosted.scene.set_culling(culling.get());
            Ok(())
        })
    })
}

/// Moves all skeletons and frame animations on by one frame's time, and tells how many events the frame
/// animations had: see `mn_scene_get_frame_event`. Skeletons keep their own.
#[unsafe(no_mangle)]
pub extern "C" fn mn_scene_advance(scene: SceneHandle, seconds: f64, frame_event_count: Out<u32>) -> Status {
    call(|| {
        /// No frame is longer, so frames are spared the reckoning.
        const SURELY_SHORT: f64 = 1.0;
        scene.with(|HostedScene { scene, limits, .. }| {
            if time_step(seconds)? > SURELY_SHORT && scene.work(seconds) > limits.memory_bytes {
                let cause =
                    format!("a step of {seconds} seconds is more work than the limit `memory_bytes` allows");
                return Err(Error::new(mn::ErrorKind::LimitExceeded, cause));
            }
            scene.advance(seconds);
            frame_event_count.set(scene.frame_events().len() as u32)
        })
    })
}

/// The same for a long stretch of time, which physics is stepped through. It heeds the lowest limits among the
/// assets that the scene and its rigs came from.
#[unsafe(no_mangle)]
pub extern "C" fn mn_scene_fast_forward(
    scene: SceneHandle,
    seconds: f64,
    frame_event_count: Out<u32>,
) -> Status {
    call(|| {
        scene.with(|HostedScene { scene, limits, .. }| {
            scene.fast_forward_within(time_step(seconds)?, limits, &mn::CancelToken::new())?;
            frame_event_count.set(scene.frame_events().len() as u32)
        })
    })
}
