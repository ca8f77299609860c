// Compares one moment of the animation: loads both pages again and again, with their sides swapped,
// until the answer is settled or the time is up.

import { ScreenshotUnanswered } from '../../session/pictures/capture.js'
import { HUNG } from '../record/guard.js'
import type { Listener } from '../record/options.js'
import type { Conditions } from './await-scenes.js'
import { lossesSince } from './flaws.js'
import { loadBoth, type BrowserSetup, type Load, type LoadPlan } from './load-both.js'
import { Pictures } from './pictures.js'
import { Schedule } from './schedule.js'

/** How often the comparison begins again, later, after a load whose scene grew. */
const MAX_RESTARTS = 2

/** What has been seen of one moment so far. */
export interface Moment {
  /** Of `--at`. Null without it. */
  atSeconds: number | null
  loads: Load[]
  pictures: Pictures
}

export interface MomentPlan extends Pick<Conditions, 'jump'> {
  /** When it should be over, on the process's clock. */
  endMs: number
  /** Is given the loads so far, and says whether more are of no use. */
  isSettled(loads: Load[]): boolean
}

/** Fills `moment` as it goes, so that an error costs only the load under way. */
export async function loadUntilSettled(
  setup: BrowserSetup,
  moment: Moment,
  { endMs, isSettled, jump }: MomentPlan,
): Promise<void> {
  const { listener } = setup
  const when = moment.atSeconds === null ? '' : ` at ${moment.atSeconds} s`
  let schedule = new Schedule(endMs)
  /** The latest that was set aside, as its scene grew. */
  let grown: Load | undefined
  let restarts = 0
  while (schedule.beginLoad(performance.now())) {
    const { loads, pictures } = moment
    const progress = (text: string) => listener.progress(`Load ${loads.length + 1}${when}: ${text}`)
    progress('opening both pages')
    const plan: LoadPlan = {
      isHeadFirst: loads.length % 2 === 1,
      pictures,
      jump,
      notBefore: grown?.end ?? { frames: 0, ms: 0 },
      progress,
      awaitsPicture: !loads.some(({ flaws }) => flaws.some(({ kind }) => kind === 'blank')),
      measuringMs() {
        progress('the pages are taking turns')
        return schedule.measuringMs(performance.now())
      },
    }
    const load = await pastOneHang(() => loadBoth(setup, plan), listener)
    if (grown) load.flaws.push(...lossesSince(grown, load))
    const hasChanged = [...loads, load].some(({ flaws }) =>
      flaws.some(({ kind }) => kind === 'changed'),
    )
    const change = load.flaws.find(({ kind }) => kind === 'grew')
    if (change && !hasChanged && restarts++ < MAX_RESTARTS) {
      listener.warn(
        `${change.side}: the scene changed${when} (${change.what}), so the comparison begins again, after that`,
      )
      // Earlier loads may have ended before the change.
      moment.loads = []
      moment.pictures = new Pictures()
      schedule = new Schedule(endMs)
      grown = load
      continue
    }
    loads.push(load)
    schedule.isSettled = isSettled(loads) || load.flaws.length > 0
  }
}

/** A hang may be the browser's, and pass with a new tab. A page that hangs by its own fault does so again. */
export function pastOneHang(load: () => Promise<Load>, listener: Listener): Promise<Load> {
  return load().catch((error: Error) => {
    if (!(error instanceof ScreenshotUnanswered || error.message?.includes(HUNG))) throw error
    listener.warn(`${error.message}. Both pages are loaded once more`)
    return load()
  })
}
