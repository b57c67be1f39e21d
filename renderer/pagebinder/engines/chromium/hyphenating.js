// Lists the words under `hyphens: auto` by language and limits. hyphenation.py answers through pagebinderHyphenate.
() => {
  const WORD = /[\p{L}\p{M}\u00ad]{2,}/gu;
  const settings = new Map();
  const settingOf = (element) => {
    if (!settings.has(element)) {
      const { hyphens, webkitLocale, hyphenateLimitChars, textWrapMode } = getComputedStyle(element);
      const isPlain = element instanceof HTMLElement && !element.matches("style, script, textarea, option, title");
      const applies = hyphens === "auto" && textWrapMode !== "nowrap" && webkitLocale !== "auto" && isPlain;
      settings.set(element, applies && `${webkitLocale.replace(/[" ]/g, "")} ${hyphenateLimitChars}`);
    }
    return settings.get(element);
  };
  const texts = [];
  const words = {};
  const visit = (scope) => {
    const walker = document.createTreeWalker(scope, NodeFilter.SHOW_TEXT | NodeFilter.SHOW_ELEMENT);
    for (let node; (node = walker.nextNode()); ) {
      if (node.shadowRoot) visit(node.shadowRoot);
      const found = node.nodeType === Node.TEXT_NODE && node.data.match(WORD);
      const setting = found && settingOf(node.parentElement ?? scope.host);
      if (!setting) continue;
      texts.push([node, setting]);
      // The author's own soft hyphens are the only ones in their word.
      for (const word of found) if (!word.includes("\u00ad")) (words[setting] ??= new Set()).add(word);
    }
  };
  visit(document.body ?? document.documentElement);
  globalThis.pagebinderHyphenate = (json) => {
    const known = new Map(Object.entries(JSON.parse(json)).map(([setting, pairs]) => [setting, new Map(pairs)]));
    for (const [node, setting] of texts) node.data = node.data.replace(WORD, (word) => known.get(setting)?.get(word) ?? word);
  };
  return JSON.stringify(words, (_, value) => (value instanceof Set ? [...value] : value));
};
