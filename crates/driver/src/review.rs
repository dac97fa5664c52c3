//! The second opinion. The checker sees only solutions, so a claim that there are no others is put to a method that
//! shares no reasoning with the one that proved it.

use crate::auto::Strategy;
use crate::auto::challengers::{Ask, Opinion};
use cmodel_count::Distribution;
use cmodel_work::{Dispute, Reasoner, Result, Stop, declined};
use cmodel_work::{Subject, Witness};

/// How a challenger's answer contradicts a claim.
pub struct Objection {
    pub subject: Subject,
    /// The best solution that either has found.
    pub witness: Option<Witness>,
}

/// Fails with [`Stop::Disputed`] if a challenger objects. Otherwise the ledger says whether one has confirmed the claim.
pub fn review(strategy: &Strategy, candidates: &[Reasoner], ask: Ask<Option<Objection>>) -> Result<()> {
    if !strategy.reviews_claims() {
        return Ok(());
    }
    let provers = strategy.provers();
    let opinion = strategy.second_opinion(candidates, ask);
    let confirmed_by = match &opinion {
        Ok(Some(Opinion { challenger, answer: None })) => Some(*challenger),
        _ => None,
    };
    strategy.context.ledger.record_review(confirmed_by);
    strategy.progress().note("confirmed by", strategy.context.ledger.confirmed_by().map_or("none", Reasoner::name));
    match opinion? {
        Some(Opinion { challenger, answer: Some(Objection { subject, witness }) }) => {
            Err(Stop::Disputed(Box::new(Dispute { provers, challenger, subject, witness })))
        }
        _ => Ok(()),
    }
}

/// Has another method repeat a count.
pub fn count(
    strategy: &Strategy,
    candidates: &[Reasoner],
    counted: &Distribution,
    count: &dyn Fn(&Strategy) -> Result<Distribution>,
) -> Result<()> {
    review(strategy, candidates, &mut |reasoner, challenger| {
        if reasoner == Reasoner::PlainSearch {
            return declined("the plain search does not count");
        }
        let recounted = count(challenger)?;
        let subject = Subject::Count(counted.total().to_string(), recounted.total().to_string());
        Ok((recounted != *counted).then_some(Objection { subject, witness: None }))
    })
}
