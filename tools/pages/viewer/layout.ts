import { html } from "../shared/dom";

/** The parts of the page: controls at the side, the picture, and wide things such as timelines below it. */
export class Layout {
  readonly stage = html("main", { id: "stage" });
  readonly dock = html("footer", { id: "dock" });
  private readonly panel = html("aside", { id: "panel" });

  constructor(title: string, notes: string[]) {
    this.panel.append(html("h1", {}, title));
    if (notes.length > 0) this.panel.append(html("div", { id: "notes" }, ...notes.map((note) => html("p", {}, note))));
    document.body.append(this.panel, this.stage, this.dock);
  }

  /** Adds a part to the side panel, and returns it to be filled. */
  section(title: string, open = true): HTMLElement {
    const details = html("details", { "aria-label": title }, html("summary", {}, title));
    details.open = open;
    this.panel.append(details);
    return details;
  }

  /** Adds a part above the others, for what the page was made to show. */
  firstSection(title: string): HTMLElement {
    const details = this.section(title);
    this.panel.querySelector("details")?.before(details);
    return details;
  }
}
