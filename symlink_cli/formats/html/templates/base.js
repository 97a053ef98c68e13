"use strict";

const byId = (id) => document.getElementById(id);
const search = byId("search");
const searchable = [...document.querySelectorAll("[data-search]")];

// A query that is a symbol's own name finds just that symbol: "T" occurs in nearly every description.
function filter() {
  const query = search.value.replaceAll("$", "").trim();
  const words = query.toLowerCase().split(/\s+/);
  const named = (item) => item.dataset.names.split("\t").includes(query);
  const mentioned = (item) => words.every((word) => item.dataset.search.includes(word));
  const matches = query && query.length < 3 && searchable.some(named) ? named : mentioned;
  for (const item of searchable) item.hidden = !matches(item);
  const shown = searchable.filter((item) => !item.hidden).length;
  byId("count").value = query ? `${shown} of ${searchable.length}` : "";
}

function onKey(actions) {
  document.addEventListener("keydown", (event) => {
    const typing = event.target === search && event.key !== "Escape";
    if (typing || event.ctrlKey || event.metaKey || event.altKey) return;
    actions[event.key]?.(event);
  });
}

function focusSearch(event) {
  event.preventDefault();
  search.focus();
  search.select();
}

search.addEventListener("input", filter);

byId("theme").addEventListener("click", () => {
  const { dataset } = document.documentElement;
  const dark = dataset.theme ? dataset.theme === "dark" : matchMedia("(prefers-color-scheme: dark)").matches;
  dataset.theme = dark ? "light" : "dark";
});
