//! The versions that can be written.

use std::fmt;

use marionet_core::{Error, Result};
use marionet_spine::data::Version;

#[derive(Clone, Copy, Debug)]
pub(super) struct Release {
    version: Version,
    series: &'static str,
    /// What the file states. Runtimes look only at the series, but refuse 3.8.75.
    pub(super) stated: &'static str,
}

const RELEASES: [Release; 5] = [
    Release { version: Version::V3_8, series: "3.8", stated: "3.8.99" },
    Release { version: Version::V4_0, series: "4.0", stated: "4.0.64" },
    Release { version: Version::V4_1, series: "4.1", stated: "4.1.24" },
    Release { version: Version::V4_2, series: "4.2", stated: "4.2.43" },
    Release { version: Version::V4_3, series: "4.3", stated: "4.3.00" },
];

impl Release {
    pub(super) fn named(series: &str) -> Result<Self> {
        RELEASES.into_iter().find(|release| release.series == series).ok_or_else(|| {
            Error::invalid_argument(format!("a skeleton cannot be written as Spine {series:?}"))
                .with_help(format!("choose one of {}", RELEASES.map(|release| release.series).join(", ")))
        })
    }

    pub(super) fn since(self, version: Version) -> bool {
        self.version >= version
    }

    /// Whether a file that states this version is of the same series.
    pub(super) fn includes(self, stated: &str) -> bool {
        stated.trim().starts_with(self.series)
    }

    /// The spelling from `version` on, or the one before.
    pub(super) fn spelling<T>(self, older: T, version: Version, newer: T) -> T {
        if self.since(version) { newer } else { older }
    }
}

impl fmt::Display for Release {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Spine {}", self.series)
    }
}
