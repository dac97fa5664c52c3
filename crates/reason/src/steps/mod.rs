//! A walk through a puzzle as a person would take it: at each point the easiest deduction, from the rules alone.
//!
//! The rules are taken apart into `parts`, each with a `filter`. A move comes from one rule (`singles`), from a
//! supposition that breaks a rule (`chains`), or from the `prover`. Moves go into the `board`'s log, and `telling`
//! makes steps of those that matter. The filters only propose: the prover verifies each step before anyone sees it.

mod board;
mod chains;
mod filter;
pub mod grade;
mod graphs;
mod parts;
mod premises;
mod prover;
mod ranges;
mod singles;
mod slots;
mod telling;
mod unknowns;

use crate::engines::Engines;
use board::{Board, Move};
use chains::Chains;
use cmodel_model::check::Checked;
use cmodel_model::op::Op;
use cmodel_model::typed::Model;
use cmodel_results::{Argument, Deduction, Difficulty, Fact, Grade, Unknown, Walk};
use cmodel_work::{Interrupt, Result, Stop, unless_cut_short};
use parts::Part;
use prover::Prover;
use singles::Singles;
use std::collections::BTreeSet;
use std::ops::Range;
use telling::Teller;
use unknowns::Unknowns;

/// A puzzle as it stands before a player.
#[derive(Clone)]
pub struct Position<'a> {
    /// Its objective plays no part.
    pub model: &'a Model,
    /// The positions of the constraints that state the clues.
    pub clues: Range<usize>,
    /// For each shown value, what the player has filled in; or empty.
    pub entries: &'a [Option<i64>],
    /// A solution that has the entries.
    pub solution: &'a Checked,
}

/// The steps to the shown values that are `forced`, or to the first of them that is `wanted`.
pub fn walk(position: &Position, forced: &[bool], wanted: Option<&[bool]>, engines: &dyn Engines) -> Result<Walk> {
    let rulebook = Rulebook::new(position);
    let mut walker = Walker::new(&rulebook, wanted);
    let places = rulebook.unknowns.of_shown.iter().zip(forced).filter(|(_, is_forced)| **is_forced);
    let forced = Vec::from_iter(BTreeSet::from_iter(places.map(|(&place, _)| place)));
    let mut verified = 0;
    let ended = (|| {
        let mut prover = Prover::new(position.model, engines)?;
        loop {
            let open: Vec<usize> = forced.iter().copied().filter(|&place| !walker.board.is_settled[place]).collect();
            let is_done = open.is_empty() || wanted.is_some() && !walker.teller.steps.is_empty();
            // The last step may yet take in some links.
            let whole = walker.teller.steps.len().saturating_sub(usize::from(!is_done));
            for step in walker.teller.steps.iter().take(whole).skip(verified) {
                prover.verify(step)?;
                verified += 1;
            }
            if is_done {
                return Ok(());
            }
            let next = match walker.easiest(u32::MAX, engines.context().interrupt())? {
                None => prover.search(&walker.board, &rulebook.rules, &open)?,
                found => found,
            };
            if let Some(next) = next {
                walker.play(next);
            }
        }
    })();
    let stop = unless_cut_short(ended)?.err();
    let entries = &rulebook.unknowns.entries;
    let start = rulebook.stated.iter().map(|&place| entries[place].fact(entries[place].solved, true)).collect();
    let is_solved = stop.is_none() && walker.is_solved();
    walker.teller.steps.truncate(verified);
    let openings =
        walker.board.log.iter().filter(|entry| entry.is_silent && entry.deduction.argument == Argument::Opening);
    let excluded = openings.flat_map(|entry| entry.deduction.finds.iter().copied()).collect();
    Ok(Walk { start, excluded, steps: walker.teller.steps, is_solved, stop })
}

/// The grade of a puzzle with one solution, unless it is harder than `most` or takes a search. Nothing is verified.
pub fn grade_up_to(position: &Position, most: Difficulty, interrupt: &Interrupt) -> Result<Option<Grade>> {
    let rulebook = Rulebook::new(position);
    let mut walker = Walker::new(&rulebook, None);
    let ceiling = grade::ceiling(most);
    while !walker.is_solved() {
        let Some(next) = walker.easiest(ceiling, interrupt)? else { return Ok(None) };
        walker.play(next);
        if grade::score(&walker.teller.steps) >= ceiling {
            return Ok(None);
        }
    }
    Ok(Some(grade::grade(&walker.teller.steps)))
}

struct Rulebook<'a> {
    model: &'a Model,
    unknowns: Unknowns,
    /// The places that a clue or an entry gives.
    stated: BTreeSet<usize>,
    /// The positions of the other constraints.
    rules: Vec<usize>,
    parts: Vec<Part>,
}

impl<'a> Rulebook<'a> {
    fn new(position: &Position<'a>) -> Self {
        let model = position.model;
        let unknowns = Unknowns::new(model, &position.solution.cells, &position.solution.shown);
        let entered = position.entries.iter().zip(&unknowns.of_shown).filter(|(entry, _)| entry.is_some());
        let mut stated: BTreeSet<usize> = entered.map(|(_, &place)| place).collect();
        let mut clues = BTreeSet::new();
        for clue in position.clues.clone() {
            let node = &model.exprs[model.constraints[clue].expr];
            if let (Op::Within(values), [arg]) = (&node.op, &node.args[..])
                && let (Some(_), Op::Cell(cell)) = (values.fixed(), &model.exprs[*arg].op)
            {
                stated.insert(*cell as usize);
                clues.insert(clue);
            }
        }
        let rules = (0..model.constraints.len()).filter(|rule| !clues.contains(rule)).collect();
        Rulebook { parts: parts::parts(model, &unknowns, &clues), model, unknowns, stated, rules }
    }
}

struct Walker<'a> {
    board: Board<'a>,
    singles: Singles,
    chains: Chains,
    teller: Teller,
    /// For each place: whether finding its value is worth a step.
    is_wanted: Vec<bool>,
}

impl<'a> Walker<'a> {
    fn new(rulebook: &'a Rulebook, wanted: Option<&[bool]>) -> Self {
        let unknowns = &rulebook.unknowns;
        let mut is_wanted = vec![false; unknowns.entries.len()];
        for (at, &place) in unknowns.of_shown.iter().enumerate() {
            is_wanted[place] |= wanted.is_none_or(|wanted| wanted[at]);
        }
        let board = Board::new(unknowns, &rulebook.parts, &rulebook.stated);
        let singles = Singles::new(&board);
        let mut walker = Walker { board, singles, chains: Chains::default(), teller: Teller::default(), is_wanted };
        walker.open(rulebook);
        walker
    }

    /// Applies the parts that speak of one unknown. Those of one rule, or one kind of rule, that leave it one
    /// value make a single step.
    fn open(&mut self, rulebook: &Rulebook) {
        let rule_of = |part: &Part| part.ground.rule.map(|rule| &rulebook.model.constraints[rule].rule);
        let unary =
            Vec::from_iter(rulebook.parts.iter().filter(|part| part.scope.len() == 1 && part.ground.rule.is_some()));
        let kind_of = |part: &Part| rule_of(part).and_then(|rule| rule.kind.as_ref());
        for same in unary.chunk_by(|a, b| rule_of(a) == rule_of(b) || kind_of(a).is_some() && kind_of(a) == kind_of(b))
        {
            let mut opening = Move::opening();
            for part in same {
                let place = part.scope[0];
                let mut left = self.board.all(part);
                let _ = part.filter.apply(&mut left);
                let removal = (place, self.board.sets[place] & !left[0]);
                if left[0].is_power_of_two() && !self.board.is_settled[place] && !opening.settles.contains(&place) {
                    opening.removes.push(removal);
                    opening.settles.push(place);
                    opening.rules.extend(part.ground.rule.filter(|rule| opening.rules.last() != Some(rule)));
                } else if removal.1 != 0 && !opening.settles.contains(&place) {
                    let rules = part.ground.rule.into_iter().collect();
                    self.board.play(Move { removes: vec![removal], rules, ..Move::opening() }, true);
                }
            }
            if !opening.settles.is_empty() {
                self.play(opening);
            }
        }
    }

    fn is_solved(&self) -> bool {
        self.board
            .unknowns
            .entries
            .iter()
            .zip(&self.board.is_settled)
            .all(|(entry, &is_settled)| is_settled || !entry.is_shown)
    }

    /// The easiest move by a person's methods, unless it takes `too_much` effort or more.
    fn easiest(&mut self, too_much: u32, interrupt: &Interrupt) -> Result<Option<Move>> {
        if interrupt.is_raised() {
            return Err(Stop::Interrupted);
        }
        if let Some(next) = self.singles.plain(&mut self.board) {
            return Ok(Some(next));
        }
        let traced = self.singles.by_tracing(&mut self.board).filter(|next| next.effort < too_much);
        if too_much <= grade::COMBINATIONS || traced.as_ref().is_some_and(|next| next.effort <= grade::ONE_RULE) {
            return Ok(traced);
        }
        let combined = self.singles.by_combinations(&mut self.board).filter(|next| next.effort < too_much);
        // Going through one rule's combinations is easier to tell than a chain that is hardly shorter.
        if combined.as_ref().is_some_and(|next| next.effort <= grade::FEW_COMBINATIONS) {
            return Ok(combined);
        }
        let by_one_rule = combined.into_iter().chain(traced).min_by_key(|next| next.effort);
        let too_much = by_one_rule.as_ref().map_or(too_much, |next| next.effort);
        Ok(self.chains.easiest(&self.board, too_much, interrupt)?.or(by_one_rule))
    }

    /// Plays a move, and the links that pass its finds on.
    fn play(&mut self, first: Move) {
        let mut next = Some(first);
        while let Some(own) = next {
            let entry = self.board.log.len();
            let is_wanted = own.settles.iter().any(|&place| self.is_wanted[place]);
            self.board.play(own, false);
            if is_wanted {
                self.teller.tell(&self.board, entry);
            }
            next = self.singles.link(&mut self.board);
        }
    }
}

/// The last step's first find among these shown values, by its position.
pub fn last_found(model: &Model, steps: &[Deduction], wanted: &[bool]) -> Option<usize> {
    let position = |fact: &Fact| match fact.unknown {
        Unknown::Shown(at) => Some(at),
        Unknown::Cell(cell) => {
            model.shown_values.iter().position(|&expr| model.exprs[expr].op == Op::Cell(cell as u32))
        }
    };
    steps
        .iter()
        .rev()
        .flat_map(|step| &step.finds)
        .filter(|fact| fact.holds)
        .filter_map(position)
        .find(|&at| wanted[at])
}
