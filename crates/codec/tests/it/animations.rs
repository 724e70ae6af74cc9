//! Each animation format, played back by the `gif`, `png` and `image-webp` decoders.

use std::io::Cursor;

use glam::UVec2;
use marionet_codec::AnimationFormat::{self, Apng, Gif, WebP};
use marionet_codec::{AnimationEncoder, Timing};
use marionet_core::{Color, ErrorKind, Image};

use crate::files::{largest_difference, noise};

const FORMATS: [AnimationFormat; 3] = [Gif, WebP, Apng];

#[derive(Default)]
struct Played {
    frames: Vec<Image>,
    seconds: Vec<f64>,
    /// 0 is for ever.
    plays: u32,
}

fn encode_in_batches(
    format: AnimationFormat,
    frames: &[Image],
    fps: f64,
    plays: u16,
    batch: usize,
) -> Vec<u8> {
    let timing = Timing::new(frames.len() as f64 / fps, fps, plays).unwrap();
    let size = UVec2::new(frames[0].width(), frames[0].height());
    let mut encoder =
        AnimationEncoder::new(Cursor::new(Vec::new()), format, size, timing, Default::default()).unwrap();
    encoder.survey(frames);
    frames.chunks(batch).for_each(|batch| encoder.push(batch.to_vec()).unwrap());
    encoder.finish().unwrap().into_inner()
}

fn encode(format: AnimationFormat, frames: &[Image]) -> Vec<u8> {
    encode_in_batches(format, frames, 30.0, 0, 3)
}

fn play(format: AnimationFormat, file: &[u8]) -> Played {
    match format {
        Gif => play_gif(file),
        WebP => play_webp(file),
        _ => play_apng(file),
    }
}

/// With `over`, clear pixels leave the screen as it is. The encoders blend no other alpha.
fn paste(screen: &mut Image, [left, top, width]: [u32; 3], bytes: &[u8], over: bool) {
    for (index, &pixel) in (0..).zip(bytes.as_chunks::<4>().0) {
        assert!(!over || matches!(pixel[3], 0 | 255));
        if !over || pixel[3] != 0 {
            screen.row_mut(top + index / width)[(left + index % width) as usize] = pixel.into();
        }
    }
}

fn play_gif(file: &[u8]) -> Played {
    let mut options = gif::DecodeOptions::new();
    options.set_color_output(gif::ColorOutput::RGBA);
    options.check_frame_consistency(true);
    let mut decoder = options.read_info(file).unwrap();
    let (mut screen, mut played) =
        (Image::new(decoder.width().into(), decoder.height().into()), Played::default());
    while let Some(frame) = decoder.read_next_frame().unwrap() {
        let place = [frame.left, frame.top, frame.width].map(u32::from);
        paste(&mut screen, place, &frame.buffer, true);
        played.frames.push(screen.clone());
        played.seconds.push(f64::from(frame.delay) / 100.0);
        if frame.dispose == gif::DisposalMethod::Background {
            paste(&mut screen, place, &vec![0; frame.buffer.len()], false);
        }
    }
    // Not every viewer clears its screen when the loop starts again.
    assert!(
        screen
            .pixels()
            .iter()
            .zip(played.frames[0].pixels())
            .all(|(left, first)| left.a == 0 || first.a == 255)
    );
    played.plays =
        if let gif::Repeat::Finite(repeats) = decoder.repeat() { u32::from(repeats) + 1 } else { 0 };
    played
}

fn play_apng(file: &[u8]) -> Played {
    let mut reader = png::Decoder::new(Cursor::new(file)).read_info().unwrap();
    let animation = reader.info().animation_control.unwrap();
    let mut screen = Image::new(reader.info().width, reader.info().height);
    let mut played = Played { plays: animation.num_plays, ..Played::default() };
    let mut buffer = vec![0; reader.output_buffer_size().unwrap()];
    for _ in 0..animation.num_frames {
        let length = reader.next_frame(&mut buffer).unwrap().buffer_size();
        let frame = reader.info().frame_control.unwrap();
        assert_eq!(frame.dispose_op, png::DisposeOp::None);
        paste(
            &mut screen,
            [frame.x_offset, frame.y_offset, frame.width],
            &buffer[..length],
            frame.blend_op == png::BlendOp::Over,
        );
        played.frames.push(screen.clone());
        played.seconds.push(f64::from(frame.delay_num) / f64::from(frame.delay_den));
    }
    reader.finish().unwrap();
    played
}

fn play_webp(file: &[u8]) -> Played {
    assert_eq!(u32::from_le_bytes(file[4..8].try_into().unwrap()) as usize, file.len() - 8);
    let mut decoder = image_webp::WebPDecoder::new(Cursor::new(file)).unwrap();
    let plays =
        if let image_webp::LoopCount::Times(plays) = decoder.loop_count() { plays.get().into() } else { 0 };
    let (mut played, (width, height)) = (Played { plays, ..Played::default() }, decoder.dimensions());
    for _ in 0..decoder.num_frames() {
        let mut bytes = vec![0; decoder.output_buffer_size().unwrap()];
        played.seconds.push(f64::from(decoder.read_frame(&mut bytes).unwrap()) / 1000.0);
        played.frames.push(Image::from_rgba(width, height, bytes).unwrap());
    }
    played
}

/// A square that crosses `background`, rests, and is gone for one frame.
fn crossing(background: &Image, color: Color) -> Vec<Image> {
    let frame = |left: u32| {
        let inside = |x: u32, y| (left..left + 5).contains(&x) && (3..8).contains(&y);
        Image::from_fn(background.width(), background.height(), |x, y| {
            if inside(x, y) { color } else { background.row(y)[x as usize] }
        })
    };
    [1, 4, 4, 4, 17, 999, 9, 27].map(frame).into()
}

fn speckled(levels: u8) -> Image {
    let speckles = noise(64 * 48 * 3, 2);
    Image::from_fn(64, 48, |x, y| {
        speckles.as_chunks::<3>().0[(y * 64 + x) as usize].map(|byte| byte % levels * (255 / levels)).into()
    })
}

#[test]
fn every_frame_comes_back_and_nothing_trails() {
    for background in [Image::new(33, 11), Image::filled(33, 11, Color::WHITE), speckled(6)] {
        let frames = crossing(&background, Color::rgb(250, 40, 3));
        for format in FORMATS {
            assert!(play(format, &encode(format, &frames)).frames == frames, "{format:?} on {background:?}");
        }
    }
}

#[test]
fn translucency_is_kept_or_else_rounded_without_darkening() {
    for (alpha, in_gif) in [(100, Color::TRANSPARENT), (150, Color::rgb(250, 40, 3))] {
        let frames = crossing(&Image::new(33, 11), Color::rgba(250, 40, 3, alpha));
        assert!(play(WebP, &encode(WebP, &frames)).frames == frames);
        assert!(play(Apng, &encode(Apng, &frames)).frames == frames);
        assert!(play(Gif, &encode(Gif, &frames)).frames == crossing(&Image::new(33, 11), in_gif));
    }
}

#[test]
fn delays_add_up_and_plays_are_counted() {
    for (format, tick) in [(Gif, 0.01), (WebP, 0.001), (Apng, 0.001)] {
        for (fps, plays) in [(30.0, 0), (24.0, 1), (29.97, 3), (0.5, 2)] {
            let played = play(format, &encode_in_batches(format, &vec![Image::new(2, 2); 60], fps, plays, 7));
            assert_eq!((played.frames.len(), played.plays), (60, plays.into()));
            for count in 1..=60 {
                let drift = played.seconds[..count].iter().sum::<f64>() - count as f64 / fps;
                assert!(drift.abs() <= tick / 2.0 + 1e-9, "{format:?} at {fps}");
            }
        }
    }
}

#[test]
fn delays_are_whole_milliseconds_that_no_browser_slows() {
    for format in FORMATS {
        for fps in [30.0, 49.0, format.fastest_fps()] {
            let played = play(format, &encode_in_batches(format, &vec![Image::new(2, 2); 90], fps, 0, 7));
            for milliseconds in played.seconds.iter().map(|seconds| seconds * 1000.0) {
                assert!((milliseconds - milliseconds.round()).abs() < 1e-9, "{format:?} at {fps}");
                assert!(milliseconds > 10.5, "{format:?} at {fps}");
            }
        }
    }
}

#[test]
fn only_changes_are_stored_and_batches_do_not_matter() {
    let frames = crossing(&speckled(6), Color::WHITE);
    for format in FORMATS {
        assert!(encode(format, &frames).len() < encode(format, &frames[..1]).len() * 3 / 2, "{format:?}");
        assert_eq!(
            encode_in_batches(format, &frames, 30.0, 0, 1),
            encode_in_batches(format, &frames, 30.0, 0, 8)
        );
    }
}

#[test]
fn a_gif_of_many_colours_is_close_still_and_exact_where_flat() {
    let flat = Color::rgb(37, 91, 203);
    let background =
        Image::from_fn(96, 96, |x, y| if y < 16 { flat } else { Color::rgb(x as u8 * 2, y as u8 * 2, 90) });
    let played = play(Gif, &encode(Gif, &crossing(&background, Color::rgb(255, 0, 255)))).frames;
    assert_eq!(played[0].pixel(2, 4), Some(Color::rgb(255, 0, 255)));
    assert!(played[5].pixels()[..96 * 16].iter().all(|&pixel| pixel == flat));
    assert!(played.iter().all(|frame| frame.pixels()[96 * 8..] == played[0].pixels()[96 * 8..]));
    assert!(largest_difference(&played[5], &background) <= 16);
    let blurred = |image| marionet_codec::downscale(image, 4);
    assert!(largest_difference(&blurred(&played[5]), &blurred(&background)) <= 5);
}

#[test]
fn wrong_frames_and_rates_are_errors() {
    let timing = Timing::new(1.0, 2.0, 0).unwrap();
    let mut encoder =
        AnimationEncoder::new(Cursor::new(Vec::new()), Apng, UVec2::ONE, timing, Default::default()).unwrap();
    assert_eq!(encoder.push(vec![Image::new(2, 1)]).unwrap_err().kind(), ErrorKind::InvalidArgument);
    assert_eq!(encoder.finish().unwrap_err().message(), "the animation has 0 of its 2 frames");
    for (seconds, fps) in [(1.0, 0.0), (1.0, f64::NAN), (-1.0, 30.0), (f64::INFINITY, 30.0)] {
        assert!(Timing::new(seconds, fps, 0).is_err());
    }
}
