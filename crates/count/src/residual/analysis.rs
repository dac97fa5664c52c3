//! Works out the [`Formula`] of a residual.

use super::formula::{Formula, Tally};
use super::space::Space;
use super::terms::{Few, Kind, Term, Var};
use cmodel_model::graph::DisjointSets;
use std::rc::Rc;

impl Space {
    /// With the present domains.
    pub(super) fn may_reach(&self, tally: &Tally) -> bool {
        let mut least = 0;
        let mut most = 0;
        for (var, values, weight) in &tally.terms {
            let words = || self.domain(*var).iter().zip(&**values);
            let may_count = words().any(|(left, counted)| left & counted != 0);
            let must_count = words().all(|(left, counted)| left & !counted == 0);
            let ends = [may_count, must_count].map(|counts| weight * i64::from(counts));
            least += ends[0].min(ends[1]);
            most += ends[0].max(ends[1]);
        }
        least <= tally.most && tally.least <= most
    }

    fn tally(&mut self, condition: Term) -> Option<Tally> {
        let Kind::Within(totals) = self.terms[condition].kind.clone() else { return None };
        let sum = self.terms[self.terms[condition].args[0]].clone();
        let Kind::Sum(weights, 0) = &sum.kind else { return None };
        let term = |(&test, &weight): (&Term, &i64)| match (&self.terms[test].kind, self.terms[test].few) {
            (Kind::Within(_), Few::One(var)) => Some((var, self.supports(test, var), weight)),
            _ => None,
        };
        let terms: Vec<_> = sum.args.iter().zip(&**weights).map(term).collect::<Option<_>>()?;
        self.terms.bytes += 32 * terms.len();
        Some(Tally { terms, least: totals.lo(), most: totals.hi() })
    }

    pub(super) fn formula(&mut self, term: Term) -> Rc<Formula> {
        if let Some(known) = self.formulas.get(&term) {
            return known.clone();
        }
        let formula = Rc::new(self.analyse(term));
        self.terms.bytes += 200 + 8 * formula.vars.len();
        self.formulas.insert(term, formula.clone());
        formula
    }

    fn analyse(&mut self, term: Term) -> Formula {
        let conjuncts = self.terms.conjuncts(term);
        let scopes = Vec::from_iter(conjuncts.iter().map(|&conjunct| self.vars_of(conjunct)));
        let mut degrees = vec![0; self.variables.len()];
        let mut sets = DisjointSets::new(self.variables.len());
        let mut joins = 0;
        for scope in &scopes {
            for &var in scope.iter() {
                degrees[var as usize] += 1;
                joins += usize::from(sets.join(scope[0] as usize, var as usize));
            }
            self.terms.spent += 10 + 3 * scope.len() as u64;
        }
        self.terms.spent += 100 + 2 * degrees.len() as u64;
        let vars = Vec::from_iter((0..degrees.len() as Var).filter(|&var| degrees[var as usize] > 0));
        degrees.retain(|&degree| degree > 0);
        let mut components = Vec::new();
        if vars.len() > joins + 1 {
            let roots = scopes.iter().map(|scope| sets.find(scope[0] as usize));
            let mut by_root = Vec::from_iter(roots.zip(conjuncts.iter().copied()));
            by_root.sort_unstable();
            for same in by_root.chunk_by(|a, b| a.0 == b.0) {
                components.push(self.terms.all(same.iter().map(|entry| entry.1).collect()));
            }
        }
        let are_distinct = conjuncts.iter().filter(|&&conjunct| self.terms[conjunct].kind == Kind::AllDifferent);
        let as_vars = |&conjunct: &Term| self.terms[conjunct].args.iter().map(|&arg| self.terms.var(arg)).collect();
        let distinct = are_distinct.filter_map(as_vars).collect();
        let tallies = conjuncts.iter().filter_map(|&conjunct| self.tally(conjunct)).collect();
        Formula { tallies, named_values: self.named_values(term, &vars), vars, degrees, components, distinct }
    }

    /// In rising order.
    fn vars_of(&mut self, term: Term) -> Rc<[Var]> {
        if let Some(Some(known)) = self.scopes.get(term.0 as usize) {
            return known.clone();
        }
        let subterms = self.subterms(term);
        let mut vars = Vec::from_iter(subterms.into_iter().filter_map(|subterm| self.terms.var(subterm)));
        vars.sort_unstable();
        self.terms.bytes += 32 + 4 * vars.len();
        self.scopes.resize(self.terms.size(), None);
        self.scopes[term.0 as usize].insert(vars.into()).clone()
    }

    /// The term and all that it is made of, once each.
    pub(super) fn subterms(&mut self, term: Term) -> Vec<Term> {
        self.seen.forget(&self.terms);
        let mut found = vec![term];
        let mut next = 0;
        while let Some(&parent) = found.get(next) {
            next += 1;
            for &arg in self.terms[parent].args.iter() {
                if self.seen.get(arg).is_none() {
                    self.seen.set(arg, 0);
                    found.push(arg);
                }
            }
        }
        self.terms.spent += 6 * found.len() as u64;
        found
    }
}
