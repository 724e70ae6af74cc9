//! The configs, descriptions, packs, zips and settings of a Cocos Creator build.
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| -> libfuzzer_sys::Corpus { marionet_fuzz::creator_build(data) });
