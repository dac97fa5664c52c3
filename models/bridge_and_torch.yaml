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
goal: all(over)
