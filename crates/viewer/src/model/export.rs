//! Writing what is shown as a picture or an animation.

use std::path::Path;
use std::sync::{Arc, Mutex, PoisonError};

use marionet::export::{AnimationFormat, Export, FramePattern, Framing};
use marionet::{CancelToken, Color, InputGuard, Limits, OutputFiles, Result, Scene, StillFormat, View};

use super::task::Task;
use super::{Contents, Notice, Session, short_name};

const MOST_SUPERSAMPLING: f32 = 8.0;

#[derive(Clone, Copy, Debug)]
pub(crate) struct ExportSettings {
    /// Whether a `.webp`, which can be either, is to hold one picture.
    pub(crate) still: bool,
    /// Pixels to a unit of the scene.
    pub(crate) scale: f32,
    pub(crate) fps: f64,
    /// Straight alpha. `None` is the file's own.
    pub(crate) background: Option<Color>,
}

#[derive(Debug, Default)]
pub(super) struct Exporter {
    task: Option<Task<Notice>>,
    /// From 0 to 1.
    progress: Arc<Mutex<f32>>,
}

/// All that the other thread needs.
struct Order {
    file: String,
    settings: ExportSettings,
    /// At time 0.
    scene: Scene,
    own_view: Option<View>,
    time: f64,
    looping: bool,
    limits: Limits,
    inputs: InputGuard,
    progress: Arc<Mutex<f32>>,
}

impl Session {
    /// The name's ending says which format. A still shows the present moment.
    pub(crate) fn export(&mut self, file: &str, settings: ExportSettings) {
        self.stop_export();
        let order = Order {
            file: file.to_owned(),
            settings,
            scene: self.player.start().clone(),
            own_view: if let Contents::Scene(_, view) = self.contents() { Some(*view) } else { None },
            time: self.player.time(),
            looping: self.player.is_looping(),
            limits: self.assets.limits().clone(),
            inputs: self.assets.guard().cloned().unwrap_or_default(),
            progress: Arc::default(),
        };
        self.exporter.progress = Arc::clone(&order.progress);
        self.exporter.task = Some(Task::start(|cancel| order.fill(cancel).unwrap_or_else(Notice::Failed)));
    }

    /// From 0 to 1, while there is an export.
    pub(crate) fn export_progress(&self) -> Option<f32> {
        let Exporter { task, progress } = &self.exporter;
        task.as_ref().map(|_| *progress.lock().unwrap_or_else(PoisonError::into_inner))
    }

    /// Leaves no file, not even a temporary one.
    pub(crate) fn stop_export(&mut self) {
        self.exporter.stop();
    }

    pub(super) fn take_export(&mut self) {
        if let Some(notice) = Task::finish(&mut self.exporter.task) {
            self.notice = Some(notice);
        }
    }
}

impl Exporter {
    fn stop(&mut self) {
        self.task.take().into_iter().for_each(Task::stop);
    }
}

impl Drop for Exporter {
    fn drop(&mut self) {
        self.stop();
    }
}

impl Order {
    fn fill(mut self, cancel: CancelToken) -> Result<Notice> {
        let (path, settings) = (Path::new(&self.file), self.settings);
        let is_numbered = FramePattern::find(path).is_some();
        let is_still = !is_numbered
            && AnimationFormat::from_path(path)
                .is_none_or(|format| settings.still && format == AnimationFormat::WebP);
        let remarks = Mutex::new(format!("Exported {}", short_name(&self.file)));
        let export = Export::new(View::default())
            .with_limits(self.limits)
            .with_cancel(cancel)
            .with_fps(settings.fps)
            .with_start(if is_still { self.time } else { 0.0 })
            .with_plays(u16::from(!self.looping))
            .with_supersampling(settings.scale.recip().ceil().min(MOST_SUPERSAMPLING) as u32)
            .with_progress(|done, total| {
                *self.progress.lock().unwrap_or_else(PoisonError::into_inner) = done as f32 / total as f32;
            })
            .on_warning(|warning| {
                *remarks.lock().unwrap_or_else(PoisonError::into_inner) += &format!(", but {warning}");
            });
        let framing = Framing::new().with_scale(settings.scale);
        let view = match self.own_view {
            Some(own) => framing.resize(&mut self.scene, own)?,
            None => export.frame(&self.scene, &framing)?,
        };
        let background = settings.background.map_or(view.background(), Color::premultiplied);
        let mut export = export.with_view(view.with_background(background));
        let outputs = OutputFiles::new(&self.inputs);
        if is_still {
            let format = StillFormat::from_path(path).map_err(|error| error.in_file(&self.file))?;
            outputs.write(path, &export.encode_still(&mut self.scene, format)?)?;
        } else {
            export.save_among(&self.scene, path, None, &outputs)?;
        }
        outputs.commit()?;
        drop(export);
        Ok(Notice::Done(remarks.into_inner().unwrap_or_else(PoisonError::into_inner)))
    }
}
