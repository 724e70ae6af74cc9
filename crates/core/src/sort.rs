//! Unstable sorting that is fast natively and small in WebAssembly.
//!
//! The standard sort is several kilobytes for each type that it sorts, and the npm package is downloaded.
//! Items that compare equal may end up in another order in each build.

use std::cmp::Ordering;

pub fn all<T: Ord>(items: &mut [T]) {
    by(items, T::cmp);
}

pub fn by_key<T, K: Ord>(items: &mut [T], key: impl Fn(&T) -> K) {
    by(items, |a, b| key(a).cmp(&key(b)));
}

pub fn by<T>(items: &mut [T], compare: impl Fn(&T, &T) -> Ordering) {
    if cfg!(target_family = "wasm") {
        heap_sort(items, &|a, b| compare(a, b).is_lt());
    } else {
        items.sort_unstable_by(compare);
    }
}

#[inline(never)]
fn heap_sort<T>(items: &mut [T], is_less: &dyn Fn(&T, &T) -> bool) {
    if items.is_sorted_by(|a, b| !is_less(b, a)) {
        return;
    }
    let count = items.len();
    // The first steps build the heap, and the rest each move its top to the end.
    for step in (0..count + count / 2).rev() {
        let (mut parent, heap_size) = if step >= count { (step - count, count) } else { (0, step) };
        if step < count {
            items.swap(0, step);
        }
        while let mut child = 2 * parent + 1
            && child < heap_size
        {
            child += usize::from(child + 1 < heap_size && is_less(&items[child], &items[child + 1]));
            if !is_less(&items[parent], &items[child]) {
                break;
            }
            items.swap(parent, child);
            parent = child;
        }
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn the_small_sort_agrees_with_the_standard_one() {
        for count in 0..70u32 {
            let mut small: Vec<u32> = (0..count).map(|at| at.wrapping_mul(2_654_435_761) % 41).collect();
            let mut standard = small.clone();
            standard.sort_unstable();
            super::heap_sort(&mut small, &|a, b| a < b);
            assert_eq!(small, standard);
        }
    }
}
