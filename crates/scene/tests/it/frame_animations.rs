use marionet_assets::{Assets, FrameAnimation};
use marionet_core::Blend;
use marionet_scene::{NodeId, Scene};

use crate::fixtures::*;

const ANIMATIONS: &str = "<plist><dict>
<key>properties</key><dict><key>format</key><integer>2</integer>
  <key>spritesheets</key><array><string>a.plist</string><string>b.plist</string></array></dict>
<key>animations</key><dict><key>flash</key><dict>
  <key>delayPerUnit</key><real>0.1</real><key>loops</key><integer>2</integer><key>restoreOriginalFrame</key><true/>
  <key>frames</key><array>
    <dict><key>spriteframe</key><string>red</string><key>delayUnits</key><real>1</real></dict>
    <dict><key>spriteframe</key><string>gone</string><key>delayUnits</key><real>9</real></dict>
    <dict><key>spriteframe</key><string>green</string><key>delayUnits</key><real>1</real>
      <key>notification</key><dict><key>sound</key><string>pop</string></dict></dict>
    <dict><key>spriteframe</key><string>blue</string><key>delayUnits</key><real>3</real></dict>
  </array></dict></dict></dict></plist>";

fn flash() -> FrameAnimation {
    let source = files();
    source.insert("moves.plist", ANIMATIONS.as_bytes());
    let mut assets = Assets::new(source);
    assert_eq!(assets.load_animations("moves.plist").unwrap(), ["gone"]);
    assets.animation("flash").unwrap()
}

fn playing(animation: FrameAnimation) -> (Scene, NodeId) {
    let mut scene = Scene::new();
    let id = scene.add(texture(2, 2)).blend(Blend::ADDITIVE).unwrap().play_frames(animation).unwrap().id();
    (scene, id)
}

fn shown(scene: &Scene, id: NodeId) -> String {
    scene.node(id).unwrap().sprite().unwrap().frame().unwrap().name().to_owned()
}

#[test]
fn frames_show_for_their_units_and_the_original_comes_back() {
    let (mut scene, id) = playing(flash());
    let mut seen = vec![shown(&scene, id)];
    for _ in 0..10 {
        scene.advance(0.1);
        seen.push(shown(&scene, id));
    }
    assert_eq!(seen.join(" "), "red green blue blue blue red green blue blue blue plain");
    assert!(scene.frame_events()[0].is_end() && scene.node(id).unwrap().frame_animation().is_none());
    assert_eq!(scene.node(id).unwrap().sprite().unwrap().blend(), Blend::ADDITIVE);
}

#[test]
fn a_frame_that_is_stepped_over_still_reports() {
    let (mut scene, id) = playing(flash());
    scene.advance(0.3);
    let [event] = scene.frame_events() else { panic!("{:?}", scene.frame_events()) };
    assert_eq!(
        (event.node(), event.frame().unwrap().notification()),
        (id, &[("sound".into(), "pop".into())][..])
    );
    scene.advance(0.1);
    assert!(scene.frame_events().is_empty());
}

#[test]
fn without_restore_the_last_frame_stays() {
    let (mut scene, id) = playing(flash().with_restore(false));
    scene.advance(100.0);
    assert_eq!(shown(&scene, id), "blue");
}

#[test]
fn huge_negative_and_undefined_steps_are_harmless() {
    let (mut scene, id) = playing(flash().looping());
    for step in [-1.0, f64::NAN, f64::INFINITY] {
        scene.advance(step);
        assert_eq!(shown(&scene, id), "red");
    }
    scene.advance(1e300);
    assert!(scene.frame_events().len() <= 2 && scene.node(id).unwrap().frame_animation().is_some());
    let (mut scene, id) = playing(FrameAnimation::new("empty", [], 0.0).looping());
    scene.advance(1.0);
    assert_eq!(shown(&scene, id), "plain");
}
