//! The names in one folder, for finding one that was written in another letter case.

use std::collections::BTreeMap;

use marionet_core::{Error, ErrorKind, Result};

#[derive(Debug, Default)]
pub(crate) struct Listing {
    /// Sorted.
    names: Vec<String>,
    /// Places in `names`, in order.
    by_lower_case: BTreeMap<String, Vec<usize>>,
}

impl Listing {
    pub(crate) fn new(mut names: Vec<String>) -> Self {
        names.sort_unstable();
        names.dedup();
        let mut by_lower_case: BTreeMap<String, Vec<usize>> = BTreeMap::new();
        for (place, name) in names.iter().enumerate() {
            by_lower_case.entry(name.to_lowercase()).or_default().push(place);
        }
        Self { names, by_lower_case }
    }

    /// In order.
    pub(crate) fn names(&self) -> &[String] {
        &self.names
    }

    /// The names that start with `lower_case`, in any letter case.
    pub(crate) fn starting_with<'a>(&'a self, lower_case: &'a str) -> impl Iterator<Item = &'a str> {
        let from_there = self.by_lower_case.range(lower_case.to_owned()..);
        let alike = from_there.take_while(move |(name, _)| name.starts_with(lower_case));
        alike.flat_map(|(_, places)| places).map(|&place| self.names[place].as_str())
    }

    /// The listed name that differs from `name` in letter case at most, or else `name` itself.
    pub(crate) fn spelling<'a>(&'a self, name: &'a str) -> Result<&'a str> {
        let is_listed = || self.names.binary_search_by(|listed| listed.as_str().cmp(name)).is_ok();
        match self.by_lower_case.get(&name.to_lowercase()).map(Vec::as_slice) {
            Some(&[only]) => Ok(&self.names[only]),
            Some(&[one, other, ..]) if !is_listed() => {
                let (one, other) = (&self.names[one], &self.names[other]);
                let cause =
                    format!("no such file, and both {one:?} and {other:?} match it but for letter case");
                Err(Error::new(ErrorKind::NotFound, cause))
            }
            _ => Ok(name),
        }
    }
}
