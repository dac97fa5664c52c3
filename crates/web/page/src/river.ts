// The river view: step through the plans, or try crossings and see which rule breaks.

import { CLASSICS } from "./classics";
import { button, counter, fill, h, menu, options } from "./dom";
import type { Ask, River, RiverRule, State, Tree } from "./engine";
import { company, drawTree, initials, isBoatLeft, leftBank, rightBank, tokens } from "./river-drawing";
import { t } from "./strings";
import { type Host, type View, ending } from "./view";

const crew = (from: State, to: State): number[] => from.slice(0, -1).map((heads, group) => Math.abs(heads - to[group]));

interface Kept {
  /** The states so far: from a plan, or from the pupil's own crossings. */
  path: State[];
  chosen: number;
  /** Numbers on the counters that are not yet in the file, by group; "" is the seats. */
  pending: [string, number][];
}

const MOST_CROSSINGS = 10_000;
/** Where the plans are too many to know all their lengths, so many are offered. */
const OFFERED_LENGTHS = 10;

function ruleList({ rules }: River): HTMLElement {
  const item = ({ name, text, banks, boat }: RiverRule) =>
    name === "seats" || name === "rowers" ? h("li", {}, t.crewRule(name, text)) : h("li", {}, t.holdsWhere(banks, boat), name && t.ruleInWords(name), h("code", {}, text));
  return h("ul", { class: "rules" }, rules.map(item), h("li", {}, t.neverEmpty));
}

export function riverView(host: Host<string, Kept>): View {
  let text = host.content;
  const pending = new Map(Array.isArray(host.state.pending) ? host.state.pending : []);
  let river: River = { groups: [], seats: 1, counted: false, rules: [] };
  let plans: State[][] = [];
  let tree: Tree | null = null;
  let chosen = 0;
  let path: State[] = [];
  const kept = (): Kept => ({ path: path.slice(0, MOST_CROSSINGS), chosen, pending: [...pending] });
  let aboard: number[] = [];
  let isSettled = false;

  const [settings, legend, scene] = [h("div", { class: "counters wide" }), h("div", { class: "row note" }), h("div", { class: "scene", tabindex: 0, role: "group", "aria-label": t.views.river })];
  const [status, verdict] = [h("div", { class: "status", role: "status" }), h("div", { class: "verdict", tabindex: 0, "aria-live": "polite" })];
  const [position, steps, picture] = [h("span"), h("ol", { class: "steps" }), h("div", { class: "tree", tabindex: 0, role: "group", "aria-label": t.tree })];
  const [rules, reason] = [h("div"), h("div", { "aria-live": "polite" })];
  const here = () => path[path.length - 1];
  const isOnPlan = (plan: State[] | undefined) => path.every((state, at) => String(state) === String(plan?.[at]));
  const [back, forward, cross] = [button(t.back, () => goTo(path.slice(0, -1))), button(t.step, () => goTo(plans[chosen]?.slice(0, path.length + 1) ?? [])), button(t.cross, tryCrossing, { class: "primary" })];
  const choose = (by: number) => () => plans[chosen + by] && goTo(plans[(chosen += by)].slice(0, 1));
  const [previous, next] = [button("‹", choose(-1), { "aria-label": t.previous }), button("›", choose(1), { "aria-label": t.next })];

  const length = menu(t.length, [["", t.anyLength]], (steps) => work((ask) => (steps ? findPlansOf(ask, Number(steps)) : findPlans(ask))));

  function goTo(states: State[]): void {
    if (states.length === 0) return;
    [path, aboard] = [states, river.groups.map(() => 0)];
    if (!isOnPlan(plans[chosen]) && plans.some(isOnPlan)) chosen = plans.findIndex(isOnPlan);
    host.keep(kept());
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
      (scene.querySelector<HTMLElement>(`.${by > 0 ? "bank" : "boat"} [data-group="${group}"]`) ?? cross).focus({ preventScroll: true });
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
    const frame = picture.getBoundingClientRect();
    if (current) picture.scrollBy(current.x + (current.width - frame.width) / 2 - frame.x, current.y + (current.height - frame.height) / 2 - frame.y);
  }

  function work(job: (ask: Ask) => Promise<void>): void {
    void host.engine.run(job, (cause) => {
      fill(status, h("p", {}, t.unknown));
      fill(reason, ending(cause));
    });
  }

  function tryCrossing(): void {
    if (pending.size > 0 || path.length === 0) return open();
    const crews = [...path.slice(1).map((state, at) => crew(path[at], state)), aboard];
    const answer = crews.map((heads) => ({ name: "cross", with: Object.fromEntries(river.groups.map(([name], group) => [name, heads[group]])) }));
    work(async (ask) => {
      const { step, broken } = await ask("check", text, { answer });
      const way = isBoatLeft(here()) ? -1 : 1;
      // A fault with no step is only that the goal is not reached yet, unless the start itself breaks a rule.
      const faults = broken.filter((rule) => step !== null || rule.rule !== "goal");
      if (step === null && faults.length === 0) {
        goTo([...path, here().map((value, at) => value + way * (aboard[at] ?? 1))]);
        host.save(text, kept());
      } else {
        const sentence = step === null ? t.unsafeStart : t.breaks;
        fill(verdict, faults.map((rule) => h("p", { class: "broken" }, sentence(t.rule(rule.rule ?? rule.text), t.where(rule.instance)))));
      }
      if (!isSettled) await findPlans(ask);
    });
  }

  async function findPlans(ask: Ask): Promise<void> {
    const shortest = BigInt((await ask("count", text, { shortest: true })).count);
    let found = await ask("plans", text, {});
    const isAll = found.complete;
    if (!isAll) found = await ask("plans", text, { shortest: true });
    [plans, tree, isSettled] = [found.plans, found.tree, true];
    // Every plan has an odd number of crossings.
    const lengths = isAll ? [...new Set(plans.map((plan) => plan.length - 1))] : Array.from({ length: OFFERED_LENGTHS }, (_, at) => plans[0].length - 1 + 2 * at);
    fill(length, options([["", t.anyLength], ...lengths.map((steps): [string, string] => [String(steps), t.crossings(steps)])]));
    if (!isOnPlan(plans[chosen])) chosen = Math.max(0, plans.findIndex(isOnPlan));
    const { explanation } = shortest ? { explanation: null } : await ask("explain", text, {});
    fill(status, h("p", { class: "count" }, isAll ? t.plans(plans.length) : t.manyPlans));
    if (!explanation) fill(reason, t.shortest(shortest, plans[0].length - 1));
    else {
      const names = explanation.conflict.map((rule) => t.rule(rule.rule ?? rule.text));
      fill(reason, t.blockedBy(explanation.reachable ?? 0, names, explanation.together ?? false));
    }
    draw();
  }

  async function findPlansOf(ask: Ask, steps: number): Promise<void> {
    fill(status, h("p", {}, t.working));
    const found = await ask("plans", text, { steps });
    [plans, tree] = [found.plans, found.tree];
    chosen = Math.max(0, plans.findIndex(isOnPlan));
    fill(status, h("p", { class: "count" }, found.complete ? t.plans(plans.length) : t.manyPlans));
    draw();
  }

  /** The pupil's crossings, if they are of this river. */
  function keptPath(start: State): State[] {
    const { path } = host.state;
    const isState = (state: State) => Array.isArray(state) && state.length === start.length && state.every((value, at) => 0 <= value && value <= start[at]);
    return Array.isArray(path) && String(path[0]) === String(start) && path.every(isState) ? path : [start];
  }

  /** A change stays pending until it is in the file, so one that overtakes another takes that one along. */
  function open(): void {
    fill(status, h("p", {}, t.working));
    fill(reason);
    work(async (ask) => {
      let changed = text;
      for (const [group, count] of pending) changed = (await ask("resize", changed, { group: group || undefined, count })).text ?? changed;
      const [isFirst, isChanged] = [path.length === 0, pending.size > 0];
      river = (await ask("read", changed, {})).river ?? river;
      [text, plans, tree, isSettled] = [changed, [], null, false];
      chosen = isChanged ? 0 : Number(host.state.chosen) || 0;
      pending.clear();
      if (isFirst) showSettings();
      fill(rules, ruleList(river));
      const start = [...river.groups.map(([, heads]) => heads), 1];
      goTo(isChanged ? [start] : keptPath(start));
      if (isChanged) host.save(text, kept());
      await findPlans(ask);
    });
  }

  function showSettings(): void {
    const setting = (label: string, value: number, least: number, group: string) => {
      const { element, show } = counter(label, h("span", {}, label), [least, Math.max(999, value)], (count) => {
        pending.set(group, count);
        host.keep(kept());
        open();
      });
      show(value);
      return element;
    };
    fill(settings, river.counted && river.groups.map(([name, heads]) => setting(t.name(name), heads, 0, name)), setting(t.seats, river.seats, 1, ""));
    fill(legend, initials(river).map((initial, group) => h("span", { class: "key" }, h("span", { class: `token small group${group % 6}` }, initial), t.name(river.groups[group][0]))));
  }

  const classics = menu(t.classic, [["", t.classic], ...Object.entries(t.classics)], (name) => name && host.open(CLASSICS[name as keyof typeof CLASSICS]));
  // On a phone the tree comes right after the buttons that step through it.
  const element = h("div", { class: "columns river" },
    h("section", {},
      h("div", { class: "row" }, classics), settings, scene, legend,
      h("div", { class: "row" }, cross, back, forward, button(t.restart, () => goTo(path.slice(0, 1)))),
      verdict,
    ),
    h("section", { class: "beside" }, picture, h("p", { class: "note" }, t.treeKey)),
    h("section", {},
      h("div", { class: "card" }, h("div", { class: "row spread result" }, status, h("div", { class: "row pager" }, previous, position, next)), h("div", { class: "row" }, length), reason),
      h("h2", {}, t.rules), rules,
      h("details", {}, h("summary", {}, t.showSteps), steps),
    ),
  );
  open();
  return { element, yaml: () => text };
}
