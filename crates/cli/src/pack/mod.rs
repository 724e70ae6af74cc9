//! `marionet pack`: pictures and atlases to an atlas.

mod sheet_args;

use std::path::PathBuf;

use indicatif::DecimalBytes;
use marionet::glam::UVec2;
use marionet::tools::{Report, pack_atlas};

use crate::batch::{self, counted};
use crate::console::{Failure, Outcome};
use crate::context::Context;
use crate::trace::Closeness;
use sheet_args::is_spine_output;
pub(crate) use sheet_args::{SheetArgs, is_atlas_output};

const EXAMPLES: &str = "\
Examples:
  marionet pack pictures -o sheet.plist
  marionet pack pictures -o sheet.json --page-format webp
  marionet pack old/ui.plist -o new/ui.plist --page-format pvr.ccz --pixel-format RGBA4444
  marionet pack hero.atlas -o half/hero.atlas --scale 0.5 --page-format astc --block 6x6
  marionet pack tiles -o tiles.plist --extrude 1 --no-trim --power-of-two
  marionet pack heroes -o heroes.plist --polygons --epsilon 4
  marionet pack parts -o hero.atlas --max-size 1024 --premultiply";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// Folders of pictures, read at any depth; single pictures; or atlases to repack
    #[arg(required = true, value_name = "INPUT")]
    inputs: Vec<String>,
    /// OUT.plist for Cocos2d-x, OUT.json for PixiJS and Phaser, or OUT.atlas for Spine; pages go beside it
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// Resize every picture, as in 0.5 for a half-size variant
    #[arg(long, value_name = "K", default_value_t = 1.0, value_parser = parse_scale)]
    scale: f32,
    #[command(flatten)]
    sheet: SheetArgs,
    /// The quality of jpg pages [default: 90], or of webp pages, which it makes lossy
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u8).range(1..=100))]
    quality: Option<u8>,
    /// Trim clear margins in a Spine atlas too, where a mesh may reach into them; trim an atlas's frames anew
    #[arg(long, conflicts_with = "no_trim")]
    trim: bool,
    /// Keep clear margins in every format; give an atlas's frames theirs back
    #[arg(long)]
    no_trim: bool,
    /// Pixels of clear margin that trimming leaves
    #[arg(long, value_name = "N", default_value_t = 0, conflicts_with = "no_trim")]
    trim_margin: u32,
    /// Give identical pictures a place each
    #[arg(long)]
    keep_duplicates: bool,
    /// Give each frame of a plist or JSON atlas a mesh round its visible pixels; the options below imply this
    #[arg(long)]
    polygons: bool,
    #[command(flatten)]
    closeness: Closeness,
}

pub(crate) fn parse_size(text: &str) -> Result<UVec2, &'static str> {
    let (width, height) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
    let side = |text: &str| text.trim().parse().ok().filter(|side| (1..=32_768).contains(side));
    side(width).zip(side(height)).map(UVec2::from).ok_or("write N or WxH, with sides from 1 to 32768")
}

fn parse_scale(text: &str) -> Result<f32, &'static str> {
    text.parse()
        .ok()
        .filter(|scale: &f32| scale.is_finite() && *scale > 0.0)
        .ok_or("give a number above 0, such as 0.5")
}

pub(crate) fn run(args: &Args, context: &Context) -> Outcome {
    if !is_atlas_output(&args.output) {
        return Err(Failure::WrongCall("the output must end in .json, .plist or .atlas".into()));
    }
    let mut options = args.sheet.options(&args.output, args.quality)?;
    let (is_spine, asks_for_trim) = (is_spine_output(&args.output), args.trim || args.trim_margin > 0);
    (options.scale, options.retrim) = (args.scale, asks_for_trim || args.no_trim);
    let layout = &mut options.layout;
    (layout.trim, layout.trim_margin) = (!args.no_trim && (!is_spine || asks_for_trim), args.trim_margin);
    layout.share_duplicates = !args.keep_duplicates;
    layout.polygons =
        (args.polygons || args.closeness != Closeness::default()).then(|| args.closeness.options());
    if is_spine && layout.polygons.is_some() {
        return Err(Failure::WrongCall(
            "polygons need a .plist or .json; a Spine atlas cannot hold meshes".into(),
        ));
    }
    let report = batch::run(context, "steps", |job| {
        pack_atlas(&context.assets(), &args.inputs, &args.output, &options, job)
    })?;
    batch::finish(&report, &summary(&report))
}

/// What was written, and its size beside that of the inputs, if there were any.
pub(crate) fn summary(report: &Report) -> String {
    let change = |before: u64, after: u64| match before {
        0 => DecimalBytes(after).to_string(),
        _ => {
            let percent = 100.0 * (after as f64 / before as f64 - 1.0);
            format!("{} before, {} after ({percent:+.0}%)", DecimalBytes(before), DecimalBytes(after))
        }
    };
    format!(
        "{} on {}: {}\non disk: {}\non the GPU: {}",
        counted(report.pictures, "picture"),
        counted(report.pages, "page"),
        batch::written(report),
        change(report.before.disk_bytes, report.after.disk_bytes),
        change(report.before.gpu_bytes, report.after.gpu_bytes),
    )
}
