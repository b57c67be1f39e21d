// Measures a loaded window for engines/fitting/, whose measures.py explains each field. The layout is the
// screen's, at the width of the page area: Chromium shows nothing of the printed one.
async ({ areas, firstArea, longWord, leastOpacity, mostOfBar, menuLinks, hasShadows, mayHaveBars, skipsContent }) => {
  const root = document.documentElement;
  // A selection lays out what `content-visibility: auto` skips off screen.
  if (skipsContent) getSelection().selectAllChildren(root);
  root.offsetHeight;
  await document.fonts.ready;
  const known = (globalThis.pagebinderElements ??= { ids: new Map(), list: [] });
  const idOf = (element) => {
    if (!known.ids.has(element)) known.ids.set(element, known.list.push(element) - 1);
    return known.ids.get(element);
  };
  const styleOf = (element) => getComputedStyle(element);
  const principal = styleOf(document.body ?? root);
  if (principal.writingMode !== "horizontal-tb") return JSON.stringify({ roots: [] });

  const PICTURES = new Set(["img", "svg", "canvas", "video"]);
  const KINDS = { input: "field", textarea: "field", select: "field", iframe: "frame", frame: "frame" };
  const NO_BOX = /^(inline|contents|ruby.*|table-(row|row-group|header-group|footer-group))$/;
  const OVERFLOWS = { visible: "visible", auto: "scroll", scroll: "scroll", hidden: "hidden", clip: "hidden" };
  // Chromium shrinks the whole document rather than lose what is up to half as wide again as the page.
  const SHRINKS_TO_FIT = 1.4;
  const MOST_CHILDREN = 200;
  const SAMPLED_TEXTS = 200;

  // The tree as it is drawn, through shadow roots and slots.
  const nodesIn = (element) => {
    const slotted = element.localName === "slot" ? element.assignedNodes() : [];
    return slotted.length ? slotted : (element.shadowRoot ?? element).childNodes;
  };
  const parentOf = (node) => node.assignedSlot ?? node.parentElement ?? node.parentNode?.host;
  // Cells are most of a long table's elements, and are as wide as their content unless something limits them.
  const limitsCells = (table) => {
    const cells = [0, 1, table.rows.length - 1].flatMap((index) => [...(table.rows[index]?.cells ?? [])]);
    const isLimited = (cell) => styleOf(cell).maxWidth !== "none" || styleOf(cell).display !== "table-cell";
    return styleOf(table).tableLayout === "fixed" || cells.some(isLimited);
  };
  const everything = (scope) => {
    const limited = [...scope.querySelectorAll("table")].filter(limitsCells);
    const found = [
      ...scope.querySelectorAll(':not(tr, td, th), td[style*="max-width" i]'),
      ...limited.flatMap((table) => [...table.querySelectorAll("td, th")]),
    ];
    return hasShadows ? found.flatMap((e) => (e.shadowRoot ? [e, ...everything(e.shadowRoot)] : [e])) : found;
  };
  const isWhole = (element) => PICTURES.has(element.localName) || element.localName in KINDS;
  const isBox = (element) => isWhole(element) || !NO_BOX.test(styleOf(element).display);
  const isShown = (element) => styleOf(element).display !== "none" && element.localName !== "pb-filler";
  const isInFlow = (style) => style.position !== "absolute" && style.position !== "fixed";
  const keepsLines = (style) => style.whiteSpaceCollapse !== "collapse";
  const isTiny = (element) => element.clientWidth < 4 || element.clientHeight < 4;

  const range = document.createRange();
  const edges = ({ left, right, top, bottom }) =>
    principal.direction === "rtl"
      ? { left: innerWidth - right, right: innerWidth - left, top, bottom }
      : { left, right, top, bottom };
  const rectOf = (node) => {
    if (node.nodeType === Node.ELEMENT_NODE) return edges(node.getBoundingClientRect());
    // White space at the end of a line may hang out of its box.
    range.setStart(node, 0);
    range.setEnd(node, node.data.trimEnd().length);
    return edges(range.getBoundingClientRect());
  };

  // Calls `use` with each text and picture that is drawn, in the elements that `enters` allows.
  const eachContent = (element, enters, use) => {
    const isVisible = styleOf(element).visibility === "visible";
    for (const node of nodesIn(element)) {
      if (node.nodeType === Node.TEXT_NODE) {
        if (isVisible && node.data.trim() && use(node, element) === false) return false;
      } else if (node.nodeType === Node.ELEMENT_NODE && isShown(node) && enters(node)) {
        if ((isWhole(node) ? use(node, element) : eachContent(node, enters, use)) === false) return false;
      }
    }
  };
  const isUnclipped = (element) => isWhole(element) || styleOf(element).overflow === "visible";
  const childBoxes = (element) =>
    [...nodesIn(element)]
      .filter((node) => node.nodeType === Node.ELEMENT_NODE && isShown(node))
      .flatMap((child) => (isBox(child) ? [child] : childBoxes(child)));

  const pageName = (element) => {
    for (let at = element; at; at = parentOf(at)) if (styleOf(at).page !== "auto") return styleOf(at).page;
    return "";
  };
  const hasFirstPage = !root.hasAttribute("data-pb-open");
  const pageOf = (name, rect) => {
    const isFirst = hasFirstPage && firstArea && rect.top < firstArea[1] / 2;
    const [right, height] = areas[name].map((length, side) => Math.max(length, isFirst ? firstArea[side] : 0));
    return { right, paperRight: right * SHRINKS_TO_FIT, height };
  };

  const frameOverflow = (frame) => {
    const inner = frame.contentDocument?.scrollingElement;
    if (!inner || !frame.contentDocument.body?.innerText.trim()) return [false, false];
    return [inner.scrollWidth > frame.clientWidth + 1, inner.scrollHeight > frame.clientHeight + 1];
  };
  const overflowOf = (element) => {
    if (KINDS[element.localName] === "frame") return frameOverflow(element);
    return [element.scrollWidth > element.clientWidth + 1, element.scrollHeight > element.clientHeight + 1];
  };
  const hasTextBelow = (element, bottom) => {
    const enters = (child) => isUnclipped(child) && isInFlow(styleOf(child));
    // A line's box is taller than its letters.
    const isLost = (node, parent) => rectOf(node).bottom > bottom + 0.4 * parseFloat(styleOf(parent).fontSize);
    return eachContent(element, enters, (n, parent) => !(n.nodeType === Node.TEXT_NODE && isLost(n, parent))) === false;
  };
  const breakableIn = (table) => {
    const found = new Map();
    const pattern = new RegExp(longWord);
    if (!pattern.test(table.textContent) && !table.querySelector("pre")) return [];
    eachContent(table, () => true, (node, parent) => {
      if (node.nodeType !== Node.TEXT_NODE) return;
      const style = styleOf(parent);
      const isCode = keepsLines(style) && parent.closest("pre");
      if (!isCode && (style.textWrapMode !== "wrap" || !pattern.test(node.data))) return;
      for (let at = parent; at; at = isBox(at) ? null : parentOf(at)) found.set(at, keepsLines(styleOf(at)));
    });
    return [...found].map(([element, keeps]) => [idOf(element), keeps]);
  };

  const labelOf = ({ localName, id, classList }) =>
    `<${localName}${(id ? `#${id}` : classList[0] ? `.${classList[0]}` : "").slice(0, 60)}>`;
  const describe = (element, name, isSuspect) => {
    const style = styleOf(element);
    const computed = element.computedStyleMap();
    const rect = rectOf(element);
    const zoom = element.currentCSSZoom;
    const tag = element.localName;
    const byDisplay = { table: "table", "inline-table": "table", "table-cell": "cell" }[style.display];
    const kind = PICTURES.has(tag) ? "picture" : (KINDS[tag] ?? byDisplay ?? "block");
    const end = principal.direction === "rtl" ? "Left" : "Right";
    const page = pageOf(name, rect);
    const isShifted =
      style.transform !== "none" || style.translate !== "none" ||
      ["margin-left", "margin-right"].some((side) => computed.get(side).value < 0) ||
      (style.position === "relative" && parseFloat(style.left) !== 0 && style.left !== "auto");
    const [isTooWide, isTooTall] = isSuspect ? overflowOf(element) : [false, false];
    const isLength = (property) => computed.get(property).unit === "px" && computed.get(property).value > 0;
    const isAuto = (property) => ["auto", "none"].includes(computed.get(property).value);
    const indent = parseFloat(style.textIndent) * (style.textIndent.endsWith("%") ? element.clientWidth / 100 : 1);
    const isIndentedAway = Math.abs(indent) >= Math.max(element.clientWidth, 1);
    const box = {
      id: idOf(element),
      name: labelOf(element),
      kind, page, zoom, ...rect,
      innerRight: rect.right - zoom * (parseFloat(style[`padding${end}`]) + parseFloat(style[`border${end}Width`])),
      textRight: 0, contentRight: rect.right, smallestFontSize: 0,
      hasContent: isWhole(element),
      isTooLow: isTooTall,
      overflowX: kind === "table" ? "visible" : OVERFLOWS[style.overflowX],
      overflowY: kind === "table" ? "visible" : OVERFLOWS[style.overflowY],
      position: isInFlow(style) ? "flow" : style.position,
      isShifted,
      hasSetWidth: isLength("width") || isLength("min-width"),
      hasSetHeight: !isAuto("height") || !isAuto("max-height") || (!isInFlow(style) && !isAuto("top") && !isAuto("bottom")),
      hidesOnPurpose:
        (style.overflowX !== "visible" && !isWhole(element) && (style.textOverflow !== "clip" || style.webkitLineClamp !== "none" || isIndentedAway)) ||
        style.visibility !== "visible" || style.opacity === "0" || element.type === "password" ||
        (!isInFlow(style) && style.clip !== "auto") || /^inset\((50|100)%/.test(style.clipPath),
      items: style.display.endsWith("grid") ? "grid" : style.display.endsWith("flex") ? style.flexDirection.split("-")[0] : "",
      keepsLines: keepsLines(style),
      fontSize: parseFloat(style.fontSize) * zoom,
      unwrapped: [], breakable: [], children: [],
    };
    if (isWhole(element)) {
      if (isTooWide && kind !== "picture") box.textRight = rect.right + 2;
      return box;
    }
    if (isTooTall && box.overflowY === "hidden") box.isTooLow = hasTextBelow(element, rect.bottom);
    let sampled = 0;
    eachContent(element, () => true, (node, parent) => {
      box.hasContent = true;
      if (node.nodeType !== Node.TEXT_NODE || node.data.trim().length < 3) return;
      const size = parseFloat(styleOf(parent).fontSize) * parent.currentCSSZoom;
      box.smallestFontSize = Math.min(box.smallestFontSize || size, size);
      return ++sampled < SAMPLED_TEXTS;
    });
    if (isShifted || !isInFlow(style)) {
      box.contentRight = 0;
      eachContent(element, isUnclipped, (node) => void (box.contentRight = Math.max(box.contentRight, rectOf(node).right)));
      if (box.overflowX !== "visible") box.contentRight = Math.min(box.contentRight, rect.right);
    }
    if (isTooWide) {
      const inlines = style.textWrapMode === "wrap" ? [] : [element];
      const enters = (child) => !isBox(child) && (styleOf(child).textWrapMode === "wrap" || inlines.push(child));
      eachContent(element, enters, (node) => void (box.textRight = Math.max(box.textRight, rectOf(node).right)));
      box.unwrapped = inlines.map((inline) => [idOf(inline), keepsLines(styleOf(inline))]);
    }
    if (kind === "table" && rect.right > rectOf(parentOf(element)).right + 1) box.breakable = breakableIn(element);
    return box;
  };

  // The boxes that overflow, with their ancestors and the children that stick out of them.
  const treeFor = (elements, name) => {
    const boxes = new Map();
    const suspects = new Set();
    const add = (element) => {
      if (!boxes.has(element)) {
        let parent = parentOf(element);
        while (parent && !isBox(parent)) parent = parentOf(parent);
        const siblings = parent && add(parent).children;
        boxes.set(element, describe(element, name, suspects.has(element)));
        siblings?.push(boxes.get(element));
      }
      return boxes.get(element);
    };
    const isOnPage = (element) => Object.keys(areas).length === 1 || (pageName(element) in areas ? pageName(element) : "") === name;
    const [width, height] = areas[name];
    for (const element of elements) {
      const tag = element.localName;
      if (PICTURES.has(tag)) {
        if (element.clientHeight > height && !element.ownerSVGElement) suspects.add(element);
      } else if (element.clientWidth || element.clientHeight) {
        const [isTooWide, isTooTall] = overflowOf(element);
        if (isTooWide || (isTooTall && (tag in KINDS || styleOf(element).overflowY !== "visible"))) suspects.add(element);
      }
    }
    if (root.offsetWidth > width + 1) suspects.add(root);
    for (const element of suspects) {
      if (element.ownerSVGElement || element.closest("foreignObject, math *, option") || !isBox(element)) continue;
      if (!element.checkVisibility() && element !== root) continue;
      if (isWhole(element) || !childBoxes(element).length) {
        if (isOnPage(element)) add(element);
        continue;
      }
      const edge = Math.min(rectOf(element).right, width) + 1;
      const children = childBoxes(element).filter(isOnPage);
      const outside = children.filter((child) => rectOf(child).right > edge);
      if (!outside.length && !isOnPage(element)) continue;
      const box = add(element);
      for (const child of box.items && outside.length ? children.slice(0, MOST_CHILDREN) : outside) {
        const isBlock = add(child).kind === "block";
        if (isBlock && outside.includes(child)) childBoxes(child).filter(isOnPage).slice(0, MOST_CHILDREN).forEach(add);
      }
    }
    // A positioned pane that grows takes its positioned siblings along.
    for (const [element, box] of [...boxes]) {
      if (box.position === "flow" || !parentOf(element)) continue;
      childBoxes(parentOf(element)).filter((sibling) => !isInFlow(styleOf(sibling))).slice(0, MOST_CHILDREN).forEach(add);
    }
    return boxes.get(root);
  };

  const elements = everything(document);
  const style = root.getAttribute("style");
  const roots = Object.entries(areas).flatMap(([name, [width]]) => {
    if (Math.abs(width - innerWidth) >= 1) root.style.setProperty("width", `${width}px`, "important");
    const tree = treeFor(elements, name);
    if (style === null) root.removeAttribute("style");
    else root.setAttribute("style", style);
    return tree ? [tree] : [];
  });

  // Fixed bars, and where the lines of text would fall on their pages.
  const pageHeight = areas[""][1];
  const isPainted = (element) => {
    const { backgroundColor, backgroundImage } = styleOf(element);
    const alpha = /^rgba\(.*, (.+)\)$| \/ (.+)\)$/.exec(backgroundColor);
    return (alpha ? Number(alpha[1] ?? alpha[2]) : 1) >= leastOpacity || backgroundImage.includes("gradient");
  };
  const isOpaque = (element, bar) => {
    const { width, height } = element.getBoundingClientRect();
    if (width < bar.width * mostOfBar || height < bar.height * mostOfBar || Number(styleOf(element).opacity) < leastOpacity) return false;
    return isPainted(element) || [...element.children].some((child) => isOpaque(child, bar));
  };
  const order = new Map(mayHaveBars ? elements.map((element, index) => [element, index / elements.length]) : []);
  const layerOf = (element) => {
    let layer = -0.5;
    for (let at = element; at; at = parentOf(at)) {
      const { position, zIndex } = styleOf(at);
      if (position !== "static") layer = (parseInt(zIndex) || (zIndex === "auto" && layer > 1 ? Math.floor(layer) : 0)) + (order.get(at) ?? 0) / 4;
    }
    return layer;
  };
  const isNumbered = (element) => element.hasAttribute("data-pb-numbered");
  const bars = (mayHaveBars ? elements : [])
    .filter((element) => element.offsetParent === null && styleOf(element).position === "fixed")
    .filter((bar) => bar.checkVisibility({ visibilityProperty: !isNumbered(bar) }))
    .filter((bar) => isOpaque(bar, bar.getBoundingClientRect()) || bar.querySelectorAll("a[href]").length >= menuLinks)
    .map((bar) => {
      const { left, right, top, bottom } = rectOf(bar);
      const { display, flexDirection } = styleOf(parentOf(bar) ?? bar);
      const isInRow = display.endsWith("flex") && flexDirection.startsWith("row");
      return [idOf(bar), labelOf(bar), [left, right, top, Math.min(bottom, pageHeight), layerOf(bar)], isInRow, isNumbered(bar)];
    });
  const lines = [];
  const linesInTables = [];
  let pageTop = 0;
  const FORCING = /page|left|right|recto|verso/;
  const addLines = (element, reserved) => {
    const { breakBefore, breakAfter, position, visibility } = styleOf(element);
    if (position === "fixed" || !isShown(element) || (!isUnclipped(element) && isTiny(element))) return;
    if (FORCING.test(breakBefore) && !breakBefore.startsWith("avoid")) pageTop = rectOf(element).top;
    if (element.tHead || element.tFoot) reserved = [element.tHead, element.tFoot].map((part, side) => (reserved?.[side] ?? 0) + (part?.offsetHeight ?? 0));
    for (const node of nodesIn(element)) {
      if (node.nodeType === Node.ELEMENT_NODE) addLines(node, reserved);
      if (node.nodeType !== Node.TEXT_NODE || !node.data.trim() || visibility !== "visible") continue;
      range.selectNodeContents(node);
      const layer = layerOf(element);
      for (const { left, right, top, bottom } of [...range.getClientRects()].map(edges)) {
        const [above, below] = reserved ?? [0, 0];
        const isOnFirstPage = bottom - pageTop <= pageHeight - below;
        const y = (top - pageTop) % pageHeight;
        const span = isOnFirstPage || !reserved ? [y, y + bottom - top] : [above, pageHeight - below];
        (reserved ? linesInTables : lines).push([left, right, ...span, layer]);
      }
    }
    if (FORCING.test(breakAfter) && !breakAfter.startsWith("avoid")) pageTop = rectOf(element).bottom;
  };
  if (bars.length) addLines(root, null);
  return JSON.stringify({ roots, bars, lines, linesInTables });
};
