//! From Bevy's images and asset paths to the frames that Marionet dresses characters in.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::sync::Arc;

use bevy::asset::{AssetPath, LoadState, UntypedAssetId};
use bevy::ecs::system::SystemParam;
use bevy::platform::collections::{HashMap, HashSet};
use bevy::prelude::*;
use bevy::render::render_resource::{TextureDimension, TextureFormat, TextureSampleType, TextureUsages};
use marionet::draw::WeakTexture;
use marionet::{AlphaMode, Error, ErrorKind, Frame, Outfit, Result, Rig, Texture, path};

use crate::{AtlasAsset, OutfitAsset, RigAsset, RigSettings};

/// What goes on a slot: a `Handle<Image>`, or the asset path of an image or of `ATLAS#FRAME`.
#[derive(Clone, Debug)]
pub struct Picture {
    pub(crate) key: String,
    pub(crate) image: Option<Handle<Image>>,
}

impl From<Handle<Image>> for Picture {
    fn from(image: Handle<Image>) -> Self {
        let key = image.path().map_or_else(|| image.id().to_string(), ToString::to_string);
        Self { key, image: Some(image) }
    }
}

impl From<&Handle<Image>> for Picture {
    fn from(image: &Handle<Image>) -> Self {
        image.clone().into()
    }
}

impl From<String> for Picture {
    fn from(key: String) -> Self {
        Self { key, image: None }
    }
}

impl From<&str> for Picture {
    fn from(key: &str) -> Self {
        key.to_owned().into()
    }
}

/// The file and the frame of `ATLAS#FRAME`.
pub(crate) fn split_key(key: &str) -> (&str, Option<&str>) {
    key.split_once('#').map_or((key, None), |(file, frame)| (file, Some(frame)))
}

/// The keys of an outfit's pictures, and the paths of the rigs and atlases that it borrows from.
pub(crate) fn keys_of(outfit: &Outfit) -> BTreeSet<String> {
    let keys = RefCell::new(BTreeSet::new());
    _ = outfit.with_picture_keys(|key| {
        keys.borrow_mut().insert(key.to_owned());
        String::new()
    });
    keys.into_inner()
}

fn asset_path(key: &str) -> Result<AssetPath<'_>> {
    let file = split_key(key).0;
    let wrong = |cause: String| Error::invalid_argument(format!("{key:?} is no asset path: {cause}"));
    match AssetPath::try_parse(file) {
        Ok(_) if file.is_empty() => Err(wrong("it names no file".into())),
        Ok(path) if path.is_unapproved() => Err(wrong("it leads out of the assets' folder".into())),
        parsed => parsed.map_err(|cause| wrong(cause.to_string())),
    }
}

/// The asset behind a picture's key.
#[derive(Clone, Debug)]
pub(crate) enum Origin {
    Image(Handle<Image>),
    File(Handle<AtlasAsset>),
}

impl Origin {
    pub(crate) fn id(&self) -> UntypedAssetId {
        match self {
            Self::Image(image) => image.id().untyped(),
            Self::File(file) => file.id().untyped(),
        }
    }
}

/// The textures that stand for Bevy's images. It keeps neither alive.
#[derive(Resource, Default)]
pub(crate) struct ImageTextures {
    by_image: HashMap<AssetId<Image>, WeakTexture>,
    by_texture: HashMap<u64, (AssetId<Image>, WeakTexture)>,
}

impl ImageTextures {
    pub(crate) fn image_of(&self, texture: &Texture) -> Option<AssetId<Image>> {
        self.by_texture.get(&texture.id()).map(|(image, _)| *image)
    }

    /// The one that was made for the image, unless that has been resized since.
    fn current(&self, id: AssetId<Image>, image: &Image) -> Option<Texture> {
        self.by_image
            .get(&id)?
            .upgrade()
            .filter(|texture| texture.size().to_array() == image.size().to_array())
    }

    fn texture(&mut self, name: &str, id: AssetId<Image>, image: &Image) -> Texture {
        self.current(id, image).unwrap_or_else(|| {
            let alpha = AlphaMode::MultiplyAfterFilter;
            let texture = Texture::external(name, 0, image.width(), image.height(), alpha);
            self.by_image.insert(id, texture.downgrade());
            self.by_texture.insert(texture.id(), (id, texture.downgrade()));
            texture
        })
    }
}

/// Whether a shader can read such a texture as a sprite's. Binding any other would end the game.
pub(crate) fn is_drawable(
    dimension: TextureDimension,
    layers: u32,
    format: TextureFormat,
    usage: TextureUsages,
) -> bool {
    (dimension, layers) == (TextureDimension::D2, 1)
        && format.sample_type(None, None) == Some(TextureSampleType::Float { filterable: true })
        && usage.contains(TextureUsages::TEXTURE_BINDING)
}

/// All that characters are dressed from. What is still loading gives [`ErrorKind::Pending`].
#[derive(SystemParam)]
pub(crate) struct Stock<'w, 's> {
    pub(crate) server: Res<'w, AssetServer>,
    atlases: Res<'w, Assets<AtlasAsset>>,
    images: Res<'w, Assets<Image>>,
    outfits: Res<'w, Assets<OutfitAsset>>,
    rigs: Res<'w, Assets<RigAsset>>,
    textures: ResMut<'w, ImageTextures>,
    atlas_events: MessageReader<'w, 's, AssetEvent<AtlasAsset>>,
    image_events: MessageReader<'w, 's, AssetEvent<Image>>,
    outfit_events: MessageReader<'w, 's, AssetEvent<OutfitAsset>>,
    rig_events: MessageReader<'w, 's, AssetEvent<RigAsset>>,
}

impl Stock<'_, '_> {
    /// The assets whose wearers must be dressed again. An image that keeps its size needs nothing.
    pub(crate) fn take_changes(&mut self) -> HashSet<UntypedAssetId> {
        fn modified<A: Asset>(event: &AssetEvent<A>) -> Option<AssetId<A>> {
            if let AssetEvent::Modified { id } = event { Some(*id) } else { None }
        }
        self.textures.by_image.retain(|_, texture| texture.upgrade().is_some());
        self.textures.by_texture.retain(|_, (_, texture)| texture.upgrade().is_some());
        let is_resized = |id: &AssetId<Image>| {
            self.textures.by_image.contains_key(id)
                && self.images.get(*id).is_some_and(|image| self.textures.current(*id, image).is_none())
        };
        let images = self.image_events.read().filter_map(modified).filter(is_resized).map(AssetId::untyped);
        let atlases = self.atlas_events.read().filter_map(modified).map(AssetId::untyped);
        let outfits = self.outfit_events.read().filter_map(modified).map(AssetId::untyped);
        let rigs = self.rig_events.read().filter_map(modified).map(AssetId::untyped);
        images.chain(atlases).chain(outfits).chain(rigs).collect()
    }

    pub(crate) fn start_loading(&self, key: &str) -> Result<Origin> {
        Ok(Origin::File(self.server.load(asset_path(key)?)))
    }

    /// A rig to borrow from. `held` gets its handle.
    pub(crate) fn lender(
        &self,
        key: &str,
        atlas: Option<&str>,
        held: &mut HashMap<String, Handle<RigAsset>>,
    ) -> Result<Arc<Rig>> {
        let (file, atlas) = (asset_path(key)?, atlas.map(asset_path).transpose()?);
        let atlas = atlas.map(|atlas| path::tidy(&atlas.path().to_string_lossy()));
        let handle = held.entry_ref(key).or_insert_with(|| {
            let to_top = "../".repeat(file.path().iter().count().saturating_sub(1));
            let from_rig = atlas.as_ref().map(|atlas| to_top + atlas);
            let name_atlas =
                move |settings: &mut RigSettings| settings.atlas = from_rig.clone().or(settings.atlas.take());
            self.server.load_builder().with_settings(name_atlas).load(file)
        });
        let lender = loaded(&self.server, &self.rigs, handle)?;
        if let Some(atlas) =
            atlas.filter(|atlas| !lender.files.iter().any(|file| file.eq_ignore_ascii_case(atlas)))
        {
            let cause = format!("it cannot lend with {atlas}, since Bevy has it loaded with another atlas");
            return Err(Error::unsupported(cause).in_file(key));
        }
        Ok(Arc::clone(lender.rig()))
    }

    pub(crate) fn outfit(&self, handle: &Handle<OutfitAsset>) -> Result<Outfit> {
        Ok(loaded(&self.server, &self.outfits, handle)?.outfit().clone())
    }

    pub(crate) fn frame(&mut self, key: &str, origin: &Origin) -> Result<Frame> {
        match origin {
            Origin::File(file) => loaded(&self.server, &self.atlases, file)?.picture(split_key(key).1),
            Origin::Image(handle) => {
                let image = loaded(&self.server, &self.images, handle)?;
                let form = &image.texture_descriptor;
                if !is_drawable(form.dimension, form.size.depth_or_array_layers, form.format, form.usage) {
                    let cause = format!("only a flat image that can be filtered can be worn, not {form:?}");
                    return Err(Error::unsupported(cause).in_file(key));
                }
                Ok(self.textures.texture(key, handle.id(), image).into())
            }
        }
    }
}

fn loaded<'a, A: Asset>(server: &AssetServer, assets: &'a Assets<A>, handle: &Handle<A>) -> Result<&'a A> {
    assets.get(handle).ok_or_else(|| match server.load_state(handle) {
        LoadState::Loading => Error::new(ErrorKind::Pending, "it is still loading"),
        LoadState::Failed(cause) => Error::new(ErrorKind::NotFound, cause.to_string()),
        _ => Error::new(ErrorKind::NotFound, format!("{handle:?} is neither loaded nor loading")),
    })
}
