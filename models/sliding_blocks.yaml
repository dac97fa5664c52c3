# Slide the blocks, one square at a time, until the large one is at the bottom in the middle. This is Klotski.
# It shows pieces that are alike, which the search finds by itself, and a picture that is worked out from the state.
#
#   $ cmodel solve models/sliding_blocks.yaml 
#   ...
#    116  slide: block = 1, down = 0, right = 1    [4, 1, 1, 1, 1, 3, 3, 4, 5, 3]  [2, 4, 3, 2, 1, 3, 1, 4, 4, 2]
name: Sliding blocks
params:
  height: [2, 2, 2, 2, 2, 1, 1, 1, 1, 1]
  width: [2, 1, 1, 1, 1, 2, 1, 1, 1, 1]
  blocks: len(height)
state:
  top: {shape: [blocks], domain: 1..5, start: [1, 1, 1, 3, 3, 3, 4, 4, 5, 5]}
  left: {shape: [blocks], domain: 1..4, start: [2, 1, 4, 1, 4, 2, 2, 3, 1, 4]}
define:
  "is_above(a, b)": top[a] + height[a] <= top[b]
  "is_left_of(a, b)": left[a] + width[a] <= left[b]
  "covers(b, r, c)": top[b] <= r < top[b] + height[b] and left[b] <= c < left[b] + width[b]
  tray: "[[sum(b * covers(b, r, c) for b in 1..blocks) for c in 1..4] for r in 1..5]"
actions:
  slide:
    choose: {block: 1..blocks, down: -1..1, right: -1..1}
    when: abs(down) + abs(right) == 1
    set:
      top[block]: top[block] + down
      left[block]: left[block] + right
    says: slide block {block} {'down' if down == 1 else 'up' if down == -1 else 'right' if right == 1 else 'left'}
always:
  - the blocks stay in the tray: all(top[b] + height[b] <= 6 and left[b] + width[b] <= 5 for b in 1..blocks)
  - no two blocks overlap: all(is_above(a, b) or is_above(b, a) or is_left_of(a, b) or is_left_of(b, a)
      for a in 1..blocks for b in a + 1..blocks)
goal: top[1] == 4 and left[1] == 2
picture: {numbers: tray, blank: 0, shade: tray}
