# A ring can go on or off the bar if it is the first, or if the one before it is the first that is on.
params: {n: 14}
state:
  is_on: {shape: [n], domain: bool, start: true}
actions:
  toggle:
    choose: {ring: 1..n}
    when: ring == 1 or leading(not is_on[i] for i in 1..n) == ring - 2
    set:
      is_on[ring]: not is_on[ring]
goal: not any(is_on)
