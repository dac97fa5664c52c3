// Pictures of a river: one state, and the tree of plans.

import { h, svg } from "./dom";
import type { RiverOutline, State, Tree, TreeNode } from "./engine";
import { t } from "./strings";

/** So many fit a bank on a phone. With more travellers, each group is one token and a number. */
const MOST_TOKENS = 8;

export const isBoatLeft = (state: State): boolean => state.at(-1) === 1;
export const leftBank = (river: RiverOutline, state: State): number[] => river.groups.map((_, group) => state[group]);
export const rightBank = (river: RiverOutline, state: State): number[] => river.groups.map(([, heads], group) => heads - state[group]);

export function company(river: RiverOutline, heads: number[]): string {
  const present = river.groups.flatMap(([name, all], group) => (heads[group] ? [all === 1 ? t.name(name) : t.heads(t.name(name), heads[group])] : []));
  return t.list(present) || t.nobody;
}

/** Short, and different for each group. */
export function initials(river: RiverOutline): string[] {
  const taken: string[] = [];
  for (const [name] of river.groups) {
    const letters = [...t.name(name).toUpperCase()].map((letter) => letter + (name.match(/\d$/)?.[0] ?? ""));
    taken.push(letters.find((letter) => !taken.includes(letter)) ?? String(taken.length + 1));
  }
  return taken;
}

/** With `onPick`, the tokens are buttons. */
export function tokens(river: RiverOutline, heads: number[], onPick?: (group: number) => void, action?: (name: string) => string): HTMLElement[] {
  const everyone = river.groups.reduce((sum, [, all]) => sum + all, 0);
  const mostTokens = everyone > MOST_TOKENS ? 1 : MOST_TOKENS;
  return initials(river).flatMap((initial, group) => {
    const name = t.name(river.groups[group][0]);
    const labels = heads[group] > mostTokens ? [`${initial}×${heads[group]}`] : Array<string>(heads[group]).fill(initial);
    const look = { class: `token group${group % 6}`, title: name };
    return labels.map((label) =>
      onPick ? h("button", { ...look, type: "button", "data-group": group, "aria-label": action?.(name), onclick: () => onPick(group) }, label) : h("span", { ...look, role: "img", "aria-label": name }, label),
    );
  });
}

export function drawTree(river: RiverOutline, tree: Tree<State>, plan: State[], here: State): SVGElement {
  const names = initials(river);
  const short = (heads: number[]) => heads.flatMap((count, group) => (count ? [river.groups[group][1] > 1 ? `${names[group]}${count}` : names[group]] : [])).join(" ") || "–";
  const text = ({ state }: TreeNode<State>) => `${short(leftBank(river, state))} ${isBoatLeft(state) ? "◀" : "▶"} ${short(rightBank(river, state))}`;
  const width = Math.max(96, ...tree.nodes.map((node) => 8.5 * text(node).length + 8));
  const height = 38;
  const leftmost = Math.min(0, ...tree.nodes.map((node) => node.offset));
  const centre = (node: TreeNode<State>) => [(node.offset - leftmost + 0.5) * (width + 10), node.row * (height + 18) + 24];
  const step = (node: TreeNode<State>) => plan.findIndex((state) => String(state) === String(node.state));
  const links = tree.links.map(([from, to, used]) => {
    const [[x1, y1], [x2, y2]] = [centre(tree.nodes[from]), centre(tree.nodes[to])];
    const isChosen = step(tree.nodes[from]) >= 0 && step(tree.nodes[to]) === step(tree.nodes[from]) + 1;
    const d = y2 > y1 ? `M${x1} ${y1 + height / 2}L${x2} ${y2 - height / 2}` : `M${x1} ${y1}Q${(x1 + x2) / 2 + 30} ${y2 - 60} ${x2} ${y2}`;
    return svg("path", { d, class: isChosen ? "chosen" : used ? "used" : "unused" });
  });
  const nodes = tree.nodes.map((node) => {
    const [x, y] = centre(node);
    const role = node.row === 0 ? t.roles.start : node.goal ? t.roles.goal : node.dead_end ? t.roles.deadEnd : node.parts ? t.roles.parts : node.meets ? t.roles.meets : "";
    return svg("g", { class: `${step(node) >= 0 ? "chosen" : node.used ? "used" : "unused"} ${String(node.state) === String(here) ? "here" : ""}` },
      svg("rect", { x: x - width / 2, y: y - height / 2, width, height, rx: 8 }),
      svg("text", { x, y: role ? y - 2 : y + 4 }, text(node)),
      role && svg("text", { x, y: y + 12, class: "role" }, role),
    );
  });
  const [right, bottom] = [0, 1].map((axis) => Math.max(0, ...tree.nodes.map((node) => centre(node)[axis])));
  const across = right + width / 2 + 6;
  // A wide tree shrinks for as long as it can be read, and then it scrolls.
  const style = `width: clamp(${0.7 * across}px, 100%, ${across}px)`;
  return svg("svg", { viewBox: `0 0 ${across} ${bottom + 24}`, style, role: "img", "aria-label": t.tree }, links, nodes);
}
