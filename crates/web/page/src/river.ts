// The river view: step through the plans, or try crossings and see which rule breaks.

import { CLASSICS } from "./classics";
import { button, counter, fill, h, menu } from "./dom";
import type { Ask, River, State, Tree } from "./engine";
import { company, drawTree, initials, isBoatLeft, leftBank, rightBank, tokens } from "./river-drawing";
import { t } from "./strings";
import { type Host, type View, ending } from "./view";

const crew = (from: State, to: State): number[] => from.slice(0, -1).map((heads, group) => Math.abs(heads - to[group]));

export function riverView(text: string, host: Host<string>): View {
  let river: River = { groups: [], seats: 1 };
  let plans: State[][] = [];
  let tree: Tree | null = null;
  let chosen = 0;
  /** The states so far: from a plan, or from the pupil's own crossings. */
  let path: State[] = [];
  let aboard: number[] = [];
  let isSettled = false;

  const [settings, legend, scene] = [h("div", { class: "counters wide" }), h("div", { class: "row note" }), h("div", { class: "scene" })];
  const [status, verdict] = [h("div", { class: "status", role: "status" }), h("div", { class: "verdict", "aria-live": "polite" })];
  const [position, steps, picture] = [h("span"), h("ol", { class: "steps" }), h("div", { class: "tree", tabindex: 0, role: "group", "aria-label": t.tree })];
  const here = () => path[path.length - 1];
  const isOnPlan = (plan: State[] | undefined) => path.every((state, at) => String(state) === String(plan?.[at]));
  const [back, forward, cross] = [button(t.back, () => goTo(path.slice(0, -1))), button(t.step, () => goTo(plans[chosen].slice(0, path.length + 1))), button(t.cross, tryCrossing, { class: "primary" })];
  const choose = (by: number) => () => goTo(plans[(chosen += by)].slice(0, 1));
  const [previous, next] = [button("‹", choose(-1), { "aria-label": t.previous }), button("›", choose(1), { "aria-label": t.next })];

  function goTo(states: State[]): void {
    [path, aboard] = [states, river.groups.map(() => 0)];
    if (!isOnPlan(plans[chosen]) && plans.some(isOnPlan)) chosen = plans.findIndex(isOnPlan);
    const isAcross = here().every((value) => value === 0);
    const last = path.length > 1 && t.crossing(company(river, crew(path[path.length - 2], here())), !isBoatLeft(here()));
    fill(verdict, h("p", {}, isAcross ? t.across(path.length - 1) : last ? `${path.length - 1}. ${last}` : t.tryIt));
    draw();
  }

  function draw(): void {
    const board = (by: number) => (group: number) => {
      if (by > 0 && aboard.reduce((sum, heads) => sum + heads) >= river.seats) return void fill(verdict, h("p", { class: "broken" }, t.full(river.seats)));
      aboard[group] += by;
      draw();
      (scene.querySelector<HTMLElement>(`.${by > 0 ? "bank" : "boat"} [data-group="${group}"]`) ?? cross).focus();
    };
    const bank = (heads: number[], hasBoat: boolean, label: string) =>
      h("div", { class: "bank", role: "group", "aria-label": label }, hasBoat ? tokens(river, heads.map((count, group) => count - aboard[group]), board(1), t.embark) : tokens(river, heads));
    const boat = h("div", { class: `boat ${isBoatLeft(here()) ? "left" : "right"}`, role: "group", "aria-label": t.boatAt(isBoatLeft(here())) }, tokens(river, aboard, board(-1), t.disembark));
    fill(scene, bank(leftBank(river, here()), isBoatLeft(here()), t.leftBank), h("div", { class: "water" }, boat), bank(rightBank(river, here()), !isBoatLeft(here()), t.rightBank));
    const plan = plans[chosen] ?? [];
    back.disabled = path.length < 2;
    forward.disabled = !isOnPlan(plan) || path.length === plan.length;
    cross.disabled = here().every((value) => value === 0);
    [previous.disabled, next.disabled] = [chosen === 0, chosen + 1 >= plans.length];
    position.textContent = plans.length ? t.number(chosen + 1) : "";
    const item = (state: State, at: number) => h("li", { "aria-current": isOnPlan(plan) && at + 2 === path.length && "step" }, t.crossing(company(river, crew(plan[at], state)), !isBoatLeft(state)));
    fill(steps, plan.slice(1).map(item));
    fill(picture, tree ? drawTree(river, tree, plan, here()) : isSettled && h("p", { class: "note" }, t.treeTooLarge));
    const current = picture.querySelector(".here")?.getBoundingClientRect();
    if (current) picture.scrollLeft += current.x + current.width / 2 - picture.getBoundingClientRect().x - picture.clientWidth / 2;
  }

  function work(job: (ask: Ask) => Promise<void>): void {
    void host.engine.run(job, (reason) => fill(status, ending(reason)));
  }

  function tryCrossing(): void {
    const crews = [...path.slice(1).map((state, at) => crew(path[at], state)), aboard];
    const answer = crews.map((heads) => ({ name: "cross", with: Object.fromEntries(river.groups.map(([name], group) => [name, heads[group]])) }));
    work(async (ask) => {
      const { step, broken } = await ask("check", text, { answer });
      const way = isBoatLeft(here()) ? -1 : 1;
      // A fault with no step is only that the goal is not reached yet, unless the start itself breaks a rule.
      const faults = broken.filter((rule) => step !== null || rule.rule !== "goal");
      if (step === null && faults.length === 0) goTo([...path, here().map((value, at) => value + way * (aboard[at] ?? 1))]);
      else fill(verdict, faults.map((rule) => h("p", { class: "broken" }, t.breaks(t.rule(rule.rule ?? rule.text), t.where(rule.instance)))));
      if (!isSettled) await findPlans(ask);
    });
  }

  async function findPlans(ask: Ask): Promise<void> {
    const shortest = BigInt((await ask("count", text, { shortest: true })).count);
    let found = await ask("plans", text, {});
    const isAll = found.complete;
    if (!isAll) found = await ask("plans", text, { shortest: true });
    [plans, tree, isSettled] = [found.plans, found.tree, true];
    const { explanation } = shortest ? { explanation: null } : await ask("explain", text, {});
    fill(status,
      h("p", { class: "count" }, isAll ? t.plans(plans.length) : t.manyPlans),
      h("p", {}, explanation ? t.blockedBy(explanation.reachable ?? 0, explanation.conflict.map((rule) => t.rule(rule.rule ?? rule.text)), explanation.together ?? false) : t.shortest(shortest, plans[0].length - 1)),
    );
    draw();
  }

  function open(keepsSettings: boolean, change?: (ask: Ask) => Promise<string | null>): void {
    fill(status, h("p", {}, t.working));
    work(async (ask) => {
      if (change) host.save((text = (await change(ask)) ?? text));
      river = (await ask("read", text, {})).river ?? river;
      [plans, tree, chosen, isSettled] = [[], null, 0, false];
      if (!keepsSettings) showSettings();
      goTo([[...river.groups.map(([, heads]) => heads), 1]]);
      await findPlans(ask);
    });
  }

  function showSettings(): void {
    const setting = (label: string, value: number, least: number, group?: string) => {
      const { element, show } = counter(label, h("span", {}, label), [least, 999], (count) => open(true, async (ask) => (await ask("resize", text, { group, count })).text));
      show(value);
      return element;
    };
    const hasCrowds = river.groups.some(([, heads]) => heads !== 1);
    fill(settings, hasCrowds && river.groups.map(([name, heads]) => setting(t.name(name), heads, 0, name)), setting(t.seats, river.seats, 1));
    fill(legend, initials(river).map((initial, group) => h("span", { class: "key" }, h("span", { class: `token small group${group % 6}` }, initial), t.name(river.groups[group][0]))));
  }

  const classics = menu(t.classic, [["", t.classic], ...Object.entries(t.classics)], (name) => {
    if (name) open(false, async () => CLASSICS[name as keyof typeof CLASSICS]);
    classics.value = "";
  });
  const element = h("div", { class: "columns" },
    h("section", {},
      h("div", { class: "row" }, classics), settings, scene, legend,
      h("div", { class: "row" }, cross, back, forward, button(t.restart, () => goTo(path.slice(0, 1)))),
      verdict,
      h("div", { class: "card" }, h("div", { class: "row spread" }, status, h("div", { class: "row pager" }, previous, position, next)), h("details", {}, h("summary", {}, t.showSteps), steps)),
    ),
    h("section", {}, h("h2", {}, t.tree), h("p", { class: "note" }, t.treeKey), picture),
  );
  open(false);
  return { element, yaml: () => text };
}
