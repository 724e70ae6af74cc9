//! Photoshop documents: 8-bit RGB, with layers and the finished picture.

mod blending;

use glam::UVec2;
use marionet_core::{Color, Error, Image, Result};

use self::blending::Backdrop;
pub use self::blending::LayerBlend;
use super::{check_size, over};

const LONGEST_SIDE: u32 = 30_000;
/// Photoshop opens no more, counting both ends of a group.
const MOST_LAYERS: usize = 8000;
const LONGEST_PACKET: usize = 128;
const RUN_LENGTH_CODED: [u8; 2] = [0, 1];
/// The format's number for each of a pixel's bytes.
const CHANNELS: [i16; 4] = [0, 1, 2, -1];

/// Writes one document, from the bottom layer up. Layers are compressed as they come.
#[derive(Debug)]
pub struct PsdEncoder {
    size: UVec2,
    backdrop: Backdrop,
    count: usize,
    records: Vec<u8>,
    channels: Vec<u8>,
}

#[derive(Default)]
struct Layer<'a> {
    name: &'a str,
    blend: &'a [u8],
    corner: UVec2,
    pixels: Image,
    /// The format's number for one end of a group.
    divider: Option<u32>,
}

impl PsdEncoder {
    /// Bytes that it holds for each pixel of the canvas.
    pub const BYTES_FOR_A_PIXEL: u64 = 16;

    /// A document with no layers.
    pub fn new(size: UVec2) -> Result<Self> {
        check_size("PSD", size.into(), LONGEST_SIDE)?;
        crate::check_memory(size, Self::BYTES_FOR_A_PIXEL)?;
        Ok(Self { size, backdrop: Backdrop::new(size), count: 0, records: Vec::new(), channels: Vec::new() })
    }

    /// Adds a layer on top. `painted` is premultiplied, and must lie within the canvas when put at `corner`.
    pub fn add(&mut self, name: &str, blend: LayerBlend, corner: UVec2, painted: &Image) -> Result<()> {
        let pixels = self.backdrop.lay(blend, corner, painted);
        let blend = match blend {
            LayerBlend::Normal => b"norm",
            LayerBlend::Add => b"lddg",
            LayerBlend::Multiply => b"mul ",
            LayerBlend::Screen => b"scrn",
        };
        self.push(Layer { name, blend, corner, pixels, divider: None })
    }

    /// The layers from here to [`end_group`](Self::end_group) form a group, which they blend through.
    pub fn begin_group(&mut self) -> Result<()> {
        self.push(Layer { name: "</Layer group>", blend: b"norm", divider: Some(3), ..Layer::default() })
    }

    /// Ends the group, and names it.
    pub fn end_group(&mut self, name: &str) -> Result<()> {
        self.push(Layer { name, blend: b"pass", divider: Some(1), ..Layer::default() })
    }

    /// The bytes of the layers so far.
    pub fn bytes(&self) -> u64 {
        (self.records.len() + self.channels.len()) as u64
    }

    /// The file. `picture` is what programs show that do not read layers; it has straight alpha.
    pub fn finish(mut self, picture: &Image) -> Result<Vec<u8>> {
        const EIGHT_BIT_RGB: [u8; 4] = [0, 8, 0, 3];
        const NO_PALETTE_OR_RESOURCES: [u8; 8] = [0; 8];
        const NO_GLOBAL_MASK: [u8; 4] = [0; 4];
        if self.count == 0 {
            self.add("empty", LayerBlend::Normal, UVec2::ZERO, &Image::default())?;
        }
        let has_alpha = picture.pixels().iter().any(|pixel| pixel.a < 255);
        // A negative count says that the fourth channel is transparency.
        let (channels, count) =
            if has_alpha { (4_u16, -(self.count as i16)) } else { (3, self.count as i16) };
        let mut file = b"8BPS\0\x01\0\0\0\0\0\0".to_vec();
        file.extend(channels.to_be_bytes());
        file.extend([self.size.y, self.size.x].map(u32::to_be_bytes).as_flattened());
        file.extend(EIGHT_BIT_RGB.iter().chain(&NO_PALETTE_OR_RESOURCES));
        let layers = block(&[&count.to_be_bytes(), &self.records, &self.channels]);
        file.append(&mut block(&[&layers, &NO_GLOBAL_MASK]));

        // Readers expect the colours laid over white.
        let matted: Vec<Color> =
            picture.pixels().iter().map(|&pixel| Color { a: pixel.a, ..over(pixel, Color::WHITE) }).collect();
        let planes: Vec<Vec<u8>> = (0..channels.into()).map(|channel| plane(&matted, channel)).collect();
        file.append(&mut compressed(&planes.concat(), self.size.x));
        if file.len() > i32::MAX as usize {
            return Err(Error::invalid_argument("a PSD cannot be over 2 GiB"));
        }
        Ok(file)
    }

    fn push(&mut self, Layer { name, blend, corner, pixels, divider }: Layer<'_>) -> Result<()> {
        const OPAQUE_AND_SHOWN: [u8; 4] = [255, 0, 0, 0];
        const NO_MASK_OR_BLENDING_RANGES: [u8; 8] = [0; 8];
        self.count += 1;
        if self.count > MOST_LAYERS {
            return Err(Error::invalid_argument(format!("a PSD cannot have over {MOST_LAYERS} layers")));
        }
        let area = [corner.y, corner.x, corner.y + pixels.height(), corner.x + pixels.width()];
        self.records.extend(area.map(u32::to_be_bytes).as_flattened());
        self.records.extend((CHANNELS.len() as u16).to_be_bytes());
        for (channel, number) in CHANNELS.into_iter().enumerate() {
            let mut bytes = compressed(&plane(pixels.pixels(), channel), pixels.width());
            self.records.extend(number.to_be_bytes());
            self.records.extend((bytes.len() as u32).to_be_bytes());
            self.channels.append(&mut bytes);
        }
        let divider = divider.map(|kind| tagged(b"lsct", &[&kind.to_be_bytes(), b"8BIM", blend]));
        let extras = block(&[&NO_MASK_OR_BLENDING_RANGES, &names(name), &divider.unwrap_or_default()]);
        self.records.extend([b"8BIM", blend, &OPAQUE_AND_SHOWN, &extras].concat());
        Ok(())
    }
}

/// A document whose one layer is the picture.
pub(super) fn encode(picture: &Image) -> Result<Vec<u8>> {
    let mut encoder = PsdEncoder::new(UVec2::new(picture.width(), picture.height()))?;
    encoder.push(Layer { name: "picture", blend: b"norm", pixels: picture.clone(), ..Layer::default() })?;
    encoder.finish(picture)
}

/// The name in ASCII for old readers, and then in UTF-16.
fn names(name: &str) -> Vec<u8> {
    let ascii = name.chars().map(|letter| if letter.is_ascii() { letter as u8 } else { b'?' });
    let mut bytes: Vec<u8> = [0].into_iter().chain(ascii.take(u8::MAX.into())).collect();
    bytes[0] = (bytes.len() - 1) as u8;
    bytes.resize(bytes.len().next_multiple_of(4), 0);
    let units: Vec<u8> = name.encode_utf16().flat_map(u16::to_be_bytes).collect();
    [bytes, tagged(b"luni", &[&(units.len() as u32 / 2).to_be_bytes(), &units])].concat()
}

fn tagged(tag: &[u8; 4], parts: &[&[u8]]) -> Vec<u8> {
    [b"8BIM", tag, &block(parts)[..]].concat()
}

/// The parts, padded to a multiple of four bytes, after their length.
fn block(parts: &[&[u8]]) -> Vec<u8> {
    let length = parts.iter().map(|part| part.len()).sum::<usize>().next_multiple_of(4);
    let mut bytes = (length as u32).to_be_bytes().to_vec();
    parts.iter().for_each(|part| bytes.extend_from_slice(part));
    bytes.resize(4 + length, 0);
    bytes
}

fn plane(pixels: &[Color], channel: usize) -> Vec<u8> {
    pixels.iter().map(|pixel| pixel.to_array()[channel]).collect()
}

/// The length of each row, and then the rows in PackBits.
fn compressed(plane: &[u8], width: u32) -> Vec<u8> {
    if plane.is_empty() {
        return vec![0, 0];
    }
    let (mut lengths, mut rows) = (RUN_LENGTH_CODED.to_vec(), Vec::new());
    for row in plane.chunks(width as usize) {
        let start = rows.len();
        pack_bits(row, &mut rows);
        // Pillow takes every channel to have an even length.
        if row.as_ptr_range().end == plane.as_ptr_range().end && rows.len() % 2 == 1 {
            rows.truncate(start);
            pack_to_even_length(row, &mut rows);
        }
        lengths.extend(((rows.len() - start) as u16).to_be_bytes());
    }
    [lengths, rows].concat()
}

/// Stores the row as it is, in one packet more than it needs if that makes `packed` even.
fn pack_to_even_length(row: &[u8], packed: &mut Vec<u8>) {
    let (first, rest) = row.split_at(row.len().min(LONGEST_PACKET));
    let (odd, first) = first.split_at((packed.len() + row.len() + row.len().div_ceil(LONGEST_PACKET)) % 2);
    for packet in odd.chunks(1).chain([first]).chain(rest.chunks(LONGEST_PACKET)) {
        packed.push(packet.len() as u8 - 1);
        packed.extend_from_slice(packet);
    }
}

fn pack_bits(mut rest: &[u8], packed: &mut Vec<u8>) {
    while !rest.is_empty() {
        let next = &rest[..rest.len().min(LONGEST_PACKET)];
        let mut length = next.iter().take_while(|&&byte| byte == next[0]).count();
        if length >= 3 {
            packed.extend([(257 - length) as u8, next[0]]);
        } else {
            let repeats = |three: &[u8]| three[0] == three[1] && three[1] == three[2];
            length = next.windows(3).position(repeats).unwrap_or(next.len());
            packed.push(length as u8 - 1);
            packed.extend_from_slice(&next[..length]);
        }
        rest = &rest[length..];
    }
}
