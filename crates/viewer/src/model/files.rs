//! Paths, which the viewer keeps absolute and with `/` between parts.

use std::path::Path;

use marionet::path;

pub(super) const ATLAS_ENDINGS: [&str; 3] = ["plist", "atlas", "atlas.txt"];

pub(crate) fn absolute(file: &Path) -> String {
    path::tidy(&std::path::absolute(file).unwrap_or_else(|_| file.into()).to_string_lossy())
}

/// The last part of a path, or the frame of `ATLAS#FRAME`.
pub(crate) fn short_name(key: &str) -> &str {
    key.rsplit(['/', '#']).next().unwrap_or(key)
}

/// The folder of a file or of `ATLAS#FRAME`, or the game's own folder for `GAME#ASSET`.
pub(super) fn folder_on_disk(key: &str) -> &str {
    let starts = std::iter::once(key).chain(key.match_indices('#').map(|(end, _)| &key[..end]));
    match starts.filter(|start| path::is_absolute(start)).find(|start| Path::new(start).exists()) {
        Some(game) if Path::new(game).is_dir() => game,
        found => path::folder(found.unwrap_or(key)),
    }
}

pub(super) fn has_ending(name: &str, endings: &[&str]) -> bool {
    let name = name.to_lowercase();
    endings.iter().any(|ending| name.strip_suffix(ending).is_some_and(|stem| stem.ends_with('.')))
}

/// The picture key as an outfit file in `folder` should write it. The frame of `ATLAS#FRAME` is left alone.
pub(super) fn relative_key(folder: &str, key: &str) -> String {
    let (from, to): (Vec<_>, Vec<_>) =
        (folder.trim_end_matches('/').split('/').collect(), key.split('/').collect());
    let shared = from.iter().zip(&to).take_while(|(one, other)| one == other).count();
    // No way leads from one drive to another, or to a name that is not a path.
    if shared == 0 { key.to_owned() } else { "../".repeat(from.len() - shared) + &to[shared..].join("/") }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_are_made_relative_where_there_is_a_way() {
        assert_eq!(relative_key("/art/outfits", "/art/hats.plist#a//b.png"), "../hats.plist#a//b.png");
        assert_eq!(relative_key("/", "/art/hat.png"), "art/hat.png");
        assert_eq!(relative_key("C:/art", "D:/hat.png"), "D:/hat.png");
        assert_eq!(relative_key("/art", "hat.png"), "hat.png");
    }
}
