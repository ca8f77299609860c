// `compare`: opens a browser, and compares two pages in it at each moment that was asked for.

import { inBrowser } from '../record/in-browser.js'
import type { Interrupts, Listener, RecordOptions } from '../record/options.js'
import { softwareWarnings } from '../record/software-warnings.js'
import { describeFlaw } from './flaws.js'
import { Jump } from './jump.js'
import type { Load, Sides } from './load-both.js'
import { loadUntilSettled, type Moment } from './load-until-settled.js'
import { doubtsAboutMoments, saidOf } from './moment-doubts.js'
import { Pictures } from './pictures.js'

/** Under the display's cap a GPU lowers its clock to fit the work, which hides a change. */
const UNCAPPED_FLAGS = ['--disable-frame-rate-limit', '--disable-gpu-vsync']

export interface CompareOptions extends Omit<RecordOptions, 'url' | 'frames' | 'seconds' | 'runs'> {
  urls: Sides<string>
  /** Gives both pages the same clock and random numbers. */
  sameScene: boolean
  /** The seconds of the animation to compare at, in order. It needs `sameScene`. */
  at?: number[]
  /** Gives each side's first recording of a moment a picture of its page. */
  keepsPictures: boolean
  /** When it should be over, on the process's clock. */
  endMs: number
}

export interface Comparison {
  /** Those that have a whole load. Without `at`, there is at most one. */
  moments: Moment[]
  warnings: string[]
  /** Why it can't pass, whatever its figures are. */
  flaws: string[]
  /** What went wrong. The loads before it are whole. */
  error?: Error
}

/** `isSettled` is given a moment's loads so far, and says whether more are of no use. */
export async function compare(
  { urls, sameScene, at, keepsPictures, endMs, ...shared }: CompareOptions,
  isSettled: (loads: Load[]) => boolean,
  listener: Listener,
  interrupts: Interrupts,
): Promise<Comparison> {
  const browserArg = [...UNCAPPED_FLAGS, ...(shared.browserArg ?? [])]
  const common = {
    ...shared,
    browserArg,
    frames: null,
    seconds: null,
    runs: 1,
    sampling: false,
    checksDistortion: false,
    isCompared: true,
  }
  const options = { base: { ...common, url: urls.base }, head: { ...common, url: urls.head } }
  const turns = { epochMs: sameScene ? Date.now() : null }
  const asked = (at ?? [null]).map((atSeconds): Moment => ({
    atSeconds,
    loads: [],
    pictures: new Pictures(),
  }))
  const doubts = new Set<string>()
  const warned = new Set<string>()
  const warn = (message: string) =>
    void (warned.has(message) || (warned.add(message), listener.warn(message)))

  const error = await inBrowser(options.base, listener, interrupts, async (browser, settings) => {
    const setup = {
      browser,
      settings: { ...settings, turns },
      options,
      listener: { ...listener, warn },
      interrupts,
      doubts,
    }
    const jump = new Jump()
    // Each has loads of its own, so that no moment's scene depends on how long another was measured.
    for (const [index, moment] of asked.entries()) {
      const { atSeconds } = moment
      const nowMs = performance.now()
      await loadUntilSettled(setup, moment, {
        endMs: nowMs + (endMs - nowMs) / (asked.length - index),
        isSettled,
        jump: atSeconds === null ? null : (rounds) => jump.to(atSeconds, rounds),
      })
    }
  })
  const moments = asked.filter(({ loads }) => loads.length > 0)
  const pages = moments.flatMap(({ loads }) => loads.flatMap(({ base, head }) => [base, head]))
  for (const warning of softwareWarnings(pages)) warn(warning)
  if (keepsPictures) for (const { loads } of moments) keepPictures(loads[0])
  const flaws = moments.flatMap((moment) =>
    moment.loads.flatMap(({ flaws }) => flaws.map((flaw) => saidOf(moment, describeFlaw(flaw)))),
  )
  const warnings = [...doubts, ...doubtsAboutMoments(asked)]
  return { moments, warnings, flaws: [...new Set(flaws)].sort(), error }
}

function keepPictures(load: Load): void {
  for (const side of ['base', 'head'] as const) {
    const [first, page] = [load[side][0], load.images[side]]
    if (first && page) first.recording.facts!.pictures = { page, scopes: [], notes: [] }
  }
}
