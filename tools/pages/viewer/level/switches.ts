import { button, checkbox } from "../../shared/controls";
import { html } from "../../shared/dom";

/** A switch for each name. */
export class Switches {
  readonly element: HTMLElement;
  readonly listeners: (() => void)[] = [];
  private readonly boxes: HTMLLabelElement[];
  private on: Set<string>;

  constructor(
    readonly names: string[],
    on: string[],
  ) {
    this.on = new Set(on);
    this.boxes = names.map((name) =>
      checkbox(name, this.isOn(name), (checked) => {
        this.showOnly(names.filter((other) => (other === name ? checked : this.isOn(other))));
      }),
    );
    this.element = html("div", {}, html("div", { class: "switches" }, ...this.boxes));
    const all = [button("All", () => this.showOnly(names)), button("None", () => this.showOnly([]))];
    if (names.length > 4) this.element.append(html("div", { class: "row" }, ...all));
  }

  isOn(name: string): boolean {
    return this.on.has(name);
  }

  /** Switches these on and the others off. It tells the listeners if that changes anything. */
  showOnly(names: string[]): void {
    const wanted = new Set(names);
    if (this.names.every((name) => wanted.has(name) === this.isOn(name))) return;
    this.on = wanted;
    this.element.querySelectorAll("input").forEach((input, at) => (input.checked = this.isOn(this.names[at])));
    for (const listener of this.listeners) listener();
  }

  /** Hides the switches of the other names, which keep their states. */
  offer(names: string[]): void {
    const offered = new Set(names);
    this.boxes.forEach((box, at) => (box.hidden = !offered.has(this.names[at])));
  }
}
