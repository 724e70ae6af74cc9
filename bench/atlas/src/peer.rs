//! `free-tex-packer-core`, in a Node process that stays warm.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use bench_harness::Outcome;

pub struct Peer {
    node: Child,
    answers: BufReader<ChildStdout>,
}

impl Peer {
    /// `None` if the package is not installed.
    pub fn start() -> Outcome<Option<Self>> {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR"));
        if !folder.join("node_modules/free-tex-packer-core").exists() {
            return Ok(None);
        }
        let mut command = Command::new("node");
        let mut node =
            command.arg(folder.join("peer.mjs")).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let answers = BufReader::new(node.stdout.take().ok_or("Node has no output")?);
        Ok(Some(Self { node, answers }))
    }

    /// Packs a folder of PNGs, and gives the area of the pages.
    pub fn pack(&mut self, packer: &str, folder: &Path) -> Outcome<u64> {
        writeln!(self.node.stdin.as_mut().ok_or("Node has no input")?, "{packer}\t{}", folder.display())?;
        let mut answer = String::new();
        self.answers.read_line(&mut answer)?;
        answer.trim().parse().map_err(|_| format!("the peer did not pack {}", folder.display()).into())
    }
}

impl Drop for Peer {
    fn drop(&mut self) {
        // Waiting closes its input, which ends it.
        let _ = self.node.wait();
    }
}
