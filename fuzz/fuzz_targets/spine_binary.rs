//! Spine binary exports.
#![no_main]

use marionet_fuzz::Syntax;

libfuzzer_sys::fuzz_target!(|data: &[u8]| -> libfuzzer_sys::Corpus {
    marionet_fuzz::skeleton(data, Syntax::Other)
});
