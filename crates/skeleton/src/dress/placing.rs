//! How a picture is placed on a slot.

use std::sync::Arc;

use glam::Vec2;
use marionet_core::{Error, Frame, Result};

use super::{Fit, Swap};
use crate::rig::{Beside, BoneId, Rig};

/// All settings of a [`Swap`] that say where its picture goes. Its methods describe each.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Placing {
    /// How it is sized.
    pub fit: Fit,
    /// Towards the old picture's right and top.
    pub offset: Vec2,
    /// Degrees, clockwise.
    pub rotation: f32,
    /// Along the picture's own axes.
    pub scale: Vec2,
    /// Whether it is drawn whole and unbent on a mesh.
    pub rigid: bool,
    /// Whether a mesh grows to hold it.
    pub extend: bool,
    /// The bone that it follows, if not the usual one.
    pub bone: Option<String>,
    /// The point of it that lands on the bone.
    pub pivot: Option<Pivot>,
    /// Where it is drawn, if not at its slot's place.
    pub order: Option<Order>,
    /// What an overlay is fitted to where its slot shows no picture, in skeleton units.
    pub box_size: Option<Vec2>,
}

/// The point by which a picture is held.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Pivot {
    /// In the untrimmed picture's pixels, from its top left.
    At(Vec2),
    /// The anchor that the frame has in its atlas, or else its centre.
    Anchor,
}

/// A place in the draw order, by the name of a slot. It moves with that slot when animations reorder them.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Order {
    /// Just behind the slot.
    Before(String),
    /// Just in front of it.
    After(String),
}

impl Default for Placing {
    fn default() -> Self {
        Self {
            fit: Fit::Contain,
            offset: Vec2::ZERO,
            rotation: 0.0,
            scale: Vec2::ONE,
            rigid: false,
            extend: false,
            bone: None,
            pivot: None,
            order: None,
            box_size: None,
        }
    }
}

impl Placing {
    pub(super) fn is_adjusted(&self) -> bool {
        (self.offset, self.rotation, self.scale) != (Vec2::ZERO, 0.0, Vec2::ONE)
    }

    /// Whether version 1 of outfit files has keys for all of it.
    pub(super) fn is_basic(&self) -> bool {
        let Self { fit, offset, rotation, scale, .. } = *self;
        *self == Self { fit, offset, rotation, scale, ..Self::default() }
    }

    /// Whether version 1 leaves a swap with it unmoved on a mesh.
    pub(super) fn depends_on_version(&self) -> bool {
        self.fit != Fit::Cover && self.is_adjusted() && self.is_basic()
    }

    pub(super) fn check(&self) -> Result<()> {
        let fault = if !(self.offset.is_finite() && self.rotation.is_finite() && self.scale.is_finite()) {
            "a picture's offset, rotation and scale must be finite numbers"
        } else if matches!(self.pivot, Some(Pivot::At(point)) if !point.is_finite()) {
            "a picture's pivot must be finite numbers"
        } else if self.box_size.is_some_and(|size| !(size.is_finite() && size.min_element() > 0.0)) {
            "a picture's box must have a width and a height above 0"
        } else if self.rigid && self.extend {
            "a picture cannot have both `rigid`, which never bends, and `extend`, which does"
        } else {
            return Ok(());
        };
        Err(Error::invalid_argument(fault))
    }
}

/// A picture and its placing, checked and with the names looked up.
#[derive(Debug)]
pub(super) struct Fitting {
    pub(super) frame: Frame,
    /// What it is fitted by: the frame's size, or for a loan, its size in the lender's pose.
    pub(super) size: Vec2,
    pub(super) placing: Placing,
    pub(super) bone: Option<BoneId>,
    pub(super) beside: Option<Beside>,
    /// As [`Swap::skips_meshes`].
    pub(super) skips_meshes: bool,
}

impl Fitting {
    pub(super) fn new(frame: Frame, placing: Placing, rig: &Rig) -> Result<Self> {
        placing.check()?;
        let bone = placing.bone.as_ref().map(|name| rig.find(name)).transpose()?;
        let beside = match &placing.order {
            Some(Order::Before(name)) => Some(Beside { slot: rig.find(name)?, is_after: false }),
            Some(Order::After(name)) => Some(Beside { slot: rig.find(name)?, is_after: true }),
            None => None,
        };
        Ok(Self { size: frame.size(), frame, placing, bone, beside, skips_meshes: false })
    }

    pub(super) fn of<P>(swap: &Swap<P>, frame: Frame, rig: &Rig) -> Result<Arc<Self>> {
        let fitting = Self::new(frame, swap.placing.clone(), rig)?;
        Ok(Arc::new(Self { skips_meshes: swap.skips_meshes, ..fitting }))
    }

    /// The point that it turns about, in its own pixels.
    pub(super) fn grip(&self) -> Vec2 {
        match (self.placing.pivot, self.frame.region().anchor) {
            (Some(Pivot::At(point)), _) => point,
            (Some(Pivot::Anchor), Some(anchor)) => Vec2::new(anchor.x, 1.0 - anchor.y) * self.frame.size(),
            _ => self.frame.size() / 2.0,
        }
    }
}
