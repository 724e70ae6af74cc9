//! Moving, turning and scaling the selected picture by points of the scene.

use marionet::glam::{Affine2, Vec2};
use marionet::{Adjustment, Pivot, Placing, Result, WornPicture};

use super::Session;
use super::attire::Attire;
use super::fitting::Fitting;

const TURN_STEP: f32 = 15.0;
/// A drag past the grip shrinks the picture to this, and does not turn it inside out.
const LEAST_FACTOR: f32 = 0.02;
/// Along an axis on which a corner is nearer the grip than this share of the picture, it has no leverage.
const LEAST_LEVER: f32 = 0.02;

/// Where the selected picture is now.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Outline {
    /// From the picture's pixels, which start at its top left.
    pub(crate) to_scene: Affine2,
    pub(crate) size: Vec2,
    /// In the picture's pixels.
    pub(crate) grip: Vec2,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Gesture {
    Move,
    Turn,
    Scale,
}

/// A picture as it was when it was taken hold of. Each move starts from here, so no error adds up.
#[derive(Debug)]
pub(crate) struct Hold {
    pub(crate) gesture: Gesture,
    from: Vec2,
    outline: Outline,
    to_skeleton: Affine2,
    fitting: Fitting,
    index: usize,
    attire: Attire,
}

impl Outline {
    pub(crate) fn contains(&self, point: Vec2) -> bool {
        let pixel = self.to_scene.inverse().transform_point2(point);
        pixel.cmpge(Vec2::ZERO).all() && pixel.cmple(self.size).all()
    }
}

impl Hold {
    fn adjustment(&self, to: Vec2, is_modified: bool) -> Adjustment {
        let Outline { to_scene, size, grip } = self.outline;
        let levers = [self.from, to].map(|point| point - to_scene.transform_point2(grip));
        match self.gesture {
            Gesture::Move => Adjustment::Move(self.to_skeleton.transform_vector2(to - self.from)),
            Gesture::Turn => {
                let [from, to] = levers.map(|lever| self.to_skeleton.transform_vector2(lever));
                Adjustment::Turn(to.perp_dot(from).atan2(to.dot(from)).to_degrees())
            }
            Gesture::Scale => {
                let [from, to] = levers.map(|lever| to_scene.inverse().transform_vector2(lever));
                let has_lever = from.abs().cmpgt(size * LEAST_LEVER);
                let factors = if is_modified || !has_lever.any() {
                    Vec2::select(has_lever, to / from, Vec2::ONE)
                } else {
                    Vec2::splat(levers[0].dot(levers[1]) / levers[0].length_squared())
                };
                Adjustment::Scale(factors.max(Vec2::splat(LEAST_FACTOR)))
            }
        }
    }
}

impl Session {
    /// `None` unless the selected slot wears a picture that shows.
    pub(crate) fn outline(&self) -> Option<Outline> {
        self.outline_of(&self.selected_picture()?.1)
    }

    pub(super) fn outline_of(&self, picture: &WornPicture) -> Option<Outline> {
        let to_scene = self.skeleton_to_scene()? * picture.to_skeleton?;
        let outline = Outline { to_scene, size: picture.frame.size(), grip: picture.grip };
        to_scene.inverse().is_finite().then_some(outline)
    }

    fn skeleton_to_scene(&self) -> Option<Affine2> {
        Some(self.player.scene.node(self.character()?.node).ok()?.to_scene())
    }

    /// Takes hold of the selected picture at a point.
    pub(crate) fn hold(&self, gesture: Gesture, from: Vec2) -> Option<Hold> {
        Some(Hold {
            gesture,
            from,
            outline: self.outline()?,
            to_skeleton: self.skeleton_to_scene()?.inverse(),
            fitting: self.fitting().ok()?,
            index: self.selected_picture()?.0,
            attire: self.character()?.attire.clone(),
        })
    }

    /// Modified, a turn goes in steps, and each axis is scaled alone.
    pub(crate) fn drag(&mut self, hold: &Hold, to: Vec2, is_modified: bool) {
        let mut fitting = hold.fitting.clone();
        let outcome = adjust(&mut fitting, hold.index, hold.adjustment(to, is_modified), |placing| {
            if is_modified && hold.gesture == Gesture::Turn {
                placing.rotation = (placing.rotation / TURN_STEP).round() * TURN_STEP;
            }
        });
        self.keep(outcome.map(|()| fitting));
    }

    /// Puts the picture back as it was.
    pub(crate) fn cancel_drag(&mut self, hold: Hold) {
        self.choose(|character| character.attire = hold.attire);
    }

    /// Makes the pixel at a point the picture's pivot, and moves that onto the bone unless the picture `stays`.
    pub(crate) fn set_grip(&mut self, point: Vec2, stays: bool) {
        let Some(to_scene) = self.skeleton_to_scene() else { return };
        self.adjust(Adjustment::Grip(to_scene.inverse().transform_point2(point)), |placing| {
            if !stays {
                placing.offset = Vec2::ZERO;
            }
        });
    }

    /// Where in the scene [`set_grip`](Self::set_grip) would put the grip.
    pub(crate) fn grip_target(&self) -> Option<Vec2> {
        let ((index, mut picture), mut skeleton) = (self.selected_picture()?, self.skeleton()?.clone());
        (picture.placing.pivot, picture.placing.offset) = (Some(Pivot::At(Vec2::ZERO)), Vec2::ZERO);
        skeleton.place_picture(self.slot()?, index, picture.placing).ok()?;
        Some(self.outline_of(skeleton.worn_pictures(self.slot()?).ok()?.get(index)?)?.to_scene.translation)
    }

    /// By a way and a turn as they are seen on the screen, and by a factor.
    pub(crate) fn nudge(&mut self, way: Vec2, clockwise: f32, factor: f32) {
        let Some(to_scene) = self.skeleton_to_scene() else { return };
        let changes = [
            (way != Vec2::ZERO, Adjustment::Move(to_scene.inverse().transform_vector2(way))),
            (clockwise != 0.0, Adjustment::Turn(clockwise * to_scene.matrix2.determinant().signum())),
            (factor != 1.0, Adjustment::Scale(Vec2::splat(factor))),
        ];
        for (_, adjustment) in changes.into_iter().filter(|(is_wanted, _)| *is_wanted) {
            self.adjust(adjustment, |_| {});
        }
    }

    fn adjust(&mut self, adjustment: Adjustment, amend: impl FnOnce(&mut Placing)) {
        if let Some((index, _)) = self.selected_picture() {
            self.refit(|fitting, _| adjust(fitting, index, adjustment, amend));
        }
    }
}

/// The numbers are rounded, for whoever reads the outfit file.
fn adjust(
    fitting: &mut Fitting,
    index: usize,
    adjustment: Adjustment,
    amend: impl FnOnce(&mut Placing),
) -> Result<()> {
    fitting.skeleton.adjust_picture(&fitting.slot, index, adjustment)?;
    let mut placing = fitting.placing(index)?;
    amend(&mut placing);
    let round = |numbers: Vec2, parts: f32| (numbers * parts).round() / parts;
    (placing.offset, placing.scale) = (round(placing.offset, 100.0), round(placing.scale, 10_000.0));
    placing.rotation = (placing.rotation * 100.0).round() / 100.0;
    if let Some(Pivot::At(pixel)) = &mut placing.pivot {
        *pixel = round(*pixel, 100.0);
    }
    fitting.skeleton.place_picture(&fitting.slot, index, placing)
}
