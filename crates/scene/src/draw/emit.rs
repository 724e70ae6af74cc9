//! Writes sprites and skeletons into a draw list.

use glam::{Affine2, Vec2};
use marionet_core::{Color, DrawList, DrawState, Placement, Rect, Vertex, sort};
use marionet_skeleton::SlotId;

use super::order::Order;
use super::{Drawing, Look, Placed};
use crate::sprite::Shape;
use crate::tree::{Index, Tree};

/// Overwriting emits an item and then compares it, so it pays only while most items can be left alone.
const ITEMS_FOR_EACH_TOUCHED: usize = 4;

impl Drawing {
    /// Emits each touched item over its old vertices, and cuts the list at the first that does not fit.
    pub(super) fn overwrite_touched(&mut self, tree: &Tree) {
        sort::all(&mut self.touched);
        self.touched.dedup();
        let emitter = Emitter { tree, order: &self.order, placed: &self.placed, looks: &self.looks };
        for (done, &item) in self.touched.iter().enumerate() {
            let Some(&[start, end]) = self.marks.get(item as usize..item as usize + 2) else { break };
            let items_left = self.marks.len() - 1 - item as usize;
            let fits = items_left > (self.touched.len() - done) * ITEMS_FOR_EACH_TOUCHED && {
                self.scratch.restart();
                emitter.emit(self.order.items[item as usize], &mut self.scratch, None);
                self.list.overwrite(start..end, &self.scratch)
            };
            if !fits {
                self.marks.truncate(item as usize + 1);
            }
        }
        self.touched.clear();
        self.scratch.clear();
    }

    pub(super) fn list_the_rest(&mut self, tree: &Tree) {
        self.list.truncate(self.marks.pop().unwrap_or_default());
        let rest = &self.order.items[self.marks.len()..];
        self.nodes_relisted = rest.len();
        for &node in rest {
            let start = self.list.mark();
            self.marks.push(start);
            self.placed[node as usize].first_vertex = start.vertex;
            let emitter = Emitter { tree, order: &self.order, placed: &self.placed, looks: &self.looks };
            emitter.emit(node, &mut self.list, None);
        }
        self.marks.push(self.list.mark());
    }
}

/// Is told after each sprite, and after each slot of a skeleton, has been added to the list.
pub(super) type Observer<'a> = dyn FnMut(Index, Option<SlotId>, &DrawList) + 'a;

pub(super) struct Emitter<'a> {
    pub(super) tree: &'a Tree,
    pub(super) order: &'a Order,
    pub(super) placed: &'a [Placed],
    pub(super) looks: &'a [Look],
}

impl Emitter<'_> {
    #[inline]
    pub(super) fn emit(&self, node: Index, list: &mut DrawList, observer: Option<&mut Observer<'_>>) {
        let (placed, look) = (&self.placed[node as usize], &self.looks[node as usize]);
        if placed.culled {
            return;
        }
        let mut placement = Placement::from(placed.to_scene);
        (placement.color, placement.scissor, placement.material) = (look.color, look.scissor, look.material);
        let state = DrawState::new(look.texture.as_ref(), look.blend).placed(&placement);
        let vertex = |position: Vec2, uv: Vec2| Vertex {
            position: position.to_array(),
            uv: uv.to_array(),
            color: look.color,
            dark: Color::TRANSPARENT,
        };
        match &look.shape {
            Shape::Quad { area, uvs } => {
                let corners = quad_corners(*area, &placed.to_scene);
                list.push_quad(state, std::array::from_fn(|corner| vertex(corners[corner], uvs[corner])));
            }
            Shape::Mesh(mesh) => {
                let place =
                    |&(position, uv): &(Vec2, Vec2)| vertex(placed.to_scene.transform_point2(position), uv);
                list.push_mesh(state, mesh.vertices.iter().map(place), &mesh.indices);
            }
            Shape::Nothing => return self.emit_skeleton(node, &placement, list, observer),
        }
        if let Some(observer) = observer {
            observer(node, None, list);
        }
    }

    #[inline(never)]
    fn emit_skeleton(
        &self,
        node: Index,
        placement: &Placement,
        list: &mut DrawList,
        mut observer: Option<&mut Observer<'_>>,
    ) {
        let Some(skeleton) = self.tree.skeleton(node) else { return };
        if observer.is_none() && self.order.props_of(node).next().is_none() {
            return skeleton.emit(list, placement);
        }
        skeleton.emit_with(list, placement, |slot, list| {
            if let Some(observer) = &mut observer {
                observer(node, Some(slot), list);
            }
            for prop in self.order.props_at(node, slot) {
                self.emit(prop, list, observer.as_deref_mut());
            }
        });
    }
}

/// Bottom left, top left, top right, bottom right.
#[inline]
pub(super) fn quad_corners(area: Rect, to_scene: &Affine2) -> [Vec2; 4] {
    let [left, right] = [area.min.x, area.max.x].map(|x| to_scene.translation + to_scene.matrix2.x_axis * x);
    let [bottom, top] = [area.min.y, area.max.y].map(|y| to_scene.matrix2.y_axis * y);
    [left + bottom, left + top, right + top, right + bottom]
}
