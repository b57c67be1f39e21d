// Runs in a loaded window just before printing. Chromium tells where something lands only through the
// PDF's named destinations, and writes those only for the targets of links.
async ({ scale, areas, probe, probeSize, strutExtra, skipsContent }, parts) => {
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

  const sampled = new Set(all("tr[data-pb-row]").map((row) => row.closest("table")));
  const wider = [...sampled].flatMap((table) => parts.wider_rows(table, false));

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
