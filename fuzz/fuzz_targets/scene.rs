//! Scene files, over the demo's assets.
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| -> libfuzzer_sys::Corpus { marionet_fuzz::scene(data) });
