//! `free-tex-packer-core`.

use std::path::Path;

use bench_harness::{NodePeer, Outcome};

pub struct Peer(NodePeer);

impl Peer {
    /// Installs the package if need be.
    pub fn start() -> Outcome<Self> {
        NodePeer::start(Path::new(env!("CARGO_MANIFEST_DIR")), "free-tex-packer-core").map(Self)
    }

    /// Packs a folder of PNGs, and gives the area of the pages.
    pub fn pack(&mut self, packer: &str, folder: &Path) -> Outcome<u64> {
        Ok(self.0.ask(&format!("{packer}\t{}", folder.display()))?.parse()?)
    }
}
