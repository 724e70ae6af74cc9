//! gzip, CCZ and encrypted CCZ.

use std::borrow::Cow;

use marionet_core::{Error, Limits, Result};
use miniz_oxide::DataFormat;

use super::fields::{Fields, cut_short};
use super::inflate::inflate_within;
use super::{CczKey, DecodeOptions};

pub(super) fn unpack_gzip(bytes: &[u8], limits: &Limits) -> Result<Vec<u8>> {
    let (content, trailer) = inflate_within(skip_gzip_header(bytes)?, DataFormat::Raw, limits)?;
    let trailer = trailer.first_chunk::<8>().ok_or_else(|| cut_short(bytes.len() as u64 + 1, bytes.len()))?;
    if Fields::little_endian(trailer).u32(0)? != crc32(&content) {
        return Err(Error::malformed("the gzip data is damaged: its checksum is wrong"));
    }
    Ok(content)
}

fn skip_gzip_header(bytes: &[u8]) -> Result<&[u8]> {
    const HEADER_CHECKSUM: u32 = 2;
    const EXTRA: u32 = 4;
    const NAME: u32 = 8;
    const COMMENT: u32 = 16;
    let fields = Fields::little_endian(bytes);
    let flags = fields.u8(3)?;
    let mut at = 10;
    if flags & EXTRA != 0 {
        at += 2 + u64::from(fields.u16(at)?);
    }
    for _ in 0..(flags & (NAME | COMMENT)).count_ones() {
        while fields.u8(at)? != 0 {
            at += 1;
        }
        at += 1;
    }
    if flags & HEADER_CHECKSUM != 0 {
        at += 2;
    }
    Ok(&bytes[fields.slice(0, at)?.len()..])
}

/// The table is built here because the usual crate's 16 KiB of tables would weigh on the browser build.
fn crc32(bytes: &[u8]) -> u32 {
    let shift = |crc: u32, _| (crc >> 1) ^ if crc & 1 == 1 { 0xEDB8_8320 } else { 0 };
    let table: [u32; 256] = std::array::from_fn(|byte| (0..8).fold(byte as u32, shift));
    !bytes.iter().fold(!0, |crc: u32, &byte| table[usize::from(crc as u8 ^ byte)] ^ (crc >> 8))
}

pub(super) fn unpack_ccz(bytes: &[u8], options: &DecodeOptions) -> Result<Vec<u8>> {
    let fields = Fields::big_endian(bytes);
    fields.slice(0, 16)?;
    let (method, version, encrypted) = (fields.u16(4)?, fields.u16(6)?, bytes[3] == b'p');
    if method != 0 || version > if encrypted { 0 } else { 2 } {
        let cause = format!("CCZ version {version} with compression method {method} is not supported");
        return Err(Error::unsupported(cause));
    }
    let body: Cow<'_, [u8]> = if encrypted {
        decrypt(&bytes[12..], fields.u32(8)?, options.ccz_key)?.into()
    } else {
        bytes[12..].into()
    };
    let stated = Fields::big_endian(&body).number(0, 4)?;
    options.limits.check_bytes(stated)?;
    let (content, _) = inflate_within(&body[4..], DataFormat::Zlib, &options.limits)?;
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
