import type { Input, Point } from "../protocol.ts";

const dragPixels = 6;
const zoomOfANotch = 1.3;

function distance(one: Point, other: Point): number {
  return Math.hypot(one.x - other.x, one.y - other.y);
}

/** Turns the mouse and fingers on the picture into inputs. Two fingers stand for the wheel. */
export function followPointer(
  canvas: HTMLElement,
  send: (input: Input) => void,
  takesWheel: () => boolean,
): void {
  const held = new Map<number, Point>();
  let pressed: Point = { x: 0, y: 0 };
  let hasMoved = false;
  const pointOf = (event: MouseEvent): Point => {
    const { left, top } = canvas.getBoundingClientRect();
    return { x: event.clientX - left, y: event.clientY - top };
  };

  canvas.onpointerdown = (event) => {
    if (event.button !== 0) return;
    pressed = pointOf(event);
    held.set(event.pointerId, pressed);
    hasMoved = held.size > 1;
    canvas.setPointerCapture(event.pointerId);
    send({ kind: "point", ...pressed });
  };
  canvas.onpointermove = (event) => {
    const now = pointOf(event);
    const before = held.get(event.pointerId);
    if (!before) return send({ kind: "point", ...now });
    held.set(event.pointerId, now);
    hasMoved ||= distance(now, pressed) > dragPixels;
    const other = [...held].find(([id]) => id !== event.pointerId)?.[1];
    if (other) {
      const growth = Math.max(distance(now, other), 1) / Math.max(distance(before, other), 1);
      const notches = Math.log(growth) / Math.log(zoomOfANotch);
      send({ kind: "wheel", x: (now.x + other.x) / 2, y: (now.y + other.y) / 2, notches });
    } else if (hasMoved) {
      send({ kind: "drag", ...pressed, moved: { x: now.x - before.x, y: now.y - before.y } });
    }
  };
  canvas.onpointerup = (event) => {
    if (held.delete(event.pointerId) && !hasMoved) send({ kind: "click", ...pressed });
  };
  canvas.onpointercancel = (event) => {
    held.delete(event.pointerId);
    send({ kind: "leave" });
  };
  // After a tap, the tooltip stays although the finger has left.
  canvas.onpointerleave = (event) => event.pointerType === "touch" || send({ kind: "leave" });
  canvas.onwheel = (event) => {
    if (!takesWheel()) return;
    event.preventDefault();
    const notch = event.deltaMode === WheelEvent.DOM_DELTA_PIXEL ? 100 : 3;
    send({ kind: "wheel", ...pointOf(event), notches: -event.deltaY / notch });
  };
}
