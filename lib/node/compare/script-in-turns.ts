// Runs `--script` on a page that takes turns. Its input waits for the page's turn, or a whole drag
// would pass while the page is held, and give one frame.

import type { Mouse, Page } from 'puppeteer-core'
import { runUserScript } from '../record/load-page.js'
import type { PageScript } from '../record/options.js'
import type { Side } from './side.js'

const DEVICES: (string | symbol)[] = ['mouse', 'keyboard', 'touchscreen']

type Point = [x: number, y: number]

export class ScriptInTurns {
  isRunning = false
  #pointer: Point = [0, 0]
  readonly #script: PageScript
  readonly #side: Side

  constructor(script: PageScript, side: Side) {
    this.#script = script
    this.#side = side
  }

  start(): void {
    const { page, recording } = this.#side
    const before = () => this.#side.ownTurn()
    const inTurns = viewOf<Page>(page, (device, key) =>
      DEVICES.includes(key)
        ? viewOf(device as object, (method, name) => {
            if (key === 'mouse' && name === 'move') return this.#move
            if (typeof method !== 'function') return method
            return async (...args: unknown[]) => {
              if (key === 'mouse' && name === 'click') this.#pointer = args.slice(0, 2) as Point
              await before()
              return method(...args)
            }
          })
        : device,
    )
    this.isRunning = true
    before()
      .then(() => runUserScript(this.#script, inTurns, '--script'))
      .catch((error) => recording.guard.fail(error))
      .finally(() => (this.isRunning = false))
  }

  /** Each step of a move waits for itself. */
  #move: Mouse['move'] = async (x, y, { steps = 1 } = {}) => {
    const [fromX, fromY] = this.#pointer
    this.#pointer = [x, y]
    for (let step = 1; step <= steps; step++) {
      await this.#side.ownTurn()
      const share = step / steps
      await this.#side.page.mouse.move(fromX + (x - fromX) * share, fromY + (y - fromY) * share)
    }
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
