//! `cmodel._native`: the library's calls, with JSON in and out. The Python in `cmodel/` makes them pleasant.

mod waiting;

use cmodel::support::Settings;
use cmodel::{Amount, Backend, Csv, Error, ErrorKind, Monitor, Report, Source};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use std::ops::ControlFlow;
use std::sync::Mutex;
use std::sync::mpsc::{Receiver, sync_channel};

/// A name and its bytes.
type File = (String, Vec<u8>);

/// The questions whose answer is a report.
#[derive(Deserialize)]
#[serde(rename_all = "snake_case")]
enum Question {
    Count,
    CountBy,
    Estimate { seed: u64 },
    Shares,
    Hint,
    OneHint,
    Steps,
    Grade,
    CheckEntries,
    Generate { symmetric: bool, difficulty: Option<String>, seed: u64 },
    Explain,
    Repair,
    Check,
    Validate,
}

fn parsed<T: DeserializeOwned>(json: &str) -> PyResult<T> {
    serde_json::from_str(json).map_err(|fault| PyValueError::new_err(fault.to_string()))
}

#[pyfunction]
fn backends() -> Vec<&'static str> {
    Backend::ALL.iter().map(|backend| backend.name()).collect()
}

/// As JSON, and as text.
fn told(report: &dyn Report) -> (String, String) {
    (report.to_json(), report.to_text(false))
}

#[pyclass(frozen)]
struct Solution(cmodel::Solution);

#[pymethods]
impl Solution {
    fn json(&self) -> String {
        self.0.to_tagged_json()
    }

    fn reports(&self) -> String {
        self.0.tagged_reports()
    }

    fn xlsx(&self) -> PyResult<Vec<u8>> {
        self.0.to_xlsx().map_err(|fault| PyValueError::new_err(fault.to_string()))
    }

    fn text(&self) -> String {
        self.0.to_text(false)
    }

    fn svg(&self) -> String {
        self.0.to_svg()
    }

    fn csv(&self) -> String {
        Csv::of_one().rows(&self.0)
    }

    fn scores(&self) -> (Option<String>, Vec<String>) {
        self.0.scores_as_text()
    }
}

#[pyclass(frozen)]
struct Solutions {
    receiver: Mutex<Receiver<Result<cmodel::Solution, Error>>>,
    monitor: Monitor,
}

#[pymethods]
impl Solutions {
    fn next(&self, py: Python) -> PyResult<Option<Solution>> {
        let next = waiting::receive(py, &self.receiver, &self.monitor)?.transpose();
        Ok(next.map_err(|error| waiting::exception(py, &error, &self.monitor))?.map(Solution))
    }
}

impl Drop for Solutions {
    fn drop(&mut self) {
        self.monitor.stop();
    }
}

#[pyclass(frozen)]
struct Puzzle(cmodel::Puzzle);

#[pymethods]
impl Puzzle {
    /// Each data file comes with the param that it replaces, if it is for one. `values` is a JSON object of params.
    #[new]
    fn new(py: Python, file: File, data: Vec<(File, Option<String>)>, values: Option<String>) -> PyResult<Puzzle> {
        let source = |((name, bytes), param): (File, Option<String>)| {
            param.into_iter().fold(Source::new(name, bytes), Source::replacing)
        };
        let data: Vec<Source> =
            data.into_iter().map(source).chain(values.map(|json| Source::new("<params>", json).of_values())).collect();
        let (options, monitor) = Settings::default().options();
        waiting::run(py, &monitor, move || cmodel::Puzzle::read(&Source::new(file.0, file.1), &data, &[], &options))
            .map(Puzzle)
    }

    fn near(&self, py: Python, earlier: File, change_cost: Option<String>) -> PyResult<Puzzle> {
        let puzzle = self.0.clone();
        let (options, monitor) = Settings::default().options();
        let earlier = Source::new(earlier.0, earlier.1);
        waiting::run(py, &monitor, move || puzzle.near(&earlier, change_cost.as_deref(), &options)).map(Puzzle)
    }

    fn warnings(&self) -> Vec<String> {
        self.0.warnings().iter().map(ToString::to_string).collect()
    }

    fn outline(&self) -> String {
        self.0.outline()
    }

    /// The solutions, what is said beside them, and any warning about the start. `draws` has their number and seed.
    #[allow(clippy::type_complexity)]
    fn search(
        &self,
        py: Python,
        keywords: &str,
        start: Option<File>,
        draws: Option<(u64, u64)>,
    ) -> PyResult<(Vec<Solution>, (String, String), Option<String>)> {
        let puzzle = self.0.clone();
        let (options, monitor) = parsed::<Settings>(keywords)?.options();
        waiting::run(py, &monitor, move || {
            let start = start.map(|(name, bytes)| puzzle.start(&Source::new(name, bytes), &options)).transpose()?;
            let amount = draws.map_or(Amount::One, |(draws, seed)| Amount::Random { draws, seed });
            let mut found = Vec::new();
            let outcome = puzzle.search(&start.iter().fold(options, cmodel::Options::start_from), amount, |solution| {
                found.push(Solution(solution.clone()));
                ControlFlow::Continue(())
            });
            match outcome.error() {
                Some(error) if found.is_empty() || draws.is_some() || error.kind() != ErrorKind::Unknown => {
                    Err(error.clone())
                }
                _ => Ok((found, told(&outcome), start.and_then(|start| start.warning().map(ToString::to_string)))),
            }
        })
    }

    fn solutions(&self, keywords: &str) -> PyResult<Solutions> {
        let (options, monitor) = parsed::<Settings>(keywords)?.options();
        let (sender, receiver) = sync_channel(256);
        let mut solutions = self.0.solutions(&options);
        std::thread::Builder::new().spawn(move || solutions.try_for_each(|solution| sender.send(solution)).is_ok())?;
        Ok(Solutions { receiver: Mutex::new(receiver), monitor })
    }

    /// Answers a [`Question`], which is given in JSON, with its argument.
    fn report(&self, py: Python, question: &str, keywords: &str, argument: File) -> PyResult<(String, String)> {
        let question = parsed(question)?;
        let (name, bytes) = argument;
        let puzzle = self.0.clone();
        let (options, monitor) = parsed::<Settings>(keywords)?.options();
        waiting::run(py, &monitor, move || {
            let takes_entries =
                matches!(question, Question::Hint | Question::OneHint | Question::Steps | Question::CheckEntries);
            let source = Source::new(name.clone(), bytes);
            let options =
                if takes_entries && !name.is_empty() { options.entries(&puzzle.entries(&source)?) } else { options };
            Ok(match question {
                Question::Count => (puzzle.count(&options)?.to_string(), String::new()),
                Question::Estimate { seed } => told(&puzzle.estimate(&options.seed(seed))?),
                Question::CountBy => told(&puzzle.count_by(&name, &options)?),
                Question::Shares => told(&puzzle.shares(&options)?),
                Question::Hint => told(&puzzle.hint(&options)?),
                Question::OneHint => told(&puzzle.next_hint(&options)?),
                Question::Steps => told(&puzzle.steps(&options)?),
                Question::Grade => told(&puzzle.grade(&options)?),
                Question::CheckEntries => told(&puzzle.check_entries(&options)?),
                Question::Generate { symmetric, difficulty, seed } => {
                    let named =
                        cmodel::Difficulty::ALL.into_iter().filter(|own| Some(own.name()) == difficulty.as_deref());
                    told(&puzzle.generate(symmetric, &named.fold(options.seed(seed), cmodel::Options::difficulty))?)
                }
                Question::Explain => told(&puzzle.explain(&options)?),
                Question::Repair => told(&puzzle.repair(&options)?),
                Question::Check => told(&puzzle.check(&source, &options)?),
                Question::Validate => told(&puzzle.validate(&options)?),
            })
        })
    }
}

#[pymodule]
mod _native {
    #[pymodule_export]
    use super::{Puzzle, Solution, Solutions, backends};
}
