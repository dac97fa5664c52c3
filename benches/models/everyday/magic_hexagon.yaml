# 1 to 19 in a hexagon, with 38 on each of its fifteen lines.
params:
  lines: [[1, 2, 3], [4, 5, 6, 7], [8, 9, 10, 11, 12], [13, 14, 15, 16], [17, 18, 19],
          [1, 4, 8], [2, 5, 9, 13], [3, 6, 10, 14, 17], [7, 11, 15, 18], [12, 16, 19],
          [3, 7, 12], [2, 6, 11, 16], [1, 5, 10, 15, 19], [4, 9, 14, 18], [8, 13, 17]]
variables:
  x: {shape: [19], domain: 1..19}
constraints:
  - all_different(x)
  - all(sum(x[i] for i in line) == 38 for line in lines)
