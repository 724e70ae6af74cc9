//! Huffman codes, and how the stream describes them.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::bits::Bits;

/// The order in which the lengths of the code for lengths are stored.
const LENGTH_ORDER: [usize; 19] = [17, 18, 0, 1, 2, 3, 4, 5, 16, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15];

/// Each symbol's bits, and how many they are.
pub(super) struct PrefixCode(Vec<(u32, u32)>);

impl PrefixCode {
    /// Makes the code for symbols that occur so often, and writes its description.
    pub(super) fn write_new(bits: &mut Bits, counts: &[u32]) -> Self {
        let lengths = code_lengths(counts, 15);
        let last = lengths.iter().rposition(|&length| length > 0).unwrap_or(0);
        if last < 256 && lengths[..last].iter().all(|&length| length == 0) {
            // The short form, with one symbol of eight bits.
            bits.push(0b101 | (last as u32) << 3, 11);
        } else {
            describe(bits, &lengths);
        }
        Self::from_lengths(&lengths)
    }

    /// Shorter codes come first, and equal ones in the order of their symbols. A lone symbol takes no bits.
    fn from_lengths(lengths: &[u32]) -> Self {
        let mut words = vec![(0, 0); lengths.len()];
        let mut used: Vec<usize> = (0..lengths.len()).filter(|&symbol| lengths[symbol] > 0).collect();
        used.sort_by_key(|&symbol| lengths[symbol]);
        // The next free code, from the top bit down.
        let mut next = 0_u32;
        for &symbol in used.iter().filter(|_| used.len() > 1) {
            words[symbol] = (next.reverse_bits(), lengths[symbol]);
            next = next.wrapping_add(1 << (32 - lengths[symbol]));
        }
        Self(words)
    }

    #[inline]
    pub(super) fn write(&self, bits: &mut Bits, symbol: usize) {
        let (word, length) = self.0[symbol];
        bits.push(word, length);
    }
}

/// The lengths are run-length coded, and then coded by a code of their own.
fn describe(bits: &mut Bits, lengths: &[u32]) {
    // A symbol, and the plain bits that follow it.
    let mut runs: Vec<(usize, u32, u32)> = Vec::new();
    for run in lengths.chunk_by(|a, b| a == b) {
        let mut left = run.len() as u32;
        while left > 0 {
            let (spelling, covered) = match (run[0], left) {
                (0, 11..) => ((18, left.min(138) - 11, 7), left.min(138)),
                (0, 3..) => ((17, left - 3, 3), left),
                (1.., 3..) if left < run.len() as u32 => ((16, left.min(6) - 3, 2), left.min(6)),
                (length, _) => ((length as usize, 0, 0), 1),
            };
            runs.push(spelling);
            left -= covered;
        }
    }
    let mut counts = [0; LENGTH_ORDER.len()];
    runs.iter().for_each(|&(symbol, ..)| counts[symbol] += 1);
    let length_lengths = code_lengths(&counts, 7);
    // The long form, with all 19 lengths.
    bits.push((LENGTH_ORDER.len() as u32 - 4) << 1, 5);
    LENGTH_ORDER.iter().for_each(|&symbol| bits.push(length_lengths[symbol], 3));
    // Every symbol's length follows.
    bits.push(0, 1);
    let code = PrefixCode::from_lengths(&length_lengths);
    for (symbol, extra, extra_bits) in runs {
        code.write(bits, symbol);
        bits.push(extra, extra_bits);
    }
}

/// Rare symbols are counted as commoner until no code is longer than `longest`.
fn code_lengths(counts: &[u32], longest: u32) -> Vec<u32> {
    let mut floor = 1;
    loop {
        let lengths = huffman_lengths(counts, floor);
        if lengths.iter().all(|&length| length <= longest) {
            return lengths;
        }
        floor *= 2;
    }
}

fn huffman_lengths(counts: &[u32], floor: u64) -> Vec<u32> {
    let used = counts.iter().enumerate().filter(|(_, count)| **count > 0);
    let mut trees: BinaryHeap<_> =
        used.map(|(symbol, &count)| Reverse((floor.max(count.into()), symbol))).collect();
    // The symbols, and then the branches in the order of their making.
    let mut parents = vec![None; counts.len()];
    while let (Some(Reverse(first)), Some(Reverse(second))) = (trees.pop(), trees.pop()) {
        let branch = parents.len();
        (parents[first.1], parents[second.1]) = (Some(branch), Some(branch));
        parents.push(None);
        trees.push(Reverse((first.0 + second.0, branch)));
    }
    let mut depths = vec![0; parents.len()];
    for node in (0..parents.len()).rev() {
        depths[node] = parents[node].map_or(0, |parent| depths[parent] + 1);
    }
    counts.iter().zip(depths).map(|(&count, depth)| if count > 0 { depth.max(1) } else { 0 }).collect()
}
