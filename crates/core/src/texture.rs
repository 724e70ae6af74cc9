//! Textures: shared handles to pixels that are ready to draw.

use std::fmt;
use std::sync::atomic::{AtomicU8, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, OnceLock, PoisonError, RwLock, Weak};

use glam::UVec2;

use crate::alpha_masks::AlphaMasks;
use crate::mipmaps::levels_below;
use crate::{Blend, Blocks, Color, Error, Image, Result};

/// How a texture's colour relates to its alpha.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum AlphaMode {
    /// Colour is not multiplied by alpha.
    Straight,
    /// Colour is stored multiplied by alpha.
    Premultiplied,
    /// Colour is stored straight, and painters multiply it by alpha after filtering (ETC1 with `@alpha`).
    MultiplyAfterFilter,
}

impl AlphaMode {
    /// Whether a sample is premultiplied by the time that it is tinted and blended.
    #[inline]
    pub fn samples_premultiplied(self) -> bool {
        self != Self::Straight
    }

    /// The blend function that lays such a texture over the canvas.
    #[inline]
    pub fn normal_blend(self) -> Blend {
        if self.samples_premultiplied() { Blend::PREMULTIPLIED } else { Blend::STRAIGHT }
    }
}

/// How a texture is read between texel centres.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Filter {
    /// Bilinear.
    #[default]
    Linear,
    /// The nearest texel, for pixel art.
    Nearest,
}

/// How a texture is read. Where it has mipmaps, the single nearest level is used.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Sampling {
    /// Between texel centres.
    pub filter: Filter,
    /// Whether the texture repeats beyond its left and right edges, instead of clamping.
    pub repeat_x: bool,
    /// The same beyond its top and bottom edges.
    pub repeat_y: bool,
}

/// What a [`Texture`] points at. It never changes.
#[derive(Clone, Debug)]
pub struct TextureData {
    size: UVec2,
    alpha: AlphaMode,
    levels: Arc<Vec<Image>>,
    /// Whether the levels below the full size were made here, and not given.
    has_made_levels: bool,
    blocks: Option<Arc<Blocks>>,
    host_id: Option<u64>,
    masks: AlphaMasks,
}

impl TextureData {
    /// Takes the pixels as they are; `alpha` says what they are. An empty image becomes one clear texel.
    pub fn new(image: Image, alpha: AlphaMode) -> Self {
        let image = if image.pixels().is_empty() { Image::filled(1, 1, Color::TRANSPARENT) } else { image };
        let size = UVec2::new(image.width(), image.height());
        Self {
            size,
            alpha,
            levels: vec![image].into(),
            has_made_levels: false,
            blocks: None,
            host_id: None,
            masks: AlphaMasks::default(),
        }
    }

    /// Adds the levels below the full size. Each is half the one before, rounded down, and at least 1.
    pub fn with_mipmaps(mut self, mipmaps: impl IntoIterator<Item = Image>) -> Result<Self> {
        for image in mipmaps {
            let last = self.levels.last().map_or(UVec2::ONE, |last| UVec2::new(last.width(), last.height()));
            if last == UVec2::ONE || UVec2::new(image.width(), image.height()) != (last / 2).max(UVec2::ONE) {
                let cause = format!("{image:?} is not the mipmap that follows {}×{}", last.x, last.y);
                return Err(Error::invalid_argument(cause));
            }
            Arc::make_mut(&mut self.levels).push(image);
        }
        Ok(Self { masks: AlphaMasks::default(), ..self })
    }

    /// With levels of our own making, unless it was given some, or without them.
    fn with_made_levels(mut self, is_wanted: bool) -> Self {
        if is_wanted && let [full] = &self.levels[..] {
            let made = levels_below(full, self.alpha);
            Arc::make_mut(&mut self.levels).extend(made);
            self.has_made_levels = true;
        } else if !is_wanted && std::mem::take(&mut self.has_made_levels) {
            self.levels = self.levels[..1].to_vec().into();
        }
        Self { masks: AlphaMasks::default(), ..self }
    }

    /// Keeps the blocks that the pixels were decoded from, for a GPU to take as they are. They must hold the
    /// same texels and levels; a painter that finds them too short uses the pixels.
    #[must_use]
    pub fn with_blocks(mut self, blocks: Blocks) -> Self {
        self.blocks = Some(blocks.into());
        self
    }

    /// Width and height in texels, each at least 1.
    #[inline]
    pub fn size(&self) -> UVec2 {
        self.size
    }

    /// How colour relates to alpha.
    #[inline]
    pub fn alpha_mode(&self) -> AlphaMode {
        self.alpha
    }

    /// The pixels of each mipmap level, largest first. A texture that the host owns has none.
    #[inline]
    pub fn levels(&self) -> &[Image] {
        &self.levels
    }

    /// The same texels, compressed, if the file held them so.
    pub fn blocks(&self) -> Option<&Blocks> {
        self.blocks.as_deref()
    }

    /// The host's own number for a texture made by [`Texture::external`].
    pub fn host_id(&self) -> Option<u64> {
        self.host_id
    }

    /// Memory held by pixels and blocks. Once the CPU painter has drawn it, there is up to a sixteenth more,
    /// which says where it is clear and where opaque.
    pub fn byte_size(&self) -> usize {
        let pixels = self.levels.iter().map(|level| level.as_bytes().len());
        let blocks = self.blocks.iter().flat_map(|b| b.levels.iter().chain(b.alpha_levels.iter().flatten()));
        pixels.chain(blocks.map(Vec::len)).sum::<usize>() + self.masks.byte_size()
    }
}

/// A shared handle to something that can be drawn. Clones are cheap and equal.
///
/// The pixels never change, but the handle can be pointed at new ones. Painters key their uploads
/// by [`id`](Self::id) and [`generation`](Self::generation).
#[derive(Clone)]
pub struct Texture(Arc<Shared>);

// Keeps these fields off the cache line of the reference count, which every thread that draws writes to.
#[repr(align(64))]
struct Shared {
    id: u64,
    name: String,
    data: RwLock<Arc<TextureData>>,
    generation: AtomicU64,
    /// See [`Texture::set_mipmaps`]. Locked while new data is made ready, so that no change undoes another.
    mipmaps: Mutex<bool>,
    /// See [`premultiplied_texture`].
    premultiplied: OnceLock<Texture>,
    // Copies of what `data` says, so that a frame's work takes no lock.
    size: AtomicU64,
    alpha: AtomicU8,
    sampling: AtomicU8,
}

/// Counts the textures made, which gives each its id.
static MADE: AtomicU64 = AtomicU64::new(0);
/// Counts the times that any handle was pointed at new pixels.
static REPLACED: AtomicU64 = AtomicU64::new(0);

impl Texture {
    /// A texture of the given data. The name is for messages and dumps.
    pub fn new(name: impl Into<String>, data: TextureData) -> Self {
        Self(Arc::new(Shared {
            id: MADE.fetch_add(1, Ordering::Relaxed) + 1,
            name: name.into(),
            generation: AtomicU64::new(0),
            mipmaps: Mutex::new(false),
            premultiplied: OnceLock::new(),
            size: AtomicU64::new(bytemuck::cast(data.size.to_array())),
            alpha: AtomicU8::new(data.alpha as u8),
            sampling: AtomicU8::new(0),
            data: RwLock::new(Arc::new(data)),
        }))
    }

    /// A texture of a straight-alpha image, premultiplied as a PNG is on loading.
    pub fn from_image(name: impl Into<String>, image: Image) -> Self {
        Self::new(name, TextureData::new(image.premultiplied(), AlphaMode::Premultiplied))
    }

    /// Stands for a texture that the host owns and knows as `host_id`. It has no pixels here, so the
    /// host's painter, or the GPU painter, must bind the real one.
    ///
    /// For a skeleton, premultiply it on upload. Failing that, say [`AlphaMode::MultiplyAfterFilter`]: as
    /// [`AlphaMode::Straight`], screen and multiply slots show its clear pixels.
    pub fn external(
        name: impl Into<String>,
        host_id: u64,
        width: u32,
        height: u32,
        alpha: AlphaMode,
    ) -> Self {
        let size = UVec2::new(width, height).max(UVec2::ONE);
        Self::new(
            name,
            TextureData {
                size,
                alpha,
                levels: Arc::default(),
                has_made_levels: false,
                blocks: None,
                host_id: Some(host_id),
                masks: AlphaMasks::default(),
            },
        )
    }

    /// A number, above 0, that no other texture of this process has had.
    #[inline]
    pub fn id(&self) -> u64 {
        self.0.id
    }

    /// Goes up each time that [`replace`](Self::replace) is called, or [mipmaps](Self::set_mipmaps) are turned on or off.
    #[inline]
    pub fn generation(&self) -> u64 {
        self.0.generation.load(Ordering::Acquire)
    }

    /// The name that it was given; for a file, its path.
    pub fn name(&self) -> &str {
        &self.0.name
    }

    /// Width and height in texels, each at least 1.
    #[inline]
    pub fn size(&self) -> UVec2 {
        UVec2::from_array(bytemuck::cast(self.0.size.load(Ordering::Relaxed)))
    }

    /// How colour relates to alpha.
    #[inline]
    pub fn alpha_mode(&self) -> AlphaMode {
        match self.0.alpha.load(Ordering::Relaxed) {
            0 => AlphaMode::Straight,
            1 => AlphaMode::Premultiplied,
            _ => AlphaMode::MultiplyAfterFilter,
        }
    }

    /// The present pixels.
    pub fn data(&self) -> Arc<TextureData> {
        Arc::clone(&self.0.data.read().unwrap_or_else(PoisonError::into_inner))
    }

    /// Points this handle, and so all its users, at new pixels.
    pub fn replace(&self, data: TextureData) {
        let mipmaps = self.lock_mipmaps();
        self.install(if *mipmaps { data.with_made_levels(true) } else { data });
    }

    /// Whether [`set_mipmaps`](Self::set_mipmaps) is on.
    pub fn mipmaps(&self) -> bool {
        *self.lock_mipmaps()
    }

    /// Makes mipmaps of its pixels, and of any that replace them, so that it does not shimmer when shown small.
    /// They take a third more memory. Levels that came with the pixels stay as they are, on or off.
    ///
    /// # Errors
    ///
    /// If they are turned on for a texture that the host owns.
    pub fn set_mipmaps(&self, is_on: bool) -> Result<()> {
        let mut mipmaps = self.lock_mipmaps();
        let data = self.data();
        if is_on && data.host_id.is_some() {
            return Err(Error::invalid_argument(
                "the host owns this texture, so there are no pixels to make mipmaps of",
            )
            .in_file(self.name())
            .with_help("give the host's texture mipmaps of its own"));
        }
        // New data would lose a host's texture its binding.
        if std::mem::replace(&mut *mipmaps, is_on) != is_on && data.host_id.is_none() {
            self.install(TextureData::clone(&data).with_made_levels(is_on));
        }
        Ok(())
    }

    fn lock_mipmaps(&self) -> MutexGuard<'_, bool> {
        self.0.mipmaps.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn install(&self, data: TextureData) {
        if let Some(twin) = self.0.premultiplied.get() {
            twin.replace(premultiplied_data(data.clone()));
        }
        let mut held = self.0.data.write().unwrap_or_else(PoisonError::into_inner);
        self.0.size.store(bytemuck::cast(data.size.to_array()), Ordering::Relaxed);
        self.0.alpha.store(data.alpha as u8, Ordering::Relaxed);
        *held = Arc::new(data);
        self.0.generation.fetch_add(1, Ordering::Release);
        REPLACED.fetch_add(1, Ordering::Release);
    }

    /// How it is read.
    #[inline]
    pub fn sampling(&self) -> Sampling {
        let bits = self.0.sampling.load(Ordering::Relaxed);
        let filter = if bits & 1 == 0 { Filter::Linear } else { Filter::Nearest };
        Sampling { filter, repeat_x: bits & 2 != 0, repeat_y: bits & 4 != 0 }
    }

    /// Changes how it is read, for all its users.
    pub fn set_sampling(&self, sampling: Sampling) {
        let nearest = u8::from(sampling.filter == Filter::Nearest);
        let bits = nearest | u8::from(sampling.repeat_x) << 1 | u8::from(sampling.repeat_y) << 2;
        self.0.sampling.store(bits, Ordering::Relaxed);
        if let Some(twin) = self.0.premultiplied.get() {
            twin.set_sampling(sampling);
        }
    }

    /// Changes the filter, for all its users.
    pub fn set_filter(&self, filter: Filter) {
        self.set_sampling(Sampling { filter, ..self.sampling() });
    }

    /// A handle that does not keep the texture alive.
    pub fn downgrade(&self) -> WeakTexture {
        WeakTexture(Arc::downgrade(&self.0))
    }
}

/// A new texture with [`Texture::set_mipmaps`] on from the start, which spares a copy of the pixels and is no replacement.
pub fn mipmapped_texture(name: impl Into<String>, data: TextureData) -> Texture {
    let texture = Texture::new(name, data.with_made_levels(true));
    *texture.lock_mipmaps() = true;
    texture
}

/// A mask for each level, which `make` gives the first time. They go with the pixels, so none is ever stale.
#[inline]
pub fn alpha_masks(data: &TextureData, make: impl FnMut(&Image) -> Vec<i8>) -> &[Vec<i8>] {
    data.masks.0.get_or_init(|| data.levels.iter().map(make).collect())
}

/// The same picture with premultiplied texels. Those that the host owns stay as they are.
pub fn premultiplied_data(mut data: TextureData) -> TextureData {
    if data.alpha == AlphaMode::Premultiplied || data.host_id.is_some() {
        return data;
    }
    if data.levels.iter().flat_map(Image::pixels).any(|texel| texel.a != 255) {
        data.levels =
            Arc::new(Arc::unwrap_or_clone(data.levels).into_iter().map(Image::premultiplied).collect());
        data.blocks = None;
    }
    data.blocks.take_if(|blocks| blocks.alpha_levels.is_some());
    TextureData { alpha: AlphaMode::Premultiplied, masks: AlphaMasks::default(), ..data }
}

/// What a skeleton paints with in place of `texture`.
///
/// Filtering straight texels lets the colour under clear ones into every edge, and no blend function screens
/// or multiplies them by their alpha. Sprites must do just that, as Cocos2d-x does, and may share the texture. So
/// it gets a premultiplied twin, which follows it and goes with it. Spine pages and most image files are
/// premultiplied on loading, and need none.
#[inline]
pub fn premultiplied_texture(texture: &Texture) -> &Texture {
    if texture.alpha_mode() == AlphaMode::Premultiplied { texture } else { twin_of(texture) }
}

#[cold]
fn twin_of(texture: &Texture) -> &Texture {
    if texture.data().host_id.is_some() {
        return texture;
    }
    texture.0.premultiplied.get_or_init(|| {
        let twin = Texture::new(texture.name(), premultiplied_data(TextureData::clone(&texture.data())));
        twin.set_sampling(texture.sampling());
        twin
    })
}

/// Changes whenever any texture is replaced, so that a holder of many need not ask each one.
#[inline]
pub fn texture_replacements() -> u64 {
    REPLACED.load(Ordering::Acquire)
}

/// How many handles to the texture there are, this one included.
pub fn texture_holders(texture: &Texture) -> usize {
    Arc::strong_count(&texture.0)
}

/// The texture's name without its folder.
pub fn texture_file_name(texture: &Texture) -> &str {
    texture.name().rsplit(['/', '\\']).next().unwrap_or_default()
}

impl PartialEq for Texture {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.0, &other.0)
    }
}

impl Eq for Texture {}

impl fmt::Debug for Texture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Texture({:?}, {}×{})", self.name(), self.size().x, self.size().y)
    }
}

/// Watches a [`Texture`], so that a painter can free its upload once the last user has gone.
#[derive(Clone, Debug)]
pub struct WeakTexture(Weak<Shared>);

impl WeakTexture {
    /// The texture, if it still has a user.
    pub fn upgrade(&self) -> Option<Texture> {
        self.0.upgrade().map(Texture)
    }
}
