//! New values for a file's params, from its `setter`, that leave exactly one solution.
//!
//! A local search over the setter's solutions. Each is written into the file, and the file is judged as any other is: by
//! how many of its shown values are open, and then by how far its grade is from the one that is wanted. A move draws
//! the cells around an open value again. It is kept unless the file gets worse.

mod judge;
mod places;
mod sampler;

use crate::engines::Engines;
use crate::generate::{MOST_TRIES, Request};
use cmodel_encode::ground::ground;
use cmodel_model::setter::{Drawing, Setter};
use cmodel_model::typed::{Constraint, Model};
use cmodel_work::{Result, Stop, Undecided, declined};
use judge::{Flaw, Judge, Read, Verdict};
use sampler::{Sample, Sampler, Window};

/// The search gives up once it has read so many files.
const MOST_READINGS: usize = 5000;
/// The window grows by a cell on each side after so many moves without a gain.
const MOVES_PER_RADIUS: usize = 12;
/// The search starts afresh after so many moves without a gain.
const PATIENCE: usize = 48;

pub enum Set {
    /// After a stop it leaves one solution, but some of its clues may be needless.
    Drawing { drawing: Drawing, stop: Option<Stop> },
    /// These rules of the setter can't all hold.
    Impossible(Vec<String>),
    /// Every solution of the setter has been tried.
    NeverUnique,
}

pub fn set(setter: &Setter, request: Request, read: Read, engines: &dyn Engines) -> Result<Set> {
    let mut model = setter.model.clone();
    match (setter.symmetry.clone(), request.is_symmetric) {
        (None, true) => return declined("this file's `setter` has no `pattern` that could be symmetric"),
        (Some(symmetry), false) => drop(model.constraints.drain(symmetry)),
        _ => {}
    }
    let problem = engines.presolved(ground(&model, engines.context().interrupt())?)?;
    let mut sampler = Sampler::new(setter, &model, &problem, request.seed, engines)?;
    let mut judge = Judge::new(request, read, engines);
    let mut current: Option<(Sample, Flaw)> = None;
    let mut stale_moves = 0;
    let mut tries = 0;
    while judge.readings < MOST_READINGS && judge.misgraded < MOST_TRIES {
        stale_moves += 1;
        current.take_if(|_| stale_moves > PATIENCE);
        let window = current.as_ref().map(|(sample, flaw)| {
            let centre = sampler.pick(&flaw.open).unwrap_or_else(|| sampler.any_place());
            Window { sample, centre, radius: 1 + stale_moves / MOVES_PER_RADIUS }
        });
        let Some(sample) = sampler.draw(window)? else {
            match current {
                Some(_) => continue,
                None if tries == 0 => return clashing_rules(&model, engines).map(Set::Impossible),
                None if judge.nearest.is_none() => return Ok(Set::NeverUnique),
                None => break,
            }
        };
        tries += 1;
        match judge.judge(&sample, current.as_ref().map(|(_, flaw)| flaw))? {
            Verdict::Accepted { drawing, stop } => return Ok(Set::Drawing { drawing, stop }),
            Verdict::Worse => {}
            Verdict::Flawed(flaw) => {
                if current.as_ref().is_none_or(|(_, known)| flaw.size() < known.size()) {
                    stale_moves = 0;
                }
                current = Some((sample, flaw));
            }
        }
    }
    Err(Stop::Undecided(match judge.nearest {
        Some(nearest) => Undecided::NoPuzzleOfGrade { tries: judge.misgraded, nearest: nearest.name() },
        None => Undecided::NoUniquePuzzle { tries },
    }))
}

/// The names of some rules that can't all hold, of which none can be left out.
fn clashing_rules(model: &Model, engines: &dyn Engines) -> Result<Vec<String>> {
    engines.review_no_solution(model)?;
    let name = |Constraint { rule, .. }: &Constraint| rule.name.clone().unwrap_or_else(|| rule.text.clone());
    let mut names = Vec::from_iter(model.constraints.iter().map(name));
    names.dedup();
    crate::deletion::minimise(&mut names, |others| {
        let mut fewer = model.clone();
        fewer.constraints.retain(|constraint| others.contains(&name(constraint)));
        let is_open = vec![None; fewer.shown_values.len()];
        Ok(engines.aside().any_solution(&fewer, &is_open)?.is_none().then(|| others.to_vec()))
    })?;
    Ok(names)
}
