# Rings of 32 bits in which every run of five occurs once.
variables:
  bit: {shape: [0..31], domain: 0..1}
constraints:
  - all(bit[i] == 0 for i in 0..4)
  - all_different(sum(2 ** k * bit[(i + k) % 32] for k in 0..4) for i in 0..31)
