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
import { Session, type State } from "./session";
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
  return { file, name: "needs.toml", selected: ["need", 0] };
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
  private readonly undo = button("Undo", () => this.session.undo());
  private readonly redo = button("Redo", () => this.session.redo());
  private readonly save = button("Save", () => this.download());
  private readonly dialog = html("dialog", { id: "needs-editor", "aria-label": "Needs editor", tabindex: -1 });
  /** These texts were opened, saved or never edited, so leaving the page loses nothing of them. */
  private readonly saved = new Set([this.session.file.text]);
  /** The texts that other files have replaced, which only undoing brings back. */
  private readonly replaced: string[] = [];

  constructor() {
    const picker = html("input", { type: "file", hidden: "" });
    picker.addEventListener("change", () => {
      const file = picker.files?.[0];
      if (file !== undefined) void this.read(file).then(() => (picker.value = ""));
    });
    const fresh = button("New", () => this.replace(newFile()));
    const open = button("Open…", () => picker.click());
    const close = button("Close", () => this.dialog.close());
    const tools = html("header", { class: "row" }, this.title, fresh, open, this.save, this.undo, this.redo, close);
    this.dialog.append(tools, this.alert, this.chart, this.form.element, this.problems, picker);
    this.dialog.addEventListener("keydown", (event) => this.onKey(event));
    addEventListener("beforeunload", (event) => {
      if ([this.session.file.text, ...this.replaced].some((text) => !this.saved.has(text))) event.preventDefault();
    });
    document.body.append(this.dialog);
    this.render(false);
  }

  show(): void {
    if (!this.dialog.open) this.dialog.showModal();
  }

  open({ name, text }: NamedText): void {
    try {
      const file = new TomlDocument(text);
      // The file that the editor starts with is not worth going back to.
      const isFirst = this.saved.size === 1 && !this.session.canUndo;
      this.saved.add(text);
      if (isFirst) this.session.start({ file, name, selected: [] });
      else this.replace({ file, name, selected: [] });
    } catch (error) {
      this.refuse(name, error);
    }
  }

  private replace(state: State): void {
    this.replaced.push(this.session.file.text);
    this.session.commit(state);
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
    this.render(true);
  }

  private onKey(event: KeyboardEvent): void {
    // Keys typed in the editor must not reach the viewer's shortcuts.
    event.stopPropagation();
    if (!event.ctrlKey && !event.metaKey) return;
    const key = event.key.toLowerCase();
    const control = key === "z" && !event.shiftKey ? this.undo : { z: this.redo, y: this.redo, s: this.save }[key];
    if (control === undefined) return;
    event.preventDefault();
    control.click();
  }

  private render(inGesture: boolean): void {
    const { file, name } = this.session.state;
    const problems = problemsOf(file.root);
    const focused = this.controls().findIndex((control) => control === document.activeElement);
    const wasInChart = this.chart.contains(document.activeElement);
    this.title.textContent = this.saved.has(file.text) ? name : `${name} (not saved)`;
    this.alert.textContent = "";
    this.undo.disabled = !this.session.canUndo;
    this.redo.disabled = !this.session.canRedo;
    this.save.textContent = problems.length === 0 ? "Save" : "Save anyway";
    this.showProblems(problems);
    const flowchart = new Flowchart(file.text, {
      adopt: (part, element) => this.adopt(part, element, problems),
      adder: (owner, kind) => addButton(this.session, owner, kind),
    });
    this.chart.replaceChildren(flowchart.element);
    if (inGesture) return this.form.refresh();

    this.form.rebuild();
    const selected = this.chart.querySelector<HTMLElement>(".selected");
    selected?.scrollIntoView({ block: "nearest" });
    // The focus stays in the same place, though its control has been replaced.
    (wasInChart ? selected : this.controls()[focused])?.focus();
    if (!this.dialog.contains(document.activeElement) || document.activeElement?.matches(":disabled")) {
      this.dialog.focus();
    }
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
let given: NamedText | undefined;

/** Opens a text in the editor. If it is the text that was last opened this way, the edits made since are kept. */
export function openEditor(text: string, fileName: string): void {
  editor ??= new Editor();
  editor.show();
  if (given?.text === text && given.name === fileName) return;
  given = { name: fileName, text };
  editor.open(given);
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
