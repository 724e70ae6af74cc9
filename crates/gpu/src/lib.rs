//! Marionet's wgpu painter.
