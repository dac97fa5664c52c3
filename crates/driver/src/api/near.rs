//! Planning again, near an earlier answer.

use super::error::Error;
use super::options::Options;
use super::puzzle::{Earlier, Inputs, Puzzle, Source};
use cmodel_flatzinc::is_flatzinc;
use cmodel_model::Input;
use cmodel_model::quantity::Amount;
use cmodel_model::source::Sources;
use cmodel_model::typed::Body;
use cmodel_render::answer::{self, Reading};
use cmodel_results::Answer;
use std::sync::Arc;

fn cost_of_change(text: &str) -> Result<Amount, Error> {
    let amount = Amount::of_plain(text).and_then(Result::ok);
    amount.filter(|amount| amount.quantity.is_decimal() && amount.code >= 0).ok_or_else(|| {
        Error::invalid(format!(
            "error: the cost of a change is `{}`\n\nwrite a number of 0 or more",
            text.escape_debug()
        ))
    })
}

impl Puzzle {
    /// The same model, whose best solutions change the fewest shown values of an earlier answer. Its own aims rank after
    /// that. With a `change_cost`, such as `"12.50"`, each change adds that to its first aim instead.
    ///
    /// ```
    /// use cmodel::{Options, Puzzle, Source};
    ///
    /// let puzzle = Puzzle::parse("variables: {x: 1..9, y: 1..9}\nconstraints: x != 4\nminimize: x + y")?;
    /// let again = puzzle.near(&Source::new("old", "{x: 4, y: 6}"), None, &Options::new())?;
    /// assert_eq!(again.solve(&Options::new())?.unwrap().to_json(), r#"{"x": 1, "y": 6}"#);
    /// # Ok::<(), cmodel::Error>(())
    /// ```
    pub fn near(&self, earlier: &Source, change_cost: Option<&str>, options: &Options) -> Result<Puzzle, Error> {
        let inputs = self.inputs();
        if matches!(self.file().body, Body::Plan(_)) || is_flatzinc(&inputs.file.name) {
            return Err(Error::invalid("error: only a model in YAML can be solved near an earlier answer".to_owned()));
        }
        let change_cost = change_cost.map(cost_of_change).transpose()?;
        let mut sources = Sources::default();
        let read = answer::answers(self.file(), &mut sources, &earlier.name, &earlier.bytes, Reading::Earlier);
        let (mut answers, _) = read.map_err(|fault| Error::located(&[*fault], &sources, self.wording()))?;
        let values = match answers.pop() {
            Some(Answer::Values(values)) if values.iter().any(Option::is_some) => values,
            _ => {
                let name = earlier.name.escape_debug();
                return Err(Error::invalid(format!(
                    "error: {name} gives no value of this model\n\ngive what `solve` wrote for it"
                )));
            }
        };
        let inputs = Inputs { earlier: Some(Earlier { values, change_cost }), ..(*inputs).clone() };
        Puzzle::from_inputs(Arc::new(inputs), Input::default(), options)
    }
}
