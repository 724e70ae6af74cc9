//! The textures that JavaScript has been told of. It names them by id, and keeps none alive.

use std::collections::BTreeMap;

use marionet::draw::WeakTexture;
use marionet::{Error, ErrorKind, Result, Texture};

#[derive(Debug, Default)]
pub(crate) struct Textures {
    known: BTreeMap<u64, WeakTexture>,
    /// The count at which those that have gone are next forgotten.
    sweep_at: usize,
}

impl Textures {
    /// The id by which JavaScript can ask about the texture.
    pub(crate) fn introduce(&mut self, texture: &Texture) -> f64 {
        if self.known.len() >= self.sweep_at {
            self.known.retain(|_, known| known.upgrade().is_some());
            self.sweep_at = 2 * self.known.len() + 64;
        }
        self.known.entry(texture.id()).or_insert_with(|| texture.downgrade());
        texture.id() as f64
    }

    pub(crate) fn get(&self, id: f64) -> Result<Texture> {
        let texture = self.known.get(&(id as u64)).and_then(WeakTexture::upgrade);
        texture.ok_or_else(|| Error::new(ErrorKind::StaleHandle, "the texture has been freed"))
    }
}
