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

/** The shortest start of each name that no other has, with any number at its end. Failing that, its place. */
export function initials(river: RiverOutline): string[] {
  const names = river.groups.map(([name]) => [...t.name(name)]);
  const start = (name: string[], length: number) => name.join("").replace(/\d+$/, "").slice(0, length) + (name.join("").match(/\d+$/)?.[0] ?? "");
  return names.map((name, group) => {
    const isOwn = (length: number) => names.every((other) => other === name || start(other, length).toLowerCase() !== start(name, length).toLowerCase());
    const length = [1, 2, 3].find(isOwn);
    return length ? start(name, length).replace(/^./, (letter) => letter.toUpperCase()) : String(group + 1);
  });
}

/** How a row of tokens answers taps. */
interface Picking {
  onPick(group: number, seat: number): void;
  /** Whether the token stands for someone who is in the boat. */
  isAboard(group: number, seat: number): boolean;
  /** So many of a group are in the boat, and not counted on a token that stands for them all. */
  away?: number[];
}

/** Whether one token stands for so many of a group. */
export const isHerded = (river: RiverOutline, heads: number): boolean => heads > (river.groups.reduce((sum, [, all]) => sum + all, 0) > MOST_TOKENS ? 1 : MOST_TOKENS);

/** Someone who boards leaves an outline on the bank, so that the others stay under the finger. */
export function tokens(river: RiverOutline, heads: number[], picking?: Picking): HTMLElement[] {
  return initials(river).flatMap((initial, group) => {
    const name = t.name(river.groups[group][0]);
    const labels = isHerded(river, heads[group]) ? [`${initial}×${heads[group] - (picking?.away?.[group] ?? 0)}`] : Array<string>(heads[group]).fill(initial);
    return labels.map((label, seat) => {
      if (!picking) return h("span", { class: `token group${group % 6}`, title: name, role: "img", "aria-label": name }, label);
      const isAboard = picking.isAboard(group, seat);
      const look = { class: `token group${group % 6} ${isAboard && picking.away ? "gone" : ""}`, title: name, "data-token": `${group}-${seat}` };
      return h("button", { ...look, type: "button", "aria-label": (isAboard ? t.disembark : t.embark)(name), "data-mark": label, onclick: () => picking.onPick(group, seat) });
    });
  });
}

export function drawTree(river: RiverOutline, tree: Tree<State>, plan: State[], here: State): SVGElement {
  const names = initials(river);
  const short = (heads: number[]) => heads.flatMap((count, group) => (count ? [river.groups[group][1] > 1 ? `${names[group]}×${count}` : names[group]] : [])).join(" ") || "–";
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
