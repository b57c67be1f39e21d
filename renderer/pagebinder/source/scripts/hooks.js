// Runs before the document's own scripts. It records what the DOM alone does not tell, for copy.js.
(() => {
  const STILL_MS = 120;
  // Longer timers are refreshes and time-outs, not steps in drawing the page.
  const SHORT_TIMER_MS = 3000;
  const MOST_SCROLL_STEPS = 40;
  const nextFrame = requestAnimationFrame.bind(window);

  const shadowRoots = new WeakMap();
  const blobs = new Map();
  const fontSources = new WeakMap();
  // Sheet -> its rules before a script first reached for them.
  const firstRules = new WeakMap();
  // Rule or sheet -> [the text it was made from, how the browser spelled that]. The browser's spelling
  // drops what it does not know, and shorthands that hold var().
  const writtenAs = new WeakMap();
  const timers = new Set();
  const listened = new Set();
  let lastMotion = 0;
  let freezing = false;

  const after = (owner, name, observe) => {
    owner[name] = new Proxy(owner[name], {
      apply(original, self, args) {
        const result = Reflect.apply(original, self, args);
        observe(result, self, ...args);
        return result;
      },
    });
  };
  const before = (owner, name, change) => {
    owner[name] = new Proxy(owner[name], {
      apply: (original, self, args) => Reflect.apply(original, self, change(self, ...args) ?? args),
    });
  };
  const construct = (name, build) => {
    if (window[name]) window[name] = new Proxy(window[name], { construct: build });
  };

  const moved = () => (lastMotion = performance.now());
  const changes = new MutationObserver(moved);
  const watch = (root) =>
    changes.observe(root, { subtree: true, childList: true, attributes: true, characterData: true });
  watch(document);
  after(window, "requestAnimationFrame", moved);
  const startTimer = window.setTimeout;
  after(window, "setTimeout", (id, _, __, delay) => {
    if (delay > SHORT_TIMER_MS) return;
    timers.add(id);
    startTimer(() => timers.delete(id), delay);
  });
  after(window, "clearTimeout", (_, __, id) => timers.delete(id));
  after(EventTarget.prototype, "addEventListener", (_, __, type) => listened.add(type));
  after(Element.prototype, "attachShadow", (root, host) => {
    shadowRoots.set(host, root);
    watch(root);
  });
  after(URL, "createObjectURL", (url, _, blob) => blob instanceof Blob && blobs.set(url, blob));
  window.print = () => {};

  // Otherwise WebGL's picture is gone as soon as it has been shown.
  before(HTMLCanvasElement.prototype, "getContext", (_, kind, options) =>
    /webgl/.test(kind) ? [kind, { ...options, preserveDrawingBuffer: true }] : null,
  );
  // On paper everything is in view.
  construct("IntersectionObserver", (Observer, [callback, options], target) =>
    Reflect.construct(Observer, [callback, { ...options, rootMargin: "10000000px" }], target),
  );
  construct("FontFace", (Face, args, target) => {
    const face = Reflect.construct(Face, args, target);
    // A buffer may be reused, and a Blob is a copy.
    fontSources.set(face, typeof args[1] === "string" ? args[1] : new Blob([args[1]]));
    return face;
  });

  const sheets = CSSStyleSheet.prototype;
  const readRules = Object.getOwnPropertyDescriptor(sheets, "cssRules").get;
  const rulesOf = (sheet) => [...readRules.call(sheet)];
  const spelling = (sheet) => rulesOf(sheet).map((rule) => rule.cssText);
  const remember = (sheet) => {
    if (!freezing && !firstRules.has(sheet)) firstRules.set(sheet, spelling(sheet));
  };
  for (const name of ["cssRules", "rules"]) {
    Object.defineProperty(sheets, name, {
      get() {
        remember(this);
        return readRules.call(this);
      },
    });
  }
  for (const name of ["insertRule", "deleteRule", "addRule", "removeRule"]) before(sheets, name, remember);
  after(sheets, "insertRule", (index, sheet, text) => {
    const rule = readRules.call(sheet)[index];
    if (/[};]\s*$/.test(text)) writtenAs.set(rule, [text, rule.cssText]);
  });
  after(sheets, "replaceSync", (_, sheet, text) => writtenAs.set(sheet, [text, spelling(sheet).join("\n")]));

  const shadowRootOf = (element) => element.shadowRoot ?? shadowRoots.get(element);
  function* everyElement(root = document) {
    for (const element of root.querySelectorAll("*")) {
      yield element;
      const shadow = shadowRootOf(element);
      if (shadow) yield* everyElement(shadow);
    }
  }

  const hooks = {
    blobs,
    fontSources,
    firstRules,
    writtenAs,
    rulesOf,
    shadowRootOf,
    // Frame or canvas -> the address of what was stored in its place.
    standIns: new WeakMap(),

    isBusy: () =>
      document.readyState !== "complete" ||
      document.fonts.status === "loading" ||
      timers.size > 0 ||
      performance.now() - lastMotion < STILL_MS,

    // For lazy loaders that listen to scrolling. Tells whether there were any.
    async reveal() {
      if (!listened.has("scroll") && !window.onscroll) return false;
      const height = document.scrollingElement?.scrollHeight ?? 0;
      const step = Math.max(innerHeight, height / MOST_SCROLL_STEPS);
      for (let top = step; top < height; top += step) {
        scrollTo({ top, behavior: "instant" });
        await new Promise((resolve) => nextFrame(() => startTimer(resolve, 20)));
      }
      scrollTo({ top: 0, behavior: "instant" });
      return true;
    },

    beforePrint() {
      dispatchEvent(new Event("beforeprint"));
      return listened.has("beforeprint") || !!window.onbeforeprint;
    },

    unreadableCanvases() {
      const found = [];
      for (const element of everyElement()) {
        if (!(element instanceof HTMLCanvasElement) || !element.width || !element.height) continue;
        const probe = new OffscreenCanvas(1, 1).getContext("2d");
        try {
          probe.drawImage(element, 0, 0);
          probe.getImageData(0, 0, 1, 1);
        } catch {
          if (element.checkVisibility({ visibilityProperty: true }) && element.offsetHeight)
            found.push(element);
        }
      }
      return found;
    },

    startFreezing: () => (freezing = true),
  };
  Object.defineProperty(window, "__pagebinder", { value: hooks });
})();
