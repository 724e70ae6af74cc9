//! Thousands of sprites and a crowd of dressed characters, drawn in another library's render pass.
//!
//! `cargo run --release -p marionet-viewer --example crowd`

use std::sync::{Arc, Mutex};
use std::time::Instant;

use eframe::{egui, egui_wgpu};
use marionet::gpu::{GpuPainter, Layer, Target, wgpu};
use marionet::prelude::*;
use marionet::{Result, Rig};

const WORLD: Vec2 = Vec2::new(1280.0, 720.0);
const NIGHT: Color = Color::rgb(29, 33, 70);

fn main() -> eframe::Result {
    let viewport = egui::ViewportBuilder::default().with_inner_size(WORLD.to_array());
    let options = eframe::NativeOptions { viewport, ..Default::default() };
    eframe::run_native(
        "Marionet crowd",
        options,
        Box::new(|context| {
            let host = context.wgpu_render_state.as_ref().ok_or("the window has no GPU device")?;
            let painter = GpuPainter::with_device(&host.device, &host.queue)?;
            let adapter = painter.adapter_name();
            let game = Game {
                world: World::new()?,
                painter,
                layer: Layer::new(),
                format: host.target_format,
                fault: None,
            };
            Ok(Box::new(App {
                game: Shared(Arc::new(Mutex::new(game))),
                adapter,
                frame_seconds: 1.0 / 60.0,
                update_seconds: 0.0,
            }))
        }),
    )
}

struct Mover {
    node: NodeId,
    position: Vec2,
    velocity: Vec2,
}

struct World {
    scene: Scene,
    rig: Arc<Rig>,
    hats: Vec<Frame>,
    tools: Vec<Frame>,
    badges: Vec<Frame>,
    confetti: Vec<Mover>,
    walkers: Vec<Mover>,
    seed: u32,
}

impl World {
    fn new() -> Result<Self> {
        let assets = marionet::demo::assets();
        let props = assets.atlas_frames("props.plist")?;
        let named = |start| props.iter().filter(|frame| frame.name().starts_with(start)).cloned().collect();
        let mut world = Self {
            scene: Scene::new(),
            rig: assets.rig("puppet.json")?,
            hats: named("hat-"),
            tools: named("tool-"),
            badges: named("badge-"),
            confetti: Vec::new(),
            walkers: Vec::new(),
            seed: 1,
        };
        world.resize(4000, 120)?;
        Ok(world)
    }

    /// From 0 up to 1.
    fn random(&mut self) -> f32 {
        self.seed = self.seed.wrapping_mul(747_796_405).wrapping_add(2_891_336_453);
        (self.seed >> 8) as f32 / (1 << 24) as f32
    }

    fn resize(&mut self, sprites: usize, characters: usize) -> Result<()> {
        let spare_confetti = self.confetti.drain(sprites.min(self.confetti.len())..);
        for mover in spare_confetti.chain(self.walkers.drain(characters.min(self.walkers.len())..)) {
            self.scene.remove(mover.node)?;
        }
        (self.confetti.len()..sprites).for_each(|_| self.add_confetti());
        (self.walkers.len()..characters).try_for_each(|_| self.add_walker())
    }

    fn add_confetti(&mut self) {
        let [x, y, drift, size, look] = [(); 5].map(|()| self.random());
        let mut node = self.scene.add(one_of(&self.badges, look));
        let node = node.scale(0.15 + size * 0.2, 0.15 + size * 0.2).z(i32::MIN).id();
        let velocity = Vec2::new(drift * 60.0 - 30.0, -30.0 - size * 60.0);
        self.confetti.push(Mover { node, position: Vec2::new(x, y) * WORLD, velocity });
    }

    fn add_walker(&mut self) -> Result<()> {
        let [x, depth, skin, hat, tool, phase, way] = [(); 7].map(|()| self.random());
        let mut puppet = Skeleton::new(Arc::clone(&self.rig));
        puppet.set_skin(one_of(&["default", "wizard", "sailor"], skin))?;
        puppet.swap("hat", one_of(&self.hats, hat))?;
        puppet.swap("weapon", one_of(&self.tools, tool))?;
        // An additive slot would cost two draw calls for each character.
        puppet.hide("glow")?;
        puppet.play("walk")?.looping().time(phase.into());
        let (scale, facing) = (0.42 - depth * 0.22, one_of(&[-1.0, 1.0], way));
        let position = Vec2::new(x * WORLD.x, 10.0 + depth * 420.0);
        let node = self.scene.add(puppet).scale(scale * facing, scale).z(-position.y as i32).id();
        self.walkers.push(Mover { node, position, velocity: Vec2::X * facing * scale * 170.0 });
        Ok(())
    }

    /// Everything wraps round just outside the window. Confetti flees the pointer.
    fn advance(&mut self, seconds: f32, pointer: Option<Vec2>) -> Result<()> {
        const MARGIN: f32 = 60.0;
        const REACH: f32 = 130.0;
        for mover in &mut self.confetti {
            let away = pointer.map_or(Vec2::ZERO, |pointer| mover.position - pointer);
            mover.position += away.normalize_or_zero() * (REACH - away.length()).max(0.0) * seconds * 8.0;
            self.scene.node_mut(mover.node)?.rotation(mover.position.y * 2.0);
        }
        for mover in self.confetti.iter_mut().chain(&mut self.walkers) {
            mover.position = (mover.position + mover.velocity * seconds + MARGIN)
                .rem_euclid(WORLD + 2.0 * MARGIN)
                - MARGIN;
            self.scene.node_mut(mover.node)?.position(mover.position.x, mover.position.y);
        }
        self.scene.advance(seconds.into());
        Ok(())
    }
}

fn one_of<T: Clone>(choices: &[T], random: f32) -> T {
    choices[(random * choices.len() as f32) as usize].clone()
}

fn view(width: u32, height: u32) -> View {
    View::new(width, height).with_background(NIGHT).fitting(Rect { min: Vec2::ZERO, max: WORLD })
}

struct Game {
    world: World,
    painter: GpuPainter,
    layer: Layer,
    format: wgpu::TextureFormat,
    fault: Option<marionet::Error>,
}

#[derive(Clone)]
struct Shared(Arc<Mutex<Game>>);

/// The two calls that embed Marionet: one before the host's pass, and one inside it.
impl egui_wgpu::CallbackTrait for Shared {
    fn prepare(
        &self,
        _: &wgpu::Device,
        _: &wgpu::Queue,
        screen: &egui_wgpu::ScreenDescriptor,
        _: &mut wgpu::CommandEncoder,
        _: &mut egui_wgpu::CallbackResources,
    ) -> Vec<wgpu::CommandBuffer> {
        let Game { world, painter, layer, format, fault } = &mut *self.0.lock().unwrap();
        let [width, height] = screen.size_in_pixels;
        let list = world.scene.draw(&view(width, height));
        *fault = painter.prepare(list, Target::new(*format, width, height), layer).err();
        Vec::new()
    }

    fn paint(
        &self,
        _: egui::PaintCallbackInfo,
        pass: &mut wgpu::RenderPass<'static>,
        _: &egui_wgpu::CallbackResources,
    ) {
        self.0.lock().unwrap().layer.draw(pass);
    }
}

struct App {
    game: Shared,
    adapter: String,
    frame_seconds: f32,
    update_seconds: f32,
}

impl eframe::App for App {
    fn ui(&mut self, ui: &mut egui::Ui, _: &mut eframe::Frame) {
        let area = ui.max_rect();
        ui.painter().add(egui_wgpu::Callback::new_paint_callback(area, self.game.clone()));
        let game = &mut *self.game.0.lock().unwrap();
        let (mut sprites, mut characters) = (game.world.confetti.len(), game.world.walkers.len());
        egui::Window::new("Crowd").resizable(false).show(ui.ctx(), |ui| {
            ui.heading(format!("{:.0} frames a second", self.frame_seconds.recip()));
            ui.label(format!("Draw calls: {}", game.layer.draw_calls()));
            ui.label(format!("Moving and posing: {:.2} ms", self.update_seconds * 1000.0));
            ui.add(egui::Slider::new(&mut sprites, 0..=200_000).logarithmic(true).text("sprites"));
            ui.add(egui::Slider::new(&mut characters, 0..=5000).logarithmic(true).text("characters"));
            ui.weak(game.fault.as_ref().map_or(self.adapter.clone(), ToString::to_string));
        });

        let (seconds, pointer) = ui.input(|input| (input.unstable_dt.min(1.0), input.pointer.hover_pos()));
        let to_scene = view(area.width() as u32, area.height() as u32).scene_to_pixels().inverse();
        let pointer = pointer.map(|pointer| to_scene.transform_point2(Vec2::new(pointer.x, pointer.y)));
        let started = Instant::now();
        let updated =
            game.world.resize(sprites, characters).and_then(|()| game.world.advance(seconds, pointer));
        updated.expect("the demo has these slots, and only live nodes are kept");
        self.update_seconds += (started.elapsed().as_secs_f32() - self.update_seconds) * 0.1;
        self.frame_seconds += (seconds - self.frame_seconds) * 0.1;
        ui.ctx().request_repaint();
    }
}
