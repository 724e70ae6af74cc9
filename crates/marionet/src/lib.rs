//! 2D sprites and skeletal characters, drawn as Cocos2d-x and Spine draw them, with any part of a
//! character swappable for any picture.
//!
//! ```
//! use marionet::prelude::*;
//!
//! // For your own files: `Assets::from_dir("art")`.
//! let mut assets = marionet::demo::assets();
//! assets.load_atlas("props.plist")?;
//!
//! let mut hero = Skeleton::new(assets.rig("puppet.json")?);
//! hero.play("walk")?.looping();
//! hero.swap("weapon", assets.frame("tool-axe.png")?)?;
//!
//! let mut scene = Scene::new();
//! scene.add(hero).position(320.0, 20.0);
//! scene.advance(0.5);
//! let picture = CpuPainter::new().paint(scene.draw(&View::new(640, 480)))?.into_image();
//! # assert_eq!([0, 320].map(|x| picture.pixel(x, 280).unwrap().a), [0, 255]);
//! # let folder = tempfile::tempdir().unwrap();
//! # let path = folder.path().join("hero.png");
//! picture.save(path)?;
//! # Ok::<(), marionet::Error>(())
//! ```
//!
//! | Step | Types |
//! | --- | --- |
//! | Load | [`Assets`] gives [`Texture`]s, [`Frame`]s and [`Rig`]s, which are shared and never change |
//! | Arrange | [`Sprite`]s and [`Skeleton`]s go in a [`Scene`]; a [`Swap`] or an [`Outfit`] dresses one skeleton |
//! | Draw | [`Scene::draw`] gives a [`DrawList`] for a [`View`] |
//! | Paint | [`CpuPainter`], `gpu::GpuPainter` or [your own renderer](draw) turns that into pixels |
//!
//! # Dress-up
//!
//! An [`Outfit`] holds only names, so it can be stored, sent to a server and worn by any rig that has
//! its slots.
//!
//! ```
//! use marionet::prelude::*;
//!
//! let assets = marionet::demo::assets();
//! let outfit = Outfit::new()
//!     .with(Item::new("uniform").skin("sailor").dye("cape", Color::rgb(200, 40, 40)))
//!     .with(Item::new("helmet").swap("hat", "props.plist#hat-viking.png").hide("hair"));
//!
//! let mut hero = Skeleton::new(assets.rig("puppet.json")?);
//! hero.wear(&outfit, &assets)?;
//! assert_eq!(hero.slot_bounds("hair")?, None);
//! hero.take_off("helmet")?;
//! assert!(hero.slot_bounds("hair")?.is_some());
//! # Ok::<(), marionet::Error>(())
//! ```
//!
//! # Features
//!
//! All but `gpu` and `encoders` are on by default. With none, the library builds for WebAssembly.
//!
//! | Feature | Adds |
//! | --- | --- |
//! | `images` | Reading PNG, JPEG, WebP, GIF, BMP, TGA and TIFF |
//! | `containers` | Reading PVR, KTX, PKM, ASTC and DDS, and gzip and CCZ wrappers |
//! | `creator` | Opening Cocos Creator's projects and builds, as `FOLDER#NAME` |
//! | `export` | Saving stills (`Save`) and animations (`export`) |
//! | `encoders` | Optimised and palette PNG, lossy WebP, ASTC and ETC. Needs a C and C++ compiler |
//! | `bake` | Gathering a dressed character's pictures on one page (`Baked`, `SpineBake`) |
//! | `tools` | Unpacking, packing, tracing and inspecting (`tools`) |
//! | `threads` | Painting, posing, packing and loading on all cores |
//! | `gpu` | The wgpu painter (`gpu`) |
//! | `demo` | A character and props to try things on (`demo`) |

#[cfg(feature = "demo")]
pub mod demo;

pub use glam;
pub use marionet_assets::ListedOutfit;
pub use marionet_assets::{
    AnimationFrame, AssetKind, AssetOptions, AssetReport, Assets, Folder, FrameAnimation, HeldTexture,
    Loading, MemorySource, RigOptions, Source, path,
};
pub use marionet_codec::{CczKey, Decode, InputGuard, OutputFiles, SeparateAlpha};
#[cfg(feature = "export")]
pub use marionet_codec::{Save, StillFormat};
pub use marionet_core::{
    AlphaMode, Blend, BlendFactor, CancelToken, Canvas, Color, DrawList, Error, ErrorKind, Filter, Frame,
    Image, Limits, PixelRect, Rect, Region, RegionMesh, Remedy, Result, Texture, Turn, View,
};
pub use marionet_cpu::CpuPainter;
pub use marionet_outline::TraceOptions;
#[cfg(feature = "bake")]
pub use marionet_scene::{BakeOptions, Baked, SpineBake};
pub use marionet_scene::{Content, FrameEvent, NodeId, NodeMut, NodeRef, Scene, SceneFile, Sprite};
pub use marionet_skeleton::{Adjustment, GroupLoan, Order, Pivot, Placing, WornPicture};
pub use marionet_skeleton::{Fit, Item, Loan, Outfit, Pictures, Rig, Skeleton, Swap};

/// The names that nearly every program uses: `use marionet::prelude::*`.
pub mod prelude {
    pub use glam::Vec2;

    #[cfg(feature = "export")]
    pub use crate::Save;
    pub use crate::{
        Assets, Color, Content, CpuPainter, Fit, Frame, Image, Item, NodeId, Outfit, Rect, Scene, SceneFile,
        Skeleton, Sprite, Swap, View,
    };
}

/// What the methods of [`Skeleton`] and [`Rig`] take and give: tracks, events, bones and listings.
///
/// ```
/// use marionet::prelude::*;
///
/// let mut hero = Skeleton::new(marionet::demo::assets().rig("puppet.json")?);
/// hero.set_default_fade(0.2);
/// hero.play("jump")?;
/// hero.queue("idle")?.looping();
///
/// let mut landings = 0;
/// for _ in 0..120 {
///     hero.advance(1.0 / 60.0);
///     for event in hero.drain_events() {
///         landings += i32::from(event.cue().is_some_and(|cue| cue.name() == "footstep"));
///     }
/// }
/// assert_eq!(landings, 1);
/// assert_eq!(hero.playing(0).map(|playing| playing.name()), Some("idle"));
/// # Ok::<(), marionet::Error>(())
/// ```
pub mod skeleton {
    pub use marionet_skeleton::{
        AnimationId, AnimationInfo, AttachmentInfo, AttachmentType, BlendMode, BoneId, BoneInfo, BoneMut,
        BonePose, ConstraintInfo, ConstraintType, Cue, Easing, Entry, EntryId, Event, EventKind, Find,
        PhysicsMode, Playing, SharedPoses, SkinInfo, SlotId, SlotInfo, Track,
    };
}

/// What a [`DrawList`] is made of, for painting one in your own renderer or building one by hand.
///
/// ```
/// use marionet::prelude::*;
///
/// let SceneFile { mut scene, view, .. } = marionet::demo::scene()?;
/// let list = scene.draw(&view);
/// // Upload `list.vertices()` and `list.indices()`, and project by `view.scene_to_pixels()`. Then:
/// let mut triangles = 0;
/// for run in list.runs() {
///     let state = run.state();
///     let upload_key = state.texture.map(|texture| (texture.id(), texture.generation()));
///     let (color_blend, alpha_blend) = (state.blend, state.blend.for_alpha(list.alpha_rule()));
///     let scissor = state.scissor.map(|area| view.scissor_pixels(area));
///     triangles += run.indices().len() / 3;
/// }
/// assert_eq!(triangles, scene.stats().triangles);
/// # Ok::<(), marionet::Error>(())
/// ```
pub mod draw {
    pub use marionet_core::cut_out::cut_out;
    pub use marionet_core::{
        AlphaRule, BlockFormat, Blocks, DrawState, Placement, QUAD_INDICES, Run, Sampling, TextureChange,
        TextureData, TextureTracker, Vertex, WeakTexture,
    };
    pub use marionet_skeleton::{Geometry, GeometryRun, SlotRange, VertexLayout, Written};
}

/// Animations as GIF, WebP, APNG, video and numbered pictures, with no display or GPU. Only video needs an
/// outside program, `ffmpeg`.
///
/// ```
/// use marionet::export::{AnimationFormat, Export};
/// use marionet::prelude::*;
///
/// let mut scene = Scene::new();
/// scene.add(Sprite::solid(20.0, 20.0)).position(32.0, 32.0);
/// let gif = Export::new(View::new(64, 64)).with_duration(0.2).encode(&scene, AnimationFormat::Gif)?;
/// assert!(gif.starts_with(b"GIF89a"));
/// # Ok::<(), marionet::Error>(())
/// ```
///
/// Frames are painted and compressed a few at a time on all threads, so memory does not grow with the
/// animation's length, and the file is the same whatever their number.
#[cfg(feature = "export")]
pub mod export {
    pub use marionet_export::{AnimationFormat, Clip, Export, FramePattern, Framing, WorkBudget};
}

/// What the `unpack`, `pack`, `trace` and `inspect` commands do, as calls.
///
/// Files are read through an [`Assets`], and so from any source and within its limits.
/// [`pack`](tools::pack), [`cut_out`](tools::cut_out) and the `trace` functions work on images in memory.
///
/// ```
/// use marionet::Assets;
/// use marionet::tools::{Job, PackOptions, UnpackOptions, pack_files, unpack_files};
///
/// # let temporary = tempfile::tempdir().unwrap();
/// # let folder = temporary.path();
/// let (job, demo) = (Job::new(), marionet::demo::assets());
/// unpack_files(&demo, &["props.plist"], folder.join("pictures"), &UnpackOptions::default(), &job)?.into_result()?;
///
/// let assets = Assets::from_dir(folder);
/// pack_files(&assets, &["pictures"], folder.join("props.atlas"), &PackOptions::default(), &job)?.into_result()?;
/// assert_eq!(assets.atlas_frames("props.atlas")?.len(), demo.atlas_frames("props.plist")?.len());
/// # Ok::<(), marionet::Error>(())
/// ```
#[cfg(feature = "tools")]
pub mod tools {
    pub use marionet_assets::SpriteSheet;
    pub use marionet_atlas::{
        AtlasFile, AtlasFormat, AtlasFrame, AtlasPage, PackOptions, Packed, cut_out, pack, write_plist,
        write_spine,
    };
    pub use marionet_codec::{PixelFormat, page::PageFormat};
    pub use marionet_core::file_name::is_picture_name;
    pub use marionet_outline::{Outline, TraceOptions, trace, trace_frame, trace_rect, trace_region};
    pub use marionet_tools::{AtlasOptions, Footprint, pack_animations, pack_atlas};
    pub use marionet_tools::{Conversion, ConvertOptions, convert_skeleton};
    pub use marionet_tools::{
        Inspection, Job, ListedAsset, OverviewOptions, Report, UnpackOptions, contact_sheet,
        contact_sheet_with, files_in, find_drawable, inspect, inspect_skeleton, likely_kind, list_assets,
        outline_picture, overview, pack_files, save_bake, thumbnail, trace_file, unpack, unpack_files,
        unpack_picture,
    };
    pub use marionet_tools::{TemplateOptions, write_template};
}

/// Wireframes, bones, overdraw and figures for a frame.
pub mod debug {
    pub use marionet_cpu::Overdraw;
    pub use marionet_scene::DrawStats;
    pub use marionet_scene::debug::{add_bones, add_wireframe};
    #[cfg(feature = "tools")]
    pub use marionet_skeleton::script::{dump_script, dump_times};
}

/// The wgpu painter.
#[cfg(feature = "gpu")]
pub mod gpu {
    pub use marionet_gpu::{GpuPainter, Layer, Stats, Target, wgpu};
}
