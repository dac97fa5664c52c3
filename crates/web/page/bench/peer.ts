// A board as the usual 0-1 model, for `javascript-lp-solver`.

import solver from "javascript-lp-solver";
import { BLOCKED, type Board, LIFTS, height, lever } from "../src/board";

type Model = Parameters<typeof solver.Solve>[0];

function zeroOneModel(board: Board): Model {
  const constraints: Model["constraints"] = { rows: { equal: 0 }, columns: { equal: 0 } };
  const [variables, binaries]: [Model["variables"], Record<string, 1>] = [{}, {}];
  for (const lift of LIFTS.filter((lift) => board.stock[lift - 1] > 0).reverse()) {
    constraints[`lift${lift}`] = { equal: board.stock[lift - 1] };
    board.cells.forEach((cell, at) => {
      if (cell === BLOCKED) return;
      const [rows, columns] = [lift * lever(Math.floor(at / board.width), height(board)), lift * lever(at % board.width, board.width)];
      constraints[`cell${at}`] = { max: 1 };
      binaries[`${at}_${lift}`] = 1;
      variables[`${at}_${lift}`] = { [`lift${lift}`]: 1, [`cell${at}`]: 1, rows, columns };
    });
  }
  return { optimize: "nothing", opType: "min", constraints, variables, binaries, options: { timeout: 10000 } };
}

/** The lift in each cell. */
export function solveWithPeer(board: Board): number[] {
  const lifts = board.cells.map(() => 0);
  for (const [name, value] of Object.entries(solver.Solve(zeroOneModel(board)) as object)) {
    const split = name.indexOf("_");
    if (split > 0 && value === 1) lifts[Number(name.slice(0, split))] += Number(name.slice(split + 1));
  }
  return lifts;
}
