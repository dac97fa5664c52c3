//! A step as a few sentences: the rule, what is known already, and what follows.

use super::phrases::{Phrases, Subject, listed, named};
use cmodel_model::Puzzle;
use cmodel_model::diagnostic::{plural, printable};
use cmodel_model::expr::Scheduler;
use cmodel_model::op::Op;
use cmodel_model::typed::{Constraint, Model, RuleKind, Site};
use cmodel_results::{Argument, Aspect, Deduction, Fact, Ground, Unknown};

/// A step that rests on more clauses leaves them to its picture.
const MOST_PREMISES: usize = 4;
const MOST_CONSEQUENCES: usize = 12;
const MOST_REASONED: usize = 5;
const MOST_RULES: usize = 6;

pub struct Narrator<'a> {
    puzzle: &'a Puzzle,
    model: &'a Model,
    pub phrases: Phrases<'a>,
    scheduler: Scheduler<'a>,
}

fn capitalised(text: &str) -> String {
    // A name keeps its case, as `x[1]` must.
    let is_word = text
        .split(' ')
        .next()
        .is_some_and(|word| word.chars().all(char::is_alphabetic) && (word.len() > 1 || word == "a"));
    let mut letters = text.chars();
    letters.next().filter(|_| is_word).map_or(text.to_owned(), |first| first.to_uppercase().chain(letters).collect())
}

impl<'a> Narrator<'a> {
    pub fn new(puzzle: &'a Puzzle, model: &'a Model, excluded: &[Fact]) -> Self {
        Narrator {
            puzzle,
            model,
            phrases: Phrases::new(puzzle, model).without(excluded),
            scheduler: Scheduler::new(&model.exprs),
        }
    }

    pub fn tell(&mut self, step: &Deduction) -> String {
        let told = &step.finds[..step.told];
        self.phrases.seen_from(None);
        let is_one_rule =
            matches!(step.argument, Argument::Rule(Ground { aspect: Aspect::Whole | Aspect::Degree, .. }));
        let centre = self.phrases.common_cell(told.iter().chain(&step.premises).map(|fact| fact.unknown));
        let clue = step.rules.first().and_then(|&rule| self.clue_cell(rule));
        self.phrases.seen_from(clue.or(centre).filter(|_| is_one_rule));
        let finds = self.said(told);
        let text = match &step.argument {
            Argument::Opening if step.rules.len() > 1 => {
                let rule = &self.model.constraints[step.rules[0]];
                let example = if rule.sentence.is_some() { ", and the same goes elsewhere" } else { "" };
                format!(
                    "{}{example}. That settles {}.",
                    capitalised(&self.whole_rule(step.rules[0])),
                    plural(told.len(), "place")
                )
            }
            Argument::Opening => format!("{}, so {finds}.", capitalised(&self.rules(&step.rules))),
            Argument::Rule(ground) => self.by_rule(step, *ground, &finds),
            Argument::LastValue if step.rules.is_empty() => {
                format!("Every other value is ruled out by now, so {finds}.")
            }
            Argument::LastValue => format!(
                "{}, the only value that is left for it, since {}.",
                capitalised(&finds),
                self.rules(&step.rules)
            ),
            Argument::Contradiction { supposed, consequences, broken, stranded } => {
                let supposed = self.said(std::slice::from_ref(supposed));
                format!(
                    "Suppose that {supposed}.{} But {}. So {finds}.",
                    self.consequences(consequences),
                    self.breach(*broken, *stranded)
                )
            }
            Argument::Search if step.rules.is_empty() => format!("It follows from what is known that {finds}."),
            Argument::Search if step.rules.len() > 2 && step.rules.iter().all(|&rule| self.is_of_the_game(rule)) => {
                format!("Trying all the ways to place the balloons in balance shows that {finds}.")
            }
            Argument::Search => format!(
                "{}. Trying all the ways to keep to that shows that {finds}.",
                capitalised(&self.rules(&step.rules))
            ),
        };
        printable(&text)
    }

    fn said(&self, facts: &[Fact]) -> String {
        listed(&self.phrases.clauses(facts), "and")
    }

    fn by_rule(&mut self, step: &Deduction, ground: Ground, finds: &str) -> String {
        let rule = ground.rule.map(|rule| capitalised(&self.rule(rule)));
        let premises = self.phrases.clauses(&step.premises);
        let lead = match premises.len() {
            0 => "So".to_owned(),
            1..=MOST_PREMISES => format!("{}. So", capitalised(&listed(&premises, "and"))),
            _ => "With what is known, that means that".to_owned(),
        };
        let Some(rule) = rule else { return format!("{lead} {finds}.") };
        match (ground.aspect, step.finds[0]) {
            (Aspect::Somewhere(value), find) if find.holds && find.value == value => {
                format!(
                    "{rule}, and its {} fits only in {}.",
                    self.phrases.value_alone(&find),
                    self.place_within(ground, find.unknown)
                )
            }
            (Aspect::Degree, _) => {
                let edges = step.premises.iter().chain(&step.finds[..step.told]).map(|fact| fact.unknown);
                let corner = self
                    .phrases
                    .common_corner(edges)
                    .map(|corner| format!(", not even at {corner}"))
                    .unwrap_or_default();
                format!("{rule}, which never branches or ends{corner}. {lead} {finds}.")
            }
            (Aspect::Closed, _) => {
                format!("{rule}, and it has closed. So there is no other line.")
            }
            (Aspect::Cycle, _) => format!("{rule}, so no loop may close here. That means that {finds}."),
            (Aspect::Reach, _) => format!("{rule}, so nothing may be cut off from the rest. That means that {finds}."),
            (Aspect::Combinations, _) => {
                format!("{rule}. {lead}, however that is done, {finds}.").replace("that means that,", "and")
            }
            _ => format!("{rule}. {lead} {finds}."),
        }
    }

    /// In a rule about one row, a cell goes by its column, and the other way round.
    fn place_within(&mut self, ground: Ground, unknown: Unknown) -> String {
        let subject = self.phrases.subject(unknown);
        let cells = self.scheduler.cells(ground.rule.map(|rule| self.model.constraints[rule].expr));
        let others = Vec::from_iter(cells.into_iter().map(|cell| self.phrases.subject(Unknown::Cell(cell))));
        match subject {
            Subject::Cell { row, column }
                if others.iter().all(|other| matches!(other, Subject::Cell { row: own, .. } if *own == row)) =>
            {
                format!("column {column}")
            }
            Subject::Cell { row, column }
                if others.iter().all(|other| matches!(other, Subject::Cell { column: own, .. } if *own == column)) =>
            {
                format!("row {row}")
            }
            _ => named(&[subject]),
        }
    }

    /// A short chain gives the rule for each link, and a long one only the values.
    fn consequences(&self, links: &[(Ground, Vec<Fact>)]) -> String {
        let told = links.iter().filter(|(ground, _)| ground.aspect != Aspect::Link);
        let link = |(ground, facts): &(Ground, Vec<Fact>)| match (ground.rule, ground.aspect) {
            (Some(_), Aspect::Degree) if told.clone().count() <= MOST_REASONED => {
                format!(" Then {}, since a line never branches or ends.", self.said(facts))
            }
            (Some(rule), _) if told.clone().count() <= MOST_REASONED => {
                format!(" Then {}, since {}.", self.said(facts), self.rule(rule))
            }
            _ => format!(" Then {}.", self.said(facts)),
        };
        let more = told.clone().count().checked_sub(MOST_CONSEQUENCES).filter(|&more| more > 0);
        told.clone()
            .take(MOST_CONSEQUENCES)
            .map(link)
            .chain(more.map(|more| format!(" That goes on for {}.", plural(more, "more step"))))
            .collect()
    }

    fn breach(&self, broken: Ground, stranded: Option<Unknown>) -> String {
        let Some(rule) = broken.rule.map(|rule| self.rule(rule)) else { return "those can't all be so".to_owned() };
        match (broken.aspect, stranded) {
            (_, Some(unknown)) => {
                format!("{rule}, and no value would be left for {}", named(&[self.phrases.subject(unknown)]))
            }
            (Aspect::Somewhere(_), _) if self.model.variables.items.len() > 1 => {
                format!("{rule}, and one value would fit nowhere")
            }
            (Aspect::Somewhere(value), _) => {
                let unknown = Unknown::Cell(0);
                format!(
                    "{rule}, and its {} would fit nowhere",
                    self.phrases.value_alone(&Fact { unknown, value, holds: true })
                )
            }
            (Aspect::Degree, _) => format!("{rule}, which would have to branch or end"),
            (Aspect::Cycle, _) => format!("{rule}, and a loop would close that must not"),
            (Aspect::Reach, _) => format!("{rule}, and a part would be cut off"),
            _ => format!("{rule}, and that could no longer be so"),
        }
    }

    /// Those about a single cell go without saying, beside others.
    fn rules(&self, all: &[usize]) -> String {
        let mut scheduler = Scheduler::new(&self.model.exprs);
        let mut is_wider = |rule: &usize| scheduler.cells([self.model.constraints[*rule].expr]).len() > 1;
        let wider: Vec<usize> = all.iter().copied().filter(&mut is_wider).collect();
        let rules = if wider.is_empty() { all } else { &wider };
        let first = rules.iter().take(MOST_RULES).map(|&rule| self.rule(rule));
        let more =
            (rules.len() > MOST_RULES).then(|| format!("{} hold too", plural(rules.len() - MOST_RULES, "other rule")));
        listed(&Vec::from_iter(first.chain(more)), "and")
    }

    /// Whether it is a rule of every balloon board, which its players know.
    fn is_of_the_game(&self, position: usize) -> bool {
        self.model.constraints[position].rule.kind.is_some()
    }

    /// For all the instances of a constraint's rule.
    fn whole_rule(&self, position: usize) -> String {
        let constraint = &self.model.constraints[position];
        match constraint.rule.kind {
            Some(RuleKind::BlockedCell) => "a blocked cell has no balloon".to_owned(),
            Some(RuleKind::PlacedBalloon) => "a balloon that is already placed stays".to_owned(),
            _ => in_words(&Constraint { instance: String::new(), ..constraint.clone() }),
        }
    }

    /// A constraint as a clause.
    fn rule(&self, position: usize) -> String {
        self.clue(position).unwrap_or_else(|| in_words(&self.model.constraints[position]))
    }

    fn clue_cell(&self, position: usize) -> Option<(i64, i64)> {
        self.puzzle.clues.as_ref().filter(|clues| clues.constraints.contains(&position))?;
        let Site::Cell { row, column } = self.model.constraints[position].site? else { return None };
        Some((row.into(), column.into()))
    }

    fn clue(&self, position: usize) -> Option<String> {
        let (row, column) = self.clue_cell(position)?;
        let node = &self.model.exprs[self.model.constraints[position].expr];
        let Op::Within(values) = &node.op else { return None };
        let grid = self.puzzle.clues.as_ref()?.grids.iter().find(|grid| grid.cells.contains(&node.args[0]))?;
        let value = values.fixed().filter(|_| self.model.constraints[position].rule.kind.is_none())?;
        Some(match self.phrases.called_value(&grid.name, grid.ty, value) {
            Some(phrase) => format!("row {row}, column {column} has {phrase}"),
            None => format!("the clue in row {row}, column {column} is {}", grid.sign(value, &self.puzzle.enums)?),
        })
    }
}

fn in_words(constraint: &Constraint) -> String {
    let rule = &constraint.rule;
    let instance = if constraint.instance.is_empty() { String::new() } else { format!(" for {}", constraint.instance) };
    match (&constraint.sentence, &rule.kind, &rule.name) {
        (Some(sentence), ..) => sentence.clone(),
        (_, Some(RuleKind::RowBalance), _) => "the lift above the middle must balance the lift below it".to_owned(),
        (_, Some(RuleKind::ColumnBalance), _) => "the lift on the left must balance the lift on the right".to_owned(),
        (_, Some(RuleKind::BlockedCell), _) => format!("{} is blocked", constraint.instance),
        (_, Some(RuleKind::PlacedBalloon), _) => format!("the balloon in {} is already placed", constraint.instance),
        (_, Some(RuleKind::Stock { .. }), _) => rule.text.replacen("place", "the board must have", 1),
        (_, Some(_), _) => rule.text.clone(),
        // A name of several words is taken for a sentence.
        (_, _, Some(name)) if name.split(' ').count() > 3 => name.clone(),
        (_, _, Some(name)) => format!("the rule \"{name}\" holds{instance}"),
        (_, _, None) => format!("the rule `{}` holds{instance}", rule.text),
    }
}
