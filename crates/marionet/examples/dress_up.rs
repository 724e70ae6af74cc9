//! Dresses the demo character in each of the ways that the dress-up guide describes, and saves the
//! guide's pictures.
//!
//! `cargo run -p marionet --example dress_up [FOLDER]`

use std::path::{Path, PathBuf};

use marionet::prelude::*;
use marionet::{BakeOptions, Baked, DrawList, Result};

const BACKGROUND: Color = Color::rgb(244, 238, 226);
/// The room that each character has in a row.
const CELL: [u32; 2] = [200, 270];

fn main() -> Result<()> {
    let folder = std::env::args_os().nth(1).map_or_else(PathBuf::new, PathBuf::from);
    let mut assets = marionet::demo::assets();
    assets.load_atlas("props.plist")?;
    let mut plain = Skeleton::new(assets.rig("puppet.json")?);
    plain.play("idle")?.looping();
    plain.advance(0.0);

    save_row(&swaps(&plain, &assets)?, &folder.join("dress-up-swaps.png"))?;
    save_row(&fits(&plain, &assets)?, &folder.join("dress-up-fits.png"))?;
    save_row(&meshes(&plain, &assets)?, &folder.join("dress-up-meshes.png"))?;
    let outfits = outfits(&plain, &assets)?;
    save_row(&outfits, &folder.join("dress-up-outfits.png"))?;

    let mut hero = outfits[2].clone();
    let before = draw_calls(&hero);
    let baked = Baked::new(&hero, &BakeOptions::default())?;
    baked.apply_to(&mut hero);
    let size = baked.pages()[0].size();
    println!("baked to {}×{}: {before} draw calls became {}", size.x, size.y, draw_calls(&hero));
    Ok(())
}

/// Each character has one change more than the one before.
fn swaps(plain: &Skeleton, assets: &Assets) -> Result<Vec<Skeleton>> {
    let mut armed = plain.clone();
    armed.swap("weapon", assets.frame("tool-axe.png")?)?;
    armed.swap("hat", assets.frame("hat-viking.png")?)?;

    // The cape is a weighted mesh: the picture bends with it.
    let mut caped = armed.clone();
    let tartan = |x: u32, y: u32| Color::rgb(60 + 70 * (x / 8 % 2) as u8, 90 + 70 * (y / 8 % 2) as u8, 70);
    caped.swap("cape", Image::from_fn(96, 96, tartan))?;

    let mut decorated = caped.clone();
    decorated.overlay("badge", Swap::new(assets.frame("badge-star.png")?).scale(0.7, 0.7))?;
    let tattoo =
        Swap::new(assets.frame("badge-heart.png")?).scale(0.2, 0.2).offset(-8.0, -28.0).rotation(-15.0);
    decorated.overlay("face", tattoo)?;
    decorated.dye("scarf", Color::rgb(90, 120, 255))?;
    Ok(vec![plain.clone(), armed, caped, decorated])
}

/// A tall picture in the hat's wide box.
fn fits(plain: &Skeleton, assets: &Assets) -> Result<Vec<Skeleton>> {
    let fitted = |fit| {
        let mut hero = plain.clone();
        hero.swap("hat", Swap::new(assets.frame("tool-lollipop.png")?).fit(fit))?;
        Ok(hero)
    };
    [Fit::Contain, Fit::Stretch, Fit::Natural, Fit::Cover].into_iter().map(fitted).collect()
}

/// A picture that is larger than the cape's mesh.
fn meshes(plain: &Skeleton, assets: &Assets) -> Result<Vec<Skeleton>> {
    let hat = Swap::new(assets.frame("hat-pirate.png")?).rotation(-60.0).scale(1.7, 1.7);
    let wearing = |swap: Swap| {
        let mut hero = plain.clone();
        hero.swap("cape", swap.after("torso")).map(|()| hero)
    };
    [hat.clone(), hat.clone().rigid(), hat.extend()].into_iter().map(wearing).collect()
}

/// Items go on one over another, and come off alone.
fn outfits(plain: &Skeleton, assets: &Assets) -> Result<Vec<Skeleton>> {
    let outfit = Outfit::new()
        .with(Item::new("uniform").skin("sailor").swap("hat", "hat-pirate.png"))
        .with(Item::new("sword").swap("weapon", "tool-sword.png"));
    let mut sailor = plain.clone();
    sailor.wear(&outfit, assets)?;

    let mut disguised = sailor.clone();
    let disguise = Item::new("disguise").swap("face", "face-cat.png").hide("hair");
    disguised.put_on(disguise, assets)?;

    let mut off_duty = disguised.clone();
    off_duty.take_off("uniform")?;
    Ok(vec![plain.clone(), sailor, disguised, off_duty])
}

fn save_row(characters: &[Skeleton], path: &Path) -> Result<()> {
    let mut scene = Scene::new();
    for (place, character) in characters.iter().enumerate() {
        scene.add(character.clone()).position((place as f32 + 0.5) * CELL[0] as f32, 12.0).scale(0.6, 0.6);
    }
    let view = View::new(CELL[0] * characters.len() as u32, CELL[1])
        .with_pixel_ratio(1.5)
        .with_background(BACKGROUND);
    CpuPainter::new().paint(scene.draw(&view))?.save(path)?;
    println!("{}", path.display());
    Ok(())
}

fn draw_calls(character: &Skeleton) -> usize {
    let mut list = DrawList::default();
    character.emit(&mut list, &Default::default());
    list.runs().len()
}
