import { CancellationTokenSource, commands, EventEmitter, type CancellationToken } from "vscode";
import { ExecuteCommandRequest } from "vscode-languageclient";
import type { ClientOptions } from "./client";
import { complain } from "./messages";
import { programSetting, type Program } from "./program";
import type { Commands, Status } from "./protocol";
import { Session } from "./session";
import { messageOf } from "./text";

const maxRestarts = 3;
const crashMemoryMilliseconds = 5 * 60_000;

export type State = Status | { state: "indexing" | "stopped" };

/** Keeps the server running, and says once what to do when it cannot. */
export class Server {
  private readonly changed = new EventEmitter<State>();
  readonly onDidChange = this.changed.event;
  state: State = { state: "indexing" };

  private session: Session | undefined;
  /** Starts and stops take turns. */
  private turn = Promise.resolve();
  private crashes: number[] = [];

  constructor(
    private readonly findProgram: () => Program,
    private readonly options: ClientOptions,
  ) {}

  restart(): Promise<void> {
    this.crashes = [];
    return this.relaunch();
  }

  stop(): Promise<void> {
    // At once, as a server that never answers would hold up the turn.
    const ending = this.endSession();
    return (this.turn = this.turn.then(() => ending).then(() => this.endSession()));
  }

  /** Runs one of the server's commands, which sees every edit made so far. */
  async ask<Name extends keyof Commands>(
    name: Name,
    argument: Commands[Name]["argument"],
    token: CancellationToken = new CancellationTokenSource().token,
  ): Promise<Commands[Name]["result"]> {
    await this.turn;
    if (!this.session) {
      throw new Error('the server is not running. Run "Faultline: Restart Server".');
    }
    const params = { command: `faultline.${name}`, arguments: [argument] };
    return (await this.session.client.sendRequest(ExecuteCommandRequest.type, params, token)) as Commands[Name]["result"];
  }

  private async endSession(): Promise<void> {
    const { session } = this;
    this.session = undefined;
    await session?.stop();
  }

  private relaunch(): Promise<void> {
    return (this.turn = this.stop().then(() => this.launch()));
  }

  private async launch(): Promise<void> {
    this.set({ state: "indexing" });
    const { command, remedy } = this.findProgram();
    const refuse = (reason: string): void =>
      this.giveUp(`cannot start ${command}: ${reason}. ${remedy}`, {
        "Open Setting": () => commands.executeCommand("workbench.action.openSettings", programSetting),
      });

    this.options.output.info(`Starting ${command}`);
    let session: Session;
    try {
      session = this.session = new Session(command, this.options, (status) => this.set(status));
    } catch (error) {
      refuse(messageOf(error));
      return;
    }
    const failure = await session.start();
    if (session !== this.session) {
      return;
    }
    if (failure) {
      refuse(failure);
    } else {
      void session.ended.then((how) => this.recover(session, how));
    }
  }

  private recover(session: Session, how: string): void {
    if (session !== this.session) {
      return; // we ended it
    }
    const now = Date.now();
    this.crashes = [...this.crashes.filter((then) => now - then < crashMemoryMilliseconds), now];
    if (this.crashes.length <= maxRestarts) {
      this.options.output.warn(`Restarting the server: ${how}.`);
      void this.relaunch();
      return;
    }
    this.giveUp(`the server crashed ${this.crashes.length} times and was not restarted: ${how}. Look at its output, then restart it.`, {
      "Restart Server": () => this.restart(),
    });
  }

  private giveUp(message: string, actions: Record<string, () => unknown>): void {
    void this.stop();
    this.set({ state: "stopped" });
    this.options.output.error(message);
    complain(message, { ...actions, "Show Output": () => this.options.output.show() });
  }

  private set(state: State): void {
    this.state = state;
    this.changed.fire(state);
  }
}
