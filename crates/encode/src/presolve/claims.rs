//! The converse of clauses by which choices claim cells, where there are only just enough cells.
//!
//! A choice, such as a piece's placement, claims a cell if some of its values force a value on that cell. Two choices
//! that force different values can't share a cell. If the fewest cells that each choice takes add up to all that any
//! can take, then every cell is taken, and its value says by whom. That makes an exact cover of a packing, and
//! channels a permutation to its inverse.

use crate::flat::{Constraint, Flat, LISTABLE, Lit, Relation, Var};
use cmodel_model::domain::Domain;
use cmodel_model::graph::DisjointSets;
use std::collections::{BTreeMap, BTreeSet};

/// That the choice has one of `options` only if the cell has the value.
struct Claim {
    choice: Var,
    options: Domain,
    cell: Var,
    value: i64,
    origin: u32,
    /// The places of the clauses that say so.
    clauses: Vec<usize>,
}

/// Says whether there were any.
pub fn add_converses(flat: &mut Flat) -> bool {
    let claims = claims(flat);
    if claims.is_empty() {
        return false;
    }
    // A variable may be a choice and a cell too, so it has a node for each part.
    let mut sets = DisjointSets::new(2 * flat.vars.len());
    for claim in &claims {
        sets.join(2 * claim.choice.index(), 2 * claim.cell.index() + 1);
    }
    let mut boards = BTreeMap::<usize, Vec<Claim>>::new();
    for claim in claims {
        boards.entry(sets.find(2 * claim.choice.index())).or_default().push(claim);
    }
    let mut replaced = BTreeSet::new();
    for board in boards.into_values() {
        if let Some(board) = merged(board).filter(|board| is_full(flat, board)) {
            add_equivalences(flat, &board);
            replaced.extend(board.into_iter().flat_map(|claim| claim.clauses));
        }
    }
    let mut places = 0..;
    flat.constraints.retain(|_| places.next().is_some_and(|place| !replaced.contains(&place)));
    !replaced.is_empty()
}

fn claims(flat: &Flat) -> Vec<Claim> {
    let mut claims = Vec::new();
    for (place, constraint) in flat.constraints.iter().enumerate() {
        let (Relation::False, [a, b]) = (&constraint.relation, &constraint.unless[..]) else { continue };
        // Between Booleans, every binary clause would be a claim.
        if [a, b].iter().any(|lit| !(3..=LISTABLE).contains(&flat.domain(lit.var).size())) {
            continue;
        }
        for [choice, cell] in [[a, b], [b, a]] {
            if let Some(value) = flat.domain(cell.var).intersection(&cell.values).fixed() {
                let options = flat.domain(choice.var).without(&choice.values);
                let origin = constraint.origin;
                claims.push(Claim { choice: choice.var, options, cell: cell.var, value, origin, clauses: vec![place] });
            }
        }
    }
    claims
}

/// One claim for each cell and value, in their order. `None` if two choices can share a cell.
fn merged(mut claims: Vec<Claim>) -> Option<Vec<Claim>> {
    claims.sort_by_key(|claim| (claim.cell, claim.value));
    let mut merged = Vec::<Claim>::new();
    for claim in claims {
        match merged.last_mut() {
            Some(last) if (last.cell, last.value) == (claim.cell, claim.value) => {
                (last.choice == claim.choice).then_some(())?;
                last.options = last.options.union(&claim.options);
                last.clauses.extend(claim.clauses);
            }
            _ => merged.push(claim),
        }
    }
    Some(merged)
}

/// An option that forces two values on one cell counts it twice, which is harmless: no solution has that option.
fn is_full(flat: &Flat, board: &[Claim]) -> bool {
    let mut taken = BTreeMap::<(Var, i64), usize>::new();
    for claim in board {
        for option in claim.options.values() {
            *taken.entry((claim.choice, option)).or_default() += 1;
        }
    }
    let fewest = |choice: Var| {
        let each = flat.domain(choice).values().map(|option| taken.get(&(choice, option)).copied().unwrap_or(0));
        each.min().unwrap_or(0)
    };
    let choices = BTreeSet::from_iter(board.iter().map(|claim| claim.choice));
    choices.into_iter().map(fewest).sum::<usize>() >= board.chunk_by(|a, b| a.cell == b.cell).count()
}

fn add_equivalences(flat: &mut Flat, board: &[Claim]) {
    let mut add = |lits: Vec<Lit>, origin: u32| {
        let clause = flat.disjunction(lits).map(|unless| Constraint { unless, relation: Relation::False, origin });
        flat.constraints.extend(clause);
    };
    for rivals in board.chunk_by(|a, b| a.cell == b.cell) {
        let values = rivals.iter().map(|claim| claim.value).collect();
        add(vec![Lit { var: rivals[0].cell, values }], rivals[0].origin);
        for claim in rivals {
            let has_value = Lit::equal(claim.cell, claim.value);
            let claims = Lit { var: claim.choice, values: claim.options.clone() };
            add(vec![has_value.negated(), claims.clone()], claim.origin);
            add(vec![claims.negated(), has_value], claim.origin);
        }
    }
}
