//! Finds the variables that a constraint defines as a function of others.
//!
//! MiniZinc gives every subexpression a variable. Undoing that gives the engines the model as it was written, and
//! tells the counter that those variables can't multiply a count.

use crate::instance::{Claim, Instance, Term};
use crate::predicates::sum;
use cmodel_model::domain::Domain;

pub struct Definitions {
    /// For each variable: the constraint that defines it, if one does. No definition depends on itself.
    pub by: Vec<Option<usize>>,
    /// All variables, each after those that its definition uses.
    pub order: Vec<usize>,
}

/// The value that a claim gives one of its variables. The claim must be able to define it.
pub fn solved_for(var: usize, claim: &Claim) -> Term {
    match claim {
        Claim::Holds(value) | Claim::Function { value, .. } => value.clone(),
        Claim::Equation(terms) => {
            let is_own = |term: &&(i64, Term)| term.1 == Term::Var(var);
            let sign = terms.iter().find(is_own).map_or(1, |own| -own.0);
            let others = terms.iter().filter(|term| !is_own(term) && term.1 != Term::Const(0));
            match &others.map(|(coefficient, term)| (sign * coefficient, term.clone())).collect::<Vec<_>>()[..] {
                [(1, alias)] => alias.clone(),
                others => sum(others.to_vec()),
            }
        }
    }
}

/// The variables that a claim could define.
fn definable(claim: &Claim) -> Vec<usize> {
    let var = |term: &Term| if let Term::Var(var) = term { Some(*var) } else { None };
    match claim {
        Claim::Function { result, .. } => var(result).into_iter().collect(),
        Claim::Equation(terms) if terms.iter().all(|term| term.0 != i64::MIN) => {
            terms.iter().filter(|term| term.0.abs() == 1).filter_map(|term| var(&term.1)).collect()
        }
        _ => Vec::new(),
    }
}

/// What the annotations say comes first. Other constraints define only what is hidden, unbounded or the objective.
fn candidates(instance: &Instance) -> Vec<Option<usize>> {
    let mut by = vec![None; instance.variables.len()];
    let mut unannotated = Vec::new();
    let is_used_once = |var: usize, claim: &Claim| claim.vars().iter().filter(|&&other| other == var).count() == 1;
    for (at, constraint) in instance.constraints.iter().enumerate() {
        let claim = &constraint.claim;
        match constraint.defines {
            Some(var) if by[var].is_none() && definable(claim).contains(&var) && is_used_once(var, claim) => {
                by[var] = Some(at)
            }
            _ => unannotated.push((at, claim)),
        }
    }
    let size = |var: usize| instance.variables[var].domain.as_ref().map_or(u128::MAX, Domain::size);
    for (at, claim) in unannotated {
        let is_objective = |var: usize| instance.objective_var() == Some(var);
        let is_auxiliary =
            |var: usize| !instance.variables[var].is_output || size(var) == u128::MAX || is_objective(var);
        // A sum's total is its widest variable. Solving for another would only turn the equation round.
        let least = match claim {
            Claim::Equation(_) => claim.vars().into_iter().map(size).max().unwrap_or(0),
            _ => 0,
        };
        let open = definable(claim).into_iter().filter(|&var| by[var].is_none() && is_auxiliary(var));
        let best =
            open.filter(|&var| is_objective(var) || size(var) >= least).max_by_key(|&var| (is_objective(var), var));
        if let Some(var) = best.filter(|&var| is_used_once(var, claim)) {
            by[var] = Some(at);
        }
    }
    by
}

/// Orders the definitions depth first. One that would close a cycle is dropped, and stays an ordinary constraint.
pub fn find(instance: &Instance) -> Definitions {
    #[derive(Clone, Copy, PartialEq)]
    enum State {
        New,
        Open,
        Done,
    }
    let mut by = candidates(instance);
    let mut order: Vec<usize> = (0..by.len()).filter(|&var| by[var].is_none()).collect();
    let mut states: Vec<State> = by.iter().map(|by| if by.is_some() { State::New } else { State::Done }).collect();
    // Each open variable, with those that it is still waiting for.
    let mut stack: Vec<(usize, Vec<usize>)> = Vec::new();
    for root in 0..by.len() {
        let mut next = Some(root);
        loop {
            if let Some(var) = next.filter(|&var| states[var] == State::New) {
                let mut inputs = by[var].map_or(Vec::new(), |at| instance.constraints[at].claim.vars());
                inputs.retain(|&input| input != var);
                states[var] = State::Open;
                stack.push((var, inputs));
            }
            let Some((var, inputs)) = stack.last_mut() else { break };
            next = inputs.pop();
            let closes_cycle = next.is_some_and(|input| states[input] == State::Open);
            if closes_cycle {
                by[*var] = None;
            }
            if closes_cycle || next.is_none() {
                states[*var] = State::Done;
                order.push(*var);
                stack.pop();
            }
        }
    }
    Definitions { by, order }
}
