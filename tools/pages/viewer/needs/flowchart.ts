import "./flowchart.css";

import { type Child, html } from "../../shared/dom";
import { curveOf, needsOf, type Owner, type Part, partsOf, rangeOf, titleOf } from "./parts";
import { Plot } from "./plot";
import type { Kind } from "./schema";
import { detailsOf, effectInWords, requirementInWords } from "./summary";
import { parse } from "./toml/parser";

export type Outcome = "untried" | "running" | "succeeded" | "failed" | "cancelled";

/** A need, one of its methods, or one of that method's actions, by their positions as in a simulation's trace. */
export interface Place {
  need: number;
  method?: number;
  action?: number;
}

/** The callbacks that make a flowchart editable. */
export interface Editing {
  /** The flowchart calls this with each part's element, which the editor makes selectable. */
  adopt(part: Part, element: HTMLElement): void;
  /** Makes a control that adds a part to its owner. */
  adder(owner: Owner, kind: Kind): HTMLElement;
}

/** A row for each need, with its methods one below the other, each a chain from requirements to effects. */
export class Flowchart {
  readonly element = html("div", { class: "flowchart" });
  private readonly boxes = new Map<string, HTMLElement>();

  /** Throws `TomlError` if the text is not TOML. */
  constructor(
    text: string,
    private readonly editing?: Editing,
  ) {
    const root = parse(text);
    for (const need of needsOf(root)) this.element.append(this.needRow(need));
    this.element.append(...this.adder({ path: [], value: root }, "need"));
  }

  /** Colours a box. The reason shows when the pointer rests on it. */
  setOutcome(place: Place, outcome: Outcome, reason = ""): void {
    const box = this.box(place);
    if (box === undefined) return;
    box.dataset.outcome = outcome;
    box.title = reason === "" ? outcome : `${outcome}: ${reason}`;
  }

  clearOutcomes(): void {
    for (const box of this.boxes.values()) {
      delete box.dataset.outcome;
      box.title = "";
    }
  }

  /** Returns a box's element, so that a replay can scroll to it. */
  box(place: Place): HTMLElement | undefined {
    return this.boxes.get([place.need, place.method, place.action].join());
  }

  private adder(owner: Owner, kind: Kind): HTMLElement[] {
    return this.editing === undefined ? [] : [this.editing.adder(owner, kind)];
  }

  private partElement(part: Part, ...children: Child[]): HTMLElement {
    const element = html("div", { class: `part ${part.kind}` }, ...children);
    this.editing?.adopt(part, element);
    return element;
  }

  private newBox(part: Part, place: Place, ...more: Child[]): HTMLElement {
    const details = detailsOf(part).map((detail) => html("small", {}, detail));
    const box = this.partElement(part, html("b", {}, titleOf(part)), ...details, ...more);
    this.boxes.set([place.need, place.method, place.action].join(), box);
    return box;
  }

  private requirements(owner: Part, lead: string): HTMLElement[] {
    return partsOf(owner, "requirement").map((part) => this.partElement(part, `${lead} ${requirementInWords(part)}`));
  }

  private needRow(need: Part): HTMLElement {
    const plot = new Plot(rangeOf(need), 120, 30, 1);
    plot.show(curveOf(need));
    const methods = partsOf(need, "method").map((method) => this.methodChain(method, need));
    return html(
      "div",
      { class: "need-row" },
      this.newBox(need, { need: need.index }, plot.element),
      html("div", { class: "methods" }, ...methods, ...this.adder(need, "method")),
    );
  }

  private methodChain(method: Part, need: Part): HTMLElement {
    const place = { need: need.index, method: method.index };
    const step = (...children: Child[]): HTMLElement => html("div", { class: "step" }, html("div", {}, ...children));
    const actions = partsOf(method, "action").map((action) =>
      step(this.newBox(action, { ...place, action: action.index }), ...this.requirements(action, "until")),
    );
    const effects = partsOf(method, "effect").map((effect) => this.partElement(effect, effectInWords(effect, need)));
    const entry = [...this.requirements(method, "if"), ...this.adder(method, "requirement")];
    const ending = [...effects, ...this.adder(method, "effect")];
    return html(
      "div",
      { class: "chain" },
      html("div", { class: "entry" }, this.newBox(method, place), ...entry),
      html(
        "div",
        { class: "steps" },
        ...actions,
        ...this.adder(method, "action").map((adder) => step(adder)),
        ...(ending.length > 0 ? [step(...ending)] : []),
      ),
    );
  }
}
