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
