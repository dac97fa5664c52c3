# Three couples cross, and no wife may be with another man unless her husband is there too. It takes 11 crossings.
#
#   $ cmodel count models/jealous_husbands.yaml --shortest
#   486
name: The jealous husbands
kind: river
travellers: [husband1, wife1, husband2, wife2, husband3, wife3]
seats: 2
define:
  husband: "[husband1, husband2, husband3]"
  wife: "[wife1, wife2, wife3]"
safe:
  chaperoned: all(wife[i] and any(husband) -> husband[i] for i in 1..3)
