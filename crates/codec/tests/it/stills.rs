//! Writing single pictures and whole files.

use std::fs;
use std::io::Write;

use marionet_codec::{AtomicFile, FileFormat, Save, StillFormat, downscale, sniff, write_atomically};
use marionet_core::{Canvas, Color, ErrorKind, Image};

use crate::files::*;

#[test]
fn lossless_formats_return_every_byte() {
    let noisy = Image::from_rgba(37, 21, noise(37 * 21 * 4, 5)).unwrap();
    let tiled = Image::from_fn(150, 70, |x, y| noisy.row(y % 9)[x as usize / 3 % 11]);
    let thin = [(1, 40), (40, 1), (2, 9)]
        .map(|(width, height)| Image::from_fn(width, height, |x, y| noisy.row(0)[(x + y) as usize % 3]));
    for image in [pattern(), noisy.clone(), tiled, Image::new(1, 1), Image::filled(300, 20, Color::WHITE)]
        .into_iter()
        .chain(thin)
    {
        for format in [StillFormat::Png, StillFormat::SmallPng, StillFormat::WebP] {
            assert!(open(&image.encode(format).unwrap()).into_image() == image, "{image:?} as {format:?}");
        }
    }
}

#[test]
fn a_jpeg_lies_over_its_background() {
    let format = StillFormat::jpeg(95, Color::rgb(0, 0, 200));
    let file = Image::filled(16, 16, Color::rgba(200, 0, 0, 128)).encode(format).unwrap();
    assert!(largest_difference(open(&file).image(), &Image::filled(16, 16, Color::rgb(100, 0, 100))) <= 2);
}

#[test]
fn a_canvas_is_saved_with_straight_alpha_in_the_format_of_its_name() {
    let folder = tempfile::tempdir().unwrap();
    let canvas = Canvas::from_painted(Image::filled(1, 1, Color::rgba(51, 0, 0, 51)), Color::TRANSPARENT);
    for (name, format) in [("new/folder/a.PNG", FileFormat::Png), ("a.webp", FileFormat::WebP)] {
        canvas.save(folder.path().join(name)).unwrap();
        let bytes = fs::read(folder.path().join(name)).unwrap();
        assert_eq!((sniff(&bytes), open(&bytes).image().as_bytes()), (Some(format), &[255, 0, 0, 51][..]));
    }
    assert_eq!(canvas.save(folder.path().join("a.txt")).unwrap_err().kind(), ErrorKind::InvalidArgument);
}

#[test]
fn a_size_that_the_format_cannot_hold_is_an_error() {
    assert_eq!(Image::new(0, 3).encode(StillFormat::Png).unwrap_err().kind(), ErrorKind::InvalidArgument);
    assert_eq!(
        Image::new(70_000, 1).encode(StillFormat::JPEG).unwrap_err().kind(),
        ErrorKind::InvalidArgument
    );
}

#[test]
fn an_abandoned_file_leaves_the_old_one_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("a.bin");
    write_atomically(&path, b"old").unwrap();
    let mut file = AtomicFile::create(&path).unwrap();
    file.write_all(&[0; 100_000]).unwrap();
    assert_eq!(fs::read(&path).unwrap(), b"old");
    drop(file);
    assert_eq!(fs::read_dir(folder.path()).unwrap().count(), 1);
    write_atomically(&path, b"new").unwrap();
    assert_eq!(fs::read(&path).unwrap(), b"new");
    assert_eq!(write_atomically(folder.path(), b"").unwrap_err().file(), folder.path().to_str());
}

#[cfg(unix)]
#[test]
fn a_link_is_written_through() {
    let folder = tempfile::tempdir().unwrap();
    let [real, link] = ["real", "link"].map(|name| folder.path().join(name));
    fs::write(&real, "old").unwrap();
    std::os::unix::fs::symlink(&real, &link).unwrap();
    write_atomically(&link, b"new").unwrap();
    assert!(link.is_symlink());
    assert_eq!(fs::read(real).unwrap(), b"new");
}

#[test]
fn downscaling_averages_without_darkening_edges() {
    let image =
        Image::from_fn(
            4,
            2,
            |x, y| if x + y == 0 || x >= 2 { Color::rgb(255, 0, 0) } else { Color::TRANSPARENT },
        );
    assert_eq!(
        downscale(&image, 2).unpremultiplied().pixels(),
        [Color::rgba(255, 0, 0, 64), Color::rgb(255, 0, 0)]
    );
}

#[cfg(unix)]
#[test]
fn a_written_file_has_ordinary_permissions_or_those_of_the_one_it_replaces() {
    use std::os::unix::fs::PermissionsExt;
    let folder = tempfile::tempdir().unwrap();
    let (ordinary, written) = (folder.path().join("a"), folder.path().join("b"));
    let mode = |path| fs::metadata(path).unwrap().permissions().mode() & 0o777;
    fs::write(&ordinary, "a").unwrap();
    write_atomically(&written, b"b").unwrap();
    assert_eq!(mode(&written), mode(&ordinary));
    fs::set_permissions(&written, PermissionsExt::from_mode(0o640)).unwrap();
    write_atomically(&written, b"c").unwrap();
    assert_eq!(mode(&written), 0o640);
}
