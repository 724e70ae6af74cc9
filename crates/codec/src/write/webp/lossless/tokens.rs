//! Finding pixels that have been seen before.

use super::Pixel;

const LONGEST_COPY: usize = 4096;
/// Distance codes up to this stand for near places in two dimensions.
const NEAR_CODES: usize = 120;
const FARTHEST: usize = (1 << 20) - NEAR_CODES;
const HASH_BITS: u32 = 16;
/// How many earlier places that start alike are tried.
const TRIES: usize = 12;
/// A copy from far away costs about as much as this many pixels of a smooth area.
const SHORTEST_FAR_COPY: usize = 6;
const SHORTEST_NEAR_COPY: usize = 3;
const NOWHERE: u32 = u32::MAX;

#[derive(Clone, Copy)]
pub(super) enum Token {
    Literal(Pixel),
    /// The pixel in this slot of the colour cache.
    Cached(u16),
    Copy {
        length: u16,
        distance_code: u32,
    },
}

pub(super) fn find(pixels: &[Pixel], width: usize, cache_bits: u32) -> Vec<Token> {
    let mut history = History {
        pixels,
        width,
        latest: vec![NOWHERE; 1 << HASH_BITS],
        earlier: vec![NOWHERE; pixels.len()],
    };
    let mut cache = vec![None; 1 << cache_bits];
    let slot_of = |[r, g, b, a]: Pixel| {
        (u64::from(u32::from_be_bytes([a, r, g, b]).wrapping_mul(0x1E35_A7BD)) >> (32 - cache_bits)) as usize
    };
    let (mut tokens, mut at) = (Vec::new(), 0);
    while let Some(&pixel) = pixels.get(at) {
        let copy = history.best_copy(at);
        tokens.push(match copy {
            Some((length, distance_code)) => {
                Token::Copy { length: length as u16, distance_code: distance_code as u32 }
            }
            None if cache_bits > 0 && cache[slot_of(pixel)] == Some(pixel) => {
                Token::Cached(slot_of(pixel) as u16)
            }
            None => Token::Literal(pixel),
        });
        let end = at + copy.map_or(1, |(length, _)| length);
        for run in pixels[at..end].chunk_by(|a, b| a == b) {
            cache[slot_of(run[0])] = Some(run[0]);
            // The inside of a run is no better a place to copy from than its ends.
            history.remember(at);
            (at + run.len().saturating_sub(SHORTEST_FAR_COPY).max(1)..at + run.len())
                .for_each(|at| history.remember(at));
            at += run.len();
        }
    }
    tokens
}

/// Chains of the places whose next pixels have the same hash.
struct History<'a> {
    pixels: &'a [Pixel],
    width: usize,
    latest: Vec<u32>,
    earlier: Vec<u32>,
}

impl History<'_> {
    #[inline]
    fn hash(&self, at: usize) -> Option<usize> {
        let next = self.pixels.get(at..at + SHORTEST_FAR_COPY)?;
        let mix = |hash: u64, pixel: &Pixel| {
            (hash ^ u64::from(u32::from_le_bytes(*pixel))).wrapping_mul(0x9E37_79B9_7F4A_7C15)
        };
        Some((next.iter().fold(0, mix) >> (64 - HASH_BITS)) as usize)
    }

    #[inline]
    fn remember(&mut self, at: usize) {
        if let Some(hash) = self.hash(at) {
            self.earlier[at] = std::mem::replace(&mut self.latest[hash], at as u32);
        }
    }

    /// The length and distance code of the best copy that starts at `at`, if one is worth making.
    fn best_copy(&self, at: usize) -> Option<(usize, usize)> {
        let wanted = &self.pixels[at..self.pixels.len().min(at + LONGEST_COPY)];
        let length_from =
            |from: usize| self.pixels[from..].iter().zip(wanted).take_while(|(old, new)| old == new).count();
        let (mut best, mut needed) = (None, SHORTEST_NEAR_COPY);
        // Above, and to the left.
        for (code, distance) in [(1, self.width), (2, 1)] {
            let length = at.checked_sub(distance).map_or(0, length_from);
            if length >= needed {
                (best, needed) = (Some((length, code)), length + 1);
            }
        }
        needed += SHORTEST_FAR_COPY - SHORTEST_NEAR_COPY;
        let alike = std::iter::successors(self.hash(at).map(|hash| self.latest[hash]), |&from| {
            self.earlier.get(from as usize).copied()
        });
        for from in
            alike.take(TRIES).map(|from| from as usize).take_while(|&from| from < at && at - from <= FARTHEST)
        {
            if wanted.get(needed - 1).is_some_and(|last| *last == self.pixels[from + needed - 1]) {
                let length = length_from(from);
                if length >= needed {
                    (best, needed) = (Some((length, at - from + NEAR_CODES)), length + 1);
                }
            }
        }
        best
    }
}
