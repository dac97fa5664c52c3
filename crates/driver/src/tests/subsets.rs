//! Subsets of random constraints, decided by the linear relaxation.

use crate::auto::Strategy;
use cmodel_model::Input;
use cmodel_model::check::ModelChecker;
use cmodel_model::typed::Body;
use cmodel_reason::subsets::{SubsetSolver, SubsetVerdict};
use fastrand::Rng;

/// Four variables of four values each. Sums may be empty or name a variable twice, and some rules narrow a domain.
fn random_file(random: &mut Rng) -> String {
    let mut text = "variables: {x: {shape: [4], domain: [-2, -1, 0, 2]}}\nconstraints:\n".to_owned();
    for _ in 0..7 {
        let term = |random: &mut Rng| match random.u8(..3) {
            0 => format!("(x[{}] == {})", random.u8(1..=4), random.i8(-2..=0)),
            _ => format!("{} * x[{}]", random.i8(-2..=2), random.u8(1..=4)),
        };
        let terms: Vec<String> = (0..random.u8(..5)).map(|_| term(random)).collect();
        let narrowing = if random.u8(..4) == 0 { format!("x[{}] >= 0 and ", random.u8(1..=4)) } else { String::new() };
        let comparison = ["<=", ">=", "<=", ">=", "==", "!="][random.usize(..6)];
        text += &format!("- \"{narrowing}sum([{}]) {comparison} {}\"\n", terms.join(", "), random.i8(-2..=2));
    }
    text
}

#[test]
fn the_relaxation_agrees_with_brute_force_and_its_cores_are_conflicts() {
    let strategy = Strategy::default();
    let mut satisfiable = 0;
    let mut shrunk = 0;
    for seed in 0..300 {
        let text = random_file(&mut Rng::with_seed(seed));
        let input = Input { name: "random", bytes: text.as_bytes(), ..Input::default() };
        let puzzle = cmodel_model::read(input, &Default::default()).unwrap_or_else(|_| panic!("{text}"));
        let Body::Model(model) = &puzzle.body else { panic!("{text}") };
        let mut solver = SubsetSolver::new(model, &[], &strategy).unwrap();
        let all = Vec::from_iter(0..model.constraints.len());
        let verdict = solver.ask_relaxation(&all).unwrap();
        let has_solution = |members: &[usize]| {
            let restricted = solver.restricted(members);
            let mut checker = ModelChecker::new(&restricted);
            (0..256).any(|code| checker.check(&[0, 2, 4, 6].map(|shift| [-2, -1, 0, 2][code >> shift & 3])).is_ok())
        };
        match verdict {
            SubsetVerdict::Satisfiable => {
                assert!(has_solution(&all), "{text}");
                satisfiable += 1;
            }
            SubsetVerdict::Core(core) => {
                assert!(!has_solution(&core), "{text}");
                shrunk += usize::from(core.len() < all.len());
            }
            SubsetVerdict::OutOfEffort => {}
        }
    }
    assert!(satisfiable > 5 && shrunk > 5, "{satisfiable} satisfiable, {shrunk} shrunk");
}
