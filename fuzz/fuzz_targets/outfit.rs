//! Outfit files, on the demo's puppet.
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| -> libfuzzer_sys::Corpus { marionet_fuzz::outfit(data) });
