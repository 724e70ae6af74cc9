//! A peer from npm, in a Node process that stays warm.

use std::io::{BufRead, BufReader, Write};
use std::path::Path;
use std::process::{Child, ChildStdout, Command, Stdio};

use crate::Outcome;

/// Runs a folder's `peer.mjs`, which answers each line with a line.
pub struct NodePeer {
    node: Child,
    answers: BufReader<ChildStdout>,
}

impl NodePeer {
    /// Installs the folder's packages first, if `package` is not there.
    pub fn start(folder: &Path, package: &str) -> Outcome<Self> {
        if !folder.join("node_modules").join(package).exists() {
            let mut npm = Command::new(if cfg!(windows) { "npm.cmd" } else { "npm" });
            npm.args(["install", "--no-audit", "--no-fund", "--no-package-lock"]);
            npm.current_dir(folder).stdout(std::io::stderr());
            if !npm.status().is_ok_and(|status| status.success()) {
                return Err(
                    format!("`npm install` failed in {}; the peer needs Node.js", folder.display()).into()
                );
            }
        }
        let mut command = Command::new("node");
        let mut node =
            command.arg(folder.join("peer.mjs")).stdin(Stdio::piped()).stdout(Stdio::piped()).spawn()?;
        let answers = BufReader::new(node.stdout.take().ok_or("Node has no output")?);
        Ok(Self { node, answers })
    }

    /// The answer to one line.
    pub fn ask(&mut self, request: &str) -> Outcome<String> {
        writeln!(self.node.stdin.as_mut().ok_or("Node has no input")?, "{request}")?;
        let mut answer = String::new();
        if self.answers.read_line(&mut answer)? == 0 {
            return Err(format!("the peer did not answer {request:?}").into());
        }
        Ok(answer.trim_end().into())
    }
}

impl Drop for NodePeer {
    fn drop(&mut self) {
        // Waiting closes its input, which ends it.
        let _ = self.node.wait();
    }
}
