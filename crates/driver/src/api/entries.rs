//! What a player has filled in so far.

use super::report::{confirmed_line, display_as_text};
use super::{Error, Options, Puzzle, Report, Source};
use crate::backend::Backend;
use crate::steps::{guided, model_of};
use cmodel_model::source::Sources;
use cmodel_render::answer;
use cmodel_render::documents::{self, EntriesVerdict};
use cmodel_render::draw::figure::Figure;
use cmodel_render::draw::text::Style;
use cmodel_render::kinds::kind;
use cmodel_render::report::{solution, steps};
use cmodel_results::{Guidance, Question, Status};
use std::sync::Arc;

/// A player's entries, as opposed to the clues. Pass them to [`Options::entries`].
#[derive(Clone, Debug, Default)]
pub struct Entries(pub(super) Arc<[Option<i64>]>);

/// Why a player gets no steps: there is no solution, or none with their entries.
#[derive(Clone)]
pub(super) struct Impasse {
    puzzle: Puzzle,
    entries: Entries,
    /// Empty if the puzzle has no solution at all.
    wrong: Vec<usize>,
}

impl Impasse {
    pub fn unless_given<T>(puzzle: &Puzzle, options: &Options, guidance: Guidance<T>) -> Result<T, Impasse> {
        let wrong = match guidance {
            Guidance::Given(given) => return Ok(given),
            Guidance::NoSolution => Vec::new(),
            Guidance::WrongEntries(wrong) => wrong,
        };
        Err(Impasse { puzzle: puzzle.clone(), entries: options.entries.clone(), wrong })
    }

    pub fn wrong(&self) -> Vec<String> {
        let file = self.puzzle.file();
        model_of(file).map(|model| steps::names(file, model, &self.wrong)).unwrap_or_default()
    }

    pub fn text(&self, colour: bool) -> String {
        let file = self.puzzle.file();
        match model_of(file) {
            Ok(model) if !self.wrong.is_empty() => {
                steps::wrong_entries_text(file, model, Style { colour }, &self.entries.0, &self.wrong)
            }
            _ => solution::none(file, &Question::default()),
        }
    }

    pub fn document(&self) -> documents::Impasse {
        documents::Impasse { wrong: self.wrong(), status: self.wrong.is_empty().then_some(Status::Unsatisfiable) }
    }

    pub fn svg(&self) -> String {
        let file = self.puzzle.file();
        let marked = steps::marked_entries(&self.entries.0, &self.wrong);
        let picture = (!self.wrong.is_empty()).then(|| kind(file).values_figure(file, &marked, None));
        let caption = Figure::paragraph(self.text(false).lines().next().unwrap_or_default(), 400.0);
        Figure::stacked(&Vec::from_iter(picture.into_iter().chain([caption]))).document(file)
    }
}

/// What `cmodel check --entries` says.
pub struct Standing {
    impasse: Option<Impasse>,
    confirmed_by: Option<Backend>,
}

impl Standing {
    /// Whether the entries are part of some solution.
    pub fn is_valid(&self) -> bool {
        self.impasse.is_none()
    }

    /// The fewest entries to take back, such as `digit[1,3]`. There are none if the puzzle itself has no solution.
    pub fn wrong(&self) -> Vec<String> {
        self.impasse.as_ref().map(Impasse::wrong).unwrap_or_default()
    }
}

impl Report for Standing {
    fn to_text(&self, colour: bool) -> String {
        self.impasse
            .as_ref()
            .map_or("Your entries are all part of a solution.\n".to_owned(), |impasse| impasse.text(colour))
    }

    fn to_json(&self) -> String {
        let impasse = self.impasse.as_ref().map(Impasse::document).unwrap_or_default();
        confirmed_line(EntriesVerdict { valid: self.is_valid(), impasse }, self.confirmed_by)
    }
}

display_as_text!(Standing);

impl Puzzle {
    /// Reads a player's entries: a solution in any form that [`Puzzle::check`] reads, or as it is drawn, with `null`,
    /// `.` or `?` where it is open.
    pub fn entries(&self, entries: &Source) -> Result<Entries, Error> {
        let file = self.file();
        let model = model_of(file).map_err(|stop| self.error(&stop))?;
        let mut sources = Sources::default();
        let read = answer::entries(file, model, &mut sources, &entries.name, &entries.bytes);
        read.map(|values| Entries(values.into())).map_err(|fault| Error::located(&[*fault], &sources, self.wording()))
    }

    /// Says whether the options' entries are part of a solution, and if not, which to take back.
    ///
    /// ```
    /// use cmodel::{Options, Puzzle, Source};
    ///
    /// let puzzle = Puzzle::parse("variables: {x: 1..3, y: 1..3, z: 1..3}\nconstraints: x < y < z")?;
    /// let entries = puzzle.entries(&Source::new("mine", "{x: 1, y: 3}"))?;
    /// assert_eq!(puzzle.check_entries(&Options::new().entries(&entries))?.wrong(), ["y"]);
    /// # Ok::<(), cmodel::Error>(())
    /// ```
    pub fn check_entries(&self, options: &Options) -> Result<Standing, Error> {
        let entries = self.entries_in(options)?;
        let (guidance, confirmed_by) =
            self.reviewed_work(options, |run| guided(self.file(), entries, run, |_| Ok(Some(()))))?;
        Ok(Standing { impasse: Impasse::unless_given(self, options, guidance).err(), confirmed_by })
    }

    /// Empty if the options have none.
    pub(super) fn entries_in<'a>(&self, options: &'a Options) -> Result<&'a [Option<i64>], Error> {
        let entries = &options.entries.0;
        let fits =
            entries.is_empty() || model_of(self.file()).is_ok_and(|model| model.shown_values.len() == entries.len());
        if fits {
            Ok(entries)
        } else {
            Err(Error::invalid("error: these entries were read for another puzzle".to_owned()))
        }
    }
}
