//! A running `ffmpeg`.
//!
//! It reads frames from a pipe and writes in a temporary folder, since the containers need a file to seek in. So it
//! never sees the user's file name, and cannot leave anything under it.

use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Write};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::thread;
use std::time::Duration;

use marionet_core::{CancelToken, Error, ErrorKind, Result};
use tempfile::TempDir;

use crate::write::animation::write_failed;

const VIDEO: &str = "video";
const LOG: &str = "log";
/// How often a wait looks at the cancel token.
const PATIENCE: Duration = Duration::from_millis(10);
const HOW_TO_GET_IT: &str = "`apt install ffmpeg`, `brew install ffmpeg` or `winget install ffmpeg` installs one; \
    .webp, .gif and .apng need no other program";

/// Dropping it ends the program and removes its files.
#[derive(Debug)]
pub(super) struct Ffmpeg {
    child: Child,
    /// To a thread that does the writing, which blocks for as long as the program pleases.
    frames: Option<Sender<Vec<u8>>>,
    /// A message each time that thread can take a frame. It hangs up when the pipe breaks.
    ready: Receiver<()>,
    cancel: CancelToken,
    folder: TempDir,
}

impl Ffmpeg {
    /// `options` are all but the output, with spaces between them.
    pub(super) fn start(options: &str, cancel: CancelToken) -> Result<Self> {
        let folder = tempfile::Builder::new().prefix("marionet-").tempdir().map_err(no_room)?;
        let mut output = OsString::from("file:");
        output.push(folder.path().join(VIDEO));
        let mut command = Command::new("ffmpeg");
        command.args(["-nostdin", "-loglevel", "error"]).args(options.split(' ')).arg(output);
        command.stdin(Stdio::piped()).stdout(Stdio::null());
        command.stderr(File::create(folder.path().join(LOG)).map_err(no_room)?);
        // Ctrl-C is for the caller, or it would look like a failure of the encoder.
        #[cfg(unix)]
        std::os::unix::process::CommandExt::process_group(&mut command, 0);
        let mut child = command.spawn().map_err(cannot_start)?;

        let (mut pipe, (frames, queue), (signal, ready)) =
            (child.stdin.take().expect("it was piped"), mpsc::channel::<Vec<u8>>(), mpsc::channel());
        let ffmpeg = Self { child, frames: Some(frames), ready, cancel, folder };
        let write_frames = move || {
            while signal.send(()).is_ok() && queue.recv().is_ok_and(|frame| pipe.write_all(&frame).is_ok()) {}
        };
        thread::Builder::new().spawn(write_frames).map_err(cannot_start)?;
        Ok(ffmpeg)
    }

    /// Waits until the frame before has been taken.
    pub(super) fn feed(&mut self, frame: Vec<u8>) -> Result<()> {
        self.wait_until_ready()?;
        if let Some(frames) = &self.frames {
            // If the thread has gone, the next wait finds out.
            let _ = frames.send(frame);
        }
        Ok(())
    }

    /// Lets the program finish, and copies what it made to `output`.
    pub(super) fn finish(mut self, output: &mut impl Write) -> Result<()> {
        self.wait_until_ready()?;
        let status = self.wait_for_exit()?;
        let video = File::open(self.folder.path().join(VIDEO)).ok();
        let has_bytes = |video: &File| video.metadata().is_ok_and(|about| about.len() > 0);
        // Some versions report a full disk, and then success.
        match video.filter(|video| status.success() && has_bytes(video) && !self.log().contains("Error")) {
            Some(mut video) => io::copy(&mut video, output).map(drop).map_err(write_failed),
            None => Err(self.failure(status)),
        }
    }

    fn wait_until_ready(&mut self) -> Result<()> {
        loop {
            self.cancel.check()?;
            match self.ready.recv_timeout(PATIENCE) {
                Ok(()) => return Ok(()),
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => {
                    let status = self.wait_for_exit()?;
                    return Err(self.failure(status));
                }
            }
        }
    }

    fn wait_for_exit(&mut self) -> Result<ExitStatus> {
        self.frames = None;
        loop {
            self.cancel.check()?;
            match self.child.try_wait().map_err(write_failed)? {
                Some(status) => return Ok(status),
                None => thread::sleep(PATIENCE),
            }
        }
    }

    fn log(&self) -> String {
        String::from_utf8_lossy(&fs::read(self.folder.path().join(LOG)).unwrap_or_default()).into()
    }

    fn failure(&self, status: ExitStatus) -> Error {
        const LINES_SHOWN: usize = 3;
        let log = self.log();
        let said: Vec<&str> =
            log.lines().map(str::trim).filter(|line| !line.is_empty()).take(LINES_SHOWN).collect();
        let cause = if said.is_empty() { "it gave no reason".into() } else { said.join("; ") };
        let error = Error::new(ErrorKind::Io, format!("ffmpeg did not finish the video ({status}): {cause}"));
        if log.contains("Unknown encoder") || log.contains("Unrecognized option") {
            return error.with_help("video needs an ffmpeg with libx264 and libvpx").with_help(HOW_TO_GET_IT);
        }
        error
    }
}

impl Drop for Ffmpeg {
    fn drop(&mut self) {
        // Both do nothing if it has ended already.
        let _ = self.child.kill();
        let _ = self.child.wait();
    }
}

fn cannot_start(cause: io::Error) -> Error {
    match cause.kind() {
        io::ErrorKind::NotFound => {
            Error::unsupported("video needs the program ffmpeg, and there is none on the PATH")
        }
        _ => {
            Error::new(ErrorKind::Io, format!("video needs the program ffmpeg, which did not start: {cause}"))
        }
    }
    .with_help(HOW_TO_GET_IT)
}

fn no_room(cause: io::Error) -> Error {
    Error::new(ErrorKind::Io, format!("video needs a temporary folder: {cause}"))
}
