//! What a project or a build holds, by key and by id.

use std::collections::HashMap;

use marionet_core::file_name::{PICTURE_EXTENSIONS, strip_ending};
use marionet_core::{Budget, Error, ErrorKind, Region, Result, Sampling};

use super::clip::CreatorClip;
use super::keys::Wanted;
use super::stored::Stored;
use crate::AssetKind;
use crate::source::path;

#[derive(Debug, Default)]
pub(crate) struct Catalog {
    /// What stands before the `#` of its keys.
    pub(super) root: String,
    pub(super) is_project: bool,
    /// The folders that its files lie in.
    pub(super) folders: Vec<String>,
    pub(super) entries: Vec<Entry>,
    /// Files that cannot be read, and so leave it unknown what they describe.
    pub(super) failures: Vec<Error>,
    pub(super) warnings: Vec<String>,
    /// The memory that it holds, and the steps that reading it took.
    pub(super) cost: [u64; 2],
    by_id: HashMap<String, usize>,
    by_key: HashMap<String, usize>,
    /// By the last part of the key in lower case, with and without its extension.
    by_name: HashMap<String, Vec<usize>>,
}

#[derive(Debug)]
pub(super) struct Entry {
    /// What stands after the `#`. All but a frame's have an extension, which keeps the kinds apart.
    pub(super) key: String,
    pub(super) id: String,
    pub(super) kind: AssetKind,
    /// Whether the game gave it a path, so that it keeps its key when another asks for the same.
    pub(super) has_path: bool,
    /// False in a bundle that was read only because the wanted one depends on it.
    pub(super) is_listed: bool,
    pub(super) body: Result<Body>,
}

#[derive(Debug)]
pub(super) enum Body {
    Picture(Picture),
    Frame {
        picture: Link,
        region: Region,
    },
    /// Frames under the names that it gives them.
    Sheet(Vec<(String, Link)>),
    /// Spine's or DragonBones', with the picture of each page and the name that it has there, if known.
    AtlasText {
        text: Stored,
        pages: Vec<(String, Link)>,
    },
    Skeleton {
        file: Stored,
        atlas: Option<usize>,
        scale: f32,
    },
    Clip(CreatorClip),
}

#[derive(Debug)]
pub(super) struct Picture {
    pub(super) file: Stored,
    /// The extension of each variant that was built, the chosen one first.
    pub(super) variants: Vec<String>,
    pub(super) has_alpha_below: bool,
    pub(super) is_upside_down: bool,
    pub(super) sampling: Sampling,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Link {
    Id(String),
    /// Copied `.meta` files repeat ids, so what is known by its place is linked by that.
    Place(usize),
}

impl Entry {
    pub(super) fn new(key: String, id: &str, kind: AssetKind, body: Result<Body>) -> Self {
        Self { key, id: id.to_owned(), kind, has_path: true, is_listed: true, body }
    }

    pub(super) fn name(&self) -> &str {
        let name = path::file_name(&self.key);
        if self.kind == AssetKind::Frame { name } else { without_extension(name) }
    }
}

impl Catalog {
    pub(super) fn new(root: &str, is_project: bool, folders: Vec<String>) -> Self {
        Self { root: root.to_owned(), is_project, folders, ..Self::default() }
    }

    /// Returns its place.
    pub(super) fn add(&mut self, entry: Entry, budget: &Budget) -> Result<usize> {
        budget.charge("its assets", (1024 + 4 * (entry.key.len() + entry.id.len())) as u64)?;
        if !entry.id.is_empty() {
            self.by_id.entry(entry.id.clone()).or_insert(self.entries.len());
        }
        self.entries.push(entry);
        Ok(self.entries.len() - 1)
    }

    /// Makes `id` lead where `other` does, as a texture's leads to its image.
    pub(super) fn add_alias(&mut self, id: &str, other: &str) -> Option<usize> {
        let place = *self.by_id.get(other)?;
        Some(*self.by_id.entry(id.to_owned()).or_insert(place))
    }

    /// Gives each entry from `first` on a key of its own. Those that would share one go into folders named by
    /// their ids.
    pub(super) fn settle_keys(&mut self, first: usize) {
        let mut claims = HashMap::<(String, bool), usize>::new();
        for entry in &self.entries[first..] {
            *claims.entry((entry.key.clone(), entry.has_path)).or_default() += 1;
        }
        for (place, entry) in self.entries.iter_mut().enumerate().skip(first) {
            let count = |has_path| claims.get(&(entry.key.clone(), has_path)).copied().unwrap_or(0);
            let rivals = count(true) + if entry.has_path { 0 } else { count(false) };
            let mut apart = (rivals > 1).then(|| tidy_name(&entry.id));
            while apart.is_some() || self.by_key.contains_key(&entry.key) {
                let (folder, name) = (path::folder(&entry.key), path::file_name(&entry.key));
                let between = apart.take().unwrap_or_else(|| place.to_string());
                entry.key = path::tidy(&format!("./{folder}/{between}/{name}"));
            }
            self.by_key.insert(entry.key.clone(), place);
            let mut names = vec![path::file_name(&entry.key).to_lowercase(), entry.name().to_lowercase()];
            names.dedup();
            names.into_iter().for_each(|name| self.by_name.entry(name).or_default().push(place));
        }
    }

    pub(super) fn whole_key(&self, place: usize) -> String {
        format!("{}#{}", self.root, self.entries[place].key)
    }

    pub(super) fn with_key(&self, key: &str) -> Option<usize> {
        self.by_key.get(key).copied()
    }

    /// Where a link leads, if to an asset of this kind.
    pub(super) fn follow(&self, link: &Link, kind: AssetKind) -> Option<usize> {
        let of_kind = |place: &usize| self.entries[*place].kind == kind;
        let by_id = |id: &str| self.by_id.get(id).copied().filter(of_kind);
        match link {
            Link::Place(place) => Some(*place).filter(of_kind),
            // A 3.x texture is a sub-asset of its image.
            Link::Id(id) => by_id(id).or_else(|| by_id(id.split_once('@')?.0)),
        }
    }

    /// The asset with this key or id, or else the one whose key ends so, with or without its extension.
    pub(super) fn find(&self, name: &str, wanted: Wanted, budget: &Budget) -> Result<Option<usize>> {
        if let Some(place) = self.with_key(name).or_else(|| self.by_id.get(&long_id(name)).copied()) {
            return Ok(Some(place));
        }
        let name = name.to_lowercase();
        let mut found = self.ending_in(&name, budget)?;
        // Frames have lost the extension that people know their pictures by.
        if let Some(stem) = strip_ending(&name, &PICTURE_EXTENSIONS) {
            let frames = self.ending_in(stem, budget)?.into_iter();
            found.extend(frames.filter(|&place| self.entries[place].kind == AssetKind::Frame));
        }
        let rank = |place: &usize| (!self.entries[*place].is_listed, wanted.rank(self.entries[*place].kind));
        let best = found.iter().map(rank).min();
        found.retain(|place| Some(rank(place)) == best);
        if found.len() < 2 {
            return Ok(found.pop());
        }
        const MOST_SHOWN: usize = 8;
        let keys: Vec<&str> = found.iter().take(MOST_SHOWN).map(|&place| &*self.entries[place].key).collect();
        let cause = format!("{} assets have this name", found.len());
        Err(Error::new(ErrorKind::InvalidArgument, cause)
            .with_help(format!("say which: {}", keys.join(", "))))
    }

    fn ending_in(&self, lower_case: &str, budget: &Budget) -> Result<Vec<usize>> {
        let named = self.by_name.get(path::file_name(lower_case)).map_or(&[][..], Vec::as_slice);
        budget.work("looking for it", 256 * named.len() as u64)?;
        let folder = path::folder(lower_case);
        let is_in_folder = |place: &usize| {
            let own = path::folder(&self.entries[*place].key).to_lowercase();
            folder.is_empty()
                || own.strip_suffix(folder).is_some_and(|rest| rest.is_empty() || rest.ends_with('/'))
        };
        Ok(named.iter().copied().filter(is_in_folder).collect())
    }
}

pub(super) fn without_extension(name: &str) -> &str {
    name.rsplit_once('.')
        .filter(|(stem, end)| !stem.is_empty() && !end.contains('/'))
        .map_or(name, |parts| parts.0)
}

/// A name or path from a file, as a relative path of bounded length that tidying leaves alone. It may be empty.
pub(super) fn tidy_name(name: &str) -> String {
    const LONGEST: usize = 400;
    let end = &name[name.ceil_char_boundary(name.len().saturating_sub(LONGEST))..];
    let parts = end.split(['/', '\\']).filter(|part| !matches!(*part, "" | "." | ".." | "db:"));
    parts.collect::<Vec<_>>().join("/")
}

/// An id with the 22 characters that builds shorten a uuid to spelt out again.
pub(super) fn long_id(id: &str) -> String {
    use base64::Engine;
    let (uuid, tail) = id.split_at(id.find('@').unwrap_or(id.len()));
    let expanded = uuid.split_at_checked(2).filter(|_| uuid.len() == 22).and_then(|(start, rest)| {
        let bytes = base64::engine::general_purpose::STANDARD.decode(rest).ok()?;
        let hex: String = bytes.iter().map(|byte| format!("{byte:02x}")).collect();
        Some(format!(
            "{start}{}-{}-{}-{}-{}{tail}",
            &hex[..6],
            &hex[6..10],
            &hex[10..14],
            &hex[14..18],
            &hex[18..]
        ))
    });
    expanded.unwrap_or_else(|| id.to_owned())
}
