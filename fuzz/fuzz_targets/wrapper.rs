//! gzip, CCZ and CCZp.
#![no_main]

use marionet_codec::FileFormat::*;

libfuzzer_sys::fuzz_target!(|data: &[u8]| -> libfuzzer_sys::Corpus {
    marionet_fuzz::texture(data, &[Gzip, Ccz])
});
