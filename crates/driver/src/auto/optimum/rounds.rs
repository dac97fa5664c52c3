//! The rounds in which lanes share the effort, by the weights that they ask for.

use super::super::Strategy;
use super::super::knobs::KNOBS;
use super::Aim;
use super::board::Board;
use super::crew::Crew;
use super::lanes::Method;
use super::standing::effort_to_tighten;
use cmodel_encode::flat::UNBOUNDED;
use cmodel_work::{ENOUGH, GO_ON, Result, Stop, Ticks, attempt};

impl Strategy {
    /// The diagram is tried between rounds.
    pub(super) fn run_lanes(
        &self,
        mut crew: Crew,
        methods: &[Method],
        aim: Aim,
        board: &mut Board,
        try_diagram: &mut dyn FnMut(Ticks, &mut Board) -> Result<()>,
    ) -> Result<()> {
        let mut shares: Vec<Share> =
            methods.iter().map(|_| Share { weight: Some(KNOBS.eager_weight), credit: 0 }).collect();
        let overhead = effort_to_tighten(&board.standing.flat);
        let mut round = KNOBS.first_lane_round + 4 * overhead;
        let mut total = 0;
        let mut narrowed_for = (UNBOUNDED, 0);
        let mut implied = Vec::new();
        let mut provers = Vec::new();
        while board.standing.gap.is_open() && (total < aim.effort || board.standing.best.is_none()) {
            if board.standing.best.is_some() && narrowed_for != (board.standing.gap.ceiling, implied.len()) {
                board.standing.narrow(aim.cost, &implied, self.interrupt())?;
                narrowed_for = (board.standing.gap.ceiling, implied.len());
            }
            board.standing.idle_rounds += 1;
            let standing = board.standing.clone();
            let credits = deal(&mut shares, round);
            let _ = crew.round(&standing, &credits, &mut |lane, turn| {
                let turn = match turn {
                    Err(Stop::Interrupted) => return GO_ON,
                    Err(stop) => return retire(&mut shares, methods, lane, stop).and(GO_ON),
                    Ok(turn) => turn,
                };
                shares[lane] =
                    Share { weight: Some(turn.weight), credit: shares[lane].credit - i128::from(turn.spent) };
                turn.found.map(|values| board.offer(&values)).transpose()?;
                self.context.ledger.charge(methods[lane].reasoner().name(), turn.spent);
                if turn.floor > board.standing.gap.floor {
                    provers = if turn.provers.is_empty() { vec![methods[lane].reasoner()] } else { turn.provers };
                }
                board.raise_floor(turn.floor)?;
                board.standing.guide = turn.guide.or(board.standing.guide.take());
                if !turn.implied.is_empty() {
                    implied = turn.implied;
                }
                if board.standing.gap.is_open() {
                    return GO_ON;
                }
                self.progress().note("back end", methods[lane].name());
                provers.push(methods[lane].reasoner());
                ENOUGH
            })?;
            if board.standing.gap.is_open() {
                self.context.check_interrupt()?;
                total += round;
                round = (round + round / 4).min(KNOBS.longest_lane_round + 16 * overhead);
                try_diagram((total / KNOBS.diagram_beside_lanes).min(KNOBS.longest_diagram_for_optimum), board)?;
            }
        }
        for prover in provers {
            self.context.ledger.record_proof(prover);
        }
        Ok(())
    }
}

struct Share {
    /// `None` for a lane that has declined the model.
    weight: Option<Ticks>,
    /// Negative for a lane that has overrun.
    credit: i128,
}

/// Shares out a round's effort, and returns the lanes that have some to spend.
fn deal(shares: &mut [Share], round: Ticks) -> Vec<(usize, Ticks)> {
    let all: Ticks = shares.iter().filter_map(|share| share.weight).sum();
    let mut credits = Vec::new();
    for (lane, share) in shares.iter_mut().enumerate() {
        let Some(weight) = share.weight else { continue };
        share.credit = if weight == 0 { share.credit.min(0) } else { share.credit + i128::from(round * weight / all) };
        credits.extend(Ticks::try_from(share.credit).map(|credit| (lane, credit)));
    }
    credits
}

/// A lane that can't do the work is no failure, as long as a descent is left.
fn retire(shares: &mut [Share], methods: &[Method], lane: usize, stop: Stop) -> Result<()> {
    if !matches!(stop, Stop::Refused(_)) {
        attempt::<()>(Err(stop.clone()))?;
    }
    shares[lane].weight = None;
    let is_left =
        |(share, method): (&Share, &Method)| share.weight.is_some() && matches!(method, Method::Lazy | Method::Eager);
    if shares.iter().zip(methods).any(is_left) { Ok(()) } else { Err(stop) }
}
