// Loads the images and fonts of `@page` rules. Chromium asks for most of them only while it prints, too late.
async ({ allRules, shadow }) => {
  const pages = allRules().filter((rule) => rule instanceof CSSPageRule);
  const common = pages.filter((page) => !page.selectorText).map((page) => page.style.cssText).join("");
  const samples = new Map();
  for (const page of pages) {
    for (const { style } of [page, ...page.cssRules]) {
      if (!document.fonts.size && !/url\(|var\(/.test(style.cssText)) continue;
      const key = page.style.cssText + style.cssText;
      samples.set(key, { outer: common + page.style.cssText, inner: style.cssText });
    }
  }
  if (!samples.size) return;

  // Like a margin box, it inherits from the root and then from its page.
  const holder = shadow.appendChild(document.createElement("div"));
  holder.style = "position:fixed;width:0;height:0;overflow:hidden";
  const add = (parent, style) => parent.appendChild(Object.assign(document.createElement("div"), { style }));
  const addresses = new Set();
  for (const { outer, inner } of samples.values()) {
    const box = add(add(holder, outer), inner);
    const { content, backgroundImage, borderImageSource } = getComputedStyle(box);
    const images = `${content} ${backgroundImage} ${borderImageSource}`;
    for (const [, address] of images.matchAll(/url\("((?:\\.|[^"\\])*)"\)|"(?:\\.|[^"\\])*"/g)) {
      if (address) addresses.add(address.replace(/\\(.)/g, "$1"));
    }
    if (!["normal", "none"].includes(content)) box.textContent = `${content} 0123456789`;
    box.style.setProperty("content", "normal", "important");
  }
  holder.offsetHeight;
  // Held until the page is gone, so that they stay in the cache.
  globalThis.pagebinderImages = [...addresses].map((src) => Object.assign(new Image(), { src }));
  await Promise.allSettled([document.fonts.ready, ...globalThis.pagebinderImages.map((image) => image.decode())]);
  holder.remove();
};
