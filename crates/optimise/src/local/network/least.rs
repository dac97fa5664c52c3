//! A lower bound on a sum: each cell's least part of it, raised by what the constraints on sums demand (dual ascent).

use super::compile::{Atom, Compiler};
use crate::local::terms::{Affine, OPEN};
use std::collections::BTreeMap;

/// What a sum has of one cell.
#[derive(Default)]
struct Part {
    slope: i128,
    by_value: BTreeMap<i64, i128>,
}

impl Compiler<'_, '_> {
    fn least_part(&self, cell: u32, part: &Part) -> i128 {
        let domain = &self.terms.domains[cell as usize];
        let at = |value: i64| part.slope * i128::from(value) + part.by_value.get(&value).unwrap_or(&0);
        if part.by_value.is_empty() {
            at(domain.lo()).min(at(domain.hi()))
        } else {
            domain.values().map(at).min().unwrap_or(0)
        }
    }

    /// No assignment that meets the required conditions gives the sum a lower value. `None` unless it is a sum of
    /// functions of one cell each.
    pub fn least(&mut self, sum: &Affine) -> Option<i128> {
        let sum = self.affine(&self.terms.expanded(sum));
        let mut total = i128::from(sum.constant);
        let mut parts: BTreeMap<u32, Part> = BTreeMap::new();
        let add = |parts: &mut BTreeMap<u32, Part>, atom: Atom, factor: i128| {
            match atom {
                Atom::Is(cell, value) => *parts.entry(cell).or_default().by_value.entry(value).or_default() += factor,
                Atom::Value(cell) => parts.entry(cell).or_default().slope += factor,
                Atom::Node(_) => return None,
            }
            Some(())
        };
        sum.terms.iter().try_for_each(|&(atom, factor)| add(&mut parts, atom, factor.into()))?;
        for (own, lo, hi) in &self.constraints {
            // Each side reads `sign * own >= bound`, and any positive multiple of that may be taken out of the sum.
            for (sign, bound) in [(1, *lo), (-1, -hi)].into_iter().filter(|&(_, bound)| bound > -OPEN) {
                let affordable = |&(atom, factor): &(Atom, i64)| {
                    let factor = i128::from(sign * factor);
                    let spare = match atom {
                        Atom::Is(cell, value) => parts.get(&cell).map(|part| {
                            let here = part.slope * i128::from(value) + part.by_value.get(&value).unwrap_or(&0);
                            if factor > 0 { here - self.least_part(cell, part) } else { here }
                        }),
                        Atom::Value(cell) => parts.get(&cell).map(|part| part.slope),
                        Atom::Node(_) => None,
                    };
                    spare.unwrap_or(0) / factor
                };
                let multiple = own.terms.iter().map(affordable).min().unwrap_or(0);
                let has_gain = i128::from(bound) - i128::from(sign * own.constant) > 0 || lo == hi;
                if multiple > 0 && has_gain {
                    total += multiple * (i128::from(bound) - i128::from(sign * own.constant));
                    own.terms
                        .iter()
                        .try_for_each(|&(atom, factor)| add(&mut parts, atom, -multiple * i128::from(sign * factor)))?;
                }
            }
        }
        Some(total + parts.iter().map(|(&cell, part)| self.least_part(cell, part)).sum::<i128>())
    }
}
