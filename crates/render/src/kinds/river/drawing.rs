//! A river as a picture.

use crate::draw::figure::{Figure, INK, PALETTE, text_width};
use cmodel_model::put;
use cmodel_model::river::River;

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
    let mut places = Vec::new();
    let mut at = [0.0, 0.0];
    let mut width = 0.0f64;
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

pub fn scene(river: &River, state: &[i64]) -> Figure {
    const WATER: f64 = 64.0;
    let (places, [bank, height]) = standing(river);
    let initials = initials(river);
    let mut figure = Figure::new(2.0 * bank + WATER, height);
    figure.rectangle([0.0, 0.0, figure.width, height], r##"fill="#e3f3d9""##);
    figure.rectangle([bank, 0.0, WATER, height], r##"fill="#bfe0f7""##);
    let boat = if river.is_boat_left(state) { bank + 1.0 } else { bank + WATER - 31.0 };
    put!(
        figure.body,
        r##"<path d="M{boat:.1} {:.1}h30l-6 9h-18zm14 -1v-12l10 12z" fill="#7c4a21"/>"##,
        height / 2.0 + 1.0
    );
    for (left, heads) in [0.0, bank + WATER].into_iter().zip(river.banks(state)) {
        for (group, (&heads, [x, y])) in heads.iter().zip(&places).enumerate() {
            let x = left + x + 16.0;
            let y = y + 16.0;
            let is_crowd = river.groups[group].1 > MOST_TOKENS;
            for at in 0..if is_crowd { heads.min(1) } else { heads } {
                token(&mut figure, [x + TOKEN * at as f64, y], group, &initials[group]);
            }
            if is_crowd && heads > 0 {
                let number = format!("×{heads}");
                figure.label([x + 12.0 + text_width(&number, 13.0) / 2.0, y], 13.0, INK, &number);
            }
        }
    }
    figure
}

/// Who the tokens are.
pub fn legend(river: &River) -> Figure {
    let mut legend = Figure::default();
    for (group, ((name, _), initial)) in river.groups.iter().zip(initials(river)).enumerate() {
        let left = if group == 0 { 0.0 } else { legend.width + 14.0 };
        token(&mut legend, [left + 9.0, 9.0], group, &initial);
        legend.place(&Figure::caption(name), [left + 23.0, 0.0]);
    }
    legend
}
