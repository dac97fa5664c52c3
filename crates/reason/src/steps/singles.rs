//! The moves that one rule gives: by one of its parts, or by going through its combinations.

use super::board::{Board, Move};
use super::filter::Filter;
use super::grade::{COMBINATIONS, ONE_RULE, TRACING};
use super::parts::Part;
use cmodel_results::{Argument, Aspect, Ground};

/// For each part, its move as of the last time that it was looked at.
pub struct Singles(Vec<Option<Move>>);

impl Singles {
    pub fn new(board: &Board) -> Singles {
        Singles(vec![None; board.parts.len()])
    }

    /// The easiest move by one local rule.
    pub fn plain(&mut self, board: &mut Board) -> Option<Move> {
        let by_rule = self.easiest(board, |aspect| !aspect.is_global() && aspect != Aspect::Combinations);
        by_rule.into_iter().chain(last_value(board)).min_by_key(|next| next.effort)
    }

    pub fn by_tracing(&mut self, board: &mut Board) -> Option<Move> {
        self.easiest(board, Aspect::is_global)
    }

    pub fn link(&mut self, board: &mut Board) -> Option<Move> {
        self.easiest(board, |aspect| aspect == Aspect::Link)
    }

    pub fn by_combinations(&mut self, board: &mut Board) -> Option<Move> {
        self.easiest(board, |aspect| aspect == Aspect::Combinations)
    }

    fn easiest(&mut self, board: &mut Board, is_wanted: impl Fn(Aspect) -> bool) -> Option<Move> {
        let parts = board.parts;
        let wanted = || (0..parts.len()).filter(|&number| is_wanted(parts[number].ground.aspect));
        for number in wanted() {
            if std::mem::take(&mut board.is_stale[number]) {
                self.0[number] = move_of(board, &parts[number]);
            }
        }
        wanted().filter_map(|number| self.0[number].as_ref()).min_by_key(|next| next.effort).cloned()
    }
}

fn move_of(board: &Board, part: &Part) -> Option<Move> {
    let mut left = part.sets(&board.sets);
    let open = left.iter().filter(|set| !set.is_power_of_two()).count() as u32;
    // The board applies that aspect itself, wherever a value has been found.
    if open == 0 || part.ground.aspect == Aspect::Once && part.scope.iter().any(|&place| is_pending(board, place)) {
        return None;
    }
    let filtered = part.filter.apply(&mut left);
    debug_assert!(filtered.is_ok(), "a filter rejects a solution");
    let is_loop = matches!(&*part.filter, Filter::Graph(graph) if graph.is_of_one_loop());
    let has_closed = is_loop && left.iter().all(|set| set.is_power_of_two());
    let mut next = board.move_by(part, &left, |causes| match part.ground.aspect {
        Aspect::Link => 0,
        // Once a loop has closed, there is nothing to trace.
        Aspect::Cycle if has_closed => ONE_RULE,
        Aspect::Cycle | Aspect::Reach => TRACING,
        _ => ONE_RULE + causes.min(8),
    })?;
    if has_closed {
        next.argument = Argument::Rule(Ground { aspect: Aspect::Closed, ..part.ground });
    }
    if part.ground.aspect == Aspect::Combinations {
        // The cells that matter are those whose values it takes into account, or else all that are open.
        let narrowed = next.premises.iter().filter(|premise| !board.is_settled[premise.0]).count() as u32;
        next.effort = COMBINATIONS + 4 * if narrowed == 0 { open.min(3) } else { narrowed.min(open - narrowed).max(2) };
    }
    Some(next)
}

/// Whether it has one value left, which has yet to be found.
fn is_pending(board: &Board, place: usize) -> bool {
    !board.is_settled[place] && board.sets[place].is_power_of_two()
}

fn last_value(board: &Board) -> Option<Move> {
    let last = |place: usize| {
        let premises = vec![(place, board.unknowns.entries[place].all() & !board.sets[place])];
        let effort = ONE_RULE + board.causes(&premises).min(8);
        Move {
            removes: Vec::new(),
            settles: vec![place],
            premises,
            rules: Vec::new(),
            argument: Argument::LastValue,
            effort,
        }
    };
    (0..board.sets.len()).filter(|&place| is_pending(board, place)).map(last).min_by_key(|next| next.effort)
}
