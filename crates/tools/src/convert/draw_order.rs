//! Draw order keys as JSON. Before 4.3 the keys of folders become keys of the whole order.

use std::collections::{HashMap, HashSet};

use marionet_spine::data::Version::V4_3;
use marionet_spine::data::{AnimationData, FromIndex, OrderKey, SlotId, Target};

use super::animations::{Keyed, key_at};
use super::curves::in_order;
use super::document::Document;
use super::json::{Object, list};

/// A timeline that orders some slots, or all.
struct Ordering<'a> {
    slots: &'a [SlotId],
    times: &'a [f32],
    keys: &'a [OrderKey],
}

impl Ordering<'_> {
    fn at(&self, time: f32) -> &[SlotId] {
        let key = self.times.partition_point(|&start| start <= time).checked_sub(1);
        key.and_then(|key| self.keys[key].as_deref()).unwrap_or(self.slots)
    }
}

/// The keys of the whole order, and the folders.
pub(super) fn keys(document: &Document, animation: &AnimationData) -> (Vec<Keyed>, Vec<Object>) {
    let all: Vec<SlotId> = (0..document.rig.slots.len()).map(SlotId::new).collect();
    let (mut joined, mut folders) = (Vec::new(), Vec::new());
    for timeline in &animation.timelines {
        let times = animation.times(timeline);
        match &timeline.target {
            Target::DrawOrder(keys) => joined.push(Ordering { slots: &all, times, keys }),
            Target::Folder(folder) => {
                let own = if document.to.since(V4_3) { &mut folders } else { &mut joined };
                own.push(Ordering { slots: &folder.0, times, keys: &folder.1 });
            }
            _ => {}
        }
    }
    let whole_key = |time: f32| {
        let mut order = all.clone();
        for ordering in &joined {
            let members: HashSet<&SlotId> = ordering.slots.iter().collect();
            let places = order.iter_mut().filter(|slot| members.contains(&**slot));
            places.zip(ordering.at(time)).for_each(|(place, &slot)| *place = slot);
        }
        (time, key(document, time, &all, &order))
    };
    let folder = |folder: &Ordering<'_>| {
        let keys = folder.times.iter().map(|&time| key(document, time, folder.slots, folder.at(time)));
        Object::new()
            .with("slots", list(folder.slots.iter().map(|&slot| document.slot_name(slot))))
            .with("keys", list(keys))
    };
    let times = in_order(joined.iter().flat_map(|ordering| ordering.times).copied());
    (times.into_iter().map(whole_key).collect(), folders.iter().map(folder).collect())
}

/// Lists the fewest slots: the longest run that keeps its order fills the gaps by itself.
fn key(document: &Document, time: f32, setup: &[SlotId], order: &[SlotId]) -> Object {
    let places: HashMap<SlotId, i32> = order.iter().copied().zip(0..).collect();
    let places: Vec<i32> = setup.iter().map(|slot| places[slot]).collect();
    // For each length of a rising run, its lowest last slot; and for each slot, the one before it in its run.
    let (mut ends, mut before) = (Vec::<usize>::new(), Vec::new());
    for (index, &place) in places.iter().enumerate() {
        let length = ends.partition_point(|&end| places[end] < place);
        before.push(length.checked_sub(1).map(|shorter| ends[shorter]));
        ends.resize(ends.len().max(length + 1), index);
        ends[length] = index;
    }
    let unlisted: HashSet<usize> =
        std::iter::successors(ends.last().copied(), |&index| before[index]).collect();
    let offset = |index: usize| {
        Object::new()
            .with("slot", document.slot_name(setup[index]))
            .with("offset", places[index] - index as i32)
    };
    key_at(time).listing("offsets", (0..setup.len()).filter(|index| !unlisted.contains(index)).map(offset))
}
