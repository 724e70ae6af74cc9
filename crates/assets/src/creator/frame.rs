//! A sprite frame's geometry, from a `.meta` or from a build.

use glam::Vec2;
use marionet_core::{Error, Limits, Region, RegionMesh, Result, Turn};
use serde_json::Value as Json;

use super::document::{flag, integer, items, number};

fn pair([x, y]: [&Json; 2]) -> Option<Vec2> {
    Some(Vec2::new(number(x)? as f32, number(y)? as f32))
}

/// What both spellings say. `offset` runs between the centres of the two pictures, with y up.
struct Stated<'a> {
    origin: Option<Vec2>,
    size: Option<Vec2>,
    source_size: Option<Vec2>,
    offset: Option<Vec2>,
    pivot: Option<Vec2>,
    /// Left, top, right and bottom, inwards from the trimmed rectangle.
    borders: [&'a Json; 4],
    /// With `rotated`, `meshType` and `vertices`.
    rest: &'a Json,
}

pub(super) fn of_meta(settings: &Json, limits: &Limits) -> Result<Region> {
    let get = |x: &str, y: &str| pair([&settings[x], &settings[y]]);
    let stated = Stated {
        origin: get("trimX", "trimY"),
        size: get("width", "height"),
        source_size: get("rawWidth", "rawHeight"),
        offset: get("offsetX", "offsetY"),
        pivot: get("pivotX", "pivotY"),
        borders: ["borderLeft", "borderTop", "borderRight", "borderBottom"].map(|key| &settings[key]),
        rest: settings,
    };
    stated.region(limits)
}

pub(super) fn of_content(content: &Json, limits: &Limits) -> Result<Region> {
    // 2.x has lists where 3.x has objects.
    let get = |key: &str, first: usize, [x, y]: [&str; 2]| {
        pair([&content[key][first], &content[key][first + 1]]).or(pair([&content[key][x], &content[key][y]]))
    };
    let stated = Stated {
        origin: get("rect", 0, ["x", "y"]),
        size: get("rect", 2, ["width", "height"]),
        source_size: get("originalSize", 0, ["width", "height"]),
        offset: get("offset", 0, ["x", "y"]),
        pivot: get("pivot", 0, ["x", "y"]),
        borders: [0, 1, 2, 3].map(|side| &content["capInsets"][side]),
        rest: content,
    };
    stated.region(limits)
}

impl Stated<'_> {
    fn region(self, limits: &Limits) -> Result<Region> {
        let (origin, size) =
            self.origin.zip(self.size).ok_or_else(|| Error::malformed("it has no rectangle"))?;
        if size.min_element() < 0.0 {
            return Err(Error::malformed("its size is below zero"));
        }
        let whole = self.source_size.filter(|whole| whole.min_element() > 0.0).unwrap_or(size);
        let canvas = whole.max(size).as_uvec2();
        limits.check_texture(canvas.x, canvas.y)?;
        let trim = (whole - size) / 2.0 + self.offset.unwrap_or_default() * Vec2::new(1.0, -1.0);
        let turn = if flag(&self.rest["rotated"]) { Turn::Clockwise } else { Turn::None };
        let mut region = Region::new(origin.x, origin.y, size.x, size.y).turned(turn).trimmed(trim, whole);

        // The top left margins, and the bottom right ones.
        let (near, far) = (trim, whole - size - trim);
        let pivot = self.pivot.filter(|pivot| *pivot != Vec2::splat(0.5));
        region.anchor = pivot.map(|pivot| (Vec2::new(near.x, far.y) + pivot * size) / whole.max(Vec2::ONE));
        let [left, top, right, bottom] = self.borders.map(|border| number(border).unwrap_or(0.0) as f32);
        region.borders = ([left, top, right, bottom] != [0.0; 4]).then_some([
            near.x + left,
            near.y + top,
            far.x + right,
            far.y + bottom,
        ]);
        region.mesh = mesh(self.rest, &region)?.map(Into::into);
        marionet_atlas::check_region(&region).map(|()| region)
    }
}

fn mesh(settings: &Json, region: &Region) -> Result<Option<RegionMesh>> {
    let vertices = &settings["vertices"];
    let indices = |key: &str| -> Vec<u32> {
        let index = |index| integer(index).and_then(|index| index.try_into().ok()).unwrap_or(u32::MAX);
        items(&vertices[key]).iter().map(index).collect()
    };
    if flag(&settings["meshType"]) && !items(&vertices["indexes"]).is_empty() {
        let centre = region.trim + region.size / 2.0;
        let place = |[x, y, _]: &'_ [Json; 3]| Ok(centre + point_of(x, y)? * Vec2::new(1.0, -1.0));
        let positions: Vec<Vec2> =
            items(&vertices["rawPosition"]).as_chunks().0.iter().map(place).collect::<Result<_>>()?;
        let to_page = region.picture_to_page();
        let on_page = positions.iter().map(|position| to_page.transform_point2(*position)).collect();
        return RegionMesh::new(positions, on_page, indices("indexes")).map(Some);
    }
    if items(&vertices["triangles"]).is_empty() || vertices["x"].is_null() {
        return Ok(None);
    }
    let points = |x: &str, y: &str| -> Result<Vec<Vec2>> {
        items(&vertices[x]).iter().zip(items(&vertices[y])).map(|(x, y)| point_of(x, y)).collect()
    };
    RegionMesh::new(points("x", "y")?, points("u", "v")?, indices("triangles")).map(Some)
}

fn point_of(x: &Json, y: &Json) -> Result<Vec2> {
    pair([x, y]).ok_or_else(|| Error::malformed("its mesh has a vertex that is no number"))
}
