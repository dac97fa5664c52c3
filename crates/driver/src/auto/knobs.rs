//! Every number by which `auto` chooses. None changes an answer, only how soon it comes.

use cmodel_work::Ticks;

#[derive(Clone, Debug)]
// The page has no linear relaxation.
#[cfg_attr(target_family = "wasm", allow(dead_code))]
pub struct Knobs {
    /// What the diagram gets before anything is known of the alternatives.
    pub first_diagram: Ticks,
    /// What a count adds to that for each variable of each constraint, since any method must read them all.
    pub first_diagram_per_term: Ticks,
    /// After a count's first try, the work on layers whose states have merged well costs so many times less.
    pub discount_for_merging: usize,
    /// What it gets before the graphs of a model are decomposed, which costs a solver about as much.
    pub diagram_before_decomposing: Ticks,
    /// A count of a model about a graph first asks clause learning whether there are at most so many solutions.
    pub few_solutions: u64,
    /// That is asked only of a model with so many constraints.
    pub least_constraints_for_few: usize,
    /// What it gets for each of them.
    pub for_few_solutions: Ticks,
    /// A listing tries a diagram once it has this many solutions.
    pub solutions_before_diagram: usize,
    /// A listing can't change its method once it is under way, so it waits no longer than this for a diagram.
    pub longest_diagram_for_listing: Ticks,
    /// What a diagram gets before draws and shares turn to listing.
    pub first_diagram_for_draws: Ticks,
    /// The most solutions that they are then content to list.
    pub most_listed_for_draws: u64,
    /// While another method works, the diagram gets one part in so many of its effort.
    pub diagram_share: Ticks,
    /// Each try starts afresh, so the next must have at least this many times the effort of the last.
    pub retry_factor: Ticks,
    /// For the shares behind a shaded picture.
    pub diagram_for_picture: Ticks,
    /// The bytes that they may take.
    pub memory_for_picture: usize,

    /// So many solutions are found one by one, which shows the better method for the rest.
    pub scouted_solutions: usize,
    /// What a solver gets for a solution before the diagram has its next turn. It doubles each time.
    pub first_scouting: Ticks,
    /// A rough cost of listing by propagation.
    pub ticks_per_propagated_solution: Ticks,
    /// A rough cost of listing by blocking clauses.
    pub ticks_per_blocked_solution: Ticks,
    /// What the diagram gets before a listing by blocking clauses starts.
    pub diagram_before_blocking: Ticks,
    /// Before a listing by propagation, it gets one part in so many of that listing's estimated work.
    pub diagram_before_propagating: Ticks,

    /// The first round of the portfolio. Each is twice as long as the last.
    pub first_round: Ticks,
    /// What each variable adds to the first round.
    pub round_per_variable: Ticks,
    /// From here on a round is worth a thread.
    pub long_round: Ticks,
    /// Propagation is favoured while its tree is within so many rounds of its end.
    pub near_rounds: Ticks,
    /// Propagation gets least once its tree is further than this from its end.
    pub far_rounds: Ticks,
    /// The portfolio's reserves, the linear relaxation and lazy clause generation, get one part in so many of a round.
    pub reserve_share: Ticks,
    /// Roughly what it takes to give a SAT solver a clause.
    pub ticks_per_clause: Ticks,
    /// Probes find a solution soon or not at all, so they end after this much effort in vain.
    pub probing: Ticks,
    /// Probes can't finish a listing, so they leave most solutions to show which of the other two is better at it.
    pub most_probed: usize,
    /// Past so many values, propagation's sums are slow, and it competes only for an `all_different`.
    pub widest_for_sums: u128,

    /// For a bound well below the best so far.
    pub bold_bound: Ticks,
    /// What the diagram gets before the search for an optimum starts.
    pub first_diagram_for_optimum: Ticks,
    /// Later it gets one part in so many of the lanes' effort.
    pub diagram_beside_lanes: Ticks,
    /// It never gets more than this, which bounds its memory.
    pub longest_diagram_for_optimum: Ticks,
    /// Past this many values in all, wide variables are first tried with only some of their values.
    pub most_wide_values: u128,
    /// About how many values each keeps then.
    pub thinned_values: u128,
    /// For the descent on such a thinned model.
    pub thinned_descent: Ticks,

    /// The effort of all lanes in their first round. Each round is a quarter longer than the last.
    pub first_lane_round: Ticks,
    /// Rounds stop growing here, so that solutions are passed on soon.
    pub longest_lane_round: Ticks,
    /// The weight of the main descent, and of any lane that is doing well.
    pub main_weight: Ticks,
    /// That of the eager encoding, and of a lane that has yet to show its worth.
    pub eager_weight: Ticks,
    /// That of a lane that has shown none.
    pub least_weight: Ticks,
    /// That of branch and cut, where the relaxation is tight.
    pub tight_weight: Ticks,
    /// A relaxation is tight if it closes so much of the way from the domains' bound to the best solution.
    pub tight_relaxation: f64,
    /// It is useful if it closes so much.
    pub useful_relaxation: f64,
    /// A lane has done well if it has gained something within so many rounds.
    pub patience: u32,
    /// A lane starts afresh when no more than this is left of the values in its model.
    pub percent_left_for_restart: u128,
    /// How many lanes search neighbourhoods, once solutions have stopped improving.
    pub neighbourhood_lanes: u32,
    /// For one neighbourhood.
    pub for_neighbourhood: Ticks,
    /// That effort grows by as much again after each so many rounds without a better solution.
    pub idle_rounds_per_step: u32,
    /// For the best way to complete a start.
    pub completing_a_start: Ticks,
    /// For each question that steers a solution towards a start or a seed's values.
    pub steering_question: Ticks,

    /// What clause learning gets for one subset of the constraints, before the other methods try it.
    pub core_question: Ticks,
    /// What the running solver gets for one value of a hint, before the other methods try it.
    pub backbone_question: Ticks,

    /// The second opinion gets one part in so many of the effort of the first.
    pub second_opinion_share: Ticks,
    /// The second opinion gets at least this, which is enough for a small model.
    pub least_second_opinion: Ticks,
    /// Roughly what it takes to ground a model and set a solver up, for each variable and each use of one.
    pub ticks_per_grounded_term: Ticks,

    /// Past this many combinations of choices, a solver finds those that apply sooner than trying them all does.
    pub most_tried_choices: u128,
    /// One plan is sought breadth first within so many states, and after that by A*.
    pub few_states: usize,
    /// In a count of loop-free plans, listing gets so many steps and then each diagram so much effort, in turn.
    pub turns_to_count_plans: [(Ticks, Ticks); 3],
    /// When the search has seen so many states and no goal, a solver gets a turn.
    pub states_before_solver: usize,
    /// For each question in that turn.
    pub solver_turn_for_plan: Ticks,
}

pub const KNOBS: Knobs = Knobs {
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
    diagram_share: 4,
    retry_factor: 4,
    diagram_for_picture: 1_000_000_000,
    memory_for_picture: 512 << 20,
    scouted_solutions: 100,
    first_scouting: 500_000,
    ticks_per_propagated_solution: 200,
    ticks_per_blocked_solution: 50_000,
    diagram_before_blocking: 32_000_000,
    diagram_before_propagating: 8,
    first_round: 300_000,
    round_per_variable: 300,
    long_round: 4_000_000,
    near_rounds: 64,
    far_rounds: 4096,
    reserve_share: 3,
    ticks_per_clause: 100,
    probing: 2_000_000,
    most_probed: 20,
    widest_for_sums: 512,
    first_diagram_for_optimum: 1_000_000,
    bold_bound: 2_000_000,
    diagram_beside_lanes: 12,
    longest_diagram_for_optimum: 150_000_000,
    most_wide_values: 4000,
    thinned_values: 40,
    thinned_descent: 30_000_000,
    first_lane_round: 2_000_000,
    longest_lane_round: 60_000_000,
    main_weight: 16,
    eager_weight: 6,
    least_weight: 1,
    tight_weight: 80,
    tight_relaxation: 0.85,
    useful_relaxation: 0.5,
    patience: 6,
    percent_left_for_restart: 60,
    neighbourhood_lanes: 4,
    for_neighbourhood: 2_000_000,
    idle_rounds_per_step: 16,
    completing_a_start: 100_000_000,
    steering_question: 1_000_000,
    core_question: 10_000_000,
    backbone_question: 1_000_000,
    second_opinion_share: 4,
    least_second_opinion: 5_000_000,
    ticks_per_grounded_term: 300,
    most_tried_choices: 20_000,
    few_states: 2000,
    turns_to_count_plans: [(200_000, 200_000_000), (50_000_000, 4_000_000_000), (1_000_000_000, Ticks::MAX)],
    states_before_solver: 2_000_000,
    solver_turn_for_plan: 100_000_000,
};
