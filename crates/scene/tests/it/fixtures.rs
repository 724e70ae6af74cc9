use glam::Vec2;
use marionet_assets::{Assets, MemorySource};
use marionet_codec::{Save, StillFormat};
use marionet_core::{Color, DrawList, Frame, Image, Rect, Region, RegionMesh, Texture, View};
use marionet_cpu::CpuPainter;
use marionet_scene::Scene;

pub(crate) const RED: Color = Color::rgb(255, 0, 0);
pub(crate) const GREEN: Color = Color::rgb(0, 255, 0);
pub(crate) const BLUE: Color = Color::rgb(0, 0, 255);

pub(crate) fn png(image: &Image) -> Vec<u8> {
    image.encode(StillFormat::Png).unwrap()
}

/// One frame of a format 3 plist. `more` is further keys, as XML.
pub(crate) fn frame_xml(name: &str, [x, y, width, height]: [u32; 4], more: &str) -> String {
    format!(
        "<key>{name}</key><dict><key>textureRect</key><string>{{{{{x},{y}}},{{{width},{height}}}}}</string>\
         <key>spriteSize</key><string>{{{width},{height}}}</string>\
         <key>spriteSourceSize</key><string>{{{width},{height}}}</string>{more}</dict>"
    )
}

pub(crate) fn plist(texture: &str, frames: &[String]) -> Vec<u8> {
    format!(
        "<plist><dict><key>frames</key><dict>{}</dict><key>metadata</key><dict><key>format</key>\
         <integer>3</integer><key>textureFileName</key><string>{texture}</string></dict></dict></plist>",
        frames.concat()
    )
    .into_bytes()
}

pub(crate) fn alias(name: &str) -> String {
    format!("<key>aliases</key><array><string>{name}</string></array>")
}

/// `body` and `hand` are 8×8 squares, red and green. `reach` moves the hand's bone from x = 0 to 20 in a
/// second, and draws the hand first from half way.
const RIG: &str = r#"{
  "skeleton": { "spine": "4.2.00" },
  "bones": [{ "name": "root" }, { "name": "arm", "parent": "root" }],
  "slots": [
    { "name": "body", "bone": "root", "attachment": "body" },
    { "name": "hand", "bone": "arm", "attachment": "hand" }
  ],
  "skins": [{ "name": "default", "attachments": {
    "body": { "body": { "width": 8, "height": 8 } },
    "hand": { "hand": { "width": 8, "height": 8 } }
  } }],
  "animations": { "reach": {
    "bones": { "arm": { "translate": [{}, { "time": 1, "x": 20 }] } },
    "slots": { "body": { "attachment": [{ "time": 0.8 }] } },
    "drawOrder": [{ "time": 0.5, "offsets": [{ "slot": "hand", "offset": -1 }] }]
  } }
}"#;

pub(crate) const RIG_ATLAS: &str =
    "hero.png\nsize: 16, 8\nbody\nbounds: 0, 0, 8, 8\nhand\nbounds: 8, 0, 8, 8\n";

/// `a.plist` has `red` (alias `first`) and `green`; `b.plist` has `blue` (alias `first`) and another `red`.
pub(crate) fn files() -> MemorySource {
    let source = MemorySource::new();
    let halves = Image::from_fn(16, 8, |x, _| if x < 8 { RED } else { GREEN });
    source.insert("a.png", png(&halves)).insert("b.png", png(&Image::filled(8, 8, BLUE)));
    let a = [frame_xml("red", [0, 0, 8, 8], &alias("first")), frame_xml("green", [8, 0, 8, 8], "")];
    let b =
        [frame_xml("blue", [0, 0, 8, 8], &alias("first")), frame_xml("red", [0, 0, 4, 4], &alias("small"))];
    source.insert("a.plist", plist("a.png", &a)).insert("b.plist", plist("b.png", &b));
    source
        .insert("hero.json", RIG.as_bytes())
        .insert("hero.atlas", RIG_ATLAS.as_bytes())
        .insert("hero.png", png(&halves));
    source
}

pub(crate) fn assets() -> Assets {
    let mut assets = Assets::new(files());
    assets.load_atlas("a.plist").unwrap();
    assets
}

pub(crate) fn texture(width: u32, height: u32) -> Texture {
    Texture::from_image("plain", Image::filled(width, height, Color::WHITE))
}

/// A 10×20 picture whose mesh is the triangle of its top left half.
pub(crate) fn triangle_frame(texture: &Texture) -> Frame {
    let corners = vec![Vec2::ZERO, Vec2::new(10.0, 0.0), Vec2::new(0.0, 20.0)];
    let mesh = RegionMesh::new(corners.clone(), corners, vec![0, 1, 2]).unwrap();
    Frame::new("triangle", texture.clone(), Region::new(0.0, 0.0, 10.0, 20.0).with_mesh(mesh))
}

pub(crate) fn view() -> View {
    View::new(100, 100)
}

pub(crate) fn extent(list: &DrawList) -> Rect {
    Rect::around(list.vertices().iter().map(|vertex| vertex.position.into())).unwrap()
}

pub(crate) fn paint(scene: &mut Scene) -> Image {
    CpuPainter::new().paint(scene.draw(&view())).unwrap().into_image()
}

/// The painted colour at a point of the scene.
pub(crate) fn color_at(scene: &mut Scene, x: u32, y: u32) -> Color {
    paint(scene).pixel(x, 99 - y).unwrap()
}
