//! Says what to do about a missing libz3, before the linker has a chance to, and tells the tests where to find it.

use std::env;
use std::process::Command;

/// Asks the linker itself, which knows its own search path.
fn links_with_z3() -> bool {
    let probe = std::path::Path::new(&env::var_os("OUT_DIR").unwrap_or_default()).join("probe");
    let written = std::fs::write(probe.with_extension("c"), "int main(void) { return 0; }\n");
    let linked = Command::new("cc").arg(probe.with_extension("c")).args(["-lz3", "-o"]).arg(&probe).output();
    let is_registered =
        Command::new("pkg-config").args(["--exists", "z3"]).status().is_ok_and(|status| status.success());
    // Where the question can't be asked, the real link will have to answer it.
    written.is_err() || linked.map_or(true, |linked| linked.status.success()) || is_registered
}

fn main() {
    println!("cargo::rerun-if-changed=build.rs");
    println!("cargo::rerun-if-env-changed=Z3_LIBRARY_PATH_OVERRIDE");
    if env::var_os("CARGO_FEATURE_Z3").is_none() || env::var_os("CARGO_CFG_UNIX").is_none() {
        return;
    }
    if let Ok(folder) = env::var("Z3_LIBRARY_PATH_OVERRIDE") {
        println!("cargo::rustc-link-arg=-Wl,-rpath,{folder}");
    } else if env::var("HOST") == env::var("TARGET") && !links_with_z3() {
        println!("cargo::error=libz3 was not found. Do one of these:");
        println!("cargo::error=- install it: `apt install libz3-dev`, `dnf install z3-devel` or `brew install z3`");
        println!("cargo::error=- use `scripts/run` and `scripts/test`, which fetch it and need no root");
        println!("cargo::error=- build without Z3: add `--no-default-features --features huub`");
    }
}
