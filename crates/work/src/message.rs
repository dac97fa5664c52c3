//! Messages that speak of how cmodel is called. The libraries name their options there, and the command its flags.

use std::fmt;

/// Words for a person.
#[derive(Clone, Debug, PartialEq)]
pub enum Message {
    /// Words that suit every front end.
    Text(String),
    Usage(Usage),
}

/// How one front end words a [`Usage`].
pub type Wording = fn(&Usage) -> String;

impl Message {
    pub fn words(&self, wording: Wording) -> String {
        match self {
            Message::Text(text) => text.clone(),
            Message::Usage(usage) => wording(usage),
        }
    }
}

impl From<String> for Message {
    fn from(text: String) -> Message {
        Message::Text(text)
    }
}

impl From<&str> for Message {
    fn from(text: &str) -> Message {
        Message::Text(text.to_owned())
    }
}

impl From<Usage> for Message {
    fn from(usage: Usage) -> Message {
        Message::Usage(usage)
    }
}

/// A fault in how cmodel was called, or advice on how to call it. It displays in the library's words.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Usage {
    /// Options for plans were given for a model.
    PlanOptionsForModel,
    /// Repeats were allowed with no bound on the steps.
    RepeatsNeedBound,
    /// Any plan was asked for, together with a pick or a listing.
    AnyPlanWithPick,
    /// Plans were to be counted by something other than their steps or cost.
    PlanMeasure,
    /// A plan was to be exported with no fixed number of steps.
    ExportNeedsSteps,
    /// Symmetries were asked of a file that has none.
    NoSymmetry,
    /// Symmetries were asked of a board with constraints or an objective.
    SymmetryWithExtras,
    /// Symmetries were asked for beside a table of values.
    SymmetryWithValues,
    /// A start was given for a plan.
    StartForPlan,
    /// A repair was asked of a plan.
    RepairOfPlan,
    /// A repair was asked of a model with inferred bounds.
    RepairNeedsDomains,
    /// Shares were asked of a plan.
    SharesOfPlan,
    /// A picture was asked of a plan's hint.
    HintPictureOfPlan,
    /// The back end for plans was named for a model.
    SearchNeedsPlan,
    /// The diagram was named for a plan.
    DiagramNeedsModel,
    /// The back end of this name can't answer the question.
    BackendUnfit(&'static str),
    /// The model's numbers are past Huub's limit.
    TooLargeForHuub,
    /// An LP export would need an unsafe coefficient.
    UnsafeBigM,
    /// A picture would have more than so many solutions.
    PictureTooLarge(usize),
    /// A tree of plans would have more than so many states.
    TreeTooLarge(usize),
    /// The memory budget ran out.
    OutOfMemory,
    /// Advice on where to get a first file.
    StartingFile,
    /// Advice on where to see an answer in the format of this name.
    ExampleAnswer(&'static str),
    /// Advice on an expression to count by.
    ExampleMeasure,
    /// Advice to check a whole answer.
    CheckAnswer,
    /// Advice to generate clues for a new size.
    GenerateForSize,
    /// Advice to give a param a value.
    GiveParam,
    /// Advice to give the param of this name one number.
    ParamAsNumber(String),
    /// Advice on this `name=range`, given where one value was expected.
    RangeAsParam(String),
    /// Advice to say which param the file of this name replaces.
    NameTheParam(String),
}

impl fmt::Display for Usage {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let words = match self {
            Usage::PlanOptionsForModel => {
                "the options that pick or bound plans are for plans, and this file is no plan"
            }
            Usage::RepeatsNeedBound => "with repeats there may be no end to the plans: set `steps` or `max_steps`",
            Usage::AnyPlanWithPick => {
                "any plan means the first that is met; leave out the options that pick or list plans"
            }
            Usage::PlanMeasure => "plans are counted by their length or cost; write `steps` or `cost`",
            Usage::ExportNeedsSteps => "a plan is encoded for a fixed number of steps: set `steps`",
            Usage::NoSymmetry => {
                "`up_to_symmetry` needs a balloon file, or a model with the key `symmetry`, such as `symmetry: {values_of: x}`"
            }
            Usage::SymmetryWithExtras => {
                "`up_to_symmetry` can't be used with `constraints` or an objective, which may break the board's symmetry"
            }
            Usage::SymmetryWithValues => "symmetric solutions can differ in a value, so leave `up_to_symmetry` out",
            Usage::StartForPlan => "a start is for models, and this file is a plan",
            Usage::RepairOfPlan => {
                "a repair is for models; for a plan, `explain` names the rules that stand in the way"
            }
            Usage::RepairNeedsDomains => {
                "a repair needs a domain for every variable, since the rules that bound one might be given up"
            }
            Usage::SharesOfPlan => "a plan has no cells to share out; a count by `steps` shows how long its plans are",
            Usage::HintPictureOfPlan => {
                "a plan's hint has no picture; that of all shortest plans shows where they part"
            }
            Usage::SearchNeedsPlan => {
                "the search back end walks a plan's states, and this file is no plan; leave `backend` out"
            }
            Usage::DiagramNeedsModel => {
                "the diagram back end counts models; for plans, the search back end counts without listing"
            }
            Usage::BackendUnfit(name) => &format!("the {name} back end can't do this; leave `backend` out"),
            Usage::TooLargeForHuub => "the huub back end takes no numbers or sums past 2**58; try the z3 back end",
            Usage::UnsafeBigM => {
                "in LP this needs a big-M coefficient of 100,000 or more, with which solvers give wrong optima; \
                 narrow the domains, use a larger unit, or export to OPB or SMT-LIB"
            }
            Usage::PictureTooLarge(most) => &format!("a picture is past its limit of {most} solutions; ask for fewer"),
            Usage::TreeTooLarge(most) => {
                &format!("the tree of plans is past the limit of {most} states; draw a single plan, or set `max_steps`")
            }
            Usage::OutOfMemory => "the memory budget ran out; the option `memory` raises it",
            Usage::StartingFile => "start with `variables:` and `constraints:`, or from a model of the gallery",
            Usage::ExampleAnswer(format) => {
                &format!("a solution written as {} shows what one looks like", format.to_uppercase())
            }
            Usage::ExampleMeasure => "write an expression, such as `sum(x)`",
            Usage::CheckAnswer => "`check` says what a whole answer breaks",
            Usage::GenerateForSize => "`generate` sets clues for this size",
            Usage::GiveParam => "write one here, or give it among the params or the data",
            Usage::ParamAsNumber(name) => &format!("give `{name}` one number, such as 10"),
            Usage::RangeAsParam(range) => &format!("`{range}` makes a list of that param; give it one value at a time"),
            Usage::NameTheParam(file) => &format!("say which param `{file}` replaces"),
        };
        f.write_str(words)
    }
}
