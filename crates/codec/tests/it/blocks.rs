//! The block decoders on random blocks, which reach every mode and every illegal pattern.
//!
//! The checksums are those of other decoders' pixels for the same bytes: Arm's `astcenc` for ASTC, Pillow for
//! DXT, and `texture2ddecoder` for the rest.

use marionet_core::Color;

use crate::files::{astc, crc32, ktx, noise, open, pkm};

const SIZE: [u32; 2] = [256, 128];

fn checksum(file: &[u8]) -> u32 {
    crc32(open(file).image().as_bytes())
}

#[test]
fn random_blocks_decode_as_in_other_decoders() {
    let blocks = noise(256 * 128, 1);
    for (name, gl_format, expected) in [
        ("ETC2 RGB", 0x9274, 0x1F65_1DA6),
        ("ETC2 RGB A1", 0x9276, 0x2316_AF38),
        ("ETC2 RGBA", 0x9278, 0xB15C_FAFD),
        ("PVRTC 4bpp", 0x8C02, 0xC630_BDCD),
        ("PVRTC 2bpp", 0x8C03, 0x766C_C6D1),
        ("DXT1", 0x83F0, 0x0C31_AC8C),
        ("DXT1", 0x83F1, 0xA268_9E27),
        ("DXT3", 0x83F2, 0x96FA_E760),
        ("DXT5", 0x83F3, 0x8CC7_58CC),
        ("ATC RGB", 0x8C92, 0xA59C_A774),
        ("ATC RGBA", 0x87EE, 0x7E8E_94A4),
        ("ASTC 4x4", 0x93B0, 0x43B9_3B8F),
        ("ASTC 6x5", 0x93B3, 0x2417_8C6A),
        ("ASTC 8x8", 0x93D7, 0x9B42_3FDE),
        ("ASTC 12x12", 0x93BD, 0xF6DC_03C2),
    ] {
        let file = ktx([0, 0, gl_format], SIZE, &[&blocks]);
        assert_eq!(open(&file).header().pixel_format(), name);
        assert_eq!(checksum(&file), expected, "{name}");
    }
    assert_eq!(checksum(&astc([6, 5], SIZE, &blocks)), 0x2417_8C6A);
    assert_eq!(checksum(&pkm("20", 3, [256, 128], &blocks)), 0xB15C_FAFD);
}

#[test]
fn an_astc_block_of_one_colour_fills_its_texels() {
    let block = [0xFC, 0xFD, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0xFF, 0, 10, 0, 20, 0, 30, 0, 40];
    assert_eq!(open(&astc([5, 5], [3, 2], &block)).image().pixels(), [Color::rgba(10, 20, 30, 40); 6]);
}

#[test]
fn etc1_halves_take_their_own_colour_and_table() {
    // Differential and stacked: red 16 then 15, tables 0 and 7. The texel at column 1, row 2 subtracts the larger step.
    let block = [16 << 3 | 7, 0, 0, 7 << 2 | 3, 0, 1 << 6, 0, 1 << 6];
    let image = open(&pkm("10", 0, [4, 4], &block)).into_image();
    assert_eq!(image.pixel(3, 1), Some(Color::rgb(134, 2, 2)));
    assert_eq!(image.pixel(0, 2), Some(Color::rgb(170, 47, 47)));
    assert_eq!(image.pixel(1, 2), Some(Color::BLACK));
}
