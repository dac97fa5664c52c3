"""cmodel under MiniZinc: its globals against Gecode, its messages, and its manual. under_minizinc.py CMODEL [ROUNDS]"""

import json
import os
import random
import re
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path

from flatzinc import run, solutions

ROOT = Path(__file__).resolve().parents[2]


def globals_in_use(chance: random.Random) -> Iterator[tuple[str, str, str | None]]:
    """Declarations, a constraint, and the predicate of ours that it must reach."""

    def numbers(count: int, lo: int, hi: int) -> list[int]:
        return [chance.randint(lo, hi) for _ in range(count)]

    first = chance.choice([-1, 0, 1, 3])
    x = f"array[{first}..{first + 3}] of var {first}..{first + 3}: x;"
    word, flags = "array[1..4] of var 0..3: x;", "array[1..5] of var bool: x;"
    yield x, "all_different(x)", "all_different"
    yield word, "alldifferent_except_0(x)", "all_different_except"
    yield x, "circuit(x)", "circuit"
    yield x, "subcircuit(x)", "subcircuit"
    for declared in (word, flags):
        for order in ("lex_less", "lex_lesseq"):
            yield declared, f"{order}(x[1..{chance.randint(1, 3)}], x[3..4])", "lex_le"
    yield word, f"table(x, array2d(1..6, 1..4, {numbers(24, 0, 4)}))", "table"
    yield flags, f"table(x, array2d(1..4, 1..5, [n = 1 | n in {numbers(20, 0, 1)}]))", "table"
    yield word, f"regular(x, 3, 2, array2d(1..3, 1..2, {numbers(6, 0, 3)}), 1, {{1, 3}})", "regular"
    yield word, f"regular(x, 3, 0..1, array2d(1..3, 0..1, {numbers(6, 0, 3)}), 1, {{2, 3}})", "regular"
    yield word, f"regular_nfa(x, 3, 2, array2d(1..3, 1..2, {[set(numbers(2, 1, 3)) for _ in range(6)]}), 1, {{3}})", "regular"
    tasks = f"array[1..3] of var 0..3: s; array[1..2] of var {chance.randint(-1, 1)}..2: d;"
    yield tasks, "disjunctive(s, d ++ [2])", "no_overlap"
    yield tasks, "disjunctive_strict(s, d ++ [0])", "no_overlap"
    loads = "array[1..3] of var 0..2: s; var 0..2: d; var 0..2: r; var -1..3: b;"
    yield loads, f"cumulative(s, [d, 2, {chance.randint(0, 2)}], [{chance.randint(1, 3)}, r, 1], b)", "cumulative"
    edges, graph = f"{numbers(6, 1, 4)}, {numbers(6, 1, 4)}", "array[1..4] of var bool: ns; array[1..6] of var bool: es;"
    yield graph, f"connected({edges}, ns, es)", "connected"
    yield graph + "var 1..4: r;", f"tree(4, 6, {edges}, r, ns, es)", "acyclic"
    yield graph, f"tree({edges}, 2, ns, es)", "acyclic"
    yield graph, f"path(4, 6, {edges}, 1, {chance.randint(1, 4)}, ns, es)", "path"
    yield graph + "var 1..4: s; var 1..4: t;", f"path({edges}, s, t, ns, es)", "connected"
    yield x + "var -2..6: i;", f"x[i] = max(x) /\\ min(x) > {first}", None
    yield word, f"(x[1] - 2) div (x[2] - 1) = (x[3] - {chance.randint(0, 3)}) mod 2", None
    yield "var set of 1..3: a; var set of 2..4: b;", f"card(a union b) = {chance.randint(1, 3)} /\\ a != b", None


def edge_cases() -> Iterator[tuple[str, str]]:
    """Declarations and a constraint: our globals on empty, one-item, offset and negative arguments."""
    for index in ("1..0", "-2..-2", "-1..0"):
        x = f"var bool: q; array[{index}] of var -2..1: x;"
        for call in ("all_different(x)", "alldifferent_except_0(x)", "circuit(x)", "subcircuit(x)", "disjunctive(x, x)", "disjunctive_strict(x, x)"):
            # The library of version 2.6 refuses these of nothing.
            if index != "1..0" or not call.startswith(("circuit", "subcircuit", "disjunctive(")):
                yield x, call
        for order in ("lex_less", "lex_lesseq"):
            yield x, f"{order}(x, [0])"
            yield x, f"{order}([-1, 0], x)"
        yield x, f"cumulative(x, array1d({index}, [2 | i in {index}]), array1d({index}, [i + 3 | i in {index}]), 3 + q)"
    one = "array[0..0] of var -2..1: x;"
    yield one, "table(x, array2d(1..2, 0..0, [-2, 5]))"
    yield one, "table(x, array2d(1..0, 0..0, []))"
    yield one, "regular(x, 2, -1..0, array2d(1..2, -1..0, [2, 1, 0, 2]), 1, {2})"
    yield one, "regular_nfa(x, 1, 1, array2d(1..1, 1..1, [{1}]), 1, {1})"
    for nodes, edges, ends in (("1..1", "1..0", "[], []"), ("1..1", "1..1", "[1], [1]"), ("-1..1", "1..2", "[-1, 0], [0, -1]")):
        graph = f"array[{nodes}] of var bool: ns; array[{edges}] of var bool: es; var {nodes}: s; var {nodes}: t;"
        for call in (f"connected({ends}, ns, es)", f"tree({ends}, s, ns, es)", f"path({ends}, s, t, ns, es)"):
            yield graph, call


def check_edge_cases(cmodel: str, folder: Path) -> None:
    model = folder / "edge.mzn"
    for declared, constraint in edge_cases():
        model.write_text(f'include "globals.mzn";\n{declared}\nconstraint {constraint};\n')
        expected = set(solutions(run("minizinc", "--solver", "gecode", "-G", "std", "-a", model)))
        assert int(run(cmodel, "count", model)) == len(expected), f"{declared} {constraint}"


def check_counts(cmodel: str, folder: Path) -> None:
    """Where FlatZinc's output variables are not the model's, or Gecode has no answer to compare with."""
    model = folder / "counted.mzn"
    for text, expected in [
        ("var opt bool: x;", 3),
        ("array[1..2, 0..1] of var opt bool: x; constraint absent(x[1, 0]);", 27),
        ("var opt bool: x; var bool: y; constraint deopt(x) = y;", 4),
        ("enum E = {A, B}; array[E] of var opt E: x; var opt -1..1: y;", 36),
        ("mzn_absent_zero = false; var opt 1..3: x;", 4),
        ("array[1..0] of var 1..1: x; var bool: q; constraint circuit(x) /\\ subcircuit(x);", 2),
        ("array[1..1] of var 1..1: x; var bool: q; constraint q = circuit(x); constraint not q;", 1),
    ]:
        model.write_text(f'include "globals.mzn";\n{text}\n')
        assert int(run(cmodel, "count", model)) == expected, text


def check_nothing_is_written(cmodel: str, folder: Path) -> None:
    own = folder / "own"
    own.mkdir()
    files = {"m.mzn": "var 1..3: x; constraint x > 3;", "m.paths": "mine", "m.fzn": "mine", "m.ozn": "mine"}
    for name, text in files.items():
        (own / name).write_text(text)
    for command in ("explain", "count"):
        subprocess.run([cmodel, command, "m.mzn"], cwd=own, capture_output=True, check=False)
    assert {file.name: file.read_text() for file in own.iterdir()} == files


def check_globals(cmodel: str, folder: Path, rounds: int) -> None:
    model, reached, compared = folder / "model.mzn", set(), 0

    def listed(declared: str, constraint: str, *solver: str) -> list[frozenset[str]]:
        model.write_text(f'include "globals.mzn";\n{declared}\nconstraint {constraint};\nsolve satisfy;\n')
        output = run("minizinc", "--solver", *solver, "-a", "--non-unique", model)
        # Gecode writes a set of neighbours as a range.
        return solutions(re.sub(r"= (\d)\.\.(\d);", lambda to: f"= {{{','.join(map(str, range(int(to[1]), int(to[2]) + 1)))}}};", output))

    for seed in range(rounds):
        wanted = set()
        for declared, constraint, predicate in globals_in_use(random.Random(seed)):
            expected, found = set(listed(declared, constraint, "gecode", "-G", "std")), listed(declared, constraint, "cmodel")
            context = f"seed {seed}: {declared} {constraint}"
            assert set(found) == expected and len(found) == len(expected), f"{context}\n{set(found) ^ expected}"
            assert int(run(cmodel, "count", model)) == len(expected), context
            flat = run("minizinc", "--solver", "cmodel", "-c", "--no-output-ozn", "--output-fzn-to-stdout", model)
            reached |= {predicate} if f"constraint cmodel_{predicate}" in flat else set()
            wanted |= {predicate} - {None}
            compared += 1
            # MiniZinc's own library can't negate most of these, so the others are what is left of all assignments.
            if predicate in {"all_different", "circuit", "subcircuit", "lex_le", "table", "regular"} and "nfa" not in constraint:
                others = set(listed(declared, "true", "gecode", "-G", "std")) - expected
                assert set(listed(declared, f"not {constraint}", "cmodel")) == others, f"not {context}"
    assert reached == wanted, f"these never reached cmodel whole: {wanted - reached}"
    print(f"{compared} MiniZinc models agree with Gecode")


def check_messages(cmodel: str, folder: Path) -> None:
    def refusal(text: str, path: str = os.environ["PATH"]) -> tuple[str, int | None]:
        (folder / "bad.mzn").write_text(text)
        command = [cmodel, "count", "bad.mzn", "--format=json"]
        ran = subprocess.run(command, cwd=folder, env={**os.environ, "PATH": path}, capture_output=True, text=True, check=False)
        assert ran.returncode == 2, ran
        return ran.stderr, json.loads(ran.stdout)["errors"][0]["line"]

    message, line = refusal("var 1..3: x;\nvar 0.0..1.0: share;\nconstraint share * 3 > x;")
    assert message.startswith("bad.mzn:2:") and "no float variables" in message and line == 2, message
    assert "undefined identifier `y'" in refusal("var 1..3: x;\nconstraint y > x;")[0]
    assert "apt install minizinc" in refusal("var 1..3: x;", path=str(folder))[0]


def check_manual(cmodel: str, folder: Path) -> None:
    """As tests/cli/docs.rs does for the pages that need no MiniZinc."""
    environment = {**os.environ, "HOME": str(folder), "MZN_SOLVER_PATH": "", "PATH": f"{Path(cmodel).parent}:{os.environ['PATH']}"}
    blocks = re.findall(r"\n```(\w+)\n(.*?)\n```", (ROOT / "docs/minizinc.md").read_text(), re.DOTALL)
    for text in (text for kind, text in blocks if kind == "minizinc"):
        (folder / text.split()[1]).write_text(text + "\n")
    examples = [example for kind, text in blocks if kind == "console" for example in re.split(r"(?m)^\$ ", text + "\n")[1:]]
    for example in examples:
        line, _, expected = example.partition("\n")
        ran = subprocess.run(["sh", "-c", f"exec 2>&1; {line}"], cwd=folder, env=environment, capture_output=True, text=True, check=False)
        assert re.fullmatch(re.escape(expected).replace(re.escape("...\n"), "(?s:.*)"), ran.stdout), f"$ {line}\n{ran.stdout}"
    assert len(examples) > 4


def main(cmodel: str, rounds: int) -> None:
    with tempfile.TemporaryDirectory() as folder:
        os.environ["MZN_SOLVER_PATH"] = folder
        run(cmodel, "minizinc", "--install", folder)
        check_globals(cmodel, Path(folder), rounds)
        check_edge_cases(cmodel, Path(folder))
        check_counts(cmodel, Path(folder))
        check_nothing_is_written(cmodel, Path(folder))
        check_messages(cmodel, Path(folder))
        check_manual(cmodel, Path(folder))


if __name__ == "__main__":
    main(os.path.abspath(sys.argv[1]), int(sys.argv[2]) if sys.argv[2:] else 3)
