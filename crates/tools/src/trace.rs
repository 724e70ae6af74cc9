//! A picture file to a mesh, and to a picture of that mesh.

use std::path::Path;

use marionet_assets::Assets;
use marionet_codec::{OutputFiles, Save, StillFormat};
use marionet_core::{Error, PixelRect, Result};
use marionet_outline::{Outline, TraceOptions, trace_rect};

use crate::job::{Job, guarded};
use crate::preview::{PREVIEW_BYTES_FOR_A_PIXEL, outline_picture};
use crate::unpack::picture_within;

/// Traces an image file or `ATLAS#FRAME`, or only `rect` of it. Vertices are measured from the top left of that.
///
/// With `preview`, it also writes the [`outline_picture`] there, as PNG, JPEG or WebP, unless that is an input.
pub fn trace_file(
    assets: &Assets,
    key: &str,
    rect: Option<PixelRect>,
    options: &TraceOptions,
    preview: Option<&Path>,
    job: &Job<'_>,
) -> Result<Outline> {
    let format = preview.map(StillFormat::from_path).transpose()?;
    let ((assets, guard), budget) = (guarded(assets), job.budget(assets));
    let work = || {
        let picture = picture_within(&assets, key, &budget)?;
        let (width, height) = (picture.width(), picture.height());
        let rect = rect.unwrap_or(PixelRect::new(0, 0, width, height));
        if rect.x.saturating_add(rect.width) > width || rect.y.saturating_add(rect.height) > height {
            let cause = format!("the rectangle reaches outside the image, which is {width}×{height}");
            return Err(Error::invalid_argument(cause));
        }
        let pixels = u64::from(rect.width) * u64::from(rect.height);
        let held = budget.reserve("tracing it", picture.as_bytes().len() as u64 + pixels)?;
        budget.work("tracing it", pixels)?;
        let outline = trace_rect(&picture, rect, options)?;
        if let Some((path, format)) = preview.zip(format) {
            drop(held);
            budget.charge(
                "a picture of the mesh",
                (picture.as_bytes().len() as u64 + 4 * pixels).max(PREVIEW_BYTES_FOR_A_PIXEL * pixels),
            )?;
            let traced = picture.crop(rect);
            drop(picture);
            let outputs = OutputFiles::new(&guard);
            outputs.write(path, &outline_picture(&traced, &outline)?.encode(format)?)?;
            job.check()?;
            outputs.commit()?;
        }
        Ok(outline)
    };
    work().map_err(|error| error.in_file(key))
}
