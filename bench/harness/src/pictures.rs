//! The check that two painters drew the same.

use crate::{Case, Outcome};

/// Fails if more than the share `strays` of the RGBA pixels differ by over `levels` in some channel.
pub fn require_alike(case: &Case<'_>, ours: &[u8], theirs: &[u8], levels: u8, strays: f64) -> Outcome {
    if ours.len() != theirs.len() {
        return Err("the two pictures differ in size".into());
    }
    let pixels = ours.chunks(4).zip(theirs.chunks(4));
    let is_off =
        |(ours, theirs): &(&[u8], &[u8])| ours.iter().zip(*theirs).any(|(a, b)| a.abs_diff(*b) > levels);
    let share = pixels.filter(is_off).count() as f64 / (ours.len() / 4) as f64;
    let finding = format!("{:.3}% of pixels differ by over {levels} levels", share * 100.0);
    if share > strays {
        return Err(format!("the two sides painted different pictures: {finding}").into());
    }
    case.note(&finding);
    Ok(())
}
