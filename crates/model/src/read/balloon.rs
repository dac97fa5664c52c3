//! The keys of the `balloon` kind.

use super::keys::{BalloonKeys, Levers, Section};
use super::model::Demands;
use super::{Reader, drawing, required};
use crate::Shorthand;
use crate::balloon::{Board, Places, Spot, Stock, default_levers};
use crate::diagnostic::{Result, error, plural};
use crate::source::Span;
use crate::typed::{Body, Type};
use crate::unroll::{Binding, List, Value};
use crate::yaml::edit::Slot;
use crate::yaml::{Content, Node};

impl Reader<'_> {
    pub(super) fn balloon(&mut self, keys: &BalloonKeys, root: Span) -> Result<(Body, Shorthand)> {
        let top = Span { end: root.start, ..root };
        let (board, places) = self.board(keys, top)?;
        if self.unroller.binding("cell").is_some() {
            return Err(error(top, "`cell` is declared twice: it is the board of a balloon file")
                .help("rename your own `cell`"));
        }
        self.unroller.spend(4 * board.spots.len() * (1 + board.stock.len()), places.balance)?;
        let cells = board.lower(&mut self.unroller.builder, &places)?;
        self.unroller.bind("cell", Binding::Value(Value::nested(&board.shape(), &cells)));
        let minimize = keys.minimize.as_deref();
        let maximize = keys.maximize.as_deref();
        let demands = Demands {
            constraints: keys.constraints.as_deref(),
            prefer: keys.prefer.as_deref(),
            minimize,
            maximize,
            show: None,
            picture: None,
            report: None,
        };
        let body = self.finish_model(demands)?;
        if let (Body::Model(model), Some(drawn)) = (&body, &keys.board) {
            let slot = Slot::new(self.unroller.sources, root, &drawn.key, drawn);
            self.clue_grids.push(board.clues(model.shown_values.clone(), slot));
        }
        Ok((body, Shorthand::Balloon(board)))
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
        let has_extras = keys.prefer.is_some()
            || keys.constraints.as_deref().is_some_and(|node| !node.is_null())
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
                kind.least += 1;
                kind.most += 1;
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
            kind.least = kind.least.saturating_add(1);
            kind.most = kind.most.saturating_add(1);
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
