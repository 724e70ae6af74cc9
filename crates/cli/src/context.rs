//! The options that all commands take, and what is built from them.

use std::path::PathBuf;
use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering};

use indicatif::{ProgressBar, ProgressStyle};
use marionet::{
    AssetOptions, Assets, CancelToken, CczKey, Error, ErrorKind, Folder, InputGuard, Limits, OutputFiles,
    SeparateAlpha,
};

use crate::console::{self, Outcome};

#[derive(Debug, clap::Args)]
#[command(next_help_heading = "Options for all commands")]
pub(crate) struct GlobalArgs {
    /// Threads to work on [default: all cores]
    #[arg(long, global = true, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: Option<u16>,
    /// The game's key for encrypted CCZp textures, as 32 hex digits
    #[arg(long, global = true, value_name = "KEY", env = "MARIONET_CCZ_KEY", hide_env_values = true)]
    ccz_key: Option<CczKey>,
    /// Take PVR v2 textures, which cannot say, to be premultiplied
    #[arg(long, global = true)]
    premultiplied_pvr: bool,
    /// Where opaque pages keep their alpha: auto, none, below (their lower half), or in a mask named as in
    /// suffix:_alpha
    #[arg(long, global = true, value_name = "WHERE", default_value = "auto")]
    separate_alpha: SeparateAlpha,
    /// Give pages and pictures mipmaps, so that they do not shimmer when `render` or `view` shows them small
    #[arg(long, global = true)]
    mipmaps: bool,
    /// Read nothing outside this folder; input paths then start there
    #[arg(long, global = true, value_name = "DIR")]
    confine: Option<PathBuf>,
    /// Let a Spine atlas name pages outside its own folder
    #[arg(long, global = true)]
    trust_page_paths: bool,
    /// Change a limit: texture_side, texture_pixels, canvas_side, canvas_pixels, unpacked_bytes, count,
    /// nesting, animation_seconds or memory_bytes
    #[arg(long, global = true, value_name = "NAME=VALUE", value_parser = parse_limit)]
    limit: Vec<(SetLimit, u64)>,
    /// Show no progress bar
    #[arg(long, short, global = true)]
    quiet: bool,
}

type SetLimit = fn(&mut Limits, u64);

const LIMITS: &[(&str, SetLimit)] = &[
    ("texture_side", |limits, value| limits.texture_side = value.try_into().unwrap_or(u32::MAX)),
    ("texture_pixels", |limits, value| limits.texture_pixels = value),
    ("canvas_side", |limits, value| limits.canvas_side = value.try_into().unwrap_or(u32::MAX)),
    ("canvas_pixels", |limits, value| limits.canvas_pixels = value),
    ("unpacked_bytes", |limits, value| limits.unpacked_bytes = value),
    ("count", |limits, value| limits.count = value.try_into().unwrap_or(usize::MAX)),
    ("nesting", |limits, value| limits.nesting = value.try_into().unwrap_or(usize::MAX)),
    ("animation_seconds", |limits, value| limits.animation_seconds = value as f64),
    ("memory_bytes", |limits, value| limits.memory_bytes = value),
];

fn parse_limit(text: &str) -> Result<(SetLimit, u64), String> {
    let (name, value) = text.split_once('=').ok_or("write NAME=VALUE")?;
    let unknown = || Error::unknown_name("limit", name, LIMITS.iter().map(|limit| limit.0)).to_string();
    let (_, set) = LIMITS.iter().find(|limit| limit.0 == name).ok_or_else(unknown)?;
    Ok((*set, value.parse().map_err(|_| format!("{value:?} is not a whole number"))?))
}

/// What every command works with.
#[derive(Debug)]
pub(crate) struct Context {
    /// With nothing loaded.
    assets: Assets,
    guard: InputGuard,
    confined: bool,
    quiet: bool,
}

impl Context {
    pub(crate) fn new(args: GlobalArgs) -> Outcome<Self> {
        let mut options = AssetOptions::default();
        options.ccz_key = args.ccz_key;
        options.premultiplied_pvr = args.premultiplied_pvr;
        options.separate_alpha = args.separate_alpha;
        options.trust_page_paths = args.trust_page_paths;
        options.mipmaps = args.mipmaps;
        args.limit.iter().for_each(|(set, value)| set(&mut options.limits, *value));
        if let Some(threads) = args.threads {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(threads.into()).build_global();
            pool.map_err(|cause| {
                Error::new(ErrorKind::Io, format!("cannot start {threads} threads: {cause}"))
            })?;
        }
        let confined = args.confine.is_some();
        let files = args.confine.map_or(Folder::new(""), Folder::confined);
        let guard = InputGuard::new();
        let assets = Assets::with_options(files, options)
            .with_guard(guard.clone())
            .with_cancel(INTERRUPT.clone())
            .with_warning_handler(console::warn);
        Ok(Self { assets, guard, confined, quiet: args.quiet })
    }

    /// New, empty caches over the user's files.
    pub(crate) fn assets(&self) -> Assets {
        self.assets.with_empty_caches()
    }

    /// Files to write, none of which can replace one that any of our [`assets`](Self::assets) reads.
    pub(crate) fn outputs(&self) -> OutputFiles {
        OutputFiles::new(&self.guard)
    }

    pub(crate) fn is_confined(&self) -> bool {
        self.confined
    }

    pub(crate) fn limits(&self) -> &Limits {
        self.assets.limits()
    }

    /// A bar on standard error, which is hidden unless that is a terminal.
    pub(crate) fn progress(&self, what: &'static str, total: usize) -> ProgressBar {
        let style = ProgressStyle::with_template("{bar:32.cyan/blue} {pos}/{len} {msg} {eta:.dim}");
        let bar = if self.quiet { ProgressBar::hidden() } else { ProgressBar::new(total as u64) };
        bar.with_style(style.unwrap_or_else(|_| ProgressStyle::default_bar())).with_message(what)
    }
}

/// What Ctrl-C and `SIGTERM` cancel. The first use installs their handler.
static INTERRUPT: LazyLock<CancelToken> = LazyLock::new(|| {
    // Without a handler the program just dies, which leaves at worst a temporary file.
    let _ = ctrlc::set_handler(|| {
        if INTERRUPT.is_cancelled() || !IS_WRITING.load(Ordering::SeqCst) {
            std::process::exit(130);
        }
        INTERRUPT.cancel();
    });
    CancelToken::new()
});

/// Until then there is nothing to clear away, and an interrupt ends the program at once.
static IS_WRITING: AtomicBool = AtomicBool::new(false);

/// Makes Ctrl-C cancel the token, so that files being written are cleared away. A second Ctrl-C exits at
/// once. Call it before anything is written.
pub(crate) fn cancel_on_interrupt() -> CancelToken {
    IS_WRITING.store(true, Ordering::SeqCst);
    INTERRUPT.clone()
}
