//! What a character has been told to wear, done in order as the pictures arrive.
//!
//! Swaps and overlays become outfit items too. The skeleton's outfit then says all that it wears, by name, so
//! it can be saved, and put on again when a file changes.

use std::cell::RefCell;
use std::collections::VecDeque;
use std::sync::Arc;

use bevy::asset::UntypedAssetId;
use bevy::platform::collections::{HashMap, HashSet};
use bevy::prelude::{Handle, warn};
use marionet::{Error, ErrorKind, Frame, Item, Outfit, Pictures, Result, Rig, Skeleton, Swap};

use crate::pictures::{Origin, Stock, keys_of};
use crate::{OutfitAsset, RigAsset};

const SWAP: &str = "swap:";
const OVERLAY: &str = "overlay:";

#[derive(Clone, Debug)]
pub(crate) enum Order {
    Wear(Handle<OutfitAsset>),
    PutOn(Item),
    TakeOff(String),
    /// These four name a slot.
    Swap(String, Swap<String>),
    Overlay(String, Swap<String>),
    Unswap(String),
    RemoveOverlays(String),
    Undress,
    /// Its outfit file or a picture has changed.
    Refresh,
}

#[derive(Debug, Default)]
pub(crate) struct Wardrobe {
    pub(crate) orders: VecDeque<Order>,
    /// By key, for all that is worn or ordered.
    origins: HashMap<String, Origin>,
    /// The rigs that it borrows from, by path.
    lenders: HashMap<String, Handle<RigAsset>>,
    /// The outfit file that it wears, and what that said.
    file: Option<(Handle<OutfitAsset>, Outfit)>,
    /// The names of the items that stand for swaps and overlays, which stay over all others.
    direct: Vec<String>,
}

impl Wardrobe {
    pub(crate) fn know(&mut self, key: &str, origin: Origin) {
        self.origins.insert(key.to_owned(), origin);
    }

    pub(crate) fn notice(&mut self, changed: &HashSet<UntypedAssetId>) {
        let file = self.file.iter().map(|(file, _)| file.id().untyped());
        let lenders = self.lenders.values().map(|rig| rig.id().untyped());
        if self.origins.values().map(Origin::id).chain(lenders).chain(file).any(|id| changed.contains(&id)) {
            self.orders.push_back(Order::Refresh);
        }
    }

    /// Starts to load the pictures of all orders, so that they need not wait for one another.
    pub(crate) fn load_ahead(&mut self, stock: &Stock) {
        for order in &self.orders {
            let swaps: Vec<_> = match order {
                Order::Swap(_, swap) | Order::Overlay(_, swap) => vec![swap],
                Order::PutOn(item) => item.swaps().chain(item.overlays()).map(|(_, swap)| swap).collect(),
                _ => continue,
            };
            for key in swaps.into_iter().map(Swap::picture) {
                // A wrong key is reported in its turn.
                if !self.origins.contains_key(key)
                    && let Ok(origin) = stock.start_loading(key)
                {
                    self.origins.insert(key.clone(), origin);
                }
            }
        }
    }

    /// Carries out orders until one has to wait. One that fails is reported, and changes nothing.
    pub(crate) fn catch_up(&mut self, skeleton: &mut Skeleton, stock: &mut Stock, report: &impl Fn(Error)) {
        if self.orders.is_empty() {
            return;
        }
        while let Some(order) = self.orders.pop_front() {
            match self.carry_out(&order, skeleton, stock) {
                Err(error) if error.kind() == ErrorKind::Pending => return self.orders.push_front(order),
                Err(error) => report(error),
                Ok(()) => {}
            }
        }
        let keys = keys_of(&skeleton.outfit());
        self.origins.retain(|key, _| keys.contains(key));
        self.lenders.retain(|key, _| keys.contains(key));
    }

    /// Dresses the skeleton of a changed rig in those items that still fit.
    pub(crate) fn carry_over(
        &mut self,
        worn: &Outfit,
        skeleton: &mut Skeleton,
        stock: &mut Stock,
        report: &impl Fn(Error),
    ) {
        for item in worn.items() {
            self.put_on(&skeleton.outfit().with(item.clone()), skeleton, stock).unwrap_or_else(report);
        }
    }

    fn carry_out(&mut self, order: &Order, skeleton: &mut Skeleton, stock: &mut Stock) -> Result<()> {
        let worn = skeleton.outfit();
        let is_direct = |item: &Item| self.direct.iter().any(|name| name == item.name());
        let (mut direct, mut items): (Vec<_>, Vec<_>) = worn.items().cloned().partition(is_direct);
        let mut file = self.file.clone();
        let is_on =
            |item: &Item, kind: &str, slot: &str| item.name().starts_with(kind) && item.slots().eq([slot]);
        match order {
            Order::Wear(handle) => {
                let outfit = stock.outfit(handle)?;
                items = outfit.items().cloned().collect();
                file = Some((handle.clone(), outfit));
            }
            Order::PutOn(item) => items.push(item.clone()),
            Order::TakeOff(name) => return skeleton.take_off(name),
            Order::Swap(slot, swap) => {
                let mut name = format!("{SWAP}{slot}");
                match swap.only_attachment() {
                    Some(attachment) => name = format!("{name}:{attachment}"),
                    None => direct.retain(|item| !is_on(item, SWAP, slot)),
                }
                direct.push(Item::new(name).swap(slot, swap.clone()));
            }
            Order::Overlay(slot, swap) => {
                let mut names = (1..).map(|number: usize| format!("{OVERLAY}{slot}:{number}"));
                let name =
                    names.find(|name| worn.items().all(|item| item.name() != name)).unwrap_or_default();
                direct.push(Item::new(name).overlay(slot, swap.clone()));
            }
            Order::Unswap(slot) => {
                skeleton.unswap(slot)?;
                direct.retain(|item| !is_on(item, SWAP, slot));
            }
            Order::RemoveOverlays(slot) => {
                skeleton.remove_overlays(slot)?;
                direct.retain(|item| !is_on(item, OVERLAY, slot));
            }
            Order::Undress => {
                skeleton.undress();
                (items, direct, file) = Default::default();
            }
            Order::Refresh => {
                if let Some((handle, old)) = &mut file
                    && let new = stock.outfit(handle)?
                    && new != *old
                {
                    items.retain(|item| old.items().all(|of_file| of_file.name() != item.name()));
                    items.splice(..0, new.items().cloned());
                    *old = new;
                }
            }
        }
        let direct_names = direct.iter().map(|item| item.name().to_owned()).collect();
        self.put_on(&items.into_iter().chain(direct).fold(Outfit::new(), Outfit::with), skeleton, stock)?;
        (self.file, self.direct) = (file, direct_names);
        Ok(())
    }

    fn put_on(&mut self, outfit: &Outfit, skeleton: &mut Skeleton, stock: &mut Stock) -> Result<()> {
        let known = skeleton.dress_warnings();
        skeleton.wear(outfit, &Fetcher(RefCell::new((self, stock))))?;
        let warnings = skeleton.dress_warnings().into_iter().filter(|warning| !known.contains(warning));
        warnings.for_each(|warning| warn!("{}: {warning}", skeleton.rig().name()));
        Ok(())
    }
}

/// Gives an outfit what has loaded, and starts to load the rest.
struct Fetcher<'a, 'w, 's>(RefCell<(&'a mut Wardrobe, &'a mut Stock<'w, 's>)>);

impl Pictures for Fetcher<'_, '_, '_> {
    fn picture(&self, key: &str) -> Result<Frame> {
        let (wardrobe, stock) = &mut *self.0.borrow_mut();
        if !wardrobe.origins.contains_key(key) {
            wardrobe.know(key, stock.start_loading(key)?);
        }
        stock.frame(key, &wardrobe.origins[key])
    }

    fn lender(&self, path: &str, atlas: Option<&str>) -> Result<Arc<Rig>> {
        let (wardrobe, stock) = &mut *self.0.borrow_mut();
        stock.lender(path, atlas, &mut wardrobe.lenders)
    }
}
