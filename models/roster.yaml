# A ward's roster, from spreadsheets. docs/rosters.md walks through a month for twenty people.
#
#   $ cmodel solve models/roster.yaml | tail -1
#   Penalty: 0, proved optimal.
name: Ward roster
enums:
  Nurse: {column: staff.name}
  Shift: [day, night, "off"]
params:
  days: 28
  staff:
    table: |
      name,senior
      Amara,true
      Björn,true
      Chloé,false
      D'Arcy,false
  leave:
    table: |
      nurse,first,last
  requests:
    table: |
      nurse,date,shift,weight
      Björn,1,night,2
  need: {day: 3 * len(staff) // 10, night: 3 * len(staff) // 20, "off": 0}
  most: 15
variables:
  shift: {shape: [Nurse, days], domain: Shift}
constraints:
  - cover: all(count(shift[.., d], s) >= need[s] for d in 1..days for s in Shift)
  - a senior by day: all(any(shift[p.name, d] == day for p in staff if p.senior) for d in 1..days)
  - rest after a night: all(shift[n, d] == night -> shift[n, d + 1] != day for n in Nurse for d in 1..days - 1)
  - contract: all(days - count(shift[n], off) <= most for n in Nurse)
  - leave ends after it starts: all(l.first <= l.last for l in leave)
  - leave: all(shift[l.nurse, d] == off for l in leave for d in l.first..l.last)
prefer:
  - requests: {for: r in requests, rule: "shift[r.nurse, r.date] == r.shift", weight: r.weight}
  - no long runs: all(off in shift[n, d..d + 5] for n in Nurse for d in 1..days - 5)
