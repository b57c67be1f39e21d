// Measures the main columns of page layouts and the body, and finds where the content of an element ends.
({ marker, nameOf }) => {
  const all = (selector, scope = document) => [...scope.querySelectorAll(selector)];
  const range = document.createRange();
  const bottomOf = (node) => {
    range.selectNode(node);
    return range.getBoundingClientRect().bottom;
  };
  const isText = (node) => node.nodeType === Node.TEXT_NODE;
  const contentOf = (element) =>
    [...element.childNodes].flatMap((node) => {
      if (isText(node)) return node.data.trim() ? [node] : [];
      if (node.nodeType !== Node.ELEMENT_NODE || node.localName === "pb-filler") return [];
      const { display, position } = getComputedStyle(node);
      // A destination in what is repeated on each page leads to the first.
      if (["none", "table-footer-group"].includes(display) || position === "fixed") return [];
      const isWhole = node.shadowRoot || node.matches("img, svg, canvas, video, iframe, object, input, select, textarea");
      return isWhole ? [node] : contentOf(node);
    });
  const extent = (element) => ({ name: nameOf(element), height: element.getBoundingClientRect().height });
  // Lines are pushed down at the end of each page, so only a destination tells where the lowest one lands.
  const lowestContent = (side, limit = Infinity) => {
    const [lowest] = contentOf(side)
      .map((node) => [node, bottomOf(node)])
      .filter(([, bottom]) => bottom <= limit)
      .reduce((best, next) => (next[1] >= best[1] ? next : best), [null, -Infinity]);
    if (!lowest || !isText(lowest)) return lowest ? [extent(lowest)] : [];
    // A marker would be an item of its own.
    if (/flex|grid/.test(getComputedStyle(lowest.parentElement).display)) return [extent(lowest.parentElement)];
    // After a line break that is kept, it would start a line of its own.
    lowest.splitText(lowest.data.trimEnd().length);
    lowest.after(marker("display:inline"));
    return [{ name: nameOf(lowest.nextSibling), height: 0 }];
  };

  // A footer that is pulled up over the column's padding is not beside it.
  const SLACK = 200;
  const neighboursOf = (column) => {
    const found = [];
    for (let at = column; at !== document.body; at = at.parentElement) {
      for (let next = at.nextElementSibling; next; next = next.nextElementSibling) found.push(next);
      found.push(...all(":scope > [data-pb-side]", at.parentElement));
    }
    const isPlaced = (element) => ["absolute", "fixed"].includes(getComputedStyle(element).position);
    return [...new Set(found)].filter((element) => element.localName !== "pb-filler" && element.checkVisibility() && !isPlaced(element));
  };

  // Whether content is placed by the column's height, as when it is centred beside it.
  const movesWith = (column, content) => {
    if (!content.length) return false;
    const [before, style] = [content.map(bottomOf), column.style.cssText];
    column.style.setProperty("padding-bottom", "10000px", "important");
    const after = content.map(bottomOf);
    column.style.cssText = style;
    return before.some((bottom, index) => Math.abs(after[index] - bottom) > 1);
  };

  const columns = all("[data-pb-column]").flatMap((column) => {
    const marked = all("[data-pb-mark]", column);
    const marks = marked.map((element) => Number(element.dataset.pbMark));
    if (!marks.length) return [];
    const { top, height, width } = column.getBoundingClientRect();
    const overflows = marked.at(-1).getBoundingClientRect().top > top + height;
    const bottom = top + (overflows ? column.scrollHeight : height);
    const slack = Math.min(SLACK, height / 2);
    const beside = neighboursOf(column).filter((element) => element.getBoundingClientRect().top < bottom - slack);
    // The earlier windows would not have what is not flagged.
    const lacksSide = beside.some((element) => !("pbSide" in element.dataset) && contentOf(element).length);
    const isUnsteady = lacksSide || movesWith(column, beside.flatMap(contentOf));
    const ends = beside.flatMap((side) => {
      const isStretched = Math.abs(side.getBoundingClientRect().bottom - bottom) < slack;
      return [...lowestContent(side), ...(isStretched ? [] : [extent(side)])];
    });
    return [{ first: marks[0], last: marks.at(-1), width, ends, isUnsteady }];
  });

  const contentEdges = (element) => {
    const { top, bottom } = element.getBoundingClientRect();
    const style = getComputedStyle(element);
    const inset = (side) => (parseFloat(style[`padding${side}`]) + parseFloat(style[`border${side}Width`])) * element.currentCSSZoom;
    return { top: top + inset("Top"), bottom: bottom - inset("Bottom"), below: inset("Bottom") };
  };
  const lastBlocks = (parent) => {
    const last = [...parent.children].findLast((child) => {
      const { display, position, float } = getComputedStyle(child);
      return display === "block" && float === "none" && ["static", "relative"].includes(position) && child.localName !== "pb-filler";
    });
    return last ? [last, ...lastBlocks(last)] : [];
  };
  const measureBody = ({ body, documentElement: root }) => {
    const [outer, inner, zoom] = [contentEdges(root), contentEdges(body), body.currentCSSZoom];
    // A short float below the body may be printed at another height, and so tells less than the flow does.
    const endsNearBody = root.scrollHeight - inner.bottom < innerHeight / 2;
    const [lowest] = lowestContent(body, endsNearBody ? inner.bottom + parseFloat(getComputedStyle(body).fontSize) : Infinity);
    // The last page may hold only generated text or empty boxes, which belong to the body's last blocks.
    const blocks = lastBlocks(body);
    const endAfter = (name, bottom) => ({ name, rest: bottom - document.getElementById(name).getBoundingClientRect().top });
    // In a short window the body may be stretched to the height of the screen.
    const ends = blocks.map((block) => endAfter(nameOf(block), Math.min(inner.bottom, blocks[0].getBoundingClientRect().bottom)));
    return {
      ends: lowest ? [endAfter(lowest.name, inner.bottom), ...ends] : ends,
      zoom,
      gapAbove: (body.getBoundingClientRect().top - outer.top) / zoom,
      gapBelow: (outer.bottom - inner.bottom - inner.below) / zoom,
      style: body.style.cssText,
      rootStyle: root.style.cssText,
    };
  };
  return { columns, body: "pbBackdrop" in document.documentElement.dataset ? measureBody(document) : null };
};
