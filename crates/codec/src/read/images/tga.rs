//! Truevision TGA: colour, grey or palette, plain or run-length coded.

use glam::UVec2;
use marionet_core::{Color, Image, Result};

use super::{Orientation, check_plausible};
use crate::header::Storage;
use crate::memory::blank_image;
use crate::read::fields::Fields;
use crate::read::masks::Masks;
use crate::{FileFormat, TextureHeader};

const LONGEST_RUN: u64 = 128;

pub(super) struct Targa<'a> {
    bytes: &'a [u8],
    size: UVec2,
    /// Of the palette's entries if there is one, and else of the pixels.
    masks: Masks,
    /// The first entry's number, and the entries.
    palette: Option<(usize, &'a [u8])>,
    pixels_start: u64,
    run_length: bool,
    orientation: Orientation,
}

impl<'a> Targa<'a> {
    pub(super) fn read(bytes: &'a [u8]) -> Result<Self> {
        let file = Fields::little_endian(bytes);
        let (has_palette, kind, descriptor) = (file.u8(1)? == 1, file.u8(2)?, file.u8(17)?);
        let [red, green, blue, _] = Masks::BGRA8888.channels;
        let masks = match file.u8(if has_palette { 7 } else { 16 })? {
            8 => Masks::I8,
            16 if kind & 7 == 3 => Masks::AI88,
            15 | 16 => Masks::new(2, [0x7C00, 0x3E0, 0x1F, if descriptor & 15 == 0 { 0 } else { 0x8000 }]),
            24 => Masks::new(3, [red, green, blue, 0]),
            _ => Masks::BGRA8888,
        };
        let start = 18 + u64::from(file.u8(0)?);
        let entries =
            file.slice(start, if has_palette { u64::from(file.u16(5)?) * masks.bytes as u64 } else { 0 })?;
        Ok(Self {
            bytes,
            size: UVec2::new(file.u16(12)?, file.u16(14)?),
            masks,
            palette: has_palette.then_some((file.u16(3)? as usize, entries)),
            pixels_start: start + entries.len() as u64,
            run_length: kind & 8 != 0,
            orientation: Orientation::mirrored(descriptor & 0x10 != 0, descriptor & 0x20 == 0),
        })
    }

    pub(super) fn header(&self) -> TextureHeader {
        match self.masks {
            Masks::I8 | Masks::AI88 => {
                TextureHeader::grey(FileFormat::Tga, self.size, self.masks.has_alpha())
            }
            Masks { bytes: 2, .. } => {
                TextureHeader::new(FileFormat::Tga, self.size, "RGBA5551", Storage::Reduced)
            }
            masks => TextureHeader::true_color(FileFormat::Tga, self.size, masks.has_alpha()),
        }
    }

    pub(super) fn decode(&self) -> Result<Image> {
        check_plausible(
            FileFormat::Tga,
            self.bytes,
            self.size.into(),
            if self.run_length { LONGEST_RUN / 2 } else { 1 },
        )?;
        let (file, reader) = (Fields::little_endian(self.bytes), self.masks.reader());
        let palette = self.palette.map(|(first, entries)| {
            let mut palette = [Color::BLACK; 256];
            reader.read(entries, &mut palette[first.min(256)..]);
            palette
        });
        let pixel_bytes = if palette.is_some() { 1 } else { self.masks.bytes };
        let mut image = blank_image(self.size)?;
        let (mut rest, mut at) = (image.pixels_mut(), self.pixels_start);
        while !rest.is_empty() {
            let (mut length, mut repeats) = (rest.len(), false);
            if self.run_length {
                let packet = file.u8(at)? as usize;
                (length, repeats, at) = (length.min(packet % 128 + 1), packet >= 128, at + 1);
            }
            let run;
            (run, rest) = rest.split_at_mut(length);
            let stored = file.slice(at, (if repeats { 1 } else { length } * pixel_bytes) as u64)?;
            at += stored.len() as u64;
            match &palette {
                Some(palette) => run
                    .iter_mut()
                    .zip(stored)
                    .for_each(|(pixel, &index)| *pixel = palette[usize::from(index)]),
                None => reader.read(stored, run),
            }
            if repeats {
                run.fill(run[0]);
            }
        }
        Ok(self.orientation.apply(image))
    }
}
