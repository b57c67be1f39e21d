// Adds ids and elements of ours to a window, in ways that the author's CSS cannot tell.
() => {
  const forced = (style) => style.split(";").map((declaration) => `${declaration}!important`).join(";");
  const sheet = new CSSStyleSheet();
  document.adoptedStyleSheets.push(sheet);
  // No element has three ids, but they make the rule win over the author's important ones.
  const addRule = (selector, pseudo, style) => sheet.insertRule(`:is(${selector},#a#b#c)${pseudo}{${forced(style)}}`);
  const barePseudos = (selector) => ["::before", "::after"].forEach((pseudo) => addRule(selector, pseudo, "content:none"));
  const create = (tag, style) => Object.assign(document.createElement(tag), { style: forced(`all:unset;${style}`) });

  // No selector reaches into a shadow tree. Before the body, its boxes come after no page break.
  const { head } = document;
  if (getComputedStyle(head).display === "none") {
    head.style = forced("all:unset;display:contents");
    addRule("head>*", "", "display:none");
    barePseudos("head");
  }
  barePseudos("pb-helpers");
  const shadow = head.appendChild(create("pb-helpers", "display:contents")).attachShadow({ mode: "closed" });

  // An element of ours in the flow. The plan has pinned the selectors that would count it.
  let hasMarkers = false;
  const marker = (style) => {
    if (!hasMarkers) barePseudos("pb-anchor");
    hasMarkers = true;
    return create("pb-anchor", style);
  };

  // A form's fields hide its `id` property, if one has that name.
  const idOf = (element) => element.getAttribute("id");
  const idle = "pbIdle" in document.documentElement.dataset ? ",td,th" : "";
  const anchors = [...document.querySelectorAll(`:is([id], a[name]):not(svg *${idle})`)]
    .map((element) => idOf(element) || (element.localName === "a" && element.name))
    .filter(Boolean);
  const wanted = new Set(anchors);
  // Gives the name of the destination that will tell where the element lands.
  const nameOf = (element) => {
    const own = idOf(element);
    if (!own || document.getElementById(own) !== element) {
      if (own) element.dataset.pbId ??= own;
      let number = wanted.size;
      while (document.getElementById(`pb-${number}`)) number++;
      element.setAttribute("id", `pb-${number}`);
      if (own) keepSelecting(own);
    }
    wanted.add(idOf(element));
    return idOf(element);
  };

  // An element whose repeated id was replaced keeps the rules for that id.
  const rewritten = new Set();
  let rulesWithIds;
  const keepSelecting = (id) => {
    if (rewritten.has(id)) return;
    rewritten.add(id);
    rulesWithIds ??= allRules().filter((rule) => rule.selectorText?.includes("#"));
    const selector = `#${CSS.escape(id)}`;
    for (const rule of rulesWithIds.filter(({ selectorText }) => selectorText.includes(selector))) {
      rule.selectorText = rule.selectorText.replace(/"(?:\\.|[^"\\])*"|#(?:\\[0-9a-f]+ |\\.|[\w\-\P{ASCII}])+/gu, (found) =>
        found === selector ? `:is(${found},[data-pb-id=${CSS.escape(id)}])` : found,
      );
    }
  };
  const allRules = (parents = document.styleSheets) =>
    [...parents].flatMap((parent) => (parent.cssRules ? [...parent.cssRules].flatMap((rule) => [rule, ...allRules([rule])]) : []));

  // Chromium writes a destination only for the target of a link.
  const hidden = head.appendChild(create("pb-hidden", "display:none"));
  const linkToNames = () => {
    // A link is kept only if its target exists, and the real one may be in another window.
    const address = location.href.split("#")[0];
    const links = [...document.querySelectorAll("a[href]")].filter((a) => a.href.startsWith?.(`${address}#`));
    for (const id of new Set(links.map((a) => a.hash.slice(1)))) {
      let name = id;
      try {
        name = decodeURIComponent(id);
      } catch {}
      if (!wanted.has(name) && !wanted.has(id)) hidden.append(Object.assign(document.createElement("pb-anchor"), { id }));
    }
    for (const name of wanted) {
      hidden.append(Object.assign(document.createElement("area"), { href: `#${encodeURIComponent(name.toWellFormed())}` }));
    }
  };

  return { addRule, allRules, anchors, create, forced, linkToNames, marker, nameOf, shadow };
};
