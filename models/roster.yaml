# A ward's week, with dates and pay. docs/rosters.md fills it from roster.xlsx, and walks through the planner's job.
#
#   $ cmodel solve models/roster.yaml | tail -1
#   Penalty: 970.47, proved optimal.
name: Ward roster
enums:
  Nurse: {column: staff.name}
  Shift: [early, late, "off"]
params:
  staff:
    key: name
    blank: {senior: false}
    table: |
      name,senior,hours,rate
      Amara,yes,37.5,24.00
      Björn,yes,22.5,23.50
      Chloé,,30,19.25
  cover:
    key: date
    table: |
      date,early,late
      2027-02-05,1,1
      2027-02-06,1,1
      2027-02-07,1,0
  Day: min(cover.date)..max(cover.date)
  leave:
    rows: Nurse
    columns: Day
    blank: false
    table: |
      name,2027-02-05
      Björn,x
  requests:
    table: |
      nurse,date,shift,weight
      Chloé,2027-02-05,early,25
  sick:
    table: |
      nurse,date
  begins: {early: 06:30, late: 14:00, "off": 00:00}
  paid_hours: 7.5
variables:
  shift: {shape: [Nurse, Day], domain: Shift}
define:
  "works(n, d)": shift[n, d] != off
  "hours(n)": paid_hours * count(works(n, d) for d in Day)
  "pay(n, d)": round(paid_hours * staff[n].rate * (1.25 if weekday(d) >= 6 else 1), 2) * works(n, d)
constraints:
  - "{n} is on leave on {d}": all(not works(n, d) for n in Nurse for d in Day if leave[n, d])
  - "{s.nurse} is sick on {s.date}": all(not works(s.nurse, s.date) for s in sick)
  - the contract of {n} allows {staff[n].hours} hours: all(hours(n) <= staff[n].hours for n in Nurse)
  - "{c.date} needs a senior on the early shift":
      all(any(shift[p.name, c.date] == early for p in staff if p.senior) for c in cover if c.early > 0)
  - after a late shift on {d}, {n} has no early one:
      all(shift[n, d] == late -> shift[n, d + 1] != early for n in Nurse for d in Day if d + 1 in Day)
prefer:
  - cover:
      for: c in cover
      cost: 400 * (max(0, c.early - count(shift[.., c.date], early)) + max(0, c.late - count(shift[.., c.date], late)))
  - wages: {for: n in Nurse for d in Day, cost: "pay(n, d)"}
  - requests: {for: r in requests, rule: "shift[r.nurse, r.date] == r.shift", weight: r.weight}
report:
  Roster: {matrix: shift}
  Duties:
    for: n in Nurse for d in Day if works(n, d)
    columns: {date: d, from: "begins[shift[n, d]]", shift: "shift[n, d]", nurse: n}
    sort: [date, from]
  Pay:
    for: n in Nurse
    columns: {nurse: n, hours: hours(n), pay: "sum(pay(n, d) for d in Day)"}
