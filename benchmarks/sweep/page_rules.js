// Reads the document's @page rules: the page area in pixels, and the CSS of its margin boxes.
() => {
  const papers = {a3: [297, 420], a4: [210, 297], a5: [148, 210], letter: [216, 279], legal: [216, 356]};
  const units = {px: 1, pt: 96 / 72, pc: 16, in: 96, cm: 96 / 2.54, mm: 96 / 25.4, em: 16, rem: 16};
  const pixels = (text) => {
    const [, number, unit] = text.match(/^([\d.]+)([a-z]*)$/) ?? [];
    return number * units[unit || "px"];
  };
  const rules = [];
  const collect = (parent) => {
    if (!parent || parent.disabled) return;
    if (parent.media?.length && !matchMedia(parent.media.mediaText).matches) return;
    let children = [];
    try {
      children = parent.cssRules ?? [];
    } catch {
      // A sheet that was not loaded cannot be read.
    }
    for (const rule of children) {
      if (rule instanceof CSSPageRule) rules.push(rule);
      else collect(rule.styleSheet ?? rule);
    }
  };
  [...document.styleSheets].forEach(collect);

  const declared = (name) =>
    rules.filter((rule) => !rule.selectorText).map((rule) => rule.style.getPropertyValue(name)).findLast(Boolean) ?? "";
  const words = declared("size").toLowerCase().split(" ");
  const lengths = words.map(pixels).filter(Boolean);
  const paper = (papers[words.find((word) => word in papers)] ?? papers.a4).map((mm) => mm * units.mm);
  if (words.includes("landscape")) paper.reverse();
  const [width, height] = lengths.length ? [lengths[0], lengths.at(-1)] : paper;
  const margin = (side) => {
    const length = pixels(declared(`margin-${side}`));
    return Number.isNaN(length) ? 20 * units.mm : length;
  };
  return {
    area: {
      width: Math.round(width - margin("left") - margin("right")),
      height: Math.round(height - margin("top") - margin("bottom")),
    },
    margins: rules.flatMap((rule) => [...rule.cssRules].map((box) => box.style.content)).join(" "),
  };
}
