import { spawn, type ChildProcessWithoutNullStreams } from "node:child_process";
import { once } from "node:events";
import { homedir } from "node:os";
import { createInterface } from "node:readline";
import { setTimeout } from "node:timers/promises";
import { Client, type ClientOptions } from "./client";
import type { Status } from "./protocol";

const startMilliseconds = 30_000;

/** The server writes its cache before it answers a shutdown. */
const stopMilliseconds = 4_000;

/** One run of the server: a process, and the client that speaks to it. */
export class Session {
  readonly client: Client;
  /** Says how the process ended, once it has. */
  readonly ended: Promise<string>;
  private readonly process: ChildProcessWithoutNullStreams;

  constructor(command: string, options: ClientOptions, onStatus: (status: Status) => void) {
    // Not in the workspace, as Windows looks for programs in the current folder first.
    this.process = spawn(command, ["lsp"], { cwd: homedir(), windowsHide: true });
    this.ended = once(this.process, "exit").then(
      ([code, signal]) => (signal ? `it was ended by ${String(signal)}` : `it exited with code ${String(code)}`),
      (error: unknown) => explain(error as NodeJS.ErrnoException),
    );
    createInterface(this.process.stderr).on("line", (line) => options.output.info(line));
    this.client = new Client({ reader: this.process.stdout, writer: this.process.stdin }, options);
    this.client.onNotification("faultline/status", onStatus);
  }

  /** Resolves once the server answers, or else with the reason that it does not. */
  async start(): Promise<string | undefined> {
    if (this.process.pid === undefined) {
      return this.ended;
    }
    const silence = setTimeout(startMilliseconds, "it does not answer as a language server", { ref: false });
    const failure = Promise.race([this.ended, silence]);
    // How the process ends says more than the client's error does.
    return Promise.race([failure, this.client.start().then(() => undefined, () => failure)]);
  }

  async stop(): Promise<void> {
    // The client refuses if it has not started, or if the process is gone.
    await this.client.dispose(stopMilliseconds).catch(() => undefined);
    this.process.kill("SIGKILL");
  }
}

function explain(error: NodeJS.ErrnoException): string {
  switch (error.code) {
    case "ENOENT":
      return "it was not found";
    case "EACCES":
      return "it is not executable";
    default:
      return error.message;
  }
}
