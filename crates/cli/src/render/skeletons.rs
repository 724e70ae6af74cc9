//! The jobs of a skeleton: one for each animation and outfit.

use std::sync::Arc;

use marionet::skeleton::{AnimationId, SlotId};
use marionet::{Assets, Error, Result, Rig, Scene, Skeleton};

use super::Args;
use super::options::Margin;
use super::outfits::NamedOutfit;
use super::output::Labels;
use super::renderer::Renderer;
use super::subject::{Canvas, Job, Subject};
use crate::skeleton_args::point_to_inspect;

pub(super) fn jobs<'a>(
    path: &str,
    args: &'a Args,
    outfits: &'a [NamedOutfit],
    assets: &'a Assets,
    renderer: &Renderer<'_>,
) -> Result<Vec<Job<'a>>> {
    let rig = args.skeleton.rig(assets, path)?;
    let mut skeleton = args.skeleton.dressed(assets, &rig)?;
    if skeleton.skins().next().is_none() && outfits.is_empty() {
        suggest_skin(&mut skeleton, renderer)?;
    }
    let in_rig = |error: Error| point_to_inspect(error.in_file(rig.name()), &rig);
    let focus: Vec<SlotId> =
        args.focus.iter().map(|name| Ok(rig.slot(name)?.id())).collect::<Result<_>>().map_err(in_rig)?;
    let shared = Arc::new((skeleton, focus));
    let (animations, mut jobs) = (animations(&rig, args, renderer).map_err(in_rig)?, Vec::new());
    let files = animations.len().saturating_mul(outfits.len());
    assets.limits().check_count("pairs of an animation and an outfit", files).map_err(in_rig)?;
    for (label, animation) in animations {
        for outfit in outfits.iter().map(Some).chain(outfits.is_empty().then_some(None)) {
            let shared = Arc::clone(&shared);
            let job = Job::new(label.clone(), move || {
                let mut skeleton = shared.0.clone();
                if let Some(outfit) = outfit {
                    outfit.dress(&mut skeleton, assets)?;
                    check_it_shows(&skeleton)?;
                }
                subject(skeleton, animation, &shared.1, args)
            });
            jobs.push(match outfit {
                Some(outfit) => Job { outfit: outfit.label.clone(), ..job },
                None => job,
            });
        }
    }
    Ok(jobs)
}

/// A blank avatar must not pass for a success.
fn check_it_shows(skeleton: &Skeleton) -> Result<()> {
    let rig = skeleton.rig();
    if skeleton.skins().next().is_none()
        && rig.skins().any(|skin| !skin.is_default())
        && skeleton.bounds().is_none()
    {
        let refusal = Error::invalid_argument("it shows nothing without a skin").in_file(rig.name());
        return Err(refusal.with_help("give the outfit a skin, or all of them one with --skin"));
    }
    Ok(())
}

fn subject(
    mut skeleton: Skeleton,
    animation: Option<AnimationId>,
    focus: &[SlotId],
    args: &Args,
) -> Result<Subject> {
    if let Some(animation) = animation {
        skeleton.play(animation)?.looping();
    }
    let mut scene = Scene::new();
    let node = scene.add(skeleton).id();
    let framing = match args.margin {
        None => args.picture.framing(),
        Some(Margin::Pixels(pixels)) => args.picture.framing().with_margin(pixels),
        Some(Margin::Fraction(fraction)) => args.picture.framing().with_margin_fraction(fraction),
    };
    let framing = if focus.is_empty() { framing } else { framing.with_focus(node, focus.iter().copied()) };
    Ok(Subject::new(scene, Canvas::Round(node, framing)))
}

/// Each animation to render and its label. `None` is the setup pose.
fn animations(
    rig: &Rig,
    args: &Args,
    renderer: &Renderer<'_>,
) -> Result<Vec<(Option<String>, Option<AnimationId>)>> {
    let mut chosen = args.animations.iter().map(|name| rig.animation(name)).collect::<Result<Vec<_>>>()?;
    if args.all_animations {
        chosen.extend(rig.animations());
        if chosen.is_empty() {
            renderer.warn(&format!("{}: it has no animations, so this is its setup pose", rig.name()));
        }
    } else if chosen.is_empty() && renderer.moves() {
        chosen.extend(
            rig.animations().reduce(|best, next| if next.duration() > best.duration() { next } else { best }),
        );
        if let Some(longest) = chosen.first().filter(|_| rig.animations().len() > 1) {
            renderer.warn(&format!(
                "{}: playing its longest animation, {:?}; choose with --animation",
                rig.name(),
                longest.name()
            ));
        }
    }
    if chosen.is_empty() {
        return Ok(vec![(None, None)]);
    }
    let mut labels = Labels::default();
    Ok(chosen.iter().map(|animation| (Some(labels.add(animation.name())), Some(animation.id()))).collect())
}

/// Many rigs keep most or all of their pictures in named skins, and look broken without one.
fn suggest_skin(skeleton: &mut Skeleton, renderer: &Renderer<'_>) -> Result<()> {
    let rig = Arc::clone(skeleton.rig());
    let Some(fullest) = rig.skins().max_by_key(|skin| (skin.attachments().count(), skin.is_default())) else {
        return Ok(());
    };
    let (file, skin) = (rig.name(), fullest.name());
    if fullest.is_default() {
        return Ok(());
    }
    if skeleton.bounds().is_some() {
        renderer.warn(&format!("{file}: most of its pictures are in skins; try --skin {skin:?}"));
        return Ok(());
    }
    renderer
        .warn(&format!("{file}: it shows nothing without a skin, so it wears {skin:?}; choose with --skin"));
    skeleton.set_skin(skin)?;
    skeleton.advance(0.0);
    Ok(())
}
