//! The methods that share the effort. Each keeps its state from turn to turn, and says what share it deserves.

use super::super::Strategy;
use super::super::knobs::KNOBS;
use super::super::portfolio::{LEARNING, Portfolio, starting_cost};
use super::Aim;
use super::lns::LargeNeighbourhoods;
use super::standing::{Standing, Turn, effort_to_tighten, room};
use crate::search::cores::CoreGuided;
use crate::search::descent::Descent;
use cmodel_encode::flat::globals::{TAKES_CUTS, decompose};
use cmodel_encode::flat::{Flat, Linear};
use cmodel_encode::presolve::tighten;
use cmodel_solve::Engine;
use cmodel_work::{Reasoner, Result, Ticks};

pub trait Lane {
    /// It may overrun its credit, or save it for a step that can't be split.
    fn turn(&mut self, standing: &Standing, credit: Ticks) -> Result<Turn>;
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Method {
    /// A descent by lazy clause generation.
    Lazy,
    /// Branch and cut on the linear relaxation.
    #[cfg(not(target_family = "wasm"))]
    Linear,
    /// Large neighbourhoods. There are several such lanes, for the sake of threads.
    Neighbourhoods(u32),
    /// A descent by propagation and by clause learning on the whole encoding.
    Eager,
    Cores,
}

impl Method {
    /// Those of this build that suit the cost. Where two end the search in one round, the first wins.
    pub fn all(cost: &Linear) -> Vec<Method> {
        let has_huub = cfg!(feature = "huub");
        let mut methods = Vec::from_iter(has_huub.then_some(Method::Lazy));
        #[cfg(not(target_family = "wasm"))]
        methods.push(Method::Linear);
        methods.push(Method::Eager);
        methods.extend((0..KNOBS.neighbourhood_lanes).map(Method::Neighbourhoods).filter(|_| !cost.terms.is_empty()));
        methods.extend((has_huub && cost.terms.len() > 1).then_some(Method::Cores));
        methods
    }

    pub fn name(self) -> &'static str {
        match self {
            Method::Lazy => "huub",
            #[cfg(not(target_family = "wasm"))]
            Method::Linear => "linear relaxation",
            Method::Neighbourhoods(_) => "large neighbourhoods",
            Method::Eager => "eager encoding",
            Method::Cores => "cores",
        }
    }

    /// What does most of its work.
    pub fn reasoner(self) -> Reasoner {
        match self {
            #[cfg(not(target_family = "wasm"))]
            Method::Linear => Reasoner::Relaxation,
            Method::Lazy | Method::Cores | Method::Neighbourhoods(_) if cfg!(feature = "huub") => Reasoner::Huub,
            _ => LEARNING.reasoner(),
        }
    }

    pub fn start<'a>(self, aim: Aim<'a>, strategy: &Strategy) -> Box<dyn Lane + 'a> {
        let strategy = strategy.aside();
        match self {
            Method::Lazy | Method::Eager => Box::new(Descending {
                is_lazy: self == Method::Lazy,
                cost: aim.cost,
                strategy,
                descent: None,
                own_ceiling: None,
            }),
            #[cfg(not(target_family = "wasm"))]
            Method::Linear => Box::new(super::linear::Branching::new(aim.cost, strategy.context)),
            Method::Neighbourhoods(number) => Box::new(LargeNeighbourhoods::new(number, aim, strategy)),
            Method::Cores => Box::new(Rising { cost: aim.cost, strategy, cores: None, idle_turns: 0 }),
        }
    }
}

/// Whether a method that was started with so much room had better start afresh.
fn has_shrunk(flat: &Flat, room_at_start: u128) -> bool {
    100 * room(flat) < KNOBS.percent_left_for_restart * room_at_start
}

struct Descending<'a> {
    is_lazy: bool,
    cost: &'a Linear,
    strategy: Strategy,
    /// With the room in its model.
    descent: Option<(Descent, u128)>,
    /// The ceiling below the last solution that it knows.
    own_ceiling: Option<i128>,
}

impl Descending<'_> {
    /// A long sum with many values makes a poor encoding, and each bound on it needs another.
    fn weight(&self, standing: &Standing, is_main: bool) -> Ticks {
        let (least, most) = self.cost.bounds(&standing.flat);
        match () {
            _ if is_main => KNOBS.main_weight,
            _ if self.cost.terms.len() > 1
                && most - least > KNOBS.widest_for_sums as i128
                && standing.best.is_some() =>
            {
                KNOBS.least_weight
            }
            _ => KNOBS.eager_weight,
        }
    }

    fn start(&self, flat: &Flat) -> Result<Descent> {
        let mut flat = flat.clone();
        let Strategy { encodings, context, .. } = &self.strategy;
        let solver = if self.is_lazy {
            Engine::Huub.start(*encodings, context)?
        } else {
            decompose(&mut flat, TAKES_CUTS, context.interrupt())?;
            tighten(&mut flat, context.interrupt())?;
            Box::new(Portfolio::new(*encodings, context).without_reserves())
        };
        Descent::new(flat, self.cost, solver, KNOBS.bold_bound, context.interrupt())
    }
}

impl Lane for Descending<'_> {
    fn turn(&mut self, standing: &Standing, credit: Ticks) -> Result<Turn> {
        let is_main = self.is_lazy || !cfg!(feature = "huub");
        let mut turn = Turn::idle(self.weight(standing, is_main));
        let (mut descent, room_at_start) = match self.descent.take() {
            Some(kept) if !has_shrunk(&standing.flat, kept.1) => kept,
            _ => {
                turn.spent = if is_main { 0 } else { starting_cost(&standing.flat) };
                if turn.spent > credit {
                    return Ok(Turn::idle(turn.weight));
                }
                self.own_ceiling = None;
                (self.start(&standing.flat)?, room(&standing.flat))
            }
        };
        if let Some(best) = standing.best.as_ref().filter(|_| self.own_ceiling != Some(standing.gap.ceiling)) {
            descent.search_near(best);
        }
        let mut gap = standing.gap;
        let before = descent.solver.spent;
        let ended = descent.run(&mut gap, credit, &mut |values| {
            turn.found = Some(values[..standing.flat.vars.len()].to_vec());
            Ok(())
        });
        self.own_ceiling = Some(turn.found.as_ref().map_or(standing.gap.ceiling, |values| self.cost.value(values) - 1));
        turn.floor = gap.floor;
        turn.spent = turn.spent + descent.solver.spent - before;
        turn.provers = if self.is_lazy { vec![Reasoner::Huub] } else { self.strategy.context.ledger.provers() };
        self.descent = Some((descent, room_at_start));
        turn.unless_empty(ended)
    }
}

impl Turn {
    /// A turn that was broken off still hands in its solution. What broke it off will come up again.
    pub fn unless_empty(self, ended: Result<()>) -> Result<Turn> {
        if self.found.is_some() { Ok(self) } else { ended.map(|()| self) }
    }
}

struct Rising<'a> {
    cost: &'a Linear,
    strategy: Strategy,
    cores: Option<CoreGuided>,
    /// How many turns have passed since it raised the common floor.
    idle_turns: u32,
}

impl Lane for Rising<'_> {
    fn turn(&mut self, standing: &Standing, credit: Ticks) -> Result<Turn> {
        let mut turn = Turn::idle(KNOBS.least_weight);
        let Strategy { encodings, context, .. } = &self.strategy;
        let cores = match &mut self.cores {
            Some(cores) => cores,
            None if credit < 2 * effort_to_tighten(&standing.flat) => return Ok(Turn::idle(KNOBS.eager_weight)),
            none => {
                let solver = Engine::Huub.start(*encodings, context)?;
                none.insert(CoreGuided::new(Flat::clone(&standing.flat), self.cost, solver, context.interrupt())?)
            }
        };
        let before = cores.solver.spent;
        let mut ceiling = standing.gap.ceiling;
        let ended = cores.run(ceiling, credit, &mut |values| {
            if self.cost.value(values) <= ceiling {
                ceiling = self.cost.value(values) - 1;
                turn.found = Some(values[..standing.flat.vars.len()].to_vec());
            }
            Ok(())
        });
        self.idle_turns = if cores.floor > standing.gap.floor { 0 } else { self.idle_turns + 1 };
        if self.idle_turns < KNOBS.patience {
            turn.weight = if cores.floor >= standing.gap.floor { KNOBS.main_weight } else { KNOBS.eager_weight };
        }
        turn.provers = vec![Reasoner::Huub];
        turn.floor = cores.floor;
        turn.spent = cores.solver.spent - before;
        turn.unless_empty(ended)
    }
}
