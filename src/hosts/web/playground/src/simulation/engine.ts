import { type Remote, wrap } from "comlink";
import { compile } from "lope";
import type { WorkerApi } from "./worker.ts";

/** It is compiled once, for all workers. */
export const wasm = compile("lope.wasm.xz");

/** A worker, which is ended if it does not answer in time. */
export class Engine {
  private readonly worker = new Worker("worker.js", { type: "module" });
  private readonly api = wrap<WorkerApi>(this.worker);
  private readonly waiting = new Set<(reason: Error) => void>();

  constructor() {
    this.worker.onerror = (event) => this.end(new Error(event.message || "worker.js did not load"));
  }

  async call<Result>(seconds: number, ask: (api: Remote<WorkerApi>) => Promise<Result>) {
    const { promise, resolve, reject } = Promise.withResolvers<Result>();
    // Beats are counted, as a clock would also count the time for which the computer slept.
    let beats = 0;
    const watchdog = setInterval(() => {
      if (++beats > seconds) this.end(new Error(`it gave no answer for ${seconds} seconds`));
    }, 1000);
    this.waiting.add(reject);
    ask(this.api).then(resolve, reject);
    try {
      return await promise;
    } finally {
      clearInterval(watchdog);
      this.waiting.delete(reject);
    }
  }

  end(reason = new Error("it was ended")): void {
    this.worker.terminate();
    for (const reject of this.waiting) reject(reason);
  }
}
