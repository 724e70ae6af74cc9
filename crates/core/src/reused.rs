//! A list that is emptied and filled again in every frame.

use std::ops::{Deref, DerefMut};

/// Its memory stays initialised when it shrinks, so it can lend room to write in without clearing that first.
pub(crate) struct Reused<T> {
    items: Vec<T>,
    len: usize,
}

impl<T> Default for Reused<T> {
    fn default() -> Self {
        Self { items: Vec::new(), len: 0 }
    }
}

impl<T: Copy + Default> Reused<T> {
    /// Adds `count` items, which hold whatever was there before.
    #[inline(always)]
    pub(crate) fn grow(&mut self, count: usize) -> &mut [T] {
        let (start, end) = (self.len, self.len + count);
        self.len += count;
        if start <= end && end <= self.items.len() {
            &mut self.items[start..end]
        } else {
            self.make_room(start, end)
        }
    }

    #[cold]
    #[inline(never)]
    fn make_room(&mut self, start: usize, end: usize) -> &mut [T] {
        // Ahead of need, but not so far that unused pages are touched.
        const STRIDE: usize = 1024;
        self.items.reserve(end - self.items.len());
        self.items.resize((end + STRIDE).min(self.items.capacity()), T::default());
        &mut self.items[start..end]
    }
}

impl<T> Reused<T> {
    /// Adds the item that was in the next place before, or else a new one.
    #[inline(always)]
    pub(crate) fn revive_or(&mut self, make: impl FnOnce() -> T) -> &mut T {
        let place = self.len;
        self.len += 1;
        if place < self.items.len() { &mut self.items[place] } else { self.add_new(make()) }
    }

    #[inline(never)]
    fn add_new(&mut self, item: T) -> &mut T {
        self.items.push_mut(item)
    }

    pub(crate) fn push(&mut self, item: T) {
        self.drop_spares();
        self.items.push(item);
        self.len += 1;
    }

    /// Drops the items that are past the end.
    #[inline]
    pub(crate) fn drop_spares(&mut self) {
        self.items.truncate(self.len);
    }

    #[inline]
    pub(crate) fn truncate(&mut self, len: usize) {
        self.len = self.len.min(len);
    }

    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        self.len
    }
}

impl<T> Deref for Reused<T> {
    type Target = [T];

    #[inline]
    fn deref(&self) -> &[T] {
        &self.items[..self.len]
    }
}

impl<T> DerefMut for Reused<T> {
    #[inline]
    fn deref_mut(&mut self) -> &mut [T] {
        &mut self.items[..self.len]
    }
}

impl<T: Clone> Clone for Reused<T> {
    fn clone(&self) -> Self {
        Self { items: self.to_vec(), len: self.len }
    }
}

impl<T: PartialEq> PartialEq for Reused<T> {
    fn eq(&self, other: &Self) -> bool {
        **self == **other
    }
}

impl<T: std::fmt::Debug> std::fmt::Debug for Reused<T> {
    fn fmt(&self, formatter: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        (**self).fmt(formatter)
    }
}
