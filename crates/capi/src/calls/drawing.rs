//! A scene's triangles.

use marionet::debug;

use super::pictures::hosts_number;
use super::prelude::*;
use super::scenes::{HostedScene, SceneHandle};
use crate::textures;

/// A canvas and a camera.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct View {
    pub size: u32,
    /// In points.
    pub width: u32,
    pub height: u32,
    /// Pixels to a point. 0 stands for 1.
    pub pixel_ratio: f32,
    /// The bytes that the canvas is cleared to, and so premultiplied.
    pub background: Color,
    /// If `has_camera`, from the scene to the canvas, in points with y up. Otherwise the scene's origin is at the
    /// canvas's bottom left.
    pub camera: Matrix,
    pub has_camera: Flag,
    /// Lines to add to a scene's list.
    pub shows_wireframe: Flag,
    pub shows_bones: Flag,
}

impl View {
    pub(crate) fn get(self) -> Result<mn::View> {
        let view = mn::View::new(self.width, self.height).with_background(self.background.get());
        let view = match finite(self.pixel_ratio)? {
            0.0 => view,
            ..0.0 => return Err(Error::invalid_argument("the pixel ratio must be above 0")),
            ratio => view.with_pixel_ratio(ratio),
        };
        Ok(if self.has_camera.get() { view.with_camera(self.camera.get()?) } else { view })
    }
}

/// A vertex of a draw list. `mn_vertex_layout` says how its colours are used.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Vertex {
    pub position: Vec2,
    pub uv: Vec2,
    pub color: Color,
    pub dark: Color,
}

/// Triangles in drawing order. Its arrays last until the scene is next used for anything but reading runs or painting.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct DrawList {
    pub size: u32,
    /// Of the canvas, in pixels.
    pub width: u32,
    pub height: u32,
    pub vertex_count: u32,
    /// Three for each triangle, in either winding.
    pub index_count: u32,
    pub run_count: u32,
    /// In scene space.
    pub vertices: List<Vertex>,
    pub indices: List<u32>,
    /// From scene space to pixels, from the canvas's top left with y down.
    pub to_pixels: Matrix,
    /// The bytes that the canvas is cleared to.
    pub background: Color,
}

/// Neighbouring triangles of a draw list that share a state: one draw call for a plain painter.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct ListRun {
    pub size: u32,
    pub first_index: u32,
    pub index_count: u32,
    /// The tag that nodes were given. 0 is plain.
    pub material: u32,
    /// 0 paints the vertex colour alone.
    pub texture: u64,
    /// The number that the host gave the texture, or 0.
    pub host_id: u64,
    /// Changes whenever anything in the texture's `mn_texture_info` does.
    pub texture_stamp: u64,
    /// The factors for colour.
    pub blend: Blend,
    /// The factors for the canvas's alpha.
    pub alpha_blend: Blend,
    /// If `has_scissor`, paint only these pixels, counted from the canvas's top left.
    pub scissor: Rect,
    pub has_scissor: Flag,
}

/// The camera that shows all of a part of the scene on a canvas of this size, as large as fits.
#[unsafe(no_mangle)]
pub extern "C" fn mn_camera_fitting(width: u32, height: u32, area: Rect, camera: Out<Matrix>) -> Status {
    call(|| camera.set(mn::View::new(width, height).fitting(area.get()?).camera()))
}

/// The camera that puts a point of the scene in the middle of such a canvas, and magnifies about it.
#[unsafe(no_mangle)]
pub extern "C" fn mn_camera_looking_at(
    width: u32,
    height: u32,
    center: Vec2,
    zoom: f32,
    camera: Out<Matrix>,
) -> Status {
    call(|| camera.set(mn::View::new(width, height).looking_at(center.get()?, finite(zoom)?).camera()))
}

/// Brings the scene's list up to date. Only what has changed is written again.
#[unsafe(no_mangle)]
pub extern "C" fn mn_scene_draw(scene: SceneHandle, view: Options<View>) -> Status {
    call(|| {
        let given = view.get()?;
        let (view, wireframe, bones) = (given.get()?, given.shows_wireframe.get(), given.shows_bones.get());
        scene.with(|hosted| {
            let list = hosted.scene.draw(&view);
            hosted.marked_up = (wireframe || bones).then(|| list.clone());
            if let Some(list) = &mut hosted.marked_up {
                wireframe.then(|| debug::add_wireframe(list));
                bones.then(|| debug::add_bones(list, &hosted.scene));
            }
            hosted.alpha_rule = Some(hosted.list().alpha_rule());
            hosted.list().check()
        })
    })
}

/// What `mn_scene_draw` drew last.
#[unsafe(no_mangle)]
pub extern "C" fn mn_scene_get_list(scene: SceneHandle, list: Info<DrawList>) -> Status {
    call(|| {
        const _: () = assert!(size_of::<Vertex>() == size_of::<mn::draw::Vertex>());
        scene.with(|hosted| {
            let (drawn, view) = (hosted.list(), hosted.list().view());
            list.set(DrawList {
                size: 0,
                width: view.pixel_size().x,
                height: view.pixel_size().y,
                vertex_count: drawn.vertices().len() as u32,
                index_count: drawn.indices().len() as u32,
                run_count: drawn.runs().len() as u32,
                vertices: List::lend(drawn.vertices()).cast(),
                indices: List::lend(drawn.indices()),
                to_pixels: view.scene_to_pixels().into(),
                background: view.background().into(),
            })
        })
    })
}

/// One run of that list.
#[unsafe(no_mangle)]
pub extern "C" fn mn_scene_get_run(scene: SceneHandle, index: u32, run: Info<ListRun>) -> Status {
    call(|| scene.with(|hosted| run.set(list_run(hosted, index)?)))
}

fn list_run(hosted: &HostedScene, index: u32) -> Result<ListRun> {
    let list = hosted.list();
    let run = nth("runs", list.runs().iter(), index)?;
    let state = run.state();
    let pixels = state.scissor.map(|area| list.view().scissor_pixels(area)).unwrap_or_default();
    let [x, y, width, height] = [pixels.x, pixels.y, pixels.width, pixels.height].map(|number| number as f32);
    Ok(ListRun {
        size: 0,
        first_index: run.indices().start as u32,
        index_count: run.indices().len() as u32,
        material: state.material,
        texture: state.texture.map_or(0, textures::introduce),
        host_id: hosts_number(state.texture.and_then(|texture| texture.data().host_id())),
        texture_stamp: state.texture.map_or(0, textures::stamp),
        blend: state.blend.into(),
        alpha_blend: state.blend.for_alpha(hosted.alpha_rule.unwrap_or_else(|| list.alpha_rule())).into(),
        scissor: Rect { x, y, width, height },
        has_scissor: state.scissor.is_some().into(),
    })
}
