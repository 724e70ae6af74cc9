//! What `-o` asks for: which kind of file, and the name of each.

use std::collections::HashSet;
use std::path::{Path, PathBuf};

use clap::ValueEnum;
use marionet::export::{AnimationFormat, FramePattern};
use marionet::{Color, StillFormat};

use super::options::{Format, PictureArgs};
use crate::console::{Failure, Outcome};
use crate::pack::is_atlas_output;

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Kind {
    Still(StillFormat),
    Animation(AnimationFormat),
    /// One file for each frame.
    Sequence(StillFormat),
    /// An atlas of the frames of any number of animations.
    Sheet,
}

impl Kind {
    pub(super) fn is_video(self) -> bool {
        use AnimationFormat::{Mov, Mp4, WebM};
        matches!(self, Self::Animation(Mp4 | WebM | Mov))
    }

    pub(super) fn still_format(self) -> Option<StillFormat> {
        match self {
            Self::Still(format) | Self::Sequence(format) => Some(format),
            _ => None,
        }
    }

    /// Whether it is an animation file that takes a quality.
    pub(super) fn can_be_lossy_animation(self) -> bool {
        self.is_video() || HAS_LOSSY_WEBP && self == Self::Animation(AnimationFormat::WebP)
    }
}

/// Without it, `--quality` leaves a WebP exact and gets a warning.
pub(super) const HAS_LOSSY_WEBP: bool = cfg!(feature = "encoders");

/// Something for each of the three ways in which one command can make many files.
#[derive(Clone, Copy, Debug, Default)]
pub(super) struct Axes<T> {
    pub(super) input: T,
    pub(super) animation: T,
    pub(super) outfit: T,
}

impl<T> Axes<T> {
    fn by_placeholder(self) -> [(&'static str, T); 3] {
        [("{name}", self.input), ("{animation}", self.animation), ("{outfit}", self.outfit)]
    }
}

#[derive(Debug)]
pub(super) struct Output {
    /// May hold placeholders.
    pub(super) template: PathBuf,
    pub(super) kind: Kind,
    /// Whether it stands for more than one file.
    pub(super) is_many: bool,
}

impl Output {
    /// `varies` says which placeholders are needed to keep the files apart.
    pub(super) fn new(given: &Path, args: &PictureArgs, varies: Axes<bool>) -> Outcome<Self> {
        let (text, is_many) = (given.to_string_lossy(), varies.input || varies.animation || varies.outfit);
        let is_folder = text.ends_with(std::path::is_separator)
            || given.is_dir()
            || (is_many && given.extension().is_none() && !text.contains('{'));
        let is_sheet = args.format.map_or(!is_folder && is_atlas_output(given), Format::is_sheet);
        let placeholders = Axes { animation: varies.animation && !is_sheet, ..varies }.by_placeholder();
        let needed: Vec<&str> =
            placeholders.into_iter().filter_map(|(name, varies)| varies.then_some(name)).collect();
        let template = if is_folder {
            let moves = !args.still && (varies.animation || args.fps.is_some() || args.duration.is_some());
            let format = args.format.unwrap_or(if moves { Format::Gif } else { Format::Png });
            let stem = if needed.is_empty() { "{name}".into() } else { needed.join("-") };
            given.join(format!("{stem}.{format:?}").to_ascii_lowercase())
        } else if let Some(missing) = needed.iter().find(|name| !text.contains(**name)) {
            let extension = given.extension().unwrap_or("png".as_ref()).to_string_lossy();
            let example = format!("out/{}.{extension}", needed.join("-"));
            return Err(Failure::WrongCall(format!(
                "this makes several files, so -o must be a folder or hold {missing}\n help: try -o out/ or -o '{example}'"
            )));
        } else {
            given.to_owned()
        };
        Ok(Self { kind: kind_of(&template, args)?, template, is_many: !needed.is_empty() })
    }

    /// `labels` have been made safe as parts of a file name.
    pub(super) fn path(&self, labels: Axes<&str>) -> PathBuf {
        let Some(template) = self.template.to_str() else {
            // A folder's name need not be Unicode.
            let name = fill(&self.template.file_name().unwrap_or_default().to_string_lossy(), labels);
            let has_placeholder = self.template.to_string_lossy().contains('{');
            return if has_placeholder { self.template.with_file_name(name) } else { self.template.clone() };
        };
        fill(template, labels).into()
    }

    pub(super) fn moves(&self) -> bool {
        !matches!(self.kind, Kind::Still(_))
    }
}

fn fill(template: &str, labels: Axes<&str>) -> String {
    labels.by_placeholder().iter().fold(template.to_owned(), |path, (name, label)| path.replace(name, label))
}

fn kind_of(path: &Path, args: &PictureArgs) -> Outcome<Kind> {
    let named = path.extension().and_then(|extension| Format::from_str(extension.to_str()?, true).ok());
    // As `.atlas.txt` is.
    let named = named.or(is_atlas_output(path).then_some(Format::Atlas));
    let Some(format) = args.format.or(named) else {
        return Err(Failure::WrongCall(format!(
            "{} does not say which format to write\n help: .png, .jpg and .psd are stills; .gif, .webp, .apng, \
             .mp4, .webm, .mov and frames/%04d.png are animations; .plist, .json and .atlas are sprite sheets",
            path.display()
        )));
    };
    let numbered = FramePattern::find(path).is_some();
    let still = match format {
        Format::Png if args.small => StillFormat::SmallPng,
        Format::Png => StillFormat::Png,
        // The canvas holds any background that was asked for. This shows where that is translucent.
        Format::Jpg => StillFormat::jpeg(args.quality.unwrap_or(90), Color::WHITE),
        Format::Psd => StillFormat::Psd,
        Format::Webp if numbered || args.still => {
            args.quality.filter(|_| HAS_LOSSY_WEBP).map_or(StillFormat::WebP, StillFormat::lossy_webp)
        }
        _ if numbered || args.still => {
            let cause = if numbered { "a pattern such as %d in -o" } else { "--still" };
            return Err(Failure::WrongCall(format!(
                "stills and numbered frames are PNG, JPEG, WebP or PSD, and {cause} asks for those"
            )));
        }
        Format::Plist | Format::Json | Format::Atlas if named == Some(format) => return Ok(Kind::Sheet),
        Format::Plist | Format::Json | Format::Atlas => {
            return Err(Failure::WrongCall("a sprite sheet's name must end in its --format".into()));
        }
        Format::Webp => return Ok(Kind::Animation(AnimationFormat::WebP)),
        Format::Gif => return Ok(Kind::Animation(AnimationFormat::Gif)),
        Format::Apng => return Ok(Kind::Animation(AnimationFormat::Apng)),
        Format::Mp4 => return Ok(Kind::Animation(AnimationFormat::Mp4)),
        Format::Webm => return Ok(Kind::Animation(AnimationFormat::WebM)),
        Format::Mov => return Ok(Kind::Animation(AnimationFormat::Mov)),
    };
    Ok(if numbered { Kind::Sequence(still) } else { Kind::Still(still) })
}

/// Hands out parts of file names that every system takes, and that differ even where case is ignored.
#[derive(Default)]
pub(super) struct Labels(HashSet<String>);

impl Labels {
    /// For a name from a file, which must not lead to another folder.
    pub(super) fn add(&mut self, name: &str) -> String {
        self.add_safe(safe_part(name))
    }

    /// For a path below an input folder, whose folders are kept.
    pub(super) fn add_path(&mut self, path: &str) -> String {
        self.add_safe(path.split('/').map(safe_part).collect::<Vec<_>>().join("/"))
    }

    fn add_safe(&mut self, name: String) -> String {
        let (mut label, mut number) = (name.clone(), 1);
        while !self.0.insert(label.to_lowercase()) {
            // Jumping ahead keeps a long list of equal names from taking quadratic time.
            number = if number < 99 { number + 1 } else { number.max(self.0.len()) + 1 };
            label = format!("{name}-{number}");
        }
        label
    }
}

fn safe_part(name: &str) -> String {
    const LONGEST_BYTES: usize = 100;
    let name = name.trim_matches(['.', ' ']);
    let name = &name[..name.floor_char_boundary(LONGEST_BYTES)];
    let safe =
        name.replace(|character: char| character.is_control() || r#"/\:*?"<>|%{}"#.contains(character), "_");
    if safe.is_empty() { "_".into() } else { safe }
}
