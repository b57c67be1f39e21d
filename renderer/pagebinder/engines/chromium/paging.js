// Lists what decides a page's name, its side and its running elements, each with the destination that finds it.
({ marker, nameOf }) => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const styleOf = getComputedStyle;
  const isText = (node) => node.nodeType === Node.TEXT_NODE;
  const isBoxless = (element) => ["inline", "contents"].includes(styleOf(element).display);
  const isInFlow = (node) => {
    if (node.nodeType !== Node.ELEMENT_NODE) return isText(node) && /[^ \t\n\r\f]/.test(node.data);
    const { display, position, float } = styleOf(node);
    return (display === "contents" || node.checkVisibility()) && float === "none" && !["absolute", "fixed"].includes(position);
  };
  const START = { sibling: "previousSibling", child: "firstChild", inwards: "nextSibling", pseudo: "::before", rule: "breakBefore" };
  const END = { sibling: "nextSibling", child: "lastChild", inwards: "previousSibling", pseudo: "::after", rule: "breakAfter" };
  const seek = (node, step) => {
    while (node && !isInFlow(node)) node = node[step];
    return node;
  };
  const neighbour = (node, edge) => seek(node[edge.sibling], edge.sibling);
  const isLeaf = (node) =>
    !(node instanceof HTMLElement) || node.shadowRoot || node.matches("select, textarea, object, video, audio, canvas, iframe");
  const childAt = (node, edge) => (isLeaf(node) ? null : seek(node[edge.child], edge.inwards));
  const generates = (element, edge) => !["none", "normal"].includes(styleOf(element, edge.pseudo).content);
  // A break moves out through the ancestors that start or end with the element.
  const outermost = (node, edge) => {
    const isAtEdge = () => !neighbour(node, edge) && isInFlow(node.parentElement) && !generates(node.parentElement, edge);
    while (node !== document.body && node.parentElement?.parentElement && isAtEdge()) node = node.parentElement;
    return node;
  };
  const breaksAt = (node, edge) =>
    node && !isText(node) ? [styleOf(node)[edge.rule], ...breaksAt(childAt(node, edge), edge)] : [];
  // The forced break before an outermost node. Of several sides, the latest in the document wins.
  const SIDES = ["left", "right", "recto", "verso"];
  const breakBefore = (node) => {
    const values = [...breaksAt(neighbour(node, START), END).reverse(), ...breaksAt(node, START)];
    return values.findLast((value) => SIDES.includes(value)) ?? values.find((value) => value === "page");
  };

  const pageName = (element) => {
    for (let at = element; at; at = at.parentElement) {
      const { page } = styleOf(at);
      if (page !== "auto") return page;
    }
    return "";
  };
  const hasBox = (element) => isInFlow(element) && element.checkVisibility();
  const following = (element) => {
    for (let at = element; at; at = at.parentElement) {
      for (let next = at.nextElementSibling; next; next = next.nextElementSibling) if (hasBox(next)) return next;
    }
  };
  const inOrder = (a, b) => (a === b ? 0 : a.compareDocumentPosition(b) & Node.DOCUMENT_POSITION_FOLLOWING ? -1 : 1);
  const pageNames = all("[data-pb-page]")
    .filter(hasBox)
    .flatMap((element) => [element, following(element)])
    .filter(Boolean)
    .sort(inOrder)
    .map((element) => {
      const page = pageName(element);
      const isGroup = Boolean(page) && page !== pageName(element.parentElement);
      return { page, isGroup, isForced: isGroup && Boolean(breakBefore(outermost(element, START))), name: nameOf(element) };
    });

  // A running element has no box. It belongs to the page on which what comes before it ends.
  const endOf = (node) => {
    if (!isText(node)) {
      const last = node.tBodies?.length ? [...node.tBodies].at(-1) : childAt(node, END);
      return last ? endOf(last) : node;
    }
    // A marker would be an item of its own.
    if (/flex|grid/.test(styleOf(node.parentElement).display)) return node.parentElement;
    node.after(marker("display:inline"));
    return node.nextSibling;
  };
  const placeOf = (element) => {
    const before = neighbour(element, START);
    const parent = element.parentElement;
    if (before) return { name: nameOf(endOf(before)), isFirst: false };
    if (styleOf(parent).display === "contents") return placeOf(parent);
    const outer = outermost(parent, START);
    return { name: nameOf(parent), isFirst: true, isForced: outer === document.body || Boolean(breakBefore(outer)) };
  };
  const places = new Map(all("body [data-pb-running]").map((element) => [element, placeOf(element)]));
  const running = [...places].map(([element, place]) => ({ key: element.dataset.pbRunning, ...place }));
  const locate = (element) => places.get(element.closest("[data-pb-running]"))?.name ?? nameOf(element);

  const startOf = (node) => {
    if (!isText(node)) return isBoxless(node) && childAt(node, START) ? startOf(childAt(node, START)) : node;
    node.before(marker("display:inline"));
    return node.previousSibling;
  };
  const afterBreaks = all("[data-pb-sided]")
    .filter(hasBox)
    .flatMap((element) => [outermost(element, START), neighbour(outermost(element, END), END)]);
  const sided = [...new Set(afterBreaks)]
    .filter((node) => node && node.parentElement?.parentElement && SIDES.includes(breakBefore(node)))
    .sort(inOrder)
    .map((node) => {
      const [side, page, start] = [breakBefore(node), pageName(node.parentElement), startOf(node)];
      return { side, page, name: nameOf(start), node: isText(node) ? start : node };
    });
  // blank_pages.py calls it, with whether each break needs a blank page.
  globalThis.pagebinderSetBlanks = (wanted) =>
    sided.forEach((entry, index) => {
      entry.blank?.remove();
      if (!wanted[index]) return;
      const display = /^table(-row-group)?$/.test(styleOf(entry.node.parentElement).display) ? "table-row" : "block";
      const page = `page:pb-blank-${entry.page};break-before:page;break-after:page`;
      entry.blank = marker(`display:${display};block-size:1px;flex:0 0 auto;inline-size:100%;grid-column:1/-1;${page}`);
      entry.node.before(entry.blank);
    });

  return { pageName, locate, pageNames, running, sides: sided.map(({ side, page, name }) => ({ side, page, name })) };
};
