//! Pictures: a solution, one plan as a strip of scenes, and all plans as a tree.

use crate::draw::figure::{ACCENT, FAINT, Figure, INK};
use crate::draw::values::Shown;
use crate::kinds::kind;
use cmodel_model::check::Trace;
use cmodel_model::typed::{Body, Plan};
use cmodel_model::{Puzzle, put};
use cmodel_results::Found;
use cmodel_results::tree::{Node, Tree};

pub fn solution(puzzle: &Puzzle, found: Found) -> Figure {
    match (found, &puzzle.body) {
        (Found::Plan(trace), Body::Plan(plan)) => strip(puzzle, plan, trace),
        (Found::Values { shown: values, .. }, _) => {
            kind(puzzle).values_figure(puzzle, &|at| Shown::Value(values[at]), None)
        }
        (Found::Plan(_), Body::Model(_)) => Figure::default(),
    }
}

pub fn scenes(puzzle: &Puzzle, plan: &Plan, trace: &Trace) -> Vec<crate::documents::StepScene> {
    let scene = |(number, state): (usize, &Vec<i64>)| crate::documents::StepScene {
        words: number.checked_sub(1).map(|at| super::plan::saying(puzzle, plan, trace, at)),
        svg: kind(puzzle).scene(puzzle, plan, state).document(puzzle),
    };
    trace.states.iter().enumerate().map(scene).collect()
}

fn strip(puzzle: &Puzzle, plan: &Plan, trace: &Trace) -> Figure {
    let frame = |(number, state): (usize, &Vec<i64>)| {
        let step =
            number.checked_sub(1).map(|at| format!("{number}. {}", super::plan::saying(puzzle, plan, trace, at)));
        Figure::tiled(
            &[Figure::caption(step.as_deref().unwrap_or("start")), kind(puzzle).scene(puzzle, plan, state)],
            1,
            4.0,
        )
    };
    Figure::stacked(&[
        kind(puzzle).legend(),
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
    let scenes: Vec<Figure> = tree.nodes.iter().map(|node| kind(puzzle).scene(puzzle, plan, &node.state)).collect();
    let (width, height) =
        scenes.iter().fold((130.0f64, 0.0f64), |size, scene| (size.0.max(scene.width), size.1.max(scene.height)));
    let height = height + 16.0;
    let leftmost = tree.nodes.iter().map(|node| node.offset).fold(0.0, f64::min);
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
        figure.width = figure.width.max(x + width);
        figure.height = figure.height.max(y + height);
    }
    let key = "Each state has its fewest steps from the start. Plans follow the solid lines.";
    Figure::stacked(&[kind(puzzle).legend(), Figure::caption(key), figure])
}
