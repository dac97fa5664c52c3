//! Literals for lazy explanations: the weakest that Huub has for a bound, without making new ones.
//!
//! Huub's `lit_relaxed` can't be used as it is. For an upper bound that lies in a gap of a lazy domain it answers
//! "true", which drops the reason and makes the learnt clause false.

use super::{Atom, Int};
use huub::actions::{BoolInspectionActions, IntExplanationActions, IntInspectionActions, ReasoningContext};
use huub::solver::IntLitMeaning;

/// A true literal that implies `int >= bound`, which must hold.
pub fn at_least<C>(context: &C, int: Int, bound: i64) -> Atom
where
    C: ReasoningContext<Atom = Atom>,
    Int: IntExplanationActions<C>,
    Atom: BoolInspectionActions<C>,
{
    weakest(context, int, IntLitMeaning::GreaterEq(bound)).0
}

/// A true literal that implies `int <= bound`, which must hold.
pub fn at_most<C>(context: &C, int: Int, bound: i64) -> Atom
where
    C: ReasoningContext<Atom = Atom>,
    Int: IntExplanationActions<C>,
    Atom: BoolInspectionActions<C>,
{
    weakest(context, int, IntLitMeaning::Less(bound + 1)).0
}

/// A true literal that implies the wanted bound, and the bound that it states. Huub gets the latter wrong for a
/// negated view with an offset.
pub fn weakest<C>(context: &C, int: Int, wanted: IntLitMeaning) -> (Atom, IntLitMeaning)
where
    C: ReasoningContext<Atom = Atom>,
    Int: IntExplanationActions<C>,
    Atom: BoolInspectionActions<C>,
{
    debug_assert!(match wanted {
        IntLitMeaning::GreaterEq(bound) => int.min(context) >= bound,
        IntLitMeaning::Less(bound) => int.max(context) < bound,
        IntLitMeaning::Eq(_) | IntLitMeaning::NotEq(_) => false,
    });
    let (atom, stated) = int.lit_relaxed(context, wanted);
    let is_sound = if atom == true.into() {
        int.try_lit(context, wanted) == Some(atom)
    } else {
        // A weaker literal is not set yet if the same run of a propagator has just moved the bound.
        atom.val(context) == Some(true)
    };
    match wanted {
        _ if is_sound => (atom, stated),
        IntLitMeaning::GreaterEq(_) => (int.min_lit(context), wanted),
        _ => (int.max_lit(context), wanted),
    }
}
