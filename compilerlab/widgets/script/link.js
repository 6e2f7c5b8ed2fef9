// The way to a widget's other half, in the kernel.

const ENDINGS = ["restarting", "autorestarting", "terminating", "dead"];

export class Link {
  /** @type {Map<number, (reply: Message | null) => void>} */
  #waiting = new Map();

  /**
   * @param {Model} model
   * @param {(message: Message) => void} onMessage For what the kernel says without being asked.
   * @param {() => void} onEnd
   */
  constructor(model, onMessage, onEnd) {
    this.model = model;
    model.on("msg:custom", (message) => {
      // A reply goes to every tab that has the notebook open, and is only for the one that asked.
      if (message.ticket === undefined) onMessage(message);
      else this.#waiting.get(message.ticket)?.(message);
    });
    const end = () => {
      onEnd();
      for (const resolve of this.#waiting.values()) resolve(null);
    };
    const { kernel } = model.widget_manager;
    kernel?.statusChanged.connect((_, status) => ENDINGS.includes(status) && end());
    kernel?.disposed.connect(end); // It was shut down or swapped for another, or its notebook was closed.
    model.on("comm:close", end);
  }

  /** @param {object} message */
  tell(message) {
    this.model.send(message);
  }

  /**
   * @param {object} request
   * @returns {Promise<Message | null>}
   */
  async ask(request) {
    const ticket = Math.floor(Math.random() * Number.MAX_SAFE_INTEGER);
    const reply = await new Promise((resolve) => {
      this.#waiting.set(ticket, resolve);
      this.tell({ ...request, ticket });
    });
    this.#waiting.delete(ticket);
    return reply;
  }
}
