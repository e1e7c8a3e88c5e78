import { hold } from "../client.js";
import { reportFailure } from "./notices.js";

/** This tab's hold on a live run. */
export class Hold {
  /** @type {Promise<Awaited<ReturnType<typeof hold>> | void> | null} */
  #held = null;

  get isTaken() {
    return this.#held !== null;
  }

  take() {
    this.#held ??= hold().catch(reportFailure);
    return this.#held;
  }

  /** Lets one cycle run. */
  async step() {
    await (await this.take())?.step().catch(reportFailure);
  }

  release() {
    this.#held?.then((held) => held?.release());
    this.#held = null;
  }
}
