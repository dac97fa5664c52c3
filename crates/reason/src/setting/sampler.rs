//! Random solutions of a setter, afresh or near an earlier one. None comes twice.

use super::places::{Place, places};
use crate::engines::{Engines, Purpose};
use crate::oracle::Oracle;
use crate::steering::steer;
use cmodel_encode::flat::{Linear, Lit};
use cmodel_encode::ground::{Problem, Verifier};
use cmodel_model::expr::Expr;
use cmodel_model::memo::Memo;
use cmodel_model::setter::{Drawing, SetParam, Setter};
use cmodel_model::typed::Model;
use cmodel_work::{Result, declined};
use fastrand::Rng;

pub struct Sample {
    /// The values of the setter's variables.
    cells: Vec<i64>,
    /// With every clue.
    pub drawing: Drawing,
    /// With every clue dropped that can be.
    pub plainest: Drawing,
}

/// The square in which a new sample may differ from an old one.
pub struct Window<'a> {
    pub sample: &'a Sample,
    pub centre: Place,
    pub radius: usize,
}

impl Window<'_> {
    /// A variable that is no cell of a matrix is always inside.
    fn contains(&self, place: Option<Place>) -> bool {
        place.is_none_or(|place| (0..2).all(|axis| place[axis].abs_diff(self.centre[axis]) <= self.radius))
    }
}

pub struct Sampler<'a> {
    setter: &'a Setter,
    model: &'a Model,
    problem: &'a Problem,
    /// For each variable.
    places: Vec<Option<Place>>,
    oracle: Oracle<'a>,
    engines: &'a dyn Engines,
    random: Rng,
}

impl<'a> Sampler<'a> {
    pub fn new(
        setter: &'a Setter,
        model: &'a Model,
        problem: &'a Problem,
        seed: u64,
        engines: &'a dyn Engines,
    ) -> Result<Self> {
        let oracle = Oracle::new(&problem.flat, Purpose::Clues, engines)?;
        let places = places(&model.variables.items);
        Ok(Sampler { setter, model, problem, places, oracle, engines, random: Rng::with_seed(seed) })
    }

    pub fn pick(&mut self, places: &[Option<Place>]) -> Option<Place> {
        // The same seed must give the same puzzle where `usize` is narrower.
        places.get(self.random.u32(..places.len().max(1) as u32) as usize).copied().flatten()
    }

    pub fn any_place(&mut self) -> Place {
        self.pick(&self.places.clone()).unwrap_or_default()
    }

    /// `None` if there is no other solution; or within a window, if none is found soon.
    pub fn draw(&mut self, window: Option<Window>) -> Result<Option<Sample>> {
        let is_free = |cell: usize| window.as_ref().is_none_or(|window| window.contains(self.places[cell]));
        let is_free = Vec::from_iter((0..self.places.len()).map(is_free));
        let effort = self.engines.steering_effort();
        let mut kept = Vec::new();
        let any = match window {
            Some(Window { sample, .. }) => {
                let cells = self.problem.cells.iter().zip(&sample.cells).zip(&is_free);
                kept.extend(cells.filter(|(_, is_free)| !**is_free).map(|((view, &value), _)| self.has(view, value)));
                self.oracle.try_for_solution(&kept, effort)?
            }
            None => self.oracle.solve(&[])?,
        };
        let Some(any) = any else { return Ok(None) };
        let wanted = self.random_values(&is_free);
        let values = steer(any, &wanted, 2, wanted.len(), &mut |lits| {
            self.oracle.try_for_solution(&[&kept, lits].concat(), effort)
        })?;
        let cells = Verifier::new(self.model, self.problem).checked(&values)?.cells;
        let another = self.problem.cells.iter().zip(&cells).map(|(view, &value)| self.has(view, value).negated());
        self.oracle.require(another.collect());
        let drawing = self.drawing(&cells, |param| &param.cells)?;
        let plainest =
            self.drawing(&cells, |param| if param.plainer.is_empty() { &param.cells } else { &param.plainer })?;
        Ok(Some(Sample { cells, drawing, plainest }))
    }

    fn has(&self, view: &Linear, value: i64) -> Lit {
        view.equal_to(self.oracle.flat(), value)
    }

    /// A value for each free cell. Those of an earlier variable come first, so that the later ones give way to them.
    fn random_values(&mut self, is_free: &[bool]) -> Vec<Lit> {
        let mut wanted = Vec::new();
        let mut first = 0;
        for size in self.model.variables.items.iter().map(|item| item.layout.size()) {
            let mut cells = Vec::from_iter((first..first + size).filter(|&cell| is_free[cell]));
            self.random.shuffle(&mut cells);
            for cell in cells {
                let domain = &self.model.variables.domains[cell];
                let value = domain.nth(self.random.u128(..domain.size()));
                wanted.extend(value.map(|value| self.has(&self.problem.cells[cell], value)));
            }
            first += size;
        }
        wanted
    }

    fn drawing(&self, cells: &[i64], exprs: impl Fn(&SetParam) -> &Vec<Expr>) -> Result<Drawing> {
        let mut memo = Memo::new(&self.model.exprs);
        let mut values =
            |param| exprs(param).iter().map(|&expr| memo.value(&self.model.exprs, expr, cells)).collect::<Option<_>>();
        match self.setter.params.iter().map(&mut values).collect() {
            Some(drawing) => Ok(drawing),
            None => declined("a value under `sets` is undefined for one of the setter's solutions"),
        }
    }
}
