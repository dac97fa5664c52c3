//! Random well-typed expressions, each as text and as a function that evaluates it.
//!
//! The functions are written from `docs/reference.md` alone and share nothing with the product, so they test the
//! reader and the checker as well as the encodings.

use fastrand::Rng;
use std::collections::BTreeSet;
use std::rc::Rc;

/// `None` is undefined, which a Boolean never is.
pub type Meaning = Rc<dyn Fn(&[i64]) -> Option<i64>>;

#[derive(Clone)]
pub struct Expression {
    pub text: String,
    pub value: Meaning,
}

/// The variables: each with its name and values. An assignment has them in this order.
pub struct Scope {
    pub integers: Vec<(String, usize)>,
    pub booleans: Vec<(String, usize)>,
}

pub struct Generator<'a> {
    pub random: &'a mut Rng,
    pub scope: &'a Scope,
}

fn constant(value: i64) -> Expression {
    Expression { text: format!("({value})"), value: Rc::new(move |_| Some(value)) }
}

fn list(items: &[Expression]) -> String {
    format!("[{}]", items.iter().map(|item| item.text.as_str()).collect::<Vec<_>>().join(", "))
}

/// Undefined if an argument is.
fn number(text: String, args: Vec<Expression>, apply: impl Fn(&[i64]) -> Option<i64> + 'static) -> Expression {
    let value = move |at: &[i64]| apply(&args.iter().map(|arg| (arg.value)(at)).collect::<Option<Vec<i64>>>()?);
    Expression { text: format!("({text})"), value: Rc::new(value) }
}

/// False if an argument is undefined.
fn truth(text: String, args: Vec<Expression>, test: impl Fn(&[i64]) -> bool + 'static) -> Expression {
    let Expression { text, value } = number(text, args, move |values| Some(test(values).into()));
    Expression { text, value: Rc::new(move |at| value(at).or(Some(0))) }
}

fn floor_div(a: i64, b: i64) -> Option<i64> {
    (b != 0).then(|| if b > 0 { a.div_euclid(b) } else { (-a).div_euclid(-b) })
}

fn distinct(values: impl Iterator<Item = i64>) -> bool {
    let mut seen = BTreeSet::new();
    values.into_iter().all(|value| seen.insert(value))
}

fn load_fits(starts: &[i64], lengths: &[i64], demands: &[i64], capacity: i64) -> bool {
    let load = |time: i64| {
        (0..starts.len())
            .filter(|&k| starts[k] <= time && time < starts[k] + lengths[k])
            .map(|k| demands[k])
            .sum::<i64>()
    };
    capacity >= 0 && (0..starts.len()).all(|k| load(starts[k]) <= capacity)
}

impl Generator<'_> {
    fn variable(&mut self, among: fn(&Scope) -> &[(String, usize)]) -> Expression {
        let all = among(self.scope);
        let (text, at) = all[self.random.usize(..all.len())].clone();
        Expression { text, value: Rc::new(move |values| Some(values[at])) }
    }

    fn some(
        &mut self,
        count: std::ops::RangeInclusive<usize>,
        depth: u32,
        make: fn(&mut Self, u32) -> Expression,
    ) -> Vec<Expression> {
        (0..self.random.usize(count)).map(|_| make(self, depth)).collect()
    }

    /// One that is no constant, where a constant could be an error rather than undefined.
    fn varying(&mut self) -> Expression {
        let variable = self.variable(|scope| &scope.integers);
        let shift = self.random.i64(-1..=1);
        number(format!("{} + {shift}", variable.text), vec![variable], move |v| Some(v[0] + shift))
    }

    pub fn integer(&mut self, depth: u32) -> Expression {
        if depth == 0 || self.random.u8(..4) == 0 {
            return if self.random.u8(..4) == 0 {
                constant(self.random.i64(-3..=4))
            } else {
                self.variable(|scope| &scope.integers)
            };
        }
        let a = self.integer(depth - 1);
        let b = self.integer(depth - 1);
        let x = a.text.clone();
        let y = b.text.clone();
        match self.random.u8(..17) {
            15 | 16 => self.of_a_list(a),
            0 => number(format!("{x} + {y}"), vec![a, b], |v| Some(v[0] + v[1])),
            1 => number(format!("{x} - {y}"), vec![a, b], |v| Some(v[0] - v[1])),
            2 => number(format!("{x} * {y}"), vec![a, b], |v| Some(v[0] * v[1])),
            choice @ (3 | 4) => {
                let divisor =
                    if self.random.bool() { self.varying() } else { constant([-3, -2, 2, 3][self.random.usize(..4)]) };
                let text = format!("{x} {} {}", if choice == 3 { "//" } else { "%" }, divisor.text);
                number(text, vec![a, divisor], move |v| {
                    floor_div(v[0], v[1]).map(|q| if choice == 3 { q } else { v[0] - q * v[1] })
                })
            }
            5 => number(format!("-{x}"), vec![a], |v| Some(-v[0])),
            6 => number(format!("abs({x})"), vec![a], |v| Some(v[0].abs())),
            7 if depth == 1 && self.random.bool() => {
                number(format!("{x} ** min(abs({y}), 2)"), vec![a, b], |v| Some(v[0].pow(v[1].abs().min(2) as u32)))
            }
            7 => {
                let power = self.random.u32(..if depth == 1 { 4 } else { 3 });
                number(format!("{x} ** {power}"), vec![a], move |v| Some(v[0].pow(power)))
            }
            8 => number(format!("min({x}, {y})"), vec![a, b], |v| Some(v[0].min(v[1]))),
            9 => {
                let items = self.some(1..=3, depth - 1, Self::integer);
                number(format!("max({})", list(&items)), items, |v| v.iter().copied().max())
            }
            10 => {
                let condition = self.boolean(depth - 1);
                let text = format!("({x} if {} else {y})", condition.text);
                Expression {
                    text,
                    value: Rc::new(move |at| if (condition.value)(at)? != 0 { (a.value)(at) } else { (b.value)(at) }),
                }
            }
            11 => {
                let items = self.some(1..=3, 0, Self::integer);
                let index = self.varying();
                number(format!("{}[{}]", list(&items), index.text), [vec![index], items].concat(), |v| {
                    v.get(usize::try_from(v[0]).ok().filter(|&at| at > 0)?).copied()
                })
            }
            12 => {
                let items = self.some(0..=4, depth - 1, Self::boolean);
                number(format!("count({})", list(&items)), items, |v| Some(v.iter().sum()))
            }
            13 => {
                let items = self.some(1..=4, 0, Self::integer);
                number(format!("count({}, {x})", list(&items)), [vec![a], items].concat(), |v| {
                    Some(v[1..].iter().filter(|&&item| item == v[0]).count() as i64)
                })
            }
            _ => {
                let items = self.some(2..=5, 0, Self::integer);
                let weights: Vec<i64> = items.iter().map(|_| self.random.i64(-4..=7)).collect();
                let text = format!("sum({weights:?}[i] * {}[i] for i in 1..{})", list(&items), items.len());
                number(text, items, move |v| Some(v.iter().zip(&weights).map(|(value, weight)| value * weight).sum()))
            }
        }
    }

    /// A function of a list, which is joined from two and rearranged.
    fn of_a_list(&mut self, other: Expression) -> Expression {
        let mut items = self.some(0..=3, 0, Self::integer);
        let tail = self.some(0..=2, 0, Self::integer);
        let mut text = format!("{} + {}", list(&items), list(&[&tail[..], std::slice::from_ref(&other)].concat()));
        items.extend(tail.into_iter().chain([other]));
        if self.random.bool() {
            text = format!("reversed({text})");
            items.reverse();
        }
        if self.random.bool() {
            text = format!("rotated({text})");
            items.rotate_left(1);
        }
        match self.random.u8(..4) {
            0 if items.len() <= 3 => number(format!("product({text})"), items, |v| Some(v.iter().product())),
            0 | 1 => number(format!("distinct({text})"), items, |v| Some(BTreeSet::from_iter(v).len() as i64)),
            2 => {
                let wanted = self.integer(0);
                number(format!("index({text}, {})", wanted.text), [vec![wanted], items].concat(), |v| {
                    v[1..].iter().position(|&item| item == v[0]).map(|at| at as i64 + 1)
                })
            }
            _ => {
                let rank = self.random.usize(..items.len());
                number(format!("sorted({text})[{}]", rank + 1), items, move |v| {
                    Some(*v.to_vec().select_nth_unstable(rank).1)
                })
            }
        }
    }

    pub fn boolean(&mut self, depth: u32) -> Expression {
        if depth == 0 && self.random.bool() {
            return self.variable(|scope| &scope.booleans);
        }
        match self.random.u8(..if depth == 0 { 4 } else { 12 }) {
            0..4 => self.comparison(depth.saturating_sub(1)),
            4..8 => self.connective(depth - 1),
            _ => self.global(depth - 1),
        }
    }

    fn comparison(&mut self, depth: u32) -> Expression {
        let a = self.integer(depth);
        let b = self.integer(depth);
        let x = a.text.clone();
        let y = b.text.clone();
        match self.random.u8(..10) {
            0 | 1 => truth(format!("{x} == {y}"), vec![a, b], |v| v[0] == v[1]),
            2 => truth(format!("{x} != {y}"), vec![a, b], |v| v[0] != v[1]),
            3 => truth(format!("{x} < {y}"), vec![a, b], |v| v[0] < v[1]),
            4 => truth(format!("{x} <= {y}"), vec![a, b], |v| v[0] <= v[1]),
            5 => truth(format!("{x} > {y}"), vec![a, b], |v| v[0] > v[1]),
            6 => truth(format!("-1 <= {x} <= {y}"), vec![a, b], |v| -1 <= v[0] && v[0] <= v[1]),
            7 => truth(format!("{x} in [-2, 0..1, 4]"), vec![a], |v| [-2, 0, 1, 4].contains(&v[0])),
            8 => {
                let inside = truth(String::new(), vec![a], |v| (1..=2).contains(&v[0]));
                truth(format!("{x} not in 1..2"), vec![inside], |v| v[0] == 0)
            }
            _ => truth(format!("{x} in [{y}, 2]"), vec![a, b], |v| v[0] == v[1] || v[0] == 2),
        }
    }

    fn connective(&mut self, depth: u32) -> Expression {
        let a = self.boolean(depth);
        let b = self.boolean(depth);
        let x = a.text.clone();
        let y = b.text.clone();
        match self.random.u8(..8) {
            0 => truth(format!("{x} and {y}"), vec![a, b], |v| v[0] & v[1] == 1),
            1 | 2 => truth(format!("{x} or {y}"), vec![a, b], |v| v[0] | v[1] == 1),
            3 => truth(format!("{x} -> {y}"), vec![a, b], |v| v[0] <= v[1]),
            4 => truth(format!("{x} <-> {y}"), vec![a, b], |v| v[0] == v[1]),
            5 => truth(format!("not {x}"), vec![a], |v| v[0] == 0),
            6 => truth(format!("any([{x}, {y}])"), vec![a, b], |v| v.contains(&1)),
            _ => {
                let index = self.varying();
                truth(format!("[{x}, {y}][{}]", index.text), vec![index, a, b], |v| {
                    (1..=2).contains(&v[0]) && v[v[0] as usize] == 1
                })
            }
        }
    }

    fn global(&mut self, depth: u32) -> Expression {
        let items = self.some(1..=4, depth.min(1), Self::integer);
        let all = list(&items);
        let n = items.len();
        match self.random.u8(..14) {
            0 | 1 => truth(format!("all_different({all})"), items, |v| distinct(v.iter().copied())),
            2 => truth(format!("all_different_except({all}, 1)"), items, |v| {
                distinct(v.iter().copied().filter(|&value| value != 1))
            }),
            3 => truth(format!("all_equal({all})"), items, |v| v.iter().all(|&value| value == v[0])),
            4 => truth(format!("increasing({all})"), items, |v| v.is_sorted()),
            choice @ (5 | 6) => {
                let others = self.some(n..=n, 0, Self::integer);
                let text = if choice == 5 {
                    format!("lex_le({all}, {})", list(&others))
                } else {
                    format!("{all} != {}", list(&others))
                };
                truth(
                    text,
                    [items, others].concat(),
                    move |v| if choice == 5 { v[..n] <= v[n..] } else { v[..n] != v[n..] },
                )
            }
            7 => {
                let rows: Vec<Vec<i64>> =
                    (0..self.random.usize(1..8)).map(|_| (0..n).map(|_| self.random.i64(0..=2)).collect()).collect();
                if self.random.u8(..3) == 0 {
                    let other = self.some(n..=n, 0, Self::integer);
                    let text = format!("{all} in {rows:?} + [{}]", list(&other));
                    return truth(text, [items, other].concat(), move |v| {
                        v[..n] == v[n..] || rows.iter().any(|row| *row == v[..n])
                    });
                }
                let wildcard = if self.random.bool() { 2 } else { 9 };
                let written = format!("{rows:?}").replace(&wildcard.to_string(), "'*'");
                let fits =
                    move |row: &Vec<i64>, v: &[i64]| row.iter().zip(v).all(|(&cell, &x)| cell == x || cell == wildcard);
                truth(format!("table({all}, {written})"), items, move |v| rows.iter().any(|row| fits(row, v)))
            }
            8 => truth(format!("circuit({all})"), items, move |v| {
                let next = |at: &i64| v.get(usize::try_from(at - 1).ok()?).copied();
                let tour: Vec<i64> = std::iter::successors(Some(1), next).take(n + 1).collect();
                tour.len() == n + 1 && tour[n] == 1 && distinct(tour[..n].iter().copied())
            }),
            9 => {
                let moves: Vec<[i64; 3]> = (0..self.random.usize(2..10))
                    .map(|_| [1..=3, 0..=2, 1..=3].map(|range| self.random.i64(range)))
                    .collect();
                truth(format!("regular({all}, {moves:?}, 1, [1, 3])"), items, move |v| {
                    let step = |states: Vec<i64>, value: &i64| {
                        moves.iter().filter(|m| states.contains(&m[0]) && m[1] == *value).map(|m| m[2]).collect()
                    };
                    v.iter().fold(vec![1], step).iter().any(|&state| state != 2)
                })
            }
            10 => {
                let cells = self.some(1..=6, 0, Self::boolean);
                let lengths: Vec<usize> = (0..self.random.usize(..3)).map(|_| self.random.usize(1..=2)).collect();
                truth(format!("runs({}, {lengths:?})", list(&cells)), cells, move |v| {
                    v.chunk_by(|a, b| a == b).filter(|run| run[0] == 1).map(<[i64]>::len).eq(lengths.iter().copied())
                })
            }
            11 => {
                let cells = self.some(6..=6, 0, Self::boolean);
                truth(format!("connected([{}, {}])", list(&cells[..3]), list(&cells[3..])), cells, |v| {
                    let touch = |a: usize, b: usize| (a / 3).abs_diff(b / 3) + (a % 3).abs_diff(b % 3) <= 1;
                    let on: Vec<usize> = (0..6).filter(|&cell| v[cell] == 1).collect();
                    let grow = |reached: Vec<usize>, _| {
                        on.iter().copied().filter(|&a| reached.iter().any(|&b| touch(a, b))).collect()
                    };
                    (0..6).fold(on.iter().copied().take(1).collect(), grow) == on
                })
            }
            12 if self.random.u8(..4) == 0 => {
                let spread = |(task, start): (i64, Expression)| {
                    number(format!("{} + {}", start.text, 3 * task), vec![start], move |v| Some(v[0] + 3 * task))
                };
                let starts: Vec<Expression> = (0..).zip(self.some(7..=7, 0, Self::integer)).map(spread).collect();
                truth(format!("no_overlap({}, [2, 3, 2, 3, 2, 3, 2])", list(&starts)), starts, |v| {
                    load_fits(v, &[2, 3, 2, 3, 2, 3, 2], &[1; 7], 1)
                })
            }
            12 => {
                let lengths = self.some(n..=n, 0, Self::integer);
                truth(format!("no_overlap({all}, {})", list(&lengths)), [items, lengths].concat(), move |v| {
                    load_fits(&v[..n], &v[n..], &vec![1; n], 1)
                })
            }
            _ => {
                let lengths = self.some(n..=n, 0, Self::integer);
                let capacity = self.integer(0);
                let demands: Vec<i64> = (0..n).map(|_| self.random.i64(0..=2)).collect();
                let text = format!("cumulative({all}, {}, {demands:?}, {})", list(&lengths), capacity.text);
                truth(text, [items, lengths, vec![capacity]].concat(), move |v| {
                    load_fits(&v[..n], &v[n..2 * n], &demands, v[2 * n])
                })
            }
        }
    }
}
