//! Growing a mesh beyond its outline.
//!
//! The mesh's own triangles stay as they are. The space round them, holes and bays included, gets a lattice of
//! points and is filled with triangles. Each new point hangs from the nearest place on the outline, whose weights
//! and deform it takes. Extrapolating the outermost triangles instead would magnify every wobble of a thin one.

use std::collections::{BTreeSet, HashMap};

use glam::{Affine2, DVec2, Vec2};
use marionet_core::Rect;

use super::cut::Face;
use super::rest::{Site, nearest_map, vertices_of};
use super::reweigh::{blend, merged};
use crate::math::{encloses, invert};
use crate::rig::{Attachment, Between, Influence, Mesh, Outgrowth};

/// Filling takes time by the square of this.
pub(super) const MOST_OUTLINE_EDGES: usize = 1024;
/// Along the longer side of the area that is filled.
const LATTICE_CELLS: f32 = 10.0;
/// About the most that a lattice has.
pub(super) const LATTICE_POINTS: u64 = 144;
/// A sound outline needs few tries for each triangle. One that crosses itself may have no filling at all.
const TRIES_FOR_A_POINT: usize = 32;

/// From one point to another.
type Edge = [u32; 2];

/// What is added to a mesh.
#[derive(Debug, Default)]
pub(super) struct Growth {
    /// Fractions of the old picture. Their numbers follow those of the mesh's vertices.
    pub(super) uvs: Vec<Vec2>,
    pub(super) points: Vec<Outgrowth>,
    /// What pulls each of them, if the mesh is weighted.
    pub(super) pulls: Vec<Vec<Influence>>,
    pub(super) faces: Vec<Face>,
}

impl Growth {
    /// Enough to cover `wanted`, in fractions of the old picture, which is `size` pixels large.
    pub(super) fn new(site: Site<'_>, base: &Attachment, wanted: Rect, size: Vec2) -> Option<Self> {
        let mesh = base.mesh()?;
        let mut front = Some(outline(mesh)).filter(|edges| edges.len() <= MOST_OUTLINE_EDGES)?;
        let mut points: Vec<Vec2> = mesh.uvs().iter().map(|&uv| uv * size).collect();
        let area =
            Rect::around(points.iter().copied())?.union(wanted.transformed(&Affine2::from_scale(size)));
        let anchors = add_lattice(area, &mut points, &mut front)?;
        let mut growth = Self { faces: fill(&points, front), ..Self::default() };
        growth.uvs = points[mesh.uvs().len()..].iter().map(|&point| point / size).collect();

        let influences = mesh.vertices.influences();
        let rest = if influences.is_some() { site.rest(base, site.bone()) } else { Vec::new() };
        let to_rest = nearest_map(mesh, &vertices_of(mesh, &Affine2::IDENTITY, &rest), |_| 1.0)?.matrix2;
        for (&uv, anchor) in growth.uvs.iter().zip(anchors) {
            let reach = to_rest * (uv - anchor.among(mesh.uvs()));
            let Some(influences) = &influences else {
                growth.points.push(Outgrowth { anchor, arms: [(None, reach)].into() });
                continue;
            };
            let mut pulls = merged(blend(influences, anchor));
            let arms = pulls.iter_mut().map(|pull| {
                let arm = invert(rest[pull.bone.index()].matrix2) * reach;
                pull.position += arm;
                (Some(pull.bone), arm * pull.weight)
            });
            growth.points.push(Outgrowth { anchor, arms: arms.collect() });
            growth.pulls.push(pulls);
        }
        Some(growth)
    }
}

/// The edges that have a triangle on their right and none on their left, in the picture.
pub(super) fn outline(mesh: &Mesh) -> Vec<Edge> {
    let (uvs, triangles) = (mesh.uvs(), mesh.triangles.as_chunks::<3>().0);
    // Two vertices at one place in the picture make a seam, which is no part of the outline.
    let mut first_at = HashMap::new();
    let welded: Vec<u32> = (0..)
        .zip(uvs)
        .map(|(index, uv)| *first_at.entry(uv.to_array().map(f32::to_bits)).or_insert(index))
        .collect();
    let area = |triangle: &[u32; 3]| {
        let [a, b, c] = triangle.map(|corner| uvs[corner as usize]);
        (b - a).perp_dot(c - a)
    };
    let (usual_winding, mut edges) = (triangles.iter().map(area).sum::<f32>(), BTreeSet::new());
    for triangle in triangles {
        let [a, b, c] = triangle.map(|corner| welded[corner as usize]);
        let winding = if area(triangle) == 0.0 { usual_winding } else { area(triangle) };
        let sides = if winding < 0.0 { [[a, b], [b, c], [c, a]] } else { [[b, a], [c, b], [a, c]] };
        for [from, to] in sides {
            if from != to && !edges.remove(&[to, from]) {
                edges.insert([from, to]);
            }
        }
    }
    edges.into_iter().collect()
}

/// Adds points over and round `area`, clear of the outline in `front`, and adds the lattice's own edge to that.
/// Returns the nearest place on the outline for each.
fn add_lattice(area: Rect, points: &mut Vec<Vec2>, front: &mut Vec<Edge>) -> Option<Vec<Between>> {
    let spacing = Some(area.size().max_element() / LATTICE_CELLS).filter(|spacing| spacing.is_normal())?;
    let area = area.grown(spacing / 2.0);
    let cells = (area.size() / spacing).round().max(Vec2::ONE);
    let [columns, rows] = cells.to_array().map(|count| count as u32);
    let place =
        |(column, row): (u32, u32)| area.min + area.size() * Vec2::new(column as f32, row as f32) / cells;
    let rim = ((0..columns).map(|column| (column, 0)).chain((0..rows).map(|row| (columns, row))))
        .chain((1..=columns).rev().map(|column| (column, rows)).chain((1..=rows).rev().map(|row| (0, row))));
    let inner = (1..rows).flat_map(|row| (1..columns).map(move |column| (column, row)));

    let (first, rim_count, mut anchors) = (points.len() as u32, 2 * (columns + rows), Vec::new());
    for (number, point) in (0..).zip(rim.chain(inner).map(place)) {
        let ends = |edge: &Edge| edge.map(|end| points[end as usize]);
        let nearest_on = |edge: &Edge| {
            let [from, to] = ends(edge);
            let along =
                ((point - from).dot(to - from) / from.distance_squared(to).max(1e-12)).clamp(0.0, 1.0);
            (point.distance(from.lerp(to, along)), Between { from: edge[0], to: edge[1], along })
        };
        let (distance, anchor) = front.iter().map(nearest_on).min_by(|a, b| a.0.total_cmp(&b.0))?;
        if number < rim_count || distance > spacing / 3.0 && !encloses(front.iter().map(ends), point) {
            points.push(point);
            anchors.push(anchor);
        }
    }
    front.extend((0..rim_count).map(|at| [first + at, first + (at + 1) % rim_count]));
    Some(anchors)
}

/// Fills what lies on the left of the edges in `front` with Delaunay triangles: each edge in turn takes the point
/// that sees it at the widest angle, of those that no other edge hides.
fn fill(points: &[Vec2], mut front: Vec<Edge>) -> Vec<Face> {
    let at = |point: u32| points[point as usize].as_dvec2();
    let side = |[from, to]: [DVec2; 2], point: DVec2| (to - from).perp_dot(point - from);
    let straddles = |line, [from, to]: [DVec2; 2]| side(line, from) * side(line, to) < 0.0;
    let corners = candidates_of(points.len(), &front);
    let (mut faces, mut seeing, mut tries) = (Vec::new(), Vec::new(), TRIES_FOR_A_POINT * corners.len());
    while let Some([a, b]) = front.pop() {
        seeing.clear();
        seeing.extend(corners.iter().filter_map(|&c| {
            let area = side([at(a), at(b)], at(c));
            (area > 0.0).then(|| ((at(a) - at(c)).dot(at(b) - at(c)) / area, c))
        }));
        while let Some(widest) = (0..seeing.len()).min_by(|&x, &y| seeing[x].0.total_cmp(&seeing[y].0)) {
            let Some(left) = tries.checked_sub(1) else { return faces };
            tries = left;
            let (_, c) = seeing.swap_remove(widest);
            let sides = [[b, c], [c, a]];
            let hides = |edge: &Edge| {
                sides
                    .iter()
                    .any(|new| straddles(new.map(at), edge.map(at)) && straddles(edge.map(at), new.map(at)))
            };
            if front.iter().any(hides) {
                continue;
            }
            for [from, to] in sides {
                match front.iter().position(|&edge| edge == [from, to]) {
                    Some(closed) => drop(front.swap_remove(closed)),
                    None => front.push([to, from]),
                }
            }
            faces.push(vec![a, b, c]);
            break;
        }
    }
    faces
}

/// The points on the outline and all of the lattice, whose rim starts at the last edge's end.
fn candidates_of(count: usize, front: &[Edge]) -> Vec<u32> {
    let lattice = front.last().map_or(0, |edge| edge[1])..count as u32;
    front.iter().map(|edge| edge[0]).chain(lattice).collect::<BTreeSet<_>>().into_iter().collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::rig::{Triangles, Vertices};

    /// A mesh of the unit squares that are marked, with no vertex shared between them.
    fn squares(rows: &[&str]) -> Mesh {
        let marked =
            rows.iter().enumerate().flat_map(|(y, row)| row.match_indices('#').map(move |(x, _)| (x, y)));
        let corners = |(x, y)| {
            [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y].map(|corner| corner + Vec2::new(x as f32, y as f32))
        };
        let uvs: Vec<_> = marked.flat_map(corners).collect();
        let indices: Vec<_> =
            (0..uvs.len() as u32).step_by(4).flat_map(|at| [0, 1, 2, 0, 3, 2].map(|n| at + n)).collect();
        let vertices = Vertices::rigid(&vec![0.0; 2 * uvs.len()]);
        Mesh::new(vertices, uvs.iter().copied(), Triangles::new(&indices, uvs.len()).unwrap())
    }

    #[test]
    fn bays_holes_and_islands_are_filled_exactly_once() {
        for rows in [
            &["#"][..],
            &["# #", "###"],
            &["###  #", "# #", "### ##", "   #"],
            &["#####", "#", "# ###", "#   #", "#####"],
        ] {
            for margin in [0.0, 1.7, 40.0] {
                let mesh = squares(rows);
                let (mut points, mut front) = (mesh.uvs().to_vec(), outline(&mesh));
                let area = Rect::around(points.iter().copied()).unwrap().grown(margin);
                add_lattice(area, &mut points, &mut front).unwrap();
                let area_of = |face: &Face| {
                    let [a, b, c] = [0, 1, 2].map(|corner| points[face[corner] as usize]);
                    (b - a).perp_dot(c - a).abs() / 2.0
                };
                let filled: f32 = fill(&points, front).iter().map(area_of).sum();
                let whole = Rect::around(points.iter().copied()).unwrap().size().element_product();
                let own = mesh.uvs().len() as f32 / 4.0;
                assert!(
                    (filled + own - whole).abs() < 0.02,
                    "{rows:?} {margin}: {filled} + {own} of {whole}"
                );
            }
        }
    }
}
