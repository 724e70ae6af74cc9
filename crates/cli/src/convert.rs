//! `marionet convert`: a skeleton as JSON of another Spine version.

use std::path::PathBuf;

use marionet::tools::{Conversion, ConvertOptions, convert_skeleton};
use marionet::{Error, ErrorKind};

use crate::batch;
use crate::console::{self, Failure, Outcome};
use crate::context::Context;

const EXAMPLES: &str = "\
Examples:
  marionet convert hero.skel --to 3.8 -o creator/hero.json
  marionet convert old-boss.json --to 4.2 -o new/boss.json --partial --json

The result is posed beside the source in every animation. What it cannot express is named, and stops it from being written.";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// A Spine skeleton of version 2.1 to 4.3, JSON or binary
    #[arg(value_name = "SKELETON")]
    input: String,
    /// The version to write
    #[arg(long, value_name = "VERSION", value_parser = ["3.8", "4.0", "4.1", "4.2", "4.3"])]
    to: String,
    /// The skeleton to write; its atlas and pages go beside it
    #[arg(short, long, value_name = "OUT.json")]
    output: PathBuf,
    /// Write it even if that version cannot express all of it
    #[arg(long)]
    partial: bool,
    /// Its atlas [default: found beside it]
    #[arg(long, value_name = "FILE")]
    atlas: Option<String>,
    /// Whether its pages are premultiplied [default: as the atlas, its name or its pixels say]
    #[arg(long, value_name = "BOOL")]
    premultiplied_alpha: Option<bool>,
    /// Write the rest when the atlas, regions or pages are missing
    #[arg(long)]
    allow_missing: bool,
    /// Print the outcome as JSON
    #[arg(long)]
    json: bool,
}

pub(crate) fn run(args: &Args, context: &Context) -> Outcome {
    if !args.output.to_string_lossy().to_ascii_lowercase().ends_with(".json") {
        return Err(Failure::WrongCall("the output must end in .json".into()));
    }
    let mut options = ConvertOptions::default();
    options.atlas.clone_from(&args.atlas);
    options.premultiplied_alpha = args.premultiplied_alpha;
    (options.allow_missing, options.partial) = (args.allow_missing, args.partial);
    let conversion = batch::run(context, "animations", |job| {
        convert_skeleton(&context.assets(), &args.input, &args.to, &args.output, &options, job)
    })?;
    let Conversion { from, to, losses, warnings, distance, .. } = &conversion;
    let written: Vec<_> = conversion.written.iter().map(|path| path.to_string_lossy()).collect();
    let printed = if args.json {
        let distance = (f64::from(*distance) * 1e4).round() / 1e4;
        let outcome = serde_json::json!({
            "from": from, "to": to, "written": written, "losses": losses, "warnings": warnings, "distance": distance,
        });
        console::print(&outcome.to_string())
    } else {
        warnings.iter().for_each(|warning| console::warn(warning));
        losses.iter().for_each(|loss| console::warn(&format!("lost: {loss}")));
        let summary =
            format!("Spine {from} to {to}, posed within {distance:.2} units: {}", written.join(", "));
        if written.is_empty() { Ok(()) } else { console::print(&console::escaped(&summary, &[])) }
    };
    if written.is_empty() {
        let refusal = Error::new(
            ErrorKind::Unsupported,
            format!("Spine {} cannot express all of this skeleton", args.to),
        );
        return Err(refusal.in_file(&args.input).with_help("--partial writes the rest").into());
    }
    printed
}
