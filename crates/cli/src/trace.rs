//! `marionet trace`: a triangle mesh round a picture's visible pixels.

use std::path::PathBuf;

use marionet::tools::{Job, Outline, trace_file};
use marionet::{Error, ErrorKind, PixelRect, TraceOptions};

use crate::console::{self, Outcome};
use crate::context::{Context, cancel_on_interrupt};

const EXAMPLES: &str = "\
Examples:
  marionet trace tree.png -o mesh.png
  marionet trace tree.png --max-vertices 12 --json
  marionet trace 'props.plist#axe.png' --epsilon 1";

#[derive(Debug, clap::Args)]
#[command(after_help = EXAMPLES)]
pub(crate) struct Args {
    /// An image file, or ATLAS#FRAME
    #[arg(value_name = "IMAGE")]
    input: String,
    /// Trace only this part, in pixels from the top left
    #[arg(long, value_name = "X,Y,W,H", value_parser = parse_rect)]
    rect: Option<PixelRect>,
    #[command(flatten)]
    closeness: Closeness,
    /// Print the mesh as JSON, in pixels from the image's top left
    #[arg(long)]
    json: bool,
    /// Write a picture of the mesh
    #[arg(short, long, value_name = "PICTURE")]
    output: Option<PathBuf>,
}

/// The options that `trace` and `pack` share.
#[derive(Debug, Default, PartialEq, clap::Args)]
pub(crate) struct Closeness {
    /// About how many pixels the outline may stray outwards; more gives fewer vertices [default: 2]
    #[arg(long, value_name = "E", value_parser = parse_amount, conflicts_with = "max_vertices")]
    epsilon: Option<f32>,
    /// Use at most this many vertices, and as little area as can be found
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(4..))]
    max_vertices: Option<u32>,
    /// Pixels whose alpha byte, 0 to 255, is above this are visible [default: 0.05]
    #[arg(long, value_name = "T", value_parser = parse_threshold)]
    threshold: Option<f32>,
    /// Cover holes, however large
    #[arg(long)]
    no_holes: bool,
}

impl Closeness {
    pub(crate) fn options(&self) -> TraceOptions {
        let mut options = TraceOptions::default();
        options.epsilon = self.epsilon.unwrap_or(options.epsilon);
        options.threshold = self.threshold.unwrap_or(options.threshold);
        (options.max_vertices, options.holes) = (self.max_vertices, !self.no_holes);
        options
    }
}

fn parse_amount(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|amount| (0.0..=f32::MAX).contains(amount)).ok_or("give a number, 0 or more")
}

fn parse_rect(text: &str) -> Result<PixelRect, &'static str> {
    match text.split(',').map(|part| part.trim().parse().ok()).collect::<Option<Vec<u32>>>().as_deref() {
        Some(&[x, y, width @ 1..=u32::MAX, height @ 1..=u32::MAX]) => Ok(PixelRect::new(x, y, width, height)),
        _ => Err("write X,Y,W,H in whole pixels, as in 0,0,64,64"),
    }
}

pub(crate) fn run(args: &Args, context: &Context) -> Outcome {
    let job = if args.output.is_some() { Job::new().with_cancel(cancel_on_interrupt()) } else { Job::new() };
    let options = args.closeness.options();
    let outline =
        trace_file(&context.assets(), &args.input, args.rect, &options, args.output.as_deref(), &job)?;
    console::print(&if args.json {
        json(&outline, args.rect.unwrap_or_default())?
    } else {
        summary(&outline)
    })
}

#[derive(serde::Serialize)]
struct Mesh<'a> {
    vertices: Vec<[f32; 2]>,
    indices: &'a [u32],
    size: [serde_json::Value; 2],
    area: serde_json::Value,
    visible_pixels: u64,
    saved: serde_json::Value,
}

fn json(outline: &Outline, rect: PixelRect) -> marionet::Result<String> {
    // A whole number has no `.0`, so that it reads as an integer.
    let number = |number: f32| number.to_string().parse().unwrap_or_default();
    let corner = marionet::Rect::from(rect).min;
    let mesh = Mesh {
        vertices: outline.vertices().iter().map(|&vertex| (corner + vertex).to_array()).collect(),
        indices: outline.indices(),
        size: outline.size().to_array().map(number),
        area: number(outline.area()),
        visible_pixels: outline.visible_pixels(),
        saved: number(outline.saved()),
    };
    serde_json::to_string(&mesh).map_err(|cause| Error::new(ErrorKind::Internal, cause.to_string()))
}

fn summary(outline: &Outline) -> String {
    let size = outline.size();
    format!(
        "{} vertices, {} triangles; saves {:.1}% of {}×{} pixels, of which {:.1}% are clear",
        outline.vertices().len(),
        outline.triangles().len(),
        100.0 * outline.saved(),
        size.x,
        size.y,
        100.0 - 100.0 * outline.visible_pixels() as f32 / size.element_product(),
    )
}

fn parse_threshold(text: &str) -> Result<f32, &'static str> {
    text.parse()
        .ok()
        .filter(|alpha| (0.0..=255.0).contains(alpha))
        .ok_or("write an alpha byte, from 0 to 255")
}
