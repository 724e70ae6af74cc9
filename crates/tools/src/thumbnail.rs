//! A small picture of any asset.

use std::sync::Arc;

use glam::{UVec2, Vec2};
use marionet_assets::{AssetFiles, AssetKind, Assets, RigOptions};
use marionet_core::{Budget, CancelToken, Error, Frame, Image, Rect, Remedy, Result, View};
use marionet_cpu::CpuPainter;
use marionet_export::{Export, Framing};
use marionet_scene::{Scene, SceneFile, Sprite};
use marionet_skeleton::{AnimationId, Rig, Skeleton};

use crate::files::likely_kind;
use crate::thumbnail_mipmaps::with_mipmaps;
use crate::wording::some_names;

/// What games call the animation in which a character stands about, likeliest first.
const AT_REST: [&str; 7] = ["idle", "stand", "wait", "normal", "default", "daiji", "待机"];
const SUPERSAMPLING: u32 = 3;

/// A picture with straight alpha that fits in `side` × `side`, of whatever an asset key names.
///
/// A skeleton is shown at rest if an animation is named so, in a skin if it needs one, and at a moment at which it
/// shows. An atlas gives its first page, and a frame animation its middle frame. Pictures are not magnified.
/// Those that shrink are drawn from mipmaps, though the textures in `assets` stay as they are.
pub fn thumbnail(assets: &Assets, key: &str, side: u32) -> Result<Image> {
    let look = Look { room: UVec2::splat(side), ..Look::default() };
    Ok(look.at(assets, key, likely_kind(assets, key)?)?.picture)
}

/// How thumbnails are made.
#[derive(Clone, Default)]
pub(crate) struct Look<'a> {
    pub(crate) room: UVec2,
    pub(crate) rig: RigOptions,
    /// For the skeletons that have it.
    pub(crate) animation: Option<&'a str>,
    pub(crate) time: Option<f64>,
    pub(crate) cancel: CancelToken,
}

pub(crate) struct Thumbnail {
    pub(crate) picture: Image,
    /// A few words on what it is.
    pub(crate) note: String,
    pub(crate) warnings: Vec<String>,
    pub(crate) plays_wanted: bool,
}

impl Look<'_> {
    pub(crate) fn at(&self, assets: &Assets, key: &str, kind: AssetKind) -> Result<Thumbnail> {
        assets.limits().check_canvas(self.room.x, self.room.y)?;
        let empty = || Error::invalid_argument("it has no frames to show");
        let make = || match kind {
            AssetKind::Frame | AssetKind::Texture => self.of_frame(assets, assets.picture(key)?),
            AssetKind::Atlas => {
                let first =
                    assets.read_atlas(key)?.frames.first().ok_or_else(empty)?.numbered_name().into_owned();
                let page = assets.picture(&format!("{}#{first}", assets.locate(key)?))?.texture().clone();
                self.of_frame(assets, page.into())
            }
            AssetKind::Animations => {
                let mut assets = assets.clone();
                let known: Vec<String> = assets.animation_names().map(str::to_owned).collect();
                known.iter().for_each(|name| _ = assets.remove_animation(name));
                assets.load_animations(key)?;
                let animation = assets.animation(assets.animation_names().next().ok_or_else(empty)?)?;
                let middle = animation.frames().get(animation.frames().len() / 2).ok_or_else(empty)?;
                self.of_frame(&assets, middle.frame().clone())
            }
            AssetKind::Scene => {
                let SceneFile { mut scene, view, .. } = SceneFile::load(&mut assets.clone(), key)?;
                let size = self.fitted(view.size(), 1.0);
                let small = Framing::new().with_size(size.x, size.y).resize(&mut scene, view)?;
                let export = self.export(assets).with_start(self.time.unwrap_or(0.0));
                Ok(Thumbnail::new(export.with_view(small).picture(&mut scene)?, "scene".to_owned()))
            }
            _ => self.of_skeleton(assets, key),
        };
        make().map_err(assets.blame(key))
    }

    fn export(&self, assets: &Assets) -> Export<'static> {
        let export = Export::new(View::default()).with_duration(0.0).with_supersampling(SUPERSAMPLING);
        let (limits, cancel) = (assets.limits().clone(), self.cancel.clone());
        let mut painter = CpuPainter::new().with_limits(limits.clone()).with_cancel(cancel.clone());
        let export = export.with_limits(limits.clone()).with_cancel(cancel);
        export.with_painter(move |list| painter.paint(&with_mipmaps(list, &Budget::new(&limits))?))
    }

    fn fitted(&self, size: Vec2, most_zoom: f32) -> UVec2 {
        let zoom = (self.room.as_vec2() / size).min_element().min(most_zoom);
        (size * zoom).round().as_uvec2().min(self.room).max(UVec2::ONE)
    }

    fn of_frame(&self, assets: &Assets, frame: Frame) -> Result<Thumbnail> {
        let (mut scene, whole) = (Scene::new(), frame.size().max(Vec2::ONE));
        scene.add(Sprite::new(frame)).anchor(0.0, 0.0);
        let size = self.fitted(whole, 1.0);
        let samples = if size.as_vec2() == whole { 1 } else { SUPERSAMPLING };
        let view = View::new(size.x, size.y).fitting(Rect { min: Vec2::ZERO, max: whole });
        let picture = self.export(assets).with_supersampling(samples).with_view(view).picture(&mut scene)?;
        Ok(Thumbnail::new(picture, format!("{}×{}", whole.x, whole.y)))
    }

    fn of_skeleton(&self, assets: &Assets, key: &str) -> Result<Thumbnail> {
        const MOST_ZOOM: f32 = 4.0;
        let rig = self.rig(assets, key)?;
        let wanted = self.animation.and_then(|name| rig.animation(name).ok()).map(|animation| animation.id());
        let export = self.export(assets);
        let (mut scene, time) = self.staged(dressed(&rig)?, wanted, &export)?;
        let export = export.with_start(time);
        let picture = match export.bounds(&scene)? {
            Some(area) => {
                let size = self.fitted(area.size().max(Vec2::ONE), MOST_ZOOM);
                Some(export.with_view(View::new(size.x, size.y).fitting(area)).picture(&mut scene)?)
            }
            None => None,
        };
        let count = rig.animations().len();
        let note = format!("{}, {count} anim{}", rig.version(), if count == 1 { "" } else { "s" });
        let missing = some_names(rig.missing_regions().iter().map(|name| &**name));
        let warnings = [
            missing.map(|names| format!("drawn without {names}")),
            picture.is_none().then(|| "it shows nothing".into()),
        ];
        Ok(Thumbnail {
            warnings: warnings.into_iter().flatten().collect(),
            plays_wanted: wanted.is_some(),
            ..Thumbnail::new(picture.unwrap_or_else(|| Image::new(1, 1)), note)
        })
    }

    /// Regions that the atlas lacks are left out. A page that is missing is an error, unless the options allow it.
    fn rig(&self, assets: &Assets, key: &str) -> Result<Arc<Rig>> {
        match assets.rig_with(key, &self.rig) {
            Err(error) if error.remedy() == Some(Remedy::AllowMissing) => {
                let mut lenient = self.rig.clone();
                lenient.allow_missing = true;
                assets.rig_with(key, &lenient).map_err(|_| error)
            }
            rig => rig,
        }
    }

    /// A scene of the skeleton, and the time to look at it.
    fn staged(
        &self,
        skeleton: Skeleton,
        wanted: Option<AnimationId>,
        export: &Export<'_>,
    ) -> Result<(Scene, f64)> {
        let stage = |animation: Option<AnimationId>| {
            let (mut skeleton, mut scene) = (skeleton.clone(), Scene::new());
            animation
                .map(|animation| skeleton.play(animation).map(|entry| _ = entry.looping()))
                .transpose()?;
            scene.add(skeleton);
            Ok::<_, Error>(scene)
        };
        for animation in [wanted.or_else(|| at_rest(skeleton.rig())), None] {
            let scene = stage(animation)?;
            match export.visible_time(&scene)? {
                Some(time) => return Ok((scene, self.time.unwrap_or(time))),
                None if wanted.is_some() => return Ok((scene, self.time.unwrap_or(0.0))),
                None => {}
            }
        }
        let (animation, time) = export.visible_animation(&skeleton)?.unzip();
        Ok((stage(animation)?, self.time.or(time).unwrap_or(0.0)))
    }
}

impl Thumbnail {
    fn new(picture: Image, note: String) -> Self {
        Self { picture, note, warnings: Vec::new(), plays_wanted: false }
    }
}

/// Many rigs keep most or all of their pictures in named skins, and look broken without one.
fn dressed(rig: &Arc<Rig>) -> Result<Skeleton> {
    let mut skeleton = Skeleton::new(Arc::clone(rig));
    let named = rig.skins().filter(|skin| !skin.is_default());
    // The first of the fullest.
    if let Some(skin) = named.min_by_key(|skin| std::cmp::Reverse(skin.attachments().count())) {
        skeleton.set_skin(skin.name())?;
        skeleton.advance(0.0);
    }
    Ok(skeleton)
}

fn at_rest(rig: &Rig) -> Option<AnimationId> {
    let ranked = rig.animations().filter_map(|animation| {
        let name = animation.name().to_lowercase();
        Some((AT_REST.iter().position(|word| name.contains(word))?, name.len(), animation.id()))
    });
    ranked.min_by_key(|&(word, length, _)| (word, length)).map(|best| best.2)
}
