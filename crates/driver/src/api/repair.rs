//! The least that must go, for there to be a solution.

use super::error::Error;
use super::options::Options;
use super::puzzle::Puzzle;
use super::report::{Report, confirmed_line, display_as_text};
use super::results::Solution;
use crate::backend::Backend;
use cmodel_model::diagnostic::plural;
use cmodel_model::expr::Expr;
use cmodel_model::typed::Constraint;
use cmodel_reason::repair;
use cmodel_render::draw::text::Style;
use cmodel_render::draw::values::Shown;
use cmodel_render::kinds::kind;
use cmodel_render::report::{rules, solution};
use cmodel_results::Found;
use serde_json::{Value, json};

/// What `cmodel explain --repair` says.
pub struct Repair {
    is_needless: bool,
    given_up: Vec<Constraint>,
    lost_clues: Vec<Expr>,
    solution: Option<Solution>,
    confirmed_by: Option<Backend>,
    error: Option<Error>,
}

impl Repair {
    /// A solution of the rules that are kept. `None` if nothing need be given up, or nothing would help.
    pub fn solution(&self) -> Option<&Solution> {
        self.solution.as_ref()
    }

    /// Why it was cut short. Giving up fewer rules may then be enough.
    pub fn error(&self) -> Option<&Error> {
        self.error.as_ref()
    }
}

impl Report for Repair {
    fn to_text(&self, colour: bool) -> String {
        let Some(rest) = &self.solution else {
            let needless = "There is a solution, so there is nothing to repair.\n";
            let hopeless =
                "Giving up rules does not help: some domain is empty, or some shown value is never defined.\n";
            return if self.is_needless { needless } else { hopeless }.to_owned();
        };
        let cited = rules::all_text(rest.puzzle.file(), Style { colour }, &self.given_up);
        let verdict = match self.error {
            None => "No fewer will do.",
            Some(_) => "This is the best found: the search was stopped, and fewer may be enough.",
        };
        let Found::Values { shown: values, .. } = rest.found() else { unreachable!("only models are repaired") };
        let file = rest.puzzle.file();
        let drawn = kind(file).repaired_text(file, Style { colour }, &|at| Shown::Value(values[at]), &self.lost_clues);
        format!(
            "Give up {}:\n\n{cited}\n{verdict} The others then allow:\n\n{drawn}",
            plural(self.given_up.len(), "rule"),
        )
    }

    fn to_json(&self) -> String {
        let Some(rest) = &self.solution else {
            let status = if self.is_needless { "solved" } else { "unsatisfiable" };
            let result = json!({"give_up": self.is_needless.then_some([0; 0]), "status": status, "complete": true});
            return confirmed_line(result, self.confirmed_by);
        };
        let file = rest.puzzle.file();
        let is_complete = self.error.is_none();
        let cited: Value = self.given_up.iter().map(|cited| rules::json(file, &cited.rule, &cited.instance)).collect();
        let solution = solution::json(file, rest.puzzle.shapes(), rest.found());
        let result =
            json!({"give_up": cited, "minimal": is_complete, "complete": is_complete, "solutions": [solution]});
        confirmed_line(result, self.confirmed_by)
    }
}

display_as_text!(Repair);

impl Puzzle {
    /// The fewest instances of a model's constraints to give up, and a solution of the rest.
    ///
    /// ```
    /// let puzzle = cmodel::Puzzle::parse("variables: {x: 1..9}\nconstraints: [x > 5, x < 3, x < 2]")?;
    /// let repair = puzzle.repair(&cmodel::Options::new())?;
    /// assert_eq!(repair.solution().unwrap().values("x"), Some(&[1][..]));
    /// # Ok::<(), cmodel::Error>(())
    /// ```
    pub fn repair(&self, options: &Options) -> Result<Repair, Error> {
        let (repaired, confirmed_by) = self.reviewed_work(options, |run| {
            run.check_fit(self.file()).and_then(|()| repair::repair(self.file(), &run.strategy))
        })?;
        let none = |is_needless: bool| Repair {
            is_needless,
            given_up: Vec::new(),
            lost_clues: Vec::new(),
            solution: None,
            confirmed_by,
            error: None,
        };
        Ok(match repaired {
            cmodel_results::Repair::Needless => none(true),
            cmodel_results::Repair::Hopeless => none(false),
            cmodel_results::Repair::Found { given_up, lost_clues, shown, stop } => {
                let solution = Some(Solution::new(self, Found::values(&shown, &[])));
                Repair { given_up, lost_clues, solution, error: stop.map(|stop| self.error(&stop)), ..none(false) }
            }
        })
    }
}
