//! Holds the network against a full evaluation of the typed model.

use super::network::Compiler;
use super::terms::{Affine, Terms};
use cmodel_model::check::ModelChecker;
use cmodel_model::eval::Evaluator;
use cmodel_model::expr::Expr;
use fastrand::Rng;

/// After each random move, which is kept or taken back, every expression must have its value, and there must be a
/// violation just if the checker objects.
pub fn disagreement(terms: &mut Terms, moves: usize, random: &mut Rng) -> Option<String> {
    let model = terms.model;
    let all: Vec<Expr> = (0..model.exprs.size() as u32).map(Expr).collect();
    let free: Vec<usize> = (0..terms.domains.len()).filter(|&cell| terms.is_free(cell)).collect();
    let conditions = terms.conditions.clone();
    let cost = terms.cost.clone();
    let mut compiler = Compiler::new(terms);
    let probes: Vec<_> =
        all.iter().map(|&expr| compiler.probe(&Affine { constant: 0, terms: vec![(expr, 1)] })).collect();
    conditions.iter().for_each(|condition| compiler.require(condition));
    let mut network = compiler.finish(&cost)?;
    let mut evaluator = Evaluator::new(&model.exprs);
    let mut checker = ModelChecker::new(model);
    for _ in 0..moves {
        for _ in 0..random.usize(1..4) {
            let domain = random.choice(&free).map(|&cell| (cell, &terms.domains[cell]));
            domain
                .into_iter()
                .for_each(|(cell, domain)| network.set(cell, domain.nth(random.u128(..domain.size())).unwrap_or(0)));
        }
        network.settle();
        if random.bool() {
            network.commit()
        } else {
            network.undo()
        }
        let mut cells = network.values.clone();
        let is_complete = terms.complete(&mut cells);
        if network.violated.is_empty() != (is_complete && checker.check(&cells).is_ok()) {
            return Some(format!("the violations {:?} are wrong for {cells:?}", network.violated));
        } else if is_complete {
            evaluator.run(&all, &cells);
            let is_wrong = |&(&expr, &probe): &(&Expr, &u32)| {
                evaluator.value(expr).is_some_and(|value| value != network.value(probe))
            };
            if let Some((&expr, _)) = all.iter().zip(&probes).find(is_wrong) {
                return Some(format!("{:?} is wrong for {cells:?}", model.exprs[expr]));
            }
        }
    }
    None
}
