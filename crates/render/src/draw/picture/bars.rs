//! A Gantt chart.

use super::{Scene, tint};
use crate::draw::figure::{FAINT, Figure, INK, text_width};
use cmodel_model::picture::Bar;
use cmodel_model::quantity::Quantity;
use cmodel_model::typed::Type;
use std::collections::BTreeMap;

const WIDTH: f64 = 640.0;
const PITCH: f64 = 30.0;

/// The least round step that marks the span with no more ticks than have room for their labels.
fn tick_step(span: i128, ty: Type) -> i128 {
    let (unit, most): (i128, i128) = match ty.moment() {
        Some(Quantity::Time) => (if span < 60 { 1 } else { 30 }, 12),
        Some(Quantity::DateTime) => (if span < 4320 { 120 } else { 1440 }, 5),
        Some(_) => (1, 8),
        None => (1, 12),
    };
    let steps = (0..20).flat_map(|power| [1, 2, 5].map(|digit| unit * digit * 10i128.pow(power)));
    steps.into_iter().find(|step| span / step < most).unwrap_or(span)
}

/// A bar that is not wholly known is left out.
pub fn figure(scene: &Scene, bars: &[Bar]) -> Figure {
    let during = |bar: &Bar| {
        let start = i128::from(scene.shown(bar.start).value()?);
        Some(start..start + i128::from(scene.shown(bar.length).value()?.max(0)))
    };
    let mut rows: BTreeMap<i64, (String, Vec<&Bar>)> = BTreeMap::new();
    for bar in bars {
        if let (Some(row), Some(name)) = (scene.shown(bar.row).value(), scene.word(bar.row)) {
            rows.entry(row).or_insert((name, Vec::new())).1.push(bar);
        }
    }
    let ty = bars.first().map_or(Type::Int, |bar| bar.start.ty.of_arithmetic());
    let first = bars.iter().filter_map(during).map(|time| time.start).min().unwrap_or(0);
    let first = if ty.moment().is_some() { first } else { first.min(0) };
    let last = bars.iter().filter_map(during).map(|time| time.end).max().unwrap_or(0).max(first + 1);
    let left = rows.values().map(|(name, _)| text_width(name, 13.0) + 12.0).fold(0.0, f64::max);
    let x = |time: i128| left + WIDTH * (time - first) as f64 / (last - first) as f64;
    let height = PITCH * rows.len() as f64;
    let step = tick_step(last - first, ty);
    let mut figure = Figure::new(left + WIDTH + 12.0, height + 22.0);
    for time in (first / step..=last / step).map(|tick| tick * step).filter(|&time| time >= first) {
        figure.line([x(time), 0.0], [x(time), height + 4.0], &format!(r#"stroke="{FAINT}" stroke-width="0.6""#));
        figure.label(
            [x(time), height + 13.0],
            11.0,
            INK,
            &i64::try_from(time)
                .ok()
                .filter(|_| matches!(ty, Type::Quantity(_)))
                .map_or(time.to_string(), |code| ty.show(code, &[])),
        );
    }
    for (number, (name, bars)) in (0..).zip(rows.values()) {
        let middle = PITCH * (f64::from(number) + 0.5);
        figure.label([left / 2.0 - 3.0, middle], 13.0, INK, name);
        for (bar, time) in bars.iter().filter_map(|bar| Some((bar, during(bar)?))) {
            let fill = tint(bar.label.and_then(|label| scene.shown(label).value()).unwrap_or(1));
            let width = x(time.end) - x(time.start);
            figure.rectangle([x(time.start), middle - 11.0, width, 22.0], &format!(r#"fill="{fill}" stroke="{INK}""#));
            if let Some(word) =
                bar.label.and_then(|label| scene.word(label)).filter(|word| text_width(word, 12.0) < width)
            {
                figure.label([x(time.start) + width / 2.0, middle], 12.0, INK, &word);
            }
        }
    }
    figure
}
