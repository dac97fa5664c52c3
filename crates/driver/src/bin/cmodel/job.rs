//! One command that works on a file: what it is asked, and where its results go.

use crate::args::{Common, Format, SolverFlags, Subset};
use crate::destination::format_of;
use crate::each::Table;
use crate::output::{Output, tell};
use crate::{memory, usage};
use cmodel::support::printable;
use cmodel::{Amount, ExportFormat, Monitor, Options, Puzzle, Report};
use std::path::PathBuf;
use std::sync::OnceLock;
use std::time::{Duration, Instant};

pub enum Task {
    Solve { amount: Amount, seed: Option<u64>, start: Option<PathBuf>, near: Option<Near>, any: bool },
    FlatZinc(SolverFlags),
    Count,
    CountBy(String),
    CountEach(Table),
    Estimate { seed: u64 },
    Shares,
    Check(Option<PathBuf>),
    Explain,
    Repair,
    CheckEntries(PathBuf),
    Hint { one: bool, entries: Option<PathBuf> },
    Steps(Option<PathBuf>),
    Grade,
    Generate(Setting),
    Draw,
    Encode(ExportFormat),
}

/// `--near`, with its `--change-cost`.
pub struct Near {
    pub answer: PathBuf,
    pub change_cost: Option<String>,
}

/// What `generate` is asked for.
pub struct Setting {
    pub seed: u64,
    pub symmetric: bool,
    pub difficulty: Option<cmodel::Difficulty>,
    pub number: Option<u64>,
}

impl Task {
    /// The answers and entries that it reads.
    pub fn files(&self) -> Vec<PathBuf> {
        match self {
            Task::Solve { start, near, .. } => {
                start.iter().chain(near.iter().map(|near| &near.answer)).cloned().collect()
            }
            Task::Check(file) | Task::Steps(file) | Task::Hint { entries: file, .. } => file.iter().cloned().collect(),
            Task::CheckEntries(file) => vec![file.clone()],
            _ => Vec::new(),
        }
    }

    pub fn counts(&self) -> bool {
        matches!(self, Task::Count | Task::Estimate { .. } | Task::CountBy(_) | Task::CountEach(_) | Task::Shares)
    }
}

pub struct Job {
    pub common: Common,
    pub task: Task,
    pub options: Options,
    pub monitor: Monitor,
    pub output: Output,
    /// Once it has been read, with the time that took. It is never freed, since the process is about to end.
    pub puzzle: OnceLock<(Puzzle, Duration)>,
    pub started: Instant,
    is_shard: bool,
}

impl Job {
    pub fn new(mut common: Common, subset: &Subset, task: Task) -> Job {
        common.format = common.named_format.or_else(|| format_of(common.output.as_ref()?)).unwrap_or_default();
        let monitor = Monitor::new();
        let options =
            subset.narrow(common.options(memory::default_budget)).monitor(&monitor).wording(usage::with_flags);
        Job {
            common,
            task,
            options,
            monitor,
            output: Output::new(),
            puzzle: OnceLock::new(),
            started: Instant::now(),
            is_shard: subset.shard.is_some(),
        }
    }

    /// Whether the output is one JSON or YAML object. The lines of `solve --format jsonl` are solutions alone.
    pub fn prints_object(&self) -> bool {
        match self.common.format {
            Format::Json | Format::Yaml => true,
            Format::Jsonl => !matches!(self.task, Task::Solve { .. }),
            Format::Text | Format::Csv | Format::Svg | Format::Html | Format::Xlsx => false,
        }
    }

    pub fn print(&self, report: &dyn Report) {
        self.output.finish(&match self.common.format {
            Format::Text => report.to_text(self.output.has_colour),
            format => self.output.document(&report.to_json(), format),
        });
    }

    pub fn point_to_explain(&self) {
        if !self.is_shard {
            self.output.flush();
            let has_params = !self.common.params.is_empty() || !self.common.data.is_empty();
            let same = if has_params { ", with the same params," } else { "" };
            tell(&format!("`cmodel explain {}`{same} says why.\n", printable(&self.common.file.display().to_string())));
        }
    }
}
