//! The ways in which a part of a rule removes values. Each is sound, and sees a failure once its unknowns are fixed.
//!
//! A filter works on the sets of its own unknowns, by slot. It makes one pass, so that what it removes is one deduction.

use super::graphs::GraphFilter;
use super::ranges::RangeFilter;
use super::slots::{Failure, Filtered, Flag, Term, require};
use super::unknowns::{Ranks, ranks_in};
use std::rc::Rc;

/// How many nodes a search for one combination may take. Past that the value is kept.
const MOST_NODES: u32 = 3000;

/// For one value of an `all_different`: that each member which can take it does so.
pub type Takers = Vec<Flag>;

pub enum Filter {
    /// The allowed ranks, a row after another.
    Table(Vec<u8>),
    Sum {
        terms: Vec<Term>,
        lo: i128,
        hi: i128,
    },
    Once(Vec<Takers>),
    Somewhere(Takers),
    Runs {
        flags: Vec<Flag>,
        lengths: Vec<usize>,
    },
    Graph(GraphFilter),
    Ranges(RangeFilter),
    /// All the filters of a rule, each with its slots among this one's, under a search.
    Combinations(Vec<(Rc<Filter>, Vec<usize>)>),
}

impl Filter {
    pub fn apply(&self, sets: &mut [Ranks]) -> Filtered {
        match self {
            Filter::Table(rows) => table(rows, sets),
            Filter::Sum { terms, lo, hi } => sum(terms, *lo, *hi, sets),
            Filter::Once(values) => once(values, sets),
            Filter::Somewhere(takers) => somewhere(takers, sets),
            Filter::Runs { flags, lengths } => runs(flags, lengths, sets),
            Filter::Graph(graph) => graph.apply(sets),
            Filter::Ranges(ranges) => ranges.apply(sets),
            Filter::Combinations(filters) => combinations(filters, sets),
        }
    }
}

fn table(rows: &[u8], sets: &mut [Ranks]) -> Filtered {
    let mut supported = vec![0; sets.len()];
    for row in rows.chunks(sets.len()) {
        if row.iter().zip(sets.iter()).all(|(&rank, set)| set >> rank & 1 == 1) {
            for (set, &rank) in supported.iter_mut().zip(row) {
                *set |= 1 << rank;
            }
        }
    }
    sets.copy_from_slice(&supported);
    require(sets[0] != 0)
}

/// No two terms have the same slot.
fn sum(terms: &[Term], lo: i128, hi: i128, sets: &mut [Ranks]) -> Filtered {
    let each = terms.iter().map(|term| term.bounds(sets[term.slot]));
    let (least, most) = each.fold((0, 0), |total, own| (total.0 + own.0, total.1 + own.1));
    require(lo <= most && least <= hi)?;
    for term in terms {
        let (low, high) = term.bounds(sets[term.slot]);
        if high - low > (most - lo).min(hi - least) {
            sets[term.slot] &=
                term.ranks_where(|value| (lo - (most - high)..=hi - (least - low)).contains(&value.into()));
            require(sets[term.slot] != 0)?;
        }
    }
    Ok(())
}

fn once(values: &[Takers], sets: &mut [Ranks]) -> Filtered {
    let before = sets.to_vec();
    for flags in values {
        let Some(owner) = flags.iter().position(|flag| !flag.can_be(false, &before)) else { continue };
        for other in flags[..owner].iter().chain(&flags[owner + 1..]) {
            other.set(false, sets).map_err(|_| Failure::Stranded(other.slot))?;
        }
    }
    Ok(())
}

fn somewhere(takers: &Takers, sets: &mut [Ranks]) -> Filtered {
    let mut open = takers.iter().filter(|flag| flag.can_be(true, sets));
    match (open.next().copied(), open.next().copied()) {
        (None, _) => Err(Failure::Broken),
        (Some(only), None) => only.set(true, sets),
        (Some(_), Some(_)) => Ok(()),
    }
}

/// A state is a place in the pattern of runs, in which each gap is one `false` that may repeat.
fn runs(flags: &[Flag], lengths: &[usize], sets: &mut [Ranks]) -> Filtered {
    let mut pattern = vec![false];
    for &length in lengths {
        pattern.extend(std::iter::repeat_n(true, length).chain([false]));
    }
    let onward = |state: usize| {
        let stays = (!pattern[state]).then_some(state);
        stays.into_iter().chain((state + 1 < pattern.len()).then_some(state + 1))
    };
    let mut reached = vec![vec![false; pattern.len()]; flags.len() + 1];
    reached[0][0] = true;
    for (at, flag) in flags.iter().enumerate() {
        for next in Vec::from_iter((0..pattern.len()).filter(|&state| reached[at][state]).flat_map(onward)) {
            reached[at + 1][next] = flag.can_be(pattern[next], sets);
        }
    }
    let ends = pattern.len().saturating_sub(2)..pattern.len();
    let mut alive: Vec<usize> = ends.filter(|&state| reached[flags.len()][state]).collect();
    require(!alive.is_empty())?;
    for (at, flag) in flags.iter().enumerate().rev() {
        if alive.iter().all(|&state| pattern[state] == pattern[alive[0]]) {
            flag.set(pattern[alive[0]], sets)?;
        }
        let leads_on = |&state: &usize| reached[at][state] && onward(state).any(|next| alive.contains(&next));
        alive = (0..pattern.len()).filter(leads_on).collect();
    }
    Ok(())
}

type Filters = [(Rc<Filter>, Vec<usize>)];

fn combinations(filters: &Filters, sets: &mut [Ranks]) -> Filtered {
    let mut supported = vec![0; sets.len()];
    for slot in 0..sets.len() {
        for rank in ranks_in(sets[slot]) {
            if supported[slot] >> rank & 1 == 1 {
                continue;
            }
            let mut trial = sets.to_vec();
            trial[slot] = 1 << rank;
            match combination(filters, trial, &mut { MOST_NODES }) {
                Some(Some(found)) => supported.iter_mut().zip(found).for_each(|(set, own)| *set |= own),
                Some(None) => sets[slot] &= !(1 << rank),
                None => supported[slot] |= 1 << rank,
            }
        }
        require(sets[slot] != 0)?;
    }
    Ok(())
}

/// One way to fix all the sets, or `Some(None)` if there is none. `None` if the nodes ran out.
fn combination(filters: &Filters, mut sets: Vec<Ranks>, nodes_left: &mut u32) -> Option<Option<Vec<Ranks>>> {
    *nodes_left = nodes_left.checked_sub(1)?;
    let mut own = Vec::new();
    let mut has_changed = true;
    while std::mem::take(&mut has_changed) {
        for (filter, slots) in filters {
            own.clear();
            own.extend(slots.iter().map(|&slot| sets[slot]));
            if filter.apply(&mut own).is_err() {
                return Some(None);
            }
            for (&slot, &set) in slots.iter().zip(&own) {
                has_changed |= std::mem::replace(&mut sets[slot], set) != set;
            }
        }
    }
    let open = (0..sets.len()).filter(|&slot| !sets[slot].is_power_of_two());
    let Some(slot) = open.min_by_key(|&slot| sets[slot].count_ones()) else { return Some(Some(sets)) };
    for rank in ranks_in(sets[slot]) {
        let mut trial = sets.clone();
        trial[slot] = 1 << rank;
        if let Some(found) = combination(filters, trial, nodes_left)? {
            return Some(Some(found));
        }
    }
    Some(None)
}
