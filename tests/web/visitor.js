// Uses the playground as a person does: through its labels, its keys and what it shows.
import assert from "node:assert/strict";

const PATIENCE = 120_000; // ms. Nothing waits this long unless it has failed.

/** Drawing in software is most of a test's cost, so most tests step through a paused world. */
function pauseEachProject() {
  const pause = () => document.querySelector("#pause[aria-label=Pause]")?.click();
  addEventListener("DOMContentLoaded", () => {
    new MutationObserver(pause).observe(document.querySelector("title"), { childList: true });
  });
}

export class Visitor {
  /** Each test has a browser profile of its own, in which only `site` may be fetched. */
  static async arrive(
    browser,
    site,
    test,
    { address = "", running = false, viewport = { width: 800, height: 460 } } = {},
  ) {
    const context = await browser.newContext({ viewport, deviceScaleFactor: 0.5 });
    const faults = [];
    context.setDefaultTimeout(PATIENCE);
    context.on(
      "request",
      (request) => request.url().startsWith(site) || faults.push(request.url()),
    );
    context.on("weberror", (error) => faults.push(error.error().stack));
    context.on("console", (message) => message.type() === "error" && faults.push(message.text()));
    if (!running) await context.addInitScript(pauseEachProject);
    test.after(async () => {
      await context.close();
      assert.deepEqual(faults, []);
    });
    return Visitor.openTab(context, site + address);
  }

  static async openTab(context, url) {
    const visitor = new Visitor(await context.newPage());
    await visitor.page.goto(url);
    await visitor.settle();
    return visitor;
  }

  constructor(page) {
    this.page = page;
  }

  /** Waits until a scene plays and none is starting. */
  async settle() {
    await this.page.locator("#stage[aria-busy=false]:has(#curtain:empty)").waitFor();
  }

  button = (name) => this.page.getByRole("button", { name, exact: true });
  press = (name) => this.button(name).click();
  text = (id) => this.page.locator(`#${id}`).textContent();
  time = async () => parseFloat(await this.text("time"));
  position = async () => (await this.text("position")).split(",").map(Number);

  sees(id, hasText) {
    return this.page.locator(`#${id}`, { hasText }).waitFor({ state: "attached" });
  }

  /** Waits until the number in an element is within a range. */
  async seesBetween(id, low, high) {
    const isWithin = ([id, low, high]) => {
      const value = parseFloat(document.getElementById(id).textContent);
      return value >= low && value <= high;
    };
    await this.page.waitForFunction(isWithin, [id, low, high]);
  }

  async playFor(seconds) {
    await this.seesBetween("time", (await this.time()) + seconds, 1e9);
  }

  /** Pauses, and waits for the frame that was under way. */
  async pause() {
    await this.press("Pause");
    await this.drawn();
  }

  async drawn() {
    await this.page.locator("#stage[data-still]").waitFor();
  }

  /** Runs exactly so many ticks. The clicks fall in one frame, which saves drawing each. */
  async step(ticks) {
    const click = (button, ticks) => Array.from({ length: ticks }, () => button.click());
    await this.button("Step").evaluate(click, ticks);
    await this.drawn();
  }

  async restart() {
    await this.press("Restart");
    await this.settle();
  }

  async choose(example) {
    await this.page.locator("#open-menu").click();
    await this.page.getByRole("link", { name: example }).click();
    await this.sees("title", example);
    await this.settle();
  }

  open = (file) =>
    this.page.locator("#tabs button", { has: this.page.getByText(file, { exact: true }) }).click();

  async source(file) {
    await this.open(file);
    return (await this.page.locator(".cm-line").allTextContents()).join("\n");
  }

  async write(file, text) {
    await this.open(file);
    await this.page.locator(".cm-content").focus();
    await this.page.keyboard.press("Control+a");
    await this.page.keyboard.insertText(text);
    await this.sees("saved", /Saved|as you type/);
  }

  async add(file, text) {
    await this.press("New file");
    await this.page.keyboard.insertText(file);
    await this.page.keyboard.press("Enter");
    await this.write(file, text);
  }

  /** Waits for an error, and gives the text of the line that is marked. */
  async errorLine(message) {
    await this.sees("problems", message);
    return this.page.locator(".cm-line:has(.cm-lintRange-error)").textContent();
  }

  mended = () => this.page.locator("#problems:empty").waitFor({ state: "attached" });

  async drop(name, bytes) {
    const carry = ([name, bytes]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([Uint8Array.from(atob(bytes), (c) => c.charCodeAt(0))], name));
      return transfer;
    };
    const dataTransfer = await this.page.evaluateHandle(carry, [name, bytes.toString("base64")]);
    await this.page.dispatchEvent("#view", "drop", { dataTransfer });
  }

  async link() {
    await this.press("Share");
    const link = await this.page.getByRole("textbox", { name: "Link" }).inputValue();
    await this.press("Close");
    return link;
  }

  async reload() {
    await this.page.reload();
    await this.settle();
  }

  /** The shares of the view that are of a bay horse's colour, and of grass. */
  async colours() {
    const count = async (png) => {
      const image = await createImageBitmap(new Blob([new Uint8Array(png)]));
      const canvas = new OffscreenCanvas(image.width, image.height).getContext("2d");
      canvas.drawImage(image, 0, 0);
      const { data } = canvas.getImageData(0, 0, image.width, image.height);
      const shares = { bay: 0, grass: 0 };
      for (let i = 0; i < data.length; i += 4) {
        const [r, g, b] = data.subarray(i, i + 3);
        if (r > 1.4 * g && g > 1.2 * b) shares.bay += 4 / data.length;
        if (g > 1.15 * r && g > 1.3 * b) shares.grass += 4 / data.length;
      }
      return shares;
    };
    return this.page.evaluate(count, [...(await this.page.locator("#view").screenshot())]);
  }
}
