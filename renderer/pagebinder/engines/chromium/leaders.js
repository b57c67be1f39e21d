// Fills each `leader()` with as many repeats as its line has room for. The plan has put `--pb-dots` in its place.
({ addRule, forced, marker }, pageName, areas, scale) => {
  const elements = [...document.querySelectorAll("[data-pb-leader]")];
  if (!elements.length) return;
  const root = document.documentElement;
  const PLACE = "\ue000";
  const set = ({ element, pseudo }, name, value) => element.style.setProperty(`--pb-${name}-${pseudo}`, value);
  const setDots = (leader, text) => set(leader, "dots", `"${text.replace(/["\\]/g, "\\$&")}"`);
  const styleOf = ({ element, pseudo }) => getComputedStyle(element, `::${pseudo}`);
  const forEachPseudo = (add) => ["before", "after"].forEach((pseudo) => add(`[data-pb-leader~=${pseudo}]`, pseudo));

  const flagged = elements.flatMap((element) => element.dataset.pbLeader.split(" ").map((pseudo) => ({ element, pseudo })));
  forEachPseudo((selector, pseudo) => addRule(selector, `::${pseudo}`, `--pb-dots:var(--pb-dots-${pseudo})`));
  flagged.forEach((leader) => setDots(leader, PLACE));
  // Another rule's `content` may have won.
  const leaders = flagged.filter((leader) => styleOf(leader).content.includes(PLACE));
  for (const leader of leaders) {
    const style = styleOf(leader);
    const pattern = style.getPropertyValue("--pb-leader").trim().slice(1, -1);
    leader.pattern = pattern.replace(/\\(.)/g, "$1").replace(/\s/g, "\u00a0") || "\u00a0";
    leader.followsText = /[^\s"]/.test(style.content.split(PLACE)[0]);
    leader.isInline = style.display === "inline";
    leader.margin = parseFloat(style.marginInlineStart) || 0;
    leader.spacing = parseFloat(style.letterSpacing) || 0;
    leader.wrap = leader.followsText ? style.textWrapMode : "nowrap";
    leader.font = ["font-family", "font-size", "font-weight", "font-style", "font-stretch", "font-kerning", "letter-spacing", "word-spacing"]
      .map((name) => [name, style.getPropertyValue(name)]);
    leader.block = leader.element;
    while (["inline", "contents"].includes(getComputedStyle(leader.block).display)) leader.block = leader.block.parentElement;
    leader.area = areas[pageName(leader.element)] ?? areas[""];
  }
  for (const { element } of flagged) element.dataset.pbLeader = "";
  for (const leader of leaders) {
    leader.element.dataset.pbLeader += ` ${leader.pseudo}`;
    setDots(leader, leader.pattern);
    set(leader, "margin", `${leader.margin}px`);
    set(leader, "spacing", `${leader.spacing}px`);
    set(leader, "wrap", leader.wrap);
  }
  forEachPseudo((selector, pseudo) =>
    addRule(selector, `::${pseudo}`,
      `margin-inline-start:var(--pb-margin-${pseudo});letter-spacing:var(--pb-spacing-${pseudo});text-wrap-mode:var(--pb-wrap-${pseudo})`),
  );

  const withStyle = (targets, style, measure) => {
    const before = [...new Set(targets)].map((target) => [target, target.getAttribute("style")]);
    for (const [target] of before) target.style.cssText += forced(style);
    const measured = measure();
    for (const [target, own] of before) own === null ? target.removeAttribute("style") : target.setAttribute("style", own);
    return measured;
  };
  const widths = new Map();
  const patternWidth = ({ pattern, font }) => {
    const key = pattern + font;
    if (!widths.has(key)) {
      const sample = root.appendChild(marker("position:fixed;white-space:pre;writing-mode:horizontal-tb"));
      for (const [name, value] of font) sample.style.setProperty(name, value, "important");
      sample.textContent = pattern.repeat(100);
      widths.set(key, sample.getBoundingClientRect().width / sample.currentCSSZoom / 100);
      sample.remove();
    }
    return widths.get(key);
  };
  // A line moves by its free room when it is aligned to the other end. Leaders on one line share that.
  const roomInLines = (inline) => {
    const blocks = inline.map(({ block }) => block);
    const [starts, ends] = ["start", "end"].map((end) =>
      withStyle(blocks, `text-align:${end};text-align-last:${end}`, () => inline.map(({ mark }) => mark.getBoundingClientRect())),
    );
    const lines = starts.map(({ x, y }, i) => (ends[i].y === y ? y : x));
    const isBeside = (i, j) => blocks[i] === blocks[j] && lines[i] === lines[j];
    inline.forEach((leader, i) => {
      let [first, last] = [i, i];
      while (isBeside(i, first - 1)) first--;
      while (isBeside(i, last + 1)) last++;
      const moved = Math.abs(ends[i].x - starts[i].x) + Math.abs(ends[i].y - starts[i].y);
      leader.room = moved / leader.block.currentCSSZoom / (last - first + 1);
    });
  };
  // One that is a box of its own, such as a flex item, has the room that its text leaves.
  const roomInBoxes = (boxes) => {
    if (!boxes.length) return;
    const sizes = () => boxes.map((leader) => parseFloat(styleOf(leader).inlineSize) || 0);
    const given = sizes();
    const tight = new CSSStyleSheet();
    const style = forced("display:block;inline-size:max-content;flex:none");
    forEachPseudo((selector, pseudo) => tight.insertRule(`${selector}:not(#a#b#c)::${pseudo}{${style}}`));
    document.adoptedStyleSheets.push(tight);
    sizes().forEach((needed, i) => (boxes[i].room = given[i] - needed));
    document.adoptedStyleSheets.pop();
  };
  const fill = (group) => {
    const inline = group.filter(({ isInline }) => isInline);
    // The dots must not widen their column.
    const cells = inline.map(({ block }) => block).filter((block) => getComputedStyle(block).display === "table-cell");
    for (const [cell, size] of cells.map((cell) => [cell, getComputedStyle(cell).inlineSize])) {
      cell.style.cssText += forced(`inline-size:${size};max-inline-size:${size}`);
    }
    for (const leader of inline) {
      // The word joiner keeps it on the leader's line.
      leader.mark = Object.assign(marker("display:inline"), { textContent: "\u2060" });
      leader.element[leader.pseudo === "after" ? "append" : "prepend"](leader.mark);
    }
    const measure = () => [roomInLines(inline), roomInBoxes(group.filter(({ isInline }) => !isInline))];
    const SLACK = 0.1;
    measure();
    const counts = group.map((leader) => 1 + Math.max(0, Math.floor((leader.room - 2 * SLACK) / (patternWidth(leader) || Infinity))));
    group.forEach((leader, i) => setDots(leader, leader.pattern.repeat(counts[i])));
    measure();
    // Less than one repeat is left. It goes before the dots, or is spread thinly if text comes first.
    const lengths = group.map((leader) => styleOf(leader).content.length);
    group.forEach((leader, i) => {
      const rest = Math.max(0, leader.room - SLACK);
      if (leader.followsText || !leader.isInline) set(leader, "spacing", `${leader.spacing + rest / lengths[i]}px`);
      else set(leader, "margin", `${leader.margin + rest}px`);
      leader.mark?.remove();
    });
  };

  // The screen is made as wide as each kind of page in turn.
  const { writingMode, marginInlineEnd } = getComputedStyle(root);
  const axis = writingMode.startsWith("horizontal") ? 0 : 1;
  const shown = leaders.filter(({ block }) => block.checkVisibility());
  for (const [area, group] of Map.groupBy(shown, ({ area }) => area)) {
    const narrower = area ? [innerWidth, innerHeight][axis] - Math.floor(area[axis] / scale) : 0;
    withStyle([root], `margin-inline-end:calc(${marginInlineEnd} + ${narrower}px)`, () => fill(group));
  }
};
