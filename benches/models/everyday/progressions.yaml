# Van der Waerden's colourings: 1 to 26 in three colours, with no three evenly spaced numbers alike.
params: {n: 26}
variables:
  colour: {shape: [n], domain: 1..3}
constraints: all(not all_equal(colour[i], colour[i + d], colour[i + 2 * d]) for i in 1..n for d in 1..n if i + 2 * d <= n)
