//! Draw lists.

use marionet::draw::{AlphaRule, Run};
use marionet::{BlendFactor, Filter, View, debug};

use super::{Calls, Outcome, json};
use crate::hosted_scene::HostedScene;
use crate::reply::object;
use crate::request::Request;
use crate::textures::Textures;
use crate::{Bridge, Reply};

pub(super) const CALLS: Calls = &[
    ("list.draw", draw),
    ("list.vertices", |bridge, request| lend(bridge.hosted(&request)?.list().vertices())),
    ("list.indices", |bridge, request| lend(bridge.hosted(&request)?.list().indices())),
    ("list.runs", runs),
    ("list.info", |bridge, request| {
        let list = bridge.hosted(&request)?.list();
        let view = list.view();
        json(object!(
            width: view.pixel_size().x,
            height: view.pixel_size().y,
            background: view.background().to_array(),
            to_pixels: view.scene_to_pixels().to_cols_array(),
            vertex_count: list.vertices().len(),
            index_count: list.indices().len(),
        ))
    }),
    ("list.toScene", |bridge, request| {
        let to_scene = bridge.hosted(&request)?.list().view().scene_to_pixels().inverse();
        json(to_scene.transform_point2(request.pair()?).to_array())
    }),
];

fn lend<T: bytemuck::Pod>(items: &[T]) -> Outcome<'_> {
    Ok(Reply::Bytes(bytemuck::cast_slice(items).into()))
}

fn draw<'a>(bridge: &'a mut Bridge, request: Request<'_>) -> Outcome<'a> {
    let view = request.require("view")?.view()?;
    let (mut wireframe, mut bones) = (false, false);
    for member in request.require("debug")?.members(&["wireframe", "bones"])? {
        *(if member.key() == "bones" { &mut bones } else { &mut wireframe }) = member.flag()?;
    }
    let HostedScene { scene, marked_up, .. } = bridge.hosted(&request)?;
    let list = scene.draw(&view);
    list.check()?;
    *marked_up = (wireframe || bones).then(|| list.clone());
    if let Some(list) = marked_up {
        if wireframe {
            debug::add_wireframe(list);
        }
        if bones {
            debug::add_bones(list, scene);
        }
    }
    super::DONE
}

fn runs<'a>(bridge: &'a mut Bridge, request: Request<'_>) -> Outcome<'a> {
    let hosted: &mut HostedScene = bridge.objects.get(request.handle)?;
    let mut numbers = std::mem::take(&mut hosted.runs);
    let list = hosted.list();
    let rule = list.alpha_rule();
    numbers.clear();
    for run in list.runs() {
        numbers.extend(run_numbers(run, list.view(), rule, &mut bridge.textures));
    }
    hosted.runs = numbers;
    lend(&hosted.runs)
}

/// In the order that JavaScript's `readRun` takes them.
fn run_numbers(run: &Run, view: &View, rule: AlphaRule, textures: &mut Textures) -> [f64; 14] {
    let state = run.state();
    let factor = |factor| BlendFactor::ALL.iter().position(|known| *known == factor).unwrap_or(0) as f64;
    let (color, alpha) = (state.blend, state.blend.for_alpha(rule));
    // Changes whenever something that JavaScript has noted about the texture does.
    let stamp = state.texture.map_or(0, |texture| {
        let sampling = texture.sampling();
        let flags = [sampling.filter == Filter::Nearest, sampling.repeat_x, sampling.repeat_y];
        flags.into_iter().fold(texture.generation(), |stamp, flag| stamp << 1 | u64::from(flag))
    });
    let scissor = state.scissor.map(|area| view.scissor_pixels(area)).unwrap_or_default();
    [
        run.indices().start as f64,
        run.indices().len() as f64,
        state.texture.map_or(0.0, |texture| textures.introduce(texture)),
        stamp as f64,
        factor(color.src),
        factor(color.dst),
        factor(alpha.src),
        factor(alpha.dst),
        state.material.into(),
        u8::from(state.scissor.is_some()).into(),
        scissor.x.into(),
        scissor.y.into(),
        scissor.width.into(),
        scissor.height.into(),
    ]
}
