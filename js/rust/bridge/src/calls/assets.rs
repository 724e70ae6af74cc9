//! The caches of files, frames, frame animations and rigs.

use marionet::{AssetOptions, Assets, Folder, Result};

use super::{Calls, Outcome, done, json};
use crate::Bridge;
use crate::reply::{list, object};
use crate::request::Request;
use crate::source::{HostSource, Origin};

pub(super) struct Store {
    pub(super) assets: Assets,
    pub(super) source: HostSource,
}

pub(super) const CALLS: Calls = &[
    ("assets.new", create),
    ("assets.addFile", |bridge, request| {
        let path = request.text("path")?;
        done(bridge.objects.get::<Store>(request.handle)?.source.memory.insert(&path, request.bytes))
    }),
    ("assets.removeFile", |bridge, request| {
        json(bridge.objects.get::<Store>(request.handle)?.source.memory.remove(&request.text("path")?))
    }),
    ("assets.limits", |bridge, request| {
        let limits = &bridge.assets(&request)?.options().limits;
        json(object!(unpacked_bytes: limits.unpacked_bytes, memory_bytes: limits.memory_bytes))
    }),
    ("assets.identify", |bridge, request| {
        json(bridge.assets(&request)?.identify(&request.text("path")?)?.name())
    }),
    ("assets.loadAtlas", |bridge, request| {
        done(bridge.assets(&request)?.load_atlas(&request.text("path")?)?)
    }),
    ("assets.removeAtlas", |bridge, request| {
        json(bridge.assets(&request)?.remove_atlas(&request.text("path")?)?)
    }),
    ("assets.loadAnimations", |bridge, request| {
        json(bridge.assets(&request)?.load_animations(&request.text("path")?)?)
    }),
    ("assets.animationNames", |bridge, request| json(list(bridge.assets(&request)?.animation_names()))),
    ("assets.hasFrame", |bridge, request| json(bridge.assets(&request)?.has_frame(&request.text("name")?))),
    ("assets.frameNames", |bridge, request| json(list(bridge.assets(&request)?.frame_names()))),
    ("assets.removeFrame", |bridge, request| {
        json(bridge.assets(&request)?.remove_frame(&request.text("name")?))
    }),
    ("assets.reloadTexture", |bridge, request| {
        done(bridge.assets(&request)?.reload_texture(&request.text("path")?)?)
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
    let known =
        ["limits", "cczKey", "premultipliedPvr", "separateAlpha", "cacheBytes", "trustPagePaths", "confined"];
    for member in request.options(&known)? {
        match member.key() {
            "limits" => chosen.limits = member.limits()?,
            "cczKey" => chosen.ccz_key = Some(member.parse()?),
            "premultipliedPvr" => chosen.premultiplied_pvr = member.flag()?,
            "separateAlpha" => chosen.separate_alpha = member.parse()?,
            "cacheBytes" => chosen.cache_bytes = Some(member.amount()? as usize),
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
    let source = HostSource::new(origin);
    bridge.objects.hand_over(Store { assets: Assets::with_options(source.clone(), chosen), source })
}

fn report<'a>(bridge: &'a mut Bridge, request: Request<'_>) -> Outcome<'a> {
    let report = bridge.assets(&request)?.report();
    let textures = report.textures.iter().map(|held| {
        object!(path: &held.path, width: held.size.x, height: held.size.y, bytes: held.bytes, users: held.users)
    });
    json(object!(
        textures: list(textures),
        bytes: report.bytes,
        atlases: &report.atlases,
        frames: report.frames,
        animations: report.animations,
        rigs: report.rigs,
    ))
}
