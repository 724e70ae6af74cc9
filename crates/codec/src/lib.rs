//! Image and GPU texture files for Marionet.
