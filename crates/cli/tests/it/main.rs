//! Tests from the outside, as a user would call.

mod render;
