//! Sprites and their frame animations.

use super::assets::AssetsHandle;
use super::nodes::NodeHandle;
use super::pictures::FrameHandle;
use super::prelude::*;
use super::scenes::SceneHandle;

/// A flip-book of frames. It never changes.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct FlipBookHandle {
    pub id: u32,
}
handle!(FlipBookHandle, "a flip-book", mn::FrameAnimation);

/// How closely a polygon follows a picture.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct TraceOptions {
    pub size: u32,
    /// About how far, in pixels, the outline may stray outwards. Below 0 stands for the default, 2.
    pub epsilon: f32,
    /// A pixel is visible when its alpha byte is above this. Below 0 stands for the default, 0.05.
    pub threshold: f32,
    /// If above 0, in place of `epsilon`: use at most this many vertices.
    pub max_vertices: u32,
}

/// One of a sprite's switches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum SpriteFlag {
    /// Mirrors the picture within its box.
    FlipX,
    FlipY,
    /// Whether the picture fills a content size other than its own, as at first, or stays in the middle.
    Stretch,
    /// Pulls the picture in by half a texel, so that its neighbours in the atlas cannot bleed in.
    TexelStretch,
    /// Whether opacity also scales the colour: at first, for a premultiplied texture.
    OpacityModifyRgb,
}

/// How a flip-book plays. Zeros leave it as it is.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct FlipBookOptions {
    pub size: u32,
    /// If `sets_loops`, this many passes, or with -1 for ever.
    pub loops: i32,
    pub sets_loops: Flag,
    /// If `sets_restore`, whether the sprite gets its earlier frame back at the end.
    pub restore: Flag,
    pub sets_restore: Flag,
}

/// What a frame animation reported.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct FrameEvent {
    pub size: u32,
    pub node: NodeHandle,
    pub animation: Text,
    /// The frame with a notification that was reached, or NULL if the last pass is over.
    pub frame: Text,
    /// The notification's keys and values, in turn.
    pub notification: TextList,
}

impl NodeHandle {
    fn edit_sprite(self, work: impl FnOnce(&mut mn::Sprite) -> &mut mn::Sprite) -> Result<()> {
        self.in_scene(|hosted, id| hosted.scene.node_mut(id)?.sprite().map(|sprite| _ = work(sprite)))
    }
}

/// Adds a sprite, as the last child of `parent`.
#[unsafe(no_mangle)]
pub extern "C" fn mn_node_add_sprite(
    parent: NodeHandle,
    frame: FrameHandle,
    node: Out<NodeHandle>,
) -> Status {
    call(|| node.give(|| parent.add(mn::Sprite::new(&*frame.get()?))))
}

/// Adds a sprite that draws just the visible pixels, as a traced mesh. NULL options are the defaults.
#[unsafe(no_mangle)]
pub extern "C" fn mn_node_add_polygon(
    parent: NodeHandle,
    frame: FrameHandle,
    options: Options<TraceOptions>,
    node: Out<NodeHandle>,
) -> Status {
    call(|| {
        node.give(|| {
            let (given, mut chosen) = (options.get()?, mn::TraceOptions::default());
            for (setting, number) in
                [(&mut chosen.epsilon, given.epsilon), (&mut chosen.threshold, given.threshold)]
            {
                if finite(number)? >= 0.0 && !options.is_null() {
                    *setting = number;
                }
            }
            chosen.max_vertices = Some(given.max_vertices).filter(|&most| most > 0);
            parent.add(mn::Sprite::traced(&*frame.get()?, &chosen)?)
        })
    })
}

/// Adds a nine-slice of a ".9.png", whose one-pixel border marks the centre.
#[unsafe(no_mangle)]
pub extern "C" fn mn_node_add_nine_patch(
    parent: NodeHandle,
    frame: FrameHandle,
    node: Out<NodeHandle>,
) -> Status {
    call(|| node.give(|| parent.add(mn::Sprite::nine_patch(&*frame.get()?)?)))
}

/// Adds a sprite that is a rectangle of the node's colour, with no texture.
#[unsafe(no_mangle)]
pub extern "C" fn mn_node_add_solid(
    parent: NodeHandle,
    width: f32,
    height: f32,
    node: Out<NodeHandle>,
) -> Status {
    call(|| node.give(|| parent.add(mn::Sprite::solid(finite(width)?, finite(height)?))))
}

/// A new handle on the frame that it shows, or for a solid sprite the null handle.
#[unsafe(no_mangle)]
pub extern "C" fn mn_sprite_get_frame(sprite: NodeHandle, frame: Out<FrameHandle>) -> Status {
    call(|| {
        frame.give(|| {
            let shown = sprite.read(|node| Ok(node.sprite().and_then(mn::Sprite::frame).cloned()))?;
            Ok(shown.map_or(FrameHandle { id: 0 }, FrameHandle::new))
        })
    })
}

/// Shows another frame. The content size becomes that frame's; flips and slices stay.
#[unsafe(no_mangle)]
pub extern "C" fn mn_sprite_set_frame(sprite: NodeHandle, frame: FrameHandle) -> Status {
    call(|| sprite.edit(|node| node.set_frame(&*frame.get()?)))
}

/// Turns one of its switches on or off.
#[unsafe(no_mangle)]
pub extern "C" fn mn_sprite_set_flag(sprite: NodeHandle, flag: Code<SpriteFlag>, is_on: Flag) -> Status {
    call(|| {
        const SETTERS: &[fn(&mut mn::Sprite, bool) -> &mut mn::Sprite] = &[
            |sprite, x| sprite.set_flip(x, sprite.flip().1),
            |sprite, y| sprite.set_flip(sprite.flip().0, y),
            mn::Sprite::set_stretch,
            mn::Sprite::set_texel_stretch,
            mn::Sprite::set_opacity_modify_rgb,
        ];
        let set = flag.pick("sprite flag", SETTERS)?;
        sprite.edit_sprite(|sprite| set(sprite, is_on.get()))
    })
}

/// Makes a nine-slice as Cocos2d-x does: fractions of the trimmed picture, from its top left.
#[unsafe(no_mangle)]
pub extern "C" fn mn_sprite_set_center_rect(sprite: NodeHandle, center: Rect) -> Status {
    call(|| {
        let center = center.get()?;
        sprite.edit_sprite(|sprite| sprite.set_center_rect(center))
    })
}

/// Makes a nine-slice with borders in points of the untrimmed picture.
#[unsafe(no_mangle)]
pub extern "C" fn mn_sprite_set_insets(
    sprite: NodeHandle,
    left: f32,
    top: f32,
    right: f32,
    bottom: f32,
) -> Status {
    call(|| {
        let (left, top, right, bottom) = (finite(left)?, finite(top)?, finite(right)?, finite(bottom)?);
        sprite.edit_sprite(|sprite| sprite.set_insets(left, top, right, bottom))
    })
}

/// Draws it as a mesh, in a box of its frame's size. `positions` are in the picture and `texels` on the texture,
/// both in pixels from the top left, and there are as many of each.
#[unsafe(no_mangle)]
pub extern "C" fn mn_sprite_set_mesh(
    sprite: NodeHandle,
    positions: List<Vec2>,
    position_count: usize,
    texels: List<Vec2>,
    texel_count: usize,
    indices: List<u32>,
    index_count: usize,
) -> Status {
    call(|| {
        let points = |list: List<Vec2>, count| {
            list.get("list of points", count)?.iter().map(|point| point.get()).collect::<Result<_>>()
        };
        let indices = indices.get("list of indices", index_count)?.to_vec();
        let mesh =
            mn::RegionMesh::new(points(positions, position_count)?, points(texels, texel_count)?, indices)?;
        sprite.edit(|node| node.set_mesh(mesh))
    })
}

/// Starts a flip-book, in place of any that is playing. Its first frame shows at once.
#[unsafe(no_mangle)]
pub extern "C" fn mn_sprite_play(
    sprite: NodeHandle,
    flip_book: FlipBookHandle,
    options: Options<FlipBookOptions>,
) -> Status {
    call(|| {
        let (given, mut animation) = (options.get()?, mn::FrameAnimation::clone(&*flip_book.get()?));
        if given.sets_loops.get() {
            animation = match given.loops.try_into() {
                Ok(loops) => animation.with_loops(loops),
                Err(_) => animation.looping(),
            };
        }
        if given.sets_restore.get() {
            animation = animation.with_restore(given.restore.get());
        }
        sprite.edit(|node| node.play_frames(animation))
    })
}

/// Stops any flip-book where it is.
#[unsafe(no_mangle)]
pub extern "C" fn mn_sprite_stop(sprite: NodeHandle) -> Status {
    call(|| sprite.edit(|node| Ok(node.stop_frames())))
}

/// A flip-book that plays these frames once.
#[unsafe(no_mangle)]
pub extern "C" fn mn_flip_book_new(
    frames: List<FrameHandle>,
    count: usize,
    seconds_per_frame: f64,
    flip_book: Out<FlipBookHandle>,
) -> Status {
    call(|| {
        flip_book.hand_over(|| {
            let frames =
                frames.get("list of frames", count)?.iter().map(|frame| Ok(mn::Frame::clone(&*frame.get()?)));
            Ok(mn::FrameAnimation::new("", frames.collect::<Result<Vec<_>>>()?, finite(seconds_per_frame)?))
        })
    })
}

/// Frees the handle. Sprites that play the flip-book carry on.
#[unsafe(no_mangle)]
pub extern "C" fn mn_flip_book_free(flip_book: FlipBookHandle) -> Status {
    call(|| flip_book.free())
}

/// Loads an animation plist and its sheets, or a sheet's own animations, and caches them by name. `missing` gets the
/// frames that no atlas has, which are left out.
#[unsafe(no_mangle)]
pub extern "C" fn mn_assets_load_flip_books(
    assets: AssetsHandle,
    path: Text,
    missing: Out<TextList>,
) -> Status {
    call(|| assets.with(|assets| missing.set(TextList::lend(&assets.load_animations(path.get("path")?)?))))
}

/// The cached flip-book of this name.
#[unsafe(no_mangle)]
pub extern "C" fn mn_assets_flip_book(
    assets: AssetsHandle,
    name: Text,
    flip_book: Out<FlipBookHandle>,
) -> Status {
    call(|| flip_book.hand_over(|| assets.with(|assets| assets.animation(name.get("name")?))))
}

/// The names of the cached flip-books, sorted.
#[unsafe(no_mangle)]
pub extern "C" fn mn_assets_flip_book_names(assets: AssetsHandle, names: Out<TextList>) -> Status {
    call(|| assets.with(|assets| names.set(TextList::lend(assets.animation_names()))))
}

/// One of the events that flip-books had during the last advance. Its node is the null handle if that has been removed.
#[unsafe(no_mangle)]
pub extern "C" fn mn_scene_get_frame_event(
    scene: SceneHandle,
    index: u32,
    event: Info<FrameEvent>,
) -> Status {
    call(|| {
        scene.with(|hosted| {
            let found = nth("frame events", hosted.scene.frame_events().iter(), index)?.clone();
            let notification = found.frame().into_iter().flat_map(mn::AnimationFrame::notification);
            event.set(FrameEvent {
                size: 0,
                node: hosted.handle_of(hosted.scene.node(found.node()).ok().map(mn::NodeRef::id)),
                animation: Text::lend(found.animation().name()),
                frame: Text::lend_optional(found.frame().map(|frame| frame.frame().name())),
                notification: TextList::lend(notification.flat_map(|(key, value)| [key, value])),
            })
        })
    })
}
