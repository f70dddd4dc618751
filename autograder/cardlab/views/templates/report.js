// Sorts and filters the tables of students.
const collator = new Intl.Collator(undefined, { numeric: true });
const plain = (text) => text.normalize("NFD").replace(/\p{M}/gu, "").toLowerCase();

for (const section of document.querySelectorAll("#students, #steps")) {
  const body = section.querySelector("tbody");
  const headers = [...section.querySelectorAll("thead th")];
  const rows = [...body.rows];

  headers.forEach((header, column) => header.addEventListener("click", () => {
    const sign = header.getAttribute("aria-sort") === "ascending" ? -1 : 1;
    headers.forEach((other) => other.removeAttribute("aria-sort"));
    header.setAttribute("aria-sort", sign > 0 ? "ascending" : "descending");
    const keyed = rows.map((row) => [row.cells[column]?.dataset.key ?? row.cells[column]?.textContent, row]);
    // A dash is no score, so it goes last in either direction.
    const byNumber = ([a], [b]) => isNaN(a) - isNaN(b) || sign * (a - b) || 0;
    const byText = ([a], [b]) => sign * collator.compare(a, b);
    keyed.sort(header.classList.contains("number") ? byNumber : byText);
    body.replaceChildren(...keyed.map(([, row]) => row));
    section.querySelector(".scroll").scrollTop = 0;
  }));

  const words = rows.map((row) => [...row.querySelectorAll(":scope > :not(.number, [data-key])")])
    .map((cells) => plain(cells.map((cell) => cell.textContent).join(" ")));
  section.querySelector("input").addEventListener("input", (event) => {
    const wanted = plain(event.target.value.trim());
    rows.forEach((row, index) => { row.hidden = !words[index].includes(wanted); });
    const shown = rows.filter((row) => !row.hidden).length;
    section.querySelector("output").textContent = wanted ? `${shown} of ${rows.length}` : "";
  });

  // The grid's columns are too narrow for their titles.
  for (const type of ["mouseover", "focusin"]) {
    section.querySelector("table").addEventListener(type, (event) => {
      const cell = event.target.closest("th, td[data-key]");
      const title = cell && headers[cell.cellIndex]?.title;
      if (title) section.querySelector(".pointed").textContent = title;
    });
  }
}
