//! The states that have been met, and the steps out of any one of them. It keeps no edges.

use crate::ground::{Grounded, ground};
use crate::moves::Moves;
use crate::packed::{Layout, Test};
use crate::setup::Setup;
use crate::successors::Successors;
use cmodel_model::typed::{Plan, Step};
use cmodel_work::progress::Activity;
use cmodel_work::progress::Proved;
use cmodel_work::states::Interner;
use cmodel_work::{Reasoner, Result, Stop, Ticks};
use rustc_hash::FxHashMap;

/// The least that expanding a state takes.
pub const TICKS_PER_STATE: Ticks = 200;

#[derive(Clone, Copy)]
pub struct Edge {
    pub target: u32,
    /// An index into [`Space::labels`].
    pub label: u32,
}

/// Numbered from 0, in the order in which they were met.
struct States<'a> {
    packed: Interner,
    is_goal: Vec<bool>,
    has_goal: bool,
    always: Test<'a>,
    goal: Test<'a>,
}

impl States<'_> {
    /// `None` if the state breaks a rule.
    fn number(&mut self, layout: &Layout, key: &[u64]) -> Option<u32> {
        if let Some(known) = self.packed.find(key) {
            return Some(known);
        }
        if !self.always.holds(layout, key) {
            return None;
        }
        let is_goal = self.goal.holds(layout, key);
        self.is_goal.push(is_goal);
        self.has_goal |= is_goal;
        Some(self.packed.intern(key))
    }
}

enum Source<'a> {
    /// With the cost and label that each operator had when it was last applied.
    Operators(Box<Successors>, Vec<Option<(i64, u32)>>),
    /// Where operators would be too many, or a named solver must find the steps.
    Moves(Box<dyn Moves + 'a>),
}

pub struct Space<'a> {
    pub plan: &'a Plan,
    pub setup: Setup<'a>,
    /// Steps, each with its cost.
    pub labels: Vec<(Step, i64)>,
    label_numbers: FxHashMap<(Step, i64), u32>,
    layout: Layout,
    states: States<'a>,
    source: Source<'a>,
    key: Vec<u64>,
    expanded: u64,
}

impl<'a> Space<'a> {
    /// The start is state 0, unless it breaks a rule: then there are no states.
    pub fn new(plan: &'a Plan, setup: Setup<'a>) -> Self {
        let layout = Layout::new(&plan.state.domains);
        let [always, goal] = [&plan.always, &plan.goal].map(|constraints| Test::new(&plan.exprs, constraints, &layout));
        let mut states =
            States { packed: Interner::new(layout.words, 0), is_goal: Vec::new(), has_goal: false, always, goal };
        states.number(&layout, &layout.pack(&plan.start));
        let source = match setup.successors.grounds_actions().then(|| ground(plan)).flatten() {
            None => Source::Moves(setup.successors.moves(plan)),
            Some(grounded) => {
                setup.context.progress.note("operators", grounded.operators.len());
                let last_labels = vec![None; grounded.operators.len()];
                Source::Operators(Successors::new(plan, grounded, &layout).into(), last_labels)
            }
        };
        Space {
            plan,
            setup,
            labels: Vec::new(),
            label_numbers: FxHashMap::default(),
            layout,
            states,
            source,
            key: Vec::new(),
            expanded: 0,
        }
    }

    pub fn grounded(&self) -> Option<&Grounded> {
        if let Source::Operators(successors, _) = &self.source { Some(&successors.grounded) } else { None }
    }

    pub fn size(&self) -> usize {
        self.states.is_goal.len()
    }

    pub fn is_goal(&self, state: u32) -> bool {
        self.states.is_goal[state as usize]
    }

    pub fn has_goal(&self) -> bool {
        self.states.has_goal
    }

    pub fn unpack(&self, state: u32, cells: &mut Vec<i64>) {
        self.layout.unpack(self.states.packed.state(state), cells);
    }

    pub fn cost(&self, label: u32) -> i64 {
        self.labels[label as usize].1
    }

    pub fn steps(&self, labels: impl IntoIterator<Item = u32>) -> Vec<Step> {
        labels.into_iter().map(|label| self.labels[label as usize].0.clone()).collect()
    }

    pub fn note_progress(&self, none_within: Option<usize>) {
        let progress = &self.setup.context.progress;
        progress.note("states", self.size());
        progress.note("states expanded", self.expanded);
        progress.doing(Activity::States(self.size()));
        if let Some(steps) = none_within {
            progress.proved(Proved::NoPlanWithin { steps });
        }
    }

    /// Checks that so many more bytes fit beside the states.
    pub fn fit(&self, bytes: usize) -> Result<()> {
        let own = self.states.packed.bytes() + 200 * self.labels.len();
        if own.saturating_add(bytes) > self.setup.context.resources.memory {
            Err(Stop::OutOfMemory)
        } else if self.size() > 1 << 31 {
            Err(Stop::Exhausted("the search is past 2^31 states, whatever its memory"))
        } else {
            self.setup.context.check_interrupt()
        }
    }

    /// Appends the steps out of a state, in their order. A plan ends in the first goal that it meets, so that has none.
    pub fn expand(&mut self, state: u32, edges: &mut Vec<Edge>) -> Result<()> {
        if self.is_goal(state) {
            return Ok(());
        }
        self.expanded += 1;
        let context = self.setup.context;
        context.ledger.charge(Reasoner::Search.name(), TICKS_PER_STATE);
        context.resources.allowance.spend(TICKS_PER_STATE)?;
        self.states.packed.state(state).clone_into(&mut self.key);
        let Space { labels, label_numbers, layout, states, key, .. } = self;
        let mut label_of = |step: &Step, cost: i64| {
            *label_numbers.entry((step.clone(), cost)).or_insert_with_key(|label| {
                labels.push(label.clone());
                labels.len() as u32 - 1
            })
        };
        let most_edges = edges.len() + self.setup.context.resources.memory / 256;
        let mut add = |edge: Edge| {
            edges.try_reserve(1).map_err(|_| Stop::NO_MEMORY)?;
            edges.push(edge);
            if edges.len() > most_edges { Err(Stop::OutOfMemory) } else { Ok(()) }
        };
        match &mut self.source {
            Source::Operators(successors, last_labels) => {
                successors.from(layout, key, &mut |(number, step), cost, next| {
                    let Some(target) = states.number(layout, next) else { return Ok(()) };
                    let last = &mut last_labels[number];
                    let label = last.filter(|last| last.0 == cost).map_or_else(|| label_of(step, cost), |last| last.1);
                    *last = Some((cost, label));
                    add(Edge { target, label })
                })
            }
            Source::Moves(moves) => {
                let mut cells = Vec::new();
                layout.unpack(key, &mut cells);
                moves.from(&cells, &mut |step, cost, next| match states.number(layout, &layout.pack(next)) {
                    Some(target) => add(Edge { target, label: label_of(step, cost) }),
                    None => Ok(()),
                })
            }
        }
    }
}
