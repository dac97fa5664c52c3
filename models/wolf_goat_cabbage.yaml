# A farmer can take one of the three across at a time. Travellers in a list are individuals, and each name says
# whether that one is in the place in question.
#
#   $ cmodel count models/wolf_goat_cabbage.yaml
#   2
name: Wolf, goat and cabbage
kind: river
travellers: [farmer, wolf, goat, cabbage]
seats: 2
rowers: [farmer]
safe_on_bank:
  the wolf would eat the goat: wolf and goat -> farmer
  the goat would eat the cabbage: goat and cabbage -> farmer
