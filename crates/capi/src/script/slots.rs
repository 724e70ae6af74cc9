//! A call's arguments, as a script lays them out.

use std::mem::transmute_copy;

use crate::abi::Flag;

#[derive(Clone, Copy)]
pub struct Slots(*const u64);

impl Slots {
    /// # Safety
    ///
    /// As for [`mn_script_call`](super::mn_script_call). The table reads each slot as its parameter's type.
    pub unsafe fn new(start: *const u64) -> Self {
        Self(start)
    }

    #[inline]
    fn bits(self, slot: usize) -> u64 {
        // SAFETY: there is a slot for each parameter.
        unsafe { self.0.add(slot).read_unaligned() }
    }

    #[inline]
    pub fn number(self, slot: usize) -> f64 {
        f64::from_bits(self.bits(slot))
    }

    #[inline]
    pub fn flag(self, slot: usize) -> Flag {
        (self.number(slot) != 0.0).into()
    }

    /// A handle or a code.
    #[inline]
    pub fn word<T>(self, slot: usize) -> T {
        const { assert!(size_of::<T>() == size_of::<u32>()) };
        // SAFETY: both are any `u32`. A negative number stays out of range.
        unsafe { transmute_copy(&(self.number(slot) as i32)) }
    }

    #[inline]
    pub fn pointer<T>(self, slot: usize) -> T {
        const { assert!(size_of::<T>() == size_of::<usize>()) };
        // SAFETY: each of `abi`'s pointers is transparent.
        unsafe { transmute_copy(&std::ptr::with_exposed_provenance_mut::<u8>(self.bits(slot) as usize)) }
    }

    /// A small struct, by its address.
    #[inline]
    pub fn value<T>(self, slot: usize) -> T {
        // SAFETY: the address is good, and such a struct takes any bits.
        unsafe { self.pointer::<*const T>(slot).read_unaligned() }
    }
}
