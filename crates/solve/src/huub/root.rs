//! Keeps CaDiCaL from getting a unit clause as a lazy reason.
//!
//! It asks for such reasons in the middle of analysing a conflict, drops their literals that are false at the root, and
//! crashes if only one is left. That happens wherever a propagator finds late what already followed at the root.

use pindakaas::{Lit, Var};

/// What is known of CaDiCaL's trail.
#[derive(Default)]
pub struct Root {
    level: usize,
    /// By variable: whether it was assigned at the root.
    is_fixed: Vec<bool>,
    /// The first literal that was assigned above the root, and its level.
    first_above: Option<(Lit, usize)>,
}

fn index(var: Var) -> usize {
    i32::from(var) as usize
}

impl Root {
    pub fn decide(&mut self) {
        self.level += 1;
    }

    pub fn backtrack(&mut self, level: usize) {
        self.level = self.level.min(level);
        self.first_above.take_if(|first| first.1 > level);
    }

    pub fn assign(&mut self, lits: &[Lit]) {
        if self.level > 0 {
            self.first_above = self.first_above.or(lits.first().map(|&lit| (lit, self.level)));
            return;
        }
        for lit in lits {
            let index = index(lit.var());
            self.is_fixed.resize(self.is_fixed.len().max(index + 1), false);
            self.is_fixed[index] = true;
        }
    }

    /// Whether [`Root::pad`] can serve a literal that is propagated now.
    pub fn can_explain_lazily(&self) -> bool {
        self.level == 0 || self.first_above.is_some()
    }

    /// Weakens a reason that rests on the root alone, by a literal that was assigned before the propagated one.
    pub fn pad(&self, propagated: Lit, clause: &mut Vec<Lit>) {
        let is_dropped = |lit: &Lit| self.is_fixed.get(index(lit.var())) == Some(&true);
        if let Some((first, _)) = self.first_above.filter(|first| first.0.var() != propagated.var())
            && clause.iter().all(|lit| *lit == propagated || is_dropped(lit))
        {
            clause.push(!first);
        }
    }
}
