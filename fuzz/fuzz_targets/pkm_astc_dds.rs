//! The containers that are a short header and blocks, and Creator's lists of them.
#![no_main]

use marionet_codec::FileFormat::*;

libfuzzer_sys::fuzz_target!(|data: &[u8]| -> libfuzzer_sys::Corpus {
    marionet_fuzz::texture(data, &[Pkm, Astc, Dds, Cmip])
});
