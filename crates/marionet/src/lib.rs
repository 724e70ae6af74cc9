//! 2D sprites and skeletal characters, drawn as Cocos2d-x and Spine draw them, with any part of a
//! character swappable for any picture.
//!
//! ```no_run
//! use marionet::prelude::*;
//!
//! let mut assets = Assets::from_dir("art");
//! assets.load_atlas("props.plist")?;
//!
//! let mut hero = Skeleton::new(assets.rig("hero.skel")?);
//! hero.play("walk")?.looping();
//! hero.swap("weapon", assets.frame("axe.png")?)?;
//!
//! let mut scene = Scene::new();
//! scene.add(hero).position(320.0, 20.0);
//! scene.advance(0.5);
//! CpuPainter::new().paint(scene.draw(&View::new(640, 360)))?.save("hero.png")?;
//! # Ok::<(), marionet::Error>(())
//! ```
//!
//! | Step | Types |
//! | --- | --- |
//! | Load | [`Assets`] gives [`Texture`]s, [`Frame`]s and [`Rig`]s, which are shared and never change |
//! | Arrange | [`Sprite`]s and [`Skeleton`]s go in a [`Scene`]; a [`Swap`] or an [`Outfit`] dresses one skeleton |
//! | Draw | [`Scene::draw`] gives a [`DrawList`] for a [`View`] |
//! | Paint | [`CpuPainter`], `gpu::GpuPainter` or your own renderer turns that into pixels |

#[cfg(feature = "demo")]
pub mod demo;
#[cfg(feature = "export")]
pub mod export;
#[cfg(feature = "tools")]
pub mod tools;

pub use glam;
pub use marionet_codec::CczKey;
#[cfg(feature = "export")]
pub use marionet_codec::{Save, StillFormat};
pub use marionet_core::{
    AlphaMode, Blend, BlendFactor, CancelToken, Canvas, Color, DrawList, Error, ErrorKind, Filter, Frame,
    Image, Limits, PixelRect, Rect, Region, RegionMesh, Result, Texture, Turn, View,
};
pub use marionet_cpu::CpuPainter;
pub use marionet_outline::TraceOptions;
pub use marionet_scene::{
    AnimationFrame, AssetKind, AssetOptions, AssetReport, Assets, Content, Folder, FrameAnimation,
    FrameEvent, HeldTexture, Loading, MemorySource, NodeId, NodeMut, NodeRef, RigOptions, Scene, SceneFile,
    Source, Sprite,
};
#[cfg(feature = "bake")]
pub use marionet_scene::{BakeOptions, Baked, SpineBake};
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

/// Everything about rigs and skeletons: listings, playback, bones, events and dress-up.
pub mod skeleton {
    pub use marionet_skeleton::*;
}

/// What a [`DrawList`] is made of, for painting one in your own renderer or building one by hand.
pub mod draw {
    pub use marionet_core::{
        AlphaRule, BlockFormat, Blocks, DrawState, Placement, QUAD_INDICES, Run, Sampling, TextureData,
        Vertex, WeakTexture,
    };
}

/// Wireframes, bones, overdraw and figures for a frame.
pub mod debug {
    pub use marionet_cpu::Overdraw;
    pub use marionet_scene::DrawStats;
    pub use marionet_scene::debug::{add_bones, add_wireframe};
}

/// The wgpu painter.
#[cfg(feature = "gpu")]
pub mod gpu {
    pub use marionet_gpu::*;
}

/// For Marionet's own programs. Anything here may change in any release.
#[doc(hidden)]
pub mod internal {
    pub use marionet_atlas as atlas;
    pub use marionet_codec as codec;
    pub use marionet_core::{json, text};
    pub use marionet_scene::{path, values};
}
