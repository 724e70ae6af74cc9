//! Keeping a Bevy sprite on a frame of an atlas.

use bevy::image::TRANSPARENT_IMAGE_HANDLE;
use bevy::prelude::*;
use bevy::sprite::Anchor;

use crate::SpriteSheet;

/// Makes the entity's [`Sprite`] show a frame of an atlas, once that has loaded and whenever it changes.
///
/// It sets the sprite's `image` and `rect`, and the [`Anchor`] if the frame has one. The rest is yours.
#[derive(Component, Clone, Debug)]
#[require(Sprite)]
#[non_exhaustive]
pub struct SheetFrame {
    /// The atlas.
    pub sheet: Handle<SpriteSheet>,
    /// The frame's name or alias. Change it to animate the sprite.
    pub name: String,
}

impl SheetFrame {
    /// The frame called `name`.
    pub fn new(sheet: Handle<SpriteSheet>, name: impl Into<String>) -> Self {
        Self { sheet, name: name.into() }
    }
}

pub(crate) fn show_frames(
    mut sprites: Query<(Ref<SheetFrame>, &mut Sprite, &mut Anchor)>,
    mut events: MessageReader<AssetEvent<SpriteSheet>>,
    sheets: Res<Assets<SpriteSheet>>,
) {
    let arrived = |event: &AssetEvent<SpriteSheet>| match *event {
        AssetEvent::Added { id } | AssetEvent::Modified { id } => Some(id),
        _ => None,
    };
    let arrived: Vec<_> = events.read().filter_map(arrived).collect();
    for (frame, mut sprite, mut anchor) in &mut sprites {
        if !frame.is_changed() && !arrived.contains(&frame.sheet.id()) {
            continue;
        }
        // The default image is a white square.
        if sprite.image == Handle::default() {
            sprite.image = TRANSPARENT_IMAGE_HANDLE;
        }
        match sheets.get(&frame.sheet).map(|sheet| sheet.sprite_and_anchor(&frame.name)) {
            Some(Ok((shown, own_anchor))) => {
                (sprite.image, sprite.rect) = (shown.image, shown.rect);
                anchor.set_if_neq(own_anchor.unwrap_or(*anchor));
            }
            Some(Err(error)) => error!("{error}"),
            None => {}
        }
    }
}
