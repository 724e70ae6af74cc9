//! One small rig, written as JSON and as binary for each layout from 2.1 to 3.5.

use super::twins::{CAPE, CAPE_UVS, Writer};

/// They sort as the versions do.
pub(super) const VERSIONS: [&str; 7] = ["2.1.27", "3.0.16", "3.1.02", "3.1.08", "3.2.01", "3.4.02", "3.5.51"];

/// Name, then rotation, x, y and length. The first two hang from the one before, and the others from the root.
const BONES: [(&str, [f32; 4]); 5] = [
    ("root", [0.0, 0.0, 0.0, 0.0]),
    ("arm", [30.0, 5.0, 10.0, 20.0]),
    ("hand", [-15.0, 20.0, 0.0, 10.0]),
    ("goal", [45.0, 18.0, 22.0, 0.0]),
    ("腰é", [10.0, 1.0, 2.0, 4.0]),
];
const SLOTS: [(&str, usize); 4] = [("box", 0), ("body", 4), ("cape", 1), ("flag", 2)];
const TRIANGLE: [f32; 6] = [-5.0, -2.0, 6.0, -2.0, 1.0, 7.0];

fn parent(bone: usize) -> usize {
    usize::from(bone == 2)
}

fn cape() -> Vec<f32> {
    CAPE.iter().flat_map(|pulls| [&[pulls.len() as f32], pulls.as_flattened()].concat()).collect()
}

pub(super) fn json(version: &str) -> String {
    let pick =
        |since: &str, newer: &'static str, older: &'static str| if version >= since { newer } else { older };
    let bones = BONES.iter().enumerate().map(|(index, (name, [rotation, x, y, length]))| {
        let parent = if index == 0 { String::new() } else { format!(r#""parent": "{}", "#, BONES[parent(index)].0) };
        let more = match index {
            1 => r#", "scaleX": 2"#,
            2 => pick("3.5", r#", "transform": "noScale""#, r#", "inheritScale": false"#),
            4 => pick("3.0", "", r#", "flipY": true"#),
            _ => "",
        };
        format!(r#"{{"name": "{name}", {parent}"rotation": {rotation}, "x": {x}, "y": {y}, "length": {length}{more}}}"#)
    });
    let slots = SLOTS.map(|(name, bone)| {
        let blend = if name == "cape" {
            pick("3.0", r#", "blend": "additive""#, r#", "additive": true"#)
        } else {
            ""
        };
        format!(r#"{{"name": "{name}", "bone": "{}", "attachment": "{name}"{blend}}}"#, BONES[bone].0)
    });
    let (bones, slots, cape) = (bones.collect::<Vec<_>>().join(",\n"), slots.join(",\n"), cape());
    let (deform, count) = (pick("3.3", "deform", "ffd"), pick("3.3", r#""vertexCount": 3, "#, ""));
    let weighted = pick("3.3", "mesh", pick("3.1", "weightedmesh", "skinnedmesh"));
    let mesh = format!(r#""uvs": {CAPE_UVS:?}, "triangles": [0, 1, 2], "hull": 3"#);
    let link = pick("3.3", "linkedmesh", "weightedlinkedmesh");
    let red = match version >= "3.1" {
        true => format!(
            r#""cape": {{"cape": {{"type": "{link}", "name": "red-cape", "parent": "cape", "{deform}": false}}}}"#
        ),
        false => String::new(),
    };
    let orders = [pick("3.5", r#""order": 0, "#, ""), pick("3.5", r#""order": 1, "#, "")];
    let copier = pick("3.3", r#""bones": ["腰é"]"#, r#""bone": "腰é""#);
    let mixes = pick("3.2", r#", "rotateMix": 0.25, "scaleMix": 0, "shearMix": 0"#, "");
    let transform = match version >= "3.0" {
        true => format!(
            r#""transform": [{{{}"name": "copy", {copier}, "target": "goal", "x": 3, "translateMix": 0.5{mixes}}}],"#,
            orders[1]
        ),
        false => String::new(),
    };
    let flip = pick("3.0", "", r#", "flipX": [{"time": 0.25, "x": true}, {"time": 0.75}]"#);
    format!(
        r#"{{"skeleton": {{"spine": "{version}"}}, "bones": [{bones}], "slots": [{slots}], {transform}
"ik": [{{{}"name": "reach", "bones": ["arm", "hand"], "target": "goal", "mix": 0.5, "bendPositive": false}}],
"skins": {{"default": {{"box": {{"box": {{"type": "boundingbox", {count}"vertices": {TRIANGLE:?}}}}},
  "body": {{"body": {{"path": "torso", "color": "ff8040ff", "rotation": 10, "x": 1, "y": 2, "width": 16, "height": 24}}}},
  "cape": {{"cape": {{"type": "{weighted}", "color": "102030ff", {mesh}, "vertices": {cape:?}}}}},
  "flag": {{"flag": {{"type": "mesh", "color": "102030ff", {mesh}, "vertices": {TRIANGLE:?}}}}}}}, "red": {{{red}}}}},
"events": {{"step": {{"int": -3, "string": "left"}}}},
"animations": {{"swing": {{"slots": {{"body": {{"attachment": [{{"time": 0.875, "name": null}}],
    "color": [{{"time": 0, "color": "ffffffff", "curve": null}}, {{"time": 1, "color": "20406080"}}]}}}},
  "bones": {{"腰é": {{"rotate": [{{"time": 0, "angle": 0, "curve": [0.25, 0, 0.75, 1]}}, {{"time": 1, "angle": 40}}],
    "translate": [{{"time": 0, "x": 1, "y": 2}}], "scale": [{{"time": 0.5, "x": 2, "y": 3}}]{flip}}}}},
  "ik": {{"reach": [{{"time": 0.5, "mix": 0.75}}]}},
  "{deform}": {{"default": {{"cape": {{"cape": [{{"time": 0, "offset": 3, "vertices": [4, -2]}}]}},
    "flag": {{"flag": [{{"time": 0, "offset": 3, "vertices": [4, -2]}}]}}}}}},
  "drawOrder": [{{"time": 0.25, "offsets": [{{"slot": "cape", "offset": -1}}]}}],
  "events": [{{"time": 0.5, "name": "step", "float": 1.5}}]}}}}}}"#,
        orders[0]
    )
}

/// In the layout of `version`, with the editor's own data, and stating the version `stated`.
pub(super) fn binary(version: &str, stated: &str) -> Vec<u8> {
    let mut early = Early { file: Writer { version: 0, bytes: Vec::new() }, version };
    early.file.text("Dq1Q0p2Nq9WJ9gmLxp3FURbKp7Y").text(stated).floats(&[40.0, 60.0]).raw(&[1]);
    early.file.when(version >= "3.5", &30f32.to_be_bytes());
    early.wide_text("./图片/");
    early.bones();
    if version >= "3.3" {
        early.slots();
        early.constraints();
    } else {
        early.constraints();
        early.slots();
    }
    early.skins();
    early.file.raw(&[1]).text("step").raw(&[5]).floats(&[0.0]).text("left");
    early.animation();
    early.file.bytes
}

struct Early<'a> {
    file: Writer,
    version: &'a str,
}

impl Early<'_> {
    fn wide_text(&mut self, text: &str) {
        let length = if self.version >= "3.1.05" { text.len() } else { text.chars().count() };
        self.file.raw(&[length as u8 + 1]).raw(text.as_bytes());
    }

    fn bones(&mut self) {
        let version = self.version;
        self.file.raw(&[BONES.len() as u8]);
        for (index, (name, [rotation, x, y, length])) in BONES.into_iter().enumerate() {
            self.wide_text(name);
            let (file, parent) = (&mut self.file, parent(index) as u8);
            let (scale, takes_scale) = (if index == 1 { 2.0 } else { 1.0 }, u8::from(index != 2));
            match version >= "3.1.05" {
                true => file.when(index > 0, &[parent]),
                false => file.raw(&[parent + u8::from(index > 0)]),
            };
            if version >= "3.2" {
                file.floats(&[rotation, x, y, scale, 1.0, 0.0, 0.0, length]);
                file.when(version < "3.5", &[1, takes_scale]).when(version >= "3.5", &[3 - 3 * takes_scale]);
            } else {
                file.floats(&[x, y, scale, 1.0, rotation, length]);
                file.when(version < "3.0", &[0, u8::from(index == 4)]).raw(&[takes_scale, 1]);
            }
            file.raw(&[0x9b; 4]);
        }
    }

    fn slots(&mut self) {
        self.file.raw(&[SLOTS.len() as u8]);
        for (name, bone) in SLOTS {
            self.file
                .text(name)
                .raw(&[bone as u8])
                .raw(&[0xff; 4])
                .text(name)
                .raw(&[u8::from(name == "cape")]);
        }
    }

    fn constraints(&mut self) {
        let (file, version) = (&mut self.file, self.version);
        file.raw(&[1])
            .text("reach")
            .when(version >= "3.5", &[0])
            .raw(&[2, 1, 2, 3])
            .floats(&[0.5])
            .raw(&[0xff]);
        if version >= "3.0" {
            file.raw(&[1])
                .text("copy")
                .when(version >= "3.5", &[1])
                .when(version >= "3.3", &[1])
                .raw(&[4, 3]);
            file.floats(match version >= "3.2" {
                true => &[0.0, 3.0, 0.0, 0.0, 0.0, 0.0, 0.25, 0.5, 0.0, 0.0],
                false => &[0.5, 3.0, 0.0],
            });
        }
        file.when(version >= "3.3", &[0]);
    }

    fn mesh(&mut self, is_weighted: bool) {
        let (file, version, tint) = (&mut self.file, self.version, [0x10, 0x20, 0x30, 0xff]);
        let counts_numbers = version < "3.1.05";
        file.raw(&[0, 2 + u8::from(is_weighted && version < "3.3"), 0]).when(version >= "3.1", &tint);
        file.raw(&[if counts_numbers { 6 } else { 3 }]).floats(&CAPE_UVS).raw(&[3, 0, 0, 0, 1, 0, 2]);
        file.when(version >= "3.3", &[is_weighted.into()]);
        if is_weighted && version >= "3.3" {
            file.cape_vertices();
        } else {
            let numbers = if is_weighted { cape() } else { TRIANGLE.into() };
            file.when(counts_numbers, &[numbers.len() as u8]).floats(&numbers);
        }
        file.when(version < "3.1", &tint).raw(&[3]);
        file.raw(if counts_numbers { &[2, 0, 2] } else { &[2, 0, 0, 0, 2] }).floats(&[8.0, 8.0]);
    }

    fn skins(&mut self) {
        let (file, version) = (&mut self.file, self.version);
        file.raw(&[4, 0, 1]).text("box").raw(&[0, 1, if version >= "3.1.05" { 3 } else { 6 }]);
        file.when(version >= "3.3", &[0]).floats(&TRIANGLE).when(version >= "3.3", &[0xff; 4]);
        file.raw(&[1, 1]).text("body").raw(&[0, 0]).text("torso");
        file.floats(if version >= "3.2" { &[10.0, 1.0, 2.0, 1.0, 1.0] } else { &[1.0, 2.0, 1.0, 1.0, 10.0] });
        file.floats(&[16.0, 24.0]).raw(&[0xff, 0x80, 0x40, 0xff]);
        for (slot, name) in [(2, "cape"), (3, "flag")] {
            self.file.raw(&[slot, 1]).text(name);
            self.mesh(name == "cape");
        }
        let file = self.file.raw(&[1]).text("red").raw(&[u8::from(version >= "3.1")]);
        if version >= "3.1" {
            file.raw(&[2, 1]).text("cape").text("red-cape").raw(&[if version >= "3.3" { 3 } else { 5 }, 0]);
            file.raw(&[0xff; 4]).raw(&[0]).text("cape").raw(&[0]).floats(&[8.0, 8.0]);
        }
    }

    fn animation(&mut self) {
        let (file, version) = (&mut self.file, self.version);
        let [rotate, translate, scale, attachment, color] = match version {
            _ if version >= "3.3" => [0, 1, 2, 0, 1],
            _ if version >= "3.2" => [0, 1, 2, 4, 5],
            _ => [1, 2, 0, 3, 4],
        };
        file.raw(&[1]).text("swing").raw(&[1, 1, 2, attachment, 1]).floats(&[0.875]).raw(&[0, color, 2]);
        file.floats(&[0.0]).raw(&[0xff; 4]).raw(&[0]).floats(&[1.0]).raw(&[0x20, 0x40, 0x60, 0x80]);
        file.raw(&[1, 4, 3 + u8::from(version < "3.0"), rotate, 2]).floats(&[0.0, 0.0]).raw(&[2]);
        file.floats(&[0.25, 0.0, 0.75, 1.0, 1.0, 40.0]).raw(&[translate, 1]).floats(&[0.0, 1.0, 2.0]);
        file.raw(&[scale, 1]).floats(&[0.5, 2.0, 3.0]);
        if version < "3.0" {
            file.raw(&[5, 2]).floats(&[0.25]).raw(&[1]).floats(&[0.75]).raw(&[0]);
        }
        file.raw(&[1, 0, 1])
            .floats(&[0.5, 0.75])
            .raw(&[1])
            .when(version >= "3.2", &[0])
            .when(version >= "3.3", &[0]);
        file.raw(&[1, 0, 2]);
        for (slot, name) in [(2, "cape"), (3, "flag")] {
            file.raw(&[slot, 1]).text(name).raw(&[1]).floats(&[0.0]).raw(&[2, 3]).floats(&[4.0, -2.0]);
        }
        let (time, time_is_first) = (0.25f32.to_be_bytes(), version >= "3.1.05");
        file.raw(&[1])
            .when(time_is_first, &time)
            .raw(&[1, 2, 0xff, 0xff, 0xff, 0xff, 0x0f])
            .when(!time_is_first, &time);
        file.raw(&[1]).floats(&[0.5]).raw(&[0, 5]).floats(&[1.5]).raw(&[0]);
    }
}
