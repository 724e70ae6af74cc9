//! One file as it is on disk, with nothing of the user's choices.

use marionet::path;
use marionet::tools::likely_kind;
use marionet::{
    AssetKind, Assets, Error, ErrorKind, Frame, FrameAnimation, Result, RigOptions, Scene, SceneFile,
    Skeleton, Sprite, View,
};

use super::files::has_ending;

#[derive(Clone, Debug, Default)]
#[expect(clippy::large_enum_variant, reason = "there is only ever one")]
pub(crate) enum Contents {
    /// The file did not load.
    #[default]
    Nothing,
    Scene(Scene, View),
    Skeleton(Box<Skeleton>),
    /// An atlas, or a picture as its only frame.
    Frames(Vec<Frame>),
    Animations(Vec<FrameAnimation>),
}

#[derive(Debug, Default)]
pub(super) struct Document {
    pub(super) contents: Contents,
    pub(super) warnings: Vec<String>,
    /// Whether a frame was named, and not the atlas that holds it.
    pub(super) is_one_frame: bool,
}

impl Document {
    pub(super) fn load(assets: &mut Assets, file: &str, rig_options: &RigOptions) -> Result<Self> {
        let mut warnings = Vec::new();
        let refuse = |cause: &str, help: &str| {
            Err(Error::new(ErrorKind::Unsupported, cause).in_file(path::file_name(file)).with_help(help))
        };
        let kind = likely_kind(assets, file)?;
        let contents = match kind {
            AssetKind::Scene => {
                let loaded = SceneFile::load(assets, file)?;
                warnings = loaded.warnings;
                Contents::Scene(loaded.scene, loaded.view)
            }
            AssetKind::Skeleton => {
                Contents::Skeleton(skeleton(assets, file, rig_options, &mut warnings)?.into())
            }
            AssetKind::Texture => Contents::Frames(vec![assets.texture(file)?.into()]),
            AssetKind::Frame => Contents::Frames(vec![assets.picture(file)?]),
            AssetKind::Animations => Contents::Animations(animations(assets, file, &mut warnings)?),
            AssetKind::Outfit => {
                return refuse("this is an outfit", "open a skeleton, then drop the outfit on it");
            }
            // The atlas reader says best what else a file is, or where its text is damaged.
            _ => {
                warnings = assets.atlas_warnings(file)?;
                Contents::Frames(assets.atlas_frames(file)?)
            }
        };
        Ok(Self { contents, warnings, is_one_frame: kind == AssetKind::Frame })
    }
}

/// Shows as much as there is: all pictures, or those that were found, or only the bones.
fn skeleton(
    assets: &Assets,
    file: &str,
    options: &RigOptions,
    warnings: &mut Vec<String>,
) -> Result<Skeleton> {
    let rig = match assets.rig_with(file, options) {
        Ok(rig) => rig,
        Err(error) => {
            let mut lenient = options.clone();
            lenient.allow_missing = true;
            let (rig, shown) = match assets.rig_with(file, &lenient) {
                Ok(rig) => (rig, "The rest is shown."),
                Err(_) => (assets.bare_rig(file)?.into(), "Drop its atlas on the window."),
            };
            let file = error.file().map_or(String::new(), |file| format!("{file}: "));
            warnings.push(format!("{file}{}. {shown}", error.message()));
            rig
        }
    };
    warnings.extend_from_slice(rig.warnings());
    Ok(Skeleton::new(rig))
}

fn animations(assets: &mut Assets, file: &str, warnings: &mut Vec<String>) -> Result<Vec<FrameAnimation>> {
    let mut missing = assets.load_animations(file)?;
    if !missing.is_empty() {
        // A game may load the sheets itself, so the file need not list them. Other plists fail harmlessly.
        for name in
            assets.source().list(path::folder(file)).iter().filter(|name| has_ending(name, &["plist"]))
        {
            _ = assets.load_atlas_lazily(&path::beside(file, name));
        }
        missing = assets.load_animations(file)?;
    }
    if !missing.is_empty() {
        warnings.push(format!("these frames are in no atlas beside it: {}", missing.join(", ")));
    }
    assets.animation_names().map(|name| assets.animation(name)).collect()
}

impl Contents {
    /// The names that can be stepped through, for an atlas or an animation plist.
    pub(crate) fn entries(&self) -> Box<dyn ExactSizeIterator<Item = &str> + '_> {
        match self {
            Self::Frames(frames) => Box::new(frames.iter().map(Frame::name)),
            Self::Animations(animations) => Box::new(animations.iter().map(FrameAnimation::name)),
            _ => Box::new(std::iter::empty()),
        }
    }

    /// The scene at time 0. A frame is shown `alone` or on its page, with its bottom left at the origin.
    pub(super) fn scene(&self, entry: usize, alone: bool) -> Result<Scene> {
        let mut scene = Scene::new();
        match self {
            Self::Scene(loaded, _) => return Ok(loaded.clone()),
            Self::Skeleton(skeleton) => _ = scene.add(Skeleton::clone(skeleton)),
            Self::Frames(frames) => {
                if let Some(frame) = frames.get(entry) {
                    scene
                        .add(Sprite::new(if alone { frame.clone() } else { page_of(frame) }))
                        .anchor(0.0, 0.0);
                }
            }
            Self::Animations(animations) => {
                let chosen = animations.get(entry);
                if let Some((animation, first)) =
                    chosen.and_then(|chosen| Some((chosen, chosen.frames().first()?)))
                {
                    scene
                        .add(Sprite::new(first.frame()))
                        .play_frames(animation.clone().with_restore(false))?;
                }
            }
            Self::Nothing => {}
        }
        Ok(scene)
    }
}

fn page_of(frame: &Frame) -> Frame {
    frame.texture().clone().into()
}
