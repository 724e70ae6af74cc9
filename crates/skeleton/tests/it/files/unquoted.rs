//! The editor's "JavaScript" and "Minimal" formats.

use marionet_skeleton::Rig;

use super::twins::{VERSIONS, json};
use super::{load, same_film};

/// Every other piece between quotes is a string, since the fixture has no escapes.
fn without_quotes(file: &str, also_off_values: bool) -> String {
    let pieces: Vec<&str> = file.split('"').collect();
    let is_bare = |at: usize| at.is_multiple_of(2) || also_off_values || pieces[at + 1].starts_with(':');
    (0..pieces.len())
        .map(|at| if is_bare(at) { pieces[at].into() } else { format!("\"{}\"", pieces[at]) })
        .collect()
}

fn formats(file: &str) -> [String; 4] {
    let minimal = without_quotes(file, true);
    [
        without_quotes(file, false),
        minimal.replace([' ', '\n'], ""),
        minimal.replace(',', "\r\n\t"),
        format!("// hero\n{minimal}"),
    ]
}

#[test]
fn they_give_the_rig_that_standard_json_gives() {
    for version in VERSIONS {
        // Names that look like numbers, beside the colours that do.
        let standard = json(version).replace("\"arm\"", "\"01\"").replace("\"hand\"", "\"2e1\"");
        for file in formats(&standard) {
            assert!(Rig::recognizes(file.as_bytes()));
            let rig = load(&file).unwrap();
            assert!(rig.warnings().is_empty() && rig.bone("01").is_ok() && rig.bone("2e1").is_ok());
            assert!(same_film(rig, load(&standard).unwrap()), "{file}");
        }
    }
}

#[test]
fn a_file_cut_anywhere_is_refused() {
    for file in formats(&json(42)) {
        assert!((0..file.len()).all(|length| load(&file[..length]).is_err()));
    }
}

#[test]
fn a_fault_names_its_line_and_member() {
    let file = without_quotes(&json(42), true).replace("x: 5,", "x: 5 cm,");
    assert_eq!(
        load(file).unwrap_err().to_string(),
        "test.skel: line 4, bones[1].x: expected a number, found \"5 cm\""
    );
}
