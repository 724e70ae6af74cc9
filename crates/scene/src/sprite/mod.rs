//! A picture in the scene, and how it is laid out in its node's box.

mod layout;

use glam::Vec2;
use marionet_core::{Blend, Color, Error, Frame, Rect, Region, Result, Texture, Turn};
use marionet_outline::TraceOptions;

pub(crate) use layout::{Layout, Shape};

/// A picture that a node shows: a quad, a nine-slice, or the mesh of a polygon frame.
///
/// ```
/// # use marionet_core::{Frame, Image};
/// # use marionet_scene::{Scene, Sprite};
/// # let frame = Frame::from(Image::new(32, 32));
/// let mut panel = Sprite::new(frame);
/// panel.set_insets(8.0, 8.0, 8.0, 8.0);
/// let mut scene = Scene::new();
/// scene.add(panel).position(160.0, 90.0).content_size(300.0, 120.0);
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Sprite {
    picture: Picture,
    mode: Mode,
    flip: [bool; 2],
    texel_stretch: bool,
    /// `None` follows the texture.
    blend: Option<Blend>,
    opacity_modify_rgb: Option<bool>,
}

#[derive(Clone, Debug, PartialEq)]
enum Picture {
    Frame(Frame),
    /// The node's colour alone, in a box of this many points.
    Solid(Vec2),
}

/// How a rectangular picture fills a box that is not its own size. A polygon frame never stretches.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Mode {
    Stretched,
    Centered,
    /// Fractions of the trimmed picture, from its top left.
    CenterRect(Rect),
    /// Points of the untrimmed picture.
    Insets {
        left_top: Vec2,
        right_bottom: Vec2,
    },
    /// Pixels of the untrimmed picture, from its top left.
    NinePatch(Rect),
}

impl Sprite {
    /// A sprite of a frame, a whole texture or an image. A polygon frame is drawn as its mesh.
    pub fn new(frame: impl Into<Frame>) -> Self {
        Self::of(Picture::Frame(frame.into()))
    }

    /// A sprite of part of a texture. `rect` is in texels from the top left, and has the upright size;
    /// a `rotated` picture is stored turned a quarter clockwise.
    pub fn from_rect(texture: Texture, rect: Rect, rotated: bool) -> Self {
        Self::new(rect_frame(texture, rect, rotated))
    }

    /// A rectangle of the node's colour, with no texture.
    pub fn solid(width: f32, height: f32) -> Self {
        Self::of(Picture::Solid(Vec2::new(width, height)))
    }

    /// A sprite of just the visible pixels of a frame, as a traced mesh.
    pub fn traced(frame: impl Into<Frame>, options: &TraceOptions) -> Result<Self> {
        let frame = frame.into();
        let mesh = marionet_outline::trace_frame(&frame, options)?.to_mesh(frame.region());
        Ok(Self::new(Frame::new(
            frame.name(),
            frame.texture().clone(),
            frame.region().clone().with_mesh(mesh),
        )))
    }

    /// A nine-slice of a `.9.png` picture: its one-pixel border marks the centre and is cut off. A frame of Cocos
    /// Creator that has [borders](marionet_core::Region::borders) is sliced by those.
    pub fn nine_patch(frame: impl Into<Frame>) -> Result<Self> {
        let frame = frame.into();
        if let Some([left, top, right, bottom]) = frame.region().borders {
            let center = Rect { min: Vec2::new(left, top), max: frame.size() - Vec2::new(right, bottom) };
            return Ok(Self { mode: Mode::NinePatch(center), ..Self::new(frame) });
        }
        let refuse = |cause: &str| Error::invalid_argument(cause).in_file(frame.name());
        let data = frame.texture().data();
        let page = data.levels().first().ok_or_else(|| refuse("a nine-patch needs a texture with pixels"))?;
        let mut patch = marionet_atlas::nine_patch(page, frame.region())
            .ok_or_else(|| refuse("it is too small for a nine-patch"))?;
        patch.region.mesh = None;
        let inside = Frame::new(frame.name(), frame.texture().clone(), patch.region);
        Ok(Self { mode: Mode::NinePatch(patch.center), ..Self::new(inside) })
    }

    /// The most vertices, or triangles if they are more, that it draws.
    pub(crate) fn most_vertices(&self) -> u64 {
        let sliced = if matches!(self.mode, Mode::Stretched | Mode::Centered) { 4 } else { 36 };
        self.frame().map_or(sliced, |frame| frame_vertices(frame).max(sliced))
    }

    fn of(picture: Picture) -> Self {
        let flip = [false; 2];
        Self {
            picture,
            mode: Mode::Stretched,
            flip,
            texel_stretch: false,
            blend: None,
            opacity_modify_rgb: None,
        }
    }

    /// The frame that it shows, or `None` for a solid sprite.
    #[inline]
    pub fn frame(&self) -> Option<&Frame> {
        match &self.picture {
            Picture::Frame(frame) => Some(frame),
            Picture::Solid(_) => None,
        }
    }

    /// The frame's texture.
    #[inline]
    pub fn texture(&self) -> Option<&Texture> {
        self.frame().map(Frame::texture)
    }

    /// Whether it is mirrored left to right, and top to bottom.
    pub fn flip(&self) -> (bool, bool) {
        self.flip.into()
    }

    /// Mirrors the picture within its box. The anchor and the children stay where they are.
    pub fn set_flip(&mut self, x: bool, y: bool) -> &mut Self {
        self.flip = [x, y];
        self
    }

    /// Whether the picture fills a content size other than its own (the default), or keeps its size in
    /// the middle. Turning this off ends a nine-slice.
    pub fn set_stretch(&mut self, stretch: bool) -> &mut Self {
        match (stretch, self.mode) {
            (false, _) => self.mode = Mode::Centered,
            (true, Mode::Centered) => self.mode = Mode::Stretched,
            (true, _) => {}
        }
        self
    }

    /// Makes a nine-slice as Cocos2d-x does. `center` is in fractions of the trimmed picture from its top
    /// left; the whole picture means a plain quad.
    pub fn set_center_rect(&mut self, center: Rect) -> &mut Self {
        if center != Rect::new(0.0, 0.0, 1.0, 1.0) {
            self.mode = Mode::CenterRect(center);
        } else if self.mode != Mode::Centered {
            self.mode = Mode::Stretched;
        }
        self
    }

    /// Makes a nine-slice with borders in points of the untrimmed picture, so that a packed frame looks as
    /// its loose image would.
    pub fn set_insets(&mut self, left: f32, top: f32, right: f32, bottom: f32) -> &mut Self {
        self.mode = Mode::Insets { left_top: Vec2::new(left, top), right_bottom: Vec2::new(right, bottom) };
        self
    }

    /// Pulls the texture's rectangle in by half a texel, so that atlas neighbours cannot bleed in.
    pub fn set_texel_stretch(&mut self, texel_stretch: bool) -> &mut Self {
        self.texel_stretch = texel_stretch;
        self
    }

    /// The blend function: by default, normal blending for the texture's alpha mode.
    #[inline]
    pub fn blend(&self) -> Blend {
        self.blend.unwrap_or_else(|| {
            self.texture().map_or(Blend::STRAIGHT, |texture| texture.alpha_mode().normal_blend())
        })
    }

    /// Sets the blend function, until the texture changes.
    pub fn set_blend(&mut self, blend: Blend) -> &mut Self {
        self.blend = Some(blend);
        self
    }

    /// Whether opacity also scales the colour: by default, for a premultiplied texture.
    #[inline]
    pub fn opacity_modify_rgb(&self) -> bool {
        let is_premultiplied = |texture: &Texture| texture.alpha_mode().samples_premultiplied();
        self.opacity_modify_rgb.unwrap_or_else(|| self.texture().is_some_and(is_premultiplied))
    }

    /// Sets whether opacity also scales the colour, until the texture changes.
    pub fn set_opacity_modify_rgb(&mut self, modify: bool) -> &mut Self {
        self.opacity_modify_rgb = Some(modify);
        self
    }

    pub(crate) fn set_frame(&mut self, frame: Frame) {
        if self.texture() != Some(frame.texture()) {
            (self.blend, self.opacity_modify_rgb) = (None, None);
        }
        self.picture = Picture::Frame(frame);
    }

    /// In points.
    pub(crate) fn natural_size(&self, content_scale: f32) -> Vec2 {
        match &self.picture {
            Picture::Frame(frame) => frame.size() / content_scale,
            Picture::Solid(size) => *size,
        }
    }
}

/// The vertex colour for a displayed colour. As in Cocos2d-x, the division rounds down.
#[inline]
pub(crate) fn vertex_color(displayed: Color, opacity_modify_rgb: bool) -> Color {
    let opacity = displayed.a;
    if opacity_modify_rgb && opacity != 255 {
        multiply(displayed, Color::rgb(opacity, opacity, opacity))
    } else {
        displayed
    }
}

/// Channel by channel, rounding down.
#[inline]
pub(crate) fn multiply(one: Color, other: Color) -> Color {
    let (one, other) = (one.to_array(), other.to_array());
    std::array::from_fn::<u8, 4, _>(|channel| {
        (u16::from(one[channel]) * u16::from(other[channel]) / 255) as u8
    })
    .into()
}

pub(crate) fn rect_frame(texture: Texture, rect: Rect, rotated: bool) -> Frame {
    let region = Region::new(rect.min.x, rect.min.y, rect.size().x, rect.size().y);
    Frame::new(
        texture.name().to_owned(),
        texture,
        region.turned(if rotated { Turn::Clockwise } else { Turn::None }),
    )
}

/// The vertices of a frame, or its triangles if they are more.
pub(crate) fn frame_vertices(frame: &Frame) -> u64 {
    frame.region().mesh.as_ref().map_or(4, |mesh| mesh.positions().len().max(mesh.indices().len() / 3) as u64)
}
