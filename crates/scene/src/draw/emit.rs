//! Writes sprites and skeletons into a draw list.

use glam::{Affine2, Vec2, Vec2Swizzles, Vec4, Vec4Swizzles};
use marionet_core::{Color, DrawList, DrawState, ListEdit, Placement, Rect, Vertex};
use marionet_skeleton::SlotId;

use super::order::Order;
use super::{Drawing, Look, Placed, Role};
use crate::sprite::Shape;
use crate::tree::{Index, Tree};

/// Overwriting emits an item and then compares it, so it pays only while most items can be left alone.
pub(super) const ITEMS_FOR_EACH_TOUCHED: usize = 4;

impl Drawing {
    pub(super) fn write_list(&mut self, tree: &Tree) {
        if self.list.check().is_err() {
            self.list.clear();
        }
        self.nodes_relisted = 0;
        self.splice_crossed(tree);
        self.touched.sort_unstable();
        self.touched.dedup();
        let (listed, items) = (self.listed(), &self.order.items);
        self.touched.retain(|&item| (item as usize) < listed);
        let due = self.touched.iter().map(|&item| &items[item as usize]).chain(&items[listed..]).copied();
        let due = due
            .chain(self.order.all_props())
            .filter(|&node| self.placed[node as usize].role == Role::Skeleton);
        if let Err(refusal) = self.skeletons.prepare(tree, due) {
            self.list.clear();
            self.list.refuse(refusal);
            self.marks.clear();
        } else {
            self.overwrite_touched(tree);
            self.list_the_rest(tree);
            self.skeletons.write(tree, &mut self.list);
        }
        self.touched.clear();
    }

    /// Writes each touched item over its old vertices, and cuts the list at the first that does not fit.
    fn overwrite_touched(&mut self, tree: &Tree) {
        let emitter = Emitter { tree, order: &self.order, placed: &self.placed, looks: &self.looks };
        let lone_skeleton = |item: u32| emitter.lone_skeleton(self.order.items[item as usize]);
        let mut others_left = self.touched.iter().filter(|&&item| lone_skeleton(item).is_none()).count();
        for &item in &self.touched {
            let (node, part) =
                (self.order.items[item as usize], self.marks[item as usize]..self.marks[item as usize + 1]);
            let fits = if let Some(place) = lone_skeleton(item) {
                self.skeletons.keep(tree, place, &emitter.placement(node), &self.list, part)
            } else {
                let is_worth_it = self.marks.len() - 1 - item as usize > others_left * ITEMS_FOR_EACH_TOUCHED;
                others_left -= 1;
                is_worth_it && {
                    self.scratch.restart();
                    emitter.emit(node, &mut self.scratch, None);
                    self.list.overwrite(part, &self.scratch)
                }
            };
            if !fits {
                self.marks.truncate(item as usize + 1);
                break;
            }
        }
        self.scratch.clear();
    }

    fn list_the_rest(&mut self, tree: &Tree) {
        self.list.truncate(self.marks.pop().unwrap_or_default());
        let rest = &self.order.items[self.marks.len()..];
        self.nodes_relisted += rest.len();
        for &node in rest {
            self.marks.push(self.list.mark());
            let emitter = Emitter { tree, order: &self.order, placed: &self.placed, looks: &self.looks };
            match emitter.lone_skeleton(node) {
                Some(place) => self.skeletons.add(tree, place, &emitter.placement(node), &mut self.list),
                None => emitter.emit(node, &mut self.list, None),
            }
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
    /// The place in [`Tree::skeletons`] of a skeleton that has no props.
    #[inline]
    fn lone_skeleton(&self, node: Index) -> Option<usize> {
        let is_lone =
            self.placed[node as usize].role == Role::Skeleton && self.order.props_of(node).next().is_none();
        if is_lone { self.tree.skeleton_place(node) } else { None }
    }

    #[inline]
    fn placement(&self, node: Index) -> Placement {
        let (mut placement, look) =
            (Placement::from(self.placed[node as usize].to_scene), &self.looks[node as usize]);
        (placement.color, placement.scissor, placement.material) = (look.color, look.scissor, look.material);
        placement
    }

    #[inline]
    pub(super) fn emit(&self, node: Index, list: &mut DrawList, observer: Option<&mut Observer<'_>>) {
        let (placed, look) = (&self.placed[node as usize], &self.looks[node as usize]);
        if placed.culled {
            return;
        }
        let placement = self.placement(node);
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
#[inline(always)]
pub(super) fn quad_corners(area: Rect, to_scene: &Affine2) -> [Vec2; 4] {
    let (axes, area) = (Vec4::from_array(to_scene.matrix2.to_cols_array()), Vec4::from((area.min, area.max)));
    let left_and_right = to_scene.translation.xyxy() + axes.xyxy() * area.xxzz();
    let bottom_and_top = axes.zwzw() * area.yyww();
    let (rising, falling) = (left_and_right + bottom_and_top, left_and_right + bottom_and_top.zwxy());
    [rising.xy(), falling.xy(), rising.zw(), falling.zw()]
}
