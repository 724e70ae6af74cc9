//! A full disk, a closed pipe and Ctrl-C leave no damaged file.

use std::fs;
use std::process::{Command, Stdio};
use std::time::Duration;

use marionet::prelude::*;

use crate::studio::Studio;

/// Writes fail past 512 bytes of a file, as they do on a disk that fills up.
const SMALL_DISK: &str = "trap '' XFSZ && ulimit -f 1";

fn program(studio: &Studio, words: &str) -> Command {
    let mut command = Command::new(env!("CARGO_BIN_EXE_marionet"));
    command.current_dir(studio.path("")).args(words.split(' ')).stderr(Stdio::piped());
    command
}

#[test]
fn a_full_disk_keeps_the_old_file_and_leaves_no_other() {
    let studio = Studio::new();
    let noise = |x: u32, y: u32| Color::rgb((x * x * 37 + y * 91) as u8, (y * y * x) as u8, (x ^ y) as u8);
    Image::from_fn(64, 64, noise).save(studio.path("noise.png")).unwrap();
    studio.write("noise.atlas", "noise.png\ndot\nbounds:0,0,1,1\nall\nbounds:0,0,64,64\n");
    for (at, (words, name)) in [
        ("render noise.png -o OUT/a.png", "a.png"),
        ("render noise.png -o OUT/a.gif", "a.gif"),
        ("render noise.png -o OUT/a.webp", "a.webp"),
        ("render noise.png -o OUT/a.apng", "a.apng"),
        ("render noise.png -o OUT/%d.png", "0.png"),
        ("trace noise.png -o OUT/a.png", "a.png"),
        ("unpack noise.atlas -o OUT", "all.png"),
        ("pack noise.png -o OUT/a.plist", "a.png"),
        // Its page fits on the disk, and its plist does not.
        ("pack blue.png -o OUT/a.plist", "a.plist"),
    ]
    .into_iter()
    .enumerate()
    {
        let (folder, old) = (format!("out{at}"), format!("out{at}/{name}"));
        fs::create_dir(studio.path(&folder)).unwrap();
        if words.starts_with("pack") {
            studio.run(0, &format!("pack hero.png -o {folder}/a.plist"));
        } else {
            studio.write(&old, "old");
        }
        let before = (studio.list(&folder), fs::read(studio.path(&old)).unwrap());
        let said = studio.run_after(SMALL_DISK, 1, &words.replace("OUT", &folder));
        assert!(said.contains(&old) && said.contains("too large"), "{words}: {said}");
        assert!((studio.list(&folder), fs::read(studio.path(&old)).unwrap()) == before, "{words}");
    }
}

#[test]
fn results_that_cannot_be_printed_are_an_error() {
    let studio = Studio::new();
    for words in ["inspect hero.json", "dump hero.json", "trace blue.png --json", "completions bash"] {
        let said = studio.run_after("exec > /dev/full", 1, words);
        assert!(said.contains("standard output") && said.contains("No space"), "{words}: {said}");
    }
}

#[test]
fn a_closed_pipe_ends_quietly_and_the_files_are_finished() {
    let studio = Studio::new();
    for words in [
        "inspect hero.json",
        "dump hero.json",
        "completions zsh",
        "unpack hero.atlas -o parts",
        "render hero.json --all-animations -o clips/",
    ] {
        let (_, unread) = std::io::pipe().unwrap();
        let ended = program(&studio, words).stdout(unread).output().unwrap();
        assert_eq!((ended.status.code(), &*String::from_utf8_lossy(&ended.stderr)), (Some(0), ""), "{words}");
    }
    assert_eq!(studio.list("parts"), ["body.png", "head.png"]);
    assert_eq!(studio.gif_delays("clips/slide.gif").len(), 30);
}

#[test]
fn ctrl_c_keeps_the_old_file_and_leaves_no_other() {
    let studio = Studio::new();
    for (signal, pattern, name) in [("INT", "a.webp", "a.webp"), ("TERM", "%d.png", "0.png")] {
        let old = format!("{signal}/{name}");
        fs::create_dir(studio.path(signal)).unwrap();
        studio.write(&old, "old");
        let endless = "render hero.json --animation slide --duration 3000 --size 512x512";
        let mut child = program(&studio, &format!("{endless} -o {signal}/{pattern}")).spawn().unwrap();
        while studio.list(signal).len() < 2 && child.try_wait().unwrap().is_none() {
            std::thread::sleep(Duration::from_millis(5));
        }
        Command::new("sh").args(["-c", &format!("kill -{signal} {}", child.id())]).status().unwrap();
        assert_eq!(child.wait_with_output().unwrap().status.code(), Some(130));
        assert_eq!(studio.list(signal), [name]);
        assert_eq!(fs::read(studio.path(&old)).unwrap(), b"old");
    }
}
