# The towers of Hanoi; disc 1 is the smallest. It shows setting one cell of an array.
#
#   $ cmodel count models/hanoi.yaml --steps 7
#   1
#   $ cmodel count models/hanoi.yaml
#   1872
name: The towers of Hanoi
kind: plan
params: {n: 3}
enums:
  Peg: [left, middle, right]
state:
  peg: {shape: [n], domain: Peg, start: left}
define:
  "level(d)": 1 + count(peg[larger] == peg[d] for larger in 1..n if larger > d)
  towers: "[[sum(d * (peg[d] == p and level(d) == n + 1 - r) for d in 1..n) for p in Peg] for r in 1..n]"
actions:
  move:
    choose: {disc: 1..n, to: Peg}
    when:
      - elsewhere: to != peg[disc]
      - nothing smaller in the way: all(small < disc -> peg[small] not in [peg[disc], to] for small in 1..n)
    set:
      peg[disc]: to
    says: move disc {disc} to the {to} peg
goal: all(p == right for p in peg)
picture: {numbers: towers, blank: 0, shade: towers}
