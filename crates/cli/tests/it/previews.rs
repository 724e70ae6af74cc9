//! Lossy WebP, and GIFs of few colours.

use std::collections::HashSet;

use marionet::prelude::*;

use crate::studio::*;

/// Smooth, but with a grain that is costly to keep exactly. With `has_margin` its left 8 columns are clear.
fn painting(has_margin: bool) -> Image {
    Image::from_fn(64, 48, |x, y| {
        let grain = |channel: u32| ((x * 64 + y) * 3 + channel).pow(2).wrapping_mul(2_654_435_761) >> 29;
        let color = Color::rgb((3 * x + grain(0)) as u8, (4 * y + grain(1)) as u8, 128 + grain(2) as u8);
        if has_margin && x < 8 { Color::TRANSPARENT } else { color }
    })
}

#[test]
fn a_gif_shows_as_many_colours_as_are_asked_for() {
    let studio = Studio::new();
    for (has_margin, colors) in [(false, 2), (true, 2), (false, 16), (true, 16)] {
        painting(has_margin).save(studio.path("art.png")).unwrap();
        assert_eq!(studio.run(0, &format!("render art.png --colors {colors} -o a.gif")), "");
        let shown = studio.picture("a.gif");
        assert_eq!(shown.pixels().iter().collect::<HashSet<_>>().len(), colors);
        assert_eq!(shown.pixel(0, 0).unwrap().a == 0, has_margin);
    }
    studio.run(0, "render hero.json --animation slide --colors 3 -o exact.gif");
    assert_eq!([RED, GREEN].map(|color| count(&studio.picture("exact.gif"), color)), [64, 16]);
    studio.run(2, "render art.png --colors 1 -o a.gif");
}

#[cfg(not(feature = "encoders"))]
#[test]
fn without_encoders_a_quality_leaves_webp_exact_and_says_so() {
    let studio = Studio::new();
    studio.run(0, "demo --files art");
    assert!(studio.run(0, "render art/props.png --still --quality 10 -o a.webp").contains("`encoders`"));
    studio.run(0, "render art/props.png --still -o b.webp");
    assert_eq!(studio.picture("a.webp"), studio.picture("b.webp"));
}

#[cfg(feature = "encoders")]
#[test]
fn a_quality_makes_webp_small_and_keeps_alpha() {
    let studio = Studio::new();
    painting(true).save(studio.path("art.png")).unwrap();
    let bytes = |name| std::fs::metadata(studio.path(name)).unwrap().len();
    studio.run(0, "render art.png --still -o exact.webp");
    for (words, name) in
        [("--still -o a.webp", "a.webp"), ("-o f%d.webp", "f0.webp"), ("-o b.webp", "b.webp")]
    {
        assert_eq!(studio.run(0, &format!("render art.png --quality 70 {words}")), "");
        assert!(bytes(name) < bytes("exact.webp") / 2, "{name}");
        let (shown, exact) = (studio.picture(name), painting(true));
        for (place, (&shown, &exact)) in shown.pixels().iter().zip(exact.pixels()).enumerate() {
            assert!(
                shown.a == exact.a && (exact.a == 0 || difference(shown, exact) <= 20),
                "{name}: {place} {shown:?}"
            );
        }
    }
}

#[cfg(feature = "encoders")]
#[test]
fn a_lossy_clip_plays_back_as_its_frames_and_leaves_no_trail() {
    let studio = Studio::new();
    for background in ["transparent", "blue"] {
        let clip = format!("render hero.json --animation slide --fps 4 --scale 4 --background {background}");
        studio.run(0, &format!("{clip} --quality 90 -o a.webp"));
        studio.run(0, &format!("{clip} -o %d.png"));
        let file = std::io::Cursor::new(std::fs::read(studio.path("a.webp")).unwrap());
        let mut decoder = image_webp::WebPDecoder::new(file).unwrap();
        assert_eq!(decoder.num_frames(), 4);
        for number in 0..4 {
            let mut bytes = vec![0; decoder.output_buffer_size().unwrap()];
            assert_eq!(decoder.read_frame(&mut bytes).unwrap(), 250);
            let exact = studio.picture(&format!("{number}.png"));
            let shown = Image::from_rgba(exact.width(), exact.height(), bytes).unwrap();
            for (x, y) in (0..exact.height()).flat_map(|y| (0..exact.width()).map(move |x| (x, y))) {
                let [shown, wanted] = [&shown, &exact].map(|image| image.pixel(x, y).unwrap());
                assert!(shown.a.abs_diff(wanted.a) <= 1, "{background} {number}: {x}, {y}");
                // Colours mix where they meet.
                let around =
                    exact.crop(marionet::PixelRect::new(x.saturating_sub(3), y.saturating_sub(3), 7, 7));
                let is_flat = wanted.a > 0 && count(&around, wanted) == 49;
                assert!(!is_flat || difference(shown, wanted) <= 16, "{background} {number}: {x}, {y}");
            }
        }
    }
}
