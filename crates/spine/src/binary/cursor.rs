//! The primitives of the binary format.

use glam::Vec2;
use marionet_core::{Error, Result};

use crate::fault::fault;

/// A position in a file that only moves forwards.
#[derive(Debug, Clone)]
pub(crate) struct Cursor<'a> {
    rest: &'a [u8],
}

impl<'a> Cursor<'a> {
    pub(crate) fn new(bytes: &'a [u8]) -> Self {
        Self { rest: bytes }
    }

    pub(crate) fn remaining(&self) -> usize {
        self.rest.len()
    }

    #[inline]
    pub(crate) fn take(&mut self, len: usize) -> Result<&'a [u8]> {
        let (taken, rest) = self.rest.split_at_checked(len).ok_or_else(cut_short)?;
        self.rest = rest;
        Ok(taken)
    }

    #[inline]
    pub(crate) fn bytes<const N: usize>(&mut self) -> Result<[u8; N]> {
        let (taken, rest) = self.rest.split_first_chunk().ok_or_else(cut_short)?;
        self.rest = rest;
        Ok(*taken)
    }

    #[inline]
    pub(crate) fn byte(&mut self) -> Result<u8> {
        self.bytes().map(|[byte]| byte)
    }

    #[inline]
    pub(crate) fn flag(&mut self) -> Result<bool> {
        Ok(self.byte()? != 0)
    }

    #[inline]
    pub(crate) fn float(&mut self) -> Result<f32> {
        self.floats().map(|[number]| number)
    }

    #[inline(always)]
    pub(crate) fn floats<const N: usize>(&mut self) -> Result<[f32; N]> {
        let numbers = self.unchecked_floats()?;
        // The exponent is tested where it lies in the file, which needs no arithmetic on the swapped bytes.
        let is_finite = |number: &f32| !number.to_bits().swap_bytes() & 0x807f != 0;
        if numbers.iter().all(is_finite) { Ok(numbers) } else { Err(not_finite()) }
    }

    /// Floats that may not be finite.
    #[inline(always)]
    fn unchecked_floats<const N: usize>(&mut self) -> Result<[f32; N]> {
        let (words, _) = self.take(4 * N)?.as_chunks();
        Ok(std::array::from_fn(|index| f32::from_be_bytes(words[index])))
    }

    /// Two floats, or zeros if either is not finite.
    pub(crate) fn lenient_pair(&mut self) -> Result<Vec2> {
        let pair = Vec2::from_array(self.unchecked_floats()?);
        Ok(if pair.is_finite() { pair } else { Vec2::ZERO })
    }

    /// A float that is stored only when `present`.
    #[inline]
    pub(crate) fn float_if(&mut self, present: bool, default: f32) -> Result<f32> {
        if present { self.float() } else { Ok(default) }
    }

    /// Replaces `numbers` by the next `count` floats.
    #[inline]
    pub(crate) fn floats_into(&mut self, count: usize, numbers: &mut Vec<f32>) -> Result<()> {
        let (words, _) = self.take(count.saturating_mul(4))?.as_chunks();
        numbers.clear();
        numbers.extend(words.iter().map(|&word| f32::from_be_bytes(word)));
        all_finite(numbers.iter().map(|number| number.to_bits()))
    }

    #[inline]
    pub(crate) fn varint(&mut self) -> Result<u32> {
        let first = self.byte()?;
        if first < 0x80 {
            return Ok(u32::from(first));
        }
        let value;
        (value, *self) = self.clone().long_varint(first).ok_or_else(cut_short)?;
        Ok(value)
    }

    /// Takes the cursor by value, so that its callers can keep theirs in registers.
    fn long_varint(mut self, first: u8) -> Option<(u32, Self)> {
        let mut value = u32::from(first & 0x7f);
        for shift in [7, 14, 21, 28] {
            let byte = *self.rest.split_off_first()?;
            value |= u32::from(byte & 0x7f) << shift;
            if byte < 0x80 {
                break;
            }
        }
        Some((value, self))
    }

    /// Fills `numbers` with the next varints.
    pub(crate) fn varints_into(&mut self, numbers: &mut [u32]) -> Result<()> {
        let Some(bytes) = self.short_varints(numbers.len()) else {
            return numbers.iter_mut().try_for_each(|number| self.varint().map(|value| *number = value));
        };
        numbers.iter_mut().zip(bytes).for_each(|(number, &byte)| *number = byte.into());
        Ok(())
    }

    pub(crate) fn skip_varints(&mut self, count: usize) -> Result<()> {
        match self.short_varints(count) {
            Some(_) => Ok(()),
            None => (0..count).try_for_each(|_| self.varint().map(drop)),
        }
    }

    /// Takes `count` varints at once, if each is a single byte.
    fn short_varints(&mut self, count: usize) -> Option<&'a [u8]> {
        let bytes;
        (bytes, self.rest) = self.rest.split_at_checked(count).filter(|(bytes, _)| bytes.is_ascii())?;
        Some(bytes)
    }

    pub(crate) fn zigzag(&mut self) -> Result<i32> {
        let value = self.varint()?;
        Ok((value >> 1).cast_signed() ^ -(value & 1).cast_signed())
    }

    /// The length of a list whose items take at least `item_bytes` each, so that it is safe to reserve.
    #[inline(always)]
    pub(crate) fn count(&mut self, what: &str, item_bytes: usize) -> Result<usize> {
        let count = self.varint()? as usize;
        if count.saturating_mul(item_bytes) > self.rest.len() {
            return Err(too_many(count, what, self.rest.len()));
        }
        Ok(count)
    }

    /// A position in a list of `len` things.
    #[inline(always)]
    pub(crate) fn index(&mut self, what: &str, len: usize) -> Result<usize> {
        let index = self.varint()? as usize;
        in_range(index, what, len)
    }

    /// A string's bytes, or `None` for null.
    #[inline]
    pub(crate) fn string_bytes(&mut self) -> Result<Option<&'a [u8]>> {
        self.varint()?.checked_sub(1).map(|len| self.take(len as usize)).transpose()
    }

    /// The same for a string whose length counts UTF-16 units, each written as UTF-8.
    pub(crate) fn counted_characters(&mut self) -> Result<Option<&'a [u8]>> {
        let Some(count) = self.varint()?.checked_sub(1) else { return Ok(None) };
        let mut len = 0;
        for _ in 0..count {
            len += self.rest.get(len).ok_or_else(cut_short)?.leading_ones().clamp(1, 3) as usize;
        }
        self.take(len).map(Some)
    }
}

#[inline]
pub(crate) fn in_range(index: usize, what: &str, len: usize) -> Result<usize> {
    if index < len { Ok(index) } else { Err(out_of_range(index, what, len)) }
}

#[cold]
fn out_of_range(index: usize, what: &str, len: usize) -> Error {
    fault!("{what} {index} is out of range: there are {len}")
}

#[cold]
fn too_many(count: usize, what: &str, remaining: usize) -> Error {
    fault!("the file is cut short or damaged: it claims {count} {what}, but only {remaining} bytes remain")
}

#[cold]
fn not_finite() -> Error {
    fault!("a number is not finite")
}

#[cold]
fn cut_short() -> Error {
    fault!("the file is cut short")
}

#[inline]
fn all_finite(floats: impl Iterator<Item = u32>) -> Result<()> {
    // Only an exponent of all ones carries into the sign bit. With no early exit, this runs on whole vectors.
    let carries = floats.fold(0, |carries, bits| carries | ((bits & 0x7f80_0000) + 0x0080_0000));
    if carries >> 31 == 0 { Ok(()) } else { Err(not_finite()) }
}

#[cfg(test)]
mod tests {
    use super::Cursor;

    #[test]
    fn varints_take_one_to_five_bytes() {
        let mut cursor = Cursor::new(&[0x05, 0xac, 0x02, 0xff, 0xff, 0xff, 0xff, 0xff, 0x03]);
        assert_eq!([(); 3].map(|()| cursor.varint().unwrap()), [5, 300, u32::MAX]);
        assert_eq!(cursor.zigzag().unwrap(), -2);
        assert!(cursor.varint().is_err());
    }

    #[test]
    fn runs_of_varints_may_mix_lengths() {
        let (mut cursor, mut numbers) = (Cursor::new(&[1, 2, 3, 0xac, 0x02, 0x81, 0x01, 4, 5]), [0; 4]);
        numbers.chunks_mut(2).for_each(|pair| cursor.varints_into(pair).unwrap());
        assert_eq!(numbers, [1, 2, 3, 300]);
        cursor.skip_varints(2).unwrap();
        assert_eq!(cursor.remaining(), 1);
        assert!(cursor.skip_varints(2).is_err());
    }

    #[test]
    fn a_count_cannot_exceed_the_file() {
        let fault = Cursor::new(&[0xff, 0xff, 0x03, 0, 0]).count("bones", 1).unwrap_err();
        assert!(fault.to_string().contains("claims 65535 bones"));
    }
}
