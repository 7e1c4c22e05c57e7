// Lets a press through only if the person can have meant it. It must be on a control that they have
// had time to see where it is, and must not be the second half of a double tap. Every control on
// every screen is covered, with nothing to remember when adding one.

const CONTROLS = "a, button, input, summary, textarea, [data-control]";
// What can lie over a control, which is as good as new once that has gone.
const COVERS = ".asking, .notice";
const SLIGHT_MOVE_PIXELS = 8;
const TIME_TO_SEE_MS = 500;
// A cell that has been in view all along need only be seen to light up, so quick play stays quick.
const TIME_TO_REACT_MS = 150;
const DOUBLE_TAP_MS = 500;
const DOUBLE_TAP_PIXELS = 20;

/**
 * When each control can first have been seen as it now is.
 * @type {WeakMap<Element, number>}
 */
const seenAt = new WeakMap();
/**
 * The same for its place, which matters to a finger and not to a key.
 * @type {WeakMap<Element, number>}
 */
const foundAt = new WeakMap();
/** @type {{control: Element, time: number, x: number, y: number, byKey: boolean} | null} */
let lastPress = null;
/** When the finger came down, or the key. A click is only its end. */
let pressBegan = 0;
/** What the person last used: "pointer", "key", or "" if they have yet to touch the page. */
export let lastInput = "";

/** @type {(a: DOMRect, b: DOMRect) => boolean} */
const overlap = (a, b) =>
  a.left < b.right && b.left < a.right && a.top < b.bottom && b.top < a.bottom;

/** The controls that can be pressed, each with where it is. */
function survey() {
  const area = document.querySelector("dialog[open]") ?? document;
  const covers = [...area.querySelectorAll(COVERS)];
  const found = new Map();
  for (const control of area.querySelectorAll(CONTROLS)) {
    const box = control.getBoundingClientRect();
    const hides = (/** @type {Element} */ cover) =>
      !cover.contains(control) && overlap(cover.getBoundingClientRect(), box);
    if (control.closest("[inert]") || covers.some(hides)) continue;
    found.set(control, { box, enabled: control.getAttribute("aria-disabled") !== "true" });
  }
  return found;
}

/**
 * Whether it now reaches where it did not, by more than a finger can tell.
 * @type {(before: DOMRect, after: DOMRect) => boolean}
 */
function hasMoved(before, after) {
  const across = Math.max(before.left - after.left, after.right - before.right);
  const down = Math.max(before.top - after.top, after.bottom - before.bottom);
  return Math.max(across, down) > SLIGHT_MOVE_PIXELS;
}

/**
 * Runs `change` on the document, and notes the controls that it brings or moves.
 * @param {() => void} change
 */
export function watchControls(change) {
  const earlier = survey();
  change();
  const now = performance.now();
  for (const [control, { box, enabled }] of survey()) {
    const before = earlier.get(control);
    if (before && hasMoved(before.box, box)) foundAt.set(control, now + TIME_TO_SEE_MS);
    if (!before) {
      seenAt.set(control, now + TIME_TO_SEE_MS);
    } else if (enabled && !before.enabled && !control.hasAttribute("data-repeats")) {
      seenAt.set(control, Math.max(seenAt.get(control) ?? 0, now + TIME_TO_REACT_MS));
    }
  }
}

/**
 * A control with `data-repeats`, such as a step through the moves, takes any number of presses.
 * @type {(control: Element, x: number, y: number, byKey: boolean) => boolean}
 */
function isSecondTap(control, x, y, byKey) {
  if (!lastPress || pressBegan - lastPress.time >= DOUBLE_TAP_MS) return false;
  if (control === lastPress.control)
    return !control.matches("[data-repeats], textarea, input:not([type])");
  if (byKey) return lastPress.byKey;
  return Math.hypot(x - lastPress.x, y - lastPress.y) < DOUBLE_TAP_PIXELS;
}

/** @param {Event} event */
const controlOf = ({ target }) => (target instanceof Element ? target.closest(CONTROLS) : null);

/** @type {(control: Element, x: number, y: number, byKey: boolean) => boolean} */
function isMeant(control, x, y, byKey) {
  const seen = pressBegan >= (seenAt.get(control) ?? 0);
  const found = byKey || pressBegan >= (foundAt.get(control) ?? 0);
  return seen && found && !isSecondTap(control, x, y, byKey);
}

/** @param {Event} event */
function swallow(event) {
  if (event.type !== "touchstart") event.preventDefault();
  event.stopPropagation();
}

/** @param {MouseEvent} event */
function judgeClick(event) {
  const control = controlOf(event);
  if (!control) return;
  const { clientX: x, clientY: y } = event;
  const byKey = event.detail === 0;
  // A screen reader clicks with neither a finger nor a key before it.
  if (byKey) pressBegan = event.timeStamp;
  // An arrow key clicks a radio button, and is no press.
  if (byKey && control.matches("[type=radio]")) return;
  if (isMeant(control, x, y, byKey)) lastPress = { control, time: pressBegan, x, y, byKey };
  else swallow(event);
}

/**
 * A slider or a field acts before any click.
 * @param {MouseEvent | TouchEvent} event
 */
function judgeGrip(event) {
  const control = controlOf(event);
  const { clientX, clientY } = "touches" in event ? event.touches[0] : event;
  if (control?.matches("input, textarea") && !isMeant(control, clientX, clientY, false)) {
    swallow(event);
  }
}

/** @param {KeyboardEvent} event */
function judgeKey(event) {
  lastInput = "key";
  const presses = ["Enter", " ", "Escape"].includes(event.key);
  if (!presses) lastPress = null;
  const held =
    event.repeat && event.key !== " " && !controlOf(event)?.matches("[data-repeats], textarea");
  if (presses && held) swallow(event);
}

/** @param {PointerEvent} event */
function notePointer(event) {
  lastInput = "pointer";
  pressBegan = event.timeStamp;
}

export function guardPresses() {
  const first = { capture: true };
  addEventListener("pointerdown", notePointer, first);
  addEventListener("touchstart", judgeGrip, { ...first, passive: true });
  addEventListener("mousedown", judgeGrip, first);
  addEventListener("click", judgeClick, first);
  addEventListener("keydown", judgeKey, first);
}
