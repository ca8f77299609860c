// The first step of a run: lets the page draw until its figures are those of a page in use.

import { NothingCaptured } from '../../session/results.js'
import { decideWarmUp, isWarmUpLong } from '../../session/stop-rule.js'
import { HUNG } from './guard.js'
import { USUAL_WARMUP_FRAMES } from './options.js'
import { goalOf, observe, planOf, whyStarved, type Run } from './run.js'
import { BUSY_WITH } from './settle-page.js'

/** Returns once some context is being recorded, or soon if only the script will make one draw. */
export async function warmUp(
  run: Run,
  waitsToSettle: boolean,
  whyNothingDrew: () => Error,
): Promise<void> {
  const { options, listener, guard, session, settling } = run
  let warmupFrames = options.warmup ?? USUAL_WARMUP_FRAMES
  const start = (isHeld: boolean) =>
    guard.wait(session.start({ ...planOf(options, warmupFrames), isHeld }), HUNG)
  const lookForLoading = () => (waitsToSettle ? settling.busyWith() : null)
  let busyWith = lookForLoading()
  await start(busyWith !== null)
  const warmFrames = () =>
    session.contexts.reduce((most, { status }) => Math.max(most, status.drawnFrames), 0)
  const look = observe(run, warmFrames)
  for (;;) {
    const situation = await look(false, waitsToSettle && settling.isWaiting())
    const wasHeld = busyWith !== null
    busyWith = lookForLoading()
    const awaited = busyWith
      ? `the page is ${BUSY_WITH[busyWith]}`
      : `${Math.min(warmFrames(), warmupFrames)} of ${warmupFrames} frames`
    listener.progress(
      situation.contexts.length > 0 ? `Warming up: ${awaited}` : 'Waiting for the page to draw',
    )
    const step = decideWarmUp(goalOf(options), situation)
    const isHeld = busyWith !== null && step !== 'record'
    const isCut =
      options.warmup === undefined &&
      warmupFrames > 1 &&
      isWarmUpLong(warmFrames(), situation.elapsedMs)
    if (isCut) warmupFrames = 1
    if (isHeld !== wasHeld || isCut) await start(isHeld)
    if (step === 'record') return
    if (isHeld && step === 'skip') continue
    if (step === 'skip') {
      listener.warn('no context lasts through a warm-up, so the page is recorded without one')
      return guard.wait(session.start(planOf(options, 0)), HUNG)
    }
    if (step === 'nothing drew') throw whyNothingDrew()
    if (step === 'starved') throw new NothingCaptured(await whyStarved(run))
  }
}
