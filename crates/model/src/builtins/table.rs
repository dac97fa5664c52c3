//! The one table of built-in functions. Name checks, usage in errors, editors and `docs/functions.md` come from it.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Function {
    Sum,
    Product,
    Min,
    Max,
    All,
    Any,
    AllDifferent,
    AllEqual,
    Increasing,
    Count,
    Distinct,
    Index,
    Sorted,
    Reversed,
    Rotated,
    Transposed,
    Turned,
    Abs,
    Round,
    Sqrt,
    Weekday,
    DateOf,
    TimeOf,
    IsBlank,
    Len,
    Position,
    AllDifferentExcept,
    LexLe,
    Table,
    Neighbours,
    Around,
    Connected,
    RegionSize,
    ByRoom,
    Leading,
    Turns,
    Flips,
    Shaped,
    Runs,
    Regular,
    Circuit,
    Subcircuit,
    Routes,
    Along,
    RouteNumbers,
    VisitNumbers,
    NoOverlap,
    Cumulative,
    Graph,
    Lattice,
    Digraph,
    Degree,
    Loop,
    Path,
    Acyclic,
}

#[derive(Debug)]
pub struct Builtin {
    pub function: Function,
    /// The ways to call it. Each starts with its name.
    pub forms: Forms,
    /// Whether its value is a Boolean.
    pub is_condition: bool,
    /// What it gives or says, in Markdown.
    pub help: &'static str,
    /// Expressions that call it, each with its value. The tests of the docs run them.
    pub examples: Examples,
}

type Forms = &'static [&'static str];
type Examples = &'static [(&'static str, &'static str)];

const fn value(function: Function, forms: Forms, help: &'static str, examples: Examples) -> Builtin {
    Builtin { function, forms, is_condition: false, help, examples }
}

const fn condition(function: Function, forms: Forms, help: &'static str, examples: Examples) -> Builtin {
    Builtin { function, forms, is_condition: true, help, examples }
}

/// In the order of the manual.
pub const BUILTINS: &[Builtin] = &[
    value(
        Function::Sum,
        &["sum(xs)"],
        "The total of all its arguments, flattened.",
        &[("sum([[1, 2], [3, 4]], 5)", "15"), ("sum(i * i for i in 1..3)", "14")],
    ),
    value(
        Function::Product,
        &["product(xs)"],
        "The product of all its arguments, flattened.",
        &[("product([2, 3], 4)", "24")],
    ),
    value(Function::Min, &["min(xs)"], "The least of all its arguments, flattened.", &[("min([4, 2], 7)", "2")]),
    value(Function::Max, &["max(xs)"], "The greatest of all its arguments, flattened.", &[("max([4, 2], 7)", "7")]),
    condition(
        Function::All,
        &["all(bs)"],
        "All its arguments, flattened, are true.",
        &[("all(x > 0 for x in [3, 1])", "true"), ("all(x > 0 for x in [3, 0])", "false")],
    ),
    condition(
        Function::Any,
        &["any(bs)"],
        "One or more of its arguments, flattened, are true.",
        &[("any(x > 2 for x in [3, 1])", "true"), ("any(x > 2 for x in [2, 1])", "false")],
    ),
    condition(
        Function::AllDifferent,
        &["all_different(xs)"],
        "No two of its arguments, flattened, are equal.",
        &[("all_different([3, 1, 2])", "true"), ("all_different([3, 1], 3)", "false")],
    ),
    condition(
        Function::AllEqual,
        &["all_equal(xs)"],
        "All its arguments, flattened, are equal.",
        &[("all_equal([2, 2, 2])", "true"), ("all_equal([2, 2, 1])", "false")],
    ),
    condition(
        Function::Increasing,
        &["increasing(xs)"],
        "None of its arguments, flattened, is less than the one before.",
        &[("increasing([1, 2, 2, 5])", "true"), ("increasing([1, 3, 2])", "false")],
    ),
    value(
        Function::Count,
        &["count(bs)", "count(xs, v)"],
        "How many items of the list are true, or how many equal `v`.",
        &[("count([true, false, true])", "2"), ("count([4, 7, 4, 4], 4)", "3")],
    ),
    value(
        Function::Distinct,
        &["distinct(xs)"],
        "How many different values occur among its arguments, flattened.",
        &[("distinct([4, 7, 4, 4])", "2")],
    ),
    value(
        Function::Index,
        &["index(xs, v)"],
        "The first place in the list, from 1, that has `v`. It is undefined if none has.",
        &[("index([5, 8, 8], 8)", "2")],
    ),
    value(
        Function::Sorted,
        &["sorted(xs)"],
        "Its arguments, flattened, in rising order.",
        &[("sorted([3, 1, 2])", "[1, 2, 3]")],
    ),
    value(
        Function::Reversed,
        &["reversed(xs)"],
        "The list backwards. A matrix's items are its rows.",
        &[("reversed([1, 2, 3])", "[3, 2, 1]"), ("reversed([[1, 2], [3, 4]])", "[[3, 4], [1, 2]]")],
    ),
    value(
        Function::Rotated,
        &["rotated(xs)"],
        "The list moved one place to the left, with its first item last.",
        &[("rotated([1, 2, 3])", "[2, 3, 1]")],
    ),
    value(
        Function::Transposed,
        &["transposed(matrix)"],
        "The matrix mirrored in its diagonal, so that its rows become its columns.",
        &[("transposed([[1, 2], [3, 4]])", "[[1, 3], [2, 4]]")],
    ),
    value(
        Function::Turned,
        &["turned(matrix)"],
        "The matrix turned a quarter clockwise.",
        &[("turned([[1, 2], [3, 4]])", "[[3, 1], [4, 2]]")],
    ),
    value(Function::Abs, &["abs(x)"], "The distance from 0.", &[("abs(2 - 5)", "3")]),
    value(
        Function::Round,
        &["round(x)", "round(x, places)"],
        "`x` rounded to a whole number or to so many decimal places, with halves away from zero. Within it, `/` divides exactly.",
        &[("round(7 / 2)", "4"), ("round(10 / 3, 2)", "3.33")],
    ),
    value(
        Function::Sqrt,
        &["sqrt(x)"],
        "The square root of a constant. It can stand only within `round`.",
        &[("round(sqrt(2), 2)", "1.41")],
    ),
    value(
        Function::Weekday,
        &["weekday(date)"],
        "The day of the week: 1 for Monday, up to 7 for Sunday.",
        &[("weekday(2027-02-05)", "5")],
    ),
    value(
        Function::DateOf,
        &["date_of(moment)"],
        "The date of a date with a time.",
        &[("date_of(2027-02-05 08:30)", "2027-02-05")],
    ),
    value(
        Function::TimeOf,
        &["time_of(moment)"],
        "The time of a date with a time.",
        &[("time_of(2027-02-05 08:30)", "08:30")],
    ),
    condition(
        Function::IsBlank,
        &["is_blank(cell)"],
        "The cell of a table is empty.",
        &[("is_blank(parcels[2].weight)", "true"), ("is_blank(parcels[1].weight)", "false")],
    ),
    value(
        Function::Len,
        &["len(list)"],
        "How many items the list has. A matrix's items are its rows.",
        &[("len([5, 8, 8])", "3"), ("len([[1, 2, 3], [4, 5, 6]])", "2")],
    ),
    value(
        Function::Position,
        &["position(member)"],
        "The member's place in its enum, from 1.",
        &[("position(large)", "3")],
    ),
    condition(
        Function::AllDifferentExcept,
        &["all_different_except(xs, v)"],
        "No value but `v` occurs more than once.",
        &[("all_different_except([0, 3, 0, 1], 0)", "true"), ("all_different_except([3, 3, 0], 0)", "false")],
    ),
    condition(
        Function::LexLe,
        &["lex_le(a, b)"],
        "The list `a` does not come after the list `b` in dictionary order.",
        &[("lex_le([1, 9], [2, 0])", "true"), ("lex_le([2, 1], [2, 0])", "false")],
    ),
    condition(
        Function::Table,
        &["table(xs, rows)"],
        "The list `xs` is one of the constant rows, in which `\"*\"` stands for any value.",
        &[("table([2, 7], [[1, 1], [2, \"*\"]])", "true"), ("table([1, 7], [[1, 1], [2, \"*\"]])", "false")],
    ),
    value(
        Function::Neighbours,
        &["neighbours(matrix, r, c)"],
        "The cells that share an edge with the cell in row `r` and column `c`.",
        &[("neighbours([[1, 2, 3], [4, 5, 6]], 1, 2)", "[1, 3, 5]")],
    ),
    value(
        Function::Neighbours,
        &["neighbors(matrix, r, c)"],
        "The same as `neighbours`.",
        &[("neighbors([[1, 2, 3], [4, 5, 6]], 1, 1)", "[2, 4]")],
    ),
    value(
        Function::Around,
        &["around(matrix, r, c)"],
        "The cells that share an edge or a corner with the cell in row `r` and column `c`.",
        &[("around([[1, 2, 3], [4, 5, 6]], 1, 1)", "[2, 4, 5]")],
    ),
    condition(
        Function::Connected,
        &["connected(matrix)", "connected(g)", "connected(on, edges)"],
        "The true cells of a matrix form one piece through the edges that they share, or there are none. For a graph, its used edges do. In the last form, `on` has a Boolean for each node and `edges` is a constant list of pairs of nodes, through which the true nodes form one piece.",
        &[
            ("connected([[true, true], [false, true]])", "true"),
            ("connected([[true, false], [false, true]])", "false"),
            ("connected([true, false, true], [[1, 2], [2, 3]])", "false"),
        ],
    ),
    value(
        Function::RegionSize,
        &["region_size(matrix, r, c)"],
        "The size of the region that holds the cell in the constant row `r` and column `c`. A region is a piece of equal cells that hang together through their edges.",
        &[("region_size([[7, 7, 0], [0, 7, 0], [7, 0, 0]], 1, 1)", "3")],
    ),
    value(
        Function::ByRoom,
        &["by_room(matrix, rooms)"],
        "For each room, in the order of their numbers, the list of its cells. `rooms` is a constant matrix that has each cell's room.",
        &[("by_room([[5, 6], [7, 8]], [[1, 2], [1, 2]])", "[[5, 7], [6, 8]]")],
    ),
    value(
        Function::Leading,
        &["leading(bs)"],
        "How many items are true before the first false one.",
        &[("leading([true, true, false, true])", "2")],
    ),
    value(
        Function::Turns,
        &["turns(shape)"],
        "The different rotations of a shape, as matrices of 0 and 1 with no empty margin. A shape is a constant matrix, whose cells other than 0 belong to it.",
        &[("turns([[1, 1]])[2]", "[[1], [1]]"), ("len(turns([[1, 1, 1], [1, 0, 0]]))", "4")],
    ),
    value(
        Function::Flips,
        &["flips(shape)"],
        "The same as `turns`, with the mirror images too.",
        &[("len(flips([[1, 1, 1], [1, 0, 0]]))", "8")],
    ),
    condition(
        Function::Shaped,
        &["shaped(matrix, shapes)"],
        "The true cells of the matrix form exactly one of the shapes, at any place.",
        &[
            ("shaped([[false, true], [false, true]], turns([[1, 1]]))", "true"),
            ("shaped([[true, false], [false, true]], turns([[1, 1]]))", "false"),
        ],
    ),
    condition(
        Function::Runs,
        &["runs(bs, lengths)"],
        "The unbroken runs of true items have these lengths, in this order, as in a nonogram.",
        &[("runs([true, true, false, true], [2, 1])", "true"), ("runs([true, true, false, true], [1, 2])", "false")],
    ),
    condition(
        Function::Regular,
        &["regular(xs, moves, start, ends)"],
        "An automaton accepts the list `xs`. It begins in the state `start`, reads each item by one of the moves `[from, value, to]`, and must finish in one of the states `ends`. The one in the examples refuses two 1s in a row.",
        &[
            ("regular([1, 0, 1], [[1, 0, 1], [1, 1, 2], [2, 0, 1]], 1, [1, 2])", "true"),
            ("regular([0, 1, 1], [[1, 0, 1], [1, 1, 2], [2, 0, 1]], 1, [1, 2])", "false"),
        ],
    ),
    condition(
        Function::Circuit,
        &["circuit(next)"],
        "The list is one round trip. `next[i]` is the stop after `i`, and from 1 it leads through all stops and back.",
        &[("circuit([3, 1, 2])", "true"), ("circuit([2, 1, 4, 3])", "false")],
    ),
    condition(
        Function::Subcircuit,
        &["subcircuit(next)"],
        "The same as `circuit`, but a stop `i` with `next[i] == i` is left out. All stops may be left out.",
        &[("subcircuit([3, 2, 1])", "true"), ("subcircuit([2, 1, 4, 3])", "false")],
    ),
    condition(
        Function::Routes,
        &["routes(next, depot)"],
        "The stops lie on routes that end at the depot. From every stop `next` leads to the depot, which is its own next, and no other stop follows two. The first example has the depot 1, a route through 2 and 3, and a route through 4.",
        &[("routes([1, 3, 1, 1], 1)", "true"), ("routes([1, 3, 2, 1], 1)", "false")],
    ),
    value(
        Function::Along,
        &["along(next, depot, step, least)"],
        "A value for each stop that grows along its route, such as a time of arrival or a load. At the depot it is `least[depot]`. At a stop `s` that follows `p`, it is the value at `p` plus `step[p, s]`, or `least[s]` if that is larger. It is undefined unless `routes` holds. In the example, stop 2 is reached at 5 but opens at 8, and stop 3 is 4 further on.",
        &[("along([1, 3, 1], 1, [[0, 5, 9], [5, 0, 4], [9, 4, 0]], [0, 8, 0])", "[0, 8, 12]")],
    ),
    value(
        Function::RouteNumbers,
        &["route_numbers(next, depot)"],
        "For each stop, the number of its route, from 1. The depot has 0.",
        &[("route_numbers([1, 3, 1, 1], 1)", "[0, 1, 1, 2]")],
    ),
    value(
        Function::VisitNumbers,
        &["visit_numbers(next, depot)"],
        "For each stop, its place on its route, from 1. The depot has 0.",
        &[("visit_numbers([1, 3, 1, 1], 1)", "[0, 1, 2, 1]")],
    ),
    condition(
        Function::NoOverlap,
        &["no_overlap(starts, lengths)", "no_overlap(starts, lengths, gaps)"],
        "No two tasks run at once. A task runs while `start <= t < start + length`. With `gaps`, at least `gaps[i, j]` lies between task `i` and any task `j` that comes later.",
        &[
            ("no_overlap([0, 3], [3, 2])", "true"),
            ("no_overlap([0, 2], [3, 2])", "false"),
            ("no_overlap([0, 3], [3, 2], [[0, 1], [1, 0]])", "false"),
        ],
    ),
    condition(
        Function::Cumulative,
        &["cumulative(starts, lengths, demands, capacity)"],
        "At no time do the demands of the running tasks add up to more than the capacity.",
        &[("cumulative([0, 1], [3, 3], [2, 1], 3)", "true"), ("cumulative([0, 1], [3, 3], [2, 2], 3)", "false")],
    ),
    value(
        Function::Graph,
        &["graph(edges, used)"],
        "A graph, for `connected`, `degree`, `loop`, `path` and `acyclic`. `edges` is a constant list of pairs of nodes, which are integers or members of one enum. `used` has a Boolean for each edge, and only the used edges count. Two edges may join the same nodes, but none may join a node to itself.",
        &[
            ("connected(graph([[1, 2], [2, 3], [3, 4]], [true, true, false]))", "true"),
            ("connected(graph([[1, 2], [2, 3], [3, 4]], [true, false, true]))", "false"),
        ],
    ),
    value(
        Function::Lattice,
        &["lattice(across, down)"],
        "A graph whose nodes are the points `[r, c]` of a grid, from 1. `across[r, c]` joins a point to the next on its right, and `down[r, c]` to the next below. R x C points need the shapes `[R, C - 1]` and `[R - 1, C]`. The example has all four sides of a square.",
        &[("loop(lattice([[true], [true]], [[true, true]]))", "true")],
    ),
    value(
        Function::Digraph,
        &["digraph(matrix)"],
        "A directed graph, with an arc from `i` to `j` for each true `matrix[i, j]`. Only `acyclic` takes it.",
        &[
            ("acyclic(digraph([[false, true], [false, false]]))", "true"),
            ("acyclic(digraph([[false, true], [true, false]]))", "false"),
        ],
    ),
    value(
        Function::Degree,
        &["degree(g, node)"],
        "How many used edges of a graph meet at a constant node. An integer that no edge names is an error.",
        &[("degree(graph([[1, 2], [2, 3], [2, 4]], [true, true, false]), 2)", "2")],
    ),
    condition(
        Function::Loop,
        &["loop(g)"],
        "The used edges of a graph form exactly one cycle.",
        &[
            ("loop(graph([[1, 2], [2, 3], [3, 1]], [true, true, true]))", "true"),
            ("loop(graph([[1, 2], [2, 3], [3, 1]], [true, true, false]))", "false"),
        ],
    ),
    condition(
        Function::Path,
        &["path(g, from, to)"],
        "The used edges of a graph form one path between two constant nodes, and it repeats no node. If `from == to`, no edge is used.",
        &[
            ("path(graph([[1, 2], [2, 3], [3, 1]], [true, true, false]), 1, 3)", "true"),
            ("path(graph([[1, 2], [2, 3], [3, 1]], [true, true, false]), 1, 2)", "false"),
        ],
    ),
    condition(
        Function::Acyclic,
        &["acyclic(g)"],
        "The used edges of a graph hold no cycle. In a `digraph`, a cycle follows the arcs, and may be a single arc from a node to itself.",
        &[
            ("acyclic(graph([[1, 2], [2, 3], [3, 1]], [true, true, false]))", "true"),
            ("acyclic(graph([[1, 2], [2, 3], [3, 1]], [true, true, true]))", "false"),
        ],
    ),
];
