//! Tells the binary where to find libz3.

use std::env;

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rerun-if-env-changed=Z3_LIBRARY_PATH_OVERRIDE");
    if env::var_os("CARGO_FEATURE_Z3").is_none() || env::var_os("CARGO_CFG_UNIX").is_none() {
        return;
    }
    // A package carries its own libz3, beside the binary's folder.
    let beside =
        if env::var("CARGO_CFG_TARGET_OS").is_ok_and(|os| os == "macos") { "@executable_path" } else { "$ORIGIN" };
    println!("cargo::rustc-link-arg-bins=-Wl,-rpath,{beside}/../lib/cmodel");
    if let Ok(folder) = env::var("Z3_LIBRARY_PATH_OVERRIDE") {
        println!("cargo::rustc-link-arg=-Wl,-rpath,{folder}");
    }
}
