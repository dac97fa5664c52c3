//! Finding, listing, drawing and counting solutions.

use super::count::Count;
use super::error::Error;
use super::options::{Monitor, Options};
use super::outcome::Outcome;
use super::puzzle::Puzzle;
use super::solution::Solution;
use crate::published::SoFar;
use crate::run::assumption;
use crate::solving;
use cmodel_results::{self as results, Amount, Found};
use cmodel_work::Stop;
use std::ops::ControlFlow;
use std::sync::mpsc::{self, Receiver};

impl Puzzle {
    /// One solution: an optimal one where there is an objective, and for a plan the cheapest. `None` if there is none.
    pub fn solve(&self, options: &Options) -> Result<Option<Solution>, Error> {
        let mut solution = None;
        let outcome = self.search(options, Amount::One, |found| {
            solution = Some(found.clone());
            ControlFlow::Continue(())
        });
        outcome.error.map_or(Ok(solution), Err)
    }

    /// Gives `sink` each solution as it is found, until it breaks off. A search for an optimum that is stopped gives
    /// the best solution so far, and the outcome says that it is not proved.
    ///
    /// ```
    /// use cmodel::{Amount, Options, Puzzle, Status};
    ///
    /// let die = Puzzle::parse("variables: {face: 1..6}")?;
    /// let mut throws = Vec::new();
    /// let outcome = die.search(&Options::new(), Amount::Random { draws: 100, seed: 1 }, |solution| {
    ///     throws.extend(solution.values("face").unwrap().to_vec());
    ///     std::ops::ControlFlow::Continue(())
    /// });
    /// assert_eq!((outcome.status(), throws.len()), (Status::Solved, 100));
    /// assert!((1..=6).all(|face| throws.contains(&face)));
    /// # Ok::<(), cmodel::Error>(())
    /// ```
    pub fn search(
        &self,
        options: &Options,
        amount: Amount,
        mut sink: impl FnMut(&Solution) -> ControlFlow<()> + Send,
    ) -> Outcome {
        let mut current = Solution::new(self, Found::values(&[], &[]));
        let searched = self.work(options, |run| {
            Ok(solving::solve(self.file(), run, amount, &mut |found| {
                current.content.set(found);
                Ok(sink(&current))
            }))
        });
        match searched {
            Ok(facts) => self.outcome(options, amount, facts),
            Err(error) => {
                let facts = results::Outcome { stop: Some(Stop::Interrupted), ..Default::default() };
                Outcome { error: Some(error), ..self.outcome(options, amount, facts) }
            }
        }
    }

    /// What a search under these options would give if it were stopped now: its best solution, and its outcome. For
    /// a caller that can't wait for it to wind up. The options must have a [monitor](Options::monitor).
    pub fn so_far(&self, options: &Options, amount: Amount) -> (Option<Solution>, Outcome) {
        let SoFar { best, bounds, .. } = options.monitor.as_ref().map(Monitor::so_far).unwrap_or_default();
        let mut facts = results::Outcome { bounds, stop: Some(Stop::Interrupted), ..Default::default() };
        facts.found = best.is_some().into();
        facts.is_unproved = best.is_some();
        if let Some(results::Solution::Values { shown, scores, broken }) = &best {
            facts.shown = Some(shown.clone());
            facts.scores.clone_from(scores);
            facts.broken.clone_from(broken);
        }
        let facts = facts.under_assumption(assumption(self.file()));
        (best.map(|best| Solution::new(self, best.found())), self.outcome(options, amount, facts))
    }

    fn outcome(&self, options: &Options, amount: Amount, facts: results::Outcome) -> Outcome {
        let error = facts.stop.as_ref().map(|stop| self.error(stop));
        Outcome { puzzle: self.clone(), question: options.run.question, amount, facts, error }
    }

    /// Every solution, once each, found as they are asked for. If the search can't finish, the last item is an error.
    pub fn solutions(&self, options: &Options) -> Solutions {
        let (sender, receiver) = mpsc::sync_channel(256);
        let monitor = options.monitor.as_ref().map_or_else(Monitor::new, Monitor::child);
        let puzzle = self.clone();
        let options = options.clone().monitor(&monitor);
        let failure = sender.clone();
        let lister = std::thread::Builder::new().spawn(move || {
            let listed = puzzle.work(&options, |run| {
                let outcome = solving::solve_proved(puzzle.file(), run, &mut |found| {
                    let is_wanted = sender.send(Ok(Solution::new(&puzzle, found))).is_ok();
                    Ok(if is_wanted { ControlFlow::Continue(()) } else { ControlFlow::Break(()) })
                });
                outcome.map(drop)
            });
            listed.or_else(|error| sender.send(Err(error)))
        });
        if lister.is_err() {
            let _ = failure.send(Err(self.error(&Stop::NO_THREAD)));
        }
        Solutions { receiver, monitor }
    }

    /// The exact number of solutions.
    pub fn count(&self, options: &Options) -> Result<Count, Error> {
        self.work(options, |run| solving::count(self.file(), run)).map(Count)
    }
}

/// The iterator of [`Puzzle::solutions`]. Dropping it ends the search.
#[derive(Debug)]
pub struct Solutions {
    receiver: Receiver<Result<Solution, Error>>,
    monitor: Monitor,
}

impl Iterator for Solutions {
    type Item = Result<Solution, Error>;

    fn next(&mut self) -> Option<Self::Item> {
        self.receiver.recv().ok()
    }
}

impl Drop for Solutions {
    fn drop(&mut self) {
        self.monitor.stop();
    }
}
