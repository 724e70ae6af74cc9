//! Builders of small files, and helpers that all tests use.

use std::io::Write;

use flate2::Compression;
use marionet_codec::{DecodeOptions, Save, StillFormat, TextureFile, decode};
use marionet_core::{Color, Error, Image};

pub(crate) const GL_ETC1: u32 = 0x8D64;
pub(crate) const RGBA8888: u64 = u64::from_le_bytes(*b"rgba\x08\x08\x08\x08");

pub(crate) fn open(bytes: &[u8]) -> TextureFile {
    decode(bytes, &DecodeOptions::default()).unwrap()
}

pub(crate) fn refusal(bytes: &[u8]) -> Error {
    decode(bytes, &DecodeOptions::default()).unwrap_err()
}

pub(crate) fn noise(length: usize, mut state: u64) -> Vec<u8> {
    let next = || {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (state >> 56) as u8
    };
    std::iter::repeat_with(next).take(length).collect()
}

/// The files of `tests/pictures`, which Pillow wrote from [`pattern`]. `rgb` ones have no alpha.
pub(crate) fn pictures() -> Vec<(String, Vec<u8>)> {
    let entries = std::fs::read_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/tests/pictures"))
        .unwrap()
        .map(Result::unwrap);
    let mut files: Vec<_> = entries
        .map(|entry| (entry.file_name().into_string().unwrap(), std::fs::read(entry.path()).unwrap()))
        .collect();
    files.sort();
    files
}

pub(crate) fn pattern() -> Image {
    Image::from_fn(7, 5, |x, y| {
        [x / 2 * 60, y * 50, 200 - x / 2 * 20, 255 - y * 40].map(|value| value as u8).into()
    })
}

pub(crate) fn largest_difference(a: &Image, b: &Image) -> u8 {
    assert_eq!((a.width(), a.height()), (b.width(), b.height()));
    a.as_bytes().iter().zip(b.as_bytes()).map(|(a, b)| a.abs_diff(*b)).max().unwrap()
}

pub(crate) fn png(image: &Image) -> Vec<u8> {
    image.encode(StillFormat::Png).unwrap()
}

/// One row of pixels of any colour type.
pub(crate) fn png_row(
    color: png::ColorType,
    depth: png::BitDepth,
    clear: Option<&[u8]>,
    row: &[u8],
) -> Vec<u8> {
    let mut bytes = Vec::new();
    let width = row.len() * 8 / (color.samples() * depth as usize);
    let mut encoder = png::Encoder::new(&mut bytes, width as u32, 1);
    encoder.set_color(color);
    encoder.set_depth(depth);
    if let Some(clear) = clear {
        encoder.set_trns(clear);
    }
    encoder.write_header().unwrap().write_image_data(row).unwrap();
    bytes
}

pub(crate) fn words(words: &[u32]) -> Vec<u8> {
    words.iter().flat_map(|word| word.to_le_bytes()).collect()
}

pub(crate) fn pvr2(format: u32, [width, height]: [u32; 2], data: &[u8]) -> Vec<u8> {
    let tag = u32::from_le_bytes(*b"PVR!");
    [&words(&[52, height, width, 0, format, data.len() as u32, 0, 0, 0, 0, 0, tag, 1]), data].concat()
}

pub(crate) fn pvr3(format: u64, flags: u32, [width, height]: [u32; 2], levels: u32, data: &[u8]) -> Vec<u8> {
    let header =
        words(&[flags, format as u32, (format >> 32) as u32, 0, 0, height, width, 1, 1, 1, levels, 3]);
    [b"PVR\x03", &header[..], b"abc", data].concat()
}

pub(crate) fn pkm(version: &str, kind: u16, [width, height]: [u16; 2], data: &[u8]) -> Vec<u8> {
    let fields =
        [kind, width.next_multiple_of(4), height.next_multiple_of(4), width, height].map(u16::to_be_bytes);
    [b"PKM ", version.as_bytes(), fields.as_flattened(), data].concat()
}

/// `format` is OpenGL's data type, format and internal format.
pub(crate) fn ktx(format: [u32; 3], [width, height]: [u32; 2], levels: &[&[u8]]) -> Vec<u8> {
    let header = [
        0x0403_0201,
        format[0],
        1,
        format[1],
        format[2],
        0,
        width,
        height,
        0,
        0,
        1,
        levels.len() as u32,
        4,
        0,
    ];
    let levels = levels.iter().flat_map(|level| [&words(&[level.len() as u32]), *level].concat());
    b"\xABKTX 11\xBB\r\n\x1A\n".iter().copied().chain(words(&header)).chain(levels).collect()
}

pub(crate) fn ktx2(format: u32, [width, height]: [u32; 2], premultiplied: bool, data: &[u8]) -> Vec<u8> {
    let length = data.len() as u32;
    let header = words(&[
        format, 1, width, height, 0, 0, 1, 1, 0, 104, 16, 0, 0, 0, 0, 0, 0, 120, 0, length, 0, length, 0,
    ]);
    let descriptor = words(&[16, 0, 0, u32::from(premultiplied) << 24]);
    [b"\xABKTX 20\xBB\r\n\x1A\n", &header[..], &descriptor, data].concat()
}

pub(crate) fn astc(block: [u8; 2], size: [u32; 2], data: &[u8]) -> Vec<u8> {
    let sides = [size[0], size[1], 1].map(|side| side.to_le_bytes()[..3].to_vec()).concat();
    [&[0x13, 0xAB, 0xA1, 0x5C, block[0], block[1], 1], &sides[..], data].concat()
}

pub(crate) fn dds(tag: &[u8; 4], [width, height]: [u32; 2], levels: u32, data: &[u8]) -> Vec<u8> {
    let mut header = [0; 31];
    (header[0], header[2], header[3], header[6]) = (124, height, width, levels);
    (header[19], header[20]) = (4, u32::from_le_bytes(*tag));
    [b"DDS ", &words(&header)[..], data].concat()
}

pub(crate) fn cmip(levels: &[Vec<u8>]) -> Vec<u8> {
    let lengths: Vec<u32> = levels.iter().map(|level| level.len() as u32).collect();
    [&b"CMIP"[..], &words(&[levels.len() as u32]), &words(&lengths), &levels.concat()].concat()
}

/// An ETC1 block of one colour: each of the four-bit channels times 17, plus 2.
pub(crate) fn flat_etc1([r, g, b]: [u8; 3]) -> [u8; 8] {
    [r * 17, g * 17, b * 17, 0, 0, 0, 0, 0]
}

pub(crate) fn gzip(content: &[u8]) -> Vec<u8> {
    let builder = flate2::GzBuilder::new().filename("a.pvr").comment("note").extra([1, 0, 3]);
    let mut encoder = builder.write(Vec::new(), Compression::fast());
    encoder.write_all(content).unwrap();
    encoder.finish().unwrap()
}

pub(crate) fn ccz(content: &[u8]) -> Vec<u8> {
    let header = [&b"CCZ!\0\0\0\x02\0\0\0\0"[..], &(content.len() as u32).to_be_bytes()].concat();
    let mut encoder = flate2::write::ZlibEncoder::new(header, Compression::fast());
    encoder.write_all(content).unwrap();
    encoder.finish().unwrap()
}

pub(crate) fn row_of(colors: &[Color]) -> Image {
    Image::from_fn(colors.len() as u32, 1, |x, _| colors[x as usize])
}

pub(crate) fn crc32(bytes: &[u8]) -> u32 {
    let mut checksum = flate2::Crc::new();
    checksum.update(bytes);
    checksum.sum()
}
