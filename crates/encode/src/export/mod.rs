//! The flat model in other solvers' formats, each with a map of its variables in comments.
//!
//! The map has one line for each of the user's values, `map NAME = EXPRESSION`, where the expression is a sum of
//! constants and `weight*variable` terms, and a Boolean variable counts as 0 or 1.

mod dimacs;
mod integer_program;
mod lp;
mod opb;
mod smtlib;

pub use dimacs::{dimacs, readable_cnf};
pub use lp::lp;
pub use opb::opb;
pub use smtlib::smtlib;

use crate::flat::{Flat, Linear, Var};
use cmodel_model::diagnostic::printable;
use cmodel_work::Interrupt;
use rustc_hash::FxHashMap;
use std::fmt::Write;

/// LP allows 560 bytes in a line, and a character may take four.
const COMMENT_CHARACTERS: usize = 130;

/// A flat model with the user's names.
pub struct Export<'a> {
    pub flat: &'a Flat,
    /// The values that make a solution.
    pub shown: &'a [(String, Var)],
    /// Other variables that have a name.
    pub hidden: &'a [(String, Var)],
    /// The sum to minimise, and whether the user maximises its negative.
    pub cost: Option<(&'a Linear, bool)>,
    /// Comments. Each starts with a word of ours, so that no text of the user's can pass for a directive like `c ind`.
    pub remarks: &'a [String],
    pub interrupt: &'a Interrupt,
}

impl Export<'_> {
    /// A name for each variable. Helpers get one that no user's name can equal.
    fn names(&self) -> impl Fn(Var) -> String {
        let given: FxHashMap<Var, &String> =
            self.hidden.iter().chain(self.shown).rev().map(|(name, var)| (*var, name)).collect();
        move |var| given.get(&var).map_or_else(|| format!("${}", var.0), |name| (*name).clone())
    }

    fn title(&self, origin: u32) -> String {
        printable(&self.flat.origins[origin as usize].title).chars().take(COMMENT_CHARACTERS).collect()
    }

    /// The remarks and the map, as comments. `spell` gives a variable's constant and its weighted parts.
    fn head(&self, comment: &str, mut spell: impl FnMut(Var) -> (i128, Vec<(i128, String)>)) -> String {
        let mut text = String::new();
        for remark in self.remarks {
            let characters: Vec<char> = printable(remark).chars().collect();
            for (number, line) in characters.chunks(COMMENT_CHARACTERS).enumerate() {
                let lead = if number == 0 { "" } else { "... " };
                let _ = writeln!(text, "{comment} {lead}{}", line.iter().collect::<String>());
            }
        }
        for (name, var) in self.shown {
            let (constant, parts) = spell(*var);
            let parts = parts.iter().filter(|part| part.0 != 0).map(|(weight, part)| format!(" + {weight}*{part}"));
            let _ = writeln!(text, "{comment} map {name} = {constant}{}", parts.collect::<String>());
        }
        text
    }
}
