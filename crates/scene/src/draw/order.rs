//! The visible nodes in the two orders that drawing needs: parents first, and back to front.

use marionet_skeleton::SlotId;

use crate::tree::{Index, NONE, ROOT, Tree};

/// Emitting a skeleton calls back for its props, which can be skeletons, so each level takes stack.
/// Props nested deeper than this are drawn as plain children.
const MOST_NESTED_PROPS: u8 = 16;

#[derive(Clone, Debug, Default)]
pub(super) struct Order {
    /// Parents before children, and each subtree in one stretch.
    pub(super) visits: Vec<Visit>,
    /// By tree index.
    pub(super) places: Vec<Place>,
    /// The sprites and skeletons, back to front, without the props.
    pub(super) items: Vec<Index>,
    /// What is drawn inside a skeleton, sorted by skeleton, then slot, then back to front.
    props: Vec<Drawn>,
    // Kept for their memory.
    drawn: Vec<Drawn>,
    steps: Vec<Step>,
    siblings: Vec<(i32, u32, Index)>,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Visit {
    pub(super) node: Index,
    /// The root's is itself.
    pub(super) parent: Index,
}

#[derive(Clone, Copy, Debug)]
pub(super) struct Place {
    /// Its place in `visits`; `NONE` for a hidden node.
    pub(super) visit: u32,
    /// Where its subtree ends in `visits`.
    pub(super) subtree_end: u32,
    /// Its place in `items`, or that of the skeleton that it is a prop of.
    pub(super) item: u32,
    pub(super) is_prop: bool,
}

const HIDDEN: Place = Place { visit: NONE, subtree_end: NONE, item: NONE, is_prop: false };

/// The skeleton and slot that a prop is drawn at.
#[derive(Clone, Copy, Debug)]
struct Host {
    skeleton: Index,
    slot: SlotId,
    depth: u8,
}

#[derive(Clone, Copy, Debug)]
struct Drawn {
    node: Index,
    host: Option<Host>,
    global_z: f32,
    /// Its place in the tree's own order, which breaks ties.
    sequence: u32,
}

impl Drawn {
    fn host_key(&self) -> Option<(Index, usize)> {
        self.host.map(|host| (host.skeleton, host.slot.index()))
    }
}

#[derive(Clone, Copy, Debug)]
enum Step {
    Enter(Index, Option<Host>),
    Draw(Index, Option<Host>),
    Leave(Index),
}

impl Order {
    /// Sorts the tree anew, and returns how many items at the start of the list are as they were.
    pub(super) fn sort(&mut self, tree: &Tree) -> usize {
        let first_with_props =
            self.props.iter().map(|prop| self.places[prop.node as usize].item as usize).min();
        self.walk(tree);
        let back_to_front =
            |a: &Drawn, b: &Drawn| a.global_z.total_cmp(&b.global_z).then(a.sequence.cmp(&b.sequence));
        self.drawn.sort_unstable_by(back_to_front);
        self.props.sort_unstable_by(|a, b| a.host_key().cmp(&b.host_key()).then(back_to_front(a, b)));

        let mut unchanged =
            self.items.iter().zip(&self.drawn).take_while(|(old, new)| **old == new.node).count();
        self.items.clear();
        self.items.extend(self.drawn.iter().map(|drawn| drawn.node));
        for (item, &node) in self.items.iter().enumerate() {
            self.places[node as usize].item = item as u32;
        }
        // Outer hosts first, so that a prop of a prop finds its item.
        for depth in 1..=MOST_NESTED_PROPS {
            for (node, host) in self.props.iter().filter_map(|prop| Some((prop.node, prop.host?))) {
                if host.depth == depth {
                    let item = self.places[host.skeleton as usize].item;
                    self.places[node as usize].item = item;
                    unchanged = unchanged.min(item as usize);
                }
            }
        }
        unchanged.min(first_with_props.unwrap_or(usize::MAX))
    }

    pub(super) fn all_props(&self) -> impl Iterator<Item = Index> {
        self.props.iter().map(|prop| prop.node)
    }

    /// Every item and prop, in no useful order.
    pub(super) fn all_drawn(&self) -> impl Iterator<Item = Index> {
        self.items.iter().copied().chain(self.all_props())
    }

    /// The props of one skeleton with their slots. Those of one slot go back to front.
    pub(super) fn props_of(
        &self,
        skeleton: Index,
    ) -> impl DoubleEndedIterator<Item = (SlotId, Index)> + Clone {
        let place_of = |skeleton| self.props.partition_point(|prop| prop.host_key() < Some((skeleton, 0)));
        let props = &self.props[place_of(skeleton)..place_of(skeleton + 1)];
        props.iter().filter_map(|prop| Some((prop.host?.slot, prop.node)))
    }

    /// The props at one slot of a skeleton, back to front.
    pub(super) fn props_at(&self, skeleton: Index, slot: SlotId) -> impl Iterator<Item = Index> {
        let key = Some((skeleton, slot.index()));
        let from_first = &self.props[self.props.partition_point(|prop| prop.host_key() < key)..];
        from_first.iter().take_while(move |prop| prop.host_key() == key).map(|prop| prop.node)
    }

    /// The first of a node's props, or else the node, that passes the test.
    pub(super) fn find_from_top(&self, node: Index, test: &dyn Fn(&Index) -> bool) -> Option<Index> {
        let prop = self.props_of(node).rev().find_map(|(_, prop)| self.find_from_top(prop, test));
        prop.or_else(|| Some(node).filter(test))
    }

    fn walk(&mut self, tree: &Tree) {
        self.visits.clear();
        self.drawn.clear();
        self.props.clear();
        self.places.clear();
        self.places.resize(tree.nodes.len(), HIDDEN);
        if tree.links(ROOT).visible {
            self.steps.push(Step::Enter(ROOT, None));
        }
        while let Some(step) = self.steps.pop() {
            match step {
                Step::Enter(node, host) => self.enter(tree, node, host),
                Step::Draw(node, host) => self.draw(tree, node, host),
                Step::Leave(node) => self.places[node as usize].subtree_end = self.visits.len() as u32,
            }
        }
    }

    fn enter(&mut self, tree: &Tree, node: Index, host: Option<Host>) {
        let links = tree.links(node);
        let visit = self.visits.len() as u32;
        self.places[node as usize] =
            Place { visit, subtree_end: visit + 1, item: NONE, is_prop: host.is_some() };
        self.visits.push(Visit { node, parent: if node == ROOT { ROOT } else { links.parent } });
        if links.first_child == NONE {
            return self.draw(tree, node, host);
        }

        let visible = tree.children(node).filter(|&child| tree.links(child).visible);
        self.siblings.clear();
        self.siblings.extend(visible.zip(0..).map(|(child, arrival)| (tree.links(child).z, arrival, child)));
        self.siblings.sort_unstable();
        let depth = host.map_or(0, |host| host.depth) + 1;
        let enter = |&(_, _, child): &(i32, u32, Index)| {
            let slot = tree.links(child).slot.filter(|_| depth <= MOST_NESTED_PROPS);
            Step::Enter(child, slot.map(|slot| Host { skeleton: node, slot, depth }).or(host))
        };
        // The last step pushed is the first taken.
        let (behind, in_front) = self.siblings.split_at(self.siblings.partition_point(|(z, ..)| *z < 0));
        self.steps.push(Step::Leave(node));
        self.steps.extend(in_front.iter().rev().map(enter));
        self.steps.push(Step::Draw(node, host));
        self.steps.extend(behind.iter().rev().map(enter));
    }

    fn draw(&mut self, tree: &Tree, node: Index, host: Option<Host>) {
        let links = tree.links(node);
        if links.draws {
            let global_z =
                if links.batch == NONE { links.global_z } else { tree.links(links.batch).global_z };
            let list = if host.is_some() { &mut self.props } else { &mut self.drawn };
            list.push(Drawn { node, host, global_z, sequence: list.len() as u32 });
        }
    }
}
