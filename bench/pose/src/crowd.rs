//! What both sides of a comparison do: a crowd of instances, and what each of them plays when.

use bench_harness::Outcome;

pub const INSTANCES: usize = 100;
/// One frame. It is not 1/60, the physics step, where rounding would give the two sides different
/// numbers of steps.
pub const FRAME: f32 = 17.0 / 1024.0;
/// In a varied crowd, each instance starts the rig's next animation after this many frames.
pub const TURN_FRAMES: usize = 60;
/// It crossfades for a third of that time.
pub const FADE: f32 = FRAME * (TURN_FRAMES / 3) as f32;
/// Skeleton units by which the two sides' points may differ.
const TOLERANCE: f32 = 0.25;

pub trait Crowd {
    /// Plays on by one frame, poses every instance and writes its vertices.
    fn frame(&mut self);
    /// Computes world transforms again, leaving physics out.
    fn pose_without_physics(&mut self);
    fn vertices_of(&mut self, index: usize) -> Vec<[f32; 2]>;
}

/// One instance in a peer.
pub trait Puppet {
    /// Updates and applies the tracks, and computes world transforms.
    fn advance(&mut self, seconds: f32);
    fn pose_without_physics(&mut self);
}

/// Where a peer puts an instance's vertices.
pub trait Output<P>: Default {
    fn fill(&mut self, puppet: &P);
    fn points(&self) -> Vec<[f32; 2]>;
}

/// A peer's instances, which all write to one buffer.
pub struct PeerCrowd<P, O> {
    pub puppets: Vec<P>,
    output: O,
}

/// How far into its animation an instance starts, in seconds.
pub fn head_start(index: usize) -> f32 {
    FRAME * (index * 37 % 251) as f32
}

impl<P: Puppet, O: Output<P>> PeerCrowd<P, O> {
    pub fn new(count: usize, make: impl Fn() -> Outcome<P>) -> Outcome<Self> {
        let staggered = (0..count).map(|index| {
            let mut puppet = make()?;
            puppet.advance(0.0);
            puppet.advance(head_start(index));
            Ok(puppet)
        });
        Ok(Self { puppets: staggered.collect::<Outcome<_>>()?, output: O::default() })
    }
}

impl<P: Puppet, O: Output<P>> Crowd for PeerCrowd<P, O> {
    fn frame(&mut self) {
        for puppet in &mut self.puppets {
            puppet.advance(FRAME);
            self.output.fill(puppet);
            std::hint::black_box(&self.output);
        }
    }

    fn pose_without_physics(&mut self) {
        self.puppets.iter_mut().for_each(P::pose_without_physics);
    }

    fn vertices_of(&mut self, index: usize) -> Vec<[f32; 2]> {
        self.output.fill(&self.puppets[index]);
        self.output.points()
    }
}

/// The changes of animation in a varied crowd, spread evenly over time.
pub struct Turns {
    frame: usize,
    animations: usize,
}

impl Turns {
    pub fn new(animations: usize) -> Self {
        Self { frame: 0, animations }
    }

    /// The instances that change in the next frame, each with the number of its new animation.
    pub fn next(&mut self) -> impl Iterator<Item = (usize, usize)> + use<> {
        self.frame += 1;
        let Self { frame, animations } = *self;
        (0..INSTANCES).filter_map(move |index| {
            let clock = frame + index * 37;
            clock.is_multiple_of(TURN_FRAMES).then_some((index, (index + frame / TURN_FRAMES) % animations))
        })
    }
}

/// Whether the first `count` instances of two crowds have the same vertices.
pub fn same_vertices(ours: &mut impl Crowd, theirs: &mut impl Crowd, count: usize) -> Result<(), String> {
    (0..count).try_for_each(|index| same_points(&ours.vertices_of(index), &theirs.vertices_of(index)))
}

/// Whether each point of either side has a twin on the other. Their order is free.
pub fn same_points(ours: &[[f32; 2]], theirs: &[[f32; 2]]) -> Result<(), String> {
    let is_near = |a: &[f32; 2], b: &[f32; 2]| (a[0] - b[0]).abs().max((a[1] - b[1]).abs()) <= TOLERANCE;
    let stray = |from: &[[f32; 2]], among: &[[f32; 2]]| {
        from.iter().copied().find(|a| !among.iter().any(|b| is_near(a, b)))
    };
    match (stray(ours, theirs), stray(theirs, ours)) {
        _ if ours.is_empty() => Err("nothing was drawn".into()),
        (None, None) => Ok(()),
        (Some(point), _) => Err(format!("the peer has no point at {point:?}")),
        (_, Some(point)) => Err(format!("we have no point at {point:?}")),
    }
}
