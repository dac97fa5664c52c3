//! A FlatZinc file with its names resolved, and each predicate replaced by what it means.

use cmodel_model::domain::Domain;
use cmodel_model::op::Op;
use cmodel_model::source::Span;
use cmodel_model::typed::{Axis, Item, Layout, Rule, Type, labels};
use std::sync::Arc;

/// An expression over the file's variables. Booleans are 0 and 1.
#[derive(Clone, Debug, PartialEq)]
pub enum Term {
    Const(i64),
    Var(usize),
    Call(Box<(Function, Vec<Term>)>),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Function {
    Op(Op),
    /// FlatZinc's `div` rounds towards zero, where the typed model's rounds down.
    Div,
    /// The remainder of that, which has the dividend's sign.
    Mod,
    /// With an exponent that may be a variable, or negative.
    Pow,
}

impl Term {
    pub fn op(op: Op, args: impl Into<Vec<Term>>) -> Term {
        Term::Call(Box::new((Function::Op(op), args.into())))
    }

    /// Whether it has no more parts than `budget`, from which it takes them.
    pub fn has_at_most(&self, budget: &mut usize) -> bool {
        let Some(left) = budget.checked_sub(1) else { return false };
        *budget = left;
        !matches!(self, Term::Call(call) if !call.1.iter().all(|arg| arg.has_at_most(budget)))
    }

    /// Appends its variables, once for each use.
    pub fn collect_vars(&self, vars: &mut Vec<usize>) {
        match self {
            Term::Const(_) => {}
            Term::Var(var) => vars.push(*var),
            Term::Call(call) => call.1.iter().for_each(|arg| arg.collect_vars(vars)),
        }
    }
}

/// What a constraint says, in a form that shows which variables it can define.
#[derive(Debug)]
pub enum Claim {
    Holds(Term),
    /// The result is a constant or a variable.
    Function {
        value: Term,
        result: Term,
    },
    /// The constants and variables, each times its coefficient, add up to zero.
    Equation(Vec<(i64, Term)>),
}

impl Claim {
    /// Its variables, once for each use.
    pub fn vars(&self) -> Vec<usize> {
        let mut vars = Vec::new();
        match self {
            Claim::Holds(condition) => condition.collect_vars(&mut vars),
            Claim::Function { value, result } => [value, result].iter().for_each(|term| term.collect_vars(&mut vars)),
            Claim::Equation(terms) => terms.iter().for_each(|(_, term)| term.collect_vars(&mut vars)),
        }
        vars
    }
}

/// The rule of a MiniZinc model that a constraint was compiled from, and the values of its loop variables.
#[derive(Clone, Debug, PartialEq)]
pub struct Citation {
    pub rule: Arc<Rule>,
    pub instance: String,
}

#[derive(Debug)]
pub struct Constraint {
    pub claim: Claim,
    pub span: Span,
    pub name: Option<Box<str>>,
    pub citation: Option<Box<Citation>>,
    /// The variable that its `defines_var` annotation names.
    pub defines: Option<usize>,
}

#[derive(Debug)]
pub struct Variable {
    /// A cell of an output array goes by its place there, such as `queen[3]`.
    pub name: String,
    pub ty: Type,
    /// `None` for a `var int`.
    pub domain: Option<Domain>,
    pub span: Span,
    pub is_output: bool,
}

#[derive(Debug)]
pub struct Output {
    pub name: String,
    pub ty: Type,
    pub dimensions: Vec<(Axis, usize)>,
    pub cells: Vec<Term>,
    pub span: Span,
}

#[derive(Debug)]
pub struct Objective {
    pub value: Term,
    pub maximize: bool,
    pub span: Span,
}

#[derive(Debug, Default)]
pub struct Instance {
    pub variables: Vec<Variable>,
    pub constraints: Vec<Constraint>,
    pub outputs: Vec<Output>,
    pub objective: Option<Objective>,
}

impl Instance {
    /// Marks the variables that are output, and names each after its first place there.
    pub fn name_output_variables(&mut self) {
        for output in &self.outputs {
            let item = Item { name: output.name.clone(), layout: Layout::array(output.ty, &output.dimensions) };
            for (cell, (label, _)) in output.cells.iter().zip(labels(&[item], &[])) {
                if let Term::Var(var) = *cell
                    && let variable @ Variable { is_output: false, .. } = &mut self.variables[var]
                {
                    variable.name = label;
                    variable.is_output = true;
                }
            }
        }
    }

    pub fn objective_var(&self) -> Option<usize> {
        if let Term::Var(var) = self.objective.as_ref()?.value { Some(var) } else { None }
    }
}
