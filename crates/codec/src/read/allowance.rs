//! What decoding one file may take.

use glam::UVec2;
use marionet_core::{Budget, Limits, Reserved, Result};

use super::DecodeOptions;
use crate::memory::{bytes_for, check_memory};

const WHAT: &str = "decoding it";

pub(super) struct Allowance<'a> {
    pub(super) limits: &'a Limits,
    pub(super) budget: Budget,
    /// All of it goes back when decoding ends. Whoever keeps the pixels charges for them.
    reserved: Vec<Reserved>,
}

impl<'a> Allowance<'a> {
    pub(super) fn new(options: &'a DecodeOptions) -> Self {
        let budget = options.budget.clone().unwrap_or_else(|| Budget::new(&options.limits));
        Self { limits: &options.limits, budget, reserved: Vec::new() }
    }

    /// Asks for memory that is about to be taken.
    pub(super) fn take_bytes(&mut self, bytes: u64) -> Result<()> {
        self.reserved.push(self.budget.reserve(WHAT, bytes)?);
        Ok(())
    }

    /// Asks for the memory of a picture that the host decodes, for as long as the result is kept.
    pub(super) fn reserve_pixels(&self, size: UVec2) -> Result<Reserved> {
        self.budget.reserve(WHAT, bytes_for(size, 4))
    }

    /// Asks for the memory and work of a picture. `bytes_per_pixel` includes what the decoder keeps beside it.
    pub(super) fn take_pixels(&mut self, size: UVec2, bytes_per_pixel: u64) -> Result<()> {
        self.limits.check_texture(size.x, size.y)?;
        self.take_bytes(bytes_for(size, bytes_per_pixel))?;
        self.budget.work(WHAT, bytes_for(size, 1))?;
        check_memory(size, bytes_per_pixel)
    }
}
