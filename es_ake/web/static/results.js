// The results, their filters and pages, and one document.
import { amended, changed, element, filtersOf, kindName, link, number } from "./links.js";
import { thesaurusOf, toggle, valueName } from "./links.js";

export function filterChips(state, keywordLabels) {
  const filters = filtersOf(state);
  const chips = filters.map(([name, value], position) => {
    const kind = name === "concept" ? `${thesaurusOf(value)} concept` : kindName(name);
    const label = name === "keyword" && Object.hasOwn(keywordLabels, value) ? keywordLabels[value] : valueName(name, value);
    const chip = toggle(state, name, value, label);
    chip.dataset.kind = kind;
    chip.ariaLabel = `Remove the filter ${label} (${kind})`;
    const anyWillDo = name.startsWith("where.") || (name === "keyword" && state.has("any"));
    const joint = anyWillDo && filters[position - 1]?.[0] === name ? "or" : "and";
    return element("li", {}, position && element("span", {}, joint), chip);
  });
  const cleared = changed(state, Object.fromEntries(filters.map(([name]) => [name, ""])));
  if (chips.length > 1) chips.push(element("li", {}, link(cleared, "clear", { class: "plain" }, "Clear all")));
  return chips;
}

function marked({ text, marks }) {
  const characters = Array.from(text); // The marks count code points.
  const slice = (start, end) => characters.slice(start, end).join("");
  const whole = document.createDocumentFragment();
  marks.forEach(([start, end], position) =>
    whole.append(slice(marks[position - 1]?.[1] ?? 0, start), element("mark", {}, slice(start, end))),
  );
  whole.append(slice(marks.at(-1)?.[1] ?? 0));
  return whole;
}

const chipList = (name, classes, chips) =>
  chips.length && element("ul", { class: classes, "aria-label": name }, ...chips.map((chip) => element("li", {}, chip)));
const titleOf = (hit) => (hit.title.text ? marked(hit.title) : hit.id);

function heading(hit, title) {
  const contexts = hit.contexts.map((value) => valueName("context", value)).join(", ");
  const about = [contexts, hit.url && element("a", { href: hit.url, rel: "noreferrer" }, "Original")];
  return element("div", { class: "heading" }, title, element("span", { class: "about" }, ...about));
}

const chipLists = (state, hit) => [
  chipList("Topics", "chips topics", hit.topics.map((value) => toggle(state, "topic", value, value))),
  chipList("Keywords", "chips", hit.keywords.map((value, at) => toggle(state, "keyword", value, hit.labels[at]))),
];

export function hitCards(state, hits) {
  return hits.map((hit) => {
    const open = link(amended(state, { doc: hit.id, in: hit.index }), "open", {}, titleOf(hit));
    const card = element(
      "li",
      { class: "card" },
      heading(hit, element("h2", { dir: "auto" }, open)),
      hit.excerpt.text && element("p", { dir: "auto" }, marked(hit.excerpt)),
      ...chipLists(state, hit),
    );
    // Several cards can have a keyword.
    for (const each of card.querySelectorAll("[data-key]")) each.dataset.key += ` ${hit.index} ${hit.id}`;
    return card;
  });
}

export const backLink = (state) =>
  link(amended(state, { doc: "", in: "" }), "back", { class: "plain" }, "Back to the results");

export function documentParts(state, { hit, texts, fields, similar }) {
  const passages = Object.entries(texts).flatMap(([name, text], _, all) => [
    all.length > 1 && element("h3", {}, name),
    element("p", { class: "text", dir: "auto" }, marked(text)),
  ]);
  const rows = Object.entries(fields).flatMap(([name, values]) => [
    element("dt", {}, name),
    element("dd", { dir: "auto" }, values.join(", ")),
  ]);
  const title = heading(hit, element("h2", { dir: "auto" }, titleOf(hit)));
  const details = rows.length && element("dl", {}, ...rows);
  return [
    element("article", { class: "card" }, title, ...chipLists(state, hit), ...passages, details),
    similar.length && element("h3", {}, "Similar documents"),
    element("ol", { id: "similar" }, ...hitCards(state, similar)),
  ].filter(Boolean);
}

export function pageLinks(state, pages) {
  const page = Number(state.get("page") || 1);
  if (pages < 2 && page === 1) return [];
  const to = (target, text, attributes = {}) =>
    link(changed(state, { page: target > 1 && target }), `page:${text}`, attributes, text);
  const first = Math.max(1, Math.min(page - 2, pages - 4));
  const near = Array.from({ length: Math.min(5, pages) }, (_, position) => first + position);
  return [
    page > 1 && to(Math.min(page - 1, pages), "Previous", { rel: "prev" }),
    ...near.map((target) => to(target, number(target), { "aria-current": target === page && "page" })),
    page < pages && to(page + 1, "Next", { rel: "next" }),
  ].filter(Boolean);
}
