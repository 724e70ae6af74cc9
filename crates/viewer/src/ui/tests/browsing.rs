use std::fmt::Write;
use std::fs;

use eframe::egui::{Key, Modifiers, pos2, vec2};

use super::user::User;
use crate::model::Contents;
use crate::model::tests::Art;

/// Some more than fit on the screen.
const A_SCREENFUL: usize = 60;

/// `game/` with 1,000 one-picture skeletons, an atlas of 10,000 frames and one damaged skeleton.
fn large_game() -> Art {
    let art = Art::new();
    let skeleton = r#"{"skeleton": {"spine": "4.2.0"}, "bones": [{"name": "root"}],
        "slots": [{"name": "body", "bone": "root", "attachment": "body"}],
        "skins": [{"name": "default", "attachments": {"body": {"body": {"width": 8, "height": 8}}}}]}"#;
    for (folder, atlas) in [("cast", "body\nbounds: 0, 0, 8, 8\n".to_owned()), ("icons", icons())] {
        fs::create_dir_all(art.file(&format!("game/{folder}"))).unwrap();
        fs::copy(art.file("patch.png"), art.file(&format!("game/{folder}/page.png"))).unwrap();
        fs::write(
            art.file(&format!("game/{folder}/{folder}.atlas")),
            format!("page.png\nsize: 8, 8\n{atlas}"),
        )
        .unwrap();
    }
    for number in 0..1000 {
        fs::write(art.file(&format!("game/cast/hero-{number:03}.json")), skeleton).unwrap();
    }
    fs::write(art.file("game/cast/broken.skel"), "?").unwrap();
    art
}

fn icons() -> String {
    (0..10_000).fold(String::new(), |mut atlas, number| {
        writeln!(atlas, "icon-{number:04}\nbounds: 0, 0, 4, 4").unwrap();
        atlas
    })
}

#[test]
fn a_large_folder_is_browsed_and_searched_and_only_what_is_seen_is_painted() {
    let art = large_game();
    let mut user = User::open(&art, "game");
    assert!(user.sees("Skeletons 100") && user.sees("Frames 1000") && user.sees("hero-000.json"));
    assert!((10..A_SCREENFUL).contains(&user.app.thumbnails.counts().0));
    let scroll_bar = pos2(1269.0, 95.0);
    user.drag(scroll_bar, scroll_bar + vec2(0.0, 684.0));
    assert!(!user.sees("hero-000.json") && user.sees("icon-9999"));

    user.write("BROKEN");
    assert!(user.sees("!"));
    user.write("998 cast");
    assert!(user.sees("hero-998.json") && !user.sees("hero-997.json"));
    user.key(Key::Enter);
    user.wait();
    assert_eq!(user.app.session.file(), art.file("game/cast/hero-998.json"));

    user.select("body");
    user.click("Find a picture");
    user.write("icon-7777");
    user.click_at(user.find("icon-7777") + vec2(0.0, 50.0));
    let worn = user.app.session.selected_picture().unwrap().1.key;
    assert_eq!(worn, Some(art.file("game/icons/icons.atlas#icon-7777")));
    user.click("Undo");

    user.press(Modifiers::COMMAND, Key::B);
    user.wait();
    user.write("icon-1234 ");
    user.click_at(user.find("icon-1234 ") + vec2(0.0, 90.0));
    assert!(
        matches!(user.app.session.contents(), Contents::Frames(frames) if frames[0].name() == "icon-1234")
    );
}

#[test]
fn an_atlas_of_ten_thousand_frames_is_searched() {
    let art = Art::new();
    fs::write(art.file("icons.atlas"), format!("patch.png\nsize: 8, 8\n{}", icons())).unwrap();
    let mut user = User::open(&art, "icons.atlas");
    assert!(user.sees("10000 FRAMES"));
    user.click("Find by name");
    user.write("9876");
    user.click("icon-9876");
    assert_eq!(user.app.session.entry(), 9876);
}
