//! Asset paths, which are text with `/` between parts on every system.
//!
//! These are the paths that [`Assets`](crate::Assets) takes and a [`Source`](crate::Source) is given.

/// Turns backslashes round and takes out `.`, empty parts and every `..` that follows a name.
pub fn tidy(path: &str) -> String {
    let root = &path[..path.len() - path.trim_start_matches(['/', '\\']).len()];
    let mut parts: Vec<&str> = Vec::new();
    for part in path.split(['/', '\\']) {
        match part {
            "" | "." => {}
            ".." if parts.last().is_some_and(|last| *last != "..") => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    // Two slashes at the start name a Windows share.
    "/".repeat(root.len().min(if cfg!(windows) { 2 } else { 1 })) + &parts.join("/")
}

/// `path` as seen from `folder`.
pub fn join(folder: &str, path: &str) -> String {
    if folder.is_empty() || is_absolute(path) { tidy(path) } else { tidy(&format!("{folder}/{path}")) }
}

/// `path` as seen from the folder that holds `file`.
pub fn beside(file: &str, path: &str) -> String {
    join(folder(file), path)
}

/// All but the last part of a tidy path.
pub fn folder(path: &str) -> &str {
    match path.rfind('/') {
        Some(0) => "/",
        Some(end) => &path[..end],
        None => "",
    }
}

/// The last part.
pub fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or_default()
}

/// Whether it starts at a root or a drive letter.
pub fn is_absolute(path: &str) -> bool {
    matches!(path.as_bytes(), [b'/' | b'\\', ..] | [b'a'..=b'z' | b'A'..=b'Z', b':', b'/' | b'\\', ..])
}

/// Whether it leads out of the folder that it starts from.
pub fn leaves_folder(path: &str) -> bool {
    is_absolute(path) || tidy(path).split('/').next() == Some("..")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn paths_are_joined_and_tidied() {
        assert_eq!(beside("art/hero/a.plist", "..\\sheets\\.\\a.png"), "art/sheets/a.png");
        assert_eq!(beside("a.plist", "../../a.png"), "../../a.png");
        assert_eq!(beside("/a.plist", "a.png"), "/a.png");
        assert_eq!(beside("art/a.plist", "/other//a.png"), "/other/a.png");
    }

    #[test]
    fn only_a_path_that_ends_up_outside_leaves_its_folder() {
        assert!(["../a", "a/../../b", "/a", "C:\\a", "..\\a"].iter().all(|path| leaves_folder(path)));
        assert!(!["a/../b", "..a", "a/b"].iter().any(|path| leaves_folder(path)));
    }
}
