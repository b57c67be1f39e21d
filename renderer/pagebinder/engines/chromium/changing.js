// Makes the changes that engines/fitting/ decided on, to the elements that measuring.js has numbered.
async ({ changes, losses }) => {
  const { list } = globalThis.pagebinderElements;

  // An element of ours that looks like this one, whatever rules would match it.
  const lookalike = (element, sizes) => {
    const copy = document.createElement("pb-unfolded");
    const style = getComputedStyle(element);
    for (const name of style) copy.style.setProperty(name, style.getPropertyValue(name), "important");
    for (const [name, value] of Object.entries({
      "block-size": "auto", height: "auto", "max-block-size": "none", "max-height": "none", overflow: "visible", ...sizes,
    })) {
      copy.style.setProperty(name, value, "important");
    }
    if (element.id) copy.id = element.id;
    element.after(copy);
    element.style.setProperty("display", "none", "important");
    element.removeAttribute("id");
    return copy;
  };

  // A field neither wraps nor breaks across pages.
  const unfoldField = (field) => {
    if (field.localName === "select") return field.style.setProperty("field-sizing", "content", "important");
    const sizes = { "white-space": "pre-wrap", "overflow-wrap": "anywhere", "max-width": "100%" };
    if (field.localName === "input") Object.assign(sizes, { "inline-size": "auto", width: "auto", "box-sizing": "border-box" });
    if (field.scrollHeight > innerHeight / 2) sizes.display = "block";
    lookalike(field, sizes).textContent = field.value || field.placeholder;
  };

  // A frame would be sliced at the end of a page, through its text. A shadow tree keeps its styles apart too.
  const unfoldFrame = async (frame) => {
    const inner = frame.contentDocument;
    const absolute = (text, base) =>
      text.replace(/url\("(?!#|data:)(.*?)"\)/g, (_, address) => `url("${URL.parse(address, base) ?? address}")`);
    const rulesOf = (sheet) =>
      [...(sheet?.cssRules ?? [])].flatMap((rule) => {
        const texts = rule instanceof CSSImportRule ? rulesOf(rule.styleSheet) : [absolute(rule.cssText, sheet.href ?? inner.baseURI)];
        return sheet.media.length ? texts.map((text) => `@media ${sheet.media.mediaText}{${text}}`) : texts;
      });
    const sheetOf = (rules) => {
      const sheet = new CSSStyleSheet();
      sheet.replaceSync(rules.join("\n"));
      return sheet;
    };
    const rules = [...inner.styleSheets].filter((sheet) => !sheet.disabled).flatMap(rulesOf);
    for (const element of inner.querySelectorAll("img[src], a[href], iframe[src]")) {
      const name = element.localName === "a" ? "href" : "src";
      element.setAttribute(name, element.currentSrc || element[name]);
      element.removeAttribute("srcset");
    }
    for (const element of inner.querySelectorAll('[style*="url("]')) {
      element.setAttribute("style", absolute(element.style.cssText, inner.baseURI));
    }
    const page = document.importNode(inner.documentElement, true);
    for (const element of page.querySelectorAll("link, style, base, picture > source")) element.remove();
    const shadow = lookalike(frame, { display: "block", "max-width": "100%" }).attachShadow({ mode: "open" });
    const own = ["html{all:initial;display:block}", ...rules.map((rule) => rule.replaceAll(":root", "html"))];
    shadow.adoptedStyleSheets = [sheetOf(own)];
    // A shadow tree can use fonts, but not declare them.
    document.adoptedStyleSheets.push(sheetOf(rules.filter((rule) => rule.startsWith("@font-face"))));
    shadow.append(page);
    await Promise.allSettled([...shadow.querySelectorAll("img")].map((image) => image.decode()));
  };

  for (const { id, style, zoom, unfold, page_style: pageStyle } of changes) {
    if (pageStyle) document.adoptedStyleSheets.push(await new CSSStyleSheet().replace(`@page{${pageStyle}}`));
    const element = list[id];
    element.style.cssText += style;
    if (zoom !== 1) element.style.setProperty("zoom", Number(getComputedStyle(element).zoom) * zoom, "important");
    if (unfold) await (element.contentDocument ? unfoldFrame(element) : unfoldField(element));
  }
  for (const [id, loss] of losses) {
    let element = list[id];
    // Only an element of the document itself can be a link's target.
    while (element.getRootNode().host) element = element.getRootNode().host;
    element.dataset.pbLoss = JSON.stringify(loss);
  }
};
