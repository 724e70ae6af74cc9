//! `marionet demo`.

use std::path::{Path, PathBuf};

use marionet::{Error, Source};

use crate::console::{self, Outcome};
use crate::context::Context;
use crate::render::{self, PictureArgs};

const EXAMPLES: &str = "\
Examples:
  marionet demo
  marionet demo -o demo.png --scale 2
  marionet demo -o bones.webp --show bones
  marionet demo --files art";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// .png, .jpg and .psd are stills; .gif, .webp, .apng, .mp4, .webm, .mov and frames/%04d.png are
    /// animations
    #[arg(short, long, value_name = "FILE", default_value = "marionet-demo.gif")]
    output: PathBuf,
    /// Write the demo's scene, skeleton and atlases into this folder instead, to try other commands on
    #[arg(long, value_name = "DIR", conflicts_with = "output")]
    files: Option<PathBuf>,
    #[command(flatten)]
    picture: PictureArgs,
}

pub(crate) fn run(args: &Args, context: &Context) -> Outcome {
    if let Some(folder) = &args.files {
        if args.picture != PictureArgs::default() {
            console::warn("the options for a picture do nothing with --files");
        }
        return write_files(folder, context);
    }
    render::run_scene(marionet::demo::scene()?, "demo", &args.output, &args.picture, context)
}

fn write_files(folder: &Path, context: &Context) -> Outcome {
    let (source, outputs) = (marionet::demo::source(), context.outputs());
    let names = source.list("");
    for name in &names {
        let (path, bytes) = (folder.join(name), source.read(name, context.limits())?);
        if std::fs::read(&path).is_ok_and(|existing| existing != bytes) {
            let refusal = Error::invalid_argument("another file of this name is in the way");
            return Err(refusal
                .in_file(path.display().to_string())
                .with_help("choose an empty folder")
                .into());
        }
        outputs.write(&path, &bytes)?;
    }
    outputs.commit()?;
    console::print(&format!("wrote {} in {}", names.join(", "), folder.display()))
}
