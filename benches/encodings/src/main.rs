//! Our encodings of sums against RustSAT's: clauses, and varisat's time, over seeded instances of three sorts.

use cmodel_encode::cnf::{Cnf, Forced, SumEncoding};
use cmodel_encode::flat::{Constraint, Flat, Relation, Role, Term};
use cmodel_model::domain::Domain;
use fastrand::Rng;
use rustsat::encodings::pb::{BinaryAdder, BoundUpper, GeneralizedTotalizer};
use rustsat::instances::{BasicVarManager, ManageVars};
use std::time::Instant;
use varisat::ExtendFormula;

/// A weight for each Boolean, and the least and greatest total.
type Sum = (Vec<usize>, usize, usize);
type Clauses = Vec<Vec<i32>>;
type Encoder = fn(&[Sum]) -> Clauses;

const INSTANCES: u64 = 8;

fn cardinalities(random: &mut Rng) -> Vec<Sum> {
    (0..14)
        .map(|_| (0..40).map(|_| usize::from(random.u8(..3) == 0)).collect::<Vec<_>>())
        .map(|members| (members, 6, 6))
        .collect()
}

fn equations(random: &mut Rng) -> Vec<Sum> {
    let halved = |weights: Vec<usize>| (weights.iter().sum::<usize>() / 2, weights);
    (0..3)
        .map(|_| halved((0..20).map(|_| random.usize(1..16)).collect()))
        .map(|(half, weights)| (weights, half, half))
        .collect()
}

fn knapsack(random: &mut Rng) -> Vec<Sum> {
    let weights: Vec<usize> = (0..18).map(|_| random.usize(10..60)).collect();
    let values: Vec<usize> = weights.iter().map(|weight| weight + random.usize(..20)).collect();
    let (weight, value) = (weights.iter().sum::<usize>(), values.iter().sum::<usize>());
    vec![(weights, 0, weight / 2), (values, value * 58 / 100, value)]
}

fn ours(sums: &[Sum], encoding: SumEncoding) -> Clauses {
    let mut flat = Flat::default();
    let vars: Vec<_> = sums[0].0.iter().map(|_| flat.add_var(Domain::range(0, 1), Role::Shown)).collect();
    for (weights, lo, hi) in sums {
        let terms = vars.iter().zip(weights).filter(|term| *term.1 > 0).map(|(&var, &weight)| Term {
            var,
            slope: weight as i128,
            deltas: Vec::new(),
        });
        let relation = Relation::Sum { terms: terms.collect(), lo: *lo as i128, hi: *hi as i128 };
        flat.constraints.push(Constraint { guard: Vec::new(), relation, origin: 0 });
    }
    let mut cnf = Cnf::new(Forced { sums: Some(encoding), integers: None }, &Default::default());
    cnf.encode(&flat).expect("these are small");
    cnf.clauses.split_inclusive(|&bit| bit == 0).map(|clause| clause[..clause.len() - 1].to_vec()).collect()
}

/// A lower bound is an upper bound on the negated literals.
fn theirs<E: BoundUpper + FromIterator<(rustsat::types::Lit, usize)>>(sums: &[Sum]) -> Clauses {
    let (mut cnf, mut manager) = (rustsat::instances::Cnf::new(), BasicVarManager::default());
    let vars: Vec<_> = sums[0].0.iter().map(|_| manager.new_var()).collect();
    for (weights, lo, hi) in sums {
        let total: usize = weights.iter().sum();
        if *lo > total {
            cnf.add_clause(rustsat::types::Clause::new());
        }
        for (negated, most) in
            [(false, *hi), (true, total.saturating_sub(*lo))].into_iter().filter(|bound| bound.1 < total)
        {
            let mut encoding: E = vars
                .iter()
                .zip(weights)
                .filter(|term| *term.1 > 0)
                .map(|(var, &weight)| (var.lit(negated), weight))
                .collect();
            encoding.encode_ub(most..=most, &mut cnf, &mut manager).expect("these are small");
            encoding.enforce_ub(most).expect("it is encoded").into_iter().for_each(|unit| cnf.add_unit(unit));
        }
    }
    cnf.iter().map(|clause| clause.iter().map(|lit| lit.to_ipasir()).collect()).collect()
}

fn is_satisfiable(clauses: &Clauses) -> bool {
    let mut solver = varisat::Solver::new();
    for clause in clauses {
        solver.add_clause(&clause.iter().map(|&bit| varisat::Lit::from_dimacs(bit as isize)).collect::<Vec<_>>());
    }
    solver.solve().expect("nothing interrupts it")
}

fn main() {
    let encoders: [Encoder; 4] = [
        |sums| ours(sums, SumEncoding::Tree),
        theirs::<GeneralizedTotalizer>,
        |sums| ours(sums, SumEncoding::Adder),
        theirs::<BinaryAdder>,
    ];
    println!(
        "| clauses, and time | our tree | RustSAT's totalizer | our adder | RustSAT's adder |\n|---|--:|--:|--:|--:|"
    );
    for (title, make) in [
        ("14 cardinalities", cardinalities as fn(&mut Rng) -> Vec<Sum>),
        ("3 equations", equations),
        ("knapsack", knapsack),
    ] {
        let instances: Vec<Vec<Sum>> = (0..INSTANCES).map(|seed| make(&mut Rng::with_seed(seed))).collect();
        let results = encoders.map(|encode| {
            let started = Instant::now();
            let encoded: Vec<Clauses> = instances.iter().map(|sums| encode(sums)).collect();
            let verdicts: Vec<bool> = encoded.iter().map(is_satisfiable).collect();
            let clauses = encoded.iter().map(Vec::len).sum::<usize>() as u64 / INSTANCES;
            (verdicts, format!("{clauses}, {} ms", started.elapsed().as_millis() as u64 / INSTANCES))
        });
        assert!(results.iter().all(|result| result.0 == results[0].0), "the verdicts differ");
        println!("| {title} | {} |", results.map(|result| result.1).join(" | "));
    }
}
