//! The time-table propagator for `cumulative` (Schutt, Feydy, Stuckey and Wallace, 2011).
//!
//! A task surely runs from its latest start to its earliest end. Those compulsory parts add up to a profile, and no
//! task may overlap a segment of it that leaves too little capacity. A task passes such a segment in one step, however
//! long the segment is.
//!
//! Huub's own propagator explains overloads before time 0 wrongly, and passes a segment one task length at a time.

use super::deductions::Deductions;
use super::reasons::{at_least, at_most};
use super::{Atom, Int, run_after_sums};
use huub::actions::{
    InitActions, IntInitActions, IntInspectionActions, IntPropCond, IntPropagationActions, PostingActions,
    PropagationActions, ReasoningContext, ReasoningEngine,
};
use huub::constraints::{BoolSolverActions, IntSolverActions, Propagator};

/// Neither its length nor its demand can be negative.
#[derive(Clone, Copy, Debug)]
pub struct Task {
    pub start: Int,
    pub length: Int,
    pub demand: Int,
}

/// A task's bounds at one moment.
#[derive(Clone, Copy, Debug)]
struct Bounds {
    earliest_start: i64,
    latest_start: i64,
    least_length: i64,
    least_demand: i64,
}

/// The compulsory load from `from` until just before `until`.
#[derive(Clone, Copy, Debug)]
struct Segment {
    from: i64,
    until: i64,
    load: i64,
}

/// What was concluded from a load.
#[derive(Clone, Copy, Debug)]
enum Conclusion {
    LeastCapacity,
    StartsAfter(usize),
    EndsBefore(usize),
    MostDemand(usize),
}

/// The other tasks surely load the resource with at least `load` at all times from `first` to `last`.
#[derive(Clone, Copy, Debug)]
struct Deduction {
    conclusion: Conclusion,
    first: i64,
    last: i64,
    load: i64,
}

#[derive(Clone, Debug)]
pub struct Cumulative {
    tasks: Vec<Task>,
    capacity: Int,
    deductions: Deductions<Deduction>,
    // The rest is scratch space for one run.
    bounds: Vec<Bounds>,
    events: Vec<(i64, i64)>,
    profile: Vec<Segment>,
}

impl Task {
    fn bounds<C: ReasoningContext>(&self, context: &C) -> Bounds
    where
        Int: IntInspectionActions<C>,
    {
        let (earliest_start, latest_start) = self.start.bounds(context);
        let least_length = self.length.min(context);
        let least_demand = self.demand.min(context);
        Bounds { earliest_start, latest_start, least_length, least_demand }
    }
}

impl Bounds {
    /// Whether the compulsory part holds all times from `first` to `last`.
    fn covers(&self, first: i64, last: i64) -> bool {
        self.latest_start <= first && last < self.earliest_start + self.least_length
    }
}

impl Cumulative {
    pub fn post(engine: &mut super::Engine, tasks: Vec<Task>, capacity: Int) {
        let deductions = Deductions::new(engine);
        let propagator =
            Cumulative { tasks, capacity, deductions, bounds: Vec::new(), events: Vec::new(), profile: Vec::new() };
        engine.add_propagator(Box::new(propagator));
    }

    /// Leaves the segments with a load, in order. None lies only partly within a compulsory part.
    fn build_profile(&mut self) {
        self.events.clear();
        for task in &self.bounds {
            let earliest_end = task.earliest_start + task.least_length;
            if task.latest_start < earliest_end && task.least_demand > 0 {
                self.events.extend([(task.latest_start, task.least_demand), (earliest_end, -task.least_demand)]);
            }
        }
        self.events.sort_unstable();
        self.profile.clear();
        let mut load = 0;
        for pair in self.events.windows(2) {
            let (from, change) = pair[0];
            let until = pair[1].0;
            load += change;
            if from < until && load > 0 {
                self.profile.push(Segment { from, until, load });
            }
        }
    }

    /// Moves the task's bounds past the segments that it does not fit on.
    fn push_task<C>(&mut self, context: &mut C, task: usize, capacity: i64) -> Result<(), C::Conflict>
    where
        C: PropagationActions,
        Int: IntPropagationActions<C>,
    {
        let bounds = self.bounds[task];
        let start = self.tasks[task].start;
        let length = bounds.least_length;
        let load = capacity - bounds.least_demand + 1;
        // A segment within the task's own compulsory part has its demand already.
        let is_in_the_way = |segment: &Segment| segment.load >= load && !bounds.covers(segment.from, segment.until - 1);

        let mut earliest = bounds.earliest_start;
        let passed = self.profile.partition_point(|segment| segment.until <= earliest);
        for segment in &self.profile[passed..] {
            if segment.from >= earliest + length {
                break;
            }
            if is_in_the_way(segment) {
                let last = segment.until - 1;
                let first = last.min(earliest + length - 1);
                let deduction = Deduction { conclusion: Conclusion::StartsAfter(task), first, last, load };
                let key = self.deductions.push(context, deduction);
                earliest = segment.until;
                start.tighten_min(context, earliest, context.deferred_reason(key))?;
            }
        }

        let mut latest = bounds.latest_start;
        let reached = self.profile.partition_point(|segment| segment.from < latest + length);
        for segment in self.profile[..reached].iter().rev() {
            if segment.until <= latest {
                break;
            }
            if is_in_the_way(segment) {
                let first = segment.from;
                let last = first.max(latest);
                let deduction = Deduction { conclusion: Conclusion::EndsBefore(task), first, last, load };
                let key = self.deductions.push(context, deduction);
                latest = first - length;
                start.tighten_max(context, latest, context.deferred_reason(key))?;
            }
        }
        Ok(())
    }

    /// Keeps the task's demand within what the others leave at the highest point of its compulsory part.
    fn limit_demand<C>(&mut self, context: &mut C, task: usize, capacity: i64) -> Result<(), C::Conflict>
    where
        C: PropagationActions,
        Int: IntPropagationActions<C>,
    {
        let bounds = self.bounds[task];
        let demand = self.tasks[task].demand;
        let earliest_end = bounds.earliest_start + bounds.least_length;
        if bounds.latest_start >= earliest_end || demand.max(context) == bounds.least_demand {
            return Ok(());
        }
        let passed = self.profile.partition_point(|segment| segment.until <= bounds.latest_start);
        let overlapping = self.profile[passed..].iter().take_while(|segment| segment.from < earliest_end);
        let (time, load) = match overlapping.max_by_key(|segment| segment.load) {
            Some(peak) => (peak.from.max(bounds.latest_start), peak.load - bounds.least_demand),
            None => (bounds.latest_start, 0),
        };
        if demand.max(context) <= capacity - load {
            return Ok(());
        }
        let deduction = Deduction { conclusion: Conclusion::MostDemand(task), first: time, last: time, load };
        let key = self.deductions.push(context, deduction);
        demand.tighten_max(context, capacity - load, context.deferred_reason(key))
    }
}

impl<E> Propagator<E> for Cumulative
where
    E: ReasoningEngine<Atom = Atom>,
    Int: IntSolverActions<E>,
    Atom: BoolSolverActions<E>,
{
    fn initialize(&mut self, context: &mut E::InitializationContext<'_>) {
        run_after_sums(context);
        for task in &self.tasks {
            task.start.enqueue_when(context, IntPropCond::Bounds);
            task.length.enqueue_when(context, IntPropCond::LowerBound);
            task.demand.enqueue_when(context, IntPropCond::LowerBound);
        }
        self.capacity.enqueue_when(context, IntPropCond::UpperBound);
        context.enqueue_now(true);
    }

    fn propagate(&mut self, context: &mut E::PropagationContext<'_>) -> Result<(), E::Conflict> {
        self.bounds.clear();
        self.bounds.extend(self.tasks.iter().map(|task| task.bounds(context)));
        self.build_profile();
        let capacity = self.capacity.max(context);
        let peak = self.profile.iter().copied().max_by_key(|segment| segment.load);
        if let Some(peak) = peak.filter(|peak| peak.load > self.capacity.min(context)) {
            // The middle of an overload is the point that most other overloads share.
            let time = peak.from + (peak.until - peak.from) / 2;
            let load = peak.load.min(capacity + 1);
            let deduction = Deduction { conclusion: Conclusion::LeastCapacity, first: time, last: time, load };
            let key = self.deductions.push(context, deduction);
            self.capacity.tighten_min(context, load, context.deferred_reason(key))?;
        }
        let spare = capacity - peak.map_or(0, |peak| peak.load);
        for task in 0..self.tasks.len() {
            let bounds = self.bounds[task];
            if bounds.least_length == 0 {
                continue;
            }
            if bounds.least_demand > spare && bounds.earliest_start < bounds.latest_start {
                self.push_task(context, task, capacity)?;
            }
            self.limit_demand(context, task, capacity)?;
        }
        Ok(())
    }

    /// The bounds can only have tightened since the profile was built, so the deduction still follows from them.
    fn explain(&mut self, context: &mut E::ExplanationContext<'_>, _: Atom, key: u64) -> Vec<Atom> {
        let Deduction { conclusion, first, last, load } = self.deductions.get(key);
        let mut reasons = Vec::new();
        let subject = match conclusion {
            Conclusion::LeastCapacity => None,
            Conclusion::StartsAfter(task) | Conclusion::EndsBefore(task) | Conclusion::MostDemand(task) => Some(task),
        };
        if let Some(Task { start, length, demand }) = subject.map(|task| self.tasks[task]) {
            reasons.extend([self.capacity.max_lit(context), length.min_lit(context)]);
            if !matches!(conclusion, Conclusion::EndsBefore(_)) {
                reasons.push(at_least(context, start, first + 1 - length.min(context)));
            }
            if !matches!(conclusion, Conclusion::StartsAfter(_)) {
                reasons.push(at_most(context, start, last));
            }
            if !matches!(conclusion, Conclusion::MostDemand(_)) {
                reasons.push(demand.min_lit(context));
            }
        }
        let others = self.tasks.iter().enumerate().filter(|&(task, _)| Some(task) != subject);
        let mut running: Vec<(&Task, Bounds)> = others.map(|(_, task)| (task, task.bounds(context))).collect();
        running.retain(|(_, bounds)| bounds.covers(first, last));
        // The largest demands make up the load with the fewest tasks.
        running.sort_by_key(|(_, bounds)| -bounds.least_demand);
        let mut missing = load;
        for (task, bounds) in running {
            if missing <= 0 {
                break;
            }
            reasons.extend([
                at_most(context, task.start, first),
                at_least(context, task.start, last + 1 - bounds.least_length),
                task.length.min_lit(context),
                at_least(context, task.demand, bounds.least_demand.min(missing)),
            ]);
            missing -= bounds.least_demand;
        }
        assert!(missing <= 0, "the compulsory parts make up the load");
        reasons
    }
}
