//! One attribute of a row of vertices, in memory of any stride and alignment.

#![expect(unsafe_code, reason = "a kernel's stores; a bounds check for each would double their cost")]

use std::marker::PhantomData;
use std::ops::Range;

use bytemuck::Pod;

/// Room for `count` values of `T`, `stride` bytes apart. Values beyond those are dropped.
pub(crate) struct Column<'a, T> {
    bytes: &'a mut [u8],
    stride: usize,
    count: usize,
    value: PhantomData<T>,
}

impl<'a, T: Pod> Column<'a, T> {
    /// It holds as many values as `bytes` has whole vertices, or none if they would not fit in a vertex.
    #[inline(always)]
    pub(crate) fn new(bytes: &'a mut [u8], stride: usize, offset: usize) -> Self {
        let fits = offset.checked_add(size_of::<T>()).is_some_and(|end| end <= stride);
        let count = if fits { bytes.len() / stride } else { 0 };
        Self { bytes: bytes.get_mut(offset..).unwrap_or_default(), stride, count, value: PhantomData }
    }

    #[inline(always)]
    pub(crate) fn put(&mut self, at: usize, value: T) {
        if at < self.count {
            // SAFETY: `new` saw that the bytes hold `count` values.
            unsafe { self.bytes.as_mut_ptr().add(at * self.stride).cast::<T>().write_unaligned(value) }
        }
    }

    #[inline(always)]
    pub(crate) fn fill(&mut self, places: Range<usize>, value: T) {
        (places.start..places.end.min(self.count)).for_each(|at| self.put(at, value));
    }

    /// With `IS_PACKED`, values that touch are written in one go.
    #[inline(always)]
    pub(crate) fn put_four<const IS_PACKED: bool>(&mut self, first: usize, values: [T; 4]) {
        if first >= self.count.saturating_sub(3) {
            return self.put_last(first, values);
        }
        let start = self.bytes.as_mut_ptr();
        // SAFETY: `new` saw that the bytes hold `count` values, no closer than their size. These are four of them.
        unsafe {
            if IS_PACKED {
                start.cast::<T>().add(first).cast::<[T; 4]>().write_unaligned(values);
            } else {
                for (lane, value) in values.into_iter().enumerate() {
                    start.add((first + lane) * self.stride).cast::<T>().write_unaligned(value);
                }
            }
        }
    }

    #[inline(always)]
    fn put_last(&mut self, first: usize, values: [T; 4]) {
        std::hint::cold_path();
        values.into_iter().enumerate().for_each(|(lane, value)| self.put(first + lane, value));
    }
}
