import type { ServerOptions } from '../../mcp/profiler.js'
import { serve } from '../../mcp/server.js'
import { exitSoon } from '../io/browser-run.js'
import { inform } from '../io/console.js'

export async function run(options: ServerOptions): Promise<number> {
  if (process.stdin.isTTY)
    inform(
      'This serves a coding agent, which should start it. Give the agent this command; Ctrl-C ends it here.',
    )
  const over = new AbortController()
  const end = () => over.abort(new Error('the client has gone'))
  process.stdin.on('end', end).on('close', end)
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP']) process.on(signal, end)
  await serve(options, over.signal)
  exitSoon()
  return 0
}
