//! Angles.

/// Reduces degrees into `[-180, 180)`.
pub(crate) fn wrap_low(degrees: f32) -> f32 {
    degrees - 360.0 * (degrees / 360.0 + 0.5).floor()
}
