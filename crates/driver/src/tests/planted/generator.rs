//! Models that are built around a known solution, with domains far too wide for brute force.

use fastrand::Rng;

pub struct Variable {
    /// Disjoint, in rising order.
    intervals: Vec<(i64, i64)>,
    pub planted: i64,
}

/// Its texts write the variable at position 3 as `<3>`.
pub struct Planted {
    pub variables: Vec<Variable>,
    rules: Vec<String>,
    objective: String,
}

/// A way to write the same model: each variable as `sign * (y - shift)` of a declared `y`, and all in another order.
#[derive(Clone, Copy, Debug, Default)]
pub struct Disguise {
    pub is_shifted: bool,
    pub is_mirrored: bool,
    pub is_reordered: bool,
}

struct Generator {
    random: Rng,
    /// The size of a typical domain.
    scale: i64,
    /// Where most domains begin.
    origin: i64,
    variables: Vec<Variable>,
    /// How many of the variables are the wide ones that the rules share.
    shared: usize,
}

/// An expression, and its value in the planted solution.
type Term = (String, i64);

fn list(items: impl IntoIterator<Item = impl ToString>) -> String {
    format!("[{}]", items.into_iter().map(|item| item.to_string()).collect::<Vec<_>>().join(", "))
}

fn texts(terms: &[Term]) -> String {
    list(terms.iter().map(|term| &term.0))
}

fn constant(value: i64) -> Term {
    (format!("({value})"), value)
}

impl Generator {
    fn declare(&mut self, intervals: Vec<(i64, i64)>, planted: i64) -> Term {
        self.variables.push(Variable { intervals, planted });
        (format!("<{}>", self.variables.len() - 1), planted)
    }

    /// An interval, one with gaps, or a few scattered values.
    fn wide_variable(&mut self) {
        let mut next = self.origin + self.random.i64(0..=self.scale / 4);
        let pieces = [1, 1, 2, 2, 3, 6][self.random.usize(..6)];
        let is_sparse = pieces > 1 && self.random.usize(..6) == 0;
        let mut intervals = Vec::new();
        for _ in 0..pieces {
            let width = if is_sparse { 0 } else { self.random.i64(0..=2 * self.scale / pieces) };
            intervals.push((next, next + width));
            next += width + 2 + self.random.i64(0..=self.scale / 3);
        }
        let (lo, hi) = intervals[self.random.usize(..intervals.len())];
        // The ends of gaps are where bounds go wrong.
        let planted = [lo, hi, self.random.i64(lo..=hi), self.random.i64(lo..=hi)][self.random.usize(..4)];
        self.declare(intervals, planted);
    }

    fn narrow(&mut self, lo: i64, hi: i64) -> Term {
        let planted = self.random.i64(lo..=hi);
        self.declare(vec![(lo, hi)], planted)
    }

    /// The value as a constant, or now and then as a new variable that is not negative.
    fn amount(&mut self, value: i64, one_in: usize) -> Term {
        if self.random.usize(..one_in) > 0 {
            return constant(value);
        }
        let interval = (self.random.i64(0..=value), value + self.random.i64(0..=2 + value / 2));
        self.declare(vec![interval], value)
    }

    fn shared_at(&self, at: usize) -> Term {
        (format!("<{at}>"), self.variables[at].planted)
    }

    fn shared(&mut self) -> Term {
        let at = self.random.usize(..self.shared);
        self.shared_at(at)
    }

    /// Different variables, but for an occasional alias with an offset.
    fn several(&mut self) -> Vec<Term> {
        let mut terms: Vec<Term> = (0..self.shared).map(|at| self.shared_at(at)).collect();
        self.random.shuffle(&mut terms);
        terms.truncate(self.random.usize(2..=self.shared + 2));
        if self.random.usize(..6) == 0 {
            let (text, value) = self.shared();
            let offset = self.random.i64(-self.scale..=self.scale);
            terms.push((format!("({text} + {offset})"), value + offset));
        }
        terms
    }

    fn slack(&mut self) -> i64 {
        let most = [0, 3, self.scale / 10, self.scale / 2][self.random.usize(..4)];
        self.random.i64(0..=most)
    }

    fn term(&mut self) -> Term {
        let (a, x) = self.shared();
        let (b, y) = self.shared();
        let factor = self.random.i64(2..=7);
        match self.random.usize(..16) {
            0..=3 => (format!("({a} - {b})"), x - y),
            4 => (format!("({factor} * {a} + {b})"), factor * x + y),
            5 | 6 => {
                let lo = self.random.i64(-2..=1);
                let (c, z) = self.narrow(lo, lo + 3);
                (format!("({a} * {c} - {b})"), x * z - y)
            }
            7 if self.scale <= 100 => (format!("({a} * {b})"), x * y),
            8 => (format!("({a} // {factor})"), x.div_euclid(factor)),
            9 => (format!("({a} % {factor} + {b})"), x.rem_euclid(factor) + y),
            10 => (format!("abs({a} - {b})"), (x - y).abs()),
            11 => (format!("max({a}, {b})"), x.max(y)),
            12 => (format!("min({a}, {b})"), x.min(y)),
            13 => {
                let items = self.several();
                let (index, place) = self.narrow(1, items.len() as i64);
                (format!("{}[{index}]", texts(&items)), items[place as usize - 1].1)
            }
            _ => {
                let weighted: Vec<(i64, Term)> =
                    self.several().into_iter().map(|term| (self.random.i64(-4..=5), term)).collect();
                let parts = weighted.iter().map(|(weight, term)| format!("{weight} * {}", term.0));
                (format!("sum({})", list(parts)), weighted.iter().map(|(weight, term)| weight * term.1).sum())
            }
        }
    }

    fn comparison(&mut self) -> String {
        let (text, value) = self.term();
        match self.random.usize(..8) {
            0 => format!("{text} == {value}"),
            1 => format!("{text} != {}", value + 1 + self.slack()),
            2 | 3 => format!("{text} <= {}", value + self.slack()),
            4 | 5 => format!("{text} >= {}", value - self.slack()),
            _ => format!("{} <= {text} <= {}", value - self.slack(), value + self.slack()),
        }
    }

    /// Each task runs at most until the next one starts.
    fn no_overlap(&mut self) -> String {
        let starts = self.several();
        let one_in = if self.random.usize(..5) == 0 { 2 } else { usize::MAX };
        let mut lengths = Vec::new();
        for (task, (_, start)) in starts.iter().enumerate() {
            let later = starts.iter().enumerate().filter(|(other, term)| (term.1, *other) > (*start, task));
            let room = later.map(|(_, term)| term.1 - start).min().unwrap_or(self.scale / 3);
            let length = if self.random.bool() { room } else { self.random.i64(room / 2..=room) };
            lengths.push(self.amount(length, one_in));
        }
        format!("no_overlap({}, {})", texts(&starts), texts(&lengths))
    }

    /// The capacity is the planted peak.
    fn cumulative(&mut self) -> String {
        let starts = self.several();
        let lengths: Vec<i64> =
            starts.iter().map(|_| [1, self.slack(), self.scale / 2][self.random.usize(..3)]).collect();
        let demands: Vec<i64> = starts.iter().map(|_| self.random.i64(0..=4)).collect();
        let load = |time: i64| -> i64 {
            let is_running = |&task: &usize| (starts[task].1..starts[task].1 + lengths[task]).contains(&time);
            (0..starts.len()).filter(is_running).map(|task| demands[task]).sum()
        };
        let peak = starts.iter().map(|start| load(start.1)).max().unwrap_or(0);
        let lengths: Vec<Term> = lengths.into_iter().map(|length| self.amount(length, 8)).collect();
        let demands: Vec<Term> = demands.into_iter().map(|demand| self.amount(demand, 6)).collect();
        let capacity = self.amount(peak, 4).0;
        format!("cumulative({}, {}, {}, {capacity})", texts(&starts), texts(&lengths), texts(&demands))
    }

    /// Ties the narrow variables of a global to a wide one.
    fn link(&mut self, terms: &[Term]) -> String {
        let weights: Vec<i64> = terms.iter().map(|_| self.random.i64(-self.scale / 8..=self.scale / 8)).collect();
        let parts = terms.iter().zip(&weights).map(|(term, weight)| format!("{weight} * {}", term.0));
        let total: i64 = terms.iter().zip(&weights).map(|(term, weight)| weight * term.1).sum();
        let (wide, value) = self.shared();
        format!("sum({}) - {wide} <= {}", list(parts), total - value + self.slack())
    }

    fn circuit(&mut self) -> String {
        let places = self.random.usize(2..=6);
        let may_skip = self.random.bool();
        let mut tour: Vec<usize> = (0..places).collect();
        self.random.shuffle(&mut tour);
        tour.truncate(if may_skip { self.random.usize(..=places) } else { places });
        let mut next: Vec<usize> = (0..places).collect();
        for (at, &place) in tour.iter().enumerate() {
            next[place] = tour[(at + 1) % tour.len()];
        }
        let next: Vec<Term> = next.iter().map(|&to| self.declare(vec![(1, places as i64)], to as i64 + 1)).collect();
        format!("{}circuit({}) and {}", if may_skip { "sub" } else { "" }, texts(&next), self.link(&next))
    }

    fn table(&mut self) -> String {
        let terms = self.several();
        let mut rows = vec![list(terms.iter().map(|term| term.1))];
        for _ in 0..self.random.usize(..8) {
            rows.push(list(terms.iter().map(|term| term.1 + self.slack() - self.slack())));
        }
        self.random.shuffle(&mut rows);
        format!("table({}, {})", texts(&terms), list(rows))
    }

    /// The automaton has a path for the planted word, and some moves besides.
    fn regular(&mut self) -> String {
        let word: Vec<Term> = (0..self.random.usize(2..=5)).map(|_| self.narrow(-1, 1)).collect();
        let mut target = [[0; 3]; 3].map(|row| row.map(|_| self.random.usize(..4)));
        let mut state = 0;
        for (_, letter) in &word {
            let to = &mut target[state][(letter + 1) as usize];
            *to %= 3;
            state = *to;
        }
        let all = (0..3).flat_map(|from| (0..3).map(move |letter| (from, letter)));
        let moves = all.filter(|&(from, letter)| target[from][letter] < 3);
        let moves =
            list(moves.map(|(from, letter)| list([from as i64, letter as i64 - 1, target[from][letter] as i64])));
        format!("regular({}, {moves}, 0, [{state}]) and {}", texts(&word), self.link(&word))
    }

    /// The planted edges are a path along the first nodes, or that path closed.
    fn graph(&mut self) -> String {
        let last = self.random.i64(3..=5);
        let mut edges: Vec<([i64; 2], bool)> = (1..last).map(|node| ([node, node + 1], true)).collect();
        let property = self.random.usize(..4);
        edges.push(([last, 1], property == 0));
        for _ in 0..self.random.usize(1..=4) {
            let from = self.random.i64(1..=5);
            edges.push(([from, self.random.i64(from + 1..=6)], false));
        }
        let used: Vec<Term> = edges.iter().map(|edge| self.declare(vec![(0, 1)], edge.1.into())).collect();
        let flags = list(used.iter().map(|edge| format!("{} == 1", edge.0)));
        let graph = format!("graph({}, {flags})", list(edges.iter().map(|edge| list(edge.0))));
        let rule = match property {
            0 => format!("loop({graph})"),
            1 => format!("path({graph}, 1, {last})"),
            2 => format!("acyclic({graph})"),
            _ => format!("connected({graph})"),
        };
        format!("{rule} and {}", self.link(&used))
    }

    /// Negated if the planted values don't meet it.
    fn all_different(&mut self) -> String {
        let terms = self.several();
        let holds = terms.iter().enumerate().all(|(at, term)| terms[..at].iter().all(|other| other.1 != term.1));
        format!("{}all_different({})", if holds { "" } else { "not " }, texts(&terms))
    }

    fn lex(&mut self) -> String {
        let mut pair = [[self.shared(), self.shared()], [self.shared(), self.shared()]];
        pair.sort_by_key(|terms| (terms[0].1, terms[1].1));
        format!("lex_le({}, {})", texts(&pair[0]), texts(&pair[1]))
    }

    fn rule(&mut self) -> String {
        match self.random.usize(..24) {
            0..=9 => self.comparison(),
            10 | 11 => format!("({}) or not ({})", self.comparison(), self.comparison()),
            12 => format!("({}) or not ({})", self.rule(), self.rule()),
            13..=15 => self.no_overlap(),
            16..=18 => self.cumulative(),
            19 => self.all_different(),
            20 => self.circuit(),
            21 => self.graph(),
            22 => self.regular(),
            _ if self.random.bool() => self.table(),
            _ => self.lex(),
        }
    }

    fn objective(&mut self) -> String {
        let terms: Vec<Term> = (0..self.shared).map(|at| self.shared_at(at)).collect();
        let sign = if self.random.bool() { "" } else { "-" };
        match self.random.usize(..4) {
            0 => format!("{sign}{}", self.shared().0),
            1 => format!("max({})", list(terms.iter().map(|term| format!("{sign}{} + {}", term.0, self.slack())))),
            2 => format!(
                "{sign}sum({})",
                list(terms.iter().map(|term| format!("{} * {}", self.random.i64(1..=5), term.0)))
            ),
            _ => format!("{} + {}", self.term().0, self.term().0),
        }
    }
}

impl Planted {
    pub fn new(seed: u64) -> Planted {
        let mut random = Rng::with_seed(seed);
        let scale = [12, 60, 100, 300, 300, 900, 5000, 3_000_000][random.usize(..8)];
        let origin = [0, 0, -scale / 2, -3 * scale][random.usize(..4)];
        let shared = random.usize(3..=7);
        let mut generator = Generator { random, scale, origin, variables: Vec::new(), shared };
        for _ in 0..shared {
            generator.wide_variable();
        }
        let rules = (0..generator.random.usize(1..=shared + 1)).map(|_| generator.rule()).collect();
        let objective = generator.objective();
        Planted { variables: generator.variables, rules, objective }
    }

    /// The file, and the planted value of each of its variables in their order.
    pub fn written(&self, disguise: Disguise, seed: u64) -> (String, Vec<i64>) {
        let mut random = Rng::with_seed(seed);
        let mut order: Vec<usize> = (0..self.variables.len()).collect();
        let mut rules: Vec<String> = self.rules.iter().map(|rule| format!("  - \"{rule}\"\n")).collect();
        if disguise.is_reordered {
            random.shuffle(&mut order);
            random.shuffle(&mut rules);
        }
        let mut body = format!("constraints:\n{}minimize: \"{}\"\n", rules.concat(), self.objective);
        let mut declarations = String::from("variables:\n");
        let mut cells = Vec::new();
        let shift = if disguise.is_shifted { random.i64(-2000..=2000) } else { 0 };
        let sign = if disguise.is_mirrored { -1 } else { 1 };
        for at in order {
            let declared = |value: i64| sign * value + shift;
            let range = |&(lo, hi): &(i64, i64)| {
                format!("{}..{}", declared(lo).min(declared(hi)), declared(lo).max(declared(hi)))
            };
            declarations += &format!("  y{at}: {}\n", list(self.variables[at].intervals.iter().map(range)));
            cells.push(declared(self.variables[at].planted));
            let is_plain = sign == 1 && shift == 0;
            let expression = if is_plain { format!("y{at}") } else { format!("({sign} * (y{at} - {shift}))") };
            body = body.replace(&format!("<{at}>"), &expression);
        }
        (declarations + &body, cells)
    }
}
