//! Page area and packing time.

use std::fs;
use std::path::{Path, PathBuf};

use bench_harness::{Bench, Outcome, Random};
use marionet_atlas::{AtlasFile, PackOptions, Packed, cut_out, pack, write_plist, write_spine};
use marionet_codec::{DecodeOptions, Save, StillFormat, decode};
use marionet_core::{Color, Image, Limits};

use crate::peer::Peer;

/// The frames of one atlas as PNG files, in memory for us and on disk for the peer.
struct Set {
    name: String,
    files: Vec<(String, Vec<u8>)>,
    folder: PathBuf,
}

impl Drop for Set {
    fn drop(&mut self) {
        // It is in the system's temporary folder.
        let _ = fs::remove_dir_all(&self.folder);
    }
}

impl Set {
    fn new(name: String, number: usize, pngs: impl Iterator<Item = Vec<u8>>) -> Outcome<Self> {
        let folder = std::env::temp_dir().join(format!("marionet-bench-{}-{number}", std::process::id()));
        fs::create_dir_all(&folder)?;
        let files: Vec<_> = pngs.enumerate().map(|(at, png)| (format!("{at:05}.png"), png)).collect();
        files.iter().try_for_each(|(name, png)| fs::write(folder.join(name), png))?;
        Ok(Self { name, files, folder })
    }

    /// What the peer does too: PNG files to PNG pages and plists. Gives the area of the pages.
    fn pack(&self) -> Outcome<u64> {
        let decoded = |(_, png): &(String, Vec<u8>)| Ok(decode(png, &DecodeOptions::default())?.into_image());
        let images = self.files.iter().map(decoded).collect::<Outcome<Vec<Image>>>()?;
        let named: Vec<(&str, &Image)> = self.files.iter().map(|file| file.0.as_str()).zip(&images).collect();
        let mut options = PackOptions::default();
        // The two mean different things by padding.
        options.padding = 0;
        let packed = pack(&named, &options)?;
        for (at, page) in packed.pages.iter().enumerate() {
            std::hint::black_box((page.encode(StillFormat::Png)?, write_plist(&packed.atlas, at)?));
        }
        Ok(page_area(&packed))
    }
}

fn page_area(packed: &Packed) -> u64 {
    packed.pages.iter().map(|page| page.pixels().len() as u64).sum()
}

/// The frames of a one-page atlas as PNG files; `None` for any other file.
fn unpacked(path: &Path) -> Option<Vec<Vec<u8>>> {
    let limits = Limits::default();
    let atlas =
        AtlasFile::read(&fs::read(path).ok()?, &limits).ok().filter(|atlas| atlas.pages.len() == 1)?;
    let candidates = atlas.page_candidates(0, path.to_str()?);
    let bytes = candidates.iter().find_map(|name| fs::read(path.with_file_name(name)).ok())?;
    let page = decode(&bytes, &DecodeOptions::default()).ok()?.into_image();
    let png =
        |region| cut_out(&page, &region, &limits).and_then(|picture| picture.encode(StillFormat::Png)).ok();
    atlas.frames.iter().map(|frame| png(marionet_atlas::whole_pixel_region(frame))).collect()
}

fn sets(bench: &Bench) -> Outcome<Vec<Set>> {
    let list =
        |folder: PathBuf| fs::read_dir(folder).into_iter().flatten().flatten().map(|entry| entry.path());
    let mut paths: Vec<PathBuf> = match bench.corpus() {
        Some(corpus) => list(corpus.join("wild")).flat_map(list).collect(),
        None => list(bench.demo_dir()).collect(),
    };
    paths.sort();
    let atlases =
        paths.iter().filter_map(|path| Some((path.file_name()?.display().to_string(), unpacked(path)?)));
    atlases.enumerate().map(|(number, (name, pngs))| Set::new(name, number, pngs.into_iter())).collect()
}

pub fn beside_peer(bench: &Bench) -> Outcome {
    let mut peer = Peer::start()?;
    let sets = sets(bench)?;
    let pictures: usize = sets.iter().map(|set| set.files.len()).sum();
    let ours = sets.iter().map(Set::pack).collect::<Outcome<Vec<u64>>>()?;
    for packer in ["MaxRectsBin", "OptimalPacker"] {
        let case = bench.case("pack", &format!("area against {packer}"));
        let theirs = sets.iter().map(|set| peer.pack(packer, &set.folder)).collect::<Outcome<Vec<u64>>>()?;
        case.figure(
            100.0 * ours.iter().sum::<u64>() as f64 / theirs.iter().sum::<u64>() as f64,
            "% of the peer's",
        );
        for ((set, ours), theirs) in
            sets.iter().zip(&ours).zip(&theirs).filter(|((_, ours), theirs)| ours > theirs)
        {
            case.note(&format!("{}: {ours} pixels against {theirs}", set.name));
        }
    }
    bench.case("pack", &format!("{} atlases, {pictures} pictures", sets.len())).threaded().compare(
        "free-tex-packer-core",
        || sets.iter().map(Set::pack).collect::<Vec<_>>(),
        || sets.iter().map(|set| peer.pack("MaxRectsBin", &set.folder)).collect::<Vec<_>>(),
    );
    Ok(())
}

/// Pictures of 8 to 96 pixels a side, all different.
fn random_pictures(count: u32) -> Vec<(String, Image)> {
    let mut random = Random::new(5);
    let mut side = || random.range(8.0, 96.0) as u32;
    let color = |at: u32| Color::rgb(at as u8, (at >> 8) as u8, 200);
    (0..count).map(|at| (format!("part_{at}.png"), Image::filled(side(), side(), color(at)))).collect()
}

fn borrowed(pictures: &[(String, Image)]) -> Vec<(&str, &Image)> {
    pictures.iter().map(|(name, picture)| (name.as_str(), picture)).collect()
}

pub fn many(bench: &Bench) -> Outcome {
    for (count, side) in [(40, 2048), (5000, 2048), (5000, 4096)] {
        let pictures = random_pictures(count);
        let mut options = PackOptions::default();
        (options.max_size, options.padding) = (glam::UVec2::splat(side), 0);
        let case = bench.case("pack-many", &format!("{count} pictures, pages up to {side}"));
        let filled: usize = pictures.iter().map(|(_, picture)| picture.pixels().len()).sum();
        let named = borrowed(&pictures);
        case.figure(100.0 * filled as f64 / page_area(&pack(&named, &options)?) as f64, "% filled");
        case.figure(case.time(|| pack(&named, &options)), "ms");
    }
    Ok(())
}

pub fn read_back(bench: &Bench) -> Outcome {
    let mut atlas = pack(&borrowed(&random_pictures(1000)), &PackOptions::default())?.atlas;
    atlas.pages[0].file = "sheet.png".to_owned();
    for (format, text) in [("plist", write_plist(&atlas, 0)?), ("Spine atlas", write_spine(&atlas)?)] {
        let read = || AtlasFile::read(text.as_bytes(), &Limits::default());
        let case = bench.case("read-atlas", &format!("{format}, {} frames", read()?.frames.len()));
        case.figure(case.time(read), "ms");
    }
    Ok(())
}
