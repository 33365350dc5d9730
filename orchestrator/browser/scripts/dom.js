// This file runs as one with text.js, ink.js, outline.js and find.js, in a world of our own: it shares the page's DOM and none of its scripts,
// so nothing that the page patches reaches here. They propose what may be shown. Only pixels decide.

const things = new Map();
const numbers = new WeakMap();
function numberOf(node) {
  if (!numbers.has(node)) {
    numbers.set(node, things.size + 1);
    things.set(things.size + 1, node);
  }
  return numbers.get(node);
}

// What is worked out about the whole page stays true while the page is held.
const instant = new Map();
function inThisInstant(name, make) {
  if (!instant.has(name)) instant.set(name, make());
  return instant.get(name);
}
const everything = () => inThisInstant("everything", () => descendants(document.documentElement));

const styleOf = (element, pseudo) => element.ownerDocument.defaultView.getComputedStyle(element, pseudo);
const tidy = (text) => (text ?? "").replace(/\s+/g, " ").trim().toWellFormed();

// Parents and children as they are drawn: through slots, shadow roots and frames of the same origin.
function parentOf(node) {
  const parent = node.assignedSlot ?? node.parentNode;
  if (parent?.nodeType === Node.DOCUMENT_NODE) return parent.defaultView?.frameElement ?? null;
  return parent?.nodeType === Node.DOCUMENT_FRAGMENT_NODE ? parent.host : parent;
}

function childrenOf(element) {
  if (element.localName === "iframe") return element.contentDocument?.body ? [element.contentDocument.documentElement] : [];
  const assigned = element.localName === "slot" ? element.assignedNodes() : [];
  return assigned.length ? assigned : [...(element.shadowRoot ?? element).childNodes];
}

const UNDRAWN = new Set(["head", "script", "style", "template", "noscript", "title", "desc", "datalist"]);
const isElement = (node) => node.nodeType === Node.ELEMENT_NODE && !UNDRAWN.has(node.localName);

function descendants(element, found = []) {
  const isPlain = !element.shadowRoot && element.localName !== "iframe" && element.localName !== "slot";
  if (isPlain && !element.firstElementChild) return found;
  for (const child of childrenOf(element).filter(isElement)) {
    found.push(child);
    descendants(child, found);
  }
  return found;
}

// Whether it is a stroke inside a drawing. A page can hold thousands, and most of our questions do not concern them.
const isStroke = (element) => element.ownerSVGElement && element.localName !== "image";

function lineage(node) {
  const line = [];
  for (let at = node; at; at = parentOf(at)) line.push(at);
  return line;
}

function windows(view = window) {
  const frames = [...view.document.querySelectorAll("iframe")].filter((frame) => frame.contentDocument);
  return [view, ...frames.flatMap((frame) => windows(frame.contentWindow))];
}

// Rectangles are [left, top, right, bottom] in the top window's viewport.
function onScreen(rect, view) {
  const frame = view.frameElement;
  if (!frame) return [rect.left, rect.top, rect.right, rect.bottom];
  const [left, top] = boxOf(frame);
  const x = left + frame.clientLeft + parseFloat(styleOf(frame).paddingLeft);
  const y = top + frame.clientTop + parseFloat(styleOf(frame).paddingTop);
  return [rect.left + x, rect.top + y, rect.right + x, rect.bottom + y];
}

const boxOf = (element) => onScreen(element.getBoundingClientRect(), element.ownerDocument.defaultView);
const widthOf = (box) => box[2] - box[0];
const heightOf = (box) => box[3] - box[1];
const hasArea = (box) => widthOf(box) > 0 && heightOf(box) > 0;
const union = (boxes) => [0, 1, 2, 3].map((side) => (side < 2 ? Math.min : Math.max)(...boxes.map((box) => box[side])));

// The element with whatever hangs out of it.
function extentOf(element) {
  const inner = styleOf(element).overflow === "visible" ? descendants(element).slice(0, 200) : [];
  const boxes = [element, ...inner].map(boxOf).filter(hasArea);
  if (boxes.length) return union(boxes);
  const range = element.ownerDocument.createRange();
  range.selectNodeContents(element);
  return onScreen(range.getBoundingClientRect(), element.ownerDocument.defaultView);
}

// False only when the element is certainly not painted. It saves a screenshot, and never grants anything.
function mayPaint(element) {
  if (styleOf(element).display === "contents") return mayPaint(parentOf(element));
  const frame = element.ownerDocument.defaultView.frameElement;
  return element.checkVisibility({ opacityProperty: true, visibilityProperty: true }) && (!frame || mayPaint(frame));
}

// An accent is part of its letter, or a character after it. The page's text stays as it is, since places in it count.
const spelledEitherWay = (source) =>
  source.normalize().replace(/\\.|\[(?:\\.|[^\]\\])*\]|([^\x00-\x7f])/gu, (part, letter) =>
    letter && letter.normalize("NFD") !== letter ? `(?:${letter}|${letter.normalize("NFD")})` : part);

function matcher(wording, whole = false) {
  if (wording.length > 2 && wording.startsWith("/") && wording.endsWith("/")) return new RegExp(spelledEitherWay(wording.slice(1, -1)), "gi");
  const literal = spelledEitherWay((whole ? wording : tidy(wording)).replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"));
  return whole ? new RegExp(`^${literal}$`, "g") : new RegExp(literal, "gi");
}
const matches = (pattern, text) => text.search(pattern) >= 0;
