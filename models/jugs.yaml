# Measure four litres with a jug of three and a jug of five. It shows a plan: state, actions and a goal.
#
#   $ cmodel solve models/jugs.yaml
#   step  action                       small  big
#      0  (start)                      0      0
#      1  fill big                     0      5
#      2  pour into small: amount = 3  3      2
#      3  empty small                  0      2
#      4  pour into small: amount = 2  2      0
#      5  fill big                     2      5
#      6  pour into small: amount = 1  3      4
name: Water jugs
kind: plan
params: {want: 4}
state:
  small: {domain: 0..3, start: 0}
  big: {domain: 0..5, start: 0}
actions:
  fill small: {set: {small: 3}, says: fill the small jug}
  fill big: {set: {big: 5}, says: fill the big jug}
  empty small: {set: {small: 0}, says: empty the small jug}
  empty big: {set: {big: 0}, says: empty the big jug}
  pour into small:
    choose: {amount: 1..3}
    when: amount == min(big, 3 - small)
    set: {big: big - amount, small: small + amount}
    says: pour {amount} l into the small jug
  pour into big:
    choose: {amount: 1..3}
    when: amount == min(small, 5 - big)
    set: {big: big + amount, small: small - amount}
    says: pour {amount} l into the big jug
goal: big == want
picture:
  shade: "[[-1 if litre > 3 else count([small >= litre]), count([big >= litre])] for litre in reversed(1..5)]"
  column_notes: "[small, big]"
