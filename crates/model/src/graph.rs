//! Graphs, and what each graph function says of their chosen edges or nodes.

/// Nodes count from 0. Edges have no direction; two may join the same nodes, but none joins a node to itself.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Graph {
    pub nodes: usize,
    pub edges: Vec<[usize; 2]>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Property {
    /// The chosen edges form exactly one cycle.
    Loop,
    /// They form one path between two nodes, which is empty if those are the same.
    Path([usize; 2]),
    Acyclic,
    /// They hang together.
    ConnectedEdges,
    /// Nodes are chosen rather than edges, and they hang together through the edges between them.
    ConnectedNodes,
}

impl Graph {
    /// Nodes row by row. The edges along the rows come first, then those down the columns, each row by row.
    pub fn grid(rows: usize, columns: usize) -> Graph {
        let nodes = rows * columns;
        let across = (0..nodes).filter(|node| node % columns + 1 < columns).map(|node| [node, node + 1]);
        let down = (columns..nodes).map(|node| [node - columns, node]);
        Graph { nodes, edges: across.chain(down).collect() }
    }

    /// For each node, the edges that meet there.
    pub fn incidence(&self) -> Vec<Vec<usize>> {
        let mut incident = vec![Vec::new(); self.nodes];
        for (edge, ends) in self.edges.iter().enumerate() {
            for &node in ends.iter() {
                incident[node].push(edge);
            }
        }
        incident
    }

    /// `chosen` has a 0 or 1 for each edge, or for each node if the property speaks of nodes.
    pub fn has(&self, property: Property, chosen: &[i64]) -> bool {
        let mut degrees = vec![0; self.nodes];
        let mut sets = DisjointSets::new(self.nodes);
        let mut joins = 0;
        let mut used = 0;
        for (edge, &[a, b]) in self.edges.iter().enumerate() {
            let is_used = match property {
                Property::ConnectedNodes => chosen[a] != 0 && chosen[b] != 0,
                _ => chosen[edge] != 0,
            };
            if is_used {
                used += 1;
                degrees[a] += 1;
                degrees[b] += 1;
                joins += usize::from(sets.join(a, b));
            }
        }
        let pieces = degrees.iter().filter(|&&degree| degree > 0).count() - joins;
        let is_passed = |degree: i32| degree == 0 || degree == 2;
        match property {
            Property::Loop => pieces == 1 && degrees.into_iter().all(is_passed),
            Property::Path([from, to]) if from == to => used == 0,
            Property::Path(ends) => {
                let fits = |(node, degree)| if ends.contains(&node) { degree == 1 } else { is_passed(degree) };
                pieces == 1 && degrees.into_iter().enumerate().all(fits)
            }
            Property::Acyclic => joins == used,
            Property::ConnectedEdges => pieces <= 1,
            Property::ConnectedNodes => chosen.iter().filter(|&&on| on != 0).count() - joins <= 1,
        }
    }
}

/// The cells that share an edge with this one, in a matrix that is stored row by row.
pub fn grid_neighbours(cell: usize, columns: usize, cells: usize) -> impl Iterator<Item = usize> {
    let above = cell.checked_sub(columns);
    let below = Some(cell + columns).filter(|&below| below < cells);
    let left = (!cell.is_multiple_of(columns)).then(|| cell - 1);
    let right = (!(cell + 1).is_multiple_of(columns)).then_some(cell + 1);
    [above, left, right, below].into_iter().flatten()
}

/// Union-find. Each set is named by its least member.
pub struct DisjointSets {
    parents: Vec<usize>,
}

impl DisjointSets {
    pub fn new(size: usize) -> DisjointSets {
        DisjointSets { parents: (0..size).collect() }
    }

    pub fn find(&mut self, mut member: usize) -> usize {
        while self.parents[member] != member {
            self.parents[member] = self.parents[self.parents[member]];
            member = self.parents[member];
        }
        member
    }

    /// Says whether the two were apart.
    pub fn join(&mut self, a: usize, b: usize) -> bool {
        let a = self.find(a);
        let b = self.find(b);
        self.parents[a.max(b)] = a.min(b);
        a != b
    }
}
