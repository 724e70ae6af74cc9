//! An app with a copy of the demo's files, a clock that tests move, and its log.

use std::fmt::Debug;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, Once, PoisonError};
use std::time::{Duration, Instant};

use bevy::camera::{CompositingSpace, RenderTarget};
use bevy::log::tracing::{self, Level, field::Field};
use bevy::log::tracing_subscriber::{self, layer::Context, prelude::*};
use bevy::prelude::*;
use bevy::render::RenderPlugin;
use bevy::render::gpu_readback::{Readback, ReadbackComplete};
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use bevy::render::render_resource::{TextureFormat, TextureUsages};
use bevy::time::TimeUpdateStrategy;
use bevy::window::ExitCondition;
use marionet::{CpuPainter, Scene, Skeleton, View};
use marionet_bevy::{Character, MarionetPlugin};

pub(crate) const SIDE: u32 = 448;
pub(crate) const BACKGROUND: [u8; 3] = [70, 110, 150];

/// The log and the allocator are shared, so games take turns.
static TURN: Mutex<()> = Mutex::new(());
static LOG: Mutex<Vec<(Level, String)>> = Mutex::new(Vec::new());

struct Recorder;

impl<S: tracing::Subscriber> tracing_subscriber::Layer<S> for Recorder {
    fn on_event(&self, event: &tracing::Event<'_>, _: Context<'_, S>) {
        let (level, mut text) = (*event.metadata().level(), String::new());
        if level <= Level::WARN {
            event.record(&mut |_: &Field, value: &dyn Debug| text += &format!("{value:?} "));
            LOG.lock().unwrap().push((level, text));
        }
    }
}

pub(crate) struct Game {
    pub(crate) app: App,
    pub(crate) camera: Entity,
    target: Handle<Image>,
    folder: tempfile::TempDir,
    _turn: MutexGuard<'static, ()>,
}

impl Game {
    /// As a server has it: no renderer.
    pub(crate) fn headless() -> Self {
        Self::new(false, |app, assets| _ = app.add_plugins((MinimalPlugins, assets)))
    }

    /// The same, with files that reload.
    pub(crate) fn watching() -> Self {
        Self::new(true, |app, assets| _ = app.add_plugins((MinimalPlugins, assets)))
    }

    /// With a camera whose bottom left corner is the origin, and which blends as the CPU painter does.
    pub(crate) fn drawing() -> Self {
        let mut game = Self::new(true, |app, assets| {
            let plugins = DefaultPlugins
                .set(assets)
                .set(WindowPlugin {
                    primary_window: None,
                    exit_condition: ExitCondition::DontExit,
                    ..default()
                })
                .set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() })
                .disable::<bevy::app::TerminalCtrlCHandlerPlugin>()
                .disable::<bevy::log::LogPlugin>()
                .disable::<bevy::winit::WinitPlugin>()
                .disable::<PipelinedRenderingPlugin>();
            app.add_plugins(plugins).insert_resource(ClearColor(Color::srgb_u8(
                BACKGROUND[0],
                BACKGROUND[1],
                BACKGROUND[2],
            )));
        });
        let mut target = Image::new_target_texture(SIDE, SIDE, TextureFormat::Rgba8UnormSrgb, None);
        target.texture_descriptor.usage |= TextureUsages::COPY_SRC;
        game.target = game.add(target);
        let middle = Transform::from_xyz(SIDE as f32 / 2.0, SIDE as f32 / 2.0, 0.0);
        let target = RenderTarget::from(game.target.clone());
        game.camera = game.spawn((Camera2d, target, Msaa::Off, CompositingSpace::Srgb, middle));
        game
    }

    fn new(watches: bool, add_plugins: impl FnOnce(&mut App, AssetPlugin)) -> Self {
        static RECORD: Once = Once::new();
        RECORD.call_once(|| tracing_subscriber::registry().with(Recorder).init());
        let turn = TURN.lock().unwrap_or_else(PoisonError::into_inner);
        LOG.lock().unwrap().clear();

        let folder = tempfile::tempdir().unwrap();
        for file in std::fs::read_dir(repository().join("crates/marionet/demo")).unwrap().map(Result::unwrap)
        {
            std::fs::copy(file.path(), folder.path().join(file.file_name())).unwrap();
        }
        let file_path = folder.path().to_str().unwrap().into();
        let mut app = App::new();
        add_plugins(
            &mut app,
            AssetPlugin { file_path, watch_for_changes_override: Some(watches), ..default() },
        );
        app.add_plugins(MarionetPlugin::default())
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::ZERO));
        app.finish();
        app.cleanup();
        Self { app, camera: Entity::PLACEHOLDER, target: default(), folder, _turn: turn }
    }

    pub(crate) fn path(&self, file: &str) -> PathBuf {
        self.folder.path().join(file)
    }

    pub(crate) fn write(&self, file: &str, bytes: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(file).parent().unwrap()).unwrap();
        std::fs::write(self.path(file), bytes).unwrap();
    }

    pub(crate) fn read(&self, file: &str) -> Vec<u8> {
        std::fs::read(self.path(file)).unwrap()
    }

    pub(crate) fn replace_in(&self, file: &str, old: &str, new: &str) {
        let text = String::from_utf8(self.read(file)).unwrap();
        assert!(text.contains(old), "{file} has no {old}");
        self.write(file, text.replace(old, new));
    }

    /// The same files, read without Bevy.
    pub(crate) fn plain_assets(&self) -> marionet::Assets {
        marionet::Assets::from_dir(self.folder.path())
    }

    pub(crate) fn server(&self) -> &AssetServer {
        self.app.world().resource()
    }

    pub(crate) fn load<A: Asset>(&self, path: &str) -> Handle<A> {
        self.server().load(path.to_owned())
    }

    pub(crate) fn assets<A: Asset>(&mut self) -> Mut<'_, Assets<A>> {
        self.app.world_mut().resource_mut()
    }

    pub(crate) fn add<A: Asset>(&mut self, asset: A) -> Handle<A> {
        self.assets().add(asset)
    }

    pub(crate) fn spawn(&mut self, bundle: impl Bundle) -> Entity {
        self.app.world_mut().spawn(bundle).id()
    }

    pub(crate) fn entity(&mut self, entity: Entity) -> EntityWorldMut<'_> {
        self.app.world_mut().entity_mut(entity)
    }

    /// The demo's character, loaded and in view.
    pub(crate) fn puppet(&mut self) -> Entity {
        let hero =
            self.spawn((Character::new(self.load("puppet.json")), Transform::from_xyz(200.0, 20.0, 0.0)));
        self.settle();
        hero
    }

    pub(crate) fn character(&mut self, entity: Entity) -> Mut<'_, Character> {
        self.app.world_mut().get_mut(entity).unwrap()
    }

    pub(crate) fn skeleton(&self, entity: Entity) -> &Skeleton {
        self.app.world().get::<Character>(entity).unwrap().skeleton().unwrap()
    }

    /// One frame in which time passes. In all others it stands still.
    pub(crate) fn step(&mut self, seconds: f64) {
        self.app
            .insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f64(seconds)))
            .update();
        self.app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::ZERO));
    }

    #[track_caller]
    pub(crate) fn until(&mut self, mut is_done: impl FnMut(&mut Self) -> bool) {
        let start = Instant::now();
        loop {
            self.app.update();
            if is_done(self) {
                return;
            }
            assert!(start.elapsed().as_secs() < 90, "it never happened; the log: {:#?}", LOG.lock().unwrap());
            std::thread::sleep(Duration::from_millis(30));
        }
    }

    /// Until every character is loaded and dressed.
    #[track_caller]
    pub(crate) fn settle(&mut self) {
        self.until(|game| {
            let world = game.app.world_mut();
            let is_settled =
                |character: &Character| character.skeleton().is_some() && !character.is_dressing();
            world.query::<&Character>().iter(world).all(is_settled)
        });
    }

    /// Waits for an error or a warning that has all these words, and takes it out of the log.
    #[track_caller]
    pub(crate) fn expect_logged(&mut self, words: &[&str]) {
        self.until(|_| {
            let mut log = LOG.lock().unwrap();
            let place = log.iter().position(|(_, text)| words.iter().all(|word| text.contains(word)));
            place.map(|place| log.remove(place)).is_some()
        });
    }

    #[track_caller]
    pub(crate) fn expect_no_errors(&self) {
        let errors: Vec<_> =
            LOG.lock().unwrap().iter().filter(|entry| entry.0 == Level::ERROR).cloned().collect();
        assert!(errors.is_empty(), "{errors:#?}");
    }

    /// What the camera sees, once shaders and images have reached the GPU.
    pub(crate) fn picture(&mut self) -> marionet::Image {
        use bevy::render::{RenderApp, render_resource::PipelineCache};
        self.app.update();
        self.until(|game| {
            game.app
                .sub_app(RenderApp)
                .world()
                .resource::<PipelineCache>()
                .waiting_pipelines()
                .next()
                .is_none()
        });
        let bytes = Arc::new(Mutex::new(None));
        let (reader, sink) = (self.spawn(Readback::texture(self.target.clone())), Arc::clone(&bytes));
        self.entity(reader)
            .observe(move |done: On<ReadbackComplete>| *sink.lock().unwrap() = Some(done.data.clone()));
        self.until(|_| bytes.lock().unwrap().is_some());
        self.entity(reader).despawn();
        marionet::Image::from_rgba(SIDE, SIDE, bytes.lock().unwrap().take().unwrap()).unwrap()
    }

    /// Holds the camera's picture to the CPU painter's. Both are kept in Cargo's folder for temporary files.
    #[track_caller]
    pub(crate) fn expect_picture(&mut self, name: &str, scene: &mut Scene, most_levels: u8) {
        let view = View::new(SIDE, SIDE).with_background(BACKGROUND.into());
        let expected = CpuPainter::new().paint(scene.draw(&view)).unwrap().into_image();
        let drawn = self.picture();
        for (picture, side) in [(&drawn, "bevy"), (&expected, "cpu")] {
            let pixels = picture.pixels().iter().flat_map(|pixel| [pixel.r, pixel.g, pixel.b]);
            let file: Vec<u8> = format!("P6 {SIDE} {SIDE} 255\n").bytes().chain(pixels).collect();
            std::fs::write(Path::new(env!("CARGO_TARGET_TMPDIR")).join(format!("{name}-{side}.ppm")), file)
                .unwrap();
        }
        let largest =
            drawn.as_bytes().iter().zip(expected.as_bytes()).map(|(a, b)| a.abs_diff(*b)).max().unwrap();
        println!("{name}: up to {largest} levels from the CPU painter");
        self.expect_no_errors();
        assert!(largest <= most_levels, "{name} is {largest} levels from the CPU painter's picture");
    }
}

pub(crate) fn repository() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

/// The scene that matches [`Game::puppet`].
pub(crate) fn scene_of(skeleton: &Skeleton) -> Scene {
    let mut scene = Scene::new();
    scene.add(skeleton.clone()).position(200.0, 20.0);
    scene
}

/// A Bevy image of straight sRGB pixels.
pub(crate) fn bevy_image(picture: &marionet::Image) -> Image {
    let mut image =
        Image::new_target_texture(picture.width(), picture.height(), TextureFormat::Rgba8UnormSrgb, None);
    image.data = Some(picture.as_bytes().to_vec());
    image
}
