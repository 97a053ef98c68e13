const body = document.querySelector("tbody");
const rows = [...body.rows];
const collator = new Intl.Collator("en", { numeric: true });

function sortBy(button) {
  const header = button.parentElement;
  const before = header.ariaSort;
  const descending = before ? before === "ascending" : "descending" in button.dataset;
  for (const cell of header.parentElement.cells) cell.removeAttribute("aria-sort");
  header.ariaSort = descending ? "descending" : "ascending";

  const key = button.dataset.sort;
  const compare = key === "confidence" ? (a, b) => a - b : collator.compare;
  const sign = descending ? -1 : 1;
  body.replaceChildren(...rows.toSorted((a, b) => sign * compare(a.dataset[key], b.dataset[key])));
}

for (const button of document.querySelectorAll("[data-sort]")) {
  button.addEventListener("click", () => sortBy(button));
}
onKey({ "/": focusSearch });
