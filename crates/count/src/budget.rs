//! How much effort and memory a diagram may take.

use cmodel_work::{Context, Reasoner, Stop, Ticks};

/// The effort after which a count pauses, whatever it foresees.
const BETWEEN_PAUSES: Ticks = 10_000_000;

/// Why a diagram was not finished. Running out of effort is no stop, and never leaves this crate as one.
pub enum Halt {
    OutOfEffort,
    Stopped(Stop),
}

impl From<Stop> for Halt {
    fn from(stop: Stop) -> Halt {
        Halt::Stopped(stop)
    }
}

pub type Result<T> = std::result::Result<T, Halt>;

pub fn declined<T>(reason: &str) -> Result<T> {
    Ok(cmodel_work::declined(reason)?)
}

/// `None` if the effort was not enough.
pub fn finished<T>(result: Result<T>) -> cmodel_work::Result<Option<T>> {
    match result {
        Ok(value) => Ok(Some(value)),
        Err(Halt::OutOfEffort) => Ok(None),
        Err(Halt::Stopped(stop)) => Err(stop),
    }
}

/// Is called before each large piece of a count, with the effort that the whole is foreseen to take.
pub type Pause<'a> = &'a dyn Fn(Ticks) -> cmodel_work::Result<()>;

pub struct Budget<'a> {
    pub context: &'a Context,
    ticks_left: Ticks,
    spent: Ticks,
    /// Work that is far ahead of any search costs so many times less.
    pub discount: usize,
    pub pause: Pause<'a>,
    /// Bytes that stay in use.
    pub held: usize,
    pub peak_bytes: usize,
    pub widest: usize,
    pub largest_table: usize,
}

impl<'a> Budget<'a> {
    pub fn new(context: &'a Context, effort: Ticks) -> Self {
        Budget {
            context,
            ticks_left: effort,
            spent: 0,
            discount: 1,
            pause: &|_| Ok(()),
            held: 0,
            peak_bytes: 0,
            widest: 0,
            largest_table: 0,
        }
    }

    /// Adds to the effort, for work whose size is known and modest.
    pub fn allow(&mut self, ticks: Ticks) {
        self.ticks_left = self.ticks_left.saturating_add(ticks);
    }

    pub fn spend(&mut self, ticks: usize) -> Result<()> {
        self.ticks_left = self.ticks_left.checked_sub(ticks as Ticks).ok_or(Halt::OutOfEffort)?;
        let before = self.spent;
        self.spent += ticks as Ticks;
        if self.spent / BETWEEN_PAUSES > before / BETWEEN_PAUSES {
            (self.pause)(self.spent)?;
        }
        Ok(self.context.check_interrupt()?)
    }

    /// Checks that there is room for so many more bytes, for a while.
    pub fn fit(&mut self, bytes: usize) -> Result<()> {
        let total = self.held.saturating_add(bytes);
        if total > self.context.resources.memory {
            return Err(Stop::OutOfMemory.into());
        }
        self.peak_bytes = self.peak_bytes.max(total);
        Ok(())
    }

    pub fn hold(&mut self, bytes: usize) -> Result<()> {
        self.fit(bytes)?;
        self.held += bytes;
        Ok(())
    }

    pub fn report(&self) {
        self.context.ledger.record_proof(Reasoner::Diagram);
        self.context.progress.obstacle(None);
        self.context.progress.note("back end", "diagram");
        let states = self.widest;
        let cells = self.largest_table;
        let megabytes = self.peak_bytes.div_ceil(1 << 20);
        self.context
            .progress
            .note("diagram", format!("widest layer {states} states and {cells} table cells, {megabytes} MB"));
    }
}

impl Drop for Budget<'_> {
    fn drop(&mut self) {
        self.context.ledger.charge(Reasoner::Diagram.name(), self.spent);
    }
}

/// A vector of one value, or a clean stop where the machine has less memory than the budget says.
pub fn filled<T: Clone>(value: T, length: usize) -> Result<Vec<T>> {
    Vec::<T>::new().try_reserve_exact(length).map_err(|_| Stop::NO_MEMORY)?;
    // Zeros made this way are not written until they are used, and so not by one thread alone.
    Ok(vec![value; length])
}
