// Input for a page as a list of steps, since the server runs no code that it is sent.

import { setTimeout as sleep } from 'node:timers/promises'
import type { KeyInput, Page } from 'puppeteer-core'
import { z } from 'zod/v4'
import type { PageScript } from '../node/record/options.js'

const MAX_STEPS = 20
const MAX_STEP_SECONDS = 20
const ELEMENT_WAIT_MS = 10_000
const DRAG_MOVES = 30
const MOVE_MS = 16

const STEP = z.strictObject({
  action: z.enum(['click', 'drag', 'wheel', 'press', 'wait']),
  selector: z
    .string()
    .max(500)
    .optional()
    .describe("CSS, for click, drag and wheel. Default: the viewport's middle"),
  dx: z.number().optional().describe('Pixels to drag'),
  dy: z.number().optional().describe('Pixels to drag or scroll'),
  key: z.string().max(30).optional().describe('For press, such as Enter or ArrowUp'),
  seconds: z
    .number()
    .min(0)
    .max(MAX_STEP_SECONDS)
    .optional()
    .describe('How long to wait, or to hold the key'),
})

export const STEPS = z.array(STEP).min(1).max(MAX_STEPS)

type Step = z.infer<typeof STEP>

export function scriptOf(steps: Step[] | undefined): PageScript | undefined {
  if (steps?.some(({ action, key }) => action === 'press' && !key))
    throw new Error('a press step needs a key, such as Enter')
  return (
    steps &&
    (async (page) => {
      for (const step of steps) await take(step, page)
    })
  )
}

async function take(step: Step, page: Page): Promise<void> {
  const { action, key, seconds = action === 'wait' ? 1 : 0.1, dx = 0, dy = 0 } = step
  const { mouse, keyboard } = page
  if (action === 'wait') return sleep(seconds * 1000)
  if (action === 'press') {
    await keyboard.down(key as KeyInput)
    await sleep(seconds * 1000)
    return keyboard.up(key as KeyInput)
  }
  const { x, y } = await pointOf(step, page)
  await mouse.move(x, y)
  if (action === 'wheel') return mouse.wheel({ deltaX: dx, deltaY: dy })
  await mouse.down()
  for (let move = 1; action === 'drag' && move <= DRAG_MOVES; move++) {
    await mouse.move(x + (dx * move) / DRAG_MOVES, y + (dy * move) / DRAG_MOVES)
    await sleep(MOVE_MS)
  }
  await mouse.up()
}

async function pointOf({ selector }: Step, page: Page): Promise<{ x: number; y: number }> {
  if (selector === undefined)
    return page.evaluate(() => ({ x: innerWidth / 2, y: innerHeight / 2 }))
  const element = await page.waitForSelector(selector, { visible: true, timeout: ELEMENT_WAIT_MS })
  await element!.scrollIntoView()
  return element!.clickablePoint()
}
