//! Names the shared library, so that a program looks for it by name and not by its path at link time.

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    match std::env::var("CARGO_CFG_TARGET_OS").unwrap_or_default().as_str() {
        "linux" | "android" => println!("cargo::rustc-link-arg-cdylib=-Wl,-soname,libmarionet_c.so"),
        "macos" | "ios" => {
            println!("cargo::rustc-link-arg-cdylib=-Wl,-install_name,@rpath/libmarionet_c.dylib")
        }
        _ => {}
    }
}
