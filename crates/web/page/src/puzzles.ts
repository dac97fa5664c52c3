// The gallery as visitors meet it: for each model, by its `name`, a plain title and its aim in English and in Chinese.

type Words = [title: string, aim: string];

export interface Puzzle {
  en: Words;
  zh: Words;
  /** What the drawings and numbers that set it are called, in both languages. */
  parts?: Record<string, [string, string]>;
}

const SIZE: Puzzle["parts"] = { n: ["Size", "大小"] };
const BALLOONS = ["Place every balloon, so that the board is level.", "放下所有气球，让棋盘保持平衡。"];

export const PUZZLES: Record<string, Puzzle> = {
  "Balloons, a 4x4 ring": { en: ["Balloons on a ring", BALLOONS[0]], zh: ["环形气球", BALLOONS[1]] },
  "Balloons, the rim": { en: ["Balloons on the rim", BALLOONS[0]], zh: ["外圈气球", BALLOONS[1]] },
  "A circuit board": {
    en: ["Circuit board", "From Arknights: Endfield. Place each piece once, turned but never mirrored. The margins say how many cells of colour 1 and of colour 2 each row and column must have."],
    zh: ["电路修复", "来自《明日方舟：终末地》。每个元件放一次，可以旋转，不能翻面。边上的数字是每行每列应有的颜色 1 和颜色 2 的格数。"],
    parts: {
      board: ["The board: # is blocked, and g and b are fixed cells of colour 1 and 2", "棋盘：# 是禁用格，g 和 b 是颜色 1 和 2 的固定格"],
      pieces: ["The pieces, each drawn with its number", "元件，各用自己的编号画出"],
      colour: ["The colour of each piece, 1 or 2", "各元件的颜色（1 或 2）"],
      in_rows: ["Cells of colour 1 and of colour 2 in each row", "每行颜色 1 和颜色 2 的格数"],
      in_columns: ["Cells of colour 1 and of colour 2 in each column", "每列颜色 1 和颜色 2 的格数"],
    },
  },
  "Missionaries and monsters": { en: ["Missionaries and monsters", ""], zh: ["传教士与野人", ""] },
  "Wolf, goat and cabbage": { en: ["Wolf, goat and cabbage", ""], zh: ["狼、羊和白菜", ""] },
  "The jealous husbands": { en: ["The jealous husbands", ""], zh: ["嫉妒的丈夫", ""] },
  Sudoku: {
    en: ["Sudoku", "Fill in the grid, so that each row, column and box has each digit once."],
    zh: ["数独", "填满格子，使每行、每列、每宫里每个数字各出现一次。"],
    parts: { digit: ["Clues", "线索"] },
  },
  "Killer sudoku": {
    en: ["Killer sudoku", "Each row, column and box has each digit once. Each dashed cage adds up to its small number, and repeats no digit."],
    zh: ["杀手数独", "每行、每列、每宫里每个数字各出现一次。每个虚线框内数字不重复，其和等于角上的小数字。"],
    parts: { cage: ["Cages, each with a letter of its own", "虚线框，各用一个字母"], total: ["The cages' totals, in reading order", "各框之和，按阅读顺序"] },
  },
  Kakuro: {
    en: ["Kakuro", "Fill the white cells with digits. Each run adds up to the total at its head, and repeats no digit."],
    zh: ["数和", "在白格里填数字。每一段的数字不重复，其和等于段首的数。"],
    parts: { right: ["Walls (#) and the totals across", "黑格（#）和横向的和"], below: ["The same walls and the totals down", "同样的黑格和纵向的和"] },
  },
  Slitherlink: {
    en: ["Slitherlink", "Draw one loop along the edges. A number says how many sides of its cell the loop uses."],
    zh: ["数回", "沿格线画一条回路。数字表示回路经过该格的几条边。"],
  },
  Masyu: {
    en: ["Masyu", "Draw one loop through every pearl. It goes straight through a white one and turns next to it. It turns on a black one, and goes straight through both next cells."],
    zh: ["珍珠", "画一条经过所有珍珠的回路。直穿白珠，并在相邻的格子转弯；在黑珠上转弯，并直穿两侧相邻的格子。"],
  },
  Hashi: {
    en: ["Bridges", "Join all the islands by straight bridges, single or double, that don't cross. A number counts its island's bridges."],
    zh: ["数桥", "用互不交叉的直桥（单桥或双桥）连通所有的岛。数字是该岛的桥数。"],
  },
  Akari: {
    en: ["Light up", "Place lamps so that every white cell is lit, and no lamp shines on another. A number counts the lamps beside its wall."],
    zh: ["美术馆", "放置灯泡照亮所有白格，灯泡之间不能互相照到。数字是该墙旁边的灯泡数。"],
  },
  Hitori: {
    en: ["Hitori", "Shade cells so that no number is left twice in a row or column. Shaded cells don't touch, and the others hang together."],
    zh: ["数壹", "涂黑一些格子，使每行每列不再有重复的数字。黑格互不相邻，白格彼此连通。"],
  },
  Nurikabe: {
    en: ["Nurikabe", "Shade one sea that has no 2×2 pool. Each island that is left has one number, which is its size."],
    zh: ["数墙", "涂出一片连通且没有 2×2 方块的海。剩下的每个岛恰有一个数字，即它的大小。"],
  },
  "Star battle": {
    en: ["Star battle", "Give each row, column and room the same number of stars. No two touch, even at a corner."],
    zh: ["星战", "每行、每列、每个区域的星星数相同。星星互不相邻，斜角也不行。"],
    parts: { stars: ["Stars in each", "星星数"], room: ["Rooms, each with a letter of its own", "区域，各用一个字母"] },
  },
  "A nonogram": {
    en: ["Nonogram", "Fill in cells. The numbers are the lengths of the filled runs in their row or column."],
    zh: ["数织", "涂黑格子。数字是该行或该列各段黑格的长度。"],
    parts: { rows: ["The runs of each row", "每行各段的长度"], columns: ["The runs of each column", "每列各段的长度"] },
  },
  Minesweeper: {
    en: ["Minesweeper", "Shade the mines. A number counts those in the eight cells around it."],
    zh: ["扫雷", "涂出地雷。数字是周围八格里的地雷数。"],
    parts: { mines: ["Mines", "地雷数"], seen: ["The board: ? is covered", "棋盘：? 是未翻开的格子"] },
  },
  Queens: { en: ["Queens", "Put a queen in each row, so that no two attack each other."], zh: ["皇后", "每行放一个皇后，使它们互不攻击。"], parts: SIZE },
  "Magic squares": { en: ["Magic square", "Write each number once, so that all rows, columns and both diagonals have one total."], zh: ["幻方", "每个数各写一次，使各行、各列和两条对角线的和相等。"], parts: SIZE },
  "Knight's tour": { en: ["Knight's tour", "A knight starts in the corner, and visits every square once."], zh: ["骑士巡游", "马从角上出发，每个格子恰好经过一次。"], parts: SIZE },
  "Word square": { en: ["Word square", "Fill the square, so that each row and column is a different English word of a short list."], zh: ["单词方阵", "填满方阵，使每行每列都是词表里不同的英文单词。"], parts: { size: ["Size", "大小"] } },
  "Domino tilings": { en: ["Dominoes", "Cover the board with dominoes. Tap between two cells to lay one."], zh: ["多米诺铺砖", "用多米诺骨牌铺满棋盘。点两格之间放一块。"], parts: SIZE },
  Pentominoes: {
    en: ["Pentominoes", "Fit all the pieces into the rectangle. They may be turned and flipped."],
    zh: ["五连方", "把所有拼块放进长方形，可以旋转和翻面。"],
    parts: { rows: ["Rows", "行数"], columns: ["Columns", "列数"], box: ["The pieces", "拼块"] },
  },
  "Paths across a grid": { en: ["Paths across a grid", "Join the two corners by a path that visits no cell twice. How many are there?"], zh: ["网格路径", "用一条不重复经过格子的路径连接两个角。一共有多少条？"], parts: SIZE },
  "Water jugs": { en: ["Water jugs", "Measure an amount exactly, with a jug of three litres and one of five."], zh: ["倒水", "用三升和五升的水壶量出指定的水量。"], parts: { want: ["Litres wanted", "要量的升数"] } },
  "The towers of Hanoi": { en: ["Towers of Hanoi", "Move the tower to the right, one disc at a time, and never onto a smaller one."], zh: ["汉诺塔", "把塔移到右边，每次一个圆盘，且不能压在更小的圆盘上。"], parts: { n: ["Discs", "圆盘数"] } },
  "Bridge and torch": {
    en: ["Bridge and torch", "Get everyone over in the least time. At most two cross at once, with the torch, at the pace of the slower. Each is shown by their minutes."],
    zh: ["夜间过桥", "用最短的时间让所有人过桥。每次最多两人，须带火把，按较慢者计时。每人用其所需分钟数表示。"],
    parts: { minutes: ["Each person's minutes", "每人所需的分钟数"] },
  },
  "The 8-puzzle": { en: ["Sliding tiles", "Slide the tiles into order, in the fewest moves."], zh: ["八数码", "用最少的步数把数字滑回顺序。"], parts: { scrambled: ["The tiles row by row, with 0 for the gap", "逐行写出数字，空位写 0"] } },
  "Sliding blocks": {
    en: ["Klotski", "Slide the blocks until the large one is at the bottom in the middle."],
    zh: ["华容道", "滑动方块，把最大的一块移到底部中央。"],
    parts: { height: ["The blocks' heights", "各方块的高"], width: ["The blocks' widths", "各方块的宽"] },
  },
  Sokoban: {
    en: ["Sokoban", "Push every box onto a ring. The keeper, who is the black dot, pushes one at a time and never pulls."],
    zh: ["推箱子", "把每个箱子推到圆圈上。黑点是搬运工，每次只能推一个，不能拉。"],
    parts: { level: ["The level: # is a wall, o a target, B a box and K the keeper", "关卡：# 是墙，o 是目标，B 是箱子，K 是搬运工"] },
  },
  "Ward roster": {
    en: ["Ward roster", "Give nurses their shifts at the least cost. Open your workbook, or save the sample to see its sheets."],
    zh: ["病房排班", "以最低成本给护士排班。可以打开你的工作簿，或保存示例来查看所需的工作表。"],
  },
  "A timetable": { en: ["Timetable", "Give each lecture a period and a room, so that nobody is in two places."], zh: ["课表", "给每节课安排时段和教室，使任何人都不会同时出现在两处。"] },
  "Delivery routes": {
    en: ["Delivery routes", "Find the shortest routes on which vans reach every stop within its hours."],
    zh: ["配送路线", "找出最短的路线，使货车在时间窗内到达每个站点。"],
    parts: { distance: ["Distances from each stop", "各站之间的距离"], capacity: ["What a van carries", "每辆车的载量"], vans: ["Vans", "车辆数"] },
  },
  "A flexible job shop": { en: ["Workshop", "Choose a machine and a time for each step, so that all jobs are done soonest."], zh: ["柔性车间", "为每道工序选择机器和时间，使所有作业尽早完成。"] },
  "A job shop": {
    en: ["Job shop", "Order the steps on their machines, so that all jobs are done soonest."],
    zh: ["车间调度", "安排各机器上工序的顺序，使所有作业尽早完成。"],
    parts: { machine: ["The machines of each job's steps", "每个作业各工序的机器"], length: ["The times of each job's steps", "每个作业各工序的用时"] },
  },
};

/** The `name` of a model's file, as far as a glance shows it. */
export const nameIn = (text: string): string | undefined => text.match(/^name: *["']?(.+?)["']? *$/m)?.[1];

export const puzzleNamed = (name = ""): Puzzle | undefined => (Object.hasOwn(PUZZLES, name) ? PUZZLES[name] : undefined);
