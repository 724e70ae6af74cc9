//! Spine atlases, in the old dialect, which the runtimes of every version read.

use marionet_core::{Error, Filter, Result};

use super::check_distinct;
use super::dialect::{old_entries, record, spelt_name};
use crate::{AtlasFile, AtlasFormat, AtlasFrame, AtlasPage};

/// All pages and their frames as a Spine atlas. Meshes, anchors and aliases have no place in one.
///
/// Runtimes of every version read it, except that `pma`, `scale` and a region's own keys need 4.0.
/// Fails if two frames share a name, or if a name could not be read back.
pub fn write_spine(atlas: &AtlasFile) -> Result<String> {
    check_distinct(atlas.frames.iter())?;
    let mut pages =
        atlas.pages.iter().map(|page| page_entries(page, atlas.format)).collect::<Result<Vec<String>>>()?;
    for frame in &atlas.frames {
        let no_page = || Error::invalid_argument(format!("there is no page {}", frame.page));
        *pages.get_mut(frame.page).ok_or_else(no_page)? += &region_entries(frame)?;
    }
    Ok(pages.concat())
}

fn page_entries(page: &AtlasPage, format: AtlasFormat) -> Result<String> {
    let (name, size) = (&page.file, page.size.unwrap_or_default());
    check_spine_name(name)?;
    if name.trim() != name {
        return Err(Error::invalid_argument(format!("the page name {name:?} starts or ends with a space")));
    }
    let filter = if page.sampling.filter == Filter::Nearest { "Nearest" } else { "Linear" };
    let repeat = ["none", "x", "y", "xy"]
        [usize::from(page.sampling.repeat_x) + 2 * usize::from(page.sampling.repeat_y)];
    let pma = page.premultiplied.or(page.claims_premultiplied.then_some(true));
    let pma = pma.map(|pma| format!("pma: {pma}\n")).unwrap_or_default();
    let is_scaled = format == AtlasFormat::Spine && page.scale != 1.0;
    let scale = if is_scaled { format!("scale: {}\n", page.scale) } else { String::new() };
    let (format, minify) =
        (page.memory_format.unwrap_or("RGBA8888"), page.filters.map_or(filter, |both| both[0]));
    Ok(format!(
        "\n{name}\nsize: {},{}\nformat: {format}\nfilter: {minify},{filter}\nrepeat: {repeat}\n{pma}{scale}",
        size.x, size.y
    ))
}

fn region_entries(frame: &AtlasFrame) -> Result<String> {
    check_spine_name(&frame.name)?;
    let own_keys = frame.values.iter().filter(|(key, _)| key != "pad");
    let mut entries = old_entries(frame);
    entries.extend(own_keys.map(|(key, values)| (key.as_str(), values.join(", "))));
    Ok(record(spelt_name(frame), "  ", entries))
}

/// Refuses a name that would not be read back as one name. Spaces round it are written, as Spine's packer does.
pub fn check_spine_name(name: &str) -> Result<()> {
    // Some readers end a line at the two Unicode separators, and drop a byte-order mark.
    let breaks = |character: char| character.is_control() || ":\u{2028}\u{2029}\u{FEFF}".contains(character);
    if name.trim().is_empty() || name.contains(breaks) {
        return Err(Error::invalid_argument(format!("a Spine atlas cannot hold the name {name:?}"))
            .with_help("a name must not be blank, or hold a colon or a control character"));
    }
    Ok(())
}
