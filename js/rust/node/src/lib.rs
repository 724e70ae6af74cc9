//! The Node-API shell round [`Bridge`]. A failure is thrown as an error whose message is JSON.

#![expect(clippy::too_many_arguments, reason = "an object would be built and read again for every call")]

use std::cell::RefCell;
use std::panic::{AssertUnwindSafe, catch_unwind};

use marionet_bridge::{Bridge, Call, Job, Reply, describe, panicked};
use napi::bindgen_prelude::{AsyncTask, Buffer, Either5};
use napi::{Env, Task};
use napi_derive::napi;

thread_local! {
    /// Each worker thread has objects of its own.
    static BRIDGE: RefCell<Bridge> = RefCell::default();
}

type Answer = Either5<(), f64, String, Buffer, AsyncTask<Work>>;

/// The names of the calls, as JSON.
#[napi]
pub fn call_names() -> String {
    marionet_bridge::call_names()
}

/// Makes a [`Call`].
#[napi]
pub fn call(
    number: u32,
    handle: u32,
    index: u32,
    generation: u32,
    x: f64,
    y: f64,
    json: Option<String>,
    bytes: Option<&[u8]>,
) -> napi::Result<Answer> {
    let (json, bytes) = (json.as_deref().unwrap_or_default(), bytes.unwrap_or_default().to_vec());
    let call = Call { number, handle, node: [index, generation], numbers: [x, y], json, bytes };
    guarded(|| {
        BRIDGE.with_borrow_mut(|bridge| {
            Ok(match bridge.call(call).map_err(|error| describe(&error))? {
                Reply::Nothing => Answer::A(()),
                Reply::Number(number) => Answer::B(number),
                Reply::Json(text) => Answer::C(text),
                Reply::Bytes(bytes) => Answer::D(bytes.into_owned().into()),
                Reply::Later(job) => Answer::E(AsyncTask::new(Work(Some(job)))),
            })
        })
    })
}

/// A [`Job`] on Node's thread pool.
#[derive(Debug)]
pub struct Work(Option<Job>);

impl Task for Work {
    type Output = Vec<u8>;
    type JsValue = Buffer;

    fn compute(&mut self) -> napi::Result<Vec<u8>> {
        guarded(|| self.0.take().map_or(Ok(Vec::new()), Job::run).map_err(|error| describe(&error)))
    }

    fn resolve(&mut self, _: Env, bytes: Vec<u8>) -> napi::Result<Buffer> {
        Ok(bytes.into())
    }
}

/// A panic must not unwind into Node, which would abort the whole process.
fn guarded<T>(work: impl FnOnce() -> Result<T, String>) -> napi::Result<T> {
    let outcome = catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|panic| {
        let message = panic.downcast_ref::<String>().map(String::as_str);
        Err(describe(&panicked(message.or(panic.downcast_ref::<&str>().copied()))))
    });
    outcome.map_err(napi::Error::from_reason)
}
