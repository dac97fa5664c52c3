//! The numbers by which `auto` chooses, beside its table. None changes an answer, only how soon it comes.
//!
//! Efforts are in ticks. A number that only tunes one method stands beside that method.

use super::table::{TABLE, Table};
use cmodel_count::Preference;
use cmodel_work::Ticks;
use cmodel_work::scheduler::Weight;

/// A test overrides these, to reach with a small model what is meant for large ones.
#[derive(Clone, Copy, Debug)]
pub struct Knobs {
    pub table: Table,

    /// Which of its methods the diagram uses.
    pub preference: Preference,
    /// The diagram's effort before anything is known of the alternatives.
    pub first_diagram: Ticks,
    /// What a count adds to `first_diagram` for each variable of each constraint, since any method must read them all.
    pub first_diagram_per_term: Ticks,
    /// After a count's first try, the work on layers whose states have merged well costs so many times less.
    pub discount_for_merging: usize,
    /// The diagram's effort before the graphs of a model are decomposed, which costs a solver about as much.
    pub diagram_before_decomposing: Ticks,
    /// A count of a model about a graph first asks clause learning whether there are at most so many solutions.
    pub few_solutions: u64,
    /// Only a model with so many constraints is asked whether it has few solutions.
    pub least_constraints_for_few: usize,
    /// The effort for each of those few solutions.
    pub for_few_solutions: Ticks,
    /// A listing tries a diagram once it has this many solutions.
    pub solutions_before_diagram: usize,
    /// A listing can't change its method once it is under way, so it waits no longer than this for a diagram.
    pub longest_diagram_for_listing: Ticks,
    /// The diagram's effort before draws and shares turn to listing.
    pub first_diagram_for_draws: Ticks,
    /// The most solutions that draws and shares are content to list.
    pub most_listed_for_draws: u64,
    /// While a count lists solutions, the diagram gets one part in so many of that effort.
    pub diagram_share: Ticks,
    /// A method that starts afresh is tried again only with so many times the effort of its last try.
    pub retry_factor: Ticks,
    /// The effort that the rival of a flat count has before that begins.
    pub rival_at_once: Ticks,
    /// The effort that a flat count has had, or foresees, before its rival gets a share.
    pub before_rival: Ticks,
    /// The flat count has so many times the effort of its rival.
    pub rival_share: Ticks,
    /// The effort from which a flat count is long, and has only `rival_share_of_long` times that of its rival.
    pub long_count: Ticks,
    pub rival_share_of_long: Ticks,
    /// A rival that is ahead of a listing has so many times the effort of that.
    pub rival_over_listing: Ticks,
    /// The length of a round among the rival's tasks.
    pub rival_round: Ticks,
    /// Each of the rival's tasks may take one part in so many of the memory.
    pub rival_memory_share: usize,
    /// The effort that a flat count has had, or foresees, before an estimate that was asked for takes its place.
    pub before_estimate: Ticks,
    /// The effort for an estimate, where there is no timeout.
    pub for_estimate: Ticks,
    /// The diagram's effort for the shares behind a shaded picture.
    pub diagram_for_picture: Ticks,
    /// The diagram's memory for the shares behind a shaded picture, in bytes.
    pub memory_for_picture: usize,
    /// The diagram's effort before the search for an optimum starts.
    pub first_diagram_for_optimum: Ticks,
    /// The longest try at a diagram in the search for an optimum, which bounds its memory.
    pub longest_diagram_for_optimum: Ticks,

    /// So many solutions are found one by one, which shows the better method for the rest.
    pub scouted_solutions: usize,
    /// A rough cost of listing by propagation.
    pub ticks_per_propagated_solution: Ticks,
    /// A rough cost of listing by blocking clauses.
    pub ticks_per_blocked_solution: Ticks,
    /// The diagram's effort before a listing by blocking clauses starts.
    pub diagram_before_blocking: Ticks,
    /// Before a listing by propagation, the diagram gets one part in so many of that listing's estimated work.
    pub diagram_before_propagating: Ticks,

    /// What each variable adds to the portfolio's first round.
    pub round_per_variable: Ticks,
    /// Propagation is favoured while its tree is within so many rounds of its end.
    pub near_rounds: Ticks,
    /// Propagation gets least once its tree is further than so many rounds from its end.
    pub far_rounds: Ticks,
    /// Probes find a solution soon or not at all, so they end after this much effort in vain.
    pub probing: Ticks,
    /// The same for each constraint, where that is more: a dive through a large model takes longer.
    pub probing_per_constraint: Ticks,
    /// Probes can't finish a listing, so after so many solutions they leave the rest to the methods that can.
    pub most_probed: usize,

    /// The effort for the best way to complete a start.
    pub completing_a_start: Ticks,
    /// The effort for each question that steers a solution towards a start or a seed's values.
    pub steering_question: Ticks,
    /// Clause learning's effort for one subset of the constraints, before the other methods try it.
    pub core_question: Ticks,
    /// The incremental solver's effort for one value of a hint, before the other methods try it.
    pub backbone_question: Ticks,

    /// The second opinion gets one part in so many of the effort of the first.
    pub second_opinion_share: Ticks,
    /// The second opinion gets at least this, which is enough for a small model.
    pub least_second_opinion: Ticks,
    /// Roughly what it takes to ground a model and set a solver up, for each variable and each use of one.
    pub ticks_per_grounded_term: Ticks,

    /// Once so many choices have come to nothing in one state, a solver finds the steps sooner than trying does.
    pub most_dropped_choices: u64,
    /// One plan is sought breadth first within so many states, and after that by the table's `best_plan`.
    pub few_states: usize,
    /// In a count of loop-free plans, a component of up to so many states is walked, with no diagram.
    pub most_walked: usize,
    /// The weight of that count's diagrams, once they have failed.
    pub weight_of_failed_parts: Weight,
    /// Loop-free plans are drawn from a listing if that takes no more than this.
    pub listing_before_draws: Ticks,
}

pub const KNOBS: Knobs = Knobs {
    table: TABLE,
    preference: Preference::Fastest,
    first_diagram: 2_000_000,
    first_diagram_per_term: 400,
    discount_for_merging: 64,
    diagram_before_decomposing: 16_000_000,
    few_solutions: 1,
    least_constraints_for_few: 20,
    for_few_solutions: 150_000_000,
    solutions_before_diagram: 8,
    longest_diagram_for_listing: 300_000_000,
    first_diagram_for_draws: 50_000_000,
    most_listed_for_draws: 1_000_000,
    diagram_share: 3,
    retry_factor: 4,
    rival_at_once: 0,
    before_rival: 24_000_000,
    rival_share: 24,
    long_count: 600_000_000,
    rival_share_of_long: 2,
    rival_over_listing: 8,
    rival_round: 1_000_000,
    rival_memory_share: 4,
    before_estimate: 5_000_000,
    for_estimate: 1_500_000_000,
    diagram_for_picture: 1_000_000_000,
    memory_for_picture: 512 << 20,
    first_diagram_for_optimum: 1_000_000,
    longest_diagram_for_optimum: 150_000_000,
    scouted_solutions: 100,
    ticks_per_propagated_solution: 200,
    ticks_per_blocked_solution: 50_000,
    diagram_before_blocking: 32_000_000,
    diagram_before_propagating: 8,
    round_per_variable: 600,
    near_rounds: 64,
    far_rounds: 4096,
    probing: 2_000_000,
    probing_per_constraint: 3000,
    most_probed: 20,
    completing_a_start: 100_000_000,
    steering_question: 1_000_000,
    core_question: 10_000_000,
    backbone_question: 1_000_000,
    second_opinion_share: 4,
    least_second_opinion: 5_000_000,
    ticks_per_grounded_term: 300,
    most_dropped_choices: 50_000,
    few_states: 2000,
    most_walked: 2000,
    weight_of_failed_parts: 3,
    listing_before_draws: 5_000_000,
};

impl Default for &'static Knobs {
    fn default() -> Self {
        &KNOBS
    }
}
