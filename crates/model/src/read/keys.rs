//! The keys of the file format. One declaration gives both the reader and the [schema](super::schema).

use crate::diagnostic::{Diagnostic, Result, error};
use crate::yaml::{self, Content, Node};
use schemars::{JsonSchema, Schema, SchemaGenerator, json_schema};
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::marker::PhantomData;

/// The value under a key. `Shape` only describes it to editors: the reader checks it, with better messages.
pub struct Written<Shape> {
    pub key: Node,
    value: Node,
    shape: PhantomData<Shape>,
}

impl<Shape> std::ops::Deref for Written<Shape> {
    type Target = Node;

    fn deref(&self) -> &Node {
        &self.value
    }
}

impl<Shape: JsonSchema> JsonSchema for Written<Shape> {
    fn inline_schema() -> bool {
        true
    }

    fn schema_name() -> Cow<'static, str> {
        Shape::schema_name()
    }

    fn json_schema(generator: &mut SchemaGenerator) -> Schema {
        generator.subschema_for::<Shape>()
    }
}

/// A mapping with fixed keys.
pub trait Section: Default {
    fn keys() -> Vec<&'static str>;

    /// Stores the value if `name` is a key of this section.
    fn fill(&mut self, name: &str, key: &Node, value: &Node) -> Result<bool>;

    /// The section, and the complaints about its unknown and repeated keys.
    fn gather(entries: &[(Node, Node)]) -> (Self, Vec<Diagnostic>) {
        let mut section = Self::default();
        let faults = entries.iter().filter_map(|(key, value)| match section.fill(&canonical(key), key, value) {
            Ok(true) => None,
            Ok(false) => {
                Some(crate::text::check_punctuation(key.as_str(), |_, _| key.span).err().unwrap_or_else(|| {
                    error(key.span, format!("unknown key `{}`", key.as_str())).suggest(key.as_str(), Self::keys())
                }))
            }
            Err(fault) => Some(fault),
        });
        let faults = faults.map(|fault| *fault).collect();
        (section, faults)
    }

    fn read(node: &Node) -> Result<Self> {
        let (section, faults) = Self::gather(node.entries(&format!("a mapping with {}", Self::keys().join(", ")))?);
        faults.into_iter().next().map_or(Ok(section), |fault| Err(Box::new(fault)))
    }
}

/// Tells an editor where the schema is, and means nothing to us.
pub const SCHEMA_KEY: &str = "$schema";

/// Other spellings of keys, each with the one that the sections use.
pub const SPELLINGS: [(&str, &str); 3] =
    [("travelers", "travellers"), ("minimise", "minimize"), ("maximise", "maximize")];

/// A key in lower case, and in the one spelling that the sections use.
pub fn canonical(key: &Node) -> String {
    let name = key.as_str().to_lowercase();
    SPELLINGS.iter().find(|(other, _)| *other == name).map_or(name, |(_, usual)| (*usual).to_owned())
}

/// The entry with this key, in any spelling. Anything but a mapping has none.
pub fn entry<'a>(mapping: &'a Node, name: &str) -> Option<&'a (Node, Node)> {
    let Content::Map(entries) = &mapping.content else { return None };
    entries.iter().find(|(key, _)| canonical(key) == name)
}

/// The value of that [`entry`].
pub fn value<'a>(mapping: &'a Node, name: &str) -> Option<&'a Node> {
    entry(mapping, name).map(|(_, value)| value)
}

macro_rules! section {
    ($(#[$meta:meta])* $name:ident { $($(#[$doc:meta])* $field:ident: $shape:ty),* $(,)? }) => {
        #[derive(Default, JsonSchema)]
        $(#[$meta])*
        pub struct $name {
            $($(#[$doc])* pub $field: Option<Written<$shape>>,)*
        }

        impl Section for $name {
            fn keys() -> Vec<&'static str> {
                vec![$(stringify!($field).trim_start_matches("r#")),*]
            }

            fn fill(&mut self, name: &str, key: &Node, value: &Node) -> Result<bool> {
                let repeated = match name {
                    $(_ if name == stringify!($field).trim_start_matches("r#") => {
                        self.$field.replace(Written { key: key.clone(), value: value.clone(), shape: PhantomData }).is_some()
                    })*
                    _ => return Ok(false),
                };
                if repeated { Err(yaml::duplicate_key(key)) } else { Ok(true) }
            }
        }
    };
}

/// Declares a shape that is one of several, for the schema alone.
macro_rules! shape {
    ($name:ident, $generator:ident => $schema:tt) => {
        pub enum $name {}

        impl JsonSchema for $name {
            fn schema_name() -> Cow<'static, str> {
                stringify!($name).into()
            }

            fn json_schema($generator: &mut SchemaGenerator) -> Schema {
                json_schema!($schema)
            }
        }
    };
}

shape!(Kind, _g => {"enum": ["balloon", "river", "plan", "model"]});
shape!(ZeroCost, _g => {"enum": ["free", "blocked"]});
shape!(Expression, _g => {"type": ["string", "number", "boolean"]});
shape!(Values, _g => {"type": ["string", "number", "boolean", "array"]});
shape!(Anything, _g => {});
shape!(Drawing, _g => {"type": ["string", "number", "array"]});
shape!(Conditions, _g => {"type": ["string", "boolean", "array", "object"]});
shape!(Counts, g => {"type": ["object", "array", "string"], "additionalProperties": g.subschema_for::<Expression>()});
shape!(Declaration, g => {"anyOf": [g.subschema_for::<Values>(), g.subschema_for::<Variable>()]});
shape!(Members, g => {"anyOf": [g.subschema_for::<Vec<Expression>>(), g.subschema_for::<ColumnKeys>()]});
shape!(Clue, g => {"anyOf": [g.subschema_for::<Drawing>(), g.subschema_for::<ClueKeys>()]});
shape!(NewValue, g => {"anyOf": [g.subschema_for::<Values>(), g.subschema_for::<SetKeys>()]});
shape!(Symmetries, g => {"anyOf": [g.subschema_for::<SymmetryKeys>(), g.subschema_for::<Vec<SymmetryKeys>>()]});
shape!(AnyLevers, g => {"anyOf": [g.subschema_for::<Values>(), g.subschema_for::<Levers>()]});

type Named<Shape> = BTreeMap<String, Shape>;

section!(Common {
    /// May be left out: `board` makes a balloon, `travellers` a river, `state` a plan, anything else a model.
    kind: Kind,
    /// A title.
    name: Expression,
    /// What the puzzle is about.
    description: Expression,
    /// Constants, which `-D` and `--data` can replace.
    params: Named<Anything>,
    /// Named sets, such as `colour: [red, green, blue]`.
    enums: Named<Members>,
    /// Named expressions, with or without arguments.
    define: Named<Values>,
});

section!(ModelKeys {
    /// `x: 1..9`, or `x: {domain: 1..9, shape: [3, 3]}`.
    variables: Named<Declaration>,
    /// What must hold: expressions, each with a name if you like.
    constraints: Conditions,
    /// Conditions that may be broken, at a cost of 1 or of their `weight` each.
    prefer: Conditions,
    /// A number to make as small as possible, or a list of them in rank.
    minimize: Values,
    /// A number to make as large as possible, or a list of them in rank.
    maximize: Values,
    /// The variables and defines that make a solution. Default: all variables.
    show: Values,
    /// For a variable or a define: a drawing that gives some of its cells, with `.` for the others.
    clues: Named<Clue>,
    /// How a solution is drawn.
    picture: PictureKeys,
    /// The tables that people get in place of the variables, by their names.
    report: Named<ReportKeys>,
    /// For a variable or a define: what a cell has, for each value from 0 or false on, such as `[no lamp, a lamp]`.
    called: Named<Values>,
    /// A second model, whose solutions `generate` turns into new values for some params.
    setter: SetterKeys,
    /// What makes two solutions the same, under `--up-to-symmetry`.
    symmetry: Symmetries,
});

section!(
    #[schemars(deny_unknown_fields)]
    SymmetryKeys {
        /// For some shown names, the new value: `{bead: rotated(bead)}`.
        r#move: Named<Values>,
        /// Any renaming of the values of a name, or of several alike.
        values_of: Values,
        /// With `values_of`: the values that may be renamed.
        among: Values,
        /// Any order of the first index.
        rows_of: Values,
        /// Any order of the second index.
        columns_of: Values,
        /// Any order of both indices alike.
        nodes_of: Values,
    }
);

section!(
    #[schemars(deny_unknown_fields)]
    SetterKeys {
        /// Constants such as the size, which `-D` can replace. They hide the file's of the same names.
        params: Named<Anything>,
        /// Drawn at random, in this order.
        variables: Named<Declaration>,
        /// Named expressions, with or without arguments.
        define: Named<Values>,
        /// What must hold of a new puzzle and its answer.
        constraints: Conditions,
        /// The matrix that `--symmetric` makes the same after a half turn.
        pattern: Values,
        /// For some of the file's params, the new value.
        sets: Named<NewValue>,
    }
);

section!(
    #[schemars(deny_unknown_fields)]
    SetKeys {
        /// The new value, with every clue.
        value: Values,
        /// The same without the clues that may be dropped.
        plainer: Values,
        /// A number that is left out of the lists, so that their lengths can vary.
        without: Expression,
    }
);

section!(BalloonKeys {
    /// A drawing after `|`: `.` is usable, `#` is blocked, a number is a balloon already placed.
    board: Drawing,
    /// The whole stock, as `lift: count`.
    balloons: Counts,
    /// Instead of `balloons`: the stock without the balloons already placed.
    remaining: Counts,
    /// The distance of each row and column from the pivot.
    levers: AnyLevers,
    /// How far each torque may be from zero.
    tolerance: Expression,
    /// The least total lift.
    lift: Expression,
    /// Further conditions on `cell[row, column]`.
    constraints: Conditions,
    /// Conditions that may be broken, at a cost of 1 or of their `weight` each.
    prefer: Conditions,
    /// An integer expression over `cell` to make as small as possible, or a list of them in rank.
    minimize: Values,
    /// An integer expression over `cell` to make as large as possible, or a list of them in rank.
    maximize: Values,
});

section!(RiverKeys {
    /// `group: head count`, or a list of individuals.
    travellers: Counts,
    /// The most travellers that the boat carries.
    seats: Expression,
    /// What must hold on each bank and in the boat.
    safe: Conditions,
    /// What must hold on each bank.
    safe_on_bank: Conditions,
    /// What must hold in the boat.
    safe_in_boat: Conditions,
    /// The groups of which every crossing needs someone.
    rowers: Values,
});

section!(PlanKeys {
    /// Variables, each with a `start`.
    state: Named<StateVariable>,
    /// What can happen in one step.
    actions: Named<ActionKeys>,
    /// What must hold in every state.
    always: Conditions,
    /// A plan ends in the first state that meets this.
    goal: Conditions,
    /// What a cost of 0 means: `free` makes it an ordinary cost, and `blocked` rules the action out.
    zero_cost: ZeroCost,
    /// How a state is drawn.
    picture: PictureKeys,
});

section!(
    #[schemars(deny_unknown_fields)]
    Variable {
        /// `bool`, an enum, a range or a list of values.
        domain: Values,
        /// With a range: the distance between its values, such as `0.25`.
        step: Expression,
        /// The dimensions: sizes, ranges or enums.
        shape: Values,
    }
);

section!(
    #[schemars(deny_unknown_fields)]
    StateVariable {
        /// `bool`, an enum, a range or a list of values.
        domain: Values,
        /// With a range: the distance between its values, such as `0.25`.
        step: Expression,
        /// The dimensions: sizes, ranges or enums.
        shape: Values,
        /// One value for every cell, or a list of the variable's shape.
        start: Anything,
    }
);

section!(#[schemars(deny_unknown_fields)] ActionKeys {
    /// The action's own choices.
    choose: Named<Declaration>,
    /// When the action applies.
    when: Conditions,
    /// A positive integer expression. Default 1.
    cost: Expression,
    /// New values, all computed from the state before the step.
    set: Named<Anything>,
    /// How pictures word the step, with expressions between braces.
    says: String,
});

section!(
    #[schemars(deny_unknown_fields)]
    Levers {
        /// One lever for each row, from the top.
        rows: Values,
        /// One lever for each column, from the left.
        columns: Values,
    }
);

section!(
    #[schemars(deny_unknown_fields)]
    ColumnKeys {
        /// A table's column, such as `staff.name`. Its distinct values are the members.
        column: Expression,
    }
);

section!(
    #[schemars(deny_unknown_fields)]
    MapKeys {
        /// For each stop, the one after it.
        next: Values,
        /// The stop from which routes set out.
        depot: Expression,
        /// For each stop, how far east it is.
        x: Values,
        /// For each stop, how far north it is.
        y: Values,
        /// Instead of `x` and `y`: a matrix of distances, from which the places are worked out.
        distance: Values,
    }
);

section!(TableKeys { table: Drawing, key: Values, blank: Anything, rows: Values, columns: Values });

section!(WishKeys { r#for: Expression, rule: Expression, weight: Expression, cost: Expression });

section!(
    #[schemars(deny_unknown_fields)]
    ReportKeys {
        /// The loops that make the rows, such as `n in Nurse for d in Day if works[n, d]`.
        r#for: Expression,
        /// For each head, the value in its column.
        columns: Named<Values>,
        /// A loop that makes more columns, each headed by its value, such as `s in Shift`.
        across: Expression,
        /// With `across`: the value in those columns.
        cell: Values,
        /// The heads to sort the rows by. One that starts with `-` sorts downwards.
        sort: Values,
        /// Instead of all those: a matrix, with its indices as heads.
        matrix: Values,
    }
);

section!(GridKeys {
    grid: Drawing,
    legend: Named<Expression>,
});

section!(RoomKeys { rooms: Drawing });

section!(WordKeys { words: Values });

section!(
    #[schemars(deny_unknown_fields)]
    ClueKeys {
        /// The drawing, after `|`.
        grid: Drawing,
        /// What its signs stand for. New clues then have only these values.
        legend: Named<Expression>,
        /// Names for the drawing's numbers of rows and columns, such as `[rows, columns]`.
        size: Values,
    }
);

section!(
    #[schemars(deny_unknown_fields)]
    PictureKeys {
        /// A matrix of numbers or members to write in the cells.
        numbers: Values,
        /// The values of `numbers` that are left out.
        blank: Values,
        /// A matrix: true is dark, and other values but 0 each have a tint.
        shade: Values,
        /// A matrix: 1 is a white circle, and 2 a black one.
        circles: Values,
        /// A matrix: a thick border runs between cells that differ.
        rooms: Values,
        /// A matrix: a dashed outline runs around cells that are equal.
        cages: Values,
        /// A matrix of small numbers for the cells' corners; 0 is none.
        corners: Values,
        /// A matrix of totals for the cells to the right; 0 is none.
        sums_across: Values,
        /// A matrix of totals for the cells below; 0 is none.
        sums_down: Values,
        /// `[across, down]`, as for `lattice`: the number of strokes between neighbouring points.
        lines: Values,
        /// For each row, a value or a list to write beside it.
        row_notes: Values,
        /// For each column, a value or a list to write above it.
        column_notes: Values,
        /// Instead of a grid: bars along a time axis.
        bars: BarKeys,
        /// Instead of a grid: routes on a map.
        map: MapKeys,
    }
);

section!(
    #[schemars(deny_unknown_fields)]
    BarKeys {
        /// When each bar starts.
        start: Values,
        /// How long each is.
        length: Values,
        /// The row of each. Default: one row for each bar.
        row: Values,
        /// What is written on each. Bars with the same label have the same tint.
        label: Values,
    }
);

/// A whole file of one kind.
#[derive(Default, JsonSchema)]
#[schemars(deny_unknown_fields, rename = "FileWith{Keys}")]
pub struct File<Keys> {
    #[schemars(flatten)]
    pub common: Common,
    #[schemars(flatten)]
    pub own: Keys,
}

impl<Keys: Section> Section for File<Keys> {
    fn keys() -> Vec<&'static str> {
        [Keys::keys(), Common::keys()].concat()
    }

    fn fill(&mut self, name: &str, key: &Node, value: &Node) -> Result<bool> {
        Ok(name == SCHEMA_KEY || self.common.fill(name, key, value)? || self.own.fill(name, key, value)?)
    }
}

shape!(AnyFile, g => {"title": "A cmodel file", "anyOf": [
    g.subschema_for::<File<ModelKeys>>(),
    g.subschema_for::<File<BalloonKeys>>(),
    g.subschema_for::<File<RiverKeys>>(),
    g.subschema_for::<File<PlanKeys>>(),
]});
