//! Bounds on an action's conditions while only its first choices are made.
//!
//! A boat that is too full with three aboard is too full whoever else boards, so those choices need not be tried.

use cmodel_model::bounds::{self, Range};
use cmodel_model::eval::Evaluator;
use cmodel_model::expr::{Expr, Exprs};
use cmodel_model::op::Op;

/// An action whose choices times its expressions are more than this is not looked ahead in.
const MOST_ENTRIES: usize = 4_000_000;

/// What a choice can change among the expressions that also wait for a later one.
#[derive(Clone, Default)]
struct Level {
    schedule: Vec<Expr>,
    conditions: Vec<Expr>,
    /// The trail's length when this level was last done.
    trail_length: usize,
}

pub struct Lookahead<'a> {
    exprs: &'a Exprs,
    /// For each expression: how many choices must be made before its value is known.
    needs: Vec<usize>,
    /// For each action: a level for each number of choices made.
    actions: Vec<Vec<Level>>,
    ranges: Vec<Range>,
    /// What the ranges were before the levels that are now done.
    trail: Vec<(Expr, Range)>,
    args: Vec<Range>,
}

impl<'a> Lookahead<'a> {
    /// `first_choice` is the cell of each action's first choice.
    pub fn new(exprs: &'a Exprs, first_choice: usize) -> Self {
        let mut needs: Vec<usize> = Vec::new();
        let mut ranges = Vec::new();
        for node in (0..exprs.size() as u32).map(|at| &exprs[Expr(at)]) {
            let own = if let Op::Cell(cell) = node.op { (cell as usize + 1).saturating_sub(first_choice) } else { 0 };
            needs.push(node.args.iter().map(|arg| needs[arg.0 as usize]).fold(own, usize::max));
            ranges.push((node.lo, node.hi));
        }
        Lookahead { exprs, needs, actions: Vec::new(), ranges, trail: Vec::new(), args: Vec::new() }
    }

    pub fn needs(&self, expr: Expr) -> usize {
        self.needs[expr.0 as usize]
    }

    /// `schedule` is that of the conditions.
    pub fn add_action(&mut self, choices: usize, schedule: &[Expr], conditions: &[Expr]) {
        let mut levels = vec![Level::default(); choices + 1];
        let mut is_changed = vec![false; self.needs.len()];
        for (made, level) in levels.iter_mut().enumerate().filter(|_| choices * schedule.len() <= MOST_ENTRIES) {
            for &expr in schedule {
                let has_changed_argument = self.exprs[expr].args.iter().any(|arg| is_changed[arg.0 as usize]);
                is_changed[expr.0 as usize] = self.needs(expr) == made || has_changed_argument;
            }
            let is_open = |expr: &&Expr| is_changed[expr.0 as usize] && self.needs(**expr) > made;
            level.schedule = schedule.iter().filter(is_open).copied().collect();
            level.conditions = conditions.iter().filter(is_open).copied().collect();
        }
        self.actions.push(levels);
    }

    /// False if no later choices can meet the conditions. The evaluator has all that these choices settle, and the
    /// last calls for each smaller number were about the same choices.
    pub fn is_possible(&mut self, action: usize, made: usize, evaluator: &Evaluator) -> bool {
        let levels = &mut self.actions[action];
        let kept = made.checked_sub(1).map_or(0, |before| levels[before].trail_length);
        for (expr, old) in self.trail.drain(kept..).rev() {
            self.ranges[expr.0 as usize] = old;
        }
        let level = &mut levels[made];
        for &expr in &level.schedule {
            let node = &self.exprs[expr];
            let range = |&arg: &Expr| match evaluator.value(arg) {
                Some(value) if self.needs[arg.0 as usize] <= made => (value, value),
                _ => self.ranges[arg.0 as usize],
            };
            self.args.clear();
            self.args.extend(node.args.iter().map(range));
            if let Some((lo, hi)) = bounds::of(&node.op, &self.args).filter(|(lo, hi)| lo <= hi) {
                // An undefined argument makes a condition false, whatever the others are.
                let may_be_undefined = node.partial_args || bounds::can_be_undefined(&node.op, &self.args);
                let new = if node.boolean && may_be_undefined { (0, hi.max(0)) } else { (lo, hi) };
                self.trail.push((expr, std::mem::replace(&mut self.ranges[expr.0 as usize], new)));
            }
        }
        level.trail_length = self.trail.len();
        level.conditions.iter().all(|condition| self.ranges[condition.0 as usize] != (0, 0))
    }
}
