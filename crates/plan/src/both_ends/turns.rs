//! Operators that can be undone: each moves values among cells, and may change each one in a way that loses nothing.

use crate::ground::{Grounded, Operator};
use crate::packed::Layout;
use cmodel_model::domain::Domain;
use cmodel_model::eval::Evaluator;
use cmodel_model::expr::{Expr, Scheduler};
use cmodel_model::op::Op;
use rustc_hash::FxHashMap;

/// Of a cell whose value is changed as it moves.
const MOST_VALUES: u128 = 1024;

/// One value's way from a cell to another, or to the same.
#[derive(Clone)]
pub struct Transfer {
    pub from: usize,
    pub to: usize,
    /// What each value becomes, unless all stay as they are. One that is missing would leave its domain.
    pub change: Option<FxHashMap<i64, i64>>,
}

#[derive(Clone)]
pub struct Turn(pub Vec<Transfer>);

impl Turn {
    pub fn inverse(&self) -> Turn {
        let undo = |transfer: &Transfer| Transfer {
            from: transfer.to,
            to: transfer.from,
            change: transfer.change.as_ref().map(|change| change.iter().map(|(&old, &new)| (new, old)).collect()),
        };
        Turn(self.0.iter().map(undo).collect())
    }

    /// `None` if a value would leave its domain.
    pub fn apply(&self, layout: &Layout, key: &[u64], next: &mut Vec<u64>) -> Option<()> {
        key.clone_into(next);
        for transfer in &self.0 {
            let old = layout.get(key, transfer.from);
            let new = transfer.change.as_ref().map_or(Some(old), |change| change.get(&old).copied())?;
            layout.set(next, (transfer.to, new));
        }
        Some(())
    }
}

/// One for each operator, if all are turns. An operator that needs a cell to have a certain value is not: there the
/// pattern databases give a good bound.
pub fn turns(grounded: &Grounded, domains: &[Domain]) -> Option<Vec<Turn>> {
    let mut reader = Reader {
        grounded,
        domains,
        scheduler: Scheduler::new(&grounded.exprs),
        evaluator: Evaluator::new(&grounded.exprs),
        cells: vec![0; domains.len()],
    };
    grounded.operators.iter().map(|operator| reader.turn(operator)).collect()
}

struct Reader<'a> {
    grounded: &'a Grounded,
    domains: &'a [Domain],
    scheduler: Scheduler<'a>,
    evaluator: Evaluator<'a>,
    cells: Vec<i64>,
}

impl Reader<'_> {
    fn turn(&mut self, operator: &Operator) -> Option<Turn> {
        operator.condition.facts.is_empty().then_some(())?;
        let transfers = operator.effects.iter().map(|&(cell, value)| self.transfer(cell, value));
        let transfers = transfers.collect::<Option<Vec<Transfer>>>()?;
        let mut sources: Vec<usize> = transfers.iter().map(|transfer| transfer.from).collect();
        let mut targets: Vec<usize> = transfers.iter().map(|transfer| transfer.to).collect();
        sources.sort_unstable();
        targets.sort_unstable();
        (sources == targets).then_some(Turn(transfers))
    }

    fn transfer(&mut self, to: usize, value: Expr) -> Option<Transfer> {
        let [from] = self.scheduler.cells([value])[..] else { return None };
        let domain = self.domains.get(from)?;
        if matches!(self.grounded.exprs[value].op, Op::Cell(_)) && *domain == self.domains[to] {
            return Some(Transfer { from, to, change: None });
        }
        (domain.size() <= MOST_VALUES).then_some(())?;
        let schedule = self.scheduler.schedule([value]);
        let mut sources = FxHashMap::default();
        for old in domain.values() {
            self.cells[from] = old;
            self.evaluator.run(&schedule, &self.cells);
            let new = self.evaluator.value(value)?;
            if self.domains[to].contains(new) && sources.insert(new, old).is_some() {
                return None;
            }
        }
        Some(Transfer { from, to, change: Some(sources.into_iter().map(|(new, old)| (old, new)).collect()) })
    }
}
