//! Many instances of one rule in a few lines: `d = 1, s = early` and its like become `d in 1..28, s in [early, late]`.

use rustc_hash::FxHashMap;

/// Stands for every combination of one value for each loop variable.
type Product<'a> = Vec<Vec<&'a str>>;

/// `None` unless all instances give plain values to the same loop variables.
pub fn folded(instances: &[&str]) -> Option<Vec<String>> {
    let (names, _): (Vec<&str>, Product) = bindings(instances.first()?)?;
    let mut products = Vec::new();
    for instance in instances {
        let (own_names, values) = bindings(instance)?;
        if own_names != names {
            return None;
        }
        products.push(values);
    }
    while let Some(fewer) = (0..names.len())
        .map(|axis| merged(&products, axis))
        .min_by_key(Vec::len)
        .filter(|fewer| fewer.len() < products.len())
    {
        products = fewer;
    }
    let line = |product: &Product| {
        names.iter().zip(product).map(|(name, values)| membership(name, values)).collect::<Vec<_>>().join(", ")
    };
    Some(products.iter().map(line).collect())
}

fn bindings(instance: &str) -> Option<(Vec<&str>, Product<'_>)> {
    instance.split(", ").map(|binding| binding.split_once(" = ").map(|(name, value)| (name, vec![value]))).collect()
}

/// Joins the products that differ on this axis alone.
fn merged<'a>(products: &[Product<'a>], axis: usize) -> Vec<Product<'a>> {
    let mut merged: Vec<Product> = Vec::new();
    let mut positions: FxHashMap<Product, usize> = FxHashMap::default();
    for product in products {
        let mut rest = product.clone();
        let own = std::mem::take(&mut rest[axis]);
        let at = *positions.entry(rest.clone()).or_insert(merged.len());
        if at == merged.len() {
            merged.push(rest);
        }
        merged[at][axis].extend(own);
    }
    merged
}

fn membership(name: &str, values: &[&str]) -> String {
    if let [only] = values {
        return format!("{name} = {only}");
    }
    let number = |value: &&str| value.parse::<i128>().ok().filter(|number| number.to_string() == *value);
    let Some(mut numbers) = values.iter().map(number).collect::<Option<Vec<i128>>>() else {
        return format!("{name} in [{}]", values.join(", "));
    };
    numbers.sort_unstable();
    let run = |run: &[i128]| match run {
        [first, _, .., last] => vec![format!("{first}..{last}")],
        few => few.iter().map(i128::to_string).collect(),
    };
    match &numbers.chunk_by(|a, b| a.checked_add(1) == Some(*b)).flat_map(run).collect::<Vec<_>>()[..] {
        [range] => format!("{name} in {range}"),
        parts => format!("{name} in [{}]", parts.join(", ")),
    }
}

#[cfg(test)]
mod tests {
    use super::folded;

    #[test]
    fn folding_keeps_just_the_instances_that_it_is_given() {
        let all = (1..=7).flat_map(|day| ["early", "late", "night"].map(|shift| format!("d = {day}, s = {shift}")));
        let some: Vec<String> = all.filter(|instance| instance != "d = 3, s = night").collect();
        let some: Vec<&str> = some.iter().map(String::as_str).collect();
        assert_eq!(folded(&some).unwrap(), ["d in 1..7, s in [early, late]", "d in [1, 2, 4..7], s = night"]);
        assert_eq!(folded(&["k = -2", "k = 0", "k = -1"]).unwrap(), ["k in -2..0"]);
        for unfit in [&["p = [1, 2]", "p = [1, 3]"][..], &["i = 1", "j = 2"], &["on the left bank"], &[]] {
            assert_eq!(folded(unfit), None);
        }
    }
}
