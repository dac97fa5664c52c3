//! What is wrong with an answer, in sentences.

use crate::kinds::kind;
use cmodel_model::Puzzle;
use cmodel_model::diagnostic::plural;
use cmodel_model::typed::{Body, Model, Plan, Type, Variables, labels};
use cmodel_results::{Flaw, Judgement, StepFault};

pub fn remarks(puzzle: &Puzzle, judgement: &Judgement) -> Vec<String> {
    let Some(flaw) = &judgement.flaw else { return Vec::new() };
    match (flaw, &puzzle.body) {
        (Flaw::OtherKindOfFile, _) => vec!["This is an answer to another kind of file.".to_owned()],
        (flaw, Body::Plan(plan)) => Vec::from_iter(of_plan(puzzle, plan, flaw)),
        (flaw, Body::Model(model)) => {
            let own = kind(puzzle).remarks(&judgement.shown);
            if own.is_empty() { of_values(puzzle, model, flaw, judgement) } else { own }
        }
    }
}

fn outside(puzzle: &Puzzle, variables: &Variables, cell: usize, value: i64) -> String {
    let (name, ty) = &labels(&variables.items, &puzzle.enums)[cell];
    let domain = &variables.domains[cell];
    let domain = match ty {
        Type::Quantity(quantity) if domain.intervals().len() == 1 => {
            format!(" {}..{}", quantity.show(domain.lo()), quantity.show(domain.hi()))
        }
        Type::Quantity(_) => String::new(),
        _ => format!(" {domain}"),
    };
    format!("{name} is {}, which is outside its domain{domain}.", ty.show(value, &puzzle.enums))
}

fn of_values(puzzle: &Puzzle, model: &Model, flaw: &Flaw, judgement: &Judgement) -> Vec<String> {
    match flaw {
        Flaw::OutsideDomain { cell, value } => vec![outside(puzzle, &model.variables, *cell, *value)],
        Flaw::WrongValues(wrong) => {
            let labels = labels(&model.shown, &puzzle.enums);
            let sentence = |&(at, real, said): &(usize, i64, i64)| {
                let (name, ty) = &labels[at];
                format!("{name} is {}, not {}.", ty.show(real, &puzzle.enums), ty.show(said, &puzzle.enums))
            };
            wrong.iter().map(sentence).collect()
        }
        Flaw::NoCompletion => {
            let cites_rules = !judgement.broken.is_empty();
            let ending = if cites_rules { "go with it. These can't all hold:" } else { "give these shown values." };
            vec![format!("No values of the variables that are not shown {ending}")]
        }
        // The broken rules speak for themselves.
        _ => Vec::new(),
    }
}

fn of_plan(puzzle: &Puzzle, plan: &Plan, flaw: &Flaw) -> Option<String> {
    Some(match flaw {
        Flaw::StartBreaksRule => "The start itself breaks a rule:".to_owned(),
        Flaw::Step { number, before, step, fault } => {
            let told = format!("Step {number} ({})", kind(puzzle).step_in_words(puzzle, plan, before, step));
            match *fault {
                StepFault::Choice(choice) => {
                    let value = step.choices[choice];
                    let plain = || outside(puzzle, &plan.actions[step.action].choices, choice, value);
                    format!(
                        "{told} is not allowed: {}",
                        kind(puzzle).why_not_chosen(choice, value).unwrap_or_else(plain)
                    )
                }
                StepFault::NotAllowed => format!("{told} is not allowed:"),
                StepFault::BreaksRule => format!("{told} breaks a rule:"),
            }
        }
        Flaw::PastGoal { steps } => {
            format!("The goal is reached after {}, and there the plan must end.", plural(steps, "step"))
        }
        Flaw::GoalNotReached { steps } => format!("After {} the goal is not reached:", plural(steps, "step")),
        Flaw::WrongStates => "The actions are a plan, but the `states` are not the ones that they lead to.".to_owned(),
        Flaw::WrongCost { real, said } => format!("The actions are a plan, but it costs {real}, not {said}."),
        Flaw::OtherKindOfFile
        | Flaw::OutsideDomain { .. }
        | Flaw::BreaksRules
        | Flaw::WrongValues(_)
        | Flaw::NoCompletion => return None,
    })
}
