//! `-o FILE`: output that goes to a new file beside the named one, and takes its place only once it is whole.

use crate::args::Format;
use clap::ValueEnum;
use std::fs::{self, File, Permissions};
use std::io::{self, Write};
use std::path::{Path, PathBuf};
use tempfile::NamedTempFile;

pub enum Destination {
    File {
        draft: NamedTempFile,
        path: PathBuf,
    },
    /// Such as a pipe, which can't be replaced.
    Device(File),
}

/// The format that a file's name stands for.
pub fn format_of(path: &Path) -> Option<Format> {
    match path.extension()?.to_str()?.to_lowercase().as_str() {
        "txt" => Some(Format::Text),
        "yml" => Some(Format::Yaml),
        "htm" => Some(Format::Html),
        extension => Format::from_str(extension, true).ok(),
    }
}

/// Those of the file that is replaced, or else those that any new file gets.
fn permissions(path: &Path) -> Option<Permissions> {
    #[cfg(unix)]
    let usual = Some(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    #[cfg(not(unix))]
    let usual = None;
    fs::metadata(path).map(|old| old.permissions()).ok().or(usual)
}

impl Destination {
    /// The error is what is wrong with the file, and what to do.
    pub fn open(named: &Path, inputs: &[PathBuf]) -> Result<Destination, (String, &'static str)> {
        let refusal = |problem: &str, help: &'static str| (problem.to_owned(), help);
        let path = named.canonicalize().unwrap_or(named.to_owned());
        if inputs.iter().any(|input| input.canonicalize().is_ok_and(|input| input == path)) {
            return Err(refusal("the command reads this file, so it does not replace it", "give `-o` a new name"));
        } else if path.is_dir() {
            return Err(refusal("this is a folder", "name a file in it"));
        } else if fs::metadata(&path).is_ok_and(|old| old.permissions().readonly()) {
            return Err(refusal("this file is read-only", "give `-o` a new name"));
        }
        let opened = if path.exists() && !path.is_file() {
            File::options().write(true).open(&path).map(Destination::Device)
        } else {
            let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty()).unwrap_or(Path::new("."));
            let mut builder = tempfile::Builder::new();
            if let Some(permissions) = permissions(&path) {
                builder.permissions(permissions);
            }
            builder.prefix(".cmodel-").tempfile_in(folder).map(|draft| Destination::File { draft, path })
        };
        opened.map_err(|fault| {
            refusal(&format!("the file can't be written: {}", fault.kind()), "check its folder and the permissions")
        })
    }

    pub fn write_all(&mut self, bytes: &[u8]) -> io::Result<()> {
        match self {
            Destination::File { draft, .. } => draft.write_all(bytes),
            Destination::Device(device) => device.write_all(bytes),
        }
    }

    pub fn commit(self) -> io::Result<()> {
        let Destination::File { draft, path } = self else { return Ok(()) };
        draft.as_file().sync_all()?;
        draft.persist(path).map(drop).map_err(|fault| fault.error)
    }
}
