//! `marionet pack`: pictures to an atlas.

use std::path::PathBuf;

use marionet::glam::UVec2;
use marionet::tools::{PackOptions, pack_files};

use crate::batch::{self, counted};
use crate::console::{Failure, Outcome};
use crate::context::Context;
use crate::trace::Closeness;

const EXAMPLES: &str = "\
Examples:
  marionet pack pictures -o sheet.plist
  marionet pack tiles -o tiles.plist --extrude 1 --no-trim --power-of-two
  marionet pack heroes -o heroes.plist --polygons --epsilon 4
  marionet pack parts -o hero.atlas --max-size 1024 --premultiply";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// Folders of pictures, read at any depth, or single pictures
    #[arg(required = true, value_name = "DIR")]
    inputs: Vec<String>,
    /// OUT.plist for Cocos2d-x or OUT.atlas for Spine; pages and further plists go beside it
    #[arg(short, long, value_name = "OUT")]
    output: PathBuf,
    /// The largest page, as N or WxH [default: 2048, and a larger picture gets a page of its own]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    max_size: Option<UVec2>,
    /// Clear pixels between pictures
    #[arg(long, value_name = "N", default_value_t = 2, value_parser = spacing())]
    padding: u32,
    /// Clear pixels along the edges of a page
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = spacing())]
    border: u32,
    /// Repeat each picture's edge pixels outwards, against seams between tiles
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = spacing())]
    extrude: u32,
    /// Make each side of a page a power of two
    #[arg(long, visible_alias = "pot")]
    power_of_two: bool,
    /// Make pages square
    #[arg(long)]
    square: bool,
    /// Keep every picture upright
    #[arg(long)]
    no_rotate: bool,
    /// Trim clear margins in a Spine atlas too, where a mesh may reach into them
    #[arg(long, conflicts_with = "no_trim")]
    trim: bool,
    /// Keep clear margins in a plist too
    #[arg(long)]
    no_trim: bool,
    /// Pixels of clear margin that trimming leaves
    #[arg(long, value_name = "N", default_value_t = 0, conflicts_with = "no_trim")]
    trim_margin: u32,
    /// Give identical pictures a place each
    #[arg(long)]
    keep_duplicates: bool,
    /// Premultiply the pages of a Spine atlas
    #[arg(long)]
    premultiply: bool,
    /// Give each frame of a plist a mesh round its visible pixels; the options below imply this
    #[arg(long)]
    polygons: bool,
    #[command(flatten)]
    closeness: Closeness,
}

fn spacing() -> clap::builder::RangedI64ValueParser<u32> {
    clap::value_parser!(u32).range(0..=1024)
}

pub(crate) fn parse_size(text: &str) -> Result<UVec2, &'static str> {
    let (width, height) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
    let side = |text: &str| text.trim().parse().ok().filter(|side| (1..=32_768).contains(side));
    side(width).zip(side(height)).map(UVec2::from).ok_or("write N or WxH, with sides from 1 to 32768")
}

pub(crate) fn run(args: &Args, context: &Context) -> Outcome {
    let name = args.output.to_string_lossy().to_ascii_lowercase();
    let is_plist = name.ends_with(".plist");
    if !is_plist && !name.ends_with(".atlas") && !name.ends_with(".atlas.txt") {
        return Err(Failure::WrongCall("the output must end in .plist or .atlas".into()));
    }
    let mut options = PackOptions::default();
    (options.max_size, options.allow_oversize) =
        (args.max_size.unwrap_or(options.max_size), args.max_size.is_none());
    (options.padding, options.border, options.extrude) = (args.padding, args.border, args.extrude);
    (options.power_of_two, options.square) = (args.power_of_two, args.square);
    (options.rotate, options.share_duplicates) = (!args.no_rotate, !args.keep_duplicates);
    (options.trim, options.trim_margin) =
        (!args.no_trim && (is_plist || args.trim || args.trim_margin > 0), args.trim_margin);
    // Spine runtimes filter straight pages as they are; Cocos2d-x premultiplies first.
    (options.premultiplied, options.bleed) = (args.premultiply, !is_plist);
    options.polygons =
        (args.polygons || args.closeness != Closeness::default()).then(|| args.closeness.options());
    if is_plist && options.premultiplied {
        return Err(Failure::WrongCall(
            "--premultiply is for .atlas; Cocos2d-x premultiplies a PNG itself".into(),
        ));
    } else if !is_plist && options.polygons.is_some() {
        return Err(Failure::WrongCall("polygons need a .plist; a Spine atlas cannot hold meshes".into()));
    }
    let report = batch::run(context, "pictures", |job| {
        pack_files(&context.assets(), &args.inputs, &args.output, &options, job)
    })?;
    let (pictures, pages) = (counted(report.pictures, "picture"), counted(report.pages, "page"));
    batch::finish(&report, &format!("{pictures} on {pages}: {}", batch::written(&report)))
}
