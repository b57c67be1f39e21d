// Lists the rows of a table that widen a column beyond those taken as widest. `isMeasuring` also lists
// those that would do so only at another width.
(table, isMeasuring) => {
  const indexes = new Map();
  for (const section of table.tBodies) {
    let index;
    for (const row of section.rows) {
      index = "pbWidest" in row.dataset ? undefined : (row.dataset.pbRow ?? index);
      if (index !== undefined) indexes.set(row, Number(index));
    }
  }
  const copy = table.cloneNode(false);
  for (const part of table.children) {
    const shell = copy.appendChild(part.cloneNode(part.localName !== "tbody"));
    if (part.localName !== "tbody") continue;
    for (const row of part.rows) if (!indexes.has(row)) shell.append(row.cloneNode(true));
  }
  const widths = (rows) => rows.flatMap((row) => [...row.cells].map((cell) => cell.getBoundingClientRect().width));
  const actual = widths([...table.rows].filter((row) => !indexes.has(row)));
  table.before(copy);
  const expected = widths([...copy.rows]);
  copy.remove();
  const isSame = actual.every((width, i) => Math.abs(width - expected[i]) < 0.01);
  if (isSame && !isMeasuring) return [];

  const rows = [...table.rows].sort((a, b) => indexes.has(a) - indexes.has(b));
  const cells = rows.flatMap((row) => [...row.cells]);
  const columns = cells.map((cell) => `${cell.offsetLeft} ${cell.colSpan}`);
  const styles = cells.map((cell) => cell.getAttribute("style"));
  const best = new Map();
  for (const width of ["min-content", "max-content"]) {
    // As a block, a cell takes its own width and not its column's.
    const alone = `;display:block!important;width:${width}!important;min-width:0!important;max-width:none!important`;
    cells.forEach((cell) => (cell.style.cssText += alone));
    cells.forEach((cell, at) => {
      const [column, used] = [`${width} ${columns[at]}`, cell.getBoundingClientRect().width];
      if (used > (best.get(column)?.used ?? 0) + 0.001) best.set(column, { used, index: indexes.get(cell.parentElement) });
    });
  }
  cells.forEach((cell, at) => (styles[at] === null ? cell.removeAttribute("style") : cell.setAttribute("style", styles[at])));
  const widest = [...best.values()].map(({ index }) => index).filter((index) => index !== undefined);
  return widest.length || isSame ? widest : [...indexes.values()];
};
