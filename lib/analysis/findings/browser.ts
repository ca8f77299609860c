// Findings of the browser's own: its work on the page around the canvas, and its drawing in software.

import { NS_PER_MS } from '../../model/recording.js'
import { sum } from '../../model/statistics.js'
import type { BrowserTask, BrowserWork } from '../../model/thread.js'
import type { Finding, Report } from '../report-types.js'
import { BROWSER_SHARE, MISS_RATIO, SLOWEST_REFRESH_MS } from '../thresholds.js'
import { counted, formatNs, listed, PLAIN_FINDING } from './rules/rule.js'

export const BROWSER_ROW = "the browser's own work"
/** With so many of its frames slow for no known reason, a page is traced even if most keep up. */
const UNEXPLAINED_FRAMES = { share: 0.1, count: 15 }
/** Where the browser takes this much of each frame, a busy moment is enough to make one late. */
const NEARLY_ALL_SHARE = 0.7

const WORDS: Record<BrowserTask, [what: string, advice: string]> = {
  layout: [
    "works out the page's styles and layout",
    'Change fewer elements in each frame, and move them with transform, not left and top. Or draw labels in the canvas.',
  ],
  painting: [
    'paints the page around the canvas',
    'Pause or hide animated images and CSS animations meanwhile, and put no filter, shadow or translucent layer over what changes.',
  ],
  decoding: [
    'decodes images',
    'Show smaller or still images, or a video in place of an animated one.',
  ],
}

/** Whether the browser's trace could explain it. */
export function mayBeHeldByBrowser({ pace, script, slowFrames, frames }: Report): boolean {
  if (!pace || pace.limit === 'page') return false
  const unexplained =
    slowFrames?.worst.filter(
      ({ ms, unexplainedMs }) => unexplainedMs > (ms - slowFrames.usualMs) / 2,
    ) ?? []
  const browserMs = script?.find(({ name }) => name === BROWSER_ROW)?.ms ?? 0
  return (
    pace.limit === 'unexplained' ||
    (pace.limit !== 'display' && browserMs >= pace.intervalMs * BROWSER_SHARE) ||
    unexplained.length >= Math.min(frames * UNEXPLAINED_FRAMES.share, UNEXPLAINED_FRAMES.count)
  )
}

export function browserFindings(
  { intervalMs, tasks, beside }: BrowserWork,
  { pace }: Report,
): Finding[] {
  const periodMs = pace?.refreshMs ?? SLOWEST_REFRESH_MS
  const ms = Math.min(sum(tasks.map((task) => task.ms)), intervalMs)
  const share = intervalMs > periodMs * MISS_RATIO ? BROWSER_SHARE : NEARLY_ALL_SHARE
  if (ms < intervalMs * share || tasks.length === 0) return []
  const [first, ...others] = [...tasks].sort((a, b) => b.ms - a.ms)
  const [what, advice] = WORDS[first.task]
  const also = others
    .filter((task) => task.ms >= ms / 5)
    .map((task) => `${formatNs(task.ms * NS_PER_MS)} of it ${task.task}`)
  const things = Object.entries({
    image: beside.images,
    video: beside.videos,
    'CSS animation': beside.animations,
  })
  const inView = things.flatMap(([noun, count]) =>
    count > 0 && first.task !== 'layout' ? counted(count, noun) : [],
  )
  const cause =
    first.stack.length > 0
      ? `as ${first.stack[0].function ?? 'this line'} changes the page`
      : inView.length > 0 && `with ${listed(inView)} in view`
  const message = [`the browser ${what} in every frame`, ...also, cause].filter(Boolean).join(', ')
  const isByScript = first.stack.length > 0
  return [
    {
      ...PLAIN_FINDING,
      kind: 'browser',
      subject: first.task,
      message,
      advice: isByScript ? WORDS.layout[1] : advice,
      when: 'every frame',
      ms,
      stack: first.stack,
    },
  ]
}

export function softwareFinding(renderer: string): Finding {
  return {
    ...PLAIN_FINDING,
    kind: 'browser',
    subject: 'software rendering',
    message: `the browser draws in software, on the CPU, and so far slower than a GPU would: ${renderer}`,
    advice:
      "Turn on hardware acceleration in the browser's settings, update the graphics driver, and see chrome://gpu for what blocks it. On a machine with no GPU, pass --software.",
    when: 'every frame',
  }
}
