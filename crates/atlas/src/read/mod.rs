//! Telling files apart by content, and handing each to its reader.

mod animation;
mod dragonbones;
mod json;
mod json_animations;
mod members;
mod plist;
mod spine;

use std::borrow::Cow;
use std::collections::HashSet;

use marionet_core::{Error, Limits, Region, Result, text};
use marionet_json::Object;

use crate::tree::{self, Value};
use crate::{AtlasFile, AtlasFrame};
pub use animation::{AnimationEntry, AnimationFile, AnimationStep};

/// What a text or plist file holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum FileKind {
    /// An atlas of any format.
    Atlas,
    /// Cocos2d-x frame animations.
    AnimationPlist,
    /// A Cocos2d-x particle system.
    ParticlePlist,
    /// A Spine skeleton in JSON.
    Skeleton,
    /// A Marionet scene.
    Scene,
    /// A Marionet outfit.
    Outfit,
    /// Anything else, pictures and binary skeletons included.
    Other,
}

impl FileKind {
    fn description(self) -> &'static str {
        match self {
            Self::Atlas => "an atlas",
            Self::AnimationPlist => "an animation plist",
            Self::ParticlePlist => "a particle system",
            Self::Skeleton => "a Spine skeleton",
            Self::Scene => "a scene",
            Self::Outfit => "an outfit",
            Self::Other => "another kind of file",
        }
    }

    /// The error for a file of this kind that was opened as `wanted`.
    pub fn mistaken_for(self, wanted: Self) -> Error {
        let error = Error::malformed(match self {
            Self::Other => format!("this is not {}", wanted.description()),
            _ => format!("this is {}, not {}", self.description(), wanted.description()),
        });
        match (self, wanted) {
            (Self::AnimationPlist, Self::Atlas) => error.with_help("its frames are in other plists"),
            (Self::Skeleton, Self::Atlas) => error.with_help("its pictures are in the .atlas file beside it"),
            (Self::Other, Self::Atlas) => {
                error.with_help("an atlas is a plist, JSON or Spine file that lists frames")
            }
            _ => error,
        }
    }
}

/// What a file holds. One that cannot be parsed is [`FileKind::Other`].
pub fn identify(bytes: &[u8], limits: &Limits) -> FileKind {
    try_identify(bytes, limits).unwrap_or(FileKind::Other)
}

/// As [`identify`], but says why a file that starts as a plist or as JSON cannot be parsed.
pub fn try_identify(bytes: &[u8], limits: &Limits) -> Result<FileKind> {
    with_document(bytes, limits, |document| Ok(document.kind()))
}

impl AtlasFile {
    /// Reads a plist (XML or binary), a JSON, Spine or DragonBones atlas, whichever the bytes hold.
    ///
    /// A file of another kind, such as a particle plist, is refused with an error that says what it is.
    pub fn read(bytes: &[u8], limits: &Limits) -> Result<Self> {
        with_document(bytes, limits, |document| {
            let mut atlas = match (document.syntax, document.kind()) {
                (Syntax::Plist(root), FileKind::Atlas | FileKind::Other) if root.is_dictionary() => {
                    plist::read(root, limits)?
                }
                (Syntax::Json(root), FileKind::Atlas) if dragonbones::is_json(root) => {
                    dragonbones::read_json(root, limits)?
                }
                (Syntax::TextureAtlas(text), _) => dragonbones::read_xml(text, limits)?,
                (Syntax::Json(root), FileKind::Atlas) => json::read(root, limits)?,
                (Syntax::Lines(_), FileKind::Atlas) => spine::read(&text::decode(bytes)?, limits)?,
                _ if bytes.is_empty() => return Err(Error::malformed("the file is empty")),
                (_, kind) => return Err(kind.mistaken_for(FileKind::Atlas)),
            };
            limits.check_count("frames", atlas.frames.len() + atlas.replaced.len())?;
            if document.is_misencoded {
                atlas.warn(format_args!("the text is not UTF-8, so names may be wrong; save it as UTF-8"));
            }
            for frame in atlas.frames.iter().chain(atlas.replaced.iter().map(|(_, hidden)| hidden)) {
                let rows_used = &mut atlas.pages[frame.page].rows_used;
                *rows_used = (*rows_used).max(frame.region.page_rect().max.y as u32);
            }
            Ok(atlas)
        })
        .map_err(marionet_core::or_foreign(bytes))
    }

    /// Reads a Spine atlas of either dialect. A blank file is an atlas with no pages.
    pub fn read_spine(bytes: &[u8], limits: &Limits) -> Result<Self> {
        limits.check_bytes(bytes.len() as u64)?;
        let text = text::decode(bytes)?;
        if !text.trim().is_empty() && !spine::is_atlas(&text) {
            return Err(Error::malformed("this is not a Spine atlas"));
        }
        spine::read(&text, limits)
    }
}

#[derive(Clone, Copy)]
enum Syntax<'t> {
    Plist(Value<'t>),
    Json(&'t Object<'t>),
    /// DragonBones' XML.
    TextureAtlas(&'t str),
    Lines(&'t str),
}

struct Document<'t> {
    syntax: Syntax<'t>,
    is_misencoded: bool,
}

impl Document<'_> {
    fn kind(&self) -> FileKind {
        let has_any = |root: Value<'_>, keys: &[&str]| keys.iter().any(|key| root.has(key));
        match self.syntax {
            Syntax::Plist(root) if root.has("frames") => FileKind::Atlas,
            Syntax::Plist(root) if root.has("animations") => FileKind::AnimationPlist,
            Syntax::Plist(root) if has_any(root, &["maxParticles", "emitterType", "particleLifespan"]) => {
                FileKind::ParticlePlist
            }
            Syntax::Plist(root) if root.get("metadata").has("textureFileName") => FileKind::Atlas,
            Syntax::Json(root) if json::is_atlas(root) || dragonbones::is_json(root) => FileKind::Atlas,
            Syntax::TextureAtlas(_) => FileKind::Atlas,
            Syntax::Json(root) => {
                match ["skeleton", "bones", "version", "nodes", "size", "items"].map(|key| root.get(key)) {
                    [Some(header), ..] if header.is_object() => FileKind::Skeleton,
                    [_, Some(_), ..] => FileKind::Skeleton,
                    [_, _, _, Some(_), Some(_), _]
                    | [_, _, Some(_), Some(_), ..]
                    | [_, _, Some(_), _, Some(_), _] => FileKind::Scene,
                    [_, _, Some(_), _, _, Some(_)] => FileKind::Outfit,
                    _ => FileKind::Other,
                }
            }
            Syntax::Lines(text) if spine::is_atlas(text) => FileKind::Atlas,
            _ => FileKind::Other,
        }
    }
}

fn with_document<T>(
    bytes: &[u8],
    limits: &Limits,
    read: impl FnOnce(Document<'_>) -> Result<T>,
) -> Result<T> {
    limits.check_bytes(bytes.len() as u64)?;
    let (text, is_misencoded, tree, json, root);
    let syntax = if bytes.starts_with(b"bplist0") {
        (tree, is_misencoded) = (tree::parse_binary(bytes, limits)?, false);
        Syntax::Plist(tree.root())
    } else {
        (text, is_misencoded) = decode(bytes);
        if dragonbones::is_xml(&text) {
            Syntax::TextureAtlas(&text)
        } else if text.trim_start().starts_with('<') {
            tree = tree::parse_xml(&text, limits)?;
            Syntax::Plist(tree.root())
        } else if starts_as_json(&text) {
            json = marionet_json::Document::parse(bytes, limits)?;
            root = json.root().object()?;
            Syntax::Json(&root)
        } else {
            Syntax::Lines(&text)
        }
    };
    read(Document { syntax, is_misencoded })
}

/// A Spine page may be called `{1}.png`. JSON that starts with a comment is refused as JSON, with its line.
fn starts_as_json(text: &str) -> bool {
    match text.trim_start() {
        start if start.starts_with("//") || start.starts_with("/*") => {
            text.contains('{') && !spine::is_atlas(text)
        }
        start => (start.strip_prefix('{'))
            .is_some_and(|inside| inside.trim_start().starts_with('"') || !spine::is_atlas(text)),
    }
}

/// The text, and whether some of its bytes are not text.
fn decode(bytes: &[u8]) -> (Cow<'_, str>, bool) {
    match text::decode_lossy(bytes) {
        // The engine takes a plist's bytes as they come. A byte for a letter keeps different names different.
        (_, true) if bytes.trim_ascii_start().starts_with(b"<") => (text::decode_latin1(bytes), true),
        decoded => decoded,
    }
}

/// Among the frames from `first` on, which came from one dictionary, the last of a name counts, as in the engines.
fn keep_last_of_each_name(atlas: &mut AtlasFile, first: usize) {
    let listed = atlas.frames.split_off(first);
    let mut later = HashSet::with_capacity(listed.len());
    let is_replaced: Vec<bool> =
        listed.iter().rev().map(|frame| !later.insert(frame.name.as_str())).collect();
    for (frame, is_replaced) in listed.into_iter().zip(is_replaced.into_iter().rev()) {
        if is_replaced {
            atlas.warn(format_args!("frame {:?} is listed again; look-ups find the last one", frame.name));
            atlas.replaced.push((atlas.frames.len() + atlas.replaced.len(), frame));
        } else {
            atlas.frames.push(frame);
        }
    }
}

fn check_range(frame: AtlasFrame) -> Result<AtlasFrame> {
    check_region(&frame.region).map(|()| frame)
}

/// Refuses numbers that no image could have.
pub fn check_region(region: &Region) -> Result<()> {
    let mesh = region.mesh.iter().flat_map(|mesh| mesh.positions().iter().chain(mesh.page_positions()));
    let points = [region.origin, region.size, region.trim, region.source_size];
    let is_sane = |point: &glam::Vec2| point.is_finite() && point.abs().max_element() <= i32::MAX as f32;
    let borders = region.borders.unwrap_or_default().map(glam::Vec2::splat);
    if !points.iter().chain(&region.anchor).chain(&borders).chain(mesh).all(is_sane) {
        return Err(Error::malformed("a number is out of range"));
    }
    Ok(())
}
