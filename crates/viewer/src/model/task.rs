//! Work that is done on a thread of its own, so that the window goes on answering.

use std::thread::JoinHandle;

use marionet::CancelToken;

/// Dropping it cancels the work.
#[derive(Debug)]
pub(crate) struct Task<T> {
    thread: Option<JoinHandle<T>>,
    cancel: CancelToken,
}

impl<T: Send + 'static> Task<T> {
    pub(crate) fn start(work: impl FnOnce(CancelToken) -> T + Send + 'static) -> Self {
        let cancel = CancelToken::new();
        let token = cancel.clone();
        Self { thread: Some(std::thread::spawn(move || work(token))), cancel }
    }

    /// The result of a task that has finished, which is then taken from its `place`.
    pub(crate) fn finish(place: &mut Option<Self>) -> Option<T> {
        let mut task = place.take_if(|task| task.thread.as_ref().is_some_and(JoinHandle::is_finished))?;
        // What the work has made may still hold its token.
        task.cancel = CancelToken::new();
        Some(task.thread.take()?.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
    }

    /// Cancels the work and waits until it has tidied up.
    pub(crate) fn stop(mut self) {
        self.cancel.cancel();
        _ = self.thread.take().map(JoinHandle::join);
    }
}

impl<T> Drop for Task<T> {
    fn drop(&mut self) {
        self.cancel.cancel();
    }
}
