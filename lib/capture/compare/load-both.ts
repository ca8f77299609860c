// Opens both pages afresh, runs their match, and gives what each recorded.

import type { Browser, Page } from 'puppeteer-core'
import type { AgentSettings } from '../../agent/protocol.js'
import type { FrameRange } from '../../analysis/diff/turns.js'
import { type Interrupts, type Listener, type RecordOptions } from '../record/options.js'
import { PageRecording } from '../record/record-page.js'
import type { ContextResult } from '../record/results.js'
import { openTab } from '../record/tab.js'
import { Contestant, rangesOf, type SideName } from './contestant.js'
import { Match } from './match.js'
import type { Pictures } from './pictures.js'

/** Files that arrive between frames would do so at another frame in each page. */
const QUIET_NETWORK = { idleTime: 100, timeout: 3000 }
const TOOK_TURNS =
  'The page took turns with another under compare, so its frame rate and slow frames are not known.'

export type Sides<Value> = Record<SideName, Value>

export interface PairedContext extends ContextResult {
  turns: FrameRange[]
}

export interface Venue {
  browser: Browser
  settings: AgentSettings
  options: Sides<RecordOptions>
  listener: Listener
  interrupts: Interrupts
  pictures: Pictures
  /** Is given what the reader of the result should know, in words. */
  doubts: Set<string>
}

/** `measuringMs` is asked once both pages are warm. */
export async function loadBoth(
  { browser, settings, options, listener, interrupts, pictures, doubts }: Venue,
  isHeadFirst: boolean,
  measuringMs: () => number,
): Promise<Sides<PairedContext[]>> {
  const failure = new AbortController()
  const stop = AbortSignal.any([interrupts.stop, failure.signal])
  const sides = {} as Sides<Contestant>
  const closers: (() => Promise<unknown>)[] = []
  try {
    for (const name of isHeadFirst ? (['head', 'base'] as const) : (['base', 'head'] as const)) {
      const { page, close } = await openTab(browser, options[name])
      closers.push(close)
      const ofSide = {
        progress() {},
        warn: (message: string) => listener.warn(`${name}: ${message}`),
      }
      // Half a match is of no use, so its last frames are not waited for.
      sides[name] = new Contestant(
        name,
        new PageRecording(page, options[name], ofSide, { stop, hurry: stop }),
      )
    }
    const both = Object.values(sides)
    const match = new Match([sides.base, sides.head], isHeadFirst, pictures)
    let warmCount = 0
    const playing = Promise.all(both.map(({ page }) => whenFilesAreIn(page))).then(async () => {
      await match.warmUp(() => warmCount === both.length)
      await match.measure(measuringMs())
    })
    // An error that a page's own guard gave is told by that page, with its name.
    playing.catch(
      (error) => both.some(({ recording }) => recording.guard.hasFailed()) || failure.abort(error),
    )
    const recordSide = async (side: Contestant) => {
      const { contexts, error } = await side.recording.runWhile(
        settings,
        () => (warmCount++, playing),
      )
      const isSurvived = error === side.recording.pageError() && warmCount === both.length
      if (error && !isSurvived) failure.abort(named(side.name, error))
      return contexts.map((result) =>
        paired(result, rangesOf(result.context, match.turns.get(side)!)),
      )
    }
    const results = await Promise.all(both.map(async (side) => [side.name, await recordSide(side)]))
    stop.throwIfAborted()
    for (const doubt of doubtsAbout(sides)) doubts.add(doubt)
    return Object.fromEntries(results)
  } finally {
    await Promise.all(closers.map((close) => close()))
  }
}

async function whenFilesAreIn(page: Page): Promise<void> {
  await new Promise((loaded) => page.once('domcontentloaded', loaded))
  await page.waitForNetworkIdle(QUIET_NETWORK).catch(() => {})
}

/** Throws for an error that only one page has, which may have cut its work short. */
function doubtsAbout({ base, head }: Sides<Contestant>): string[] {
  const thrown = [base, head].filter(({ recording }) => recording.pageError())
  const errors = thrown.map(({ name, recording }) => named(name, recording.pageError()!))
  if (errors.length === 1) throw errors[0]
  const counts = [base.randomCallers, head.randomCallers]
  const isReshuffled = counts[0] !== counts[1] && Math.min(...counts) > 0
  return [
    ...errors.map(({ message }) => message),
    ...(isReshuffled
      ? [
          `while loading, base calls Math.random() from ${counts[0]} lines and head from ${counts[1]}. ` +
            'What is placed at random may be elsewhere, and cost more or less for that alone',
        ]
      : []),
  ]
}

function named(name: SideName, error: Error): Error {
  return new Error(`${name}: ${error.message}`, { cause: error })
}

function paired(result: ContextResult, turns: FrameRange[]): PairedContext {
  const { facts } = result.recording
  facts!.tookTurns = true
  facts!.notes.push(TOOK_TURNS)
  return { ...result, turns }
}
