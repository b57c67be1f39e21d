// Answers one question of ruler.py about the table whose rows have numbers.
async (question, parts) => {
  document.documentElement.offsetHeight;
  await document.fonts.ready;
  const numbered = [...document.querySelectorAll("tr[data-pb-row]")];
  const table = document.querySelector("tr[data-pb-widest]").closest("table");
  const rowsFrom = (first) => [...first.parentElement.rows].slice(first.sectionRowIndex);
  const blocks = new Map(numbered.map((row) => [Number(row.dataset.pbRow), rowsFrom(row)]));
  const heightOf = (element) => element.getBoundingClientRect().height;
  const pixels = (element, name) => parseFloat(getComputedStyle(element)[name]) * element.currentCSSZoom;
  const tableStyle = getComputedStyle(table);
  const isCollapsed = tableStyle.borderCollapse === "collapse";
  const spacing = isCollapsed ? 0 : Math.floor(parseFloat(tableStyle.borderSpacing.split(" ").at(-1)) * table.currentCSSZoom);

  // Puts each text on a line of its own beside a cell's longest one, where it widens no column.
  const tryOut = (asked, width, read) => {
    const trials = asked.map(([[block, row, number], texts]) => {
      const cell = blocks.get(block)?.[row]?.cells[number];
      if (!cell) return { texts };
      const walker = document.createTreeWalker(cell, NodeFilter.SHOW_TEXT);
      let longest = null;
      while (walker.nextNode()) {
        if (walker.currentNode.data.trim().length > (longest?.data.trim().length ?? 0)) longest = walker.currentNode;
      }
      const holder = document.createElement("pb-ruler");
      holder.style = "all:unset!important;display:block!important;contain:inline-size!important";
      const shadow = holder.attachShadow({ mode: "open" });
      shadow.innerHTML = `<style>p{margin:0;width:${width}}</style>`;
      const lines = ["x", ...texts].map((text) => Object.assign(document.createElement("p"), { textContent: text }));
      lines.forEach((line) => shadow.append(line));
      (longest?.parentElement ?? cell).append(holder);
      return { texts, cell, holder, single: lines[0], lines: lines.slice(1) };
    });
    const answers = trials.map(read);
    trials.forEach(({ holder }) => holder?.remove());
    return answers;
  };
  const inEm = (element, holder) => element.getBoundingClientRect().width / (pixels(holder, "fontSize") || 1);

  const methods = {
    widestRows: () => parts.wider_rows(table, true),
    widths: (asked, width) =>
      tryOut(asked, width, ({ texts, holder, lines }) => {
        const em = (holder && pixels(holder, "fontSize")) || 1;
        return lines?.map((line) => line.getBoundingClientRect().width / em) ?? texts.map(() => 0);
      }),
    lines: (asked) =>
      tryOut(asked, "auto", ({ texts, single, lines }) => {
        const height = single && heightOf(single);
        return height ? lines.map((line) => Math.round(heightOf(line) / height)) : texts.map(() => 1);
      }),
    cells: (asked) =>
      tryOut(
        asked.map((at) => [at, []]),
        "auto",
        ({ cell, holder, single }) => {
          if (!cell?.checkVisibility()) return [1e9, [1, 0, 0, 0, 1, 1]];
          const { orphans, widows } = getComputedStyle(holder);
          // Between two rows that are alike, the wider of their borders is shared.
          const shared = halfBorder([cell, cell.parentElement], ["Top", "Bottom"]);
          const [top, bottom] = ["Top", "Bottom"].map(
            (side) => pixels(cell, `padding${side}`) + (isCollapsed ? shared : pixels(cell, `border${side}Width`)),
          );
          return [inEm(holder, holder), [1, heightOf(single), top, bottom, Number(orphans), Number(widows)]];
        },
      ),
    rows: () =>
      [...blocks].flatMap(([block, rows]) =>
        rows.map((row, number) => {
          const mayBreak = [row, ...row.cells].every((part) => !getComputedStyle(part).breakInside.startsWith("avoid"));
          return [[block, number], [row.checkVisibility() ? heightOf(row) + spacing : 0, mayBreak]];
        }),
      ),
    room: (areaHeight) => {
      const isRepeated = (part) => part && /header|footer/.test(getComputedStyle(part).display) && heightOf(part) <= areaHeight / 4;
      // Each comes with the outer half of a collapsed border.
      const taken = (part, row, side) =>
        isRepeated(part) ? heightOf(part) + spacing + (isCollapsed && row ? halfBorder([table, part, row, ...row.cells], [side]) : 0) : 0;
      const { tHead, tFoot } = table;
      const repeated = taken(tHead, tHead?.rows[0], "Top") + taken(tFoot, [...(tFoot?.rows ?? [])].at(-1), "Bottom");
      return [Math.ceil(areaHeight) - repeated + spacing, spacing, 0, spacing];
    },
  };
  const halfBorder = (parts, sides) => Math.max(...parts.flatMap((part) => sides.map((side) => pixels(part, `border${side}Width`)))) / 2;

  const [method, ...rest] = JSON.parse(question);
  return JSON.stringify(methods[method](...rest));
};
