// Runs `--script` on a page that takes turns. Its input waits for the page's turn, or a whole drag
// would pass while the page is held, and give one frame.

import type { Page } from 'puppeteer-core'
import { runUserScript } from '../record/load-page.js'
import type { PageScript } from '../record/options.js'
import type { Contestant } from './contestant.js'

const DEVICES: (string | symbol)[] = ['mouse', 'keyboard', 'touchscreen']

export class ScriptInTurns {
  isRunning = false
  readonly #script: PageScript
  readonly #side: Contestant

  constructor(script: PageScript, side: Contestant) {
    this.#script = script
    this.#side = side
  }

  start(): void {
    const { page, recording } = this.#side
    const before = () => this.#side.ownTurn()
    const inTurns = viewOf<Page>(page, (value, key) =>
      DEVICES.includes(key)
        ? viewOf(value as object, (method) =>
            typeof method === 'function'
              ? (...args: unknown[]) => before().then(() => method(...args))
              : method,
          )
        : value,
    )
    this.isRunning = true
    before()
      .then(() => runUserScript(this.#script, inTurns, '--script'))
      .catch((error) => recording.guard.fail(error))
      .finally(() => (this.isRunning = false))
  }
}

/** Methods are bound to the real object, which has private fields. */
function viewOf<Target extends object>(
  target: Target,
  change: (value: unknown, key: string | symbol) => unknown,
): Target {
  return new Proxy(target, {
    get(_, key) {
      const value: unknown = Reflect.get(target, key)
      return change(typeof value === 'function' ? value.bind(target) : value, key)
    },
  })
}
