//! Works out transform, look and shape again for the nodes that changed, and for all below them.

use std::ops::Range;

use glam::Affine2;
use marionet_core::{Color, Rect};

use super::emit::quad_corners;
use super::order::Visit;
use super::{Drawing, Role, crossings};
use crate::sprite::{Shape, vertex_color};
use crate::tree::{Changes, Index, Kind, MOVED, NONE, RESHAPED, ROOT, Tree, present};

impl Drawing {
    pub(super) fn refresh(&mut self, tree: &mut Tree) {
        let mut visits = self.spread_changes(tree);
        while !visits.is_empty() {
            visits.start = self.move_quads(tree, visits.clone());
            if let Some(visit) = visits.next() {
                let changes = std::mem::take(&mut self.pending[visit]);
                self.refresh_node(tree, self.order.visits[visit], changes);
            }
        }
    }

    /// Hands each node's changes to its whole subtree, and returns the visits that may have any.
    fn spread_changes(&mut self, tree: &mut Tree) -> Range<usize> {
        let (mut start, mut end) = (usize::MAX, 0);
        let (marked, places, pending) =
            (&mut tree.changes[..], &self.order.places[..], &mut self.pending[..]);
        // Where most have changed, one pass over all is quicker than looking each up.
        if 2 * tree.changed.len() > marked.len() {
            for (pending, &Visit { node, parent }) in pending.iter_mut().zip(&self.order.visits) {
                *pending = marked[node as usize] | marked[parent as usize];
                marked[node as usize] = *pending;
            }
            marked.fill(0);
            tree.changed.clear();
            return 0..pending.len();
        }
        for node in tree.changed.drain(..) {
            let changes = std::mem::take(&mut marked[node as usize]);
            let place = places[node as usize];
            // A hidden node is marked anew when it is shown.
            if place.visit == NONE {
                continue;
            }
            let subtree = place.visit as usize..place.subtree_end as usize;
            (start, end) = (start.min(subtree.start), end.max(subtree.end));
            match &mut pending[subtree] {
                [leaf] => *leaf |= changes,
                [top, ..] if *top & changes == changes => {}
                all => all.iter_mut().for_each(|pending| *pending |= changes),
            }
        }
        start..end
    }

    /// Moves quads from the first of `visits` on, and gives the visit of the first node that needs more than that.
    /// This is nearly all of a large frame's work, so it is a loop of its own.
    #[inline(never)]
    fn move_quads(&mut self, tree: &Tree, visits: Range<usize>) -> usize {
        let (places, marks) = (&self.order.places[..], &self.marks[..]);
        let (all_placed, vertices, window) = (&mut self.placed[..], self.list.vertices_mut(), self.window);
        let (mut reached, mut moved) = (visits.start, 0);
        for (pending, &Visit { node, parent }) in
            self.pending[visits.clone()].iter_mut().zip(&self.order.visits[visits])
        {
            if *pending != 0 {
                let place = places[node as usize];
                let above = all_placed[parent as usize].to_scene;
                let placed = &mut all_placed[node as usize];
                let is_special = placed.has_scissor | place.is_prop;
                if (*pending != MOVED) | (placed.role != Role::Quad) | is_special {
                    break;
                }
                placed.to_scene = above * tree.to_parent(node);
                let corners = quad_corners(placed.picture, &placed.to_scene);
                if placed.is_outside(window) != placed.culled {
                    break;
                }
                if !placed.culled
                    && let Some([start, end]) = marks.get(place.item as usize..).and_then(<[_]>::first_chunk)
                {
                    // It has none while it waits to be spliced in.
                    let Some(own) = vertices[start.vertex as usize..end.vertex as usize].as_mut_array::<4>()
                    else {
                        break;
                    };
                    own.iter_mut()
                        .zip(corners)
                        .for_each(|(vertex, corner)| vertex.position = corner.to_array());
                }
                *pending = 0;
                moved += 1;
            }
            reached += 1;
        }
        self.nodes_updated += moved;
        reached
    }

    fn refresh_node(&mut self, tree: &Tree, Visit { node, parent }: Visit, changes: Changes) {
        self.nodes_updated += 1;
        let above = if node == ROOT { Affine2::IDENTITY } else { self.placed[parent as usize].to_scene };
        let placed = &mut self.placed[node as usize];
        placed.to_scene = above * tree.to_parent(node);
        // A scissor rectangle is kept in scene space, so it changes with a move.
        if changes != MOVED || placed.has_scissor {
            self.restyle(tree, node, parent, changes);
        }

        let listed = self.listed();
        let place = self.order.places[node as usize];
        let placed = &mut self.placed[node as usize];
        let culled = placed.is_outside(self.window);
        if std::mem::replace(&mut placed.culled, culled) != culled {
            crossings::note(placed, place, &mut self.crossed, &mut self.marks);
        } else if !culled && (place.item as usize) < listed && self.touched.last() != Some(&place.item) {
            self.touched.push(place.item);
        }
    }

    fn restyle(&mut self, tree: &Tree, index: Index, parent: Index, changes: Changes) {
        let above = &self.looks[parent as usize];
        let (inherited, scissor, material) = if index == ROOT {
            (Color::WHITE, None, 0)
        } else {
            (above.for_children, above.scissor, above.material)
        };
        let node = tree.node(index);
        let (placed, look) = (&mut self.placed[index as usize], &mut self.looks[index as usize]);

        let own_scissor = node.scissor.map(|area| area.transformed(&placed.to_scene));
        look.scissor = scissor.into_iter().chain(own_scissor).reduce(Rect::intersection);
        placed.has_scissor = look.scissor.is_some();
        look.material = node.material.unwrap_or(material);
        (look.color, look.for_children) = node.tint.under(inherited);

        let batch = present(tree.links(index).batch).map(|batch| &tree.node(batch).kind);
        if let Kind::Sprite(sprite) = &node.kind {
            look.color = vertex_color(look.color, sprite.opacity_modify_rgb());
            look.blend = match batch {
                Some(Kind::Batch { texture, blend }) => blend.unwrap_or(texture.alpha_mode().normal_blend()),
                _ => sprite.blend(),
            };
            if look.texture.as_ref() != sprite.texture() {
                look.texture = sprite.texture().cloned();
            }
        }

        if changes & RESHAPED != 0 {
            tree.lay_out(index, &mut look.shape);
            placed.content_size = tree.content_size(index);
            (placed.role, placed.picture) = match (&look.shape, &node.kind) {
                (Shape::Quad { area, .. }, _) => (Role::Quad, *area),
                (Shape::Mesh(_), _) => (Role::Mesh, look.shape.bounds().unwrap_or_default()),
                (Shape::Nothing, Kind::Skeleton(_)) => (Role::Skeleton, Rect::default()),
                (Shape::Nothing, _) => (Role::Group, Rect::default()),
            };
            placed.may_be_culled = matches!(node.kind, Kind::Sprite(_)) && batch.is_none();
        }
    }
}
