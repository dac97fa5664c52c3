//! Advice on a balloon puzzle with no solution, found by solving puzzles that differ a little from it.

use crate::engines::Engines;
use cmodel_model::balloon::{Board, Places, Spot, Stock, default_levers};
use cmodel_model::build::{Builder, Scalar};
use cmodel_model::diagnostic;
use cmodel_model::domain::Domain;
use cmodel_model::source::Span;
use cmodel_model::typed::Rule;
use cmodel_results::{BoardAdvice, Slip};
use cmodel_work::Result;
use cmodel_work::bisection::{Gap, Reply, bisect};

/// The lifts that a mistyped one is likely to be, beside those in the stock.
const COMMON_LIFTS: std::ops::RangeInclusive<i64> = 1..=6;

/// A solution of the board, with whatever `more` adds to its model.
fn solution_with(
    board: &Board,
    engines: &dyn Engines,
    more: impl FnOnce(&mut Builder, &[Scalar]) -> diagnostic::Result<()>,
) -> Result<Option<Vec<i64>>> {
    let mut builder = Builder::default();
    // A board whose torques could leave 64 bits is no likely puzzle.
    if board.lower(&mut builder, &Places::nowhere(board)).and_then(|cells| more(&mut builder, &cells)).is_err() {
        return Ok(None);
    }
    let mut best = None;
    engines.best_solution(&builder.finish(), &mut best)?;
    Ok(best.map(|best| best.shown))
}

fn solution(board: &Board, engines: &dyn Engines) -> Result<Option<Vec<i64>>> {
    solution_with(board, engines, |_, _| Ok(()))
}

/// After a stop, `advice` holds what had been found by then.
pub fn gather(advice: &mut BoardAdvice, board: &Board, engines: &dyn Engines) -> Result<()> {
    advice.repair = repair(board, engines)?;
    advice.nearest = nearest(board, engines)?;
    if advice.repair.is_some() {
        return Ok(());
    }
    for slip in candidates(board) {
        advice.slips.extend(solution(&with_slip(board, slip), engines)?.map(|_| slip));
    }
    if advice.slips.is_empty() {
        for stock in &board.stock {
            advice.slips.extend(nearest_count(board, stock, engines)?);
        }
    }
    Ok(())
}

/// The least change to one count that gives a solution, however large it is.
fn nearest_count(board: &Board, stock: &Stock, engines: &dyn Engines) -> Result<Option<Slip>> {
    let usable = board.spots.iter().filter(|&&spot| spot != Spot::Blocked).count() as i64;
    let others = board.stock.iter().filter(|other| other.lift != stock.lift).map(|other| other.least);
    let room = others.fold(usable, i64::saturating_sub);
    let mut changes = Vec::from_iter((0..=room).map(|count| count - stock.least).filter(|change| change.abs() > 1));
    changes.sort_by_key(|change| change.abs());
    for slip in changes.into_iter().map(|change| Slip::Count { lift: stock.lift, change }) {
        if solution(&with_slip(board, slip), engines)?.is_some() {
            return Ok(Some(slip));
        }
    }
    Ok(None)
}

fn repair(board: &Board, engines: &dyn Engines) -> Result<Option<(Vec<i64>, Vec<usize>)>> {
    let lift_at = |(cell, spot): (usize, &Spot)| if let Spot::Placed(lift) = spot { Some((cell, *lift)) } else { None };
    let placed: Vec<(usize, i64)> = board.spots.iter().enumerate().filter_map(lift_at).collect();
    let mut cleared = board.clone();
    if placed.is_empty() {
        return Ok(None);
    }
    for &(cell, _) in placed.iter() {
        cleared.spots[cell] = Spot::Free;
    }
    let keep_most = |builder: &mut Builder, cells: &[Scalar]| {
        let mut stays = Vec::new();
        for &(cell, lift) in &placed {
            stays.push((1, builder.within(cells[cell], Domain::single(lift), Span::START)?));
        }
        let kept = builder.weighted_sum(&stays, Span::START)?;
        builder.optimise(kept, true, Span::START)
    };
    Ok(solution_with(&cleared, engines, keep_most)?.map(|lifts| {
        let moved = placed.iter().filter(|&&(cell, lift)| lifts[cell] != lift).map(|placed| placed.0).collect();
        (lifts, moved)
    }))
}

/// Brings a tilt down as far as it goes. `within` looks for a placement whose tilt is at most so much.
fn flatten(
    mut best: Vec<i64>,
    known_too_little: i64,
    tilt: impl Fn(&[i64]) -> i64,
    within: impl Fn(i64) -> Result<Option<Vec<i64>>>,
) -> Result<Vec<i64>> {
    let least = i128::from(known_too_little) + 1;
    bisect(&mut Gap { dual_bound: least, cutoff: i128::from(tilt(&best)) - 1 }, |gap| {
        // The nearest miss is usually very near, so the tolerance at most doubles.
        let tolerance = gap.middle().min(2 * gap.dual_bound - least);
        let Some(better) = within(tolerance as i64)? else { return Ok(Reply::Refuted(tolerance)) };
        best = better;
        Ok(Reply::Found(tilt(&best).into()))
    })?;
    Ok(best)
}

fn nearest(board: &Board, engines: &dyn Engines) -> Result<Option<Vec<i64>>> {
    let within = |tolerance: i64| solution(&Board { tolerance, ..board.clone() }, engines);
    let tilts =
        |lifts: &[i64]| board.torques(lifts).map(|torque| i64::try_from(torque.unsigned_abs()).unwrap_or(i64::MAX));
    let Some(any) = within(i64::MAX)? else { return Ok(None) };
    let best = flatten(any, board.tolerance, |lifts| tilts(lifts)[0].max(tilts(lifts)[1]), within)?;
    let [rows, columns] = tilts(&best);
    let axis = usize::from(columns < rows);
    let loosened = Board { tolerance: rows.max(columns), ..board.clone() };
    let lesser_within = |tolerance: i64| {
        solution_with(&loosened, engines, |builder, cells| {
            let torque = board.torque(axis, builder, cells, Span::START)?;
            let is_within = builder.within(torque, Domain::range(-tolerance, tolerance), Span::START)?;
            builder.require(is_within, &Rule::implied("lesser tilt", "", Span::START), "");
            Ok(())
        })
    };
    flatten(best, -1, |lifts| tilts(lifts)[axis], lesser_within).map(Some)
}

/// The likeliest first.
fn candidates(board: &Board) -> Vec<Slip> {
    let mut slips = Vec::new();
    if board.row_levers == default_levers(4) && board.column_levers == default_levers(4) {
        slips.extend((0..4).map(|corner| Slip::OffCentre { top: corner / 2, left: corner % 2 }));
    }
    let stocked = || board.stock.iter().filter(|stock| stock.most > 0);
    // The game's grade 4 balloon lifts 6.
    slips.extend(stocked().filter(|stock| stock.lift == 4 && stock.most > 1).map(|_| Slip::Kind { from: 4, to: 6 }));
    let mut lifts: Vec<i64> = stocked().map(|stock| stock.lift).chain(COMMON_LIFTS).collect();
    lifts.sort_by_key(|&lift| (stocked().all(|stock| stock.lift != lift) && ![1, 2, 3, 6].contains(&lift), -lift));
    lifts.dedup();
    slips.extend(lifts.iter().flat_map(|&to| {
        stocked().filter(move |stock| stock.lift != to).map(move |stock| Slip::Lift { from: stock.lift, to })
    }));
    // A count of two digits may be one of them, with a key pressed twice or an old digit left standing.
    for stock in stocked().filter(|stock| stock.least >= 10) {
        let mut meant = vec![stock.least / 10, stock.least % 10];
        meant.dedup();
        slips.extend(meant.into_iter().map(|count| Slip::Count { lift: stock.lift, change: count - stock.least }));
    }
    slips.extend(board.stock.iter().map(|stock| Slip::Count { lift: stock.lift, change: 1 }));
    slips.extend(stocked().filter(|stock| stock.least > 0).map(|stock| Slip::Count { lift: stock.lift, change: -1 }));
    // Blocking a cell never gives a solution where there was none, so only the other way round can be the slip.
    slips.extend(
        (0..board.spots.len()).filter(|&cell| board.spots[cell] == Spot::Blocked).map(|cell| Slip::Cell { cell }),
    );
    slips
}

fn with_slip(board: &Board, slip: Slip) -> Board {
    let mut changed = board.clone();
    let mut add = |lift: i64, more: i64| {
        if changed.stock.iter().all(|stock| stock.lift != lift) {
            changed.stock.push(Stock { lift, least: 0, most: 0 });
        }
        for stock in changed.stock.iter_mut().filter(|stock| stock.lift == lift) {
            stock.least = stock.least.saturating_add(more).max(0);
            stock.most = stock.most.saturating_add(more);
        }
    };
    match slip {
        Slip::Kind { from, to } | Slip::Lift { from, to } => {
            let all = board.stock.iter().find(|stock| stock.lift == from).map_or(0, |stock| stock.most);
            let count = if matches!(slip, Slip::Kind { .. }) { all } else { 1 };
            add(from, -count);
            add(to, count);
        }
        Slip::Count { lift, change } => add(lift, change),
        Slip::Cell { cell } => changed.spots[cell] = Spot::Free,
        Slip::OffCentre { top, left } => {
            changed.row_levers = default_levers(5);
            changed.column_levers = default_levers(5);
            changed.spots = vec![Spot::Blocked; 25];
            for (cell, &spot) in board.spots.iter().enumerate() {
                changed.spots[(cell / 4 + top) * 5 + cell % 4 + left] = spot;
            }
        }
    }
    changed
}
