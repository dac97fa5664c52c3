//! Runs the work behind a question, and turns its stops into errors.

use super::error::Error;
use super::options::Options;
use super::puzzle::Puzzle;
use super::solution::Solution;
use super::thread::supervised;
use crate::backend::Backend;
use crate::run::Run;
use crate::solving::witnessed;
use cmodel_render::report::progress;
use cmodel_work::Stop;

impl Puzzle {
    pub(super) fn error(&self, stop: &Stop) -> Error {
        let error = Error::new(stop, &self.file().sources, self.wording());
        match stop {
            Stop::Disputed(dispute) => {
                error.with_solution(witnessed(self.file(), dispute).map(|found| Solution::new(self, found.found())))
            }
            _ => error,
        }
    }

    /// Does some work under the options.
    pub(super) fn work<T: Send>(
        &self,
        options: &Options,
        work: impl FnOnce(&Run) -> cmodel_work::Result<T> + Send,
    ) -> Result<T, Error> {
        self.reviewed_work(options, work).map(|(result, _)| result)
    }

    /// The same, with the back end that has confirmed the work's claims, if one has.
    pub(super) fn reviewed_work<T: Send>(
        &self,
        options: &Options,
        work: impl FnOnce(&Run) -> cmodel_work::Result<T> + Send,
    ) -> Result<(T, Option<Backend>), Error> {
        let run = options.start();
        let result = supervised(run.strategy.interrupt(), options.timeout, || work(&run))?;
        if let Some(effort) = progress::effort(&run.strategy.context.ledger.effort_by_method()) {
            run.strategy.progress().note("effort", effort);
        }
        run.strategy.publisher.confirmed_by(run.strategy.context.ledger.confirmed_by());
        Ok((result.map_err(|stop| self.error(&stop))?, run.confirmed_by()))
    }
}
