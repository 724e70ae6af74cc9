//! Alpha that is stored apart from colour: below it in the same picture, or in a mask beside it.
//!
//! No file says so itself. It is told from sizes, names and pixels, and where those leave doubt the picture
//! stays as it is.

mod evidence;
mod joining;

use std::str::FromStr;

use marionet_core::{Error, Result};

pub use self::evidence::{PageLayout, Verdict};

/// Where to find the alpha of pictures that have none of their own.
///
/// ```
/// # use marionet_codec::SeparateAlpha;
/// assert_eq!("below".parse(), Ok(SeparateAlpha::Below));
/// assert_eq!("suffix:_a".parse(), Ok(SeparateAlpha::Suffix("_a".into())));
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum SeparateAlpha {
    /// Wherever the files show it to be. Where they leave doubt there is a warning, and it is not used.
    #[default]
    Auto,
    /// Nowhere. Each file is the whole picture.
    None,
    /// In the lower half of each opaque page or texture, as Cocos Creator builds ETC1 and PVRTC.
    Below,
    /// In a mask whose name has this added before or after the extension. `_a` finds `hero_a.png` for `hero.png`.
    Suffix(String),
}

impl FromStr for SeparateAlpha {
    type Err = Error;

    /// Reads `auto`, `none`, `below` or `suffix:TEXT`.
    fn from_str(text: &str) -> Result<Self> {
        match (text, text.strip_prefix("suffix:")) {
            ("auto", _) => Ok(Self::Auto),
            ("none", _) => Ok(Self::None),
            ("below", _) => Ok(Self::Below),
            (_, Some(suffix)) if !suffix.is_empty() && !suffix.contains(['/', '\\']) => {
                Ok(Self::Suffix(suffix.into()))
            }
            _ => Err(Error::invalid_argument(format!("{text:?} does not say where alpha is stored"))
                .with_help("write auto, none, below, or the end of the masks' names as in suffix:_alpha")),
        }
    }
}
