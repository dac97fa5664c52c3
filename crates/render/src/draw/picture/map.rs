//! Routes on a map.

use super::Scene;
use crate::draw::figure::{Figure, INK, text_width};
use cmodel_model::picture::{Map, Places};

const SIDE: f64 = 560.0;
/// With more stops than this, their names would hide the routes.
const MOST_NAMED: usize = 40;
const COLOURS: [&str; 8] = ["#1f6fb5", "#d1572a", "#2a8f4e", "#9b4bb5", "#b08900", "#0f8f95", "#c23b72", "#6b6f76"];

/// Points whose distances are near those of a matrix, by classical multidimensional scaling: the two leading
/// eigenvectors of the centred squares, found by power iteration.
fn placed_by(distances: &[f64], count: usize) -> Vec<[f64; 2]> {
    let square = |a: usize, b: usize| distances[a * count + b] * distances[b * count + a];
    let centred = |vector: &mut Vec<f64>| {
        let mean = vector.iter().sum::<f64>() / count as f64;
        vector.iter_mut().for_each(|part| *part -= mean);
    };
    let mut points = vec![[0.0; 2]; count];
    let mut first_axis = vec![0.0; count];
    for axis in 0..2 {
        let mut vector: Vec<f64> =
            (0..count).map(|at| ((at * (7 + 4 * axis) + 3) % 17) as f64 + at as f64 / count as f64).collect();
        let mut length = 0.0;
        for _ in 0..40 {
            centred(&mut vector);
            vector = (0..count).map(|a| (0..count).map(|b| -0.5 * square(a, b) * vector[b]).sum()).collect();
            centred(&mut vector);
            let overlap: f64 = vector.iter().zip(&first_axis).map(|(a, b)| a * b).sum();
            vector.iter_mut().zip(&first_axis).for_each(|(part, first)| *part -= overlap * first);
            length = vector.iter().map(|part| part * part).sum::<f64>().sqrt();
            vector.iter_mut().for_each(|part| *part /= length.max(f64::MIN_POSITIVE));
        }
        points.iter_mut().zip(&vector).for_each(|(point, part)| point[axis] = part * length.sqrt());
        first_axis = vector;
    }
    points
}

pub fn figure(scene: &Scene, map: &Map) -> Figure {
    let count = map.next.len();
    let points = match &map.places {
        Places::Points(points) => points.clone(),
        Places::Distances(distances) => placed_by(distances, count),
    };
    let least = [0, 1].map(|axis| points.iter().map(|point| point[axis]).fold(f64::INFINITY, f64::min));
    let extent = [0, 1].map(|axis| points.iter().map(|point| point[axis] - least[axis]).fold(0.0, f64::max));
    let scale = SIDE / extent[0].max(extent[1]).max(f64::MIN_POSITIVE.sqrt());
    let names: Vec<String> =
        (0..count).take_while(|_| count <= MOST_NAMED).map(|at| map.axis.label(at, scene.enums)).collect();
    let margin = names.iter().map(|name| text_width(name, 13.0) / 2.0).fold(24.0, f64::max);
    // North is up.
    let at = |stop: usize| {
        [margin + scale * (points[stop][0] - least[0]), 28.0 + scale * (extent[1] - points[stop][1] + least[1])]
    };
    let mut figure = Figure::new(2.0 * margin + scale * extent[0], 44.0 + scale * extent[1]);
    let following = |stop: usize| {
        usize::try_from(scene.shown(map.next[stop]).value()?.checked_sub(1)?).ok().filter(|&after| after < count)
    };
    let mut is_followed = vec![false; count];
    (0..count).filter_map(following).for_each(|after| is_followed[after] = true);
    let firsts = (0..count).filter(|&stop| !is_followed[stop]);
    let mut is_drawn: Vec<bool> = (0..count).map(|stop| following(stop) == Some(stop)).collect();
    let mut colours = COLOURS.iter().cycle();
    for first in firsts.chain(0..count) {
        let Some(colour) = (!is_drawn[first]).then(|| colours.next()).flatten() else { continue };
        let stroke = format!(r#"stroke="{colour}" stroke-width="2""#);
        if let Some(depot) = map.depot.filter(|_| !is_followed[first]) {
            figure.line(at(depot), at(first), &format!(r#"{stroke} stroke-dasharray="5 3""#));
        }
        let mut stop = first;
        while let Some(after) = following(stop).filter(|_| !std::mem::replace(&mut is_drawn[stop], true)) {
            figure.line(at(stop), at(after), &stroke);
            stop = after;
        }
    }
    for stop in 0..count {
        let [x, y] = at(stop);
        if map.depot == Some(stop) {
            figure.rectangle([x - 6.0, y - 6.0, 12.0, 12.0], &format!(r#"fill="{INK}""#));
        } else {
            figure.disc([x, y], 3.5, INK);
        }
        if let Some(name) = names.get(stop) {
            figure.label([x, y - 14.0], 13.0, INK, name);
        }
    }
    figure
}
