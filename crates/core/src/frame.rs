//! A picture on a texture.

use std::sync::Arc;

use glam::{Affine2, Vec2};

use crate::{Image, Region, Texture};

/// A picture on a texture. A plist frame, a Spine atlas region and a loose image are all frames, so
/// any of them can be a sprite or dress a slot. Clones are cheap and keep the texture alive.
#[derive(Clone, Debug)]
pub struct Frame(Arc<Shared>);

#[derive(Debug)]
struct Shared {
    name: String,
    texture: Texture,
    region: Region,
}

impl Frame {
    /// The picture that `region` marks out on `texture`.
    pub fn new(name: impl Into<String>, texture: Texture, region: Region) -> Self {
        Self(Arc::new(Shared { name: name.into(), texture, region }))
    }

    /// Its name in its atlas, or the texture's name for a loose image.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// The page.
    #[inline]
    pub fn texture(&self) -> &Texture {
        &self.0.texture
    }

    /// Where the picture lies on the page.
    #[inline]
    pub fn region(&self) -> &Region {
        &self.0.region
    }

    /// Size of the picture in pixels, before trimming.
    #[inline]
    #[expect(clippy::misnamed_getters, reason = "a frame stands for its untrimmed picture")]
    pub fn size(&self) -> Vec2 {
        self.region().source_size
    }

    /// Maps a place in the untrimmed picture (pixels from its top left) to texture coordinates, where
    /// `v = 0` is the top row.
    pub fn picture_to_uv(&self) -> Affine2 {
        Affine2::from_scale(self.page_size().recip()) * self.region().picture_to_page()
    }

    /// The texture coordinates of each vertex of the region's mesh; none if it has no mesh.
    pub fn mesh_uvs(&self) -> impl Iterator<Item = Vec2> {
        self.region().mesh.iter().flat_map(|mesh| {
            let page_size = mesh.page_size().unwrap_or_else(|| self.page_size());
            mesh.page_positions().iter().map(move |position| *position / page_size)
        })
    }

    fn page_size(&self) -> Vec2 {
        self.region().page_size.unwrap_or_else(|| self.texture().size().as_vec2())
    }
}

/// How many handles to the frame there are, this one included.
pub fn frame_holders(frame: &Frame) -> usize {
    Arc::strong_count(&frame.0)
}

/// Frames are equal when one is a clone of the other.
impl PartialEq for Frame {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Frame {}

/// The whole texture.
impl From<Texture> for Frame {
    fn from(texture: Texture) -> Self {
        let size = texture.size().as_vec2();
        Self::new(texture.name().to_owned(), texture, Region::new(0.0, 0.0, size.x, size.y))
    }
}

/// Raw pixels with straight alpha, on a texture of their own.
impl From<Image> for Frame {
    fn from(image: Image) -> Self {
        Texture::from_image("<pixels>", image).into()
    }
}

impl From<&Frame> for Frame {
    fn from(frame: &Frame) -> Self {
        frame.clone()
    }
}
