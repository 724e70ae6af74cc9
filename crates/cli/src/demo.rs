//! `marionet demo`.

use std::path::PathBuf;

use crate::console::Outcome;
use crate::context::Context;
use crate::render::{self, PictureArgs};

const EXAMPLES: &str = "\
Examples:
  marionet demo
  marionet demo -o demo.png --scale 2
  marionet demo -o bones.webp --show bones";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// .png and .jpg are stills; .gif, .webp, .apng and frames/%04d.png are animations
    #[arg(short, long, value_name = "FILE", default_value = "marionet-demo.gif")]
    output: PathBuf,
    #[command(flatten)]
    picture: PictureArgs,
}

pub(crate) fn run(args: &Args, context: &Context) -> Outcome {
    render::run_scene(marionet::demo::scene()?, "demo", &args.output, &args.picture, context)
}
