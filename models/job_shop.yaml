# Fisher and Thompson's 6x6 job shop (1963), known as ft06. Each job visits the machines in its own order, and a
# machine does one thing at a time. It shows `no_overlap`, and with `--format svg` a Gantt chart.
#
#   $ cmodel solve models/job_shop.yaml
#   ...
#   Objective: 55, proved optimal.
name: A job shop
params:
  machine: [[3, 1, 2, 4, 6, 5], [2, 3, 5, 6, 1, 4], [3, 4, 6, 1, 2, 5],
            [2, 1, 3, 4, 5, 6], [3, 2, 5, 6, 1, 4], [2, 4, 6, 1, 5, 3]]
  length: [[1, 3, 6, 7, 3, 6], [8, 5, 10, 10, 10, 4], [5, 4, 8, 9, 1, 7],
           [5, 5, 5, 3, 8, 9], [9, 3, 5, 4, 3, 1], [3, 3, 9, 10, 4, 1]]
  jobs: max(len(machine), len(length))
  steps: max(len(job) for table_of in [machine, length] for job in table_of)
variables:
  start: {shape: [jobs, steps], domain: 0..sum(length)}
define:
  "on(m, table_of)": "[table_of[j, k] for j in 1..jobs for k in 1..steps if machine[j, k] == m]"
constraints:
  - job {j} ends step {k} before it starts the next:
      all(start[j, k] + length[j, k] <= start[j, k + 1] for j in 1..jobs for k in 1..steps - 1)
  - machine {m} does one thing at a time:
      all(no_overlap(on(m, start), on(m, length)) for m in min(machine)..max(machine))
minimize: max(start[j, steps] + length[j, steps] for j in 1..jobs)
picture:
  bars: {start: start, length: length, row: machine, label: "[j for j in 1..jobs for k in 1..steps]"}
