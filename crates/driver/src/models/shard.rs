//! `--shard`: a part of the solutions, picked by the first few shown values alone, so every back end agrees on it.

use cmodel_encode::flat::{Formula, Linear};
use cmodel_encode::ground::Problem;
use cmodel_results::Shard;
use cmodel_work::{Interrupt, Result};

/// With this many combinations of values for each shard, the shards come out about even.
const COMBINATIONS: u128 = 32;
const MOST_LISTED: u128 = 4096;

pub fn narrow(problem: &Problem, shard: Shard, interrupt: &Interrupt) -> Result<Problem> {
    let of = i128::from(shard.of);
    Ok(problem.with(interrupt, |builder| {
        let mut parts = Vec::new();
        let mut combinations = 1u128;
        for var in problem.shown.iter().filter_map(Linear::as_var) {
            let domain = builder.flat.domain(var).clone();
            if combinations >= COMBINATIONS * of as u128 {
                break;
            }
            parts.push(if domain.size() <= MOST_LISTED {
                // A mixed-radix number would do, but its remainder can ignore all digits except the last.
                let scatter = |value: i64| i128::from(shard.scatter([parts.len() as i64, value]));
                Linear::table(var, &domain.values().map(|value| (value, scatter(value))).collect::<Vec<_>>())
            } else {
                builder.divide(&var.into(), &i64::from(shard.of).into())?.1
            });
            combinations = combinations.saturating_mul(domain.size());
        }
        let total = builder.sum(parts.iter().map(|part| (1, part)))?;
        let wanted = (0..=parts.len() as i128).map(|turns| turns * of + i128::from(shard.index));
        Ok(Formula::Any(wanted.map(|value| builder.range(total.clone(), value, value)).collect()))
    })?)
}
