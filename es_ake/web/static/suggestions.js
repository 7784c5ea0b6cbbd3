// The search box's list of keywords, with the keys of an ARIA combobox.
import { element, number } from "./links.js";

const PAUSE_MS = 60;

export function offerSuggestions(input, list, { find, choose }) {
  let buckets = [];
  let active = -1;
  let finding = new AbortController();
  let early = null; // While suggestions are on their way, how often Down was pressed.

  function activate(position) {
    active = position;
    [...list.children].forEach((option, other) => (option.ariaSelected = String(other === active)));
    if (active < 0) input.removeAttribute("aria-activedescendant");
    else input.setAttribute("aria-activedescendant", list.children[active].id);
    list.children[active]?.scrollIntoView({ block: "nearest" });
  }

  function show(found) {
    buckets = found;
    const options = found.map(({ value, label, count }, position) => {
      const texts = [element("span", { class: "label" }, label), element("span", { class: "count" }, number(count))];
      const option = element("li", { role: "option", id: `suggestion-${position}` }, ...texts);
      option.addEventListener("click", () => pick(value));
      return option;
    });
    list.replaceChildren(...options);
    list.hidden = !found.length;
    input.ariaExpanded = String(!list.hidden);
    activate(-1);
  }

  function close() {
    finding.abort();
    early = null;
    show([]);
  }

  function pick(value) {
    close();
    choose(value);
  }

  async function open(presses) {
    if (!input.value.trim()) return close();
    finding.abort();
    activate(-1);
    early = presses;
    const { signal } = (finding = new AbortController());
    await new Promise((resume) => setTimeout(resume, PAUSE_MS));
    // A failure is reported by the search itself.
    const found = await find(input.value, signal).catch(() => []);
    if (signal.aborted) return;
    show(found);
    activate(Math.min(early, found.length) - 1);
    early = null;
  }

  input.addEventListener("input", () => open(0));

  input.addEventListener("keydown", (event) => {
    if (event.isComposing) return;
    if (event.key === "ArrowDown" && (early !== null || list.hidden)) {
      event.preventDefault();
      return early === null ? open(1) : early++;
    }
    if (list.hidden) return;
    const stops = buckets.length + 1; // The box itself is one.
    if (event.key === "ArrowDown") activate(((active + 2) % stops) - 1);
    else if (event.key === "ArrowUp") activate(((active + stops) % stops) - 1);
    else if (event.key === "Enter" && active >= 0) pick(buckets[active].value);
    else if (event.key === "Escape") close();
    else return;
    event.preventDefault();
  });

  // Pressing an option must not take the focus, or the list would close before the click.
  list.addEventListener("mousedown", (event) => event.preventDefault());
  input.addEventListener("blur", close);
  input.form.addEventListener("submit", close);
}
