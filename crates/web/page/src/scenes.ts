// A plan, one large scene at a time.

import { button, fill, h, picture } from "./dom";
import type { StepScene } from "./engine";
import { t } from "./strings";

export function scenePlayer(scenes: StepScene[]): HTMLElement {
  const last = scenes.length - 1;
  const stage = h("div", { class: "stage" });
  const caption = h("p", { class: "caption", "aria-live": "polite" });
  const slider = h("input", { type: "range", min: 0, max: last, value: 0, "aria-label": t.stepNumber, oninput: () => goTo(Number(slider.value)) });
  // They are never disabled, which would take the focus away at the end.
  const [back, forward] = [-1, 1].map((by) => button(by < 0 ? t.back : t.step, () => goTo(Number(slider.value) + by), { class: by > 0 && "primary" }));
  const words = ({ words }: StepScene) => (words === null ? t.roles.start : t.sentence(words));

  function goTo(wanted: number): void {
    const number = Math.min(last, Math.max(0, wanted));
    slider.value = String(number);
    caption.textContent = number === 0 ? t.planStart(last) : t.planStep(number, last, words(scenes[number]));
    fill(stage, picture(scenes[number].svg, caption.textContent));
  }

  goTo(0);
  return h("div", {}, stage, h("div", { class: "row spread" }, back, slider, forward), caption,
    h("details", {}, h("summary", {}, t.allSteps), h("ol", {}, scenes.slice(1).map((scene) => h("li", {}, words(scene))))),
  );
}
