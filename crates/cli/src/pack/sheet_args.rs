//! The options that every command which writes an atlas shares: the layout, and the format of the pages.

use std::path::Path;

use marionet::glam::UVec2;
use marionet::tools::{AtlasOptions, PageFormat, PixelFormat};

use super::parse_size;
use crate::console::{Failure, Outcome};

#[derive(Clone, Debug, Default, PartialEq, clap::Args)]
pub(crate) struct SheetArgs {
    /// The largest page, as N or WxH [default: 2048, and a larger picture gets a page of its own]
    #[arg(long, value_name = "SIZE", value_parser = parse_size)]
    max_size: Option<UVec2>,
    /// Pixels between pictures [default: 2]
    #[arg(long, value_name = "N", value_parser = spacing())]
    padding: Option<u32>,
    /// Clear pixels along the edges of a page
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = spacing())]
    border: u32,
    /// Repeat each picture's edge pixels outwards, against seams between tiles
    #[arg(long, value_name = "N", default_value_t = 0, value_parser = spacing())]
    extrude: u32,
    /// Make each side of a page a power of two
    #[arg(long, visible_alias = "pot")]
    power_of_two: bool,
    /// Make pages square
    #[arg(long)]
    square: bool,
    /// Keep every picture upright
    #[arg(long)]
    no_rotate: bool,
    /// Premultiply the pages of a Spine atlas, or a plist's pvr.ccz pages
    #[arg(long)]
    premultiply: bool,
    /// How pages are stored [default: png]
    #[arg(long, value_name = "FORMAT")]
    page_format: Option<Format>,
    /// The pixels of pvr.ccz pages; 16-bit colour is dithered [default: RGBA8888]
    #[arg(long, value_name = "FORMAT", ignore_case = true, value_parser = PIXEL_FORMATS)]
    pixel_format: Option<String>,
    /// The blocks of astc pages, from 4x4 to 12x12; larger ones take less memory [default: 4x4]
    #[arg(long, value_name = "WxH", value_parser = parse_block)]
    block: Option<(u8, u8)>,
    /// Where etc1 pages keep their alpha [default: file]
    #[arg(long, value_name = "WHERE")]
    etc1_alpha: Option<Etc1Alpha>,
    /// Write png pages quickly, without optimising them
    #[arg(long)]
    quick: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
enum Format {
    /// Exact, with a palette where 256 colours suffice
    Png,
    /// Reduced to 256 colours
    Png8,
    /// Exact, unless --quality is given
    Webp,
    /// Without alpha
    #[value(alias = "jpeg")]
    Jpg,
    /// For Cocos2d-x
    #[value(name = "pvr.ccz")]
    PvrCcz,
    /// Stays compressed on the GPU
    Astc,
    /// Stays compressed on the GPU, in a .pkm file
    Etc2,
    /// The same for older GPUs, with alpha stored apart
    Etc1,
}

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
enum Etc1Alpha {
    /// In PAGE.pkm@alpha, for Cocos2d-x
    #[value(alias = "@alpha")]
    File,
    /// Below the colour, for Cocos Creator
    #[value(alias = "stacked")]
    Below,
}

const PIXEL_FORMATS: [&str; 8] = ["RGBA8888", "RGBA4444", "RGBA5551", "RGB565", "RGB888", "A8", "I8", "AI88"];
const ASTC_BLOCKS: &str = "4x4 5x4 5x5 6x5 6x6 8x5 8x6 8x8 10x5 10x6 10x8 10x10 12x10 12x12";
const JPEG_QUALITY: u8 = 90;

fn spacing() -> clap::builder::RangedI64ValueParser<u32> {
    clap::value_parser!(u32).range(0..=1024)
}

fn parse_block(text: &str) -> Result<(u8, u8), String> {
    let is_known = |size: &UVec2| ASTC_BLOCKS.split(' ').any(|block| parse_size(block) == Ok(*size));
    let size = parse_size(text).ok().filter(is_known).ok_or_else(|| format!("choose from {ASTC_BLOCKS}"))?;
    Ok((size.x as u8, size.y as u8))
}

/// Whether a file of this name is written as an atlas.
pub(crate) fn is_atlas_output(output: &Path) -> bool {
    is_spine_output(output) || ends_in(output, ".plist") || ends_in(output, ".json")
}

pub(super) fn is_spine_output(output: &Path) -> bool {
    ends_in(output, ".atlas") || ends_in(output, ".atlas.txt")
}

fn ends_in(output: &Path, ending: &str) -> bool {
    output.to_string_lossy().to_ascii_lowercase().ends_with(ending)
}

impl SheetArgs {
    /// `quality` is that of JPEG and WebP pages.
    pub(crate) fn options(&self, output: &Path, quality: Option<u8>) -> Outcome<AtlasOptions> {
        let mut options = AtlasOptions::default();
        options.page_format = self.page_format(quality)?;
        let is_cocos_pvr = self.page_format == Some(Format::PvrCcz) && ends_in(output, ".plist");
        if self.premultiply && !is_spine_output(output) && !is_cocos_pvr {
            return Err(Failure::WrongCall(
                "--premultiply is for .atlas, or a .plist with pvr.ccz pages; the engines premultiply a PNG themselves".into(),
            ));
        }
        let layout = &mut options.layout;
        (layout.max_size, layout.allow_oversize) =
            (self.max_size.unwrap_or(layout.max_size), self.max_size.is_none());
        (layout.padding, layout.border, layout.extrude) =
            (self.padding.unwrap_or(layout.padding), self.border, self.extrude);
        (layout.power_of_two, layout.square, layout.rotate) =
            (self.power_of_two, self.square, !self.no_rotate);
        // Spine runtimes filter straight pages as they are; the other engines premultiply first.
        (layout.premultiplied, layout.bleed) = (self.premultiply, is_spine_output(output));
        Ok(options)
    }

    fn page_format(&self, quality: Option<u8>) -> Outcome<PageFormat> {
        let format = self.page_format.unwrap_or(Format::Png);
        let misplaced = [
            (self.pixel_format.is_some() && format != Format::PvrCcz, "--pixel-format", "pvr.ccz"),
            (self.block.is_some() && format != Format::Astc, "--block", "astc"),
            (self.etc1_alpha.is_some() && format != Format::Etc1, "--etc1-alpha", "etc1"),
            (self.quick && format != Format::Png, "--quick", "png"),
            (quality.is_some() && !matches!(format, Format::Jpg | Format::Webp), "--quality", "jpg or webp"),
        ];
        if let Some((_, option, needed)) = misplaced.iter().find(|option| option.0) {
            return Err(Failure::WrongCall(format!("{option} is for --page-format {needed}")));
        }
        let (across, down) = self.block.unwrap_or((4, 4));
        Ok(match format {
            Format::Png if self.quick => PageFormat::QuickPng,
            Format::Png => PageFormat::Png,
            Format::Png8 => PageFormat::Png8,
            Format::Webp => quality.map_or(PageFormat::WebP, PageFormat::LossyWebP),
            Format::Jpg => PageFormat::Jpeg(quality.unwrap_or(JPEG_QUALITY)),
            Format::PvrCcz => PageFormat::PvrCcz(
                self.pixel_format.as_ref().and_then(|name| PixelFormat::from_name(&name.to_uppercase())),
            ),
            Format::Astc => PageFormat::Astc(across, down),
            Format::Etc2 => PageFormat::Etc2,
            Format::Etc1 if self.etc1_alpha == Some(Etc1Alpha::Below) => PageFormat::Etc1Stacked,
            Format::Etc1 => PageFormat::Etc1,
        })
    }
}
