//! The `marionet` program.

mod bake;
mod batch;
mod console;
mod context;
mod convert;
mod demo;
mod dump;
mod inspect;
mod pack;
mod placing_args;
mod render;
mod skeleton_args;
mod template;
mod trace;
mod unpack;
mod view;

use std::process::ExitCode;

use clap::{CommandFactory, Parser, Subcommand};

use console::{Failure, Outcome};
use context::{Context, GlobalArgs};

const EXAMPLES: &str = "\
Examples:
  marionet demo
  marionet render hero.skel --animation walk --swap weapon=axe.png -o hero.gif
  marionet view hero.skel
  marionet inspect hero.skel
  marionet unpack ui.plist -o pictures
  marionet pack pictures -o sheet.plist

`marionet COMMAND --help` has more.";

/// Renders, inspects, unpacks and packs Cocos2d-x atlases and Spine 2.1 to 4.3 skeletons.
#[derive(Debug, Parser)]
#[command(name = "marionet", version, after_help = EXAMPLES)]
struct Cli {
    #[command(subcommand)]
    command: Command,
    #[command(flatten)]
    global: GlobalArgs,
}

#[derive(Debug, Subcommand)]
enum Command {
    /// Render the built-in scene; needs no files, GPU or display
    Demo(demo::Args),
    /// Turn a scene, skeleton or atlas into a picture or an animation
    Render(Box<render::Args>),
    /// Play, inspect and dress a file in a window
    View(view::Args),
    /// Show what is in a file, and what is wrong with it
    Inspect(inspect::Args),
    /// Write each frame of an atlas as a PNG
    Unpack(unpack::Args),
    /// Make an atlas of pictures, or repack atlases
    Pack(pack::Args),
    /// Make an atlas that gives a skeleton's outfit to any Spine runtime
    Bake(bake::Args),
    /// Write a skeleton's pictures as files to paint over, with guides and an outfit that wears them
    Template(template::Args),
    /// Write a skeleton as JSON of another Spine version
    Convert(convert::Args),
    /// Find a triangle mesh round a picture's visible pixels
    Trace(trace::Args),
    /// Print bones and triangles as JSON
    Dump(dump::Args),
    /// Print a completion script for a shell
    #[command(
        after_help = "Example:\n  marionet completions bash > ~/.local/share/bash-completion/completions/marionet"
    )]
    Completions {
        /// The shell
        shell: clap_complete::Shell,
    },
}

fn main() -> ExitCode {
    let Cli { command, global } =
        Cli::try_parse().unwrap_or_else(|refusal| console::refuse_arguments(&refusal));
    match Context::new(global).and_then(|context| run(command, &context)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(failure) => Failure::report(&failure),
    }
}

fn run(command: Command, context: &Context) -> Outcome {
    if context.assets().options().mipmaps && !matches!(command, Command::Render(_) | Command::View(_)) {
        console::warn("--mipmaps does nothing but for `render` and `view`");
    }
    match command {
        Command::Demo(args) => demo::run(&args, context),
        Command::Render(args) => render::run(&args, context),
        Command::View(args) => view::run(args, context),
        Command::Inspect(args) => inspect::run(&args, context),
        Command::Unpack(args) => unpack::run(&args, context),
        Command::Pack(args) => pack::run(&args, context),
        Command::Bake(args) => bake::run(&args, context),
        Command::Template(args) => template::run(&args, context),
        Command::Convert(args) => convert::run(&args, context),
        Command::Trace(args) => trace::run(&args, context),
        Command::Dump(args) => dump::run(&args, context),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "marionet", &mut script);
            console::print(String::from_utf8_lossy(&script).trim_end())
        }
    }
}
