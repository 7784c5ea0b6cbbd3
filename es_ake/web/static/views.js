// Answers become elements here. Text only ever goes in as text nodes, never as markup.
const MOST_CONCEPTS = 10;
const MOST_TOPICS = 10;

export const number = new Intl.NumberFormat("en").format;

export function element(tag, attributes, ...children) {
  const made = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) if (value) made.setAttribute(name, value);
  made.append(...children.filter(Boolean));
  return made;
}

/** A copy of the state, back on its first page, with these parameters set; an empty one is removed. */
export function changed(state, parameters) {
  const next = new URLSearchParams(state);
  for (const [name, value] of Object.entries({ page: "", ...parameters })) {
    if (value) next.set(name, value);
    else next.delete(name);
  }
  return next;
}

export function withFilter(state, name, value, on) {
  const next = changed(state, { [name]: "" });
  for (const other of state.getAll(name)) if (other !== value) next.append(name, other);
  if (on) next.append(name, value);
  return next;
}

const link = (state, key, attributes, ...children) =>
  element("a", { href: `?${state}`, "data-key": key, ...attributes }, ...children);

/** A link that turns a filter on, or off if it is on. */
function toggle(state, name, value, ...children) {
  const on = state.getAll(name).includes(value);
  return link(withFilter(state, name, value, !on), `${name}:${value}`, { "aria-current": on }, ...children);
}

const contextName = (value) => value.replaceAll("_", " ");
const conceptName = (value) => value.slice(value.indexOf(":") + 1);

export function filterChips(state, keywordLabels) {
  const keywordName = (_, position) => keywordLabels[position];
  const names = { topic: String, keyword: keywordName, context: contextName, concept: conceptName };
  const chips = Object.entries(names).flatMap(([name, label]) =>
    state.getAll(name).filter(Boolean).map((value, position) => {
      const chip = toggle(state, name, value, label(value, position));
      chip.ariaLabel = `Remove the filter ${chip.textContent}`;
      return chip;
    }),
  );
  const cleared = changed(state, { topic: "", keyword: "", context: "", concept: "" });
  if (chips.length > 1) chips.push(link(cleared, "clear", { class: "plain" }, "Clear all"));
  return chips.map((chip) => element("li", {}, chip));
}

function marked({ text, marks }) {
  const characters = Array.from(text); // The marks count code points.
  const slice = (start, end) => characters.slice(start, end).join("");
  const pieces = marks.flatMap(([start, end], position) => [
    slice(marks[position - 1]?.[1] ?? 0, start),
    element("mark", {}, slice(start, end)),
  ]);
  return [...pieces, slice(marks.at(-1)?.[1] ?? 0)];
}

const chipList = (name, classes, chips) =>
  element("ul", { class: classes, "aria-label": name }, ...chips.map((chip) => element("li", {}, chip)));

export function hitCards(state, hits) {
  return hits.map((hit) => {
    const title = hit.title.text ? marked(hit.title) : [hit.id];
    const heading = hit.url ? [element("a", { href: hit.url, rel: "noreferrer" }, ...title)] : title;
    const context = hit.contexts.length && element("span", { class: "context" }, contextName(hit.contexts[0]));
    const topics = hit.topics.map((value) => toggle(state, "topic", value, value));
    const keywords = hit.keywords.map((value, position) => toggle(state, "keyword", value, hit.labels[position]));
    return element(
      "li",
      {},
      element("div", { class: "heading" }, element("h2", { dir: "auto" }, ...heading), context),
      hit.excerpt.text && element("p", { dir: "auto" }, ...marked(hit.excerpt)),
      topics.length && chipList("Topics", "chips topics", topics),
      chipList("Keywords", "chips", keywords),
    );
  });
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

function facetList(state, name, buckets, label) {
  const most = Math.max(...buckets.map((bucket) => bucket.count));
  const rows = buckets.map((bucket) => {
    const text = element("span", { class: "label", title: bucket.value }, label(bucket.label));
    const row = toggle(state, name, bucket.value, text, " ", element("span", { class: "count" }, number(bucket.count)));
    row.style.setProperty("--share", `${(100 * bucket.count) / most}%`);
    return element("li", {}, row);
  });
  return element("ul", { class: "facet", id: `facet-${name}` }, ...rows);
}

const section = (title, control, ...content) =>
  element("section", {}, element("div", { class: "heading" }, element("h2", {}, title), control), ...content);

function keywordSection(state, { keywords, more }) {
  const narrowed = ["q", "topic", "keyword", "context", "concept"].some((name) => state.get(name));
  const order = (text, typical, title) =>
    link(changed(state, { typical }), text, { title, "aria-current": state.has("typical") === Boolean(typical) }, text);
  const orders = [order("Common", "", "In most of these documents"), order("Typical", "1", "More here than elsewhere")];
  const expanded = state.has("more");
  const resized = changed(state, { more: expanded ? "" : "1" });
  return section(
    "Keywords",
    narrowed && element("div", { class: "switch" }, ...orders),
    keywords.buckets.length ? facetList(state, "keyword", keywords.buckets, String) : element("p", {}, "None here."),
    (more || expanded) && link(resized, "more", { class: "plain" }, expanded ? "Show fewer" : "Show more"),
  );
}

function topicSection(state, buckets) {
  const expanded = state.has("topics");
  const chosen = state.getAll("topic");
  const shown = buckets.filter(({ value }, rank) => expanded || rank < MOST_TOPICS || chosen.includes(value));
  const resized = changed(state, { topics: expanded ? "" : "all" });
  const resize = link(resized, "more-topics", { class: "plain" }, expanded ? "Fewer topics" : "More topics");
  return section("Topics", null, facetList(state, "topic", shown, String), buckets.length > MOST_TOPICS && resize);
}

export function facetSections(state, facets) {
  const contexts = facets.context?.buckets ?? [];
  const concepts = (facets.concepts?.buckets ?? [])
    .filter(({ value, count }) => count < facets.concepts.total || state.getAll("concept").includes(value))
    .slice(0, MOST_CONCEPTS);
  return [
    facets.topics?.buckets.length && topicSection(state, facets.topics.buckets),
    contexts.length && section("Context", null, facetList(state, "context", contexts, contextName)),
    keywordSection(state, facets),
    concepts.length && section("Concepts", null, facetList(state, "concept", concepts, conceptName)),
  ].filter(Boolean);
}
