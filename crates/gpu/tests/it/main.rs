//! The GPU painter on a real adapter, beside the CPU painter.

mod characters;
mod embedding;
mod faults;
mod materials;
mod pictures;
mod support;
mod textures;
mod uploads;
