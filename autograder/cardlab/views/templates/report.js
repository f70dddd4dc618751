// Sorts and filters the table of students.
const section = document.getElementById("students");
const body = section.querySelector("tbody");
const headers = [...section.querySelectorAll("thead th")];
const rows = [...body.rows];
const collator = new Intl.Collator(undefined, { numeric: true });

headers.forEach((header, column) => header.addEventListener("click", () => {
  const sign = header.getAttribute("aria-sort") === "ascending" ? -1 : 1;
  headers.forEach((other) => other.removeAttribute("aria-sort"));
  header.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
  const keyed = rows.map((row) => [row.cells[column].textContent, row]);
  // A dash is no score, so it goes last in either direction.
  const byNumber = ([a], [b]) => isNaN(a) - isNaN(b) || sign * (a - b) || 0;
  const byText = ([a], [b]) => sign * collator.compare(a, b);
  keyed.sort(header.classList.contains("number") ? byNumber : byText);
  body.replaceChildren(...keyed.map(([, row]) => row));
}));

const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();
const words = rows.map((row) => plain(`${row.cells[0].textContent} ${row.lastElementChild.textContent}`));
section.querySelector("input").addEventListener("input", (event) => {
  const wanted = plain(event.target.value.trim());
  rows.forEach((row, index) => { row.hidden = !words[index].includes(wanted); });
  const shown = rows.filter((row) => !row.hidden).length;
  section.querySelector("output").textContent = wanted ? `${shown} of ${rows.length}` : "";
});
