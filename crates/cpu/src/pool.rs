//! Handing bands to threads.

use marionet_core::Result;

/// More threads than this would have no band to paint.
#[cfg(feature = "threads")]
const MOST_THREADS: usize = 256;

/// The threads that paint.
#[derive(Debug, Default)]
pub(crate) struct Pool {
    /// 0 stands for the rayon pool that the caller is in.
    #[cfg_attr(not(feature = "threads"), expect(dead_code, reason = "the option is there in every build"))]
    threads: usize,
    /// Started when first needed.
    #[cfg(feature = "threads")]
    own: Option<rayon::ThreadPool>,
}

impl Pool {
    pub(crate) fn new(threads: usize) -> Self {
        Self {
            threads,
            #[cfg(feature = "threads")]
            own: None,
        }
    }
}

#[cfg(feature = "threads")]
impl Pool {
    pub(crate) fn threads(&self) -> usize {
        if self.threads == 0 { rayon::current_num_threads() } else { self.threads.min(MOST_THREADS) }
    }

    /// Does each task on one of as many threads as there are `workspaces`, of which there is at least one.
    ///
    /// The calling thread is among them, so work starts at once, and a thread that is slow to wake only takes
    /// fewer tasks.
    pub(crate) fn share<T, W: Send>(
        &mut self,
        tasks: impl Iterator<Item = T> + Send,
        workspaces: &mut [W],
        work: impl Fn(T, &mut W) + Sync,
    ) -> Result<()> {
        use std::sync::{Mutex, PoisonError};

        use marionet_core::{Error, ErrorKind};

        let (ours, others) = workspaces.split_at_mut(1);
        let tasks = Mutex::new(tasks);
        let next = || tasks.lock().unwrap_or_else(PoisonError::into_inner).next();
        let take_tasks = &|workspace: &mut W| std::iter::from_fn(next).for_each(|task| work(task, workspace));
        if others.is_empty() {
            take_tasks(&mut ours[0]);
            return Ok(());
        }
        if self.threads != 0 && self.own.is_none() {
            let builder = rayon::ThreadPoolBuilder::new().num_threads(self.threads() - 1);
            let pool = builder.thread_name(|number| format!("marionet-paint-{number}")).build();
            let failed = |cause| Error::new(ErrorKind::Io, format!("cannot start threads to paint: {cause}"));
            self.own = Some(pool.map_err(failed)?);
        }
        let together = |scope: &_| {
            for workspace in others {
                rayon::Scope::spawn(scope, move |_| take_tasks(workspace));
            }
            take_tasks(&mut ours[0]);
        };
        match &self.own {
            Some(pool) => pool.in_place_scope(together),
            None => rayon::in_place_scope(together),
        }
        Ok(())
    }
}

#[cfg(not(feature = "threads"))]
impl Pool {
    pub(crate) fn threads(&self) -> usize {
        1
    }

    pub(crate) fn share<T, W>(
        &mut self,
        tasks: impl Iterator<Item = T>,
        workspaces: &mut [W],
        work: impl Fn(T, &mut W),
    ) -> Result<()> {
        tasks.for_each(|task| work(task, &mut workspaces[0]));
        Ok(())
    }
}
