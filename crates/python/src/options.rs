//! The keywords of a call, which `options.py` has checked, as the library's options.

use cmodel::{Backend, Monitor, Options};
use serde_json::Value;
use std::time::Duration;

pub fn parse(keywords: &str) -> (Options, Monitor) {
    let given = serde_json::from_str::<Value>(keywords).unwrap_or_default();
    let monitor = Monitor::new();
    let backend = match given["backend"].as_str() {
        Some("varisat") => Backend::Varisat,
        Some("z3") => Backend::Z3,
        Some("cadical") => Backend::Cadical,
        Some("huub") => Backend::Huub,
        Some("diagram") => Backend::Diagram,
        Some("propagate") => Backend::Propagate,
        Some("search") => Backend::Search,
        _ => Backend::Auto,
    };
    let mut options = Options::new().backend(backend).monitor(&monitor);
    for (key, value) in given.as_object().into_iter().flatten() {
        let number = value.as_u64().unwrap_or(0);
        options = match key.as_str() {
            "timeout" => {
                options.timeout(Duration::try_from_secs_f64(value.as_f64().unwrap_or(0.0)).unwrap_or(Duration::MAX))
            }
            "jobs" => options.jobs(number as usize),
            "memory" => options.memory(number as usize),
            "seed" => options.seed(number),
            "steps" => options.steps(number as usize),
            "max_steps" => options.max_steps(number as usize),
            "verify" if value == true => options.verify(),
            "shortest" if value == true => options.shortest(),
            "cheapest" if value == true => options.cheapest(),
            "any" if value == true => options.any_plan(),
            "allow_repeats" if value == true => options.allow_repeats(),
            "up_to_symmetry" if value == true => options.up_to_symmetry(),
            "shard" => options.shard(value[0].as_u64().unwrap_or(1) as u32, value[1].as_u64().unwrap_or(1) as u32),
            _ => options,
        };
    }
    (options, monitor)
}
