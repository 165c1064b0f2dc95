"use strict";
// The lexicon's table and the plot. Wiki text enters the page as text nodes only.

const PAGE_ROWS = 20;
const getById = (id) => document.getElementById(id);
const { pairs, rates, chunks, chunkPairs } = JSON.parse(getById("payload").textContent);
const allIndexes = pairs.source.map((_, index) => index);
pairs.rank = allIndexes.map((index) => index + 1);
const foldText = (text) => text.toLowerCase().replaceAll("’", "'");
const searchable = allIndexes.map((index) => foldText(`\n${pairs.source[index]}\n${pairs.target[index]}\n`));
const formatCount = (number) => number.toLocaleString("en");
const headers = [...document.querySelectorAll("#pairs th")];

const ratesBySource = new Map(rates.map(([source, ...counts]) => [source, counts]));
const sources = new Set(pairs.source);

let sorted = allIndexes;
let matches = allIndexes;
let first = 0;

function createNode(tag, properties, ...children) {
  const node = Object.assign(document.createElement(tag), properties);
  node.append(...children);
  return node;
}

function sortBy(header) {
  const name = header.firstChild.dataset.sort;
  const previous = header.getAttribute("aria-sort");
  const ascending = previous ? previous === "descending" : ["rank", "source", "target"].includes(name);
  headers.forEach((other) => other.removeAttribute("aria-sort"));
  header.setAttribute("aria-sort", ascending ? "ascending" : "descending");
  const values = pairs[name];
  const compare = typeof values[0] === "string" ? new Intl.Collator("en").compare : (a, b) => a - b;
  sorted = [...allIndexes].sort((a, b) => (ascending ? 1 : -1) * compare(values[a], values[b]));
  applyFilters();
}

function parseTerms(query) {
  return foldText(query)
    .split(/[,;→]|->/)
    .map((term) => term.replace(/^[\s"'“”‘«»]+|(?<=\p{L})[.!?]+$|[\s"'“”»]+$/gu, "").replace(/\s+/g, " "))
    .filter(Boolean);
}

function applyFilters(start = 0) {
  const terms = parseTerms(getById("search").value);
  const minScore = Number(getById("least").value);
  const hasTerm = (index) => !terms.length || terms.some((term) => searchable[index].includes(term));
  matches = sorted.filter((index) => pairs.score[index] >= minScore && hasTerm(index));
  if (terms.length && sorted === allIndexes) {
    // In the default order, exact sources come first, and then exact targets.
    const isExact = (phrase) => terms.includes(foldText(phrase));
    const getPriority = (index) => 2 * isExact(pairs.source[index]) + isExact(pairs.target[index]);
    matches.sort((a, b) => getPriority(b) - getPriority(a));
  }
  markPhrase(terms.find((term) => ratesBySource.has(term)) ?? terms[0]);
  showPage(start);
}

function showPage(start) {
  const pageCount = Math.max(1, Math.ceil(matches.length / PAGE_ROWS));
  const pageIndex = Math.min(Math.max(Math.floor(start / PAGE_ROWS) || 0, 0), pageCount - 1);
  first = pageIndex * PAGE_ROWS;
  const shown = matches.slice(first, first + PAGE_ROWS);
  getById("pairs").tBodies[0].replaceChildren(...shown.map(buildPairRow));
  getById("status").textContent = shown.length
    ? `${formatCount(first + 1)}–${formatCount(first + shown.length)} of ${formatCount(matches.length)}`
    : "No pair matches.";
  // The `disabled` attribute would remove the keyboard focus.
  getById("previous").ariaDisabled = pageIndex === 0;
  getById("next").ariaDisabled = getById("last").ariaDisabled = pageIndex === pageCount - 1;
  Object.assign(getById("page"), { max: pageCount, value: pageIndex + 1 });
  storeAddress();
}

function storeAddress() {
  const address = new URL(location.href);
  const values = { q: getById("search").value, min: Number(getById("least").value), page: first && getById("page").value };
  address.search = new URLSearchParams(Object.entries(values).filter(([, value]) => value));
  if (address.href !== location.href) history.replaceState(null, "", address);
}

function loadAddress() {
  const parameters = new URLSearchParams(location.search);
  getById("search").value = parameters.get("q") ?? "";
  getById("least").value = parameters.get("min");
  getById("least").value ||= "0";
  applyFilters((parameters.get("page") - 1) * PAGE_ROWS);
}

function describeRates(source) {
  const counts = ratesBySource.get(source);
  if (!counts) return `“${source}” has no two edit rates: the simple wiki rarely edits it, or the complex wiki lacks it.`;
  const formatRate = (name, editing, containing) =>
    `${name} = ${(editing / containing).toFixed(3)} (${formatCount(editing)} of ${formatCount(containing)} topics)`;
  return `“${source}” is edited at ${formatRate("f_S", ...counts.slice(0, 2))} and ${formatRate("f_C", ...counts.slice(2))}.`;
}

function markPhrase(source) {
  const marker = getById("marker");
  if (!marker) return;
  const counts = ratesBySource.get(source);
  marker.setAttribute("visibility", counts ? "visible" : "hidden");
  marker.lastChild.textContent = source ?? "";
  const absence = counts && !sources.has(source) ? " The lexicon has nothing simpler for it." : "";
  getById("readout").textContent = source ? describeRates(source) + absence : "";
  if (!counts) return;
  const [x, y] = [counts[2] / counts[3], counts[0] / counts[1]].map((rate) => 100 * Math.sqrt(rate));
  marker.setAttribute("transform", `translate(${x.toFixed(2)} ${(100 - y).toFixed(2)})`);
}

function selectPhrase(source) {
  markPhrase(source);
  if (!sources.has(source)) return;
  getById("search").value = source;
  getById("least").value = "0";
  applyFilters();
  getById("lexicon").scrollIntoView();
  document.querySelector(".pair button").focus({ preventScroll: true });
}

function buildPairRow(index) {
  const number = (name) => createNode("td", { className: "number minor" }, formatCount(pairs[name][index]));
  const toggle = createNode("button", { ariaExpanded: "false" }, pairs.source[index]);
  const score = createNode("td", { className: "score" }, pairs.score[index].toFixed(2));
  score.style.setProperty("--share", `${100 * pairs.score[index]}%`);
  const row = createNode(
    "tr",
    { className: "pair", onclick: () => toggleEvidence(row, toggle, index) },
    number("rank"),
    createNode("td", {}, toggle),
    createNode("td", { className: "target" }, pairs.target[index]),
    score,
    ...["instances", "topics", "contributors"].map(number),
  );
  return row;
}

async function toggleEvidence(row, toggle, index) {
  const opens = toggle.ariaExpanded === "false";
  toggle.ariaExpanded = opens;
  if (!opens) return row.nextSibling.remove();
  const counts = Object.entries({ instances: "edit", topics: "topic", contributors: "editor" }).map(
    ([name, noun]) => `${formatCount(pairs[name][index])} ${noun}${pairs[name][index] === 1 ? "" : "s"}`,
  );
  const tiedCount = pairs.score.filter((score) => score === pairs.score[index]).length - 1;
  const summary = createNode("small", {}, `${counts.join(", ")}. `);
  if (tiedCount) summary.append(`Its score is tied with ${formatCount(tiedCount)} more. `);
  if (rates.length) summary.append(describeRates(pairs.source[index]));
  const cell = createNode("td", { colSpan: countVisibleColumns() }, summary);
  row.after(createNode("tr", { className: "evidence" }, cell));
  const examples = await loadExamples(index);
  if (examples.length < pairs.instances[index]) summary.append(` A sample of ${examples.length}:`);
  cell.append(...examples.map((example) => buildQuotation(example, index)));
}

function countVisibleColumns() {
  return headers.filter((header) => header.offsetParent).length;
}

async function loadExamples(index) {
  const bytes = Uint8Array.from(atob(chunks[Math.floor(index / chunkPairs)]), (c) => c.charCodeAt(0));
  const unpacked = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("deflate"));
  return (await new Response(unpacked).json())[index % chunkPairs].examples;
}

function buildQuotation(example, index) {
  const file = example.origin?.match(/^pairs:(.*)/s)?.[1];
  const label = `${example.title}, ${file ?? `revision ${example.revision_id}`}`;
  const isLinked = /^https?:\/\//.test(example.url ?? "");
  return createNode(
    "blockquote",
    {},
    highlightPhrase(example.old_sentence, example.source_start, pairs.source[index], "del"),
    highlightPhrase(example.new_sentence, example.target_start, pairs.target[index], "ins"),
    createNode("small", {}, isLinked ? createNode("a", { href: example.url, target: "_blank" }, label) : label),
  );
}

function highlightPhrase(sentence, start, phrase, tag) {
  // Offsets count code points, which a string's own indices do not.
  const letters = [...sentence];
  const end = start + [...phrase].length;
  const part = (from, to) => letters.slice(from, to).join("");
  return createNode("p", {}, part(0, start), createNode(tag, {}, part(start, end)), part(end));
}

headers.forEach((header) => (header.firstChild.onclick = () => sortBy(header)));
getById("search").oninput = getById("least").onchange = () => applyFilters();
for (const [id, step] of [["previous", -PAGE_ROWS], ["next", PAGE_ROWS], ["last", Infinity]]) {
  getById(id).onclick = () => getById(id).ariaDisabled === "false" && showPage(first + step);
}
getById("page").onchange = ({ target }) => showPage((target.value - 1) * PAGE_ROWS);
getById("plot")?.addEventListener("click", ({ target }) => target.dataset.source && selectPhrase(target.dataset.source));
getById("plot")?.addEventListener("keydown", (event) => {
  const current = getById("marker").lastChild.textContent;
  const step = { ArrowRight: 1, ArrowDown: 1, ArrowLeft: -1, ArrowUp: -1 }[event.key];
  if (!step && event.key !== "Enter") return;
  event.preventDefault();
  if (!step) return selectPhrase(current);
  const index = rates.findIndex(([source]) => source === current) + step;
  markPhrase(rates[Math.min(Math.max(index, 0), rates.length - 1)][0]);
});
addEventListener("keydown", (event) => {
  if (event.key !== "/" || event.target === getById("search")) return;
  event.preventDefault();
  getById("search").select();
  getById("search").focus();
});
addEventListener("resize", () => {
  document.querySelectorAll(".evidence td").forEach((cell) => (cell.colSpan = countVisibleColumns()));
});
addEventListener("pageshow", loadAddress);
addEventListener("popstate", loadAddress);
loadAddress();
