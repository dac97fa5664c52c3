# The zebra puzzle: five houses in a row, and fourteen clues. Each variable is the number of a house.
# It shows enums as dimensions, a define with arguments, and a shown define.
#
#   $ cmodel solve models/zebra.yaml --all
#   Solution 1
#   owns_zebra = [false, false, false, false, true]
#   home:
#     English    3
#     Spaniard   4
#     Ukrainian  2
#     Norwegian  1
#     Japanese   5
#
#   1 solution in all.
name: The zebra puzzle
enums:
  Person: [English, Spaniard, Ukrainian, Norwegian, Japanese]
  Colour: [red, green, ivory, yellow, blue]
  Pet: [dog, snails, fox, horse, zebra]
  Drink: [coffee, tea, milk, juice, water]
  Brand: [OldGold, Kools, Chesterfield, LuckyStrike, Parliament]
variables:
  home: {shape: [Person], domain: 1..5}
  colour: {shape: [Colour], domain: 1..5}
  pet: {shape: [Pet], domain: 1..5}
  drink: {shape: [Drink], domain: 1..5}
  brand: {shape: [Brand], domain: 1..5}
define:
  "beside(a, b)": abs(a - b) == 1
  owns_zebra: "[home[p] == pet[zebra] for p in Person]"
constraints:
  - no two of a kind share a house: all(all_different(kind) for kind in [home, colour, pet, drink, brand])
  - the Englishman lives in the red house: home[English] == colour[red]
  - the Spaniard has the dog: home[Spaniard] == pet[dog]
  - coffee is drunk in the green house: drink[coffee] == colour[green]
  - the Ukrainian drinks the tea: home[Ukrainian] == drink[tea]
  - the green house is just right of the ivory one: colour[green] == colour[ivory] + 1
  - the smoker of Old Gold keeps snails: brand[OldGold] == pet[snails]
  - Kools are smoked in the yellow house: brand[Kools] == colour[yellow]
  - milk is drunk in the middle house: drink[milk] == 3
  - the Norwegian lives in the first house: home[Norwegian] == 1
  - the smoker of Chesterfields lives next to the fox: beside(brand[Chesterfield], pet[fox])
  - Kools are smoked next to the horse: beside(brand[Kools], pet[horse])
  - the smoker of Lucky Strike drinks juice: brand[LuckyStrike] == drink[juice]
  - the Japanese man smokes Parliaments: home[Japanese] == brand[Parliament]
  - the Norwegian lives next to the blue house: beside(home[Norwegian], colour[blue])
show: [owns_zebra, home]
