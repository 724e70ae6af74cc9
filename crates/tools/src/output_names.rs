//! Turning the names in an atlas, which can be anything, into distinct paths inside one folder.

use std::collections::{HashMap, HashSet};
use std::path::Path;

/// File systems allow 255 bytes in a name, and some only about a thousand in a path.
const LONGEST_PART: usize = 230;
const LONGEST_PATH: usize = 700;

/// `name` as a relative path with `/` that cannot lead out of its folder. It may be empty.
pub(crate) fn relative(name: &str) -> String {
    let name = match name.as_bytes() {
        [letter, b':', b'/' | b'\\', ..] if letter.is_ascii_alphabetic() => &name[2..],
        _ => name,
    };
    let mut length = 0;
    let parts = name.rsplit(['/', '\\']).filter(|part| !matches!(*part, "" | "." | ".."));
    let mut parts: Vec<String> = parts
        .map(|part| legal(part, cfg!(windows)))
        .take_while(|part| {
            length += part.len() + 1;
            length <= LONGEST_PATH
        })
        .collect();
    parts.reverse();
    parts.join("/")
}

fn legal(part: &str, on_windows: bool) -> String {
    let is_illegal =
        |character: char| character.is_control() || (on_windows && "<>:\"|?*".contains(character));
    let mut part = part[..part.floor_char_boundary(LONGEST_PART)].replace(is_illegal, "_");
    if on_windows {
        let device = part.split('.').next().unwrap_or_default().trim_end().to_ascii_uppercase();
        let numbered = device.strip_suffix(|digit: char| digit.is_ascii_digit());
        if matches!(&*device, "CON" | "PRN" | "AUX" | "NUL") || matches!(numbered, Some("COM" | "LPT")) {
            part.insert(0, '_');
        }
        if part.ends_with(['.', ' ']) {
            part.push('_');
        }
    }
    part
}

/// The path that a frame asks for.
pub(crate) fn picture_path(name: &str) -> String {
    let path = relative(name);
    match path.to_ascii_lowercase().ends_with(".png") {
        true => path,
        false if path.is_empty() => "unnamed.png".to_owned(),
        false => path + ".png",
    }
}

/// Hands out paths so that no two files are the same, and no file is another's folder.
pub(crate) struct Names {
    ignores_case: bool,
    taken: HashSet<String>,
    folders: HashSet<String>,
    /// For each path that was asked for again, the last number that it was given.
    repeats: HashMap<String, usize>,
}

impl Names {
    pub(crate) fn new(ignores_case: bool) -> Self {
        Self { ignores_case, taken: HashSet::new(), folders: HashSet::new(), repeats: HashMap::new() }
    }

    fn key(&self, path: &str) -> String {
        if self.ignores_case { path.to_lowercase() } else { path.to_owned() }
    }

    pub(crate) fn reserve_folders_of(&mut self, path: &str) {
        for (end, _) in path.match_indices('/') {
            if self.take(&path[..end]) {
                self.folders.insert(self.key(&path[..end]));
            }
        }
    }

    /// Whether the path is free, and none of its folders is a file.
    pub(crate) fn is_free_file(&self, path: &str) -> bool {
        let mut folders = path.match_indices('/').map(|(end, _)| self.key(&path[..end]));
        !self.taken.contains(&self.key(path))
            && folders.all(|folder| self.folders.contains(&folder) || !self.taken.contains(&folder))
    }

    pub(crate) fn take_file(&mut self, path: &str) {
        self.reserve_folders_of(path);
        self.take(path);
    }

    /// Says whether the path was free.
    pub(crate) fn take(&mut self, path: &str) -> bool {
        self.taken.insert(self.key(path))
    }

    /// Takes `stem~2` with the extension, or the next such name that is free.
    pub(crate) fn take_numbered(
        &mut self,
        stem: &str,
        extension: &str,
        is_usable: impl Fn(&str) -> bool,
    ) -> String {
        loop {
            let number = self.repeats.entry(self.key(stem)).or_insert(1);
            *number += 1;
            let path = format!("{stem}~{number}{extension}");
            if self.take(&path) && is_usable(&path) {
                return path;
            }
        }
    }
}

/// Whether any two of the paths would be one file or folder in `folder` because of their letter case.
pub(crate) fn clash_by_case<'a>(folder: &Path, paths: impl Iterator<Item = &'a str>) -> bool {
    let mut spellings = HashMap::new();
    let with_folders = |path: &'a str| path.match_indices('/').map(|(end, _)| &path[..end]).chain([path]);
    paths.flat_map(with_folders).any(|path| *spellings.entry(path.to_lowercase()).or_insert(path) != path)
        && ignores_case(folder)
}

/// Any system can have either kind of disk, so this tries it. If it cannot, it takes the safer answer.
fn ignores_case(folder: &Path) -> bool {
    let name = format!(".marionet-case-{}", std::process::id());
    let probe = folder.join(&name);
    if std::fs::create_dir_all(folder).and_then(|()| std::fs::File::create_new(&probe)).is_err() {
        return true;
    }
    let ignores_case = folder.join(name.to_uppercase()).exists();
    // An empty hidden file that stays behind does no harm.
    let _ = std::fs::remove_file(probe);
    ignores_case
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_name_becomes_a_path_inside_the_folder() {
        for (name, path) in [
            ("ui/按钮 1.PNG", "ui/按钮 1.PNG"),
            ("a.b.gif", "a.b.gif.png"),
            ("../../up", "up.png"),
            ("/top//./a/../b.png", "top/a/b.png"),
            ("D:\\art work\\a.png", "art work/a.png"),
            ("tab\there\0", "tab_here_.png"),
            ("..", "unnamed.png"),
        ] {
            assert_eq!(picture_path(name), path);
        }
        assert!(picture_path(&"图".repeat(200)).len() < 250);
        assert!(picture_path(&"deep/".repeat(2000)).len() < 750);
    }

    #[test]
    fn windows_gets_no_name_that_it_forbids() {
        let parts = ["a:b?.png", "nul.png", "Com1", "dot.", "comet.png"].map(|part| legal(part, true));
        assert_eq!(parts, ["a_b_.png", "_nul.png", "_Com1", "dot._", "comet.png"]);
    }

    #[test]
    fn letter_case_tells_names_apart_only_where_the_disk_does() {
        for ignores_case in [false, true] {
            let mut names = Names::new(ignores_case);
            assert!(names.take("Hat.png"));
            assert_eq!(names.take("hat.png"), !ignores_case);
        }
    }
}
