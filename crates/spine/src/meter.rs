//! Charging a rig's memory to a [`Budget`], before it is taken.

use marionet_core::{Budget, Limits, Result};

/// A rig has thousands of small parts, so the shared budget is drawn on in blocks.
const BLOCK_BYTES: u64 = 16 << 10;
/// Filling this much memory is one step of work.
const BYTES_IN_A_STEP: u64 = 16;

#[derive(Debug)]
pub(crate) struct Meter<'l> {
    limits: &'l Limits,
    budget: &'l Budget,
    /// Charged, and not yet taken.
    credit: u64,
    expanded: u64,
}

impl<'l> Meter<'l> {
    pub(crate) fn new(limits: &'l Limits, budget: &'l Budget) -> Self {
        Self { limits, budget, credit: 0, expanded: 0 }
    }

    /// Accounts for `count` things of `size` bytes that the file spells out.
    #[inline(always)]
    pub(crate) fn take(&mut self, count: usize, size: usize) -> Result<()> {
        let bytes = (count as u64).saturating_mul(size as u64);
        if bytes > self.credit {
            self.draw(bytes - self.credit)?;
        }
        self.credit -= bytes;
        Ok(())
    }

    /// The same for things that do not follow from the file's size: a few bytes can name a long string again,
    /// or stand for a whole draw order. They count as the file unpacked, too.
    #[inline(always)]
    pub(crate) fn expand(&mut self, count: usize, size: usize) -> Result<()> {
        self.expanded = self.expanded.saturating_add((count as u64).saturating_mul(size as u64));
        self.limits.check_bytes(self.expanded)?;
        self.take(count, size)
    }

    /// Accounts for moving memory that is held already.
    pub(crate) fn shift(&self, bytes: usize) -> Result<()> {
        self.budget.work("reading it", bytes as u64 / BYTES_IN_A_STEP)
    }

    #[cold]
    fn draw(&mut self, needed: u64) -> Result<()> {
        let bytes = needed.max(BLOCK_BYTES);
        self.budget.charge("the skeleton", bytes)?;
        self.credit += bytes;
        self.budget.work("reading it", bytes / BYTES_IN_A_STEP)
    }
}
