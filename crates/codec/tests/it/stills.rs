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
fn a_large_png_returns_every_byte_whatever_repeats_in_it() {
    let noisy = Image::from_rgba(300, 130, noise(300 * 130 * 4, 5)).unwrap();
    let speck = |x: u32, y: u32| noisy.row(y % 130)[x as usize % 300];
    let specked =
        |width, height, one_in: u8| {
            Image::from_fn(width, height, |x, y| {
                if speck(x, y).r % one_in == 0 { speck(x, y) } else { speck(0, y / 5) }
            })
        };
    let narrow = [1, 3, 4, 5, 8, 17].map(|width| specked(width, 4100 / width + 1, 9));
    let wide = [(64, 2), (65, 30), (66, 200), (323, 255), (4099, 255)]
        .map(|(width, one_in)| specked(width, 66, one_in));
    // Row `y` ends in a run of `y` groups of four pixels, so runs have every length.
    let runs =
        Image::from_fn(1040, 260, |x, y| if x + 4 * y == 1039 { speck(x, y) } else { Color::TRANSPARENT });
    for image in narrow.into_iter().chain(wide).chain([runs, Image::new(64, 64), noisy.clone()]) {
        let file = image.encode(StillFormat::Png).unwrap();
        assert!(open(&file).into_image() == image, "{image:?}");
        let chunks = file[8..].windows(4).enumerate().filter(|(_, tag)| tag == b"IDAT");
        let stream = chunks.flat_map(|(at, _)| {
            &file[at + 12..][..u32::from_be_bytes(file[at + 4..at + 8].try_into().unwrap()) as usize]
        });
        // Unlike the decoder, this looks at the checksum.
        let stream: Vec<u8> = stream.copied().collect();
        let length =
            std::io::copy(&mut flate2::read::ZlibDecoder::new(&stream[..]), &mut std::io::sink()).unwrap();
        assert_eq!(length as u32, (4 * image.width() + 1) * image.height());
    }
}

#[test]
fn a_large_canvas_is_saved_as_its_image_is() {
    let pixels =
        Image::from_fn(257, 256, |x, y| Color::rgba(x as u8, (x * y / 256) as u8, (x / 2) as u8, y as u8));
    for background in [Color::TRANSPARENT, Color::BLACK] {
        let canvas = Canvas::from_painted(pixels.clone(), background);
        assert!(open(&canvas.encode(StillFormat::Png).unwrap()).into_image() == canvas.to_image());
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
