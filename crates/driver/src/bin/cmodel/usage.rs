//! The library's messages about usage, in terms of the command's flags.

use cmodel::Usage;

pub fn with_flags(usage: &Usage) -> String {
    let words = match usage {
        Usage::PlanOptionsForModel => {
            "`--shortest`, `--cheapest`, `--any`, `--steps`, `--max-steps` and `--allow-repeats` are for plans, \
             and this file is no plan"
        }
        Usage::RepeatsNeedBound => "with repeats there may be no end to the plans: add `--steps K` or `--max-steps K`",
        Usage::AnyPlanWithPick => {
            "`--any` gives one plan, whichever it meets first; leave out the flags that pick or list plans"
        }
        Usage::PlanMeasure => "plans are counted by their length or cost; write `--by steps` or `--by cost`",
        Usage::ExportNeedsSteps => "a plan is encoded for a fixed number of steps: add `--steps K`",
        Usage::NoSymmetry => {
            "`--up-to-symmetry` needs a balloon file, or a model with the key `symmetry`, such as `symmetry: {values_of: x}`"
        }
        Usage::SymmetryWithExtras => {
            "`--up-to-symmetry` can't be used with `constraints` or an objective, which may break the board's symmetry"
        }
        Usage::SymmetryWithValues => "symmetric solutions can differ in a value, so leave `--up-to-symmetry` out",
        Usage::StartForPlan => "`--start` is for models, and this file is a plan",
        Usage::RepairOfPlan => {
            "`--repair` is for models; for a plan, `explain` alone names the rules that stand in the way"
        }
        Usage::RepairNeedsDomains => {
            "`--repair` needs a domain for every variable, since the rules that bound one might be given up"
        }
        Usage::SharesOfPlan => {
            "a plan has no cells to share out; `cmodel count --by steps` shows how long its plans are"
        }
        Usage::HintPictureOfPlan => {
            "a plan's hint has no picture; `cmodel solve --all --shortest --format svg` draws where the plans part"
        }
        Usage::SearchNeedsPlan => {
            "the search back end walks a plan's states, and this file is no plan; leave `--backend` out"
        }
        Usage::DiagramNeedsModel => {
            "the diagram back end counts models; for plans, `--backend search` counts without listing"
        }
        Usage::BackendUnfit(name) => &format!("the {name} back end can't do this; leave `--backend` out"),
        Usage::TooLargeForHuub => "the huub back end takes no numbers or sums past 2**58; try `--backend z3`",
        Usage::UnsafeBigM => {
            "in LP this needs a big-M coefficient of 100,000 or more, with which solvers give wrong optima; \
             narrow the domains, use a larger unit, or write `--to opb` or `--to smtlib`"
        }
        Usage::PictureTooLarge(most) => &format!("a picture is past its limit of {most} solutions; add `-n {most}`"),
        Usage::TreeTooLarge(most) => {
            &format!("the tree of plans is past the limit of {most} states; draw a single plan, or add `--max-steps`")
        }
        Usage::OutOfMemory => "the memory budget ran out; `--memory` raises it",
        Usage::StartingFile => "`cmodel new model` prints a file to start from; so do `balloon`, `river` and `plan`",
        Usage::ExampleAnswer(format) => &format!("`cmodel solve --format {format}` shows what one looks like"),
        Usage::ExampleMeasure => "write an expression, such as `--by \"sum(x)\"`",
        Usage::CheckAnswer => "`cmodel check` says what a whole answer breaks",
        Usage::GenerateForSize => "`cmodel generate` sets clues for this size",
        Usage::GiveParam => "write one here, or give it with `-D` or `--data`",
        Usage::ParamAsNumber(name) => &format!("write `-D {name}=8`"),
        Usage::RangeAsParam(range) => &format!(
            "`-D {range}` makes a list of that param; to count for each value, write `cmodel count --each {range}`"
        ),
        Usage::NameTheParam(file) => &format!("write `--data NAME={file}`, with the param's name"),
    };
    words.to_owned()
}
