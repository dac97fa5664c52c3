//! About how many solutions there are.

use super::count::Count;
use super::error::Error;
use super::options::{Monitor, Options};
use super::puzzle::Puzzle;
use super::report::{Report, display_as_text};
use crate::auto::rival::{Aim, Counted};
use crate::solving;
use cmodel_model::json::line;
use cmodel_render::documents;
use cmodel_work::UNLIMITED;
use cmodel_work::estimate::Estimate as Sampled;

/// What `cmodel count --estimate` prints. Its numbers are text, since they can be past the range of a float.
#[derive(Clone)]
pub struct Estimate(Result<Count, Sampled>);

impl Estimate {
    /// The exact count, if that came first.
    pub fn count(&self) -> Option<&Count> {
        self.0.as_ref().ok()
    }

    /// Such as `2.41e9`, or all the digits of an exact count.
    pub fn value(&self) -> String {
        self.0.as_ref().map_or_else(|sampled| sampled.value(), Count::to_string)
    }

    /// The two ends of the 95% confidence interval. `None` where the samples don't support one.
    pub fn interval(&self) -> Option<[String; 2]> {
        self.0.as_ref().map_or_else(|sampled| sampled.interval(), |count| Some([count.to_string(), count.to_string()]))
    }

    #[doc(hidden)]
    pub fn document(&self) -> documents::Estimate {
        let [low, high] = self.interval().map_or([None, None], |ends| ends.map(Some));
        documents::Estimate { estimate: self.value(), low, high }
    }
}

impl Report for Estimate {
    fn to_text(&self, _colour: bool) -> String {
        match (self.count(), self.interval()) {
            (Some(count), _) => format!("{count}\n"),
            (None, Some([low, high])) => format!("about {} (95%: {low} to {high})\n", self.value()),
            (None, None) => {
                format!("about {}, but it may be far off: the samples don't support an interval\n", self.value())
            }
        }
    }

    fn to_json(&self) -> String {
        line(&documents::Estimated {
            count: self.count().map(Count::to_string),
            estimate: self.document(),
            complete: true,
        })
    }
}

display_as_text!(Estimate);

impl Monitor {
    /// About how many solutions there are, once a count has gone on for a while. One that is far below
    /// [`Monitor::at_least`] is held back.
    pub fn estimate(&self) -> Option<Estimate> {
        let least = (self.display.at_least().bits() as f64 - 1.0) * std::f64::consts::LN_2;
        self.display.latest().estimate.filter(|sampled| sampled.log >= least).map(|sampled| Estimate(Err(sampled)))
    }
}

impl Puzzle {
    /// An estimate of the number of solutions. It ends once it is within 1%, at the timeout, or without one after some
    /// ten seconds' effort. The options' seed picks the samples. Where nothing can be sampled, it makes the exact count.
    ///
    /// ```
    /// let puzzle = cmodel::Puzzle::parse("variables: {a: 1..6, b: 1..6}\nconstraints: a < b")?;
    /// assert_eq!(puzzle.estimate(&cmodel::Options::new())?.value(), "15");
    /// # Ok::<(), cmodel::Error>(())
    /// ```
    pub fn estimate(&self, options: &Options) -> Result<Estimate, Error> {
        let counted = self.work(options, |run| {
            let effort = if options.timeout.is_some() { UNLIMITED } else { run.strategy.knobs.for_estimate };
            solving::count_or_estimate(self.file(), run, Aim::Estimate { seed: run.seed.unwrap_or(0), effort })
        })?;
        Ok(Estimate(match counted {
            Counted::Exact(counts) => Ok(Count(counts.total())),
            Counted::About(sampled) => Err(sampled),
        }))
    }
}
