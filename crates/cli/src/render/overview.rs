//! `marionet render FOLDER -o sheet.png`: one picture of all that the folders hold.

use marionet::tools::{OverviewOptions, overview};
use marionet::{Save, path};

use super::Args;
use super::idle_options;
use super::options::Backend;
use super::output::{Axes, Kind, Output};
use crate::batch::{self, counted};
use crate::console::{self, Failure, Outcome};
use crate::context::Context;
use crate::skeleton_args::{RigArgs, SkeletonArgs};

/// Whether all inputs are folders, and the output is one file.
pub(super) fn is_wanted(args: &Args, context: &Context) -> bool {
    let (assets, output) = (context.assets(), args.output.to_string_lossy());
    let is_folder = |input: &String| !assets.source().list(&path::tidy(input)).is_empty();
    args.output.extension().is_some()
        && !args.output.is_dir()
        && !output.ends_with(std::path::is_separator)
        && !["{name}", "{animation}", "{outfit}"].iter().any(|placeholder| output.contains(placeholder))
        && args.inputs.iter().all(is_folder)
}

pub(super) fn run(args: &Args, context: &Context) -> Outcome {
    let refusal = |cause: &str| {
        let extension = args.output.extension().unwrap_or_default().to_string_lossy();
        Failure::WrongCall(format!(
            "{cause}\n help: for a file each, -o must be a folder or hold {{name}}: try -o out/ or -o 'out/{{name}}.{extension}'"
        ))
    };
    let kind = Output::new(&args.output, &args.picture, Axes::default())?.kind;
    let Kind::Still(format) = kind else {
        return Err(refusal("a folder's overview is a still, such as sheet.png"));
    };
    if let Some(option) = option_for_single_files(args) {
        return Err(refusal(&format!("a folder's overview cannot take {option}")));
    }
    idle_options::of_output(&args.picture, kind).for_each(console::warn);
    idle_options::of_sheet(&args.sheet, kind).inspect(|warning| console::warn(warning));

    let (mut options, rig) = (OverviewOptions::default(), args.skeleton.rig_options());
    (options.size, options.background) = (args.picture.size, args.picture.background);
    (options.animation, options.time) = (args.animations.first().cloned(), args.picture.time);
    (options.premultiplied_alpha, options.allow_missing) = (rig.premultiplied_alpha, rig.allow_missing);
    let mut size = [0; 2];
    let report = batch::run(context, "pictures", |job| {
        let (sheet, mut report) = overview(&context.assets(), &args.inputs, &options, job)?;
        let files = context.outputs();
        files.write(&args.output, &sheet.encode(format)?)?;
        files.commit()?;
        size = [sheet.width(), sheet.height()];
        report.written.push(args.output.clone());
        Ok(report)
    })?;
    let (file, shown) = (batch::written(&report), counted(report.pictures, "picture"));
    batch::finish(&report, &format!("wrote {file} ({}×{}, {shown})", size[0], size[1]))
}

fn option_for_single_files(args: &Args) -> Option<&'static str> {
    let (picture, dress) = (&args.picture, &args.skeleton);
    let is_dressed = SkeletonArgs { rig: RigArgs::default(), ..dress.clone() } != SkeletonArgs::default();
    [
        (args.all_animations || args.animations.len() > 1, "several animations"),
        (
            is_dressed || !args.outfits.is_empty(),
            "an atlas, skin, outfit or swap, which are for one skeleton",
        ),
        (!args.focus.is_empty(), "--focus"),
        (args.margin.is_some(), "--margin"),
        (picture.scale.is_some(), "--scale; --size gives the size of each picture"),
        (picture.supersample.is_some(), "--supersample, as it is supersampled already"),
        (!picture.show.is_empty(), "--show"),
        (picture.backend != Backend::Cpu, "--backend gpu"),
    ]
    .into_iter()
    .find_map(|(is_given, option)| is_given.then_some(option))
}
