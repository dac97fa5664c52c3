// The gallery's rule names and the words of its plans' steps, in Chinese. Each is written as its model has it, with `{}`
// for what is quoted. A translation has those by their numbers.

const CELL = "第{1}行第{2}列";

const TEMPLATES: [string, string][] = [
  ["row {} has each digit once", "第{1}行每个数字各出现一次"],
  ["column {} has each digit once", "第{1}列每个数字各出现一次"],
  ["the box of rows {} to {} and columns {} to {} has each digit once", "第{1}至{2}行、第{3}至{4}列的宫里每个数字各出现一次"],
  ["the cage that starts in row {}, column {} adds up to {} and repeats no digit", `从${CELL}开始的框内数字不重复，和为{3}`],
  ["each total has a cage", "每个和都有对应的框"],
  ["only the white cells have digits", "只有白格里有数字"],
  ["the run to the right of row {}, column {} adds up to {} and repeats no digit", `${CELL}右边的一段数字不重复，和为{3}`],
  ["the run below row {}, column {} adds up to {} and repeats no digit", `${CELL}下面的一段数字不重复，和为{3}`],
  ["the lines make a single loop", "线条连成一条回路"],
  ["the island in row {}, column {} has {} bridges?", `${CELL}的岛有{3}座桥`],
  ["a level bridge never ends on the water, as in row {}, column {}", `横桥不能停在水面上（${CELL}）`],
  ["an upright bridge never ends on the water, as in row {}, column {}", `竖桥不能停在水面上（${CELL}）`],
  ["bridges do not cross in row {}, column {}", `桥不能在${CELL}交叉`],
  ["the bridges join all the islands", "桥连通所有的岛"],
  ["a wall never has a lamp", "墙上不能放灯泡"],
  ["the wall in row {}, column {} has {} lamps? beside it", `${CELL}的墙旁边有{3}个灯泡`],
  ["lamps in row {} must not shine on each other", "第{1}行的灯泡不能互相照到"],
  ["lamps in column {} must not shine on each other", "第{1}列的灯泡不能互相照到"],
  ["some lamp must light row {}, column {}", `${CELL}必须被照亮`],
  ["row {} keeps at most one {} unshaded", "第{1}行最多留下一个{2}"],
  ["column {} keeps at most one {} unshaded", "第{1}列最多留下一个{2}"],
  ["if row {}, column {} is shaded, the cells beside it are not", `${CELL}若涂黑，相邻的格子就不能涂黑`],
  ["the unshaded cells hang together", "白格彼此连通"],
  ["a cell can only belong to an island whose number is near enough", "格子只能属于数字离它够近的岛"],
  ["island {}, of the number in row {}, column {}, has {} cells?", "第{2}行第{3}列的岛有{4}格"],
  ["no other island may touch land in row {}, column {}", `别的岛不能碰到${CELL}的陆地`],
  ["rows {} and {}, columns {} and {} must not all be sea", "第{1}、{2}行与第{3}、{4}列相交处不能全是海"],
  ["the sea is all in one piece", "海连成一片"],
  ["row {} has {} stars?", "第{1}行有{2}颗星"],
  ["column {} has {} stars?", "第{1}列有{2}颗星"],
  ["the room that starts in row {}, column {} has {} stars?", `从${CELL}开始的区域有{3}颗星`],
  ["stars do not touch in rows {} and {}, columns {} and {}", "第{1}、{2}行与第{3}、{4}列相交处的星星不能相邻"],
  ["row {} has the runs {}", "第{1}行各段的长度是{2}"],
  ["column {} has the runs {}", "第{1}列各段的长度是{2}"],
  ["an open cell has no mine", "已翻开的格子没有地雷"],
  ["row {}, column {} has {} mines? around it", `${CELL}周围有{3}颗地雷`],
  ["the board has {} mines?", "棋盘上共有{1}颗地雷"],
  ["no piece lies on row {}, column {}", `${CELL}不能放元件`],
  ["piece {} keeps its shape", "拼块{1}保持形状"],
  ["row {} has {} cells? of colour {}", "第{1}行有{2}格颜色{3}"],
  ["column {} has {} cells? of colour {}", "第{1}列有{2}格颜色{3}"],
  ["no two queens share a column", "任意两个皇后不在同一列"],
  ["no two queens share a rising diagonal", "任意两个皇后不在同一条右上斜线"],
  ["no two queens share a falling diagonal", "任意两个皇后不在同一条右下斜线"],
  ["the square has each number once", "每个数各出现一次"],
  ["row {} adds up to {}", "第{1}行的和是{2}"],
  ["column {} adds up to {}", "第{1}列的和是{2}"],
  ["the falling diagonal adds up to {}", "右下对角线的和是{1}"],
  ["the rising diagonal adds up to {}", "右上对角线的和是{1}"],
  ["the knight starts in the corner", "马从角上出发"],
  ["no square is visited twice", "每个格子只经过一次"],
  ["each step is a knight's jump", "每一步都走日字"],
  ["each line is a word", "每行每列都是单词"],
  ["no word is used twice", "单词不能重复"],
  ["one domino covers row {}, column {}", `${CELL}恰好被一块骨牌盖住`],
  ["one path joins the two corners", "一条路径连接两个角"],
  ["{} is on leave on {}", "{1} 在 {2} 休假"],
  ["{} is sick on {}", "{1} 在 {2} 请病假"],
  ["the contract of {} allows {} hours", "{1} 的合同最多 {2} 小时"],
  ["{} needs a senior on the early shift", "{1} 的早班需要一名资深护士"],
  ["after a late shift on {}, {} has no early one", "{2} 在 {1} 上晚班后，次日不能上早班"],
  ["{} has {} lectures?", "{1} 有 {2} 节课"],
  ["on {} at {}, {} holds one lecture", "{1} {2}，{3} 只能有一节课"],
  ["on {} at {}, {} is in one place", "{1} {2}，{3} 只能在一处"],
  ["on {} at {}, {} has one lecture", "{1} {2}，{3} 只能上一节课"],
  ["on {} at {}, {} is away", "{1} {2}，{3} 不在"],
  ["every stop is on a route", "每个站点都在某条路线上"],
  ["there are {} vans?", "共有 {1} 辆车"],
  ["the van to {} carries at most {}", "去 {1} 的车最多载 {2}"],
  ["{} is served by {}", "{1} 须在 {2} 之前服务"],
  ["a van that ends at {} is back by {}", "最后到 {1} 的车须在 {2} 之前返回"],
  ["walk {}", "向{1}走"],
  ["push the box {}", "把箱子向{1}推"],
  ["move disc {} to the {} peg", "把圆盘 {1} 移到{2}边的柱子"],
  ["slide the {} {}", "把 {1} 向{2}滑"],
  ["slide block {} {}", "把方块 {1} 向{2}滑"],
  ["fill the {} jug", "装满{1}壶"],
  ["empty the {} jug", "倒空{1}壶"],
  ["pour {} l into the {} jug", "往{2}壶倒 {1} 升"],
  ["{} with the torch: {}", "{2} 带着火把{1}"],
];

const QUOTED = new Map(Object.entries({ up: "上", down: "下", left: "左", right: "右", middle: "中", small: "小", big: "大", over: "过桥", back: "返回" }));

const PATTERNS = TEMPLATES.map(([english, chinese]) => [new RegExp(`^${english.replaceAll("{}", "(.+?)")}$`), chinese] as const);

/** A sentence that is none of the gallery's is its author's own, and stays as it is. */
export function inChinese(sentence: string): string {
  for (const [pattern, chinese] of PATTERNS) {
    const quoted = sentence.match(pattern);
    if (quoted) return chinese.replace(/\{(\d)\}/g, (_, number) => QUOTED.get(quoted[number]) ?? quoted[number]);
  }
  return sentence;
}
