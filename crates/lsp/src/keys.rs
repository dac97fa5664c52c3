//! The format's keys at a place in a file, with their help. They are read off the JSON Schema.

use serde_json::Value;
use std::sync::LazyLock;

static SCHEMA: LazyLock<Value> = LazyLock::new(cmodel_model::schema);

pub struct Key {
    pub name: &'static str,
    pub help: Option<&'static str>,
}

/// What may stand at one place: the alternatives of the schema there.
pub struct Place {
    alternatives: Vec<&'static Value>,
    /// The schema leaves params and wishes open, so their keys come from the page's vocabulary.
    further_keys: Vec<&'static str>,
}

/// Follows references and choices. The items of a list count as standing in its place.
fn expand(schema: &'static Value, alternatives: &mut Vec<&'static Value>) {
    alternatives.push(schema);
    let referred = schema["$ref"].as_str().and_then(|reference| SCHEMA.pointer(reference.trim_start_matches('#')));
    let choices = ["anyOf", "allOf"].into_iter().filter_map(|word| schema[word].as_array()).flatten();
    referred.into_iter().chain(schema.get("items")).chain(choices).for_each(|inner| expand(inner, alternatives));
}

impl Place {
    /// `sections` are the file's keys so far. The kinds of file that allow the most of them are the ones meant.
    pub fn at(path: &[String], sections: &[String]) -> Place {
        let mut alternatives = Vec::new();
        expand(&SCHEMA, &mut alternatives);
        let fit = |kind: &Value| sections.iter().filter(|key| kind["properties"].get(key).is_some()).count();
        let best_fit = alternatives.iter().map(|kind| fit(kind)).max();
        alternatives.retain(|kind| Some(fit(kind)) == best_fit);
        let path: Vec<String> = path.iter().map(|key| key.to_lowercase()).collect();
        for key in &path {
            for outer in std::mem::take(&mut alternatives) {
                let inner = outer["properties"].get(key).or(outer.get("additionalProperties"));
                inner.into_iter().for_each(|inner| expand(inner, &mut alternatives));
            }
        }
        let further_keys = match Vec::from_iter(path.iter().map(String::as_str))[..] {
            [section @ "params", _]
            | ["setter", section @ "params", _]
            | [section @ "prefer"]
            | [section @ "prefer", _] => cmodel_model::vocabulary().keys.remove(section).unwrap_or_default(),
            _ => Vec::new(),
        };
        Place { alternatives, further_keys }
    }

    pub fn keys(&self) -> Vec<Key> {
        let properties = self.alternatives.iter().filter_map(|schema| schema["properties"].as_object()).flatten();
        let described = properties.map(|(name, schema)| Key { name, help: schema["description"].as_str() });
        let mut keys: Vec<Key> =
            described.chain(self.further_keys.iter().map(|name| Key { name, help: None })).collect();
        keys.sort_by_key(|key| key.name);
        keys.dedup_by_key(|key| key.name);
        keys
    }

    /// Whether the keys here are all that can start a line.
    pub fn takes_only_keys(&self) -> bool {
        self.further_keys.is_empty() && self.alternatives.iter().any(|schema| schema.get("properties").is_some())
    }

    /// The words of a value that is one of a few, such as the `kind`.
    pub fn choices(&self) -> impl Iterator<Item = &'static str> {
        self.alternatives.iter().filter_map(|schema| schema["enum"].as_array()).flatten().filter_map(Value::as_str)
    }
}
