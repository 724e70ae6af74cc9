//! `marionet dump`: bones and triangles as JSON.

use marionet::debug::{dump_script, dump_times};
use marionet::{AssetKind, Assets, CancelToken, Error, SceneFile};

use crate::console::{self, Failure, Outcome};
use crate::context::Context;
use crate::skeleton_args::{SkeletonArgs, point_to_inspect, warn_of_oddities};

const EXAMPLES: &str = "\
Examples:
  marionet dump level.scene.json
  marionet dump hero.skel --animation walk --time 0 --time 0.5
  marionet dump hero.skel --script crossfade.json";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// A scene file or a Spine skeleton
    input: String,
    /// Seconds from the start; for a skeleton it may repeat, giving one pose each [default: 0]
    #[arg(long = "time", value_name = "T", value_parser = parse_seconds)]
    times: Vec<f64>,
    /// The skeleton's animation, looping [default: the setup pose]
    #[arg(long, value_name = "NAME")]
    animation: Option<String>,
    /// Run a playback script on the skeleton, and print a pose for each of its `pose` steps
    #[arg(long, value_name = "FILE", conflicts_with_all = ["times", "animation"])]
    script: Option<String>,
    #[command(flatten)]
    skeleton: SkeletonArgs,
}

/// For clap: a time that is finite and not negative.
pub(crate) fn parse_seconds(text: &str) -> Result<f64, &'static str> {
    text.parse()
        .ok()
        .filter(|seconds: &f64| seconds.is_finite() && *seconds >= 0.0)
        .ok_or("give seconds, 0 or more")
}

pub(crate) fn run(args: &Args, context: &Context) -> Outcome {
    let mut assets = context.assets();
    let json = match assets.identify(&args.input)? {
        AssetKind::Scene => dump_scene(args, &mut assets)?,
        // The reader can say best what is wrong with a damaged file.
        AssetKind::Unknown if args.input.to_ascii_lowercase().ends_with(".scene.json") => {
            dump_scene(args, &mut assets)?
        }
        AssetKind::Skeleton | AssetKind::Unknown => dump_skeleton(args, &assets)?,
        _ => {
            let refusal = Error::invalid_argument("only a scene or a skeleton can be dumped");
            return Err(refusal
                .in_file(&args.input)
                .with_help("`marionet inspect` shows what is in this file")
                .into());
        }
    };
    console::print(&json)
}

fn dump_scene(args: &Args, assets: &mut Assets) -> Outcome<String> {
    if args.times.len() > 1
        || args.animation.is_some()
        || args.script.is_some()
        || args.skeleton != SkeletonArgs::default()
    {
        return Err(Failure::WrongCall(
            "a scene takes one --time, and none of the options for a skeleton".into(),
        ));
    }
    let mut file = SceneFile::load_without_pages(assets, &args.input)?;
    file.warnings.iter().for_each(|warning| console::warn(warning));
    let time = args.times.first().copied().unwrap_or(0.0);
    file.scene
        .fast_forward_within(time, assets.limits(), &CancelToken::new())
        .map_err(|error| error.in_file(&args.input))?;
    Ok(file.scene.dump(&file.view))
}

fn dump_skeleton(args: &Args, assets: &Assets) -> Outcome<String> {
    let mut options = args.skeleton.rig_options();
    options.without_pixels = !args.skeleton.changes_pictures();
    let rig = assets.rig_with(&args.input, &options)?;
    warn_of_oddities(&rig);
    args.skeleton.warn_of_idle_fit();
    let skeleton = args.skeleton.dressed(assets, &rig)?;
    let poses = match &args.script {
        Some(path) => dump_script(&skeleton, path, &assets.read(path)?, assets.limits()),
        None => {
            let times = if args.times.is_empty() { &[0.0] } else { args.times.as_slice() };
            dump_times(&skeleton, args.animation.as_deref(), times, assets.limits())
        }
    };
    Ok(poses.map_err(|error| point_to_inspect(error, &rig))?)
}
