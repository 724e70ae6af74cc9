//! One asset of a catalog, as the loaders and the tools see it.

use std::collections::HashMap;
use std::sync::Arc;

use marionet_atlas::{AtlasFile, creator_atlas};
use marionet_codec::{SeparateAlpha, TextureFile};
use marionet_core::{Error, ErrorKind, Frame, Image, Region, Result, Sampling};
use marionet_skeleton::Rig;

use super::catalog::{Body, Catalog, Entry, Link, Picture, tidy_name};
use super::clip::CreatorClip;
use super::layout::{Layout, own_name};
use super::stored::Stored;
use super::unrecognized;
use crate::decoding::{Decoded, Role};
use crate::{AssetFiles, AssetKind, Assets, FrameAnimation};

/// A project or a build of Cocos Creator.
#[derive(Clone, Debug)]
pub struct CreatorFolder(Arc<Catalog>);

impl CreatorFolder {
    /// Reads the folder afresh, if it is a project, its `assets`, a build, a folder of its bundles or one bundle.
    pub fn read(assets: &Assets, folder: &str) -> Result<Option<Self>> {
        let assets = assets.in_one_load();
        match Layout::of(&assets, folder)? {
            None => Ok(None),
            // Art that was copied out of a project with its metas is still plain files.
            Some(Layout::Project(root)) if own_name(&assets, &root) != "assets" => Ok(None),
            Some(layout) => Ok(Some(Self(assets.read_catalog(folder, layout)?))),
        }
    }

    /// What stands before the `#` of its keys. For a project that is its `assets` folder.
    pub fn root(&self) -> &str {
        &self.0.root
    }

    /// Whether it is a project, whose skeletons, atlases and pictures are files of their own too.
    pub fn is_project(&self) -> bool {
        self.0.is_project
    }

    /// The folders that its files lie in.
    pub fn folders(&self) -> &[String] {
        &self.0.folders
    }

    /// Its assets in order of name, the damaged ones too.
    pub fn assets(&self) -> Vec<CreatorAsset> {
        let mut places: Vec<usize> =
            (0..self.0.entries.len()).filter(|&at| self.0.entries[at].is_listed).collect();
        places.sort_unstable_by_key(|&place| &self.0.entries[place].key);
        places.into_iter().map(|place| CreatorAsset { catalog: Arc::clone(&self.0), place }).collect()
    }

    /// The asset with exactly this [name](CreatorAsset::name).
    pub fn asset(&self, name: &str) -> Option<CreatorAsset> {
        Some(CreatorAsset { catalog: Arc::clone(&self.0), place: self.0.with_key(name)? })
    }

    /// Why each file that would have told of more assets cannot be read.
    pub fn failures(&self) -> &[Error] {
        &self.0.failures
    }

    /// What is odd about it, a sentence each.
    pub fn warnings(&self) -> &[String] {
        &self.0.warnings
    }
}

/// A picture, frame, atlas, skeleton or clip of a [`CreatorFolder`].
#[derive(Clone)]
pub struct CreatorAsset {
    pub(super) catalog: Arc<Catalog>,
    pub(super) place: usize,
}

impl std::fmt::Debug for CreatorAsset {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.debug_tuple("CreatorAsset").field(&self.key()).finish()
    }
}

impl CreatorAsset {
    /// The asset that a located path means, unless that is a plain file.
    pub fn at(assets: &Assets, located: &str) -> Result<Option<Self>> {
        assets.creator_asset(located)
    }

    /// Its whole asset key.
    pub fn key(&self) -> String {
        self.catalog.whole_key(self.place)
    }

    /// What stands after the `#` of its key.
    pub fn name(&self) -> &str {
        &self.entry().key
    }

    /// Its name without folders or extension.
    pub fn short_name(&self) -> &str {
        self.entry().name()
    }

    /// Creator's id for it.
    pub fn id(&self) -> &str {
        &self.entry().id
    }

    /// What it is. A clip is [`AssetKind::Animations`].
    pub fn kind(&self) -> AssetKind {
        self.entry().kind
    }

    /// Why it cannot be loaded, as far as that is known without reading more.
    pub fn fault(&self, assets: &Assets) -> Option<Error> {
        match self.body(assets) {
            Ok(Body::Frame { .. }) => self.placed(assets).err(),
            body => body.err(),
        }
    }

    /// A frame's picture and where it lies on that.
    pub fn placed(&self, assets: &Assets) -> Result<(Self, &Region)> {
        let Body::Frame { picture, region } = self.body(assets)? else {
            return Err(self.is_not("a frame", assets));
        };
        Ok((self.linked_picture(picture, assets)?, region))
    }

    /// A picture's variants by their extensions, the one that is read first. Only builds have any.
    pub fn variants(&self) -> &[String] {
        if let Ok(Body::Picture(picture)) = &self.entry().body { &picture.variants } else { &[] }
    }

    /// Whether a picture's file holds its pixels just as they are drawn.
    pub fn is_as_stored(&self) -> bool {
        matches!(&self.entry().body, Ok(Body::Picture(own)) if !own.has_alpha_below && !own.is_upside_down)
    }

    /// Whether it is an atlas that only gathers frames, which are assets of their own.
    pub fn is_sheet(&self) -> bool {
        matches!(self.entry().body, Ok(Body::Sheet(_)))
    }

    /// The frames of such an atlas, or the pictures of another's pages.
    pub fn parts(&self) -> impl Iterator<Item = Self> {
        let (links, kind) = match &self.entry().body {
            Ok(Body::Sheet(frames)) => (&frames[..], AssetKind::Frame),
            Ok(Body::AtlasText { pages, .. }) => (&pages[..], AssetKind::Texture),
            _ => (&[][..], AssetKind::Unknown),
        };
        links.iter().filter_map(move |(_, link)| self.follow(link, kind))
    }

    /// A skeleton's atlas, if Creator knows of one.
    pub fn atlas(&self) -> Option<Self> {
        let Ok(Body::Skeleton { atlas, .. }) = &self.entry().body else { return None };
        self.follow(&Link::Place((*atlas)?), AssetKind::Atlas)
    }

    /// What Creator multiplies a skeleton's lengths by.
    pub fn scale(&self) -> f32 {
        if let Ok(Body::Skeleton { scale, .. }) = self.entry().body { scale } else { 1.0 }
    }

    /// What a clip says.
    pub fn clip(&self) -> Option<&CreatorClip> {
        if let Ok(Body::Clip(clip)) = &self.entry().body { Some(clip) } else { None }
    }

    /// The frame with this id in the same game.
    pub fn frame_with_id(&self, id: &str) -> Option<Self> {
        self.follow(&Link::Id(id.to_owned()), AssetKind::Frame)
    }

    /// An atlas of these frames under these names, for which this asset's key stands as the path. Frames that cannot
    /// be loaded are left out, with a warning.
    pub fn atlas_of<'a>(frames: impl IntoIterator<Item = (&'a str, Self)>, assets: &Assets) -> AtlasFile {
        let (mut pages, mut places, mut placed, mut faults) =
            (Vec::new(), HashMap::new(), Vec::new(), Vec::new());
        for (name, frame) in frames {
            match frame.placed(assets) {
                Ok((picture, region)) => {
                    let page = *places.entry(picture.place).or_insert_with(|| {
                        pages.push((picture.name().to_owned(), picture.sampling()));
                        pages.len() - 1
                    });
                    placed.push((name, page, region.clone()));
                }
                Err(error) => faults.push(format!("frame {name:?} is left out: {}", error.message())),
            }
        }
        creator_atlas(pages, placed, faults)
    }

    fn entry(&self) -> &Entry {
        &self.catalog.entries[self.place]
    }

    fn body(&self, assets: &Assets) -> Result<&Body> {
        self.entry().body.as_ref().map_err(|error| self.blame(error, assets))
    }

    fn sampling(&self) -> Sampling {
        if let Ok(Body::Picture(picture)) = &self.entry().body {
            picture.sampling
        } else {
            Sampling::default()
        }
    }

    fn follow(&self, link: &Link, kind: AssetKind) -> Option<Self> {
        Some(Self { catalog: Arc::clone(&self.catalog), place: self.catalog.follow(link, kind)? })
    }

    fn linked_picture(&self, link: &Link, assets: &Assets) -> Result<Self> {
        let picture = self.follow(link, AssetKind::Texture).ok_or_else(|| {
            let id = if let Link::Id(id) = link { id.as_str() } else { "" };
            let cause = format!("the game has no readable texture with the id {id:?}");
            assets.blame(&self.key())(Error::new(ErrorKind::NotFound, cause))
        })?;
        picture.entry().body.as_ref().map_err(|error| self.blame(error, assets))?;
        Ok(picture)
    }

    /// People know an asset by its key. The file at fault, whose name is an id, becomes the place.
    pub fn blame(&self, error: &Error, assets: &Assets) -> Error {
        let shown = assets.source().display(&self.key());
        let named = Error::new(error.kind(), error.message());
        let places = [error.place(), error.file().filter(|file| *file != shown)];
        let named = places.into_iter().flatten().fold(named, Error::at).in_file(&shown);
        error
            .remedy()
            .into_iter()
            .fold(error.help().into_iter().fold(named, Error::with_help), Error::with_remedy)
    }

    fn is_not(&self, wanted: &str, assets: &Assets) -> Error {
        let own = match self.kind() {
            AssetKind::Frame => "a sprite frame",
            AssetKind::Atlas => "an atlas",
            AssetKind::Skeleton => "a skeleton",
            AssetKind::Animations => "a clip",
            _ => "a picture",
        };
        assets.blame(&self.key())(Error::invalid_argument(format!("this is {own}, not {wanted}")))
    }
}

/// What the loaders ask, in place of what they would do with a file.
impl CreatorAsset {
    pub(crate) fn read(&self, assets: &Assets) -> Result<Vec<u8>> {
        let (stored, recognizes, what): (_, fn(&[u8]) -> bool, _) = match self.body(assets)? {
            Body::Picture(Picture { file, .. }) => {
                (file, marionet_codec::is_picture, "a picture of any known format")
            }
            Body::Skeleton { file, .. } => (file, Rig::recognizes, "a Spine skeleton of any known version"),
            Body::AtlasText { text, .. } => (text, |_| true, ""),
            _ => return Err(self.is_not("a picture, skeleton or atlas file", assets)),
        };
        let read = stored.read(assets).and_then(|bytes| {
            let is_built_file = !self.catalog.is_project && !matches!(stored, Stored::Text(_));
            if is_built_file && !recognizes(&bytes) { Err(unrecognized(&bytes, what)) } else { Ok(bytes) }
        });
        read.map_err(|error| self.blame(&stored.blame(assets)(error), assets))
    }

    /// The file of a project's skeleton or atlas, beside which the usual search can look for what goes with it.
    pub(crate) fn own_file(&self) -> Option<&str> {
        match self.entry().body.as_ref().ok().filter(|_| self.catalog.is_project)? {
            Body::Skeleton { file: Stored::File(file), .. }
            | Body::AtlasText { text: Stored::File(file), .. } => Some(file),
            _ => None,
        }
    }

    /// A sheet or a frame as an atlas. `None` for what has bytes to read.
    pub(crate) fn to_atlas(&self, assets: &Assets) -> Result<Option<AtlasFile>> {
        Ok(Some(match self.body(assets)? {
            Body::Frame { .. } => {
                self.placed(assets).map(|_| Self::atlas_of([(self.short_name(), self.clone())], assets))?
            }
            Body::Sheet(frames) => {
                assets.load().budget.work("its frames", 256 * frames.len() as u64)?;
                let found = frames
                    .iter()
                    .filter_map(|(name, link)| Some((&**name, self.follow(link, AssetKind::Frame)?)));
                let mut atlas = Self::atlas_of(found, assets);
                let lost = frames
                    .iter()
                    .filter(|(_, link)| self.catalog.follow(link, AssetKind::Frame).is_none())
                    .count();
                atlas
                    .warnings
                    .extend((lost > 0).then(|| format!("{lost} of its frames are not in the game")));
                atlas
            }
            Body::AtlasText { .. } => return Ok(None),
            _ => return Err(self.is_not("an atlas", assets)),
        }))
    }

    /// The path of a page of this atlas.
    pub(crate) fn page(&self, atlas: &AtlasFile, page: usize, assets: &Assets) -> Result<String> {
        let stated = &atlas.pages[page].file;
        let Body::AtlasText { pages, .. } = self.body(assets)? else {
            return Ok(format!("{}#{stated}", self.catalog.root));
        };
        let name = tidy_name(stated);
        assets.load().budget.work("looking for its pages", pages.len() as u64)?;
        let named =
            pages.get(page).filter(|own| own.0 == name).or_else(|| pages.iter().find(|own| own.0 == name));
        let missing = || {
            assets.blame(&self.key())(Error::new(
                ErrorKind::NotFound,
                format!("its page {stated:?} is missing"),
            ))
        };
        let picture =
            named.or(pages.get(page)).ok_or_else(missing).and_then(|own| self.linked_picture(&own.1, assets));
        match (picture, self.own_file()) {
            (Err(_), Some(file)) => assets.page_beside(file, atlas, page),
            (picture, _) => Ok(picture?.key()),
        }
    }

    pub(crate) fn decode(&self, role: Role, assets: &Assets) -> Result<Decoded> {
        let Body::Picture(picture) = self.body(assets)? else { return Err(self.is_not("a picture", assets)) };
        // Creator says where alpha is, so nothing is guessed. But a game may have a scheme of its own.
        if let Stored::File(file) = &picture.file
            && self.is_as_stored()
            && assets.options().separate_alpha != SeparateAlpha::Auto
        {
            return assets.decode_file(file, role);
        }
        let file = assets.decode_alone(&self.key(), role)?;
        if self.is_as_stored() {
            return Ok(Decoded::whole(file, None));
        }
        let _held = assets.load().budget.reserve("its pixels", file.image().as_bytes().len() as u64)?;
        if picture.has_alpha_below {
            return Ok(Decoded::stacked(file, role));
        }
        let image = file.image();
        let turned = Image::from_fn(image.width(), image.height(), |x, y| {
            image.row(image.height() - 1 - y)[x as usize]
        });
        Ok(Decoded::whole(TextureFile::from_header(file.header().clone(), turned), None))
    }

    pub(crate) fn frame(&self, assets: &Assets) -> Result<Frame> {
        let key = self.key();
        let make = || {
            self.placed(assets)?;
            let atlas = assets.parsed_atlas(&key)?;
            assets.frame_in(&key, &atlas, &atlas.file.frames[0])
        };
        assets.load().once(|seen| &mut seen.pictures, &key, make)
    }

    /// An animation for each track of a clip, and the ids of the frames that the game lacks. Those show nothing.
    pub(crate) fn animations(&self, assets: &Assets) -> Result<(Vec<FrameAnimation>, Vec<String>)> {
        let Body::Clip(clip) = self.body(assets)? else { return Err(self.is_not("a clip", assets)) };
        let (mut animations, mut missing) = (Vec::new(), Vec::new());
        for track in &clip.tracks {
            assets.load().budget.charge("its animations", 256 * track.keys.len() as u64)?;
            let mut frames = Vec::new();
            for (_, id) in &track.keys {
                let frame = id.as_deref().and_then(|id| self.frame_with_id(id));
                missing.extend(id.iter().filter(|_| frame.is_none()).cloned());
                frames.push(frame.map(|frame| frame.frame(assets)).transpose()?);
            }
            let Some(first) = frames.iter().flatten().next() else { continue };
            let nothing = Region::default().trimmed(first.size() / 2.0, first.size());
            let blank = Frame::new("", first.texture().clone(), nothing);
            let frames = frames.into_iter().map(|frame| frame.unwrap_or_else(|| blank.clone())).collect();
            animations.push(clip.animation(self.short_name(), track, frames));
        }
        missing.sort_unstable();
        missing.dedup();
        Ok((animations, missing))
    }
}
