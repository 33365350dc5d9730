// A subject is something that we can take out of the picture without touching the DOM. If the picture then changes
// where the subject is, the subject was painted. Kinds: an element's box, some text, a small mark, a control's label,
// and a blank surface, which is coloured in rather than taken out.

const subjects = new Map();
function subject(description) {
  const { kind, element, pseudo, ranges = [] } = description;
  const key = [kind, numberOf(element), pseudo, ...ranges.map(([node, ...ends]) => [numberOf(node), ...ends])].join(":");
  subjects.set(key, description);
  return key;
}

function rangesOf({ ranges }) {
  return ranges.map(([node, start, end]) => {
    const range = node.ownerDocument.createRange();
    range.setStart(node, Math.min(start, node.length));
    range.setEnd(node, Math.min(end, node.length));
    return range;
  });
}

function boxesOf(item) {
  // Generated content has no box that a script can ask for.
  if (item.pseudo) return [[0, 0, innerWidth, innerHeight]];
  if (!item.ranges) return [item.kind === "box" ? extentOf(item.element) : boxOf(item.element)].filter(hasArea);
  const view = item.element.ownerDocument.defaultView;
  return rangesOf(item).flatMap((range) => [...range.getClientRects()].map((rect) => onScreen(rect, view))).filter(hasArea);
}

// Text that a highlight cannot recolour is taken out with the element that paints it.
function painterOf(item) {
  if (!item.ranges || item.element.namespaceURI.endsWith("svg")) return item.element;
  return lineage(item.element).find((element) => styleOf(element).backgroundClip.includes("text"));
}

const overlaps = (a, b) => a[0] < b[2] && b[0] < a[2] && a[1] < b[3] && b[1] < a[3];

// Films, animated pictures and other origins' frames keep moving while the page is held.
function restlessElements() {
  return everything().filter((element) => !isStroke(element) && (
    /^(video|img|image|canvas|iframe|embed|object|marquee|progress)$/.test(element.localName) ||
    /url\((?!"data:image\/svg)/.test(styleOf(element).backgroundImage) ||
    (element.localName === "svg" && element.querySelector("animate, animateTransform, animateMotion, set"))));
}

function locate(keys) {
  const restless = inThisInstant("restless", restlessElements).map(boxOf);
  const located = keys.map((key) => {
    const item = subjects.get(key);
    const boxes = boxesOf(item).slice(0, 200);
    const painter = painterOf(item);
    const style = styleOf(item.element);
    const glow = painter && (style.boxShadow !== "none" || style.filter !== "none" || style.outlineStyle !== "none") ? 12 : 0;
    const whole = boxes.length ? union(painter ? [...boxes, boxOf(painter)] : boxes) : [0, 0, 0, 0];
    const reach = whole.map((edge, side) => edge + (side < 2 ? -glow : glow));
    return { key, kind: item.kind, boxes, reach, restless: restless.some((box) => overlaps(box, whole)) };
  });
  return { subjects: located, selected: selections().length > 0 };
}

// Selected text is drawn above any highlight, so both pictures are taken with nothing selected.
const selections = () => windows().map((view) => view.getSelection()).filter((selection) => selection?.isCollapsed === false);

let undo = [];
function takeOut(keys) {
  putBack();
  for (const selection of selections()) {
    const ends = [selection.anchorNode, selection.anchorOffset, selection.focusNode, selection.focusOffset];
    selection.removeAllRanges();
    undo.push(() => selection.setBaseAndExtent(...ends));
  }
  const highlights = new Map();
  for (const item of keys.map((key) => subjects.get(key))) {
    const painter = painterOf(item);
    if (painter) {
      const change = item.kind === "surface" ? { boxShadow: "inset 0 0 0 9999px #f0f", backgroundColor: "#f0f" }
        : styleOf(painter).display === "contents" ? { visibility: "hidden" }
        : { opacity: 0, clipPath: "inset(50%)" };
      const animation = painter.animate([change, change], { fill: "both", pseudoElement: item.pseudo });
      undo.push(() => animation.cancel());
      continue;
    }
    for (const range of rangesOf(item)) {
      const view = item.element.ownerDocument.defaultView;
      if (!highlights.has(view)) highlights.set(view, new view.Highlight());
      highlights.get(view).add(range);
      const root = range.startContainer.getRootNode();
      if (!root.adoptedStyleSheets.some((sheet) => ourSheets.has(sheet))) adoptSheet(root, view);
    }
  }
  for (const [view, highlight] of highlights) {
    highlight.priority = 2 ** 31 - 1;
    view.CSS.highlights.set(secret, highlight);
    undo.push(() => view.CSS.highlights.delete(secret));
  }
}

const ourSheets = new WeakSet();
function adoptSheet(root, view) {
  const sheet = new view.CSSStyleSheet();
  sheet.replaceSync(`::highlight(${secret}) { color: transparent !important; -webkit-text-fill-color: transparent !important }`);
  ourSheets.add(sheet);
  root.adoptedStyleSheets.push(sheet);
  undo.push(() => root.adoptedStyleSheets.splice(root.adoptedStyleSheets.indexOf(sheet), 1));
}

function putBack() {
  undo.forEach((step) => step());
  undo = [];
}

// Scrolls only what a user could scroll: scrollIntoView would also move a box whose overflow is hidden.
function scrollToCentre(element, measure) {
  let moved = false;
  let position = "static";
  for (const outer of lineage(element)) {
    const view = outer.ownerDocument.defaultView;
    const { documentElement, body, scrollingElement } = outer.ownerDocument;
    const rootDecides = styleOf(documentElement).overflow !== "visible" || !body;
    const isRoot = outer === documentElement;
    const style = styleOf(isRoot && !rootDecides ? body : outer);
    const anchors = styleOf(outer).transform !== "none" || (position === "absolute" && styleOf(outer).position !== "static");
    const carries = anchors || (position !== "fixed" && (isRoot || position !== "absolute"));
    if (carries && (outer !== body || rootDecides)) {
      const scroller = isRoot ? scrollingElement : outer;
      const port = isRoot ? onScreen(new DOMRect(0, 0, view.innerWidth, view.innerHeight), view) : boxOf(outer);
      const box = measure();
      const shift = (overflow, axis) => {
        const scrolls = ["auto", "scroll"].includes(overflow) || (isRoot && overflow === "visible");
        const inside = box[axis] >= port[axis] && box[axis + 2] <= port[axis + 2];
        // Sideways only when needed. Downwards always, to get out from under a sticky bar.
        if (!scrolls || (axis === 0 && inside)) return 0;
        const tooLong = box[axis + 2] - box[axis] > port[axis + 2] - port[axis];
        return tooLong ? box[axis] - port[axis] : (box[axis] + box[axis + 2] - port[axis] - port[axis + 2]) / 2;
      };
      const before = [scroller.scrollLeft, scroller.scrollTop];
      scroller.scrollBy({ left: shift(style.overflowX, 0), top: shift(style.overflowY, 1), behavior: "instant" });
      moved ||= Math.abs(before[0] - scroller.scrollLeft) + Math.abs(before[1] - scroller.scrollTop) > 1;
    }
    if (carries) position = isRoot ? "static" : styleOf(outer).position;
  }
  return moved;
}

function scrollTo(key) {
  const item = subjects.get(key);
  const measure = () => (item.pseudo ? boxOf(item.element) : union(boxesOf(item)));
  return boxesOf(item).length > 0 && scrollToCentre(item.element, measure);
}
