//! New clues that leave exactly one solution, and of which none can be dropped.
//!
//! A random solution is picked, and all its clues are set. Each is then dropped in turn, unless that lets another
//! solution in. One solver answers every question, with the clues as its assumptions.
//!
//! For a difficulty, a clue also stays if the puzzle would be too hard without it. One that ends too easy is thrown away.

use crate::deletion;
use crate::engines::{Engines, Purpose};
use crate::oracle::Oracle;
use crate::steering::steer;
use crate::steps::{Position, grade_up_to};
use cmodel_encode::flat::{Formula, Linear, Lit};
use cmodel_encode::ground::Verifier;
use cmodel_encode::ground::{Problem, ground};
use cmodel_model::clues::{ClueGrid, Clues};
use cmodel_model::domain::Domain;
use cmodel_model::expr::Expr;
use cmodel_model::typed::{Enum, Model, Rule};
use cmodel_results::Difficulty;
use cmodel_work::progress::Activity;
use cmodel_work::{Result, Stop, Undecided, declined};
use fastrand::Rng;

/// So many solutions are tried, where all their clues still leave another or their puzzle has another grade.
pub(crate) const MOST_TRIES: usize = 300;

pub(crate) const HAS_OBJECTIVE: &str =
    "`generate` needs a model without an objective or wishes, since clues would change what is best";

#[derive(Clone, Copy)]
pub struct Request {
    pub seed: u64,
    pub is_symmetric: bool,
    pub difficulty: Option<Difficulty>,
}

impl Request {
    /// The grade that must not be passed, if there is one.
    pub(crate) fn hardest(self) -> Option<Difficulty> {
        self.difficulty.filter(|&wanted| wanted < Difficulty::Expert)
    }
}

/// Of the nearest grade so far and a new one, that which is nearer to the one that is wanted.
pub(crate) fn nearer(nearest: Option<Difficulty>, found: Difficulty, wanted: Difficulty) -> Option<Difficulty> {
    nearest.into_iter().chain([found]).min_by_key(|&own| (own as u8).abs_diff(wanted as u8))
}

/// The shown values that count as the same solution as these, themselves included.
pub type ClassOf<'a> = &'a dyn Fn(&[i64]) -> Vec<Vec<i64>>;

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
    request: Request,
    class_of: ClassOf<'a>,
    clues: &'a Clues,
    /// Without its clues, and with their cells among its shown values.
    model: &'a Model,
    enums: &'a [Enum],
    problem: &'a Problem,
    /// The shown values, without the clues' own.
    answer: &'a [Linear],
    sites: Vec<Site<'a>>,
    oracle: Oracle<'a>,
    engines: &'a dyn Engines,
    random: Rng,
}

pub fn generate(
    model: &Model,
    clues: &Clues,
    enums: &[Enum],
    request: Request,
    class_of: ClassOf,
    engines: &dyn Engines,
) -> Result<Generated> {
    if !model.ranking.is_empty() {
        return declined(HAS_OBJECTIVE);
    }
    let cells = || clues.grids.iter().flat_map(|grid| grid.cells.iter().map(move |&expr| (grid, expr)));
    let mut open = model.clone();
    open.constraints.drain(clues.constraints.clone());
    for (_, expr) in cells() {
        let clue = if model.exprs[expr].partial { open.exprs.constant(0) } else { expr };
        open.shown_values.push(clue);
    }
    let problem = engines.presolved(ground(&open, engines.context().interrupt())?)?;
    let (answer, views) = problem.shown.split_at(model.shown_values.len());
    let site = |((grid, expr), view): ((_, Expr), &Linear)| Site {
        grid,
        view: view.clone(),
        is_total: !model.exprs[expr].partial,
    };
    let sites = cells().zip(views).map(site).collect();
    let oracle = Oracle::new(&problem.flat, Purpose::Clues, engines)?;
    let random = Rng::with_seed(request.seed);
    let mut generator = Generator {
        request,
        class_of,
        clues,
        model: &open,
        enums,
        problem: &problem,
        answer,
        sites,
        oracle,
        engines,
        random,
    };
    generator.run()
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
    /// That the view has the value that it has in this solution.
    fn as_in(&self, view: &Linear, values: &[i64]) -> Lit {
        view.equal_to(self.oracle.flat(), view.value(values))
    }

    /// From now on one of the literals is false, wherever the returned one holds.
    fn forbid(&mut self, lits: Vec<Lit>) -> Result<Lit> {
        self.oracle.selector(!Formula::All(lits.into_iter().map(Formula::from).collect()))
    }

    /// From now on the shown values are not those of this solution's class, wherever the returned literal holds.
    fn forbid_class(&mut self, values: &[i64]) -> Result<Lit> {
        let flat = self.oracle.flat();
        let differs = |shown: Vec<i64>| {
            let is_same = |(view, value): (&Linear, i64)| view.equal_to(flat, value).into();
            !Formula::All(self.answer.iter().zip(shown).map(is_same).collect())
        };
        let all = Formula::All((self.class_of)(&self.shown(values)).into_iter().map(differs).collect());
        self.oracle.selector(all)
    }

    fn shown(&self, values: &[i64]) -> Vec<i64> {
        self.answer.iter().map(|view| view.value(values) as i64).collect()
    }

    /// A solution under the assumptions, steered towards a random value for each group of sites.
    fn random_solution(&mut self, assumptions: &[Lit], mut groups: Vec<Vec<usize>>) -> Result<Option<Vec<i64>>> {
        let Some(any) = self.oracle.solve(assumptions)? else { return Ok(None) };
        let mut wanted = Vec::new();
        self.random.shuffle(&mut groups);
        for group in groups {
            let number = self.random.u128(..);
            for term in group.iter().flat_map(|&site| &self.sites[site].view.terms) {
                let domain = self.oracle.flat().domain(term.var);
                wanted.extend(domain.nth(number % domain.size()).map(|value| Lit::equal(term.var, value)));
            }
        }
        let effort = self.engines.steering_effort();
        let values = steer(any, &wanted, 2, wanted.len(), &mut |lits| {
            self.oracle.try_for_solution(&[assumptions, lits].concat(), effort)
        })?;
        Verifier::new(self.model, self.problem).checked(&values)?;
        Ok(Some(values))
    }

    fn can_be_given(&self, site: usize, values: &[i64]) -> bool {
        let Site { grid, view, is_total } = &self.sites[site];
        *is_total && grid.sign(view.value(values) as i64, self.enums).is_some()
    }

    fn run(&mut self) -> Result<Generated> {
        let clues = self.clues;
        let is_symmetric = self.request.is_symmetric;
        let mut nearest = None;
        let mut untried = Vec::new();
        for turn in 0..MOST_TRIES {
            // Where the rules are symmetric too, only a solution that is its own image can be the only one.
            let alike = groups(clues, is_symmetric && turn % 2 == 1);
            let Some(values) = self.random_solution(&untried, alike)? else {
                if nearest.is_some() {
                    break;
                } else if !untried.is_empty() {
                    return Ok(Generated::NeverUnique);
                }
                self.engines.review_no_solution(self.model)?;
                return Ok(Generated::NoSolution);
            };
            let mut groups = groups(clues, is_symmetric);
            groups.retain(|group| group.iter().all(|&site| self.can_be_given(site, &values)));
            self.random.shuffle(&mut groups);
            groups.reverse();
            let is_another = self.forbid_class(&values)?;
            if self.is_unique(&groups, &values, &is_another)? {
                let minimised = self.minimise(&mut groups, &values, &is_another);
                if let Some(wanted) = self.request.difficulty {
                    // A puzzle of another grade is no answer, so a stop leaves nothing to give.
                    minimised.clone()?;
                    let found = self.difficulty(&groups, &values, Difficulty::Hard)?.unwrap_or(Difficulty::Expert);
                    if found != wanted {
                        nearest = nearer(nearest, found, wanted);
                        continue;
                    }
                }
                let stop = minimised.and_then(|()| self.review(&groups, &values)).err();
                if let Some(stop) = stop.clone().filter(|stop| !stop.is_unknown()) {
                    return Err(stop);
                }
                return Ok(Generated::Clues { given: self.given(clues, &groups, &values), stop });
            }
            // Any solution with the same clues, and no others, has a twin too.
            untried.push(self.forbid(self.sites.iter().map(|site| self.as_in(&site.view, &values)).collect())?);
        }
        Err(Stop::Undecided(match nearest {
            Some(nearest) => Undecided::NoPuzzleOfGrade { tries: MOST_TRIES, nearest: nearest.name() },
            None => Undecided::NoUniquePuzzle { tries: MOST_TRIES },
        }))
    }

    /// That of the puzzle with these clues, unless it is harder than `most`.
    fn difficulty(&self, groups: &[Vec<usize>], values: &[i64], most: Difficulty) -> Result<Option<Difficulty>> {
        let mut solution = Verifier::new(self.model, self.problem).checked(values)?;
        let mut model = self.model.clone();
        model.shown_values.truncate(self.answer.len());
        solution.shown.truncate(self.answer.len());
        let rule = Rule::implied("clue", "a clue", self.clues.template.file);
        let cells = self.clues.grids.iter().flat_map(|grid| &grid.cells).zip(self.clue_of_each_site(groups, values));
        let stated =
            Vec::from_iter(cells.filter_map(|(&cell, clue)| model.statement(cell, Domain::single(clue?), &rule)));
        // They go where the file has them, since the order of the rules breaks ties between steps.
        let first = self.clues.constraints.start;
        let clues = first..first + stated.len();
        model.constraints.splice(first..first, stated);
        let position = Position { model: &model, clues, entries: &[], solution: &solution };
        Ok(grade_up_to(&position, most, self.engines.context().interrupt())?.map(|grade| grade.difficulty))
    }

    fn is_unique(&mut self, groups: &[Vec<usize>], values: &[i64], is_another: &Lit) -> Result<bool> {
        let clues = groups.iter().flatten().map(|&site| self.as_in(&self.sites[site].view, values));
        let assumptions: Vec<Lit> = clues.chain([is_another.clone()]).collect();
        let Some(other) = self.oracle.solve(&assumptions)? else { return Ok(true) };
        Verifier::new(self.model, self.problem).checked(&other).map(|_| false)
    }

    /// Whenever this stops, the groups still leave one solution.
    fn minimise(&mut self, groups: &mut Vec<Vec<usize>>, values: &[i64], is_another: &Lit) -> Result<()> {
        let most = self.request.hardest();
        loop {
            let before = groups.len();
            deletion::minimise(groups, |others| {
                let is_too_hard = |this: &Self| -> Result<bool> {
                    most.map_or(Ok(false), |most| Ok(this.difficulty(others, values, most)?.is_none()))
                };
                if !self.is_unique(others, values, is_another)? || is_too_hard(self)? {
                    return Ok(None);
                }
                self.engines.context().progress.doing(Activity::Clues(others.iter().map(Vec::len).sum()));
                Ok(Some(others.to_vec()))
            })?;
            // Fewer clues can make an easier walk, so a clue that was needed for the grade may no longer be.
            if most.is_none() || groups.len() == before {
                return Ok(());
            }
        }
    }

    /// Has a second method confirm that these groups leave one solution.
    fn review(&self, groups: &[Vec<usize>], values: &[i64]) -> Result<()> {
        let shown = self.shown(values);
        if (self.class_of)(&shown).len() > 1 {
            // The others of its class may have the same clues, which a second method would take for a fault.
            return Ok(());
        }
        let given = [vec![None; shown.len()], self.clue_of_each_site(groups, values)].concat();
        self.engines.review_unique(self.model, &shown, &[], &given)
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
