//! The file format as editors are told it.

use super::keys::*;
use crate::builtins::{BUILTINS, Builtin};
use serde_json::json;
use std::collections::BTreeMap;

/// For an editor without a schema: the `functions`, and the `keys` that can stand within each key. "" is the top.
pub fn vocabulary() -> Vocabulary {
    let mut top =
        [Common::keys(), ModelKeys::keys(), PlanKeys::keys(), BalloonKeys::keys(), RiverKeys::keys()].concat();
    top.sort_unstable();
    top.dedup();
    let params = [GridKeys::keys(), RoomKeys::keys(), WordKeys::keys(), TableKeys::keys()].concat();
    let keys = BTreeMap::from([
        ("", top),
        ("params", params),
        ("enums", ColumnKeys::keys().to_vec()),
        ("variables", Variable::keys().to_vec()),
        ("prefer", WishKeys::keys().to_vec()),
        ("clues", ClueKeys::keys().to_vec()),
        ("picture", PictureKeys::keys().to_vec()),
        ("bars", BarKeys::keys().to_vec()),
        ("state", StateVariable::keys().to_vec()),
        ("actions", ActionKeys::keys().to_vec()),
        ("choose", Variable::keys().to_vec()),
        ("levers", Levers::keys().to_vec()),
        ("set", Vec::new()),
        ("when", Vec::new()),
    ]);
    Vocabulary { keys, functions: BUILTINS.iter().map(Builtin::name).collect() }
}

/// The words that an editor offers.
#[derive(Clone, Debug, serde::Serialize)]
#[cfg_attr(feature = "typescript", derive(ts_rs::TS))]
pub struct Vocabulary {
    /// The keys that may stand under each key. Those of the top level stand under the empty one.
    pub keys: BTreeMap<&'static str, Vec<&'static str>>,
    pub functions: Vec<&'static str>,
}

/// What the reader insists on in each section: exactly one key out of each group.
const REQUIRED: [(&str, &[&[&str]]); 7] = [
    ("FileWithBalloonKeys", &[&["board"], &["balloons", "remaining"]]),
    ("FileWithRiverKeys", &[&["travellers", "travelers"]]),
    ("FileWithPlanKeys", &[&["state"], &["actions"], &["goal"]]),
    ("ClueKeys", &[&["grid"]]),
    ("BarKeys", &[&["start"], &["length"]]),
    ("Variable", &[&["domain"]]),
    ("StateVariable", &[&["domain"], &["start"]]),
];

/// The JSON Schema of model files, in the draft that YAML editors understand.
pub fn schema() -> serde_json::Value {
    let mut schema =
        schemars::generate::SchemaSettings::draft07().into_generator().into_root_schema_for::<AnyFile>().to_value();
    let sections = &mut schema["definitions"];
    for kind in ["Model", "Balloon", "River", "Plan"] {
        let file = &mut sections[format!("FileWith{kind}Keys")];
        let keys = &mut file["properties"];
        keys["kind"]["enum"] = json!([kind.to_lowercase()]);
        keys[SCHEMA_KEY] = json!({"type": "string", "description": "Where an editor finds this schema."});
        for (other, usual) in SPELLINGS {
            if let Some(description) = keys.get(usual).cloned() {
                keys[other] = description;
            }
        }
        let objectives = ["minimize", "minimise", "maximize", "maximise"];
        if keys.get(objectives[0]).is_some() {
            let pairs = (1..objectives.len()).flat_map(|b| (0..b).map(move |a| [objectives[a], objectives[b]]));
            file["not"] = json!({"anyOf": pairs.map(|pair| json!({"required": pair})).collect::<Vec<_>>()});
        }
    }
    for (section, groups) in REQUIRED {
        let (alone, choices): (Vec<&[&str]>, Vec<_>) = groups.iter().partition(|group| group.len() == 1);
        sections[section]["required"] = json!(alone.concat());
        if let Some(choice) = choices.first() {
            sections[section]["oneOf"] = choice.iter().map(|key| json!({"required": [key]})).collect();
        }
    }
    sections["FileWithRiverKeys"]["anyOf"] = json!([{"required": ["seats"]}, {"required": ["safe_in_boat"]}]);
    schema
}
