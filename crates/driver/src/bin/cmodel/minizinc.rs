//! Works with the `minizinc` program: installs our solver for it, and has it compile models.

use crate::errors::{BadInput, Failure};
use crate::output::tell;
use cmodel::support::{minizinc_library as library, printable};
use cmodel::{Monitor, Source};
use serde_json::{Value, json};
use std::fs::{self, File};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};
use std::process::{Command, ExitStatus, Stdio};
use std::time::Duration;

const HOW_TO_GET_IT: &str = "install it with `apt install minizinc`, `brew install minizinc` or from minizinc.org";

pub fn is_model(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("mzn"))
}

/// Writes the solver configuration and the library, and returns the configuration's path.
fn write_solver(folder: &Path) -> io::Result<PathBuf> {
    let library = folder.join("cmodel");
    let configuration = folder.join("cmodel.msc");
    fs::create_dir_all(&library)?;
    library::FILES.iter().try_for_each(|(name, text)| fs::write(library.join(name), text))?;
    let solver = json!({
        "id": "cmodel",
        "name": "cmodel",
        "description": env!("CARGO_PKG_DESCRIPTION"),
        "version": env!("CARGO_PKG_VERSION"),
        "mznlib": "cmodel",
        "executable": [std::env::current_exe()?.to_string_lossy(), "minizinc"],
        "tags": ["cp", "int"],
        "stdFlags": ["-a", "-f", "-i", "-n", "-p", "-r", "-s", "-t"],
        "extraFlags": [["--backend", "What does the solving", "string", "auto"]],
        "supportsFzn": true,
        "needsSolns2Out": true,
    });
    fs::write(&configuration, format!("{solver:#}\n"))?;
    Ok(configuration)
}

/// Where MiniZinc looks for a user's solvers.
fn user_folder() -> Result<PathBuf, BadInput> {
    let answer = Command::new("minizinc").arg("--config-dirs").output().ok();
    let folders = answer.and_then(|answer| serde_json::from_slice::<Value>(&answer.stdout).ok());
    let told = folders.and_then(|folders| folders["userSolverConfigDir"].as_str().map(PathBuf::from));
    told.or_else(|| Some(std::env::home_dir()?.join(".minizinc/solvers")))
        .ok_or_else(|| BadInput::of_usage("error: there is no home folder; write `--install DIR`\n".to_owned()))
}

/// Returns what to tell the user.
pub fn install(folder: Option<PathBuf>) -> Result<String, BadInput> {
    let setting = folder.as_ref().map(|folder| format!(", with MZN_SOLVER_PATH={}", folder.display()));
    let folder = folder.map_or_else(user_folder, Ok)?;
    let configuration = write_solver(&folder).map_err(|fault| {
        let problem = format!("the solver can't be written there: {fault}");
        BadInput::of_file(&folder.display().to_string(), &problem, "name another folder after `--install`")
    })?;
    let told =
        format!("Wrote {}. Run `minizinc --solver cmodel`{}.", configuration.display(), setting.unwrap_or_default());
    Ok(printable(&told) + "\n")
}

pub struct Compilation<'a> {
    pub model: &'a Path,
    pub data: &'a [PathBuf],
    pub params: &'a [(&'a str, &'a str)],
    /// Whether each item is to say where it comes from, and no constraint is to vanish into a domain. That is slower.
    pub keeps_paths: bool,
}

pub struct Compiled {
    pub flatzinc: Source,
    /// The `.ozn` file, which says how the model's output variables follow from FlatZinc's.
    pub output_model: Source,
}

impl Compilation<'_> {
    fn command(&self, folder: &Path) -> io::Result<Command> {
        let mut command = Command::new("minizinc");
        command.args(["--compile", "--solver"]).arg(write_solver(folder)?);
        // Without a base, MiniZinc writes its files beside the model, over any that have those names.
        command.arg("--output-base").arg(folder.join("model")).arg("--model").arg(self.model);
        command.args(self.data.iter().flat_map(|file| ["--data".as_ref(), file.as_os_str()]));
        command.args(self.params.iter().flat_map(|(name, value)| ["-D".to_owned(), format!("{name} = {value}")]));
        command.args(if self.keeps_paths { &["-g", "--keep-paths"][..] } else { &[] });
        let messages = File::create(folder.join("messages"))?;
        command.stdin(Stdio::null()).stdout(messages.try_clone()?).stderr(messages);
        Ok(command)
    }

    /// MiniZinc's warnings and errors are passed on. After a stop, there is no FlatZinc.
    pub fn run(&self, monitor: &Monitor) -> Result<Compiled, Failure> {
        let name = self.model.display().to_string();
        let no_room = |fault: io::Error| {
            BadInput::of_file(&name, &format!("it can't be compiled: {fault}"), "check that TMPDIR can be written to")
        };
        let folder = tempfile::tempdir().map_err(no_room)?;
        let status =
            wait(self.command(folder.path()).map_err(no_room)?, monitor).map_err(|fault| match fault.kind() {
                ErrorKind::NotFound => {
                    BadInput::of_file(&name, "a `.mzn` file needs `minizinc` on the PATH", HOW_TO_GET_IT)
                }
                _ => BadInput::of_file(&name, &format!("`minizinc` could not be run: {fault}"), HOW_TO_GET_IT),
            })?;
        let messages = fs::read(folder.path().join("messages")).map_err(no_room)?;
        let messages: String = String::from_utf8_lossy(&messages).lines().map(|line| printable(line) + "\n").collect();
        if monitor.is_stopped() {
            return Err(Failure::Stopped);
        }
        if !status.success() {
            return Err(BadInput::of_compiler(&name, messages, status).into());
        }
        // Paths are for a message that says it better.
        if !self.keeps_paths {
            tell(&messages);
        }
        let flatzinc = File::open(folder.path().join("model.fzn"));
        let flatzinc = flatzinc.and_then(|file| Source::read(format!("{name}.fzn"), file)).map_err(no_room)?;
        let output_model = fs::read(folder.path().join("model.ozn")).map_err(no_room)?;
        Ok(Compiled { flatzinc, output_model: Source::new(format!("{name}.ozn"), output_model) })
    }
}

fn wait(mut command: Command, monitor: &Monitor) -> io::Result<ExitStatus> {
    let mut child = command.spawn()?;
    loop {
        if let Some(status) = child.try_wait()? {
            return Ok(status);
        }
        if monitor.is_stopped() {
            child.kill()?;
        }
        std::thread::sleep(Duration::from_millis(2));
    }
}
