//! The things that JavaScript holds by handle.

use std::any::Any;

use marionet::{Error, ErrorKind, Result};

use crate::Reply;
use crate::argument::Argument;

/// A handle is a place in the table plus one. JavaScript forgets a handle when it frees it, so places can
/// be used again.
#[derive(Debug, Default)]
pub(crate) struct Objects {
    table: Vec<Option<Box<dyn Any>>>,
    free: Vec<u32>,
}

impl Objects {
    pub(crate) fn insert(&mut self, object: Box<dyn Any>) -> u32 {
        let handle = self.free.pop().unwrap_or_else(|| {
            self.table.push(None);
            self.table.len() as u32
        });
        self.table[place(handle)] = Some(object);
        handle
    }

    /// Takes an object, and replies with its handle.
    pub(crate) fn hand_over(&mut self, object: impl Any) -> Result<Reply<'static>> {
        Ok(Reply::Number(self.insert(Box::new(object)).into()))
    }

    pub(crate) fn remove(&mut self, handle: u32) {
        if self.table.get_mut(place(handle)).and_then(Option::take).is_some() {
            self.free.push(handle);
        }
    }

    #[inline]
    pub(crate) fn get<T: Any>(&mut self, handle: u32) -> Result<&mut T> {
        downcast(self.table.get_mut(place(handle)))
    }

    pub(crate) fn pair<A: Any, B: Any>(&mut self, handles: [u32; 2]) -> Result<(&mut A, &mut B)> {
        let [first, second] = self.table.get_disjoint_mut(handles.map(place)).map_err(|_| disposed())?;
        Ok((downcast(Some(first))?, downcast(Some(second))?))
    }

    /// The object that an argument stands for. `what` names its class, with an article.
    pub(crate) fn argument<T: Any + Clone>(&mut self, value: Argument<'_>, what: &str) -> Result<T> {
        let handle = value.get("handle").ok_or_else(|| value.expected(what))?.count()?;
        self.get::<T>(handle).cloned().map_err(|_| value.expected(what))
    }
}

#[inline]
fn place(handle: u32) -> usize {
    handle.wrapping_sub(1) as usize
}

#[inline]
fn downcast<T: Any>(entry: Option<&mut Option<Box<dyn Any>>>) -> Result<&mut T> {
    entry.and_then(|entry| entry.as_mut()?.downcast_mut()).ok_or_else(disposed)
}

#[cold]
fn disposed() -> Error {
    Error::new(ErrorKind::StaleHandle, "the object has been disposed")
}
