//! Z3, on the flat model as integer terms.

use crate::solver::{Solver, Verdict};
use cmodel_encode::flat::{Flat, Lit, Var};
use cmodel_encode::smt::{Number, Smt, Sort, Truth, Word, WordParts};
use cmodel_work::{Context, Result, Stop, Ticks, Undecided};
use std::cell::Cell;
use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;
use z3::ast::{Ast, BV, Bool, Int};
use z3::{Model, Params, SatResult};

/// Z3 counts its work in units of its own.
const TICKS_PER_RESOURCE_UNIT: Ticks = 100;

enum Declared {
    /// One for each value.
    Flags(Vec<Bool>),
    Integer(Int),
}

pub struct Z3 {
    solver: Option<z3::Solver>,
    /// Whether `solver` is the one for words alone, which is much faster but has no unbounded integers.
    is_finite: bool,
    smt: Smt,
    declared: Vec<Declared>,
    assumed: Vec<Bool>,
    context: Context,
}

impl Z3 {
    pub fn new(context: &Context) -> Z3 {
        Z3 {
            solver: None,
            is_finite: false,
            smt: Smt::new(true),
            declared: Vec::new(),
            assumed: Vec::new(),
            context: context.clone(),
        }
    }

    /// Asserts what the flat model has gained.
    fn update(&mut self, flat: &Flat) -> Result<z3::Solver> {
        let assertions = self.smt.encode(flat);
        let is_finite = self.smt.vars.iter().all(|var| var.0 != Sort::Integer)
            && assertions.iter().all(|(_, truth)| is_boolean(truth));
        if self.is_finite && !is_finite {
            *self = Z3::new(&self.context);
            return self.update(flat);
        }
        let solver = self.solver.take().unwrap_or_else(|| {
            self.is_finite = is_finite;
            let solver = z3::Solver::new_for_logic(if is_finite { "QF_BV" } else { "ALL" }).unwrap_or_default();
            let mut params = Params::new();
            params.set_bool("ctrl_c", false);
            if let Ok(units) = u32::try_from(self.context.resources.allowance.left() / TICKS_PER_RESOURCE_UNIT) {
                params.set_u32("rlimit", units.max(1));
            }
            solver.set_params(&params);
            solver
        });
        for (sort, domain) in &self.smt.vars[self.declared.len()..] {
            self.declared.push(match sort {
                Sort::Integer => Declared::Integer(Int::fresh_const("n")),
                Sort::Fixed(_) => Declared::Flags(vec![Bool::from_bool(true)]),
                Sort::Boolean => {
                    let flag = Bool::fresh_const("b");
                    Declared::Flags(vec![flag.not(), flag])
                }
                Sort::OneHot => Declared::Flags(domain.values().map(|_| Bool::fresh_const("b")).collect()),
            });
        }
        for (_, truth) in &assertions {
            self.context.check_interrupt()?;
            solver.assert(self.truth(truth));
        }
        Ok(solver)
    }

    fn truth(&self, truth: &Truth) -> Bool {
        let all = |parts: &[Truth]| parts.iter().map(|part| self.truth(part)).collect::<Vec<_>>();
        match truth {
            Truth::Flag(var, value) => match &self.declared[var.index()] {
                Declared::Flags(flags) => flags[self.smt.vars[var.index()].1.rank(*value)].clone(),
                Declared::Integer(int) => int.eq(Int::from_i64(*value)),
            },
            Truth::Not(inner) => self.truth(inner).not(),
            Truth::And(parts) => Bool::and(&all(parts)),
            Truth::Or(parts) => Bool::or(&all(parts)),
            Truth::AtMost(a, b) => self.number(a).le(self.number(b)),
            Truth::Equal(a, b) => self.number(a).eq(self.number(b)),
            Truth::Distinct(parts) => Int::distinct(&parts.iter().map(|part| self.number(part)).collect::<Vec<_>>()),
            Truth::Within(word, lo, hi) => {
                let value = self.word(word, word.bits());
                let [least, most] = [lo, hi].map(|&bound| BV::from_u64(bound, word.bits()));
                if lo == hi { value.eq(least) } else { Bool::and(&[value.bvuge(least), value.bvule(most)]) }
            }
        }
    }

    fn word(&self, word: &Word, bits: u32) -> BV {
        match &word.parts {
            WordParts::Cases(cases) => cases.iter().fold(BV::from_u64(0, bits), |rest, (when, weight)| {
                self.truth(when).ite(&BV::from_u64(*weight, bits), &rest)
            }),
            WordParts::Add(_) if bits > word.bits() => self.word(word, word.bits()).zero_ext(bits - word.bits()),
            WordParts::Add(halves) => self.word(&halves[0], bits).bvadd(self.word(&halves[1], bits)),
        }
    }

    fn number(&self, number: &Number) -> Int {
        match number {
            Number::Constant(value) => Int::from_i128(*value),
            Number::Var(var) => match &self.declared[var.index()] {
                Declared::Integer(int) => int.clone(),
                Declared::Flags(_) => self.number(&self.smt.number(&cmodel_encode::flat::Linear::from(*var).terms, 0)),
            },
            Number::Add(parts) => Int::add(&parts.iter().map(|part| self.number(part)).collect::<Vec<_>>()),
            Number::Times(factors) => Int::mul(&[self.number(&factors[0]), self.number(&factors[1])]),
            Number::If(condition, weight) => self.truth(condition).ite(&Int::from_i128(*weight), &Int::from_i64(0)),
        }
    }

    /// Z3's models leave out what is unconstrained, so each value is evaluated with completion.
    fn value(&self, model: &Model, var: Var) -> Option<i64> {
        match &self.declared[var.index()] {
            Declared::Integer(int) => model.eval(int, true)?.as_i64(),
            Declared::Flags(flags) => {
                let taken = flags
                    .iter()
                    .position(|flag| model.eval(flag, true).and_then(|value| value.as_bool()) == Some(true))?;
                self.smt.vars[var.index()].1.values().nth(taken)
            }
        }
    }

    /// Checks while another thread passes the interrupt on to Z3.
    fn check(&self, solver: &z3::Solver) -> Result<SatResult> {
        let context = z3::Context::thread_local();
        let interrupt = self.context.interrupt();
        let handle = context.handle();
        let (done, waiting) = mpsc::channel::<()>();
        std::thread::scope(|scope| {
            let watcher = std::thread::Builder::new().spawn_scoped(scope, move || {
                while waiting.recv_timeout(Duration::from_millis(20)) == Err(RecvTimeoutError::Timeout) {
                    if interrupt.is_raised() {
                        handle.interrupt();
                    }
                }
            });
            watcher.map_err(|_| Stop::NO_THREAD)?;
            let result = solver.check_assumptions(&self.assumed);
            drop(done);
            Ok(result)
        })
    }
}

fn is_boolean(truth: &Truth) -> bool {
    match truth {
        Truth::Flag(..) | Truth::Within(..) => true,
        Truth::Not(inner) => is_boolean(inner),
        Truth::And(parts) | Truth::Or(parts) => parts.iter().all(is_boolean),
        Truth::AtMost(..) | Truth::Equal(..) | Truth::Distinct(_) => false,
    }
}

thread_local! {
    static IS_OUT_OF_MEMORY: Cell<bool> = const { Cell::new(false) };
}

unsafe extern "C" fn note_error(_context: z3_sys::Z3_context, code: z3_sys::ErrorCode) {
    if code == z3_sys::ErrorCode::MemoutFail {
        IS_OUT_OF_MEMORY.set(true);
    }
}

/// Out of memory, Z3 drops an assertion without a word, or gives a null on which its bindings panic.
fn watching_memory<T>(work: impl FnOnce() -> Result<T>) -> Result<T> {
    let context = catch_unwind(z3::Context::thread_local).map_err(|_| Stop::NO_MEMORY)?;
    // SAFETY: the context lives as long as this thread, and the handler does not call Z3.
    unsafe { z3_sys::Z3_set_error_handler(context.get_z3_context(), Some(note_error)) };
    let result = catch_unwind(AssertUnwindSafe(work));
    if IS_OUT_OF_MEMORY.take() {
        return Err(Stop::NO_MEMORY);
    }
    result.unwrap_or_else(|panic| resume_unwind(panic))
}

impl Z3 {
    fn decide(&mut self, flat: &Flat, assumptions: &[Lit]) -> Result<Verdict> {
        let solver = self.update(flat)?;
        let assume = |lit: &Lit| match self.smt.literal(lit) {
            flag @ Truth::Flag(..) => self.truth(&flag),
            // Only a plain Boolean is sure to come back in a core as it went in.
            compound => {
                let proxy = Bool::fresh_const("a");
                solver.assert(proxy.implies(self.truth(&compound)));
                proxy
            }
        };
        self.assumed = assumptions.iter().map(assume).collect();
        let result = self.check(&solver)?;
        self.context.check_interrupt()?;
        let verdict = match result {
            SatResult::Unsat => Ok(Verdict::Unsatisfiable),
            SatResult::Unknown if self.context.resources.allowance.is_limited() => Ok(Verdict::OutOfEffort),
            SatResult::Unknown => Err(Stop::Undecided(Undecided::Z3(solver.get_reason_unknown().unwrap_or_default()))),
            SatResult::Sat => {
                let values =
                    solver.get_model().and_then(|model| flat.all_vars().map(|var| self.value(&model, var)).collect());
                values.map(Verdict::Model).ok_or_else(|| Stop::Internal("Z3's model lacks a value".into()))
            }
        };
        self.solver = Some(solver);
        verdict
    }
}

impl Solver for Z3 {
    /// Z3 takes whatever effort it needs, within its context's allowance.
    fn solve(&mut self, flat: &Flat, assumptions: &[Lit], _effort: Ticks) -> Result<Verdict> {
        watching_memory(|| self.decide(flat, assumptions))
    }

    fn core(&mut self, _flat: &Flat, _assumptions: &[Lit]) -> Result<Vec<usize>> {
        watching_memory(|| {
            let core: rustc_hash::FxHashSet<Bool> = self.solver.iter().flat_map(z3::Solver::get_unsat_core).collect();
            Ok((0..self.assumed.len()).filter(|&at| core.contains(&self.assumed[at])).collect())
        })
    }
}
