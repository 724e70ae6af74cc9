//! The caches of files, frames, frame animations and rigs.

use marionet::internal::json::Value;
use marionet::{AssetKind, AssetOptions, Assets, Folder, Limits, Result};

use super::{Calls, Outcome, done, json};
use crate::Bridge;
use crate::json::{Json, object};
use crate::request::{Request, options, wide};
use crate::source::{HostSource, Origin};

pub(super) struct Store {
    pub(super) assets: Assets,
    pub(super) source: HostSource,
}

pub(super) const CALLS: Calls = &[
    ("assets.new", create),
    ("assets.addFile", |bridge, request| {
        let path = request.text("path")?;
        done(bridge.objects.get::<Store>(request.handle)?.source.memory.insert(path, request.bytes))
    }),
    ("assets.removeFile", |bridge, request| {
        json(bridge.objects.get::<Store>(request.handle)?.source.memory.remove(request.text("path")?))
    }),
    ("assets.identify", identify),
    ("assets.loadAtlas", |bridge, request| done(bridge.assets(&request)?.load_atlas(request.text("path")?)?)),
    ("assets.removeAtlas", |bridge, request| {
        json(bridge.assets(&request)?.remove_atlas(request.text("path")?)?)
    }),
    ("assets.loadAnimations", |bridge, request| {
        json(Json::list(&bridge.assets(&request)?.load_animations(request.text("path")?)?))
    }),
    ("assets.animationNames", |bridge, request| json(Json::list(bridge.assets(&request)?.animation_names()))),
    ("assets.hasFrame", |bridge, request| json(bridge.assets(&request)?.has_frame(request.text("name")?))),
    ("assets.frameNames", |bridge, request| json(Json::list(bridge.assets(&request)?.frame_names()))),
    ("assets.removeFrame", |bridge, request| {
        json(bridge.assets(&request)?.remove_frame(request.text("name")?))
    }),
    ("assets.reloadTexture", |bridge, request| {
        done(bridge.assets(&request)?.reload_texture(request.text("path")?)?)
    }),
    ("assets.removeUnused", |bridge, request| {
        bridge.assets(&request)?.remove_unused();
        super::DONE
    }),
    ("assets.report", report),
];

impl Bridge {
    pub(super) fn assets(&mut self, request: &Request<'_>) -> Result<&mut Assets> {
        Ok(&mut self.objects.get::<Store>(request.handle)?.assets)
    }
}

fn create<'a>(bridge: &'a mut Bridge, request: Request<'_>) -> Outcome<'a> {
    let (mut chosen, mut confined) = (AssetOptions::default(), false);
    let known = ["limits", "cczKey", "premultipliedPvr", "cacheBytes", "trustPagePaths", "confined"];
    for member in options(request.get("options"), &known)? {
        match member.key() {
            "limits" => chosen.limits = limits(member)?,
            "cczKey" => chosen.ccz_key = Some(member.check(member.text()?.parse())?),
            "premultipliedPvr" => chosen.premultiplied_pvr = member.flag()?,
            "cacheBytes" => chosen.cache_bytes = Some(wide(member)? as usize),
            "trustPagePaths" => chosen.trust_page_paths = member.flag()?,
            _ => confined = member.flag()?,
        }
    }
    let origin = match request.optional_text("folder")? {
        Some(folder) if confined => Origin::Disk(Folder::confined(folder)),
        Some(folder) => Origin::Disk(Folder::new(folder)),
        None if request.get("server").is_some() => Origin::Server,
        None => Origin::Nowhere,
    };
    let source = HostSource::new(origin, chosen.cache_bytes.is_some());
    bridge.objects.hand_over(Store { assets: Assets::with_options(source.clone(), chosen), source })
}

pub(super) fn limits(given: Value<'_>) -> Result<Limits> {
    let known = [
        "textureSide",
        "texturePixels",
        "canvasSide",
        "canvasPixels",
        "unpackedBytes",
        "count",
        "nesting",
        "animationSeconds",
    ];
    let mut limits = Limits::default();
    for member in options(Some(given), &known)? {
        let most = wide(member)?;
        match member.key() {
            "textureSide" => limits.texture_side = most as u32,
            "texturePixels" => limits.texture_pixels = most as u64,
            "canvasSide" => limits.canvas_side = most as u32,
            "canvasPixels" => limits.canvas_pixels = most as u64,
            "unpackedBytes" => limits.unpacked_bytes = most as u64,
            "count" => limits.count = most as usize,
            "nesting" => limits.nesting = most as usize,
            _ => limits.animation_seconds = most,
        }
    }
    Ok(limits)
}

fn identify<'a>(bridge: &'a mut Bridge, request: Request<'_>) -> Outcome<'a> {
    json(match bridge.assets(&request)?.identify(request.text("path")?)? {
        AssetKind::Texture => "texture",
        AssetKind::Atlas => "atlas",
        AssetKind::Skeleton => "skeleton",
        AssetKind::Animations => "animations",
        AssetKind::Particles => "particles",
        AssetKind::Scene => "scene",
        AssetKind::Outfit => "outfit",
        _ => "unknown",
    })
}

fn report<'a>(bridge: &'a mut Bridge, request: Request<'_>) -> Outcome<'a> {
    let report = bridge.assets(&request)?.report();
    let textures = report.textures.iter().map(|held| {
        object!(path: &held.path, width: held.size.x, height: held.size.y, bytes: held.bytes, users: held.users)
    });
    json(object!(
        textures: Json::list(textures),
        bytes: report.bytes,
        atlases: Json::list(&report.atlases),
        frames: report.frames,
        animations: report.animations,
        rigs: report.rigs,
    ))
}
