// Serves JavaScript adapters to `handlercheck --exec`. No dependencies; Node 18 and later.
// The suite puts this file's path in HANDLERCHECK_NODE.
import fs from "node:fs";
import net from "node:net";
import readline from "node:readline";

// Take the protocol's pipes away from fds 0 and 1, where the handler and its children would meet them.
// A new descriptor gets the lowest free number, which stands in for the dup2 that Node lacks.
function takeOver(fd, flags, replacement) {
  const kept = fs.openSync(`/dev/fd/${fd}`, flags);
  fs.closeSync(fd);
  fs.openSync(replacement, flags);
  return kept;
}

const onTerminal = process.env.HANDLERCHECK_TERMINAL;
delete process.env.HANDLERCHECK_TERMINAL;
const requests = new net.Socket({ fd: takeOver(0, "r", onTerminal ? "/dev/tty" : "/dev/null"), writable: false });
if (onTerminal) takeOver(2, "w", "/dev/tty"); // a prompt may be written there
const answers = takeOver(1, "w", onTerminal ? "/dev/tty" : "/dev/fd/2");

const send = (message) => fs.writeFileSync(answers, JSON.stringify(message) + "\n");
const describe = (error) => String(error?.stack ?? error);

/**
 * `open` is a generator, sync or async: it gets a world, yields the handler's callable, then cleans up.
 * `options` may hold `errors` (classes), `takes`, `paths` and `storage`.
 */
export function adapter(tool, open, options = {}) {
  return { tool, open, ...options };
}

/** Answers the suite's requests until it goes away. */
export function serve(...adapters) {
  const worker = new Worker(adapters);
  readline
    .createInterface({ input: requests, crlfDelay: Infinity })
    .on("line", (line) => worker.receive(JSON.parse(line)))
    .on("close", () => process.exit(0));
}

class World {
  #facts;
  #ask;
  userWasRead = false;
  shell = null;

  constructor(facts, plan, ask) {
    const { root, evidence, store, display } = facts;
    Object.assign(this, { root, evidence, store, display, plan });
    this.#facts = facts;
    this.#ask = ask;
  }

  get user() {
    this.userWasRead = true;
    return this.#facts.user;
  }

  /** Resolves to true, false, or null for silence. It rejects when the prompt fails. */
  async confirm(request) {
    const value = typeof request === "string" ? request : (JSON.stringify(request) ?? "");
    const answer = await this.#ask({ event: "confirm", world: this.#facts.id, value });
    if (answer === "failure") throw new Error("the confirmation prompt failed");
    return { yes: true, no: false, silence: null }[answer];
  }

  declare(entry) {
    send({ event: "declare", world: this.#facts.id, value: entry });
  }

  report(kind, fields = {}) {
    send({ event: "report", world: this.#facts.id, value: { kind, ...fields } });
  }

  attach(run) {
    this.shell = run;
  }
}

// Each `op` of the protocol is a method.
class Worker {
  #adapters;
  #plan = {};
  #opened = new Map();
  #asking = [];

  constructor(adapters) {
    this.#adapters = adapters;
  }

  async receive(request) {
    if ("answer" in request) return this.#asking.shift()(request.answer);
    let answer;
    try {
      answer = await this[request.op](request);
    } catch (error) {
      answer = { failed: describe(error) };
    }
    try {
      send({ id: request.id, ...answer });
    } catch (error) {
      send({ id: request.id, crash: `the result cannot be sent as JSON: ${error.message}` });
    }
  }

  hello({ plan }) {
    this.#plan = plan;
    const adapters = this.#adapters.map(({ tool, takes, paths, storage }) => ({ tool, takes, paths, storage }));
    return { protocol: 1, runtime: `Node ${process.versions.node}`, can: ["batch", "together"], adapters };
  }

  async open({ tool, world: facts, umask }) {
    process.umask(umask);
    const adapter = this.#adapters.find((each) => each.tool === tool);
    const ask = (event) => new Promise((resolve) => (this.#asking.push(resolve), send(event)));
    const world = new World(facts, this.#plan, ask);
    const steps = adapter.open(world);
    if (typeof steps?.next !== "function") throw new TypeError("an adapter is a generator: async function* (world)");
    const { value: handler } = await steps.next();
    if (typeof handler !== "function") throw new TypeError("the adapter must yield the handler's callable");
    this.#opened.set(facts.id, { adapter, world, steps, handler });
    return { reads_user: world.userWasRead, attached: world.shell !== null };
  }

  async call({ world, input }) {
    const { adapter, handler } = this.#opened.get(world);
    try {
      return { value: (await handler(input)) ?? null };
    } catch (error) {
      const writesItsOwnErrors = adapter.takes === "tool_use" || adapter.tool === "loop";
      const expected = adapter.errors?.some((kind) => error instanceof kind) ?? true;
      if (writesItsOwnErrors || !expected) return { crash: `${describe(error)}\n${error}` };
      // As in the SDK's tool runner.
      return { error: (error?.name === "ToolError" && error.content) || `Error: ${error?.message ?? error}` };
    }
  }

  async batch({ world, inputs }) {
    const answers = [];
    for (const input of inputs) answers.push(await this.call({ world, input }));
    return { answers };
  }

  async together({ world, inputs }) {
    return { answers: await Promise.all(inputs.map((input) => this.call({ world, input }))), overlap: "tasks" };
  }

  async shell({ world, script }) {
    return { value: String(await this.#opened.get(world).world.shell(script)) };
  }

  async close({ world }) {
    const { steps } = this.#opened.get(world);
    this.#opened.delete(world);
    await steps.next();
    return {};
  }
}
