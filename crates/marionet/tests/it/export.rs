//! The export pipeline. The encoders have their own tests in `marionet-codec`.

use std::cell::RefCell;
use std::fs;
use std::io::{self, Seek, SeekFrom, Write};
use std::path::Path;

use marionet::export::{AnimationFormat, Clip, Export, WorkBudget};
use marionet::prelude::*;
use marionet::{CancelToken, DrawList, ErrorKind, FrameAnimation, Limits};

/// A white square, 4 wide, whose left edge moves 10 points a second for one second.
#[derive(Clone, Default)]
struct Slider(f64);

impl Slider {
    fn scene(&self) -> Scene {
        let mut scene = Scene::new();
        scene.add(Sprite::solid(4.0, 4.0)).anchor(0.0, 0.0).position(10.0 * self.0 as f32, 0.0);
        scene
    }
}

impl Clip for Slider {
    fn duration(&self) -> f64 {
        1.0
    }

    fn advance(&mut self, seconds: f64) {
        self.0 += seconds;
    }

    fn draw(&mut self, view: &View) -> DrawList {
        self.scene().draw(view).clone()
    }

    fn bounds(&mut self) -> Option<Rect> {
        self.scene().bounds()
    }
}

fn export<'a>() -> Export<'a> {
    Export::new(View::new(16, 4)).with_fps(10.0)
}

fn pictures_in(folder: &Path) -> Vec<Image> {
    let count = fs::read_dir(folder).unwrap().count();
    (0..count).map(|number| Assets::from_dir(folder).image(&format!("{number:03}.png")).unwrap()).collect()
}

#[test]
fn a_loop_has_each_pose_once_and_nothing_trails() {
    let folder = tempfile::tempdir().unwrap();
    export().save(&Slider::default(), folder.path().join("%03d.png")).unwrap();
    let square_at =
        |left| {
            Image::from_fn(16, 4, |x, _| {
                if (left..left + 4).contains(&x) { Color::WHITE } else { Color::TRANSPARENT }
            })
        };
    assert!(pictures_in(folder.path()) == (0..10).map(square_at).collect::<Vec<_>>());
}

#[test]
fn a_flip_book_at_the_exports_own_rate_shows_each_frame_once() {
    let shade = |index: u8| Image::filled(16, 4, Color::rgb(index, 0, 0));
    let frames: Vec<Frame> = (0..40).map(|index| shade(index).into()).collect();
    let mut scene = Scene::new();
    let animation = FrameAnimation::new("shades", frames.clone(), f64::from(0.1_f32));
    scene.add(Sprite::new(&frames[0])).position(8.0, 2.0).play_frames(animation.looping()).unwrap();
    let folder = tempfile::tempdir().unwrap();
    export().save(&scene, folder.path().join("%03d.png")).unwrap();
    assert!(pictures_in(folder.path()) == (0..40).map(shade).collect::<Vec<_>>());
}

#[test]
fn bounds_cover_every_frame() {
    let area = export().bounds(&Slider::default()).unwrap().unwrap();
    assert_eq!((area.min, area.max.round()), (Vec2::ZERO, Vec2::new(13.0, 4.0)));
    assert_eq!(export().bounds(&Scene::new()), Ok(None));
}

#[test]
fn supersampling_gives_edges_partial_alpha_and_their_own_colour() {
    let picture = export().with_supersampling(4).picture(&mut Slider(0.025)).unwrap();
    let edge = |alpha| Color::rgba(255, 255, 255, alpha);
    assert_eq!(
        picture.row(1)[..6],
        [edge(191), Color::WHITE, Color::WHITE, Color::WHITE, edge(64), Color::TRANSPARENT]
    );
}

#[test]
fn the_callers_painter_gets_the_frames_in_order() {
    let lefts = RefCell::new(Vec::new());
    let paint = |list: &DrawList| {
        lefts.borrow_mut().push(list.vertices()[0].position[0].round() as u32);
        CpuPainter::new().paint(list)
    };
    let file = export().with_painter(paint).encode(&Slider::default(), AnimationFormat::Apng).unwrap();
    assert_eq!(*lefts.borrow(), (0..10).collect::<Vec<_>>());
    assert_eq!(file, export().encode(&Slider::default(), AnimationFormat::Apng).unwrap());
}

#[test]
fn progress_rises_to_its_total_and_a_gif_is_held_to_50_frames_a_second() {
    let mut reports = Vec::new();
    let report = |done, total| reports.push((done, total));
    export().with_fps(60.0).with_progress(report).encode(&Slider::default(), AnimationFormat::Gif).unwrap();
    assert!(reports.is_sorted());
    assert_eq!(reports.last(), Some(&(100, 100)));
}

#[test]
fn a_cancelled_export_leaves_the_folder_as_it_was() {
    for name in ["old.gif", "new.webp", "%03d.png"] {
        let (folder, cancel) = (tempfile::tempdir().unwrap(), CancelToken::new());
        fs::write(folder.path().join("old.gif"), "old").unwrap();
        let mut export =
            export().with_duration(60.0).with_cancel(cancel.clone()).with_progress(|_, _| cancel.cancel());
        assert_eq!(
            export.save(&Slider::default(), folder.path().join(name)).unwrap_err().kind(),
            ErrorKind::Cancelled
        );
        assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1, "{name}");
        assert_eq!(fs::read(folder.path().join("old.gif")).unwrap(), b"old");
    }
}

/// Takes this many bytes.
#[derive(Debug)]
struct SmallDisk(usize);

impl Write for SmallDisk {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0 = self.0.checked_sub(bytes.len()).ok_or(io::ErrorKind::StorageFull)?;
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

impl Seek for SmallDisk {
    fn seek(&mut self, _: SeekFrom) -> io::Result<u64> {
        Ok(0)
    }
}

#[test]
fn a_full_disk_is_an_error() {
    for format in [AnimationFormat::Gif, AnimationFormat::WebP, AnimationFormat::Apng] {
        assert_eq!(
            export().write(&Slider::default(), format, SmallDisk(100)).unwrap_err().kind(),
            ErrorKind::Io
        );
    }
}

#[test]
fn limits_are_checked_before_any_work() {
    let mut limits = Limits::default();
    (limits.canvas_side, limits.animation_seconds) = (20, 5.0);
    for mut export in [export().with_duration(6.0), export().with_supersampling(2)]
        .map(|export| export.with_limits(limits.clone()))
    {
        assert_eq!(
            export.encode(&Slider::default(), AnimationFormat::Apng).unwrap_err().kind(),
            ErrorKind::LimitExceeded
        );
    }
}

#[test]
fn a_frame_over_the_pixel_budget_is_refused() {
    let picture =
        |pixels| Export::new(View::new(8, 8)).with_pixel_budget(pixels).picture(&mut Slider::default());
    assert_eq!(picture(8).unwrap_err().kind(), ErrorKind::LimitExceeded);
    assert_eq!(picture(1000).unwrap().pixel(0, 7), Some(Color::WHITE));
}

#[test]
fn a_flip_book_whose_delay_was_rounded_up_shows_each_frame_once() {
    let shade = |index: u8| Image::filled(16, 4, Color::rgb(index, 0, 0));
    let frames: Vec<Frame> = (0..20).map(|index| shade(index).into()).collect();
    for (delay, fps) in [(0.0667, 15.0), (0.067, 15.0), (0.0417, 24.0), (0.0167, 60.0)] {
        let mut scene = Scene::new();
        let animation = FrameAnimation::new("shades", frames.clone(), delay).looping();
        scene.add(Sprite::new(&frames[0])).position(8.0, 2.0).play_frames(animation).unwrap();
        let folder = tempfile::tempdir().unwrap();
        export().with_fps(fps).save(&scene, folder.path().join("%03d.png")).unwrap();
        assert!(pictures_in(folder.path()) == (0..20).map(shade).collect::<Vec<_>>(), "{delay}");
    }
}

fn memory_of(bytes: u64) -> Limits {
    let mut limits = Limits::default();
    limits.memory_bytes = bytes;
    limits
}

#[test]
fn memory_and_frames_times_canvas_are_refused_before_anything_is_painted() {
    let large = || Export::new(View::new(1024, 1024)).with_limits(memory_of(64 << 20));
    for (export, cause) in [
        (large().with_supersampling(4).with_duration(0.0), "would take memory"),
        (large().with_duration(30.0), "would take more work"),
    ] {
        let mut export = export.with_painter(|_| panic!("nothing should be painted"));
        let error = export.encode(&Slider::default(), AnimationFormat::Apng).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::LimitExceeded);
        assert!(error.message().contains(cause) && error.message().contains("`memory_bytes`"), "{error}");
    }
    large().with_duration(0.1).encode(&Slider::default(), AnimationFormat::Apng).unwrap();
}

#[test]
fn layers_that_each_cover_the_canvas_are_charged() {
    let picture = |layers: usize| {
        let mut scene = Scene::new();
        (0..layers).for_each(|_| _ = scene.add(Sprite::solid(600.0, 600.0)));
        Export::new(View::new(256, 256)).with_limits(memory_of(4 << 20)).picture(&mut scene)
    };
    assert_eq!(picture(3).unwrap().pixel(0, 0), Some(Color::WHITE));
    assert_eq!(picture(1000).unwrap_err().kind(), ErrorKind::LimitExceeded);
}

#[test]
fn exports_share_a_budget_only_if_they_are_given_one() {
    let limits = memory_of(1 << 20);
    let successes = |mut export: Export<'_>| {
        (0..100).take_while(|_| export.encode(&Slider::default(), AnimationFormat::Apng).is_ok()).count()
    };
    assert_eq!(successes(export().with_limits(limits.clone())), 100);
    let budget = WorkBudget::new(&limits);
    let too_long = export().with_duration(3000.0).with_work_budget(budget.clone());
    assert_eq!((successes(too_long), budget.is_spent()), (0, false));
    assert!((1..100).contains(&successes(export().with_work_budget(budget.clone()))));
    assert!(budget.is_spent());
}
