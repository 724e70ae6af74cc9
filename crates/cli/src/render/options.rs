//! The options that say how a picture or an animation is made, for `render` and `demo` alike.

use clap::ValueEnum;
use marionet::Color;
use marionet::export::Framing;
use marionet::glam::UVec2;

use crate::dump::parse_seconds;

#[derive(Clone, Debug, Default, PartialEq, clap::Args)]
pub(crate) struct PictureArgs {
    /// Seconds from the start: the moment of a still, or where an animation begins [default: 0, or for a still
    /// the best moment if nothing shows then]
    #[arg(long, value_name = "T", value_parser = parse_seconds, help_heading = "Time")]
    pub(super) time: Option<f64>,
    /// Frames a second; a GIF gets at most 50, and WebP and APNG 90 [default: 30]
    #[arg(long, value_name = "N", value_parser = parse_fps, help_heading = "Time")]
    pub(super) fps: Option<f64>,
    /// Seconds to write [default: one loop of the longest animation]
    #[arg(long, value_name = "S", value_parser = parse_seconds, help_heading = "Time")]
    pub(super) duration: Option<f64>,
    /// How many times viewers play the animation; 0 is for ever. Unless it is 1, physics is run in first so
    /// that the loop joins up [default: 0]
    #[arg(long, value_name = "N", help_heading = "Time")]
    pub(super) plays: Option<u16>,

    /// Pixels across and down; the subject is fitted in [default: a scene's own, or the whole animation's bounds]
    #[arg(long, value_name = "WxH", value_parser = parse_size, help_heading = "Canvas")]
    pub(super) size: Option<UVec2>,
    /// Pixels to a point or a skeleton unit [default: 1, or what fits --size]
    #[arg(long, value_name = "K", value_parser = parse_scale, help_heading = "Canvas")]
    pub(super) scale: Option<f32>,
    /// #rrggbb, #rrggbbaa, r,g,b or a name [default: a scene's own, or transparent; white in JPEG and MP4]
    #[arg(long, value_name = "COLOUR", help_heading = "Canvas")]
    pub(super) background: Option<Color>,
    /// Paint N times as large and average down, for smooth edges and clean downscaling [default: 1]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=16))]
    #[arg(help_heading = "Canvas")]
    pub(super) supersample: Option<u32>,
    /// Debug views; may repeat
    #[arg(long, value_name = "VIEW", value_delimiter = ',', help_heading = "Canvas")]
    pub(super) show: Vec<Show>,
    /// The painter
    #[arg(long, default_value = "cpu", help_heading = "Canvas")]
    pub(super) backend: Backend,

    /// The format, where the output's name does not say [default for a folder: png, or gif for animations]
    #[arg(long, ignore_case = true, help_heading = "File")]
    pub(super) format: Option<Format>,
    /// Write WebP as one picture, not as an animation
    #[arg(long, conflicts_with_all = ["fps", "duration"], help_heading = "File")]
    pub(super) still: bool,
    /// The quality of JPEG [default: 90] and video [default: 80]; makes WebP lossy
    #[arg(long, value_name = "1-100", value_parser = clap::value_parser!(u8).range(1..=100))]
    #[arg(help_heading = "File")]
    pub(super) quality: Option<u8>,
    /// The most colours in a GIF, counting clear [default: 256]
    #[arg(long, value_name = "2-256", value_parser = clap::value_parser!(u16).range(2..=256))]
    #[arg(alias = "colours", help_heading = "File")]
    pub(super) colors: Option<u16>,
    /// Take longer to make PNG files smaller
    #[arg(long, help_heading = "File")]
    pub(super) small: bool,
}

impl PictureArgs {
    pub(super) fn framing(&self) -> Framing {
        let sized = self.size.map_or(Framing::new(), |size| Framing::new().with_size(size.x, size.y));
        self.scale.into_iter().fold(sized, Framing::with_scale)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(super) enum Show {
    Wireframe,
    Bones,
    Overdraw,
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, ValueEnum)]
pub(super) enum Backend {
    #[default]
    Cpu,
    Gpu,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, ValueEnum)]
pub(super) enum Format {
    Png,
    #[value(alias = "jpeg")]
    Jpg,
    Gif,
    Webp,
    Apng,
    Mp4,
    Webm,
    Mov,
    Psd,
    Plist,
    Json,
    Atlas,
}

impl Format {
    pub(super) fn is_sheet(self) -> bool {
        matches!(self, Self::Plist | Self::Json | Self::Atlas)
    }
}

/// Room round a skeleton, on each side.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Margin {
    Pixels(u32),
    /// Of the subject's longer side.
    Fraction(f32),
}

pub(super) fn parse_margin(text: &str) -> Result<Margin, &'static str> {
    match text.strip_suffix('%') {
        Some(percent) => percent
            .parse()
            .ok()
            .filter(|percent| (0.0..=1000.0).contains(percent))
            .map(|percent: f32| Margin::Fraction(percent / 100.0)),
        None => text.parse().ok().map(Margin::Pixels),
    }
    .ok_or("give whole pixels, or a percentage such as 10%")
}

fn parse_size(text: &str) -> Result<UVec2, &'static str> {
    let (width, height) = text.split_once(['x', 'X', '×']).unwrap_or((text, text));
    let side = |side: &str| side.trim().parse().ok().filter(|&side| side > 0);
    side(width).zip(side(height)).map(UVec2::from).ok_or("write WIDTHxHEIGHT in pixels, as in 640x360")
}

fn parse_scale(text: &str) -> Result<f32, &'static str> {
    text.parse().ok().filter(|scale: &f32| scale.is_normal() && *scale > 0.0).ok_or("give a number above 0")
}

fn parse_fps(text: &str) -> Result<f64, &'static str> {
    text.parse().ok().filter(|fps| (0.02..=1000.0).contains(fps)).ok_or("give a rate from 0.02 to 1000")
}
