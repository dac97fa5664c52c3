//! A typed model as one term.

use super::terms::{Kind, Term, Terms, Var};
use cmodel_model::domain::Domain;
use cmodel_model::expr::Expr;
use cmodel_model::graph::Property;
use cmodel_model::op::{Comparison, Op};
use cmodel_model::typed::Model;

#[derive(Clone)]
pub struct Variable {
    pub domain: Domain,
    pub is_shown: bool,
    /// A constant, if it has one value.
    pub term: Term,
}

pub struct Imported {
    pub terms: Terms,
    /// The model's cells, and then one for each other value that tells solutions apart.
    pub variables: Vec<Variable>,
    pub root: Term,
    /// The variable that has the measure's value.
    pub measure: Option<Var>,
}

impl Imported {
    /// The model has no objective. What is counted is its different shown values, by its measure if it has one.
    pub fn new(model: &Model) -> Imported {
        let mut this = Imported { terms: Terms::new(), variables: Vec::new(), root: Term::TRUE, measure: None };
        for domain in &model.variables.domains {
            this.declare(domain.clone());
        }
        let mut expressions = Vec::new();
        for &shown in &model.shown_values {
            match model.exprs[shown].op {
                Op::Cell(cell) => this.variables[cell as usize].is_shown = true,
                _ => expressions.push(shown),
            }
        }
        if this.variables.iter().all(|variable| variable.is_shown) {
            expressions.clear();
        }
        let measure = model.measure.map(|measure| measure.expr);
        expressions.extend(measure);

        let constraints = model.constraints.iter().map(|constraint| constraint.expr);
        let translated = this.translate(model, constraints.clone().chain(expressions.clone()));
        let term = |expr: Expr| translated[expr.0 as usize];
        let mut conditions = Vec::from_iter(constraints.map(term));
        let equal = this.terms.number_of(&Op::Compare(Comparison::Equal));
        for expr in expressions {
            let var = this.declare(Domain::range(model.exprs[expr].lo, model.exprs[expr].hi));
            this.variables[var as usize].is_shown = true;
            this.measure = measure.map(|_| var);
            conditions.push(this.terms.apply(equal, &[term(expr), this.variables[var as usize].term], true));
        }
        this.root = this.terms.all(conditions);
        this
    }

    fn declare(&mut self, domain: Domain) -> Var {
        let var = self.variables.len() as Var;
        let term = match domain.fixed() {
            Some(value) => self.terms.constant(value),
            None => self.terms.intern(Kind::Var(var), &[], (domain.lo(), domain.hi()), false),
        };
        self.variables.push(Variable { domain, is_shown: false, term });
        var
    }

    /// A term for each expression that the roots depend on.
    fn translate(&mut self, model: &Model, roots: impl Iterator<Item = Expr>) -> Vec<Term> {
        let mut is_needed = vec![false; model.exprs.size()];
        model.exprs.schedule(roots, &mut is_needed);
        let mut translated = vec![Term::UNDEFINED; model.exprs.size()];
        for at in (0..translated.len()).filter(|&at| is_needed[at]) {
            let node = &model.exprs[Expr(at as u32)];
            let args = Vec::from_iter(node.args.iter().map(|arg| translated[arg.0 as usize]));
            translated[at] = match &node.op {
                Op::Const(value) => self.terms.constant(*value),
                Op::Cell(cell) => self.variables[*cell as usize].term,
                op => {
                    let number = self.terms.number_of(op);
                    let term = self.terms.apply(number, &args, node.boolean);
                    self.with_implied(term, op, &args)
                }
            };
        }
        translated
    }

    /// A global constraint with local ones that follow from it, which rule values out sooner.
    fn with_implied(&mut self, term: Term, op: &Op, args: &[Term]) -> Term {
        let terms = &mut self.terms;
        let mut conditions = vec![term];
        match op {
            _ if args.iter().any(|&arg| terms[arg].is_partial) => return term,
            Op::Circuit { .. } => conditions.push(terms.all_different(args)),
            Op::Subgraph(graph, property @ (Property::Loop | Property::Path(_))) => {
                for (node, edges) in graph.incidence().into_iter().enumerate() {
                    let is_end = matches!(property, Property::Path(ends) if ends[0] != ends[1] && ends.contains(&node));
                    let degrees = if is_end { Domain::single(1) } else { Domain::from_intervals([(0, 0), (2, 2)]) };
                    let degree = terms.sum(edges.into_iter().map(|edge| (1, args[edge])), 0);
                    conditions.push(terms.within(degree, &degrees));
                }
            }
            _ => return term,
        }
        terms.all(conditions)
    }
}
