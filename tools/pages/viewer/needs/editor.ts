import "./editor.css";

import { button } from "../../shared/controls";
import { html } from "../../shared/dom";
import type { Layout } from "../layout";
import { addPart } from "./edits";
import { Flowchart } from "./flowchart";
import { addButton, Form } from "./form";
import type { Part } from "./parts";
import { type Problem, problemsOf } from "./problems";
import { type Schema, useSchema } from "./schema";
import { firstState, Session, type State } from "./session";
import { TomlDocument } from "./toml/document";
import { decodeText } from "./toml/encoding";
import { samePath } from "./toml/tree";

interface NamedText {
  name: string;
  text: string;
}

/** What tools/navquery/view/needs_file.cpp writes. It has a name and a text only with `--needs`. */
export type NeedsFile = Partial<NamedText> & { schema: Schema };

function newFile(): State {
  const file = addPart(addPart(new TomlDocument(""), [], "need"), ["need", 0], "method");
  return firstState(file, "needs.toml", ["need", 0]);
}

function refusalOf(input: HTMLInputElement): string {
  return `“${input.value}” is not in the file as the ${input.getAttribute("aria-label")}. ${input.validationMessage}.`;
}

/** A full-page dialog. Opening another file can be undone, and closing keeps the state, so no work is lost. */
class Editor {
  private readonly session: Session = new Session(newFile(), (inGesture) => {
    this.render(inGesture);
  });
  private readonly form = new Form(this.session);
  private readonly title = html("h2");
  private readonly alert = html("p", { role: "alert" });
  private readonly chart = html("div", { class: "chart" });
  private readonly problems = html("div", { class: "problems", role: "status" });
  private readonly refusals = html("div", { class: "refusals", "aria-live": "polite" });
  private readonly undo = button("Undo", () => this.session.undo());
  private readonly redo = button("Redo", () => this.session.redo());
  private readonly save = button("Save", () => this.download());
  private readonly dialog = html("dialog", { id: "needs-editor", "aria-label": "Needs editor", tabindex: -1 });
  /** These texts were opened, saved or never edited, so leaving the page loses nothing of them. */
  private readonly saved = new Set([this.session.file.text]);
  /** The latest state of each file that has been open, by its origin. */
  private readonly latest = new Map<symbol, State>();
  /** The origins of the files that the page itself has, by their names and texts. */
  private readonly given = new Map<string, symbol>();

  constructor() {
    const picker = html("input", { type: "file", hidden: "" });
    picker.addEventListener("change", () => {
      const file = picker.files?.[0];
      if (file !== undefined) void this.read(file).then(() => (picker.value = ""));
    });
    const fresh = button("New", () => this.session.commit(newFile()));
    const open = button("Open…", () => picker.click());
    const close = button("Close", () => this.dialog.close());
    const tools = html("header", { class: "row" }, this.title, fresh, open, this.save, this.undo, this.redo, close);
    this.dialog.append(tools, this.alert, this.chart, this.form.element, this.problems, this.refusals, picker);
    // The focus leaves the dialog when the control that has it is removed or disabled, so the window listens.
    addEventListener("keydown", (event) => this.dialog.open && this.onKey(event));
    addEventListener("beforeunload", (event) => {
      if ([...this.latest.values()].some(({ file }) => !this.saved.has(file.text))) event.preventDefault();
    });
    document.body.append(this.dialog);
    this.render(false);
  }

  show(): void {
    if (!this.dialog.open) this.dialog.showModal();
  }

  /** Opens a file that the page itself has. If it has been open before, it comes back with its edits. */
  openGiven(named: NamedText): void {
    const key = JSON.stringify([named.name, named.text]);
    const origin = this.given.get(key);
    const edited = origin && this.latest.get(origin);
    if (edited && edited !== this.session.state) this.session.commit(edited);
    if (!edited && this.open(named)) this.given.set(key, this.session.state.origin);
  }

  /** Returns false if the text is not TOML. */
  private open({ name, text }: NamedText): boolean {
    try {
      const state = firstState(new TomlDocument(text), name);
      // The file that the editor starts with is not worth going back to.
      const isFirst = this.saved.size === 1 && !this.session.canUndo;
      this.saved.add(text);
      if (isFirst) this.session.start(state);
      else this.session.commit(state);
      return true;
    } catch (error) {
      this.refuse(name, error);
      return false;
    }
  }

  private async read(file: File): Promise<void> {
    try {
      this.open({ name: file.name, text: decodeText(new Uint8Array(await file.arrayBuffer())) });
    } catch (error) {
      this.refuse(file.name, error);
    }
  }

  private refuse(name: string, error: unknown): void {
    this.alert.textContent = `Cannot open ${name}: ${error instanceof Error ? error.message : String(error)}`;
  }

  private download(): void {
    const { file, name } = this.session.state;
    const href = URL.createObjectURL(new Blob([file.text], { type: "application/toml" }));
    html("a", { href, download: name }).click();
    URL.revokeObjectURL(href);
    this.saved.add(file.text);
    this.showTitle();
  }

  private onKey(event: KeyboardEvent): void {
    if (!event.ctrlKey && !event.metaKey) return;
    const key = event.key.toLowerCase();
    const control = key === "z" && !event.shiftKey ? this.undo : { z: this.redo, y: this.redo, s: this.save }[key];
    if (control === undefined) return;
    event.preventDefault();
    control.click();
  }

  private render(inGesture: boolean): void {
    const { file } = this.session;
    const problems = problemsOf(file.root);
    const focused = this.controls().findIndex((control) => control === document.activeElement);
    const wasInChart = this.chart.contains(document.activeElement);
    this.alert.textContent = "";
    this.showTitle();
    this.latest.set(this.session.state.origin, this.session.state);
    const invalid = this.invalidInputs();
    this.undo.disabled = !this.session.canUndo;
    this.redo.disabled = !this.session.canRedo;
    this.save.textContent = problems.length === 0 ? "Save" : "Save anyway";
    this.showProblems(problems);
    const flowchart = new Flowchart(file.text, {
      adopt: (part, element) => this.adopt(part, element, problems),
      adder: (owner, kind) => addButton(this.session, owner, kind),
    });
    this.chart.replaceChildren(flowchart.element);
    if (inGesture) this.form.refresh();
    else this.form.rebuild();
    // Text that could not be used is quoted even when its field has just gone, so that it is never dropped unseen.
    this.refusals.replaceChildren(...invalid.map((input) => html("p", {}, refusalOf(input))));
    if (inGesture) return;

    const selected = this.chart.querySelector<HTMLElement>(".selected");
    selected?.scrollIntoView({ block: "nearest" });
    // The focus stays in the same place, though its control has been replaced.
    (wasInChart ? selected : this.controls()[focused])?.focus();
    if (!this.dialog.contains(document.activeElement) || document.activeElement?.matches(":disabled")) {
      this.dialog.focus();
    }
  }

  private showTitle(): void {
    const { file, name } = this.session.state;
    this.title.textContent = this.saved.has(file.text) ? name : `${name} (not saved)`;
  }

  private invalidInputs(): HTMLInputElement[] {
    return [...this.form.element.querySelectorAll<HTMLInputElement>("input:invalid")];
  }

  private controls(): HTMLElement[] {
    return [...this.form.element.querySelectorAll<HTMLElement>("input, select, button")];
  }

  private adopt(part: Part, element: HTMLElement, problems: Problem[]): void {
    element.role = "button";
    element.tabIndex = 0;
    element.classList.toggle("selected", samePath(part.path, this.session.state.selected));
    element.classList.toggle("faulty", problems.some((problem) => samePath(problem.path, part.path)));
    element.addEventListener("click", () => this.session.select(part.path));
    element.addEventListener("keydown", (event) => {
      if (event.key === "Enter" || event.key === " ") element.click();
    });
  }

  private showProblems(problems: Problem[]): void {
    const summary = problems.length === 0 ? "No problems." : "navquery simulate would refuse this file:";
    const links = problems.map(({ path, message }) => button(message, () => this.session.select(path)));
    this.problems.replaceChildren(html("span", { class: "note" }, summary), ...links);
  }
}

let editor: Editor | undefined;

/** Opens a text of the page in the editor, with any edits that were made to it before. */
export function openEditor(text: string, name: string): void {
  editor ??= new Editor();
  editor.show();
  editor.openGiven({ name, text });
}

/** Takes the schema for the editor and all flowcharts, and adds the editor's button to the side panel. */
export function addNeedsEditor(layout: Layout, { schema, name, text }: NeedsFile): void {
  useSchema(schema);
  const open = button("Edit needs", () => {
    if (name !== undefined && text !== undefined) openEditor(text, name);
    else (editor ??= new Editor()).show();
  });
  const note = html("span", { class: "note" }, name ?? "Start a file, or open one");
  layout.section("Needs editor").append(html("div", { class: "row" }, open, note));
}
