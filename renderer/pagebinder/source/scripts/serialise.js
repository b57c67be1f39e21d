// Writes the copy as HTML that parses back to the same tree. Scripts can nest what a parser never would,
// such as a div in a p: there the outer element is written as a stand-in, which restore.js turns back.
({ root, blobUrls }) => {
  const STAND_IN = "pagebinder-element";
  const TABLE_PARTS = new Set(["caption", "col", "colgroup", "tbody", "td", "tfoot", "th", "thead", "tr"]);
  const inert = root.ownerDocument;
  let trusted = (html) => html;
  let canParse = true;
  try {
    const policy = trustedTypes.createPolicy("pagebinder", { createHTML: trusted });
    trusted = (html) => policy.createHTML(html);
  } catch {
    // The page's policy names the Trusted Types that it allows, or there are none.
  }
  try {
    inert.createElement("template").innerHTML = trusted("");
  } catch {
    canParse = false;
  }

  const inside = (element) => (element instanceof HTMLTemplateElement ? element.content : element);
  function shape(parent, parts = []) {
    for (let node = inside(parent).firstChild; node; node = node.nextSibling) {
      if (node.nodeType === Node.ELEMENT_NODE) {
        parts.push(node.localName.toLowerCase());
        shape(node, parts);
        parts.push("/");
      } else if (parts.at(-1) !== "#" && node.data.trim()) parts.push("#");
    }
    return parts;
  }

  // The mode matters: only a quirks parser lets a p hold a table.
  const parser = new DOMParser().parseFromString(
    canParse
      ? trusted(document.compatMode === "BackCompat" ? "" : "<!DOCTYPE html>")
      : trustedTypes.emptyHTML,
    "text/html",
  );
  function parsesBack(element) {
    const isTop = element.localName === "body";
    const holder = parser.createElement(isTop ? "div" : "template");
    holder.innerHTML = trusted(isTop ? element.innerHTML : element.outerHTML);
    const parsed = isTop ? holder : holder.content.firstElementChild;
    return (
      !!parsed &&
      (isTop || holder.content.childNodes.length === 1) &&
      shape(parsed).join() === shape(element).join()
    );
  }

  let needsRestoring = false;
  function disguise(element) {
    needsRestoring = true;
    const standIn = inert.createElement(STAND_IN);
    for (const attribute of element.attributes) standIn.setAttributeNode(attribute.cloneNode());
    standIn.setAttribute("data-pagebinder-tag", element.localName);
    while (element.firstChild) standIn.append(element.firstChild);
    element.replaceWith(standIn);
    disguiseTableParts(standIn);
  }
  // Outside a table a parser drops their tags.
  function disguiseTableParts(parent) {
    for (const child of [...inside(parent).children]) if (TABLE_PARTS.has(child.localName)) disguise(child);
  }
  function mend(element) {
    if (!inside(element).firstChild || parsesBack(element)) return;
    const isHtml = element instanceof HTMLElement;
    for (const child of [...inside(element).children]) {
      if (child instanceof HTMLElement || child.localName === "svg") mend(child);
    }
    if (!isHtml || parsesBack(element)) return;
    if (element.localName === "body" || element.localName === "template") disguiseTableParts(element);
    else disguise(element);
  }

  const body = root.querySelector(":scope > body");
  if (body && canParse) mend(body);
  // A parser drops the newline that follows these tags.
  const keepNewlines = (scope) => {
    for (const element of scope.querySelectorAll("pre, textarea, listing")) {
      if (element.firstChild?.data?.startsWith("\n")) element.prepend("\n");
    }
    for (const template of scope.querySelectorAll("template")) keepNewlines(template.content);
  };
  keepNewlines(root);

  const doctype = document.doctype ? new XMLSerializer().serializeToString(document.doctype) : "";
  let html = doctype + root.outerHTML;
  for (const [blobUrl, url] of blobUrls) html = html.replaceAll(blobUrl, url);
  return [html.toWellFormed(), needsRestoring];
};
