//! Which frames an animation shows, as an atlas states it.

use std::ops::Range;

/// An animation as a JSON sheet states it.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Listed {
    pub(crate) name: String,
    pub(crate) frames: Playlist,
}

/// Spans stay folded until they are played, since tags × frames can be far more than the file.
#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Playlist {
    Names(Vec<String>),
    Places(Vec<usize>),
    Span { places: Range<usize>, direction: Direction, repeat: Option<u32> },
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Direction {
    Forward,
    Reverse,
    PingPong,
    PingPongReverse,
}
