//! Textures that say which way their rows and columns run.

use marionet_codec::TextureFile;

use crate::files::*;

const GREY: u64 = u64::from_le_bytes(*b"l\0\0\0\x08\0\0\0");

fn greys(file: &TextureFile) -> Vec<u8> {
    let levels = std::iter::once(file.image()).chain(file.mipmaps());
    levels.flat_map(|level| level.pixels()).map(|pixel| pixel.r).collect()
}

/// The orientation comes second, after an entry of another kind.
fn pvr3_running(reversed: [u8; 3], file: &[u8]) -> Vec<u8> {
    let metadata = [b"mine", &words(&[3, 1])[..], b"xPVR\x03", &words(&[3, 3]), &reversed].concat();
    [&file[..48], &words(&[metadata.len() as u32]), &metadata, &file[55..]].concat()
}

fn key_values(orientation: &str) -> Vec<u8> {
    let entry = |text: &str| {
        let padding = vec![0; text.len().next_multiple_of(4) - text.len()];
        [&words(&[text.len() as u32]), text.as_bytes(), &padding].concat()
    };
    [entry("KTXwriter\0lu\0"), entry(orientation)].concat()
}

fn ktx_running(orientation: &str, file: &[u8]) -> Vec<u8> {
    let entries = key_values(orientation);
    [&file[..60], &words(&[entries.len() as u32]), &entries, &file[68..]].concat()
}

#[test]
fn every_level_of_a_pvr_is_turned_upright() {
    let levels = b"abcdefghijk";
    let file = pvr3(GREY, 0, [2, 4], 3, levels);
    for (reversed, upright) in [
        ([0, 0, 1], levels),
        ([0, 1, 0], b"ghefcdabjik"),
        ([1, 0, 0], b"badcfehgijk"),
        ([1, 2, 0], b"hgfedcbajik"),
    ] {
        assert_eq!(greys(&open(&pvr3_running(reversed, &file))), upright, "{reversed:?}");
    }
    assert_eq!(greys(&open(&pvr2(0x1_0016, [2, 4], levels))), b"ghefcdabjik");
}

#[test]
fn a_ktx_is_turned_upright() {
    let file = ktx([0x1401, 0x1909, 0], [4, 2], &[b"abcdefgh"]);
    for (orientation, upright) in [
        ("KTXorientation\0S=r,T=d\0", b"abcdefgh"),
        ("KTXorientation\0S=r,T=u,R=i\0", b"efghabcd"),
        ("KTXOrientation\0S=l,T=d", b"dcbahgfe"),
    ] {
        assert_eq!(greys(&open(&ktx_running(orientation, &file))), upright, "{orientation}");
    }
    for (directions, upright) in [("rd", b"abcd"), ("ru", b"cdab"), ("lu", b"dcba")] {
        let mut file = ktx2(23, [2, 2], false, b"aaabbbcccddd");
        let entries = key_values(&format!("KTXorientation\0{directions}\0"));
        let place = words(&[file.len() as u32, entries.len() as u32]);
        file[56..64].copy_from_slice(&place);
        assert_eq!(greys(&open(&[file, entries].concat())), upright, "{directions}");
    }
}

#[test]
fn a_gpu_never_gets_blocks_that_lie_the_other_way_up() {
    let file = ktx([0, 0, GL_ETC1], [4, 8], &[&[flat_etc1([1; 3]), flat_etc1([2; 3])].concat()]);
    assert!(open(&ktx_running("KTXorientation\0S=r,T=d\0", &file)).blocks().is_some());
    let flipped = open(&ktx_running("KTXorientation\0S=r,T=u\0", &file));
    assert_eq!((greys(&flipped)[0], flipped.blocks()), (36, None));
}
