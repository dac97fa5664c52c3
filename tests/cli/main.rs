//! The command, as its users run it.

mod classes;
mod counts;
mod docs;
mod faults;
mod flatzinc;
mod layout;
mod lists;
mod misreadings;
mod optimising;
mod output;
mod pencil;
mod proofs;
mod setters;
mod steps;
mod stops;
mod tables;
mod workbooks;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

const CMODEL: &str = env!("CARGO_BIN_EXE_cmodel");

fn root() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../..")
}

struct Ran {
    status: i32,
    stdout: String,
    stderr: String,
}

impl Ran {
    fn json(&self) -> serde_json::Value {
        serde_json::from_str(&self.stdout).unwrap_or_else(|fault| panic!("{fault}: {}{}", self.stdout, self.stderr))
    }
}

/// Runs the command with these words, from the top of the checkout.
fn cmodel(words: &str, stdin: impl AsRef<[u8]>) -> Ran {
    let mut command = Command::new(CMODEL);
    command.args(words.split_whitespace()).current_dir(root());
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    // A command that fails early does not read its input.
    let _ = child.stdin.take().unwrap().write_all(stdin.as_ref());
    let output = child.wait_with_output().unwrap();
    let [stdout, stderr] = [output.stdout, output.stderr].map(|bytes| String::from_utf8(bytes).unwrap());
    Ran { status: output.status.code().expect("it was not killed"), stdout, stderr }
}

/// Runs a line of shell in a folder, with the command on the path. Returns both its outputs, interleaved.
fn shell(line: &str, folder: &Path) -> String {
    let path = format!("{}:{}", Path::new(CMODEL).parent().unwrap().display(), std::env::var("PATH").unwrap());
    let output =
        Command::new("sh").args(["-c", &format!("exec 2>&1; {line}")]).env("PATH", path).current_dir(folder).output();
    String::from_utf8(output.unwrap().stdout).unwrap()
}

/// Writes a scratch file, and returns its path.
fn saved(name: &str, text: impl AsRef<[u8]>) -> String {
    let path = Path::new(env!("CARGO_TARGET_TMPDIR")).join(name);
    std::fs::write(&path, text).unwrap();
    path.display().to_string()
}

fn assert_snapshot(name: &str, text: &str) {
    insta::with_settings!({snapshot_path => root().join("snapshots"), prepend_module_to_snapshot => false, omit_expression => true}, {
        insta::assert_snapshot!(name, text);
    });
}
