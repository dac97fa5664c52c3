# Four people cross a bridge at night, at most two at a time, with one torch, at the pace of the slower.
# It shows costs, and an array as a choice.
#
#   $ cmodel solve models/bridge_and_torch.yaml
#   ...
#   Total cost: 17
#   $ cmodel count models/bridge_and_torch.yaml --cheapest
#   2
name: Bridge and torch
kind: plan
params:
  minutes: [1, 2, 5, 10]
  n: len(minutes)
state:
  over: {shape: [n], domain: bool, start: false}
  torch_over: {domain: bool, start: false}
actions:
  cross:
    choose:
      goes: {shape: [n], domain: bool}
    when:
      - one or two: 1 <= count(goes) <= 2
      - with the torch: all(goes[i] -> over[i] == torch_over for i in 1..n)
    cost: max(minutes[i] * goes[i] for i in 1..n)
    set:
      over: "[over[i] != goes[i] for i in 1..n]"
      torch_over: not torch_over
    says: "{'back' if torch_over else 'over'} with the torch: {[minutes[i] for i in 1..n if goes[i]]}"
goal: all(over)
picture:
  numbers: "[[minutes[i] * (not over[i]), 0, minutes[i] * over[i]] for i in 1..n] + [[0, 0, 0]]"
  blank: 0
  shade: "[[0, 1, 0] for i in 0..n]"
  circles: "[[0, 0, 0] for i in 1..n] + [[count([not torch_over]), 0, count([torch_over])]]"
