//! `marionet template`: a skeleton's pictures as files to paint over.

use std::path::PathBuf;

use marionet::tools::{TemplateOptions, write_template};

use crate::batch::{self, counted};
use crate::console::{self, Outcome};
use crate::context::Context;
use crate::skeleton_args::{RigArgs, point_to_inspect};

const EXAMPLES: &str = "\
Examples:
  marionet template hero.skel -o parts
  marionet template hero.skel --skin knight -o knight-parts

Paint over SLOT/ATTACHMENT.png, with its guide centred on it as a layer. Then wear DIR/template.outfit.json.";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// A Spine skeleton, JSON or binary
    #[arg(value_name = "SKELETON")]
    input: String,
    /// The folder to write to
    #[arg(short, long, value_name = "DIR")]
    output: PathBuf,
    /// Its atlas [default: found beside it]
    #[arg(long, value_name = "FILE")]
    atlas: Option<String>,
    /// Only the character in this skin; may repeat [default: each skin in a folder of its own]
    #[arg(long = "skin", value_name = "NAME")]
    skins: Vec<String>,
    /// Replace files that have been painted on or edited
    #[arg(long)]
    overwrite: bool,
    #[command(flatten)]
    rig: RigArgs,
}

pub(crate) fn run(args: &Args, context: &Context) -> Outcome {
    let mut options = TemplateOptions::default();
    (options.skins, options.overwrite) = (args.skins.clone(), args.overwrite);
    let assets = context.assets();
    let rig = args.rig.load(&assets, args.atlas.as_deref(), &args.input)?;
    let report =
        batch::run(context, "parts", |job| write_template(&assets, &rig, &args.output, &options, job))
            .map_err(|error| point_to_inspect(error, &rig))?;
    let folder = args.output.to_string_lossy();
    let summary =
        format!("{}, with guides and template.outfit.json, in {folder}", counted(report.pictures, "picture"));
    batch::finish(&report, &console::escaped(&summary, &[]))
}
