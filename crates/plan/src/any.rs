//! Any plan, by three searches that take turns, since each is lost where another goes straight to the goal.

use crate::space::{Edge, Space, TICKS_PER_STATE};
use crate::trail::{BATCH, Estimator, Parents};
use cmodel_model::typed::Step;
use cmodel_work::progress::Proved;
use cmodel_work::scheduler::{self, Rounds, Terms, Turn};
use cmodel_work::{Result, Stop, Ticks, UNLIMITED};
use rustc_hash::FxHashSet;
use std::cmp::Reverse;
use std::collections::BinaryHeap;

/// How many states a search expands in one turn.
const STATES_PER_TURN: Ticks = 16;

trait Search {
    /// The next state to expand. `None` once it has seen every state from which a goal might be reached.
    fn next(&mut self) -> Option<u32>;

    /// Takes the successors of that state, and a bound on the way from any state to the goal.
    fn take(&mut self, successors: &[u32], bound: &mut dyn FnMut(u32) -> Option<u64>);
}

/// Marks a state, and says whether it is new.
fn is_new(is_seen: &mut Vec<bool>, state: u32) -> bool {
    is_seen.resize(is_seen.len().max(state as usize + 1), false);
    !std::mem::replace(&mut is_seen[state as usize], true)
}

/// Goes on from the state that seems nearest to the goal.
struct Greedy {
    open: BinaryHeap<Reverse<(u64, u32)>>,
    is_seen: Vec<bool>,
}

impl Search for Greedy {
    fn next(&mut self) -> Option<u32> {
        self.open.pop().map(|Reverse((_, state))| state)
    }

    fn take(&mut self, successors: &[u32], bound: &mut dyn FnMut(u32) -> Option<u64>) {
        let new = successors.iter().filter(|&&state| is_new(&mut self.is_seen, state));
        self.open.extend(new.filter_map(|&state| Some(Reverse((bound(state)?, state)))));
    }
}

struct DepthFirst {
    open: Vec<u32>,
    is_seen: Vec<bool>,
}

impl Search for DepthFirst {
    fn next(&mut self) -> Option<u32> {
        self.open.pop()
    }

    fn take(&mut self, successors: &[u32], _bound: &mut dyn FnMut(u32) -> Option<u64>) {
        self.open.extend(successors.iter().rev().filter(|&&state| is_new(&mut self.is_seen, state)));
    }
}

/// Keeps the states of each layer that leave most steps open. Where it dies out, it starts again twice as wide.
#[derive(Default)]
struct Beam {
    width: usize,
    /// What is left of this layer, and the successors of each state that has been expanded in it.
    open: Vec<u32>,
    expanded: Vec<Vec<u32>>,
    seen: FxHashSet<u32>,
}

impl Search for Beam {
    fn next(&mut self) -> Option<u32> {
        if self.open.is_empty() {
            self.expanded.sort_by_key(|successors| Reverse(successors.len()));
            self.open
                .extend(self.expanded.drain(..).take(self.width).flatten().filter(|&state| self.seen.insert(state)));
        }
        if self.open.is_empty() {
            *self = Beam {
                width: self.width.saturating_mul(2).max(4),
                open: vec![0],
                seen: [0].into_iter().collect(),
                ..Beam::default()
            };
        }
        self.open.pop()
    }

    fn take(&mut self, successors: &[u32], _bound: &mut dyn FnMut(u32) -> Option<u64>) {
        self.expanded.push(successors.to_vec());
    }
}

pub fn any_plan(space: &mut Space) -> Result<Option<Vec<Step>>> {
    if space.size() == 0 || space.is_goal(0) {
        return Ok((space.size() > 0).then(Vec::new));
    }
    let mut searches: [Box<dyn Search>; 3] = [
        Box::new(Greedy { open: [Reverse((0, 0))].into(), is_seen: vec![true] }),
        Box::new(DepthFirst { open: vec![0], is_seen: vec![true] }),
        Box::new(Beam::default()),
    ];
    let mut estimator = Estimator::new(space, true);
    let mut parents = Parents(vec![None]);
    let mut edges = Vec::new();
    let mut successors = Vec::new();
    let mut expanded = 0;
    let context = space.setup.context;
    // The searches share the space, so the failure of the first stands for all.
    let equal_shares =
        (0..searches.len()).map(|search| (search, Terms { is_complete: search == 0, ..Terms::new(None, 1) }));
    let mut rounds = Rounds::growing(searches.len() as Ticks * STATES_PER_TURN * TICKS_PER_STATE, 1);
    let ended = scheduler::race(context, equal_shares, &mut rounds, UNLIMITED, |search, credit| {
        let search = &mut searches[search];
        for _ in 0..credit / TICKS_PER_STATE {
            let Some(state) = search.next() else { return Ok(Turn::new(Some(None), credit)) };
            if expanded % BATCH == 0 {
                space.note_progress(None);
                context.progress.proved(Proved::NoGoalAmong { states: space.size() });
            }
            expanded += 1;
            space.fit(40 * space.size())?;
            edges.clear();
            space.expand(state, &mut edges)?;
            parents.0.resize(space.size(), None);
            successors.clear();
            for &Edge { target, label } in edges.iter().filter(|edge| edge.target != 0) {
                parents.0[target as usize].get_or_insert(Edge { target: state, label });
                if space.is_goal(target) {
                    space.note_progress(None);
                    return Ok(Turn::new(Some(Some(parents.way_to(space, target)?)), credit));
                }
                successors.push(target);
            }
            search.take(&successors, &mut |state| estimator.bound(space, state));
        }
        Ok(Turn::new(None, credit))
    });
    ended?.ok_or(Stop::GAVE_UP)
}
