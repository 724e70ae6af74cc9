//! What `main.js` calls. Bytes pass both ways through one mailbox.

#![expect(unsafe_code, reason = "exports need unmangled names")]

use std::cell::RefCell;

use marionet::{Image, Result};

use crate::Game;

thread_local! {
    static GAME: RefCell<Game> = RefCell::new(Game::new());
    static MAILBOX: RefCell<Vec<u8>> = RefCell::default();
}

/// Puts the reply, or the error's text, in the mailbox. Returns its length, negated for an error.
fn answer(work: impl FnOnce(&mut Game, Vec<u8>) -> Result<Vec<u8>>) -> isize {
    let (sign, reply) = match GAME.with_borrow_mut(|game| work(game, MAILBOX.take())) {
        Ok(reply) => (1, reply),
        Err(error) => (-1, error.to_string().into_bytes()),
    };
    let length = reply.len() as isize;
    MAILBOX.set(reply);
    sign * length
}

/// Gives the mailbox this length, and returns where it starts.
#[unsafe(no_mangle)]
extern "C" fn mailbox(length: usize) -> *mut u8 {
    MAILBOX.with_borrow_mut(|bytes| {
        bytes.resize(length, 0);
        bytes.as_mut_ptr()
    })
}

/// Replies with the path of the file to fetch next, or with nothing once all have arrived.
#[unsafe(no_mangle)]
extern "C" fn wanted() -> isize {
    answer(|game, _| Ok(game.wanted.last().cloned().unwrap_or_default().into_bytes()))
}

#[unsafe(no_mangle)]
extern "C" fn file_arrived() -> isize {
    answer(|game, bytes| game.file_arrived(bytes).map(|()| Vec::new()))
}

#[unsafe(no_mangle)]
extern "C" fn page_arrived(width: u32, height: u32) -> isize {
    answer(|game, pixels| game.page_arrived(Image::from_rgba(width, height, pixels)?).map(|()| Vec::new()))
}

/// Replies with the next picture's pixels.
#[unsafe(no_mangle)]
extern "C" fn frame(seconds: f64, width: u32, height: u32) -> isize {
    answer(|game, _| Ok(game.frame(seconds, width, height)?.as_bytes().to_vec()))
}
