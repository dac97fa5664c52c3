# A plan: a state, actions that change it, and a goal.
# Try: cmodel solve FILE, cmodel count FILE --max-steps 6
kind: plan

state:
  x: {domain: 0..40, start: 1}

# One action happens per step. It does not apply where a value would leave its domain.
actions:
  double:
    set: {x: 2 * x}
  add:
    choose: {amount: 1..3}
    when: x % 2 == 0
    cost: amount
    set: {x: x + amount}

# Holds in every state.
always: x != 16

goal: x == 19
