# A square of letters whose rows and columns are eight different words. `--data words=FILE` gives it your own list.
# It shows a list of words, `in`, and `transposed`. The second solution is the first, mirrored in its diagonal.
#
#   $ cmodel count models/word_square.yaml
#   2
name: Word square
enums:
  Letter: [a, b, c, d, e, f, g, h, i, j, k, l, m, n, o, p, q, r, s, t, u, v, w, x, y, z]
params:
  size: 4
  words:
    words: able acre area bake bear cake card care cork dart ears east idea iron knee lack lane limb lime mere nets
      oral rare rate rear rest rose sale seat slip star tale tent tree
variables:
  letter: {shape: [size, size], domain: Letter}
define:
  lines: letter + transposed(letter)
constraints:
  - each line is a word: all(line in words for line in lines)
  - no word is used twice: all(lines[one] != lines[other] for one in 1..2 * size for other in 1..one - 1)
picture: {numbers: letter}
