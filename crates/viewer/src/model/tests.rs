use std::fs;

use marionet::glam::Vec2;
use marionet::{Assets, Color, CpuPainter, ErrorKind, Image, Save, Scene, Skeleton, Source, View};
use tempfile::TempDir;

use super::*;
use crate::Options;

pub(crate) const MAGENTA: Color = Color::rgb(255, 0, 255);
pub(crate) const CYAN: Color = Color::rgb(0, 255, 255);

/// The demo's files on disk, and a magenta `patch.png`.
pub(crate) struct Art(TempDir);

impl Art {
    pub(crate) fn new() -> Self {
        let (art, demo) = (Self(TempDir::new().unwrap()), marionet::demo::source());
        for name in demo.list("") {
            fs::write(art.file(&name), demo.read(&name, &Default::default()).unwrap()).unwrap();
        }
        Image::filled(8, 8, MAGENTA).save(art.file("patch.png")).unwrap();
        art
    }

    pub(crate) fn file(&self, name: &str) -> String {
        absolute(&self.0.path().join(name))
    }

    fn open(&self, name: &str) -> Session {
        start(&Options { input: Some(self.file(name).into()), ..Options::default() })
    }
}

pub(crate) fn paint(scene: &mut Scene) -> Image {
    let view = View::new(64, 64).looking_at(Vec2::new(0.0, 180.0), 0.15);
    CpuPainter::new().paint(scene.draw(&view)).unwrap().into_image()
}

/// The puppet in its setup pose and an outfit file.
pub(crate) fn paint_dressed(art: &Art, outfit: &str) -> Image {
    let assets = Assets::from_dir(art.0.path());
    let mut skeleton = Skeleton::new(assets.rig("puppet.json").unwrap());
    assets.dress(&mut skeleton, outfit).unwrap();
    let mut scene = Scene::new();
    scene.add(skeleton);
    scene.advance(0.0);
    paint(&mut scene)
}

fn start(options: &Options) -> Session {
    let mut session = Session::new(options);
    finish(&mut session);
    session
}

fn finish(session: &mut Session) {
    session.update();
    while session.is_busy() {
        std::thread::sleep(std::time::Duration::from_millis(2));
        session.update();
    }
}

fn swap(session: &mut Session, slot: &str, key: &str) {
    session.select(Some(slot.into()));
    session.put_on(key);
}

fn shows(session: &mut Session, color: Color) -> bool {
    paint(&mut session.player.scene).pixels().contains(&color)
}

fn failure(session: &Session) -> Option<ErrorKind> {
    if let Some(Notice::Failed(error)) = &session.notice { Some(error.kind()) } else { None }
}

fn playing(session: &Session) -> Option<String> {
    session.skeleton()?.playing(0).map(|track| track.name().to_owned())
}

/// Polls as the watching thread would, until the files have settled.
fn notice_changes(session: &mut Session) {
    assert!(!session.watch.poll(), "a change counts only once it has settled");
    assert!(session.watch.poll());
    finish(session);
}

#[test]
fn the_demo_opens_with_its_characters_and_a_click_finds_a_slot() {
    let session = start(&Options::default());
    assert_eq!((session.characters.len(), session.notice.clone()), (3, None));
    let face = session.slot_bounds(1, "face").unwrap();
    assert_eq!(session.slot_at(face.center()).map(|(character, _)| character), Some(1));
    assert_eq!(session.slot_at(Vec2::splat(-500.0)), None);
}

#[test]
fn a_click_goes_through_the_clear_part_of_a_picture() {
    let art = Art::new();
    Image::new(8, 8).save(art.file("clear.png")).unwrap();
    let mut session = art.open("puppet.json");
    let between_the_eyes = session.slot_bounds(0, "eyes").unwrap().center();
    for (picture, slot) in [("patch.png", "eyes"), ("clear.png", "face")] {
        swap(&mut session, "eyes", &art.file(picture));
        assert_eq!(session.slot_at(between_the_eyes), Some((0, slot.into())));
    }
}

#[test]
fn scrubbing_shows_the_pose_that_playing_reaches() {
    let mut session = Art::new().open("puppet.json");
    assert_eq!(playing(&session).as_deref(), Some("idle"));
    session.play(Some("walk"));
    session.player.speed = 2.0;
    (0..5).for_each(|_| session.player.advance(0.125));
    assert_eq!(session.player.time(), 0.25);
    let played = paint(&mut session.player.scene);
    session.player.seek(0.5);
    assert_ne!(paint(&mut session.player.scene), played);
    session.player.seek(0.25);
    assert_eq!(paint(&mut session.player.scene), played);
}

#[test]
fn without_looping_it_stops_at_the_end_and_plays_again_from_the_start() {
    let mut session = Art::new().open("puppet.json");
    session.set_looping(false);
    session.player.advance(9.0);
    assert_eq!((session.player.time(), session.player.playing), (2.0, false));
    session.player.toggle();
    assert_eq!((session.player.time(), session.player.playing), (0.0, true));
}

#[test]
fn a_saved_outfit_dresses_a_skeleton_the_same_from_another_folder() {
    let art = Art::new();
    let mut session = art.open("puppet.json");
    session.play(None);
    session.set_skins(vec!["sailor".into()]);
    session.select(Some("hat".into()));
    session.take_file(&art.file("patch.png"));
    swap(&mut session, "badge", &art.file("props.plist#badge-star.png"));
    session.set_hidden("cape", true);
    session.set_dye("scarf", CYAN);
    assert!(shows(&mut session, MAGENTA));
    session.save_outfit(&art.file("outfits/first.json"));
    assert!(fs::read_to_string(art.file("outfits/first.json")).unwrap().contains("\"../patch.png\""));

    let mut second = art.open("puppet.json");
    second.take_file(&art.file("outfits/first.json"));
    second.save_outfit(&art.file("second.json"));
    for outfit in ["outfits/first.json", "second.json"] {
        assert_eq!(paint_dressed(&art, outfit), paint(&mut session.player.scene), "{outfit}");
    }
    second.set_skins(vec!["wizard".into()]);
    assert!(second.skeleton().unwrap().skins().eq(["wizard"]), "saved skins can be changed again");
}

#[test]
fn a_changed_outfit_file_is_taken_up_but_for_the_items_that_were_adjusted() {
    let art = Art::new();
    let write = |hat: &str, hidden: &str| {
        let items = format!(
            r#"{{"name": "a", "swap": [{{"slot": "hat", "picture": "{hat}"}}]}}, {{"name": "b", "hide": ["{hidden}"]}}"#
        );
        fs::write(art.file("worn.json"), format!(r#"{{"version": 1, "items": [{items}]}}"#)).unwrap();
    };
    write("patch.png", "hair");
    let mut session = art.open("puppet.json");
    session.take_file(&art.file("worn.json"));
    session.select(Some("hat".into()));
    session.nudge(Vec2::X, 0.0, 1.0);
    write("props.plist#hat-crown.png", "scarf");
    notice_changes(&mut session);
    let attire = &session.character().unwrap().attire;
    assert!(attire.is_hidden("scarf") && !attire.is_hidden("hair") && shows(&mut session, MAGENTA));
}

#[test]
fn an_item_whose_picture_has_gone_is_kept_through_other_changes() {
    let art = Art::new();
    let mut session = art.open("puppet.json");
    swap(&mut session, "hat", &art.file("patch.png"));
    fs::rename(art.file("patch.png"), art.file("aside.png")).unwrap();
    notice_changes(&mut session);
    swap(&mut session, "weapon", &art.file("props.plist#tool-axe.png"));
    assert_eq!((session.warnings().count(), shows(&mut session, MAGENTA)), (1, false));
    fs::rename(art.file("aside.png"), art.file("patch.png")).unwrap();
    notice_changes(&mut session);
    assert_eq!((session.warnings().count(), shows(&mut session, MAGENTA)), (0, true));
}

#[test]
fn an_outfit_is_never_saved_over_another_kind_of_file() {
    let art = Art::new();
    let before = fs::read(art.file("puppet.json")).unwrap();
    let mut session = art.open("puppet.json");
    session.save_outfit(&art.file("puppet.json"));
    assert_eq!(failure(&session), Some(ErrorKind::InvalidArgument));
    assert_eq!(fs::read(art.file("puppet.json")).unwrap(), before);
}

#[test]
fn a_swap_that_fails_is_reported_and_changes_nothing() {
    let art = Art::new();
    fs::write(art.file("notes.png"), "not a picture").unwrap();
    let mut session = art.open("puppet.json");
    session.select(Some("hat".into()));
    session.take_file(&art.file("patch.png"));
    session.take_file(&art.file("notes.png"));
    assert!(failure(&session).is_some());
    assert!(shows(&mut session, MAGENTA));
}

#[test]
fn a_changed_file_is_reloaded_and_the_choices_stay() {
    let art = Art::new();
    let mut session = art.open("puppet.json");
    session.play(Some("wave"));
    session.player.seek(0.5);
    swap(&mut session, "hat", &art.file("patch.png"));
    assert!(!session.watch.poll() && !session.watch.poll());
    Image::filled(90, 90, CYAN).save(art.file("patch.png")).unwrap();
    notice_changes(&mut session);
    assert!(shows(&mut session, CYAN));
    assert_eq!((playing(&session).as_deref(), session.player.time()), (Some("wave"), 0.5));
}

#[test]
fn a_damaged_file_leaves_the_last_good_picture_until_it_is_mended() {
    let art = Art::new();
    let good = fs::read(art.file("puppet.json")).unwrap();
    let mut session = art.open("puppet.json");
    fs::write(art.file("puppet.json"), &good[..good.len() / 2]).unwrap();
    notice_changes(&mut session);
    assert_eq!((failure(&session), playing(&session).as_deref()), (Some(ErrorKind::Malformed), Some("idle")));
    fs::write(art.file("puppet.json"), good).unwrap();
    notice_changes(&mut session);
    assert_eq!(failure(&session), None);
}

#[test]
fn a_skeleton_without_its_atlas_opens_with_a_warning_and_takes_a_dropped_one() {
    let art = Art::new();
    fs::create_dir(art.file("bare")).unwrap();
    fs::rename(art.file("puppet.json"), art.file("bare/puppet.json")).unwrap();
    let mut session = art.open("bare/puppet.json");
    let pages = |session: &Session| session.skeleton().unwrap().rig().textures().len();
    assert_eq!((session.warnings().count(), pages(&session)), (1, 0));
    session.take_file(&art.file("puppet.atlas"));
    finish(&mut session);
    assert_eq!((session.warnings().count(), pages(&session)), (0, 1));
}

#[test]
fn an_atlas_shows_a_frame_on_its_page_or_alone() {
    let mut session = Art::new().open("props.plist");
    let Contents::Frames(frames) = session.contents().clone() else { panic!("not an atlas") };
    assert_eq!(session.subject().size(), frames[0].texture().size().as_vec2());
    session.show_entry(3, true);
    assert_eq!(session.subject().size(), frames[3].size());
}

#[test]
fn a_folder_is_browsed_unless_there_are_options_for_its_first_skeleton() {
    let art = Art::new();
    fs::create_dir_all(art.file("game/cast")).unwrap();
    fs::copy(art.file("patch.png"), art.file("game/a.png")).unwrap();
    fs::copy(art.file("puppet.json"), art.file("game/cast/puppet.json")).unwrap();
    assert!(art.open("game").browsing);
    let options = Options {
        input: Some(art.file("game").into()),
        animation: Some("jump".into()),
        ..Options::default()
    };
    assert_eq!(playing(&start(&options)).as_deref(), Some("jump"));
}

#[test]
fn a_picture_on_a_long_weighted_mesh_starts_at_a_fair_size_on_the_bone_that_holds_it() {
    let art = Art::new();
    let vertices =
        [[-100, -4], [28, -4], [28, 4], [-100, 4]].map(|[x, y]| format!("1, 2, {x}, {y}, 1")).join(", ");
    let skeleton = r#"{"skeleton": {"spine": "4.2.0"},
        "bones": [{"name": "root"}, {"name": "hand", "parent": "root"}, {"name": "tip", "parent": "hand", "x": 80}],
        "slots": [{"name": "item", "bone": "hand", "attachment": "spear"}],
        "skins": [{"name": "default", "attachments": {"item": {"spear": {"type": "mesh", "hull": 4,
            "uvs": [0, 1, 1, 1, 1, 0, 0, 0], "triangles": [0, 1, 2, 2, 3, 0], "vertices": [VERTICES]}}}}]}"#;
    fs::write(art.file("guard.json"), skeleton.replace("VERTICES", &vertices)).unwrap();
    fs::write(art.file("guard.atlas"), "guard.png\nsize: 128, 8\nspear\nbounds: 0, 0, 128, 8\n").unwrap();
    Image::filled(128, 8, CYAN).save(art.file("guard.png")).unwrap();
    let mut session = art.open("guard.json");
    swap(&mut session, "item", &art.file("patch.png"));
    assert!(session.slot_bounds(0, "item").unwrap().size().abs_diff_eq(Vec2::splat(32.0), 0.01));
    assert!(session.grip_target().unwrap().length() < 0.01);
    session.adding_overlay = true;
    session.put_on(&art.file("patch.png"));
    assert!(session.selected_picture().is_some_and(|(_, picture)| picture.is_overlay && !picture.bends));
    assert!(session.grip_target().unwrap().length() < 0.01);
}

#[test]
fn the_command_lines_skins_outfit_and_placed_swaps_are_worn_and_saved_with_any_loans() {
    let art = Art::new();
    let outfit = r#"{"version": 2, "items": [{"name": "skins", "skins": ["wizard"]},
        {"name": "loan", "borrow": [{"rig": "puppet.json", "slots": [{"slot": "weapon", "from": "hat"}]}]}]}"#;
    fs::write(art.file("worn.json"), outfit).unwrap();
    let mut options = Options { input: Some(art.file("puppet.json").into()), ..Options::default() };
    (options.skins, options.outfit) = (vec!["strings".into()], Some(art.file("worn.json").into()));
    (options.swaps, options.placing.rigid) = (vec![("cape:cape".into(), art.file("patch.png"))], true);
    let mut session = start(&options);
    assert!(session.skeleton().unwrap().skins().eq(["strings", "wizard"]));
    assert!(session.skeleton().unwrap().worn_pictures("cape").unwrap()[0].placing.rigid);
    assert!(!session.can_undo() && !session.has_unsaved_work());
    session.play(None);
    session.save_outfit(&art.file("outfits/all.json"));
    assert!(fs::read_to_string(art.file("outfits/all.json")).unwrap().contains("\"../puppet.json\""));
    assert_eq!(paint_dressed(&art, "outfits/all.json"), paint(&mut session.player.scene));
}
