// Opens both pages afresh, runs their match, and gives what each recorded.

import type { Browser } from 'puppeteer-core'
import type { AgentSettings } from '../../page/agent/protocol.js'
import type { FrameRange } from '../../analysis/diff/turns.js'
import type { Image } from '../../model/pictures.js'
import { type Interrupts, type Listener, type RecordOptions } from '../record/options.js'
import { PageRecording } from '../record/record-page.js'
import type { ContextResult } from '../../session/results.js'
import { BUSY_WITH } from '../record/settle-page.js'
import { openTab } from '../record/tab.js'
import { awaitScenes, type Conditions, type Elapsed } from './await-scenes.js'
import { Side, rangesOf, type SideName } from './side.js'
import { Match } from './match.js'
import type { Pictures } from './pictures.js'
import { Rounds } from './rounds.js'
import { changesIn, describeFlaw, failedDrawsIn, faultsOf, type Flaw } from './flaws.js'

const TOOK_TURNS =
  'The page took turns with another under compare, so its frame rate and slow frames are not known.'

export type Sides<Value> = Record<SideName, Value>

export interface PairedContext extends ContextResult {
  turns: FrameRange[]
}

export interface BrowserSetup {
  browser: Browser
  settings: AgentSettings
  options: Sides<RecordOptions>
  listener: Listener
  interrupts: Interrupts
  /** Is given what the reader of the result should know, in words. */
  doubts: Set<string>
}

export interface LoadPlan extends Omit<Conditions, 'isWarm'> {
  isHeadFirst: boolean
  pictures: Pictures
  /** It is asked once both pages are warm. */
  measuringMs(): number
}

export interface Load extends Sides<PairedContext[]> {
  /** Each side's canvases, after its last turn. */
  images: Partial<Sides<Image>>
  flaws: Flaw[]
  end: Elapsed
  /** The part of the animation that was measured. Null if the pages had their own clocks. */
  seenMs: [from: number, to: number] | null
}

export async function loadBoth(
  { browser, settings, options, listener, interrupts, doubts }: BrowserSetup,
  { isHeadFirst, pictures, measuringMs, ...conditions }: LoadPlan,
): Promise<Load> {
  const failure = new AbortController()
  const stop = AbortSignal.any([interrupts.stop, failure.signal])
  const sides = {} as Sides<Side>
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
      sides[name] = new Side(
        name,
        new PageRecording(page, options[name], ofSide, { stop, hurry: stop }),
      )
    }
    const both = Object.values(sides)
    const rounds = new Rounds([sides.base, sides.head], isHeadFirst)
    const match = new Match(rounds, pictures, conditions.jump !== null)
    const load: Load = {
      base: [],
      head: [],
      images: {},
      flaws: [],
      end: { frames: 0, ms: 0 },
      seenMs: null,
    }
    const startMs = performance.now()
    let warmCount = 0
    const isWarm = () => warmCount === both.length
    const playing = awaitScenes(rounds, { ...conditions, isWarm }).then(async () => {
      await match.measure(measuringMs())
      load.seenMs = match.seenMs
      load.end = { frames: rounds.fewestFrames(), ms: performance.now() - startMs }
      for (const side of rounds.sides) await lookAt(side, load)
    })
    // An error that a page's own guard gave is reported by that page, with its name.
    playing.catch(
      (error) => both.some(({ recording }) => recording.guard.hasFailed()) || failure.abort(error),
    )
    const recordSide = async (side: Side) => {
      const { contexts, error } = await side.recording.runWhile(
        settings,
        () => (warmCount++, playing),
        (results) => side.examine(results),
      )
      const isSurvived = error === side.recording.pageError() && isWarm()
      if (error && !isSurvived) failure.abort(named(side.name, error))
      load[side.name] = contexts.map((result) =>
        paired(result, rangesOf(result.context, match.turns.get(side)!)),
      )
      // Input is there to change the scene.
      if (!side.recording.options.script) load.flaws.push(...changesIn(side.name, load[side.name]))
    }
    await Promise.all(both.map(recordSide))
    stop.throwIfAborted()
    for (const doubt of doubtsAbout(sides)) doubts.add(doubt)
    for (const { flaws, shared } of [
      faultsOf('missing files', {
        base: sides.base.recording.settling.missingFiles(),
        head: sides.head.recording.settling.missingFiles(),
      }),
      faultsOf('failed draws', { base: failedDrawsIn(load.base), head: failedDrawsIn(load.head) }),
    ]) {
      load.flaws.push(...flaws)
      for (const flaw of shared) doubts.add(describeFlaw(flaw))
    }
    return load
  } finally {
    await Promise.all(closers.map((close) => close()))
  }
}

async function lookAt(side: Side, { images, flaws }: Load): Promise<void> {
  const { name, recording } = side
  // With --wait-for or --script, the user has said when the page is ready.
  const { waitFor, script } = recording.options
  const loading =
    recording.waitsToSettle() && !waitFor && !script && recording.settling.unfinished()
  if (loading) flaws.push({ kind: 'loading', side: name, what: BUSY_WITH[loading] })
  const screenshot = await side.canvases()
  images[name] = screenshot.image
  if (screenshot.isBlank) flaws.push({ kind: 'blank', side: name, what: '' })
}

/** Throws for an error that only one page has, which may have cut its work short. */
function doubtsAbout({ base, head }: Sides<Side>): string[] {
  const thrown = [base, head].filter(({ recording }) => recording.pageError())
  const errors = thrown.map(({ name, recording }) => named(name, recording.pageError()!))
  if (errors.length === 1) throw errors[0]
  const counts = [base.randomCallers, head.randomCallers]
  const isReshuffled = counts[0] !== counts[1] && Math.min(...counts) > 0
  return [
    ...errors.map(({ message }) => message),
    ...(base.hasCanvasOutOfSight || head.hasCanvasOutOfSight
      ? [
          'a canvas is out of sight, so the picture says nothing of it. A larger --viewport may show it',
        ]
      : []),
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
