//! Decoding and painting on other threads, which a browser does for itself.

use std::cell::Cell;

use marionet::{CancelToken, Color, CpuPainter, Decode, Image, Limits, Result, Save, StillFormat};

use super::loads::Load;
use super::{Calls, DONE, Outcome};
use crate::argument::Argument;
use crate::request::Request;
use crate::{Bridge, Job, Reply};

pub(super) const CALLS: Calls = &[
    ("native.decode", decode),
    ("native.render", render),
    ("cancel.new", |bridge, _| bridge.objects.hand_over(CancelToken::new())),
    ("cancel.cancel", |bridge, request| {
        bridge.objects.get::<CancelToken>(request.handle)?.cancel();
        DONE
    }),
];

fn later(work: impl FnOnce() -> Result<Vec<u8>> + Send + 'static) -> Outcome<'static> {
    Ok(Reply::Later(Job(Box::new(work))))
}

/// Gives the pixels, then the width and the height as little-endian words.
fn decode<'a>(bridge: &'a mut Bridge, request: Request<'_>) -> Outcome<'a> {
    let limits = bridge.objects.get::<Load>(request.handle)?.state.limits.clone();
    let file = request.bytes;
    later(move || {
        let image = Image::decode(&file, &limits)?;
        let size = [image.width(), image.height()];
        let mut bytes = image.into_bytes();
        bytes.reserve_exact(size_of_val(&size));
        bytes.extend(size.into_iter().flat_map(u32::to_le_bytes));
        Ok(bytes)
    })
}

thread_local! {
    /// A painter's scratch memory and texture caches are worth keeping from one picture to the next.
    static PAINTER: Cell<CpuPainter> = Cell::default();
}

fn render<'a>(bridge: &'a mut Bridge, request: Request<'_>) -> Outcome<'a> {
    let given = request.require("options")?;
    let jpeg = StillFormat::jpeg(given.get("quality").map_or(Ok(90), Argument::byte)?, Color::WHITE);
    let formats = [
        ("png", Some(StillFormat::Png)),
        ("webp", Some(StillFormat::WebP)),
        ("jpeg", Some(jpeg)),
        ("raw", None),
    ];
    let (mut format, mut limits, mut budget) = (Some(StillFormat::Png), Limits::default(), u64::MAX);
    for member in given.members(&["format", "quality", "limits", "pixelBudget"])? {
        match member.key() {
            "format" => format = member.word(&formats)?,
            "limits" => limits = member.limits()?,
            "pixelBudget" => budget = member.amount()? as u64,
            _ => {}
        }
    }
    let cancel: CancelToken = bridge.objects.argument(request.require("cancel")?, "a cancel token")?;
    // The scene may change while this is painted.
    let list = bridge.hosted(&request)?.list().clone();
    later(move || {
        let mut painter = PAINTER.take().with_limits(limits).with_pixel_budget(budget).with_cancel(cancel);
        let canvas = painter.paint(&list);
        PAINTER.set(painter);
        match format {
            Some(format) => canvas?.encode(format),
            None => Ok(canvas?.into_image().into_bytes()),
        }
    })
}
