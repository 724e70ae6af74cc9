//! `marionet render`: each input becomes jobs, and each job one picture or animation.

mod idle_options;
mod inputs;
mod options;
mod outfits;
mod output;
mod overview;
mod painter;
mod renderer;
mod skeletons;
mod sprites;
mod subject;

use std::path::{Path, PathBuf};

use marionet::{AssetKind, Assets, Error, Result, SceneFile};

use self::inputs::{Input, Inputs};
pub(crate) use self::options::PictureArgs;
use self::options::{Margin, parse_margin};
use self::outfits::NamedOutfit;
use self::output::{Axes, Output};
use self::renderer::Renderer;
use self::subject::{Canvas, Job, Subject};
use crate::console::{self, Failure, Outcome};
use crate::context::Context;
use crate::pack::SheetArgs;
use crate::skeleton_args::SkeletonArgs;

const EXAMPLES: &str = "\
Examples:
  marionet render level.scene.json -o level.png
  marionet render hero.skel --animation walk --swap weapon=axe.png -o walk.gif
  marionet render hero.skel --animation run --scale 0.25 --supersample 4 -o run.webp
  marionet render hero.skel --animation run --fps 60 -o frames/%04d.png
  marionet render hero.skel --animation run --background black -o run.mp4
  marionet render hero.skel --all-animations --scale 0.5 --fps 15 -o hero.plist
  marionet render hero.skel --animation run --time 0.2 -o layers.psd
  marionet render characters/ --all-animations -o 'out/{name}/{animation}.apng'
  marionet render hero.skel --outfits players.json --focus head --size 256x256 -o avatars/
  marionet render my-game -o overview.png
  marionet render 'my-game#hero' --swap 'hat=my-game#ui/crown' -o hero.png
  marionet render ui.plist -o all-frames.png";

#[derive(Clone, Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// Scenes, skeletons, atlases, animation plists, textures, ATLAS#FRAME, a Cocos Creator game's FOLDER#NAME,
    /// or folders to search
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<String>,
    /// .png, .jpg and .psd are stills; .gif, .webp, .apng, .mp4, .webm, .mov and frames/%04d.png are
    /// animations; .plist, .json and .atlas are sprite sheets. For many files, a
    /// folder, or a path with {name}, {animation} and {outfit}. Folders into one still give an overview
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    #[command(flatten)]
    picture: PictureArgs,
    #[command(flatten)]
    skeleton: SkeletonArgs,
    /// The animation, looping; may repeat, for a file each. Of an atlas, its tag or animation, or else the frames
    /// whose names start so
    /// [default: the setup pose for a still, else the longest]
    #[arg(long = "animation", value_name = "NAME")]
    animations: Vec<String>,
    /// Write a file for each animation, or all into one sprite sheet
    #[arg(long, conflicts_with = "animations")]
    all_animations: bool,
    /// Write a file for each outfit: outfit files, folders of them, or lists of them
    #[arg(long, value_name = "PATH", num_args = 1.., conflicts_with = "outfit")]
    outfits: Vec<String>,
    /// Frame the canvas on this slot, for a portrait; may repeat
    #[arg(long, value_name = "SLOT")]
    focus: Vec<String>,
    /// Room on each side, in pixels or as a percentage [default: 2, or 25% with --focus]
    #[arg(long, value_name = "N[%]", value_parser = parse_margin)]
    margin: Option<Margin>,
    #[command(flatten, next_help_heading = "Sprite sheet")]
    sheet: SheetArgs,
}

pub(crate) fn run(args: &Args, context: &Context) -> Outcome {
    if overview::is_wanted(args, context) {
        return overview::run(args, context);
    }
    let mut args = args.clone();
    let mut inputs = Inputs::find(&args.inputs, &context.assets());
    if args.skeleton.atlas.is_none() {
        args.skeleton.atlas = inputs.take_atlas();
    }
    check_options_apply(&args, &inputs)?;
    let varies = Axes {
        input: inputs.files.len() > 1
            || inputs.has_folder && inputs.files.iter().any(|input| input.kind.is_ok()),
        animation: args.all_animations || args.animations.len() > 1,
        outfit: !args.outfits.is_empty(),
    };
    let output = Output::new(&args.output, &args.picture, varies)?;
    idle_options::of_margin(&args).inspect(|warning| console::warn(warning));
    args.skeleton.warn_of_idle_fit();
    let outfits = outfits::read_all(&args.outfits, &context.assets())?;
    let renderer = Renderer::new(&args.picture, &args.sheet, output, context)?;
    renderer.for_each(&inputs.files, |input| {
        // Each input has caches of its own, so that memory does not grow with their number.
        match jobs(input, &args, &outfits, &mut context.assets(), &renderer) {
            Ok(jobs) => renderer.render_all(&input.path, &input.label, &jobs),
            Err(error) => renderer.fail(&error),
        }
    });
    renderer.finish()
}

/// Renders a scene that is loaded already.
pub(crate) fn run_scene(
    file: SceneFile,
    name: &str,
    output: &Path,
    args: &PictureArgs,
    context: &Context,
) -> Outcome {
    let renderer =
        Renderer::new(args, &SheetArgs::default(), Output::new(output, args, Axes::default())?, context)?;
    renderer.render_all(name, name, &[scene_job(file)]);
    renderer.finish()
}

fn scene_job(file: SceneFile) -> Job<'static> {
    let subject = Subject::new(file.scene, Canvas::Own(file.view));
    Job::new(Some("scene".into()), move || Ok(subject.clone()))
}

fn jobs<'a>(
    input: &Input,
    args: &'a Args,
    outfits: &'a [NamedOutfit],
    assets: &'a mut Assets,
    renderer: &Renderer<'_>,
) -> Result<Vec<Job<'a>>> {
    let path = input.path.as_str();
    let refusal = |cause: &str| Error::invalid_argument(cause).in_file(path);
    match input.kind.clone()? {
        AssetKind::Scene => {
            let file = SceneFile::load(assets, path)?;
            file.warnings.iter().for_each(|warning| renderer.warn(warning));
            Ok(vec![scene_job(file)])
        }
        AssetKind::Atlas | AssetKind::Animations | AssetKind::Texture if renderer.makes_sheets() => {
            Err(refusal("a sprite sheet is filmed from a skeleton or a scene")
                .with_help("`marionet pack` packs pictures and atlases"))
        }
        AssetKind::Atlas => sprites::atlas(assets, path, args, renderer),
        AssetKind::Animations => sprites::animations(assets, path, args, renderer),
        AssetKind::Texture => sprites::picture(assets, path, renderer),
        AssetKind::Particles => Err(refusal("this is a particle system, which Marionet does not play")),
        AssetKind::Outfit => {
            Err(refusal("this is an outfit").with_help("render a skeleton, and add --outfit FILE"))
        }
        _ => skeletons::jobs(path, args, outfits, assets, renderer),
    }
}

/// An option that no input could use is a mistake, and is not passed over in silence.
fn check_options_apply(args: &Args, inputs: &Inputs) -> Outcome {
    let any = |kinds: &[AssetKind]| {
        inputs.files.iter().any(|input| input.kind.as_ref().map_or(true, |kind| kinds.contains(kind)))
    };
    if any(&[AssetKind::Skeleton, AssetKind::Unknown]) {
        return Ok(());
    }
    let mut dress = args.skeleton.clone();
    dress.atlas.take_if(|_| any(&[AssetKind::Animations]));
    let frames = !args.outfits.is_empty() || !args.focus.is_empty() || args.margin.is_some();
    let plays = (args.all_animations || !args.animations.is_empty())
        && !any(&[AssetKind::Animations, AssetKind::Atlas]);
    if frames || plays || dress != SkeletonArgs::default() {
        return Err(Failure::WrongCall(
            "an option for a skeleton was given, but no input is a skeleton\n help: in a scene file, skins, \
             animation and swaps are keys of the skeleton's node"
                .into(),
        ));
    }
    Ok(())
}
