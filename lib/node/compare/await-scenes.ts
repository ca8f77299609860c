// Brings both pages to where their comparison can begin: loaded, warm, and at the same frame.

import { setTimeout as sleep } from 'node:timers/promises'
import { BUSY_WITH } from '../record/settle-page.js'
import type { Side } from './side.js'
import { PATIENCE_MS, type Rounds } from './rounds.js'

/** The page's own scripts come first, and tell nothing of what they will ask for. */
const QUIET_NETWORK = { idleTime: 100, timeout: 3000 }
const POLL_MS = 25
/** A scene may fade in, or come by a way that we can't see. */
const BLANK = { patienceMs: 5000, lookEveryMs: 500 }

/** Counted from when the pages were opened. */
export interface Elapsed {
  frames: number
  ms: number
}

export interface Conditions {
  isWarm(): boolean
  progress(text: string): void
  /** An earlier load's scene was still changing until about then. */
  notBefore: Elapsed
  /** False once an earlier load has stayed blank. */
  awaitsPicture: boolean
  /** Takes the warm pages to the moment that `--at` asks for. */
  jump: ((rounds: Rounds) => Promise<void>) | null
}

/** Call as the pages begin to load. */
export async function awaitScenes(
  rounds: Rounds,
  { isWarm, progress, notBefore, awaitsPicture, jump }: Conditions,
): Promise<void> {
  const { sides } = rounds
  const startMs = performance.now()
  await Promise.all(sides.map(whenScriptsHaveRun))
  const playWhile = async (isNeeded: () => boolean) => {
    while (isNeeded() || sides.some(isLoading)) {
      await whenNothingIsOnItsWay(sides, progress)
      await rounds.play(rounds.fewestFrames() + 1, PATIENCE_MS.warming)
    }
  }
  await playWhile(() => !isWarm())
  // What the jump makes a page load is waited for next.
  await jump?.(rounds)
  await playWhile(
    () =>
      performance.now() - startMs < notBefore.ms ||
      (rounds.fewestFrames() < notBefore.frames && !rounds.isResting),
  )
  const blankEndMs = performance.now() + BLANK.patienceMs
  while (awaitsPicture && performance.now() < blankEndMs && (await isEitherBlank(sides))) {
    const lookAtMs = performance.now() + BLANK.lookEveryMs
    await playWhile(() => performance.now() < lookAtMs)
  }
  // Each is notified in a turn of its own.
  rounds.isLoading = false
  await Promise.all(sides.map((side) => side.takeTurn(1, PATIENCE_MS.warming, false)))
}

export function isLoading({ recording }: Side): boolean {
  return recording.waitsToSettle() && recording.settling.busyWith() !== null
}

async function whenScriptsHaveRun({ page, recording }: Side): Promise<void> {
  await new Promise((loaded) => page.once('domcontentloaded', loaded))
  await page.waitForNetworkIdle(QUIET_NETWORK).catch(() => {})
  await recording.guard.wait(recording.session!.nextRound())
}

/** What arrived between frames would do so at another frame in each page, whose animations would differ. */
async function whenNothingIsOnItsWay(
  sides: Side[],
  progress: Conditions['progress'],
): Promise<void> {
  const isWaiting = ({ recording }: Side) =>
    recording.waitsToSettle() && recording.settling.isWaiting()
  // In case it does need a frame.
  const endMs = performance.now() + sides[0].recording.options.timeoutMs / 2
  for (let side; (side = sides.find(isWaiting)) && performance.now() < endMs;) {
    const { settling, guard } = side.recording
    progress(`${side.name} is ${BUSY_WITH[settling.busyWith()!]}`)
    await guard.wait(sleep(POLL_MS))
  }
  progress('warming both pages up')
}

async function isEitherBlank(sides: Side[]): Promise<boolean> {
  for (const side of sides) if ((await side.canvases()).isBlank) return true
  return false
}
