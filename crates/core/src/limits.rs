//! Bounds on what a file may ask for.

use crate::{Error, ErrorKind, Remedy, Result};

/// How much a file or a request may ask for. Each is checked before memory is reserved.
///
/// The defaults lie well above real use. A service that takes uploads should lower them.
///
/// ```
/// # use marionet_core::Limits;
/// let mut limits = Limits::default();
/// limits.texture_side = 4096;
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Limits {
    /// Width or height of an image, in pixels. Default 16,384.
    pub texture_side: u32,
    /// Pixels in one image. Default 2²⁷, which takes 512 MiB.
    pub texture_pixels: u64,
    /// Width or height of a canvas, in pixels. Default 16,384.
    pub canvas_side: u32,
    /// Pixels in one canvas. Default 2²⁷.
    pub canvas_pixels: u64,
    /// Bytes in one file, as stored and once unpacked. Default 512 MiB.
    pub unpacked_bytes: u64,
    /// Things in one list of a file: frames, nodes, bones, keys, vertices. Default 4,000,000.
    pub count: usize,
    /// Levels of nesting in a plist or JSON file. Default 256.
    pub nesting: usize,
    /// Seconds that are exported, or stepped through to reach a time. Default 3,600.
    pub animation_seconds: f64,
    /// Bytes of all that one load, scene or export holds. Default 4 GiB.
    ///
    /// It bounds their work too, to one step of a few nanoseconds for each byte.
    pub memory_bytes: u64,
}

impl Default for Limits {
    fn default() -> Self {
        Self {
            texture_side: 16_384,
            texture_pixels: 1 << 27,
            canvas_side: 16_384,
            canvas_pixels: 1 << 27,
            unpacked_bytes: 512 << 20,
            count: 4_000_000,
            nesting: 256,
            animation_seconds: 3600.0,
            memory_bytes: 4 << 30,
        }
    }
}

/// For code of your own that reads or downloads. Each error is [`ErrorKind::LimitExceeded`] and names the limit.
impl Limits {
    /// Refuses an image of this size if it is too large.
    pub fn check_texture(&self, width: u32, height: u32) -> Result<()> {
        check_area("texture", [width, height], self.texture_side, self.texture_pixels)
    }

    /// Refuses a canvas of this size if it is too large.
    pub fn check_canvas(&self, width: u32, height: u32) -> Result<()> {
        check_area("canvas", [width, height], self.canvas_side, self.canvas_pixels)
    }

    /// Refuses a file of this many bytes if it is too large.
    #[inline]
    pub fn check_bytes(&self, bytes: u64) -> Result<()> {
        if bytes > self.unpacked_bytes {
            return Err(exceeded(&format!("{bytes} bytes"), "unpacked_bytes", &self.unpacked_bytes));
        }
        Ok(())
    }

    /// Refuses a list that is too long. `what` is a plural, such as "bones".
    #[inline]
    pub fn check_count(&self, what: &str, count: usize) -> Result<()> {
        if count > self.count {
            return Err(exceeded(&format!("{count} {what}"), "count", &self.count));
        }
        Ok(())
    }

    /// Refuses values that are nested too deep.
    pub fn check_nesting(&self, depth: usize) -> Result<()> {
        if depth > self.nesting {
            return Err(exceeded(&format!("nesting {depth} deep"), "nesting", &self.nesting));
        }
        Ok(())
    }

    /// Refuses a time that is too long to step through or export.
    pub fn check_seconds(&self, seconds: f64) -> Result<()> {
        if seconds.is_nan() || seconds > self.animation_seconds {
            return Err(exceeded(
                &format!("{seconds} seconds"),
                "animation_seconds",
                &self.animation_seconds,
            ));
        }
        Ok(())
    }
}

fn check_area(what: &str, [width, height]: [u32; 2], side: u32, pixels: u64) -> Result<()> {
    let asked = || format!("a {what} of {width}×{height}");
    if width.max(height) > side {
        return Err(exceeded(&asked(), &format!("{what}_side"), &side));
    }
    if u64::from(width) * u64::from(height) > pixels {
        return Err(exceeded(&asked(), &format!("{what}_pixels"), &pixels));
    }
    Ok(())
}

#[cold]
fn exceeded(asked: &str, name: &str, most: &dyn std::fmt::Display) -> Error {
    Error::new(ErrorKind::LimitExceeded, format!("{asked} is over the limit `{name}` of {most}"))
        .with_remedy(Remedy::RaiseLimit)
}
