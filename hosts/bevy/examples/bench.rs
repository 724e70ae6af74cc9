//! The workload `host-bevy`, which `cargo xtask bench` runs: 1,000 characters that walk and move.
//!
//! What is timed is all that Bevy's main thread waits for in a frame: the main schedule, and extraction. The
//! render world, which a game runs on another thread, runs between the timings.
//!
//! The peer is the same crowd made of Bevy's own sprites, one for each slot that draws. It copies their
//! transforms from a recording, so it does no animation maths and bends no mesh.

use std::process::ExitCode;
use std::sync::Arc;
use std::time::Duration;

use bench_harness::{Bench, Case, Outcome};
use bevy::camera::{RenderTarget, ScalingMode};
use bevy::diagnostic::FrameCount;
use bevy::prelude::*;
use bevy::render::pipelined_rendering::PipelinedRenderingPlugin;
use bevy::render::render_resource::{PollType, TextureFormat};
use bevy::render::renderer::RenderDevice;
use bevy::render::{RenderApp, RenderPlugin};
use bevy::time::TimeUpdateStrategy;
use bevy::window::ExitCondition;
use marionet::{Rig, Skeleton};
use marionet_bevy::{Character, MarionetPlugin, RigAsset};

const WORKLOAD: &str = "host-bevy";
const CROWD: usize = 1000;
const FRAME: f64 = 1.0 / 60.0;
const WARM_UP_FRAMES: usize = 3;
const RECORDED_FRAMES: usize = 60;

/// A member of the crowd, by number.
#[derive(Component)]
struct Walker(usize);

/// A sprite of the peer: its walker, and its place in a recorded frame.
#[derive(Component)]
struct Part(usize, usize);

#[derive(Resource)]
struct Recording(Vec<Vec<Transform>>);

fn main() -> ExitCode {
    bench_harness::main(|bench| if bench.wants(WORKLOAD) { run(bench) } else { Ok(()) })
}

fn run(bench: &Bench) -> Outcome {
    let (name, file) = match bench.corpus() {
        Some(corpus) => ("spineboy", corpus.join("spine/4.2/spineboy/spineboy-pro.json")),
        None => ("puppet", bench.demo_dir().join("puppet.json")),
    };
    let rig = marionet::Assets::from_dir(".").rig(&file.to_string_lossy())?;
    let build = if cfg!(debug_assertions) { ", DEBUG build" } else { "" };
    let case = bench.case(WORKLOAD, &format!("{name} walk{build}")).threaded();

    let (mut ours, mut theirs) = (characters(&rig), sprites(&rig)?);
    for _ in 0..WARM_UP_FRAMES {
        frame(&case, &mut ours);
        frame(&case, &mut theirs);
    }
    let parts = theirs.world().resource::<Recording>().0[0].len();
    if (in_view::<Character>(&mut ours), in_view::<Sprite>(&mut theirs)) != (CROWD, CROWD * parts) {
        return Err("not all of the crowd is in view".into());
    }
    let threads = bevy::tasks::ComputeTaskPool::get().thread_num();
    case.note(&format!("{CROWD} characters of {parts} parts; Bevy's compute threads: {threads}"));
    case.compare_rounds("bevy sprites", || frame(&case, &mut ours), || frame(&case, &mut theirs));
    Ok(())
}

/// Runs a whole frame, and returns the main thread's milliseconds.
fn frame(case: &Case, app: &mut App) -> f64 {
    let apps = app.sub_apps_mut();
    let render = apps.sub_apps.values_mut().next().expect("the render app is the only other one");
    let milliseconds = case.milliseconds(|| {
        apps.main.run_default_schedule();
        render.extract(apps.main.world_mut());
    });
    render.update();
    apps.main.world_mut().clear_trackers();
    // A software GPU would otherwise draw during the next timing.
    let device = app.sub_app(RenderApp).world().resource::<RenderDevice>();
    device.poll(PollType::wait_indefinitely()).expect("the GPU finishes its frame");
    milliseconds
}

fn in_view<C: Component>(app: &mut App) -> usize {
    let world = app.world_mut();
    world
        .query_filtered::<&ViewVisibility, With<C>>()
        .iter(world)
        .filter(|visibility| visibility.get())
        .count()
}

fn stage(plugins: impl FnOnce(&mut App)) -> App {
    let mut app = App::new();
    app.add_plugins(
        DefaultPlugins
            .set(AssetPlugin { watch_for_changes_override: Some(false), ..default() })
            .set(WindowPlugin { primary_window: None, exit_condition: ExitCondition::DontExit, ..default() })
            .set(RenderPlugin { synchronous_pipeline_compilation: true, ..default() })
            .disable::<bevy::app::TerminalCtrlCHandlerPlugin>()
            .disable::<bevy::log::LogPlugin>()
            .disable::<bevy::winit::WinitPlugin>()
            .disable::<PipelinedRenderingPlugin>(),
    );
    plugins(&mut app);
    app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f64(FRAME)));
    app.add_systems(Update, walk).finish();
    app.cleanup();

    let target = Image::new_target_texture(64, 64, TextureFormat::Rgba8UnormSrgb, None);
    let target = RenderTarget::from(app.world_mut().add_asset(target));
    let scaling_mode = ScalingMode::Fixed { width: 16_000.0, height: 16_000.0 };
    let projection =
        Projection::from(OrthographicProjection { scaling_mode, ..OrthographicProjection::default_2d() });
    app.world_mut().spawn((Camera2d, target, projection, Msaa::Off));
    app
}

fn walk(mut walkers: Query<(&Walker, &mut Transform)>, time: Res<Time>) {
    for (&Walker(number), mut place) in &mut walkers {
        let cell = Vec2::new((number % 40) as f32 - 20.0, (number / 40) as f32 - 12.0);
        place.translation = (300.0 * cell + 50.0 * time.elapsed_secs().sin()).extend(number as f32 / 2.0);
    }
}

fn characters(rig: &Arc<Rig>) -> App {
    let mut app = stage(|app| _ = app.add_plugins(MarionetPlugin::default()));
    let rig = app.world_mut().add_asset::<RigAsset>(Arc::clone(rig));
    app.world_mut().spawn_batch((0..CROWD).map(move |number| {
        let character = Character::new(rig.clone()).with_setup(move |walker| {
            walker.play("walk")?.looping().time(number as f64 * FRAME);
            Ok(())
        });
        (Walker(number), character)
    }));
    app
}

fn sprites(rig: &Arc<Rig>) -> Outcome<App> {
    let mut walker = Skeleton::new(Arc::clone(rig));
    walker.play("walk")?.looping();
    walker.advance(0.0);
    let drawn: Vec<_> = walker
        .geometry()?
        .slots()
        .filter(|slot| !slot.indices().is_empty())
        .map(|slot| slot.slot())
        .collect();
    let mut recording = vec![Vec::new(); RECORDED_FRAMES];
    for places in &mut recording {
        walker.advance(FRAME);
        for (order, &slot) in drawn.iter().enumerate() {
            let (_, angle, origin) = walker.slot_world(slot)?.to_scale_angle_translation();
            let place = Transform::from_xyz(origin.x, origin.y, order as f32 / 256.0);
            places.push(place.with_rotation(Quat::from_rotation_z(angle)));
        }
    }

    let replay =
        |mut parts: Query<(&Part, &mut Transform)>, recording: Res<Recording>, now: Res<FrameCount>| {
            parts.par_iter_mut().for_each(|(&Part(walker, part), mut place)| {
                *place = recording.0[(now.0 as usize + walker) % RECORDED_FRAMES][part];
            });
        };
    let mut app = stage(|app| _ = app.insert_resource(Recording(recording)).add_systems(Update, replay));
    for number in 0..CROWD {
        let walker =
            app.world_mut().spawn((Walker(number), Transform::default(), Visibility::default())).id();
        let part = |part| (Part(number, part), Sprite::sized(Vec2::splat(60.0)), ChildOf(walker));
        app.world_mut().spawn_batch((0..drawn.len()).map(part));
    }
    Ok(app)
}
