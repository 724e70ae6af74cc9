//! A zlib stream of literal bytes and runs of zeros. Each block has a Huffman code of its own.

use simd_adler32::Adler32;

/// The literal bytes of a block fit a second-level cache.
const BLOCK_BYTES: usize = 1 << 17;
/// A block's code is fitted to about this many of its bytes.
const SAMPLES: usize = 1 << 12;

/// Four codes and the bits left over from the last fit in 64.
const LONGEST_CODE: u8 = 14;
/// Bytes, the end of a block, and the lengths of repeats.
const SYMBOLS: usize = 286;
const END_OF_BLOCK: usize = 256;
const LONGEST_REPEAT: usize = 258;
const SHORTEST_REPEAT: usize = 3;

/// Literal bytes, and the zeros after them.
#[derive(Clone, Copy)]
struct Stretch {
    literals: usize,
    /// None, or more than [`SHORTEST_REPEAT`].
    zeros: usize,
}

pub(super) struct Deflate {
    literals: Vec<u8>,
    stretches: Vec<Stretch>,
    /// The most bytes that the runs of zeros take.
    run_bytes: usize,
    checksum: Adler32,
    output: Vec<u8>,
    /// Bits that are not yet in the output, and their number.
    pending: (u64, u32),
}

impl Deflate {
    pub(super) fn new() -> Self {
        const ZLIB_HEADER: (u64, u32) = (0x0178, 16);
        let (literals, stretches, output) = Default::default();
        Self { literals, stretches, run_bytes: 0, checksum: Adler32::new(), output, pending: ZLIB_HEADER }
    }

    /// Queues bytes. They are zeros from the first of `changes` to the second, from the third to the fourth, and so on.
    pub(super) fn add(&mut self, bytes: &[u8], changes: &[usize]) {
        self.checksum.write(bytes);
        let (mut changes, mut start) = (changes.iter().copied(), 0);
        while start < bytes.len() {
            let [middle, end] = [changes.next(), changes.next()].map(|change| change.unwrap_or(bytes.len()));
            self.literals.extend_from_slice(&bytes[start..middle]);
            self.stretches.push(Stretch { literals: middle - start, zeros: end - middle });
            self.run_bytes += 3 * ((end - middle) / LONGEST_REPEAT + 3);
            start = end;
        }
    }

    pub(super) fn has_a_block(&self) -> bool {
        self.literals.len() + self.run_bytes >= BLOCK_BYTES
    }

    /// Compresses what is queued, and gives the next bytes of the stream.
    pub(super) fn block(&mut self, is_last: bool) -> &[u8] {
        const HEADER_AND_END: usize = 256;
        let code = Code::new(&code_lengths(self.counts()));
        let most = HEADER_AND_END + self.literals.len() * usize::from(LONGEST_CODE) / 8 + self.run_bytes;
        self.output.resize(most.max(self.output.len()), 0);
        let mut bits = Bits { room: &mut self.output, pending: self.pending.0, count: self.pending.1 };
        code.write_header(is_last, &mut bits);
        let mut literals = &self.literals[..];
        for stretch in self.stretches.drain(..) {
            let (these, rest) = literals.split_at(stretch.literals);
            code.write_literals(these, &mut bits);
            spell_zeros(stretch.zeros, |symbol, extra, extra_bits| {
                code.write(symbol, &mut bits);
                bits.put(extra, extra_bits);
            });
            literals = rest;
        }
        code.write(END_OF_BLOCK, &mut bits);
        if is_last {
            bits.put(0, bits.count.wrapping_neg() % 8);
            bits.put(self.checksum.finish().swap_bytes().into(), 32);
        }
        let unused = bits.room.len();
        (self.pending, self.run_bytes) = ((bits.pending, bits.count), 0);
        self.literals.clear();
        &self.output[..self.output.len() - unused]
    }

    /// About how often each symbol is used.
    fn counts(&self) -> [usize; SYMBOLS] {
        let mut counts = [0; SYMBOLS];
        // An odd step meets all channels.
        let step = (self.literals.len() / SAMPLES) | 1;
        self.literals.iter().step_by(step).for_each(|&byte| counts[usize::from(byte)] += step);
        for stretch in &self.stretches {
            spell_zeros(stretch.zeros, |symbol, _, _| counts[symbol] += 1);
        }
        counts
    }
}

/// Gives the symbols of a run, each with the bits that follow it and their number: a zero, and repeats of that.
#[inline(always)]
fn spell_zeros(zeros: usize, mut put: impl FnMut(usize, u64, u32)) {
    // The distance is always 1, whose code is a 0.
    const DISTANCE_BITS: u32 = 1;
    let Some(mut left) = zeros.checked_sub(1) else { return };
    put(0, 0, 0);
    while left > 0 {
        let length = if left <= LONGEST_REPEAT { left } else { (left - SHORTEST_REPEAT).min(LONGEST_REPEAT) };
        let above = length - SHORTEST_REPEAT;
        let extra_bits = (above | 4).ilog2() - 2;
        match length {
            LONGEST_REPEAT => put(SYMBOLS - 1, 0, DISTANCE_BITS),
            _ => put(
                END_OF_BLOCK + 1 + 4 * extra_bits as usize + (above >> extra_bits),
                above as u64 & ((1 << extra_bits) - 1),
                extra_bits + DISTANCE_BITS,
            ),
        }
        left -= length;
    }
}

/// Huffman's code, with rare symbols taken to be as common as keeps them within [`LONGEST_CODE`].
fn code_lengths(counts: [usize; SYMBOLS]) -> [u8; SYMBOLS] {
    const NODES: usize = 2 * SYMBOLS - 1;
    let mut order: [usize; SYMBOLS] = std::array::from_fn(|symbol| symbol);
    order.sort_by_key(|&symbol| counts[symbol]);
    let mut least = (counts.iter().sum::<usize>() >> (LONGEST_CODE - 1)).max(1);
    loop {
        // The leaves and then the branches, each from the lightest.
        let (mut weights, mut parents) = ([usize::MAX; NODES], [0; NODES]);
        weights.iter_mut().zip(order).for_each(|(weight, symbol)| *weight = counts[symbol].max(least));
        let (mut leaf, mut branch) = (0, SYMBOLS);
        for parent in SYMBOLS..NODES {
            let children = [(); 2].map(|()| {
                let next =
                    if leaf < SYMBOLS && weights[leaf] <= weights[branch] { &mut leaf } else { &mut branch };
                std::mem::replace(next, *next + 1)
            });
            weights[parent] = weights[children[0]] + weights[children[1]];
            children.into_iter().for_each(|child| parents[child] = parent);
        }
        let (mut depths, mut lengths) = ([0; NODES], [0; SYMBOLS]);
        (0..NODES - 1).rev().for_each(|node| depths[node] = depths[parents[node]] + 1);
        order.into_iter().zip(depths).for_each(|(symbol, depth)| lengths[symbol] = depth);
        if lengths.iter().all(|&length| length <= LONGEST_CODE) {
            return lengths;
        }
        least *= 2;
    }
}

/// Each symbol's bits, in the order that they are written.
struct Code {
    bits: [u64; SYMBOLS],
    lengths: [u32; SYMBOLS],
    /// Two to the power of the length. Multiplying by it is faster than a shift, on x86.
    scales: [u64; SYMBOLS],
}

impl Code {
    fn new(lengths: &[u8; SYMBOLS]) -> Self {
        let mut order: [usize; SYMBOLS] = std::array::from_fn(|symbol| symbol);
        order.sort_by_key(|&symbol| lengths[symbol]);
        // Codes count up from the shortest, in the high bits.
        let (mut bits, mut next) = ([0; SYMBOLS], 0u16);
        for symbol in order {
            bits[symbol] = next.reverse_bits().into();
            next = next.wrapping_add(1 << (16 - lengths[symbol]));
        }
        Self { bits, lengths: lengths.map(u32::from), scales: lengths.map(|length| 1 << length) }
    }

    /// Each length is written as itself, in four bits.
    fn write_header(&self, is_last: bool, bits: &mut Bits<'_>) {
        const OWN_CODE: u64 = 2;
        const DISTANCES: [u32; 2] = [1, 1];
        // The first three are for repeating a length, and are left without a code.
        const CODES_OF_LENGTHS: u64 = 19;
        bits.put(u64::from(is_last) | OWN_CODE << 1, 3);
        bits.put(SYMBOLS as u64 - 257, 5);
        bits.put(DISTANCES.len() as u64 - 1, 5);
        bits.put(CODES_OF_LENGTHS - 4, 4);
        (0..CODES_OF_LENGTHS).for_each(|place| bits.put(if place < 3 { 0 } else { 4 }, 3));
        for length in self.lengths.iter().chain(&DISTANCES) {
            bits.put((length.reverse_bits() >> 28).into(), 4);
        }
    }

    #[inline(always)]
    fn write(&self, symbol: usize, bits: &mut Bits<'_>) {
        bits.put(self.bits[symbol], self.lengths[symbol]);
    }

    #[inline(always)]
    fn write_literals(&self, bytes: &[u8], bits: &mut Bits<'_>) {
        let (fours, rest) = bytes.as_chunks::<4>();
        for four in fours {
            let [a, b, c, d] =
                [usize::from(four[0]), usize::from(four[1]), usize::from(four[2]), usize::from(four[3])];
            let before = |symbol: usize, later: u64| later * self.scales[symbol] + self.bits[symbol];
            let length = self.lengths[a] + self.lengths[b] + self.lengths[c] + self.lengths[d];
            bits.put(before(a, before(b, before(c, self.bits[d]))), length);
        }
        rest.iter().for_each(|&byte| self.write(byte.into(), bits));
    }
}

/// Writes bits, lowest first, where there is room for them and 8 bytes more.
struct Bits<'a> {
    room: &'a mut [u8],
    pending: u64,
    count: u32,
}

impl Bits<'_> {
    /// Takes at most 56.
    #[inline(always)]
    fn put(&mut self, bits: u64, count: u32) {
        (self.pending, self.count) = (self.pending | bits << self.count, self.count + count);
        self.room[..8].copy_from_slice(&self.pending.to_le_bytes());
        self.room = &mut std::mem::take(&mut self.room)[self.count as usize / 8 % 8..];
        (self.pending, self.count) = (self.pending >> (self.count & 56), self.count % 8);
    }
}
