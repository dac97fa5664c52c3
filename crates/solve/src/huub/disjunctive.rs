//! The propagator for `no_overlap`: overload checking, edge finding and detectable precedences (Vilím, 2004).
//!
//! It only raises earliest starts. A second one, on mirrored time, lowers the latest.
//!
//! Huub's own propagator explains through `lit_relaxed`, which [`super::reasons`] says is unsound, and its reason for
//! edge finding can leave out tasks that the new bound counts.

use super::deductions::Deductions;
use super::reasons::{at_least, at_most};
use super::theta_tree::ThetaTree;
use super::{Atom, Int, run_after_sums};
use huub::actions::{
    InitActions, IntInitActions, IntInspectionActions, IntPropCond, IntPropagationActions, PostingActions,
    PropagationActions, ReasoningEngine,
};
use huub::constraints::{BoolSolverActions, IntSolverActions, Propagator};

#[derive(Clone, Copy, Debug)]
enum Deduction {
    /// The tasks that lie between these times don't fit there.
    Overload { from: i64, until: i64 },
    /// The task doesn't fit beside those between `from` and `until`, so it follows them. Those that start at `busy_from`
    /// or later give its new bound.
    Edge { task: usize, from: i64, until: i64, busy_from: i64 },
    /// The task, which starts at `earliest` or later, follows all that must start before it can end. Those that start
    /// at `busy_from` or later give its new bound.
    Precedence { task: usize, earliest: i64, busy_from: i64 },
}

#[derive(Clone, Debug)]
pub struct Disjunctive {
    starts: Vec<Int>,
    /// All are positive.
    lengths: Vec<i64>,
    detects_precedences: bool,
    deductions: Deductions<Deduction>,
    // The rest is scratch space for one run. The orders are kept, since they are nearly right for the next.
    earliest: Vec<i64>,
    latest: Vec<i64>,
    task_at_leaf: Vec<usize>,
    leaf_of_task: Vec<usize>,
    by_latest_end: Vec<usize>,
    tree: ThetaTree,
}

impl Disjunctive {
    pub fn post(engine: &mut super::Engine, starts: Vec<Int>, lengths: Vec<i64>, detects_precedences: bool) {
        let tasks: Vec<usize> = (0..starts.len()).collect();
        let propagator = Disjunctive {
            deductions: Deductions::new(engine),
            earliest: vec![0; tasks.len()],
            latest: vec![0; tasks.len()],
            tree: ThetaTree::new(tasks.len()),
            task_at_leaf: tasks.clone(),
            leaf_of_task: tasks.clone(),
            by_latest_end: tasks,
            starts,
            lengths,
            detects_precedences,
        };
        engine.add_propagator(Box::new(propagator));
    }

    fn earliest_at(&self, leaf: usize) -> i64 {
        self.earliest[self.task_at_leaf[leaf]]
    }

    fn find_edges<C>(&mut self, context: &mut C) -> Result<(), C::Conflict>
    where
        C: PropagationActions,
        Int: IntPropagationActions<C>,
    {
        self.tree.fill(self.task_at_leaf.iter().map(|&task| (self.earliest[task], self.lengths[task])));
        self.by_latest_end.sort_by_key(|&task| self.latest[task] + self.lengths[task]);
        // The white tasks are those that end by `until`.
        for &last in self.by_latest_end.iter().rev() {
            let until = self.latest[last] + self.lengths[last];
            if self.tree.end() > until {
                let from = self.earliest_at(self.tree.critical_start());
                let key = self.deductions.push(context, Deduction::Overload { from, until });
                return Err(context.declare_conflict(context.deferred_reason(key)));
            }
            while self.tree.end_with_grey() > until {
                let (first, grey) = self.tree.critical_start_and_grey();
                let task = self.task_at_leaf[grey];
                if self.earliest[task] < self.tree.end() {
                    let busy_from = self.earliest_at(self.tree.critical_start());
                    let from = self.earliest_at(first).min(busy_from);
                    let key = self.deductions.push(context, Deduction::Edge { task, from, until, busy_from });
                    self.starts[task].tighten_min(context, self.tree.end(), context.deferred_reason(key))?;
                }
                self.tree.remove(grey);
            }
            self.tree.make_grey(self.leaf_of_task[last]);
        }
        Ok(())
    }

    fn detect_precedences<C>(&mut self, context: &mut C) -> Result<(), C::Conflict>
    where
        C: PropagationActions,
        Int: IntPropagationActions<C>,
    {
        let earliest_end = |task: usize| self.earliest[task] + self.lengths[task];
        let mut by_earliest_end = self.task_at_leaf.clone();
        by_earliest_end.sort_by_key(|&task| earliest_end(task));
        let mut by_latest_start = self.by_latest_end.clone();
        by_latest_start.sort_by_key(|&task| self.latest[task]);
        let mut waiting = by_latest_start.into_iter().peekable();
        self.tree.clear();
        for task in by_earliest_end {
            while let Some(before) = waiting.next_if(|&other| self.latest[other] < earliest_end(task)) {
                self.tree.insert(self.leaf_of_task[before], self.earliest[before], self.lengths[before]);
            }
            let earliest = self.earliest[task];
            self.tree.remove(self.leaf_of_task[task]);
            if earliest < self.tree.end() {
                let busy_from = self.earliest_at(self.tree.critical_start());
                let key = self.deductions.push(context, Deduction::Precedence { task, earliest, busy_from });
                self.starts[task].tighten_min(context, self.tree.end(), context.deferred_reason(key))?;
            }
            if self.latest[task] < earliest_end(task) {
                self.tree.insert(self.leaf_of_task[task], earliest, self.lengths[task]);
            }
        }
        Ok(())
    }
}

impl<E> Propagator<E> for Disjunctive
where
    E: ReasoningEngine<Atom = Atom>,
    Int: IntSolverActions<E>,
    Atom: BoolSolverActions<E>,
{
    fn initialize(&mut self, context: &mut E::InitializationContext<'_>) {
        run_after_sums(context);
        for start in self.starts.iter() {
            start.enqueue_when(context, IntPropCond::Bounds);
        }
        context.enqueue_now(true);
    }

    fn propagate(&mut self, context: &mut E::PropagationContext<'_>) -> Result<(), E::Conflict> {
        for (task, start) in self.starts.iter().enumerate() {
            (self.earliest[task], self.latest[task]) = start.bounds(context);
        }
        self.task_at_leaf.sort_by_key(|&task| self.earliest[task]);
        for (leaf, &task) in self.task_at_leaf.iter().enumerate() {
            self.leaf_of_task[task] = leaf;
        }
        self.find_edges(context)?;
        if self.detects_precedences { self.detect_precedences(context) } else { Ok(()) }
    }

    /// The bounds can only have tightened since the deduction, so each window holds at least the tasks that it did.
    fn explain(&mut self, context: &mut E::ExplanationContext<'_>, _: Atom, key: u64) -> Vec<Atom> {
        let Disjunctive { starts, lengths, .. } = &*self;
        let within = |from: i64, until: i64, subject: Option<usize>| -> Vec<usize> {
            let is_within = |&task: &usize| {
                let (earliest, latest) = starts[task].bounds(context);
                Some(task) != subject && earliest >= from && latest + lengths[task] <= until
            };
            (0..starts.len()).filter(is_within).collect()
        };
        let total_length = |tasks: &[usize]| tasks.iter().map(|&task| lengths[task]).sum::<i64>();
        let mut reasons = Vec::new();
        match self.deductions.get(key) {
            Deduction::Overload { from, until } => {
                let tasks = within(from, until, None);
                let last_too_early = from + total_length(&tasks) - 1;
                assert!(last_too_early >= until, "the window is overloaded");
                for task in tasks {
                    reasons.push(at_least(context, starts[task], from));
                    reasons.push(at_most(context, starts[task], last_too_early - lengths[task]));
                }
            }
            Deduction::Edge { task, from, until, busy_from } => {
                let others = within(from, until, Some(task));
                let last_too_early = from + total_length(&others) + lengths[task] - 1;
                assert!(last_too_early >= until, "the task does not fit in the window");
                reasons.push(at_least(context, starts[task], from));
                for other in others {
                    let counts_for_bound = starts[other].min(context) >= busy_from;
                    reasons.push(at_least(context, starts[other], if counts_for_bound { busy_from } else { from }));
                    reasons.push(at_most(context, starts[other], last_too_early - lengths[other]));
                }
            }
            Deduction::Precedence { task, earliest, busy_from } => {
                let last_to_precede = earliest + lengths[task] - 1;
                reasons.push(at_least(context, starts[task], earliest));
                for (other, &start) in starts.iter().enumerate() {
                    if other != task && start.min(context) >= busy_from && start.max(context) <= last_to_precede {
                        reasons.push(at_least(context, start, busy_from));
                        reasons.push(at_most(context, start, last_to_precede));
                    }
                }
            }
        }
        reasons
    }
}
