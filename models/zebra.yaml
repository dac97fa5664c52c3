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
  - one to a house: all(all_different(kind) for kind in [home, colour, pet, drink, brand])
  - home[English] == colour[red]
  - home[Spaniard] == pet[dog]
  - drink[coffee] == colour[green]
  - home[Ukrainian] == drink[tea]
  - colour[green] == colour[ivory] + 1
  - brand[OldGold] == pet[snails]
  - brand[Kools] == colour[yellow]
  - drink[milk] == 3
  - home[Norwegian] == 1
  - beside(brand[Chesterfield], pet[fox])
  - beside(brand[Kools], pet[horse])
  - brand[LuckyStrike] == drink[juice]
  - home[Japanese] == brand[Parliament]
  - beside(home[Norwegian], colour[blue])
show: [owns_zebra, home]
