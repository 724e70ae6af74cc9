//! What C passes: pointers, strings, flags and enums that may hold anything.
//!
//! Only a foreign caller or the table of calls can make these, and the header's rules are its promise: a
//! pointer is null, or points to what its type and count say for the length of the call.

use std::cell::RefCell;
use std::ffi::{CStr, c_char, c_void};
use std::marker::PhantomData;
use std::{ptr, slice};

use marionet::{Error, ErrorKind, Result};

/// `bool`, read as a byte so that any value is harmless.
#[derive(Clone, Copy, Debug, Default)]
#[repr(transparent)]
pub struct Flag(u8);

impl Flag {
    pub fn get(self) -> bool {
        self.0 != 0
    }
}

impl From<bool> for Flag {
    fn from(flag: bool) -> Self {
        Self(flag.into())
    }
}

/// The enum `E`, read as a number.
#[derive(Debug)]
#[repr(transparent)]
pub struct Code<E>(u32, PhantomData<E>);

impl<E> Code<E> {
    pub const fn new(number: u32) -> Self {
        Self(number, PhantomData)
    }

    /// The place of `value` in `meanings`.
    pub fn of<T: PartialEq>(value: T, meanings: &[T]) -> Self {
        Self::new(meanings.iter().position(|meaning| *meaning == value).unwrap_or(0) as u32)
    }

    pub fn number(self) -> u32 {
        self.0
    }

    /// `meanings` are in the order of `E`'s variants.
    pub fn pick<T: Copy>(self, what: &str, meanings: &[T]) -> Result<T> {
        meanings.get(self.0 as usize).copied().ok_or_else(|| no_such_code(what, self.0))
    }
}

#[cold]
fn no_such_code(what: &str, number: u32) -> Error {
    Error::invalid_argument(format!("there is no {what} with the number {number}"))
}

/// `const char *`: UTF-8 that ends with a zero byte.
#[derive(Clone, Copy, Debug)]
#[repr(transparent)]
pub struct Text(*const c_char);

impl Text {
    pub const NULL: Self = Self(ptr::null());

    /// For a `void *` of the caller's.
    pub fn new(start: *mut c_void) -> Self {
        Self(start.cast())
    }

    /// For a callback, during which `text` must live.
    pub fn borrow(text: &CStr) -> Self {
        Self(text.as_ptr())
    }

    pub fn optional(&self, what: &str) -> Result<Option<&str>> {
        if self.0.is_null() {
            return Ok(None);
        }
        // SAFETY: the caller promises a string that ends, and that lasts for the call.
        let text = unsafe { CStr::from_ptr(self.0) }.to_str();
        text.map(Some).map_err(|_| Error::invalid_argument(format!("the {what} is not UTF-8")))
    }

    pub fn get(&self, what: &str) -> Result<&str> {
        self.optional(what)?.ok_or_else(|| is_null(what))
    }

    /// A copy for the caller.
    pub fn lend(text: &str) -> Self {
        let end = text.find('\0').unwrap_or(text.len());
        Self(lend(end + 1, |bytes| bytes[..end].copy_from_slice(&text.as_bytes()[..end])).cast())
    }

    pub fn lend_optional(text: Option<&str>) -> Self {
        text.map_or(Self::NULL, Self::lend)
    }
}

/// Lends the strings, and an array that points to them.
pub fn lend_texts(texts: &[&str]) -> List<Text> {
    const POINTER: usize = size_of::<usize>();
    let table = POINTER * texts.len();
    let length = table + texts.iter().map(|text| text.len() + 1).sum::<usize>();
    let start = lend(length, |bytes| {
        let (base, mut at) = (bytes.as_ptr().expose_provenance(), table);
        for (index, text) in texts.iter().enumerate() {
            bytes[POINTER * index..][..POINTER].copy_from_slice(&(base + at).to_ne_bytes());
            bytes[at..][..text.len()].copy_from_slice(text.as_bytes());
            at += text.len() + 1;
        }
    });
    List(start.cast())
}

/// Zeroed memory that `fill` writes and the caller reads. It is one of a ring, so a warm call allocates nothing,
/// and what one call lends can be passed to the next.
fn lend(length: usize, fill: impl FnOnce(&mut [u8])) -> *const u8 {
    /// Over twice as many as any call lends.
    const RING: usize = 16;
    thread_local! {
        static LENT: RefCell<(usize, [Vec<usize>; RING])> = RefCell::default();
    }
    LENT.with_borrow_mut(|(turn, buffers)| {
        *turn = (*turn + 1) % RING;
        let words = &mut buffers[*turn];
        words.clear();
        words.resize(length.div_ceil(size_of::<usize>()), 0);
        fill(bytemuck::cast_slice_mut(words));
        words.as_ptr().cast()
    })
}

/// `T *`, for a result. It may be null if the result is not wanted.
#[derive(Debug)]
#[repr(transparent)]
pub struct Out<T>(*mut T);

impl<T: Copy> Out<T> {
    pub const UNWANTED: Self = Self(ptr::null_mut());

    pub fn is_null(self) -> bool {
        self.0.is_null()
    }

    pub fn set(self, value: impl Into<T>) -> Result<()> {
        if !self.0.is_null() {
            // SAFETY: the caller promises room for a `T`.
            unsafe { self.0.write_unaligned(value.into()) };
        }
        Ok(())
    }
}

/// `const T *`, followed by a count.
#[derive(Debug)]
#[repr(transparent)]
pub struct List<T>(*const T);

impl<T> List<T> {
    pub const NULL: Self = Self(ptr::null());

    /// `items` must stay where they are for as long as the header says.
    pub fn lend(items: &[T]) -> Self {
        Self(items.as_ptr())
    }

    /// The same items, as the header's twin of their type.
    pub fn cast<U>(self) -> List<U> {
        List(self.0.cast())
    }

    pub fn get(&self, what: &str, count: usize) -> Result<&[T]> {
        let start = check_array(what, self.0.cast_mut(), count)?;
        // SAFETY: it is aligned and not null, and the caller promises `count` items.
        Ok(unsafe { slice::from_raw_parts(start, count) })
    }
}

/// `T *`, followed by how many fit there.
#[derive(Debug)]
#[repr(transparent)]
pub struct Room<T>(*mut T);

impl<T> Room<T> {
    /// For a `void *` of the caller's.
    pub fn new(start: *mut T) -> Self {
        Self(start)
    }

    pub fn is_null(self) -> bool {
        self.0.is_null()
    }

    pub fn get(&mut self, what: &str, capacity: usize) -> Result<&mut [T]> {
        let start = check_array(what, self.0, capacity)?;
        // SAFETY: it is aligned and not null, and the caller promises room that nothing else uses.
        Ok(unsafe { slice::from_raw_parts_mut(start, capacity) })
    }

    /// Gives the count of `items`, and then the items, unless this is null and has no room.
    pub fn fill(
        mut self,
        capacity: usize,
        items: impl ExactSizeIterator<Item = T>,
        count: Out<usize>,
    ) -> Result<()> {
        count.set(items.len())?;
        if self.is_null() && capacity == 0 {
            return Ok(());
        }
        check_room("items", items.len(), capacity)?;
        self.get("buffer", items.len())?.iter_mut().zip(items).for_each(|(place, item)| *place = item);
        Ok(())
    }
}

pub fn check_room(what: &str, needed: usize, capacity: usize) -> Result<()> {
    if needed <= capacity {
        return Ok(());
    }
    Err(Error::invalid_argument(format!(
        "the buffer has room for {capacity} {what}, and {needed} are needed"
    )))
}

fn check_array<T>(what: &str, start: *mut T, count: usize) -> Result<*mut T> {
    match count {
        0 => Ok(ptr::dangling_mut()),
        _ if start.is_null() => Err(is_null(what)),
        _ if start.is_aligned() && count <= isize::MAX as usize / size_of::<T>() => Ok(start),
        _ => Err(Error::invalid_argument(format!("the {what} is not aligned, or is too long"))),
    }
}

/// `const T *`, where `T` starts with its size and may be all zeros. Null stands for all zeros.
#[derive(Debug)]
#[repr(transparent)]
pub struct Options<T>(*const T);

impl<T: Copy> Options<T> {
    pub fn is_null(self) -> bool {
        self.0.is_null()
    }

    /// The fields that an older caller lacks are zero.
    #[inline]
    pub fn get(self) -> Result<T> {
        // SAFETY: every field of such a struct takes any bits.
        let mut options: T = unsafe { std::mem::zeroed() };
        if self.is_null() {
            return Ok(options);
        }
        // SAFETY: the caller promises as many bytes as the struct states.
        let given = unsafe { slice::from_raw_parts(self.0.cast::<u8>(), stated_size(self.0)?) };
        let (known, newer) = given.split_at(given.len().min(size_of::<T>()));
        if newer.iter().any(|&byte| byte != 0) {
            return Err(Error::new(
                ErrorKind::Unsupported,
                "a field is set that only a later Marionet knows",
            ));
        }
        // SAFETY: `known` is no longer than `options`.
        unsafe { ptr::copy_nonoverlapping(known.as_ptr(), (&raw mut options).cast(), known.len()) };
        Ok(options)
    }
}

/// `T *`, where `T` starts with its size. Only the fields that the caller has are written.
#[derive(Debug)]
#[repr(transparent)]
pub struct Info<T>(*mut T);

impl<T: Copy> Info<T> {
    /// For a call to fail before it changes anything.
    pub fn check(self) -> Result<usize> {
        stated_size(self.0)
    }

    #[inline]
    pub fn set(self, value: T) -> Result<()> {
        const SIZE: usize = size_of::<u32>();
        let length = self.check()?.min(size_of::<T>()) - SIZE;
        // SAFETY: both have at least `SIZE + length` bytes.
        unsafe {
            ptr::copy_nonoverlapping(
                (&raw const value).cast::<u8>().add(SIZE),
                self.0.cast::<u8>().add(SIZE),
                length,
            );
        }
        Ok(())
    }

    /// For a struct that the caller fills in too.
    #[inline]
    pub fn get(self) -> Result<T> {
        self.check().and_then(|_| Options(self.0).get())
    }

    /// The first `count` of an array, whose stride is the size that they all state.
    pub fn array(self, count: usize) -> Result<impl ExactSizeIterator<Item = Self> + Clone> {
        let stride = if count == 0 { 0 } else { self.check()? };
        let all = (0..count).map(move |index| Self(self.0.wrapping_byte_add(index * stride)));
        if all.clone().all(|item| item.check().is_ok_and(|size| size == stride)) {
            return Ok(all);
        }
        Err(Error::invalid_argument("every struct of an array must state the same `size`"))
    }
}

/// A struct grows only at its end, by whole words, so an older size never cuts a pointer in two.
#[inline]
fn stated_size<T>(start: *const T) -> Result<usize> {
    /// More than any struct will have, so that a size that was never set is seldom believed.
    const MOST: usize = 512;
    if start.is_null() {
        return Err(is_null("struct"));
    }
    // SAFETY: the caller promises a struct that starts with its size.
    let size = unsafe { start.cast::<u32>().read_unaligned() } as usize;
    if (1..=MOST).contains(&size) && size.is_multiple_of(align_of::<T>()) {
        Ok(size)
    } else {
        Err(wrong_size(size))
    }
}

#[cold]
fn wrong_size(size: usize) -> Error {
    Error::invalid_argument(format!("a struct states a `size` of {size}"))
        .with_help("set that field to its sizeof")
}

#[cold]
pub fn is_null(what: &str) -> Error {
    Error::invalid_argument(format!("the {what} is NULL"))
}

/// A derived `Copy` would ask the same of `T`.
macro_rules! copyable {
    ($($name:ident),*) => {$(
        impl<T> Copy for $name<T> {}
        impl<T> Clone for $name<T> {
            fn clone(&self) -> Self {
                *self
            }
        }
    )*};
}
copyable!(Code, Out, List, Room, Options, Info);
