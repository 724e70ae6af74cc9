//! The calls behind the npm package, written once for WebAssembly and Node-API.
//!
//! Every call has the same shape, so each build exports one function and cannot drift from the other.
//! What runs for each node of each frame passes plain numbers; everything else passes JSON.

mod argument;
mod calls;
mod hosted_scene;
mod objects;
mod reply;
mod request;
mod source;
mod textures;
mod values;

use std::borrow::Cow;

use marionet::{Error, ErrorKind, NodeId, Result};

use crate::argument::{Argument, Json};
use crate::objects::Objects;
use crate::reply::{list, object, to_json};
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
        let parsed = if json.is_empty() { Ok(Json::Null) } else { serde_json::from_str(json) };
        let parsed =
            parsed.map_err(|cause| Error::invalid_argument(format!("unreadable arguments: {cause}")))?;
        let arguments = Argument::root(&parsed);
        let request = Request { handle, node: NodeId::from_parts(node), x, y, arguments, bytes };
        let run = calls::find(number).ok_or_else(|| Error::new(ErrorKind::Internal, "no such call"))?;
        run(self, request)
    }
}

/// The name of each call, by number, as a JSON list.
pub fn call_names() -> String {
    to_json(list(calls::names())).to_string()
}

/// An error as JSON, for JavaScript to throw.
pub fn describe(error: &Error) -> String {
    let kind = match error.kind() {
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
    let (file, place, help) = (error.file(), error.place(), error.help());
    to_json(object!(kind: kind, reason: error.message(), file: file, place: place, help: help)).to_string()
}

/// The error for a panic, which is always our own fault.
pub fn panicked(message: Option<&str>) -> Error {
    Error::new(ErrorKind::Internal, message.unwrap_or("Marionet stopped unexpectedly"))
        .with_help("this is a fault in Marionet; please report it")
}
