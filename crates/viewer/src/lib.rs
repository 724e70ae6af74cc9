//! The window behind `marionet view`.
