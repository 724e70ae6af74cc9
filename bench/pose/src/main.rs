//! Posing and loading skeletons, beside `rusty_spine` (the official C runtime, transpiled) and `spine2d`.

mod ours;
mod rusty;
mod subject;
mod two_d;

use std::process::ExitCode;
use std::sync::Barrier;

use bench_harness::{Bench, Outcome, peak_memory_bytes};
use marionet_skeleton::{PhysicsMode, SharedPoses};

use ours::Character;
use subject::Subject;

const INSTANCES: usize = 100;
/// One frame. It is not 1/60, the physics step, where rounding would give the two sides different
/// numbers of steps.
const FRAME: f32 = 17.0 / 1024.0;
/// Skeleton units by which the two sides' vertices may differ.
const TOLERANCE: f32 = 0.25;

/// One instance in some runtime.
trait Puppet {
    /// Updates and applies the tracks, and computes world transforms.
    fn advance(&mut self, seconds: f32);
    /// Computes world transforms again, leaving physics out.
    fn pose_without_physics(&mut self);
}

/// Where a runtime puts an instance's vertices.
trait Output<P>: Default {
    fn fill(&mut self, puppet: &P);
    fn points(&self) -> Vec<[f32; 2]>;
}

/// Instances at different times.
struct Crowd<P, O> {
    puppets: Vec<P>,
    output: O,
}

impl<P: Puppet, O: Output<P>> Crowd<P, O> {
    fn new(count: usize, make: impl Fn() -> Outcome<P>) -> Outcome<Self> {
        let staggered = (0..count).map(|index| {
            let mut puppet = make()?;
            puppet.advance(0.0);
            puppet.advance(FRAME * (index * 37 % 251) as f32);
            Ok(puppet)
        });
        Ok(Self { puppets: staggered.collect::<Outcome<_>>()?, output: O::default() })
    }

    fn frame(&mut self) {
        for puppet in &mut self.puppets {
            puppet.advance(FRAME);
            self.output.fill(puppet);
            std::hint::black_box(&self.output);
        }
    }

    fn points_of(&mut self, index: usize) -> Vec<[f32; 2]> {
        self.output.fill(&self.puppets[index]);
        self.output.points()
    }

    fn agrees_with<Q: Puppet, R: Output<Q>>(&mut self, other: &mut Crowd<Q, R>) -> Result<(), String> {
        (0..self.puppets.len()).try_for_each(|index| agree(&self.points_of(index), &other.points_of(index)))
    }
}

type OurCrowd = Crowd<Character, ours::Triangles>;

fn main() -> ExitCode {
    rusty::answer_probe().unwrap_or_else(|| bench_harness::main(run))
}

fn run(bench: &Bench) -> Outcome {
    let subjects = Subject::all(bench, "4.2")?;
    if bench.wants("pose-crowd") {
        crowds(bench, &subjects[0])?;
    }
    if bench.wants("pose") {
        for subject in &subjects {
            let peer = rusty::Data::load(subject)?;
            pose::<_, rusty::Positions>(bench, subject, "rusty_spine", || peer.instance(subject))?;
        }
        for subject in &Subject::all(bench, "4.3")? {
            let peer = two_d::Data::load(subject)?;
            pose::<_, two_d::Triangles>(bench, subject, "spine2d", || peer.instance(subject))?;
        }
    }
    if bench.wants("load-skeleton") || bench.wants("first-pose") {
        for subject in subjects.iter().flat_map(Subject::in_each_format) {
            load(bench, &subject?)?;
        }
    }
    Ok(())
}

fn pose<P: Puppet, O: Output<P>>(
    bench: &Bench,
    subject: &Subject,
    peer: &str,
    make: impl Fn() -> Outcome<P>,
) -> Outcome {
    let rig = ours::Atlas::read(subject)?.load(subject)?.into();
    let mut ours = OurCrowd::new(INSTANCES, || Character::new(&rig, subject))?;
    let mut theirs = Crowd::<P, O>::new(INSTANCES, make)?;
    for _ in 0..3 {
        ours.frame();
        theirs.frame();
    }
    let case = bench.case("pose", &subject.name);
    if let Err(why) = ours.agrees_with(&mut theirs) {
        // One peer's springs swing otherwise than the official ones. They are as much work, and stay on when timed.
        ours.puppets.iter_mut().for_each(Puppet::pose_without_physics);
        theirs.puppets.iter_mut().for_each(Puppet::pose_without_physics);
        ours.agrees_with(&mut theirs).map_err(|why| format!("{}, {peer}: {why}", subject.name))?;
        case.note(&format!("{peer} agrees only without physics; with it, {why}"));
    }
    case.compare(peer, || ours.frame(), || theirs.frame());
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
    let mut ours = OurCrowd::new(1, || Character::new(&rig, subject))?;
    let mut theirs = Crowd::<_, rusty::Positions>::new(1, || data.instance(subject))?;
    ours.agrees_with(&mut theirs).map_err(|why| format!("{}: {why}", subject.name))?;
    if bench.wants("load-skeleton") {
        let theirs = || rusty::read(&their_atlas, subject).is_ok();
        case.compare("rusty_spine", || our_atlas.load(subject).is_ok(), theirs);
    }
    // We prepare an animation's curves when it is first played and the peer does so at load. This counts both.
    if bench.wants("first-pose") {
        let ours =
            || Character::new(&our_atlas.load(subject)?.into(), subject).map(|mut ours| ours.advance(FRAME));
        let theirs = || {
            let data = rusty::Data::new(rusty::read(&their_atlas, subject)?);
            data.instance(subject).map(|mut theirs| theirs.advance(FRAME))
        };
        bench.case("first-pose", &subject.name).compare("rusty_spine", ours, theirs);
    }
    Ok(())
}

/// Memory for each instance, and what a second core and shared poses gain.
fn crowds(bench: &Bench, subject: &Subject) -> Outcome {
    const MANY: usize = 5000;
    let rig = ours::Atlas::read(subject)?.load(subject)?.into();
    let crowd = |count| OurCrowd::new(count, || Character::new(&rig, subject));
    let case = |what: &str| bench.case("pose-crowd", &format!("{}, {what}", subject.name));

    let before = peak_memory_bytes();
    let many = crowd(MANY)?;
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

    let (poses, mut sharing) = (SharedPoses::new(60.0), crowd(1000)?);
    for Character(skeleton) in &mut sharing.puppets {
        skeleton.set_physics(PhysicsMode::Off);
        skeleton.share_poses(Some(&poses));
    }
    whole.puppets.iter_mut().for_each(|Character(skeleton)| skeleton.set_physics(PhysicsMode::Off));
    case("1,000 sharing poses").compare("own poses", || sharing.frame(), || whole.frame());
    Ok(())
}

/// Whether each vertex of either side has a twin on the other. Their order is free.
fn agree(ours: &[[f32; 2]], theirs: &[[f32; 2]]) -> Result<(), String> {
    let is_near = |a: &[f32; 2], b: &[f32; 2]| (a[0] - b[0]).abs().max((a[1] - b[1]).abs()) <= TOLERANCE;
    let stray = |from: &[[f32; 2]], among: &[[f32; 2]]| {
        from.iter().copied().find(|a| !among.iter().any(|b| is_near(a, b)))
    };
    match (stray(ours, theirs), stray(theirs, ours)) {
        _ if ours.is_empty() => Err("nothing was drawn".into()),
        (None, None) => Ok(()),
        (Some(point), _) => Err(format!("the peer has no vertex at {point:?}")),
        (_, Some(point)) => Err(format!("we have no vertex at {point:?}")),
    }
}
