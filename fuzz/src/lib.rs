//! What the fuzz targets do: load the bytes and, if they load, pose and paint the result.
//!
//! All targets start from the same seeds, and each rejects the inputs that belong to another.

use std::sync::LazyLock;

use libfuzzer_sys::Corpus;
use marionet::prelude::*;
use marionet::tools::{Job, list_assets, thumbnail};
use marionet::{AssetOptions, CczKey, Limits, MemorySource, Region, Result, Rig, Texture};
use marionet_codec::{FileFormat, sniff};

/// How a file starts.
#[derive(Clone, Copy, PartialEq)]
pub enum Syntax {
    Plist,
    Json,
    Other,
}

impl Syntax {
    fn of(data: &[u8]) -> Self {
        match data.iter().find(|byte| byte.is_ascii_graphic()) {
            _ if data.starts_with(b"bplist") => Self::Plist,
            Some(b'<') => Self::Plist,
            Some(b'{' | b'/') => Self::Json,
            _ => Self::Other,
        }
    }
}

/// Limits as a service would set them, so that the time and memory of one input are small.
fn options() -> AssetOptions {
    let mut limits = Limits::default();
    limits.texture_pixels = 1 << 20;
    limits.unpacked_bytes = 4 << 20;
    limits.count = 20_000;
    limits.animation_seconds = 10.0;
    let mut options = AssetOptions::default();
    options.limits = limits;
    options.ccz_key = Some(CczKey::new([1, 2, 3, 4]));
    options
}

static PAGE: LazyLock<Texture> = LazyLock::new(|| {
    Texture::from_image("page", Image::from_fn(32, 32, |x, y| Color::rgba(200, 90, 40, (x * y) as u8)))
});
static DEMO: LazyLock<Assets> = LazyLock::new(|| {
    let mut assets = Assets::with_options(marionet::demo::source(), options());
    assets.load_atlas("props.plist").unwrap();
    assets
});

fn assets_of(data: &[u8]) -> Assets {
    let source = MemorySource::new();
    source.insert("input", data.to_vec());
    Assets::with_options(source, options())
}

/// A failure must blame the input.
fn finish(result: Result<()>) -> Corpus {
    if let Err(error) = result {
        assert!(error.kind().is_bad_input(), "{error}");
    }
    Corpus::Keep
}

fn paint(scene: &mut Scene) -> Result<()> {
    let view = View::new(24, 24).fitting(scene.bounds().unwrap_or_default());
    scene.pick(Vec2::ZERO);
    CpuPainter::new().with_pixel_budget(1 << 20).paint(scene.draw(&view)).map(drop)
}

/// Loads an atlas or an animation plist, and draws its first frames in each render mode.
pub fn atlas(data: &[u8], syntax: Syntax) -> Corpus {
    if Syntax::of(data) != syntax || sniff(data).is_some() || Rig::recognizes(data) {
        return Corpus::Reject;
    }
    let assets = assets_of(data);
    finish(assets.clone().load_animations("input").map(drop));
    finish(marionet_atlas::AtlasFile::read(data, assets.limits()).and_then(|atlas| {
        let mut scene = Scene::new();
        let mut puppet = Skeleton::new(DEMO.rig("puppet.json")?);
        for frame in atlas.to_frames(&vec![PAGE.clone(); atlas.pages.len()]).into_iter().take(3) {
            finish(
                marionet_atlas::cut_out(&PAGE.data().levels()[0], frame.region(), assets.limits()).map(drop),
            );
            finish(Sprite::nine_patch(&frame).map(|patch| _ = scene.add(patch)));
            finish(puppet.swap("cape", &frame));
            scene.add(frame).content_size(50.0, 9.0).sprite()?.set_insets(2.0, 2.0, 2.0, 2.0);
        }
        scene.add(puppet);
        paint(&mut scene)
    }))
}

/// Loads a skeleton, dresses it, and crossfades through its first animations.
pub fn skeleton(data: &[u8], syntax: Syntax) -> Corpus {
    if !Rig::recognizes(data) || (Syntax::of(data) == Syntax::Json) != (syntax == Syntax::Json) {
        return Corpus::Reject;
    }
    finish(assets_of(data).bare_rig("input").and_then(|mut rig| {
        let trimmed = Region::new(2.0, 2.0, 8.0, 9.0).trimmed(Vec2::ONE, Vec2::splat(12.0));
        let frame = Frame::new("any", PAGE.clone(), trimmed);
        rig.bind(|_| Some(frame.clone()))?;
        let mut skeleton = Skeleton::new(rig);
        let rig = skeleton.rig().clone();
        skeleton.set_default_fade(0.2);
        rig.slots().step_by(2).take(4).try_for_each(|slot| skeleton.swap(slot.id(), &frame))?;
        let mut scene = Scene::new();
        let node = scene.add(skeleton).id();
        paint(&mut scene)?;
        let mut skins = rig.skins().map(|skin| skin.name()).skip(1);
        for (turn, animation) in rig.animations().take(6).enumerate() {
            let skeleton = scene.skeleton_mut(node)?;
            skins.next().map(|skin| skeleton.set_skin(skin)).transpose()?;
            skeleton.track(u8::from(turn % 3 == 2)).play(animation.id())?.looping();
            for step in [0.1, 0.7] {
                scene.advance(step);
                paint(&mut scene)?;
            }
        }
        Ok(())
    }))
}

/// Decodes a texture of one of the formats, and paints it.
pub fn texture(data: &[u8], formats: &[FileFormat]) -> Corpus {
    if !sniff(data).is_some_and(|format| formats.contains(&format)) {
        return Corpus::Reject;
    }
    finish(assets_of(data).picture("input").and_then(|picture| {
        let mut scene = Scene::new();
        scene.add(picture);
        paint(&mut scene)
    }))
}

/// Loads, advances and paints a scene file.
pub fn scene(data: &[u8]) -> Corpus {
    if Syntax::of(data) != Syntax::Json || Rig::recognizes(data) {
        return Corpus::Reject;
    }
    finish(SceneFile::from_bytes(&mut DEMO.clone(), "input", data).and_then(|mut file| {
        file.scene.fast_forward(0.3);
        paint(&mut file.scene)
    }))
}

/// Loads an outfit, checks that it is saved as it was read, and paints the puppet in it.
pub fn outfit(data: &[u8]) -> Corpus {
    if Syntax::of(data) != Syntax::Json || Rig::recognizes(data) {
        return Corpus::Reject;
    }
    finish(Outfit::from_bytes("input", data, DEMO.limits()).and_then(|outfit| {
        assert_eq!(
            Outfit::from_bytes("saved", outfit.to_json().as_bytes(), DEMO.limits()).as_ref(),
            Ok(&outfit)
        );
        let mut puppet = Skeleton::new(DEMO.rig("puppet.json")?);
        puppet.wear(&outfit, &*DEMO)?;
        let mut scene = Scene::new();
        scene.add(puppet);
        paint(&mut scene)
    }))
}

/// Takes the bytes for each kind of file that a Cocos Creator project has.
pub fn creator_project(data: &[u8]) -> Corpus {
    let source = MemorySource::new();
    source.insert("assets/ui.meta", br#"{"uuid": "1", "subMetas": {}}"#.as_slice());
    for (file, bytes) in [("a.png", PNG), ("b.plist", data), ("c.json", data), ("c.atlas", data)] {
        source.insert(&format!("assets/ui/{file}"), bytes.to_vec());
        source.insert(&format!("assets/ui/{file}.meta"), data.to_vec());
    }
    source.insert("assets/d.anim", data.to_vec());
    source.insert("assets/d.anim.meta", br#"{"uuid": "2", "subMetas": {}}"#.as_slice());
    load_all(source)
}

/// Takes the bytes for each kind of file that a build has: a description, CCON, a pack, a config, a zip and settings.
pub fn creator_build(data: &[u8]) -> Corpus {
    const CONFIG: &str = r#"{"importBase": "import", "uuids": ["aa", "bb", "01NFZ4mrxN74EjRWeJq83v",
        "01NFZ4mrxN74EjRWeJq83v@6c48a", "02NFZ4mrxN74EjRWeJq83v", "03NFZ4mrxN74EjRWeJq83v", "c1", "c2", "c3", "c4"],
        "packs": {"012345678": [2, 3, 4, 5, 6, 7, 8, 9]}, "extensionMap": {".cconb": [1]}}"#;
    const ZIPPED: &str = r#"{"importBase": "import", "isZip": true,
        "uuids": ["09NFZ4mrxN74EjRWeJq83v", "0aNFZ4mrxN74EjRWeJq83v"]}"#;
    let source = MemorySource::new();
    source.insert("new/assets/a/config.json", CONFIG.as_bytes());
    source.insert("new/assets/a/native/01/01345678-9abc-4def-8123-456789abcdef.png", PNG);
    source.insert("new/assets/b/config.json", ZIPPED.as_bytes());
    for file in [
        "new/assets/a/import/aa/aa.json",
        "new/assets/a/import/bb/bb.cconb",
        "new/assets/a/import/01/012345678.json",
        "new/assets/b/res.zip",
        "new/assets/c/config.json",
        "new/assets/c/import/01/012345678.json",
        "old/src/settings.js",
        "old/res/import/0a/0a1b2c3d4.json",
    ] {
        source.insert(file, data.to_vec());
    }
    load_all(source)
}

const PNG: &[u8] = include_bytes!("../../crates/codec/tests/pictures/rgb-palette.png");

/// Lists what a source holds, and draws the first few.
fn load_all(source: MemorySource) -> Corpus {
    let mut options = options();
    options.limits.memory_bytes = 64 << 20;
    let assets = Assets::with_options(source, options);
    finish(list_assets(&assets, "", &Job::new()).map(|listed| {
        for asset in listed.iter().filter(|asset| asset.error.is_none()).take(12) {
            finish(thumbnail(&assets, &asset.key, 8).map(drop));
        }
    }))
}
