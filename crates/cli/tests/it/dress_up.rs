//! Placing swaps by flags, loans in outfit files, `marionet template`, and attachments in `inspect`.

use std::fs;

use marionet::{Color, Image, Save};
use serde_json::{Value, json};

use crate::studio::*;

/// The hero's body is a triangular mesh on the bone "arm". The skin "../Tall" has a head of its own.
fn studio() -> Studio {
    let studio = Studio::new();
    let mut rig: Value =
        serde_json::from_str(&fs::read_to_string(studio.path("hero.json")).unwrap()).unwrap();
    rig["bones"] =
        json!([{"name": "root"}, {"name": "arm", "parent": "root", "x": -4, "y": -4, "length": 6}]);
    rig["skins"][0]["attachments"]["body"]["body"] = json!({
        "type": "mesh", "hull": 3, "uvs": [0, 0, 1, 1, 0, 1], "triangles": [0, 1, 2],
        "vertices": [1, 1, 0, 8, 1, 1, 1, 8, 0, 1, 1, 1, 0, 0, 1],
    });
    let head = json!({"head": {"head": {"path": "body", "y": 9, "width": 4, "height": 10}}});
    rig["skins"].as_array_mut().unwrap().push(json!({"name": "../Tall", "attachments": head}));
    studio.write("hero.json", &rig.to_string());
    studio
}

#[test]
fn flags_place_a_swap_as_an_outfit_or_a_scene_does() {
    let studio = studio();
    assert_eq!(count(&studio.render("hero.json --swap body=blue.png --rigid"), BLUE), 64);
    let swap = json!({"slot": "body", "image": "blue.png", "rigid": true, "pivot": [0, 4], "offset": [-1, 3],
        "rotation": -90, "scale": [1, 0.5], "bone": "root", "after": "head"});
    studio.write("look.json", &json!({"version": 2, "items": [{"name": "a", "swap": [swap]}]}).to_string());
    let flags =
        "--rigid --pivot 0,4 --offset -1,3 --rotation -90 --swap-scale 1,0.5 --bone root --after head";
    let placed = studio.render(&format!("hero.json --swap body=blue.png {flags}"));
    assert_eq!((count(&placed, BLUE), count(&placed, GREEN)), (32, 12));
    assert!(placed == studio.render("hero.json --outfit look.json"));
    let node = json!({"skeleton": "hero.json", "position": [10, 5], "swap": [swap]});
    studio.write("a.scene.json", &json!({"version": 1, "size": [20, 20], "nodes": [node]}).to_string());
    assert_eq!(count(&studio.render("a.scene.json"), BLUE), 32);

    assert!(
        studio.run(0, "render hero.json --rigid -o a.png").contains("--rigid does nothing without --swap")
    );
    assert!(studio.run(0, "render hero.json --swap head=blue.png --extend -o a.png").contains("has no mesh"));
    assert!(
        studio
            .run(1, "bake hero.json --swap body=blue.png --rigid -o a.atlas")
            .contains("has a rigid picture")
    );
    studio.run(2, "render hero.json --swap body=blue.png --pivot 3 -o a.png");
}

#[test]
fn a_stored_offset_on_a_mesh_stays_left_out_and_is_named() {
    let studio = studio();
    let swap = json!({"slot": "body", "image": "blue.png", "offset": [3, 0]});
    let outfit = json!({"items": [{"name": "a", "swap": [swap]}]});
    studio.write("list.json", &json!({"version": 1, "outfits": {"old": outfit}}).to_string());
    assert!(studio.run(0, "render hero.json --outfits list.json -o {outfit}.png").contains("place_meshes"));
    assert!(studio.picture("old.png") == studio.render("hero.json --swap body=blue.png"));
    for (key, value) in [("swap", json!([swap])), ("outfit", outfit)] {
        let node = json!({"skeleton": "hero.json", "position": [10, 5], key: value});
        studio.write("a.scene.json", &json!({"version": 1, "size": [20, 20], "nodes": [node]}).to_string());
        assert!(studio.run(0, "render a.scene.json -o a.png").contains("place_meshes"));
        assert_eq!(count(&studio.picture("a.png"), BLUE), count(&studio.picture("old.png"), BLUE));
    }
}

#[test]
fn a_lender_is_found_beside_its_outfit_file() {
    let studio = Studio::new();
    fs::create_dir(studio.path("shop")).unwrap();
    studio.add_rig("shop/knight");
    let loan = json!({"rig": "knight.json", "slots": [{"slot": "body", "from": "head"}]});
    studio.write(
        "shop/look.json",
        &json!({"version": 2, "items": [{"name": "a", "borrow": [loan]}]}).to_string(),
    );
    assert_eq!(count(&studio.render("hero.json --outfit shop/look.json"), GREEN), 64 + 16);
    assert!(studio.run(1, "bake hero.json --outfit shop/look.json -o a.atlas").contains("borrowed"));
    fs::remove_file(studio.path("shop/knight.json")).unwrap();
    assert!(studio.run(1, "render hero.json --outfit shop/look.json -o a.png").contains("knight.json"));
    assert!(studio.run(0, "inspect shop/look.json").contains("knight.json"));
}

#[test]
fn an_untouched_template_looks_like_the_plain_character() {
    let studio = studio();
    studio.run(0, "template hero.json -o parts");
    assert_eq!(studio.list("parts/body"), ["body.guide.png", "body.png"]);
    assert_eq!(size(&studio.picture("parts/body/body.png")), (8, 8));
    assert!(studio.render("hero.json --outfit parts/template.outfit.json") == studio.render("hero.json"));
    let tall = studio.render("hero.json --outfit parts/skins/.._Tall/template.outfit.json");
    assert!(tall == studio.render("hero.json --skin ../Tall"));

    // The head is faintly above the body, whose slanted edge and bone are drawn.
    let guide = studio.picture("parts/body/body.guide.png");
    assert_eq!(size(&guide), (40, 40));
    assert_eq!(
        [(20, 13), (18, 18), (16, 24)].map(|(x, y)| guide.pixel(x, y).unwrap()),
        [Color { a: 64, ..GREEN }, Color::rgb(255, 0, 200), Color::rgb(40, 200, 255)]
    );
}

#[test]
fn a_template_wears_what_was_painted_and_does_not_overwrite_it() {
    let studio = studio();
    studio.run(0, "template hero.json -o parts --skin ../Tall");
    studio.run(0, "template hero.json -o parts --skin ../Tall");
    Image::filled(8, 8, BLUE).save(studio.path("parts/head/head.png")).unwrap();
    assert_eq!(count(&studio.render("hero.json --outfit parts/template.outfit.json"), BLUE), 40);
    let said = studio.run(1, "template hero.json -o parts --skin ../Tall");
    assert!(
        said.contains("head.png") && said.contains("painted on") && said.contains("--overwrite"),
        "{said}"
    );
    assert_eq!(count(&studio.picture("parts/head/head.png"), BLUE), 64);
    studio.run(0, "template hero.json -o parts --overwrite");
    assert_eq!(count(&studio.picture("parts/head/head.png"), GREEN), 16);
}

#[test]
fn inspect_gives_each_attachments_kind_size_and_bone() {
    let attachments = &studio().json("inspect hero.json --json")["attachments"];
    let body = json!({"name": "body", "slot": "body", "skin": "default", "kind": "mesh", "size": [8, 8], "bone": "arm"});
    assert_eq!(
        (&attachments[0], &attachments[1]["kind"], &attachments[1]["bone"]),
        (&body, &json!("region"), &json!("root"))
    );
}
