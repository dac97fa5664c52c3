//! The moves of the general search. They come from the shapes of the arrays, and from the cells that a constraint counts
//! or keeps distinct. Which kinds suit a model is learnt while it is searched.

use crate::local::network::Network;
use crate::local::terms::{Condition, Support, Terms};
use cmodel_model::domain::Domain;
use cmodel_model::op::Op;
use cmodel_model::typed::Layout;
use fastrand::Rng;
use rustc_hash::FxHashSet;

/// An array with more axes has the first ones taken as one.
const MOST_AXES: usize = 4;
/// No move takes in more cells than this.
const LARGEST_MOVE: usize = 200;
const LONGEST_BLOCK: usize = 8;
/// A trade looks at so many cells for those that it moves.
const TRADE_DRAWS: usize = 16;

/// What an exchange of two parts of an array does along one axis.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Role {
    /// Both parts are at one index.
    Same,
    /// Each is at an index of its own.
    Differs,
    /// Both span the whole axis.
    Whole,
    /// Both span the same few indices.
    Block,
    /// Each spans a few indices of its own.
    MovedBlock,
    /// Both span the same two blocks.
    TwoBlocks,
}

#[derive(Clone, Copy, Debug)]
pub enum Kind {
    /// A new value for one cell.
    Change,
    Exchange {
        array: usize,
        roles: [Role; MOST_AXES],
    },
    /// One value for a block along an axis.
    Fill {
        array: usize,
        axis: usize,
    },
    /// A block along an axis moves on by one place, and the value at its end goes to its start.
    Rotate {
        array: usize,
        axis: usize,
    },
    Reverse {
        array: usize,
        axis: usize,
    },
    /// In a list, up to four cells that have either of two values take the other, as when bins trade two items for one.
    Trade {
        array: usize,
    },
    /// Two cells of a group exchange their values.
    GroupSwap,
    /// New values for two cells of a group.
    GroupChange,
}

impl Kind {
    fn fewest_changes(self) -> usize {
        match self {
            Kind::Change => 1,
            Kind::Exchange { roles, .. } if roles.iter().any(|role| !matches!(role, Role::Same | Role::Differs)) => 3,
            Kind::Rotate { .. } | Kind::Reverse { .. } | Kind::Trade { .. } => 3,
            Kind::Exchange { .. } | Kind::Fill { .. } | Kind::GroupSwap | Kind::GroupChange => 2,
        }
    }
}

#[derive(Clone)]
struct Array {
    first: usize,
    sizes: Vec<usize>,
    strides: Vec<usize>,
    /// For an array of Booleans, the cells that are true, since most moves between the others would change nothing.
    marked: Option<Vec<u32>>,
}

impl Array {
    fn size(&self) -> usize {
        self.sizes[0] * self.strides[0]
    }

    fn index(&self, cell: usize, axis: usize) -> usize {
        (cell - self.first) as u32 as usize / self.strides[axis] % self.sizes[axis]
    }
}

#[derive(Clone)]
pub struct Moves {
    pub kinds: Vec<Kind>,
    domains: Vec<Domain>,
    /// For a cell whose values are from 0 to 63, a bit for each.
    masks: Vec<u64>,
    free: Vec<u32>,
    arrays: Vec<Array>,
    /// For each cell, its array.
    homes: Vec<u32>,
    /// For each marked cell, its place in its array's list.
    places: Vec<u32>,
    groups: Vec<Vec<u32>>,
    groups_of: Vec<Vec<u32>>,
    /// The move: cells with their new values.
    pub changes: Vec<(usize, i64)>,
    /// The pairs of cells of an exchange.
    pairs: Vec<(usize, usize)>,
}

fn sizes_of(layout: &Layout) -> Vec<usize> {
    let Layout::List(_, items) = layout else { return Vec::new() };
    [vec![items.len()], items.first().map_or(Vec::new(), sizes_of)].concat()
}

fn exchanges(sizes: &[usize]) -> Vec<[Role; MOST_AXES]> {
    use Role::*;
    let mut all = vec![[Same; MOST_AXES]];
    for (axis, &size) in sizes.iter().enumerate() {
        let roles: &[Role] =
            if size > 3 { &[Same, Differs, Whole, Block, MovedBlock, TwoBlocks] } else { &[Same, Differs, Whole] };
        let with =
            |own: [Role; MOST_AXES], role: Role| std::array::from_fn(|at| if at == axis { role } else { own[at] });
        all = all.into_iter().flat_map(|own| roles.iter().map(move |&role| with(own, role))).collect();
    }
    all.retain(|roles| {
        let count = |wanted: &[Role]| roles.iter().filter(|role| wanted.contains(role)).count();
        let spanned: usize =
            roles.iter().zip(sizes).map(|(role, &size)| if *role == Whole { size } else { 1 }).product();
        let blocks = count(&[Block, MovedBlock, TwoBlocks]);
        let is_simple = blocks == 0 || blocks == 1 && count(&[Differs, MovedBlock]) == 1;
        count(&[Differs, MovedBlock]) > 0 && is_simple && spanned * if blocks > 0 { 4 } else { 1 } <= LARGEST_MOVE
    });
    all
}

/// The cells that each constraint counts or keeps distinct.
fn groups(terms: &Terms) -> Vec<Vec<u32>> {
    let mut seen = FxHashSet::default();
    let of = |condition: &Condition| {
        let parts: Vec<_> = match condition {
            Condition::Range { sum, .. } => terms.expanded(sum).terms.iter().map(|term| term.0).collect(),
            Condition::Holds(expr) if matches!(terms.exprs[*expr].op, Op::AllDifferent | Op::AllDifferentExcept) => {
                vec![*expr]
            }
            Condition::Holds(_) => Vec::new(),
        };
        let is_list = |expr: &_| matches!(terms.exprs[*expr].op, Op::AllDifferent | Op::AllDifferentExcept | Op::Count);
        let items = parts
            .iter()
            .flat_map(|part| if is_list(part) { &terms.exprs[*part].args[..] } else { std::slice::from_ref(part) });
        let cell = |&item| {
            if let Support::One(cell) = terms.support(item) { terms.is_free(cell).then_some(cell as u32) } else { None }
        };
        let mut cells: Vec<u32> = items.filter_map(cell).collect();
        cells.sort_unstable();
        cells.dedup();
        cells
    };
    terms.conditions.iter().map(of).filter(|cells| cells.len() > 1 && seen.insert(cells.clone())).collect()
}

impl Moves {
    /// `None` if no cell is free.
    pub fn new(terms: &Terms) -> Option<Moves> {
        let cells = terms.domains.len();
        let own_domain = |cell: usize| {
            if terms.is_free(cell) { terms.domains[cell].clone() } else { Domain::single(terms.domains[cell].lo()) }
        };
        let domains: Vec<Domain> = (0..cells).map(own_domain).collect();
        let mask = |domain: &Domain| {
            if domain.lo() >= 0 && domain.hi() < 64 { domain.values().map(|value| 1 << value).sum() } else { 0 }
        };
        let mut moves = Moves {
            kinds: vec![Kind::Change],
            masks: domains.iter().map(mask).collect(),
            domains,
            free: (0..cells as u32).filter(|&cell| terms.is_free(cell as usize)).collect(),
            arrays: Vec::new(),
            homes: vec![u32::MAX; cells],
            places: vec![0; cells],
            groups: groups(terms),
            groups_of: vec![Vec::new(); cells],
            changes: Vec::new(),
            pairs: Vec::new(),
        };
        for (group, cells) in (0..).zip(&moves.groups) {
            cells.iter().for_each(|&cell| moves.groups_of[cell as usize].push(group));
        }
        if !moves.groups.is_empty() {
            moves.kinds.extend([Kind::GroupSwap, Kind::GroupChange]);
        }
        let mut first = 0;
        for item in &terms.model.variables.items {
            let size = item.layout.size();
            if (first..first + size).filter(|&cell| terms.is_free(cell)).count() > 1 {
                moves.add_array(first, sizes_of(&item.layout));
            }
            first += size;
        }
        (!moves.free.is_empty()).then_some(moves)
    }

    fn add_array(&mut self, first: usize, mut sizes: Vec<usize>) {
        sizes.retain(|&size| size > 1);
        while sizes.len() > MOST_AXES {
            sizes[0] *= sizes.remove(1);
        }
        let strides: Vec<usize> = (0..sizes.len()).map(|axis| sizes[axis + 1..].iter().product()).collect();
        let cells = first..first + sizes[0] * strides[0];
        let array = self.arrays.len();
        self.homes[cells.clone()].fill(array as u32);
        let is_boolean = self.domains[cells].iter().all(|domain| domain.lo() >= 0 && domain.hi() <= 1);
        self.kinds.extend(exchanges(&sizes).into_iter().map(|roles| Kind::Exchange { array, roles }));
        for axis in (0..sizes.len()).filter(|&axis| sizes[axis] > 2) {
            self.kinds.extend([
                Kind::Fill { array, axis },
                Kind::Rotate { array, axis },
                Kind::Reverse { array, axis },
            ]);
        }
        if sizes.len() == 1 && self.domains[first].size() < sizes[0] as u128 {
            self.kinds.push(Kind::Trade { array });
        }
        self.arrays.push(Array { first, sizes, strides, marked: is_boolean.then(Vec::new) });
    }

    /// What each kind is taken to be worth before it is tried. An array with many axes has very many elaborate kinds,
    /// which must not crowd out the plain ones.
    pub fn priors(&self) -> impl Iterator<Item = f64> {
        let is_plain = |kind: &Kind| match kind {
            Kind::Exchange { roles, .. } => {
                let mut spans = roles.iter().filter(|role| !matches!(role, Role::Same | Role::Differs));
                matches!((spans.next(), spans.next()), (None | Some(Role::Whole), None))
            }
            Kind::Change | Kind::GroupSwap | Kind::GroupChange | Kind::Trade { .. } => true,
            Kind::Fill { .. } | Kind::Rotate { .. } | Kind::Reverse { .. } => false,
        };
        let elaborate =
            self.kinds.iter().filter(|kind| !is_plain(kind)).count() as f64 / self.arrays.len().max(1) as f64;
        let share = (16.0 / elaborate.max(1.0)).min(1.0);
        self.kinds.iter().map(move |kind| if is_plain(kind) { 1.0 } else { share * share })
    }

    pub fn free_cells(&self) -> usize {
        self.free.len()
    }

    /// To be told of each cell whose value has changed for good.
    pub fn note(&mut self, cell: usize, value: i64) {
        let Some(marked) = self.arrays.get_mut(self.homes[cell] as usize).and_then(|array| array.marked.as_mut())
        else {
            return;
        };
        let place = self.places[cell] as usize;
        match (marked.get(place) == Some(&(cell as u32)), value != 0) {
            (false, true) => {
                self.places[cell] = marked.len() as u32;
                marked.push(cell as u32);
            }
            (true, false) => {
                marked.swap_remove(place);
                if let Some(&moved) = marked.get(place) {
                    self.places[moved as usize] = place as u32;
                }
            }
            _ => {}
        }
    }

    #[inline]
    fn allows(&self, cell: usize, value: i64) -> bool {
        match self.masks[cell] {
            0 => self.domains[cell].contains(value),
            mask => (0..64).contains(&value) && mask >> value & 1 == 1,
        }
    }

    /// In a wide domain, steps of every order of size are as likely.
    pub fn other_value(&self, cell: usize, old: i64, random: &mut Rng) -> i64 {
        let domain = &self.domains[cell];
        let size = domain.size();
        if size > 16 && random.bool() {
            let order = random.u32(..domain.hi().abs_diff(domain.lo()).ilog2());
            let step = random.i64(1..=1 << order);
            let near = if random.bool() { domain.at_least(old + step) } else { domain.at_most(old - step) };
            return near.unwrap_or(if old == domain.lo() { domain.hi() } else { domain.lo() });
        }
        let value = domain.nth(u128::from(random.u64(..(size as u64).max(2) - 1))).unwrap_or(old);
        if value == old { domain.hi() } else { value }
    }

    fn any_cell(&self, random: &mut Rng) -> usize {
        let cell = self.free[random.usize(..self.free.len())] as usize;
        match self.homes[cell] {
            array if array != u32::MAX && random.bool() => self.cell_in(array as usize, None, random),
            _ => cell,
        }
    }

    fn cell_in(&self, array: usize, focus: Option<usize>, random: &mut Rng) -> usize {
        let own = &self.arrays[array];
        match (&own.marked, focus.filter(|&cell| self.homes[cell] as usize == array)) {
            (_, Some(cell)) => cell,
            (Some(marked), None) if !marked.is_empty() => marked[random.usize(..marked.len())] as usize,
            _ => own.first + random.usize(..own.size()),
        }
    }

    /// The first index and the length of a block that has this index.
    fn block_around(index: usize, size: usize, longest: usize, random: &mut Rng) -> (usize, usize) {
        let length = random.usize(2..=longest.min(size));
        (index.saturating_sub(random.usize(..length)).min(size - length), length)
    }

    fn exchange(&mut self, array: usize, roles: [Role; MOST_AXES], base: usize, values: &[i64], random: &mut Rng) {
        let own = &self.arrays[array];
        self.pairs.clear();
        self.pairs.push((own.first, own.first));
        for (axis, (&size, &stride)) in own.sizes.iter().zip(&own.strides).enumerate() {
            let index = own.index(base, axis);
            let mut spans = [(index, index, 1), (0, 0, 0)];
            match roles[axis] {
                Role::Same => {}
                Role::Differs => spans[0].1 = (index + random.usize(1..size)) % size,
                Role::Whole => spans[0] = (0, 0, size),
                Role::Block => {
                    let longest = if random.u8(..8) == 0 { size } else { LONGEST_BLOCK };
                    let (start, length) = Self::block_around(index, size, longest, random);
                    spans[0] = (start, start, length);
                }
                Role::MovedBlock => {
                    let (start, length) = Self::block_around(index, size, LONGEST_BLOCK.min(size / 2), random);
                    spans[0] = (start, random.usize(..=size - length), length);
                    if spans[0].1.abs_diff(start) < length {
                        return;
                    }
                }
                Role::TwoBlocks => {
                    let starts = [index, random.usize(..size)];
                    for (span, start) in spans.iter_mut().zip(starts) {
                        *span = (start, start, random.usize(1..=3).min(size - start));
                    }
                }
            }
            let count = self.pairs.len();
            let offsets = spans
                .iter()
                .flat_map(|&(a, b, length)| (0..length).map(move |at| ((a + at) * stride, (b + at) * stride)));
            for (a, b) in offsets.clone().skip(1) {
                for at in 0..count {
                    self.pairs.push((self.pairs[at].0 + a, self.pairs[at].1 + b));
                }
            }
            for pair in &mut self.pairs[..count] {
                *pair = (pair.0 + spans[0].0 * stride, pair.1 + spans[0].1 * stride);
            }
        }
        for &(a, b) in self.pairs.iter().filter(|&&(a, b)| values[a] != values[b]) {
            self.changes.extend([(a, values[b]), (b, values[a])]);
        }
    }

    fn trade(&mut self, array: usize, base: usize, values: &[i64], random: &mut Rng) {
        let own = &self.arrays[array];
        let wanted = random.usize(3..=4);
        let one = values[base];
        let other = values[own.first + random.usize(..own.size())];
        self.changes.push((base, other));
        for _ in 0..TRADE_DRAWS {
            let cell = own.first + random.usize(..own.size());
            let is_new = self.changes.iter().all(|change| change.0 != cell);
            if self.changes.len() < wanted && is_new && [one, other].contains(&values[cell]) {
                self.changes.push((cell, if values[cell] == one { other } else { one }));
            }
        }
    }

    /// Makes a move of a kind, near a cell if one is given. Returns the effort. There are no changes if the move would
    /// change nothing, or leave a domain.
    pub fn propose(&mut self, kind: Kind, focus: Option<usize>, network: &Network, random: &mut Rng) -> u64 {
        let values = &network.values;
        self.changes.clear();
        self.pairs.clear();
        match kind {
            Kind::Change | Kind::GroupSwap | Kind::GroupChange => {
                let cell = focus.unwrap_or_else(|| self.any_cell(random));
                let group = random.choice(&self.groups_of[cell]).map(|&group| &self.groups[group as usize]);
                let partner = group.map(|group| group[random.usize(..group.len())] as usize);
                match (kind, partner) {
                    (Kind::Change, _) => self.changes.push((cell, self.other_value(cell, values[cell], random))),
                    (Kind::GroupSwap, Some(other)) => {
                        self.changes.extend([(cell, values[other]), (other, values[cell])])
                    }
                    (_, Some(other)) => {
                        self.changes.extend([cell, other].map(|own| (own, self.other_value(own, values[own], random))))
                    }
                    (_, None) => {}
                }
            }
            Kind::Exchange { array, roles } => {
                self.exchange(array, roles, self.cell_in(array, focus, random), values, random)
            }
            Kind::Trade { array } => self.trade(array, self.cell_in(array, focus, random), values, random),
            Kind::Fill { array, axis } | Kind::Rotate { array, axis } | Kind::Reverse { array, axis } => {
                let base = self.cell_in(array, focus, random);
                let own = &self.arrays[array];
                let index = own.index(base, axis);
                let is_fill = matches!(kind, Kind::Fill { .. });
                let longest = if is_fill {
                    4
                } else if random.bool() {
                    LONGEST_BLOCK
                } else {
                    LARGEST_MOVE
                };
                let (start, length) = Self::block_around(index, own.sizes[axis], longest, random);
                let cell = |at: usize| base - index * own.strides[axis] + (start + at) * own.strides[axis];
                let shift = if random.bool() { 1 } else { length - 1 };
                let filling = if is_fill { self.other_value(base, values[base], random) } else { 0 };
                let value = |at: usize| match kind {
                    Kind::Rotate { .. } => values[cell((at + shift) % length)],
                    Kind::Reverse { .. } => values[cell(length - 1 - at)],
                    _ => filling,
                };
                self.changes.extend((0..length).map(|at| (cell(at), value(at))));
            }
        }
        let effort = 16 + self.pairs.len() + self.changes.len();
        self.changes.retain(|&(cell, value)| values[cell] != value);
        // A move that comes to no more than a simpler kind would make that kind's share greater than it has earned.
        if self.changes.len() < kind.fewest_changes()
            || !self.changes.iter().all(|&(cell, value)| self.allows(cell, value))
        {
            self.changes.clear();
        }
        effort as u64
    }
}
