//! Tests of skeletons, on small rigs of our own.

mod allocations;
mod files;
mod posing;
