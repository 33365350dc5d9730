// The page as an indented list of roles, names and text, in the terms that targets use. It is read from the DOM, so it
// tells a judge what to check and proves nothing.

const MAX_OUTLINE_LINES = 5000;
const NAMED_BY_CONTENT = new Set(["button", "link", "tab", "menuitem", "menuitemcheckbox", "menuitemradio", "option", "heading", "checkbox", "radio", "switch"]);
const FIELDS = new Set(["textbox", "searchbox", "combobox", "spinbutton", "slider", "progressbar", "meter"]);
const UNLISTED = new Set(["presentation", "none", "generic", "paragraph", "rowgroup", "document", "separator"]);

// For a control with no name.
function selectorOf(element) {
  const icon = element.querySelector("svg[class], i[class]")?.getAttribute("class").split(/\s+/).findLast((name) => /^(lucide|icon|fa|bi|mdi)-[\w-]+$/.test(name));
  if (icon) return `${element.localName}:has(.${icon})`;
  if (/^[A-Za-z][\w-]*$/.test(element.getAttribute("id") ?? "")) return `#${element.getAttribute("id")}`;
  return element.localName === "input" && element.hasAttribute("type") ? `input[type=${element.type}]` : null;
}

function statesOf(element, role) {
  const { value, enabled, checked, options } = facts(numberOf(element), []);
  const expanded = element.getAttribute("aria-expanded");
  return [
    FIELDS.has(role) && value !== null && `value=${JSON.stringify(value.slice(0, 200))}`,
    element.localName === "input" && !["text", "checkbox", "radio"].includes(element.type) && `type=${element.type}`,
    element.type === "range" && `min=${element.min || 0} max=${element.max || 100}`,
    options.length > 0 && `options=${JSON.stringify(options.slice(0, 30))}`,
    role === "link" && `to=${(element.getAttribute("href") ?? "").slice(0, 80)}`,
    !enabled && "disabled",
    checked && "checked",
    expanded === "true" && "expanded",
    element.localName === "img" && !element.naturalWidth && "not loaded",
  ].filter(Boolean);
}

function outline() {
  const lines = [];
  let words = "";
  const add = (depth, line) => lines.length < MAX_OUTLINE_LINES && lines.push("  ".repeat(Math.min(depth, 12)) + line.toWellFormed());
  const flush = (depth) => {
    if (tidy(words)) add(depth, JSON.stringify(tidy(words).slice(0, 500)));
    words = "";
  };
  const visit = (element, depth, inPointer, inFaded) => {
    const style = styleOf(element);
    if (style.display === "none" || depth > 200) return;
    const role = UNLISTED.has(roleOf(element)) ? null : roleOf(element);
    const name = role || element.hasAttribute("aria-label") ? tidy(namesOf(element)[0] || element.getAttribute("aria-label")) : "";
    if (element.localName === "svg" && !name && !element.textContent.trim()) return;
    const isControl = NAMED_BY_CONTENT.has(role) || FIELDS.has(role);
    if (!isControl && isTuckedAway(element, style)) return;
    const faded = !inFaded && (style.opacity === "0" || style.visibility !== "visible");
    const clickable = !role && !inPointer && style.cursor === "pointer" && element.localName !== "label";
    const isListed = role || name || clickable || faded || element.localName === "canvas";
    const isApart = isListed || !["inline", "contents"].includes(style.display) || element.localName === "br";
    if (isApart) flush(depth);
    if (isListed) {
      const selector = !name && (isControl || clickable) && selectorOf(element);
      const notes = [...(isControl ? statesOf(element, role) : role === "img" ? statesOf(element) : []), selector && `css=${selector}`, faded && "not drawn now"].filter(Boolean);
      const kind = role ?? (name ? "label" : clickable ? "clickable" : element.localName);
      add(depth, `${kind}${name ? ` ${JSON.stringify(name.slice(0, 160))}` : ""}${notes.length ? ` [${notes.join(", ")}]` : ""}`);
    }
    const saysItAll = NAMED_BY_CONTENT.has(role) && name.length <= 160 && !element.querySelector("button, a, input") &&
      name.replace(/ /g, "").includes(tidy(element.textContent).replace(/ /g, ""));
    if (saysItAll || ["select", "textarea"].includes(element.localName)) return;
    const inner = depth + (isListed ? 1 : 0);
    for (const child of childrenOf(element)) {
      if (isElement(child)) visit(child, inner, inPointer || style.cursor === "pointer", inFaded || faded);
      else if (child.nodeType === Node.TEXT_NODE) words += child.data;
    }
    if (isApart) flush(inner);
  };
  if (document.body) visit(document.body, 0, false, false);
  const { scrollHeight } = document.scrollingElement ?? { scrollHeight: innerHeight };
  return { title: tidy(document.title).slice(0, 200), lines, top: Math.round(scrollY), height: scrollHeight };
}

// Text that the page has put up or restyled since the last action. Some of it may be gone again.
let stirredTexts = new Set();
new MutationObserver((mutations) => {
  for (const { type, target, addedNodes } of mutations.slice(0, 200)) {
    for (const node of type === "childList" ? addedNodes : [target]) {
      if (stirredTexts.size >= 200 || (node.nodeType !== Node.TEXT_NODE && !isElement(node))) continue;
      const text = (node.nodeType === Node.TEXT_NODE ? node.parentNode ?? node : node).textContent;
      if (text.length < 600 && tidy(text)) stirredTexts.add(tidy(text));
    }
  }
}).observe(document, { subtree: true, childList: true, attributes: true, characterData: true });

const forgetTexts = () => stirredTexts.clear();
function passedTexts() {
  const squeezed = (text) => text.replace(/ /g, "");
  const now = squeezed(drawnText().text);
  return [...stirredTexts].filter((text) => !now.includes(squeezed(text)));
}

const scrollOffset = () => [scrollX, scrollY];
