//! The sprites of a scene file.

use marionet_assets::{AnimationFrame, AssetFiles, FrameAnimation};
use marionet_core::{Blend, BlendFactor, Error, Filter, Frame, Rect, Region, Result, gather};
use marionet_json::{Object, Value};
use marionet_outline::TraceOptions;
use serde::Deserialize;

use super::{Reader, charges};
use crate::sprite::rect_frame;
use crate::{NodeId, Sprite};

/// What sprites and batch nodes share.
#[derive(Deserialize)]
pub(super) struct PaintKeys<'a> {
    #[serde(borrow)]
    pub(super) blend: Option<Value<'a>>,
    pub(super) filter: Option<FilterWord>,
}

#[derive(Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum FilterWord {
    Linear,
    Nearest,
}

#[derive(Default, Deserialize)]
#[serde(default)]
pub(super) struct SpriteKeys<'a> {
    #[serde(borrow)]
    rect: Option<Value<'a>>,
    rotated: Option<Value<'a>>,
    flip_x: bool,
    flip_y: bool,
    center_rect: Option<[f32; 4]>,
    insets: Option<[f32; 4]>,
    nine_patch: Option<Value<'a>>,
    stretch: Option<bool>,
    texel_stretch: bool,
    polygon: Option<Value<'a>>,
    opacity_modify_rgb: Option<bool>,
    animation: Option<Value<'a>>,
    r#loop: Option<Value<'a>>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct PolygonKeys {
    epsilon: Option<f32>,
    threshold: Option<f32>,
    max_vertices: Option<u32>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct FrameListKeys<'a> {
    #[serde(borrow)]
    frames: Vec<Value<'a>>,
    delay: f32,
}

impl Reader<'_> {
    /// `picture` is the `image`, `frame` or `solid` member. Without one, the animation supplies the picture.
    pub(super) fn add_sprite(
        &mut self,
        parent: NodeId,
        node: &Object<'_>,
        picture: Option<(&str, Value<'_>)>,
    ) -> Result<NodeId> {
        node.one_of(&["center_rect", "insets"])?;
        let keys: SpriteKeys<'_> = node.read()?;
        let animation = keys.animation.map(|animation| self.frame_animation(&keys, animation)).transpose()?;
        let first_frame = animation.as_ref().and_then(|animation| animation.frames().first());
        let mut sprite = match (picture, first_frame) {
            (Some(("solid", size)), _) => {
                size.read().map(|[width, height]: [f32; 2]| Sprite::solid(width, height))?
            }
            (Some((key, picture)), _) => {
                let frame = self.frame(&keys, key, picture)?;
                self.sprite_of(&keys, frame)?
            }
            (None, Some(first)) => Sprite::new(first.frame()),
            (None, None) => {
                return Err(node.value().blame(Error::malformed("the sprite's animation has no frames")));
            }
        };
        keys.style(&mut sprite, node.read()?)?;

        node.value().check(charges::vertices(sprite.most_vertices(), self.budget))?;
        let mut added = node.value().check(self.scene.add_to(parent, sprite))?;
        if let Some(animation) = animation {
            node.value().check(charges::playing(&animation, self.budget))?;
            node.value().check(added.play_frames(animation))?;
        }
        Ok(added.id())
    }

    fn frame(&mut self, keys: &SpriteKeys<'_>, key: &str, picture: Value<'_>) -> Result<Frame> {
        let rect = keys.rect.filter(|_| key == "image");
        if rect.is_none() {
            if let Some(rect) = keys.rect {
                self.warn(rect, r#""rect" has an effect only with "image""#);
            }
            if let Some(rotated) = keys.rotated {
                self.warn(rotated, r#""rotated" has an effect only with "image" and "rect""#);
            }
        }
        if key == "frame" {
            return self.named_by(picture, self.assets.frame(&picture.text()?));
        }
        let path = self.path_of(picture)?;
        let texture = match self.assets.texture(&path) {
            // A frame of an atlas, or of a Cocos Creator folder.
            Err(error) if path.contains('#') && rect.is_none() && error.kind().is_bad_input() => {
                return self.named_by(picture, self.assets.file_picture(&[""], &path));
            }
            texture => self.named_by(picture, texture)?,
        };
        let Some(rect) = rect else { return Ok(texture.into()) };
        let [x, y, width, height] =
            rect.read::<[f32; 4]>()?.map(|points| points * self.scene.content_scale());
        Ok(rect_frame(texture, Rect::new(x, y, width, height), keys.rotated.map_or(Ok(false), Value::read)?))
    }

    fn sprite_of(&mut self, keys: &SpriteKeys<'_>, frame: Frame) -> Result<Sprite> {
        match (keys.polygon, keys.nine_patch) {
            (Some(polygon), _) => {
                let traced = self.traced(frame, &self.trace_options(polygon.read()?));
                self.named_by(polygon, traced)
            }
            (_, Some(patch)) if patch.read()? => {
                patch.check(charges::nine_patch(&frame, self.budget))?;
                self.named_by(patch, Sprite::nine_patch(frame))
            }
            _ => Ok(Sprite::new(frame)),
        }
    }

    /// Any number of sprites share one tracing of a picture.
    fn traced(&mut self, frame: Frame, options: &TraceOptions) -> Result<Sprite> {
        let Region { origin, size, turn, .. } = frame.region();
        let key = format!("{:?}", (frame.texture().id(), frame.name(), origin, size, turn, options));
        if let Some(traced) = self.traced.get(&key) {
            return Ok(Sprite::new(traced));
        }
        charges::tracing(&frame, options, self.budget)?;
        let sprite = Sprite::traced(frame, options)?;
        self.traced.extend(sprite.frame().map(|traced| (key, traced.clone())));
        Ok(sprite)
    }

    fn trace_options(&self, polygon: PolygonKeys) -> TraceOptions {
        let mut options = TraceOptions::default();
        options.epsilon = polygon.epsilon.unwrap_or(options.epsilon) * self.scene.content_scale();
        options.threshold = polygon.threshold.unwrap_or(options.threshold);
        options.max_vertices = polygon.max_vertices;
        options
    }

    /// The name of an animation from a plist, or `{"frames": [...], "delay": seconds}`.
    fn frame_animation(&self, keys: &SpriteKeys<'_>, given: Value<'_>) -> Result<FrameAnimation> {
        let animation = if given.is_object() {
            let FrameListKeys { frames, delay } = given.read()?;
            given.check(
                self.budget
                    .charge("its frame animations", 2 * (frames.len() * size_of::<AnimationFrame>()) as u64),
            )?;
            let frames = frames.into_iter().map(|name| self.named_by(name, self.assets.frame(&name.text()?)));
            FrameAnimation::new("", gather(frames)?, delay.into())
        } else {
            given.check(self.assets.animation(&given.text()?))?
        };
        Ok(if keys.r#loop.map_or(Ok(true), Value::read)? { animation.looping() } else { animation })
    }
}

impl SpriteKeys<'_> {
    fn style(&self, sprite: &mut Sprite, paint: PaintKeys<'_>) -> Result<()> {
        sprite.set_flip(self.flip_x, self.flip_y);
        sprite.set_texel_stretch(self.texel_stretch);
        // Turning stretch off ends a nine-slice, so the slices come after it.
        if self.stretch == Some(false) && !self.nine_patch.map_or(Ok(false), Value::read)? {
            sprite.set_stretch(false);
        }
        self.center_rect.map(|[x, y, width, height]| sprite.set_center_rect(Rect::new(x, y, width, height)));
        self.insets.map(|[left, top, right, bottom]| sprite.set_insets(left, top, right, bottom));
        paint.blend.map(read_blend).transpose()?.map(|blend| sprite.set_blend(blend));
        self.opacity_modify_rgb.map(|modifies| sprite.set_opacity_modify_rgb(modifies));
        if let Some((filter, texture)) = paint.filter.zip(sprite.texture()) {
            texture.set_filter(filter.into());
        }
        Ok(())
    }
}

/// A preset's name, or two factors.
pub(super) fn read_blend(blend: Value<'_>) -> Result<Blend> {
    if blend.is_string() {
        return blend.parse();
    }
    match blend.items()?.into_iter().map(Value::parse).collect::<Result<Vec<_>>>()?[..] {
        [_, BlendFactor::SrcAlphaSaturate] => {
            Err(blend.blame(Error::malformed("src_alpha_saturate is a source factor only")))
        }
        [src, dst] => Ok(Blend::new(src, dst)),
        _ => Err(blend.expected("a preset or two blend factors")),
    }
}

impl From<FilterWord> for Filter {
    fn from(word: FilterWord) -> Self {
        match word {
            FilterWord::Linear => Self::Linear,
            FilterWord::Nearest => Self::Nearest,
        }
    }
}
