//! The tree of plans, laid out for drawing.

pub struct Node {
    pub state: Vec<i64>,
    pub row: usize,
    /// From the middle of the row, in widths of a node.
    pub offset: f64,
    pub is_goal: bool,
    pub is_on_plan: bool,
    /// Whether no plan at all passes it. Where only some plans are drawn, that is not known.
    pub is_dead_end: bool,
    /// Whether plans leave it for different states, and reach it from different states.
    pub parts: bool,
    pub meets: bool,
}

pub struct Tree {
    pub nodes: Vec<Node>,
    /// From, to, and whether a plan takes this step.
    pub links: Vec<(usize, usize, bool)>,
}
