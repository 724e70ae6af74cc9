//! Exports the stack pointer, so that JavaScript can put it back after a trap.

fn main() {
    if std::env::var("CARGO_CFG_TARGET_ARCH").is_ok_and(|arch| arch == "wasm32") {
        println!("cargo::rustc-link-arg=--export=__stack_pointer");
    }
    println!("cargo::rerun-if-changed=build.rs");
}
