// The river view: step through the plans, or try crossings and see which rule breaks.

import { CLASSICS } from "./classics";
import { button, chooser, counter, fill, h, menu, options } from "./dom";
import type { Ask, RiverOutline, RiverRule, State, Tree } from "./engine";
import { company, drawTree, initials, isBoatLeft, isHerded, leftBank, rightBank, tokens } from "./river-drawing";
import { t } from "./strings";
import { type Host, MOST_UNDONE, type View, ending } from "./view";

const crew = (from: State, to: State): number[] => from.slice(0, -1).map((heads, group) => Math.abs(heads - to[group]));

/** What Undo goes back to. */
interface Moment {
  text: string;
  /** The states so far: from a plan, or from the pupil's own crossings. */
  path: State[];
  /** Whether the pupil made any of the crossings. */
  isByHand: boolean;
}

interface Kept extends Omit<Moment, "text"> {
  history: Moment[];
  chosen: number;
  /** The chosen plan's states, since its number depends on which plans are on show. */
  plan: string;
  /** The number of crossings in the plans on show, or 0 for any. */
  wantedLength: number;
  /** Numbers on the counters that are not yet in the file, by group; "" is the seats. */
  pending: [string, number][];
}

const MOST_CROSSINGS = 10_000;
/** Where the plans are too many to know all their lengths, so many are offered. */
const OFFERED_LENGTHS = 10;

/** A stored path, if it is of the river with this start. */
function validPath(path: State[] | undefined, start: State): State[] {
  const isState = (state: State) => Array.isArray(state) && state.length === start.length && state.every((value, at) => 0 <= value && value <= start[at]);
  return Array.isArray(path) && String(path[0]) === String(start) && path.every(isState) ? path : [start];
}

function ruleList({ rules }: RiverOutline): HTMLElement {
  const item = ({ name, kind, text, banks, boat }: RiverRule) =>
    kind ? h("li", {}, t.crewRule(kind, text)) : h("li", {}, t.holdsWhere(banks, boat), name && t.ruleInWords(name), h("code", {}, text));
  return h("ul", { class: "rules" }, rules.map(item), h("li", {}, t.neverEmpty));
}

export function riverView(host: Host<string, Kept>): View {
  let text = host.content;
  const pending = new Map(Array.isArray(host.state.pending) ? host.state.pending : []);
  let river: RiverOutline = { groups: [], seats: 1, rules: [] };
  /** False where the file lists individuals. */
  let isCounted = false;
  let plans: State[][] = [];
  let tree: Tree<State> | null = null;
  let chosen = Number(host.state.chosen) || 0;
  let keptPlan = host.state.plan ?? "";
  let wantedLength = Number(host.state.wantedLength) || 0;
  let path: State[] = [];
  // Where a draft does not say who made its crossings, they may be the pupil's.
  let isByHand = host.state.isByHand ?? (host.state.path?.length ?? 0) > 1;
  const history = Array.isArray(host.state.history) ? host.state.history.filter((moment) => typeof moment?.text === "string") : [];
  const kept = (): Kept => ({ path: path.slice(0, MOST_CROSSINGS), isByHand, history: history.slice(-MOST_UNDONE), chosen, plan: String(plans[chosen] ?? keptPlan), wantedLength, pending: [...pending] });
  /** For each group, the tokens on the bank that have boarded. */
  let boarded: number[][] = [];
  const aboard = () => boarded.map((seats) => seats.length);
  let isSettled = false;

  const settings = h("div", { class: "counters wide" });
  const legend = h("div", { class: "row note" });
  const scene = h("div", { class: "scene", tabindex: 0, role: "group", "aria-label": t.views.river });
  const status = h("div", { class: "status", role: "status" });
  const verdict = h("div", { class: "verdict", tabindex: 0, "aria-live": "polite" });
  const position = h("span");
  const steps = h("ol", { class: "steps" });
  const picture = h("div", { class: "tree", tabindex: 0, role: "group", "aria-label": t.tree });
  const rules = h("div");
  const reason = h("div", { class: "reason", "aria-live": "polite" });
  const here = () => path[path.length - 1];
  const isOnPlan = (plan: State[] | undefined) => path.every((state, at) => String(state) === String(plan?.[at]));
  const back = button(t.back, () => move(path.slice(0, -1)));
  const forward = button(t.step, stepOn);
  const cross = button(t.cross, tryCrossing, { class: "primary" });
  const undo = button(t.undo, goBack, { disabled: true });
  const choose = (by: number) => () => plans[chosen + by] && move(plans[(chosen += by)].slice(0, 1));
  const previous = button("‹", choose(-1), { "aria-label": t.previous });
  const next = button("›", choose(1), { "aria-label": t.next });

  const length = menu(t.length, [["", t.anyLength]], (steps) => {
    wantedLength = Number(steps);
    chosen = 0;
    plans = [];
    if (pending.size > 0 || path.length === 0) return open();
    host.keep(kept());
    work(findPlans);
  });

  /**
   * Changes the path for the visitor. Only a change that involves crossings made by hand is a step to undo, so however
   * many plans are looked at meanwhile, one Undo brings those crossings back.
   */
  function move(states: State[], isOwnCrossing = false): void {
    if (states.length === 0) return;
    const isUndoable = isByHand || isOwnCrossing;
    const isErased = isByHand && states.length === 1;
    if (isUndoable) history.push({ text, path, isByHand });
    isByHand = isUndoable && states.length > 1;
    goTo(states);
    if (isErased) fill(verdict, h("p", {}, t.undoCrossings));
    if (isUndoable) host.save(text, kept());
    else host.keep(kept());
  }

  /** A detour that has come back to a plan can go on along it. */
  function stepOn(): void {
    const placeOn = (plan: State[] = []) => plan.findIndex((state) => String(state) === String(here()));
    if (placeOn(plans[chosen]) < 0) chosen = Math.max(0, plans.findIndex((plan) => placeOn(plan) >= 0));
    const at = placeOn(plans[chosen]);
    if (at >= 0) return move([...path, plans[chosen][at + 1]]);
    fill(verdict, h("p", {}, !isSettled ? t.working : plans.length > 0 ? t.offEveryPlan : t.plans(0)));
    draw();
  }

  function goBack(): void {
    const earlier = history.at(-1);
    if (!earlier) return;
    if (earlier.text !== text || pending.size > 0) {
      pending.clear();
      return open(earlier);
    }
    history.pop();
    isByHand = earlier.isByHand;
    goTo(validPath(earlier.path, path[0]));
    host.save(text, kept());
  }

  function goTo(states: State[]): void {
    path = states;
    boarded = river.groups.map(() => []);
    if (!isOnPlan(plans[chosen]) && plans.some(isOnPlan)) chosen = plans.findIndex(isOnPlan);
    sayWhereItStands();
    draw();
  }

  function sayWhereItStands(): void {
    const isAcross = here().every((value) => value === 0);
    const last = path.length > 1 && t.crossing(company(river, crew(path[path.length - 2], here())), !isBoatLeft(here()));
    fill(verdict, h("p", {}, isAcross ? t.across(path.length - 1) : last ? `${path.length - 1}. ${last}` : t.tryIt));
  }

  /** A token that has boarded goes back. One that stands for a whole group sends one more. */
  function pick(group: number, seat: number, onBank: number): void {
    const seats = boarded[group];
    if (!isHerded(river, onBank) && seats.includes(seat)) seats.splice(seats.indexOf(seat), 1);
    else if (boarded.flat().length >= river.seats) return void fill(verdict, h("p", { class: "broken" }, t.full(river.seats)));
    else if (seats.length < onBank) seats.push(seat);
    afterBoarding(`.bank [data-token="${group}-${seat}"]`);
  }

  function afterBoarding(focused: string): void {
    sayWhereItStands();
    draw();
    (scene.querySelector<HTMLElement>(focused) ?? cross).focus({ preventScroll: true });
  }

  function draw(): void {
    const picking = (heads: number[]) => ({
      onPick: (group: number, seat: number) => pick(group, seat, heads[group]),
      isAboard: (group: number, seat: number) => !isHerded(river, heads[group]) && boarded[group].includes(seat),
      away: aboard(),
    });
    const leave = (group: number) => {
      boarded[group].pop();
      afterBoarding(`.boat [data-token="${group}-0"]`);
    };
    const bank = (heads: number[], hasBoat: boolean, label: string) => h("div", { class: "bank", role: "group", "aria-label": label }, tokens(river, heads, hasBoat ? picking(heads) : undefined));
    const boat = h("div", { class: `boat ${isBoatLeft(here()) ? "left" : "right"}`, role: "group", "aria-label": t.boatAt(isBoatLeft(here())) }, tokens(river, aboard(), { onPick: leave, isAboard: () => true }));
    fill(scene, bank(leftBank(river, here()), isBoatLeft(here()), t.leftBank), h("div", { class: "water" }, boat), bank(rightBank(river, here()), !isBoatLeft(here()), t.rightBank));
    const plan = plans[chosen] ?? [];
    undo.disabled = history.length === 0;
    back.disabled = path.length < 2;
    cross.disabled = here().every((value) => value === 0);
    forward.disabled = cross.disabled;
    previous.disabled = chosen === 0;
    next.disabled = chosen + 1 >= plans.length;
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
    const crews = [...path.slice(1).map((state, at) => crew(path[at], state)), aboard()];
    const answer = crews.map((heads) => ({ name: "cross", with: Object.fromEntries(river.groups.map(([name], group) => [name, heads[group]])) }));
    work(async (ask) => {
      const { step, broken } = (await ask("check", text, { answer })).fault ?? { step: null, broken: [] };
      const way = isBoatLeft(here()) ? -1 : 1;
      // A fault with no step is only that the goal is not reached yet, unless the start itself breaks a rule.
      const faults = broken.filter((rule) => step !== null || rule.kind?.is !== "goal");
      if (step === null && faults.length === 0) {
        move([...path, here().map((value, at) => value + way * (aboard()[at] ?? 1))], true);
      } else {
        const sentence = step === null ? t.unsafeStart : t.breaks;
        fill(verdict, faults.map((rule) => h("p", { class: "broken" }, sentence(t.rule(rule), t.where(rule)))));
      }
      if (!isSettled) await findPlans(ask);
    });
  }

  async function findPlans(ask: Ask): Promise<void> {
    isSettled = false;
    fill(status, h("p", {}, t.working));
    const shortest = BigInt((await ask("count", text, { settings: { shortest: true } })).count);
    let found = await ask("plans", text, {});
    const isAll = found.complete;
    if (!isAll) found = await ask("plans", text, { settings: { shortest: true } });
    const fewestCrossings = (found.plans[0]?.length ?? 1) - 1;
    // Every plan has an odd number of crossings.
    const lengths = isAll ? [...new Set(found.plans.map((plan) => plan.length - 1))] : Array.from({ length: OFFERED_LENGTHS }, (_, at) => fewestCrossings + 2 * at);
    if (!lengths.includes(wantedLength)) wantedLength = 0;
    fill(length, options([["", t.anyLength], ...lengths.map((steps): [string, string] => [String(steps), t.crossings(steps)])]));
    length.value = String(wantedLength || "");
    if (wantedLength) found = await ask("plans", text, { settings: { steps: wantedLength } });
    // The engine's order may differ from one visit to the next.
    plans = found.plans.sort((a, b) => a.length - b.length || String(a).localeCompare(String(b), "en"));
    if (plans.some((plan) => String(plan) === keptPlan)) chosen = plans.findIndex((plan) => String(plan) === keptPlan);
    keptPlan = "";
    tree = found.tree;
    if (!plans[chosen] || (!isOnPlan(plans[chosen]) && plans.some(isOnPlan))) chosen = Math.max(0, plans.findIndex(isOnPlan));
    const { explanation } = shortest ? { explanation: null } : await ask("explain", text, {});
    isSettled = true;
    fill(status, h("p", { class: "count" }, (wantedLength ? found.complete : isAll) ? t.plans(plans.length) : t.manyPlans));
    if (!explanation) fill(reason, t.fewestCrossings(shortest, fewestCrossings));
    else {
      const names = explanation.conflict.map(t.rule);
      fill(reason, t.blockedBy(explanation.reachable ?? 0, names, explanation.together));
    }
    draw();
  }

  /**
   * Reads the file, or the one of an earlier moment. A change stays pending until it is in the file, so one that
   * overtakes another takes that one along.
   */
  function open(earlier?: Moment): void {
    isSettled = false;
    fill(status, h("p", {}, t.working));
    fill(reason);
    work(async (ask) => {
      let changed = earlier?.text ?? text;
      for (const [group, count] of pending) changed = (await ask("resize", changed, { group: group || null, count })).text ?? changed;
      const reading = await ask("read", changed, {});
      river = reading.river ?? river;
      isCounted = reading.counted;
      const isFirst = path.length === 0;
      const isChanged = pending.size > 0;
      const before: Moment = { text, path: isFirst ? (host.state.path ?? []) : path, isByHand };
      const wanted = earlier ?? (isChanged ? { path: [], isByHand: false } : before);
      if (earlier) history.splice(history.indexOf(earlier));
      if (isChanged) history.push(before);
      if (earlier || isChanged) {
        chosen = 0;
        wantedLength = 0;
      }
      text = changed;
      isByHand = wanted.isByHand;
      plans = [];
      tree = null;
      pending.clear();
      if (isFirst || earlier) showSettings();
      fill(rules, ruleList(river));
      goTo(validPath(wanted.path, [...river.groups.map(([, heads]) => heads), 1]));
      if (isChanged && before.isByHand) fill(verdict, h("p", {}, t.undoCrossings));
      if (earlier || isChanged) host.save(text, kept());
      else host.keep(kept());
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
    fill(settings, isCounted && river.groups.map(([name, heads]) => setting(t.name(name), heads, 0, name)), setting(t.seats, river.seats, 1, ""));
    fill(legend, initials(river).map((initial, group) => h("span", { class: "key" }, h("span", { class: `token small group${group % 6}` }, initial), t.name(river.groups[group][0]))));
  }

  const classics = chooser(t.classic, options(Object.entries(t.classics)), (name) => host.open(CLASSICS[name as keyof typeof CLASSICS]));
  // On a phone the tree comes right after the buttons that step through it.
  const element = h("div", { class: "columns river" },
    h("section", {},
      h("p", { class: "note" }, t.riverAim), h("div", { class: "row spread" }, classics, undo), settings, h("div", { class: "card summary" }, status, reason), scene, legend,
      h("div", { class: "row" }, cross, back, forward, button(t.restart, () => move(path.slice(0, 1)))),
      verdict,
    ),
    h("section", { class: "beside" }, picture, h("p", { class: "note" }, t.treeKey)),
    h("section", {},
      h("div", { class: "card row spread" }, length, h("div", { class: "row pager" }, previous, position, next)),
      h("h2", {}, t.rules), rules,
      h("details", {}, h("summary", {}, t.showSteps), steps),
    ),
  );
  open();
  return { element, yaml: () => text, showsAnswer: () => true };
}
