//! Ordinary picture files.

use marionet_codec::{DecodeOptions, decode, read_header, sniff};
use marionet_core::{Color, Image};
use png::{BitDepth, ColorType};

use crate::files::*;

fn upright() -> DecodeOptions {
    let mut options = DecodeOptions::default();
    options.obey_orientation = true;
    options
}

fn opaque_pattern() -> Image {
    Image::from_fn(7, 5, |x, y| Color { a: 255, ..pattern().row(y)[x as usize] })
}

#[test]
fn files_from_another_program_give_its_pixels() {
    assert_eq!(pictures().len(), 14);
    for (name, bytes) in pictures() {
        let (expected, tolerance) = match name.as_str() {
            "lossy.webp" => (pattern(), 40),
            "turned.jpg" => (opaque_pattern(), 4),
            name if name.starts_with("rgba") => (pattern(), 0),
            _ => (opaque_pattern(), 0),
        };
        assert!(largest_difference(open(&bytes).image(), &expected) <= tolerance, "{name}");
        assert_eq!(
            read_header(&bytes, &DecodeOptions::default()).unwrap().size().to_array(),
            [7, 5],
            "{name}"
        );
    }
}

#[test]
fn a_photo_is_turned_only_on_request() {
    let (_, photo) = pictures().into_iter().find(|(name, _)| name == "turned.jpg").unwrap();
    let clockwise = Image::from_fn(5, 7, |x, y| opaque_pattern().row(4 - x)[y as usize]);
    assert!(largest_difference(decode(&photo, &upright()).unwrap().image(), &clockwise) <= 4);
    assert_eq!(read_header(&photo, &upright()).unwrap().size().to_array(), [5, 7]);
}

#[test]
fn all_eight_orientations_are_obeyed() {
    let expected = [b"abcd", b"badc", b"dcba", b"cdab", b"acbd", b"cadb", b"dbca", b"bdac"];
    for (orientation, expected) in (1..).zip(expected) {
        let mut file = Vec::new();
        let mut writer = png::Encoder::new(&mut file, 2, 2).write_header().unwrap();
        let exif = [b"MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0", &[orientation, 0, 0][..]].concat();
        writer.write_chunk(png::chunk::ChunkType(*b"eXIf"), &exif).unwrap();
        writer.write_image_data(b"abcd").unwrap();
        drop(writer);
        let greys: Vec<u8> =
            decode(&file, &upright()).unwrap().image().pixels().iter().map(|pixel| pixel.r).collect();
        assert_eq!(greys, expected, "{orientation}");
    }
}

#[test]
fn png_samples_of_any_depth_become_bytes() {
    let pixels = |file: Vec<u8>| open(&file).into_image().into_bytes();
    assert_eq!(
        pixels(png_row(ColorType::Rgb, BitDepth::Sixteen, None, &[1, 255, 2, 255, 3, 255])),
        [1, 2, 3, 255]
    );
    let keyed = png_row(ColorType::Grayscale, BitDepth::Four, Some(&[0, 2]), &[0x12]);
    assert_eq!(pixels(keyed), [17, 17, 17, 255, 34, 34, 34, 0]);
}

#[test]
fn other_files_are_not_taken_for_pictures() {
    let texts: [&[u8]; 5] = [
        b"",
        b"{\"frames\": {}, \"meta\": {}}",
        b"\nhero.png\nsize: 64,64\n",
        b"BMX rider.png\nsize: 1,1",
        &[0; 64],
    ];
    for bytes in texts {
        assert_eq!(sniff(bytes), None);
    }
    assert_eq!(refusal(b"").message(), "the file is empty");
    assert!(refusal(b"version https://git-lfs.github.com/spec/v1\n").message().contains("Git LFS"));
}

#[test]
fn a_tga_keeps_its_alpha_however_its_header_counts_the_bits() {
    let pixels = |kind: &[u8; 7], depth: u8, alpha_bits: u8, body: &[u8]| {
        let file = [&[1], &kind[..], &[0, 0, 0, 0, 2, 0, 1, 0, depth, alpha_bits], b"n", body].concat();
        open(&file).into_image().into_bytes()
    };
    let (color, red_then_clear_blue) = (&[0, 2, 0, 0, 0, 0, 0], [0, 0xFC, 0x1F, 0]);
    assert_eq!(pixels(color, 16, 1, &red_then_clear_blue), [255, 0, 0, 255, 0, 0, 255, 0]);
    assert_eq!(pixels(color, 16, 0, &red_then_clear_blue), [255, 0, 0, 255, 0, 0, 255, 255]);
    let indexed = [&red_then_clear_blue[..], &[1, 0]].concat();
    assert_eq!(pixels(&[1, 1, 0, 0, 2, 0, 16], 8, 1, &indexed), [0, 0, 255, 0, 255, 0, 0, 255]);
    assert_eq!(pixels(color, 24, 8, &[1, 2, 3, 4, 5, 6]), [3, 2, 1, 255, 6, 5, 4, 255]);
    assert_eq!(pixels(color, 32, 0, &[1, 2, 3, 4, 5, 6, 7, 8]), [3, 2, 1, 4, 7, 6, 5, 8]);
    assert_eq!(pixels(&[0, 3, 0, 0, 0, 0, 0], 16, 0, &[1, 2, 3, 4]), [1, 1, 1, 2, 3, 3, 3, 4]);
}

/// A big-endian TIFF of 2×1 pixels with these tags besides.
fn tiff(tags: &[(u16, u16)], samples: &[u8]) -> Vec<u8> {
    let mut tags = [tags, &[(256, 2), (257, 1), (273, 8), (279, samples.len() as u16)]].concat();
    tags.sort_unstable();
    let entries = tags.iter().flat_map(|&(tag, value)| [tag, 3, 0, 1, value, 0]);
    let directory = [tags.len() as u16].into_iter().chain(entries).chain([0, 0]).flat_map(u16::to_be_bytes);
    [b"MM\0*\0\0\0", &[8 + samples.len() as u8][..], samples].concat().into_iter().chain(directory).collect()
}

#[test]
fn a_tiff_is_read_as_its_tags_say() {
    let pixels = |tags: &[_], samples: &[u8]| open(&tiff(tags, samples)).into_image().into_bytes();
    assert_eq!(pixels(&[(258, 4), (262, 0)], &[0x1F]), [238, 238, 238, 255, 0, 0, 0, 255]);
    assert_eq!(pixels(&[(258, 8), (262, 1), (277, 2)], &[1, 2, 3, 4]), [1, 1, 1, 2, 3, 3, 3, 4]);
    assert_eq!(pixels(&[(258, 16), (262, 1), (274, 2)], &[9, 9, 7, 7]), [7, 7, 7, 255, 9, 9, 9, 255]);
    let premultiplied = tiff(&[(258, 8), (262, 2), (277, 4), (338, 1)], &[9; 8]);
    assert_eq!(open(&premultiplied).header().premultiplied(), Some(true));
    let cmyk = tiff(&[(258, 8), (262, 5), (277, 4)], &[9; 8]);
    assert_eq!(refusal(&cmyk).message(), "a TIFF with CMYK, YCbCr or Lab colour is not supported");
}
