//! Holds the generated files to the Rust signatures. With `MARIONET_WRITE_BINDINGS` set, writes them instead.

mod header;
mod layout;
mod model;
mod table;
mod typescript;

use std::path::Path;

#[test]
fn the_generated_files_are_up_to_date() {
    let root = Path::new(env!("CARGO_MANIFEST_DIR"));
    let public = model::read(&root.join("src/calls"));
    let all = [public.clone(), model::read(&root.join("src/script/calls"))].concat();
    let api = model::Api::new(&all);
    let files = [
        ("include/marionet.h", header::write(&public, &api)),
        ("src/script/table.rs", table::write(&api)),
        ("../../js/src/core/calls.ts", typescript::write(&api)),
    ];
    let mut stale = Vec::new();
    for (name, text) in files {
        if std::fs::read_to_string(root.join(name)).is_ok_and(|stored| stored.replace("\r\n", "\n") == text) {
            continue;
        }
        match std::env::var_os("MARIONET_WRITE_BINDINGS") {
            Some(_) => std::fs::write(root.join(name), text).unwrap(),
            None => stale.push(name),
        }
    }
    assert!(stale.is_empty(), "run `cargo xtask bindings` to update {stale:?}");
}
