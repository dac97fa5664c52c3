//! The typed model: what a file means, whatever its kind.

use crate::domain::Domain;
use crate::expr::{Expr, Exprs};
use crate::op::Op;
use crate::quantity::{Quantity, Unit};
use crate::source::Span;

pub use crate::rule::{Constraint, Rule, RuleKind, Site, with_plurals};

#[derive(Debug)]
pub enum Body {
    Model(Model),
    Plan(Plan),
}

/// The name of the enum that holds all text for which none is declared. No declared one can have it.
pub const TEXT_ENUM: &str = "(text)";

#[derive(Clone, Debug)]
pub struct Enum {
    pub name: String,
    pub members: Vec<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Type {
    Int,
    Bool,
    Enum(u32),
    Quantity(Quantity),
    /// Only of a shown value or a measure that can be undefined. No expression has this type.
    Nullable(Nullable),
}

/// The types whose values can be undefined. A Boolean is false instead.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Defined {
    Int,
    Enum(u32),
    Quantity(Quantity),
}

/// Codes a value that may be undefined as an integer that never is, so that engines need not know of it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Nullable {
    defined: Defined,
    /// The code of the undefined value. It is above every value that can occur, and those are their own codes.
    pub null: i64,
}

impl Nullable {
    pub fn new(ty: Type, null: i64) -> Nullable {
        let defined = match ty {
            Type::Int | Type::Bool => Defined::Int,
            Type::Enum(id) => Defined::Enum(id),
            Type::Quantity(quantity) => Defined::Quantity(quantity),
            Type::Nullable(nullable) => nullable.defined,
        };
        Nullable { defined, null }
    }

    pub fn defined_type(self) -> Type {
        match self.defined {
            Defined::Int => Type::Int,
            Defined::Enum(id) => Type::Enum(id),
            Defined::Quantity(quantity) => Type::Quantity(quantity),
        }
    }

    /// A wrong answer may give a value from `null` on. Those move up by one, so that none passes for undefined.
    pub fn encode(self, value: Option<i64>) -> i64 {
        value.map_or(self.null, |value| if value < self.null { value } else { value.saturating_add(1) })
    }

    pub fn decode(self, code: i64) -> Option<i64> {
        (code != self.null).then(|| code - i64::from(code > self.null))
    }
}

impl Type {
    /// A value of this type as the user writes it.
    pub fn show(self, value: i64, enums: &[Enum]) -> String {
        match self {
            Type::Int => value.to_string(),
            Type::Bool => (value != 0).to_string(),
            Type::Enum(id) => enums[id as usize].members[value as usize - 1].clone(),
            Type::Quantity(quantity) => quantity.show(value),
            Type::Nullable(nullable) => {
                nullable.decode(value).map_or("null".to_owned(), |value| nullable.defined_type().show(value, enums))
            }
        }
    }

    pub fn decimal(unit: Unit) -> Type {
        Type::Quantity(Quantity::Decimal(unit))
    }

    pub fn is_decimal(self) -> bool {
        matches!(self, Type::Quantity(Quantity::Decimal(_)))
    }

    /// What a number is counted in. `None` for a type that is no number.
    pub fn unit(self) -> Option<Unit> {
        match self {
            Type::Int | Type::Bool => Some(Unit::ONE),
            Type::Quantity(Quantity::Decimal(unit)) => Some(unit),
            Type::Quantity(_) | Type::Enum(_) | Type::Nullable(_) => None,
        }
    }

    /// `None` unless it is a date, a time or both.
    pub fn moment(self) -> Option<Quantity> {
        match self {
            Type::Quantity(quantity) if !quantity.is_decimal() => Some(quantity),
            _ => None,
        }
    }

    /// The type of a sum of its values, in which a Boolean counts as an integer.
    pub fn of_arithmetic(self) -> Type {
        if self == Type::Bool { Type::Int } else { self }
    }

    /// The type of its values other than `null`.
    pub fn when_defined(self) -> Type {
        if let Type::Nullable(nullable) = self { nullable.defined_type() } else { self }
    }

    pub fn is_null(self, value: i64) -> bool {
        matches!(self, Type::Nullable(nullable) if nullable.null == value)
    }
}

/// How a list is indexed: from `first`, by integers or by an enum's members.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Axis {
    pub first: i64,
    pub by: Type,
}

impl Axis {
    pub const FROM_ONE: Axis = Axis { first: 1, by: Type::Int };

    pub fn label(self, position: usize, enums: &[Enum]) -> String {
        self.by.show(self.first + position as i64, enums)
    }
}

/// The shape of a value whose scalars are stored in a row.
#[derive(Clone, Debug)]
pub enum Layout {
    Scalar(Type),
    List(Axis, Vec<Layout>),
}

impl Layout {
    pub fn array(ty: Type, dimensions: &[(Axis, usize)]) -> Layout {
        match dimensions.split_first() {
            None => Layout::Scalar(ty),
            Some((&(axis, size), rest)) => Layout::List(axis, vec![Layout::array(ty, rest); size]),
        }
    }

    /// The type of each scalar, in order.
    pub fn types(&self) -> Vec<Type> {
        match self {
            Layout::Scalar(ty) => vec![*ty],
            Layout::List(_, items) => items.iter().flat_map(Layout::types).collect(),
        }
    }

    /// The indices of each scalar, from 0, in order.
    pub fn paths(&self) -> Vec<Vec<usize>> {
        let Layout::List(_, items) = self else { return vec![Vec::new()] };
        let within = |(at, item): (usize, &Layout)| item.paths().into_iter().map(move |path| [vec![at], path].concat());
        items.iter().enumerate().flat_map(within).collect()
    }

    /// The same shape, with these types for its scalars.
    pub fn with_types(&self, types: &mut impl Iterator<Item = Type>) -> Layout {
        match self {
            Layout::Scalar(ty) => Layout::Scalar(types.next().unwrap_or(*ty)),
            Layout::List(axis, items) => Layout::List(*axis, items.iter().map(|item| item.with_types(types)).collect()),
        }
    }

    pub fn size(&self) -> usize {
        match self {
            Layout::Scalar(_) => 1,
            Layout::List(_, items) => items.iter().map(Layout::size).sum(),
        }
    }
}

/// A named variable, array or shown define.
#[derive(Clone, Debug)]
pub struct Item {
    pub name: String,
    pub layout: Layout,
}

/// The name (`cell[1,2]`) and type of every scalar in `items`, in order.
pub fn labels(items: &[Item], enums: &[Enum]) -> Vec<(String, Type)> {
    fn walk(name: &str, layout: &Layout, path: &mut Vec<String>, enums: &[Enum], out: &mut Vec<(String, Type)>) {
        match layout {
            Layout::Scalar(ty) if path.is_empty() => out.push((name.to_owned(), *ty)),
            Layout::Scalar(ty) => out.push((format!("{name}[{}]", path.join(",")), *ty)),
            Layout::List(axis, items) => {
                for (position, item) in items.iter().enumerate() {
                    path.push(axis.label(position, enums));
                    walk(name, item, path, enums, out);
                    path.pop();
                }
            }
        }
    }
    let mut out = Vec::new();
    for item in items.iter() {
        walk(&item.name, &item.layout, &mut Vec::new(), enums, &mut out);
    }
    out
}

/// Declared variables, with one domain for each of their cells.
#[derive(Clone, Debug, Default)]
pub struct Variables {
    pub items: Vec<Item>,
    pub domains: Vec<Domain>,
    /// The cells that some constraint makes a function of earlier ones.
    pub determined: Vec<usize>,
}

#[derive(Clone, Copy, Debug)]
pub struct Objective {
    pub expr: Expr,
    pub maximize: bool,
    pub ty: Type,
}

impl Objective {
    /// The factor that makes it a cost.
    pub fn sign(self) -> i128 {
        if self.maximize { -1 } else { 1 }
    }
}

/// A condition that may be broken, and what that costs.
#[derive(Clone, Debug)]
pub struct Wish {
    pub constraint: Constraint,
    /// A code of the penalty's type.
    pub weight: i64,
    /// Whether the file gives it a `cost`. The condition is then that this is 0.
    pub is_amount: bool,
    /// Where that cost depends on variables: what the weight is multiplied by.
    pub amount: Option<Expr>,
}

/// A wish that a solution breaks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Broken {
    /// Its position.
    pub wish: usize,
    /// A code of the penalty's type.
    pub cost: i64,
}

/// An earlier answer, from which a solution is to differ little.
#[derive(Clone, Debug)]
pub struct Earlier {
    /// For each shown value.
    pub values: Vec<Option<i64>>,
    /// Whether the number of changes is the first objective, rather than a part of the file's first.
    pub is_ranked: bool,
}

/// What makes one solution better than another.
#[derive(Clone, Debug, Default)]
pub struct Ranking {
    /// The first decides, and each of the others breaks the ties of those before it.
    pub objectives: Vec<Objective>,
    /// Whether the file gives its own as a list.
    pub is_list: bool,
    /// If there are any, even none that can be broken, their penalty ranks before the file's objectives.
    pub wishes: Option<Vec<Wish>>,
    /// The name of each entry of `prefer`, once, by which the penalty is split.
    pub cost_names: Vec<String>,
    pub earlier: Option<Earlier>,
    /// The positions of the constraints that an objective is defined and a cost not negative, which the file's own
    /// constraints must imply.
    pub definedness: Vec<usize>,
}

impl Ranking {
    /// Of a value for each objective: the penalty's, and those of the file's own.
    pub fn split<'a, T>(&self, values: &'a [T]) -> (Option<&'a T>, &'a [T]) {
        let values = values.get(usize::from(self.ranks_changes())..).unwrap_or_default();
        match values.split_first().filter(|_| self.wishes.is_some()) {
            Some((penalty, own)) => (Some(penalty), own),
            None => (None, values),
        }
    }

    /// The same, without a penalty or objectives that are not integers, since their codes mean nothing to a user.
    pub fn integers<'a>(&self, values: &'a [i64]) -> (Option<i64>, &'a [i64]) {
        let (penalty, own) = self.split(values);
        let are_integers = self.split(&self.objectives).1.iter().all(|objective| objective.ty == Type::Int);
        (penalty.copied().filter(|_| self.cost_type() == Type::Int), if are_integers { own } else { &[] })
    }

    /// Whether the first objective is the number of changes to an earlier answer.
    pub fn ranks_changes(&self) -> bool {
        self.earlier.as_ref().is_some_and(|earlier| earlier.is_ranked)
    }

    /// The type of the penalty and of each wish's cost.
    pub fn cost_type(&self) -> Type {
        self.split(&self.objectives).0.map_or(Type::Int, |penalty| penalty.ty)
    }

    pub fn is_empty(&self) -> bool {
        self.objectives.is_empty()
    }
}

#[derive(Clone, Debug)]
pub struct Model {
    pub exprs: Exprs,
    pub variables: Variables,
    pub constraints: Vec<Constraint>,
    pub ranking: Ranking,
    pub shown: Vec<Item>,
    /// The scalars of `shown`, in order. Their values are a solution.
    pub shown_values: Vec<Expr>,
    pub measure: Option<Measure>,
    pub bounding: Bounding,
    /// What is added to each limit on its size. FlatZinc is unrolled already, so its limits grow with the file.
    pub extra_room: usize,
}

impl Model {
    /// For each shown value: the expression that the file gives for it, which may be undefined, and its type as shown.
    pub fn shown_as_written(&self) -> Vec<(Expr, Type)> {
        let types = self.shown.iter().flat_map(|item| item.layout.types());
        let written = |(&expr, ty): (&Expr, Type)| match ty {
            // These are the arguments of `Builder::or_null`: the test, `null`, and the value.
            Type::Nullable(_) => (self.exprs[expr].args[2], ty),
            _ => (expr, ty),
        };
        self.shown_values.iter().zip(types).map(written).collect()
    }

    /// The constraint that an expression has one of some values. It is not yet among the model's.
    pub fn statement(&mut self, expr: Expr, values: Domain, rule: &std::sync::Arc<Rule>) -> Option<Constraint> {
        let expr = self.exprs.apply(Op::Within(Box::new(values)), [expr].into_iter().collect(), true).ok()?;
        Some(Constraint::new(expr, rule))
    }

    /// The cells that some shown values give, as far as they do.
    pub fn cells_among(&self, shown: impl IntoIterator<Item = Option<i64>>) -> Vec<Option<i64>> {
        let mut cells = vec![None; self.variables.domains.len()];
        for (&expr, value) in self.shown_values.iter().zip(shown) {
            if let (&Op::Cell(cell), Some(_)) = (&self.exprs[expr].op, value) {
                cells[cell as usize] = value;
            }
        }
        cells
    }
}

/// How the variables that were declared without a domain came by one.
#[derive(Clone, Debug, Default)]
pub struct Bounding {
    /// The positions of the constraints that bounds were inferred from.
    pub premises: Vec<usize>,
    pub assumption: Option<Assumption>,
}

/// A variable whose bounds were made up. Each solution is a true one, but there may be others.
#[derive(Clone, Debug)]
pub struct Assumption {
    pub name: String,
    pub span: Span,
    /// Whether the solutions that were left out are all worse than those that were kept.
    pub keeps_optimum: bool,
}

/// What solutions are counted by. It depends on the shown values alone.
#[derive(Clone, Copy, Debug)]
pub struct Measure {
    pub expr: Expr,
    pub ty: Type,
}

/// A transition system. Expressions read the state's cells first, then those of one action's choices.
#[derive(Clone, Debug)]
pub struct Plan {
    pub exprs: Exprs,
    pub state: Variables,
    pub start: Vec<i64>,
    pub actions: Vec<Action>,
    pub always: Vec<Constraint>,
    pub goal: Vec<Constraint>,
    /// Whether any action has a written cost.
    pub has_costs: bool,
    /// The least that a step can cost: 1, or 0 with `zero_cost: free`.
    pub least_cost: i64,
}

#[derive(Clone, Debug)]
pub struct Action {
    pub name: String,
    pub choices: Variables,
    /// The user's conditions, then those that make the cost and the effects defined and keep them in their domains.
    pub when: Vec<Constraint>,
    /// How many of `when` are rules that could be lifted, rather than what makes the action meaningful.
    pub written_conditions: usize,
    pub cost: Expr,
    /// The position in `when` of the condition that the cost is not too low, unless the file says `zero_cost: blocked`.
    /// It is an error if that condition ever rules out a step.
    pub cost_floor: Option<usize>,
    /// The next value of each state cell that may change.
    pub effects: Vec<(usize, Expr)>,
}

/// One step of a plan: an action and its choices.
#[derive(Clone, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct Step {
    pub action: usize,
    pub choices: Vec<i64>,
}
