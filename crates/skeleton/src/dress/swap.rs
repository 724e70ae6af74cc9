//! A picture for a slot, and how it is placed there.

use std::str::FromStr;

use glam::Vec2;
use marionet_core::{Error, Frame, Image, Result, Texture};

/// How a picture is sized to the box of the region that it replaces.
///
/// A mesh keeps its shape, so the picture is stretched over the old picture's area. Only
/// [`Cover`](Self::Cover) changes that.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Fit {
    /// As large as fits inside the box, in its own proportions.
    #[default]
    Contain,
    /// Exactly the box, whatever that does to its proportions.
    Stretch,
    /// Its own size: one pixel to a skeleton unit.
    Natural,
    /// The whole box, in its own proportions. What sticks out is cut off, which suits a photo.
    Cover,
}

impl Fit {
    pub(super) const WORDS: [(&str, Self); 4] = [
        ("contain", Self::Contain),
        ("stretch", Self::Stretch),
        ("natural", Self::Natural),
        ("cover", Self::Cover),
    ];

    /// The word in scene and outfit files: `contain`, `stretch`, `natural` or `cover`.
    pub fn name(self) -> &'static str {
        Self::WORDS[self as usize].0
    }

    /// How much of the box's space each pixel of a picture takes.
    pub(super) fn pixel_size(self, picture: Vec2, room: Vec2) -> Vec2 {
        let stretch = room / picture;
        match self {
            Self::Contain => Vec2::splat(stretch.min_element()),
            Self::Stretch => stretch,
            Self::Natural => Vec2::ONE,
            Self::Cover => Vec2::splat(stretch.max_element()),
        }
    }
}

impl FromStr for Fit {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let found = Self::WORDS.iter().find(|word| word.0.eq_ignore_ascii_case(name));
        found
            .map(|word| word.1)
            .ok_or_else(|| Error::unknown_name("fit", name, Self::WORDS.map(|word| word.0)))
    }
}

/// A picture, and how it goes on a slot.
///
/// [`Skeleton::swap`](crate::Skeleton::swap) and [`Skeleton::overlay`](crate::Skeleton::overlay) take
/// one that holds a [`Frame`]. An [`Item`](crate::Item) takes a `Swap<String>`, which names its picture by
/// asset key. With no options to set, pass the frame or the key itself.
///
/// ```
/// # use marionet_core::Image;
/// # use marionet_skeleton::{Fit, Swap};
/// let axe = Swap::new(Image::new(40, 120)).fit(Fit::Natural).offset(0.0, 12.0).rotation(15.0);
/// let wink = Swap::named("faces.plist#wink.png").attachment("eyes-shut");
/// ```
#[derive(Clone, Debug, PartialEq)]
#[must_use]
pub struct Swap<P = Frame> {
    pub(super) picture: P,
    pub(super) attachment: Option<String>,
    pub(super) placing: Placing,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Placing {
    pub(super) fit: Fit,
    pub(super) offset: Vec2,
    /// Degrees, clockwise.
    pub(super) rotation: f32,
    pub(super) scale: Vec2,
}

impl Default for Placing {
    fn default() -> Self {
        Self { fit: Fit::Contain, offset: Vec2::ZERO, rotation: 0.0, scale: Vec2::ONE }
    }
}

impl Placing {
    pub(super) fn checked(self) -> Result<Self> {
        if self.offset.is_finite() && self.rotation.is_finite() && self.scale.is_finite() {
            return Ok(self);
        }
        Err(Error::invalid_argument("a picture's offset, rotation and scale must be finite numbers"))
    }
}

impl Swap {
    /// A swap for an atlas frame, a texture (one that the host owns too) or raw pixels.
    pub fn new(picture: impl Into<Frame>) -> Self {
        Self::of(picture.into())
    }
}

impl Swap<String> {
    /// A swap for the picture that [`Pictures`](crate::Pictures) knows as `key`.
    pub fn named(key: impl Into<String>) -> Self {
        Self::of(key.into())
    }
}

impl<P> Swap<P> {
    fn of(picture: P) -> Self {
        Self { picture, attachment: None, placing: Placing::default() }
    }

    /// Acts only while the slot shows the attachment of this name, as animations key it.
    pub fn attachment(mut self, name: impl Into<String>) -> Self {
        self.attachment = Some(name.into());
        self
    }

    /// Sets how the picture is sized.
    pub fn fit(mut self, fit: Fit) -> Self {
        self.placing.fit = fit;
        self
    }

    /// Moves the picture towards the old picture's right and top, in skeleton units. Over a mesh
    /// the unit is a pixel of the old picture.
    pub fn offset(mut self, x: f32, y: f32) -> Self {
        self.placing.offset = Vec2::new(x, y);
        self
    }

    /// Turns the picture about its centre, in degrees clockwise.
    pub fn rotation(mut self, degrees: f32) -> Self {
        self.placing.rotation = degrees;
        self
    }

    /// Scales the fitted picture about its centre. A negative factor mirrors it.
    pub fn scale(mut self, x: f32, y: f32) -> Self {
        self.placing.scale = Vec2::new(x, y);
        self
    }
}

macro_rules! swap_from {
    ($make:ident -> $picture:ty: $($source:ty),*) => {$(
        impl From<$source> for Swap<$picture> {
            fn from(source: $source) -> Self {
                Self::$make(source)
            }
        }
    )*};
}

swap_from!(new -> Frame: Frame, &Frame, Texture, Image);
swap_from!(named -> String: String, &String, &str);
