//! The one table of built-in functions. Name checks, usage in errors, completion and the reference come from it.

use rustc_hash::FxHashMap;
use std::sync::LazyLock;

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
    pub forms: &'static [&'static str],
    /// Whether its value is a Boolean.
    pub is_condition: bool,
    /// What it gives or says, in Markdown.
    pub help: &'static str,
}

const fn value(function: Function, forms: &'static [&'static str], help: &'static str) -> Builtin {
    Builtin { function, forms, is_condition: false, help }
}

const fn condition(function: Function, forms: &'static [&'static str], help: &'static str) -> Builtin {
    Builtin { function, forms, is_condition: true, help }
}

/// In the order of the reference.
pub const BUILTINS: &[Builtin] = &[
    value(Function::Sum, &["sum(xs)"], "The total of all its arguments, flattened."),
    value(Function::Product, &["product(xs)"], "The product of all its arguments, flattened."),
    value(Function::Min, &["min(xs)"], "The least of all its arguments, flattened."),
    value(Function::Max, &["max(xs)"], "The greatest of all its arguments, flattened."),
    condition(Function::All, &["all(bs)"], "All its arguments, flattened, are true."),
    condition(Function::Any, &["any(bs)"], "One or more of its arguments, flattened, are true."),
    condition(Function::AllDifferent, &["all_different(xs)"], "No two of its arguments, flattened, are equal."),
    condition(Function::AllEqual, &["all_equal(xs)"], "All its arguments, flattened, are equal."),
    condition(
        Function::Increasing,
        &["increasing(xs)"],
        "None of its arguments, flattened, is less than the one before.",
    ),
    value(Function::Count, &["count(bs)", "count(xs, v)"], "How many are true, or equal `v`."),
    value(Function::Distinct, &["distinct(xs)"], "How many values occur among its arguments, flattened."),
    value(Function::Index, &["index(xs, v)"], "The first place, from 1, that has `v`. It is undefined if none has."),
    value(Function::Sorted, &["sorted(xs)"], "Its arguments, flattened, in rising order."),
    value(Function::Reversed, &["reversed(xs)"], "The list backwards. A matrix's items are its rows."),
    value(Function::Rotated, &["rotated(xs)"], "The list moved one place to the left, with its first item last."),
    value(Function::Transposed, &["transposed(matrix)"], "The matrix mirrored in its diagonal."),
    value(Function::Turned, &["turned(matrix)"], "The matrix turned a quarter clockwise."),
    value(Function::Abs, &["abs(x)"], "The distance from 0."),
    value(
        Function::Round,
        &["round(x)", "round(x, places)"],
        "`x` rounded, with halves away from zero. Within it, `/` divides exactly.",
    ),
    value(Function::Sqrt, &["sqrt(x)"], "The square root of a constant, within `round`."),
    value(Function::Weekday, &["weekday(date)"], "1 for Monday, up to 7 for Sunday."),
    value(Function::DateOf, &["date_of(moment)"], "The date of a date with a time."),
    value(Function::TimeOf, &["time_of(moment)"], "The time of a date with a time."),
    condition(Function::IsBlank, &["is_blank(cell)"], "The cell of a table is empty."),
    value(Function::Len, &["len(list)"], "How many items the list has."),
    value(Function::Position, &["position(member)"], "Its place in its enum, from 1."),
    condition(Function::AllDifferentExcept, &["all_different_except(xs, v)"], "Only `v` may occur twice."),
    condition(Function::LexLe, &["lex_le(a, b)"], "`a` is not after `b` in dictionary order."),
    condition(
        Function::Table,
        &["table(xs, rows)"],
        "`xs` is one of the constant rows, in which `\"*\"` stands for any value.",
    ),
    value(Function::Neighbours, &["neighbours(matrix, r, c)"], "The cells that share an edge with that one."),
    value(Function::Neighbours, &["neighbors(matrix, r, c)"], "The same as `neighbours`."),
    value(Function::Around, &["around(matrix, r, c)"], "The cells that share an edge or a corner with that one."),
    condition(
        Function::Connected,
        &["connected(matrix)", "connected(g)", "connected(on, edges)"],
        "The true cells of a matrix, or the used edges of a graph, hang together, if there are any. In the last form, the nodes index the list `on`, and the true ones hang together through the constant pairs `edges`.",
    ),
    value(
        Function::RegionSize,
        &["region_size(matrix, r, c)"],
        "How many cells can be reached from that constant one through edges and equal cells, itself included.",
    ),
    value(
        Function::ByRoom,
        &["by_room(matrix, rooms)"],
        "For each room, in the order of their numbers, the list of its cells.",
    ),
    value(Function::Leading, &["leading(bs)"], "How many are true before the first false."),
    value(
        Function::Turns,
        &["turns(shape)"],
        "The distinct rotations of a shape, as matrices of 0 and 1 with no empty margin. A shape is a constant matrix, of which the cells other than 0 belong to it.",
    ),
    value(Function::Flips, &["flips(shape)"], "The same as `turns`, with the mirror images too."),
    condition(Function::Shaped, &["shaped(matrix, shapes)"], "The true cells are exactly one of the shapes, shifted."),
    condition(Function::Runs, &["runs(bs, lengths)"], "The runs of true have these lengths, in this order."),
    condition(
        Function::Regular,
        &["regular(xs, moves, start, ends)"],
        "An automaton with the moves `[from, value, to]` can read `xs` from `start` to one of `ends`.",
    ),
    condition(Function::Circuit, &["circuit(next)"], "From 1, `next` leads through all of `1..n` and back."),
    condition(Function::Subcircuit, &["subcircuit(next)"], "The `i` with `next[i] != i`, if any, form one circuit."),
    condition(
        Function::Routes,
        &["routes(next, depot)"],
        "From every stop `next` leads to the depot, which is its own next, and no other stop follows two.",
    ),
    value(
        Function::Along,
        &["along(next, depot, step, least)"],
        "A value for each stop `s`, such as a time or a load: the larger of `least[s]`, and the value at the stop `p` before it plus `step[p, s]`. It is `least` at the depot, and undefined without routes.",
    ),
    value(Function::RouteNumbers, &["route_numbers(next, depot)"], "For each stop, the number of its route, from 1."),
    value(Function::VisitNumbers, &["visit_numbers(next, depot)"], "For each stop, its place on its route, from 1."),
    condition(
        Function::NoOverlap,
        &["no_overlap(starts, lengths)", "no_overlap(starts, lengths, gaps)"],
        "No two tasks run at once. A task runs while `start <= t < start + length`. Where task `i` comes anywhere before `j`, at least `gaps[i, j]` lies between them.",
    ),
    condition(
        Function::Cumulative,
        &["cumulative(starts, lengths, demands, capacity)"],
        "The demands of the running tasks never add up to more than the capacity.",
    ),
    value(
        Function::Graph,
        &["graph(edges, used)"],
        "A graph. `edges` is a constant list of pairs of nodes, which are integers or members of one enum. `used` has a Boolean for each. Two edges may join the same nodes, but none may join a node to itself.",
    ),
    value(
        Function::Lattice,
        &["lattice(across, down)"],
        "A graph whose nodes are the points `[r, c]`, from 1. `across[r, c]` joins one to the next on its right, and `down[r, c]` to the next below. R x C points need the shapes `[R, C - 1]` and `[R - 1, C]`.",
    ),
    value(
        Function::Digraph,
        &["digraph(matrix)"],
        "A directed graph, with an arc from `i` to `j` for each true `matrix[i, j]`. Only `acyclic` takes it.",
    ),
    value(
        Function::Degree,
        &["degree(g, node)"],
        "How many edges of a graph meet at a constant node. An integer that no edge names is an error.",
    ),
    condition(Function::Loop, &["loop(g)"], "The edges of a graph form exactly one cycle."),
    condition(
        Function::Path,
        &["path(g, from, to)"],
        "The edges of a graph form one path between two constant nodes, and it repeats no node. If `from == to` there are none.",
    ),
    condition(
        Function::Acyclic,
        &["acyclic(g)"],
        "The edges of a graph hold no cycle. In a `digraph`, a cycle follows the arcs, and may be a single one.",
    ),
];

impl Builtin {
    pub fn named(name: &str) -> Option<&'static Builtin> {
        static BY_NAME: LazyLock<FxHashMap<&str, &Builtin>> =
            LazyLock::new(|| BUILTINS.iter().map(|builtin| (builtin.name(), builtin)).collect());
        BY_NAME.get(name).copied()
    }

    pub fn name(&self) -> &'static str {
        self.forms[0].split_once('(').map_or(self.forms[0], |(name, _)| name)
    }

    /// The forms, each as code, with "or" before the last.
    pub fn usage(&self) -> String {
        match self.forms {
            [first @ .., last] if !first.is_empty() => format!("`{}` or `{last}`", first.join("`, `")),
            forms => format!("`{}`", forms.concat()),
        }
    }
}

/// Advice on a function that other languages have.
pub fn stranger(name: &str) -> Option<&'static str> {
    Some(match name {
        "range" => "write a range as `1..n`, which includes both ends",
        "forall" => "write `all(... for i in 1..n)`",
        "exists" => "write `any(... for i in 1..n)`",
        "alldiff" => "write `all_different`",
        "set" | "nvalue" => "for the number of different values write `distinct(xs)`",
        "int" | "bool2int" => "leave it out: true and false count as 1 and 0",
        "pow" => "write `x ** k`",
        "zip" | "enumerate" => "loop over the indices: `for i in 1..len(xs)`",
        _ => return None,
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_reference_has_the_table_of_functions() {
        let row = |builtin: &Builtin| format!("| {} | {} |\n", builtin.usage(), builtin.help);
        let table = format!("| function | |\n|---|---|\n{}\n", BUILTINS.iter().map(row).collect::<String>());
        let path = concat!(env!("CARGO_MANIFEST_DIR"), "/../../docs/reference.md");
        let mut reference = std::fs::read_to_string(path).unwrap();
        if std::env::var_os("CMODEL_BLESS").is_some() {
            let start = reference.find("| function | |").unwrap();
            let end = start + reference[start..].find("\n\n").unwrap() + 2;
            reference.replace_range(start..end, &table);
            std::fs::write(path, &reference).unwrap();
        }
        assert!(reference.contains(&table), "run the tests with CMODEL_BLESS=1 to write the table");
    }

    #[test]
    fn each_name_is_listed_once_and_starts_every_form() {
        for builtin in BUILTINS {
            assert_eq!(Builtin::named(builtin.name()).map(|found| found.help), Some(builtin.help));
            assert!(builtin.forms.iter().all(|form| form.starts_with(&format!("{}(", builtin.name()))));
        }
    }
}
