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

    /// Calls `work` with the number and the items of each chunk, on any thread.
    pub(crate) fn share<T: Send>(
        &mut self,
        items: &mut [T],
        chunk: usize,
        work: impl Fn(usize, &mut [T]) + Sync,
    ) -> Result<()> {
        use marionet_core::{Error, ErrorKind};
        use rayon::prelude::*;

        if self.threads != 0 && self.own.is_none() {
            let builder = rayon::ThreadPoolBuilder::new().num_threads(self.threads());
            let pool = builder.thread_name(|number| format!("marionet-paint-{number}")).build();
            let failed = |cause| Error::new(ErrorKind::Io, format!("cannot start threads to paint: {cause}"));
            self.own = Some(pool.map_err(failed)?);
        }
        let chunks = items.par_chunks_mut(chunk).with_max_len(1).enumerate();
        let run = || chunks.for_each(|(number, items)| work(number, items));
        match &self.own {
            Some(pool) => pool.install(run),
            None => run(),
        }
        Ok(())
    }
}

#[cfg(not(feature = "threads"))]
impl Pool {
    pub(crate) fn threads(&self) -> usize {
        1
    }

    pub(crate) fn share<T>(
        &mut self,
        items: &mut [T],
        chunk: usize,
        work: impl Fn(usize, &mut [T]),
    ) -> Result<()> {
        in_turn(items, chunk, work);
        Ok(())
    }
}

/// As [`Pool::share`], on this thread.
pub(crate) fn in_turn<T>(items: &mut [T], chunk: usize, work: impl Fn(usize, &mut [T])) {
    items.chunks_mut(chunk).enumerate().for_each(|(number, items)| work(number, items));
}
