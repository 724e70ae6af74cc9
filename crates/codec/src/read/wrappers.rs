//! gzip, CCZ and encrypted CCZ.

use std::borrow::Cow;
use std::io::{self, Read};

use flate2::bufread::{GzDecoder, ZlibDecoder};
use marionet_core::{Error, Result};

use super::CczKey;
use super::allowance::Allowance;
use super::fields::Fields;
use crate::memory::zeroed;

pub(super) fn unpack_gzip(bytes: &[u8], allowance: &mut Allowance<'_>) -> Result<Vec<u8>> {
    inflate(|| GzDecoder::new(bytes), allowance)
}

/// The length that a file states may be a lie, so a long stream is measured before any of it is kept.
fn inflate<R: Read>(open: impl Fn() -> R, allowance: &mut Allowance<'_>) -> Result<Vec<u8>> {
    const KEPT_ON_TRUST: u64 = 32 << 20;
    let damaged = |cause: io::Error| match cause.kind() {
        io::ErrorKind::UnexpectedEof => Error::malformed("the compressed data is cut short"),
        _ => Error::malformed(format!("the compressed data is damaged ({cause})")),
    };
    let most = allowance.limits.unpacked_bytes.min(allowance.budget.bytes_left());
    let (mut stream, mut content) = (open().take(most.saturating_add(1)), Vec::new());
    // A growing vector may be twice as large as its content.
    stream.by_ref().take(KEPT_ON_TRUST.min(most / 2)).read_to_end(&mut content).map_err(damaged)?;
    let beyond = io::copy(&mut stream, &mut io::sink()).map_err(damaged)?;
    let length = content.len() as u64 + beyond;
    allowance.limits.check_bytes(length)?;
    allowance.take_bytes(length)?;
    allowance.budget.work("unpacking it", length / 4)?;
    if beyond > 0 {
        drop(content);
        content = zeroed(length)?;
        open().read_exact(&mut content).map_err(damaged)?;
    }
    Ok(content)
}

pub(super) fn unpack_ccz(
    bytes: &[u8],
    key: Option<CczKey>,
    allowance: &mut Allowance<'_>,
) -> Result<Vec<u8>> {
    let fields = Fields::big_endian(bytes);
    fields.slice(0, 16)?;
    let (method, version, encrypted) = (fields.u16(4)?, fields.u16(6)?, bytes[3] == b'p');
    if method != 0 || version > if encrypted { 0 } else { 2 } {
        let cause = format!("CCZ version {version} with compression method {method} is not supported");
        return Err(Error::unsupported(cause));
    }
    let body: Cow<'_, [u8]> = if encrypted {
        allowance.take_bytes(bytes.len() as u64)?;
        decrypt(&bytes[12..], fields.u32(8)?, key)?.into()
    } else {
        bytes[12..].into()
    };
    let stated = Fields::big_endian(&body).number(0, 4)?;
    allowance.limits.check_bytes(stated)?;
    let content = inflate(|| ZlibDecoder::new(&body[4..]), allowance)?;
    if content.len() as u64 > stated {
        return Err(Error::malformed(format!("the CCZ states {stated} bytes and holds {}", content.len())));
    }
    Ok(content)
}

fn decrypt(body: &[u8], checksum: u32, key: Option<CczKey>) -> Result<Vec<u8>> {
    const WHOLLY_SCRAMBLED_WORDS: usize = 512;
    const LATER_WORD_STEP: usize = 64;
    const CHECKED_WORDS: usize = 128;
    let key = key.ok_or_else(|| {
        Error::invalid_argument("the texture is an encrypted CCZ, and no key was given")
            .with_help("give the game's key: `--ccz-key` on the command line, a `CczKey` in code")
    })?;
    let mut body = body.to_vec();
    let (words, _) = body.as_chunks_mut::<4>();
    let (head, tail) = words.split_at_mut(words.len().min(WHOLLY_SCRAMBLED_WORDS));
    let scrambled = head.iter_mut().chain(tail.iter_mut().step_by(LATER_WORD_STEP));
    for (word, pad) in scrambled.zip(pad(key).iter().cycle()) {
        *word = (u32::from_le_bytes(*word) ^ pad).to_le_bytes();
    }
    if words.iter().take(CHECKED_WORDS).fold(0, |sum, word| sum ^ u32::from_le_bytes(*word)) != checksum {
        return Err(Error::invalid_argument(
            "the key does not open this encrypted CCZ, or the file is damaged",
        ));
    }
    Ok(body)
}

/// Zeros, enciphered by six rounds of XXTEA.
fn pad(CczKey(key): CczKey) -> Vec<u32> {
    const WORDS: usize = 1024;
    let mut pad = vec![0_u32; WORDS];
    for round in 1..=6_u32 {
        let sum = round.wrapping_mul(0x9E37_79B9);
        for index in 0..WORDS {
            let (before, after) = (pad[(index + WORDS - 1) % WORDS], pad[(index + 1) % WORDS]);
            let shifted = ((before >> 5) ^ (after << 2)).wrapping_add((after >> 3) ^ (before << 4));
            let keyed = (sum ^ after).wrapping_add(key[(index ^ (sum >> 2) as usize) % 4] ^ before);
            pad[index] = pad[index].wrapping_add(shifted ^ keyed);
        }
    }
    pad
}
