import { button } from "../../shared/controls";
import { html } from "../../shared/dom";
import { Flowchart } from "./flowchart";

/** Shows a needs file over the whole page. */
export function openEditor(text: string, fileName: string): void {
  const dialog = html("dialog", { "aria-label": "Needs editor" }, fileName, new Flowchart(text).element);
  dialog.append(button("Close", () => dialog.remove()));
  document.body.append(dialog);
  dialog.showModal();
}
