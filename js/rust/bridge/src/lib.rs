//! The calls behind the npm package, written once for WebAssembly and Node-API.
//!
//! Every call has the same shape, so each build exports one function and cannot drift from the other.
//! What runs for each node of each frame passes plain numbers; everything else passes JSON.

mod calls;
mod json;
mod objects;
mod request;
mod source;
mod stage;
mod textures;

use std::borrow::Cow;

use marionet::internal::json::Tape;
use marionet::{Error, ErrorKind, Limits, NodeId, Result};

use crate::json::{Json, object};
use crate::objects::Objects;
use crate::request::Request;
use crate::textures::Textures;

/// What JavaScript passes.
#[derive(Debug)]
pub struct Call<'a> {
    /// A place in [`call_names`].
    pub number: u32,
    /// The object that the call is made on.
    pub handle: u32,
    /// The node, where that object is a scene: its index and generation.
    pub node: [u32; 2],
    /// The numbers of a call that takes no JSON.
    pub numbers: [f64; 2],
    /// An object of named arguments, or nothing.
    pub json: &'a str,
    /// A file or pixels.
    pub bytes: Vec<u8>,
}

/// What JavaScript gets back.
#[derive(Debug)]
pub enum Reply<'a> {
    /// `undefined`.
    Nothing,
    /// A number or a handle.
    Number(f64),
    /// Text for `JSON.parse`.
    Json(String),
    /// Borrowed bytes stay where they are until the next call.
    Bytes(Cow<'a, [u8]>),
    /// Work for another thread.
    Later(Job),
}

/// Work that needs nothing of the [`Bridge`], and gives bytes.
pub struct Job(Box<dyn FnOnce() -> Result<Vec<u8>> + Send>);

impl Job {
    /// Does the work.
    pub fn run(self) -> Result<Vec<u8>> {
        self.0()
    }
}

impl std::fmt::Debug for Job {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("Job")
    }
}

/// All that one JavaScript realm holds.
#[derive(Debug, Default)]
pub struct Bridge {
    objects: Objects,
    textures: Textures,
}

impl Bridge {
    /// Makes a call.
    pub fn call(&mut self, call: Call<'_>) -> Result<Reply<'_>> {
        let Call { number, handle, node, numbers: [x, y], json, bytes } = call;
        let tape = if json.is_empty() { None } else { Some(Tape::parse(json, &Limits::default())?) };
        let arguments = tape.as_ref().map(Tape::root);
        let request = Request { handle, node: NodeId::from_parts(node), x, y, arguments, bytes };
        let run = calls::find(number).ok_or_else(|| Error::new(ErrorKind::Internal, "no such call"))?;
        run(self, request)
    }
}

/// The name of each call, by number, as a JSON list.
pub fn call_names() -> String {
    Json::list(calls::names()).into_text()
}

/// An error as JSON, for JavaScript to throw.
pub fn describe(error: &Error) -> String {
    // Arguments travel as JSON, but their author never saw that text, so it has no lines to name.
    let in_arguments = error.file().is_none() && error.place().is_some();
    let is_position = |part: &&str| part.starts_with("line ") || part.starts_with("column ");
    let place = error.place().map(|place| {
        place.split(", ").skip_while(|part| in_arguments && is_position(part)).collect::<Vec<_>>().join(", ")
    });
    let kind = match error.kind() {
        ErrorKind::Malformed if in_arguments => "invalid-argument",
        ErrorKind::NotFound => "not-found",
        ErrorKind::Malformed => "malformed",
        ErrorKind::Unsupported => "unsupported",
        ErrorKind::UnknownName => "unknown-name",
        ErrorKind::LimitExceeded => "limit-exceeded",
        ErrorKind::Forbidden => "forbidden",
        ErrorKind::InvalidArgument => "invalid-argument",
        ErrorKind::StaleHandle => "disposed",
        ErrorKind::Cancelled => "cancelled",
        ErrorKind::Io => "io",
        ErrorKind::Device => "device",
        _ => "internal",
    };
    let place = place.as_deref().filter(|place| !place.is_empty());
    object!(kind: kind, reason: error.message(), file: error.file(), place: place, help: error.help())
        .into_text()
}

/// The error for a panic, which is always our own fault.
pub fn panicked(message: Option<&str>) -> Error {
    Error::new(ErrorKind::Internal, message.unwrap_or("Marionet stopped unexpectedly"))
        .with_help("this is a fault in Marionet; please report it")
}
