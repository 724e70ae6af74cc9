//! Frames, and the textures that they lie on.

use std::collections::VecDeque;
use std::sync::Mutex;

use marionet::draw::{TextureChange, TextureData};

use super::prelude::*;
use crate::textures::{self, SharedTracker, wait_for};

/// A picture on a texture: an atlas's frame, a loose image or a part of the host's texture. It never changes.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct FrameHandle {
    pub id: u32,
}
handle!(FrameHandle, "a frame", mn::Frame);

/// Tells one renderer which textures to upload and which to free.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct TrackerHandle {
    pub id: u32,
}
handle!(TrackerHandle, "a tracker", Mutex<Tracking>);

pub struct Tracking {
    tracker: SharedTracker,
    /// Ids only, so that a change which waits keeps no texture alive.
    waiting: VecDeque<(TextureChangeKind, u64, u64)>,
}

impl TrackerHandle {
    /// What happened, to which texture, and the host's id for that.
    pub(crate) fn next(self) -> Result<(TextureChangeKind, u64, u64)> {
        let tracking = self.get()?;
        let Tracking { tracker, waiting } = &mut *lock(&tracking)?;
        if waiting.is_empty() {
            let alive = |kind, texture: mn::Texture| {
                Some((kind, texture.id(), hosts_number(texture.data().host_id())))
            };
            waiting.extend(wait_for(tracker).changes().filter_map(|change| match change {
                TextureChange::Made(texture) => alive(TextureChangeKind::Made, texture),
                TextureChange::Replaced(texture) => alive(TextureChangeKind::Replaced, texture),
                TextureChange::Freed { id, host_id } => {
                    Some((TextureChangeKind::Freed, id, hosts_number(host_id)))
                }
                _ => None,
            }));
        }
        Ok(waiting.pop_front().unwrap_or((TextureChangeKind::None, 0, 0)))
    }
}

/// How a texture's colour relates to its alpha.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum Alpha {
    /// Not multiplied. A skeleton on such a texture of the host's shows dark seams, and boxes in screen and
    /// multiply slots.
    Straight,
    /// Multiplied by alpha already.
    Premultiplied,
    /// Stored straight, and the shader multiplies each sample by its alpha, as for ETC1 with a mask.
    MultiplyAfterFilter,
}
const ALPHAS: &[mn::AlphaMode] =
    &[mn::AlphaMode::Straight, mn::AlphaMode::Premultiplied, mn::AlphaMode::MultiplyAfterFilter];

/// How a texture is read between texel centres.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum Filter {
    Linear,
    Nearest,
}
const FILTERS: &[mn::Filter] = &[mn::Filter::Linear, mn::Filter::Nearest];

/// How a picture was turned when it was packed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum Turn {
    None,
    /// A quarter clockwise, as in a rotated plist frame or a Cocos `SpriteFrame`.
    Clockwise,
    Half,
    /// As in a Spine atlas.
    CounterClockwise,
}
const TURNS: &[mn::Turn] = &[mn::Turn::None, mn::Turn::Clockwise, mn::Turn::Half, mn::Turn::CounterClockwise];

/// Where a picture lies on a texture, in texels from the top left.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct Region {
    pub size: u32,
    /// Where the packed texels start, and their size when upright.
    pub rect: Rect,
    pub turn: Code<Turn>,
    /// The left and top margins that were trimmed away.
    pub trim: Vec2,
    /// The size before trimming. Zero means that of `rect`.
    pub source_size: Vec2,
    /// For sprites and pivots, if `has_anchor`: a fraction of the untrimmed picture from its bottom left.
    pub anchor: Vec2,
    pub has_anchor: Flag,
}

/// What a frame is.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct FrameInfo {
    pub size: u32,
    /// Its size in pixels, before trimming.
    pub width: f32,
    pub height: f32,
    /// Its name in its atlas, or the path of a loose image.
    pub name: Text,
    pub texture: u64,
}

/// What a texture is.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct TextureInfo {
    pub size: u32,
    pub width: u32,
    pub height: u32,
    pub alpha: Code<Alpha>,
    /// The number that the host gave it, or 0 if it is not the host's.
    pub host_id: u64,
    /// Goes up when it gets other pixels, or is bound.
    pub generation: u64,
    /// For a file, its path. For a page that was not loaded, its name in the atlas.
    pub name: Text,
    pub filter: Code<Filter>,
    /// Mipmap levels, the full size included. 0 if Marionet has no pixels for it.
    pub level_count: u32,
    /// For a page that was not loaded and is not bound yet, its place in the atlas. Otherwise -1.
    pub unbound_page: i32,
    pub repeats_x: Flag,
    pub repeats_y: Flag,
    /// Whether `mn_texture_set_mipmaps` is on.
    pub mipmaps: Flag,
}

/// What became of a texture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum TextureChangeKind {
    /// Nothing more has happened.
    None,
    /// It is new to this tracker: upload it, if it has pixels.
    Made,
    /// It has other pixels, or has been bound.
    Replaced,
    /// Its last user has gone: free the upload, or let go of the host's own texture.
    Freed,
}

/// One thing that a tracker reports.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct TextureEvent {
    pub size: u32,
    pub kind: TextureChangeKind,
    pub texture: u64,
    /// The number that the host gave it, or 0.
    pub host_id: u64,
}

/// The core numbers the stand-ins for pages from 0, so the host's ids are kept above those.
const HOST_BIT: u64 = 1 << 63;

fn host_texture(
    name: &str,
    host_id: u64,
    [width, height]: [u32; 2],
    alpha: Code<Alpha>,
) -> Result<mn::Texture> {
    if host_id == 0 || host_id >= HOST_BIT {
        return Err(Error::invalid_argument(format!(
            "a host's texture id is from 1 to 2^63 - 1, not {host_id}"
        )));
    }
    Ok(mn::Texture::external(name, host_id | HOST_BIT, width, height, alpha.pick("alpha mode", ALPHAS)?))
}

/// The number that the host gave, or 0.
pub(crate) fn hosts_number(stored: Option<u64>) -> u64 {
    stored.and_then(|id| id.checked_sub(HOST_BIT)).unwrap_or(0)
}

/// A frame that is the whole of a texture which the host owns. `host_id` is any number from 1 to 2^63 - 1, and
/// comes back in runs. `name` is for messages. A tracker tells when the texture is no longer used.
#[unsafe(no_mangle)]
pub extern "C" fn mn_frame_from_host_texture(
    name: Text,
    host_id: u64,
    width: u32,
    height: u32,
    alpha: Code<Alpha>,
    frame: Out<FrameHandle>,
) -> Status {
    call(|| {
        frame.hand_over(|| {
            let texture = host_texture(name.get("name")?, host_id, [width, height], alpha)?;
            textures::introduce(&texture);
            Ok(texture.into())
        })
    })
}

/// A frame of these pixels, which are copied: RGBA with straight alpha, top row first.
#[unsafe(no_mangle)]
pub extern "C" fn mn_frame_from_pixels(
    name: Text,
    width: u32,
    height: u32,
    rgba: List<u8>,
    length: usize,
    frame: Out<FrameHandle>,
) -> Status {
    call(|| {
        frame.hand_over(|| {
            let image = mn::Image::from_rgba(width, height, rgba.get("pixels", length)?.to_vec())?;
            Ok(mn::Texture::from_image(name.get("name")?, image).into())
        })
    })
}

/// Another picture on the texture of `other`, which may be turned and trimmed.
#[unsafe(no_mangle)]
pub extern "C" fn mn_frame_from_region(
    other: FrameHandle,
    region: Options<Region>,
    frame: Out<FrameHandle>,
) -> Status {
    call(|| {
        frame.hand_over(|| {
            let (texture, given) = (other.get()?.texture().clone(), region.get()?);
            let (Rect { x, y, width, height }, source_size) = (given.rect, given.source_size.get()?);
            if given.rect.get()?.size().min(source_size).min_element() < 0.0 {
                return Err(Error::invalid_argument("a region's sizes are 0 or more"));
            }
            let mut region = mn::Region::new(x, y, width, height).turned(given.turn.pick("turn", TURNS)?);
            region.anchor = given.has_anchor.get().then(|| given.anchor.get()).transpose()?;
            let source_size = if source_size == Default::default() { region.size } else { source_size };
            Ok(mn::Frame::new(
                texture.name().to_owned(),
                texture,
                region.trimmed(given.trim.get()?, source_size),
            ))
        })
    })
}

/// Tells about a frame.
#[unsafe(no_mangle)]
pub extern "C" fn mn_frame_get_info(frame: FrameHandle, info: Info<FrameInfo>) -> Status {
    call(|| {
        let frame = frame.get()?;
        let (size, texture) = (frame.size(), textures::introduce(frame.texture()));
        info.set(FrameInfo {
            size: 0,
            width: size.x,
            height: size.y,
            name: Text::lend(frame.name()),
            texture,
        })
    })
}

/// Frees the handle. Whatever uses the frame carries on.
#[unsafe(no_mangle)]
pub extern "C" fn mn_frame_free(frame: FrameHandle) -> Status {
    call(|| frame.free())
}

/// Tells about a texture. Once nothing uses the texture, this gives MN_STATUS_STALE_HANDLE.
#[unsafe(no_mangle)]
pub extern "C" fn mn_texture_get_info(texture: u64, info: Info<TextureInfo>) -> Status {
    call(|| {
        let texture = textures::find(texture)?;
        let (data, sampling) = (texture.data(), texture.sampling());
        info.set(TextureInfo {
            size: 0,
            width: data.size().x,
            height: data.size().y,
            alpha: Code::of(data.alpha_mode(), ALPHAS),
            host_id: hosts_number(data.host_id()),
            generation: texture.generation(),
            name: Text::lend(texture.name()),
            filter: Code::of(sampling.filter, FILTERS),
            level_count: data.levels().len() as u32,
            unbound_page: data.host_id().and_then(|id| id.try_into().ok()).unwrap_or(-1),
            repeats_x: sampling.repeat_x.into(),
            repeats_y: sampling.repeat_y.into(),
            mipmaps: texture.mipmaps().into(),
        })
    })
}

/// Copies one mipmap level: RGBA, top row first. Each level's sides are half the last one's, and at least 1.
#[unsafe(no_mangle)]
pub extern "C" fn mn_texture_read_pixels(
    texture: u64,
    level: u32,
    rgba: Room<u8>,
    capacity: usize,
    length: Out<usize>,
) -> Status {
    call(|| {
        let texture = textures::find(texture)?;
        let data = texture.data();
        let no_pixels =
            || Error::invalid_argument(format!("it has no pixels at level {level}")).in_file(texture.name());
        let image = data.levels().get(level as usize).ok_or_else(no_pixels)?;
        rgba.fill(capacity, image.as_bytes().iter().copied(), length)
    })
}

/// Sets the filter of every picture on a texture.
#[unsafe(no_mangle)]
pub extern "C" fn mn_texture_set_filter(texture: u64, filter: Code<Filter>) -> Status {
    call(|| {
        textures::find(texture)?.set_filter(filter.pick("filter", FILTERS)?);
        Ok(())
    })
}

/// Makes mipmaps of a texture's pixels, and of any that replace them, so that it does not shimmer when shown small.
/// Levels that came with its file stay as they are. Trackers report a change as MN_TEXTURE_CHANGE_KIND_REPLACED.
/// A texture that has no pixels is refused.
#[unsafe(no_mangle)]
pub extern "C" fn mn_texture_set_mipmaps(texture: u64, is_on: Flag) -> Status {
    call(|| textures::find(texture)?.set_mipmaps(is_on.get()))
}

/// Makes a page that has no pixels stand for a texture of the host's, in all its users: see `mn_rig_get_pages`.
/// The host's texture may be a scaled copy of the page. Binding again replaces the id, and is reported by
/// trackers as MN_TEXTURE_CHANGE_KIND_REPLACED.
#[unsafe(no_mangle)]
pub extern "C" fn mn_texture_bind(texture: u64, host_id: u64, alpha: Code<Alpha>) -> Status {
    call(|| {
        let page = textures::find(texture)?;
        if page.data().host_id().is_none() {
            let error = Error::invalid_argument("the texture has pixels of its own").in_file(page.name());
            return Err(error.with_help("load the rig without pixels"));
        }
        page.replace(TextureData::clone(&host_texture("", host_id, page.size().into(), alpha)?.data()));
        textures::note_binding(&page);
        Ok(())
    })
}

/// A tracker of every texture whose id any call has given or will give, and of all the host's.
#[unsafe(no_mangle)]
pub extern "C" fn mn_tracker_new(tracker: Out<TrackerHandle>) -> Status {
    call(|| {
        tracker
            .hand_over(|| Ok(Mutex::new(Tracking { tracker: textures::track(), waiting: VecDeque::new() })))
    })
}

/// The next change. Call it until the kind is NONE, after reading a frame's runs and before drawing them.
#[unsafe(no_mangle)]
pub extern "C" fn mn_tracker_next(tracker: TrackerHandle, event: Info<TextureEvent>) -> Status {
    call(|| {
        event.check()?;
        let (kind, texture, host_id) = tracker.next()?;
        event.set(TextureEvent { size: 0, kind, texture, host_id })
    })
}

/// Frees a tracker.
#[unsafe(no_mangle)]
pub extern "C" fn mn_tracker_free(tracker: TrackerHandle) -> Status {
    call(|| tracker.free())
}
