// Runs in the page before its own scripts. It fixes the starting time and the random seed, and makes the page's time
// stand still while we look at it. Between looks its timers run on a short lease, and then wait for us. So a short
// toast is seen however slow the machine is.
//
// We signal by events with a secret name. The listeners call only functions saved here: a page that could run code
// inside one would learn the name from window.event, and could then tell when it is being looked at.
({ secret, shift, seed, lease }) => {
  const { apply, construct } = Reflect;
  const { max, min, imul } = Math;
  const NativeDate = Date;
  const dateNow = Date.now;
  const sinceLoad = performance.now.bind(performance);
  const nativeSet = setTimeout.bind(window);
  const nativeClear = clearTimeout.bind(window);
  const nativeFrame = requestAnimationFrame.bind(window);
  const preventDefault = Event.prototype.preventDefault;

  let heldAt = 0;
  let held = 0;
  const now = () => sinceLoad() - held;
  const today = () => Math.floor(dateNow() + shift - held);
  addEventListener(`${secret}hold`, () => (heldAt = sinceLoad()));
  addEventListener(`${secret}release`, () => (held += sinceLoad() - heldAt));

  performance.now = now;
  NativeDate.now = today;
  window.Date = NativeDate.prototype.constructor = new Proxy(NativeDate, {
    construct: (target, args, derived) => construct(target, args.length ? args : [today()], derived),
    apply: () => new NativeDate(today()).toString(),
  });
  // A frame's own time is the animations', which stops and starts at slightly other moments than this clock.
  let frame = { native: -1, time: 0 };
  window.requestAnimationFrame = (callback) => nativeFrame((native) => {
    if (native !== frame.native) frame = { native, time: now() };
    callback(frame.time);
  });

  // With no window there is no print dialog, and a working Print button would seem to do nothing.
  const nativeAlert = alert.bind(window);
  window.print = () => nativeAlert("[printing]");

  // The browser expires cookies by the real date.
  const cookie = Object.getOwnPropertyDescriptor(Document.prototype, "cookie");
  const realDate = (all, key, date) => key + new NativeDate(NativeDate.parse(date) - shift + held).toUTCString();
  Object.defineProperty(Document.prototype, "cookie", {
    ...cookie,
    set(text) {
      apply(cookie.set, this, [String(text).replace(/(;\s*expires=)([^;]+)/i, realDate)]);
    },
  });

  // The timers' own clock. Date is not leased, since a page that spins until some time would then never finish.
  let leaseEnd = Infinity;
  let lapsed = 0;
  const timerNow = () => min(now() - lapsed, leaseEnd);
  addEventListener(`${secret}renew`, () => {
    const reached = timerNow();
    lapsed = now() - reached;
    leaseEnd = reached + lease;
    for (const id in timers) if (!timers[id].native) arm(timers[id]);
  });

  const timers = { __proto__: null };
  let lastId = 0;
  const arm = (timer) => (timer.native = timer.due > leaseEnd ? 0 : nativeSet(fire, max(0, timer.due - timerNow()) + 0.5, timer));
  const fire = (timer) => {
    if (timer.due - timerNow() > 2) return arm(timer);
    if (timer.repeats) {
      timer.due = max(timer.due + timer.delay, timerNow());
      arm(timer);
    } else {
      delete timers[timer.id];
    }
    if (typeof timer.callback === "function") apply(timer.callback, window, timer.args);
    else (0, eval)(String(timer.callback));
  };
  const schedule = (repeats) => (callback, wait, ...args) => {
    const delay = max(0, wait | 0);
    const timer = { id: ++lastId, callback, args, repeats, delay, due: timerNow() + delay, native: 0 };
    arm((timers[timer.id] = timer));
    return timer.id;
  };
  window.setTimeout = schedule(false);
  window.setInterval = schedule(true);
  window.clearTimeout = window.clearInterval = (id) => {
    if (timers[id]) nativeClear(timers[id].native);
    delete timers[id];
  };
  const answerIfDueWithin = (milliseconds) => (event) => {
    for (const id in timers) {
      if (!timers[id].repeats && timers[id].due - timerNow() <= milliseconds) return apply(preventDefault, event, []);
    }
  };
  addEventListener(`${secret}soon`, answerIfDueWithin(800));
  addEventListener(`${secret}later`, answerIfDueWithin(2100));

  // Each load gets the next seed. With the same one, ids made after a reload would repeat those made before it.
  let state = seed;
  addEventListener(`${secret}reseed`, () => (state = (imul(state, 747796405) + 12345) | 0));
  Math.random = () => {
    let bits = (state = (state + 0x9e3779b9) | 0);
    bits = imul(bits ^ (bits >>> 16), 0x85ebca6b);
    bits = imul(bits ^ (bits >>> 13), 0xc2b2ae35);
    return ((bits ^ (bits >>> 16)) >>> 0) / 2 ** 32;
  };
}
