//! Marionet's SIMD software painter.
