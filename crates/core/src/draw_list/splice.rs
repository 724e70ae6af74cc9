//! Putting parts of another size in the middle of a list, by moving what lies between them.

use std::ops::Range;

use super::{DrawList, ListEdit, ListMark, Run};

/// One part of a list that gives way to a part of another.
#[derive(Clone, Debug)]
pub struct Splice {
    /// The part that goes.
    pub old: Range<ListMark>,
    /// The part of the other list that comes.
    pub new: Range<ListMark>,
    /// Where that ends once all splices are made.
    end: ListMark,
}

impl Splice {
    /// A splice that lies after all of `earlier`.
    pub fn after(earlier: &[Self], old: Range<ListMark>, new: Range<ListMark>) -> Self {
        let start = earlier.last().map_or(old.start, |last| last.moved(old.start));
        Self { end: shifted(new.end, new.start, start), old, new }
    }

    /// Where a place between this splice and the next comes to lie.
    #[inline]
    pub fn moved(&self, mark: ListMark) -> ListMark {
        shifted(mark, self.old.end, self.end)
    }
}

/// Where `mark` goes if `from`, which is not after it, goes `to`.
#[inline]
fn shifted(mark: ListMark, from: ListMark, to: ListMark) -> ListMark {
    ListMark { vertex: mark.vertex - from.vertex + to.vertex, index: mark.index - from.index + to.index }
}

fn vertices_of(part: &Range<ListMark>) -> Range<usize> {
    part.start.vertex as usize..part.end.vertex as usize
}

fn indices_of(part: &Range<ListMark>) -> Range<usize> {
    part.start.index as usize..part.end.index as usize
}

/// Makes the splices, with parts of `newer`. No triangle may reach across the ends of a part.
pub fn splice_list(list: &mut DrawList, splices: &[Splice], newer: &DrawList) {
    let Some(last) = splices.last() else { return };
    let (old_end, new_end) = (list.mark(), last.moved(list.mark()));
    list.vertices.grow(new_end.vertex.saturating_sub(old_end.vertex) as usize);
    list.indices.grow(new_end.index.saturating_sub(old_end.index) as usize);
    let kept = splices.iter().enumerate().map(|(number, splice)| {
        (splice.old.end..splices.get(number + 1).map_or(old_end, |next| next.old.start), splice.end)
    });

    // In this order, no stretch lands on one that has yet to move.
    let vertices = kept.clone().map(|(part, to)| (vertices_of(&part), to.vertex as usize));
    let (earlier, later) = (vertices.clone(), vertices.rev());
    for (from, to) in
        earlier.filter(|(from, to)| *to < from.start).chain(later.filter(|(from, to)| *to > from.start))
    {
        list.vertices.copy_within(from, to);
    }
    let goes_earlier = |(part, to): &(Range<ListMark>, ListMark)| to.index <= part.start.index;
    let moving = kept.clone().filter(|(part, to)| part.start != *to);
    for (part, to) in
        moving.clone().filter(goes_earlier).chain(moving.rev().filter(|kept| !goes_earlier(kept)))
    {
        list.indices.copy_within(indices_of(&part), to.index as usize);
        renumber(list, &part, to);
    }

    for splice in splices {
        let length = shifted(splice.new.end, splice.new.start, ListMark::default());
        let start = shifted(splice.end, length, ListMark::default());
        let part = start..splice.end;
        list.vertices[vertices_of(&part)].copy_from_slice(&newer.vertices[vertices_of(&splice.new)]);
        list.indices[indices_of(&part)].copy_from_slice(&newer.indices[indices_of(&splice.new)]);
        renumber(list, &splice.new, start);
    }
    list.vertices.truncate(new_end.vertex as usize);
    list.indices.truncate(new_end.index as usize);

    // The new runs are added behind the old, and then take their place.
    let old_runs = list.runs.len();
    let carry = |list: &mut DrawList, from: Option<&DrawList>, part: &Range<ListMark>| {
        let part = part.start.index..part.end.index;
        for place in runs_over(from.map_or(&list.runs[..old_runs], DrawList::runs), &part) {
            let run = from.unwrap_or(list).runs[place].clone();
            let count = run.indices.end.min(part.end) - run.indices.start.max(part.start);
            append_run(list, old_runs, run, count);
        }
    };
    carry(list, None, &(ListMark::default()..splices[0].old.start));
    for (splice, (part, _)) in splices.iter().zip(kept) {
        carry(list, Some(newer), &splice.new);
        carry(list, None, &part);
    }
    list.runs.rotate_left(old_runs);
    list.runs.truncate(list.runs.len() - old_runs);
    list.runs.drop_spares();
}

/// Points the indices of a part that has been put at `to` at its vertices again.
fn renumber(list: &mut DrawList, part: &Range<ListMark>, to: ListMark) {
    let shift = to.vertex.wrapping_sub(part.start.vertex);
    for index in &mut list.indices[to.index as usize..][..indices_of(part).len()] {
        *index = index.wrapping_add(shift);
    }
}

/// The places of the runs that hold any of these indices.
fn runs_over(runs: &[Run], indices: &Range<u32>) -> Range<usize> {
    let first = runs.partition_point(|run| run.indices.end <= indices.start);
    first..if indices.is_empty() {
        first
    } else {
        runs.partition_point(|run| run.indices.start < indices.end)
    }
}

/// Adds `count` indices in the state of `run` to the runs from `first` on.
fn append_run(list: &mut DrawList, first: usize, run: Run, count: u32) {
    match list.runs[first..].last_mut() {
        Some(last) if last.state() == run.state() => last.indices.end += count,
        last => {
            let start = last.map_or(0, |last| last.indices.end);
            list.runs.push(Run { indices: start..start + count, ..run });
        }
    }
}
