//! The sprites of a scene file.

use marionet_core::json::Value;
use marionet_core::{Error, Frame, Rect, Result};
use marionet_outline::TraceOptions;

use super::{Reader, keys, values};
use crate::sprite::rect_frame;
use crate::{FrameAnimation, NodeId, Sprite};

impl Reader<'_> {
    /// `picture` is the `image`, `frame` or `solid` member. Without one, the animation supplies the picture.
    pub(super) fn add_sprite(
        &mut self,
        parent: NodeId,
        node: Value<'_>,
        picture: Option<Value<'_>>,
    ) -> Result<NodeId> {
        let animation =
            node.get("animation").map(|animation| self.frame_animation(node, animation)).transpose()?;
        let first_frame = animation.as_ref().and_then(|animation| animation.frames().first());
        let mut sprite = match (picture, first_frame) {
            (Some(size), _) if size.key() == "solid" => {
                values::pair(size).map(|size| Sprite::solid(size.x, size.y))?
            }
            (Some(picture), _) => {
                let frame = self.frame(node, picture)?;
                self.sprite_of(node, frame)?
            }
            (None, Some(first)) => Sprite::new(first.frame()),
            (None, None) => return Err(node.blame(Error::malformed("the sprite's animation has no frames"))),
        };
        style(&mut sprite, node)?;

        let mut added = node.check(self.scene.add_to(parent, sprite))?;
        if let Some(animation) = animation {
            node.check(added.play_frames(animation))?;
        }
        Ok(added.id())
    }

    fn frame(&mut self, node: Value<'_>, picture: Value<'_>) -> Result<Frame> {
        let rect = node.get("rect").filter(|_| picture.key() == "image");
        if rect.is_none() {
            for member in ["rect", "rotated"].iter().filter_map(|key| node.get(key)) {
                let needed = if member.key() == "rect" { r#""image""# } else { r#""image" and "rect""# };
                self.warn(member, &format!("{:?} has an effect only with {needed}", member.key()));
            }
        }
        if picture.key() == "frame" {
            return self.named_by(picture, self.assets.frame(picture.text()?));
        }
        let texture = self.named_by(picture, self.assets.texture(&self.path_of(picture)?))?;
        let Some(rect) = rect else { return Ok(texture.into()) };
        let [x, y, width, height] = values::numbers(rect)?.map(|points| points * self.scene.content_scale());
        Ok(rect_frame(texture, Rect::new(x, y, width, height), node.flag_or("rotated", false)?))
    }

    fn sprite_of(&self, node: Value<'_>, frame: Frame) -> Result<Sprite> {
        match (node.get("polygon"), node.get("nine_patch")) {
            (Some(polygon), _) => {
                self.named_by(polygon, Sprite::traced(frame, &self.trace_options(polygon)?))
            }
            (_, Some(patch)) if patch.flag()? => self.named_by(patch, Sprite::nine_patch(frame)),
            _ => Ok(Sprite::new(frame)),
        }
    }

    fn trace_options(&self, polygon: Value<'_>) -> Result<TraceOptions> {
        polygon.object()?.only_keys(keys::POLYGON)?;
        let mut options = TraceOptions::default();
        options.epsilon = polygon.number_or("epsilon", options.epsilon)? * self.scene.content_scale();
        options.threshold = polygon.number_or("threshold", options.threshold)?;
        options.max_vertices = polygon.get("max_vertices").map(Value::count).transpose()?;
        Ok(options)
    }

    /// The name of an animation from a plist, or `{"frames": [...], "delay": seconds}`.
    fn frame_animation(&self, node: Value<'_>, given: Value<'_>) -> Result<FrameAnimation> {
        let animation = if given.is_object() {
            given.only_keys(keys::FRAME_LIST)?;
            let frames = given
                .require("frames")?
                .items()?
                .map(|name| self.named_by(name, self.assets.frame(name.text()?)));
            FrameAnimation::new(
                "",
                frames.collect::<Result<Vec<_>>>()?,
                given.require("delay")?.number()?.into(),
            )
        } else {
            given.check(self.assets.animation(given.text()?))?
        };
        Ok(if node.flag_or("loop", true)? { animation.looping() } else { animation })
    }
}

fn style(sprite: &mut Sprite, node: Value<'_>) -> Result<()> {
    sprite.set_flip(node.flag_or("flip_x", false)?, node.flag_or("flip_y", false)?);
    sprite.set_texel_stretch(node.flag_or("texel_stretch", false)?);
    // Turning stretch off ends a nine-slice, so the slices come after it.
    if !node.flag_or("stretch", true)? && !node.flag_or("nine_patch", false)? {
        sprite.set_stretch(false);
    }
    match (node.get("center_rect"), node.get("insets")) {
        (Some(_), Some(insets)) => {
            return Err(insets.blame(Error::malformed("give \"center_rect\" or \"insets\", not both")));
        }
        (Some(center), None) => drop(sprite.set_center_rect(values::rect(center)?)),
        (None, Some(insets)) => {
            let [left, top, right, bottom] = values::numbers(insets)?;
            sprite.set_insets(left, top, right, bottom);
        }
        (None, None) => {}
    }
    if let Some(blend) = node.get("blend") {
        sprite.set_blend(values::blend(blend)?);
    }
    if let Some(modify) = node.get("opacity_modify_rgb") {
        sprite.set_opacity_modify_rgb(modify.flag()?);
    }
    if let Some((filter, texture)) = node.get("filter").zip(sprite.texture()) {
        texture.set_filter(values::filter(filter)?);
    }
    Ok(())
}
