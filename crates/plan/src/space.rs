//! The states that have been met, and the steps out of any one of them. It keeps no edges.
//!
//! A [reduced](Space::reduced) space leaves out states and steps, but keeps a best plan. Counts never use one.

use crate::ground::{Grounded, ground};
use crate::moves::Moves;
use crate::packed::{Layout, Test};
use crate::setup::Setup;
use crate::stubborn::StubbornSets;
use crate::successors::Successors;
use crate::symmetry::Symmetry;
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

/// The orbits that have been met. Each has the number of its first state, which stands for it.
struct Orbits {
    symmetry: Symmetry,
    /// The canonical forms.
    forms: Interner,
    form: Vec<u64>,
}

impl Orbits {
    /// Leaves the state's canonical form in `form`.
    fn find(&mut self, layout: &Layout, key: &[u64]) -> Option<u32> {
        key.clone_into(&mut self.form);
        self.symmetry.canonicalise(layout, &mut self.form);
        self.forms.find(&self.form)
    }
}

/// Numbered from 0, in the order in which they were met.
struct States<'a> {
    packed: Interner,
    orbits: Option<Orbits>,
    is_goal: Vec<bool>,
    has_goal: bool,
    always: Test<'a>,
    goal: Test<'a>,
}

impl States<'_> {
    /// `None` if the state breaks a rule, which its parent does not.
    fn number(&mut self, layout: &Layout, key: &[u64], parent: Option<&[u64]>) -> Option<u32> {
        let known = match &mut self.orbits {
            Some(orbits) => orbits.find(layout, key),
            None => self.packed.find(key),
        };
        if known.is_some() || !self.always.holds(layout, key, parent) {
            return known;
        }
        if let Some(orbits) = &mut self.orbits {
            orbits.forms.intern(&orbits.form);
        }
        let is_goal = self.goal.holds(layout, key, None);
        self.is_goal.push(is_goal);
        self.has_goal |= is_goal;
        Some(self.packed.intern(key))
    }
}

/// The cost and label that an operator had when it was last applied.
type LastLabel = Option<(i64, u32)>;

enum Source<'a> {
    Operators(Box<Successors>, Vec<LastLabel>),
    /// Where operators would be too many, or a named solver must find the steps.
    Moves(Box<dyn Moves + 'a>),
}

impl Source<'_> {
    /// Visits each step with its cost and its next state. `among` are the operators to try, if not all are.
    fn each_step(
        &mut self,
        layout: &Layout,
        key: &[u64],
        among: Option<&[u32]>,
        visit: &mut impl FnMut(&mut LastLabel, &Step, i64, &[u64]) -> Result<()>,
    ) -> Result<()> {
        match self {
            Source::Operators(successors, last_labels) => {
                successors.from(layout, key, among, &mut |(number, step), cost, next| {
                    visit(&mut last_labels[number], step, cost, next)
                })
            }
            Source::Moves(moves) => {
                let mut cells = Vec::new();
                layout.unpack(key, &mut cells);
                moves.from(&cells, &mut |step, cost, next| visit(&mut None, step, cost, &layout.pack(next)))
            }
        }
    }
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
    stubborn: Option<StubbornSets<'a>>,
    key: Vec<u64>,
    expanded: u64,
}

impl<'a> Space<'a> {
    /// The start is state 0, unless it breaks a rule: then there are no states.
    pub fn new(plan: &'a Plan, setup: Setup<'a>) -> Self {
        Space::with(plan, setup, setup.successors.grounds_actions().then(|| ground(plan)).flatten(), None, None)
    }

    /// A space with one state of each orbit, and without needless orders of steps. `None` if it would be no smaller.
    pub fn reduced(&self) -> Option<Self> {
        let symmetry = Symmetry::new(self.plan, self.grounded(), &self.layout);
        let stubborn = self.grounded().and_then(|grounded| StubbornSets::new(self.plan, grounded));
        if let Some(symmetry) = &symmetry {
            let sizes: Vec<String> = symmetry.sizes().map(|size| size.to_string()).collect();
            self.setup.context.progress.note("parts that are alike", sizes.join(", "));
        }
        (symmetry.is_some() || stubborn.is_some())
            .then(|| Space::with(self.plan, self.setup, self.grounded().cloned(), symmetry, stubborn))
    }

    fn with(
        plan: &'a Plan,
        setup: Setup<'a>,
        grounded: Option<Grounded>,
        symmetry: Option<Symmetry>,
        stubborn: Option<StubbornSets<'a>>,
    ) -> Self {
        let layout = Layout::new(&plan.state.domains);
        let [always, goal] = [&plan.always, &plan.goal].map(|constraints| Test::new(&plan.exprs, constraints, &layout));
        let orbits =
            symmetry.map(|symmetry| Orbits { symmetry, forms: Interner::new(layout.words, 0), form: Vec::new() });
        let packed = Interner::new(layout.words, 0);
        let mut states = States { packed, orbits, is_goal: Vec::new(), has_goal: false, always, goal };
        states.number(&layout, &layout.pack(&plan.start), None);
        let source = match grounded {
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
            stubborn,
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

    /// The steps along some edges from the start.
    pub fn steps_along(&mut self, edges: &[Edge]) -> Result<Vec<Step>> {
        let Some(orbits) = &mut self.states.orbits else { return Ok(self.steps(edges.iter().map(|edge| edge.label))) };
        // An edge leaves the state that stands for its orbit, whereas the plan may be in another. That one has a step
        // of the same cost into the same orbit.
        let mut key = self.states.packed.state(0).to_vec();
        let mut steps = Vec::new();
        for edge in edges {
            let mut found = None;
            self.source.each_step(&self.layout, &key, None, &mut |_, step, cost, next| {
                if found.is_none()
                    && cost == self.labels[edge.label as usize].1
                    && orbits.find(&self.layout, next) == Some(edge.target)
                {
                    found = Some((step.clone(), next.to_vec()));
                }
                Ok(())
            })?;
            let (step, next) = found.ok_or_else(|| Stop::Internal("a symmetry lost a step".into()))?;
            steps.push(step);
            key = next;
        }
        Ok(steps)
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
        let forms = self.states.orbits.as_ref().map_or(0, |orbits| orbits.forms.bytes());
        let own = self.states.packed.bytes() + forms + 200 * self.labels.len();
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
        let among = self.stubborn.as_mut().and_then(|stubborn| stubborn.operators(layout, key));
        self.source.each_step(layout, key, among, &mut |last, step, cost, next| {
            let Some(target) = states.number(layout, next, Some(key)) else { return Ok(()) };
            let label = last.filter(|last| last.0 == cost).map_or_else(|| label_of(step, cost), |last| last.1);
            *last = Some((cost, label));
            add(Edge { target, label })
        })
    }
}
