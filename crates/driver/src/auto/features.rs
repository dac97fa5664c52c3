//! The features of a model by which the [table](super::table) chooses tasks.

use cmodel_encode::flat::globals::Global;
use cmodel_encode::flat::{Constraint, Flat, Linear, Relation, Var};
use cmodel_optimise::Grouping;
use cmodel_solve::Engine;

/// Past so many values, propagation keeps only a variable's bounds, unless it is in an `all_different`.
const WIDEST_FOR_SUMS: u128 = 512;

#[derive(Clone, Copy, Debug)]
pub enum Feature {
    HasNoGraphs,
    /// The model has graphs or wide variables.
    DefeatsPropagation,
    /// The build has Huub.
    HasHuub,
    /// The build has Huub, and it takes every global of the model.
    SuitsHuub,
    /// The model has no `no_overlap` and no `cumulative`.
    HasNoTasks,
    /// The cost is not a constant.
    HasCost,
    /// The cost has several terms.
    CostIsSum,
    /// The cost is mostly for pairs of a few variables that have the same value.
    ScoresPairs,
}

pub fn has_all(features: &[Feature], flat: &Flat, cost: &Linear) -> bool {
    features.iter().all(|feature| match feature {
        Feature::HasNoGraphs => !has_graphs(flat),
        Feature::DefeatsPropagation => !suits_propagation(flat),
        Feature::HasHuub => Engine::Huub.is_built(),
        Feature::SuitsHuub => suits_huub(flat),
        Feature::HasNoTasks => !has_tasks(flat),
        Feature::HasCost => !cost.terms.is_empty(),
        Feature::CostIsSum => cost.terms.len() > 1,
        Feature::ScoresPairs => Grouping::of(flat, cost).is_some(),
    })
}

pub fn suits_propagation(flat: &Flat) -> bool {
    let is_wide = |var: Var| flat.domain(var).size() > WIDEST_FOR_SUMS;
    let is_wide_group =
        |constraint: &Constraint| constraint.all_different().is_some() && constraint.vars().any(is_wide);
    !has_graphs(flat) && (!flat.all_vars().any(is_wide) || flat.constraints.iter().any(is_wide_group))
}

/// Whether bounds may creep through a wide domain, a few values at a time, as they do under products and remainders.
pub fn has_wide_arithmetic(flat: &Flat) -> bool {
    let is_wide = |var: Var| flat.domain(var).size() > WIDEST_FOR_SUMS;
    flat.constraints.iter().any(|constraint| match &constraint.relation {
        Relation::Product(vars) => vars.iter().copied().any(is_wide),
        Relation::Sum { terms, lo, hi } => {
            lo == hi && terms.iter().any(|term| is_wide(term.var) && term.slope.abs() > 1)
        }
        Relation::False | Relation::NotEqual { .. } | Relation::Global(_) => false,
    })
}

fn suits_huub(flat: &Flat) -> bool {
    let is_taken = |constraint: &Constraint| {
        !matches!(constraint.relation, Relation::Global(_)) || Engine::Huub.takes()(flat, constraint)
    };
    Engine::Huub.is_built() && flat.constraints.iter().all(is_taken)
}

pub fn has_graphs(flat: &Flat) -> bool {
    flat.constraints.iter().any(Constraint::is_about_a_graph)
}

pub fn has_tasks(flat: &Flat) -> bool {
    let is_about_tasks = |global: &Global| matches!(global, Global::NoOverlap(_) | Global::Cumulative(_));
    flat.constraints.iter().filter_map(Constraint::required_global).any(is_about_tasks)
}
