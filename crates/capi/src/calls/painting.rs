//! The CPU painter.

use std::sync::Mutex;

use super::assets::Limits;
use super::drawing::View;
use super::prelude::*;
use super::scenes::SceneHandle;
use super::skeletons::SkeletonHandle;

/// Paints with no GPU. It keeps its scratch memory from one picture to the next. Marionet must have the pixels of
/// every texture that it paints.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct PainterHandle {
    pub id: u32,
}
handle!(PainterHandle, "a painter", Mutex<Painting>);

pub struct Painting {
    painter: mn::CpuPainter,
    canvas: mn::Canvas,
    is_premultiplied: bool,
}

/// How a painter works.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct PainterOptions {
    pub size: u32,
    /// Whether it writes premultiplied pixels, which is faster, instead of straight ones.
    pub premultiplied: Flag,
    /// If above 0, refuses a list whose triangles cover more pixels than this, overlaps counted, before painting.
    pub pixel_budget: u64,
    pub limits: Options<Limits>,
}

impl PainterHandle {
    fn paint(self, list: &mn::DrawList, mut rgba: Room<u8>, capacity: usize) -> Result<()> {
        let size = list.view().pixel_size();
        let length = (size.x as usize).saturating_mul(size.y as usize).saturating_mul(4);
        check_room("bytes", length, capacity)?;
        let (room, painting) = (rgba.get("buffer", length)?, self.get()?);
        let Painting { painter, canvas, is_premultiplied } = &mut *lock(&painting)?;
        painter.paint_into(list, canvas)?;
        if *is_premultiplied {
            room.copy_from_slice(canvas.premultiplied().as_bytes());
        } else {
            room.copy_from_slice(canvas.to_image().as_bytes());
        }
        Ok(())
    }
}

/// Makes a painter.
#[unsafe(no_mangle)]
pub extern "C" fn mn_painter_new(options: Options<PainterOptions>, painter: Out<PainterHandle>) -> Status {
    call(|| {
        painter.hand_over(|| {
            let given = options.get()?;
            let budget = if given.pixel_budget == 0 { u64::MAX } else { given.pixel_budget };
            let painter =
                mn::CpuPainter::new().with_limits(given.limits.get()?.get()?).with_pixel_budget(budget);
            Ok(Mutex::new(Painting {
                painter,
                canvas: mn::Canvas::default(),
                is_premultiplied: given.premultiplied.get(),
            }))
        })
    })
}

/// Frees a painter.
#[unsafe(no_mangle)]
pub extern "C" fn mn_painter_free(painter: PainterHandle) -> Status {
    call(|| painter.free())
}

/// Paints what `mn_scene_draw` drew last: RGBA, top row first, 4 bytes for each pixel of the list's canvas.
#[unsafe(no_mangle)]
pub extern "C" fn mn_painter_paint_scene(
    painter: PainterHandle,
    scene: SceneHandle,
    rgba: Room<u8>,
    capacity: usize,
) -> Status {
    call(|| scene.with(|hosted| painter.paint(hosted.list(), rgba, capacity)))
}

/// Paints one skeleton as last posed, whose space stands for the scene's. The view may ask for no debug lines.
#[unsafe(no_mangle)]
pub extern "C" fn mn_painter_paint_skeleton(
    painter: PainterHandle,
    skeleton: SkeletonHandle,
    view: Options<View>,
    rgba: Room<u8>,
    capacity: usize,
) -> Status {
    call(|| {
        let view = view.get()?;
        if view.shows_wireframe.get() || view.shows_bones.get() {
            return Err(Error::invalid_argument("debug lines are drawn only for a scene"));
        }
        let mut list = mn::DrawList::new(view.get()?);
        skeleton.change(|skeleton| skeleton.emit(&mut list, &Default::default()))?;
        painter.paint(&list, rgba, capacity)
    })
}
