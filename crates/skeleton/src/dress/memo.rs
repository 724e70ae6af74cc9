//! Values that are worked out on first use, through a shared reference and without a lock.
//!
//! A swap must cost the same whatever the rig holds, so it is fitted to an attachment only when that is
//! first drawn. Drawing takes `&self`, and a lock for each slot would show in every frame.

use std::sync::OnceLock;

/// A map that only grows: a tree in which each bit of the key picks the next branch. The first value,
/// which is mostly the only one, lies in place.
#[derive(Debug)]
pub(super) struct Memo<T>(OnceLock<Node<T>>);

#[derive(Debug)]
struct Node<T> {
    key: u64,
    value: T,
    branches: OnceLock<Box<[Memo<T>; 2]>>,
}

impl<T> Default for Memo<T> {
    fn default() -> Self {
        Self(OnceLock::new())
    }
}

impl<T> Memo<T> {
    #[inline]
    pub(super) fn get_or_insert_with(&self, key: u64, make: impl Fn() -> T) -> &T {
        let (mut place, mut path) = (self, key);
        loop {
            let node = place.0.get_or_init(|| Node { key, value: make(), branches: OnceLock::new() });
            if node.key == key {
                return &node.value;
            }
            (place, path) = (&node.branches.get_or_init(Box::default)[path as usize & 1], path >> 1);
        }
    }
}

#[cfg(test)]
mod tests {
    use super::Memo;

    #[test]
    fn each_key_keeps_its_first_value() {
        let memo = Memo::default();
        let keys = || (0..100).chain([1 << 40, u64::MAX]);
        keys().for_each(|key| assert_eq!(*memo.get_or_insert_with(key, || !key), !key));
        keys().for_each(|key| assert_eq!(*memo.get_or_insert_with(key, || 7), !key));
    }
}
