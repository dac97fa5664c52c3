//! The `balloon` kind: shorthand for a model with one integer for each cell.

use super::conditions::implied;
use super::keys::{BalloonKeys, Levers, Section};
use super::model::Demands;
use super::{Reader, drawing, required};
use crate::balloon::{BALANCE_RULES, Board, Spot, Stock, default_levers};
use crate::diagnostic::{Result, error, plural};
use crate::domain::Domain;
use crate::expr::Op;
use crate::source::Span;
use crate::typed::{Axis, Body, Constraint, Shorthand, Type, Variables};
use crate::unroll::{Binding, List, Scalar, Value};
use crate::yaml::{Content, Node};

/// Where the parts of a board are written.
struct Places {
    spots: Vec<Span>,
    stock: Vec<Span>,
    balance: Span,
    lift: Span,
}

impl Reader<'_> {
    pub(super) fn balloon(&mut self, keys: &BalloonKeys, top: Span) -> Result<(Body, Shorthand)> {
        let (board, places) = self.board(keys, top)?;
        let lifts: Domain = board.stock.iter().map(|stock| stock.lift).chain([0]).collect();
        let shape = [board.height(), board.width()].map(|size| (Axis::FROM_ONE, size));
        let mut variables = Variables::default();
        if self.unroller.binding("cell").is_some() {
            return Err(error(top, "`cell` is declared twice: it is the board of a balloon file")
                .help("rename your own `cell`"));
        }
        let matrix = self.add_array("cell", (&lifts, Type::Int), &shape, places.balance, 0, &mut variables)?;
        let cells = self.unroller.flatten(&matrix, top)?;
        self.unroller.bind("cell", Binding::Value(matrix));
        let rules = self.board_rules(&board, &places, &cells)?;
        let (minimize, maximize) = (keys.minimize.as_deref(), keys.maximize.as_deref());
        let demands = Demands { constraints: keys.constraints.as_deref(), minimize, maximize, show: None };
        Ok((self.finish_model(variables, rules, demands)?, Shorthand::Balloon(board)))
    }

    fn board(&mut self, keys: &BalloonKeys, top: Span) -> Result<(Board, Places)> {
        let drawn = required(&keys.board, top, "board: |")?;
        let rows = self.attempt(|this| {
            let rows = drawing::fields(this.unroller.sources, &drawn.key, drawn, &|_| false)?;
            Ok((rows.iter().flatten().map(drawing::spot).collect::<Result<Vec<Spot>>>()?, rows))
        })?;
        let stock = self.attempt(|this| match (&keys.balloons, &keys.remaining) {
            (Some(_), Some(second)) => {
                Err(error(second.key.span, "there is both `balloons` and `remaining`").help("keep one of the two"))
            }
            (None, Some(remaining)) => this.stock(remaining),
            _ => this.stock(required(&keys.balloons, top, "balloons: {6: 1, 3: 2}")?),
        })?;
        let tolerance = self
            .attempt(|this| keys.tolerance.as_deref().map_or(Ok(0), |node| this.integer(node, 0, "the tolerance")))?;
        let (Some((spots, rows)), Some(mut stock), Some(tolerance)) = (rows, stock, tolerance) else {
            return Err(super::echo(top));
        };
        let spans: Vec<Span> = rows.iter().flatten().map(|field| field.span).collect();
        account_for_placed(&spots, &spans, &mut stock, keys.remaining.is_some())?;
        let (stock, stock_spans): (Vec<Stock>, _) = stock.into_iter().unzip();
        let [row_levers, column_levers] = self.levers(keys.levers.as_deref(), [rows.len(), rows[0].len()])?;
        let lift = keys.lift.as_deref().map(|node| self.least_lift(node, &stock)).transpose()?;
        let has_extras = keys.constraints.as_deref().is_some_and(|node| !node.is_null())
            || keys.minimize.is_some()
            || keys.maximize.is_some();
        let balance = keys.levers.as_ref().map_or(drawn.key.span, |levers| levers.key.span);
        let places = Places {
            spots: spans,
            stock: stock_spans,
            balance,
            lift: keys.lift.as_ref().map_or(top, |lift| lift.span),
        };
        Ok((Board { spots, stock, row_levers, column_levers, tolerance, lift, has_extras }, places))
    }

    fn stock(&mut self, node: &Node) -> Result<Vec<(Stock, Span)>> {
        let mut stock = std::collections::BTreeMap::new();
        if let Content::Map(entries) = &node.content {
            for (key, count) in entries.iter() {
                let lift = self.integer(key, 1, "this lift")?;
                let (least, most) = match self.value(count)? {
                    Value::List(List::Range(Type::Int, least, most)) if 0 <= least && least <= most => (least, most),
                    Value::List(_) => {
                        return Err(
                            error(count.span, "this is not a count").help("write a number, or a range such as `0..2`")
                        );
                    }
                    value => self.as_integer(&value, count.span, 0, "this count").map(|count| (count, count))?,
                };
                if stock.insert(lift, (Stock { lift, least, most }, key.span.to(count.span))).is_some() {
                    return Err(crate::yaml::duplicate_key(key));
                }
            }
        } else {
            let wanted = "`lift: count` for each kind, such as `{6: 1, 3: 2}`, or a list of lifts; `{}` for none";
            if node.as_str().contains([':', '：']) {
                node.entries(wanted)?;
            }
            let Some(Value::List(lifts)) = (!node.is_null()).then(|| self.value(node)).transpose()? else {
                return Err(node.mismatch(wanted));
            };
            for (position, lift) in lifts.iter().enumerate() {
                let span = super::one_or_many(node).get(position).unwrap_or(node).span;
                self.unroller.spend(20, span)?;
                let lift = self.as_integer(&lift, span, 1, "this lift")?;
                let (kind, _) = stock.entry(lift).or_insert((Stock { lift, least: 0, most: 0 }, span));
                (kind.least, kind.most) = (kind.least + 1, kind.most + 1);
            }
        }
        Ok(stock.into_values().rev().collect())
    }

    fn levers(&mut self, node: Option<&Node>, [height, width]: [usize; 2]) -> Result<[Vec<i64>; 2]> {
        let by_axis = node.filter(|node| matches!(node.content, Content::Map(_))).map(Levers::read).transpose()?;
        let (rows, columns) =
            by_axis.as_ref().map_or((node, node), |keys| (keys.rows.as_deref(), keys.columns.as_deref()));
        let mut axis = |node: Option<&Node>, length: usize, line: &str| {
            let Some(node) = node else { return Ok(default_levers(length)) };
            let value = self.value(node)?;
            let list = self.unroller.as_list(value, node.span)?;
            if list.size() != length as i64 {
                return Err(error(
                    node.span,
                    format!("the board has {}, but here are {}", plural(length, line), plural(list.size(), "lever")),
                )
                .help("give one lever for each; where the axes differ, write `{rows: [...], columns: [...]}`"));
            }
            list.iter().map(|lever| self.as_integer(&lever, node.span, i64::MIN, "a lever")).collect()
        };
        Ok([axis(rows, height, "row")?, axis(columns, width, "column")?])
    }

    fn least_lift(&mut self, node: &Node, stock: &[Stock]) -> Result<i64> {
        let lift = self.integer(node, 0, "the lift")?;
        let most = stock.iter().fold(0i64, |sum, stock| sum.saturating_add(stock.lift.saturating_mul(stock.most)));
        if most < lift {
            return Err(error(
                node.span,
                format!("the whole stock lifts {most}, which is less than this lift of {lift}"),
            )
            .help("check the stock: it goes by lift, not by grade, and the game's grade 4 balloon lifts 6"));
        }
        Ok(lift)
    }

    fn board_rules(&mut self, board: &Board, places: &Places, cells: &[Scalar]) -> Result<Vec<Constraint>> {
        let (mut rules, width) = (Vec::new(), board.width());
        for (cell, (&spot, &span)) in board.spots.iter().zip(&places.spots).enumerate() {
            let (lift, rule) = match spot {
                Spot::Free => continue,
                Spot::Blocked => (0, implied("blocked cell", "no balloon may go here", span)),
                Spot::Placed(lift) => {
                    (lift, implied("placed balloon", format!("a balloon of lift {lift} stays here"), span))
                }
            };
            let fixed = self.unroller.within(cells[cell], Domain::single(lift), span)?;
            self.require(fixed, &rule, format!("row {}, column {}", cell / width + 1, cell % width + 1), &mut rules);
        }
        for (&Stock { lift, least, most }, &span) in board.stock.iter().zip(&places.stock) {
            self.unroller.spend(4 * cells.len(), span)?;
            let used = self.unroller.make(Op::Count, &[&[Scalar::int(lift)], cells].concat(), Type::Int, span)?;
            let enough = self.unroller.within(used, Domain::range(least, most), span)?;
            let from = if least == most { "exactly".to_owned() } else { format!("from {least} to") };
            let text = format!("place {from} {} of lift {lift}", plural(most, "balloon"));
            self.require(enough, &implied(format!("stock of lift {lift}"), text, span), "", &mut rules);
        }
        let mut weigh =
            |weight: &dyn Fn(usize) -> i64, allowed: Domain, name: &str, text: String, span: Span| -> Result<()> {
                let terms: Vec<_> = cells.iter().enumerate().map(|(cell, &lift)| (weight(cell), lift)).collect();
                let total = self.unroller.weighted_sum(&terms, span)?;
                let holds = self.unroller.within(total, allowed, span)?;
                self.require(holds, &implied(name, text, span), "", &mut rules);
                Ok(())
            };
        let level = Domain::range(-board.tolerance, board.tolerance);
        let beyond = if board.tolerance > 0 { format!(" by more than {}", board.tolerance) } else { String::new() };
        let no_tilt = |ways: &str| format!("the board must not tilt {ways}{beyond}");
        weigh(
            &|cell| board.row_levers[cell / width],
            level.clone(),
            BALANCE_RULES[0],
            no_tilt("up or down"),
            places.balance,
        )?;
        weigh(
            &|cell| board.column_levers[cell % width],
            level,
            BALANCE_RULES[1],
            no_tilt("left or right"),
            places.balance,
        )?;
        if let Some(lift) = board.lift {
            weigh(
                &|_| 1,
                Domain::range(lift, i64::MAX),
                "total lift",
                format!("the balloons must lift at least {lift}"),
                places.lift,
            )?;
        }
        Ok(rules)
    }
}

/// Adds the placed balloons to a stock that leaves them out, or checks that the stock holds them.
fn account_for_placed(spots: &[Spot], spans: &[Span], stock: &mut Vec<(Stock, Span)>, left_out: bool) -> Result<()> {
    let mut kinds: rustc_hash::FxHashMap<i64, (usize, i64)> =
        stock.iter().enumerate().map(|(at, (kind, _))| (kind.lift, (at, 0))).collect();
    for (spot, &span) in spots.iter().zip(spans) {
        let Spot::Placed(lift) = *spot else { continue };
        let (at, placed) = kinds.entry(lift).or_insert_with(|| {
            stock.push((Stock { lift, least: 0, most: 0 }, span));
            (stock.len() - 1, 0)
        });
        let kind = &mut stock[*at].0;
        *placed += 1;
        if left_out {
            (kind.least, kind.most) = (kind.least.saturating_add(1), kind.most.saturating_add(1));
        } else if *placed > kind.most {
            return Err(error(
                span,
                format!("the stock has {} of lift {lift}, so this one can't be placed", plural(kind.most, "balloon")),
            )
            .help(
                "`balloons` is the whole stock, placed ones included; for the stock that is left, write `remaining`",
            ));
        }
    }
    Ok(())
}
