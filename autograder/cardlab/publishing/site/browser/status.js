// The course's bar above JupyterLab, and what it says.

const USUAL = "Your work is saved in this browser only. Download it at the end of each day.";

export const bar = document.createElement("div");
bar.id = "course-bar";
bar.innerHTML = `
  <a href="../../index.html">← Course</a>
  <span role="status">${USUAL}</span>
  <button name="download" disabled>Download my work</button>
  <button name="bring" disabled>Bring work back</button>
  <input type="file" accept=".zip" hidden>`;
document.body.append(bar);

export function say(text = USUAL, isProblem = false) {
  const status = bar.querySelector("[role=status]");
  status.textContent = status.title = text;
  bar.classList.toggle("problem", isProblem);
}
