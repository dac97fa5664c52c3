//! Splits a flat model into parts that share no variable, so that their solutions combine freely.

use cmodel_encode::flat::{Constraint, Flat, Role, Var};
use cmodel_model::graph::DisjointSets;

/// Variables that constraints link, in rising order.
#[derive(Default)]
pub struct Part<'a> {
    pub vars: Vec<Var>,
    pub constraints: Vec<&'a Constraint>,
}

impl Part<'_> {
    pub fn has_hidden(&self, flat: &Flat) -> bool {
        self.vars.iter().any(|var| flat.vars[var.index()].role == Role::Hidden)
    }
}

/// The parts that have constraints, and the shown variables that have none. A variable that is fixed belongs to a
/// part only if a constraint still mentions it.
pub fn split<'a>(flat: &Flat, constraints: &[&'a Constraint]) -> (Vec<Part<'a>>, Vec<Var>) {
    let mut sets = DisjointSets::new(flat.vars.len());
    let mut is_used = vec![false; flat.vars.len()];
    let anchors: Vec<Var> = constraints.iter().map(|c| c.vars().next().unwrap_or(Var::ZERO)).collect();
    for (constraint, &anchor) in constraints.iter().zip(&anchors) {
        for var in constraint.vars().chain([anchor]) {
            sets.join(anchor.index(), var.index());
            is_used[var.index()] = true;
        }
    }
    let mut parts: Vec<Part> = Vec::new();
    let mut numbers = vec![0; flat.vars.len()];
    for var in flat.all_vars().filter(|var| is_used[var.index()]) {
        let first = sets.find(var.index());
        if first == var.index() {
            numbers[first] = parts.len();
            parts.push(Part::default());
        }
        parts[numbers[first]].vars.push(var);
    }
    for (constraint, anchor) in constraints.iter().zip(anchors) {
        parts[numbers[sets.find(anchor.index())]].constraints.push(constraint);
    }
    (parts, flat.open_vars(Role::Shown).filter(|var| !is_used[var.index()]).collect())
}
