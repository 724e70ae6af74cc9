//! How games name the mask that holds a picture's alpha.

use marionet_core::file_name::{PICTURE_EXTENSIONS, strip_ending};

/// Asked for by name where a folder cannot be listed.
pub(crate) const USUAL_SUFFIXES: [&str; 2] = ["_alpha", "[alpha]"];

/// What a file's name says about it, surest first.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Hint {
    Alpha,
    /// `_a` may be the first of a series, and `_mask` may say where to tint.
    Vague,
}

/// The stem and the picture extension, if there is one.
pub(crate) fn split(name: &str) -> (&str, &str) {
    name.split_at(strip_ending(name, &PICTURE_EXTENSIONS).unwrap_or(name).len())
}

/// What the names of a picture and its mask both start with. `hero_rgb.png` goes with `hero_a.png`.
pub(crate) fn shared_start(picture: &str) -> &str {
    let stem = split(picture).0;
    strip_ending(stem, &["_rgb", "-rgb", "_color"]).unwrap_or(stem)
}

/// What `other` adds to the name `picture`, in each way that it can be read. Its own extension is left out.
pub(crate) fn endings<'a>(picture: &'a str, other: &'a str) -> impl Iterator<Item = &'a str> {
    let starts = [picture, split(picture).0, shared_start(picture)];
    let is_picture = move |start: &&str| *start == picture || !split(other).1.is_empty();
    starts.into_iter().filter(is_picture).filter_map(|start| split(other).0.strip_prefix(start))
}

/// What an ending in lower case suggests.
pub(crate) fn hint(ending: &str) -> Option<Hint> {
    let word = ending.trim_matches([' ', '_', '-', '.', '@', '#', '!', '+', '[', ']', '(', ')']);
    match word {
        "alpha" | "alphamask" | "alpha_mask" | "alpha-mask" | "alpha8" => Some(Hint::Alpha),
        "a" if word != ending => Some(Hint::Vague),
        "mask" | "a8" | "opacity" | "trans" => Some(Hint::Vague),
        _ => None,
    }
}

/// The path with `suffix` before its extension, and after it.
pub(crate) fn with_suffix(path: &str, suffix: &str) -> [String; 2] {
    let (stem, extension) = split(path);
    [format!("{stem}{suffix}{extension}"), format!("{path}{suffix}")]
}

/// Whether an ending in lower case is the suffix that the user gave.
pub(crate) fn is_suffix(ending: &str, suffix: &str) -> bool {
    ending == split(suffix).0.to_lowercase()
}

/// Whether the file is itself named as a mask.
pub(crate) fn has_suffix(path: &str, suffix: &str) -> bool {
    strip_ending(split(path).0, &[split(suffix).0]).is_some()
}

/// The suffix with which a user would name `mask`.
pub(crate) fn suffix_of(picture: &str, mask: &str) -> String {
    endings(&picture.to_lowercase(), &mask.to_lowercase()).next().unwrap_or_default().to_owned()
}
