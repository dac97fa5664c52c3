//! The fewest rules to give up, and what the others then allow.

use super::{rules, solution};
use crate::documents;
use crate::draw::json::Shapes;
use crate::draw::text::Style;
use crate::draw::values::Shown;
use crate::kinds::kind;
use cmodel_model::Puzzle;
use cmodel_model::diagnostic::plural;
use cmodel_results::{Found, Repair, Status};

pub fn text(puzzle: &Puzzle, style: Style, repair: &Repair) -> String {
    match repair {
        Repair::Needless => "There is a solution, so there is nothing to repair.\n".to_owned(),
        Repair::Hopeless => {
            "Giving up rules does not help: some domain is empty, or some shown value is never defined.\n".to_owned()
        }
        Repair::Found { given_up, lost_clues, shown, stop } => {
            let count = plural(given_up.len(), "rule");
            let cited = rules::all_text(puzzle, style, given_up);
            let verdict = match stop {
                None => "No fewer will do.",
                Some(_) => "This is the best found: the search was stopped, and fewer may be enough.",
            };
            let drawn = kind(puzzle).repaired_text(puzzle, style, &|at| Shown::Value(shown[at]), lost_clues);
            format!("Give up {count}:\n\n{cited}\n{verdict} The others then allow:\n\n{drawn}")
        }
    }
}

pub fn document(puzzle: &Puzzle, repair: &Repair) -> documents::Repair {
    match repair {
        Repair::Needless => documents::Repair::None { give_up: Some([]), status: Status::Solved, complete: true },
        Repair::Hopeless => documents::Repair::None { give_up: None, status: Status::Unsatisfiable, complete: true },
        Repair::Found { given_up, shown, stop, .. } => documents::Repair::Found {
            give_up: rules::all_cited(puzzle, given_up),
            minimal: stop.is_none(),
            complete: stop.is_none(),
            solutions: [solution::json(puzzle, &Shapes::new(puzzle), Found::values(shown, &[]))],
        },
    }
}
