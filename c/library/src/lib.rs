//! Links the calls of `marionet-capi` into libraries. It is a crate apart so that Rust users of that one build none.

use marionet_capi as _;
