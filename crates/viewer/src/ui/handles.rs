//! The handles round the selected picture: drag it to move it, a corner to scale it and the knob to turn it.

use eframe::egui::{
    Color32, CursorIcon, Painter, PointerButton, Pos2, Rect, Response, Shape, Stroke, StrokeKind, Ui, vec2,
};
use marionet::glam::Vec2;

use super::lens::Lens;
use super::{App, theme};
use crate::model::{Gesture, Outline};

/// How near a handle the pointer must be, in points.
const REACH: f32 = 9.0;
const STALK: f32 = 26.0;
const JOINT: Color32 = Color32::from_rgb(40, 200, 255);
const SHADE: Color32 = Color32::from_black_alpha(150);

/// In the window.
pub(super) struct Handles {
    /// Clockwise from the picture's top left.
    pub(super) corners: [Pos2; 4],
    pub(super) knob: Pos2,
    /// Where the knob's stalk leaves the picture.
    foot: Pos2,
    pub(super) grip: Pos2,
}

impl Handles {
    pub(super) fn new(outline: &Outline, lens: Lens) -> Self {
        let position = |pixel| lens.position(outline.to_scene.transform_point2(pixel));
        let corners = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y].map(|corner| position(corner * outline.size));
        let stalk = |edge: usize| {
            let [start, end, behind] = [edge, edge + 1, edge + 3].map(|corner| corners[corner % 4]);
            (start.lerp(end, 0.5), start.lerp(end, 0.5) + (start - behind).normalized() * STALK)
        };
        // It is on the top edge, unless it would be out of reach there.
        let is_in_view = |(_, knob): &(Pos2, Pos2)| lens.canvas.shrink(REACH).contains(*knob);
        let (foot, knob) = [0, 2, 1, 3].map(stalk).into_iter().find(is_in_view).unwrap_or(stalk(0));
        Self { corners, knob, foot, grip: position(outline.grip) }
    }

    /// On a small picture the corners reach less far, so that its middle can still be dragged.
    fn handle_at(&self, position: Pos2) -> Option<Gesture> {
        let corner_reach = REACH.min(self.corners[0].distance(self.corners[2]) / 3.0);
        let is_corner = self.corners.iter().any(|corner| corner.distance(position) <= corner_reach);
        (self.knob.distance(position) <= REACH)
            .then_some(Gesture::Turn)
            .or(is_corner.then_some(Gesture::Scale))
    }

    fn paint(&self, painter: &Painter) {
        for stroke in [Stroke::new(3.0, SHADE), Stroke::new(1.5, theme::ACCENT)] {
            painter.add(Shape::closed_line(self.corners.to_vec(), stroke));
            painter.line_segment([self.foot, self.knob], stroke);
            painter.circle_stroke(self.grip, 5.0, stroke);
            for arm in [vec2(9.0, 0.0), vec2(0.0, 9.0)] {
                painter.line_segment([self.grip - arm, self.grip + arm], stroke);
            }
        }
        let rim = Stroke::new(1.0, Color32::BLACK);
        for corner in self.corners {
            painter.rect(
                Rect::from_center_size(corner, vec2(9.0, 9.0)),
                1.0,
                theme::ACCENT,
                rim,
                StrokeKind::Middle,
            );
        }
        painter.circle(self.knob, 6.0, theme::ACCENT, rim);
    }
}

/// What the handles have made of the pointer.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(super) enum Pointer {
    #[default]
    Free,
    /// On a handle, holding the picture or choosing its grip. The animation waits meanwhile.
    Taken,
}

impl App {
    /// Moves the picture, before the scene is painted.
    pub(super) fn work_handles(&mut self, ui: &Ui, canvas: &Response, lens: Lens) -> Pointer {
        self.scratch.drags_picture &= ui.input(|input| input.pointer.primary_down());
        let Some(outline) = self.session.outline() else {
            (self.scratch.hold, self.scratch.setting_grip) = (None, false);
            return Pointer::Free;
        };
        let (modifiers, is_pressed, is_down, pressed_at) = ui.input(|input| {
            let pointer = &input.pointer;
            (input.modifiers, pointer.primary_pressed(), pointer.primary_down(), pointer.press_origin())
        });
        let pointer = canvas.interact_pointer_pos().or(canvas.hover_pos());
        if self.scratch.hold.is_none() && self.is_setting_grip(ui) {
            return pointer.map_or(Pointer::Free, |position| self.choose_grip(ui, canvas, lens, position));
        }
        let handles = Handles::new(&outline, lens);
        let gesture_at = |position| {
            handles.handle_at(position).or(outline.contains(lens.point(position)).then_some(Gesture::Move))
        };
        if let Some(position) = pressed_at.filter(|_| is_pressed && canvas.is_pointer_button_down_on()) {
            self.scratch.hold =
                gesture_at(position).and_then(|gesture| self.session.hold(gesture, lens.point(position)));
            self.scratch.drags_picture = self.scratch.hold.is_some();
        }
        let is_dragged =
            canvas.dragged_by(PointerButton::Primary) || canvas.drag_stopped_by(PointerButton::Primary);
        if let Some((hold, position)) = self.scratch.hold.as_ref().zip(pointer).filter(|_| is_dragged) {
            // A view that followed the picture would slide from under the pointer.
            self.look.camera.fitting = false;
            self.session.drag(hold, lens.point(position), modifiers.shift);
        }
        self.scratch.hold.take_if(|_| !is_down);
        let held = self.scratch.hold.as_ref().map(|hold| hold.gesture);
        let gesture = held.or(pointer.filter(|_| !canvas.dragged()).and_then(gesture_at));
        match gesture {
            Some(Gesture::Move) => ui.ctx().set_cursor_icon(CursorIcon::Move),
            Some(Gesture::Turn) => ui.ctx().set_cursor_icon(CursorIcon::Grab),
            Some(Gesture::Scale) => ui.ctx().set_cursor_icon(CursorIcon::ResizeNwSe),
            None => {}
        }
        if held.is_some() || matches!(gesture, Some(Gesture::Turn | Gesture::Scale)) {
            Pointer::Taken
        } else {
            Pointer::Free
        }
    }

    fn is_setting_grip(&self, ui: &Ui) -> bool {
        self.scratch.setting_grip || ui.input(|input| input.modifiers.alt)
    }

    /// A click puts the grip on the bone, and a drag carries it.
    fn choose_grip(&mut self, ui: &Ui, canvas: &Response, lens: Lens, pointer: Pos2) -> Pointer {
        ui.ctx().set_cursor_icon(CursorIcon::Crosshair);
        let is_drag = canvas.drag_started_by(PointerButton::Primary);
        if is_drag || canvas.clicked() {
            let (pressed_at, stays) = ui.input(|input| (input.pointer.press_origin(), input.modifiers.shift));
            let grip = lens.point(pressed_at.unwrap_or(pointer));
            self.session.set_grip(grip, is_drag || stays);
            self.scratch.hold = self.session.hold(Gesture::Move, grip).filter(|_| is_drag);
            (self.scratch.drags_picture, self.scratch.setting_grip, self.look.camera.fitting) =
                (is_drag, false, false);
        }
        Pointer::Taken
    }

    /// Returns whether there are any.
    pub(super) fn paint_handles(&self, painter: &Painter, lens: Lens) -> bool {
        if self.scratch.setting_grip
            && let Some(target) = self.session.grip_target()
        {
            painter.circle(lens.position(target), 5.0, JOINT, Stroke::new(1.5, Color32::BLACK));
        }
        self.session.outline().inspect(|outline| Handles::new(outline, lens).paint(painter)).is_some()
    }
}
