//! The command line.

use crate::each::Each;
use clap::builder::{PossibleValuesParser, TypedValueParser};
use clap::{Args, Parser, Subcommand, ValueEnum};
use cmodel::{Amount, Backend, Difficulty, ExportFormat, Options};
use std::path::PathBuf;
use std::time::Duration;

const EXAMPLES: &str = "\
Examples:
  cmodel new balloon > level.yaml            a file to start from
  cmodel solve level.yaml                    one solution
  cmodel count level.yaml                    how many there are
  cmodel hint level.yaml --one               a nudge
  cmodel explain level.yaml                  why there is none
  cmodel solve queens.yaml -D n=10 --all --format jsonl
  cmodel solve river.yaml --all --format svg > plans.svg

Exit status: 0 done, 1 the answer is no, 2 bad input, 3 unknown (out of time or memory), 4 a fault in cmodel.";

/// Solves, counts and explains puzzles that are written in YAML or MiniZinc.
#[derive(Parser)]
#[command(name = "cmodel", version, after_help = EXAMPLES)]
pub struct Cli {
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand)]
pub enum Command {
    /// Find one solution, or several
    #[command(
        after_help = "Examples:\n  cmodel solve level.yaml\n  cmodel solve level.yaml --all --format jsonl\n  cmodel solve level.yaml --random -n 5 --seed 1"
    )]
    Solve {
        #[command(flatten)]
        common: Common,
        #[command(flatten)]
        how_many: HowMany,
        #[command(flatten)]
        subset: Subset,
    },
    /// Count the solutions exactly
    #[command(
        after_help = "Examples:\n  cmodel count level.yaml --up-to-symmetry\n  cmodel count river.yaml --shortest\n  cmodel count kings.yaml --by \"count(king)\"\n  cmodel count queens.yaml --each n=1..10\n  parallel cmodel count big.yaml --shard {}/8 ::: 1 2 3 4 5 6 7 8"
    )]
    Count {
        #[command(flatten)]
        common: Common,
        #[command(flatten)]
        subset: Subset,
        /// A count for each value of an expression; for a plan, `steps` or `cost`
        #[arg(long, value_name = "EXPR", allow_hyphen_values = true)]
        by: Option<String>,
        /// A count for each value of a param; given twice, or with --by, for each pair of values
        #[arg(long, value_name = "NAME=FIRST..LAST", value_parser = Each::parse)]
        each: Vec<Each>,
        /// Give an estimate with a 95% interval, unless the exact count comes first
        #[arg(long, conflicts_with_all = ["by", "each"])]
        estimate: bool,
        /// The same seed gives the same samples
        #[arg(long, value_name = "N", default_value_t = 0, requires = "estimate")]
        seed: u64,
    },
    /// Check that a file is well formed, or that an answer solves it
    #[command(after_help = "Examples:\n  cmodel check level.yaml\n  cmodel check level.yaml my_board.txt")]
    Check {
        #[command(flatten)]
        common: Common,
        /// What `solve` printed as JSON, YAML or CSV, one solution out of it, a drawn board or a list of actions
        answer: Option<PathBuf>,
        /// What you have filled in so far: a solution as `solve` prints or draws it, with . or null where it is open
        #[arg(long, value_name = "FILE", conflicts_with = "answer")]
        entries: Option<PathBuf>,
    },
    /// Say why there is no solution
    #[command(after_help = "Example:\n  cmodel explain river.yaml -D m=4 -D c=4")]
    Explain {
        #[command(flatten)]
        common: Common,
        /// Find the fewest rules to give up, and a solution of the rest
        #[arg(long)]
        repair: bool,
    },
    /// Say whether the solution is unique, and what all solutions share
    #[command(
        after_help = "Examples:\n  cmodel hint level.yaml --one\n  cmodel hint level.yaml --format svg > shares.svg"
    )]
    Hint {
        #[command(flatten)]
        common: Common,
        /// Give away the value that is easiest to see next, with its reason; or a single step of a plan
        #[arg(long)]
        one: bool,
        /// For each shown cell, the share of the solutions with each value
        #[arg(long, conflicts_with = "one")]
        shares: bool,
        /// Speak of the first solution of each class that the symmetries make
        #[arg(long, conflicts_with_all = ["one", "shares", "entries"])]
        up_to_symmetry: bool,
        /// What you have filled in so far: a solution as `solve` prints or draws it, with . or null where it is open
        #[arg(long, value_name = "FILE", conflicts_with = "shares")]
        entries: Option<PathBuf>,
    },
    /// Give all the steps from the clues to the solution, each with its reason
    #[command(
        after_help = "Examples:\n  cmodel steps sudoku.yaml\n  cmodel steps sudoku.yaml --format html > walk.html"
    )]
    Steps {
        #[command(flatten)]
        common: Common,
        /// What you have filled in so far: a solution as `solve` prints or draws it, with . or null where it is open
        #[arg(long, value_name = "FILE")]
        entries: Option<PathBuf>,
    },
    /// Say how hard the puzzle is for a person
    #[command(after_help = "Example:\n  cmodel grade sudoku.yaml")]
    Grade {
        #[command(flatten)]
        common: Common,
    },
    /// Set a new puzzle: print the file with clues that leave one solution, none of them needless
    #[command(
        after_help = "Examples:\n  cmodel generate sudoku.yaml --seed 1 --symmetric > mine.yaml\n  cmodel generate sudoku.yaml --seed 1 --format svg > mine.svg"
    )]
    Generate {
        #[command(flatten)]
        common: Common,
        /// The same seed gives the same puzzle [default: a new one each time]
        #[arg(long, value_name = "S")]
        seed: Option<u64>,
        /// Keep the clues' pattern the same after a half turn
        #[arg(long)]
        symmetric: bool,
        /// Let the clues leave one class of solutions that the symmetries make
        #[arg(long)]
        up_to_symmetry: bool,
        /// Set a puzzle of this grade: easy, medium, hard or expert
        #[arg(long, value_name = "WORD", value_parser = difficulty)]
        difficulty: Option<Difficulty>,
        /// Set so many puzzles; with --format html, as a booklet to print
        #[arg(short = 'n', value_name = "N", value_parser = clap::value_parser!(u64).range(1..=1000))]
        number: Option<u64>,
    },
    /// Draw the unsolved puzzle as SVG, to print
    #[command(after_help = "Example:\n  cmodel draw sudoku.yaml > sudoku.svg")]
    Draw {
        #[command(flatten)]
        common: Common,
    },
    /// Write the encoding for another solver
    #[command(
        after_help = "Examples:\n  cmodel encode level.yaml --to dimacs > level.cnf\n  cmodel encode river.yaml --steps 11 --to smtlib"
    )]
    Encode {
        #[command(flatten)]
        common: Common,
        /// The format
        #[arg(long, value_parser = one_of(ExportFormat::ALL, ExportFormat::name), ignore_case = true)]
        to: ExportFormat,
    },
    /// Be a MiniZinc solver: install cmodel as one, or solve a FlatZinc file as MiniZinc asks
    #[command(after_help = "Examples:\n  cmodel minizinc --install\n  minizinc --solver cmodel model.mzn data.dzn")]
    Minizinc {
        /// Write the solver configuration and library [default: where MiniZinc looks for a user's solvers]
        #[arg(long, value_name = "DIR", conflicts_with = "file")]
        install: Option<Option<PathBuf>>,
        /// A FlatZinc file
        #[arg(required_unless_present = "install")]
        file: Option<PathBuf>,
        #[command(flatten)]
        flags: SolverFlags,
    },
    /// Print a commented file to start from
    New {
        #[arg(value_enum, ignore_case = true)]
        kind: Kind,
    },
    /// Be a language server for an editor, on standard input and output
    Lsp {
        /// Changes nothing; some editors always pass it
        #[arg(long)]
        stdio: bool,
    },
    /// Print the JSON Schema of model files, for an editor
    Schema,
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
    /// Print the manual page
    Man,
}

#[derive(Args, Default)]
pub struct Common {
    /// A model in YAML, MiniZinc (.mzn) or FlatZinc (.fzn), or - for YAML on standard input
    pub file: PathBuf,
    /// What does the solving
    #[arg(long, value_parser = one_of(Backend::ALL, Backend::name), ignore_case = true, default_value = "auto")]
    backend: Backend,
    /// Replace one of the file's params
    #[arg(short = 'D', value_name = "NAME=VALUE", value_parser = param)]
    pub params: Vec<(String, String)>,
    /// Fill the tables from a workbook, or params from YAML or JSON; or one param from a .csv, .tsv, .xlsx or text file
    #[arg(long, value_name = "[NAME=]FILE")]
    pub data: Vec<PathBuf>,
    /// How to print the result [default: text, or what the name after -o says]
    #[arg(long = "format", value_name = "FORMAT", value_enum, ignore_case = true)]
    pub named_format: Option<Format>,
    /// That format, or else the default.
    #[arg(skip)]
    pub format: Format,
    /// Write the result to this file, whole or not at all
    #[arg(short, long, value_name = "FILE")]
    pub output: Option<PathBuf>,
    /// Stop after this long, and print what has been found
    #[arg(long, value_name = "SECONDS", value_parser = seconds)]
    pub timeout: Option<Duration>,
    /// Have a second method prove each claim again and repeat each count, however long it takes
    #[arg(long)]
    verify: bool,
    /// Print the back end that ran, sizes and times on standard error
    #[arg(long)]
    pub stats: bool,
    /// Threads to use; the output does not depend on it [default: all cores]
    #[arg(short, long, value_name = "N", value_parser = clap::value_parser!(u16).range(1..=1024))]
    pub jobs: Option<u16>,
    /// The most memory that the command may use, such as 500M or 8G [default: 2G, less on a small machine]
    #[arg(long, value_name = "SIZE", value_parser = bytes)]
    pub memory: Option<usize>,
    /// Only the plans of the fewest steps
    #[arg(long, conflicts_with = "cheapest", help_heading = "Plans")]
    shortest: bool,
    /// Only the plans of the least cost
    #[arg(long, help_heading = "Plans")]
    cheapest: bool,
    /// Only the plans of exactly K steps
    #[arg(long, value_name = "K", conflicts_with = "max_steps", help_heading = "Plans")]
    steps: Option<u32>,
    /// Only the plans of at most K steps
    #[arg(long, value_name = "K", help_heading = "Plans")]
    max_steps: Option<u32>,
    /// Let plans visit a state more than once; needs --steps or --max-steps
    #[arg(long, help_heading = "Plans")]
    allow_repeats: bool,
}

/// The standard flags of a FlatZinc solver.
#[derive(Args, Clone)]
#[command(about = None, long_about = None)]
pub struct SolverFlags {
    /// Print every solution; with an objective, each better one
    #[arg(short)]
    pub all: bool,
    /// Print each better solution as it is found
    #[arg(short)]
    pub improving: bool,
    /// Stop after N solutions; 0 is no limit
    #[arg(short = 'n', value_name = "N")]
    pub most: Option<u64>,
    /// Search freely, which cmodel always does
    #[arg(short)]
    free: bool,
    /// Threads to use
    #[arg(short = 'p', value_name = "N", default_value = "1", value_parser = clap::value_parser!(u16).range(1..=1024))]
    threads: u16,
    /// The seed for random choices
    #[arg(short = 'r', value_name = "S", allow_negative_numbers = true)]
    pub seed: Option<i128>,
    /// Print statistics
    #[arg(short)]
    pub statistics: bool,
    /// Stop after so many milliseconds; 0 is no limit
    #[arg(short, value_name = "MS")]
    time: Option<u64>,
    /// What does the solving
    #[arg(long, value_parser = one_of(Backend::ALL, Backend::name), ignore_case = true, default_value = "auto")]
    backend: Backend,
}

impl SolverFlags {
    pub fn common(&self, file: PathBuf) -> Common {
        let timeout = self.time.filter(|&milliseconds| milliseconds > 0).map(Duration::from_millis);
        Common { file, backend: self.backend, timeout, jobs: Some(self.threads), ..Common::default() }
    }
}

#[derive(Args, Default)]
#[command(next_help_heading = None)]
pub struct HowMany {
    /// List every solution
    #[arg(long, conflicts_with = "random")]
    pub all: bool,
    /// List at most N solutions; with --random, make N draws
    #[arg(short, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    pub n: Option<u64>,
    /// Draw solutions independently, each as likely as any other
    #[arg(long)]
    pub random: bool,
    /// Vary which solution is found; with --random, make the draws repeatable
    #[arg(long, value_name = "S")]
    pub seed: Option<u64>,
    /// Plans: any one, with no claim that it is the shortest or cheapest
    #[arg(long, conflicts_with_all = ["all", "n", "random", "shortest", "cheapest", "shard"])]
    pub any: bool,
    /// Start from this solution, or part of one; the result is never worse
    #[arg(long, value_name = "ANSWER")]
    pub start: Option<PathBuf>,
    /// Change the fewest values of this earlier solution, and list the changes
    #[arg(long, value_name = "ANSWER")]
    pub near: Option<PathBuf>,
    /// With --near: add this to the first aim for each change, rather than put the changes first
    #[arg(long, value_name = "N", requires = "near", allow_hyphen_values = true)]
    pub change_cost: Option<String>,
}

#[derive(Args, Default)]
pub struct Subset {
    /// Take solutions as one where the file's `symmetry`, or that of a balloon board, maps them to each other
    #[arg(long)]
    pub up_to_symmetry: bool,
    /// Only the K-th of N disjoint parts of the solutions, the same on every machine
    #[arg(long, value_name = "K/N", value_parser = shard)]
    pub shard: Option<(u32, u32)>,
}

/// Takes the name of one of the library's choices.
fn one_of<T: Copy + Send + Sync>(all: &'static [T], name: fn(T) -> &'static str) -> impl TypedValueParser<Value = T> {
    let named = move |given: String| all.iter().copied().find(|&one| name(one).eq_ignore_ascii_case(&given));
    PossibleValuesParser::new(all.iter().copied().map(name)).try_map(move |given| named(given).ok_or("unknown name"))
}

#[derive(Clone, Copy, Default, PartialEq, ValueEnum)]
pub enum Format {
    #[default]
    Text,
    Json,
    Jsonl,
    Yaml,
    Csv,
    Svg,
    Html,
    Xlsx,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum Kind {
    Balloon,
    River,
    Model,
    Plan,
}

impl Common {
    /// All but the timeout, which is for the whole command rather than for one call.
    pub fn options(&self, default_memory: impl FnOnce() -> usize) -> Options {
        let cores = || std::thread::available_parallelism().map_or(1, usize::from);
        let mut options = Options::new()
            .backend(self.backend)
            .jobs(self.jobs.map_or_else(cores, usize::from))
            .memory(self.memory.unwrap_or_else(default_memory));
        if self.verify {
            options = options.verify();
        }
        if self.shortest {
            options = options.shortest();
        }
        if self.cheapest {
            options = options.cheapest();
        }
        if self.allow_repeats {
            options = options.allow_repeats();
        }
        match (self.steps, self.max_steps) {
            (Some(steps), _) => options.steps(steps as usize),
            (_, Some(steps)) => options.max_steps(steps as usize),
            _ => options,
        }
    }
}

impl Subset {
    pub fn narrow(&self, options: Options) -> Options {
        let options = if self.up_to_symmetry { options.up_to_symmetry() } else { options };
        match self.shard {
            Some((part, parts)) => options.shard(part, parts),
            None => options,
        }
    }
}

impl HowMany {
    pub fn amount(&self) -> Amount {
        match self.n {
            draws if self.random => {
                Amount::Random { draws: draws.unwrap_or(1), seed: self.seed.unwrap_or_else(fresh_seed) }
            }
            Some(most) => Amount::AtMost(most),
            None if self.all => Amount::All,
            None => Amount::One,
        }
    }
}

fn difficulty(word: &str) -> Result<Difficulty, String> {
    let named = Difficulty::ALL.into_iter().find(|difficulty| difficulty.name().eq_ignore_ascii_case(word));
    named.ok_or_else(|| "write easy, medium, hard or expert".to_owned())
}

pub fn fresh_seed() -> u64 {
    std::hash::BuildHasher::hash_one(&std::hash::RandomState::new(), 0)
}

fn param(text: &str) -> Result<(String, String), &'static str> {
    text.split_once('=')
        .map(|(name, value)| (name.trim().to_owned(), value.to_owned()))
        .ok_or("write NAME=VALUE, such as n=8")
}

fn seconds(text: &str) -> Result<Duration, &'static str> {
    let seconds = text.parse().ok().and_then(|seconds| Duration::try_from_secs_f64(seconds).ok());
    seconds.ok_or("write a number of seconds, such as 30 or 0.5")
}

/// A bare number counts megabytes.
fn bytes(text: &str) -> Result<usize, &'static str> {
    let (number, unit) = text.split_at(text.find(|c: char| c.is_alphabetic()).unwrap_or(text.len()));
    let power = match unit.to_uppercase().as_str() {
        "K" | "KB" | "KIB" => Some(10),
        "" | "M" | "MB" | "MIB" => Some(20),
        "G" | "GB" | "GIB" => Some(30),
        "T" | "TB" | "TIB" => Some(40),
        _ => None,
    };
    let size = number.trim().parse::<f64>().ok().zip(power).map(|(number, power)| (number * 2f64.powi(power)) as usize);
    size.filter(|&size| size > 0).ok_or("write a size, such as 500M or 8G")
}

fn shard(text: &str) -> Result<(u32, u32), &'static str> {
    match text.split_once('/').map(|(part, of)| (part.parse::<u32>(), of.parse::<u32>())) {
        Some((Ok(part), Ok(of))) if 1 <= part && part <= of && of <= 1_000_000 => Ok((part, of)),
        _ => Err("write K/N with K from 1 to N, such as 3/8, and N at most 1,000,000"),
    }
}
