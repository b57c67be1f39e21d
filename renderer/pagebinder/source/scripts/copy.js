// Copies the live page into an inert document that looks the same without scripts.
// Returns that copy's root, and the files that it refers to below `prefix`.
async ({ prefix, maxDepth }) => {
  const hooks = window.__pagebinder;
  const HTML = "http://www.w3.org/1999/xhtml";
  const UNDEFINED = "data-pagebinder-undefined";
  // With scripts off these would show, or load, what they hold.
  const EMPTIED = new Set(["script", "noscript", "template", "iframe"]);
  const HOLD_NO_ELEMENTS = new Set(["img", "input", "br", "hr", "link", "meta", "style", "title"]);
  const IN_HEAD = new Set(["base", "link", "meta", "noscript", "script", "style", "template", "title"]);
  const HOLD_HTML = new Set(["foreignObject", "desc", "title"]);
  // The static page would play its animations from the start, and be printed at their first frame.
  const AT_REST =
    "*, ::before, ::after { animation-duration: 0s !important; animation-delay: 0s !important }";

  const inert = document.implementation.createHTMLDocument("");
  const files = [];
  const store = (content, url = `${prefix}-${files.length}`) => (files.push([url, content]), url);
  // Steps that disturb the live page, and so wait until it has been copied.
  const probes = [];
  hooks.startFreezing();

  const styleElement = (css) => Object.assign(inert.createElement("style"), { textContent: safe(css) });
  const safe = (css) => css.replaceAll(/<\/(?=style)/gi, "<\\/");
  const textOf = (thing, spelled) => {
    const [written, spelledThen] = hooks.writtenAs.get(thing) ?? [];
    return spelledThen === spelled ? written : spelled;
  };
  const rulesText = (rules) => rules.map((rule) => textOf(rule, rule.cssText)).join("\n");
  // No custom element is defined in the static page.
  const keepDefined = (css) => css.replaceAll(/:defined\b/g, `:not([${UNDEFINED}])`);

  // The author's own text is kept wherever it still holds: it has paged CSS that Chromium drops.
  function changesTo(sheet) {
    let rules;
    try {
      rules = hooks.rulesOf(sheet);
    } catch {
      return null; // another origin's, which no script could change either
    }
    if (!sheet.ownerNode.textContent && rules.some((rule) => rule.selectorText?.includes(":defined"))) {
      return { isAddition: false, css: rulesText(rules) };
    }
    const first = hooks.firstRules.get(sheet);
    if (!first) return null;
    const isAddition = first.every((text, index) => rules[index]?.cssText === text);
    if (isAddition && rules.length === first.length) return null;
    return { isAddition, css: rulesText(isAddition ? rules.slice(first.length) : rules) };
  }

  function copySheet(element, copy) {
    const { sheet } = element;
    if (!sheet || sheet.disabled) {
      // A link without a sheet failed to load, and stays so as to be reported.
      if (sheet || element.localName === "style") copy.setAttribute("media", "not all");
      return;
    }
    // A router may have changed the page's address since this was loaded.
    if (sheet.href && sheet.href !== element.href) copy.setAttribute("href", sheet.href);
    const change = changesTo(sheet);
    if (element.localName === "style") {
      const kept = !change || change.isAddition ? element.textContent : "";
      copy.textContent = safe(keepDefined(change ? `${kept}\n${change.css}` : kept));
    } else if (change) {
      const kept = change.isAddition ? `@import ${JSON.stringify(sheet.href)};\n` : "";
      // Beside the original, so that its relative addresses still hold.
      const name = `${prefix.split("/").pop()}-${files.length}.pagebinder.css`;
      const url = sheet.href.startsWith("http") ? new URL(name, sheet.href).href : undefined;
      const css = new Blob([kept + keepDefined(change.css)], { type: "text/css;charset=utf-8" });
      copy.setAttribute("href", store(css, url));
    }
  }

  function adoptedStyles(root) {
    const sheets = [...root.adoptedStyleSheets].filter((sheet) => !sheet.disabled);
    return sheets.map((sheet) => {
      const rules = hooks.rulesOf(sheet);
      const spelled = rules.map((rule) => rule.cssText).join("\n");
      const style = styleElement(
        keepDefined(hooks.writtenAs.has(sheet) ? textOf(sheet, spelled) : rulesText(rules)),
      );
      if (sheet.media.length) style.setAttribute("media", sheet.media.mediaText);
      return style;
    });
  }

  function scriptedFonts() {
    const faces = [...document.fonts].filter((face) => hooks.fontSources.has(face));
    return faces.map((face) => {
      const source = hooks.fontSources.get(face);
      const family = /^["']/.test(face.family) ? face.family : JSON.stringify(face.family);
      return styleElement(`@font-face {
        font-family: ${family}; src: ${source instanceof Blob ? `url("${store(source)}")` : source};
        font-style: ${face.style}; font-weight: ${face.weight}; font-stretch: ${face.stretch};
        unicode-range: ${face.unicodeRange} }`);
    });
  }

  function finishAnimations(root) {
    for (const animation of root.getAnimations()) {
      try {
        animation.finish();
        if (!(animation instanceof CSSAnimation || animation instanceof CSSTransition))
          animation.commitStyles();
      } catch {
        // An endless animation has no last frame.
      }
    }
  }

  function pictureOf(canvas) {
    try {
      if (canvas.width && canvas.height) return store(canvas.toDataURL());
    } catch {
      // Unreadable, and not on show.
    }
    return "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg'/%3E";
  }

  // Rules for `canvas` no longer match and those for `img` do, so the difference goes inline.
  function canvasAsImage(canvas) {
    const image = inert.createElement("img");
    for (const attribute of canvas.attributes) image.setAttributeNode(attribute.cloneNode());
    image.setAttribute("width", canvas.width);
    image.setAttribute("height", canvas.height);
    image.setAttribute("alt", canvas.getAttribute("aria-label") ?? canvas.textContent.trim());
    const url = hooks.standIns.get(canvas) ?? pictureOf(canvas);
    const style = getComputedStyle(canvas);
    const wanted = [...style].map((name) => [name, style.getPropertyValue(name)]);
    probes.push(() => {
      const probe = document.importNode(image);
      probe.alt = "";
      probe.src = `data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg'/%3E`;
      canvas.replaceWith(probe);
      const got = getComputedStyle(probe);
      for (const [name, value] of wanted) {
        const isSize = name === "width" || name === "height";
        if (isSize || got.getPropertyValue(name) !== value) image.style.setProperty(name, value, "important");
      }
      probe.replaceWith(canvas);
      image.setAttribute("src", url);
    });
    return image;
  }

  function keepLoadedAddress(image, copy) {
    const hasChoice = image.srcset || image.parentElement?.localName === "picture";
    if (!hasChoice && image.complete && image.currentSrc && image.currentSrc !== image.src) {
      copy.setAttribute("src", image.currentSrc);
    }
  }

  function copyFormValue(element, copy) {
    if (element.localName === "option") copy.toggleAttribute("selected", element.selected);
    else if (element.localName === "textarea") copy.textContent = element.value;
    else if (element.type === "checkbox" || element.type === "radio")
      copy.toggleAttribute("checked", element.checked);
    else if (element.type === "password") copy.setAttribute("value", "•".repeat(element.value.length));
    else if (element.type !== "file" && element.value !== element.defaultValue)
      copy.setAttribute("value", element.value);
  }

  // A parser puts loose rows into a tbody. That is harmless, and keeps a large table fit to be cut,
  // unless a rule tells the difference.
  function wrapLooseRows(table, copy) {
    const runsOf = (parent) => {
      const runs = [];
      for (const child of parent.children) {
        if (child.localName !== "tr") continue;
        if (child.previousElementSibling?.localName !== "tr") runs.push([]);
        runs.at(-1).push(child);
      }
      return runs;
    };
    const wrap = (parent) =>
      runsOf(parent).map((rows) => {
        const body = parent.ownerDocument.createElement("tbody");
        rows[0].before(body);
        for (const row of rows) body.append(row);
        return body;
      });
    const rows = runsOf(table).flatMap((run) => [...run.slice(0, 3), run.at(-1)]);
    if (!rows.length) return;
    probes.push(() => {
      const sample = rows.slice(0, 12).flatMap((row) => [row, ...row.children]);
      const look = () =>
        sample
          .map((cell) => getComputedStyle(cell))
          .map((style) => [...style].map((name) => style.getPropertyValue(name)))
          .join();
      const loose = look();
      wrap(table);
      if (look() === loose) wrap(copy);
    });
  }

  function isDrawn(element, parent) {
    if (parent === document.head) return IN_HEAD.has(element.localName);
    if (parent.namespaceURI === HTML) return !HOLD_NO_ELEMENTS.has(parent.localName);
    return (
      !(parent instanceof SVGElement) || element instanceof SVGElement || HOLD_HTML.has(parent.localName)
    );
  }

  function copyChildren(parent, copy, depth) {
    for (let child = parent.firstChild; child; child = child.nextSibling) {
      if (child.nodeType === Node.TEXT_NODE) copy.append(child.data);
      else if (child.nodeType === Node.ELEMENT_NODE && isDrawn(child, parent))
        copy.append(copyOf(child, depth + 1));
    }
  }

  function copyOf(element, depth) {
    if (element instanceof HTMLCanvasElement) return canvasAsImage(element);
    const name = element.localName;
    const copy = inert.importNode(element, false);
    // One level too many is enough for the limit to refuse it.
    if (depth > maxDepth) return copy;
    const shadow = hooks.shadowRootOf(element);
    if (shadow) {
      finishAnimations(shadow);
      const template = inert.createElement("template");
      template.setAttribute("shadowrootmode", "open");
      copyChildren(shadow, template.content, depth);
      template.content.append(...adoptedStyles(shadow));
      if (shadow.getAnimations().length) template.content.append(styleElement(AT_REST));
      copy.append(template);
    }
    if (!EMPTIED.has(name)) copyChildren(element, copy, depth);
    if (name.includes("-") && !element.matches(":defined")) copy.setAttribute(UNDEFINED, "");
    if (name === "style" || (name === "link" && element.relList?.contains("stylesheet")))
      copySheet(element, copy);
    else if (name === "input" || name === "textarea" || name === "option") copyFormValue(element, copy);
    else if (name === "img") keepLoadedAddress(element, copy);
    else if (name === "table") wrapLooseRows(element, copy);
    else if (name === "noscript") copy.setAttribute("style", "display: none !important");
    else if (name === "script") copy.removeAttribute("src");
    else if (name === "template") copy.removeAttribute("shadowrootmode");
    else if (name === "base" && copy.hasAttribute("href")) copy.setAttribute("href", document.baseURI);
    else if (hooks.standIns.has(element)) {
      copy.removeAttribute("srcdoc");
      copy.setAttribute(name === "object" ? "data" : "src", hooks.standIns.get(element));
    }
    return copy;
  }

  finishAnimations(document);
  const root = copyOf(document.documentElement, 1);
  const body = root.querySelector(":scope > body");
  const head =
    root.querySelector(":scope > head") ?? root.insertBefore(inert.createElement("head"), root.firstChild);
  // A parser would do the same.
  for (const stray of root.querySelectorAll(":scope > :not(head, body, frameset)")) body?.append(stray);
  head.append(...scriptedFonts(), styleElement(AT_REST));
  // Adopted sheets come last in the cascade.
  (body?.querySelector("style, link[rel~=stylesheet]") ? body : head).append(...adoptedStyles(document));
  for (const probe of probes) probe();

  const blobUrls = [];
  const used = hooks.blobs.size ? root.outerHTML : "";
  for (const [url, blob] of hooks.blobs) if (used.includes(url)) blobUrls.push([url, store(blob)]);

  const asDataUrl = (blob) =>
    new Promise((resolve) => {
      const reader = new FileReader();
      reader.onloadend = () => resolve(reader.result ?? ",");
      reader.readAsDataURL(blob);
    });
  const encoded = [];
  for (const [url, content] of files) {
    const data = content instanceof Blob ? await asDataUrl(content) : content;
    encoded.push([url, content.type ?? "image/png", data.slice(data.lastIndexOf(",") + 1)]);
  }
  return { root, blobUrls, files: encoded };
};
