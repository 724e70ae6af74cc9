//! The metas and clips of a Cocos Creator project.
#![no_main]

libfuzzer_sys::fuzz_target!(|data: &[u8]| -> libfuzzer_sys::Corpus { marionet_fuzz::creator_project(data) });
