// The only code that runs scripts. Each worker plays one scene once, and is then ended.
import { expose } from "comlink";
import { load, LopeError } from "lope";
import type { Version } from "../project/project.ts";
import { Game } from "./game.ts";
import { inspect } from "./inspect.ts";
import { problemOf } from "./problems.ts";
import type { Input, Opening, Problem } from "./protocol.ts";

let game: Game;

const api = {
  async start(wasm: WebAssembly.Module, { scene, files }: Version, opening: Opening) {
    const lope = await load({ wasm });
    let problem: Problem | undefined;
    try {
      game = new Game(lope, files, scene === opening.scene ? opening : { scene });
    } catch (error) {
      if (!(error instanceof LopeError)) throw error;
      problem = problemOf(error);
    }
    return { problem, settings: lope.settings };
  },
  edit: (changes: Map<string, Uint8Array | undefined>) => game.edit(changes),
  frame: (input: Input) => game.frame(input),
  inspect: async (wasm: WebAssembly.Module, name: string, bytes: Uint8Array) =>
    inspect(await load({ wasm }), name, bytes),
};

export type WorkerApi = typeof api;

expose(api);
