//! One plan as a strip of scenes, and all plans as a tree.

use super::{ACCENT, FAINT, Figure, INK, PALETTE, text_width};
use crate::plans::tree::{Node, Tree};
use crate::render::plan::{assignments, banks, is_boat_left, step_in_words};
use cmodel_model::check::Trace;
use cmodel_model::river::River;
use cmodel_model::typed::{Plan, Shorthand};
use cmodel_model::{Puzzle, put};

const TOKEN: f64 = 20.0;
/// A larger group is drawn as one token and a number.
const MOST_TOKENS: i64 = 6;

/// For each group, the first letter of its name that no earlier group has taken.
fn initials(river: &River) -> Vec<String> {
    let mut taken: Vec<String> = Vec::new();
    for (name, _) in &river.groups {
        let letters = name.chars().map(|letter| letter.to_uppercase().to_string());
        taken.push(
            letters.into_iter().find(|letter| !taken.contains(letter)).unwrap_or_else(|| (taken.len() + 1).to_string()),
        );
    }
    taken
}

/// Where each group's tokens start on a bank, and the bank's size. Individuals share a row.
fn standing(river: &River) -> (Vec<[f64; 2]>, [f64; 2]) {
    let (mut places, mut at, mut width) = (Vec::new(), [0.0, 0.0], 0.0f64);
    for &(_, heads) in &river.groups {
        let needed = if heads > MOST_TOKENS {
            TOKEN + text_width(&format!("×{heads}"), 13.0) + 6.0
        } else {
            TOKEN * heads as f64
        };
        if at[0] > 0.0 && (heads > 1 || at[0] + needed > 4.0 * TOKEN) {
            at = [0.0, at[1] + TOKEN];
        }
        places.push(at);
        at[0] += needed;
        width = width.max(at[0]);
    }
    (places, [width + 12.0, at[1] + TOKEN + 12.0])
}

fn token(figure: &mut Figure, at: [f64; 2], group: usize, initial: &str) {
    figure.disc(at, 9.0, PALETTE[(group * 5 + 5) % 6]);
    figure.label(at, 11.0, "#fff", initial);
}

fn river_scene(river: &River, state: &[i64]) -> Figure {
    const WATER: f64 = 64.0;
    let ((places, [bank, height]), initials) = (standing(river), initials(river));
    let mut figure = Figure::new(2.0 * bank + WATER, height);
    figure.rectangle([0.0, 0.0, figure.width, height], r##"fill="#e3f3d9""##);
    figure.rectangle([bank, 0.0, WATER, height], r##"fill="#bfe0f7""##);
    let boat = if is_boat_left(state) { bank + 1.0 } else { bank + WATER - 31.0 };
    put!(
        figure.body,
        r##"<path d="M{boat:.1} {:.1}h30l-6 9h-18zm14 -1v-12l10 12z" fill="#7c4a21"/>"##,
        height / 2.0 + 1.0
    );
    for (left, heads) in [0.0, bank + WATER].into_iter().zip(banks(river, state)) {
        for (group, (&heads, [x, y])) in heads.iter().zip(&places).enumerate() {
            let (x, y, is_crowd) = (left + x + 16.0, y + 16.0, river.groups[group].1 > MOST_TOKENS);
            (0..if is_crowd { heads.min(1) } else { heads })
                .for_each(|at| token(&mut figure, [x + TOKEN * at as f64, y], group, &initials[group]));
            if is_crowd && heads > 0 {
                let number = format!("×{heads}");
                figure.label([x + 12.0 + text_width(&number, 13.0) / 2.0, y], 13.0, INK, &number);
            }
        }
    }
    figure
}

fn scene(puzzle: &Puzzle, plan: &Plan, state: &[i64]) -> Figure {
    if let Shorthand::River(river) = &puzzle.shorthand {
        return river_scene(river, state);
    }
    let lines = assignments(puzzle, &plan.state.items, state);
    let mut figure = Figure::new(
        lines.iter().map(|line| text_width(line, 13.0)).fold(40.0, f64::max) + 16.0,
        17.0 * lines.len() as f64 + 12.0,
    );
    figure.rectangle([0.0, 0.0, figure.width, figure.height], r##"fill="#f0f4f8""##);
    lines
        .iter()
        .zip(0..)
        .for_each(|(line, at)| figure.label([figure.width / 2.0, 14.5 + 17.0 * f64::from(at)], 13.0, INK, line));
    figure
}

/// Who the tokens are.
fn legend(puzzle: &Puzzle) -> Figure {
    let (mut legend, Shorthand::River(river)) = (Figure::default(), &puzzle.shorthand) else {
        return Figure::default();
    };
    for (group, ((name, _), initial)) in river.groups.iter().zip(initials(river)).enumerate() {
        let left = if group == 0 { 0.0 } else { legend.width + 14.0 };
        token(&mut legend, [left + 9.0, 9.0], group, &initial);
        legend.place(&Figure::caption(name), [left + 23.0, 0.0]);
    }
    legend
}

pub fn strip(puzzle: &Puzzle, plan: &Plan, trace: &Trace) -> Figure {
    let frame = |(number, state): (usize, &Vec<i64>)| {
        let step = number
            .checked_sub(1)
            .map(|at| format!("{number}. {}", step_in_words(puzzle, plan, &trace.states[at], &trace.steps[at])));
        Figure::tiled(&[Figure::caption(step.as_deref().unwrap_or("start")), scene(puzzle, plan, state)], 1, 4.0)
    };
    Figure::stacked(&[
        legend(puzzle),
        Figure::tiled(&trace.states.iter().enumerate().map(frame).collect::<Vec<_>>(), 3, 18.0),
    ])
}

fn role(node: &Node) -> String {
    let roles = [
        (node.row == 0, "start"),
        (node.is_goal, "goal"),
        (node.meets, "plans meet"),
        (node.parts, "plans part"),
        (node.is_dead_end, "dead end"),
    ];
    roles.iter().filter(|role| role.0).map(|role| role.1).collect::<Vec<_>>().join(", ")
}

pub fn tree(puzzle: &Puzzle, plan: &Plan, tree: &Tree) -> Figure {
    let scenes: Vec<Figure> = tree.nodes.iter().map(|node| scene(puzzle, plan, &node.state)).collect();
    let (width, height) =
        scenes.iter().fold((130.0f64, 0.0f64), |size, scene| (size.0.max(scene.width), size.1.max(scene.height)));
    let (height, leftmost) = (height + 16.0, tree.nodes.iter().map(|node| node.offset).fold(0.0, f64::min));
    let corner =
        |at: usize| [(tree.nodes[at].offset - leftmost) * (width + 24.0), tree.nodes[at].row as f64 * (height + 30.0)];
    let mut figure = Figure::default();
    for &(from, to, is_taken) in &tree.links {
        let [[x1, y1], [x2, y2]] = [from, to].map(corner).map(|[x, y]| [x + width / 2.0, y]);
        // A step that goes down the page runs between the rows; one that does not arcs over them.
        let path = if y2 > y1 {
            format!("M{x1:.1} {:.1}L{x2:.1} {y2:.1}", y1 + height)
        } else {
            format!("M{x1:.1} {y1:.1}Q{:.1} {:.1} {x2:.1} {y2:.1}", (x1 + x2) / 2.0 + 20.0, y2 - 34.0)
        };
        let stroke = if is_taken {
            format!(r#"stroke="{ACCENT}" stroke-width="2.5""#)
        } else {
            format!(r#"stroke="{FAINT}" stroke-dasharray="4 3""#)
        };
        put!(figure.body, r#"<path d="{path}" fill="none" {stroke}/>"#);
    }
    for (at, (node, scene)) in tree.nodes.iter().zip(&scenes).enumerate() {
        let [x, y] = corner(at);
        let stroke = if node.is_on_plan {
            format!(r#"stroke="{ACCENT}" stroke-width="2""#)
        } else {
            format!(r#"stroke="{FAINT}" stroke-dasharray="4 3""#)
        };
        figure.rectangle([x - 1.0, y - 1.0, width + 2.0, height + 2.0], &format!(r##"fill="#fff" {stroke}"##));
        figure.place(scene, [x + (width - scene.width) / 2.0, y]);
        figure.label(
            [x + width / 2.0, y + height - 8.0],
            11.0,
            INK,
            &[node.row.to_string(), role(node)].join(if role(node).is_empty() { "" } else { ": " }),
        );
        (figure.width, figure.height) = (figure.width.max(x + width), figure.height.max(y + height));
    }
    let key = "Each state has its fewest steps from the start. Plans follow the solid lines.";
    Figure::stacked(&[legend(puzzle), Figure::caption(key), figure])
}
