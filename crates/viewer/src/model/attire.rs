//! What one character wears. It holds only names, so it outlasts a reload and a copy is a step to undo.

use std::collections::{BTreeSet, HashMap};

use marionet::{Assets, Color, Error, Item, Outfit, Result, Skeleton};

/// The item of a saved outfit that holds the skins.
const SKINS: &str = "skins";

#[derive(Clone, Debug, Default, PartialEq)]
pub(crate) struct Attire {
    /// `None` leaves the file's.
    pub(crate) skins: Option<Vec<String>>,
    /// Its pictures' keys are whole paths.
    pub(crate) outfit: Outfit,
    pub(crate) outfit_file: Option<String>,
    /// The outfit as its file or the scene last gave it.
    pub(super) as_read: Outfit,
    /// Slots whose pictures came from the scene file, and have been moved into the outfit to be adjusted.
    pub(super) taken_over: BTreeSet<String>,
}

impl Attire {
    /// Puts on all that can be put on, and returns the errors of the rest.
    pub(super) fn apply(&self, skeleton: &mut Skeleton, assets: &Assets) -> Vec<Error> {
        let mut outcomes = Vec::from_iter(self.skins.as_ref().map(|skins| skeleton.set_skins(skins)));
        if self.outfit_file.is_some() {
            skeleton.undress();
        }
        for slot in &self.taken_over {
            outcomes.push(skeleton.unswap(slot).and_then(|()| skeleton.remove_overlays(slot)));
        }
        if skeleton.wear(&self.outfit, assets).is_err() {
            outcomes.extend(self.outfit.items().map(|item| skeleton.put_on(item.clone(), assets)));
        }
        outcomes.into_iter().filter_map(Result::err).collect()
    }

    /// Takes up what has changed in the outfit's file, or else in the scene's `skeleton`. Items that the user has
    /// changed stay as they are.
    pub(super) fn read_again(&mut self, skeleton: &Skeleton, assets: &Assets) -> Result<()> {
        let mut skeleton = skeleton.clone();
        if let Some(file) = &self.outfit_file {
            assets.dress(&mut skeleton, file)?;
        }
        let fresh = skeleton.outfit();
        if fresh == self.as_read {
            return Ok(());
        }
        self.outfit = merge(&self.as_read, &self.outfit, &fresh);
        // Skins that were saved from here go back to the list, where they can be changed.
        let is_skin_list = |item: &&Item| **item == skin_item(SKINS.into(), item.skins());
        if let Some(item) =
            fresh.items().next().filter(|item| self.outfit_file.is_some() && is_skin_list(item))
        {
            self.outfit.take_off(SKINS);
            if self.as_read.items().next() != Some(item) {
                self.skins = Some(item.skins().map(str::to_owned).collect());
            }
        }
        self.as_read = fresh;
        Ok(())
    }

    /// The outfit, over an item for the skins that `skeleton` wears beneath it.
    pub(super) fn whole_outfit(&self, skeleton: &Skeleton) -> Outfit {
        let is_own = |skin: &&str| !self.outfit.items().flat_map(Item::skins).any(|other| other == *skin);
        let skins: Vec<&str> = match &self.skins {
            Some(skins) => skins.iter().map(String::as_str).collect(),
            None => skeleton.skins().filter(is_own).collect(),
        };
        let first = (!skins.is_empty()).then(|| skin_item(unused_name(&self.outfit, SKINS), skins));
        outfit_of(first.iter().chain(self.outfit.items()))
    }

    pub(crate) fn is_hidden(&self, slot: &str) -> bool {
        self.outfit.items().fold(false, |hidden, item| {
            (hidden || item.hidden_slots().any(|name| name == slot))
                && !item.shown_slots().any(|name| name == slot)
        })
    }

    pub(crate) fn dye(&self, slot: &str) -> Color {
        let dyes = self.outfit.items().flat_map(Item::dyes).filter(|(name, _)| *name == slot);
        dyes.last().map_or(Color::WHITE, |(_, color)| color)
    }

    pub(super) fn set_hidden(&mut self, slot: &str, hidden: bool) {
        let blank = |item: &Item| Item::new(item.name());
        self.take_off_if(|item| *item == blank(item).hide(slot) || *item == blank(item).show(slot));
        if self.is_hidden(slot) != hidden {
            let state = if hidden { "hidden" } else { "shown" };
            let item = Item::new(unused_name(&self.outfit, &format!("{slot} {state}")));
            self.outfit.put_on(if hidden { item.hide(slot) } else { item.show(slot) });
        }
    }

    pub(super) fn set_dye(&mut self, slot: &str, color: Color) {
        let old = self.dye(slot);
        self.take_off_if(|item| *item == Item::new(item.name()).dye(slot, old));
        if self.dye(slot) != color {
            self.outfit.put_on(Item::new(unused_name(&self.outfit, &format!("{slot} dye"))).dye(slot, color));
        }
    }

    pub(super) fn take_off_if(&mut self, is_unwanted: impl Fn(&Item) -> bool) {
        self.outfit = outfit_of(self.outfit.items().filter(|item| !is_unwanted(item)));
    }
}

/// `wanted`, with a number after it if an item has that name.
pub(super) fn unused_name(outfit: &Outfit, wanted: &str) -> String {
    let numbered = (2..).map(|number| format!("{wanted} {number}"));
    let mut names = std::iter::once(wanted.to_owned()).chain(numbered);
    names.find(|name| outfit.items().all(|item| item.name() != name)).unwrap_or_default()
}

fn skin_item<'a>(name: String, skins: impl IntoIterator<Item = &'a str>) -> Item {
    skins.into_iter().fold(Item::new(name), Item::skin)
}

fn outfit_of<'a>(items: impl Iterator<Item = &'a Item>) -> Outfit {
    items.cloned().fold(Outfit::new(), Outfit::with)
}

/// The items of `theirs`, but for those that `mine` has changed, removed or added since `base`.
fn merge(base: &Outfit, mine: &Outfit, theirs: &Outfit) -> Outfit {
    let [in_base, in_mine, in_theirs] = [base, mine, theirs]
        .map(|outfit| outfit.items().map(|item| (item.name(), item)).collect::<HashMap<_, _>>());
    let is_changed = |item: &Item| in_base.get(item.name()) != in_mine.get(item.name());
    let kept = theirs
        .items()
        .filter_map(|item| if is_changed(item) { in_mine.get(item.name()).copied() } else { Some(item) });
    outfit_of(
        kept.chain(mine.items().filter(|item| is_changed(item) && !in_theirs.contains_key(item.name()))),
    )
}
