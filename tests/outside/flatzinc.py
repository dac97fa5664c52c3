"""Random small FlatZinc has the same solutions in cmodel as in Gecode: flatzinc.py CMODEL [SEEDS]"""

import random
import subprocess
import sys
import tempfile
from pathlib import Path

# Argument types: an integer, a Boolean, a constant, a set; in capitals, arrays of one common length.
RELATIONS = {
    "int_eq": "ii", "int_ne": "ii", "int_le": "ii", "int_lt": "ii", "int_ge": "ii", "int_gt": "ii",
    "int_lin_eq": "KIk", "int_lin_ne": "KIk", "int_lin_le": "KIk", "int_lin_lt": "KIk", "int_lin_ge": "KIk",
    "int_lin_gt": "KIk", "bool_eq": "bb", "bool_ne": "bb", "bool_le": "bb", "bool_lt": "bb", "bool_clause": "BB",
    "bool_lin_eq": "KBk", "bool_lin_le": "KBk", "set_in": "is",
}  # fmt: skip
CONNECTIVES = {"bool_and": "bb", "bool_or": "bb", "bool_xor": "bb", "array_bool_and": "B", "array_bool_or": "B"}
FUNCTIONS = {
    "int_abs": "ii", "int_plus": "iii", "int_times": "iii", "int_div": "iii", "int_mod": "iii", "int_max": "iii",
    "int_min": "iii", "int_pow": "iii", "bool2int": "bi", "bool_not": "bb", "array_int_element": "iKi",
    "array_bool_element": "iTb", "array_var_int_element": "iIi", "array_var_bool_element": "iBb",
    "array_int_maximum": "iI", "array_int_minimum": "iI", "array_bool_xor": "B",
}  # fmt: skip
PREDICATES = [
    *((name + form, types + "b" * bool(form)) for name, types in RELATIONS.items() for form in ["", "_reif", "_imp"]),
    *((name + form, types + "b") for name, types in CONNECTIVES.items() for form in ["", "_imp"]),
    *FUNCTIONS.items(),
]
INTEGERS, BOOLEANS = ["x", "y", "z", "w"], ["p", "q", "r"]
BACKENDS = ["auto", "varisat", "cadical", "huub", "z3", "propagate", "diagram"]


def argument(chance: random.Random, kind: str, length: int) -> str:
    if kind.isupper():
        return "[" + ", ".join(argument(chance, kind.lower(), 0) for _ in range(length)) + "]"
    if kind == "s":
        return chance.choice(["{}", "-1..2", "{-2, 0, 3}"])
    if kind in "bt":
        return chance.choice(BOOLEANS if kind == "b" and chance.random() < 0.85 else ["true", "false"])
    return chance.choice(INTEGERS) if kind == "i" and chance.random() < 0.85 else str(chance.randint(-3, 3))


def for_gecode(name: str, args: list[str], fresh: str) -> tuple[str, str]:
    """Declarations and constraints. Gecode 6.2 has no variable exponent, and its `_imp` forms are incomplete."""
    if name == "int_pow":
        values = range(-4, 8)
        rows = [(x, y, x**y if y >= 0 else int(1 / x**-y)) for x in values for y in values if x != 0 or y >= 0]
        cells = [cell for row in rows if abs(row[2]) < 100 for cell in row]
        return "", f"constraint gecode_table_int([{', '.join(args)}], {cells});\n"
    if name.endswith("_imp"):
        whole = name.removesuffix("_imp") + ("" if name.removesuffix("_imp") in CONNECTIVES else "_reif")
        implied = f"constraint {whole}({', '.join([*args[:-1], fresh])});\nconstraint bool_le({args[-1]}, {fresh});\n"
        return f"var bool: {fresh};\n", implied
    return "", f"constraint {name}({', '.join(args)});\n"


def files(seed: int) -> tuple[str, str]:
    """For cmodel, and for Gecode. Each predicate in turn is the first constraint."""
    chance, own, theirs, constraints, their_constraints = random.Random(seed), "", "", "", ""
    for name in INTEGERS + BOOLEANS:
        lo = chance.randint(-4, 1)
        hi = lo + chance.randint(2, 6)
        domain = "bool" if name in BOOLEANS else chance.choice([f"{lo}..{hi}"] * 3 + [f"{{{lo}, {lo + 1}, {hi}}}"])
        shown = " :: output_var" if name == "x" or chance.random() < 0.7 else ""
        theirs += f"var {domain}: {name}{shown};\n"
        if domain == f"{lo}..{hi}" and chance.random() < 0.2:
            domain, constraints = "int", f"{constraints}constraint int_le({lo}, {name});\nconstraint int_le({name}, {hi});\n"
        own += f"var {domain}: {name}{shown};\n"
    for at, (name, types) in enumerate([PREDICATES[seed % len(PREDICATES)], *chance.sample(PREDICATES, chance.randint(0, 3))]):
        length = chance.randint(1, 3)
        args = [argument(chance, kind, length) for kind in types]
        defines = f" :: defines_var({args[-1]})" if args[-1] in INTEGERS + BOOLEANS and chance.random() < 0.6 else ""
        constraints += f"constraint {name}({', '.join(args)}){defines};\n"
        declared, posted = for_gecode(name, args, f"fresh{at}")
        theirs, their_constraints = theirs + declared, their_constraints + posted
    goal = chance.choice(["solve satisfy;\n"] * 4 + ["solve minimize x;\n", "solve maximize x;\n"])
    return own + constraints + goal, theirs + their_constraints + goal


def run(*command: object) -> str:
    ran = subprocess.run(list(map(str, command)), capture_output=True, text=True, timeout=120, check=False)
    assert ran.returncode == 0, f"{command}:\n{ran.stdout}{ran.stderr}"
    return ran.stdout


def solutions(output: str) -> list[frozenset[str]]:
    *found, marker = output.split("----------\n")
    assert marker.strip() == ("==========" if found else "=====UNSATISFIABLE====="), output[-300:]
    return [frozenset(solution.splitlines()) for solution in found]


def main(cmodel: str, seeds: int) -> None:
    solvable = 0
    with tempfile.TemporaryDirectory() as folder:
        own, theirs = Path(folder, "own.fzn"), Path(folder, "theirs.fzn")
        for seed in range(seeds):
            text, their_text = files(seed)
            own.write_text(text)
            theirs.write_text(their_text)
            backend = BACKENDS[seed // len(PREDICATES) % len(BACKENDS)]
            found = solutions(run(cmodel, "minizinc", "-a", "--backend", backend, own))
            expected, context = solutions(run("fzn-gecode", "-a", theirs)), f"seed {seed} on {backend}:\n{text}"
            solvable += bool(expected)
            if "satisfy" in text:
                assert set(found) == set(expected) and len(found) == len(set(found)), context
                assert int(run(cmodel, "count", own)) == len(found), context
            else:
                best = [[line for one in listed[-1:] for line in one if line.startswith("x =")] for listed in (found, expected)]
                assert best[0] == best[1], context
    assert solvable > seeds / 3, f"only {solvable} have a solution"
    print(f"{seeds} FlatZinc files, of which {solvable} have a solution, agree with Gecode")


if __name__ == "__main__":
    main(sys.argv[1], int(sys.argv[2]) if sys.argv[2:] else 2 * len(BACKENDS) * len(PREDICATES))
