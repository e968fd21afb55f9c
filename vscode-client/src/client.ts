import type { LogOutputChannel } from "vscode";
import {
  CloseAction,
  ErrorAction,
  LanguageClient,
  RevealOutputChannelOn,
  type InitializeParams,
  type Middleware,
  type StreamInfo,
} from "vscode-languageclient/node";
import type { Filter } from "./languages";

export interface ClientOptions {
  documentSelector: Filter[];
  middleware: Middleware;
  output: LogOutputChannel;
}

/** A language client for one run of the server. It neither restarts that nor shows errors: Server does both. */
export class Client extends LanguageClient {
  constructor(streams: StreamInfo, { documentSelector, middleware, output }: ClientOptions) {
    super("faultline", "Faultline", () => Promise.resolve(streams), {
      documentSelector,
      middleware,
      markdown: { isTrusted: false, supportHtml: false, supportThemeIcons: false },
      outputChannel: output,
      revealOutputChannelOn: RevealOutputChannelOn.Never,
      initializationFailedHandler: () => false,
      errorHandler: {
        error: () => ({ action: ErrorAction.Continue, handled: true }),
        closed: () => ({ action: CloseAction.DoNotRestart, handled: true, message: "The connection to the server closed." }),
      },
    });
  }

  // The library forces some notifications, whatever its options say.
  override error(message: string, data?: unknown): void {
    super.error(message, data, false);
  }

  protected override fillInitializeParams(params: InitializeParams): void {
    super.fillInitializeParams(params);
    params.capabilities.experimental = { faultlineStatus: true };
    // Our status item shows indexing, and one spinner is enough.
    params.capabilities.window = { ...params.capabilities.window, workDoneProgress: false };
  }
}
