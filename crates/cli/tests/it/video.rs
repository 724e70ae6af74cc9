//! Video, played back by `ffmpeg`, and what comes of an `ffmpeg` that is absent or goes wrong.

use std::fs;
use std::process::Command;

use marionet::prelude::*;

use crate::studio::*;

const SLIDE: &str = "hero.json --animation slide --fps 4 --scale 4 --margin 8";

/// CI sets `MARIONET_REQUIRE_FFMPEG`, so that nothing is skipped there.
fn has_ffmpeg() -> bool {
    let found = Command::new("ffmpeg").arg("-version").output().is_ok();
    if !found {
        assert!(std::env::var_os("MARIONET_REQUIRE_FFMPEG").is_none(), "there is no ffmpeg");
        eprintln!("SKIPPED: there is no ffmpeg");
    }
    found
}

/// The frames, and what `ffmpeg` says of the file.
fn play(studio: &Studio, name: &str, (width, height): (u32, u32)) -> (Vec<Image>, String) {
    let mut command = Command::new("ffmpeg");
    // Its own VP9 decoder passes over alpha.
    command.args(if name.ends_with(".webm") { &["-c:v", "libvpx-vp9"][..] } else { &[] });
    let raw = "-sws_flags accurate_rnd+full_chroma_int -f rawvideo -pix_fmt rgba -".split(' ');
    let played = command.arg("-i").arg(studio.path(name)).args(raw).output().unwrap();
    let frames = played.stdout.chunks((width * height * 4) as usize);
    let frames = frames.map(|bytes| Image::from_rgba(width, height, bytes.into()).unwrap());
    (frames.collect(), String::from_utf8_lossy(&played.stderr).into())
}

#[test]
fn each_video_has_the_frames_colours_and_alpha_of_the_stills() {
    if !has_ffmpeg() {
        return;
    }
    let studio = Studio::new();
    for (name, sides, clear) in [("a.mp4", (130, 66), 255), ("a.webm", (129, 65), 0), ("a.mov", (129, 65), 0)]
    {
        let said = studio.output(&format!("render {SLIDE} --size 129x65 -o {name}"));
        assert_eq!(said.trim(), format!("wrote {name} ({}×{})", sides.0, sides.1));
        let (frames, about) = play(&studio, name, sides);
        assert_eq!(frames.len(), 4, "{name}");
        assert!(about.contains("Duration: 00:00:01.00") && about.contains("bt709"), "{about}");
        for (number, frame) in (0..).zip(&frames) {
            let at = |x: u32, y| frame.pixel(x + 20 * number, y).unwrap();
            assert!(difference(at(24, 40), RED) <= 5, "{name}: {:?}", at(24, 40));
            assert!(difference(at(24, 16), GREEN) <= 5, "{name}: {:?}", at(24, 16));
            let corner = frame.pixel(sides.0 - 1, sides.1 - 1).unwrap();
            assert!(
                corner.a.abs_diff(clear) <= 1 && corner.r >= clear.saturating_sub(3),
                "{name}: {corner:?}"
            );
            // The body's left column, which shares its colour with a clear one.
            assert!(clear > 0 || at(9, 40).r > 240, "{name} has a dark rim: {:?}", at(9, 40));
        }
    }
}

#[cfg(unix)]
#[test]
fn a_video_s_name_is_neither_an_option_nor_a_protocol() {
    if !has_ffmpeg() {
        return;
    }
    let studio = Studio::new();
    for name in ["-y.mp4", "pipe:1.mp4"] {
        studio.run(0, &format!("render {SLIDE} --output={name}"));
        assert_eq!(&fs::read(studio.path(name)).unwrap()[4..8], b"ftyp", "{name}");
    }
}

/// A studio with the folders `bin`, `out` and `tmp`. `bin/ffmpeg` is this shell script.
#[cfg(target_os = "linux")]
fn with_stand_in(script: &str) -> Studio {
    let studio = Studio::new();
    ["bin", "out", "tmp"].iter().for_each(|folder| fs::create_dir(studio.path(folder)).unwrap());
    studio.write("out/a.mp4", "old");
    studio.write("script", &format!("#!/bin/sh\nfor last; do :; done\nvideo=${{last#file:}}\n{script}\n"));
    // A program that this process had open for writing could be busy in another test's child.
    studio.run_after("install script bin/ffmpeg", 0, "--version");
    studio
}

#[cfg(target_os = "linux")]
#[test]
fn an_encoder_that_fails_or_is_stopped_leaves_nothing() {
    for (script, status, advice) in [
        ("echo 'Unknown encoder' >&2; exit 8", 1, "with libx264"),
        ("cat > \"$video\"; echo 'disk on fire' >&2; exit 1", 1, "disk on fire"),
        ("cat > /dev/null", 1, "did not finish"),
        ("echo half > \"$video\"; kill -KILL $$", 1, "SIGKILL"),
        ("echo half > \"$video\"; kill -TERM $PPID; exec sleep 600", 130, ""),
    ] {
        let studio = with_stand_in(script);
        let setup = "export PATH=\"$PWD/bin:$PATH\" TMPDIR=\"$PWD/tmp\"";
        let said = studio.run_after(setup, status, &format!("render {SLIDE} -o out/a.mp4"));
        assert!(said.contains(advice) && (status == 130 || said.contains("out/a.mp4")), "{script}: {said}");
        assert_eq!((studio.list("out"), studio.list("tmp").len()), (vec!["a.mp4".into()], 0), "{script}");
        assert_eq!(fs::read(studio.path("out/a.mp4")).unwrap(), b"old");
    }
}

#[cfg(target_os = "linux")]
#[test]
fn without_ffmpeg_it_says_once_how_to_get_it() {
    let studio = Studio::new();
    let before = studio.list("");
    for words in ["--animation slide -o a.webm", "--all-animations --format mov -o out/"] {
        let said = studio.run_after("export PATH=\"$PWD\"", 1, &format!("render hero.json {words}"));
        assert_eq!(said.matches("apt install ffmpeg").count(), 1, "{said}");
    }
    assert_eq!(studio.list(""), before);
}
