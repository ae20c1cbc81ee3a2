// What a test can ask of a page. It runs before the page's own scripts, and changes nothing.
(() => {
  const namePrefix = "name=";
  const controls = "a[href], button, summary, input, select, textarea, [role], [tabindex]";
  const wcag = ["wcag2a", "wcag2aa", "wcag21a", "wcag21aa", "wcag22a", "wcag22aa"];

  /** @type {string[]} */
  const violations = [];
  document.addEventListener("securitypolicyviolation", (event) => {
    violations.push(`${event.effectiveDirective} blocked ${event.blockedURI}`);
  });

  /** @param {string | null | undefined} text */
  const plain = (text) => (text ?? "").replace(/\s+/g, " ").trim();

  /** @param {Element} element */
  const labelsOf = (element) => [...(/** @type {HTMLInputElement} */ (element).labels ?? [])];

  /** @param {HTMLElement} element */
  function namesOf(element) {
    const own = element.matches("a, button, summary, [role=button], [role=tab], [role=radio], [role=option], [role=menuitem]");
    const labels = labelsOf(element).map((label) => label.innerText);
    return [own ? element.innerText : "", element.ariaLabel, ...labels].map(plain);
  }

  /** @param {HTMLElement} element */
  function shows(element) {
    const modal = document.querySelector(":modal");
    const visible = element.checkVisibility({ visibilityProperty: true });
    return visible && !element.closest("[inert]") && (!modal || modal.contains(element));
  }

  /** @param {string} selector */
  const showing = (selector) => /** @type {HTMLElement[]} */ ([...document.querySelectorAll(selector)]).filter(shows);

  /**
   * @param {string} target
   * @returns {HTMLElement | undefined}
   */
  function find(target) {
    if (!target.startsWith(namePrefix)) return showing(target)[0];
    const name = plain(target.slice(namePrefix.length));
    const all = showing(controls);
    return all.find((e) => namesOf(e).includes(name)) ?? all.find((e) => namesOf(e).some((n) => n.includes(name)));
  }

  const frames = () => new Promise((done) => requestAnimationFrame(() => requestAnimationFrame(done)));

  /**
   * Returns where an element is, unless it is still moving.
   * @param {Element} element
   */
  async function resting(element) {
    const before = JSON.stringify(element.getBoundingClientRect());
    await frames();
    const box = element.getBoundingClientRect();
    return JSON.stringify(box) === before && box.width > 0 ? box : null;
  }

  /**
   * Returns the middle of an element's visible part, if a pointer would hit it there.
   * @param {Element} element
   */
  function hitPoint(element) {
    const box = element.getClientRects()[0];
    if (!box) return null;
    const x = (Math.max(box.left, 0) + Math.min(box.right, innerWidth)) / 2;
    const y = (Math.max(box.top, 0) + Math.min(box.bottom, innerHeight)) / 2;
    return element.contains(document.elementFromPoint(x, y)) ? { x, y } : null;
  }

  /** @param {Element} element */
  function bringIntoView(element) {
    const box = element.getBoundingClientRect();
    const inside = box.top >= 0 && box.left >= 0 && box.bottom <= innerHeight && box.right <= innerWidth;
    if (!inside || !hitPoint(element)) element.scrollIntoView({ block: "center", inline: "center", behavior: "instant" });
  }

  const paraphProbe = {
    frames,

    /** @param {string} selector */
    first: (selector) => document.querySelector(selector),

    /** @param {string} selector */
    count: (selector) => document.querySelectorAll(selector).length,

    /** @param {string} target */
    focused: (target) => find(target) === document.activeElement,

    /** @param {string} target */
    text(target) {
      const element = find(target);
      if (!element) return null;
      return element.matches("input, textarea, select") ? /** @type {HTMLInputElement} */ (element).value : element.innerText.trim();
    },

    /** @param {string} target */
    select(target) {
      const element = /** @type {HTMLInputElement | undefined} */ (find(target));
      element?.focus();
      element?.select();
      return element === document.activeElement;
    },

    /** @param {string} target */
    async box(target) {
      const element = find(target);
      if (!element) return null;
      bringIntoView(element);
      return (await resting(element))?.toJSON() ?? null;
    },

    /**
     * A control that is styled out of sight is reached by its label.
     * @param {string} target
     */
    async reach(target) {
      const element = find(target);
      if (!element || element.matches(":disabled")) return null;
      for (const surface of [element, ...labelsOf(element)]) {
        bringIntoView(surface);
        const point = (await resting(surface)) && hitPoint(surface);
        if (point) return point;
      }
      return null;
    },

    /** Reports whether the pictures on the screen have arrived, and transitions have ended. */
    settled() {
      const onScreen = [...document.images].filter((image) => {
        const box = image.getBoundingClientRect();
        return box.bottom > 0 && box.top < innerHeight && box.width > 0;
      });
      const moving = document.getAnimations().some((animation) => {
        return animation.playState === "running" && animation.effect?.getComputedTiming().endTime !== Infinity;
      });
      return document.readyState === "complete" && onScreen.every((image) => image.complete) && !moving;
    },

    /** @param {number} screenWidth */
    async faults(screenWidth) {
      const axe = Reflect.get(window, "axe");
      // The words over a page's picture are transparent, since the picture shows them.
      axe.configure({ rules: [{ id: "color-contrast", selector: ":not(.page-text .line *)" }] });
      const options = { runOnly: wcag, resultTypes: ["violations"], preload: false };
      /** @type {{violations: {id: string, nodes: {html: string, failureSummary: string}[]}[]}} */
      const results = await axe.run(document, options);
      const found = results.violations.flatMap((rule) => {
        return rule.nodes.slice(0, 5).map((node) => `${rule.id}: ${node.html.slice(0, 200)}: ${plain(node.failureSummary)}`);
      });
      const width = document.documentElement.scrollWidth;
      if (width > screenWidth) found.push(`the page is ${width} pixels wide, on a screen of ${screenWidth}`);
      return [...found, ...violations.splice(0)];
    },
  };
  Object.assign(window, { paraphProbe });
})();
