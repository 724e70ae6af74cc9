//! Ordinary image files.
#![no_main]

use marionet_codec::FileFormat::*;

libfuzzer_sys::fuzz_target!(|data: &[u8]| -> libfuzzer_sys::Corpus {
    marionet_fuzz::texture(data, &[Png, Jpeg, WebP, Gif, Bmp, Tga, Tiff])
});
