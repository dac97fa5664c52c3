//! What each command prints, and its exit status.

use crate::args::{Common, Format};
use crate::errors::BadInput;
use crate::output::{Exit, Output, Written, document, tell};
use crate::{files, listing};
use cmodel::answer::{self, Judgement};
use cmodel::export::{self, Target};
use cmodel::insight::{self, hint::Hint};
use cmodel::question::Amount;
use cmodel::render::{self, explanation, rules, svg};
use cmodel::run::Run;
use cmodel::solving::{self};
use cmodel_model::diagnostic::{plural, printable};
use cmodel_model::source::Sources;
use cmodel_model::typed::{Body, Shorthand};
use cmodel_model::{Puzzle, put, yaml};
use cmodel_work::{Result, Stop, declined};
use serde_json::{Value, json};
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::Instant;

pub enum Task {
    Solve(Amount),
    Count,
    Check(Option<PathBuf>),
    Explain,
    Hint { one: bool },
    Encode(Target),
}

pub struct Job {
    pub common: Common,
    pub run: Run,
    pub output: Output,
    /// Once it has been read. It is never freed: that takes time, and the process is about to end.
    pub puzzle: OnceLock<Puzzle>,
    task: Task,
}

impl Job {
    pub fn new(common: Common, task: Task, run: Run) -> Job {
        Job { common, run, output: Output::new(), puzzle: OnceLock::new(), task }
    }

    pub fn counts(&self) -> bool {
        matches!(self.task, Task::Count)
    }

    pub fn work(&self) -> Exit {
        let started = Instant::now();
        let puzzle = match files::puzzle(&self.common, self.run.strategy.interrupt()) {
            Ok(Some(puzzle)) => self.puzzle.get_or_init(|| puzzle),
            Ok(None) => return Exit::Unknown,
            Err(fault) => return self.refuse(&fault),
        };
        puzzle.warnings.iter().for_each(|warning| tell(&warning.render(&puzzle.sources)));
        self.run.strategy.progress().note("time to read", format!("{:.3} s", started.elapsed().as_secs_f64()));
        let result = match &self.task {
            Task::Solve(amount) => listing::solve(self, puzzle, *amount),
            Task::Hint { one } => self.hint(puzzle, *one),
            _ if self.common.format == Format::Svg => {
                declined("only `solve` and `hint` draw; write `--format text`, `json` or `yaml`")
            }
            Task::Count => self.count(puzzle),
            Task::Check(None) => self.check_file(puzzle),
            Task::Check(Some(answer)) => self.check_answer(puzzle, answer),
            Task::Explain => self.explain(puzzle),
            Task::Encode(target) => self.encode(puzzle, *target),
        };
        result.unwrap_or_else(|stop| {
            let message = render::stop(puzzle, &stop);
            match (&stop, render::located(&stop)) {
                (Stop::Interrupted, _) => Exit::Unknown,
                (Stop::Declined(_) | Stop::Refused(_), None) => self.refuse(&BadInput::of_usage(message)),
                (_, Some(fault)) => self.refuse(&BadInput::located(&[fault], &puzzle.sources)),
                _ => {
                    self.output.flush();
                    tell(&message);
                    if stop.is_unknown() { Exit::Unknown } else { Exit::Internal }
                }
            }
        })
    }

    /// Whether the output is one JSON or YAML object. The lines of `solve --format jsonl` are solutions alone.
    fn prints_object(&self) -> bool {
        match self.common.format {
            Format::Json | Format::Yaml => true,
            Format::Jsonl => !matches!(self.task, Task::Solve(_)),
            Format::Text | Format::Svg => false,
        }
    }

    fn refuse(&self, fault: &BadInput) -> Exit {
        self.output.append(|pending| {
            if pending.written == Written::Nothing && self.prints_object() {
                pending.text += &fault.document(self.common.format);
                pending.written = Written::Whole;
            }
        });
        self.output.flush();
        tell(&fault.message);
        Exit::BadInput
    }

    /// What makes the output whole, where the work was stopped before it had written it all.
    pub fn ending(&self, written: Written) -> String {
        let unknown = match self.task {
            Task::Solve(amount) => return listing::cut_off(self, amount, written),
            _ if !self.prints_object() => return String::new(),
            Task::Count => {
                json!({"count": null, "at_least": self.run.strategy.progress().at_least().to_string(), "complete": false})
            }
            Task::Check(_) => json!({"valid": null, "status": "unknown", "complete": false}),
            Task::Explain => json!({"conflict": null, "status": "unknown", "complete": false}),
            Task::Hint { .. } => json!({"unique": null, "forced": null, "status": "unknown", "complete": false}),
            Task::Encode(_) => json!({"status": "unknown", "complete": false}),
        };
        document(&unknown, self.common.format)
    }

    fn encode(&self, puzzle: &Puzzle, target: Target) -> Result<Exit> {
        let (text, warning) = export::encode(puzzle, target, &self.run)?;
        warning.iter().for_each(|warning| tell(&warning.render(&puzzle.sources)));
        self.output.finish(&text);
        Ok(Exit::Done)
    }

    fn print(&self, text: impl FnOnce() -> String, value: impl FnOnce() -> Value) {
        self.output.finish(&if self.common.format == Format::Text {
            text()
        } else {
            document(&value(), self.common.format)
        });
    }

    /// `No solution.`, or its like for a plan.
    pub fn none(&self, puzzle: &Puzzle) -> String {
        let shard = if self.run.question.shard.is_some() { " in this shard" } else { "" };
        match puzzle.body {
            Body::Model(_) => format!("No solution{shard}.\n"),
            Body::Plan(_) if self.run.question.selection.most_steps.is_none() => format!("No plan exists{shard}.\n"),
            Body::Plan(_) => format!("No plan{}{shard}.\n", explanation::bound(&self.run.question.selection)),
        }
    }

    pub fn point_to_explain(&self) {
        if self.run.question.shard.is_none() {
            self.output.flush();
            let same = if self.common.params.is_empty() && self.common.data.is_empty() {
                ""
            } else {
                ", with the same params,"
            };
            tell(&format!("`cmodel explain {}`{same} says why.\n", printable(&self.common.file.display().to_string())));
        }
    }

    fn count(&self, puzzle: &Puzzle) -> Result<Exit> {
        let count = solving::count(puzzle, &self.run)?.to_string();
        self.print(|| format!("{count}\n"), || json!({"count": count, "complete": true}));
        Ok(Exit::Done)
    }

    fn check_file(&self, puzzle: &Puzzle) -> Result<Exit> {
        let (kind, parts) = match (&puzzle.shorthand, &puzzle.body) {
            (Shorthand::Balloon(board), _) => {
                ("balloon", format!("{} of {}", plural(board.height(), "row"), plural(board.width(), "cell")))
            }
            (Shorthand::River(river), _) => {
                ("river", format!("{} and {}", plural(river.groups.len(), "group"), plural(river.seats, "seat")))
            }
            (_, Body::Plan(plan)) => (
                "plan",
                format!("{} and {}", plural(plan.start.len(), "state variable"), plural(plan.actions.len(), "action")),
            ),
            (_, Body::Model(model)) => (
                "model",
                format!(
                    "{} and {}",
                    plural(model.variables.domains.len(), "variable"),
                    plural(model.constraints.len(), "constraint")
                ),
            ),
        };
        // Some limits only show in grounding.
        solving::ground_only(puzzle, &self.run)?;
        self.print(
            || format!("The file is well formed: a {kind} with {parts}.\n"),
            || json!({"valid": true, "kind": kind}),
        );
        Ok(Exit::Done)
    }

    fn check_answer(&self, puzzle: &Puzzle, path: &Path) -> Result<Exit> {
        if files::is_stdin(path) && files::is_stdin(&self.common.file) {
            return declined("the file and the answer can't both come from standard input");
        }
        self.run.check_fit(puzzle)?;
        let ((name, bytes), mut sources) = match files::read(path) {
            Ok(file) => (file, Sources::default()),
            Err(fault) => return Ok(self.refuse(&fault)),
        };
        let answers = match yaml::text::add_file(&mut sources, &name, &bytes)
            .and_then(|file| answer::answers(puzzle, &sources, file))
        {
            Ok(answers) => answers,
            Err(fault) => return Ok(self.refuse(&BadInput::located(&[*fault], &sources))),
        };
        let mut wrong: Vec<(usize, Judgement)> = Vec::new();
        for (number, answer) in (1..).zip(&answers) {
            self.run.strategy.context.check_interrupt()?;
            wrong.extend(
                Some((number, answer::judge(puzzle, answer, &self.run)?)).filter(|judged| !judged.1.is_valid()),
            );
        }
        let text = || {
            let mut text = match answers.len() {
                _ if !wrong.is_empty() => String::new(),
                1 => "The answer is a solution.\n".to_owned(),
                count => format!("All {count} answers are solutions.\n"),
            };
            for (number, judgement) in &wrong {
                let which = if answers.len() == 1 { "The answer".to_owned() } else { format!("Answer {number}") };
                put!(
                    text,
                    "{which} is not a solution.\n{}",
                    rules::judgement_text(puzzle, self.output.style, judgement)
                );
            }
            text
        };
        let fault = |(number, judgement): &(usize, Judgement)| {
            let mut fault = rules::judgement_json(puzzle, judgement);
            fault["answer"] = (*number).into();
            fault
        };
        self.print(text, || json!({"valid": wrong.is_empty(), "faults": wrong.iter().map(fault).collect::<Value>()}));
        Ok(if wrong.is_empty() { Exit::Done } else { Exit::No })
    }

    fn explain(&self, puzzle: &Puzzle) -> Result<Exit> {
        let Some((found, stop)) = insight::explain(puzzle, &self.run)? else {
            self.print(
                || "There is a solution, so there is nothing to explain.\n".to_owned(),
                || json!({"conflict": [], "status": "solved"}),
            );
            return Ok(Exit::No);
        };
        let text =
            || explanation::text(puzzle, self.output.style, &found, &self.run.question.selection, stop.is_none());
        self.print(text, || explanation::json(puzzle, &found, stop.is_none()));
        stop.map_or(Ok(Exit::Done), Err)
    }

    fn hint(&self, puzzle: &Puzzle, one: bool) -> Result<Exit> {
        let draws = self.common.format == Format::Svg;
        if draws && matches!(puzzle.body, Body::Plan(_)) {
            return declined(
                "a plan's hint has no picture; `cmodel solve --all --shortest --format svg` draws where the plans part",
            );
        }
        let Some(hint) = insight::hint::hint(puzzle, &self.run)? else {
            let status =
                if self.run.question.selection.most_steps.is_some() { "none_within_bound" } else { "unsatisfiable" };
            match draws {
                true => self.output.finish(&svg::Figure::caption(self.none(puzzle).trim_end()).document(puzzle)),
                false => {
                    self.print(|| self.none(puzzle), || json!({"unique": false, "forced": null, "status": status}))
                }
            }
            self.point_to_explain();
            return Ok(Exit::No);
        };
        let mut stop = hint.stop().cloned();
        if let (true, Hint::Model(shared), Body::Model(model)) = (draws, &hint, &puzzle.body) {
            let shares =
                if one || stop.is_some() { Ok(None) } else { insight::hint::shares(model, &self.run.strategy) };
            let shares = shares.inspect_err(|fault| stop = Some(fault.clone())).unwrap_or_default();
            let mut parts = vec![svg::shown(puzzle, &shared.shown(one), shares.as_deref())];
            parts.extend(shares.as_ref().map(|_| svg::Figure::caption("Shaded: how often a cell is used")));
            self.output.finish(&svg::Figure::stacked(&parts).document(puzzle));
        } else {
            self.print(
                || render::hint::text(puzzle, self.output.style, &hint, &self.run.question.selection, one),
                || render::hint::json(puzzle, &hint, one),
            );
        }
        stop.map_or(Ok(Exit::Done), Err)
    }
}
