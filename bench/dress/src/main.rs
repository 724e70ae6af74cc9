//! What dress-up costs: making a swap, and posing a character that has ten.

use std::collections::HashMap;
use std::fs;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::Arc;

use bench_harness::{Bench, Outcome};
use glam::Vec2;
use marionet_atlas::AtlasFile;
use marionet_core::{AlphaMode, Color, DrawList, Frame, Image, Limits, Placement, Region, Texture};
use marionet_skeleton::{Rig, Skeleton, SlotId};

const INSTANCES: usize = 100;
const SWAPS: usize = 10;
const FRAME: f64 = 17.0 / 1024.0;
const SIDE: u32 = 32;

/// A skeleton file, its atlas, an animation and a skin.
type Subject = (PathBuf, PathBuf, &'static str, Option<&'static str>);

fn main() -> ExitCode {
    bench_harness::main(run)
}

fn run(bench: &Bench) -> Outcome {
    if bench.wants("swap") {
        swap(bench)?;
    }
    if bench.wants("pose-dressed") {
        subjects(bench).iter().try_for_each(|subject| pose_dressed(bench, subject))?;
    }
    Ok(())
}

fn subjects(bench: &Bench) -> Vec<Subject> {
    let Some(corpus) = bench.corpus() else {
        let path = bench.demo_dir().join("puppet.json");
        return vec![(path.clone(), path.with_extension("atlas"), "walk", None)];
    };
    let example = |(name, animation, skin)| {
        let folder = corpus.join("spine/4.2").join(name);
        (folder.join(format!("{name}-pro.skel")), folder.join(format!("{name}-pma.atlas")), animation, skin)
    };
    [("spineboy", "run", None), ("raptor", "walk", None), ("mix-and-match", "walk", Some("full-skins/girl"))]
        .map(example)
        .into()
}

/// A disc with a clear margin.
fn disc(x: u32, y: u32) -> Color {
    let is_inside = (Vec2::new(x as f32, y as f32) + 0.5).distance(Vec2::splat(SIDE as f32 / 2.0)) < 12.0;
    if is_inside { Color::WHITE } else { Color::TRANSPARENT }
}

fn loose_pictures() -> Vec<Frame> {
    (0..SWAPS).map(|_| Image::from_fn(SIDE, SIDE, disc).into()).collect()
}

/// The same discs, trimmed and on one padded page.
fn atlas_frames() -> Vec<Frame> {
    let page =
        Texture::from_image("page", Image::from_fn(SIDE * SWAPS as u32, SIDE, |x, y| disc(x % SIDE, y)));
    let region = |at: usize| {
        Region::new(at as f32 * SIDE as f32 + 4.0, 4.0, 24.0, 24.0)
            .trimmed(Vec2::splat(4.0), Vec2::splat(SIDE as f32))
    };
    (0..SWAPS).map(|at| Frame::new("disc", page.clone(), region(at))).collect()
}

/// A swap by name on a rig of 10,000 slots, beside one of 10. The picture is fitted to its attachment when
/// first drawn, so the time includes measuring the slot, which does that.
fn swap(bench: &Bench) -> Outcome {
    let (mut large, mut small, pictures) = (generated(10_000)?, generated(10)?, atlas_frames());
    let swap =
        |hero: &mut Skeleton, slot: &str| hero.swap(slot, &pictures[0]).and_then(|()| hero.slot_bounds(slot));
    if swap(&mut large, "slot-9999")?.is_none()
        || swap(&mut large, "slot-9999")? != swap(&mut small, "slot-9")?
    {
        return Err("the two swaps do not show the same".into());
    }
    let case = bench.case("swap", "10,000 slots");
    case.compare("10 slots", || swap(&mut large, "slot-9999"), || swap(&mut small, "slot-9"));
    let alone = bench.case("swap", "10,000 slots, the call alone");
    alone.figure(1000.0 * alone.time(|| large.swap("slot-9999", &pictures[0])), "µs");
    Ok(())
}

fn generated(slots: usize) -> Outcome<Skeleton> {
    let each = |entry: fn(usize) -> String| (0..slots).map(entry).collect::<Vec<_>>().join(",");
    let json = format!(
        r#"{{"skeleton": {{"spine": "3.7"}}, "bones": [{{"name": "root"}}], "slots": [{}], "skins": {{"default": {{{}}}}}}}"#,
        each(|slot| format!(r#"{{"name": "slot-{slot}", "bone": "root", "attachment": "part"}}"#)),
        each(|slot| format!(r#""slot-{slot}": {{"part": {{"width": 40, "height": 40}}}}"#)),
    );
    Ok(Skeleton::new(Rig::from_bytes("generated", json.as_bytes(), &Limits::default())?))
}

fn pose_dressed(bench: &Bench, subject: &Subject) -> Outcome {
    let (path, _, animation, skin) = subject;
    let mut plain = Skeleton::new(load(subject)?);
    plain.set_skins(skin)?;
    plain.play(*animation)?.looping();
    plain.advance(0.0);
    // Spread evenly over what is drawn, so that regions and meshes come in the rig's own proportions.
    let is_drawn = |slot: &SlotId| plain.slot_bounds(*slot).is_ok_and(|bounds| bounds.is_some());
    let drawn: Vec<SlotId> = plain.draw_order().iter().copied().filter(is_drawn).collect();
    let slots: Vec<SlotId> = (0..SWAPS).map(|at| drawn[at * drawn.len() / SWAPS]).collect();
    for (kind, pictures) in [("loose pictures", loose_pictures()), ("trimmed frames", atlas_frames())] {
        let (mut dressed, mut bare) = (Crowd::new(&plain), Crowd::new(&plain));
        for character in &mut dressed.characters {
            slots.iter().zip(&pictures).try_for_each(|(&slot, picture)| character.swap(slot, picture))?;
        }
        dressed.frame();
        let (own_textures, mut list, mut shown) = (plain.rig().textures(), DrawList::default(), 0);
        dressed.characters[0].emit_with(&mut list, &Placement::default(), |slot, list| {
            let texture = list.runs().last().and_then(|run| run.state().texture);
            shown +=
                usize::from(slots.contains(&slot) && texture.is_some_and(|new| !own_textures.contains(new)));
        });
        if shown < SWAPS {
            return Err(format!("{}: a swapped picture is not drawn", path.display()).into());
        }
        bare.frame();
        let name = path.file_stem().unwrap_or_default().to_string_lossy();
        bench.case("pose-dressed", &format!("{name}, ten {kind}")).compare(
            "no swaps",
            || dressed.frame(),
            || bare.frame(),
        );
    }
    Ok(())
}

fn load((path, atlas, ..): &Subject) -> Outcome<Arc<Rig>> {
    let limits = Limits::default();
    let atlas = AtlasFile::read_spine(&fs::read(atlas)?, &limits)?;
    let pages = atlas.pages.iter().map(|page| {
        let size = page.size.unwrap_or_default();
        Texture::external(&page.file, 0, size.x, size.y, AlphaMode::Premultiplied)
    });
    let frames = atlas.to_frames(&pages.collect::<Vec<_>>());
    let by_name: HashMap<&str, &Frame> = frames.iter().map(|frame| (frame.name(), frame)).collect();
    let mut rig = Rig::from_bytes(&path.display().to_string(), &fs::read(path)?, &limits)?;
    rig.bind(|name| by_name.get(name).copied().cloned())?;
    Ok(rig.into())
}

/// Characters at different times of one animation.
struct Crowd {
    characters: Vec<Skeleton>,
    list: DrawList,
}

impl Crowd {
    fn new(model: &Skeleton) -> Self {
        let mut characters = vec![model.clone(); INSTANCES];
        (0..).zip(&mut characters).for_each(|(index, character)| character.advance(FRAME * f64::from(index)));
        Self { characters, list: DrawList::default() }
    }

    fn frame(&mut self) {
        for character in &mut self.characters {
            character.advance(FRAME);
            self.list.restart();
            character.emit(&mut self.list, &Placement::default());
            std::hint::black_box(&self.list);
        }
    }
}
