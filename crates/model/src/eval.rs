//! What each operation means: the definition that every encoding is checked against.

use crate::expr::{Expr, Exprs, Node};
use crate::graph::grid_neighbours;
use crate::op::{Automaton, Comparison, Op, Tasks, TasksWithDemands};
use num_integer::{div_floor, mod_floor};

/// Holds the values of a model's expressions under one assignment.
#[derive(Clone)]
pub struct Evaluator<'a> {
    exprs: &'a Exprs,
    values: Values,
}

impl<'a> Evaluator<'a> {
    pub fn new(exprs: &'a Exprs) -> Self {
        Evaluator { exprs, values: Values::new(exprs) }
    }

    /// Evaluates a [schedule](Exprs::schedule). The cells must lie in their domains.
    pub fn run(&mut self, schedule: &[Expr], cells: &[i64]) {
        self.values.run(self.exprs, schedule, cells);
    }

    pub fn value(&self, expr: Expr) -> Option<i64> {
        self.values.value(expr)
    }

    pub fn holds(&self, expr: Expr) -> bool {
        self.values.holds(expr)
    }
}

/// An evaluator's memory, for a user that owns its expressions.
#[derive(Clone)]
pub struct Values {
    values: Vec<i64>,
    undefined: Vec<bool>,
    gathered: Vec<i64>,
}

impl Values {
    pub fn new(exprs: &Exprs) -> Self {
        // A constant's lower bound is its value, so constants need never be run.
        let values = (0..exprs.size()).map(|index| exprs[Expr(index as u32)].lo).collect();
        Values { values, undefined: vec![false; exprs.size()], gathered: Vec::new() }
    }

    pub fn run(&mut self, exprs: &Exprs, schedule: &[Expr], cells: &[i64]) {
        for &expr in schedule {
            self.run_one(expr, &exprs[expr], cells);
        }
    }

    #[inline(always)]
    pub(crate) fn run_one(&mut self, expr: Expr, node: &Node, cells: &[i64]) {
        let value = if node.partial_args && self.lacks_an_argument(node) { None } else { self.apply(node, cells) };
        self.values[expr.0 as usize] = value.unwrap_or(0);
        if node.partial {
            self.undefined[expr.0 as usize] = value.is_none();
        }
    }

    /// For an expression that is always defined.
    #[inline]
    pub(crate) fn set(&mut self, expr: Expr, value: i64) {
        self.values[expr.0 as usize] = value;
    }

    #[inline]
    pub fn value(&self, expr: Expr) -> Option<i64> {
        (!self.undefined[expr.0 as usize]).then(|| self.values[expr.0 as usize])
    }

    #[inline]
    pub fn holds(&self, expr: Expr) -> bool {
        self.values[expr.0 as usize] != 0
    }

    fn lacks_an_argument(&self, node: &Node) -> bool {
        let needed = if matches!(node.op, Op::Pick { lazy: true, .. }) { &node.args[..1] } else { &node.args };
        needed.iter().any(|arg| self.undefined[arg.0 as usize])
    }

    /// The commonest operations read their arguments in place; the others get a copy.
    #[inline]
    fn apply(&mut self, node: &Node, cells: &[i64]) -> Option<i64> {
        let values = &self.values;
        let args = node.args.as_slice();
        let value = |arg: &Expr| values[arg.0 as usize];
        match &node.op {
            Op::Cell(cell) => Some(cells[*cell as usize]),
            Op::Sum(coefficients) => Some(weighted_sum(coefficients, args.iter().map(value))),
            Op::Compare(comparison) => Some(compare(*comparison, value(&args[0]), value(&args[1])).into()),
            Op::Pick { first, .. } => self.value(*pick(value(&args[0]), *first, &args[1..])?),
            op => {
                self.gathered.clear();
                self.gathered.extend(args.iter().map(value));
                apply(op, &mut self.gathered)
            }
        }
    }
}

/// The result fits 64 bits by construction, so wrapping on the way is harmless.
fn weighted_sum(coefficients: &[i64], values: impl Iterator<Item = i64>) -> i64 {
    coefficients.iter().zip(values).fold(0, |sum, (c, value)| sum.wrapping_add(c.wrapping_mul(value)))
}

fn compare(comparison: Comparison, a: i64, b: i64) -> bool {
    match comparison {
        Comparison::Equal => a == b,
        Comparison::Unequal => a != b,
        Comparison::Less => a < b,
        Comparison::AtMost => a <= b,
    }
}

pub fn pick<T>(index: i64, first: i64, items: &[T]) -> Option<&T> {
    items.get(usize::try_from(index.checked_sub(first)?).ok()?)
}

/// Applies an operation whose result is known to fit 64 bits. `args` may be reordered.
pub fn apply(op: &Op, args: &mut [i64]) -> Option<i64> {
    let half = args.len() / 2;
    let truth = match op {
        Op::Const(value) => return Some(*value),
        Op::Cell(_) => return None,
        Op::Sum(coefficients) => return Some(weighted_sum(coefficients, args.iter().copied())),
        Op::Times => return Some(args[0] * args[1]),
        Op::Quotient => return (args[1] != 0).then(|| div_floor(i128::from(args[0]), args[1].into()) as i64),
        Op::Remainder => return (args[1] != 0).then(|| mod_floor(i128::from(args[0]), args[1].into()) as i64),
        Op::Power(exponent) => return Some(args[0].pow(*exponent)),
        Op::Abs => return Some(args[0].abs()),
        Op::Min => return args.iter().copied().min(),
        Op::Max => return args.iter().copied().max(),
        Op::Pick { first, .. } => return pick(args[0], *first, &args[1..]).copied(),
        Op::Count => return Some(args[1..].iter().filter(|&&item| item == args[0]).count() as i64),
        Op::RegionSize { columns, root } => return Some(region_size(args, *columns, *root)),
        Op::Along(along, stop) => return along.value(args, *stop),
        Op::Routes { depot } => crate::routes::predecessors(args, *depot).is_some(),
        Op::Gaps(gaps) => keep_gaps(Tasks::of(args), gaps),
        Op::Shaped(placements) => {
            placements.binary_search(&(0..args.len()).filter(|&at| args[at] != 0).collect()).is_ok()
        }
        Op::Not => args[0] == 0,
        Op::All => args.iter().all(|&arg| arg != 0),
        Op::Any => args.iter().any(|&arg| arg != 0),
        Op::Compare(comparison) => compare(*comparison, args[0], args[1]),
        Op::Within(domain) => domain.contains(args[0]),
        Op::OneOf => args[1..].contains(&args[0]),
        Op::ListsEqual(wanted) => (args[..half] == args[half..]) == *wanted,
        Op::AllDifferent => all_different(args, None),
        Op::AllDifferentExcept => {
            let exempt = args[0];
            all_different(&mut args[1..], Some(exempt))
        }
        Op::AllEqual => args.windows(2).all(|pair| pair[0] == pair[1]),
        Op::Increasing => args.is_sorted(),
        Op::LexLe(length) => args[..*length] <= args[*length..],
        Op::Runs(lengths) => {
            args.split(|&cell| cell == 0).map(|run| run.len() as i64).filter(|&run| run > 0).eq(lengths.iter().copied())
        }
        Op::Table(rows) => rows.iter().any(|row| row == args),
        Op::Circuit { may_skip } => is_circuit(args, *may_skip),
        Op::Subgraph(graph, property) => graph.has(*property, args),
        Op::Regular(automaton) => accepts(automaton, args),
        Op::NoOverlap => {
            let Tasks { starts, lengths } = Tasks::of(args);
            fits(starts, lengths, &vec![1; starts.len()], 1)
        }
        Op::Cumulative => {
            let TasksWithDemands { tasks, demands, capacity } = TasksWithDemands::of(args);
            fits(tasks.starts, tasks.lengths, demands, *capacity)
        }
    };
    Some(truth.into())
}

fn all_different(values: &mut [i64], exempt: Option<i64>) -> bool {
    let least = values.iter().copied().min().unwrap_or(0);
    if exempt.is_none() && values.iter().all(|value| value.abs_diff(least) < 64) {
        return values.iter().fold(0u64, |seen, value| seen | 1 << (value - least)).count_ones() as usize
            == values.len();
    }
    values.sort_unstable();
    values.windows(2).all(|pair| pair[0] != pair[1] || Some(pair[0]) == exempt)
}

pub fn is_circuit(next: &[i64], may_skip: bool) -> bool {
    let mut places = (1..).zip(next).filter(|&(place, &successor)| !may_skip || successor != place);
    let Some((start, _)) = places.next() else { return true };
    let mut at = start;
    let length = 1 + places.count();
    for step in 1..=length {
        let Some(&successor) = pick(at, 1, next) else { return false };
        at = successor;
        if (at == start) != (step == length) {
            return false;
        }
    }
    true
}

fn region_size(cells: &[i64], columns: usize, root: usize) -> i64 {
    let mut is_reached = vec![false; cells.len()];
    let mut pending = vec![root];
    let mut size = 0;
    while let Some(cell) = pending.pop() {
        if cells[cell] == cells[root] && !std::mem::replace(&mut is_reached[cell], true) {
            size += 1;
            pending.extend(grid_neighbours(cell, columns, cells.len()));
        }
    }
    size
}

fn accepts(automaton: &Automaton, word: &[i64]) -> bool {
    let mut states = vec![automaton.start];
    for &letter in word {
        let open = automaton.moves.iter().filter(|(from, value, _)| *value == letter && states.contains(from));
        states = open.map(|&(_, _, to)| to).collect();
    }
    states.iter().any(|state| automaton.ends.contains(state))
}

fn keep_gaps(Tasks { starts, lengths }: Tasks<i64>, gaps: &[i64]) -> bool {
    let tasks = || (0..starts.len()).filter(|&task| lengths[task] > 0);
    let precedes = |a: usize, b: usize| {
        i128::from(starts[a]) + i128::from(lengths[a]) + i128::from(gaps[a * starts.len() + b]) <= starts[b].into()
    };
    tasks().all(|a| tasks().filter(|&b| b > a).all(|b| precedes(a, b) || precedes(b, a)))
}

/// Whether the load is within the capacity at all times. It only changes where a task starts or ends.
fn fits(starts: &[i64], lengths: &[i64], demands: &[i64], capacity: i64) -> bool {
    let changes = |task: usize| {
        let start = i128::from(starts[task]);
        let demand = i128::from(demands[task]);
        [(start, demand), (start + i128::from(lengths[task]), -demand)]
    };
    let mut changes: Vec<(i128, i128)> =
        (0..starts.len()).filter(|&task| lengths[task] > 0).flat_map(changes).collect();
    // At one time, what lowers the load comes first, so the load only peaks once all has changed.
    changes.sort_unstable();
    let mut load = 0;
    let is_within = |&(_, change): &(i128, i128)| {
        load += change;
        load <= capacity.into()
    };
    capacity >= 0 && changes.iter().all(is_within)
}
