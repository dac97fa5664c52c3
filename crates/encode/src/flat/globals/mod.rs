//! Global constraints. They stay whole in the flat model; an engine says which it takes, and [`decompose`] replaces
//! the others by simpler constraints. Each has a file with its fields, its meaning, its decomposition and their test.

mod all_different;
mod automaton;
mod circuit;
mod cumulative;
mod element;
mod no_overlap;
mod regular;
mod subgraph;
mod table;
#[cfg(test)]
mod testing;

pub use all_different::AllDifferent;
pub use circuit::Circuit;
pub use cumulative::Cumulative;
pub use element::Element;
pub use no_overlap::NoOverlap;
pub use regular::Regular;
pub use subgraph::Subgraph;
pub use table::Table;

use super::{Builder, Constraint, Flat, Formula, Linear, Lit, Relation};
use crate::Result;
use cmodel_model::graph::Property;
use cmodel_work::Interrupt;

pub trait Decomposable {
    /// Every field that can depend on a variable.
    fn arguments(&self) -> Vec<&Linear>;

    /// Presolve replaces variables through these. A view stays a view.
    fn arguments_mut(&mut self) -> Vec<&mut Linear>;

    /// Its meaning, given a value for every variable.
    fn holds(&self, values: &[i64]) -> bool;

    /// A formula that holds just where the global does, over helpers that are total functions of its arguments, or
    /// hidden variables for which some values always fit.
    fn decompose(&self, builder: &mut Builder) -> Result<Formula>;
}

macro_rules! globals {
    ($($name:ident),*) => {
        #[derive(Clone, Debug, PartialEq)]
        pub enum Global {
            $($name($name),)*
        }

        impl Global {
            pub fn get(&self) -> &dyn Decomposable {
                match self {
                    $(Global::$name(global) => global,)*
                }
            }

            pub fn get_mut(&mut self) -> &mut dyn Decomposable {
                match self {
                    $(Global::$name(global) => global,)*
                }
            }
        }

        $(impl From<$name> for Formula {
            fn from(global: $name) -> Formula {
                Formula::Global(Box::new(Global::$name(global)), true)
            }
        })*
    };
}

globals!(AllDifferent, Circuit, Cumulative, Element, NoOverlap, Regular, Subgraph, Table);

/// A global that holds just where a literal does. That is a constant, for one that is simply required or forbidden.
#[derive(Clone, Debug, PartialEq)]
pub struct Reified {
    pub global: Global,
    pub truth: Lit,
}

/// Says whether an engine takes a constraint whose relation is a global.
pub type Takes = fn(&Flat, &Constraint) -> bool;

pub const TAKES_ALL: Takes = |_, _| true;

/// What every engine and export takes: an `all_different` that must hold, over values that can be listed.
pub const TAKES_BASIC: Takes = |flat, constraint| {
    constraint.all_different().is_some_and(|items| all_different::listed_size(flat, items).is_some())
};

/// What every solver takes: those, and the properties of large graphs that must hold and can be enforced by cuts.
pub const TAKES_CUTS: Takes = |flat, constraint| {
    let suits_cuts = |reified: &Reified| {
        reified.truth == Lit::constant(true) && matches!(&reified.global, Global::Subgraph(graph) if graph.suits_cuts())
    };
    TAKES_BASIC(flat, constraint) || matches!(&constraint.relation, Relation::Global(reified) if suits_cuts(reified))
};

/// What lazy clause generation has propagators for.
pub const TAKES_PROPAGATED: Takes = |flat, constraint| {
    let Relation::Global(reified) = &constraint.relation else { return false };
    let is_not_negative = |linears: &[Linear]| linears.iter().all(|linear| linear.bounds(flat).0 >= 0);
    match &reified.global {
        _ if reified.truth != Lit::constant(true) => false,
        Global::Subgraph(graph) => matches!(graph.property, Property::ConnectedEdges | Property::ConnectedNodes),
        _ if !constraint.unless.is_empty() => false,
        Global::AllDifferent(_) => true,
        Global::Circuit(circuit) => (2..=circuit::MOST_PROPAGATED).contains(&circuit.next.len()),
        Global::Cumulative(tasks) => is_not_negative(&tasks.lengths) && is_not_negative(&tasks.demands),
        Global::NoOverlap(tasks) => tasks.lengths.iter().all(|length| length.terms.is_empty()),
        Global::Element(element) => element.suits_bounds(flat),
        Global::Regular(_) | Global::Table(_) => false,
    }
};

/// What the diagram takes: the basic globals, and the properties of graphs, which it follows along its frontier.
pub const TAKES_GRAPHS: Takes = |flat, constraint| TAKES_BASIC(flat, constraint) || constraint.is_about_a_graph();

impl Constraint {
    pub fn is_about_a_graph(&self) -> bool {
        let Relation::Global(reified) = &self.relation else { return false };
        matches!(reified.global, Global::Subgraph(_) | Global::Circuit(_))
    }

    /// The global that this constraint simply requires, if it does.
    pub fn required_global(&self) -> Option<&Global> {
        let Relation::Global(reified) = &self.relation else { return None };
        (self.unless.is_empty() && reified.truth == Lit::constant(true)).then_some(&reified.global)
    }

    pub fn all_different(&self) -> Option<&[Linear]> {
        if let Global::AllDifferent(global) = self.required_global()? { Some(&global.items) } else { None }
    }

    /// The items of a global in a model that has been decomposed for [`TAKES_BASIC`].
    pub fn basic_global(&self) -> &[Linear] {
        self.all_different().expect("the other globals have been decomposed")
    }
}

impl Builder {
    /// Requires a global unless the literal holds, if it would stay whole. Says whether it did.
    fn post_if_kept(&mut self, global: Global, unless: Lit) -> Result<bool> {
        let relation = Relation::Global(Box::new(Reified { global, truth: Lit::constant(true) }));
        let constraint = Constraint { unless: vec![unless], relation, origin: self.origin };
        let is_kept = (self.keeps)(&self.flat, &constraint);
        if is_kept {
            self.push(constraint.unless, constraint.relation)?;
        }
        Ok(is_kept)
    }

    /// Adds a constraint whose relation is a global: whole if it is kept, and otherwise decomposed.
    pub(super) fn add_global(&mut self, constraint: Constraint) -> Result<()> {
        let is_kept = (self.keeps)(&self.flat, &constraint);
        let Constraint { unless, relation, .. } = constraint;
        match relation {
            Relation::Global(mut reified) if !is_kept => {
                for argument in reified.global.get_mut().arguments_mut() {
                    argument.tidy(&self.flat);
                }
                let formula = reified.global.get().decompose(self)?;
                match self.flat.truth(&reified.truth) {
                    Some(holds) => self.post(if holds { formula } else { !formula }, &unless),
                    None => {
                        self.post(formula.clone(), &[&unless[..], &[reified.truth.negated()]].concat())?;
                        self.post(!formula, &[&unless[..], &[reified.truth]].concat())
                    }
                }
            }
            whole => self.push(unless, whole),
        }
    }
}

/// Replaces the globals that an engine does not take. The variables keep their numbers, and new ones follow them.
pub fn decompose(flat: &mut Flat, takes: Takes, interrupt: &Interrupt) -> Result<()> {
    let must_go = |flat: &Flat, constraint: &Constraint| {
        matches!(constraint.relation, Relation::Global(_)) && !takes(flat, constraint)
    };
    if !flat.constraints.iter().any(|constraint| must_go(flat, constraint)) {
        return Ok(());
    }
    let constraints = std::mem::take(&mut flat.constraints);
    let mut builder = Builder::new(std::mem::take(flat), interrupt).keeping(takes);
    for constraint in constraints {
        builder.origin = constraint.origin;
        if must_go(&builder.flat, &constraint) {
            builder.add_global(constraint)?;
        } else {
            builder.spend(constraint.vars().count())?;
            builder.flat.constraints.push(constraint);
        }
    }
    *flat = builder.flat;
    Ok(())
}
