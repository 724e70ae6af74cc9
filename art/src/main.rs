//! Turns the SVG sources beside this package into the pictures and atlases of the demo.

mod page;
mod source;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use marionet_atlas::{PackOptions, Packed, pack, write_plist, write_spine};
use marionet_core::{Error, Result, Turn};

use source::Picture;

/// A file's name and contents.
type Output = (String, Vec<u8>);

fn main() -> ExitCode {
    let art = Path::new(env!("CARGO_MANIFEST_DIR"));
    let folder = match &std::env::args().skip(1).collect::<Vec<_>>()[..] {
        [] => art.with_file_name("crates").join("marionet/demo"),
        [folder] if !folder.starts_with('-') => PathBuf::from(folder),
        _ => {
            eprintln!("usage: cargo xtask art [OUTPUT_FOLDER]");
            return ExitCode::from(2);
        }
    };
    match build(art).and_then(|outputs| write(&folder, &outputs)) {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}

/// Makes every file before any is written, so that a bad source changes nothing.
fn build(art: &Path) -> Result<Vec<Output>> {
    let backdrop = source::render(&art.join("backdrop.svg"))?;
    let mut outputs = vec![("backdrop.png".to_owned(), page::encode(&backdrop)?)];
    outputs.extend(spine_atlas("puppet", source::render_folder(&art.join("puppet"))?)?);
    for name in ["props", "stage"] {
        outputs.extend(plist_atlas(name, source::render_folder(&art.join(name))?)?);
    }
    Ok(outputs)
}

fn write(folder: &Path, outputs: &[Output]) -> Result<()> {
    for (name, bytes) in outputs {
        let path = folder.join(name);
        marionet_codec::write_atomically(&path, bytes)?;
        println!("{:>7} bytes  {}", bytes.len(), path.display());
    }
    Ok(())
}

fn spine_atlas(name: &str, pictures: Vec<Picture>) -> Result<[Output; 2]> {
    let mut options = PackOptions::default();
    options.premultiplied = true;
    options.turn = Turn::CounterClockwise;
    // The cape's mesh covers its picture's clear margin, and would show neighbours there if it were trimmed.
    options.trim = false;
    let packed = pack_one_page(name, &pictures, &options)?;
    Ok([
        (format!("{name}.atlas"), write_spine(&packed.atlas)?.into_bytes()),
        (format!("{name}.png"), page::encode(&packed.pages[0])?),
    ])
}

/// Frames are named `hat-top.png`, as is the custom, with the alias `hat-top`.
fn plist_atlas(name: &str, pictures: Vec<Picture>) -> Result<[Output; 2]> {
    let mut options = PackOptions::default();
    // Triangle edges are not anti-aliased, so an outline needs a clear texel beside it to fade into.
    options.trim_margin = 1;
    options.extrude = 1;
    // A plist's page is premultiplied when it is loaded.
    let pictures: Vec<Picture> = pictures.into_iter().map(Picture::unpremultiplied).collect();
    let mut packed = pack_one_page(name, &pictures, &options)?;
    for frame in &mut packed.atlas.frames {
        frame.aliases.push(frame.name.clone());
        frame.name.push_str(".png");
    }
    Ok([
        (format!("{name}.plist"), write_plist(&packed.atlas, 0)?.into_bytes()),
        (format!("{name}.png"), page::encode(&packed.pages[0])?),
    ])
}

fn pack_one_page(name: &str, pictures: &[Picture], options: &PackOptions) -> Result<Packed> {
    let named: Vec<_> = pictures.iter().map(|picture| (picture.name.as_str(), &picture.image)).collect();
    let mut packed = pack(&named, options).map_err(|error| error.in_file(name))?;
    let [page] = &mut packed.atlas.pages[..] else {
        return Err(Error::invalid_argument("the pictures must fit on exactly one page").in_file(name));
    };
    page.file = format!("{name}.png");
    Ok(packed)
}
