//! `--up-to-symmetry`: the check of a file's symmetries, and the count of the classes that they make.

use super::{Best, SolutionSet, any_solution};
use crate::auto::Strategy;
use crate::auto::rival::Aim;
use crate::run::Run;
use cmodel_count::Distribution;
use cmodel_count::orbits::{self, Class, Group};
use cmodel_model::memo::Memo;
use cmodel_model::symmetry::{Form, Move, Symmetry};
use cmodel_model::typed::{Enum, Layout, Model};
use cmodel_model::{Puzzle, Shorthand};
use cmodel_results::Amount;
use cmodel_work::{ENOUGH, GO_ON, Refusal, Result, Span, Stop, Usage, declined};
use num_bigint::BigUint;
use num_traits::{ToPrimitive, Zero};

/// Where some variables are hidden, so many solutions are tried one by one before their images are counted.
const FEW_SOLUTIONS: usize = 200;

#[derive(Clone, Default)]
pub struct Symmetries<'a> {
    pub group: Group,
    /// Those of the file, if it declares the symmetries itself. Only then do they need a check.
    pub declared_with: Option<&'a [Enum]>,
}

impl<'a> Symmetries<'a> {
    /// None, unless the run asks for them.
    pub fn of(puzzle: &'a Puzzle, run: &Run) -> Result<Self> {
        match &puzzle.shorthand {
            _ if !run.question.up_to_symmetry => Ok(Symmetries::default()),
            Shorthand::Balloon(board) if board.has_extras => declined(Usage::SymmetryWithExtras),
            Shorthand::Balloon(board) => {
                let entry =
                    |map| Symmetry { span: Span::START, form: Form::Move, moves: vec![Move::of_positions(map)] };
                let entries = board.symmetries().into_iter().skip(1).map(entry).collect();
                Ok(Symmetries { group: Group { entries }, declared_with: None })
            }
            _ if puzzle.symmetries.is_empty() => declined(Usage::NoSymmetry),
            _ => Ok(Symmetries {
                group: Group { entries: puzzle.symmetries.clone() },
                declared_with: Some(&puzzle.enums),
            }),
        }
    }

    /// Fails unless each move takes every solution to a solution with the same measure. The model has no objective.
    pub fn check(&self, model: &Model, strategy: &Strategy) -> Result<()> {
        let strategy = &strategy.aside();
        for entry in self.group.entries.iter().filter(|_| self.declared_with.is_some() || model.measure.is_some()) {
            // One swap and one rotation give every order.
            let rotation = entry.moves.iter().cloned().reduce(|all, swap| all.then(&swap));
            for change in entry.moves.first().into_iter().chain(rotation.as_ref().filter(|_| entry.moves.len() > 1)) {
                let Some(solution) = counterexample(model, change, strategy)? else { continue };
                let image = Vec::from_iter(change.image(&solution));
                if solution_with(model, &image, strategy)?.is_some() {
                    return declined(Usage::SymmetryWithValues);
                }
                let [solution, image] =
                    [solution, image].map(|shown| written(model, &shown, self.declared_with.unwrap_or(&[])));
                let fault = format!("this is no symmetry: it takes the solution {solution} to {image}, which is none");
                return Err(Stop::Refused(Refusal::Unfit(fault.into(), Some(entry.span))));
            }
        }
        Ok(())
    }

    /// By Burnside's lemma, the classes are as many as the solutions that a move leaves unchanged, on average.
    pub fn count_classes(&self, model: &Model, strategy: &Strategy) -> Result<Distribution> {
        let classes = self.group.classes(model.shown_values.len(), &strategy.context)?;
        let order: BigUint = classes.iter().map(|class| &class.size).sum();
        let mut first = strategy.aside();
        if let Some(order) = order.to_u64() {
            first.context.progress = strategy.progress().in_classes_of(order);
        }
        let mut sums = Distribution::default();
        for (at, Class { example, size }) in classes.iter().enumerate() {
            let counts =
                count(&orbits::fixed_by(model, example)?, if at == 0 { first.clone() } else { strategy.aside() })?;
            counts.0.into_iter().for_each(|(value, count)| sums.add(value, count * size));
        }
        if !sums.0.values().all(|sum| (sum % &order).is_zero()) {
            return Err(Stop::Internal("the counts of symmetric solutions don't add up".into()));
        }
        Ok(Distribution(sums.0.into_iter().map(|(value, sum)| (value, sum / &order)).collect()))
    }

    /// The model with the first solution of each class alone.
    pub fn firsts(&self, model: &Model, strategy: &Strategy) -> Result<Model> {
        if self.group.is_sortable() {
            return orbits::without_larger(model, self.group.moves());
        }
        orbits::without_larger(model, self.group.elements(model.shown_values.len(), &strategy.context)?.iter())
    }
}

fn count(model: &Model, strategy: Strategy) -> Result<Distribution> {
    let run = Run { strategy, ..Run::default() };
    SolutionSet::new(model, Symmetries::default(), &run, &mut Best::default())?.count(Aim::Exact)?.exact()
}

/// The measure of the solution with these shown values, or 0 if the model has none. `None` if they are no solution.
fn solution_with(model: &Model, shown: &[i64], strategy: &Strategy) -> Result<Option<i64>> {
    let solution = any_solution(model, &Vec::from_iter(shown.iter().copied().map(Some)), strategy)?;
    let measure = |cells: &[i64]| Memo::new(&model.exprs).value(&model.exprs, model.measure?.expr, cells);
    Ok(solution.map(|solution| measure(&solution.cells).unwrap_or(0)))
}

/// The shown values of a solution whose image is none, or has another measure.
fn counterexample(model: &Model, change: &Move, strategy: &Strategy) -> Result<Option<Vec<i64>>> {
    if let Some(breaking) = orbits::breaking(model, change)? {
        let open = vec![None; model.shown_values.len()];
        return Ok(any_solution(&breaking, &open, strategy)?.map(|solution| solution.shown));
    }
    let mut found = None;
    let mut tried = 0;
    let run = Run { strategy: strategy.clone(), ..Run::default() };
    let solutions = SolutionSet::new(model, Symmetries::default(), &run, &mut Best::default())?;
    let _ = solutions.give(Amount::All, &mut |shown| {
        tried += 1;
        let image = Vec::from_iter(change.image(shown));
        if solution_with(model, &image, strategy)? != solution_with(model, shown, strategy)? {
            found = Some(shown.to_vec());
            return ENOUGH;
        }
        let total = |model: &Model| count(model, strategy.clone()).map(|counts| counts.total());
        if tried == FEW_SOLUTIONS && total(&orbits::doubled(model, change)?)? == total(model)? { ENOUGH } else { GO_ON }
    })?;
    Ok(found)
}

/// Shown values on one line.
fn written(model: &Model, shown: &[i64], enums: &[Enum]) -> String {
    fn nested(layout: &Layout, values: &mut dyn Iterator<Item = i64>, enums: &[Enum]) -> String {
        match layout {
            Layout::Scalar(ty) => ty.show(values.next().unwrap_or_default(), enums),
            Layout::List(_, items) => {
                format!("[{}]", Vec::from_iter(items.iter().map(|item| nested(item, values, enums))).join(", "))
            }
        }
    }
    let mut values = shown.iter().copied();
    let items = model.shown.iter().map(|item| format!("{}: {}", item.name, nested(&item.layout, &mut values, enums)));
    format!("{{{}}}", Vec::from_iter(items).join(", "))
}
