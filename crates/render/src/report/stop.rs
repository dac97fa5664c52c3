//! Why work ended early, in words.

use cmodel_model::diagnostic::{Diagnostic, error, past_limit, printable};
use cmodel_work::{Dispute, Refusal, Span, Stop, Subject, Undecided, Usage, Wording};

/// Why a file was refused, if that has a place in it.
pub fn located(stop: &Stop, wording: Wording) -> Option<Diagnostic> {
    let place = |span: &Option<Span>| span.unwrap_or(Span::START);
    Some(*match stop {
        Stop::Refused(Refusal::PastLimit(limit, what, span)) => past_limit(place(span), *limit, what),
        Stop::Refused(Refusal::Overflow(span)) => error(place(span), "the numbers here are too large to work with")
            .help("narrow the domains, or scale the numbers down"),
        Stop::Refused(Refusal::Unfit(reason, Some(span))) => error(*span, reason.words(wording)),
        Stop::Unbounded(name, span) => {
            error(*span, format!("`{name}` has no bounds, and none follow from the constraints"))
                .help("give it a domain, such as `var 0..1000`; without one, cmodel can only look for solutions")
        }
        _ => return None,
    })
}

/// The message for a stop that has no place.
pub fn text(stop: &Stop, wording: Wording) -> String {
    match stop {
        Stop::Refused(Refusal::Unfit(reason, _)) | Stop::Declined(reason) => {
            format!("error: {}\n", reason.words(wording))
        }
        Stop::Internal(fault) => internal(fault),
        Stop::Disputed(dispute) => internal(&disagreement(dispute)),
        Stop::OutOfMemory => format!("unknown: {}\n", wording(&Usage::OutOfMemory)),
        Stop::Exhausted(reason) => format!("unknown: {reason}\n"),
        Stop::Undecided(reason) => format!("unknown: {}\n", undecided(reason)),
        Stop::Interrupted | Stop::Refused(_) | Stop::Unbounded(..) => "unknown: stopped before the end\n".to_owned(),
    }
}

fn internal(fault: &str) -> String {
    format!("internal error: {}\nThis is a fault in cmodel. Please report it, with the file.\n", printable(fault))
}

fn disagreement(dispute: &Dispute) -> String {
    let provers: Vec<&str> = dispute.provers.iter().map(|prover| prover.name()).collect();
    let first = if provers.is_empty() { "presolve".to_owned() } else { provers.join(" with ") };
    let subject = match &dispute.subject {
        Subject::Solvable => "whether there is a solution",
        Subject::Optimum => "the optimum",
        Subject::UniqueSolution => "whether the solution is unique",
        Subject::PlanExists => "whether there is a plan",
        Subject::BestPlan => "the best plan",
        Subject::UniquePlan => "whether the plan is unique",
        Subject::Count(first, second) => &format!("the count, with {first} and {second} in all"),
    };
    format!("{first} and {} disagree about {subject}, so no claim is made", dispute.challenger.name())
}

fn undecided(reason: &Undecided) -> String {
    match reason {
        Undecided::GaveUp => "the solver gave up".to_owned(),
        Undecided::Z3(reason) => format!("Z3 gave up ({reason})"),
        Undecided::AssumedBounds(name) => format!("`{name}` has no bounds, and only some of its values were tried"),
        Undecided::NoUniquePuzzle { tries } => {
            format!("even all the clues left two solutions, for each of the {tries} that were tried")
        }
        Undecided::NoPuzzleOfGrade { tries, nearest } => {
            format!("none of {tries} puzzles had this grade, and the nearest was {nearest}; try another size")
        }
        Undecided::Unverified => "no second method can take this model, so the answer is not verified".to_owned(),
    }
}
