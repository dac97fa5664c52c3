# Numbers for the nodes of the Petersen graph, so that its edges have the differences 1 to 15.
params:
  edges: [[1, 2], [2, 3], [3, 4], [4, 5], [5, 1], [1, 6], [2, 7], [3, 8], [4, 9], [5, 10], [6, 8], [8, 10], [10, 7], [7, 9], [9, 6]]
variables:
  label: {shape: [10], domain: 0..15}
constraints:
  - all_different(label)
  - all_different(abs(label[a] - label[b]) for a, b in edges)
