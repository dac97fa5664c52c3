//! Which flat variable holds each cell: one of its own, or that of its [block](super::blocks).

use super::blocks::Block;
use crate::Result;
use crate::flat::{Builder, Linear, Role, Var};
use cmodel_model::domain::Domain;
use cmodel_model::op::Op;
use cmodel_model::typed::{Model, Variables};
use rustc_hash::FxHashMap;

pub struct Bindings {
    /// For each cell.
    vars: Vec<Var>,
    /// For each variable that holds cells, from the first such on: its first cell.
    first_cells: Vec<usize>,
    blocks: FxHashMap<Var, Block>,
}

impl Bindings {
    /// Makes the variables, in the order of the cells. A block's values number its rows.
    pub fn new(variables: &Variables, blocks: Vec<Block>, builder: &mut Builder) -> Result<Bindings> {
        let mut waiting: FxHashMap<usize, Block> = blocks.into_iter().map(|block| (block.cells[0], block)).collect();
        let mut vars = vec![Var::ZERO; variables.domains.len()];
        let mut first_cells = Vec::new();
        let mut blocks = FxHashMap::default();
        for (cell, domain) in variables.domains.iter().enumerate() {
            if vars[cell] != Var::ZERO {
                continue;
            }
            first_cells.push(cell);
            let Some(block) = waiting.remove(&cell) else {
                vars[cell] = builder.variable(domain.clone(), Role::Hidden)?;
                continue;
            };
            let var = builder.variable(Domain::range(0, block.rows.len() as i64 - 1), Role::Hidden)?;
            for &member in &block.cells {
                vars[member] = var;
            }
            blocks.insert(var, block);
        }
        for &cell in &variables.determined {
            builder.flat.vars[vars[cell].index()].role = Role::Helper;
        }
        Ok(Bindings { vars, first_cells, blocks })
    }

    pub fn var(&self, cell: usize) -> Var {
        self.vars[cell]
    }

    pub fn has_blocks(&self) -> bool {
        !self.blocks.is_empty()
    }

    pub fn is_block(&self, var: Var) -> bool {
        self.blocks.contains_key(&var)
    }

    /// The value of each cell.
    pub fn views(&self) -> Vec<Linear> {
        let mut views: Vec<Linear> = self.vars.iter().copied().map(Linear::from).collect();
        for (&var, block) in &self.blocks {
            for (column, &cell) in block.cells.iter().enumerate() {
                let weights: Vec<(i64, i128)> = (0..).zip(block.rows.iter().map(|row| row[column].into())).collect();
                views[cell] = Linear::table(var, &weights);
            }
        }
        views
    }

    /// Sets the cells that a variable holds.
    pub fn assign(&self, var: Var, value: i64, cells: &mut [i64]) {
        let Some(block) = self.blocks.get(&var) else {
            cells[self.first_cells[var.index() - self.vars[0].index()]] = value;
            return;
        };
        for (&cell, &own) in block.cells.iter().zip(&block.rows[value as usize]) {
            cells[cell] = own;
        }
    }

    /// For each cell: whether it is shown, with all the others that its variable holds.
    pub fn wholly_shown(&self, model: &Model) -> Vec<bool> {
        let mut is_shown = vec![false; self.vars.len()];
        for &expr in &model.shown_values {
            if let Op::Cell(cell) = model.exprs[expr].op {
                is_shown[cell as usize] = true;
            }
        }
        for block in self.blocks.values() {
            let is_whole = block.cells.iter().all(|&cell| is_shown[cell]);
            for &cell in &block.cells {
                is_shown[cell] = is_whole;
            }
        }
        is_shown
    }
}
