//! Reading back the pictures that a character wears, and moving them as an editor's handles do.

use std::sync::Arc;

use glam::{Affine2, Vec2};
use marionet_core::{Error, Frame, Result};

use super::layout::Layout;
use super::placing::Fitting;
use super::rest::{has_area, nearest_map};
use super::slot::Look;
use super::{Pivot, Placing};
use crate::draw::Shown;
use crate::math::wrap_high;
use crate::rig::AttachmentKind;
use crate::{Find, Skeleton, SlotId};

/// A swap or an overlay that a character wears, from [`Skeleton::worn_pictures`].
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct WornPicture {
    /// The outfit's item that has it. `None` if it was put on directly.
    pub item: Option<String>,
    /// Its asset key in that item.
    pub key: Option<String>,
    /// The picture.
    pub frame: Frame,
    /// The one attachment that it is for, if any.
    pub attachment: Option<String>,
    /// Whether it is added to the slot's own picture.
    pub is_overlay: bool,
    /// Its settings, as far as they act on what the slot shows.
    pub placing: Placing,
    /// The point that it turns about, in its pixels: its pivot, or else its centre.
    pub grip: Vec2,
    /// From its pixels, counted from the top left, to skeleton space as last posed. `None` while it is not shown.
    pub to_skeleton: Option<Affine2>,
    /// Whether it bends with a mesh, so that `to_skeleton` is only the nearest fit.
    pub bends: bool,
}

/// What a handle does to a picture, for [`Skeleton::adjust_picture`].
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub enum Adjustment {
    /// Moves it by so much, in skeleton space.
    Move(Vec2),
    /// Turns it about its grip, in degrees clockwise as seen in skeleton space.
    Turn(f32),
    /// Scales it about its grip, along its own axes.
    Scale(Vec2),
    /// Sets its pivot to the pixel at this point of skeleton space. The picture stays where it is.
    Grip(Vec2),
}

impl Skeleton {
    /// Every swap and overlay on a slot, the outfit's before direct ones, whether it shows now or not. A picture's
    /// place in this list is the `index` that the calls below take.
    ///
    /// ```
    /// # use glam::Vec2;
    /// # use marionet_core::{Image, Limits};
    /// # use marionet_skeleton::{Adjustment, Rig, Skeleton};
    /// # let json = br#"{"bones": [{"name": "root", "rotation": 90}], "slots": [{"name": "hat", "bone": "root"}]}"#;
    /// # let mut hero = Skeleton::new(Rig::from_bytes("hero.json", json, &Limits::default())?);
    /// hero.overlay("hat", Image::new(40, 20))?;
    /// hero.adjust_picture("hat", 0, Adjustment::Move(Vec2::new(0.0, 5.0)))?;
    /// // The bone points up.
    /// assert_eq!(hero.worn_pictures("hat")?[0].placing.offset.round(), Vec2::new(5.0, 0.0));
    /// # Ok::<(), marionet_core::Error>(())
    /// ```
    pub fn worn_pictures(&self, slot: impl Find<SlotId>) -> Result<Vec<WornPicture>> {
        let slot = self.rig.find(slot)?;
        let present = self.present_look(slot);
        let worn = self.changes(slot).pictures().map(|(only, fitting, is_overlay)| {
            let shown = present.as_ref().and_then(|(shown, look)| {
                let layout = look.layout_of(fitting)?;
                Some((layout, room_to_skeleton(shown, look, layout)?))
            });
            let (item, key) = self.entry_of(fitting).map(|(item, key)| (item.into(), key.into())).unzip();
            WornPicture {
                item,
                key,
                frame: fitting.frame.clone(),
                attachment: only.map(|key| self.rig.placeholders[key.index()].name.to_string()),
                is_overlay,
                placing: shown.map_or_else(|| fitting.placing.clone(), |(layout, _)| layout.placing()),
                grip: fitting.grip(),
                to_skeleton: shown.map(|(layout, to_skeleton)| to_skeleton * layout.to_room),
                bends: shown.is_some_and(|(layout, _)| layout.room.to_bone.is_none()),
            }
        });
        Ok(worn.collect())
    }

    /// Moves, turns or scales a worn picture from where it is now, or gives it another grip. An outfit's item is
    /// edited, so [`outfit`](Self::outfit) has the result.
    ///
    /// # Errors
    ///
    /// If the slot has no such picture, or does not show it in the present pose.
    pub fn adjust_picture(&mut self, slot: impl Find<SlotId>, index: usize, by: Adjustment) -> Result<()> {
        let slot = self.rig.find(slot)?;
        let placing = self.adjusted(slot, self.nth_picture(slot, index)?, by).ok_or_else(|| {
            self.picture_fault(slot, format!("picture {index} is not shown now, so it cannot be adjusted"))
        })?;
        self.place_picture(slot, index, placing)
    }

    /// Gives a worn picture other settings. An outfit's item is edited, and an error changes nothing.
    pub fn place_picture(&mut self, slot: impl Find<SlotId>, index: usize, placing: Placing) -> Result<()> {
        let slot = self.rig.find(slot)?;
        let old = Arc::clone(self.nth_picture(slot, index)?);
        let new = Arc::new(Fitting::new(old.frame.clone(), placing, &self.rig)?);
        // A photo's reduced copy goes with its last user, and would be made again for each step of a drag.
        let before = self.dress.slots[slot.index()].clone();
        self.replace_picture(slot, &old, Some(&new));
        self.measure(std::iter::once(slot));
        drop(before);
        Ok(())
    }

    /// Takes off one worn picture. An outfit's item is edited, and keeps the rest of what it has.
    pub fn remove_picture(&mut self, slot: impl Find<SlotId>, index: usize) -> Result<()> {
        let slot = self.rig.find(slot)?;
        let old = Arc::clone(self.nth_picture(slot, index)?);
        self.replace_picture(slot, &old, None);
        Ok(())
    }

    fn replace_picture(&mut self, slot: SlotId, old: &Arc<Fitting>, new: Option<&Arc<Fitting>>) {
        self.replace_entry(old, new);
        self.edit_dress(slot, |changes| {
            changes.outfit.retain_mut(|change| change.replace(old, new));
            changes.direct.retain_mut(|change| change.replace(old, new));
        });
    }

    fn nth_picture(&self, slot: SlotId, index: usize) -> Result<&Arc<Fitting>> {
        let pictures = || self.changes(slot).pictures().map(|(_, fitting, _)| fitting);
        pictures().nth(index).ok_or_else(|| {
            self.picture_fault(
                slot,
                format!("there is no picture {index}, as it wears {}", pictures().count()),
            )
        })
    }

    fn picture_fault(&self, slot: SlotId, cause: String) -> Error {
        Error::invalid_argument(cause).at(format!("slot {:?}", self.rig.slots[slot.index()].name))
    }

    fn present_look(&self, slot: SlotId) -> Option<(Shown<'_>, Look<'_>)> {
        let shown = self.shown(slot)?;
        let frame = match shown.attachment.map(|attachment| (attachment.art(), &attachment.kind)) {
            Some((Some(art), _)) => art.frame(shown.pose.frame),
            Some((_, AttachmentKind::Clipping(_))) => return None,
            _ if self.starts_with_picture(slot) => return None,
            _ => 0,
        };
        Some((shown, self.look(slot, shown.pose.placeholder, shown.attachment, frame)?))
    }

    fn adjusted(&self, slot: SlotId, fitting: &Arc<Fitting>, by: Adjustment) -> Option<Placing> {
        let (shown, look) = self.present_look(slot)?;
        let layout = look.layout_of(fitting)?;
        let to_room = Some(room_to_skeleton(&shown, &look, layout)?).filter(has_area)?.inverse();
        let mut placing = layout.placing();
        match by {
            Adjustment::Move(way) => placing.offset += to_room.transform_vector2(way),
            Adjustment::Turn(degrees) => {
                placing.rotation =
                    wrap_high(placing.rotation + degrees * to_room.matrix2.determinant().signum());
            }
            Adjustment::Scale(factors) => placing.scale *= factors,
            Adjustment::Grip(point) => {
                let point = to_room.transform_point2(point);
                placing.pivot =
                    Some(Pivot::At(Some(layout.to_room).filter(has_area)?.inverse().transform_point2(point)));
                placing.offset = point - layout.room.origin(look.site, look.base, fitting);
            }
        }
        Some(placing)
    }
}

fn room_to_skeleton(shown: &Shown<'_>, look: &Look<'_>, layout: &Layout) -> Option<Affine2> {
    if let Some(to_bone) = layout.room.to_bone {
        return Some(shown.worlds[layout.room.bone.unwrap_or(shown.data.bone).index()] * to_bone);
    }
    let (mesh, mut vertices) = (look.base?.mesh()?, Vec::new());
    shown.skinning_for(look.borrowed.is_none()).place(&mesh.vertices, &mut vertices);
    // A tattoo on a bent arm goes by the vertices near it.
    let (to_picture, half) = (layout.box_to_picture(), layout.frame().size() / 2.0);
    let interest = |uv| {
        let distance = (to_picture.transform_point2(uv) - half).length() / half.length();
        distance.clamp(1.0, 30.0).powi(-4)
    };
    let fit = nearest_map(mesh, &vertices, interest).or_else(|| nearest_map(mesh, &vertices, |_| 1.0))?;
    Some(fit * layout.room.spread().inverse())
}
