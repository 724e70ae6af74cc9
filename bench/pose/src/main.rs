//! Posing and loading skeletons, beside `rusty_spine` (the official C runtime, transpiled) and `spine2d`.

mod crowd;
mod ours;
mod rusty;
mod subject;
mod two_d;

use std::process::ExitCode;
use std::sync::{Arc, Barrier};

use bench_harness::{Bench, Case, Outcome, peak_memory_bytes};
use marionet_core::DrawList;
use marionet_skeleton::{ConstraintType, Rig};

use crowd::{
    Crowd, FADE, FRAME, INSTANCES, PeerCrowd, Puppet, TURN_FRAMES, Turns, same_points, same_vertices,
};
use ours::OurCrowd;
use subject::Subject;

type RustyCrowd = PeerCrowd<rusty::Character, rusty::Positions>;

fn main() -> ExitCode {
    rusty::answer_probe().unwrap_or_else(|| bench_harness::main(run))
}

type Workload = fn(&Case<'_>, &Subject) -> Outcome;

fn run(bench: &Bench) -> Outcome {
    let subjects = Subject::all(bench, "4.2")?;
    if bench.wants("pose-crowd") {
        crowds(bench, &subjects[0])?;
    }
    let workloads: [(&str, Workload); 4] =
        [("pose", batched), ("pose-varied", varied), ("pose-single", single), ("pose-shared", shared)];
    for (name, workload) in workloads.into_iter().filter(|(name, _)| bench.wants(name)) {
        for subject in &subjects {
            let case = bench.case(name, &subject.name);
            workload(&case, subject).map_err(|why| format!("{name}, {}: {why}", subject.name))?;
        }
    }
    if bench.wants("pose") {
        for subject in &Subject::all(bench, "4.3")? {
            let case = bench.case("pose", &subject.name);
            beside_spine2d(&case, subject).map_err(|why| format!("{}: {why}", subject.name))?;
        }
    }
    if bench.wants("load-skeleton") || bench.wants("first-pose") {
        for subject in subjects.iter().flat_map(Subject::in_each_format) {
            load(bench, &subject?)?;
        }
    }
    Ok(())
}

fn our_rig(subject: &Subject) -> Outcome<Arc<Rig>> {
    Ok(ours::Atlas::read(subject)?.load(subject)?.into())
}

/// Our crowd and `rusty_spine`'s, seen to agree.
fn both_crowds(case: &Case<'_>, subject: &Subject) -> Outcome<(OurCrowd, RustyCrowd)> {
    let peer = rusty::Data::load(subject)?;
    let mut ours = OurCrowd::new(INSTANCES, &our_rig(subject)?, subject)?;
    let mut theirs = RustyCrowd::new(INSTANCES, || peer.instance(subject))?;
    check(case, &mut ours, &mut theirs)?;
    Ok((ours, theirs))
}

fn check(case: &Case<'_>, ours: &mut OurCrowd, theirs: &mut impl Crowd) -> Outcome {
    for _ in 0..3 {
        ours.frame();
        theirs.frame();
    }
    if let Err(why) = same_vertices(ours, theirs, INSTANCES) {
        // One peer's springs swing otherwise than the official ones. They are as much work, and stay on when timed.
        ours.pose_without_physics();
        theirs.pose_without_physics();
        same_vertices(ours, theirs, INSTANCES)?;
        case.note(&format!("the peer agrees only without physics; with it, {why}"));
    }
    Ok(())
}

fn batched(case: &Case<'_>, subject: &Subject) -> Outcome {
    let (mut ours, mut theirs) = both_crowds(case, subject)?;
    case.compare("rusty_spine", || ours.frame(), || theirs.frame());
    Ok(())
}

fn single(case: &Case<'_>, subject: &Subject) -> Outcome {
    let (mut ours, mut theirs) = both_crowds(case, subject)?;
    case.compare("rusty_spine", || ours.frame_one_by_one(), || theirs.frame());
    Ok(())
}

fn beside_spine2d(case: &Case<'_>, subject: &Subject) -> Outcome {
    let peer = two_d::Data::load(subject)?;
    let mut ours = OurCrowd::new(INSTANCES, &our_rig(subject)?, subject)?;
    let mut theirs = PeerCrowd::<_, two_d::Triangles>::new(INSTANCES, || peer.instance(subject))?;
    check(case, &mut ours, &mut theirs)?;
    case.compare("spine2d", || ours.frame(), || theirs.frame());
    Ok(())
}

/// Every instance goes through all of the rig's animations, each from another start.
fn varied(case: &Case<'_>, subject: &Subject) -> Outcome {
    let (rig, peer) = (our_rig(subject)?, rusty::Data::load(subject)?.fading(FADE));
    let names: Vec<&str> = rig.animations().map(|animation| animation.name()).collect();
    let mut ours = OurCrowd::new(INSTANCES, &rig, subject)?;
    let mut theirs = RustyCrowd::new(INSTANCES, || peer.instance(subject))?;
    ours.dress()?;
    ours.skeletons.iter_mut().for_each(|skeleton| skeleton.set_default_fade(FADE.into()));

    let (mut our_turns, mut their_turns) = (Turns::new(names.len()), Turns::new(names.len()));
    let mut our_frame = |crowd: &mut OurCrowd| -> Outcome {
        for (index, animation) in our_turns.next() {
            crowd.skeletons[index].play(names[animation])?.looping();
        }
        crowd.frame();
        Ok(())
    };
    let mut their_frame = |crowd: &mut RustyCrowd| -> Outcome {
        their_turns.next().try_for_each(|(index, animation)| crowd.puppets[index].play(names[animation]))?;
        crowd.frame();
        Ok(())
    };
    for _ in 0..2 * TURN_FRAMES {
        our_frame(&mut ours)?;
        their_frame(&mut theirs)?;
    }
    // Swaps and clips give our side other vertices, so bones are compared. Springs drift apart over time.
    ours.pose_without_physics();
    theirs.pose_without_physics();
    (0..INSTANCES)
        .try_for_each(|index| same_points(&ours.bones_of(index), &theirs.puppets[index].bones()))?;
    case.compare("rusty_spine", || our_frame(&mut ours), || their_frame(&mut theirs));
    Ok(())
}

fn shared(case: &Case<'_>, subject: &Subject) -> Outcome {
    let rig = our_rig(subject)?;
    if rig.constraints().any(|constraint| constraint.kind() == ConstraintType::Physics) {
        return Ok(());
    }
    let peer = rusty::Data::load(subject)?;
    let mut ours = OurCrowd::new(INSTANCES, &rig, subject)?;
    let mut theirs = RustyCrowd::new(INSTANCES, || peer.instance(subject))?;
    ours.share_poses();
    // This fills the cache, which is part of loading.
    (0..2 * TURN_FRAMES).for_each(|_| ours.frame());
    // Shared times are rounded to whole frames, so the peer is asked for the times that were shown.
    for (index, skeleton) in ours.skeletons.clone().iter().enumerate() {
        let time = skeleton.playing(0).map_or(0.0, |playing| playing.time()) as f32;
        let duration = rig.animation(subject.animation)?.duration() as f32;
        let mut twin = RustyCrowd::new(1, || peer.instance(subject))?;
        twin.puppets[0].advance(((time / FRAME).round() * FRAME + 1e-5).min(duration - 1e-6));
        same_points(&ours.vertices_of(index), &twin.vertices_of(0))?;
    }
    case.compare("rusty_spine", || ours.frame(), || theirs.frame());
    Ok(())
}

/// Loading includes finding each attachment's region in an atlas that has been read already.
fn load(bench: &Bench, subject: &Subject) -> Outcome {
    let (our_atlas, their_atlas) = (ours::Atlas::read(subject)?, rusty::read_atlas(subject)?);
    let case = bench.case("load-skeleton", &subject.name);
    if rusty::crashes_on(subject)? {
        case.note("rusty_spine crashes on this file, so there is nothing to compare with");
        case.figure(case.time(|| our_atlas.load(subject).is_ok()), "ms");
        return Ok(());
    }
    let rig = our_atlas.load(subject)?.into();
    let data = rusty::Data::load(subject)?;
    let mut ours = OurCrowd::new(1, &rig, subject)?;
    let mut theirs = RustyCrowd::new(1, || data.instance(subject))?;
    same_vertices(&mut ours, &mut theirs, 1).map_err(|why| format!("{}: {why}", subject.name))?;
    if bench.wants("load-skeleton") {
        let theirs = || rusty::read(&their_atlas, subject).is_ok();
        case.compare("rusty_spine", || our_atlas.load(subject).is_ok(), theirs);
    }
    // We prepare an animation's curves when it is first played and the peer does so at load. This counts both.
    if bench.wants("first-pose") {
        let ours = || {
            ours::character(&our_atlas.load(subject)?.into(), subject)
                .map(|mut ours| ours.advance(FRAME.into()))
        };
        let theirs = || {
            let data = rusty::Data::new(rusty::read(&their_atlas, subject)?);
            data.instance(subject).map(|mut theirs| theirs.advance(FRAME))
        };
        bench.case("first-pose", &subject.name).compare("rusty_spine", ours, theirs);
    }
    Ok(())
}

/// Memory for each instance once it has been drawn, and what a second core gains.
fn crowds(bench: &Bench, subject: &Subject) -> Outcome {
    const MANY: usize = 5000;
    let rig = ours::Atlas::read(subject)?.load(subject)?.into();
    let crowd = |count| OurCrowd::new(count, &rig, subject);
    let case = |what: &str| bench.case("pose-crowd", &format!("{}, {what}", subject.name));

    let before = peak_memory_bytes();
    let mut many = crowd(MANY)?.skeletons;
    let mut list = DrawList::default();
    for skeleton in &mut many {
        list.restart();
        skeleton.emit(&mut list, &Default::default());
    }
    if let Some((before, after)) = before.zip(peak_memory_bytes()) {
        case("memory").figure((after - before) as f64 / 1024.0 / MANY as f64, "KiB an instance");
    }
    drop(many);

    let (mut whole, mut first, mut second) = (crowd(1000)?, crowd(500)?, crowd(500)?);
    let (rendezvous, is_done) = (Barrier::new(2), std::sync::atomic::AtomicBool::new(false));
    std::thread::scope(|scope| {
        use std::sync::atomic::Ordering::Relaxed;
        scope.spawn(|| {
            rendezvous.wait();
            while !is_done.load(Relaxed) {
                second.frame();
                rendezvous.wait();
                rendezvous.wait();
            }
        });
        let both_halves = || {
            rendezvous.wait();
            first.frame();
            rendezvous.wait();
        };
        case("1,000 on two threads").threaded().compare("one thread", both_halves, || whole.frame());
        is_done.store(true, Relaxed);
        rendezvous.wait();
    });
    Ok(())
}
