# A river crossing: get everyone from the left bank to the right.
# Try: cmodel solve FILE --all, cmodel explain FILE -D n=4
kind: river

params: {n: 3}

# group: head count. A list, such as [farmer, wolf], gives groups of one.
travellers: {missionaries: n, monsters: n}
seats: 2

# Holds on each bank and in the boat. A group's name is its head count there.
safe: missionaries == 0 or missionaries >= monsters

# Who can row; anyone, if this is left out.
rowers: [missionaries, monsters]
