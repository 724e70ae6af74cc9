//! What an atlas file says, whichever tool wrote it.

use std::borrow::Cow;
use std::fmt;

use glam::{UVec2, Vec2};
use marionet_core::file_name::{PAGE_EXTENSIONS, PICTURE_EXTENSIONS, strip_ending};
use marionet_core::{Frame, Image, Region, Sampling, Texture};

use crate::playlist::Listed;

/// The pages and frames of an atlas, without pixels.
///
/// ```
/// # use marionet_atlas::AtlasFile;
/// # use marionet_core::Limits;
/// let atlas = AtlasFile::read(b"hero.png\narm\nbounds: 2, 4, 30, 50\n", &Limits::default())?;
/// assert_eq!(atlas.pages[0].file, "hero.png");
/// assert_eq!(atlas.frames[0].region.size.to_array(), [30.0, 50.0]);
/// # Ok::<(), marionet_core::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct AtlasFile {
    /// The kind of file.
    pub format: AtlasFormat,
    /// The images that the frames lie on. A plist has exactly one.
    pub pages: Vec<AtlasPage>,
    /// In file order. Where a name repeats, the first is the one that look-ups find.
    pub frames: Vec<AtlasFrame>,
    /// Other atlas files of the same multi-pack, relative to this one.
    pub related: Vec<String>,
    /// What is odd about the file but did not stop it from being read.
    pub warnings: Vec<String>,
    /// The frames that a later one of the same key hides, each with its place in the file.
    pub(crate) replaced: Vec<(usize, AtlasFrame)>,
    pub(crate) animations: Vec<Listed>,
    /// Aseprite's slices and layers: their keys in `meta`, and their JSON.
    pub(crate) other_meta: Vec<(&'static str, String)>,
}

/// A kind of atlas file.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum AtlasFormat {
    /// A Cocos2d-x sprite sheet, as XML or binary.
    Plist {
        /// 0 to 3.
        format: u8,
    },
    /// TexturePacker's JSON, or one of its relatives.
    Json,
    /// A Spine texture atlas of either dialect.
    Spine,
    /// A DragonBones atlas, as JSON or XML. Starling and Sparrow share the XML.
    DragonBones,
    /// Sprite frames of a Cocos Creator project or build.
    Creator,
}

impl fmt::Display for AtlasFormat {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Plist { format } => write!(f, "plist format {format}"),
            Self::Json => f.write_str("JSON atlas"),
            Self::Spine => f.write_str("Spine atlas"),
            Self::DragonBones => f.write_str("DragonBones atlas"),
            Self::Creator => f.write_str("Cocos Creator frames"),
        }
    }
}

/// One image of an atlas.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct AtlasPage {
    /// The image file as written, relative to the atlas. Empty if the atlas does not say.
    pub file: String,
    /// The size that the atlas states, which may be wrong.
    pub size: Option<UVec2>,
    /// How many rows from the top its frames reach.
    pub rows_used: u32,
    /// A plist's `pixelFormat`, to which the texture is reduced on loading.
    pub pixel_format: Option<String>,
    /// A Spine page's `pma`, if it states one.
    pub premultiplied: Option<bool>,
    /// Whether the atlas says in any way that the image is premultiplied. Cocos2d-x ignores a plist's
    /// `premultiplyAlpha`, so this counts for unpacking and not for drawing.
    pub claims_premultiplied: bool,
    /// A Spine page's magnifying filter and repeat.
    pub sampling: Sampling,
    /// How much the pictures were resized when they were packed. Nothing applies it.
    pub scale: f32,
    /// A Spine page's `format`, unless it is the default.
    pub(crate) memory_format: Option<&'static str>,
    /// A Spine page's two filters, where `sampling` does not tell them.
    pub(crate) filters: Option<[&'static str; 2]>,
}

impl AtlasPage {
    pub(crate) fn named(file: &str) -> Self {
        Self {
            file: file.to_owned(),
            size: None,
            rows_used: 0,
            pixel_format: None,
            premultiplied: None,
            claims_premultiplied: false,
            sampling: Sampling::default(),
            scale: 1.0,
            memory_format: None,
            filters: None,
        }
    }

    /// A side of zero means that the size is not known.
    pub(crate) fn state_size(&mut self, size: Vec2) {
        self.size = Some(size.as_uvec2()).filter(|size| size.min_element() > 0);
    }
}

/// One named picture of an atlas.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct AtlasFrame {
    /// Exact and case-sensitive. `/` is an ordinary character.
    pub name: String,
    /// Its page's place in [`AtlasFile::pages`].
    pub page: usize,
    /// Where it lies, as the engines draw it.
    pub region: Region,
    /// Its other names.
    pub aliases: Vec<String>,
    /// The number that libGDX's or Spine's packer split off the file name.
    pub index: Option<u32>,
    /// How long it shows in an animation, where the file says so, as Aseprite's does.
    pub seconds: Option<f64>,
    /// Nine-patch borders in pixels: left, right, top, bottom.
    pub split: Option<[i32; 4]>,
    /// A Spine region's `pad`, `origin` and user keys, with their values.
    pub values: Vec<(String, Vec<String>)>,
    /// The left and top margins by a plist's `sourceColorRect`, which is exact where `offset` was rounded.
    pub(crate) stated_trim: Option<Vec2>,
    /// Whether JSON calls its anchor `pivot`, which Phaser obeys and PixiJS does not.
    pub(crate) has_pivot: bool,
    /// A Spine region's name with the spaces round it, which some runtimes keep.
    pub(crate) spelling: Option<Box<str>>,
}

impl AtlasFrame {
    pub(crate) fn new(name: &str, page: usize, region: Region) -> Self {
        Self {
            name: name.to_owned(),
            page,
            region,
            aliases: Vec::new(),
            index: None,
            seconds: None,
            split: None,
            values: Vec::new(),
            stated_trim: None,
            has_pivot: false,
            spelling: None,
        }
    }

    /// Its name with its index put back, as in `run_2`.
    pub fn numbered_name(&self) -> Cow<'_, str> {
        self.index.map_or(self.name.as_str().into(), |index| format!("{}_{index}", self.name).into())
    }
}

/// An atlas of Cocos Creator's frames, each with its name and the place of its page.
pub fn creator_atlas(
    pages: Vec<(String, Sampling)>,
    frames: Vec<(&str, usize, Region)>,
    warnings: Vec<String>,
) -> AtlasFile {
    let mut atlas = AtlasFile::new(AtlasFormat::Creator);
    atlas.pages.extend(
        pages.iter().map(|(file, sampling)| AtlasPage { sampling: *sampling, ..AtlasPage::named(file) }),
    );
    atlas.frames.extend(frames.into_iter().map(|(name, page, region)| {
        let split = region
            .borders
            .map(|[left, top, right, bottom]| [left, right, top, bottom].map(|side| side as i32));
        AtlasFrame { split, ..AtlasFrame::new(name, page, region) }
    }));
    warnings.iter().for_each(|warning| atlas.warn(format_args!("{warning}")));
    atlas
}

/// The region for unpacking: on whole pixels, with all that was packed inside the picture.
pub fn whole_pixel_region(frame: &AtlasFrame) -> Region {
    let mut region = frame.region.clone();
    let stated = frame.stated_trim.unwrap_or(Vec2::INFINITY);
    for axis in 0..2 {
        let (trim, stated) = (region.trim[axis], stated[axis]);
        let was_rounded = trim.fract() != 0.0 && (stated - trim).abs() <= 1.0;
        region.trim[axis] = if was_rounded { stated } else { trim }.floor();
    }
    region.origin = region.origin.round();
    region.size = region.size.round().max(Vec2::ZERO);
    region.source_size = region.source_size.round().max(region.size);
    region.trim = region.trim.min(region.source_size - region.size).max(Vec2::ZERO);
    region
}

impl AtlasFile {
    pub(crate) fn new(format: AtlasFormat) -> Self {
        Self {
            format,
            pages: Vec::new(),
            frames: Vec::new(),
            related: Vec::new(),
            warnings: Vec::new(),
            replaced: Vec::new(),
            animations: Vec::new(),
            other_meta: Vec::new(),
        }
    }

    /// Keeps a warning, unless so many are kept that nobody would read it.
    pub(crate) fn warn(&mut self, warning: fmt::Arguments<'_>) {
        const MOST_WARNINGS: usize = 50;
        match self.warnings.len() {
            ..MOST_WARNINGS => self.warnings.push(warning.to_string()),
            MOST_WARNINGS => self.warnings.push("further warnings are left out".to_owned()),
            _ => {}
        }
    }

    /// The same pages with only this frame on them.
    pub fn with_only(&self, frame: &AtlasFrame) -> Self {
        Self { pages: self.pages.clone(), frames: vec![frame.clone()], ..Self::new(self.format) }
    }

    /// The files that may hold a page, best first, relative to the folder of the atlas file `atlas_name`.
    ///
    /// After the stated name come the same without its folders, the same with other extensions, and for a
    /// single page the atlas's own name. A stated name may be absolute or hold `..`; whoever opens it decides
    /// whether to follow that.
    pub fn page_candidates(&self, page: usize, atlas_name: &str) -> Vec<String> {
        let stated = self.pages.get(page).map_or(String::new(), |page| page.file.trim().replace('\\', "/"));
        let own = base_name(atlas_name);
        let own_stem = without_extension(strip_ending(own, &[".txt"]).unwrap_or(own));
        let own_stem = if self.pages.len() == 1 { own_stem } else { "" };
        let mut candidates: Vec<String> = Vec::new();
        let mut offer = |stem: &str, extension: &str| {
            let name = [stem, extension].concat();
            if !stem.is_empty() && !candidates.contains(&name) {
                candidates.push(name);
            }
        };
        offer(&stated, "");
        offer(base_name(&stated), "");
        let stated_stem = strip_ending(&stated, &PICTURE_EXTENSIONS);
        let stated_stem = stated_stem.unwrap_or_else(|| without_extension(&stated));
        for stem in [stated_stem, base_name(stated_stem), own_stem] {
            PAGE_EXTENSIONS.iter().for_each(|extension| offer(stem, extension));
        }
        candidates
    }

    /// Takes a page's real image into account.
    ///
    /// A Spine page of another size than stated was resized, and its regions scale with it. But one that is
    /// larger, and empty outside the stated size, was padded, and its regions keep their pixels.
    pub fn fit_page(&mut self, page: usize, image: &Image) {
        if self.is_padded(page, image) {
            let on_page = self.frames.iter_mut().filter(|frame| frame.page == page);
            on_page.for_each(|frame| frame.region.page_size = None);
        }
    }

    /// Whether `image` is a Spine page that is larger than stated, and empty outside the stated size.
    pub fn is_padded(&self, page: usize, image: &Image) -> bool {
        let Some(stated) = self.pages.get(page).and_then(|page| page.size) else { return false };
        let real = UVec2::new(image.width(), image.height());
        if self.format != AtlasFormat::Spine || real == stated || real.cmplt(stated).any() {
            return false;
        }
        (0..real.y).all(|y| {
            let first_outside = if y < stated.y { stated.x as usize } else { 0 };
            image.row(y)[first_outside..].iter().all(|pixel| pixel.a == 0)
        })
    }

    /// The frames on their textures, in order and under their numbered names. Those whose page has no texture in
    /// the list are left out.
    pub fn to_frames(&self, textures: &[Texture]) -> Vec<Frame> {
        let on_texture = |frame: &AtlasFrame| {
            Some(Frame::new(frame.numbered_name(), textures.get(frame.page)?.clone(), frame.region.clone()))
        };
        self.frames.iter().filter_map(on_texture).collect()
    }
}

fn base_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or(path)
}

fn without_extension(path: &str) -> &str {
    path.rsplit_once('.').filter(|(_, extension)| !extension.contains('/')).map_or(path, |(stem, _)| stem)
}
