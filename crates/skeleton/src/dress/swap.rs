//! A picture for a slot, and how it is placed there.

use std::str::FromStr;

use glam::Vec2;
use marionet_core::{Error, Frame, Image, Result, Texture};

use super::{Order, Pivot, Placing};

/// How a picture is sized to the box of the region that it replaces.
///
/// On a mesh a swap is stretched over the old picture's area, unless it has [`Cover`](Self::Cover), or is
/// [rigid](Swap::rigid) or [extended](Swap::extend).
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
    /// Whether it is from a version 1 file, in which offset, rotation and scale do not move a swap on a mesh.
    pub(super) skips_meshes: bool,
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
        Self { picture, attachment: None, placing: Placing::default(), skips_meshes: false }
    }

    fn placed(mut self, edit: impl FnOnce(&mut Placing)) -> Self {
        edit(&mut self.placing);
        Self { skips_meshes: false, ..self }
    }

    /// The frame or the asset key.
    pub fn picture(&self) -> &P {
        &self.picture
    }

    /// The one [attachment](Self::attachment) that it is for, if any.
    pub fn only_attachment(&self) -> Option<&str> {
        self.attachment.as_deref()
    }

    /// All the settings below.
    pub fn placing(&self) -> &Placing {
        &self.placing
    }

    /// Replaces all the settings below.
    pub fn with_placing(self, new: Placing) -> Self {
        self.placed(|placing| *placing = new)
    }

    /// Acts only while the slot shows the attachment of this name, as animations key it.
    pub fn attachment(mut self, name: impl Into<String>) -> Self {
        self.attachment = Some(name.into());
        self
    }

    /// Sets how the picture is sized.
    pub fn fit(self, fit: Fit) -> Self {
        self.placed(|placing| placing.fit = fit)
    }

    /// Moves the picture towards the old picture's right and top, in skeleton units. Where it bends with a mesh,
    /// the unit is a pixel of the old picture.
    pub fn offset(self, x: f32, y: f32) -> Self {
        self.placed(|placing| placing.offset = Vec2::new(x, y))
    }

    /// Turns the picture about its pivot or its centre, in degrees clockwise.
    pub fn rotation(self, degrees: f32) -> Self {
        self.placed(|placing| placing.rotation = degrees)
    }

    /// Scales the fitted picture about its pivot or its centre. A negative factor mirrors it.
    pub fn scale(self, x: f32, y: f32) -> Self {
        self.placed(|placing| placing.scale = Vec2::new(x, y))
    }

    /// Draws the picture whole on a mesh, whatever the old outline. It is fitted to the old picture's place in the
    /// setup pose as on a region, follows the bone that weighs most on the mesh, and takes no deform keys.
    pub fn rigid(self) -> Self {
        self.placed(|placing| placing.rigid = true)
    }

    /// Grows a mesh beyond its outline to hold the whole picture, with weights and deform keys carried outwards.
    /// The fit counts as on a region, but in pixels of the old picture, and cuts nothing off.
    pub fn extend(self) -> Self {
        self.placed(|placing| placing.extend = true)
    }

    /// Follows this bone from the place that the picture has in the setup pose. A pivot lands on it, and so does an
    /// overlay on an empty slot. A picture that bends with a mesh uses it for the pivot alone.
    pub fn bone(self, name: impl Into<String>) -> Self {
        self.placed(|placing| placing.bone = Some(name.into()))
    }

    /// Holds the picture by this point, in its pixels from the top left: that lands on the bone, or at
    /// [`offset`](Self::offset) from it, and the picture turns about it.
    pub fn pivot(self, x: f32, y: f32) -> Self {
        self.placed(|placing| placing.pivot = Some(Pivot::At(Vec2::new(x, y))))
    }

    /// The same for the anchor that the frame has in its atlas.
    pub fn pivot_at_anchor(self) -> Self {
        self.placed(|placing| placing.pivot = Some(Pivot::Anchor))
    }

    /// Draws the picture just behind a slot, which may be its own. It keeps its own slot's colour and blend mode,
    /// and takes the clip of its new place.
    pub fn before(self, slot: impl Into<String>) -> Self {
        self.placed(|placing| placing.order = Some(Order::Before(slot.into())))
    }

    /// The same, just in front of a slot.
    pub fn after(self, slot: impl Into<String>) -> Self {
        self.placed(|placing| placing.order = Some(Order::After(slot.into())))
    }

    /// Gives an overlay a box to fit where its slot shows no picture, in skeleton units.
    pub fn box_size(self, width: f32, height: f32) -> Self {
        self.placed(|placing| placing.box_size = Some(Vec2::new(width, height)))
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
