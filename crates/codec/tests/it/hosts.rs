//! Decoding through a host's own decoder.

use marionet_codec::{DecodeOptions, Save, StillFormat, decode, decode_with};
use marionet_core::{ErrorKind, Image};

use crate::files::*;

const TURN_CLOCKWISE: &[u8] = b"MM\0*\0\0\0\x08\0\x01\x01\x12\0\x03\0\0\0\x01\0\x06\0\0";

fn turned_png() -> Vec<u8> {
    let mut file = Vec::new();
    let mut encoder = png::Encoder::new(&mut file, 7, 5);
    encoder.set_color(png::ColorType::Rgba);
    encoder.set_source_gamma(png::ScaledFloat::new(1.0));
    let mut writer = encoder.write_header().unwrap();
    writer.write_image_data(pattern().as_bytes()).unwrap();
    writer.write_chunk(png::chunk::ChunkType(*b"eXIf"), TURN_CLOCKWISE).unwrap();
    drop(writer);
    file
}

fn turned_webp() -> Vec<u8> {
    let picture = &pattern().encode(StillFormat::WebP).unwrap()[12..];
    let features = b"WEBPVP8X\x0A\0\0\0\x18\0\0\0\x06\0\0\x04\0\0";
    let body = [features, picture, b"EXIF", &words(&[TURN_CLOCKWISE.len() as u32]), TURN_CLOCKWISE].concat();
    [b"RIFF", &words(&[body.len() as u32])[..], &body].concat()
}

#[test]
fn a_host_never_sees_orientation_or_gamma_and_the_result_is_the_same() {
    let jpeg = pictures().into_iter().find(|(name, _)| name == "turned.jpg").unwrap().1;
    let mut upright = DecodeOptions::default();
    upright.obey_orientation = true;
    for file in [turned_png(), gzip(&turned_png()), turned_webp(), jpeg] {
        for (options, width) in [(&upright, 5), (&DecodeOptions::default(), 7)] {
            let mut was_asked = false;
            // As a browser does, this host turns whatever asks to be turned.
            let through_host = decode_with(&file, options, |shown, size| {
                was_asked = true;
                assert_eq!(size.to_array(), [7, 5]);
                assert!(!shown.windows(4).any(|tag| tag == b"gAMA"));
                Some(decode(shown, &upright).map(|file| file.into_image()))
            });
            let image = through_host.unwrap().into_image();
            assert_eq!((was_asked, image.width()), (true, width));
            assert_eq!(&image, decode(&file, options).unwrap().image());
        }
    }
}

#[test]
fn a_host_is_not_asked_for_what_is_over_a_limit() {
    let (mut few_pixels, mut little_memory) = (DecodeOptions::default(), DecodeOptions::default());
    few_pixels.limits.texture_pixels = 34;
    little_memory.limits.memory_bytes = 139;
    for options in [few_pixels, little_memory] {
        let refused = decode_with(&png(&pattern()), &options, |_, _| Some(Ok(Image::new(7, 5))));
        assert_eq!(refused.unwrap_err().kind(), ErrorKind::LimitExceeded);
    }
}

#[test]
fn a_host_is_not_asked_for_a_file_that_is_cut_short() {
    for (name, bytes) in pictures() {
        let whole = open(&bytes).into_image();
        for length in 0..bytes.len() {
            let cut = &bytes[..length];
            let is_asked =
                decode_with(cut, &DecodeOptions::default(), |_, _| Some(Ok(whole.clone()))).is_ok();
            let lacks_only_an_ending = name.ends_with(".png") && bytes.len() - length <= 16;
            assert!(!is_asked || lacks_only_an_ending || open(cut).image() == &whole, "{name} at {length}");
        }
    }
}
