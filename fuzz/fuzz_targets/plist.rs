//! Atlas and animation plists, XML and binary, and DragonBones' XML.
#![no_main]

use marionet_fuzz::Syntax;

libfuzzer_sys::fuzz_target!(|data: &[u8]| -> libfuzzer_sys::Corpus {
    marionet_fuzz::atlas(data, Syntax::Plist)
});
