//! The `diagram` back end: exact counts without listing, and from the same structure listing, uniform draws and optima.
//!
//! The variables are swept in some order. Two partial assignments lead to the same state if the constraints that
//! are still open need the same of the variables to come, so the solutions are the paths through the layers of
//! states. The stages: `order`, `keys`, `skeleton`, `tables`, and `part`, which joins them.
//!
//! Internal to `cmodel`: nothing here is a stable interface. Each function gives `None` if its effort was not enough.

mod budget;
mod keys;
mod order;
mod part;
mod skeleton;
mod sums;
mod tables;
mod tally;

use budget::{Budget, Halt, Result, declined};
use cmodel_encode::flat::{Constraint, Flat, Linear, Relation, Role, Term, Var};
use cmodel_work::random::Random;
use cmodel_work::{Context, Flow, GO_ON, Sink, Stop, Ticks, proceed};
use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};
use part::{Design, Diagram, Path};
use tally::Tally;

const MOST_FACTOR_VALUES: u128 = 1000;

/// Does some work on each part that has constraints. Returns the results, and the shown variables that have none.
fn each_part<T>(
    flat: &Flat,
    (context, effort): (&Context, Ticks),
    distinct: bool,
    work: impl Fn(&Design, &mut Budget) -> Result<T>,
) -> Result<(Vec<T>, Vec<Var>)> {
    let mut budget = Budget::new(context, effort);
    budget.spend(flat.constraints.iter().map(|constraint| 100 + 60 * constraint.vars().count()).sum())?;
    let mut cases: Vec<Constraint> = Vec::new();
    for constraint in &flat.constraints {
        if let Relation::Product(vars) = constraint.relation {
            let Some(more) = flat.product_cases(vars, MOST_FACTOR_VALUES) else {
                return declined("the diagram can't multiply two variables that both have over 1,000 values");
            };
            budget.spend(500 * more.len())?;
            budget.hold(400 * more.len())?;
            cases.extend(more);
        }
    }
    let constraints: Vec<&Constraint> =
        flat.constraints.iter().filter(|c| !matches!(c.relation, Relation::Product(_))).chain(&cases).collect();
    let (mut results, mut free) = (Vec::new(), Vec::new());
    for part in order::parts(flat, &constraints) {
        if part.constraints.is_empty() {
            free.extend(part.vars.iter().filter(|var| flat.vars[var.index()].role == Role::Shown));
        } else {
            results.push(Design::new(flat, &part, distinct).with_fallback(&mut budget, &work)?);
        }
    }
    budget.report();
    Ok((results, free))
}

fn finished<T>(result: Result<T>) -> cmodel_work::Result<Option<T>> {
    match result {
        Ok(value) => Ok(Some(value)),
        Err(Halt::OutOfEffort) => Ok(None),
        Err(Halt::Stopped(stop)) => Err(stop),
    }
}

fn least_values(flat: &Flat) -> Vec<i64> {
    flat.vars.iter().map(|var| var.domain.lo()).collect()
}

/// Multiplies halves, so that the large numbers meet only at the end.
fn product(factors: &[BigUint]) -> BigUint {
    match factors {
        [] => 1u8.into(),
        [only] => only.clone(),
        _ => product(&factors[..factors.len() / 2]) * product(&factors[factors.len() / 2..]),
    }
}

/// The number of assignments to the shown variables that extend to a solution.
pub fn count(flat: &Flat, context: &Context, effort: Ticks) -> cmodel_work::Result<Option<BigUint>> {
    let Some((mut factors, free)) = finished(each_part(flat, (context, effort), true, |design, budget| {
        let held = budget.held;
        design.count(budget).inspect(|_| budget.held = held)
    }))?
    else {
        return Ok(None);
    };
    factors.extend(free.iter().map(|&var| BigUint::from(flat.domain(var).size())));
    Ok(Some(product(&factors)))
}

/// Knows which cells can be completed, so it never meets a dead end.
pub struct Listing<'a> {
    flat: &'a Flat,
    parts: Vec<(Diagram, Vec<Vec<bool>>)>,
    free: Vec<Var>,
}

impl<'a> Listing<'a> {
    /// Without `distinct`, shown values may repeat, which is cheaper where one solution is enough.
    pub fn new(flat: &'a Flat, context: &Context, effort: Ticks, distinct: bool) -> cmodel_work::Result<Option<Self>> {
        let Some((parts, free)) = finished(each_part(flat, (context, effort), distinct, |design, budget| {
            let diagram = design.build(budget)?;
            let alive = diagram.fold_back(budget, [false, true], |any, next, _, _| any | next)?;
            Ok((diagram, alive))
        }))?
        else {
            return Ok(None);
        };
        Ok(Some(Listing { flat, parts, free }))
    }

    pub fn each(&self, context: &Context, visit: Sink<[i64]>) -> cmodel_work::Result<Flow> {
        if !self.parts.iter().all(|(diagram, alive)| diagram.first_cell().is_some_and(|cell| alive[0][cell])) {
            return GO_ON;
        }
        let mut values = least_values(self.flat);
        let mut paths: Vec<Path> = self.parts.iter().map(|part| Path::new(&part.0)).collect();
        // Moves a part's path on, or, at its end or if it is `new`, to its first. Says whether it moved on.
        let turn = |(diagram, alive): &(Diagram, Vec<Vec<bool>>), path: &mut Path, values: &mut [i64], new: bool| {
            let levels = diagram.order.len();
            let step = |path: &mut Path, level: usize, first| {
                path.step(diagram, level, first, |_, cell| alive[level + 1][cell])
            };
            let turned = (0..levels).rev().take_while(|_| !new).find(|&level| step(path, level, path.ranks[level] + 1));
            for level in turned.map_or(0, |level| level + 1)..levels {
                step(path, level, 0);
            }
            diagram.write(path, turned.unwrap_or(0), values);
            turned.is_some()
        };
        for (part, path) in self.parts.iter().zip(&mut paths) {
            turn(part, path, &mut values, true);
        }
        loop {
            context.check_interrupt()?;
            proceed!(visit(&values));
            let turned_free = self.free.iter().rev().any(|&var| {
                let domain = self.flat.domain(var);
                let next = values[var.index()].checked_add(1).and_then(|next| domain.at_least(next));
                values[var.index()] = next.unwrap_or(domain.lo());
                next.is_some()
            });
            if !turned_free
                && !self.parts.iter().zip(&mut paths).rev().any(|(part, path)| turn(part, path, &mut values, false))
            {
                return GO_ON;
            }
        }
    }
}

/// Knows in how many ways each cell can be completed, so it can find the path with any number.
pub struct Sampler<'a> {
    flat: &'a Flat,
    parts: Vec<(Diagram, Vec<Tally>)>,
    free: Vec<Var>,
}

impl<'a> Sampler<'a> {
    pub fn new(flat: &'a Flat, context: &Context, effort: Ticks) -> cmodel_work::Result<Option<Self>> {
        let Some((parts, free)) = finished(each_part(flat, (context, effort), true, |design, budget| {
            let diagram = design.build(budget)?;
            let tallies = diagram.tallies(true, budget)?;
            Ok((diagram, tallies))
        }))?
        else {
            return Ok(None);
        };
        Ok(Some(Sampler { flat, parts, free }))
    }

    /// Every solution is equally likely. `None` if there is none.
    pub fn draw(&self, random: &mut Random) -> Option<Vec<i64>> {
        let mut values = least_values(self.flat);
        for (diagram, tallies) in &self.parts {
            let mut number = random.below(&Some(diagram.total(tallies)).filter(|total| !total.is_zero())?);
            let mut path = Path::new(diagram);
            for level in 0..diagram.order.len() {
                path.step(diagram, level, 0, |_, cell| {
                    let ways = tallies[level + 1].value(cell);
                    let is_here = number < ways;
                    if !is_here {
                        number -= ways;
                    }
                    is_here
                });
            }
            diagram.write(&path, 0, &mut values);
        }
        for &var in &self.free {
            let domain = self.flat.domain(var);
            values[var.index()] = domain.nth(random.below(&domain.size().into()).to_u128()?)?;
        }
        Some(values)
    }
}

/// A solution of the least cost, if there is any.
pub fn minimum(
    flat: &Flat,
    cost: &Linear,
    context: &Context,
    effort: Ticks,
) -> cmodel_work::Result<Option<Option<Vec<i64>>>> {
    finished(cheapest(flat, cost, context, effort))
}

fn cheapest(flat: &Flat, cost: &Linear, context: &Context, effort: Ticks) -> Result<Option<Vec<i64>>> {
    const NEVER: i64 = 1 << 61;
    let (least, most) = cost.bounds(flat);
    if most - least >= NEVER.into() {
        return declined("the objective is too large for the diagram");
    }
    let term_of = |var: Var| cost.terms.binary_search_by_key(&var, |term| term.var).ok().map(|at| &cost.terms[at]);
    let floor = |term: &Term| term.bounds(flat.domain(term.var)).0;
    let (parts, _) = each_part(flat, (context, effort), false, |design, budget| {
        let diagram = design.build(budget)?;
        let weigh = |(&var, values): (&Var, &Vec<i64>)| match term_of(var).map(|term| (term, floor(term))) {
            Some((term, floor)) => values.iter().map(|&value| (term.weight(value) - floor) as i64).collect(),
            None => vec![0; values.len()],
        };
        let weights: Vec<Vec<i64>> = diagram.order.iter().zip(&diagram.values).map(weigh).collect();
        let costs =
            diagram.fold_back(budget, [NEVER, 0], |best, next, level, rank| best.min(next + weights[level][rank]))?;
        let Some(mut left) = diagram.first_cell().map(|cell| costs[0][cell]).filter(|&cost| cost < NEVER) else {
            return Ok(None);
        };
        let mut path = Path::new(&diagram);
        for (level, weights) in weights.iter().enumerate() {
            if !path.step(&diagram, level, 0, |rank, cell| costs[level + 1][cell] + weights[rank] == left) {
                return Err(Stop::Internal("the diagram lost its cheapest path".into()).into());
            }
            left -= weights[path.ranks[level]];
        }
        Ok(Some(
            (0..weights.len())
                .map(|level| (diagram.order[level], diagram.values[level][path.ranks[level]]))
                .collect::<Vec<_>>(),
        ))
    })?;
    let mut values = least_values(flat);
    for term in &cost.terms {
        values[term.var.index()] = term.preimage(flat.domain(term.var), floor(term), floor(term)).lo();
    }
    let Some(parts) = parts.into_iter().collect::<Option<Vec<_>>>() else { return Ok(None) };
    parts.into_iter().flatten().for_each(|(var, value)| values[var.index()] = value);
    Ok(Some(values))
}
