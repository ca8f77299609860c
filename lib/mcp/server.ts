// Serves the tools over stdio: one call at a time, with progress, until the client goes.

import { McpServer, type CallToolResult, type ServerContext } from '@modelcontextprotocol/server'
import { serveStdio } from '@modelcontextprotocol/server/stdio'
import { version } from '../../package.json'
import type { Answer } from '../views/answers/answer.js'
import { printable, shortened } from '../views/terminal-text.js'
import { Profiler, type ServerOptions } from './profiler.js'
import { reworded, toFailure, toResult } from './result.js'
import { type Input, INSTRUCTIONS, type ToolName, TOOLS } from './tools.js'

/** Also when there is nothing new to say, as a client may time out without. */
const PROGRESS_MS = 1000
const MAX_PROGRESS_CHARACTERS = 120
const MAX_WARNINGS = 4
const IDLE_MINUTES = 15
const CLOSED = 'close_page closed the page'
const CLOSES_THE_PAGE: ToolName[] = ['profile_page', 'compare_pages']

type Handlers = { [Name in ToolName]: (input: Input<Name>, signal: AbortSignal) => Promise<Answer> }

/** Resolves once `over` is aborted, and every browser has gone. */
export async function serve(options: ServerOptions, over: AbortSignal): Promise<void> {
  const calls = new Calls(options, over)
  const connection = serveStdio(() => {
    const server = new McpServer(
      { name: 'webgl-profiler', version },
      { instructions: INSTRUCTIONS },
    )
    for (const [name, tool] of Object.entries(TOOLS))
      server.registerTool(name, tool, (input: unknown, context: ServerContext) =>
        calls.answer(name as ToolName, input, context),
      )
    return server
  })
  await new Promise((resolve) => over.addEventListener('abort', resolve))
  await Promise.all([calls.end(), connection.close()])
}

class Calls {
  readonly #profiler: Profiler
  readonly #handlers: Handlers
  readonly #over: AbortSignal
  #latest: Promise<unknown> = Promise.resolve()
  #idleTimer: NodeJS.Timeout | undefined
  /** These three are of the call that is running. */
  #running: AbortController | undefined
  #progress = ''
  #warnings = new Set<string>()

  constructor(options: ServerOptions, over: AbortSignal) {
    this.#over = over
    const profiler = (this.#profiler = new Profiler(options, {
      progress: (text) => void (this.#progress = text),
      warn: (message) => void this.#warnings.add(reworded(message)),
    }))
    this.#handlers = {
      profile_page: (input, signal) => profiler.profilePage(input, signal),
      find_fixes: () => profiler.pageTools().findFixes(),
      explain_scope: (input) => profiler.pageTools().explainScope(input),
      try_change: (input) => profiler.pageTools().tryChange(input),
      compare_pages: (input, signal) => profiler.comparePages(input, signal),
      close_page: async () => {
        await profiler.close(CLOSED)
        return { summary: 'No page is open now.' }
      },
    }
  }

  async answer(name: ToolName, input: unknown, context: ServerContext): Promise<CallToolResult> {
    const cancel = cancellerOf(context)
    const running = this.#running
    // These close the page anyway, and so needn't wait for work on it that nobody wants.
    if (name === 'close_page' || (CLOSES_THE_PAGE.includes(name) && running?.signal.aborted)) {
      running?.abort(new Error(CLOSED))
      void this.#profiler.close(name === 'close_page' ? CLOSED : `${name} closed the page`)
    }
    const stopProgress = this.#sendProgress(context)
    const answering = this.#latest.then(() => this.#run(name, input, cancel))
    this.#latest = answering
    return answering.finally(stopProgress)
  }

  async end(): Promise<void> {
    await this.#profiler.close('the server is ending')
    await this.#latest
  }

  /** Never rejects. */
  async #run(name: ToolName, input: unknown, cancel: AbortController): Promise<CallToolResult> {
    const signal = AbortSignal.any([cancel.signal, this.#over])
    this.#running = cancel
    clearTimeout(this.#idleTimer)
    this.#progress = ''
    this.#warnings.clear()
    const warnings = (...more: string[]) =>
      [...new Set([...more, ...this.#warnings])].slice(0, MAX_WARNINGS)
    try {
      signal.throwIfAborted()
      const answer = await this.#handlers[name](input as never, signal)
      if (!answer.fields) return toResult(answer)
      const own = ((answer.fields?.warnings ?? []) as string[]).map(reworded)
      return toResult({ ...answer, fields: { ...answer.fields, warnings: warnings(...own) } })
    } catch (error) {
      return toFailure(name, error as Error, warnings())
    } finally {
      this.#running = undefined
      const close = () =>
        this.#profiler.close(`the page was closed after ${IDLE_MINUTES} minutes with no question`)
      this.#idleTimer = setTimeout(close, IDLE_MINUTES * 60_000).unref()
    }
  }

  /** Returns the undo. */
  #sendProgress({ mcpReq }: ServerContext): () => void {
    const progressToken = mcpReq._meta?.progressToken
    let progress = 0
    const timer = setInterval(() => {
      if (progressToken === undefined || mcpReq.signal.aborted) return
      const message = printable(shortened(reworded(this.#progress), MAX_PROGRESS_CHARACTERS))
      const params = { progressToken, progress: ++progress, message }
      mcpReq.notify({ method: 'notifications/progress', params }).catch(() => {})
    }, PROGRESS_MS)
    return () => clearInterval(timer)
  }
}

/** A client's reason for cancelling may be any value, and a run wants an error. */
function cancellerOf({ mcpReq: { signal } }: ServerContext): AbortController {
  const controller = new AbortController()
  const cancel = () => controller.abort(new Error('the call was cancelled'))
  if (signal.aborted) cancel()
  signal.addEventListener('abort', cancel)
  return controller
}
