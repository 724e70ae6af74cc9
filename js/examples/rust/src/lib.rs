//! A Rust program that plays a Spine character in a browser.
//!
//! [`Game`] is all that concerns Marionet: it says which file it needs next, takes it, and paints frames.
//! `exports` and `main.js` are the least glue that will do; `wasm-bindgen` would serve as well.

mod exports;

use marionet::prelude::*;
use marionet::{Canvas, MemorySource, Result, RigOptions};

const SKELETON: &str = "puppet.json";
const ATLAS: &str = "puppet.atlas";

struct Game {
    files: MemorySource,
    assets: Assets,
    /// The files that have yet to arrive. The last comes first.
    wanted: Vec<String>,
    scene: Scene,
    painter: CpuPainter,
    canvas: Canvas,
}

impl Game {
    fn new() -> Self {
        let files = MemorySource::new();
        Self {
            assets: Assets::new(files.clone()),
            files,
            wanted: vec![ATLAS.into(), SKELETON.into()],
            scene: Scene::new(),
            painter: CpuPainter::new(),
            canvas: Canvas::default(),
        }
    }

    fn file_arrived(&mut self, bytes: Vec<u8>) -> Result<()> {
        let Some(path) = self.wanted.pop() else { return Ok(()) };
        self.files.insert(&path, bytes);
        if self.wanted.is_empty() {
            // A rig without pixels needs no pages, and its textures have the pages' names.
            let mut options = RigOptions::default();
            options.without_pixels = true;
            let pages = self.assets.rig_with(SKELETON, &options)?.textures();
            self.wanted.extend(pages.iter().map(|page| page.name().to_owned()));
        }
        Ok(())
    }

    fn page_arrived(&mut self, page: Image) -> Result<()> {
        let Some(path) = self.wanted.pop() else { return Ok(()) };
        self.assets.insert_image(&path, page);
        if self.wanted.is_empty() {
            let mut hero = Skeleton::new(self.assets.rig(SKELETON)?);
            hero.set_skin("wizard")?;
            hero.play("dance")?.looping();
            self.scene.add(hero).position(240.0, 40.0);
        }
        Ok(())
    }

    /// The next picture. Its background is opaque, so its pixels need no unpremultiplying.
    fn frame(&mut self, seconds: f64, width: u32, height: u32) -> Result<&Image> {
        self.scene.advance(seconds);
        let view = View::new(width, height).with_background(Color::rgb(36, 32, 74));
        self.painter.paint_into(self.scene.draw(&view), &mut self.canvas)?;
        Ok(self.canvas.premultiplied())
    }
}
