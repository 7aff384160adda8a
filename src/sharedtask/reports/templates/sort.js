for (const table of document.querySelectorAll("table.plain")) {
  const headers = [...table.tHead.rows[0].cells];
  headers.forEach((header, column) => {
    const button = document.createElement("button");
    button.append(...header.childNodes);
    header.append(button);
    button.addEventListener("click", () => {
      const numeric = header.classList.contains("number");
      const was = header.getAttribute("aria-sort");
      const ascending = was ? was === "descending" : !numeric || column === 0;
      headers.forEach((other) => other.removeAttribute("aria-sort"));
      header.setAttribute("aria-sort", ascending ? "ascending" : "descending");
      const key = (row) => (numeric ? row.cells[column].dataset.sort : row.cells[column].textContent);
      const order = (a, b) => (numeric ? a - b : a.localeCompare(b)) * (ascending ? 1 : -1);
      const rows = [...table.tBodies[0].rows];
      table.tBodies[0].append(...rows.filter(key).sort((a, b) => order(key(a), key(b))), ...rows.filter((row) => !key(row)));
    });
  });
}
