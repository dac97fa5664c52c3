# A week of lectures: each gets a period and a room, so that no teacher and no group of students is in two places.
#
#   $ cmodel solve models/timetable.yaml | tail -1
#   Penalty: 0, proved optimal.
name: A timetable
enums:
  Course: {column: courses.course}
  Teacher: {column: courses.teacher}
  Room: {column: rooms.room}
  Group: {column: groups.group}
  Day: [Mon, Tue, Wed]
  Period: ["09:00", "11:00", "14:00"]
params:
  courses:
    key: course
    table: |
      course,teacher,lectures,students
      Algebra,Noor,3,60
      Logic,Noor,2,25
      Physics,Otto,3,55
      Drawing,Pia,2,20
  rooms:
    table: |
      room,seats
      Hall,70
      Studio,30
  groups:
    table: |
      group,course
      Science,Algebra
      Science,Physics
      Arts,Logic
      Arts,Drawing
  away:
    table: |
      teacher,day,period
      Otto,Mon,09:00
variables:
  held: {shape: [Course, Day, Period, Room], domain: bool}
define:
  "taught(c, d, p)": any(held[c, d, p])
constraints:
  - "{c.course} has {c.lectures} lecture(s)": all(count(held[c.course]) == c.lectures for c in courses)
  - on {d} at {p}, {r} holds one lecture: all(count(held[.., d, p, r]) <= 1 for d in Day for p in Period for r in Room)
  - on {d} at {p}, {t} is in one place:
      all(sum(held[c.course, d, p] for c in courses if c.teacher == t) <= 1 for t in Teacher for d in Day for p in Period)
  - on {d} at {p}, {g} has one lecture:
      all(count(taught(m.course, d, p) for m in groups if m.group == g) <= 1 for g in Group for d in Day for p in Period)
  - on {a.day} at {a.period}, {a.teacher} is away:
      all(not taught(c.course, a.day, a.period) for a in away for c in courses if c.teacher == a.teacher)
prefer:
  - students standing:
      for: c in courses for r in rooms if c.students > r.seats
      cost: (c.students - r.seats) * count(held[c.course, .., .., r.room])
  - two lectures on a day: {for: c in Course for d in Day, cost: "5 * max(0, count(held[c, d]) - 1)"}
  - more rooms than one: {for: c in Course, cost: "max(0, count(any(held[c, .., .., r]) for r in Room) - 1)"}
report:
  Week:
    for: r in Room for p in Period
    columns: {room: r, period: p}
    across: d in Day
    cell: "[c for c in Course if held[c, d, p, r]]"
