//! `marionet bake`: a dressed skeleton's pictures as a Spine atlas.

use std::path::PathBuf;

use marionet::glam::UVec2;
use marionet::tools::save_bake;
use marionet::{BakeOptions, Error, ErrorKind, SpineBake};

use crate::batch::{self, counted};
use crate::console::{self, Failure, Outcome};
use crate::context::Context;
use crate::pack::parse_size;
use crate::skeleton_args::SkeletonArgs;

const EXAMPLES: &str = "\
Examples:
  marionet bake hero.skel --outfit knight.outfit.json -o knight.atlas
  marionet bake hero.skel --skin sailor --swap weapon=axe.png -o out/hero.atlas --all-skins

Load the result with the untouched skeleton file, in any Spine runtime.";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// A Spine skeleton, JSON or binary
    #[arg(value_name = "SKELETON")]
    input: String,
    /// The atlas to write; its pages go beside it
    #[arg(short, long, value_name = "OUT.atlas")]
    output: PathBuf,
    /// Keep the pictures of skins that are not worn too
    #[arg(long)]
    all_skins: bool,
    /// Write the atlas even if it cannot express all of the outfit
    #[arg(long)]
    partial: bool,
    /// The largest page, as N or WxH [default: 4096]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    max_size: Option<UVec2>,
    /// Make each side of a page a power of two
    #[arg(long, visible_alias = "pot")]
    power_of_two: bool,
    /// Whether to premultiply the pages [default: for Spine 4.0 and later]
    #[arg(long, value_name = "BOOL")]
    premultiply: Option<bool>,
    #[command(flatten)]
    skeleton: SkeletonArgs,
}

pub(crate) fn run(args: &Args, context: &Context) -> Outcome {
    let name = args.output.file_name().unwrap_or_default().to_string_lossy();
    let ending =
        [".atlas", ".atlas.txt"].into_iter().find(|ending| name.to_ascii_lowercase().ends_with(ending));
    let ending = ending.ok_or_else(|| Failure::WrongCall("the output must end in .atlas".into()))?;
    let mut options = BakeOptions::default();
    (options.max_size, options.power_of_two) = (args.max_size.unwrap_or(options.max_size), args.power_of_two);
    (options.premultiplied, options.all_skins) = (args.premultiply, args.all_skins);
    options.limits = context.limits().clone();

    let assets = context.assets();
    args.skeleton.warn_of_idle_fit();
    let rig = args.skeleton.rig(&assets, &args.input)?;
    let skeleton = args.skeleton.dressed(&assets, &rig)?;
    let bake = SpineBake::new(&skeleton, &name[..name.len() - ending.len()], &options);
    let bake = bake.map_err(|error| error.in_file(rig.name()))?;
    bake.omissions().iter().for_each(|omission| console::warn(omission));
    if !bake.omissions().is_empty() && !args.partial {
        let refusal = Error::new(ErrorKind::Unsupported, "an atlas cannot express all of this outfit");
        return Err(refusal.in_file(rig.name()).with_help("--partial bakes the rest").into());
    }

    let report = batch::run(context, "pages", |job| save_bake(&assets, &bake, &args.output, job))?;
    let mut summary = format!("{}: {}", counted(bake.pages().len(), "page"), batch::written(&report));
    if !bake.skins().is_empty() {
        summary += &format!(
            "\nskins to set in the other runtime: {}",
            console::escaped(&bake.skins().join(", "), &[])
        );
    }
    console::print(&summary)
}
