//! Sees that a global constraint can no longer hold, before all its arguments are known.

use super::terms::{Term, Terms};
use cmodel_model::graph::{DisjointSets, Graph, Property};
use cmodel_model::op::{Automaton, Op};

/// False only if the operation is a condition that no values of the open arguments can meet.
pub fn may_hold(terms: &mut Terms, op: &Op, args: &[Term]) -> bool {
    let known = Vec::from_iter(args.iter().map(|&arg| terms.value(arg)));
    terms.spent += 8 * args.len() as u64;
    match op {
        Op::Table(rows) => {
            terms.spent += rows.len() as u64;
            rows.iter().any(|row| row.iter().zip(&known).all(|(own, known)| known.is_none_or(|known| known == *own)))
        }
        Op::AllDifferentExcept => {
            let mut values = Vec::from_iter(known[1..].iter().filter(|value| **value != known[0]).flatten());
            values.sort_unstable();
            known[0].is_none() || values.windows(2).all(|pair| pair[0] != pair[1])
        }
        Op::Circuit { may_skip: false } => !closes_early(&known),
        Op::Regular(automaton) => may_accept(automaton, &known),
        Op::Runs(lengths) => may_have_runs(lengths, &known),
        Op::Subgraph(graph, property) => may_have(graph, *property, &known),
        _ => true,
    }
}

/// Whether the known successors close a cycle that leaves some place out.
fn closes_early(next: &[Option<i64>]) -> bool {
    let mut sets = DisjointSets::new(next.len());
    let arcs = next.iter().enumerate().filter_map(|(from, to)| Some((from, usize::try_from((*to)? - 1).ok()?)));
    // Some successor is open, so any cycle is too short.
    arcs.filter(|arc| arc.1 < next.len()).any(|(from, to)| !sets.join(from, to))
}

fn may_accept(automaton: &Automaton, known: &[Option<i64>]) -> bool {
    let mut states = vec![automaton.start];
    for known in known {
        let fits =
            |&&(from, value, _): &&(i64, i64, i64)| states.contains(&from) && known.is_none_or(|known| known == value);
        states = automaton.moves.iter().filter(fits).map(|&(_, _, to)| to).collect();
        states.sort_unstable();
        states.dedup();
    }
    states.iter().any(|state| automaton.ends.contains(state))
}

/// By the runs that have ended before the first open cell.
fn may_have_runs(lengths: &[i64], known: &[Option<i64>]) -> bool {
    let prefix = Vec::from_iter(known.iter().map_while(|&value| value));
    let ended = &prefix[..prefix.iter().rposition(|&value| value == 0).unwrap_or(0)];
    let runs = ended.split(|&value| value == 0).map(|run| run.len() as i64).filter(|&run| run > 0);
    lengths.starts_with(&Vec::from_iter(runs))
}

/// The nodes that may still be chosen, but can't be joined to one that is.
pub fn cut_off(terms: &Terms, graph: &Graph, chosen: &[Term]) -> Vec<usize> {
    let Some(root) = chosen.iter().position(|&node| node == Term::TRUE) else { return Vec::new() };
    let mut sets = DisjointSets::new(graph.nodes);
    for &[a, b] in graph.edges.iter().filter(|ends| ends.iter().all(|&end| chosen[end] != Term::FALSE)) {
        sets.join(a, b);
    }
    (0..graph.nodes).filter(|&node| terms.value(chosen[node]).is_none() && sets.find(node) != sets.find(root)).collect()
}

fn may_have(graph: &Graph, property: Property, chosen: &[Option<i64>]) -> bool {
    let mut sure = DisjointSets::new(graph.nodes);
    let mut possible = DisjointSets::new(graph.nodes);
    let mut needed = Vec::new();
    let mut has_cycle = false;
    for (edge, &[a, b]) in graph.edges.iter().enumerate() {
        let ends = if property == Property::ConnectedNodes { [chosen[a], chosen[b]] } else { [chosen[edge]; 2] };
        if !ends.contains(&Some(0)) {
            possible.join(a, b);
        }
        if ends == [Some(1); 2] {
            has_cycle |= !sure.join(a, b);
            needed.push(a);
        }
    }
    match property {
        Property::Acyclic => return !has_cycle,
        Property::Path(_) if has_cycle => return false,
        Property::Path(ends) => needed.extend(ends),
        Property::Loop if has_cycle => possible = sure,
        Property::ConnectedNodes => needed.extend((0..graph.nodes).filter(|&node| chosen[node] == Some(1))),
        Property::Loop | Property::ConnectedEdges => {}
    }
    needed.windows(2).all(|pair| possible.find(pair[0]) == possible.find(pair[1]))
}
