//! Vector operations for each instruction set, and the choice between them.

#[cfg(all(target_arch = "aarch64", target_feature = "neon"))]
mod neon;
mod portable;
mod vector;
#[cfg(all(target_arch = "wasm32", target_feature = "simd128"))]
mod wasm;
#[cfg(target_arch = "x86_64")]
mod x86;

pub(super) use vector::{Job, Lanes, MOST_PIXELS};

/// Instructions that this processor has.
#[derive(Clone, Copy, Debug)]
pub(crate) struct InstructionSet(Kind);

#[derive(Clone, Copy, Debug)]
enum Kind {
    #[cfg(target_arch = "x86_64")]
    X86(x86::Detected),
    Portable,
}

impl InstructionSet {
    /// Best first.
    pub(crate) fn available() -> impl Iterator<Item = Self> {
        #[cfg(target_arch = "x86_64")]
        let special = x86::Detected::all().map(Kind::X86);
        #[cfg(not(target_arch = "x86_64"))]
        let special = std::iter::empty();
        special.chain([Kind::Portable]).map(Self)
    }

    pub(crate) fn name(self) -> &'static str {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            Kind::X86(detected) => detected.name(),
            Kind::Portable => portable::NAME,
        }
    }

    pub(super) fn run(self, job: impl Job) {
        match self.0 {
            #[cfg(target_arch = "x86_64")]
            Kind::X86(detected) => detected.run(job),
            Kind::Portable => job.run::<portable::Portable>(),
        }
    }
}

impl Default for InstructionSet {
    fn default() -> Self {
        Self::available().next().unwrap_or(Self(Kind::Portable))
    }
}
