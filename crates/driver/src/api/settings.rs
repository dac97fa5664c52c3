//! The options of a request, as the page and Python send them in JSON.

use super::options::{Monitor, Options};
use crate::backend::Backend;
use serde::Deserialize;
use std::time::Duration;

type Switch = fn(Options) -> Options;

/// Each field is the option of its name.
#[derive(Clone, Debug, Default, Deserialize)]
#[serde(default, deny_unknown_fields)]
pub struct Settings {
    backend: Backend,
    /// In seconds.
    timeout: Option<f64>,
    jobs: Option<usize>,
    memory: Option<usize>,
    seed: Option<u64>,
    steps: Option<usize>,
    max_steps: Option<usize>,
    shard: Option<(u32, u32)>,
    verify: bool,
    shortest: bool,
    cheapest: bool,
    any: bool,
    allow_repeats: bool,
    up_to_symmetry: bool,
}

impl Settings {
    /// The options, and the monitor that watches the work under them.
    pub fn options(&self) -> (Options, Monitor) {
        let monitor = Monitor::new();
        let mut options = Options::new().backend(self.backend).monitor(&monitor);
        let timeout = self.timeout.map(|seconds| Duration::try_from_secs_f64(seconds).unwrap_or(Duration::MAX));
        options = timeout.into_iter().fold(options, Options::timeout);
        options = self.jobs.into_iter().fold(options, Options::jobs);
        options = self.memory.into_iter().fold(options, Options::memory);
        options = self.seed.into_iter().fold(options, Options::seed);
        options = self.steps.into_iter().fold(options, Options::steps);
        options = self.max_steps.into_iter().fold(options, Options::max_steps);
        if let Some((part, parts)) = self.shard {
            options = options.shard(part, parts);
        }
        let switches: [(bool, Switch); 6] = [
            (self.verify, Options::verify),
            (self.shortest, Options::shortest),
            (self.cheapest, Options::cheapest),
            (self.any, Options::any_plan),
            (self.allow_repeats, Options::allow_repeats),
            (self.up_to_symmetry, Options::up_to_symmetry),
        ];
        for (_, switch_on) in switches.into_iter().filter(|&(is_on, _)| is_on) {
            options = switch_on(options);
        }
        (options, monitor)
    }
}
