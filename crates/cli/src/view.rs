//! `marionet view`: a file in a window.

use std::path::PathBuf;

use marionet::tools::likely_kind;
use marionet::{AssetKind, Color, Error};

use crate::console::{self, Outcome};
use crate::context::Context;
use crate::skeleton_args::SkeletonArgs;

const EXAMPLES: &str = "\
Examples:
  marionet view
  marionet view hero.skel --animation walk --outfit knight.json
  marionet view ui.plist
  marionet view game/

Keys: Space plays and pauses, Left and Right step, Up and Down change animation or frame,
F fits, W, B, N and O show wireframe, bones, their names and overdraw,
G sets the selected picture's grip, Ctrl+Z undoes, Ctrl+B browses and Ctrl+E exports.";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// A scene, skeleton, atlas, animation plist or picture, or a folder to browse [default: the demo]
    input: Option<PathBuf>,
    /// The animation to play
    #[arg(long, value_name = "NAME")]
    animation: Option<String>,
    /// The background, such as white or #203040 [default: the scene's own, or a chequerboard]
    #[arg(long, value_name = "COLOUR")]
    background: Option<Color>,
    #[command(flatten)]
    skeleton: SkeletonArgs,
}

pub(crate) fn run(args: Args, context: &Context) -> Outcome {
    if context.is_confined() {
        let refusal =
            Error::invalid_argument("the viewer opens whatever is dropped on it, so it cannot be confined");
        return Err(refusal.with_help("leave out `--confine`, or use `marionet render`").into());
    }
    warn_of_idle_options(&args, context);
    Ok(show(args, context)?)
}

fn warn_of_idle_options(args: &Args, context: &Context) {
    let kind = args.input.as_ref().and_then(|input| likely_kind(&context.assets(), input.to_str()?).ok());
    let (dress, rig) = (&args.skeleton, args.skeleton.rig_options());
    let has_no_skeleton = matches!(kind, Some(AssetKind::Atlas | AssetKind::Texture | AssetKind::Animations));
    if has_no_skeleton && *dress != SkeletonArgs::default() {
        console::warn("the options for a skeleton do nothing, since the input is not one");
    } else if kind == Some(AssetKind::Scene) && (rig.atlas.is_some() || rig.premultiplied_alpha.is_some()) {
        console::warn(
            "--atlas and --premultiplied-alpha do nothing for a scene, whose file says them for each node",
        );
    } else {
        dress.warn_of_idle_fit();
    }
    if kind == Some(AssetKind::Texture) && args.animation.is_some() {
        console::warn("--animation does nothing for a picture");
    }
}

#[cfg(feature = "viewer")]
fn show(args: Args, context: &Context) -> marionet::Result<()> {
    let mut options = marionet_viewer::Options::default();
    options.premultiplied_alpha = args.skeleton.rig_options().premultiplied_alpha;
    options.placing = args.skeleton.placing();
    options.input = args.input;
    options.animation = args.animation;
    options.background = args.background;
    options.atlas = args.skeleton.atlas.map(PathBuf::from);
    options.outfit = args.skeleton.outfit.map(PathBuf::from);
    options.skins = args.skeleton.skins;
    options.swaps = args.skeleton.swaps;
    options.fit = args.skeleton.fit.unwrap_or_default();
    options.assets = context.assets().options().clone();
    marionet_viewer::run(options)
}

#[cfg(not(feature = "viewer"))]
fn show(_: Args, _: &Context) -> marionet::Result<()> {
    Err(Error::new(marionet::ErrorKind::Unsupported, "this program was built without the viewer")
        .with_help("build it with the `viewer` feature, or use `marionet render INPUT -o preview.gif`"))
}
