// `compare`: loads both pages again and again, with their sides swapped, until the answer is settled
// or the time is up.

import type { Picture } from '../../analysis/diff/types.js'
import { inBrowser } from '../record/in-browser.js'
import type { Interrupts, Listener, RecordOptions } from '../record/options.js'
import { softwareWarnings } from '../record/software-warnings.js'
import { loadBoth, type PairedContext, type Sides } from './load-both.js'
import { Schedule } from './schedule.js'
import { Pictures } from './pictures.js'

/** Under the display's cap a GPU lowers its clock to fit the work, which hides a change. */
const UNCAPPED_FLAGS = ['--disable-frame-rate-limit', '--disable-gpu-vsync']

export type Load = Sides<PairedContext[]>

export interface CompareOptions extends Omit<RecordOptions, 'url' | 'frames' | 'seconds' | 'runs'> {
  urls: Sides<string>
  /** Gives both pages the same clock and random numbers. */
  sameScene: boolean
  /** Gives each side's first recording a picture of its page. */
  keepsPictures: boolean
  /** When it should be over, on the process's clock. */
  endMs: number
}

export interface Contest {
  loads: Load[]
  picture: Picture
  warnings: string[]
  /** What went wrong. The loads before it are whole. */
  error?: Error
}

/** `isSettled` is told of each load, and says whether more are of no use. */
export async function compare(
  { urls, sameScene, keepsPictures, endMs, ...shared }: CompareOptions,
  isSettled: (load: Load) => boolean,
  listener: Listener,
  interrupts: Interrupts,
): Promise<Contest> {
  const browserArg = [...UNCAPPED_FLAGS, ...(shared.browserArg ?? [])]
  const common = { ...shared, browserArg, frames: null, seconds: null, runs: 1, sampling: false }
  const options = { base: { ...common, url: urls.base }, head: { ...common, url: urls.head } }
  const turns = { epochMs: sameScene ? Date.now() : null }
  const loads: Load[] = []
  const pictures = new Pictures(keepsPictures)
  const doubts = new Set<string>()
  const warned = new Set<string>()
  const warn = (message: string) =>
    void (warned.has(message) || (warned.add(message), listener.warn(message)))

  const error = await inBrowser(options.base, listener, interrupts, async (browser, settings) => {
    const venue = {
      browser,
      settings: { ...settings, turns },
      options,
      listener: { ...listener, warn },
      interrupts,
      pictures,
      doubts,
    }
    const schedule = new Schedule(endMs)
    while (schedule.beginLoad(performance.now())) {
      const title = `Load ${loads.length + 1}`
      listener.progress(`${title}: warming both pages up`)
      const load = await loadBoth(venue, loads.length % 2 === 1, () => {
        listener.progress(`${title}: the pages are taking turns`)
        return schedule.measuringMs(performance.now())
      })
      loads.push(load)
      schedule.isSettled = isSettled(load)
    }
  })
  for (const warning of softwareWarnings(loads.flatMap(({ base, head }) => [base, head])))
    warn(warning)
  pictures.images.forEach((page, side) => {
    const first = loads[0]?.[side === 0 ? 'base' : 'head'][0]
    if (first && page) first.recording.facts!.pictures = { page, scopes: [], notes: [] }
  })
  return { loads, picture: pictures.result, warnings: [...doubts], error }
}
