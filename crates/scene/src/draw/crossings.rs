//! Sprites that cross the view's edge are spliced into the list or out of it.
//!
//! In a large scene some do so in every frame. Moving the bytes between them costs far less than adding
//! everything after the first again.

use marionet_core::{ListEdit, ListMark, Splice, splice_list};

use super::emit::{Emitter, ITEMS_FOR_EACH_TOUCHED};
use super::order::Place;
use super::{Drawing, Placed, Role};
use crate::tree::Tree;

/// Notes that a node has been culled, or is no longer.
pub(super) fn note(placed: &Placed, place: Place, crossed: &mut Vec<u32>, marks: &mut Vec<ListMark>) {
    // A scene that is brought up to date but never drawn must not gather these without end.
    if is_sprite(placed) && !place.is_prop && crossed.len() < marks.len() {
        crossed.push(place.item);
    } else {
        marks.truncate((place.item as usize).saturating_add(1));
    }
}

fn is_sprite(placed: &Placed) -> bool {
    matches!(placed.role, Role::Quad | Role::Mesh)
}

impl Drawing {
    pub(super) fn splice_crossed(&mut self, tree: &Tree) {
        let (listed, items) = (self.listed(), &self.order.items);
        // Whatever has taken a sprite's place since has been touched.
        self.crossed.retain(|&item| {
            (item as usize) < listed && is_sprite(&self.placed[items[item as usize] as usize])
        });
        self.crossed.sort_unstable();
        self.crossed.dedup();
        let Some(first) = self.crossed.first().map(|&item| item as usize) else { return };
        if listed - first <= self.crossed.len() * ITEMS_FOR_EACH_TOUCHED {
            self.crossed.clear();
            return self.marks.truncate(first + 1);
        }

        let emitter = Emitter { tree, order: &self.order, placed: &self.placed, looks: &self.looks };
        for &item in &self.crossed {
            let (item, start) = (item as usize, self.scratch.mark());
            emitter.emit(items[item], &mut self.scratch, None);
            let splice = Splice::after(
                &self.splices,
                self.marks[item]..self.marks[item + 1],
                start..self.scratch.mark(),
            );
            self.splices.push(splice);
        }
        self.list.truncate(self.marks[listed]);
        splice_list(&mut self.list, &self.splices, &self.scratch);
        self.scratch.clear();

        self.nodes_relisted += self.splices.len();
        let mut end = self.marks.len();
        for (item, splice) in self.crossed.drain(..).zip(self.splices.drain(..)).rev() {
            let start = item as usize + 1;
            self.marks[start..end].iter_mut().for_each(|mark| *mark = splice.moved(*mark));
            end = start;
        }
    }
}
