//! The globals that Huub takes whole, and how each is posted.

use super::circuit::Circuit;
use super::connected::Connected;
use super::cumulative::{Cumulative, Task};
use super::disjunctive::Disjunctive;
use super::variables::{MOST_EAGER_VALUES, Translation, scaled};
use super::{Atom, Int};
use cmodel_encode::flat::globals::{self, Global};
use cmodel_encode::flat::{Flat, Linear, supports};
use huub::actions::{IntDecisionActions, IntInspectionActions, PostingActions};
use huub::constraints::int_array_element::IntArrayElementBounds;
use huub::constraints::int_unique::{IntUniqueBounds, IntUniqueValue};
use huub::solver::IntLitMeaning;

/// So many tasks on one machine get a Boolean for the order of each pair, which is what learning profits from.
const MOST_ORDERED_TASKS: usize = 120;

/// For an `all_different` that leaves values over.
const MOST_ITEMS_IN_CLAUSES: usize = 24;

impl Translation {
    /// Only connectivity has an `unless`.
    pub fn global(&mut self, flat: &Flat, unless: &[Atom], global: &Global) {
        match global {
            Global::AllDifferent(global) if global.items.len() < 2 => {}
            Global::AllDifferent(global) => self.all_different(flat, &global.items, true),
            Global::Circuit(circuit) => self.circuit(flat, circuit),
            Global::Cumulative(cumulative) => self.cumulative(flat, cumulative),
            Global::Element(element) => self.element(flat, element),
            Global::NoOverlap(tasks) => self.no_overlap(flat, tasks),
            Global::Subgraph(subgraph) => {
                let chosen = subgraph.chosen.iter().map(|view| self.atom(flat, &view.among(flat, [(1, 1)]))).collect();
                let active = self.unless(unless);
                let connected = Connected::new(active, &subgraph.graph, subgraph.property, chosen, &self.controls);
                PostingActions::add_propagator(&mut self.engine, Box::new(connected));
            }
            Global::Regular(_) | Global::Table(_) => unreachable!("automata are decomposed for every engine"),
        }
    }

    fn ints(&mut self, flat: &Flat, linears: &[Linear]) -> Vec<Int> {
        linears.iter().map(|linear| self.int(flat, linear)).collect()
    }

    /// The globals' propagators are not metered, so each propagation pays for the longest of them.
    fn surcharge(&self, ticks: usize) {
        self.controls.surcharge.set(self.controls.surcharge.get().max(ticks as u64));
    }

    /// `is_ordered` says whether the bounds of the items mean anything, which they do not for the places of a tour.
    fn all_different(&mut self, flat: &Flat, items: &[Linear], is_ordered: bool) {
        let is_small = |item: &Linear| match &item.terms[..] {
            [term] => flat.domain(term.var).size() <= MOST_EAGER_VALUES,
            terms => terms.is_empty(),
        };
        let supports = if items.iter().all(is_small) { supports(flat, items) } else { Vec::new() };
        let is_permutation = supports.len() == items.len();
        if supports.is_empty() {
            let ints = self.ints(flat, items);
            self.surcharge(2 * ints.len());
            return IntUniqueBounds::post(&mut self.engine, ints);
        } else if !is_permutation && items.len() > MOST_ITEMS_IN_CLAUSES {
            let ints = self.ints(flat, items);
            IntUniqueValue::post(&mut self.engine, ints);
        } else {
            for (_, lits) in supports {
                let atoms: Vec<Atom> = lits.iter().map(|lit| self.atom(flat, lit)).collect();
                self.at_most_one(true.into(), &atoms);
                if is_permutation {
                    self.clause(atoms);
                }
            }
        }
        if is_ordered && items.len() > 2 && items.iter().flat_map(|item| &item.terms).all(|term| term.deltas.is_empty())
        {
            let ints = self.ints(flat, items);
            self.surcharge(2 * ints.len());
            IntUniqueBounds::post(&mut self.engine, ints);
        }
    }

    fn circuit(&mut self, flat: &Flat, circuit: &globals::Circuit) {
        let places = circuit.next.len();
        self.all_different(flat, &circuit.next, false);
        let mut arcs = Vec::new();
        for (from, successor) in circuit.next.iter().enumerate() {
            let is_place = self.atom(flat, &successor.among(flat, [(1, places as i128)]));
            self.clause([is_place]);
            let mut row: Vec<Atom> =
                (1..=places as i128).map(|to| self.atom(flat, &successor.among(flat, [(to, to)]))).collect();
            if !circuit.may_skip && places > 1 {
                self.clause([!row[from]]);
                row[from] = false.into();
            }
            arcs.push(row);
        }
        let next = self.ints(flat, &circuit.next).into_iter().map(|int| int + -1).collect();
        self.surcharge(4 * places);
        PostingActions::add_propagator(&mut self.engine, Box::new(Circuit { next, arcs }));
    }

    fn cumulative(&mut self, flat: &Flat, tasks: &globals::Cumulative) {
        let counts = |task: &usize| tasks.lengths[*task].bounds(flat).1 > 0 && tasks.demands[*task].bounds(flat).1 > 0;
        let translated = |task: usize| Task {
            start: self.int(flat, &tasks.starts[task]),
            length: self.int(flat, &tasks.lengths[task]),
            demand: self.int(flat, &tasks.demands[task]),
        };
        let real: Vec<Task> = (0..tasks.starts.len()).filter(counts).map(translated).collect();
        let capacity = self.int(flat, &tasks.capacity);
        let is_not_negative = capacity.lit(&mut self.engine, IntLitMeaning::GreaterEq(0));
        self.clause([is_not_negative]);
        if !real.is_empty() {
            self.surcharge(20 * real.len());
            Cumulative::post(&mut self.engine, real, capacity);
        }
    }

    fn element(&mut self, flat: &Flat, element: &globals::Element) {
        let index = self.int(flat, &element.index) + -(element.first as i64);
        let items = self.ints(flat, &element.items);
        let result = self.int(flat, &element.result);
        self.surcharge(2 * items.len());
        self.is_contradictory |= IntArrayElementBounds::post(&mut self.engine, items, index, result).is_err();
    }

    fn no_overlap(&mut self, flat: &Flat, tasks: &globals::NoOverlap) {
        let mut starts = Vec::new();
        let mut lengths = Vec::new();
        for (start, length) in tasks.starts.iter().zip(&tasks.lengths).filter(|task| task.1.constant > 0) {
            starts.push(self.int(flat, start));
            lengths.push(length.constant as i64);
        }
        let bounds: Vec<(i64, i64)> = starts.iter().map(|start| start.bounds(&self.engine)).collect();
        for b in (0..starts.len()).filter(|_| starts.len() <= MOST_ORDERED_TASKS) {
            for a in
                (0..b).filter(|&a| bounds[a].1 + lengths[a] > bounds[b].0 && bounds[b].1 + lengths[b] > bounds[a].0)
            {
                let is_in_order = self.new_atom();
                for (active, first, second) in [(is_in_order, a, b), (!is_in_order, b, a)] {
                    let mut operands = Vec::new();
                    let shed = scaled(starts[first], bounds[first], 1, &mut operands)
                        + scaled(starts[second], bounds[second], -1, &mut operands);
                    self.at_most(active, operands, -i128::from(lengths[first]) - shed);
                }
            }
        }
        if starts.len() > 2 {
            let mirrored = starts.iter().zip(&lengths).map(|(&start, length)| -start + -length).collect();
            self.surcharge(20 * starts.len());
            // Edge finding always pays. Detectable precedences only stand in for the pairs.
            let is_alone = starts.len() > MOST_ORDERED_TASKS;
            for starts in [starts, mirrored] {
                Disjunctive::post(&mut self.engine, starts, lengths.clone(), is_alone);
            }
        }
    }
}
