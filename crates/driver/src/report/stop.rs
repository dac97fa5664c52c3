//! Why work ended early, in words.

use cmodel_encode::Refusal;
use cmodel_model::diagnostic::{Diagnostic, error, past_limit, printable};
use cmodel_model::source::Span;
use cmodel_work::{Dispute, Stop};

/// Why a file was refused, if that has a place in it.
pub fn located(stop: &Stop) -> Option<Diagnostic> {
    let place = |span: &Option<Span>| span.unwrap_or(Span::START);
    Some(*match stop {
        Stop::Refused(Refusal::PastLimit(limit, what, span)) => past_limit(place(span), *limit, what),
        Stop::Refused(Refusal::Overflow(span)) => error(place(span), "the numbers here are too large to work with")
            .help("narrow the domains, or scale the numbers down"),
        Stop::Refused(Refusal::Unfit(reason, Some(span))) => error(*span, *reason),
        Stop::Unbounded(name, span) => {
            error(*span, format!("`{name}` has no bounds, and none follow from the constraints"))
                .help("give it a domain, such as `var 0..1000`; without one, cmodel can only look for solutions")
        }
        _ => return None,
    })
}

/// The message for a stop that has no place.
pub fn text(stop: &Stop) -> String {
    match stop {
        Stop::Refused(Refusal::Unfit(reason, _)) => format!("error: {reason}\n"),
        Stop::Declined(reason) => format!("error: {reason}\n"),
        Stop::Internal(fault) => {
            format!(
                "internal error: {}\nThis is a fault in cmodel. Please report it, with the file.\n",
                printable(fault)
            )
        }
        Stop::Disputed(dispute) => {
            let provers: Vec<&str> = dispute.provers.iter().map(|prover| prover.name()).collect();
            let first = if provers.is_empty() { "presolve".to_owned() } else { provers.join(" with ") };
            let Dispute { challenger, subject, .. } = &**dispute;
            text(&Stop::Internal(format!(
                "{first} and {} disagree about {subject}, so no claim is made",
                challenger.name()
            )))
        }
        Stop::OutOfMemory => "unknown: the memory budget ran out; `--memory` raises it\n".to_owned(),
        Stop::Exhausted(reason) => format!("unknown: {reason}\n"),
        Stop::Undecided(reason) => format!("unknown: {reason}\n"),
        _ => "unknown: stopped before the end\n".to_owned(),
    }
}
