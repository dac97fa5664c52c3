# A small roster, for which the peers have models too.
name: A nurse roster
enums:
  Nurse: [A, B, C, D, E]
  Day: [Mon, Tue, Wed, Thu, Fri, Sat, Sun]
  Shift: [early, late, night, free]
params:
  needed: {early: 1, late: 1, night: 1, free: 0}
  nights: 2
  wishes: [[A, Sat], [A, Sun], [B, Sat], [C, Sat], [D, Mon], [E, Wed]]   # days that a nurse would like off
variables:
  shift: {shape: [Nurse, Day], domain: Shift}
constraints:
  - cover: all(count(shift[.., d], s) >= needed[s] for d in Day for s in Shift if s != free)
  - workload: all(2 <= count(shift[n], free) <= 3 for n in Nurse)
  - few nights: all(count(shift[n], night) <= nights for n in Nurse)
  # State 2 is the day after a night shift, which is followed by another or by a free day.
  - rest after nights: >
      all(regular(shift[n], [[1, early, 1], [1, late, 1], [1, free, 1], [1, night, 2], [2, night, 2], [2, free, 1]],
      1, [1, 2]) for n in Nurse)
  - whole weekends: all(shift[n, Sat] == night -> shift[n, Sun] == night for n in Nurse)
minimize: count(shift[n, d] != free for n, d in wishes)
