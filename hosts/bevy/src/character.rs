//! The character component, and making its skeleton once the rig is there.

use std::fmt;
use std::sync::Arc;

use bevy::camera::primitives::Aabb;
use bevy::camera::visibility::{VisibilityClass, add_visibility_class};
use bevy::prelude::*;
use marionet::{Error, Item, Result, Skeleton, Swap};

use crate::pictures::{Origin, Stock};
use crate::triangles::Triangles;
use crate::wardrobe::{Order, Wardrobe};
use crate::{OutfitAsset, Picture, RigAsset};

/// How many calls are kept for a rig that failed to load, in case its file is put right.
const MOST_KEPT_CALLS: usize = 256;

type Setup = Box<dyn Fn(&mut Skeleton) -> Result<()> + Send + Sync>;
type Edit = Box<dyn FnOnce(&mut Skeleton) -> Result<()> + Send + Sync>;

/// A Spine character. It is drawn among sprites by its `Transform`'s z, one skeleton unit to a world unit.
///
/// Every call can be made before anything has loaded. A wrong name or a bad file is logged and changes nothing.
/// Calls that dress it take effect in `PostUpdate`, in order, each once its pictures have arrived.
#[derive(Component)]
#[require(Transform, Visibility, VisibilityClass, Aabb)]
#[component(on_add = add_visibility_class::<Character>)]
pub struct Character {
    rig: Handle<RigAsset>,
    pub(crate) skeleton: Option<Skeleton>,
    setup: Option<Setup>,
    edits: Vec<Edit>,
    wardrobe: Wardrobe,
    /// Whether it has been dressed for the first time. Until then it is not drawn.
    pub(crate) is_ready: bool,
    pub(crate) triangles: Arc<Triangles>,
}

/// Triggered on a [`Character`] when it first shows, dressed, and again whenever its rig has changed.
#[derive(EntityEvent, Clone, Debug)]
#[non_exhaustive]
pub struct CharacterReady {
    /// The character.
    pub entity: Entity,
}

impl Character {
    /// A character in the setup pose.
    pub fn new(rig: Handle<RigAsset>) -> Self {
        let (skeleton, setup, edits, wardrobe, triangles) = Default::default();
        Self { rig, skeleton, setup, edits, wardrobe, is_ready: false, triangles }
    }

    /// Runs `setup` on each new skeleton: when the rig has loaded, and again whenever it has changed.
    #[must_use]
    pub fn with_setup(self, setup: impl Fn(&mut Skeleton) -> Result<()> + Send + Sync + 'static) -> Self {
        Self { setup: Some(Box::new(setup)), ..self }
    }

    /// The rig that it was made with.
    pub fn rig(&self) -> &Handle<RigAsset> {
        &self.rig
    }

    /// Its pose, tracks, bones and outfit, once the rig has loaded.
    pub fn skeleton(&self) -> Option<&Skeleton> {
        self.skeleton.as_ref()
    }

    /// The same, to change. Unlike [`edit`](Self::edit), this leaves errors to you.
    pub fn skeleton_mut(&mut self) -> Option<&mut Skeleton> {
        self.skeleton.as_mut()
    }

    /// Changes the skeleton now, or as soon as the rig has loaded. An error is logged.
    pub fn edit(
        &mut self,
        edit: impl FnOnce(&mut Skeleton) -> Result<()> + Send + Sync + 'static,
    ) -> &mut Self {
        match &mut self.skeleton {
            Some(skeleton) => edit(skeleton).unwrap_or_else(|error| error!("{error}")),
            None => self.edits.push(Box::new(edit)),
        }
        self
    }

    /// Plays an animation once on track 0, fading from what was playing.
    pub fn play(&mut self, animation: impl Into<String>) -> &mut Self {
        let animation = animation.into();
        self.edit(move |skeleton| skeleton.play(&animation).map(drop))
    }

    /// The same, without end.
    pub fn play_looping(&mut self, animation: impl Into<String>) -> &mut Self {
        let animation = animation.into();
        self.edit(move |skeleton| skeleton.play(&animation).map(|entry| _ = entry.looping()))
    }

    /// Shows another picture in a slot, as [`Skeleton::swap`] does.
    pub fn swap(&mut self, slot: impl Into<String>, picture: impl Into<Picture>) -> &mut Self {
        self.swap_with(slot, picture, |swap| swap)
    }

    /// The same, with any of a [`Swap`]'s options: `|swap| swap.fit(Fit::Natural).rotation(15.0)`.
    pub fn swap_with(
        &mut self,
        slot: impl Into<String>,
        picture: impl Into<Picture>,
        options: impl FnOnce(Swap<String>) -> Swap<String>,
    ) -> &mut Self {
        let swap = options(self.swap_for(picture.into()));
        self.order(Order::Swap(slot.into(), swap))
    }

    /// Undoes a slot's swaps. Those of outfit items stay.
    pub fn unswap(&mut self, slot: impl Into<String>) -> &mut Self {
        self.order(Order::Unswap(slot.into()))
    }

    /// Adds a picture over a slot's own, as [`Skeleton::overlay`] does.
    pub fn overlay(&mut self, slot: impl Into<String>, picture: impl Into<Picture>) -> &mut Self {
        self.overlay_with(slot, picture, |swap| swap)
    }

    /// The same, with any of a [`Swap`]'s options.
    pub fn overlay_with(
        &mut self,
        slot: impl Into<String>,
        picture: impl Into<Picture>,
        options: impl FnOnce(Swap<String>) -> Swap<String>,
    ) -> &mut Self {
        let swap = options(self.swap_for(picture.into()));
        self.order(Order::Overlay(slot.into(), swap))
    }

    /// Removes a slot's overlays. Those of outfit items stay.
    pub fn remove_overlays(&mut self, slot: impl Into<String>) -> &mut Self {
        self.order(Order::RemoveOverlays(slot.into()))
    }

    /// Wears an outfit file in place of all items before. Swaps and overlays stay on top of it.
    pub fn wear(&mut self, outfit: Handle<OutfitAsset>) -> &mut Self {
        self.order(Order::Wear(outfit))
    }

    /// Adds one item, in place of any of the same name. Its pictures' keys are asset paths.
    pub fn put_on(&mut self, item: Item) -> &mut Self {
        self.order(Order::PutOn(item))
    }

    /// Takes off the item called `name`.
    pub fn take_off(&mut self, name: impl Into<String>) -> &mut Self {
        self.order(Order::TakeOff(name.into()))
    }

    /// Undoes every item, swap, overlay, dye and hidden slot.
    pub fn undress(&mut self) -> &mut Self {
        self.order(Order::Undress)
    }

    /// Whether any call to dress it has yet to take effect.
    pub fn is_dressing(&self) -> bool {
        !self.wardrobe.orders.is_empty()
    }

    fn swap_for(&mut self, Picture { key, image }: Picture) -> Swap<String> {
        if let Some(image) = image {
            self.wardrobe.know(&key, Origin::Image(image));
        }
        Swap::named(key)
    }

    fn order(&mut self, order: Order) -> &mut Self {
        self.wardrobe.orders.push_back(order);
        self
    }

    fn make_skeleton(&mut self, rig: &RigAsset, stock: &mut Stock, report: &impl Fn(Error)) {
        let mut skeleton = Skeleton::new(Arc::clone(rig.rig()));
        if let Some(setup) = &self.setup {
            setup(&mut skeleton).unwrap_or_else(report);
        }
        if let Some(mut old) = self.skeleton.take() {
            self.wardrobe.carry_over(&old.outfit(), &mut skeleton, stock, report);
            carry_on(&mut old, &mut skeleton, report);
        }
        self.edits.drain(..).for_each(|edit| edit(&mut skeleton).unwrap_or_else(report));
        self.skeleton = Some(skeleton);
    }
}

impl fmt::Debug for Character {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Character")
            .field("rig", &self.rig)
            .field("is_ready", &self.is_ready)
            .finish_non_exhaustive()
    }
}

/// Gives the skeleton of a changed rig the old one's skins, colour, place and animations.
fn carry_on(old: &mut Skeleton, new: &mut Skeleton, report: &impl Fn(Error)) {
    // That leaves only its own skins.
    old.undress();
    new.set_skins(old.skins()).unwrap_or_else(report);
    new.set_color(old.color());
    new.set_position(old.position());
    new.set_scale(old.scale());
    new.set_speed(old.speed());
    new.clear_tracks();
    for track in 0..=u8::MAX {
        if let Some(playing) = old.playing(track).filter(|playing| playing.animation().is_some()) {
            match new.track(track).play(playing.name()) {
                Ok(entry) => _ = entry.set_looping(playing.is_looping()).time(playing.elapsed()),
                Err(error) => report(error),
            }
        }
    }
    // The game has heard all of this before.
    new.advance(0.0);
    new.drain_events().for_each(drop);
}

pub(crate) fn catch_up(
    mut commands: Commands,
    mut characters: Query<(Entity, &mut Character)>,
    rigs: Res<Assets<RigAsset>>,
    mut stock: Stock,
) {
    let changed = stock.take_changes();
    for (entity, mut character) in &mut characters {
        let character = character.bypass_change_detection();
        let report = |error: Error| error!("character {entity}: {error}");
        let is_in_use =
            |rig: &RigAsset| character.skeleton().is_some_and(|old| Arc::ptr_eq(old.rig(), rig.rig()));
        let new_rig = rigs.get(&character.rig).filter(|rig| !is_in_use(rig));
        if let Some(rig) = new_rig {
            character.make_skeleton(rig, &mut stock, &report);
        }
        character.wardrobe.load_ahead(&stock);
        let Some(skeleton) = &mut character.skeleton else {
            if stock.server.load_state(&character.rig).is_failed() {
                character.edits.truncate(MOST_KEPT_CALLS);
                character.wardrobe.orders.truncate(MOST_KEPT_CALLS);
            }
            continue;
        };
        if !changed.is_empty() {
            character.wardrobe.notice(&changed);
        }
        character.wardrobe.catch_up(skeleton, &mut stock, &report);
        let is_news = if character.is_ready { new_rig.is_some() } else { !character.is_dressing() };
        if is_news {
            character.is_ready = true;
            commands.trigger(CharacterReady { entity });
        }
    }
}
