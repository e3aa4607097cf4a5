import {
  type Binding,
  type Device,
  type DeviceHost,
  type Pair,
  isForPage,
  maskOf,
  pastDeadZone,
} from "./device.js";
import { element, mount } from "./overlay.js";

// A thumb this far from where it landed holds the stick right over.
const STICK_PIXELS = 44;
const RADIANS_A_PIXEL = 0.006;

interface Finger {
  /** The button that it holds, if any. It can look around meanwhile. */
  binding?: Binding;
  /** For the finger on the stick, where the stick's middle is. */
  centre?: Pair;
  at: Pair;
}

/** A stick that comes to the thumb, the game's buttons, and a drag on the right half to look. */
export class TouchScreen implements Device {
  private readonly knob = element("div");
  private readonly stick = mount(element("div", "tickwire-stick", this.knob));
  private readonly pad = mount(element("div", "tickwire-buttons"));
  private readonly bindingOf = new Map<Element, Binding>();
  private readonly fingers = new Map<number, Finger>();

  constructor(private readonly host: DeviceHost) {
    const { surface, signal, bindings } = host;
    for (const binding of bindings) {
      const button = Object.assign(element("div", "", binding.label), { role: "button" });
      this.bindingOf.set(this.pad.appendChild(button), binding);
    }
    addEventListener("pointerdown", (event) => this.land(event), { signal });
    addEventListener("pointermove", (event) => this.slide(event), { signal });
    addEventListener("pointerup", (event) => this.lift(event), { signal });
    addEventListener("pointercancel", (event) => this.lift(event), { signal });
    // A finger that rests would open a menu.
    const keepMenuShut = (event: Event): unknown => this.fingers.size && event.preventDefault();
    addEventListener("contextmenu", keepMenuShut, { signal });

    const { touchAction } = surface.style;
    surface.style.touchAction = "none";
    signal.addEventListener("abort", () => {
      surface.style.touchAction = touchAction;
      this.stick.remove();
      this.pad.remove();
    });
  }

  get move(): Pair {
    const { centre, at } = this.thumb ?? {};
    if (!centre || !at) return [0, 0];
    return pastDeadZone((at[0] - centre[0]) / STICK_PIXELS, (at[1] - centre[1]) / STICK_PIXELS);
  }

  get buttons(): number {
    return maskOf(this.host.bindings, (binding) => this.holds(binding));
  }

  show(isShown: boolean): void {
    this.stick.hidden = this.pad.hidden = !isShown;
  }

  letGo(): void {
    this.fingers.clear();
    this.draw();
  }

  private get thumb(): Finger | undefined {
    return [...this.fingers.values()].find(({ centre }) => centre);
  }

  private holds(binding: Binding): boolean {
    return [...this.fingers.values()].some((finger) => finger.binding === binding);
  }

  private land(event: PointerEvent): void {
    const { host, stick } = this;
    const target = event.target as Element;
    const binding = this.bindingOf.get(target);
    const isOnStick = stick.contains(target);
    const isOnSurface = host.surface.contains(target) && !isForPage(event);
    if (event.pointerType === "mouse" || !host.isPlaying()) return;
    if (!binding && !isOnStick && !isOnSurface) return;
    event.preventDefault(); // A tap would come again as a mouse's click.

    const finger: Finger = { binding, at: [event.clientX, event.clientY] };
    this.show(true);
    if (!binding && !this.thumb && (!host.canLook || event.clientX < innerWidth / 2)) {
      const { x, y, width, height } = stick.getBoundingClientRect();
      const home: Pair = [x + width / 2, y + height / 2];
      finger.centre = isOnStick ? home : finger.at;
      stick.style.translate = `${finger.centre[0] - home[0]}px ${finger.centre[1] - home[1]}px`;
    }
    this.fingers.set(event.pointerId, finger);
    this.report();
  }

  private slide({ pointerId, clientX, clientY }: PointerEvent): void {
    const finger = this.fingers.get(pointerId);
    if (!finger) return;
    const [x, y] = finger.at;
    finger.at = [clientX, clientY];
    if (!finger.centre) {
      this.host.turn((clientX - x) * RADIANS_A_PIXEL, (clientY - y) * RADIANS_A_PIXEL);
    }
    this.report();
  }

  private lift({ pointerId }: PointerEvent): void {
    if (this.fingers.delete(pointerId)) this.report();
  }

  private report(): void {
    this.draw();
    this.host.changed(this);
  }

  private draw(): void {
    if (!this.thumb) this.stick.style.translate = "";
    this.knob.style.translate = this.move.map((share) => `${share * STICK_PIXELS}px`).join(" ");
    for (const [button, binding] of this.bindingOf) button.ariaPressed = `${this.holds(binding)}`;
  }
}
