//! What one job may hold and do. Single limits do not bound their products, such as pages × page size.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use crate::{CancelToken, Error, ErrorKind, Limits, Remedy, Result};

/// The memory and work that one load, scene or export has left. Clones share it, across threads too.
///
/// Both come from [`Limits::memory_bytes`]: so many bytes, and as many steps of work. A step is about
/// four nanoseconds, such as moving one vertex or decoding one texel. Work is counted and never timed,
/// so a file that passes on one machine passes on all.
///
/// In each call, `what` completes "… would take", as in `"its pages"`.
///
/// ```
/// # use marionet_core::{Budget, Limits};
/// let mut limits = Limits::default();
/// limits.memory_bytes = 1000;
/// let budget = Budget::new(&limits);
/// budget.charge("the page", 600)?;
/// assert!(budget.charge("a second page", 600).is_err());
/// # Ok::<(), marionet_core::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Budget(Arc<Account>);

#[derive(Debug)]
struct Account {
    most: u64,
    bytes: AtomicU64,
    steps: AtomicU64,
    cancel: CancelToken,
}

/// Memory that goes back to its [`Budget`] when this is dropped.
#[derive(Debug)]
#[must_use = "the memory goes back when this is dropped"]
pub struct Reserved {
    budget: Budget,
    bytes: u64,
}

impl Budget {
    /// A full budget for one job.
    pub fn new(limits: &Limits) -> Self {
        Self::with_cancel(limits, CancelToken::new())
    }

    /// As [`new`](Self::new), but every charge fails once `cancel` is cancelled.
    pub fn with_cancel(limits: &Limits, cancel: CancelToken) -> Self {
        Self(Arc::new(Account { most: limits.memory_bytes, bytes: 0.into(), steps: 0.into(), cancel }))
    }

    /// Charges memory that is about to be taken, for the rest of the job. A refusal charges nothing.
    pub fn charge(&self, what: &str, bytes: u64) -> Result<()> {
        self.add(&self.0.bytes, bytes, |total| {
            format!(
                "{what} would take memory to {total} bytes, over the limit `memory_bytes` of {}",
                self.0.most
            )
        })
    }

    /// Charges memory that is needed only while the result is kept.
    pub fn reserve(&self, what: &str, bytes: u64) -> Result<Reserved> {
        self.charge(what, bytes).map(|()| Reserved { budget: self.clone(), bytes })
    }

    /// Charges work that is about to be done. Call it for a batch, not in an inner loop.
    pub fn work(&self, what: &str, steps: u64) -> Result<()> {
        self.add(&self.0.steps, steps, |total| {
            format!(
                "{what} would take work to {total} steps, over the {} that the limit `memory_bytes` allows",
                self.0.most
            )
        })
    }

    /// Fails if the job has been cancelled.
    pub fn check_cancel(&self) -> Result<()> {
        self.0.cancel.check()
    }

    /// The bytes that can still be charged.
    pub fn bytes_left(&self) -> u64 {
        self.0.most - self.0.bytes.load(Ordering::Relaxed)
    }

    /// The steps of work that can still be charged.
    pub fn steps_left(&self) -> u64 {
        self.0.most - self.0.steps.load(Ordering::Relaxed)
    }

    fn add(&self, spent: &AtomicU64, more: u64, refusal: impl FnOnce(u64) -> String) -> Result<()> {
        self.check_cancel()?;
        let within = |before: u64| before.checked_add(more).filter(|total| *total <= self.0.most);
        match spent.fetch_update(Ordering::Relaxed, Ordering::Relaxed, within) {
            Ok(_) => Ok(()),
            Err(before) => Err(Error::new(ErrorKind::LimitExceeded, refusal(before.saturating_add(more)))
                .with_remedy(Remedy::RaiseLimit)),
        }
    }
}

impl Drop for Reserved {
    fn drop(&mut self) {
        self.budget.0.bytes.fetch_sub(self.bytes, Ordering::Relaxed);
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn limits(memory_bytes: u64) -> Limits {
        Limits { memory_bytes, ..Limits::default() }
    }

    #[test]
    fn clones_share_the_memory_and_a_refusal_charges_nothing() {
        let budget = Budget::new(&limits(100));
        budget.clone().charge("a page", 60).unwrap();
        let refusal = budget.charge("its pages", 41).unwrap_err();
        assert_eq!(refusal.kind(), ErrorKind::LimitExceeded);
        assert_eq!(
            refusal.message(),
            "its pages would take memory to 101 bytes, over the limit `memory_bytes` of 100"
        );
        assert!(budget.charge("a huge page", u64::MAX).is_err());
        assert_eq!(budget.bytes_left(), 40);
    }

    #[test]
    fn reserved_memory_comes_back_and_work_does_not() {
        let budget = Budget::new(&limits(100));
        let reserved = budget.reserve("a file", 70).unwrap();
        budget.work("reading", 70).unwrap();
        assert_eq!(budget.bytes_left(), 30);
        drop(reserved);
        assert_eq!((budget.bytes_left(), budget.steps_left()), (100, 30));
        assert!(budget.work("reading", 31).is_err());
    }

    #[test]
    fn a_cancelled_budget_refuses_every_charge() {
        let cancel = CancelToken::new();
        let budget = Budget::with_cancel(&limits(100), cancel.clone());
        cancel.cancel();
        assert_eq!(budget.work("stepping", 0).unwrap_err().kind(), ErrorKind::Cancelled);
        assert_eq!(budget.charge("a page", 0).unwrap_err().kind(), ErrorKind::Cancelled);
    }
}
