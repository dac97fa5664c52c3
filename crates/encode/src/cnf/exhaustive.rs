//! Each encoding allows just the assignments that its rule does, for every bound and every assignment.

use super::{Bit, Cnf, FALSE, Forced, IntegerEncoding, SumEncoding, TRUE};
use crate::flat::globals::{AllDifferent, Global, Reified};
use crate::flat::{Constraint, Flat, Linear, Lit, Relation, Role, Var};
use cmodel_model::domain::Domain;

/// Plain backtracking, so that no solver is trusted here.
fn is_satisfiable(mut clauses: Vec<Vec<Bit>>) -> bool {
    clauses.sort_by_key(Vec::len);
    let Some(shortest) = clauses.first() else { return true };
    shortest.iter().any(|&bit| {
        let open = clauses.iter().filter(|clause| !clause.contains(&bit));
        is_satisfiable(open.map(|clause| clause.iter().copied().filter(|&other| other != -bit).collect()).collect())
    })
}

fn check(domains: &[Domain], relation: impl Fn(&[Var]) -> Relation, holds: impl Fn(&[i64]) -> bool) {
    let mut flat = Flat::default();
    let vars: Vec<Var> = domains.iter().map(|domain| flat.add_var(domain.clone(), Role::Shown)).collect();
    flat.constraints.push(Constraint { unless: Vec::new(), relation: relation(&vars), origin: 0 });
    let extend = |all: Vec<Vec<i64>>, domain: &Domain| {
        all.iter().flat_map(|start| domain.values().map(move |value| [&start[..], &[value]].concat())).collect()
    };
    let integers = [IntegerEncoding::Direct, IntegerEncoding::Order, IntegerEncoding::Binary].map(Some);
    for (integers, sums) in integers
        .into_iter()
        .flat_map(|integers| [None, Some(SumEncoding::Tree), Some(SumEncoding::Adder)].map(|sums| (integers, sums)))
    {
        for values in domains.iter().fold(vec![Vec::new()], extend) {
            let mut cnf = Cnf::new(Forced { integers, sums }, &Default::default());
            cnf.encode(&flat).unwrap();
            let fixed: Vec<Bit> = vars
                .iter()
                .zip(&values)
                .map(|(&var, &value)| cnf.bit(&Lit::equal(var, value)))
                .filter(|&bit| bit != TRUE)
                .collect();
            let clauses =
                cnf.clauses.split_inclusive(|&bit| bit == 0).map(|clause| clause[..clause.len() - 1].to_vec());
            let is_allowed =
                !fixed.contains(&FALSE) && is_satisfiable(clauses.chain(fixed.iter().map(|&bit| vec![bit])).collect());
            assert_eq!(
                is_allowed,
                holds(&values),
                "{:?} at {values:?} with {integers:?} and {sums:?}",
                flat.constraints[0].relation
            );
        }
    }
}

#[test]
fn weighted_sums() {
    let domains = [[0, 1, 3].into_iter().collect(), Domain::range(-1, 1), Domain::range(0, 1)];
    let weights = [2, -3, 4];
    let terms = |vars: &[Var]| {
        Linear::sum(weights.into_iter().zip(&vars.iter().map(|&var| var.into()).collect::<Vec<Linear>>()))
            .unwrap()
            .terms
    };
    let total =
        |values: &[i64]| values.iter().zip(weights).map(|(&value, weight)| i128::from(value) * weight).sum::<i128>();
    for lo in -4..=14 {
        check(&domains, |vars| Relation::NotEqual { terms: terms(vars), value: lo }, |values| total(values) != lo);
        for hi in [lo, lo + 1, lo + 5, 99] {
            check(
                &domains,
                |vars| Relation::Sum { terms: terms(vars), lo, hi },
                |values| (lo..=hi).contains(&total(values)),
            );
        }
    }
}

#[test]
fn cardinalities() {
    for (size, lo, hi) in (0..=5).flat_map(|lo| (lo..=5).map(move |hi| (5, lo, hi))).chain([(8, 0, 1), (8, 1, 1)]) {
        let terms = |vars: &[Var]| vars.iter().flat_map(|&var| Linear::from(var).terms).collect();
        let holds = |values: &[i64]| (lo..=hi).contains(&values.iter().sum::<i64>().into());
        check(&vec![Domain::range(0, 1); size], |vars| Relation::Sum { terms: terms(vars), lo, hi }, holds);
    }
}

#[test]
fn all_different_and_products() {
    for most in 2..=4 {
        let relation = |vars: &[Var]| {
            let global = Global::AllDifferent(AllDifferent { items: vars.iter().map(|&var| var.into()).collect() });
            Relation::Global(Box::new(Reified { global, truth: Lit::constant(true) }))
        };
        check(&vec![Domain::range(1, most); 3], relation, |v| v[0] != v[1] && v[0] != v[2] && v[1] != v[2]);
    }
    let domains = [Domain::range(-2, 1), Domain::range(-1, 2), Domain::range(-4, 3)];
    check(&domains, |vars| Relation::Product([vars[0], vars[1], vars[2]]), |v| v[0] * v[1] == v[2]);
}
