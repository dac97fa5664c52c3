//! The values that each variable has left, and the reasoning that removes them.

use super::bits::Bits;
use super::network::{Demand, Group, Literal, Network, Propagator, Restriction, Slope, Support, Weights};
use cmodel_encode::flat::Lit;
use cmodel_work::Ticks;
use std::collections::VecDeque;

/// Some variable has no value left.
pub struct Conflict;

pub type Narrowed = Result<(), Conflict>;

pub struct Domains<const W: usize> {
    pub sets: Vec<Bits<W>>,
    /// For each wide variable: its least and greatest values.
    pub ends: Vec<[i64; 2]>,
    /// Assumptions on wide variables. Their gaps must be looked at again whenever an end moves.
    pub assumed: Vec<Lit>,
    /// What each change replaced: a variable, the index of a word of its set, and that word. The ends of a wide
    /// variable count as the words `W` and `W + 1`.
    trail: Vec<(u32, u32, u64)>,
    /// Counts the checkpoints and the returns to them.
    era: u64,
    /// For each wide variable: the era in which its ends were last put on the trail.
    saved_in: Vec<u64>,
    pub ticks: Ticks,
    changed: Vec<u32>,
    is_changed: Vec<bool>,
    /// The second holds the costly propagators, which wait until the first is empty.
    queues: [VecDeque<u32>; 2],
    is_queued: Vec<bool>,
    /// For each group and value: a support that was open when it was last looked at.
    residues: Vec<Vec<u32>>,
}

impl Weights {
    #[inline]
    pub fn bounds<const W: usize>(&self, set: Bits<W>) -> (i64, i64) {
        match self.slope {
            Slope::Rising => (self.by_rank[set.first()], self.by_rank[set.last()]),
            Slope::Falling => (self.by_rank[set.last()], self.by_rank[set.first()]),
            Slope::Mixed => set
                .iter()
                .map(|rank| self.by_rank[rank])
                .fold((i64::MAX, i64::MIN), |(lo, hi), w| (lo.min(w), hi.max(w))),
        }
    }

    pub fn within<const W: usize>(&self, mut set: Bits<W>, lo: i64, hi: i64) -> Bits<W> {
        let fits = |rank: usize| (lo..=hi).contains(&self.by_rank[rank]);
        if self.slope == Slope::Mixed {
            return set.filter(fits);
        }
        while !set.is_empty() && !fits(set.first()) {
            set.flip(set.first());
        }
        while !set.is_empty() && !fits(set.last()) {
            set.flip(set.last());
        }
        set
    }
}

impl<const W: usize> Domains<W> {
    /// With every variable and propagator waiting to be looked at.
    pub fn new(network: &Network<W>) -> Self {
        let vars = network.values.len();
        let mut domains = Domains {
            sets: network.values.iter().map(|values| (0..values.len()).collect()).collect(),
            ends: network.wide.iter().map(|wide| wide.as_ref().map_or([0; 2], |all| [all.lo(), all.hi()])).collect(),
            assumed: Vec::new(),
            trail: Vec::new(),
            era: 1,
            saved_in: vec![0; vars],
            ticks: 0,
            changed: (0..vars as u32).collect(),
            is_changed: vec![true; vars],
            queues: Default::default(),
            is_queued: Vec::new(),
            residues: network.groups.iter().map(|group| vec![0; group.supports.len()]).collect(),
        };
        domains.wake_from(network, 0);
        domains
    }

    /// Queues the propagators from this one on.
    pub fn wake_from(&mut self, network: &Network<W>, first: usize) {
        self.is_queued.resize(network.propagators.len(), false);
        for propagator in first..network.propagators.len() {
            self.wake(network, propagator as u32);
        }
    }

    #[inline]
    fn wake(&mut self, network: &Network<W>, propagator: u32) {
        if !std::mem::replace(&mut self.is_queued[propagator as usize], true) {
            let is_costly = matches!(network.propagators[propagator as usize].demand, Demand::Cover(_));
            self.queues[usize::from(is_costly)].push_back(propagator);
        }
    }

    #[inline]
    pub fn restrict(&mut self, (var, allowed): Literal<W>) -> Narrowed {
        let mut new = self.sets[var as usize] & allowed;
        if new.is_empty() {
            return Err(Conflict);
        }
        for index in 0..W {
            self.replace_word(var, index, *new.word(index));
        }
        Ok(())
    }

    /// Like `restrict`, but in a time that does not grow with the domain.
    #[inline]
    fn remove(&mut self, var: u32, rank: usize) -> Narrowed {
        let word = *self.sets[var as usize].word(rank / 64) & !(1 << (rank % 64));
        if word == 0 && self.sets[var as usize].has(rank) && self.sets[var as usize].is_single() {
            return Err(Conflict);
        }
        self.replace_word(var, rank / 64, word);
        Ok(())
    }

    #[inline]
    fn replace_word(&mut self, var: u32, index: usize, new: u64) {
        let old = std::mem::replace(self.sets[var as usize].word(index), new);
        if new != old {
            self.trail.push((var, index as u32, old));
            self.note_change(var);
        }
    }

    /// Ends can creep for millions of steps, so only the first change since a checkpoint goes on the trail.
    pub fn replace_ends(&mut self, var: u32, new: [i64; 2]) {
        let old = std::mem::replace(&mut self.ends[var as usize], new);
        if std::mem::replace(&mut self.saved_in[var as usize], self.era) != self.era {
            self.trail.extend([0, 1].map(|end| (var, (W + end) as u32, old[end].cast_unsigned())));
        }
        self.note_change(var);
    }

    #[inline]
    fn note_change(&mut self, var: u32) {
        if !std::mem::replace(&mut self.is_changed[var as usize], true) {
            self.changed.push(var);
        }
    }

    #[inline]
    pub fn impose(&mut self, network: &Network<W>, restriction: &Restriction<W>) -> Narrowed {
        match restriction {
            Restriction::Listed(literal) => self.restrict(*literal),
            Restriction::Wide(lit) => self.restrict_ends(network, lit),
        }
    }

    /// What [`undo`](Self::undo) takes to come back here. Nothing may be waiting.
    pub fn checkpoint(&mut self) -> usize {
        debug_assert!(self.changed.is_empty() && self.queues.iter().all(VecDeque::is_empty));
        self.era += 1;
        self.trail.len()
    }

    pub fn undo(&mut self, checkpoint: usize) {
        self.era += 1;
        for (var, index, old) in self.trail.drain(checkpoint..).rev() {
            match (index as usize).checked_sub(W) {
                None => *self.sets[var as usize].word(index as usize) = old,
                Some(end) => self.ends[var as usize][end] = old.cast_signed(),
            }
        }
        for var in self.changed.drain(..) {
            self.is_changed[var as usize] = false;
        }
        for queue in &mut self.queues {
            for propagator in queue.drain(..) {
                self.is_queued[propagator as usize] = false;
            }
        }
    }

    /// Once every variable is fixed.
    pub fn solution(&self, network: &Network<W>) -> Vec<i64> {
        let value = |var: usize| match network.wide[var] {
            None => network.values[var][self.sets[var].first()],
            Some(_) => self.ends[var][0],
        };
        (0..self.sets.len()).map(value).collect()
    }

    /// Whether it has come to an end. Past the deadline it pauses, and another call goes on.
    pub fn propagate(&mut self, network: &Network<W>, deadline: Ticks) -> Result<bool, Conflict> {
        while self.ticks <= deadline {
            while let Some(var) = self.changed.pop() {
                self.is_changed[var as usize] = false;
                self.spread(network, var as usize)?;
            }
            if let Some(next) = self.queues.iter_mut().find_map(VecDeque::pop_front) {
                self.is_queued[next as usize] = false;
                self.enforce(network, &network.propagators[next as usize])?;
                continue;
            }
            for at in 0..self.assumed.len() {
                self.restrict_ends(network, &self.assumed[at].clone())?;
            }
            if self.changed.is_empty() {
                return Ok(true);
            }
        }
        Ok(false)
    }

    fn spread(&mut self, network: &Network<W>, var: usize) -> Narrowed {
        let set = self.sets[var];
        if set.is_single() {
            for &(group, member) in &network.memberships[var] {
                let group = &network.groups[group as usize];
                let supports = &group.supports[group.members[member as usize].1[set.first()] as usize];
                self.ticks += supports.len() as Ticks;
                for other in supports.iter().filter(|support| support.member != member) {
                    self.remove(other.var, other.rank as usize)?;
                }
            }
        }
        self.ticks += 1 + network.watchers[var].len() as Ticks / 2;
        for &(propagator, quiet) in &network.watchers[var] {
            if (set & quiet).is_empty() {
                self.wake(network, propagator);
            }
        }
        Ok(())
    }

    fn enforce(&mut self, network: &Network<W>, propagator: &Propagator<W>) -> Narrowed {
        let mut way_out = None;
        self.ticks += 2;
        for &(var, values) in &propagator.unless {
            let set = self.sets[var as usize];
            let allowed = set & values;
            if allowed.is_empty() {
                continue;
            }
            // Nothing follows while `unless` holds, or while two of its literals still can.
            if allowed == set || way_out.is_some() {
                return Ok(());
            }
            way_out = Some((var, values));
        }
        let mut wide_way_out = None;
        for lit in &propagator.wide_unless {
            match self.truth(lit) {
                Some(false) => {}
                None if way_out.is_none() && wide_way_out.is_none() => wide_way_out = Some(lit),
                _ => return Ok(()),
            }
        }
        let must = way_out.is_none() && wide_way_out.is_none();
        let is_possible = match &propagator.demand {
            Demand::False => false,
            Demand::Sum { terms, lo, hi } => self.sum(terms, *lo, *hi, must)?,
            Demand::NotEqual { terms, value } => self.not_equal(terms, *value, must)?,
            Demand::WideSum(sum) => self.wide_sum(network, &sum.0, sum.1, must)?,
            Demand::WideNotEqual(sum) => self.wide_not_equal(network, &sum.0, sum.1),
            Demand::Product(vars) => return self.product(network, *vars),
            Demand::Cover(group) => return self.cover(*group, &network.groups[*group]),
        };
        match wide_way_out {
            _ if is_possible => Ok(()),
            Some(lit) => self.restrict_ends(network, lit),
            None => self.restrict(way_out.ok_or(Conflict)?),
        }
    }

    /// Whether the sum can lie within its bounds. If it `must`, removes the values that put it outside.
    fn sum(&mut self, terms: &[Weights], lo: i64, hi: i64, must: bool) -> Result<bool, Conflict> {
        let mut least = 0;
        let mut most = 0;
        let mut widest = 0;
        let mut open = 0;
        let mut last_two = [0; 2];
        self.ticks += terms.len() as Ticks;
        for (at, term) in terms.iter().enumerate() {
            let (low, high) = term.bounds(self.sets[term.var as usize]);
            least += low;
            most += high;
            widest = widest.max(high - low);
            if low != high {
                open += 1;
                last_two = [last_two[1], at];
            }
        }
        if most < lo || hi < least || !must {
            return Ok(lo <= most && least <= hi);
        }
        let [a, b] = last_two;
        if open == 2 && lo == hi && terms[a].slope != Slope::Mixed && terms[b].slope != Slope::Mixed {
            let rest =
                least - [a, b].iter().map(|&at| terms[at].bounds(self.sets[terms[at].var as usize]).0).sum::<i64>();
            return self.pair(&terms[a], &terms[b], lo - rest).map(|()| true);
        }
        let slack = (most - lo).min(hi - least);
        if widest <= slack {
            return Ok(true);
        }
        for term in terms {
            let set = self.sets[term.var as usize];
            let (low, high) = term.bounds(set);
            if high - low > slack {
                self.ticks += 3;
                self.restrict((term.var, term.within(set, lo - (most - high), hi - (least - low))))?;
            }
        }
        Ok(true)
    }

    /// Keeps the values of two monotone terms that have a partner with which they add up to `total`.
    fn pair(&mut self, a: &Weights, b: &Weights, total: i64) -> Narrowed {
        let mut left_a = self.sets[a.var as usize];
        let mut left_b = self.sets[b.var as usize];
        let mut kept_a = Bits::EMPTY;
        let mut kept_b = Bits::EMPTY;
        let mut matched = None;
        // `a` is walked upwards and `b` downwards, so each value is met once.
        while !left_a.is_empty() {
            let rank_a = if a.slope == Slope::Rising { left_a.first() } else { left_a.last() };
            let wanted = total - a.by_rank[rank_a];
            while !left_b.is_empty() {
                let rank_b = if b.slope == Slope::Rising { left_b.last() } else { left_b.first() };
                if b.by_rank[rank_b] < wanted {
                    break;
                }
                if b.by_rank[rank_b] == wanted {
                    kept_b.flip(rank_b);
                    matched = Some(wanted);
                }
                left_b.flip(rank_b);
            }
            if matched == Some(wanted) {
                kept_a.flip(rank_a);
            }
            left_a.flip(rank_a);
            self.ticks += 2;
        }
        self.restrict((a.var, kept_a))?;
        self.restrict((b.var, kept_b))
    }

    fn not_equal(&mut self, terms: &[Weights], mut value: i64, must: bool) -> Result<bool, Conflict> {
        let mut open = None;
        for term in terms {
            let (low, high) = term.bounds(self.sets[term.var as usize]);
            self.ticks += 1;
            if low == high {
                value -= low;
            } else if open.replace(term).is_some() {
                return Ok(true);
            }
        }
        if let Some(term) = open.filter(|_| must) {
            self.restrict((term.var, self.sets[term.var as usize].filter(|rank| term.by_rank[rank] != value)))?;
        }
        Ok(open.is_some() || value != 0)
    }

    /// Where there are just as many values as members, a value that only one member can take goes to it.
    fn cover(&mut self, number: usize, group: &Group) -> Narrowed {
        for (value, supports) in group.supports.iter().enumerate() {
            let is_open = |support: &Support| self.sets[support.var as usize].has(support.rank as usize);
            // Going round from the last open support keeps a long search from passing the closed ones again and again.
            let residue = self.residues[number][value] as usize;
            let mut open = (residue..supports.len()).chain(0..residue).filter(|&at| is_open(&supports[at]));
            let at = open.next().ok_or(Conflict)?;
            let Support { member, var, .. } = supports[at];
            let set = &self.sets[var as usize];
            let is_forced = !set.is_single() && open.all(|other| supports[other].member == member);
            self.residues[number][value] = at as u32;
            self.ticks += 1 + supports.len().min(96) as Ticks / 3;
            if is_forced {
                let own = &supports[supports.partition_point(|support| support.member < member)..];
                let ranks = own.iter().take_while(|support| support.member == member);
                self.restrict((var, ranks.map(|support| support.rank as usize).collect()))?;
            }
        }
        Ok(())
    }
}
