import doctest
import itertools
import os
import signal
import subprocess
import sys
import threading
from pathlib import Path

import cmodel
import nbclient
import nbformat
import numpy
import pandas
import pytest

ROOT = Path(__file__).parents[3]
MODELS = ROOT / "models"
TABLE = {
    "enums": {"Item": {"column": "stock.item"}},
    "params": {"stock": {"table": "item,size\nbolt,4\n"}, "room": 5},
    "variables": {"taken": {"shape": ["Item"], "domain": "bool"}},
    "constraints": "sum(s.size * taken[s.item] for s in stock) <= room",
}


def ruler():
    return cmodel.load(MODELS / "golomb.yaml", params={"n": 16})


def test_the_manual_says_what_happens(monkeypatch):
    monkeypatch.chdir(ROOT)
    text = (ROOT / "docs/python.md").read_text(encoding="utf-8").replace("```", "")
    result = doctest.DocTestRunner(optionflags=doctest.ELLIPSIS).run(doctest.DocTestParser().get_doctest(text, {}, "manual", None, 0))
    assert result.failed == 0 and result.attempted > 10


def test_a_count_is_an_int_of_any_size():
    assert cmodel.Puzzle({"variables": {"x": {"shape": [20000], "domain": "bool"}}}).count() == 2**20000


def test_params_are_values_in_any_container():
    rows = [{"item": "O'Neil: [x]", "size": 2}, {"item": "1 + 1", "size": 4.0}]
    for stock in (rows, pandas.DataFrame(rows), pandas.DataFrame(rows).set_index("item"), [list(row.values()) for row in rows]):
        assert cmodel.Puzzle(TABLE, params={"stock": stock, "room": numpy.int32(5)}).count() == 3
    matrix = {"params": {"m": [[0]]}, "variables": {"x": "0..99"}, "constraints": "x == m[2, 1]"}
    assert cmodel.Puzzle(matrix, params={"m": numpy.arange(4.0).reshape(2, 2)}).solve() == {"x": 2}
    for text in ("2 + 3", "two"):
        with pytest.raises(cmodel.InputError):
            cmodel.Puzzle(TABLE, params={"room": text})


def test_bad_input_has_its_place_and_its_help():
    with pytest.raises(cmodel.InputError) as caught:
        cmodel.Puzzle("variables: {x: 1..9}\nconstraints: x / 2 == 3")
    assert (caught.value.line, caught.value.column) == (2, 14) and "`a // b`" in caught.value.help
    with pytest.raises(cmodel.InputError):
        ruler().count(shard=(3, 2))
    with pytest.raises(TypeError):
        ruler().solve(time=1)


def test_running_out_of_time_is_never_an_answer():
    best = cmodel.load(MODELS / "golomb.yaml", params={"n": 13}).solve(timeout=2)
    assert not best.optimal and best.bound < best.objective
    for call in (ruler().count, ruler().sample, lambda timeout: next(ruler().solutions(timeout=timeout))):
        with pytest.raises(cmodel.Timeout):
            call(timeout=0.2)


def test_solutions_are_lazy():
    assert len(list(itertools.islice(cmodel.load(MODELS / "open6.yaml").solutions(), 3))) == 3


def test_another_thread_runs_and_can_interrupt():
    puzzle = ruler()
    # A shell starts its background jobs with this signal ignored.
    signal.signal(signal.SIGINT, signal.default_int_handler)
    threading.Timer(0.3, os.kill, [os.getpid(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        puzzle.solve(timeout=60)
    assert cmodel.load(MODELS / "q3.yaml").count() == 96


def test_the_command_comes_with_it():
    command = [Path(sys.executable).with_name("cmodel"), "count", MODELS / "q3.yaml"]
    assert subprocess.run(command, capture_output=True, text=True).stdout == "96\n"


def test_a_solution_draws_itself_in_a_notebook():
    notebook = nbformat.v4.new_notebook(cells=[nbformat.v4.new_code_cell(f"import cmodel\ncmodel.load({str(MODELS / 'q3.yaml')!r}).solve()")])
    nbclient.NotebookClient(notebook, timeout=60).execute()
    assert notebook.cells[0].outputs[0].data["image/svg+xml"].count("<circle") == 11


def test_check_gives_the_objective():
    verdict = cmodel.Puzzle({"variables": {"x": "1..9"}, "maximize": "2 * x"}).check({"x": 4})
    assert verdict and verdict["objective"] == 8


def test_a_player_gets_steps_and_an_author_a_graded_puzzle():
    rules = cmodel.Puzzle("variables: {x: {shape: [4], domain: 1..4}}\nconstraints: all_different(x)\nclues: {x: ....}")
    puzzle = cmodel.Puzzle(rules.generate(seed=1, difficulty="easy")["file"])
    assert puzzle.grade()["difficulty"] == "easy"
    (step,) = puzzle.steps()["steps"]
    assert puzzle.hint(one=True)["steps"] == [step]
    assert rules.check(entries={"x": [1, 2, None, None]})
    assert rules.check(entries={"x": [1, 2, 3, 3]})["wrong"] in (["x[3]"], ["x[4]"])
    assert rules.steps(entries={"x": [1, 2, 3, None]})["solved"]


def test_an_estimate_and_a_count_of_classes():
    ring = cmodel.Puzzle("variables: {x: {shape: [6], domain: 1..2}}\nsymmetry: {move: {x: rotated(x)}}")
    assert ring.count(up_to_symmetry=True) == 14
    assert ring.estimate(seed=1)["estimate"] == "64"


def test_pandas_gives_and_gets_quantities():
    import datetime
    import io
    from decimal import Decimal

    import numpy
    import openpyxl
    import pandas

    model = """
enums: {Name: {column: t.name}}
params:
  t: {blank: {rate: 1.5}, table: "name,day,at,rate\\nA,2027-01-01,08:00,2.5"}
  away: {rows: Name, columns: 2027-02-01..2027-02-02, blank: false, table: name}
  extra: 0
  last: 2027-01-01
report:
  Rows: {for: r in t, columns: {name: r.name, at: r.day + r.at, rate: r.rate + extra, away: "away[r.name, r.day]", left: last - r.day}}
"""
    days = pandas.to_datetime(["2027-02-01", "2027-02-02"])
    table = pandas.DataFrame(
        {"name": ["=1+1", "B"], "day": days, "at": [datetime.time(8, 30), pandas.Timedelta(hours=25)], "rate": [0.1 + 0.2, pandas.NA]}
    )
    away = pandas.DataFrame([[None, True], [None, True]], index=["=1+1", "B"], columns=days)
    params = {"t": table, "away": away, "extra": Decimal("0.05"), "last": numpy.datetime64("2027-02-03T00:00", "ns")}
    solution = cmodel.Puzzle(model, params).solve()
    rows = [
        ["=1+1", datetime.datetime(2027, 2, 1, 8, 30), Decimal("0.35"), False, 2],
        ["B", datetime.datetime(2027, 2, 3, 1), Decimal("1.55"), True, 1],
    ]
    assert solution.reports["Rows"].values.tolist() == rows
    sheet = openpyxl.load_workbook(io.BytesIO(solution.to_xlsx()))["Rows"]
    assert [list(row) for row in sheet.values][1:] == [[*row[:2], float(row[2]), *row[3:]] for row in rows]
    assert (sheet["A2"].data_type, sheet.freeze_panes) == ("s", "B2")
