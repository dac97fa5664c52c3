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
  - day {d} needs {need[s]} on the {s} shift: all(count(shift[.., d], s) >= need[s] for d in 1..days for s in Shift)
  - day {d} needs a senior on the day shift:
      all(any(shift[p.name, d] == day for p in staff if p.senior) for d in 1..days)
  - after a night on day {d}, {n} has no day shift:
      all(shift[n, d] == night -> shift[n, d + 1] != day for n in Nurse for d in 1..days - 1)
  - the contract of {n} allows {most} shifts: all(days - count(shift[n], off) <= most for n in Nurse)
  - the leave of {l.nurse} from day {l.first} ends after it starts: all(l.first <= l.last for l in leave)
  - on day {d}, {l.nurse} is on leave: all(shift[l.nurse, d] == off for l in leave for d in l.first..l.last)
prefer:
  - on day {r.date}, {r.nurse} asks for {r.shift}:
      {for: r in requests, rule: "shift[r.nurse, r.date] == r.shift", weight: r.weight}
  - from day {d} on, {n} has a day off within six days:
      all(off in shift[n, d..d + 5] for n in Nurse for d in 1..days - 5)
