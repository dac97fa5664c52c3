"""Twenty sequences of the OEIS, each as a model that was written once, with one of its terms."""

from math import comb, factorial

PERMUTATION = "variables: {p: {shape: [n], domain: 1..n}}\nconstraints:\n  - all_different(p)\n  - "
MAP = "variables: {f: {shape: [n], domain: 1..n}}\nconstraints: "
MATRIX = "variables: {x: {shape: [n, n], domain: bool}}\nconstraints:\n  - "
GRAPH = MATRIX + "x == transposed(x) and not any(x[i, i] for i in 1..n)\n"
EDGES = """define:
  pairs: "[[i, j] for i in 1..n for j in i + 1..n]"
  g: graph(pairs, e)
variables: {e: {shape: ["n * (n - 1) // 2"], domain: bool}}
constraints: """

# A name, the value of n, the model, and the count.
SEQUENCES: list[tuple[str, int, str, int]] = [
    ("A000166 derangements", 20, PERMUTATION + "all(p[i] != i for i in 1..n)", 895014631192902121),
    ("A000179 ménages", 16, PERMUTATION + "all(p[i] != i and p[i] != i % n + 1 for i in 1..n)", 2649391469058),
    ("A000111 alternating permutations", 16, PERMUTATION + "all((p[i] < p[i + 1]) == (i % 2 == 1) for i in 1..n - 1)", 19391512145),
    ("A000170 queens", 20, PERMUTATION + "all_different(p[i] + i for i in 1..n) and all_different(p[i] - i for i in 1..n)", 39029188884),
    ("A000670 weak orders", 14, MAP + "all(k + 1 in f -> k in f for k in 1..n - 1)", 10641342970443),
    ("A000248 idempotent maps", 14, MAP + "all(f[f[i]] == f[i] for i in 1..n)", sum(comb(14, k) * k ** (14 - k) for k in range(15))),
    ("A000272 parking functions", 12, MAP + "all(count(x <= k for x in f) >= k for k in 1..n)", 13**11),
    ("A000296 partitions without singletons", 16, MAP + "all(count(f, k) != 1 for k in 1..n)\nsymmetry: {values_of: f}", 1216070380),
    (
        "A000108 Dyck paths",
        30,
        "variables: {s: {shape: [2 * n], domain: [-1, 1]}}\nconstraints: sum(s) == 0 and all(sum(s[1..k]) >= 0 for k in 1..2 * n)",
        comb(60, 30) // 31,
    ),
    ("A000041 partitions", 200, "variables: {m: {shape: [n], domain: 0..n}}\nconstraints: sum(k * m[k] for k in 1..n) == n", 3972999029388),
    (
        "A000798 topologies",
        8,
        MATRIX + "all(x[i, i] for i in 1..n)\n  - all(x[i, j] and x[j, k] -> x[i, k] for i in 1..n for j in 1..n for k in 1..n)",
        642779354,
    ),
    (
        "A213434 triangle-free graphs",
        9,
        GRAPH + "  - all(not (x[i, j] and x[j, k] and x[i, k]) for i in 1..n for j in i + 1..n for k in j + 1..n)",
        246348115,
    ),
    ("A000088 unlabelled graphs", 12, GRAPH + "symmetry: {nodes_of: x}", 165091172592),
    ("A001187 connected graphs", 9, EDGES + "connected(g) and all(degree(g, v) > 0 for v in 1..n)", 66296291072),
    ("A001858 forests", 11, EDGES + "acyclic(g)", 4767440679),
    ("A001499 matrices with two ones in each line", 10, MATRIX + "all(count(line) == 2 for line in x + transposed(x))", 1371785398200),
    ("A002720 rooks", 14, MATRIX + "all(count(line) <= 1 for line in x + transposed(x))", sum(factorial(k) * comb(14, k) ** 2 for k in range(15))),
    ("A063443 kings", 9, MATRIX + "all(count(x[r..r + 1, c..c + 1]) <= 1 for r in 1..n - 1 for c in 1..n - 1)", 269718819131),
    (
        "A005130 alternating sign matrices",
        10,
        "variables: {x: {shape: [n, n], domain: -1..1}}\n"
        "constraints: all(sum(v) == 1 and all(sum(v[1..k]) in 0..1 for k in 1..n) for v in x + transposed(x))",
        129534272700,
    ),
    (
        "A176127 Langford pairings",
        15,
        "variables: {at: {shape: [n], domain: 1..2 * n}}\n"
        "constraints: all_different(at, [at[k] + k + 1 for k in 1..n]) and all(at[k] + k + 1 <= 2 * n for k in 1..n)",
        79619280,
    ),
]
