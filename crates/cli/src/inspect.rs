//! `marionet inspect`: what is in a file, and what is wrong with it.

use marionet::tools::{inspect, inspect_skeleton};

use crate::console::{self, Failure, Outcome};
use crate::context::Context;

const EXAMPLES: &str = "\
Examples:
  marionet inspect ui.plist
  marionet inspect hero.skel --atlas hero-pma.atlas
  marionet inspect 'ui.plist#ok.png'
  marionet inspect Resources --strict
  marionet inspect my-game/build/web-mobile
  marionet inspect 'my-game#hero'
  marionet inspect page.pvr.ccz --json";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// An atlas, texture, skeleton, scene, outfit or animation plist, ATLAS#FRAME, a Cocos Creator game's
    /// FOLDER#NAME, or a folder to search
    input: String,
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// The atlas to check a skeleton against [default: found beside it]
    #[arg(long, value_name = "FILE")]
    atlas: Option<String>,
    /// Exit with status 1 if there are warnings
    #[arg(long)]
    strict: bool,
}

pub(crate) fn run(args: &Args, context: &Context) -> Outcome {
    let inspection = match &args.atlas {
        Some(atlas) => inspect_skeleton(&context.assets(), &args.input, atlas)?,
        None => inspect(&context.assets(), &args.input)?,
    };
    let text = if args.json { inspection.to_json() } else { inspection.to_string() };
    let printed = console::print(text.trim_end());
    inspection.warnings().iter().for_each(|warning| console::warn(warning));
    inspection.failures().iter().for_each(console::error);
    let has_failed = !inspection.failures().is_empty() || (args.strict && !inspection.warnings().is_empty());
    if has_failed { Err(Failure::AlreadyReported) } else { printed }
}
