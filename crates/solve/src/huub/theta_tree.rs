//! Vilím's Θ-Λ tree: the earliest time at which a set of tasks can be done on one machine.
//!
//! The leaves are the tasks in the order of their earliest starts. A white task is in the set. Of the grey ones, any
//! one may join it.

/// Far enough from the end of the integers that lengths can be added to it.
const NEVER: i64 = i64::MIN / 2;

#[derive(Clone, Copy, Debug)]
struct Node {
    length: i64,
    end: i64,
    length_with_grey: i64,
    end_with_grey: i64,
}

const EMPTY: Node = Node { length: 0, end: NEVER, length_with_grey: 0, end_with_grey: NEVER };

#[derive(Clone, Debug)]
pub struct ThetaTree {
    /// A heap from index 1, whose second half is the leaves.
    nodes: Vec<Node>,
}

fn white(earliest_start: i64, length: i64) -> Node {
    let end = earliest_start + length;
    Node { length, end, length_with_grey: length, end_with_grey: end }
}

impl ThetaTree {
    pub fn new(tasks: usize) -> ThetaTree {
        ThetaTree { nodes: vec![EMPTY; 2 * tasks.next_power_of_two()] }
    }

    fn first_leaf(&self) -> usize {
        self.nodes.len() / 2
    }

    fn update(&mut self, node: usize) {
        let left = self.nodes[2 * node];
        let right = self.nodes[2 * node + 1];
        let grey_before_right = left.end_with_grey + right.length;
        let grey_within_right = right.end_with_grey.max(left.end + right.length_with_grey);
        self.nodes[node] = Node {
            length: left.length + right.length,
            end: right.end.max(left.end + right.length),
            length_with_grey: (left.length_with_grey + right.length).max(left.length + right.length_with_grey),
            end_with_grey: grey_before_right.max(grey_within_right),
        };
    }

    fn set(&mut self, leaf: usize, value: Node) {
        let mut node = self.first_leaf() + leaf;
        self.nodes[node] = value;
        while node > 1 {
            node /= 2;
            self.update(node);
        }
    }

    pub fn clear(&mut self) {
        self.nodes.fill(EMPTY);
    }

    /// Makes every task white. Each is an earliest start and a length.
    pub fn fill(&mut self, tasks: impl Iterator<Item = (i64, i64)>) {
        let first_leaf = self.first_leaf();
        for (leaf, (earliest_start, length)) in self.nodes[first_leaf..].iter_mut().zip(tasks) {
            *leaf = white(earliest_start, length);
        }
        for node in (1..first_leaf).rev() {
            self.update(node);
        }
    }

    pub fn insert(&mut self, leaf: usize, earliest_start: i64, length: i64) {
        self.set(leaf, white(earliest_start, length));
    }

    pub fn make_grey(&mut self, leaf: usize) {
        self.set(leaf, Node { length: 0, end: NEVER, ..self.nodes[self.first_leaf() + leaf] });
    }

    pub fn remove(&mut self, leaf: usize) {
        self.set(leaf, EMPTY);
    }

    /// When the white tasks can be done at the earliest. It lies before all times if there are none.
    pub fn end(&self) -> i64 {
        self.nodes[1].end
    }

    /// The same with the grey task that delays them most.
    pub fn end_with_grey(&self) -> i64 {
        self.nodes[1].end_with_grey
    }

    /// The leaf from which the white tasks run without a gap until [`ThetaTree::end`].
    pub fn critical_start(&self) -> usize {
        self.critical_start_below(1)
    }

    fn critical_start_below(&self, mut node: usize) -> usize {
        while node < self.first_leaf() {
            let is_right = self.nodes[node].end == self.nodes[2 * node + 1].end;
            node = 2 * node + usize::from(is_right);
        }
        node - self.first_leaf()
    }

    /// Where a grey task delays the end: the leaf from which tasks then run without a gap, and that grey leaf.
    pub fn critical_start_and_grey(&self) -> (usize, usize) {
        debug_assert!(self.end_with_grey() > self.end());
        let mut node = 1;
        while node < self.first_leaf() {
            let end = self.nodes[node].end_with_grey;
            let left = self.nodes[2 * node];
            let right = self.nodes[2 * node + 1];
            if end == right.end_with_grey {
                node = 2 * node + 1;
            } else if end == left.end + right.length_with_grey {
                return (self.critical_start_below(2 * node), self.longest_grey_below(2 * node + 1));
            } else {
                node *= 2;
            }
        }
        let leaf = node - self.first_leaf();
        (leaf, leaf)
    }

    fn longest_grey_below(&self, mut node: usize) -> usize {
        let grey_length = |node: usize| self.nodes[node].length_with_grey - self.nodes[node].length;
        while node < self.first_leaf() {
            node = 2 * node + usize::from(grey_length(2 * node + 1) > grey_length(2 * node));
        }
        node - self.first_leaf()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_tree_agrees_with_running_the_tasks_in_order() {
        for seed in 0..300 {
            let mut random = fastrand::Rng::with_seed(seed);
            let mut tasks: Vec<_> = (0..random.usize(1..10)).map(|_| (random.i64(-20..20), random.i64(1..9))).collect();
            tasks.sort_unstable();
            let (whites, greys): (Vec<usize>, Vec<usize>) =
                (0..tasks.len()).partition(|&leaf| leaf == 0 || random.bool());
            let mut tree = ThetaTree::new(tasks.len());
            tree.fill(tasks.iter().copied());
            for &leaf in greys.iter() {
                tree.make_grey(leaf);
            }
            let end_from = |first: usize, grey: Option<usize>| {
                let chosen = (first..tasks.len()).filter(|leaf| whites.contains(leaf) || Some(*leaf) == grey);
                tasks[first].0 + chosen.map(|leaf| tasks[leaf].1).sum::<i64>()
            };
            let end = |grey: Option<usize>| whites.iter().chain(&grey).map(|&first| end_from(first, grey)).max();
            assert_eq!(Some(tree.end()), end(None));
            assert_eq!(tree.end(), end_from(tree.critical_start(), None));
            assert_eq!(Some(tree.end_with_grey()), greys.iter().map(|&grey| end(Some(grey))).fold(end(None), Ord::max));
            if tree.end_with_grey() > tree.end() {
                let (first, grey) = tree.critical_start_and_grey();
                assert_eq!(tree.end_with_grey(), end_from(first, Some(grey)));
            }
        }
    }
}
