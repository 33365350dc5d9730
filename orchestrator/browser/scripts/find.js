// From a target to its candidates, and from a candidate to a point that the mouse can reach.

const MAX_CANDIDATES = 1000;
const LABELLED_CONTROLS = new Set(["button", "link", "tab", "menuitem", "option"]);
const MORE_ROLES = { p: "paragraph", search: "search", meter: "meter", svg: "img" };
const INPUT_ROLES = { file: "button", password: "textbox", date: "textbox", time: "textbox", "datetime-local": "textbox" };

function roleOf(element) {
  if (isStroke(element) && element.localName !== "a" && !element.hasAttribute("role")) return null;
  const role = aria.getRole(element) ?? (element.localName === "input" ? INPUT_ROLES[element.type] : MORE_ROLES[element.localName]);
  return role === "image" ? "img" : role;
}

function namesOf(element) {
  const options = { hidden: !element.checkVisibility({ visibilityProperty: true }), computedStyleSupportsPseudoElements: true };
  return [aria.computeAccessibleName(element, options) || element.getAttribute("placeholder")];
}

// On a form, `labels` would be the field of that name.
const labelElements = (element) => (element.localName === "form" ? [] : [...(element.labels ?? [])]);

function labelsOf(element) {
  if (!element.labels && !element.hasAttribute("aria-label") && !element.hasAttribute("aria-labelledby")) return [];
  const byId = (element.getAttribute("aria-labelledby") ?? "").split(/\s+/).map((id) => element.getRootNode().getElementById(id));
  const wording = (label) => childrenOf(label).map((child) =>
    child.nodeType === Node.TEXT_NODE ? child.data : child !== element && isElement(child) ? wording(child) : "").join("");
  return [
    element.getAttribute("aria-label"),
    byId.filter(Boolean).map((label) => label.textContent).join(" "),
    ...labelElements(element).map(wording),
    element.getAttribute("placeholder"),
  ];
}

// Each proof is a list of subjects that must all be painted, and the element to put the mouse on.
function proofsOfElement(element) {
  const proof = (handle, ...keys) => ({ handle: numberOf(handle), subjects: keys });
  const box = (thing) => subject({ kind: "box", element: thing });
  const surface = () => subject({ kind: "surface", element });
  const proofs = [];
  if (mayPaint(element)) {
    // A button that is only words is not shown if they cannot be read, whatever its frame looks like.
    const words = LABELLED_CONTROLS.has(roleOf(element)) && drawnText().label(element);
    if (words) proofs.push(proof(element, words));
    const pictures = words ? [element, ...descendants(element)].filter(isPicture) : [element];
    proofs.push(...pictures.slice(0, 3).map((picture) => proof(element, box(picture))));
    if (element.localName === "canvas") proofs.push(proof(element, surface()));
  }
  if (!["input", "select", "textarea"].includes(element.localName) || element.type === "hidden") return proofs;
  // A styled checkbox hides behind its label. A borderless field may too, but what is typed there must be seen.
  const styled = ["checkbox", "radio", "file"].includes(element.type) || element.localName === "select";
  for (const standIn of [...element.labels, snugWrapper(element)].filter((thing) => thing && mayPaint(thing))) {
    if (styled) proofs.push(proof(standIn, box(standIn)));
    else if (mayPaint(element)) proofs.push(proof(element, box(standIn), surface()));
  }
  return proofs;
}

function isPicture(element) {
  const hasGlyph = (pseudo) => !["none", "normal"].includes(styleOf(element, pseudo).content);
  return ["svg", "img", "canvas"].includes(element.localName) || styleOf(element).backgroundImage.includes("url(") ||
    styleOf(element).maskImage !== "none" || hasGlyph("::before") || hasGlyph("::after");
}

function snugWrapper(element) {
  const wrapper = parentOf(element);
  const [own, outer] = [boxOf(element), boxOf(wrapper)];
  return hasArea(own) && widthOf(outer) <= widthOf(own) + 64 && heightOf(outer) <= heightOf(own) + 32 ? wrapper : null;
}

// `scopes` are the numbers of the elements to search in, or null to go by `within` alone.
function search(target, scopes) {
  const root = document.documentElement;
  const outer = scopes?.map((number) => things.get(number)) ?? (target.within && search(target.within, null).map((one) => one.element));
  const inside = outer && new Set(outer);
  // Text can be its container's own; anything else lies below it.
  const below = inside && new Set([...inside].flatMap((scope) => descendants(scope, target.text ? [scope] : [])));
  const pool = below ? everything().filter((element) => below.has(element)) : everything();
  const worded = (wording, elements, textsOf) => {
    const pattern = matcher(wording);
    return elements.flatMap((element) => {
      const texts = textsOf(element).map(tidy).filter((text) => text && matches(pattern, text));
      return texts.length ? [{ element, exact: texts.some((text) => text.normalize().toLowerCase() === tidy(wording).normalize().toLowerCase()) }] : [];
    });
  };
  if (target.css) {
    root.matches(target.css);
    return [...(inside ? [] : [root]), ...pool].filter((element) => element.matches(target.css)).map((element) => ({ element }));
  }
  if (target.label) return worded(target.label, pool, labelsOf);
  if (target.role) {
    const roles = target.role.toLowerCase().split("|").map((role) => role.trim().replace(/^image$/, "img"));
    const elements = pool.filter((element) => roles.includes(roleOf(element)));
    return target.name ? worded(target.name, elements, namesOf) : elements.map((element) => ({ element }));
  }
  // Text that is not drawn now may be drawn under the mouse.
  const found = new Set([drawnText(), allText()].flatMap((text) => text.innermost(matcher(target.text))));
  const written = worded(target.text, pool.filter((element) => found.has(element)), (element) => [drawnText().of(element), allText().of(element)]);
  if (written.some(({ element }) => matches(matcher(target.text), drawnText().of(element)))) return written;
  const native = worded(target.text, pool.filter((element) => !isStroke(element)), nativeTexts);
  return [...native.map((one) => ({ ...one, native: true })), ...written.filter((one) => !native.some(({ element }) => element === one.element))];
}

// The browser draws tooltips and validation bubbles outside the page's pixels. They count if their element is shown.
let complained = null;
let pressedEnter = false;
for (const kind of ["pointerdown", "keydown"]) {
  addEventListener(kind, (event) => ([complained, pressedEnter] = [null, event.key === "Enter"]), true);
}
// checkValidity() raises the same event and shows nothing. A real complaint also moves the focus, unless Enter sent the form.
addEventListener("invalid", (event) => {
  if (event.isTrusted && (pressedEnter || event.target !== document.activeElement)) complained ??= event;
}, true);

function nativeTexts(element) {
  const complains = complained?.target === element && !complained.defaultPrevented && element === document.activeElement;
  return [element.getAttribute("title"), complains ? element.validationMessage : null];
}

// Every element that a container's target names, shown or not.
function containers(target, scopes) {
  return document.documentElement ? search(target, scopes).map(({ element }) => numberOf(element)) : [];
}

function find(target, scopes, contains) {
  if (!document.documentElement) return [];
  const proofsOfText = (element, wording) =>
    drawnText().occurrences(element, matcher(wording)).map((keys) => ({ handle: numberOf(element), subjects: keys }));
  return search(target, scopes).slice(0, MAX_CANDIDATES).map(({ element, exact = false, native }) => {
    const proofs = target.text && !native ? proofsOfText(element, target.text) : proofsOfElement(element);
    return {
      number: numberOf(element),
      exact,
      proofs,
      contains: contains ? proofsOfText(element, contains) : [],
      spots: hoverSpots(element),
    };
  });
}

function hoverSpots(element) {
  const outer = lineage(element).filter((thing) => !["body", "html"].includes(thing.localName));
  const outermostHidden = outer.findLast((thing) => !mayPaint(thing));
  // The element itself comes first: going there may scroll it into view, and some things appear only then.
  const own = hasArea(boxOf(element)) ? [element] : [];
  const spots = [outer.find(mayPaint), outermostHidden?.previousElementSibling, ...outer.filter(mayPaint).slice(1, 3)];
  return [...new Set([...own, ...spots.filter((spot) => spot && isElement(spot) && mayPaint(spot) && hasArea(boxOf(spot)))])].map(numberOf);
}

// Words in a label or a button speak for that control.
function controlOf(element) {
  return element.closest("input, select, textarea, button") ?? element.closest("label")?.control ?? element;
}

function focusIn(root) {
  const active = root.activeElement;
  const inner = active?.shadowRoot ?? active?.contentDocument;
  return (inner && focusIn(inner)) ?? active;
}

// These are asked after input, when the page may have been replaced and the number may mean nothing.
const ofControl = (read) => (number) => (things.get(number)?.matches ? read(controlOf(things.get(number))) : null);
const hasFocus = ofControl((control) => lineage(focusIn(document)).includes(control));
const isOpen = ofControl((control) => control.matches(":open"));
const sliderValue = ofControl((control) => (control.isConnected ? control.valueAsNumber : null));
const isTyping = () => focusIn(document)?.matches(":read-write") ?? false;
const thumb = ofControl((control) => {
  const [box, min, max] = [boxOf(control), Number(control.min || 0), Number(control.max || 100)];
  return [8 + (widthOf(box) - 16) * ((control.valueAsNumber - min) / (max - min) || 0), heightOf(box) / 2];
});

function describe(element) {
  const words = tidy(element.getAttribute("aria-label") || element.textContent).slice(0, 40).toWellFormed();
  return `<${element.localName}>${words ? ` "${words}"` : ""}`;
}

function facts(number, properties) {
  const element = things.get(number);
  const control = controlOf(element);
  const state = ["aria-checked", "aria-pressed", "aria-selected"].map((name) => control.getAttribute(name)).find(Boolean);
  const value = control.localName === "select" ? control.selectedOptions[0]?.label
    : control.matches("input, textarea, output, progress, meter") ? control.value
    : control.isContentEditable ? control.innerText : control.getAttribute("aria-valuenow");
  const [left, top, right, bottom] = boxOf(element);
  return {
    description: describe(element),
    text: drawnText().of(element).slice(0, 200).toWellFormed(),
    control: control.localName === "input" ? control.type : control.localName === "select" && (control.multiple || control.size > 1) ? "list" : control.localName,
    value: value == null ? null : String(value).slice(0, 10000).toWellFormed(),
    enabled: !control.matches(":disabled") && !control.closest('[aria-disabled="true"]'),
    checked: ["checkbox", "radio"].includes(control.type) ? control.checked : state ? state === "true" : null,
    focused: hasFocus(number),
    box: [left + scrollX, top + scrollY, right + scrollX, bottom + scrollY],
    in_window: [left, top, right, bottom],
    style: Object.fromEntries(properties.map((name) => [name, styleOf(element).getPropertyValue(name).slice(0, 1000).toWellFormed()])),
    options: control.localName !== "select" ? [] : [...control.options]
      .filter((option) => !option.matches(":disabled") && styleOf(option).display !== "none").map((option) => tidy(option.label)),
  };
}

// Its box is then somewhere in the window, and what is painted there is something else.
function isScrolledAway(number) {
  const element = things.get(number);
  const [left, top, right, bottom] = boxOf(element);
  const [x, y] = [(left + right) / 2, (top + bottom) / 2];
  return lineage(element).slice(1).filter((outer) => !["body", "html"].includes(outer.localName)).some((outer) => {
    const box = boxOf(outer);
    const scrolls = /auto|scroll/.test(styleOf(outer).overflow) && styleOf(element).position !== "fixed";
    return scrolls && (x < box[0] || y < box[1] || x > box[2] || y > box[3]);
  });
}

const factsOfEach = (numbers, properties) => numbers.map((number) => facts(number, properties));

function elementAt(x, y, root = document) {
  const [left, top] = onScreen(new DOMRect(), (root.ownerDocument ?? root).defaultView);
  const element = root.elementFromPoint(x - left, y - top);
  const inner = element?.shadowRoot ?? element?.contentDocument;
  return (inner && inner !== root && elementAt(x, y, inner)) || element;
}

// Whether a click on `hit` is a click on the element, as far as a user can tell.
function reaches(hit, element) {
  if (lineage(hit).includes(element) || labelElements(element).some((label) => lineage(hit).includes(label))) return true;
  if (styleOf(element).pointerEvents === "none" && lineage(element).includes(hit)) {
    // Modals switch off the whole page, and switch it on again only once they have faded out.
    if (hit.localName === "html") return false;
    return element.matches(":disabled") || !element.matches("button, a, input, select, textarea, [role=button]");
  }
  // A clear input or a stretched link, laid over its own picture.
  return hit.matches("input, select, label, a") && !element.matches("button, a") && lineage(element).slice(1, 4).includes(parentOf(hit));
}

function aim(number, at) {
  const element = things.get(number);
  if (!element.isConnected) return { obstacle: "it is gone" };
  const region = () => {
    const box = hasArea(boxOf(element)) ? boxOf(element) : extentOf(element);
    return at ? [box[0] + at[0], box[1] + at[1], box[0] + at[0], box[1] + at[1]] : box;
  };
  let obstacle = "it is outside the window";
  const point = () => {
    const [left, top, right, bottom] = region();
    const view = at ? [left, top, right, bottom] : [Math.max(left, 0), Math.max(top, 0), Math.min(right, innerWidth), Math.min(bottom, innerHeight)];
    const shares = at ? [0] : [0.5, 0.3, 0.7, 0.1, 0.9];
    for (const [across, down] of shares.flatMap((down) => shares.map((across) => [across, down]))) {
      const [x, y] = [view[0] + widthOf(view) * across, view[1] + heightOf(view) * down];
      const hit = elementAt(x, y);
      if (hit && reaches(hit, element)) return [x, y];
      if (hit) obstacle = `the mouse lands on ${describe(hit)} instead`;
    }
  };
  let found = point();
  const scrolled = !found && scrollToCentre(element, region);
  found ??= scrolled ? point() : null;
  const slides = (animation) => isPassing(animation) && animation.effect.getKeyframes().some((frame) =>
    Object.keys(frame).some((name) => /^(transform|translate|scale|left|top|right|bottom|margin|width|height|max)/.test(name)));
  const moving = lineage(element).some((outer) => outer.getAnimations().some(slides));
  return { point: found, obstacle: found ? null : obstacle, scrolled, moving };
}

const isPassing = (animation) => animation.playState === "running" && animation.effect.getComputedTiming().endTime < 5000;

let changes = 0;
new MutationObserver(() => changes++).observe(document, { subtree: true, childList: true, attributes: true, characterData: true });

// Whether any listener in clock.js answered.
function signal(name) {
  if (name === "hold") instant.clear();
  return windows().filter((view) => !view.dispatchEvent(new view.Event(secret + name, { cancelable: true }))).length > 0;
}

// Animations share the timers' lease (see clock.js), for the toast that fades out by itself.
let stalled = new Map();
let stalling = 0;
function renew(lease) {
  clearTimeout(stalling);
  for (const [animation, rate] of stalled) if (animation.playbackRate === 0) animation.playbackRate = rate;
  stalled = new Map();
  signal("renew");
  const stall = () => {
    for (const animation of windows().flatMap((view) => view.document.getAnimations()).filter(isPassing)) {
      if (!stalled.has(animation)) stalled.set(animation, animation.playbackRate);
      animation.playbackRate = 0;
    }
    stalling = setTimeout(stall, 100);
  };
  stalling = setTimeout(stall, lease);
}

function activity(horizon) {
  const animating = windows().some((view) => view.document.getAnimations().some(isPassing));
  return { changes, loaded: document.readyState === "complete", pending: animating || signal(horizon) };
}

// An animation that ended since the last frame is reported in the next, and a held page would never hear of it.
async function whenTold(pause, our) {
  if (!document.hidden) await new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
  pause(our);
}

const nextFrame = () => new Promise((done) => requestAnimationFrame(() => setTimeout(() => done(activity("soon")))));
const test = (wording, texts, whole) => texts.map((text) => matches(matcher(wording, whole), whole ? text : tidy(text)));

// A style value as the browser would compute it, so that `red` and `#f00` are one colour.
function computed(value) {
  if (!CSS.supports("color", value)) return value;
  const pen = new OffscreenCanvas(1, 1).getContext("2d");
  pen.fillStyle = value;
  return pen.fillStyle;
}

function sameStyle(wanted, actual) {
  return wanted.startsWith("/") ? test(wanted, [actual])[0] : computed(wanted).toLowerCase() === computed(actual).toLowerCase();
}

return {
  find, containers, factsOfEach, aim, locate, takeOut, putBack, scrollTo, activity, signal, renew, nextFrame, test, sameStyle,
  hasFocus, isOpen, isTyping, sliderValue, thumb, outline, forgetTexts, passedTexts, scrollOffset,
  whenTold, isScrolledAway, selected, ...survey,
};
