// What the commands that record a page share: signals, and a prompt exit.

import { setImmediate as nextTurn } from 'node:timers/promises'
import type { Interrupts, Listener } from '../../node/record/options.js'
import { TabNotChosen } from '../../node/open-tab/find-tab.js'
import { pageErrorIn } from '../../node/record/page-error.js'
import { stackLines } from '../../views/scope-info-text.js'
import { complain, inform, showProgress, warn } from './console.js'

export const EXIT_INTERRUPTED = 130
const SAME_SIGNAL_MS = 200
const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const

/** A user's module or a silent connection may hold a handle that would keep the process alive. */
export function exitSoon(): void {
  setTimeout(() => process.stdout.write('', () => process.exit())).unref()
}

/** `work` also saves what it captured, as after it a signal ends the process at once. */
export async function untilInterrupted<Outcome>(
  work: (listener: Listener, interrupts: Interrupts) => Promise<Outcome>,
): Promise<{ outcome: Outcome; wasInterrupted: boolean }> {
  const stop = new AbortController()
  const hurry = new AbortController()
  let wasInterrupted = false
  let signalledMs = -Infinity
  const onSignal = () => {
    // A wrapper such as npx passes Ctrl-C on, so that it arrives twice at once.
    if (performance.now() - signalledMs < SAME_SIGNAL_MS) return
    signalledMs = performance.now()
    if (hurry.signal.aborted) {
      complain('interrupted three times, so whatever was not yet written is lost')
      // Puppeteer kills its browser as the process exits.
      process.exit(EXIT_INTERRUPTED)
    }
    if (wasInterrupted) inform('Stopping. Ctrl-C once more quits without saving.')
    const controller = wasInterrupted ? hurry : stop
    controller.abort(new Error('interrupted'))
    wasInterrupted = true
  }
  // A user's module may leave a promise unawaited. Node would exit on it, with nothing saved.
  const onStray = (error: Error) =>
    stop.abort(new Error(`an error was not handled: ${error?.message ?? error}`))
  const listener = { progress: showProgress, warn }
  for (const signal of SIGNALS) process.on(signal, onSignal)
  process.on('uncaughtException', onStray)
  try {
    const outcome = await work(listener, { stop: stop.signal, hurry: hurry.signal })
    // Signals that came while the thread was busy are heard in the next whole turn of the loop.
    await nextTurn().then(nextTurn)
    return { outcome, wasInterrupted }
  } finally {
    showProgress('')
    process.off('uncaughtException', onStray)
    for (const signal of SIGNALS) process.off(signal, onSignal)
  }
}

/** What ended a run, with the page's stack if the page threw it, or the tabs that it could have meant. */
export function complainOfRun(error: Error): void {
  complain(error.message)
  for (const line of stackLines(pageErrorIn(error)?.pageStack ?? [])) inform(line)
  if (error instanceof TabNotChosen) for (const line of error.tabLines) inform(`  ${line}`)
}
