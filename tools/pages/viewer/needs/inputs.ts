// The controls for a table's keys.

import { button, checkbox, choice } from "../../shared/controls";
import { html } from "../../shared/dom";
import { unusedName } from "./edits";
import type { Edit, Session } from "./session";
import type { TomlDocument } from "./toml/document";
import { spellString } from "./toml/spelling";
import { isTrue, type Path, stringOf } from "./toml/tree";
import { freeLiteral, freeText, numberLiteral } from "./typed";

/** Returns the edit that a field's text stands for, or a message if the text is invalid. */
export type Reading = (typed: string) => Edit | string;

const labelOf = (path: Path): string => String(path.at(-1)).replaceAll("_", " ");

/** The input edits the file as the user types. Invalid text stays in it, and leaves the file as it was before. */
export function textInput(session: Session, label: string, text: string, read: Reading): HTMLInputElement {
  const input = html("input", { type: "text", "aria-label": label, spellcheck: "false", value: text });
  let [gesture, before] = [{}, text];
  input.addEventListener("focus", () => {
    gesture = {};
    if (input.validity.valid) before = input.value;
  });
  input.addEventListener("input", () => {
    const edit = input.value === before ? undefined : read(input.value);
    input.title = typeof edit === "string" ? edit : "";
    input.setCustomValidity(input.title);
    session.editInGesture(gesture, typeof edit === "function" ? edit : (file) => file);
  });
  return input;
}

/** Makes a text field for a key. Emptying it removes the key. Only a name is shown without its quotes. */
export function textField(session: Session, path: Path, hint: string, read: Reading, isName = false): HTMLElement {
  const value = session.file.get(path);
  const spelled = value === undefined ? "" : session.file.spell(value).replace(/^\[(.*)\]$/, "$1");
  const text = isName ? (stringOf(value) ?? "") : spelled;
  const input = textInput(session, labelOf(path), text, (typed) =>
    typed.trim() === "" ? (file) => file.unset(path) : read(typed),
  );
  input.placeholder = hint;
  return html("label", { class: "field" }, html("span", {}, labelOf(path)), input);
}

export function asName(path: Path): Reading {
  return (typed) => (file) => file.set(path, spellString(typed));
}

export function asNumber(path: Path): Reading {
  return (typed) => {
    const literal = numberLiteral(typed);
    return literal === undefined ? "Type a number, such as 1.5" : (file) => file.set(path, literal);
  };
}

export function asPoint(path: Path): Reading {
  return (typed) => {
    const words = typed.match(/[^\s,[\]]+/g) ?? [];
    const literals = words.flatMap((word) => numberLiteral(word) ?? []);
    if (words.length !== 3 || literals.length !== 3) return "Type three numbers: x, y, z";
    return (file) => {
      const old = file.get(path);
      const isTriple = old?.kind === "list" && old.inline && old.items.length === 3;
      if (!isTriple) return file.set(path, `[${literals.join(", ")}]`);
      return literals.reduce((edited, literal, axis) => edited.set([...path, axis], literal), file);
    };
  };
}

/** An unticked flag stays as `false`, with its place and its comment, unless it then `demandsOthers` of its table. */
export function flagField(session: Session, path: Path, demandsOthers: (file: TomlDocument) => boolean): HTMLElement {
  return checkbox(labelOf(path), isTrue(session.file.get(path)), (checked) => {
    session.edit((file) => (!checked && demandsOthers(file) ? file.unset(path) : file.set(path, String(checked))));
  });
}

/** The first entry leaves the key out. A value that is not among the choices is shown too. */
export function choiceField(session: Session, path: Path, placeholder: string, choices: string[]): HTMLElement {
  const value = session.file.get(path);
  const current = value && (stringOf(value) ?? session.file.spell(value));
  const names = current === undefined || choices.includes(current) ? choices : [...choices, current];
  const chosen = current === undefined ? 0 : names.indexOf(current) + 1;
  return choice(labelOf(path), [`(${placeholder})`, ...names], chosen, (at) => {
    session.edit((file) => (at === 0 ? file.unset(path) : file.set(path, spellString(names[at - 1]))));
  });
}

function keysAt(session: Session, table: Path): string[] {
  const value = session.file.get(table);
  return value?.kind === "table" ? [...value.members.keys()] : [];
}

function pairRow(session: Session, table: Path, firstKey: string, options: PairsOptions): HTMLElement {
  const { reserved = [], optional = false } = options;
  // Typing renames the key, each time from what it was when the typing began.
  let [before, current] = [firstKey, firstKey];
  const path = (): Path => [...table, current];
  const key = textInput(session, "key", firstKey, (typed) => {
    const isTaken = reserved.includes(typed) || (typed !== current && keysAt(session, table).includes(typed));
    return typed === "" || isTaken ? "Type a key that is not taken" : (file) => file.rename([...table, before], typed);
  });
  key.addEventListener("focus", () => (before = current));
  key.addEventListener("input", () => (current = key.validity.valid ? key.value : before));
  const value = session.file.get(path());
  const text = value === undefined ? "" : freeText(session.file, value);
  const input = textInput(session, "value", text, (typed) => {
    const literal = freeLiteral(typed);
    return literal === undefined ? "This is unfinished" : (file) => file.set(path(), literal);
  });
  const remove = button("×", () => {
    session.edit((file) => file.remove(optional && keysAt(session, table).length === 1 ? table : path()));
  });
  remove.ariaLabel = "Remove key";
  return html("div", { class: "pair" }, key, input, remove);
}

export interface PairsOptions {
  /** These keys have controls of their own, and are not shown. */
  reserved?: string[];
  /** Makes the table ready for a new key. Without this edit, no key can be added. */
  prepare?: Edit;
  /** Removing the last key removes the table too. */
  optional?: boolean;
}

/** Makes the controls for a table whose keys and values the user chooses freely. */
export function pairsField(session: Session, title: string, table: Path, options: PairsOptions): HTMLElement {
  const { reserved = [], prepare } = options;
  const keys = keysAt(session, table).filter((key) => !reserved.includes(key));
  const rows = keys.map((key) => pairRow(session, table, key, options));
  const field = html("fieldset", {}, html("legend", {}, title), ...rows);
  if (prepare === undefined) return field;
  const add = button("+ key", () => {
    session.edit((file) => prepare(file).set([...table, unusedName("key", keysAt(session, table))], '""'));
  });
  field.append(add);
  return field;
}
