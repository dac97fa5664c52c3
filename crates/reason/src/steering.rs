//! Moves a solution towards some literals, as far as a little effort takes it.

use cmodel_encode::flat::Lit;
use cmodel_work::Result;

pub type Ask<'a> = &'a mut dyn FnMut(&[Lit]) -> Result<Option<Vec<i64>>>;

/// The literals are tried in their order, in batches that grow while they can be met. `ask` gives a solution under
/// some assumptions, or `None` if it does not find one, and is called no more than so often.
pub fn steer(
    mut values: Vec<i64>,
    mut wanted: &[Lit],
    mut batch: usize,
    questions: usize,
    ask: Ask,
) -> Result<Vec<i64>> {
    let mut kept = Vec::new();
    for _ in 0..questions {
        let met = wanted.iter().take_while(|lit| lit.holds(&values)).count();
        kept.extend_from_slice(&wanted[..met]);
        wanted = &wanted[met..];
        if wanted.is_empty() {
            break;
        }
        batch = batch.min(wanted.len());
        match ask(&[&kept, &wanted[..batch]].concat())? {
            Some(nearer) => {
                values = nearer;
                batch *= 4;
            }
            None if batch == 1 => wanted = &wanted[1..],
            None => batch /= 2,
        }
    }
    Ok(values)
}
