//! The names of the current character's bones, laid over the scene.

use eframe::egui::{Color32, FontId, Painter, Pos2, Rect, vec2};
use marionet::glam::Vec2;

use super::lens::Lens;
use super::{App, theme};

/// How near a bone the pointer must be, in points.
const REACH: f32 = 14.0;
const MOST_NAMES: usize = 300;

impl App {
    /// Names that would overlap are left out, but never that of the bone under the pointer.
    pub(super) fn bone_names(&self, painter: &Painter, lens: Lens, pointer: Option<Pos2>) {
        let node = self
            .session
            .character()
            .and_then(|character| self.session.player.scene.node(character.node).ok());
        let Some((node, skeleton)) = node.and_then(|node| Some((node, node.skeleton()?))) else { return };
        let bones = skeleton.rig().bones().filter(|bone| skeleton.is_bone_active(bone.id()));
        let middles = bones.filter_map(|bone| {
            let world = node.to_scene() * skeleton.bone_world(bone.id()).ok()?;
            Some((bone.name(), lens.position(world.transform_point2(Vec2::X * bone.length() / 2.0))))
        });
        let middles: Vec<_> = middles.filter(|(_, middle)| painter.clip_rect().contains(*middle)).collect();
        let distances = middles.iter().filter_map(|bone| Some((bone, bone.1.distance(pointer?))));
        let nearest = distances
            .filter(|(_, distance)| *distance <= REACH)
            .min_by(|one, other| one.1.total_cmp(&other.1));
        let others =
            middles.iter().filter(|_| self.look.bone_names).take(MOST_NAMES).map(|bone| (bone, theme::TEXT));
        let mut taken: Vec<Rect> = Vec::new();
        for (&(name, middle), color) in
            nearest.map(|(bone, _)| (bone, theme::ACCENT)).into_iter().chain(others)
        {
            let text = painter.layout_no_wrap(name.to_owned(), FontId::proportional(11.0), color);
            let plate =
                Rect::from_min_size(middle + vec2(5.0, -text.size().y / 2.0), text.size() + vec2(6.0, 0.0));
            if !taken.iter().any(|other| other.intersects(plate)) {
                painter.rect_filled(plate, 3.0, Color32::from_black_alpha(170));
                painter.galley(plate.min + vec2(3.0, 0.0), text, color);
                taken.push(plate);
            }
        }
    }
}
