// Runs in a loaded window just before printing. Chromium tells where something lands only through the
// PDF's named destinations, and writes those only for the targets of links.
async ({ scale, areas, probe, probeSize, strutExtra, isMeasuring, skipsContent }, parts) => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const isShown = (element) => element.checkVisibility();
  const root = document.documentElement;
  // Printing draws what `content-visibility: auto` skips off screen. A selection does so too, and is not printed.
  if (skipsContent) getSelection().selectAllChildren(root);
  root.offsetHeight;
  await document.fonts.ready;

  const helpers = parts.helpers();
  const { anchors, nameOf } = helpers;
  await parts.margin_assets(helpers);

  // Whether rows other than the widest ones widen a column, and if so which.
  const widerRows = (table) => {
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

    const style = table.getAttribute("style");
    const range = document.createRange();
    const best = new Map();
    for (const width of ["min-content", "max-content"]) {
      table.style.cssText += `;width:${width}!important;min-width:0!important;max-width:none!important`;
      const rows = [...table.rows].sort((a, b) => indexes.has(a) - indexes.has(b));
      for (const row of rows) {
        for (const cell of row.cells) {
          const column = `${width} ${cell.offsetLeft} ${cell.colSpan}`;
          const { paddingLeft, paddingRight } = getComputedStyle(cell);
          const used = contentWidth(cell, range) + parseFloat(paddingLeft) + parseFloat(paddingRight);
          if (used > (best.get(column)?.used ?? 0) + 0.001) best.set(column, { used, index: indexes.get(row) });
        }
      }
    }
    if (style === null) table.removeAttribute("style");
    else table.setAttribute("style", style);
    const widest = [...best.values()].map(({ index }) => index).filter((index) => index !== undefined);
    return widest.length || isSame ? widest : [...indexes.values()];
  };
  // A block child fills its cell whatever it holds, so look inside it.
  const contentWidth = (parent, range) => {
    const blocks = [...parent.children].filter((child) => getComputedStyle(child).display === "block");
    if (blocks.length && parent.textContent.trim()) return Math.max(...blocks.map((b) => contentWidth(b, range)));
    range.selectNodeContents(parent);
    return range.getBoundingClientRect().width;
  };
  const sampled = new Set(all("tr[data-pb-row]").map((row) => row.closest("table")));
  const wider = [...sampled].flatMap(widerRows);

  parts.margin_boxes(helpers);
  const { pageName, locate, pageNames, running, sides } = parts.paging(helpers);
  parts.leaders(helpers, pageName, areas, scale);

  const { columns, body } = parts.extents(helpers);
  const flow = all("[data-pb-mark], [data-pb-overhang]").flatMap((element) => {
    const entries = [];
    const { pbMark, pbOverhang } = element.dataset;
    // The destination of a flat box around a floating column is on the column's last page.
    const target = (columns.length && !element.offsetHeight && element.querySelector("[data-pb-column]")) || element;
    if (pbMark) entries.push({ mark: Number(pbMark), name: nameOf(target) });
    if (pbOverhang === "loose" || (pbOverhang && element.scrollHeight > element.clientHeight + 1)) {
      const margin = parseFloat(getComputedStyle(element).marginBottom);
      const height = Math.max(element.getBoundingClientRect().height + margin, element.scrollHeight);
      entries.push({ height, name: nameOf(element) });
    }
    return entries;
  });

  const headings = all("h1, h2, h3, h4, h5, h6, [data-pb-level]")
    .map((element) => ({ element, level: Number(element.dataset.pbLevel ?? element.localName[1]) }))
    .filter(({ element, level }) => level > 0 && isShown(element) && element.innerText?.trim())
    .map(({ element, level }) => ({ level, label: element.innerText.replaceAll("\u00ad", ""), name: nameOf(element) }));

  const strings = all("[data-pb-strings]").map((element) => ({
    settings: JSON.parse(element.dataset.pbStrings),
    margin: parseFloat(getComputedStyle(element).marginTop),
    name: locate(element),
  }));

  const losses = all("[data-pb-loss]").map((element) => ({ loss: JSON.parse(element.dataset.pbLoss), name: nameOf(element) }));

  const broken = all("img").filter((image) => image.currentSrc && !image.naturalWidth && isShown(image));
  const { direction, writingMode } = getComputedStyle(document.body ?? root);
  const startsLeft = writingMode === "horizontal-tb" ? direction === "rtl" : writingMode.endsWith("-rl");
  helpers.linkToNames();

  // This link lands on every page, and its rectangle shows where the page area begins and its scale.
  const add = (tag, style) => helpers.shadow.appendChild(helpers.create(tag, `all:initial;top:0;height:1px;${style}`));
  add("a", `position:fixed;left:0;z-index:2147483647;width:${probeSize}px`).href = probe;
  // Chromium shrinks a document until its widest element fits.
  if (scale < 1) {
    add("div", `position:absolute;${startsLeft ? "right" : "left"}:0;width:calc(${100 / scale}% + ${strutExtra / scale + 0.002}px)`);
  }
  // After printing, Chromium would lay out and paint for the screen again. Only the viewport is this tall.
  const unseen = new CSSStyleSheet();
  unseen.replaceSync(`@media (height: ${innerHeight}px) { :root { content-visibility: hidden !important } }`);
  document.adoptedStyleSheets.push(unseen);
  return JSON.stringify({
    anchors, body, columns, flow, headings, strings, losses, pageNames, running, sides, wider, startsLeft,
    zooms: all("[data-pb-open]").map((element) => Number(element.style.zoom) || 1),
    hasLeaders: Boolean(document.querySelector("[data-pb-leader]")),
    broken: broken.map((image) => image.currentSrc),
  });
};
