//! Every call, by name. JavaScript learns the numbers from this table when it starts.

mod assets;
mod drawing;
mod dress;
mod loads;
#[cfg(feature = "native")]
mod native;
mod nodes;
mod pictures;
mod playback;
mod posing;
mod rigs;
mod scenes;
mod sprites;

use marionet::Result;
use serde::Serialize;

use crate::reply::to_json;
use crate::request::Request;
use crate::{Bridge, Reply};

type Outcome<'a> = Result<Reply<'a>>;
type Run = for<'a> fn(&'a mut Bridge, Request<'_>) -> Outcome<'a>;
type Calls = &'static [(&'static str, Run)];

const LIFETIME: Calls = &[("free", |bridge, request| {
    bridge.objects.remove(request.handle);
    DONE
})];

/// The busiest come first, as [`find`] walks through these.
const GROUPS: &[Calls] = &[
    nodes::CALLS,
    scenes::CALLS,
    drawing::CALLS,
    playback::CALLS,
    posing::CALLS,
    dress::CALLS,
    sprites::CALLS,
    pictures::CALLS,
    rigs::CALLS,
    assets::CALLS,
    loads::CALLS,
    LIFETIME,
    #[cfg(feature = "native")]
    native::CALLS,
];

const DONE: Outcome<'static> = Ok(Reply::Nothing);

/// Replies with nothing, whatever a chained setter returned.
#[inline]
fn done<T>(_: T) -> Outcome<'static> {
    DONE
}

fn json(value: impl Serialize) -> Outcome<'static> {
    Ok(Reply::Json(Box::<str>::from(to_json(value)).into()))
}

#[inline]
pub(crate) fn find(number: u32) -> Option<Run> {
    let mut place = number as usize;
    for group in GROUPS {
        match group.get(place) {
            Some((_, run)) => return Some(*run),
            None => place -= group.len(),
        }
    }
    None
}

pub(crate) fn names() -> impl Iterator<Item = &'static str> {
    GROUPS.iter().flat_map(|group| group.iter().map(|(name, _)| *name))
}
