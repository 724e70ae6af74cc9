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
    /// Installs the package if need be.
    pub fn start() -> Outcome<Self> {
        let folder = Path::new(env!("CARGO_MANIFEST_DIR"));
        if !folder.join("node_modules/free-tex-packer-core").exists() {
            let mut npm = Command::new(if cfg!(windows) { "npm.cmd" } else { "npm" });
            npm.args(["install", "--no-audit", "--no-fund", "--no-package-lock"]);
            npm.current_dir(folder).stdout(std::io::stderr());
            if !npm.status().is_ok_and(|status| status.success()) {
                return Err("`npm install` failed in bench/atlas; the peer needs Node.js".into());
            }
        }
        let mut command = Command::new("node");
        let mut node =
            command.arg(folder.join("peer.mjs")).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let answers = BufReader::new(node.stdout.take().ok_or("Node has no output")?);
        Ok(Self { node, answers })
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
