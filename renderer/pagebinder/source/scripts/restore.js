// Turns the stand-ins that serialise.js wrote back into the elements that they stand for.
() => {
  const restore = (root) => {
    for (const element of root.querySelectorAll("*")) {
      if (element.shadowRoot) restore(element.shadowRoot);
      if (element.contentDocument) restore(element.contentDocument);
      if (element.localName !== "pagebinder-element") continue;
      const real = element.ownerDocument.createElement(element.getAttribute("data-pagebinder-tag"));
      element.removeAttribute("data-pagebinder-tag");
      for (const attribute of element.attributes) real.setAttributeNode(attribute.cloneNode());
      if (element.shadowRoot) real.attachShadow({ mode: "open" }).append(...element.shadowRoot.childNodes);
      while (element.firstChild) real.append(element.firstChild);
      element.replaceWith(real);
    }
  };
  restore(document);
}
