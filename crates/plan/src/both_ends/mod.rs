//! The shortest plan, by breadth-first searches from the start and from the goals, which meet halfway.
//!
//! It is for flips and turns, where a step moves so much that no bound is of use. One side finishes a layer before
//! the other goes on, so the first state that both have met lies on a shortest plan.

mod goals;
mod turns;

use crate::a_star::Outcome;
use crate::ground::Grounded;
use crate::packed::{Layout, Test};
use crate::space::Space;
use cmodel_model::memo::Memo;
use cmodel_model::typed::{Plan, Step};
use cmodel_work::progress::Proved;
use cmodel_work::states::Interner;
use cmodel_work::{Context, Reasoner, Result, Stop, Ticks};
use turns::Turn;

const TICKS_PER_STEP: Ticks = 40;

/// The search from one end.
struct Side {
    /// For each operator.
    turns: Vec<Turn>,
    states: Interner,
    /// For each state: the one that it was reached from, and the operator between them.
    parents: Vec<Option<(u32, u32)>>,
    /// The states of the layer that is being expanded, or is next to be.
    layer: std::ops::Range<usize>,
    /// How many layers have been expanded.
    depth: usize,
}

impl Side {
    fn new(turns: Vec<Turn>, layout: &Layout, roots: &[Vec<u64>]) -> Side {
        let mut states = Interner::new(layout.words, 0);
        for root in roots {
            states.intern(root);
        }
        Side { turns, parents: vec![None; states.size()], layer: 0..states.size(), depth: 0, states }
    }

    /// The operators from a state back to this side's end.
    fn way_back(&self, state: u32) -> Vec<u32> {
        let links = std::iter::successors(self.parents[state as usize], |link| self.parents[link.0 as usize]);
        links.map(|link| link.1).collect()
    }

    fn bytes(&self) -> usize {
        self.states.bytes() + size_of_val(&self.parents[..])
    }
}

const FORWARD: usize = 0;
const BACKWARD: usize = 1;

pub struct BothEnds<'a> {
    grounded: Grounded,
    layout: Layout,
    always: Test<'a>,
    memo: Memo,
    cells: Vec<i64>,
    sides: [Side; 2],
    /// The side whose layer is being expanded.
    active: usize,
    most_steps: usize,
    context: &'a Context,
}

impl<'a> BothEnds<'a> {
    /// `None` unless all steps cost the same and can be undone, and the goal has few states.
    pub fn new(space: &Space<'a>, most_steps: Option<usize>) -> Option<Self> {
        let plan: &'a Plan = space.plan;
        let grounded = space.grounded().filter(|_| !plan.has_costs && space.size() > 0)?;
        let turns = turns::turns(grounded, &plan.state.domains)?;
        let layout = Layout::new(&plan.state.domains);
        let mut always = Test::new(&plan.exprs, &plan.always, &layout);
        let mut goals: Vec<Vec<u64>> = goals::goals(plan, &turns)?.iter().map(|goal| layout.pack(goal)).collect();
        goals.retain(|goal| always.holds(&layout, goal, None));
        let backward = Side::new(turns.iter().map(Turn::inverse).collect(), &layout, &goals);
        Some(BothEnds {
            sides: [Side::new(turns, &layout, &[layout.pack(&plan.start)]), backward],
            memo: Memo::new(&grounded.exprs),
            grounded: grounded.clone(),
            layout,
            always,
            cells: Vec::new(),
            active: FORWARD,
            most_steps: most_steps.unwrap_or(usize::MAX),
            context: space.setup.context,
        })
    }

    pub fn resume(&mut self, effort: Ticks) -> Result<Outcome> {
        if self.sides[BACKWARD].states.find(self.sides[FORWARD].states.state(0)).is_some() {
            return Ok(Outcome::Plan(Vec::new()));
        }
        let ticks_per_state = TICKS_PER_STEP * (1 + self.grounded.operators.len() as Ticks);
        for _ in 0..=effort / ticks_per_state {
            let depth = self.sides[FORWARD].depth + self.sides[BACKWARD].depth;
            if depth == self.most_steps || self.sides.iter().any(|side| side.layer.is_empty()) {
                return Ok(Outcome::NoPlan);
            }
            self.pay(ticks_per_state)?;
            if let Some(steps) = self.expand_next() {
                return Ok(Outcome::Plan(steps));
            }
            let side = &mut self.sides[self.active];
            if side.layer.is_empty() {
                side.layer.end = side.states.size();
                side.depth += 1;
                self.context.progress.proved(Proved::NoPlanWithin { steps: depth + 1 });
                self.active = usize::from(self.sides[BACKWARD].layer.len() < self.sides[FORWARD].layer.len());
            }
        }
        Ok(Outcome::Paused)
    }

    fn pay(&self, ticks: Ticks) -> Result<()> {
        self.context.ledger.charge(Reasoner::Search.name(), ticks);
        self.context.resources.allowance.spend(ticks)?;
        // A* goes on beside this search, and needs memory too.
        if self.sides.iter().map(Side::bytes).sum::<usize>() > self.context.resources.memory / 2 {
            return Err(Stop::OutOfMemory);
        }
        self.context.check_interrupt()
    }

    /// Expands one state of the active side. Gives the plan, if that meets the other.
    fn expand_next(&mut self) -> Option<Vec<Step>> {
        let state = self.sides[self.active].layer.next()? as u32;
        let key = self.sides[self.active].states.state(state).to_vec();
        let mut next = Vec::new();
        for operator in 0..self.grounded.operators.len() {
            let side = &self.sides[self.active];
            if side.turns[operator].apply(&self.layout, &key, &mut next).is_none()
                || side.states.find(&next).is_some()
                || !self.applies(operator, if self.active == FORWARD { &key } else { &next })
                || !self.always.holds(&self.layout, &next, Some(&key))
            {
                continue;
            }
            let side = &mut self.sides[self.active];
            side.states.intern(&next);
            side.parents.push(Some((state, operator as u32)));
            if self.sides[1 - self.active].states.find(&next).is_some() {
                return self.steps_through(&next);
            }
        }
        None
    }

    fn applies(&mut self, operator: usize, key: &[u64]) -> bool {
        let conditions = &self.grounded.operators[operator].condition.rest;
        if !conditions.is_empty() {
            self.layout.unpack(key, &mut self.cells);
            self.memo.forget();
        }
        conditions.iter().all(|&condition| self.memo.holds(&self.grounded.exprs, condition, &self.cells))
    }

    fn steps_through(&self, middle: &[u64]) -> Option<Vec<Step>> {
        let [before, after] = self.sides.each_ref().map(|side| Some(side.way_back(side.states.find(middle)?)));
        let operators = before?.into_iter().rev().chain(after?);
        Some(operators.map(|operator| self.grounded.operators[operator as usize].step.clone()).collect())
    }
}
