//! Tests of skeletons, on small rigs of our own.

mod files;
mod posing;
