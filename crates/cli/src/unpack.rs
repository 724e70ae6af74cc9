//! `marionet unpack`: atlases to one PNG for each frame.

use std::path::PathBuf;

use marionet::tools::{UnpackOptions, unpack_files};

use crate::batch::{self, counted};
use crate::console::Outcome;
use crate::context::Context;

const EXAMPLES: &str = "\
Examples:
  marionet unpack ui.plist -o pictures
  marionet unpack hero.atlas --premultiplied-alpha true -o parts
  marionet unpack Resources -o pictures       every atlas in a folder, each into a folder of its own
  marionet unpack my-game -o art              the frames and skeletons of a Cocos Creator project or build";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// Plist, JSON, Spine or DragonBones atlases, Cocos Creator projects or builds, or folders to search for them
    #[arg(required = true, value_name = "ATLAS")]
    inputs: Vec<String>,
    /// The folder to write into
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// Whether the pages are premultiplied [default: as the atlas, the page and its pixels say]
    #[arg(long, value_name = "BOOL")]
    premultiplied_alpha: Option<bool>,
    /// Unpack the rest when some of an atlas's pages are missing
    #[arg(long)]
    allow_missing: bool,
}

pub(crate) fn run(args: &Args, context: &Context) -> Outcome {
    let mut options = UnpackOptions::default();
    options.premultiplied = args.premultiplied_alpha;
    options.allow_missing = args.allow_missing;
    let report = batch::run(context, "frames", |job| {
        unpack_files(&context.assets(), &args.inputs, &args.output, &options, job)
    })?;
    let (frames, pages) = (counted(report.pictures, "frame"), counted(report.pages, "page"));
    let skeletons = Some(report.skeletons).filter(|&count| count > 0).map(|count| counted(count, "skeleton"));
    let skeletons = skeletons.map(|skeletons| format!(", and {skeletons},")).unwrap_or_default();
    batch::finish(&report, &format!("{frames} from {pages}{skeletons} to {}", args.output.display()))
}
