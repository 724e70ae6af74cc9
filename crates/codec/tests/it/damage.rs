//! Files that are cut short, scrambled, or that claim an absurd size.

use marionet_codec::{AlphaPolicy, DecodeOptions, decode};
use marionet_core::{Budget, ErrorKind, Limits};

use crate::files::*;
use crate::wrappers::encrypted;

/// One file of every container, with options that open it.
fn samples() -> (Vec<(String, Vec<u8>)>, DecodeOptions) {
    let blocks = noise(96, 7);
    let (secret, options) = encrypted(&pvr2(0x10, [4, 4], &blocks[..32]));
    let built = [
        ("pvr2", pvr2(0x10, [4, 4], &blocks[..42])),
        ("pvr3", pvr3(1, 2, [16, 8], 3, &blocks)),
        ("pkm", pkm("20", 3, [7, 9], &blocks)),
        ("ktx", ktx([0, 0, GL_ETC1], [8, 8], &[&blocks[..32], &blocks[..8]])),
        ("ktx2", ktx2(157, [8, 12], false, &blocks)),
        ("astc", astc([6, 6], [12, 18], &blocks)),
        ("dds", dds(b"DXT5", [8, 8], 3, &blocks)),
        ("cmip", cmip(&[astc([4, 4], [4, 4], &blocks[..16]), astc([4, 4], [2, 2], &blocks[16..32])])),
        ("gzip", gzip(&pvr2(0x10, [4, 4], &blocks[..32]))),
        ("ccz", ccz(&pvr2(0x10, [4, 4], &blocks[..32]))),
        ("cczp", secret),
        ("png", png(&pattern())),
    ];
    (built.into_iter().map(|(name, bytes)| (name.to_owned(), bytes)).chain(pictures()).collect(), options)
}

#[test]
fn a_file_that_is_cut_short_is_refused_unless_it_lost_no_pixels() {
    let (samples, options) = samples();
    for (name, bytes) in samples {
        let whole = decode(&bytes, &options).unwrap();
        for length in 0..bytes.len() {
            match decode(&bytes[..length], &options) {
                Ok(file) => assert_eq!(
                    (file.image(), file.mipmaps()),
                    (whole.image(), whole.mipmaps()),
                    "{name} at {length}"
                ),
                Err(error) => assert!(error.kind().is_bad_input(), "{name} at {length}: {error}"),
            }
        }
    }
}

#[test]
fn a_scrambled_file_gives_a_texture_or_a_reason() {
    let rounds = std::env::var("MARIONET_MUTATIONS").map_or(400, |rounds| rounds.parse().unwrap());
    let (samples, mut options) = samples();
    options.limits.texture_pixels = 1 << 14;
    for (name, bytes) in samples {
        for seed in 0..rounds {
            let mut scrambled = bytes.clone();
            for edit in noise(4 * (1 + seed as usize % 4), seed).as_chunks::<4>().0 {
                let [high, low, value, kind] = *edit;
                let reach = if kind < 128 { bytes.len().min(160) } else { bytes.len() };
                scrambled[usize::from(u16::from_be_bytes([high, low])) % reach] =
                    [value, value % 17, 0, 0xFF][usize::from(kind % 4)];
            }
            match decode(&scrambled, &options) {
                Ok(file) => {
                    assert_eq!(file.header().size(), file.into_texture(AlphaPolicy::Guess, None).size())
                }
                Err(error) => assert!(error.kind().is_bad_input(), "{name}, seed {seed}: {error}"),
            }
        }
    }
}

fn png_claiming(side: u32) -> Vec<u8> {
    let mut file = png(&pattern());
    file[16..24].copy_from_slice([side.to_be_bytes(); 2].as_flattened());
    let checksum = crc32(&file[12..29]);
    file[29..33].copy_from_slice(&checksum.to_be_bytes());
    file
}

#[test]
fn a_size_over_the_limit_is_refused_by_the_limits_name() {
    assert_eq!(
        refusal(&png_claiming(60_000)).message(),
        "a texture of 60000×60000 is over the limit `texture_side` of 16384"
    );
    assert_eq!(refusal(&pvr3(RGBA8888, 0, [u32::MAX; 2], 1, &[])).kind(), ErrorKind::LimitExceeded);
    let (samples, mut options) = samples();
    options.limits = Limits::default();
    options.limits.texture_pixels = 15;
    for (name, bytes) in samples {
        assert_eq!(decode(&bytes, &options).unwrap_err().kind(), ErrorKind::LimitExceeded, "{name}");
    }
}

#[test]
fn a_size_that_the_file_cannot_hold_is_refused_before_memory_is_reserved() {
    let side = 11_000;
    let tga = [&[0, 0, 10][..], &[0; 9], &[0xF8, 0x2A, 0xF8, 0x2A, 32, 8], &[0xFF; 5]].concat();
    for file in
        [png_claiming(side), pvr2(0x12, [side; 2], &[0; 4]), pvr3(RGBA8888, 0, [side; 2], 1, &[]), tga]
    {
        assert!(refusal(&file).message().contains("cut short"), "{}", refusal(&file));
    }
}

#[test]
fn decoding_is_charged_to_the_budget_and_gives_its_memory_back() {
    let (samples, mut options) = samples();
    for (name, bytes) in samples {
        let budget = Budget::new(&Limits::default());
        let (memory, work) = (budget.bytes_left(), budget.steps_left());
        options.budget = Some(budget.clone());
        let pixels = decode(&bytes, &options).unwrap().image().pixels().len() as u64;
        assert_eq!(budget.bytes_left(), memory, "{name}");
        assert!(budget.steps_left() <= work - pixels, "{name}");
        budget.charge("other pages", memory - (4 * pixels - 1)).unwrap();
        assert!(decode(&bytes, &options).unwrap_err().message().contains("`memory_bytes`"), "{name}");
    }
}

#[test]
fn a_sound_file_of_an_unread_kind_is_named_and_not_called_damaged() {
    let photo = pictures().into_iter().find(|(name, _)| name == "turned.jpg").unwrap().1;
    let frame = photo.windows(2).position(|pair| matches!(pair, [0xFF, 0xC0 | 0xC2])).unwrap();
    let jpeg_with = |at: usize, byte| [&photo[..frame + at], &[byte], &photo[frame + at + 1..]].concat();
    for (file, cause) in [
        (jpeg_with(1, 0xC9), "a JPEG with arithmetic coding"),
        (jpeg_with(1, 0xCA), "a JPEG with arithmetic coding"),
        (jpeg_with(1, 0xC3), "a JPEG with lossless coding"),
        (jpeg_with(1, 0xC5), "a JPEG with hierarchical coding"),
        (jpeg_with(4, 12), "a JPEG with 12-bit samples"),
        (b"\0\0\0\x1Cftypavif".to_vec(), "an AVIF picture"),
        (gzip(b"8BPS\0\x01"), "the unpacked file is a Photoshop document"),
        (ktx2(145, [4, 4], false, &[0; 16]), "BC7 of KTX 2"),
        (dds(b"ATI2", [4, 4], 1, &[0; 16]), "BC4 or BC5 of DDS"),
    ] {
        let error = refusal(&file);
        assert!(error.kind() == ErrorKind::Unsupported && error.message().contains(cause), "{error}");
    }
}
