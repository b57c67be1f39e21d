// Lays out the margin boxes that merge/margin_sheets.py wrote as elements, since Chromium's own hold no elements.
// https://drafts.csswg.org/css-page-3/#margin-dimension
({ create }) => {
  const all = (selector) => [...document.querySelectorAll(selector)];
  const edges = all("[data-pb-edge]");
  if (!edges.length) return;
  const set = (element, style) => {
    for (const [name, value] of Object.entries(style)) {
      element.style.setProperty(name, typeof value === "number" ? `${value}px` : value, "important");
    }
  };

  // A margin box inherits from the root, and a running element from where it stood in the body.
  const handedDown = (parent) => {
    const child = parent.appendChild(create("pb-anchor", "display:none"));
    const values = new Map([...child.computedStyleMap()].map(([name, value]) => [name, String(value)]));
    child.remove();
    return values;
  };
  const differences = new Map();
  for (const source of [document.documentElement, document.body]) {
    const wanted = handedDown(source);
    const heirs = all(`[data-pb-inherits=${source.localName}]`);
    const changes = heirs.map(({ parentElement: parent }) => {
      const key = `${source.localName} ${parent.dataset.pbBox && parent.style.cssText + parent.parentElement.parentElement.style.cssText}`;
      if (!differences.has(key)) {
        const given = handedDown(parent);
        // `currentcolor` is reported as a colour, and must go on following the text's.
        const follows = (values, name) => name !== "color" && values.get(name) === values.get("color");
        const differs = ([name, value]) => given.get(name) !== value && !(follows(wanted, name) && follows(given, name));
        differences.set(key, Object.fromEntries([...wanted].filter(differs)));
      }
      return differences.get(key);
    });
    heirs.forEach((heir, index) => set(heir, changes[index]));
  }

  const ACROSS = { size: "width", start: "left", end: "right", shift: "-50% 0" };
  const DOWN = { size: "height", start: "top", end: "bottom", shift: "0 -50%" };
  const frames = edges.map((edge) => {
    const sheet = edge.offsetParent;
    const [paper, area] = [sheet, sheet.firstElementChild].map((element) => element.getBoundingClientRect());
    const sides = edge.dataset.pbEdge.split("-");
    const spanOf = ({ size, start, end }) => {
      if (sides.includes(start)) return { [start]: 0, [size]: area[start] - paper[start] };
      if (sides.includes(end)) return { [end]: 0, [size]: paper[end] - area[end] };
      return { [start]: area[start] - paper[start], [size]: area[size] };
    };
    const along = [ACROSS, DOWN].find(({ start, end }) => !sides.includes(start) && !sides.includes(end));
    return { edge, sides, along, place: { ...spanOf(ACROSS), ...spanOf(DOWN) } };
  });
  for (const frame of frames) {
    frame.boxes = [...frame.edge.children].map((element) => {
      const style = element.computedStyleMap();
      const isAuto = (name) => String(style.get(name)) === "auto";
      const box = { element, frame, isAuto: frame.along && isAuto(frame.along.size), style: {} };
      // The start, the middle or the end of its edge.
      const word = element.dataset.pbBox.split("-")[1];
      box.slot = word === frame.along?.start ? 0 : word === frame.along?.end ? 2 : 1;
      box.style["align-content"] = { top: "start", bottom: "unsafe end" }[style.get("vertical-align")] ?? "unsafe center";
      for (const { size, start, end } of [ACROSS, DOWN].filter((axis) => axis !== frame.along)) {
        Object.assign(box.style, { [start]: 0, [end]: 0 });
        // One of a given size keeps to the page area.
        const isLoose = isAuto(size) || isAuto(`margin-${start}`) || isAuto(`margin-${end}`);
        if (!isLoose) box.style[frame.sides.includes(start) ? start : end] = "auto";
      }
      return box;
    });
  }
  for (const { edge, place, boxes } of frames) {
    set(edge, place);
    for (const { element, style } of boxes) set(element, style);
  }

  const lined = frames.filter(({ along }) => along);
  const boxes = lined.flatMap((frame) => frame.boxes);
  for (const bound of ["min", "max"]) {
    for (const { element, frame, isAuto } of boxes) if (isAuto) set(element, { [frame.along.size]: `${bound}-content` });
    for (const box of boxes) {
      const { size, start, end } = box.frame.along;
      const style = getComputedStyle(box.element);
      const margins = parseFloat(style.getPropertyValue(`margin-${start}`)) + parseFloat(style.getPropertyValue(`margin-${end}`));
      box[bound] = box.element.getBoundingClientRect()[size] + margins;
      box.around = box[bound] - parseFloat(style[size]);
    }
  }
  const NONE = { min: 0, max: 0, isAuto: false };
  // What the first of two boxes gets of their room.
  const share = (one, other, room) => {
    if (!one.isAuto) return one.max;
    if (!other.isAuto) return room - other.max;
    const fits = (bound) => one[bound] + other[bound] < room;
    const base = fits("max") ? "max" : "min";
    const factor = (box) => (base === "min" && fits("min") ? box.max - box.min : box[base]);
    const sum = factor(one) + factor(other);
    return one[base] + (room - one[base] - other[base]) * (sum ? factor(one) / sum : 0.5);
  };
  for (const { boxes, along, place } of lined) {
    const [first, middle, last] = [0, 1, 2].map((slot) => boxes.find((box) => box.slot === slot) ?? NONE);
    const room = place[along.size];
    const both = { min: 2 * Math.max(first.min, last.min), max: 2 * Math.max(first.max, last.max), isAuto: first.isAuto || last.isAuto };
    // As on WeasyPrint, a box is no wider than its running element, which so keeps to its side of the page.
    const holdsElement = (box) => along === ACROSS && box.element?.querySelector("[data-pb-running]");
    const fitted = (box, size) => (holdsElement(box) ? Math.min(Math.max(box.min, size), box.max + 0.02) : size);
    const centre = fitted(middle, share(middle, both, room));
    const side = (room - centre) / 2;
    const sizes = middle === NONE ? [share(first, last, room), 0, share(last, first, room)] : [side, centre, side];
    for (const box of boxes) {
      const { element, slot, isAuto, around } = box;
      if (isAuto) set(element, { [along.size]: Math.max(0, fitted(box, sizes[slot]) - around) });
      set(element, [{ [along.start]: 0 }, { [along.start]: "50%", translate: along.shift }, { [along.end]: 0 }][slot]);
    }
  }
};
