//! At most one of some Booleans: pairwise for a few, otherwise with a commander for each small group (Klieber and
//! Kwon). About 3n binary clauses; one true Boolean falsifies all others by unit propagation.

use super::{Bit, Cnf, FALSE};

const MOST_PAIRWISE: usize = 9;
const GROUP: usize = 4;

impl Cnf {
    pub(super) fn at_most_one(&mut self, bits: &[Bit], unless: &[Bit]) {
        let bits: Vec<Bit> = bits.iter().copied().filter(|&bit| bit != FALSE).collect();
        if bits.len() <= MOST_PAIRWISE {
            for (at, &a) in bits.iter().enumerate() {
                for &b in bits[at + 1..].iter() {
                    self.clause(unless, &[-a, -b]);
                }
            }
            return;
        }
        let command = |group: &[Bit]| {
            self.at_most_one(group, unless);
            self.any(group)
        };
        let commanders: Vec<Bit> = bits.chunks(GROUP).map(command).collect();
        self.at_most_one(&commanders, unless);
    }
}
