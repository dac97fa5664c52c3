import type { RuleKind, Site } from "./protocol";
import type { english } from "./strings-en";

const place = (row: number, column: number) => `第 ${row} 行第 ${column} 列`;
const list = (items: string[]) => items.join("、");

const BOARD_RULES: Partial<Record<RuleKind["is"], string>> = {
  blocked_cell: "禁用的格子",
  placed_balloon: "你已放的气球",
  row_balance: "上下平衡",
  column_balance: "左右平衡",
  total_lift: "总升力",
};
const boardRule = (kind: RuleKind) => (kind.is === "stock" ? `升力 ${kind.lift} 的气球数量` : BOARD_RULES[kind.is]);

const CREW_RULES: Partial<Record<RuleKind["is"], string>> = { crew: "船不能空着过河", rowers: "船上没有人会划船", seats: "船的座位不够" };

const SITES: Partial<Record<Site["is"], string>> = { left_bank: "在左岸", right_bank: "在右岸" };

/** The classics' rules, by their names. */
const RIVER_RULES = new Map([
  ["not outnumbered", "野人比传教士多"],
  ["chaperoned", "有位妻子和别的男人在一起，丈夫却不在"],
  ["the wolf would eat the goat", "狼会吃掉羊"],
  ["the goat would eat the cabbage", "羊会吃掉白菜"],
]);

const NAMES = new Map([
  ["missionaries", "传教士"], ["monsters", "野人"], ["farmer", "农夫"], ["wolf", "狼"], ["goat", "羊"], ["cabbage", "白菜"],
  ...[1, 2, 3].flatMap((couple): [string, string][] => [[`husband${couple}`, `夫${couple}`], [`wife${couple}`, `妻${couple}`]]),
]);

const SUBJECTS = new Map([
  ["Balloons and Endfield", "气球与终末地"],
  ["River crossings", "过河问题"],
  ["Pencil puzzles", "纸笔谜题"],
  ["Logic and numbers", "逻辑与数字"],
  ["Counting", "计数"],
  ["Plans", "规划"],
  ["Optimising", "优化"],
]);

export const chinese: typeof english = {
  views: { balloons: "气球", river: "过河", model: "模型" },
  stop: "停止",
  stopped: "已停止，结果未知。",
  failures: {
    input: "文件有错误，详情如下（英文）。",
    memory: "所需内存超出了页面能用的范围，结果未知。",
    undecided: "搜索中途放弃，结果未知，详情如下（英文）。",
    crash: "求解器中途出错，多半是内存不足，结果未知。",
    other: "求解器无法完成这项计算，详情如下（英文）。",
  },
  working: "计算中…",
  counting: "计数中…",
  share: "分享链接",
  link: "链接",
  copied: "已复制。",
  download: "保存 YAML",
  showYaml: "查看 YAML",
  openInEditor: "在编辑器中打开",
  discard: "删除",
  confirmDiscard: "要从这个浏览器里删除这道题吗？关闭本标签页之前还可以恢复。",
  myWork: "我的其他草稿",
  standings: {
    unedited: "还没有需要保存的改动。",
    saved: "你的内容保存在这个浏览器里。",
    refused: "浏览器未能保存，请用“保存 YAML”。",
    deleted: "已在另一个标签页删除。",
    superseded: "已在另一个标签页修改。",
  },
  saveAgain: "重新保存",
  restore: "恢复",
  unsaved: "未保存",
  unknown: "结果未知。",
  brokenLink: "链接已损坏，未能打开。你保存的内容没有改动。",
  previous: "上一个",
  next: "下一个",
  number: (number) => `第 ${number} 个`,
  more: (what) => `增加：${what}`,
  fewer: (what) => `减少：${what}`,
  list,
  solutions: (count) => (count ? `共 ${count.toLocaleString("zh")} 个解` : "无解"),
  optimalSolutions: (count) => `共 ${count.toLocaleString("zh")} 个最优解`,
  atLeast: (count) => `至少 ${count.toLocaleString("zh")} 个解`,
  newPuzzle: "出新题",
  noPuzzle: {
    board: {
      noSolution: "出不了新题：即使不禁用任何格子，这些气球在这个大小的棋盘上也无法平衡。",
      neverUnique: "出不了新题：无论禁用哪些格子，这些气球都不会只有一个解。可以减少气球的种类。",
      gaveUp: (tries) => `出题尝试 ${tries} 次后放弃：即使禁用所有空格，每次也都有第二个解。可以再试一次，或减少气球。`,
    },
    model: {
      noSolution: "出不了新题：即使不给线索，这些规则也无解。",
      neverUnique: "出不了新题：即使给出全部线索，这些规则仍有两个解。",
      gaveUp: (tries) => `出题尝试 ${tries} 次后放弃：即使给出全部线索，每次也都有第二个解。可以再试一次，或增加规则。`,
    },
  },
  print: "打印",
  puzzle: "题目",
  solution: "答案",
  rule: ({ kind, rule, text }) => (kind ? (boardRule(kind) ?? CREW_RULES[kind.is]) : RIVER_RULES.get(rule ?? text)) ?? rule ?? text,

  board: "棋盘",
  size: "棋盘大小",
  invert: "反选",
  clear: "清空",
  undo: "撤销",
  redo: "重做",
  tool: "点击格子的作用",
  block: "禁用",
  placeLift: (lift) => `放置升力 ${lift}`,
  place,
  blocked: "禁用",
  empty: "空",
  placedLift: (lift) => `你放的升力 ${lift} 气球`,
  suggestedLift: (lift) => `升力 ${lift} 气球`,
  stock: "气球（按升力）",
  lift: (lift) => `升力 ${lift}`,
  total: (lift) => `总升力：${lift}`,
  start: "点击或拖动来禁用格子，再添加气球。",
  reveal: "显示答案",
  oneHint: "提示一步",
  hintText: (where, lift, forced) => `请点${where}：${forced ? "每个解都" : "有一个解"}在那里放升力 ${lift}。`,
  noneLeft: (lift) => `升力 ${lift} 的气球已用完。`,
  tilt: ([rows, columns]) => list([rows && `${rows < 0 ? "向上 ↑" : "向下 ↓"} ${Math.abs(rows)}`, columns && `${columns < 0 ? "向左 ←" : "向右 →"} ${Math.abs(columns)}`].filter((part) => part !== 0) as string[]),
  tilts: (tilt) => `当前倾斜：${tilt}。`,
  level: "目前是平衡的。",
  finished: "气球全部放完且平衡，完成！",
  crowded: (balloons, cells) => `有 ${balloons} 个气球，却只有 ${cells} 个可用的格子。`,
  conflict: (rules) => `这些条件无法同时满足：${list(rules)}。`,
  move: (places) => `需要移动 ${places.length} 个气球：${list(places)}。`,
  nearest: (tilt) => `最接近平衡的摆法仍倾斜：${tilt}。`,
  slips: "可能是下面某一处输错了：",
  noSlip: "只改一处升力、数量或格子，都不能让它有解。",
  findSlip: "都输完了？找找哪里输错了",
  slip(slip) {
    switch (slip.kind) {
      case "off_centre": return `${slip.column === 1 ? "左" : "右"}${slip.row === 1 ? "上" : "下"}角`;
      case "grade": case "lift": return `${slip.from} 其实是 ${slip.to}`;
      case "count": return `升力 ${slip.lift} 再${slip.change > 0 ? "多" : "少"}一个`;
      case "cell": return place(slip.row, slip.column);
    }
  },
  slipKind: (kind, ways) => ({
    off_centre: `关卡位于 5×5 棋盘的一角：${list(ways)}。`,
    grade: "升力 4 的气球其实是 4 级气球，升力为 6。",
    lift: `有一个气球的升力不对：${list(ways)}。`,
    count: `有一种气球的数量不对：${list(ways)}。`,
    cell: `有一个禁用的格子其实可用：${list(ways)}。`,
  })[kind],
  gradeNote: "游戏里 4 级气球的升力是 6。",
  offCentreNote: "看起来是 4×4 的关卡，可能偏在 5×5 棋盘的一角。请连同禁用的边一起输入。",

  classic: "选一道经典题…",
  classics: { missionaries: "传教士与野人", wolf: "狼、羊和白菜", husbands: "嫉妒的丈夫" },
  name: (name) => NAMES.get(name) ?? name,
  heads: (name, count) => `${name} ×${count}`,
  nobody: "无人",
  seats: "座位",
  leftBank: "左岸",
  rightBank: "右岸",
  boatAt: (isLeft) => `船，在${isLeft ? "左" : "右"}岸`,
  embark: (name) => `上船：${name}`,
  disembark: (name) => `下船：${name}`,
  cross: "过河",
  back: "上一步",
  step: "下一步",
  restart: "重来",
  undoCrossings: "点“撤销”可找回你自己走的步骤。",
  tryIt: "点击角色让他们上船，再过河；也可以一步步查看方案。",
  full: (seats) => `船满了：只有 ${seats} 个座位。`,
  crossing: (who, toRight) => `${who} ${toRight ? "→ 去右岸" : "← 回左岸"}`,
  across: (crossings) => `全部过河了，共渡河 ${crossings} 次！`,
  where: ({ site }) => (site && SITES[site.is]) ?? "在船上",
  breaks: (rule, where) => `✗ 不可以：${where}，${rule}。`,
  unsafeStart: (rule, where) => `✗ 起点本身就不安全：${where}，${rule}。`,
  rules: "规则",
  holdsWhere: (banks, boat) => (banks && boat ? "两岸和船上：" : banks ? "两岸：" : "船上："),
  ruleInWords: (name) => (RIVER_RULES.has(name) ? `不能出现“${RIVER_RULES.get(name)}”。` : `${name}。`),
  crewRule: (kind, text) => {
    if (kind.is === "seats") return `船最多载 ${kind.seats} 个。`;
    return kind.is === "rowers" ? `船上要有人划船：${kind.groups.map((who) => NAMES.get(who) ?? who).join("或")}。` : text;
  },
  neverEmpty: "船不能空着过河。",
  plans: (count) => (count ? `共 ${count} 个方案` : "没有方案"),
  length: "方案的长度",
  anyLength: "任意长度",
  crossings: (count) => `渡河 ${count} 次`,
  manyPlans: "至少 1,000 个方案",
  shortest: (count, steps) => `最短的 ${count.toLocaleString("zh")} 个需要渡河 ${steps} 次。`,
  blockedBy: (states, rules, together) => `${states ? `能到达 ${states} 个状态。` : "起点本身就不安全。"}${rules.length ? `障碍是：${rules.join(together ? "，并且" : "，或者")}。` : ""}`,
  showSteps: "查看这个方案的每一步",
  tree: "方案树",
  treeKey: "方案树。每个方框是一个状态：左岸、船在哪边、右岸。实线属于某个方案，粗线是当前方案。方案达到 1,000 个时只画最短的。",
  treeTooLarge: "方案树太大，画不下。",
  roles: { start: "起点", goal: "终点", deadEnd: "死路", parts: "分岔", meets: "汇合" },

  editor: "YAML 模型",
  gallery: "打开示例…",
  solve: "求解",
  count: "计数",
  explain: "解释",
  hint: "提示",
  modelHelp: "编辑模型、打开示例，或把文件拖到这里。Tab 采用补全建议，Ctrl+Enter 求解。",
  subject: (name) => SUBJECTS.get(name) ?? name,
  openFile: "打开文件",
  notText: "这个文件不是 UTF-8 文本，请用 UTF-8 编码保存。",
  tableFilled: (file, table) => `${file} 的各行已写入模型的 ${table}。`,
  undoTables: "原有的行已被替换，点“撤销”可找回。",
  twoFilesForTable: (first, second, table) => `没有打开任何文件：${first} 和 ${second} 都对应表 ${table}。请只打开其中一个，或把所有行合并到一个文件里。`,
  severalModels: (files) => `没有打开任何文件：其中不止一个会被当作模型（${files}）。请每次只打开一个模型和它的 CSV 文件。`,
  objective: "目标值",
  penalty: "罚分",
  proved: (name, value) => `${name}：${value}，已证明最优。`,
  bestSoFar: (name, value) => `${name}：${value}，目前最好的结果。`,
  gap: (bound, share) => `不会优于 ${bound}，差距为 ${share}。`,
  asText: "文本形式",
  copy: "复制",
  notCopied: "浏览器不允许复制。",
  saveAs: (format) => `保存为 ${format}`,
  tryExplain: "无解。点“解释”查看原因。",
  nothingToExplain: "这道题有解，没有需要解释的。",
  line: (line) => `【第 ${line} 行】`,
  warning: "这里的意思可能不是你想要的（详情为英文）。",
  comma: "，",
  colon: "：",
  impliedRule: boardRule,
  instance: ({ site, instance }) => (site?.is === "cell" ? place(site.row, site.column) : instance),
  inConflict: "这条规则是无解的原因之一。",
  clash: (rules, isMinimal) =>
    rules === 0 ? "无解：某个变量没有任何可取的值。"
    : rules === 1 ? "无解，因为这条规则无法满足。"
    : `无解，因为这 ${rules} 条规则无法同时满足。${isMinimal ? "去掉其中任何一条，其余几条就能同时满足。" : ""}`,
  noPlan: (states, rules, together) =>
    `没有方案。${states ? `能到达 ${states.toLocaleString("zh")} 个状态。` : "起点本身就违反了规则。"}` +
    (rules ? `去掉${rules === 1 ? "这条规则" : together ? "下面所有规则" : "下面任何一条规则"}就会有方案。` : ""),
  unfinished: "搜索未能完成。",
  andMore: (count) => `还有 ${count} 条`,
  inFull: "完整报告（英文）",
  hints: {
    solution: { unique: "解是唯一的。", several: "解不唯一。", shared: "这些值在所有解里都相同。", nothingShared: "除了题目给出的，没有哪个值在所有解里都相同。", pair: "两个解，不同之处标有 *。" },
    optimum: { unique: "最优解是唯一的。", several: "最优解不唯一。", shared: "这些值在所有最优解里都相同。", nothingShared: "除了题目给出的，没有哪个值在所有最优解里都相同。", pair: "两个最优解，不同之处标有 *。" },
    plan: { unique: "最短的方案是唯一的。", several: "最短的方案不唯一。", shared: "它们都以这几步开头。", nothingShared: "它们从第一步起就不同。", pair: "其中两个方案。" },
  },
};
