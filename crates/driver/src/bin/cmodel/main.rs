//! The `cmodel` command: all that touches files, the terminal and the clock.

mod args;
mod commands;
mod counts;
mod destination;
mod each;
mod errors;
mod files;
mod job;
mod listing;
mod memory;
mod minizinc;
mod output;
mod protocol;
mod reasons;
mod shared;
mod supervise;
mod usage;

use args::{Cli, Command, Common, Format, Kind, Subset};
use clap::{CommandFactory, Parser};
use destination::Destination;
use errors::BadInput;
use job::{Job, Task};
use output::{Exit, Output};
use std::io::IsTerminal;

fn main() {
    let exit = match Cli::try_parse().unwrap_or_else(|fault| refuse_usage(&fault)).command {
        Command::Solve { common, how_many, subset } => {
            let amount = how_many.amount();
            let near = how_many.near.map(|answer| job::Near { answer, change_cost: how_many.change_cost });
            work(
                common,
                subset,
                Task::Solve { amount, seed: how_many.seed, start: how_many.start, near, any: how_many.any },
            )
        }
        Command::Count { common, subset, estimate: true, seed, .. } => work(common, subset, Task::Estimate { seed }),
        Command::Count { common, subset, each, by, .. } if !each.is_empty() => match each::Table::new(each, by) {
            Ok(table) => work(common, subset, Task::CountEach(table)),
            Err(advice) => clap::Error::raw(clap::error::ErrorKind::ArgumentConflict, format!("{advice}\n")).exit(),
        },
        Command::Count { common, subset, by: Some(expression), .. } => work(common, subset, Task::CountBy(expression)),
        Command::Count { common, subset, .. } => work(common, subset, Task::Count),
        Command::Check { common, entries: Some(entries), .. } => {
            work(common, Subset::default(), Task::CheckEntries(entries))
        }
        Command::Check { common, answer, .. } => work(common, Subset::default(), Task::Check(answer)),
        Command::Explain { common, repair: true } => work(common, Subset::default(), Task::Repair),
        Command::Explain { common, .. } => work(common, Subset::default(), Task::Explain),
        // A hint's picture is shaded by the shares anyway.
        Command::Hint { common, shares: true, .. } if common.format != Format::Svg => {
            work(common, Subset::default(), Task::Shares)
        }
        Command::Hint { common, one, entries, up_to_symmetry, .. } => {
            work(common, Subset { up_to_symmetry, ..Subset::default() }, Task::Hint { one, entries })
        }
        Command::Steps { common, entries } => work(common, Subset::default(), Task::Steps(entries)),
        Command::Grade { common } => work(common, Subset::default(), Task::Grade),
        Command::Generate { common, seed, symmetric, up_to_symmetry, difficulty, number } => {
            let setting = job::Setting { seed: seed.unwrap_or_else(args::fresh_seed), symmetric, difficulty, number };
            work(common, Subset { up_to_symmetry, ..Subset::default() }, Task::Generate(setting))
        }
        Command::Draw { common } => work(common, Subset::default(), Task::Draw),
        Command::Encode { common, to } => work(common, Subset::default(), Task::Encode(to)),
        // The markers say what is known, so MiniZinc takes any other exit status for an error.
        Command::Minizinc { file: Some(file), flags, .. } => {
            match work(flags.common(file), Subset::default(), Task::FlatZinc(flags)) {
                Exit::Unknown => Exit::Done,
                exit => exit,
            }
        }
        Command::Minizinc { install, .. } => match minizinc::install(install.flatten()) {
            Ok(told) => print(told.as_bytes()),
            Err(fault) => {
                output::tell(&fault.message);
                Exit::BadInput
            }
        },
        Command::New { kind } => print(starter(kind).as_bytes()),
        Command::Lsp { .. } => match cmodel::support::serve_editor(usage::with_flags) {
            Ok(()) => Exit::Done,
            Err(fault) => {
                output::tell(&format!("error: {fault}\n"));
                Exit::No
            }
        },
        Command::Schema => print((cmodel::schema() + "\n").as_bytes()),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Cli::command(), "cmodel", &mut script);
            print(&script)
        }
        Command::Man => print(&manual().unwrap_or_default()),
    };
    exit.now()
}

/// Asking for help ends here too.
fn refuse_usage(fault: &clap::Error) -> ! {
    let words: Vec<String> = std::env::args_os().map(|word| word.to_string_lossy().to_lowercase()).collect();
    for (name, format) in [("json", Format::Json), ("yaml", Format::Yaml)] {
        let is_asked =
            words.contains(&format!("--format={name}")) || words.windows(2).any(|pair| pair == ["--format", name]);
        if is_asked && fault.use_stderr() {
            print(BadInput::of_usage(fault.to_string()).document(format).as_bytes());
        }
    }
    fault.exit()
}

fn print(bytes: &[u8]) -> Exit {
    let output = Output::new();
    output.finish(&String::from_utf8_lossy(bytes));
    output.flush();
    Exit::Done
}

fn work(mut common: Common, subset: Subset, task: Task) -> Exit {
    memory::prepare();
    let ceiling = memory::Ceiling::new(common.memory);
    let is_seeded = matches!(task, Task::Solve { seed: Some(_), .. } | Task::Generate(_));
    common.memory = memory::budget(common.memory, is_seeded);
    let mut job = Job::new(common, &subset, task);
    if let Err(fault) = direct_output(&mut job) {
        output::tell(&fault.message);
        return Exit::BadInput;
    }
    supervise::supervise(job, ceiling)
}

fn direct_output(job: &mut Job) -> Result<(), BadInput> {
    let common = &job.common;
    let Some(path) = common.output.as_ref().filter(|path| !files::is_stdin(path)) else {
        if common.format == Format::Xlsx && std::io::stdout().is_terminal() {
            return Err(BadInput::of_usage(
                "error: a terminal can't show a workbook; write `-o plan.xlsx`\n".to_owned(),
            ));
        }
        return Ok(());
    };
    let name = path.display().to_string();
    let implied = destination::format_of(path);
    // Other programs go by the name, and would refuse the file.
    if implied.is_some_and(|implied| (implied == Format::Xlsx) != (common.format == Format::Xlsx)) {
        return Err(BadInput::of_file(&name, "this name does not go with the format", "leave `--format` out"));
    }
    let is_printed_as_text = matches!(job.task, Task::Encode(_)) || path.extension().is_none();
    if implied.or(common.named_format).is_none() && !is_printed_as_text {
        let help = "end it in .xlsx, .csv, .json, .jsonl, .yaml, .txt, .svg or .html, or add `--format`";
        return Err(BadInput::of_file(&name, "this name does not say which format to write", help));
    }
    let inputs =
        [files::paths(common), job.task.files().iter().map(|file| files::file_of(file).to_owned()).collect()].concat();
    let destination =
        Destination::open(path, &inputs).map_err(|(problem, help)| BadInput::of_file(&name, &problem, help))?;
    job.output.redirect(destination);
    Ok(())
}

fn starter(kind: Kind) -> &'static str {
    match kind {
        Kind::Balloon => include_str!("starters/balloon.yaml"),
        Kind::River => include_str!("starters/river.yaml"),
        Kind::Model => include_str!("starters/model.yaml"),
        Kind::Plan => include_str!("starters/plan.yaml"),
    }
}

/// One page: the overview, then each command's synopsis and options.
fn manual() -> std::io::Result<Vec<u8>> {
    let mut cli = Cli::command().disable_help_subcommand(true);
    let mut page = Vec::new();
    cli.build();
    let overview = clap_mangen::Man::new(cli.clone());
    overview.render_title(&mut page)?;
    overview.render_name_section(&mut page)?;
    overview.render_synopsis_section(&mut page)?;
    overview.render_extra_section(&mut page)?;
    for command in cli.get_subcommands() {
        let man = clap_mangen::Man::new(command.clone());
        let mut part = Vec::new();
        man.render_description_section(&mut part)?;
        man.render_synopsis_section(&mut part)?;
        man.render_options_section(&mut part)?;
        page.extend(format!(".SH \"CMODEL {}\"\n", command.get_name().to_uppercase()).bytes());
        page.extend(String::from_utf8_lossy(&part).replace(".SH DESCRIPTION\n", "").replace(".SH ", ".SS ").bytes());
    }
    Ok(page)
}
