//! Animation plists, and files that are opened as the wrong kind.

use marionet_atlas::AnimationFile;
use marionet_core::Limits;

use crate::{read, refusal};

pub(crate) const FORMAT_2: &str = include_str!("../fixtures/animations.plist");

#[test]
fn format_2_has_units_loops_and_notifications() {
    let file = AnimationFile::read(FORMAT_2.as_bytes(), &Limits::default()).unwrap();
    let [wave] = &file.animations[..] else { panic!("the empty animation is kept") };
    assert_eq!((wave.duration(), wave.loops, wave.restore_original_frame), (0.375, 3, true));
    let told: Vec<String> =
        wave.frames[1].notification.iter().map(|(key, value)| format!("{key}={value}")).collect();
    assert_eq!(told, ["loud=true", "sound.file=hi.ogg", "sound.takes.0=1", "sound.takes.1=2.5"]);
    assert_eq!(file.sprite_sheets, ["hero.plist"]);
}

#[test]
fn format_1_gives_each_frame_one_unit_once() {
    let text = "<dict><key>animations</key><dict><key>blink</key><dict><key>delay</key><real>0.5</real>\
                <key>loops</key><integer>9</integer>\
                <key>frames</key><array><string>a</string><string>b</string></array></dict></dict></dict>";
    let blink = AnimationFile::read(text.as_bytes(), &Limits::default()).unwrap().animations.remove(0);
    assert_eq!((blink.duration(), blink.loops, &*blink.frames[1].frame), (1.0, 1, "b"));
}

#[test]
fn a_file_of_another_kind_is_refused_as_what_it_is() {
    for (text, kind) in [
        (FORMAT_2, "an animation plist"),
        ("<plist><dict><key>maxParticles</key><real>9</real></dict></plist>", "a particle system"),
        (r#"{"skeleton": {"spine": "4.2"}}"#, "a Spine skeleton"),
        (r#"{"version": 1, "size": [9, 9]}"#, "a scene"),
        (r#"{"version": 1, "items": []}"#, "an outfit"),
        ("Dear reader: hello", "not an atlas"),
    ] {
        assert!(refusal(text).starts_with(&format!("this is {kind}")), "{text}");
    }
    let as_animations = AnimationFile::read(crate::plist::BINARY, &Limits::default());
    assert_eq!(as_animations.unwrap_err().message(), "this is an atlas, not an animation plist");
    assert!(read("<plist><dict/></plist>").unwrap().frames.is_empty());
}
