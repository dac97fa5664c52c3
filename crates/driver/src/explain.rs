//! `explain`: the conflict or the blocked plan, and for a board, advice on mending it.

use crate::plans::Plans;
use crate::run::Run;
use crate::solving::review_none;
use cmodel_model::typed::{Body, Plan};
use cmodel_model::{Puzzle, Shorthand};
use cmodel_plan::graph::{Frontier, Graph};
use cmodel_reason::{blocked, conflict, slips};
use cmodel_results::{Blocked, BoardAdvice, Conflict, Explanation, Pick, Selection};
use cmodel_work::{ENOUGH, Result, Stop, unless_cut_short};

/// More states than this are not listed.
const FEW: usize = 40;

/// `None` if there is a solution, and so nothing to explain.
pub fn explain(puzzle: &Puzzle, run: &Run) -> Result<Option<(Explanation, Option<Stop>)>> {
    run.check_fit(puzzle)?;
    let (explanation, ended) = match &puzzle.body {
        Body::Model(model) => {
            let Some(mut mus) = conflict::find(model, &run.strategy)? else { return Ok(None) };
            let mut ended = mus.minimise(&run.strategy);
            mus.add_premises();
            let mut advice = None;
            if let Shorthand::Balloon(board) = &puzzle.shorthand {
                let advice = advice.insert(BoardAdvice::default());
                if ended.is_ok() && !board.has_extras {
                    ended = slips::gather(advice, board, &run.strategy.aside());
                }
            }
            let constraints = mus.constraints().cloned().collect();
            (Explanation::Model(Conflict { constraints, is_minimal: mus.is_minimal, advice }), ended)
        }
        Body::Plan(plan) => {
            let Some(mut blocked) = reachable(plan, run)? else { return Ok(None) };
            review_none(puzzle, run)?;
            let ended = find_rules(&mut blocked, plan, &run.aside());
            (Explanation::Plan(blocked), ended)
        }
    };
    Ok(Some((explanation, unless_cut_short(ended)?.err())))
}

fn shortest(plan: &Plan, selection: Selection, run: &Run) -> Result<Option<usize>> {
    let mut length = None;
    let _ = Plans::new(plan, Selection { pick: Pick::Shortest, ..selection }, run)?.on_graph().list(&mut |trace| {
        length = Some(trace.steps.len());
        ENOUGH
    })?;
    Ok(length)
}

/// Where one can get to. `None` if there is a plan.
fn reachable(plan: &Plan, run: &Run) -> Result<Option<Blocked>> {
    if shortest(plan, run.question.selection, run)?.is_some() {
        return Ok(None);
    }
    let mut graph = Graph::new(plan, run.search_setup());
    Frontier::new(&graph).advance_to(&mut graph, run.question.selection.most_steps.unwrap_or(usize::MAX))?;
    let listed = if graph.size() <= FEW { graph.size() as u32 } else { 0 };
    let states = (0..listed).map(|state| graph.state(state)).collect();
    Ok(Some(Blocked { reachable: graph.size(), states, shortest: None, rules: Vec::new(), together: false }))
}

fn find_rules(blocked: &mut Blocked, plan: &Plan, run: &Run) -> Result<()> {
    if run.question.selection.most_steps.is_some() {
        blocked.shortest = shortest(plan, Selection::default(), run)?;
    }
    blocked::find_rules(blocked, plan, &|plan| shortest(plan, run.question.selection, run))
}
