# The ways to make two pounds from British coins.
params: {coin: [1, 2, 5, 10, 20, 50, 100, 200]}
variables:
  used: {shape: [8], domain: 0..200}
constraints: sum(coin[i] * used[i] for i in 1..8) == 200
