// The river view's puzzles. Their names are English in the files, and `strings.ts` translates them for show.

export const CLASSICS = {
  missionaries: `kind: river
travellers: {missionaries: 3, monsters: 3}
seats: 2
safe:
  not outnumbered: missionaries == 0 or missionaries >= monsters
`,
  wolf: `kind: river
travellers: [farmer, wolf, goat, cabbage]
seats: 2
rowers: [farmer]
safe_on_bank:
  the wolf would eat the goat: wolf and goat -> farmer
  the goat would eat the cabbage: goat and cabbage -> farmer
`,
  husbands: `kind: river
travellers: [husband1, wife1, husband2, wife2, husband3, wife3]
seats: 2
define:
  husband: "[husband1, husband2, husband3]"
  wife: "[wife1, wife2, wife3]"
safe:
  chaperoned: all(wife[i] and any(husband) -> husband[i] for i in 1..3)
`,
};
