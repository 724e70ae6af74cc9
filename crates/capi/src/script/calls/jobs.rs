//! Decoding and painting on other threads, which a browser does for itself.

use std::cell::Cell;
use std::sync::Mutex;

use marionet::{CancelToken, CpuPainter, Decode, Save, StillFormat};

use super::loads::LoadHandle;
use crate::calls::assets::Limits;
use crate::calls::prelude::*;
use crate::calls::scenes::SceneHandle;
use crate::outcome::last_error;

/// Work for another thread.
#[derive(Clone, Copy, Debug)]
#[repr(C)]
pub struct JobHandle {
    pub id: u32,
}
handle!(JobHandle, "a job", Job);

/// Bytes, and for pixels their width and height.
type Product = (Vec<u8>, [u32; 2]);
type Work = Box<dyn FnOnce(CancelToken) -> Result<Product> + Send>;

pub struct Job {
    work: Mutex<Option<Work>>,
    product: Mutex<Option<Result<Product>>>,
    cancel: CancelToken,
}

impl Job {
    fn new(work: impl FnOnce(CancelToken) -> Result<Product> + Send + 'static) -> Self {
        Self { work: Mutex::new(Some(Box::new(work))), product: Mutex::default(), cancel: CancelToken::new() }
    }
}

/// What a picture is encoded as.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u32)]
pub enum Encoding {
    Png,
    Webp,
    Jpeg,
    Raw,
}

thread_local! {
    /// A painter's scratch memory and texture caches are worth keeping from one picture to the next.
    static PAINTER: Cell<CpuPainter> = Cell::default();
}

/// Does a job. Its failure is kept for `mn_script_job_result`, since errors belong to their threads.
pub extern "C" fn mn_script_job_run(job: JobHandle) -> Status {
    call(|| {
        let job = job.get()?;
        let (mut work, mut product) = (lock(&job.work)?.take(), None);
        let status =
            call(|| work.take().map(|work| work(job.cancel.clone())).transpose().map(|made| product = made));
        *lock(&job.product)? = if status == Status::Ok { product.map(Ok) } else { last_error().map(Err) };
        Ok(())
    })
}

/// A job that decodes an image file for a load.
pub extern "C" fn mn_script_job_decode(
    load: LoadHandle,
    file: List<u8>,
    length: usize,
    job: Out<JobHandle>,
) -> Status {
    call(|| {
        job.hand_over(|| {
            let (limits, file) =
                (load.with(|load| Ok(load.state.limits.clone()))?, file.get("file", length)?.to_vec());
            Ok(Job::new(move |_| {
                let image = mn::Image::decode(&file, &limits)?;
                let size = [image.width(), image.height()];
                Ok((image.into_bytes(), size))
            }))
        })
    })
}

/// A job that paints and encodes a copy of what the scene drew last.
pub extern "C" fn mn_script_job_render(
    scene: SceneHandle,
    encoding: Code<Encoding>,
    quality: u8,
    pixel_budget: u64,
    limits: Options<Limits>,
    job: Out<JobHandle>,
) -> Status {
    call(|| {
        job.hand_over(|| {
            let jpeg = StillFormat::jpeg(quality, mn::Color::WHITE);
            let format = encoding
                .pick("encoding", &[Some(StillFormat::Png), Some(StillFormat::WebP), Some(jpeg), None])?;
            let (limits, list) = (limits.get()?.get()?, scene.with(|hosted| Ok(hosted.list().clone()))?);
            Ok(Job::new(move |cancel| {
                let mut painter =
                    PAINTER.take().with_limits(limits).with_pixel_budget(pixel_budget).with_cancel(cancel);
                let canvas = painter.paint(&list);
                PAINTER.set(painter);
                let bytes = match format {
                    Some(format) => canvas?.encode(format)?,
                    None => canvas?.into_image().into_bytes(),
                };
                Ok((bytes, list.view().pixel_size().into()))
            }))
        })
    })
}

/// Stops a job that paints.
pub extern "C" fn mn_script_job_cancel(job: JobHandle) -> Status {
    call(|| job.get().map(|job| job.cancel.cancel()))
}

/// What a job made, or why it failed.
pub extern "C" fn mn_script_job_result(
    job: JobHandle,
    bytes: Room<u8>,
    capacity: usize,
    length: Out<usize>,
    width: Out<u32>,
    height: Out<u32>,
) -> Status {
    call(|| {
        let job = job.get()?;
        let product = lock(&job.product)?;
        let product = product.as_ref().ok_or_else(|| Error::invalid_argument("the job has not been done"))?;
        let (made, size) = product.as_ref().map_err(Error::clone)?;
        width.set(size[0]).and(height.set(size[1]))?;
        bytes.fill(capacity, made.iter().copied(), length)
    })
}

/// Frees a job.
pub extern "C" fn mn_script_job_free(job: JobHandle) -> Status {
    call(|| job.free())
}
