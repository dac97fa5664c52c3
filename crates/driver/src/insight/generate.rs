//! New clues that leave exactly one solution, and of which none can be dropped.
//!
//! A random solution is picked, and all its clues are set. Each is then dropped in turn, unless that lets another
//! solution in. One solver answers every question, with the clues as its assumptions.

use crate::auto::Strategy;
use crate::models::{Claim, Verifier, presolved};
use crate::search::steering::steer;
use cmodel_encode::flat::{Builder, Flat, Formula, Linear, Lit, Role};
use cmodel_encode::ground::{Problem, ground};
use cmodel_model::clues::{ClueGrid, Clues};
use cmodel_model::domain::Domain;
use cmodel_model::expr::Expr;
use cmodel_model::typed::{Enum, Model};
use cmodel_solve::{Solver, Verdict};
use cmodel_work::Undecided;
use cmodel_work::progress::Activity;
use cmodel_work::{Result, Stop, Ticks, UNLIMITED, declined};
use fastrand::Rng;

/// So many solutions are tried, where all their clues still leave another.
const MOST_TRIES: usize = 300;

pub enum Generated {
    /// A list for each grid. After a stop they leave one solution, but some may be needless.
    Clues {
        given: Vec<Vec<Option<i64>>>,
        stop: Option<Stop>,
    },
    NoSolution,
    /// Whichever solution is picked, even all its clues leave another.
    NeverUnique,
}

/// A cell that can have a clue.
struct Site<'a> {
    grid: &'a ClueGrid,
    view: Linear,
    /// A value that may be undefined makes no clue.
    is_total: bool,
}

struct Generator<'a> {
    model: &'a Model,
    enums: &'a [Enum],
    problem: &'a Problem,
    /// The shown values, without the clues' own.
    answer: &'a [Linear],
    sites: Vec<Site<'a>>,
    flat: Flat,
    /// `None` where the back end is no solver.
    solver: Option<Box<dyn Solver>>,
    strategy: &'a Strategy,
    random: Rng,
}

pub fn generate(
    model: &Model,
    clues: &Clues,
    enums: &[Enum],
    seed: u64,
    is_symmetric: bool,
    strategy: &Strategy,
) -> Result<Generated> {
    if !model.ranking.is_empty() {
        return declined(
            "`generate` needs a model without an objective or wishes, since clues would change what is best",
        );
    }
    let cells = || clues.grids.iter().flat_map(|grid| grid.cells.iter().map(move |&expr| (grid, expr)));
    let mut open = model.clone();
    open.constraints.drain(clues.constraints.clone());
    for (_, expr) in cells() {
        let clue = if model.exprs[expr].partial { open.exprs.constant(0) } else { expr };
        open.shown_values.push(clue);
    }
    let problem = presolved(ground(&open, strategy.interrupt())?, strategy)?;
    let (answer, views) = problem.shown.split_at(model.shown_values.len());
    let site = |((grid, expr), view): ((_, Expr), &Linear)| Site {
        grid,
        view: view.clone(),
        is_total: !model.exprs[expr].partial,
    };
    let sites = cells().zip(views).map(site).collect();
    let flat = strategy.for_solvers(&problem.flat)?.into_owned();
    let solver = strategy.solver_for_series()?;
    let random = Rng::with_seed(seed);
    let mut generator =
        Generator { model: &open, enums, problem: &problem, answer, sites, flat, solver, strategy, random };
    generator.run(clues, is_symmetric)
}

/// The sets of sites that get their clues together: each alone, or with its image after a half turn.
fn groups(clues: &Clues, is_symmetric: bool) -> Vec<Vec<usize>> {
    let mut groups = Vec::new();
    let mut first = 0;
    for cells in clues.grids.iter().map(|grid| grid.cells.len()) {
        let image = |at: usize| if is_symmetric { cells - 1 - at } else { at };
        for at in (0..cells).filter(|&at| at <= image(at)) {
            groups.push([first + at].into_iter().chain((at < image(at)).then_some(first + image(at))).collect());
        }
        first += cells;
    }
    groups
}

impl Generator<'_> {
    fn ask(&mut self, assumptions: &[Lit], effort: Ticks) -> Result<Option<Vec<i64>>> {
        self.strategy.context.check_interrupt()?;
        let Some(solver) = &mut self.solver else { return self.strategy.completed(&self.flat, assumptions) };
        match solver.solve(&self.flat, assumptions, effort)? {
            Verdict::OutOfEffort if effort != UNLIMITED => Ok(None),
            verdict => verdict.model(),
        }
    }

    /// That the view has the value that it has in this solution.
    fn as_in(&self, view: &Linear, values: &[i64]) -> Lit {
        let value = view.value(values);
        view.among(&self.flat, [(value, value)])
    }

    /// From now on one of the literals is false, wherever the returned one holds.
    fn forbid(&mut self, lits: Vec<Lit>) -> Result<Lit> {
        let mut builder = Builder::new(std::mem::take(&mut self.flat), self.strategy.interrupt());
        builder.seal();
        let switch = Lit::equal(builder.variable(Domain::range(0, 1), Role::Hidden)?, 1);
        builder.seal();
        builder.post(!Formula::All(lits.into_iter().map(Formula::from).collect()), &[switch.negated()])?;
        self.flat = builder.flat;
        Ok(switch)
    }

    /// A solution under the assumptions, steered towards a random value for each group of sites.
    fn random_solution(&mut self, assumptions: &[Lit], mut groups: Vec<Vec<usize>>) -> Result<Option<Vec<i64>>> {
        let Some(any) = self.ask(assumptions, UNLIMITED)? else { return Ok(None) };
        let mut wanted = Vec::new();
        self.random.shuffle(&mut groups);
        for group in groups {
            let number = self.random.u128(..);
            for term in group.iter().flat_map(|&site| &self.sites[site].view.terms) {
                let domain = self.flat.domain(term.var);
                wanted.extend(domain.nth(number % domain.size()).map(|value| Lit::equal(term.var, value)));
            }
        }
        let effort = self.strategy.effort_to_steer();
        let values = steer(any, &wanted, 2, wanted.len(), &mut |lits| self.ask(&[assumptions, lits].concat(), effort))?;
        Verifier::new(self.model, self.problem).checked(&values)?;
        Ok(Some(values))
    }

    fn can_be_given(&self, site: usize, values: &[i64]) -> bool {
        let Site { grid, view, is_total } = &self.sites[site];
        *is_total && grid.sign(view.value(values) as i64, self.enums).is_some()
    }

    fn run(&mut self, clues: &Clues, is_symmetric: bool) -> Result<Generated> {
        let mut untried = Vec::new();
        for turn in 0..MOST_TRIES {
            // Where the rules are symmetric too, only a solution that is its own image can be the only one.
            let alike = groups(clues, is_symmetric && turn % 2 == 1);
            let Some(values) = self.random_solution(&untried, alike)? else {
                if !untried.is_empty() {
                    return Ok(Generated::NeverUnique);
                }
                Claim::NoSolution.review(self.model, self.strategy)?;
                return Ok(Generated::NoSolution);
            };
            let mut groups = groups(clues, is_symmetric);
            groups.retain(|group| group.iter().all(|&site| self.can_be_given(site, &values)));
            self.random.shuffle(&mut groups);
            let is_another = self.forbid(self.answer.iter().map(|view| self.as_in(view, &values)).collect())?;
            if self.is_unique(&groups, &values, &is_another)? {
                let minimised = self.minimise(&mut groups, &values, &is_another);
                let stop = minimised.and_then(|()| self.review(&groups, &values)).err();
                if let Some(stop) = stop.clone().filter(|stop| !stop.is_unknown()) {
                    return Err(stop);
                }
                return Ok(Generated::Clues { given: self.given(clues, &groups, &values), stop });
            }
            // Any solution with the same clues, and no others, has a twin too.
            untried.push(self.forbid(self.sites.iter().map(|site| self.as_in(&site.view, &values)).collect())?);
        }
        Err(Stop::Undecided(Undecided::NoUniquePuzzle { tries: MOST_TRIES }))
    }

    fn is_unique(&mut self, groups: &[Vec<usize>], values: &[i64], is_another: &Lit) -> Result<bool> {
        let clues = groups.iter().flatten().map(|&site| self.as_in(&self.sites[site].view, values));
        let assumptions: Vec<Lit> = clues.chain([is_another.clone()]).collect();
        let Some(other) = self.ask(&assumptions, UNLIMITED)? else { return Ok(true) };
        Verifier::new(self.model, self.problem).checked(&other).map(|_| false)
    }

    /// Whenever this stops, the groups still leave one solution.
    fn minimise(&mut self, groups: &mut Vec<Vec<usize>>, values: &[i64], is_another: &Lit) -> Result<()> {
        for at in (0..groups.len()).rev() {
            let clues = groups.iter().map(Vec::len).sum::<usize>();
            self.strategy.progress().doing(Activity::Clues(clues));
            if self.is_unique(&[&groups[..at], &groups[at + 1..]].concat(), values, is_another)? {
                groups.remove(at);
            }
        }
        Ok(())
    }

    /// Has a second method confirm that these groups leave one solution.
    fn review(&self, groups: &[Vec<usize>], values: &[i64]) -> Result<()> {
        let shown: Vec<i64> = self.answer.iter().map(|view| view.value(values) as i64).collect();
        let given = [vec![None; shown.len()], self.clue_of_each_site(groups, values)].concat();
        Claim::Unique { shown: &shown, scores: &[], given: &given }.review(self.model, self.strategy)
    }

    fn clue_of_each_site(&self, groups: &[Vec<usize>], values: &[i64]) -> Vec<Option<i64>> {
        let mut all = vec![None; self.sites.len()];
        for &site in groups.iter().flatten() {
            all[site] = Some(self.sites[site].view.value(values) as i64);
        }
        all
    }

    fn given(&self, clues: &Clues, groups: &[Vec<usize>], values: &[i64]) -> Vec<Vec<Option<i64>>> {
        let mut all = self.clue_of_each_site(groups, values).into_iter();
        clues.grids.iter().map(|grid| all.by_ref().take(grid.cells.len()).collect()).collect()
    }
}
