use std::fs;

use eframe::egui::{Key, Modifiers};
use marionet::export::{AnimationFormat, Export, Framing};
use marionet::{Assets, Scene, Skeleton, StillFormat, View};

use super::user::User;
use crate::model::tests::{Art, paint};

fn puppet(art: &Art, play: impl FnOnce(&mut Skeleton)) -> Scene {
    let mut skeleton = Skeleton::new(Assets::from_dir(art.file("")).rig("puppet.json").unwrap());
    skeleton.set_skin("sailor").unwrap();
    play(&mut skeleton);
    skeleton.advance(0.0);
    let mut scene = Scene::new();
    scene.add(skeleton);
    scene
}

#[test]
fn a_second_track_plays_over_the_first() {
    let art = Art::new();
    let mut user = User::open(&art, "puppet.json");
    for text in ["sailor", "walk"] {
        user.click(text);
    }
    user.key(Key::Space);
    let alone = paint(&mut user.app.session.player.scene);
    for text in ["Nothing", "wave"] {
        user.click(text);
    }
    user.key(Key::ArrowRight);
    let mut expected = puppet(&art, |skeleton| {
        skeleton.play("walk").unwrap().looping();
        skeleton.track(1).play("wave").unwrap().looping();
    });
    expected.fast_forward(user.app.session.player.time());
    assert_eq!(paint(&mut user.app.session.player.scene), paint(&mut expected));
    assert_ne!(paint(&mut expected), alone);
}

#[test]
fn bones_are_named_under_the_pointer_or_all_at_once() {
    let mut user = User::open(&Art::new(), "puppet.json");
    user.click("Setup pose");
    user.click("Bones");
    assert!(!user.sees("root") && !user.sees("upper-arm"));
    user.move_to(user.position(user.app.session.skeleton().unwrap().bone_world("root").unwrap().translation));
    user.frame();
    assert!(user.sees("root") && !user.sees("upper-arm"));
    user.key(Key::N);
    assert!(user.sees("upper-arm"));
}

#[test]
fn export_writes_what_the_library_would_and_never_over_an_input() {
    let art = Art::new();
    let mut user = User::open(&art, "puppet.json");
    for text in ["sailor", "walk"] {
        user.click(text);
    }
    user.key(Key::ArrowRight);
    let scene = puppet(&art, |skeleton| _ = skeleton.play("walk").unwrap().looping());
    let framed = |export: Export<'static>| {
        let view = export.frame(&scene, &Framing::new().with_scale(0.25)).unwrap();
        export.with_view(view).with_supersampling(4)
    };
    let mut still = framed(Export::new(View::default()).with_start(user.app.session.player.time()));
    let mut moving = framed(Export::new(View::default()).with_fps(4.0));

    user.click("Export…");
    user.click("1.00");
    user.enter("0.25");
    user.click("Save as…");
    assert!(user.sees("puppet-walk.png"));
    user.enter(&art.file("out/now.png"));
    assert!(
        fs::read(art.file("out/now.png")).unwrap()
            == still.encode_still(&mut scene.clone(), StillFormat::Png).unwrap()
    );

    user.press(Modifiers::COMMAND, Key::E);
    user.wait();
    for text in ["GIF", "30"] {
        user.click(text);
    }
    user.enter("4");
    user.click("Save as…");
    user.enter(&art.file("out/walk.gif"));
    assert!(user.sees("Exported walk.gif"));
    assert!(
        fs::read(art.file("out/walk.gif")).unwrap() == moving.encode(&scene, AnimationFormat::Gif).unwrap()
    );

    let page = fs::read(art.file("puppet.png")).unwrap();
    user.click("Export…");
    user.click("Save as…");
    user.enter(&art.file("puppet.png"));
    assert!(user.sees("Dismiss") && fs::read(art.file("puppet.png")).unwrap() == page);
}
