//! Finds constraints that are interchangeable, such as the totals of staff who are alike, so that states which differ
//! only by swapping them can merge.
//!
//! Think of each value of each level as a choice with effects on some trackers. A swap of trackers and levels is a
//! symmetry if it maps the choices of each level to those of its partner. Swaps are guessed greedily, and then checked
//! exactly. What a counter still needs is part of the state, so counters with different bounds can be swapped too.

use super::trackers::{Signature, Tracker};
use cmodel_work::states::Field;
use rustc_hash::FxHashMap;
use std::sync::Arc;

/// How many choices may be compared in the search for swaps.
const MOST_COMPARISONS: usize = 2_000_000;
/// What a wrong guess is charged beyond that, so that a model without symmetries is soon given up.
const COMPARISONS_PER_FAILURE: usize = 500;
/// Rows and columns, or columns and values. Sorting by more classes merges little more.
const MOST_CLASSES: usize = 2;
const MOST_MEMBERS: usize = 64;
/// The size of a member times the number of levels, which is the work of finding its groups.
const MOST_GROUPING: usize = 1_000_000;

/// A level, and the rank of one of its values.
pub type Choice = (usize, usize);

/// What a swap makes of the choices that it affects.
type Images = Arc<FxHashMap<Choice, Choice>>;

/// A tracker, and what a choice does to it. Sorted.
type Effects = Vec<(usize, i64)>;

/// Trackers and levels that move together. The members of a class list theirs in corresponding order.
#[derive(Clone, Default, PartialEq)]
struct Member {
    trackers: Vec<usize>,
    levels: Vec<usize>,
    /// Under its swap with the first member.
    images: Images,
}

/// Any two members can be swapped, with everything else staying as it is.
pub struct Class(Vec<Member>);

/// Disjoint pairs.
#[derive(Default)]
struct Swap {
    partners: FxHashMap<usize, usize>,
    pairs: Vec<(usize, usize)>,
}

impl Swap {
    fn image(&self, of: usize) -> usize {
        self.partners.get(&of).copied().unwrap_or(of)
    }

    /// Something that is paired with itself stays. `None` if either has a partner already.
    fn pair(&mut self, a: usize, b: usize) -> Option<()> {
        if self.partners.contains_key(&a) || self.partners.contains_key(&b) {
            return None;
        }
        self.partners.extend([(a, b), (b, a)]);
        self.pairs.extend((a != b).then_some((a, b)));
        Some(())
    }

    fn applied(&self, effects: &Effects) -> Effects {
        let mut image: Effects = effects.iter().map(|&(tracker, effect)| (self.image(tracker), effect)).collect();
        image.sort_unstable();
        image
    }

    fn sides(mut self) -> (Vec<usize>, Vec<usize>) {
        self.pairs.sort_unstable();
        self.pairs.into_iter().unzip()
    }
}

struct Search {
    signatures: Vec<Signature>,
    /// By level and rank.
    choices: Vec<Vec<Effects>>,
    /// For each tracker, the levels and ranks that have an effect on it.
    touching: Vec<Vec<Choice>>,
    comparisons_left: usize,
}

impl Search {
    /// The candidate that shares most effects with `wanted`; of equals, one at `level`.
    fn likest(&mut self, wanted: &Effects, level: usize, candidates: &[Choice]) -> Option<Choice> {
        self.comparisons_left = self.comparisons_left.checked_sub(candidates.len())?;
        let likeness = |&(other, rank): &Choice| {
            let shared = self.choices[other][rank].iter().filter(|effect| wanted.binary_search(effect).is_ok());
            (shared.count(), other == level)
        };
        candidates.iter().copied().rev().max_by_key(likeness)
    }

    /// Pairs the trackers in which a choice differs from its image, and returns that image.
    fn match_choice(&mut self, (level, rank): Choice, candidates: &[Choice], trackers: &mut Swap) -> Option<Choice> {
        let wanted = trackers.applied(&self.choices[level][rank]);
        let image = self.likest(&wanted, level, candidates)?;
        let found = &self.choices[image.0][image.1];
        let only_in = |a: &Effects, b: &Effects| {
            let mut rest: Effects = a.iter().copied().filter(|effect| b.binary_search(effect).is_err()).collect();
            rest.sort_by_key(|&(tracker, effect)| (self.signatures[tracker], effect));
            rest
        };
        let mut differences = only_in(&wanted, found).into_iter().zip(only_in(found, &wanted));
        differences.try_for_each(|(a, b)| trackers.pair(a.0, b.0)).map(|()| image)
    }

    /// A guess at all that must move if these two trackers are swapped.
    fn guess(&mut self, a: usize, b: usize) -> Option<(Swap, Swap)> {
        let mut trackers = Swap::default();
        let mut levels = Swap::default();
        let mut done = 0;
        trackers.pair(a, b)?;
        while let Some(&(from, to)) = trackers.pairs.get(done) {
            done += 1;
            for (level, rank) in self.touching[from].clone() {
                let partner = levels.partners.get(&level).copied();
                let is_free = |other: usize| partner.map_or(!levels.partners.contains_key(&other), |at| at == other);
                let candidates: Vec<_> = self.touching[to].iter().copied().filter(|choice| is_free(choice.0)).collect();
                let (other, _) = self.match_choice((level, rank), &candidates, &mut trackers)?;
                if partner.is_none() && levels.pair(level, other).is_some() && other != level {
                    let mut left: Vec<_> = (0..self.choices[other].len()).map(|rank| (other, rank)).collect();
                    for rank in 0..self.choices[level].len() {
                        let image = self.match_choice((level, rank), &left, &mut trackers)?;
                        left.retain(|&choice| choice != image);
                    }
                }
            }
        }
        Some((trackers, levels))
    }

    /// `None` unless the swap is a symmetry.
    fn verified(&self, trackers: &Swap, levels: &Swap) -> Option<Images> {
        trackers.pairs.iter().all(|&(a, b)| self.signatures[a] == self.signatures[b]).then_some(())?;
        let touched = trackers.partners.keys().flat_map(|&tracker| &self.touching[tracker]).map(|choice| choice.0);
        let mut affected: Vec<usize> = touched.chain(levels.partners.keys().copied()).collect();
        affected.sort_unstable();
        affected.dedup();
        let sorted = |level: usize, swap: &Swap| {
            let mut choices: Vec<_> =
                self.choices[level].iter().map(|effects| swap.applied(effects)).zip(0..).collect();
            choices.sort_unstable();
            choices
        };
        let mut images = FxHashMap::default();
        for level in affected {
            let own = sorted(level, trackers);
            let partners = sorted(levels.image(level), &Swap::default());
            own.iter().map(|choice| &choice.0).eq(partners.iter().map(|choice| &choice.0)).then_some(())?;
            images.extend(own.iter().zip(&partners).map(|(a, b)| ((level, a.1), (levels.image(level), b.1))));
        }
        Some(images.into())
    }

    fn swapped(&mut self, a: usize, b: usize) -> Option<[Member; 2]> {
        self.comparisons_left = self.comparisons_left.checked_sub(self.touching[a].len())?;
        let (trackers, levels) = self.guess(a, b)?;
        let images = self.verified(&trackers, &levels)?;
        let trackers = trackers.sides();
        let levels = levels.sides();
        let first = Member { trackers: trackers.0, levels: levels.0, images: Images::default() };
        Some([first, Member { trackers: trackers.1, levels: levels.1, images }])
    }
}

/// The largest classes. `values` are those of each level.
pub fn classes(trackers: &[Tracker], values: &[Vec<i64>]) -> Vec<Class> {
    let mut search = Search {
        signatures: trackers.iter().enumerate().map(|(number, tracker)| tracker.signature(number)).collect(),
        choices: values.iter().map(|values| vec![Vec::new(); values.len()]).collect(),
        touching: vec![Vec::new(); trackers.len()],
        comparisons_left: MOST_COMPARISONS,
    };
    for (number, tracker) in trackers.iter().enumerate() {
        for (level, rank, effect) in tracker.effects(values) {
            search.choices[level][rank].push((number, effect));
            search.touching[number].push((level, rank));
        }
    }
    // Trackers that stay open longest do most to make a layer wide.
    let mut seeds: Vec<usize> = (0..trackers.len()).collect();
    seeds.sort_by_key(|&at| std::cmp::Reverse(trackers[at].last - trackers[at].first));
    let mut classes = Vec::<Class>::new();
    let mut is_placed = vec![false; trackers.len()];
    for &a in &seeds {
        if is_placed[a] || search.comparisons_left < trackers.len() {
            continue;
        }
        search.comparisons_left -= trackers.len() / 8;
        for b in (0..trackers.len()).filter(|&b| b != a && trackers[a].overlaps(&trackers[b])) {
            let is_alike =
                search.signatures[a] == search.signatures[b] && search.touching[a].len() == search.touching[b].len();
            if !is_alike {
                continue;
            }
            let Some([first, other]) = search.swapped(a, b) else {
                search.comparisons_left = search.comparisons_left.saturating_sub(COMPARISONS_PER_FAILURE);
                continue;
            };
            for &tracker in first.trackers.iter().chain(&other.trackers) {
                is_placed[tracker] = true;
            }
            if (first.trackers.len() + first.levels.len()).saturating_mul(values.len()) > MOST_GROUPING {
                continue;
            }
            match classes.iter_mut().find(|class| class.0[0] == first) {
                Some(class) if class.has_room_for(&other) => class.0.push(other),
                Some(_) => {}
                None => classes.push(Class(vec![first, other])),
            }
        }
    }
    classes.sort_by_key(|class| std::cmp::Reverse(class.0.len()));
    classes.truncate(MOST_CLASSES);
    classes
}

impl Class {
    fn has_room_for(&self, new: &Member) -> bool {
        let are_apart = |a: &[usize], b: &[usize]| !a.iter().any(|item| b.contains(item));
        self.0.len() < MOST_MEMBERS
            && self.0.iter().all(|old| are_apart(&old.trackers, &new.trackers) && are_apart(&old.levels, &new.levels))
    }

    pub fn size(&self) -> usize {
        self.0.len()
    }

    pub fn trackers(&self) -> impl Iterator<Item = usize> {
        self.0.iter().flat_map(|member| member.trackers.iter().copied())
    }

    /// The members that are interchangeable after a level: those that the sweep has got equally far with.
    pub fn groups_after(&self, level: usize, trackers: &[Tracker], fields: &[Field]) -> Vec<Group> {
        let is_open = |&tracker: &usize| (trackers[tracker].first..trackers[tracker].last).contains(&level);
        let profile = |member: &Member| {
            // One that has not opened yet will start from its own bound, which no state holds.
            let stand = |at: &usize| (is_open(at), (level < trackers[*at].first).then(|| trackers[*at].anchor()));
            let stands: Vec<_> = member.trackers.iter().map(stand).collect();
            (stands, member.levels.iter().map(|&other| other <= level).collect::<Vec<_>>())
        };
        let mut members: Vec<_> = self.0.iter().map(|member| (profile(member), member)).collect();
        members.sort_by(|a, b| a.0.cmp(&b.0));
        let open_fields =
            |member: &Member| member.trackers.iter().filter(|at| is_open(at)).map(|&at| fields[at]).collect();
        let groups = members.chunk_by(|a, b| a.0 == b.0).filter(|alike| alike.len() > 1);
        groups
            .map(|alike| Group {
                fields: alike.iter().map(|member| open_fields(member.1)).collect(),
                images: alike.iter().map(|member| member.1.images.clone()).collect(),
            })
            .filter(|group| {
                (1..=64).contains(&group.fields[0].iter().map(|field| field.mask.count_ones()).sum::<u32>())
            })
            .collect()
    }
}

/// Some interchangeable members, in the order of their class.
pub struct Group {
    /// Those of one member fit a word.
    fields: Vec<Vec<Field>>,
    images: Vec<Images>,
}

impl Group {
    fn codes(&self, key: &[u64]) -> impl Iterator<Item = u64> {
        let append = |code: u64, field: &Field| code << field.mask.count_ones() | field.get(key);
        self.fields.iter().map(move |fields| fields.iter().fold(0, append))
    }

    /// Changes a key into the one of its kind that has the members in rising order.
    pub fn sort(&self, key: &mut [u64]) {
        let codes = &mut [0u64; MOST_MEMBERS][..self.fields.len()];
        for (slot, code) in codes.iter_mut().zip(self.codes(key)) {
            *slot = code;
        }
        codes.sort_unstable();
        for (code, fields) in codes.iter_mut().zip(&self.fields) {
            for field in fields.iter().rev() {
                field.set(key, *code & field.mask);
                *code >>= field.mask.count_ones();
            }
        }
    }

    /// Pairs of members, each with the earlier one first.
    pub fn swaps_that_sort(&self, key: &[u64]) -> Vec<[usize; 2]> {
        let mut codes = Vec::from_iter(self.codes(key));
        let mut swaps = Vec::new();
        for at in 0..codes.len() {
            if let Some(least) = (at..codes.len()).min_by_key(|&other| codes[other]).filter(|&least| least != at) {
                codes.swap(at, least);
                swaps.push([at, least]);
            }
        }
        swaps
    }

    /// What a choice becomes when two members are swapped, which takes three swaps with the first of their class.
    pub fn swapped(&self, [a, b]: [usize; 2], choice: Choice) -> Choice {
        [a, b, a].iter().fold(choice, |choice, &member| self.images[member].get(&choice).copied().unwrap_or(choice))
    }

    pub fn ticks(&self) -> usize {
        2 * self.fields.len() * self.fields[0].len()
    }
}
