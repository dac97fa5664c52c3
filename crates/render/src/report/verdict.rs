//! What `check` says of answers: whether they keep the rules, and if so, how good they are.

use super::{rules, scores, wishes};
use crate::documents;
use crate::draw::text::Style;
use cmodel_model::diagnostic::plural;
use cmodel_model::typed::{Body, Broken, Ranking};
use cmodel_model::{Puzzle, put};
use cmodel_results::{Caveat, Judgement, Score};

pub fn ranking(puzzle: &Puzzle) -> Option<&Ranking> {
    if let Body::Model(model) = &puzzle.body { Some(&model.ranking) } else { None }
}

/// The wishes that the answer breaks, if there is only one answer.
fn broken_wishes(judgements: &[Judgement]) -> Option<&[Broken]> {
    if let [only] = judgements { only.wishes.as_deref() } else { None }
}

pub fn text(puzzle: &Puzzle, style: Style, judgements: &[Judgement]) -> String {
    let mut text =
        if judgements.iter().all(Judgement::is_valid) { valid_text(puzzle, judgements) } else { String::new() };
    for (number, judgement) in (1..).zip(judgements).filter(|(_, judgement)| !judgement.is_valid()) {
        let which = if judgements.len() == 1 { "The answer".to_owned() } else { format!("Answer {number}") };
        put!(text, "{which} is not a solution.\n{}", rules::judgement_text(puzzle, style, judgement));
    }
    text + &broken_wishes(judgements).map(|broken| wishes::text(puzzle, style, broken)).unwrap_or_default()
}

fn valid_text(puzzle: &Puzzle, judgements: &[Judgement]) -> String {
    let all: Vec<&Score> = judgements.iter().filter_map(|judgement| judgement.score.as_ref()).collect();
    let mut text = match (judgements.len(), all.iter().all(|score| score.is_of_solution())) {
        (1, true) => "The answer is a solution.\n".to_owned(),
        (1, false) => "The answer keeps every rule.\n".to_owned(),
        (count, true) => format!("All {count} answers are solutions.\n"),
        (count, false) => format!("All {count} answers keep every rule.\n"),
    };
    let Some((number, best)) = (1..).zip(&all).min_by_key(|(_, score)| costs(puzzle, score)) else { return text };
    if all.iter().any(|score| score != best) {
        put!(text, "The best of them is answer {number}.\n");
    }
    text += &score_text(puzzle, best);
    for (number, score) in (1..).zip(&all) {
        if let Score::Plan { caveat: Some(caveat), .. } = score {
            let which = if all.len() == 1 { String::new() } else { format!("Answer {number}: ") };
            let caveat = match caveat {
                Caveat::RepeatsState => {
                    "A state is visited twice, which a solution may do only where repeats are allowed."
                }
                Caveat::OutsideBounds => "The number of steps is outside the bound that was set.",
                Caveat::MayNotBeBest => "Whether there is a better plan is not checked.",
            };
            put!(text, "{which}{caveat}\n");
        }
    }
    text
}

/// Less is better, in lexicographic order.
fn costs(puzzle: &Puzzle, score: &Score) -> Vec<i128> {
    match score {
        Score::Plan { steps, cost, .. } => vec![*cost, *steps as i128],
        Score::Ranked { values, .. } => {
            let objectives = ranking(puzzle).into_iter().flat_map(|ranking| &ranking.objectives);
            objectives.zip(values).map(|(objective, &value)| objective.sign() * i128::from(value)).collect()
        }
    }
}

fn score_text(puzzle: &Puzzle, score: &Score) -> String {
    match (score, &puzzle.body) {
        (Score::Plan { steps, cost, .. }, Body::Plan(plan)) if plan.has_costs => {
            format!("It takes {} and costs {cost}.\n", plural(steps, "step"))
        }
        (Score::Plan { steps, .. }, _) => format!("It takes {}.\n", plural(steps, "step")),
        (Score::Ranked { values, is_exact }, Body::Model(model)) => {
            let (penalty, own) = model.ranking.split(values);
            let how = if *is_exact { "" } else { ", with the best values found for the variables that it leaves out" };
            let mut text = penalty
                .map(|&code| format!("Penalty: {}{how}.\n", scores::penalty(&model.ranking, code)))
                .unwrap_or_default();
            if !own.is_empty() {
                put!(text, "Objective: {}{how}.\n", scores::as_text(&model.ranking, own));
            }
            text + "Whether that is the best is not checked; `solve` finds the best.\n"
        }
        (Score::Ranked { .. }, Body::Plan(_)) => String::new(),
    }
}

fn score_document(puzzle: &Puzzle, score: &Score) -> documents::Score {
    let none = documents::Score::default();
    match (score, ranking(puzzle)) {
        (Score::Plan { steps, cost, .. }, _) => documents::Score { steps: Some(*steps), cost: Some(*cost), ..none },
        (Score::Ranked { values, is_exact }, Some(ranking)) => {
            let (penalty, own) = ranking.split(values);
            let objective = scores::ranks(ranking, own);
            documents::Score {
                penalty: penalty.map(|&code| scores::penalty(ranking, code)),
                objective,
                exact: Some(*is_exact),
                ..none
            }
        }
        (Score::Ranked { .. }, None) => none,
    }
}

pub fn document(puzzle: &Puzzle, judgements: &[Judgement]) -> documents::Answers {
    let mut faults = Vec::new();
    let mut scores = Vec::new();
    for (number, judgement) in (1..).zip(judgements) {
        if !judgement.is_valid() {
            faults.push(rules::fault(puzzle, judgement, number));
        } else if let Some(score) = &judgement.score {
            scores.push(documents::Score { answer: Some(number), ..score_document(puzzle, score) });
        }
    }
    let mut score = scores.pop_if(|_| judgements.len() == 1).unwrap_or_default();
    score.answer = None;
    if let Some(broken) = broken_wishes(judgements) {
        score.penalty.get_or_insert(wishes::penalty(puzzle, broken));
        score.costs = wishes::costs(puzzle, broken);
        score.broken = Some(wishes::cited(puzzle, broken));
    }
    documents::Answers { valid: faults.is_empty(), faults, score, scores }
}
