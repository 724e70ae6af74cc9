//! Finding one of many names without going through them all.

use std::sync::OnceLock;

/// The places of a list's items in the order of their names, sorted when first needed.
#[derive(Clone, Debug, Default)]
pub(crate) struct NameOrder(OnceLock<Box<[u32]>>);

impl NameOrder {
    /// The place of the first item called `wanted`. The list must be the same in each call.
    pub(crate) fn find<T>(&self, list: &[T], name: impl Fn(&T) -> &str, wanted: &str) -> Option<usize> {
        let name_at = |place: &u32| name(&list[*place as usize]);
        let sorted = self.0.get_or_init(|| {
            let mut places: Box<[u32]> = (0..list.len() as u32).collect();
            places.sort_by_key(name_at);
            places
        });
        let first = sorted.get(sorted.partition_point(|place| name_at(place) < wanted))?;
        (name_at(first) == wanted).then_some(*first as usize)
    }
}

/// One for each of a rig's lists.
#[derive(Clone, Debug, Default)]
pub(crate) struct Names {
    pub(crate) bones: NameOrder,
    pub(crate) slots: NameOrder,
    pub(crate) animations: NameOrder,
    pub(crate) skins: NameOrder,
    pub(crate) constraints: NameOrder,
}

#[cfg(test)]
mod tests {
    use std::cell::Cell;

    use super::NameOrder;

    #[test]
    fn the_first_of_a_name_is_found_by_looking_at_few() {
        let list: Vec<String> = (0..4096).map(|place| format!("b{}", place % 4000)).collect();
        let (order, looks) = (NameOrder::default(), Cell::new(0));
        assert_eq!(order.find(&list, String::as_str, "b7"), Some(7));
        assert_eq!(order.find(&list, String::as_str, "c"), None);
        let found = order.find(
            &list,
            |name| {
                looks.set(looks.get() + 1);
                name
            },
            "b3999",
        );
        assert_eq!(found, Some(3999));
        assert!(looks.get() <= 15, "{}", looks.get());
    }
}
