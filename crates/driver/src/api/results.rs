//! What a caller gets back.

use super::Puzzle;
use crate::render::{self, Style, json::Shapes};
use crate::solving::Found;
use cmodel_model::check::Trace;
use std::fmt;

#[derive(Clone, Debug)]
pub(super) enum Content {
    Values(Vec<i64>, Option<i64>),
    Plan(Trace),
}

/// A solution that has passed the checker. It displays as `cmodel solve` prints it.
#[derive(Clone)]
pub struct Solution {
    pub(super) puzzle: Puzzle,
    pub(super) content: Content,
}

impl Solution {
    fn found(&self) -> Found<'_> {
        match &self.content {
            Content::Values(values, objective) => Found::Values(values, *objective),
            Content::Plan(trace) => Found::Plan(trace),
        }
    }

    /// As one line of `cmodel solve --format jsonl`.
    ///
    /// ```
    /// let puzzle = cmodel::Puzzle::parse("variables: {x: 1..9}\nconstraints: x * x < 50\nmaximize: x")?;
    /// let solution = puzzle.solve(&cmodel::Options::new())?.expect("7 is the best");
    /// assert_eq!(solution.to_json(), r#"{"x": 7}"#);
    /// assert_eq!(solution.values("x"), Some(&[7][..]));
    /// assert_eq!(solution.objective(), Some(7));
    /// # Ok::<(), cmodel::Error>(())
    /// ```
    pub fn to_json(&self) -> String {
        let mut text = String::new();
        Shapes::new(&self.puzzle.0).write(self.found(), &mut text);
        text
    }

    /// The cells of a model's shown variable, row by row. Booleans are 0 and 1, and enum members count from 1.
    pub fn values(&self, name: &str) -> Option<&[i64]> {
        let (cmodel_model::typed::Body::Model(model), Content::Values(values, _)) =
            (&self.puzzle.0.body, &self.content)
        else {
            return None;
        };
        let at = model.shown.iter().position(|item| item.name == name)?;
        Some(&values[model.shown[..at].iter().map(|item| item.layout.size()).sum()..][..model.shown[at].layout.size()])
    }

    /// The value of the model's objective, if it has one.
    pub fn objective(&self) -> Option<i64> {
        if let Content::Values(_, objective) = self.content { objective } else { None }
    }
}

impl fmt::Display for Solution {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(render::solution(&self.puzzle.0, Style::default(), self.found()).trim_end())
    }
}

impl fmt::Debug for Solution {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str(&self.to_json())
    }
}

/// An exact number of solutions, of any size. It displays as decimal digits.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Count(pub(super) num_bigint::BigUint);

impl Count {
    /// `None` if it does not fit.
    pub fn to_u128(&self) -> Option<u128> {
        num_traits::ToPrimitive::to_u128(&self.0)
    }
}

impl fmt::Display for Count {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.fmt(f)
    }
}
