// The text of a page as one string, with the way back from each letter to the node that draws it.

// Text for screen readers only: squeezed into a pixel, given no size, or pushed far out of its box.
function isTuckedAway(element, style) {
  if (style.display === "contents" || style.display === "inline") return false;
  const box = boxOf(element);
  return (style.overflow !== "visible" && (widthOf(box) <= 1 || heightOf(box) <= 1) && element.localName !== "body" &&
    element.localName !== "html" && !descendants(element).some((inner) => styleOf(inner).position === "fixed")) ||
    parseFloat(style.textIndent) < -900;
}

function textOfControl(element) {
  if (element.localName === "input" && ["button", "submit", "reset"].includes(element.type)) return element.value;
  if (element.localName === "option") return element.label;
  return element.localName === "select" && element.size <= 1 && !element.multiple ? element.selectedOptions[0]?.label : null;
}

// The parts of a match that the pattern depends on. Words that only a wildcard passes over may well be cut off.
function neededParts(text, found, pattern) {
  // A pattern of look-aheads matches no letters, and speaks of the whole text.
  const [from, to] = found[0].trim() ? [found.index, found.index + found[0].length] : [0, text.length];
  const words = [...text.slice(from, to).matchAll(/\S+/g)];
  const sticky = new RegExp(pattern.source, "iy");
  const parts = [];
  let follows = false;
  for (const word of words.length > 200 ? [] : words) {
    const [start, end] = [from + word.index, from + word.index + word[0].length];
    const masked = text.slice(0, start) + "\ufffd".repeat(end - start) + text.slice(end);
    sticky.lastIndex = found.index;
    const isNeeded = sticky.exec(masked)?.[0].length !== found[0].length;
    if (!isNeeded) text = masked;
    else if (follows) parts.at(-1)[1] = end;
    else parts.push([start, end]);
    follows = isNeeded;
  }
  return parts.length ? parts : [[from, to]];
}

const drawnText = () => inThisInstant("drawn", () => new PageText(document.documentElement, true));
const allText = () => inThisInstant("all", () => new PageText(document.documentElement, false));

class PageText {
  // With `drawnOnly`, text that is certainly not painted is left out.
  constructor(root, drawnOnly) {
    this.drawnOnly = drawnOnly;
    this.text = "";
    this.pieces = [];
    this.spans = new Map();
    this.visit(root);
  }

  add(raw, source) {
    let text = raw.replace(/\s+/g, " ");
    const dropped = text.startsWith(" ") && this.afterSpace !== false;
    if (dropped) text = text.slice(1);
    if (!text) return;
    if (source) this.pieces.push({ start: this.text.length, end: this.text.length + text.length, dropped, ...source });
    this.text += text;
    this.afterSpace = text.endsWith(" ");
  }

  addGenerated(element, pseudo) {
    const style = styleOf(element, pseudo);
    // A lone symbol is an icon, not a word.
    const words = /^"(.*\p{L}.*\p{L}.*)"$/su.exec(style.content)?.[1];
    const drawn = style.display !== "none" && style.visibility === "visible" && style.opacity !== "0";
    if (words && (drawn || !this.drawnOnly)) this.add(` ${words} `, { element, pseudo });
  }

  visit(element) {
    if (element.ownerSVGElement !== undefined && !element.textContent.trim()) return;
    const style = styleOf(element);
    if (this.drawnOnly && (style.display === "none" || style.opacity === "0" || isTuckedAway(element, style))) return;
    const drawn = !this.drawnOnly || (mayPaint(element) && parseFloat(style.fontSize) > 0);
    const apart = !["inline", "contents"].includes(style.display) || ["br", "text"].includes(element.localName);
    if (apart) this.add(" ");
    const start = this.text.length;
    const own = textOfControl(element);
    if (own) {
      if (drawn) this.add(own, { element });
    } else if (element.localName !== "textarea") {
      this.addGenerated(element, "::before");
      for (const child of childrenOf(element)) {
        if (isElement(child)) this.visit(child);
        else if (drawn && child.nodeType === Node.TEXT_NODE) this.add(child.data, { element, node: child });
      }
      this.addGenerated(element, "::after");
    }
    this.spans.set(element, [start, this.text.length]);
    if (apart) this.add(" ");
  }

  of(element) {
    return this.text.slice(...(this.spans.get(element) ?? [0, 0])).trim();
  }

  // The elements whose text matches and none of whose children's does. Spans are listed children first.
  innermost(pattern) {
    const taken = new Set();
    return [...this.spans.keys()].filter((element) => {
      if (taken.has(element) || !this.of(element) || !matches(pattern, this.of(element))) return false;
      lineage(element).forEach((outer) => taken.add(outer));
      return true;
    });
  }

  // For each place in the element where the pattern matches, the subjects that draw it.
  occurrences(element, pattern) {
    const [start, end] = this.spans.get(element) ?? [0, 0];
    const offset = start + Math.max(0, this.text.slice(start, end).search(/\S/));
    const text = this.of(element);
    return [...text.matchAll(pattern)].slice(0, 4)
      .map((found) => neededParts(text, found, pattern).flatMap(([from, to]) => this.subjects(offset + from, offset + to)))
      .filter((subjects) => subjects.length);
  }

  subjects(from, to) {
    return this.pieces.flatMap((piece) => {
      const [start, end] = [Math.max(from, piece.start), Math.min(to, piece.end)];
      if (start >= end || !this.text.slice(start, end).trim()) return [];
      if (!piece.node) return [subject({ kind: "box", element: piece.element, pseudo: piece.pseudo })];
      const letters = [...piece.node.data.matchAll(/\s+|[^]/g)].slice(piece.dropped ? 1 : 0);
      const used = letters.slice(start - piece.start, end - piece.start).filter((letter) => letter[0].trim());
      const ranges = [[piece.node, used[0].index, used.at(-1).index + 1]];
      // A dash, a comma or a lone "i" has next to no ink.
      const isMark = used.length === 1 || !/[\p{L}\p{N}]/u.test(this.text.slice(start, end));
      return [subject({ kind: isMark ? "mark" : "text", element: piece.element, ranges })];
    });
  }

  // All the element's own words as one subject, or null if it has none.
  label(element) {
    const [start, end] = this.spans.get(element) ?? [0, 0];
    const pieces = this.pieces.filter((piece) => piece.start >= start && piece.end <= end && piece.node?.data.trim());
    const ranges = pieces.map(({ node }) => [node, 0, node.length]);
    return pieces.length ? subject({ kind: "label", element: pieces[0].element, ranges }) : null;
  }
}
