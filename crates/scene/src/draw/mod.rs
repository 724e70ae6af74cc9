//! From the tree to a draw list that is kept from frame to frame.
//!
//! Building the list anew would cost the same whether one node moved or all did. Instead each frame
//!
//! 1. sorts the tree again, only if its order changed ([`order`]);
//! 2. works out transform, colour and shape again, only below the nodes that changed ([`refresh`]);
//! 3. writes their vertices over the old ones. A sprite that crossed the view's edge is spliced in or out
//!    ([`crossings`]). Where anything else does not fit (a skeleton shows another attachment), the list is cut
//!    there and the rest is added from what step 2 keeps ([`emit`]).
//!    Of a skeleton that fits, only the positions are written ([`skeletons`]).

mod crossings;
mod dump;
mod emit;
mod order;
mod parts;
mod refresh;
mod skeletons;

use glam::{Affine2, Vec2, Vec4};
use marionet_core::{Blend, Color, DrawList, ListMark, Rect, Splice, Texture, View};

use crate::sprite::Shape;
use crate::tree::{Changes, EVERYTHING, Index, ROOT, Tree};
use emit::quad_corners;
use order::Order;
pub use parts::Part;
use skeletons::Skeletons;

/// Figures for the list that a scene drew last.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct DrawStats {
    /// Runs left after merging neighbours of the same state. A GPU painter may need fewer calls still.
    pub draw_calls: usize,
    /// Vertices in the list.
    pub vertices: usize,
    /// Triangles in the list.
    pub triangles: usize,
    /// Sprites left out because they are off the canvas.
    pub sprites_culled: usize,
    /// Nodes whose transform or look had to be worked out again.
    pub nodes_updated: usize,
    /// Sprites and skeletons that were added to the list anew, and not just overwritten.
    pub nodes_relisted: usize,
}

/// What moving a node reads and writes.
#[derive(Clone, Debug)]
struct Placed {
    to_scene: Affine2,
    /// The bounds of a sprite's triangles in node space.
    picture: Rect,
    content_size: Vec2,
    role: Role,
    may_be_culled: bool,
    culled: bool,
    has_scissor: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Role {
    Group,
    /// Its four positions can be written straight into the list.
    Quad,
    Mesh,
    Skeleton,
}

/// The rest of what drawing a node takes, with everything inherited already applied.
#[derive(Clone, Debug)]
struct Look {
    shape: Shape,
    texture: Option<Texture>,
    blend: Blend,
    /// A sprite's vertex colour; the displayed colour of any other node.
    color: Color,
    for_children: Color,
    /// In scene space.
    scissor: Option<Rect>,
    material: u32,
}

impl Placed {
    const ORIGIN: Self = Self {
        to_scene: Affine2::IDENTITY,
        picture: Rect::new(0.0, 0.0, 0.0, 0.0),
        content_size: Vec2::ZERO,
        role: Role::Group,
        may_be_culled: false,
        culled: false,
        has_scissor: false,
    };

    /// As in Cocos2d-x the content box counts, but a picture that spills out of it is kept too.
    #[inline(always)]
    fn is_outside(&self, window: Option<Rect>) -> bool {
        let Some(window) = window else { return false };
        // One corner settles it for nearly all that are inside.
        let [corner, ..] = quad_corners(self.picture, &self.to_scene);
        let has_corner_inside =
            Vec4::from((window.min, corner)).cmple(Vec4::from((corner, window.max))).all();
        !has_corner_inside
            && self.may_be_culled
            && !self.picture.transformed(&self.to_scene).touches(window)
            && !Rect { min: Vec2::ZERO, max: self.content_size }.transformed(&self.to_scene).touches(window)
    }
}

impl Look {
    const PLAIN: Self = Self {
        shape: Shape::Nothing,
        texture: None,
        blend: Blend::STRAIGHT,
        color: Color::WHITE,
        for_children: Color::WHITE,
        scissor: None,
        material: 0,
    };
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Drawing {
    order: Order,
    /// By tree index.
    placed: Vec<Placed>,
    looks: Vec<Look>,
    /// By place in `order.visits`. All 0 between frames.
    pending: Vec<Changes>,
    list: DrawList,
    /// Where each of `order.items` starts in the list, and then where the last ends. Items past these
    /// are not in the list yet, or are out of date.
    marks: Vec<ListMark>,
    /// Items in the list that must be emitted again to see whether they still fit.
    touched: Vec<u32>,
    /// Sprites in the list that have come into the window or left it.
    crossed: Vec<u32>,
    splices: Vec<Splice>,
    scratch: DrawList,
    skeletons: Skeletons,
    /// The part of the scene that sprites are culled against.
    window: Option<Rect>,
    texture_replacements: u64,
    nodes_updated: usize,
    nodes_relisted: usize,
}

impl Drawing {
    pub(crate) fn draw(&mut self, tree: &mut Tree, view: &View, culling: bool) -> &DrawList {
        let canvas = Rect { min: Vec2::ZERO, max: view.size() };
        let window = culling.then(|| canvas.transformed(&view.camera().inverse()));
        let window_moved = std::mem::replace(&mut self.window, window) != window;
        self.nodes_updated = 0;
        self.update(tree);
        if window_moved {
            self.cull_again();
        }
        self.write_list(tree);
        self.list.set_view(*view);
        &self.list
    }

    /// Brings order, transforms and looks up to date. The list may lag until the next `draw`.
    pub(crate) fn update(&mut self, tree: &mut Tree) {
        // New pixels can have another size or alpha mode.
        let replacements = marionet_core::texture_replacements();
        if std::mem::replace(&mut self.texture_replacements, replacements) != replacements {
            self.mark_users_of_replaced_textures(tree);
        }
        if std::mem::take(&mut tree.reordered) {
            self.placed.resize(tree.nodes.len(), Placed::ORIGIN);
            self.looks.resize(tree.nodes.len(), Look::PLAIN);
            let unchanged_items = self.order.sort(tree);
            self.marks.truncate(unchanged_items + 1);
            self.pending.resize(self.order.visits.len(), 0);
        }
        self.refresh(tree);
    }

    /// Lets go of a removed node's texture and mesh.
    pub(crate) fn forget(&mut self, index: Index) {
        if let Some(look) = self.looks.get_mut(index as usize) {
            *look = Look::PLAIN;
        }
    }

    pub(crate) fn list(&self) -> &DrawList {
        &self.list
    }

    pub(crate) fn stats(&self) -> DrawStats {
        DrawStats {
            draw_calls: self.list.runs().len(),
            vertices: self.list.vertices().len(),
            triangles: self.list.indices().len() / 3,
            sprites_culled: self.order.all_drawn().filter(|&node| self.placed[node as usize].culled).count(),
            nodes_updated: self.nodes_updated,
            nodes_relisted: self.nodes_relisted,
        }
    }

    /// The bounds of all that is visible, on the canvas or off it.
    pub(crate) fn bounds(&self, tree: &Tree) -> Option<Rect> {
        let bounds = self.order.all_drawn().filter_map(|node| {
            let placed = &self.placed[node as usize];
            let own = tree.skeleton(node).map_or(Some(placed.picture), |skeleton| skeleton.bounds())?;
            let area = own.transformed(&placed.to_scene);
            (area.min.is_finite() && area.max.is_finite()).then_some(area)
        });
        bounds.reduce(Rect::union)
    }

    /// The topmost node with a triangle under the point. A skeleton's props count as above it.
    pub(crate) fn pick(&self, tree: &Tree, point: Vec2) -> Option<Index> {
        let is_hit = |&node: &Index| {
            let look = &self.looks[node as usize];
            look.scissor.is_none_or(|scissor| scissor.contains(point))
                && tree.is_hit(node, &look.shape, &self.placed[node as usize].to_scene, point)
        };
        self.order.items.iter().rev().find_map(|&item| self.order.find_from_top(item, &is_hit))
    }

    /// How many items are in the list and can stay there.
    #[inline]
    fn listed(&self) -> usize {
        self.marks.len().saturating_sub(1)
    }

    fn mark_users_of_replaced_textures(&self, tree: &mut Tree) {
        let is_replaced = |look: &Look| look.texture.as_ref().is_some_and(|texture| texture.generation() > 0);
        if !tree.skeletons.is_empty() || self.looks.iter().any(is_replaced) {
            tree.mark(ROOT, EVERYTHING);
        }
    }

    fn cull_again(&mut self) {
        for node in self.order.all_drawn() {
            let placed = &mut self.placed[node as usize];
            if placed.is_outside(self.window) != placed.culled {
                placed.culled = !placed.culled;
                crossings::note(placed, self.order.places[node as usize], &mut self.crossed, &mut self.marks);
            }
        }
    }
}
