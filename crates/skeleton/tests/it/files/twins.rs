//! One small rig that uses most of the format, written as JSON and as binary for each version.

pub(crate) const VERSIONS: [u32; 7] = [36, 37, 38, 40, 41, 42, 43];

pub(crate) fn version_text(version: u32) -> String {
    format!("{}.{}.50", version / 10, version % 10)
}

const BONES: [(&str, u32, [f32; 4]); 5] = [
    // Name, parent, then rotation, x, y and length.
    ("root", 0, [0.0, 0.0, 0.0, 0.0]),
    ("arm", 0, [30.0, 5.0, 10.0, 20.0]),
    ("hand", 1, [-15.0, 20.0, 0.0, 10.0]),
    ("goal", 0, [45.0, 18.0, 22.0, 0.0]),
    ("rider", 0, [0.0, 0.0, 0.0, 4.0]),
];
const SLOTS: [(&str, u32); 4] = [("rail", 0), ("mask", 0), ("body", 4), ("cape", 1)];
const RAIL: [f32; 12] = [-5.0, 0.0, 0.0, 0.0, 10.0, 10.0, 20.0, 10.0, 30.0, 0.0, 35.0, 0.0];
const MASK: [f32; 6] = [-50.0, -20.0, 60.0, -20.0, 10.0, 70.0];
pub(super) const CAPE_UVS: [f32; 6] = [0.0, 0.0, 1.0, 0.0, 0.5, 1.0];
/// For each vertex its influences: bone, x, y, weight.
pub(super) const CAPE: [&[[f32; 4]]; 3] =
    [&[[1.0, 0.0, 0.0, 1.0]], &[[1.0, 20.0, 0.0, 0.25], [2.0, 0.0, 0.0, 0.75]], &[[2.0, 5.0, -12.0, 1.0]]];

pub(crate) fn json(version: u32) -> String {
    let pick =
        |since: u32, newer: &'static str, older: &'static str| if version >= since { newer } else { older };
    let bones = BONES.iter().enumerate().map(|(index, (name, parent, [rotation, x, y, length]))| {
        let parent = if index == 0 {
            String::new()
        } else {
            format!(r#""parent": "{}", "#, BONES[*parent as usize].0)
        };
        format!(
            r#"{{"name": "{name}", {parent}"rotation": {rotation}, "x": {x}, "y": {y}, "length": {length}}}"#
        )
    });
    let slots = SLOTS.map(|(name, bone)| {
        let dark = if name == "cape" { r#", "dark": "102030", "blend": "additive""# } else { "" };
        format!(r#"{{"name": "{name}", "bone": "{}", "attachment": "{name}"{dark}}}"#, BONES[bone as usize].0)
    });
    let cape: Vec<f32> =
        CAPE.iter().flat_map(|pulls| [&[pulls.len() as f32], pulls.as_flattened()].concat()).collect();
    let default = format!(
        r#"{{"rail": {{"rail": {{"type": "path", "vertexCount": 6, "vertices": {RAIL:?}, "lengths": [35, 70]}}}},
  "mask": {{"mask": {{"type": "clipping", "end": "body", "vertexCount": 3, "vertices": {MASK:?}}}}},
  "body": {{"body": {{"path": "torso", "color": "ff8040ff", "rotation": 10, "x": 1, "y": 2, "width": 16, "height": 24}}}},
  "cape": {{"cape": {{"type": "mesh", "uvs": {CAPE_UVS:?}, "triangles": [0, 1, 2], "hull": 3, "vertices": {cape:?}}}}}}}"#
    );
    let source = pick(43, "source", "parent");
    let red = format!(
        r#"{{"cape": {{"cape": {{"type": "linkedmesh", "name": "red-cape", "{source}": "cape"}}}}}}"#
    );
    let skins = if version >= 38 {
        format!(
            r#"[{{"name": "default", "attachments": {default}}}, {{"name": "red", "attachments": {red}}}]"#
        )
    } else {
        format!(r#"{{"default": {default}, "red": {red}}}"#)
    };
    format!(
        "{{\"skeleton\": {{\"spine\": \"{}\"}},\n\"bones\": [\n{}],\n\"slots\": [\n{}],\n{},\n\"skins\": {skins},\n\
         \"events\": {{\"step\": {{\"int\": -3, \"string\": \"left\"}}}},\n\"animations\": {{\"swing\": {}}}}}",
        version_text(version),
        bones.collect::<Vec<_>>().join(",\n"),
        slots.join(",\n"),
        json_constraints(version),
        json_animation(version),
    )
}

fn json_constraints(version: u32) -> String {
    let ik =
        r#""name": "reach", "bones": ["arm", "hand"], "target": "goal", "mix": 0.5, "bendPositive": false"#;
    let mixes = if version >= 40 {
        r#""mixRotate": 0.25, "mixX": 0, "mixScaleX": 0, "mixShearY": 0"#
    } else {
        r#""rotateMix": 0.25, "translateMix": 0, "scaleMix": 0, "shearMix": 0"#
    };
    let copy = format!(r#""name": "copy", "bones": ["hand"], "rotation": 20, {mixes}"#);
    let ride = r#""name": "ride", "bones": ["rider"], "position": 0.25"#;
    let sway = r#""name": "sway", "bone": "hand", "rotate": 1, "inertia": 0.75, "damping": 0.5, "mass": 2"#;
    if version >= 43 {
        return format!(
            r#""constraints": [{{"type": "path", "slot": "rail", {ride}}}, {{"type": "ik", {ik}}},
  {{"type": "transform", "source": "goal", "properties": {{"rotate": {{"to": {{"rotate": {{}}}}}}}}, {copy}}},
  {{"type": "physics", {sway}}}, {{"type": "slider", "name": "dial", "animation": "swing", "time": 0.5, "mix": 0.25}}]"#
        );
    }
    let physics =
        if version >= 42 { format!(r#", "physics": [{{"order": 3, {sway}}}]"#) } else { String::new() };
    format!(
        r#""ik": [{{"order": 1, {ik}}}], "transform": [{{"order": 2, "target": "goal", {copy}}}],
"path": [{{"target": "rail", {ride}}}]{physics}"#
    )
}

fn json_animation(version: u32) -> String {
    let pick =
        |since: u32, newer: &'static str, older: &'static str| if version >= since { newer } else { older };
    let older_curve = pick(38, r#"0.25, "c3": 0.75"#, "[0.25, 0, 0.75, 1]");
    let (curve, angle) = (pick(40, "[0.25, 0, 0.75, 40]", older_curve), pick(40, "value", "angle"));
    let (tint, path, position) =
        (pick(40, "rgba2", "twoColor"), pick(38, "path", "paths"), pick(40, "value", "position"));
    let keys = r#"[{}, {"time": 1, "offset": 3, "vertices": [4, -2]}]"#;
    let deform = if version >= 41 {
        format!(r#""attachments": {{"default": {{"cape": {{"cape": {{"deform": {keys}}}}}}}}}"#)
    } else {
        format!(r#""deform": {{"default": {{"cape": {{"cape": {keys}}}}}}}"#)
    };
    format!(
        r#"{{"slots": {{"body": {{"attachment": [{{"time": 0.875, "name": null}}]}},
  "cape": {{"{tint}": [{{"light": "ffffffff", "dark": "000000"}}, {{"time": 1, "light": "20406080", "dark": "a0b0c0"}}]}}}},
"bones": {{"goal": {{"rotate": [{{"curve": {curve}}}, {{"time": 1, "{angle}": 40}}],
  "translate": [{{"x": 1, "y": 2, "curve": "stepped"}}, {{"time": 0.5, "x": -3, "y": 4}}]}}}},
"ik": {{"reach": [{{"mix": 0.5}}, {{"time": 1, "bendPositive": false}}]}},
"{path}": {{"ride": {{"position": [{{}}, {{"time": 1, "{position}": 0.75}}]}}}},
{deform},
"drawOrder": [{{"time": 0.25, "offsets": [{{"slot": "cape", "offset": -1}}]}}],
"events": [{{"time": 0.5, "name": "step", "float": 1.5}}]}}"#
    )
}

const STRINGS: [&str; 8] = ["rail", "mask", "body", "cape", "torso", "red", "red-cape", "step"];

pub(super) struct Writer {
    pub(super) version: u32,
    pub(super) bytes: Vec<u8>,
}

pub(crate) fn binary(version: u32) -> Vec<u8> {
    let mut file = Writer { version, bytes: Vec::new() };
    file.setup();
    file.constraints();
    file.skins();
    file.raw(&[1]).name("step").raw(&[5]).floats(&[0.0]).text("left").since(37, &[0]);
    file.animation();
    file.since(43, &[0]);
    file.bytes
}

impl Writer {
    pub(super) fn raw(&mut self, bytes: &[u8]) -> &mut Self {
        self.bytes.extend(bytes);
        self
    }

    pub(super) fn when(&mut self, present: bool, bytes: &[u8]) -> &mut Self {
        self.raw(if present { bytes } else { &[] })
    }

    fn since(&mut self, version: u32, bytes: &[u8]) -> &mut Self {
        self.when(self.version >= version, bytes)
    }

    pub(super) fn floats(&mut self, numbers: &[f32]) -> &mut Self {
        self.bytes.extend(numbers.iter().flat_map(|number| number.to_be_bytes()));
        self
    }

    /// `newer` from `version` on, and `older` before.
    fn floats_by(&mut self, version: u32, newer: &[f32], older: &[f32]) -> &mut Self {
        self.floats(if self.version >= version { newer } else { older })
    }

    pub(super) fn text(&mut self, text: &str) -> &mut Self {
        self.raw(&[text.len() as u8 + 1]).raw(text.as_bytes())
    }

    fn reference(&mut self, text: &str) -> &mut Self {
        let place = STRINGS.iter().position(|&known| known == text).unwrap();
        if self.version >= 38 { self.raw(&[place as u8 + 1]) } else { self.text(text) }
    }

    /// The name of a skin or an event.
    fn name(&mut self, text: &str) -> &mut Self {
        if self.version >= 42 { self.text(text) } else { self.reference(text) }
    }

    fn setup(&mut self) {
        let version = self.version;
        // A hash that starts like JSON.
        if version >= 40 {
            self.raw(b"{\"hash\":")
        } else {
            self.text("Dq1Q0p2Nq9WJ9gmLxp3FURbKp7Y")
        };
        self.text(&version_text(version))
            .floats_by(38, &[0.0; 4], &[0.0; 2])
            .floats_by(42, &[100.0], &[])
            .raw(&[0]);
        if version >= 38 {
            STRINGS.iter().fold(self.raw(&[STRINGS.len() as u8]), |file, text| file.text(text));
        }
        self.raw(&[BONES.len() as u8]);
        for (index, (name, parent, [rotation, x, y, length])) in BONES.into_iter().enumerate() {
            self.text(name).when(index > 0, &[parent as u8]).floats(&[rotation, x, y, 1.0, 1.0, 0.0, 0.0]);
            self.since(43, &[0]).floats(&[length]).when(version < 43, &[0]).since(38, &[0]);
        }
        self.raw(&[SLOTS.len() as u8]);
        for (name, bone) in SLOTS {
            let (dark, blend) = if name == "cape" { ([0, 0x10, 0x20, 0x30], 1) } else { ([0xff; 4], 0) };
            self.text(name).raw(&[bone as u8]).raw(&[0xff; 4]).raw(&dark).reference(name).raw(&[blend]);
        }
    }

    fn physics(&mut self) {
        self.raw(&[2, 0x88]).floats(&[1.0]).raw(&[60]).floats(&[0.75, 100.0, 0.5, 0.5, 0.0, 0.0]).raw(&[0]);
    }

    fn constraints(&mut self) {
        let path = [0.25, 0.0, 1.0, 1.0, 1.0];
        if self.version >= 43 {
            self.raw(&[5]).text("ride").raw(&[1, 1, 4, 0, 0x02]).floats(&path);
            self.text("reach").raw(&[0, 2, 1, 2, 3, 0x64]).floats(&[0.5]);
            self.text("copy")
                .raw(&[2, 1, 2, 3, 0x20, 0])
                .floats(&[0.0])
                .raw(&[1, 0])
                .floats(&[0.0, 1.0, 1.0]);
            self.raw(&[1]).floats(&[20.0]).raw(&[1]).floats(&[0.25]).text("sway").raw(&[3]).physics();
            self.text("dial").raw(&[4, 0x38]).floats(&[0.5, 0.25]);
        } else if self.version == 42 {
            self.raw(&[1]).text("reach").raw(&[1, 2, 1, 2, 3, 0x60]).floats(&[0.5]);
            self.raw(&[1]).text("copy").raw(&[2, 1, 2, 3, 0x08]).floats(&[20.0]).raw(&[0x02]).floats(&[0.25]);
            self.raw(&[1]).text("ride").raw(&[0, 0, 1, 4, 0, 0x01]).floats(&path);
            self.raw(&[1]).text("sway").raw(&[3]).physics();
        } else {
            self.raw(&[1]).text("reach").raw(&[1]).since(38, &[0]).raw(&[2, 1, 2, 3]);
            self.floats_by(38, &[0.5, 0.0], &[0.5]).raw(&[0xff]).since(37, &[0; 3]);
            self.raw(&[1]).text("copy").raw(&[2]).since(38, &[0]).raw(&[1, 2, 3, 0, 0]);
            self.floats(&[20.0, 0.0, 0.0, 0.0, 0.0, 0.0, 0.25]).floats_by(40, &[0.0; 5], &[0.0; 3]);
            self.raw(&[1]).text("ride").raw(&[0]).since(38, &[0]).raw(&[1, 4, 0, 1, 0, 0]);
            self.floats(&[0.0]).floats_by(40, &path, &path[..4]);
        }
    }

    pub(super) fn cape_vertices(&mut self) -> &mut Self {
        self.since(43, &[7]);
        for pulls in CAPE {
            self.raw(&[pulls.len() as u8]);
            pulls.iter().fold(&mut *self, |file, pull| file.raw(&[pull[0] as u8]).floats(&pull[1..]));
        }
        self
    }

    fn skins(&mut self) {
        let (tint, body) = ([0xff, 0x80, 0x40, 0xff], [10.0, 1.0, 2.0, 1.0, 1.0, 16.0, 24.0]);
        self.raw(&[4, 0, 1]).reference("rail");
        if self.version >= 42 {
            self.raw(&[0x24, 6]).floats(&RAIL).floats(&[35.0, 70.0]);
            self.raw(&[1, 1]).reference("mask").raw(&[6, 2, 3]).floats(&MASK);
            self.raw(&[2, 1]).reference("body").raw(&[0xb0]).reference("torso").raw(&tint).floats(&body);
            self.raw(&[3, 1]).reference("cape").raw(&[0x82, 3, 3]).cape_vertices().floats(&CAPE_UVS);
            self.raw(&[0, 1, 2]).since(43, &[0]);
            let empty_lists = if self.version >= 43 { 2 } else { 5 };
            self.raw(&[1]).name("red").raw(&[0; 5][..empty_lists]).raw(&[1, 3, 1]).reference("cape");
            self.raw(&[0x8b]).reference("red-cape").since(43, &[3]).raw(&[0]).reference("cape");
            return;
        }
        self.raw(&[0, 4, 0, 1, 6, 0]).floats(&RAIL).floats(&[35.0, 70.0]);
        self.raw(&[1, 1]).reference("mask").raw(&[0, 6, 2, 3, 0]).floats(&MASK);
        self.raw(&[2, 1])
            .reference("body")
            .raw(&[0, 0])
            .reference("torso")
            .floats(&body)
            .raw(&tint)
            .since(41, &[0]);
        self.raw(&[3, 1]).reference("cape").raw(&[0, 2, 0]).raw(&[0xff; 4]).raw(&[3]).floats(&CAPE_UVS);
        self.raw(&[3, 0, 0, 0, 1, 0, 2, 1]).cape_vertices().raw(&[3]).since(41, &[0]);
        self.raw(&[1]).name("red").since(38, &[0; 4]).raw(&[1, 3, 1]).reference("cape").reference("red-cape");
        self.raw(&[3, 0]).raw(&[0xff; 4]).raw(&[0]).reference("cape").raw(&[1]).since(41, &[0]);
    }

    /// A timeline of two keys. `curve` lies between them up to 3.8, and within the second from 4.0.
    fn keys(&mut self, end: f32, heads: [&[u8]; 2], curve: &[u8], tails: [&[u8]; 2]) {
        let is_older = self.version < 40;
        self.raw(&[2]).since(40, &[0]).floats(&[0.0]).raw(heads[0]).raw(tails[0]).when(is_older, curve);
        self.floats(&[end]).raw(heads[1]).since(40, curve).raw(tails[1]);
    }

    fn animation(&mut self) {
        let version = self.version;
        let bytes =
            |numbers: &[f32]| numbers.iter().flat_map(|number| number.to_be_bytes()).collect::<Vec<u8>>();
        let no_tails: [&[u8]; 2] = [&[], &[]];
        self.raw(&[1]).text("swing").since(40, &[9]).raw(&[2, 2, 1, 0, 1]).floats(&[0.875]).raw(&[0]);
        let tint =
            |light: [u8; 4], dark: [u8; 3]| [&light[..], &[0][..usize::from(version < 40)], &dark].concat();
        let tints = [tint([0xff; 4], [0; 3]), tint([0x20, 0x40, 0x60, 0x80], [0xa0, 0xb0, 0xc0])];
        self.raw(&[3, 1, if version >= 40 { 3 } else { 2 }]).keys(
            1.0,
            [&tints[0], &tints[1]],
            &[0],
            no_tails,
        );
        let bezier = [vec![2], bytes(&[0.25, 0.0, 0.75, if version >= 40 { 40.0 } else { 1.0 }])].concat();
        self.raw(&[1, 3, 2, 0]).keys(1.0, [&bytes(&[0.0]), &bytes(&[40.0])], &bezier, no_tails);
        self.raw(&[1]).keys(0.5, [&bytes(&[1.0, 2.0]), &bytes(&[-3.0, 4.0])], &[1], no_tails);
        self.raw(&[1, u8::from(version >= 43)]);
        if version >= 42 {
            self.raw(&[2, 0, 0x0b]).floats(&[0.0, 0.5]).raw(&[0x01]).floats(&[1.0]);
        } else {
            let (numbers, flags) = (1 + usize::from(version >= 38), if version >= 37 { 3 } else { 1 });
            let heads = [bytes(&[0.5, 0.0][..numbers]), bytes(&[1.0, 0.0][..numbers])];
            self.keys(1.0, [&heads[0], &heads[1]], &[0], [&[1, 0, 0][..flags], &[0xff, 0, 0][..flags]]);
        }
        self.raw(&[0, 1, 0, 1, 0]).keys(1.0, [&bytes(&[0.0]), &bytes(&[0.75])], &[0], no_tails);
        self.since(42, &[0]).since(43, &[0]).raw(&[1, 0, 1, 3, 1]).reference("cape").since(41, &[0]);
        self.keys(1.0, no_tails, &[0], [&[0], &[vec![2, 3], bytes(&[4.0, -2.0])].concat()]);
        self.raw(&[1]).floats(&[0.25]).raw(&[1, 3, 0xff, 0xff, 0xff, 0xff, 0x0f]).since(43, &[0]);
        self.raw(&[1]).floats(&[0.5]).raw(&[0, 5]).floats(&[1.5]).raw(&[0]);
    }
}
