// `compare`: loads both pages again and again, with their sides swapped, until the answer is settled
// or the time is up.

import type { Picture } from '../../analysis/diff/types.js'
import { inBrowser } from '../record/in-browser.js'
import type { Interrupts, Listener, RecordOptions } from '../record/options.js'
import { softwareWarnings } from '../record/software-warnings.js'
import { loadBoth, type Load, type Sides } from './load-both.js'
import { Schedule } from './schedule.js'
import { Pictures } from './pictures.js'
import { describeFlaw, lossesSince } from './flaws.js'

/** Under the display's cap a GPU lowers its clock to fit the work, which hides a change. */
const UNCAPPED_FLAGS = ['--disable-frame-rate-limit', '--disable-gpu-vsync']

/** How often the comparison begins again, later, after a load whose scene grew. */
const MAX_RESTARTS = 2

export interface CompareOptions extends Omit<RecordOptions, 'url' | 'frames' | 'seconds' | 'runs'> {
  urls: Sides<string>
  /** Gives both pages the same clock and random numbers. */
  sameScene: boolean
  /** Gives each side's first recording a picture of its page. */
  keepsPictures: boolean
  /** When it should be over, on the process's clock. */
  endMs: number
}

export interface Comparison {
  loads: Load[]
  picture: Picture
  warnings: string[]
  /** Why it can't pass, whatever its figures are. */
  flaws: string[]
  /** What went wrong. The loads before it are whole. */
  error?: Error
}

/** `isSettled` is given the loads so far, and says whether more are of no use. */
export async function compare(
  { urls, sameScene, keepsPictures, endMs, ...shared }: CompareOptions,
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
  let loads: Load[] = []
  let pictures = new Pictures()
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
    let schedule = new Schedule(endMs)
    /** The latest that was set aside, as its scene grew. */
    let grown: Load | undefined
    let restarts = 0
    while (schedule.beginLoad(performance.now())) {
      const title = `Load ${loads.length + 1}`
      listener.progress(`${title}: opening both pages`)
      const load = await loadBoth(setup, {
        isHeadFirst: loads.length % 2 === 1,
        pictures,
        notBefore: grown?.end ?? { frames: 0, ms: 0 },
        progress: (text) => listener.progress(`${title}: ${text}`),
        awaitsPicture: !loads.some(({ flaws }) => flaws.some(({ kind }) => kind === 'blank')),
        measuringMs() {
          listener.progress(`${title}: the pages are taking turns`)
          return schedule.measuringMs(performance.now())
        },
      })
      if (grown) load.flaws.push(...lossesSince(grown, load))
      const hasChanged = [...loads, load].some(({ flaws }) =>
        flaws.some(({ kind }) => kind === 'changed'),
      )
      const change = load.flaws.find(({ kind }) => kind === 'grew')
      if (change && !hasChanged && restarts++ < MAX_RESTARTS) {
        warn(
          `${change.side}: the scene changed (${change.what}), so the comparison begins again, after that`,
        )
        // Earlier loads may have ended before the change.
        ;[loads, pictures, schedule] = [[], new Pictures(), new Schedule(endMs)]
        grown = load
        continue
      }
      loads.push(load)
      schedule.isSettled = isSettled(loads) || load.flaws.length > 0
    }
  })
  for (const warning of softwareWarnings(loads.flatMap(({ base, head }) => [base, head])))
    warn(warning)
  for (const side of keepsPictures ? (['base', 'head'] as const) : []) {
    const [first, page] = [loads[0]?.[side][0], loads[0]?.images[side]]
    if (first && page) first.recording.facts!.pictures = { page, scopes: [], notes: [] }
  }
  const flaws = [...new Set(loads.flatMap((load) => load.flaws).map(describeFlaw))].sort()
  return { loads, picture: pictures.result, warnings: [...doubts], flaws, error }
}
