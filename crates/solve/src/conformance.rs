//! What every solver must do, whatever is behind the interface.

use crate::solver::{Solver, Verdict};
use cmodel_encode::flat::{Constraint, Flat, Linear, Lit, Relation, Role, Var};
use cmodel_model::domain::Domain;
use cmodel_work::{Context, Stop, UNLIMITED};

pub type Start<'a> = &'a dyn Fn(&Context) -> Box<dyn Solver>;

/// Panics if a solver falls short.
pub fn check(start: Start) {
    verdicts_models_and_cores_are_right_as_the_model_grows(start);
    a_core_is_checked_after_clauses_were_added(start);
    a_variable_that_nothing_mentions_gets_a_value_from_its_domain(start);
    an_interrupt_is_never_taken_for_an_answer(start);
}

fn variables(flat: &mut Flat, count: usize, most: i64) -> Vec<Var> {
    (0..count).map(|_| flat.add_var(Domain::range(0, most), Role::Shown)).collect()
}

/// Equations with random coefficients over variables in `-3..3`, which some random assignment meets.
pub fn equations(seed: u64, vars: usize, count: usize) -> Flat {
    let mut random = fastrand::Rng::with_seed(seed);
    let mut flat = Flat::default();
    let vars: Vec<Linear> = (0..vars).map(|_| flat.add_var(Domain::range(-3, 3), Role::Shown).into()).collect();
    let planted: Vec<i64> = flat.vars.iter().map(|_| random.i64(-3..=3)).collect();
    for _ in 0..count {
        let sum = Linear::sum(vars.iter().map(|var| (random.i128(-30..=30), var))).unwrap();
        let total = sum.value(&planted);
        flat.constraints.push(Constraint {
            unless: Vec::new(),
            relation: Relation::Sum { terms: sum.terms, lo: total, hi: total },
            origin: 0,
        });
    }
    flat
}

/// One pigeon more than there are holes, in a form that hides this.
fn pigeons(holes: i64) -> Flat {
    let mut flat = Flat::default();
    let pigeons = variables(&mut flat, holes as usize + 1, holes - 1);
    for (at, &a) in pigeons.iter().enumerate() {
        for &b in &pigeons[..at] {
            for hole in 0..holes {
                flat.add_clause([a, b].map(|pigeon| Lit::equal(pigeon, hole).negated()).into());
            }
        }
    }
    flat
}

fn verdicts_models_and_cores_are_right_as_the_model_grows(start: Start) {
    for seed in 0..30 {
        let mut random = fastrand::Rng::with_seed(seed);
        let mut flat = Flat::default();
        let mut solver = start(&Context::default());
        let mut vars = variables(&mut flat, 3, 2);
        for round in 0..20 {
            vars.extend(variables(&mut flat, usize::from(round % 8 == 7), 2));
            let mut lits = |count: usize| -> Vec<Lit> {
                (0..count).map(|_| Lit::equal(vars[random.usize(..vars.len())], random.i64(0..3)).negated()).collect()
            };
            flat.add_clause(lits(2));
            let assumptions = lits(round % 5);
            let meets = |values: &[i64], assumed: &[Lit]| {
                assumed.iter().all(|lit| lit.holds(values))
                    && flat.constraints.iter().all(|clause| clause.unless.iter().any(|lit| lit.holds(values)))
            };
            let assignment = |code: i64| -> Vec<i64> {
                (0..=vars.len() as u32).map(|place| 3 * code / 3i64.pow(place) % 3).collect()
            };
            let is_satisfiable =
                |assumed: &[Lit]| (0..3i64.pow(vars.len() as u32)).any(|code| meets(&assignment(code), assumed));
            match solver.find(&flat, &assumptions).unwrap() {
                Some(values) => assert!(meets(&values, &assumptions), "seed {seed}"),
                None => {
                    let core: Vec<Lit> = solver
                        .core(&flat, &assumptions)
                        .unwrap()
                        .into_iter()
                        .map(|at| assumptions[at].clone())
                        .collect();
                    assert!(!is_satisfiable(&core), "seed {seed}");
                }
            }
        }
    }
}

fn a_core_is_checked_after_clauses_were_added(start: Start) {
    let mut flat = Flat::default();
    let mut solver = start(&Context::default());
    let vars = variables(&mut flat, 5, 1);
    let lits = |numbers: &[i32]| -> Vec<Lit> {
        numbers.iter().map(|&n| Lit::equal(vars[n.unsigned_abs() as usize - 1], (n > 0).into())).collect()
    };
    flat.add_clause(lits(&[-5]));
    assert_eq!(solver.find(&flat, &lits(&[5])), Ok(None));
    flat.add_clause(lits(&[1, 5, 4]));
    assert!(solver.find(&flat, &[]).unwrap().is_some());
    assert_eq!(solver.find(&flat, &lits(&[-1, 2, -4])), Ok(None));
    let core = solver.core(&flat, &lits(&[-1, 2, -4])).unwrap();
    assert!(core.contains(&0) && core.contains(&2), "{core:?}");
}

fn a_variable_that_nothing_mentions_gets_a_value_from_its_domain(start: Start) {
    let mut flat = Flat::default();
    flat.add_var([5, 9, 11].into_iter().collect(), Role::Shown);
    let pair = [1, 2].map(|_| Linear::from(flat.add_var(Domain::range(-100, 100), Role::Shown)));
    let terms = Linear::sum([(3, &pair[0]), (-1, &pair[1])]).unwrap().terms;
    flat.constraints.push(Constraint {
        unless: Vec::new(),
        relation: Relation::Sum { terms, lo: 400, hi: 400 },
        origin: 0,
    });
    let values = start(&Context::default()).find(&flat, &[]).unwrap().unwrap();
    assert!([5, 9, 11].contains(&values[1]) && values[2..] == [100, -100], "{values:?}");
}

pub fn a_solver_that_gave_up_can_go_on(start: Start) {
    let flat = pigeons(8);
    let mut solver = start(&Context::default());
    assert_eq!(solver.solve(&flat, &[], 1), Ok(Verdict::OutOfEffort));
    assert_eq!(solver.solve(&flat, &[], UNLIMITED), Ok(Verdict::Unsatisfiable));
}

fn an_interrupt_is_never_taken_for_an_answer(start: Start) {
    let context = Context::default();
    let mut solver = start(&context);
    let interrupt = context.interrupt().clone();
    std::thread::spawn(move || {
        std::thread::sleep(std::time::Duration::from_millis(100));
        interrupt.raise();
    });
    assert_eq!(solver.find(&pigeons(18), &[]), Err(Stop::Interrupted));
}
