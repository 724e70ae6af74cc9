//! A rig's pictures as files to paint over, and an outfit that wears them.

mod guide;

use std::collections::{BTreeMap, HashSet};
use std::path::Path;
use std::sync::Arc;

use marionet_assets::Assets;
use marionet_codec::{OutputFiles, Save, StillFormat};
use marionet_core::cut_out::cut_out;
use marionet_core::{AlphaMode, Budget, Error, Frame, Image, Limits, Remedy, Result};
use marionet_skeleton::{
    AttachmentInfo, Fit, Item, Outfit, Rig, Skeleton, SkinInfo, SlotId, Stencil, Swap, cost, stencil,
};

use crate::job::{Job, Report, guarded, map_within};
use crate::output_names::{Names, relative};
use crate::preview::size_of;

const OUTFIT_FILE: &str = "template.outfit.json";
/// A picture, its guide with margins, the neighbours' canvas and the files.
const BYTES_FOR_A_PIXEL: u64 = 64;
const STEPS_FOR_A_PIXEL: u64 = 16;

/// What goes into a template.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct TemplateOptions {
    /// Only the character in these skins. By default each skin but the default one gets a folder, `skins/NAME`.
    pub skins: Vec<String>,
    /// Replace files that differ from what would be written, and so may have been painted on.
    pub overwrite: bool,
}

/// Attachments by slot and key, each as its place in a list of [`Part`]s.
type Offer<'a> = BTreeMap<(SlotId, &'a str), usize>;

/// One attachment, and where its files go.
struct Part<'a> {
    info: AttachmentInfo<'a>,
    /// Those that its character wears.
    skins: Vec<&'a str>,
    stencil: Stencil,
    /// The paths of its pictures, one for each frame, and of its guide.
    pictures: Vec<String>,
    guide: String,
}

/// Writes `SLOT/ATTACHMENT.png` at its untrimmed size for each region and mesh of a rig, `SLOT/ATTACHMENT.guide.png`
/// to paint by, and `template.outfit.json`, which wears the pictures. All files are written, or none.
///
/// # Errors
///
/// If the rig has no pictures, or a file is there already with other contents and `overwrite` is not set.
pub fn write_template(
    assets: &Assets,
    rig: &Arc<Rig>,
    folder: impl AsRef<Path>,
    options: &TemplateOptions,
    job: &Job<'_>,
) -> Result<Report> {
    let (folder, budget, outputs) =
        (folder.as_ref(), job.budget(assets), OutputFiles::new(&guarded(assets).1));
    let mut plan = Plan::new(rig, options, &budget).map_err(|error| error.in_file(rig.name()))?;
    let write = |name: &str, bytes: &[u8]| {
        let path = folder.join(name);
        let differs =
            |length| length != bytes.len() as u64 || std::fs::read(&path).is_ok_and(|old| old != bytes);
        if !options.overwrite && path.metadata().is_ok_and(|file| file.is_file() && differs(file.len())) {
            let refusal =
                Error::invalid_argument("this is there already, and may have been painted on or edited");
            return Err(refusal
                .in_file(path.display().to_string())
                .with_help("choose another folder to keep it")
                .with_remedy(Remedy::Overwrite));
        }
        outputs.write(path, bytes)
    };
    let done = job.counter(plan.parts.len());
    let largest = plan.parts.iter().map(Part::pixels).max().unwrap_or(0);
    map_within(&plan.parts, &budget, largest.saturating_mul(BYTES_FOR_A_PIXEL), |part| {
        let place = || format!("attachment {:?}", part.info.key());
        let files =
            part.files(rig, assets.limits()).map_err(|error| error.at(place()).in_file(rig.name()))?;
        for (name, picture) in files {
            write(name, &picture.encode(StillFormat::Png)?)?;
        }
        done();
        Ok(())
    })?;
    plan.outfits.iter().try_for_each(|(name, outfit)| write(name, outfit.to_json().as_bytes()))?;
    job.check()?;
    let written = outputs.paths();
    outputs.commit()?;
    let pictures = plan.parts.iter().map(|part| part.pictures.len()).sum();
    Ok(Report { written, pictures, warnings: std::mem::take(&mut plan.warnings), ..Report::default() })
}

/// All that is to be written.
struct Plan<'a> {
    rig: &'a Rig,
    names: Names,
    parts: Vec<Part<'a>>,
    outfits: Vec<(String, Outfit)>,
    warnings: Vec<String>,
}

impl<'a> Plan<'a> {
    fn new(rig: &'a Rig, options: &'a TemplateOptions, budget: &Budget) -> Result<Self> {
        // Templates are passed round, so no two names may differ in case alone.
        let mut plan = Self {
            rig,
            names: Names::new(true),
            parts: Vec::new(),
            outfits: Vec::new(),
            warnings: Vec::new(),
        };
        plan.names.take(OUTFIT_FILE);
        let chosen: Vec<_> = options.skins.iter().map(|name| rig.skin(name)).collect::<Result<_>>()?;
        let worn: Vec<_> = rig.skins().filter(|skin| skin.is_default()).chain(chosen).collect();
        let common = plan.add_look("", &worn, Offer::new(), budget)?;
        let mut folders = HashSet::new();
        for skin in rig.skins().filter(|skin| options.skins.is_empty() && !skin.is_default()) {
            let mut name = one_part(skin.name());
            while !folders.insert(name.to_lowercase()) {
                name.push('_');
            }
            plan.add_look(&format!("skins/{name}/"), &[skin], common.clone(), budget)?;
        }
        if plan.parts.is_empty() {
            return Err(Error::invalid_argument("it has no region or mesh with a picture to paint over"));
        }
        Ok(plan)
    }

    /// Adds the attachments of `skins` in `folder`, and an outfit that wears them over those of `offer`.
    fn add_look(
        &mut self,
        folder: &str,
        skins: &[SkinInfo<'a>],
        mut offer: Offer<'a>,
        budget: &Budget,
    ) -> Result<Offer<'a>> {
        let worn: Vec<_> = skins.iter().filter(|skin| !skin.is_default()).map(|skin| skin.name()).collect();
        let own =
            skins.iter().flat_map(|skin| skin.attachments()).map(|info| ((info.slot(), info.key()), info));
        for (place, info) in own.collect::<BTreeMap<_, _>>() {
            offer.remove(&place);
            let stencil = stencil(self.rig, info);
            if stencil.frames.is_empty() || stencil.frames.iter().any(Option::is_none) {
                continue;
            }
            let slot = self.rig.slot(info.slot())?.name();
            let stem = format!("{folder}{}/{}", one_part(slot), one_part(info.key()));
            let pictures = match stencil.frames.len() {
                1 => vec![self.free_name(&stem, ".png")],
                count => {
                    self.warnings.push(format!(
                        "attachment {:?} of slot {slot:?} is a sequence, which the outfit cannot swap frame by frame",
                        info.key()
                    ));
                    (1..=count).map(|number| self.free_name(&format!("{stem}-{number}"), ".png")).collect()
                }
            };
            offer.extend((pictures.len() == 1).then_some((place, self.parts.len())));
            let guide = self.free_name(pictures[0].trim_end_matches(".png"), ".guide.png");
            let part = Part { info, skins: worn.clone(), stencil, pictures, guide };
            budget.work("its pictures", part.pixels().saturating_mul(STEPS_FOR_A_PIXEL))?;
            cost::charge_visit(self.rig, budget)?;
            self.parts.push(part);
        }
        let mut item = worn.iter().copied().fold(Item::new("template"), Item::skin);
        for (&(slot, key), &part) in &offer {
            let picture = &self.parts[part].pictures[0];
            let path = picture.strip_prefix(folder).map_or_else(|| format!("../../{picture}"), String::from);
            budget.charge("its outfits", 512 + path.len() as u64)?;
            item =
                item.swap(self.rig.slot(slot)?.name(), Swap::named(path).attachment(key).fit(Fit::Stretch));
        }
        self.outfits.push((format!("{folder}{OUTFIT_FILE}"), Outfit::new().with(item)));
        Ok(offer)
    }

    fn free_name(&mut self, stem: &str, ending: &str) -> String {
        let path = format!("{stem}{ending}");
        if self.names.take(&path) { path } else { self.names.take_numbered(stem, ending, |_| true) }
    }
}

/// A name as one part of a path. In an asset key, `#` would start the name of a frame.
fn one_part(name: &str) -> String {
    let part = relative(&name.replace(['/', '\\', '#', ':', '*', '?', '"', '<', '>', '|'], "_"));
    if part.is_empty() || part == OUTFIT_FILE { "_".to_owned() } else { part }
}

impl Part<'_> {
    fn frames(&self) -> impl Iterator<Item = &Frame> {
        self.stencil.frames.iter().flatten()
    }

    fn pixels(&self) -> u64 {
        self.frames().map(|frame| frame.size().max_element().powi(2) as u64).fold(0, u64::saturating_add)
    }

    fn files(&self, rig: &Arc<Rig>, limits: &Limits) -> Result<Vec<(&str, Image)>> {
        let pictures =
            self.frames().map(|frame| straight_picture(frame, limits)).collect::<Result<Vec<_>>>()?;
        let mut model = Skeleton::new(Arc::clone(rig));
        model.set_skins(&self.skins)?;
        let guide = guide::paint(model, self.info, &pictures[0], &self.stencil.outline, limits)?;
        let names = self.pictures.iter().chain([&self.guide]).map(String::as_str);
        Ok(names.zip(pictures.into_iter().chain([guide])).collect())
    }
}

fn straight_picture(frame: &Frame, limits: &Limits) -> Result<Image> {
    let data = frame.texture().data();
    let page = data.levels().first().ok_or_else(|| Error::invalid_argument("its page has no pixels"))?;
    let picture = cut_out(page, frame.region(), limits)?;
    let is_resized =
        frame.region().page_size.is_some_and(|stated| stated != frame.texture().size().as_vec2());
    Ok(match data.alpha_mode() {
        // No image file can be empty.
        _ if picture.pixels().is_empty() => Image::new(1, 1),
        _ if is_resized && frame.region().mesh.is_none() => guide::filtered(frame, size_of(&picture))?,
        AlphaMode::Premultiplied => picture.unpremultiplied(),
        _ => picture,
    })
}
