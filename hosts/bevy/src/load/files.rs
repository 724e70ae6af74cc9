//! Marionet's loading on Bevy's asset sources.
//!
//! Marionet asks for files as it goes, and Bevy's arrive later. So a load is tried on what has arrived, and
//! tried again once the files that it asked for have come. What it has decoded is kept between tries.

use std::collections::{BTreeSet, HashMap};
use std::io;
use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use bevy::asset::io::{AssetReaderError, Reader};
use bevy::asset::{AssetPath, AssetServerMode, LoadContext, ReadAssetBytesError};
use bevy::log::warn;
use bevy::prelude::AssetServer;
use bevy::tasks::futures_lite::StreamExt;
use marionet::{AssetOptions, Assets, Error, ErrorKind, Limits, Result, Source, path};

#[derive(Clone)]
pub(super) struct Files {
    /// For listing folders, which a `LoadContext` cannot do.
    pub(super) server: AssetServer,
    pub(super) options: AssetOptions,
}

impl Files {
    /// Runs `job` with the path of the asset. A change to any file that it reads loads the asset again.
    pub(super) async fn load<T>(
        &self,
        reader: &mut dyn Reader,
        context: &mut LoadContext<'_>,
        job: impl Fn(&mut Assets, &str) -> Result<T>,
    ) -> Result<T> {
        Ok(self.load_with_paths(reader, context, job).await?.0)
    }

    /// The same, with the paths of the files that it found.
    pub(super) async fn load_with_paths<T>(
        &self,
        reader: &mut dyn Reader,
        context: &mut LoadContext<'_>,
        job: impl Fn(&mut Assets, &str) -> Result<T>,
    ) -> Result<(T, Vec<String>)> {
        let own_path = path::tidy(&context.path().path().to_string_lossy());
        let mut bytes = Vec::new();
        reader.read_to_end(&mut bytes).await.map_err(|cause| Error::io(&own_path, &cause))?;

        let source = Arrived::default();
        source.state().files.insert(own_path.clone(), Ok(Some(bytes)));
        let warnings = source.clone();
        let mut assets = Assets::with_options(source.clone(), self.options.clone())
            .with_warning_handler(move |warning| _ = warnings.state().warnings.insert(warning.to_owned()));
        loop {
            let (files, mut folders) = {
                let outcome = job(&mut assets, &own_path);
                let mut state = source.state();
                if state.wanted_files.is_empty() && state.wanted_folders.is_empty() {
                    let State { files, warnings, .. } = std::mem::take(&mut *state);
                    warnings.iter().for_each(|warning| warn!("{warning}"));
                    let found = files.into_iter().filter(|(_, bytes)| matches!(bytes, Ok(Some(_))));
                    return Ok((outcome?, found.map(|(path, _)| path).collect()));
                }
                (std::mem::take(&mut state.wanted_files), std::mem::take(&mut state.wanted_folders))
            };
            for file in files {
                let bytes = read(context, &file).await;
                // It will be looked for in another letter case, and a listing cannot answer "not yet".
                if matches!(bytes, Ok(None)) && !source.state().folders.contains_key(path::folder(&file)) {
                    folders.insert(path::folder(&file).to_owned());
                }
                source.state().files.insert(file, bytes);
            }
            for folder in folders {
                let names = self.list(&in_same_source(context, &folder)).await.unwrap_or_default();
                source.state().folders.insert(folder, names);
            }
        }
    }

    async fn list(&self, folder: &AssetPath<'_>) -> Option<Vec<String>> {
        let source = self.server.get_source(folder.source()).ok()?;
        let reader = match self.server.mode() {
            AssetServerMode::Unprocessed => source.reader(),
            AssetServerMode::Processed => source.processed_reader().ok()?,
        };
        let paths = reader.read_directory(folder.path()).await.ok()?;
        Some(paths.filter_map(|path| Some(path.file_name()?.to_str()?.to_owned())).collect().await)
    }
}

pub(super) fn in_same_source(context: &LoadContext, path: &str) -> AssetPath<'static> {
    AssetPath::from_path(Path::new(path)).into_owned().with_source(context.path().source().clone_owned())
}

/// `None` if there is no such file.
async fn read(context: &mut LoadContext<'_>, path: &str) -> Result<Option<Vec<u8>>> {
    use AssetReaderError::{HttpError, Io, NotFound};
    use ReadAssetBytesError::{AssetReaderError as Opening, Io as Reading};
    let is_no_file = |cause: &io::Error| {
        matches!(cause.kind(), io::ErrorKind::IsADirectory | io::ErrorKind::NotADirectory)
    };
    match context.read_asset_bytes(in_same_source(context, path)).await {
        Ok(bytes) => Ok(Some(bytes)),
        Err(Opening(NotFound(_) | HttpError(404))) => Ok(None),
        Err(Opening(Io(cause))) if is_no_file(&cause) => Ok(None),
        Err(Reading { source, .. }) if is_no_file(&source) => Ok(None),
        Err(cause) => Err(Error::new(ErrorKind::Io, cause.to_string()).in_file(path)),
    }
}

#[derive(Clone, Default)]
struct Arrived(Arc<Mutex<State>>);

#[derive(Default)]
struct State {
    files: HashMap<String, Result<Option<Vec<u8>>>>,
    folders: HashMap<String, Vec<String>>,
    wanted_files: BTreeSet<String>,
    wanted_folders: BTreeSet<String>,
    /// A set, since each try may give them again.
    warnings: BTreeSet<String>,
}

impl Arrived {
    fn state(&self) -> MutexGuard<'_, State> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn with_file<T>(&self, path: &str, look: impl FnOnce(Option<&[u8]>) -> Result<T>) -> Result<T> {
        let state = &mut *self.state();
        let outcome = match state.files.get(path) {
            Some(Ok(bytes)) => look(bytes.as_deref()),
            Some(Err(error)) => Err(error.clone()),
            None if path.is_empty() => look(None),
            None if path::leaves_folder(path) => {
                Err(Error::new(ErrorKind::Forbidden, "it lies outside the assets' folder"))
            }
            None => {
                state.wanted_files.insert(path.to_owned());
                Err(Error::new(ErrorKind::Pending, "it has not arrived yet"))
            }
        };
        outcome.map_err(|error| error.in_file(path))
    }
}

impl Source for Arrived {
    fn read(&self, path: &str, limits: &Limits) -> Result<Vec<u8>> {
        self.with_file(path, |bytes| {
            let bytes = bytes.ok_or_else(|| Error::new(ErrorKind::NotFound, "no such file"))?;
            limits.check_bytes(bytes.len() as u64).map(|()| bytes.to_vec())
        })
    }

    fn contains(&self, path: &str) -> Result<bool> {
        self.with_file(path, |bytes| Ok(bytes.is_some()))
    }

    fn list(&self, folder: &str) -> Vec<String> {
        let mut state = self.state();
        let names = state.folders.get(folder).cloned();
        if names.is_none() && !path::leaves_folder(folder) {
            state.wanted_folders.insert(folder.to_owned());
        }
        names.unwrap_or_default()
    }
}
