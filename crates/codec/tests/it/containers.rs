//! Headers, levels and uncompressed layouts of the GPU containers.

use marionet_codec::{DecodeOptions, FileFormat, read_header, sniff};
use marionet_core::{BlockFormat, Color, ErrorKind};

use crate::files::*;

#[test]
fn every_uncompressed_pvr_layout_is_read_in_both_versions() {
    let layouts: [(_, _, &[u8], _); 9] = [
        (0x10, b"rgba\x04\x04\x04\x04", &[0x34, 0x12], [17, 34, 51, 68]),
        (0x11, b"rgba\x05\x05\x05\x01", &[0b0000_0111, 0b1111_1100], [255, 132, 25, 255]),
        (0x12, b"rgba\x08\x08\x08\x08", &[1, 2, 3, 4], [1, 2, 3, 4]),
        (0x13, b"rgb\0\x05\x06\x05\0", &[0b0001_1111, 0b0001_1100], [25, 130, 255, 255]),
        (0x15, b"rgb\0\x08\x08\x08\0", &[1, 2, 3], [1, 2, 3, 255]),
        (0x16, b"l\0\0\0\x08\0\0\0", &[9], [9, 9, 9, 255]),
        (0x17, b"la\0\0\x08\x08\0\0", &[9, 7], [9, 9, 9, 7]),
        (0x1A, b"bgra\x08\x08\x08\x08", &[1, 2, 3, 4], [3, 2, 1, 4]),
        (0x1B, b"a\0\0\0\x08\0\0\0", &[9], [0, 0, 0, 9]),
    ];
    for (old, new, pixel, expected) in layouts {
        let data = pixel.repeat(6);
        for file in [pvr2(old, [3, 2], &data), pvr3(u64::from_le_bytes(*new), 0, [3, 2], 1, &data)] {
            assert_eq!(open(&file).image().pixels(), [expected.into(); 6], "{old:#x}");
        }
    }
}

#[test]
fn mipmaps_halve_down_to_one_texel_and_no_further() {
    let data = [[1; 10].as_slice(), &[2; 2], &[3], &[4]].concat();
    let grey = u64::from_le_bytes(*b"l\0\0\0\x08\0\0\0");
    for file in [pvr2(0x16, [5, 2], &data), pvr3(grey, 0, [5, 2], 9, &data)] {
        let file = open(&file);
        let levels: Vec<_> =
            file.mipmaps().iter().map(|level| (level.width(), level.height(), level.pixels()[0].r)).collect();
        assert_eq!(levels, [(2, 1, 2), (1, 1, 3)]);
        assert_eq!(file.header().levels(), 3);
    }
}

#[test]
fn etc1_is_the_same_in_every_container_and_keeps_its_blocks() {
    let blocks = [flat_etc1([1, 2, 3]), flat_etc1([4, 5, 6])].concat();
    for file in [
        pkm("10", 0, [5, 3], &blocks),
        ktx([0, 0, GL_ETC1], [5, 3], &[&blocks]),
        pvr3(6, 0, [5, 3], 1, &blocks),
    ] {
        let file = open(&file);
        assert_eq!(file.image().pixel(3, 2), Some(Color::rgb(19, 36, 53)));
        assert_eq!(file.image().pixel(4, 0), Some(Color::rgb(70, 87, 104)));
        assert_eq!(
            file.blocks().map(|kept| (kept.format, &kept.levels[0])),
            Some((BlockFormat::Etc1, &blocks))
        );
        assert!(file.takes_alpha_companion());
    }
}

#[test]
fn small_pvrtc_levels_still_take_four_blocks() {
    let file = open(&pvr3(3, 0, [8, 8], 4, &[0xFF; 4 * 32]));
    assert_eq!(file.mipmaps()[2].pixels(), [Color::WHITE]);
    assert!(refusal(&pvr3(3, 0, [12, 8], 1, &[0; 48])).message().contains("powers of two"));
}

#[test]
fn ktx_rows_are_padded_to_four_bytes() {
    let file = open(&ktx([0x1401, 0x1907, 0x8051], [1, 2], &[&[1, 2, 3, 0, 4, 5, 6, 0], &[7, 8, 9, 0]]));
    assert_eq!(file.image().pixels(), [Color::rgb(1, 2, 3), Color::rgb(4, 5, 6)]);
    assert_eq!(file.mipmaps()[0].pixels(), [Color::rgb(7, 8, 9)]);
}

#[test]
fn ktx2_says_whether_it_is_premultiplied_and_refuses_basis() {
    let file = open(&ktx2(37, [1, 1], true, &[1, 2, 3, 4]));
    assert_eq!((file.header().premultiplied(), file.image().as_bytes()), (Some(true), &[1, 2, 3, 4][..]));
    assert_eq!(open(&ktx2(166, [6, 6], false, &[0; 16])).header().description(), "KTX 2 ASTC 6x6");
    assert!(refusal(&ktx2(0, [4, 4], false, &[0; 16])).message().contains("Basis"));
}

#[test]
fn dds_has_levels_of_blocks() {
    let red = [0, 0xF8, 0, 0, 0, 0, 0, 0];
    let file = open(&dds(b"DXT1", [4, 4], 3, &red.repeat(3)));
    assert_eq!(file.mipmaps()[1].pixels(), [Color::rgb(255, 0, 0)]);
    assert_eq!(file.blocks().unwrap().format, BlockFormat::Bc1);
}

#[test]
fn the_header_alone_tells_format_and_size() {
    let file = ccz(&pvr3(RGBA8888, 2, [2, 1], 1, &[0; 8]));
    assert_eq!(sniff(&file), Some(FileFormat::Ccz));
    let header = read_header(&file, &DecodeOptions::default()).unwrap();
    assert_eq!(header.description(), "PVR v3 RGBA8888 in CCZ");
    assert_eq!((header.size().to_array(), header.premultiplied()), ([2, 1], Some(true)));
}

#[test]
fn an_unknown_pixel_format_is_named() {
    let error = refusal(&pvr2(0x47, [1, 1], &[0; 4]));
    assert_eq!(
        (error.kind(), error.message()),
        (ErrorKind::Unsupported, "pixel format 0x47 of PVR v2 is not supported")
    );
}

#[test]
fn creators_mipmaps_are_read_for_as_long_as_each_is_half_the_last() {
    let level = |side: u16, grey| pkm("10", 0, [side; 2], &flat_etc1([grey; 3]).repeat(4));
    let file = open(&cmip(&[level(8, 1), level(4, 2), level(2, 3), level(2, 4)]));
    assert_eq!((file.header().description().as_str(), file.header().levels()), ("CMIP ETC1", 3));
    let levels = [file.image(), &file.mipmaps()[0], &file.mipmaps()[1]];
    assert_eq!(levels.map(|level| (level.width(), level.pixels()[0].r)), [(8, 19), (4, 36), (2, 53)]);
    assert_eq!(file.blocks().unwrap().levels[1], flat_etc1([2; 3]));
    for inner in [astc([4, 4], [4, 4], &noise(16, 1)), pvr3(2, 0, [8, 8], 1, &noise(32, 1))] {
        assert_eq!(open(&gzip(&cmip(std::slice::from_ref(&inner)))).image(), open(&inner).image());
    }
    assert_eq!(refusal(&cmip(&[])).message(), "the CMIP has no levels");
    assert!(refusal(&cmip(&[cmip(&[level(4, 1)])])).message().starts_with("level 0 of the CMIP is not"));
}
