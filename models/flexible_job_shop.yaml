# A workshop in which each step of a job can be done on one of several machines, at different speeds.
#
#   $ cmodel solve models/flexible_job_shop.yaml | tail -1
#   Objective: 11, proved optimal.
name: A flexible job shop
enums:
  Job: {column: options.job}
  Machine: {column: options.machine}
params:
  options:
    key: [job, step, machine]
    table: |
      job,step,machine,minutes
      Gate,1,Saw,3
      Gate,1,Laser,2
      Gate,2,Press,4
      Gate,3,Welder,3
      Rail,1,Laser,4
      Rail,1,Saw,6
      Rail,2,Welder,3
      Rail,2,Press,5
      Sign,1,Laser,3
      Sign,2,Press,2
      Sign,2,Saw,3
      Sign,3,Welder,2
  # An operation is a step of a job. Its first row stands for it.
  operations: "[o for o in options if o.machine == [p.machine for p in options if p.job == o.job and p.step == o.step][1]]"
  Operation: 1..len(operations)
  horizon: sum(options.minutes)
variables:
  start: {shape: [Operation], domain: 0..horizon}
  machine: {shape: [Operation], domain: Machine}
define:
  "option(i, m)": "[operations[i].job, operations[i].step, m]"
  "minutes(i, m)": options[operations[i].job, operations[i].step, m].minutes
  length: "[minutes(i, machine[i]) for i in Operation]"
  "able(m)": "[i for i in Operation if option(i, m) in options]"
  "of(j)": "[i for i in Operation if operations[i].job == j]"
constraints:
  - step {operations[i].step} of {operations[i].job} has a machine that can do it:
      all(option(i, machine[i]) in options for i in Operation)
  - the steps of {j} are done in order:
      all(start[a] + length[a] <= start[b] for j in Job for own in [of(j)] for a in own
          for after in [[operations[b].step for b in own if operations[b].step > operations[a].step]]
          for b in own if len(after) > 0 and operations[b].step == min(after))
  - "{m} does one thing at a time":
      all(no_overlap([start[i] for i in own if machine[i] == m], [minutes(i, m) for i in own])
          for m in Machine for own in [able(m)])
minimize: max(start[i] + length[i] for i in Operation)
report:
  Schedule:
    for: i in Operation
    columns:
      job: operations[i].job
      step: operations[i].step
      machine: machine[i]
      start: start[i]
      end: start[i] + length[i]
    sort: [machine, start]
picture:
  bars: {start: start, length: length, row: machine, label: operations.job}
