//! What a file's name suggests. Content has the last word; names only say what is worth opening.

/// How the names of picture files end, longer endings before the shorter ones that they end in.
pub const PICTURE_EXTENSIONS: [&str; 19] = [
    ".png", ".pvr.ccz", ".pvr.gz", ".pvr", ".webp", ".jpg", ".jpeg", ".pkm", ".ktx", ".astc", ".ccz",
    ".ktx2", ".dds", ".tga", ".bmp", ".tif", ".tiff", ".gif", ".apng",
];

/// Those that packers write pages as, most likely first.
pub const PAGE_EXTENSIONS: &[&str] = PICTURE_EXTENSIONS.split_at(11).0;

/// Whether a file's name ends as those of images and GPU textures do, in any letter case.
pub fn is_picture_name(name: &str) -> bool {
    strip_ending(name, &PICTURE_EXTENSIONS).is_some()
}

/// `name` without the first of `endings` that it ends in, in any letter case.
pub fn strip_ending<'a>(name: &'a str, endings: &[&str]) -> Option<&'a str> {
    endings.iter().find_map(|ending| {
        let (stem, end) = name.split_at_checked(name.len().checked_sub(ending.len())?)?;
        end.eq_ignore_ascii_case(ending).then_some(stem)
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_whole_ending_goes_in_any_letter_case() {
        assert_eq!(strip_ending("ui/图.v2.PVR.ccz", &PICTURE_EXTENSIONS), Some("ui/图.v2"));
        assert!(is_picture_name("a.KTX2") && !is_picture_name("图png") && !is_picture_name("a.png.meta"));
    }
}
