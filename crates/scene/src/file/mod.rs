//! Scene files: a canvas, the atlases to load and a tree of nodes, as JSON.

mod charges;
mod node;
mod skeleton;
mod sprite;

use std::collections::{HashMap, HashSet};

use marionet_assets::{AssetFiles, Assets, as_one_load, path};
use marionet_core::{Budget, Color, Error, ErrorKind, Frame, Result, View, gather};
use marionet_json::{Document, Value};
use serde::Deserialize;

use crate::{Content, NodeId, Scene};

/// The newest version of the format. Every older one must still open.
const VERSION: u32 = 1;

/// What a scene file describes.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct SceneFile {
    /// The nodes, at time 0.
    pub scene: Scene,
    /// The canvas and its background.
    pub view: View,
    /// What was read but has no effect, each with its file and line.
    pub warnings: Vec<String>,
}

impl SceneFile {
    /// Reads a scene file and all that it names. Its atlases stay in the frame cache, and a page of
    /// theirs is decoded when a frame on it is first used.
    pub fn load(assets: &mut Assets, path: &str) -> Result<Self> {
        let path = assets.locate(path)?;
        let bytes = assets.read(&path)?;
        Self::from_bytes(assets, &path, &bytes)
    }

    /// As [`load`](Self::load) for a scene that is in memory. The paths in it start beside `path`, which
    /// need not exist.
    pub fn from_bytes(assets: &mut Assets, path: &str, bytes: &[u8]) -> Result<Self> {
        Self::read(assets, path, bytes, false)
    }

    /// As [`load`](Self::load), for a scene that will be dumped or measured but not painted: its skeletons
    /// need not have their page images.
    pub fn load_without_pages(assets: &mut Assets, path: &str) -> Result<Self> {
        let path = assets.locate(path)?;
        let bytes = assets.read(&path)?;
        Self::read(assets, &path, &bytes, true)
    }

    fn read(assets: &mut Assets, path: &str, bytes: &[u8], without_pixels: bool) -> Result<Self> {
        let path = path::tidy(path);
        let shown_path = assets.source().display(&path);
        as_one_load(assets, |assets, budget| {
            let (scene, warnings, traced) = Default::default();
            let mut reader = Reader {
                assets,
                budget,
                path,
                shown_path,
                without_pixels,
                scene,
                warnings,
                bytes_to_a_place: bytes.len(),
                traced,
                odd_rigs: HashSet::new(),
                pending: None,
            };
            let view = reader
                .read(bytes)
                .map_err(marionet_core::or_foreign(bytes))
                .map_err(|error| error.in_file(&reader.shown_path))?;
            Ok(Self { scene: reader.scene, view, warnings: reader.warnings })
        })
    }
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct SceneKeys<'a> {
    #[serde(rename = "version")]
    _version: u32,
    #[serde(borrow)]
    size: Value<'a>,
    background: Option<Value<'a>>,
    content_scale: Option<Value<'a>>,
    culling: Option<bool>,
    #[serde(default)]
    atlases: Vec<Value<'a>>,
    #[serde(default)]
    animations: Vec<Value<'a>>,
    #[serde(default)]
    nodes: Vec<Value<'a>>,
}

struct Reader<'a> {
    assets: &'a mut Assets,
    budget: &'a Budget,
    path: String,
    shown_path: String,
    /// As [`RigOptions::without_pixels`](crate::RigOptions::without_pixels).
    without_pixels: bool,
    scene: Scene,
    warnings: Vec<String>,
    /// What finding a place in the present node passes over.
    bytes_to_a_place: usize,
    /// The skeleton files whose own warnings have been passed on.
    odd_rigs: HashSet<String>,
    /// Polygon frames, by all that went into tracing them.
    traced: HashMap<String, Frame>,
    /// Why a node could not be made yet. The others are still tried, so that the source hears what they lack.
    pending: Option<Error>,
}

impl Reader<'_> {
    fn read(&mut self, bytes: &[u8]) -> Result<View> {
        self.budget.work("reading it", 2 * bytes.len() as u64)?;
        // The text, and the names and lists that are read from it.
        self.budget.charge("its text", 4 * bytes.len() as u64)?;
        let document = Document::parse(bytes, self.assets.limits())?;
        let root = document.root().object()?;
        root.check_version("scene", 1..=VERSION)?;
        let keys: SceneKeys<'_> = root.read()?;
        let view = self.view(&keys)?;
        if let Some(scale) = keys.content_scale {
            scale.check(self.scene.set_content_scale(scale.read()?))?;
        }
        self.scene.set_culling(keys.culling.unwrap_or(true));
        for (atlas, warnings) in self.load_in_order(keys.atlases, Assets::load_atlas_with_warnings)? {
            warnings.iter().for_each(|warning| self.warn(atlas, warning));
        }
        for (animations, missing) in self.load_in_order(keys.animations, Assets::load_animations)? {
            if let Some(first) = missing.first() {
                self.warn(
                    animations,
                    &format!("{} frames are in no atlas and are left out, such as {first:?}", missing.len()),
                );
            }
        }
        let added = self.add_nodes(keys.nodes);
        self.pending.take().map_or(added, Err).map(|()| view)
    }

    /// Their order decides which frame gets a name. So once a file is pending, the rest go into a clone of
    /// the assets, only to find out what they need.
    fn load_in_order<'v, T>(
        &mut self,
        files: Vec<Value<'v>>,
        load: fn(&mut Assets, &str) -> Result<T>,
    ) -> Result<Vec<(Value<'v>, T)>> {
        let mut clone = None;
        gather(files.into_iter().map(|file| {
            let path = self.path_of(file)?;
            let loaded = load(clone.as_mut().unwrap_or(self.assets), &path);
            if loaded.as_ref().is_err_and(is_pending) {
                clone.get_or_insert_with(|| self.assets.clone());
            }
            Ok((file, self.named_by(file, loaded)?))
        }))
    }

    fn view(&self, &SceneKeys { size, background, .. }: &SceneKeys<'_>) -> Result<View> {
        let [width, height] = size.read::<[f32; 2]>()?.map(|side| side.round() as u32);
        if width == 0 || height == 0 {
            return Err(size.blame(Error::malformed("the width and the height must be at least 1")));
        }
        size.check(self.assets.limits().check_canvas(width, height))?;
        let background = background.map_or(Ok(Color::TRANSPARENT), Value::color)?;
        Ok(View::new(width, height).with_background(background))
    }

    /// Keeps its own stack, so that a deep tree needs none of the thread's.
    fn add_nodes(&mut self, nodes: Vec<Value<'_>>) -> Result<()> {
        let file_bytes = self.bytes_to_a_place;
        let mut open: Vec<(NodeId, _)> = vec![(self.scene.root(), nodes.into_iter())];
        while let Some((parent, siblings)) = open.last_mut() {
            let (parent, Some(node)) = (*parent, siblings.next()) else {
                open.pop();
                continue;
            };
            node.check(self.assets.limits().check_count("nodes", self.scene.node_count() + 1))?;
            node.check(charges::node(node.size(), self.budget))?;
            self.bytes_to_a_place = file_bytes.saturating_mul(2 * open.len());
            let node = node.object()?;
            let children = node.get("children").map_or(Ok(Vec::new()), Value::items)?;
            let id = match self.add_node(parent, &node) {
                // A group takes its place, so that this try finds what the other nodes need too.
                Err(error) if is_pending(&error) => {
                    self.pending.get_or_insert(error);
                    self.scene.add(Content::Group).id()
                }
                added => added?,
            };
            open.push((id, children.into_iter()));
        }
        Ok(())
    }

    fn path_of(&self, value: Value<'_>) -> Result<String> {
        Ok(path::beside(&self.path, &value.text()?))
    }

    /// Says where in the scene file the failure started, even when another file is at fault.
    fn named_by<T>(&self, value: Value<'_>, result: Result<T>) -> Result<T> {
        result.map_err(|error| match error.file() {
            // Finding a place takes a pass over the file, and every node may be pending.
            _ if is_pending(&error) => error,
            None => value.blame(error),
            Some(_) => error.with_help(format!("see {}", self.place(value))),
        })
    }

    fn warn(&mut self, value: Value<'_>, warning: &str) {
        /// Nobody reads more than this.
        const MOST_WARNINGS: usize = 50;
        /// Finding a place takes a pass over the file for each level above it.
        const MOST_BYTES_PASSED: usize = 256 << 20;
        if self.warnings.len() < MOST_WARNINGS {
            let has_place = self.warnings.len().saturating_mul(self.bytes_to_a_place) <= MOST_BYTES_PASSED;
            let place = if has_place { self.place(value) } else { self.shown_path.clone() };
            self.warnings.push(format!("{place}: {warning}"));
        }
    }

    fn place(&self, value: Value<'_>) -> String {
        format!("{}: {}", self.shown_path, value.place())
    }
}

fn is_pending(error: &Error) -> bool {
    error.kind() == ErrorKind::Pending
}
