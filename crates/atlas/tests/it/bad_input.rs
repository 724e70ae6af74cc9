//! Damaged and hostile files end in an error, soon.

use marionet_atlas::{AnimationFile, AtlasFile, cut_out, nine_patch};
use marionet_core::{Color, ErrorKind, Image, Limits};

use crate::{animations, json, plist, read, spine};

/// A binary plist of these objects, the first of which is the root.
fn binary_plist(objects: &[Vec<u8>]) -> Vec<u8> {
    let (mut bytes, mut offsets) = (b"bplist00".to_vec(), Vec::new());
    for object in objects {
        offsets.extend((bytes.len() as u16).to_be_bytes());
        bytes.extend(object);
    }
    let trailer = [0x0201, objects.len() as u64, 0, bytes.len() as u64].map(u64::to_be_bytes);
    [bytes, offsets, trailer.concat()].concat()
}

#[test]
fn small_binary_plists_that_unfold_without_end_are_refused() {
    let cycle = vec![vec![0xA1, 0]];
    let doubling: Vec<Vec<u8>> = (1..60).map(|next| vec![0xA2, next, next]).chain([vec![0x09]]).collect();
    let long_text = [vec![0x5F, 0x11, 0x40, 0x00], vec![b'x'; 0x4000]].concat();
    let shared_text = vec![[vec![0xAF, 0x11, 0x40, 0x00], vec![1; 0x4000]].concat(), long_text];
    let mut shared_data = shared_text.clone();
    shared_data[1][0] = 0x4F;
    for objects in [doubling, shared_text, shared_data] {
        assert_eq!(read(binary_plist(&objects)).unwrap_err().kind(), ErrorKind::LimitExceeded);
    }
    let claims_much = [vec![0xAF, 0x13], vec![0xFF; 8]].concat();
    let number_as_key = vec![vec![0xD1, 1, 1], vec![0x10, 7]];
    for objects in [cycle, vec![claims_much], number_as_key] {
        assert_eq!(read(binary_plist(&objects)).unwrap_err().kind(), ErrorKind::Malformed);
    }
}

#[test]
fn each_limit_is_obeyed_and_named() {
    assert!(read("<array>".repeat(100_000)).unwrap_err().message().contains("`nesting`"));
    let (mut few, mut short) = (Limits::default(), Limits::default());
    (few.count, short.unpacked_bytes) = (1, 100);
    for bytes in [plist::XML.as_bytes(), plist::BINARY, json::HASH.as_bytes(), spine::NEW.as_bytes()] {
        assert!(AtlasFile::read(bytes, &few).unwrap_err().message().contains("`count`"));
        assert!(AtlasFile::read(bytes, &short).unwrap_err().message().contains("`unpacked_bytes`"));
    }
    let huge = read(spine::NEW.replace("40, 64", "2000000000, 2000000000")).unwrap();
    let cut = cut_out(&Image::new(1, 1), &huge.frames[0].region, &Limits::default());
    assert!(cut.unwrap_err().message().contains("`texture_side`"));
}

#[test]
fn mutated_files_are_read_and_cut_out_or_refused() {
    const WORDS: [&str; 12] =
        ["-", "9999999999", "1e38", ".5", "\n", ":", "<", "&", "{", "\"", "</dict>", "图"];
    let mut state = 0x2545_F491_4F6C_DD1Du64;
    let mut below = |end: usize| {
        state = state.wrapping_mul(6_364_136_223_846_793_005).wrapping_add(1);
        (state >> 33) as usize % end
    };
    let (page, mut limits) = (Image::filled(64, 64, Color::WHITE), Limits::default());
    limits.texture_side = 128;
    let texts = [plist::XML, json::HASH, spine::NEW, animations::FORMAT_2].map(str::as_bytes);
    for original in texts.into_iter().chain([plist::BINARY]) {
        let mut opened = 0;
        for _ in 0..1500 {
            let mut bytes = original.to_vec();
            for _ in 0..=below(3) {
                let at = below(bytes.len() - 8);
                match below(4) {
                    0 => bytes[at] = below(256) as u8,
                    1 => bytes[at] ^= 1 << below(7),
                    2 => drop(bytes.drain(at..at + below(8))),
                    _ => drop(bytes.splice(at..at, WORDS[below(WORDS.len())].bytes())),
                }
            }
            opened += usize::from(AnimationFile::read(&bytes, &limits).is_ok());
            let Ok(mut atlas) = AtlasFile::read(&bytes, &limits) else { continue };
            opened += 1;
            atlas.fit_page(0, &page);
            assert!(!atlas.page_candidates(0, "a.plist").is_empty() || atlas.pages.len() != 1);
            for frame in &atlas.frames {
                assert!(frame.page < atlas.pages.len() && frame.region.picture_to_page().is_finite());
                nine_patch(&page, &frame.region);
                let pictures = [&frame.region, &marionet_atlas::whole_pixel_region(frame)]
                    .map(|region| cut_out(&page, region, &limits));
                assert!(pictures.iter().flatten().all(|picture| picture.width() <= 128));
            }
        }
        assert!((20..1490).contains(&opened), "{opened} opened, so the mutations test little");
    }
}
