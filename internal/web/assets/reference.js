// Replaces the plain API reference by Redoc, which gets the OpenAPI file with the page's guide and curl commands.
// If either fails to load, the plain page stays.

/** @typedef {Record<string, {operationId?: string, "x-codeSamples"?: object[]}>} PathItem */
/** @typedef {{info: {title: string, description: string}, paths: Record<string, PathItem>}} Description */

/**
 * Redoc makes its menu from Markdown's headings, and colours only fenced code. It takes the rest as HTML.
 * @param {Element} block
 */
function markdown(block) {
  switch (block.localName) {
    case "h2":
      return `# ${block.textContent}`;
    case "h3":
      return `## ${block.textContent}`;
    case "pre":
      return `\`\`\`bash\n${block.textContent}\n\`\`\``;
    default:
      return block.outerHTML;
  }
}

/**
 * Gives operations their commands, and puts paths and methods in the page's order, which Redoc then follows.
 * @param {Record<string, PathItem>} paths
 */
function withSamples(paths) {
  const sections = [...document.querySelectorAll("[data-operation]")];
  const ids = sections.map((section) => section.getAttribute("data-operation"));
  /** @param {PathItem[string]} operation */
  const place = ({ operationId }) => (operationId && ids.includes(operationId) ? ids.indexOf(operationId) : ids.length);
  /** @param {PathItem} item */
  const firstPlace = (item) => Math.min(...Object.values(item).map(place));

  for (const operation of Object.values(paths).flatMap((item) => Object.values(item))) {
    const source = sections[place(operation)]?.querySelector("pre")?.textContent;
    if (source) operation["x-codeSamples"] = [{ lang: "bash", label: "curl", source }];
  }
  return Object.fromEntries(
    sorted(paths, firstPlace).map(([path, item]) => [path, Object.fromEntries(sorted(item, place))]),
  );
}

/**
 * @template T
 * @param {Record<string, T>} object
 * @param {(value: T) => number} place
 */
function sorted(object, place) {
  return Object.entries(object).sort(([, a], [, b]) => place(a) - place(b));
}

function theme() {
  const style = getComputedStyle(document.body);
  const brand = style.getPropertyValue("--brand").trim() || style.color;
  return {
    spacing: { sectionHorizontal: innerWidth < 800 ? 16 : 40, sectionVertical: 20 },
    colors: { primary: { main: brand }, text: { primary: style.color, secondary: "#565e70" } },
    typography: {
      fontFamily: style.fontFamily,
      headings: { fontFamily: style.fontFamily, fontWeight: "600" },
      code: { fontFamily: "ui-monospace, Menlo, Consolas, monospace", color: style.color },
      links: { hover: style.color },
    },
    // Redoc shows limits in a lighter shade of the colour, which can be too faint.
    extensionsHook: (/** @type {string} */ part) => (part === "ConstraintItem" ? `color: ${brand};` : ""),
    sidebar: { width: "280px" },
    fab: { backgroundColor: brand, color: "#fff" },
  };
}

const answer = await fetch("openapi.json");
if (!answer.ok) throw new Error(`The OpenAPI file answered ${answer.status}.`);
/** @type {Description} */
const description = await answer.json();
const guide = [...document.querySelectorAll("#guide > *")].map(markdown);
description.info.title = `${document.querySelector(".brand")?.textContent} API`;
description.info.description = [...guide, "# Conventions", description.info.description].join("\n\n");
description.paths = withSamples(description.paths);

const options = {
  theme: theme(),
  hideLoading: true,
  hideSchemaTitles: true,
  jsonSamplesExpandLevel: "all",
  nativeScrollbars: true,
  sortRequiredPropsFirst: true,
  downloadUrls: [{ title: "OpenAPI file", url: "openapi.json" }],
};
Reflect.get(window, "Redoc").init(description, options, document.querySelector("main"));
