//! The command line that every benchmark takes.

use std::path::PathBuf;

pub(crate) const USAGE: &str = "usage: [--json] [--corpus DIR] [--only WORKLOAD]... [--quick] [--cpu-time]";

#[derive(Debug, Default)]
pub(crate) struct Options {
    pub(crate) json: bool,
    pub(crate) corpus: Option<PathBuf>,
    pub(crate) quick: bool,
    pub(crate) cpu_time: bool,
    only: Vec<String>,
}

impl Options {
    pub(crate) fn parse(mut args: impl Iterator<Item = String>) -> Result<Self, String> {
        let mut options = Self::default();
        while let Some(flag) = args.next() {
            let mut value = || args.next().ok_or(format!("{flag} needs a value"));
            match flag.as_str() {
                "--json" => options.json = true,
                "--quick" => options.quick = true,
                "--cpu-time" => options.cpu_time = true,
                "--corpus" => options.corpus = Some(value()?.into()),
                "--only" => options.only.push(value()?),
                _ => return Err(format!("there is no option {flag:?}")),
            }
        }
        match &options.corpus {
            Some(corpus) if !corpus.is_dir() => Err(format!("{}: no such folder", corpus.display())),
            _ => Ok(options),
        }
    }

    pub(crate) fn wants(&self, workload: &str) -> bool {
        let matches = |pattern: &String| match pattern.strip_suffix('*') {
            Some(prefix) => workload.starts_with(prefix),
            None => workload == pattern,
        };
        self.only.is_empty() || self.only.iter().any(matches)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn parse(line: &str) -> Result<Options, String> {
        Options::parse(line.split_whitespace().map(String::from))
    }

    #[test]
    fn only_takes_whole_names_and_prefixes() {
        let options = parse("--only pose --only paint-*").unwrap();
        let wanted = ["pose", "pose-wasm", "paint-sprites"].map(|workload| options.wants(workload));
        assert_eq!(wanted, [true, false, true]);
        assert!(parse("").unwrap().wants("pose-wasm"));
    }

    #[test]
    fn a_wrong_call_is_refused() {
        assert_eq!(parse("--only").unwrap_err(), "--only needs a value");
        assert_eq!(parse("--fast").unwrap_err(), "there is no option \"--fast\"");
        assert_eq!(parse("--corpus nowhere").unwrap_err(), "nowhere: no such folder");
    }
}
