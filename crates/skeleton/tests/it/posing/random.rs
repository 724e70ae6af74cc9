//! Seeded random rigs, with every kind of constraint stacked on a few bones.
//!
//! Readers skip the keys of other versions, so most things are simply spelled in all ways at once.

use serde_json::{Map, Value, json};

pub(super) const VERSIONS: [&str; 13] = [
    "2.1.27", "3.0.16", "3.1.08", "3.2.01", "3.4.02", "3.5.51", "3.6.53", "3.7.94", "3.8.99", "4.0.64",
    "4.1.24", "4.2.43", "4.3.10",
];
pub(super) const BONES: usize = 12;
pub(super) const CONSTRAINTS: usize = 7;
pub(super) const ANIMATIONS: usize = 4;
pub(super) const SKINS: [&str; 3] = ["s0", "s1", "s2"];

const INHERITS: [&str; 5] =
    ["normal", "onlyTranslation", "noRotationOrReflection", "noScale", "noScaleOrReflection"];
const PROPERTIES: [&str; 6] = ["rotate", "x", "y", "scaleX", "scaleY", "shearY"];
const MIXES: [&str; 11] = [
    "mix",
    "mixRotate",
    "mixX",
    "mixY",
    "mixScaleX",
    "mixScaleY",
    "mixShearY",
    "rotateMix",
    "translateMix",
    "scaleMix",
    "shearMix",
];

pub(super) struct Random(pub(super) u64);

impl Random {
    pub(super) fn below(&mut self, count: usize) -> usize {
        self.0 = self.0.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1_442_695_040_888_963_407);
        (self.0 >> 33) as usize % count
    }

    pub(super) fn one_in(&mut self, count: usize) -> bool {
        self.below(count) == 0
    }

    pub(super) fn between(&mut self, low: f32, high: f32) -> f32 {
        low + (high - low) * self.below(10_000) as f32 / 10_000.0
    }

    pub(super) fn choose<T: Copy>(&mut self, choices: &[T]) -> T {
        choices[self.below(choices.len())]
    }

    pub(super) fn name(&mut self, letter: char, count: usize) -> String {
        format!("{letter}{}", self.below(count))
    }

    /// Often just `usual`, where shortcuts are taken.
    fn mostly(&mut self, usual: f32, low: f32, high: f32) -> f32 {
        if self.one_in(3) { self.between(low, high) } else { usual }
    }

    pub(super) fn mix(&mut self) -> f32 {
        let partial = self.between(-0.2, 1.2);
        self.choose(&[0.0, 1.0, partial])
    }

    fn scale(&mut self) -> f32 {
        self.mostly(1.0, 0.5, 1.5) * if self.one_in(10) { -1.0 } else { 1.0 }
    }
}

struct Maker<'a> {
    random: &'a mut Random,
    version: &'a str,
    parents: Vec<usize>,
}

pub(super) fn rig(random: &mut Random, version: &str) -> String {
    let parents = (0..BONES).map(|bone| random.below(bone.max(1))).collect();
    let mut maker = Maker { random, version, parents };
    let constraints: Vec<Value> = (0..CONSTRAINTS).map(|index| maker.constraint(index)).collect();
    let mut rig = json!({
        "skeleton": {"spine": version},
        "bones": (0..BONES).map(|index| maker.bone(index)).collect::<Vec<_>>(),
        "slots": [{"name": "path", "bone": maker.any_bone(), "attachment": "p0"}],
        "skins": maker.skins(&constraints),
        "animations": (0..ANIMATIONS).map(|index| (format!("a{index}"), maker.animation(&constraints))).collect::<Map<_, _>>(),
    });
    if version >= "4.3" {
        rig["constraints"] = constraints.into();
    } else {
        for kind in ["ik", "transform", "path", "physics"] {
            rig[kind] = constraints.iter().filter(|data| data["type"] == kind).cloned().collect();
        }
    }
    rig.to_string()
}

impl Maker<'_> {
    fn any_bone(&mut self) -> String {
        self.random.name('b', BONES)
    }

    fn is_in_a_skin(&mut self) -> bool {
        self.version >= "3.8" && self.random.one_in(6)
    }

    fn bone(&mut self, index: usize) -> Value {
        let (skin, random) = (index > 0 && self.is_in_a_skin(), &mut *self.random);
        let inherit = if random.one_in(4) { random.choose(&INHERITS) } else { "normal" };
        let mut bone = json!({
            "name": format!("b{index}"), "skin": skin, "inherit": inherit, "transform": inherit,
            "length": if random.one_in(8) { 0.0 } else { random.between(10.0, 60.0) },
            "x": random.between(-50.0, 50.0), "y": random.between(-50.0, 50.0), "rotation": random.between(-180.0, 180.0),
            "scaleX": random.scale(), "scaleY": random.scale(),
            "shearX": random.mostly(0.0, -20.0, 20.0), "shearY": random.mostly(0.0, -20.0, 20.0),
        });
        if self.version < "3.5" {
            (bone["inherit"], bone["transform"]) = (Value::Null, Value::Null);
            (bone["inheritRotation"], bone["inheritScale"]) =
                ((!random.one_in(5)).into(), (!random.one_in(5)).into());
            bone["flipX"] = random.one_in(6).into();
        }
        if index > 0 {
            bone["parent"] = format!("b{}", self.parents[index]).into();
        }
        bone
    }

    fn constraint(&mut self, index: usize) -> Value {
        let kinds = 1 + ["3.0", "3.3", "4.2", "4.3"].iter().filter(|&&first| self.version >= first).count();
        let kind = self.random.choose(&["ik", "transform", "path", "physics", "slider"][..kinds]);
        let (bone, target, skin) = (1 + self.random.below(BONES - 1), self.any_bone(), self.is_in_a_skin());
        let bones = [self.parents[bone], bone].map(|bone| format!("b{bone}"));
        let random = &mut *self.random;
        let mut data = match kind {
            "ik" => json!({
                "target": target, "softness": random.mostly(0.0, 0.0, 20.0), "bendPositive": random.one_in(2),
                "compress": random.one_in(3), "stretch": random.one_in(3), "uniform": random.one_in(2),
                "scaleY": random.choose(&["none", "uniform", "volume"]),
            }),
            "transform" => json!({
                "target": target, "source": target, "rotation": random.mostly(0.0, -90.0, 90.0),
                "x": random.between(-9.0, 9.0), "scaleY": random.mostly(0.0, -0.2, 0.2), "shearY": random.mostly(0.0, -9.0, 9.0),
                "local": random.one_in(3), "localSource": random.one_in(3), "localTarget": random.one_in(3),
                "relative": random.one_in(4), "additive": random.one_in(4), "clamp": random.one_in(6),
                "properties": PROPERTIES.iter().map(|&from| (from.into(), json!({"to": {from: {"max": 40}}}))).collect::<Map<_, _>>(),
            }),
            "path" => {
                let spacing = random.choose(
                    &["length", "fixed", "percent", "proportional"][..3 + usize::from(self.version >= "4")],
                );
                json!({
                    "target": "path", "slot": "path", "rotation": random.mostly(0.0, -90.0, 90.0),
                    "positionMode": random.choose(&["percent", "percent", "fixed"]), "position": random.between(-0.2, 1.2),
                    "spacingMode": spacing, "spacing": random.between(-0.2, 0.7),
                    "rotateMode": random.choose(&["tangent", "chain", "chainScale"]),
                })
            }
            "physics" => json!({
                "bone": bones[1], "x": random.mostly(0.0, 0.2, 1.0), "y": random.mostly(0.0, 0.2, 1.0), "rotate": random.mix().max(0.0),
                "shearX": random.mostly(0.0, 0.2, 1.0), "scaleX": random.mostly(0.0, 0.2, 1.0), "fps": random.choose(&[60, 45, 120]),
                "inertia": 0.6, "damping": 0.8, "gravity": random.mostly(0.0, -9.0, 9.0), "windGlobal": random.one_in(2),
            }),
            _ if random.one_in(2) => {
                json!({"animation": random.name('a', ANIMATIONS), "time": 0.4, "additive": random.one_in(2)})
            }
            _ => json!({
                "animation": random.name('a', ANIMATIONS), "bone": target, "property": random.choose(&PROPERTIES),
                "local": random.one_in(2), "scale": 0.01, "loop": random.one_in(2),
            }),
        };
        if kind == "transform" && self.version >= "4.3" {
            // This key would make it one of the older kind.
            data.as_object_mut().unwrap().remove("target");
        }
        data["bones"] = bones[random.below(2)..].into();
        (data["name"], data["type"]) = (format!("c{index}").into(), kind.into());
        (data["order"], data["skin"]) = (index.into(), skin.into());
        MIXES.iter().for_each(|&mix| data[mix] = random.mix().into());
        data
    }

    fn path(&mut self) -> Value {
        let random = &mut *self.random;
        let (knots, is_weighted) = (2 + random.below(3), random.one_in(2));
        let mut vertices = Vec::<Value>::new();
        for _ in 0..3 * knots {
            let point = [random.between(-99.0, 99.0), random.between(-99.0, 99.0)].map(Value::from);
            let weighted =
                [1.into(), random.below(BONES).into(), point[0].clone(), point[1].clone(), 1.into()];
            vertices.extend_from_slice(if is_weighted { &weighted } else { &point });
        }
        json!({
            "type": "path", "vertexCount": 3 * knots, "vertices": vertices, "closed": random.one_in(2),
            "constantSpeed": !random.one_in(3), "lengths": (1..=knots).map(|knot| knot * 120).collect::<Vec<_>>(),
        })
    }

    fn skins(&mut self, constraints: &[Value]) -> Value {
        let mut skins =
            vec![json!({"name": "default", "attachments": {"path": {"p0": self.path(), "p1": self.path()}}})];
        for name in SKINS {
            let mut skin =
                json!({"name": name, "bones": [self.any_bone(), self.any_bone(), self.any_bone()]});
            skin["attachments"] =
                if self.random.one_in(2) { json!({"path": {"p1": self.path()}}) } else { json!({}) };
            let listed = &constraints[self.random.below(CONSTRAINTS)];
            skin[listed["type"].as_str().unwrap()] = json!([listed["name"]]);
            skins.push(skin);
        }
        if self.version >= "3.8" {
            return skins.into();
        }
        let by_name =
            skins.iter().map(|skin| (skin["name"].as_str().unwrap().into(), skin["attachments"].clone()));
        by_name.collect::<Map<_, _>>().into()
    }

    /// One to three keys, the first of which may be late. Bézier handles may double back in time.
    fn keys(&mut self, channels: usize, mut key: impl FnMut(&mut Random) -> Value) -> Value {
        let mut time = self.random.mostly(0.0, 0.0, 0.3);
        let keys = (0..=self.random.below(3)).map(|_| {
            let (mut key, length) = (key(self.random), self.random.between(0.1, 0.5));
            let (early, late) = (self.random.between(0.0, 1.2), self.random.between(-0.2, 1.0));
            match self.random.below(4) {
                0 => key["curve"] = "stepped".into(),
                1 if self.version < "4" => key["curve"] = json!([early, 0.1, late, 0.8]),
                1 => {
                    key["curve"] =
                        [time + early * length, 0.6, time + late * length, 0.9].repeat(channels).into()
                }
                _ => {}
            }
            key["time"] = time.into();
            time += length;
            key
        });
        keys.collect()
    }

    fn animation(&mut self, constraints: &[Value]) -> Value {
        let number = |low: f32, high: f32| {
            move |random: &mut Random| {
                let (x, y) = (random.between(low, high), random.between(low, high));
                json!({"x": x, "y": y, "value": x, "angle": x, "position": x})
            }
        };
        let mixes = |random: &mut Random| {
            let mut key = json!({"bendPositive": random.one_in(2), "stretch": random.one_in(2), "softness": random.mostly(0.0, 0.0, 20.0)});
            MIXES.iter().for_each(|&mix| key[mix] = random.mix().into());
            key
        };
        let mut animation = json!({});
        for _ in 0..8 {
            let bone = &mut animation["bones"][self.any_bone()];
            match self.random.below(7) {
                0 | 1 => bone["translate"] = self.keys(2, number(-40.0, 40.0)),
                2 => bone["scale"] = self.keys(2, number(0.5, 1.5)),
                3 => bone["shear"] = self.keys(2, number(-20.0, 20.0)),
                4 if self.version >= "4.2" => {
                    bone["inherit"] = self.keys(0, |random| json!({"inherit": random.choose(&INHERITS)}))
                }
                4 if self.version < "3" => {
                    bone["flipY"] = self.keys(0, |random| json!({"y": random.one_in(2)}))
                }
                _ => bone["rotate"] = self.keys(1, number(-250.0, 250.0)),
            }
        }
        let paths = if self.version < "3.8" { "paths" } else { "path" };
        for data in constraints {
            let name = data["name"].as_str().unwrap();
            match data["type"].as_str().unwrap() {
                _ if self.random.one_in(2) => {}
                "ik" => animation["ik"][name] = self.keys(2, mixes),
                "transform" => animation["transform"][name] = self.keys(6, mixes),
                "path" => {
                    animation[paths][name] =
                        json!({"position": self.keys(1, number(-0.5, 1.5)), "mix": self.keys(3, mixes)})
                }
                "physics" if self.random.one_in(3) => {
                    animation["physics"][""]["wind"] = self.keys(1, number(-9.0, 9.0))
                }
                "physics" => animation["physics"][name]["damping"] = self.keys(1, number(0.5, 0.9)),
                _ => animation["slider"][name]["time"] = self.keys(1, number(0.0, 1.0)),
            }
        }
        if self.random.one_in(2) {
            animation["slots"]["path"]["attachment"] =
                self.keys(0, |random| json!({"name": random.name('p', 3)}));
        }
        let deform = self.keys(
            1,
            |random| json!({"offset": random.below(8), "vertices": [9, random.between(-30.0, 30.0), -7]}),
        );
        match self.random.one_in(2) {
            true if self.version < "4.1" => animation["deform"]["default"]["path"]["p0"] = deform,
            true => animation["attachments"]["default"]["path"]["p0"]["deform"] = deform,
            false => {}
        }
        animation
    }
}
