//! gzip, CCZ and encrypted CCZ.

use marionet_codec::{CczKey, DecodeOptions, decode, unpack};
use marionet_core::ErrorKind;

use crate::files::*;

const KEY: [u32; 4] = [0x6D61_7269, 0x6F6E_6574, 0x0123_4567, 0x89AB_CDEF];

fn with_key(key: [u32; 4]) -> DecodeOptions {
    let mut options = DecodeOptions::default();
    options.ccz_key = Some(CczKey::new(key));
    options
}

/// XXTEA in its published form, which carries the last word along.
fn pad() -> [u32; 1024] {
    let (mut pad, mut sum, mut z) = ([0_u32; 1024], 0_u32, 0_u32);
    for _ in 0..6 {
        sum = sum.wrapping_add(0x9E37_79B9);
        for p in 0..1024 {
            let y = pad[(p + 1) % 1024];
            let key = KEY[p & 3 ^ (sum as usize >> 2) & 3];
            z = pad[p].wrapping_add(
                (z >> 5 ^ y << 2).wrapping_add(y >> 3 ^ z << 4) ^ (sum ^ y).wrapping_add(key ^ z),
            );
            pad[p] = z;
        }
    }
    assert_eq!([pad[0], pad[1], pad[1023]], [0x51A7_F8D1, 0x10A1_6C50, 0xD718_93CE]);
    pad
}

pub(crate) fn encrypted(content: &[u8]) -> (Vec<u8>, DecodeOptions) {
    let mut file = ccz(content);
    let (words, _) = file[12..].as_chunks_mut::<4>();
    let checksum = words.iter().take(128).fold(0, |sum, word| sum ^ u32::from_le_bytes(*word));
    for (index, pad) in
        (0..words.len()).filter(|index| index < &512 || index % 64 == 0).zip(pad().iter().cycle())
    {
        words[index] = (u32::from_le_bytes(words[index]) ^ pad).to_le_bytes();
    }
    file[3..12].copy_from_slice(&[&b"p\0\0\0\0"[..], &checksum.to_be_bytes()].concat());
    (file, with_key(KEY))
}

#[test]
fn a_wrapper_may_hold_any_picture() {
    for file in [gzip(&png(&pattern())), ccz(&png(&pattern()))] {
        assert_eq!(open(&file).into_image(), pattern());
    }
    assert_eq!(refusal(&gzip(&ccz(&png(&pattern())))).kind(), ErrorKind::Unsupported);
    assert_eq!(refusal(&gzip(b"words")).message(), "the unpacked file is not a picture in any known format");
}

#[test]
fn an_encrypted_file_opens_with_its_key_only() {
    // Long enough for the pad to come round again.
    let content = noise(150_001, 3);
    let (file, options) = encrypted(&content);
    assert_eq!(unpack(&file, &options).unwrap(), content);
    assert!(refusal(&file).message().contains("no key was given"));
    assert!(decode(&file, &with_key([1, 2, 3, 4])).unwrap_err().message().contains("does not open"));
}

#[test]
fn a_key_is_read_in_every_spelling_and_never_printed() {
    for text in ["6D6172696F6E65740123456789abcdef", "0x6D617269, 0x6F6E6574, 0x1234567, 0x89ABCDEF\n"] {
        assert_eq!(text.parse(), Ok(CczKey::new(KEY)), "{text}");
    }
    for text in ["", "1234", "1-2-3", "6D6172é6F6E65740123456789abcdef"] {
        assert!(text.parse::<CczKey>().is_err(), "{text}");
    }
    assert_eq!(format!("{:?}", CczKey::new(KEY)), "CczKey(..)");
}

#[test]
fn a_bomb_stops_at_the_limit_whatever_length_it_states() {
    let mut options = DecodeOptions::default();
    options.limits.unpacked_bytes = 100_000;
    let honest = ccz(&[0; 1 << 20]);
    let lying = [&honest[..12], &[0, 0, 0, 1], &honest[16..]].concat();
    for file in [gzip(&[0; 1 << 20]), honest, lying] {
        assert_eq!(unpack(&file, &options).unwrap_err().kind(), ErrorKind::LimitExceeded);
    }
}

#[test]
fn a_large_stream_is_counted_first_and_still_comes_out_whole() {
    let mut content = vec![0; 33 << 20];
    content.extend(b"end");
    assert!(unpack(&ccz(&content), &DecodeOptions::default()).unwrap() == content);
}

#[test]
fn a_wrong_gzip_checksum_is_noticed() {
    let mut file = gzip(&png(&pattern()));
    let checksum = file.len() - 8;
    file[checksum] ^= 1;
    assert!(refusal(&file).message().contains("checksum"));
}
