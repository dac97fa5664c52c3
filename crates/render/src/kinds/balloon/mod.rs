//! Balloon puzzles, in a player's terms.

pub mod advice;
mod drawing;

use super::kind::Kind;
use crate::documents::{BoardOutline, Outline};
use crate::draw::figure::Figure;
use crate::draw::text::Style;
use crate::draw::values::Shown;
use cmodel_model::Puzzle;
use cmodel_model::balloon::{Board, Spot, Stock, default_levers};
use cmodel_model::diagnostic::{self, plural};
use cmodel_model::source::{Sources, Span};
use cmodel_model::typed::{Rule, RuleKind};

impl Kind for Board {
    fn summary(&self, _puzzle: &Puzzle) -> (&'static str, String) {
        ("balloon", format!("{} of {}", plural(self.height(), "row"), plural(self.width(), "cell")))
    }

    /// A board is outlined only if that leaves nothing of the file out.
    fn outline(&self, _puzzle: &Puzzle) -> Outline {
        let has_game_levers =
            [&self.row_levers, &self.column_levers].iter().all(|levers| **levers == default_levers(levers.len()));
        let has_exact_stock = self.stock.iter().all(|stock| stock.least == stock.most);
        if self.has_extras || self.tolerance != 0 || self.lift.is_some() || !has_game_levers || !has_exact_stock {
            return Outline::default();
        }
        let cell = |spot: &Spot| match spot {
            Spot::Free => 0,
            Spot::Blocked => -1,
            Spot::Placed(lift) => *lift,
        };
        let stock: Vec<[i64; 2]> = self.stock.iter().map(|stock| [stock.lift, stock.most]).collect();
        let board = BoardOutline { width: self.width(), cells: self.spots.iter().map(cell).collect(), stock };
        Outline { board: Some(board), ..Outline::default() }
    }

    fn values_text(&self, _puzzle: &Puzzle, style: Style, shown: &dyn Fn(usize) -> Shown) -> String {
        drawing::text(self, style, shown)
    }

    fn values_figure(&self, _puzzle: &Puzzle, shown: &dyn Fn(usize) -> Shown, shares: Option<&[f64]>) -> Figure {
        drawing::figure(self, shown, shares)
    }

    fn unsolved(&self, _puzzle: &Puzzle) -> Option<Figure> {
        let placed = |at: usize| Shown::Value(if let Spot::Placed(lift) = self.spots[at] { lift } else { 0 });
        let kind = |stock: &Stock| match stock.least == stock.most {
            true => format!("{} of lift {}", stock.most, stock.lift),
            false => format!("{} to {} of lift {}", stock.least, stock.most, stock.lift),
        };
        let stock = self.stock.iter().map(|stock| Figure::caption(&kind(stock)));
        Some(Figure::stacked(&[drawing::figure(self, &placed, None)].into_iter().chain(stock).collect::<Vec<_>>()))
    }

    fn step_text(
        &self,
        puzzle: &Puzzle,
        style: Style,
        shown: &dyn Fn(usize) -> Shown,
        _cited: &[cmodel_model::expr::Expr],
    ) -> Option<String> {
        Some(self.values_text(puzzle, style, shown))
    }

    fn value_in_words(&self, _puzzle: &Puzzle, cell: usize, lift: i64) -> String {
        match lift {
            0 => format!("{} stays empty", self.place(cell)),
            _ => format!("a balloon of lift {lift} goes in {}", self.place(cell)),
        }
    }

    fn read_drawing(&self, sources: &Sources, file: Span) -> Option<diagnostic::Result<Vec<i64>>> {
        let is_yaml = sources.text(file).contains([':', '[', '"', '-']);
        (!is_yaml).then(|| drawing::read(self, sources, file))
    }

    fn remarks(&self, lifts: &[i64]) -> Vec<String> {
        drawing::faults(self, lifts)
    }

    fn is_remarked_on(&self, rule: &Rule) -> bool {
        matches!(rule.kind, Some(RuleKind::RowBalance | RuleKind::ColumnBalance | RuleKind::Stock { .. }))
    }
}
