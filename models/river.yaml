# Missionaries and monsters must all cross the river. Nowhere, not even in the boat, may the monsters outnumber
# missionaries who are present. There are four plans, each of 11 crossings; with four of each there is none.
#
#   $ cmodel count models/river.yaml
#   4
#   $ cmodel count models/river.yaml -D m=4 -D c=4
#   0
#   $ cmodel count models/river.yaml -D m=100 -D c=100 -D b=4 --shortest
#   361
name: Missionaries and monsters
kind: river
params: {m: 3, c: 3, b: 2}
travellers: {missionaries: m, monsters: c}
seats: b
safe:
  not outnumbered: missionaries == 0 or missionaries >= monsters
