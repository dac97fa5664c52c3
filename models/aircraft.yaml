# Load as much as possible into an aircraft, and keep its centre of gravity within a window. The figures are made up.
# It shows mappings from an enum, a variable as an index, and a ratio written without division.
#
#   $ cmodel solve models/aircraft.yaml
#   ...
#   Objective: 4800, proved optimal.
name: Loading an aircraft
enums:
  Crate: [engine, mail, fruit, tools, books, medicine]
  Hold: [nose, front, rear, tail, ground]
params:
  mass: {engine: 1900, mail: 450, fruit: 1200, tools: 800, books: 1400, medicine: 250}   # kg
  arm: {nose: 400, front: 900, rear: 1600, tail: 2100, ground: 0}                        # cm from the nose
  limit: {nose: 900, front: 2000, rear: 1800, tail: 1000, ground: 6000}                  # kg
  empty_mass: 12000
  empty_arm: 1250
  window: [1225, 1255]
variables:
  place: {shape: [Crate], domain: Hold}
define:
  payload: sum(mass[c] * (place[c] != ground) for c in Crate)
  moment: empty_mass * empty_arm + sum(mass[c] * arm[place[c]] for c in Crate)
constraints:
  - the {h} hold carries at most {limit[h]}:
      all(sum(mass[c] * (place[c] == h) for c in Crate) <= limit[h] for h in Hold)
  - the centre of gravity lies within its window:
      window[1] * (empty_mass + payload) <= moment <= window[2] * (empty_mass + payload)
  - the medicine is not left behind: place[medicine] != ground
maximize: payload
