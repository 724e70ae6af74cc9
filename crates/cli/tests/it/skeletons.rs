//! `marionet bake` and `marionet dump`.

use std::fs;

use serde_json::json;

use crate::studio::*;

fn write_outfit(studio: &Studio, mut item: serde_json::Value) {
    item["name"] = "look".into();
    studio.write("look.json", &json!({"version": 1, "items": [item]}).to_string());
}

#[test]
fn a_baked_atlas_gives_the_outfit_to_the_untouched_skeleton() {
    let studio = Studio::new();
    write_outfit(
        &studio,
        json!({"swap": [{"slot": "head", "picture": "blue.png"}], "dye": {"body": "#800000"}}),
    );
    studio.run(0, "bake hero.json --outfit look.json -o out/knight.atlas");
    assert_eq!(studio.list("out"), ["knight.atlas", "knight.png"]);
    let baked = studio.render("hero.json --atlas out/knight.atlas");
    assert_eq!((count(&baked, BLUE), count(&baked, RED)), (16, 0));
    assert!(baked == studio.render("hero.json --outfit look.json"));
}

#[test]
fn what_cannot_be_baked_is_said_and_written_only_if_asked() {
    let studio = Studio::new();
    let rig = fs::read_to_string(studio.path("hero.json")).unwrap();
    studio.write("hero.json", &rig.replace(r#""slots":["#, r#""slots":[{"name":"hat","bone":"root"},"#));
    let picture_on = |slot| json!([{"slot": slot, "picture": "blue.png"}]);
    write_outfit(&studio, json!({"overlay": picture_on("hat"), "swap": picture_on("head")}));
    let before = studio.list("");
    let said = studio.run(1, "bake hero.json --outfit look.json -o knight.atlas");
    assert!(said.contains("slot \"hat\" has an overlay") && said.contains("--partial"), "{said}");
    assert_eq!(studio.list(""), before);
    studio.run(0, "bake hero.json --outfit look.json -o knight.atlas --partial");
    assert_eq!(count(&studio.render("hero.json --atlas knight.atlas"), BLUE), 16);
}

#[test]
fn baking_overwrites_no_input() {
    let studio = Studio::new();
    let before = (studio.list(""), studio.picture("blue.png"));
    for output in ["hero.atlas", "blue.atlas"] {
        let said = studio.run(1, &format!("bake hero.json --swap head=blue.png -o {output}"));
        assert!(said.contains("this is an input"), "{said}");
    }
    studio.run(2, "bake hero.json -o knight.plist");
    assert!((studio.list(""), studio.picture("blue.png")) == before);
}

#[test]
fn a_dump_has_a_pose_for_each_time_and_needs_no_page() {
    let studio = Studio::new();
    fs::remove_file(studio.path("hero.png")).unwrap();
    let poses = studio.json("dump hero.json --animation slide --time 0.5 --time 1.25");
    assert_eq!([0, 1].map(|pose| poses[pose]["bones"]["root"][4].as_f64()), [Some(10.0), Some(5.0)]);
    let head = &poses[0]["draws"][1];
    assert_eq!((&head["slot"], &head["texture"]), (&json!("head"), &json!("hero.png")));
}

#[test]
fn a_script_plays_and_a_wrong_name_in_it_names_its_step() {
    let studio = Studio::new();
    let script = r#"{"steps": [
        {"op": "set", "animation": "slide", "alpha": 0.5},
        {"op": "advance", "dt": 0.25, "n": 2},
        {"op": "pose"}]}"#;
    studio.write("play.json", script);
    let poses = studio.json("dump hero.json --script play.json");
    assert_eq!((poses[0]["time"].as_f64(), poses[0]["bones"]["root"][4].as_f64()), (Some(0.5), Some(5.0)));
    assert_eq!(poses[0]["events"][0]["type"], "start");
    studio.write("play.json", &script.replace("slide", "slid"));
    let said = studio.run(1, "dump hero.json --script play.json");
    assert!(said.contains("step 1 of play.json") && said.contains("did you mean \"slide\"?"), "{said}");
}
