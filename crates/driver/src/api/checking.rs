//! Checking a file, and answers to it.

use super::error::Error;
use super::options::Options;
use super::puzzle::{Puzzle, Source};
use super::report::{Report, display_as_text};
use crate::answer::{self, Judgement};
use crate::draw::text::Style;
use crate::kinds::kind;
use crate::report::{rules, wishes};
use crate::solving;
use cmodel_model::json::line;
use cmodel_model::put;
use cmodel_model::source::Sources;
use serde_json::{Value, json};

/// What `cmodel check` says.
#[derive(Clone)]
pub struct Verdict {
    is_valid: bool,
    /// Without colour, and with it.
    texts: [String; 2],
    json: Value,
}

impl Verdict {
    /// Whether every answer is a solution.
    pub fn is_valid(&self) -> bool {
        self.is_valid
    }

    /// `wrong` has the number of each wrong answer, from 1. `wishes` are those that a single answer breaks.
    fn of_answers(
        file: &cmodel_model::Puzzle,
        answers: usize,
        wrong: &[(usize, Judgement)],
        wishes: Option<&[usize]>,
    ) -> Verdict {
        let text = |colour: bool| {
            let mut text = match answers {
                _ if !wrong.is_empty() => String::new(),
                1 => "The answer is a solution.\n".to_owned(),
                _ => format!("All {answers} answers are solutions.\n"),
            };
            for (number, judgement) in wrong {
                let which = if answers == 1 { "The answer".to_owned() } else { format!("Answer {number}") };
                put!(text, "{which} is not a solution.\n{}", rules::judgement_text(file, Style { colour }, judgement));
            }
            text + &wishes.map(|broken| wishes::text(file, Style { colour }, broken)).unwrap_or_default()
        };
        let fault = |(number, judgement): &(usize, Judgement)| {
            let mut fault = rules::judgement_json(file, judgement);
            fault["answer"] = (*number).into();
            fault
        };
        let mut json = json!({"valid": wrong.is_empty(), "faults": wrong.iter().map(fault).collect::<Value>()});
        if let Some(broken) = wishes {
            (json["penalty"], json["broken"]) = (wishes::penalty(file, broken).into(), wishes::json(file, broken));
        }
        Verdict { is_valid: wrong.is_empty(), texts: [false, true].map(text), json }
    }
}

impl Report for Verdict {
    fn to_text(&self, colour: bool) -> String {
        self.texts[usize::from(colour)].clone()
    }

    fn to_json(&self) -> String {
        line(&self.json)
    }
}

display_as_text!(Verdict);

impl Puzzle {
    /// Checks that the file is within the limits that only show once it is grounded, and says what it holds.
    pub fn validate(&self, options: &Options) -> Result<Verdict, Error> {
        self.work(options, |run| solving::ground_only(self.file(), run))?;
        let (kind, parts) = kind(self.file()).summary(self.file());
        let text = format!("The file is well formed: a {kind} with {parts}.\n");
        Ok(Verdict { is_valid: true, texts: [text.clone(), text], json: json!({"valid": true, "kind": kind}) })
    }

    /// Says whether an answer solves the file, and if not, what it breaks.
    ///
    /// ```
    /// use cmodel::{Options, Puzzle, Source};
    ///
    /// let puzzle = Puzzle::parse("variables: {x: 1..9}\nconstraints: {odd: x % 2 == 1}")?;
    /// let verdict = puzzle.check(&Source::new("answer", "x: 4"), &Options::new())?;
    /// assert!(!verdict.is_valid() && verdict.to_string().ends_with("odd: x % 2 == 1"));
    /// # Ok::<(), cmodel::Error>(())
    /// ```
    pub fn check(&self, answer: &Source, options: &Options) -> Result<Verdict, Error> {
        let file = self.file();
        self.work(options, |run| {
            run.check_fit(file)?;
            let mut sources = Sources::default();
            let answers = match answer::answers(file, &mut sources, &answer.name, &answer.bytes, false) {
                Ok((answers, _)) => answers,
                Err(fault) => return Ok(Err(Error::located(&[*fault], &sources))),
            };
            let (mut wrong, mut wishes) = (Vec::new(), None);
            for (number, answer) in (1..).zip(&answers) {
                run.strategy.context.check_interrupt()?;
                let judgement = answer::judge(file, answer, run)?;
                wishes = judgement.wishes.clone().filter(|_| answers.len() == 1);
                if !judgement.is_valid() {
                    wrong.push((number, judgement));
                }
            }
            Ok(Ok(Verdict::of_answers(file, answers.len(), &wrong, wishes.as_deref())))
        })?
    }
}
