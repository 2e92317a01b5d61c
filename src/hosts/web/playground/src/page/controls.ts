// The keyboard, the pointer and the gamepad, by Lope's names for their controls.
import { byId } from "./dom.ts";

const DRAG_TURN = 0.25; // degrees for each pixel
const CLICK_SLACK = 5; // pixels
const TURN_RATE = 120; // degrees a second
const ZOOM_RATE = 1.5; // a second, as a power of e
const WHEEL_ZOOM = 0.001; // the same, for each pixel
const DEAD_ZONE = 0.15;

// In the order of the standard gamepad.
const PAD_BUTTONS =
  "a b x y leftshoulder rightshoulder lefttrigger righttrigger back start leftstick rightstick dpup dpdown dpleft dpright".split(
    " ",
  );
const PAD_AXES = ["leftx", "lefty", "rightx", "righty"];
const MOUSE_BUTTONS = ["mouse_left", "mouse_middle", "mouse_right"];

/** The keys that the page itself uses in the view. */
const OWN_KEYS = "w a s d left right up down minus equals backspace".split(" ");

/** Keys go by their position, as in lope-play. Shift, Control and Alt each have two names. */
function namesOf(code: string): string[] {
  const [, key, side] =
    /^(Shift|Ctrl|Alt)(Left|Right)$/.exec(code.replace("Control", "Ctrl")) ?? [];
  const names = key
    ? [key, `${side}_${key}`]
    : [code.replace(/^(Key|Digit|Arrow)/, "").replace("Equal", "equals")];
  return names.map((name) => name.toLowerCase());
}

function readPads(): [string, number][] {
  const pads = (navigator.getGamepads?.() ?? []).filter((pad) => pad?.mapping === "standard");
  return pads
    .flatMap((pad) => [
      ...PAD_BUTTONS.map((name, i): [string, number] => [
        `pad_${name}`,
        pad!.buttons[i]?.value ?? 0,
      ]),
      ...PAD_AXES.map((name, i): [string, number] => [`pad_${name}`, pad!.axes[i] ?? 0]),
    ])
    .filter(([, value]) => Math.abs(value) > DEAD_ZONE);
}

export interface Reading {
  controls: Record<string, number>;
  yaw: number;
  pitch: number;
  zoom: number;
  rewinding: boolean;
  /** In shares of the view's width and height. */
  click?: [x: number, y: number];
}

export class Controls {
  /** The controls that the scene has bound. The page's own use of one gives way. */
  bound = new Set<string>();
  private readonly held = new Set<string>();
  private readonly pressed = new Set<string>();
  private motion = { yaw: 0, pitch: 0, zoom: 0, click: undefined as Reading["click"] };
  private drag?: { id: number; x: number; y: number; travel: number };

  /** `shortcuts` are called when their key is pressed, and `moved` at any use of the view. */
  constructor(
    private readonly shortcuts: Map<string, (repeat: boolean) => void>,
    private readonly moved: () => void,
  ) {
    const view = byId("view");
    view.addEventListener("keydown", (event) => this.keyDown(event));
    view.addEventListener("keyup", (event) =>
      namesOf(event.code).forEach((name) => this.held.delete(name)),
    );
    view.addEventListener("blur", () => this.held.clear());
    view.addEventListener("pointerdown", (event) => this.pointerDown(view, event));
    view.addEventListener("pointermove", (event) => this.pointerMove(event));
    view.addEventListener("pointerup", (event) => this.pointerUp(view, event));
    view.addEventListener("lostpointercapture", () => {
      this.drag = undefined;
      for (const button of MOUSE_BUTTONS) this.held.delete(button);
    });
    view.addEventListener("contextmenu", (event) => event.preventDefault());
    view.addEventListener("wheel", (event) => this.wheel(event), { passive: false });
  }

  get active(): boolean {
    return this.held.size > 0 || readPads().length > 0;
  }

  /** What has happened since the last reading, `seconds` ago. */
  read(seconds: number): Reading {
    const keys = [...this.held, ...this.pressed].map((name) => [name, 1]);
    const controls: Reading["controls"] = Object.fromEntries([...keys, ...readPads()]);
    const own = (name: string) => (this.bound.has(name) ? 0 : (controls[name] ?? 0));
    const { yaw, pitch, zoom, click } = this.motion;
    this.pressed.clear();
    this.motion = { yaw: 0, pitch: 0, zoom: 0, click: undefined };
    return {
      controls,
      yaw: yaw + TURN_RATE * seconds * (own("left") - own("right") - own("pad_rightx")),
      pitch: pitch + (TURN_RATE / 2) * seconds * (own("up") - own("down") - own("pad_righty")),
      zoom: Math.exp(zoom + ZOOM_RATE * seconds * (own("minus") - own("equals"))),
      rewinding: own("backspace") + own("pad_dpleft") > 0,
      click,
    };
  }

  private press(name: string): void {
    this.held.add(name);
    this.pressed.add(name);
    this.moved();
  }

  /** Tab always leaves the view, and the browser keeps its own shortcuts. */
  private keyDown(event: KeyboardEvent): void {
    const foreign = (down: boolean, key: string) =>
      down && ![key, `left_${key}`, `right_${key}`].some((name) => this.bound.has(name));
    if (
      event.code === "Tab" ||
      event.metaKey ||
      foreign(event.ctrlKey, "ctrl") ||
      foreign(event.altKey, "alt")
    )
      return;
    for (const name of namesOf(event.code)) {
      if (this.bound.has(name) || OWN_KEYS.includes(name)) this.press(name);
      else if (this.shortcuts.has(name)) this.shortcuts.get(name)!(event.repeat);
      else continue;
      event.preventDefault();
    }
  }

  private pointerDown(view: HTMLElement, event: PointerEvent): void {
    if (this.drag) return;
    view.setPointerCapture(event.pointerId);
    this.drag = { id: event.pointerId, x: event.clientX, y: event.clientY, travel: 0 };
    const button = MOUSE_BUTTONS[event.button];
    if (button && this.bound.has(button)) this.press(button);
  }

  private pointerMove({ pointerId, clientX: x, clientY: y }: PointerEvent): void {
    const drag = this.drag;
    if (drag?.id !== pointerId) return;
    drag.travel += Math.hypot(x - drag.x, y - drag.y);
    if (drag.travel > CLICK_SLACK) {
      this.motion.yaw -= DRAG_TURN * (x - drag.x);
      this.motion.pitch -= DRAG_TURN * (y - drag.y);
      this.moved();
    }
    Object.assign(drag, { x, y });
  }

  private pointerUp(view: HTMLElement, event: PointerEvent): void {
    const isClick = this.drag?.id === event.pointerId && this.drag.travel <= CLICK_SLACK;
    if (!isClick || event.button !== 0 || this.bound.has("mouse_left")) return;
    this.motion.click = [event.offsetX / view.clientWidth, event.offsetY / view.clientHeight];
    this.moved();
  }

  private wheel(event: WheelEvent): void {
    event.preventDefault();
    this.motion.zoom += WHEEL_ZOOM * event.deltaY;
    this.moved();
  }
}
