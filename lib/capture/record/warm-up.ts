// The first step of a run: lets the page draw until its figures are those of a page in use.

import { decideWarmUp } from '../stop-rule.js'
import { HUNG } from './guard.js'
import { NothingCaptured } from './options.js'
import { goalOf, observe, planOf, whyStarved, type Run } from './run.js'

/**
 * Returns once some context is being recorded, or soon if only the script will make one draw.
 * Gives the notes that the report should have.
 */
export async function warmUp(run: Run, whyNothingDrew: () => Error): Promise<string[]> {
  const { options, listener, guard, attachment, settling } = run
  const { warmup, load, script } = options
  const waitsToSettle = warmup > 0 && !load && !script
  const start = (isHeld: boolean) =>
    guard.wait(attachment.start({ ...planOf(options, warmup), isHeld }), HUNG)
  const lookForLoading = () => (waitsToSettle ? settling.busyWith(attachment) : null)
  let busyWith = lookForLoading()
  await start(busyWith !== null)
  const warmFrames = () =>
    attachment.contexts.reduce((most, { status }) => Math.max(most, status.drawnFrames), 0)
  const look = observe(run, warmFrames)
  for (;;) {
    const situation = await look(false)
    const wasHeld = busyWith !== null
    busyWith = lookForLoading()
    const awaited = busyWith
      ? `the page is ${busyWith}`
      : `${Math.min(warmFrames(), warmup)} of ${warmup} frames`
    listener.progress(
      situation.contexts.length > 0 ? `Warming up: ${awaited}` : 'Waiting for the page to draw',
    )
    const step = decideWarmUp(goalOf(options), situation)
    const isHeld = busyWith !== null && step !== 'record'
    if (isHeld !== wasHeld) await start(isHeld)
    if (step === 'record') return tellIfUnsettled(run)
    if (isHeld && step === 'skip') continue
    if (step === 'skip') {
      listener.warn('no context lasts through a warm-up, so the page is recorded without one')
      await guard.wait(attachment.start(planOf(options, 0)), HUNG)
      return []
    }
    if (step === 'nothing drew') throw whyNothingDrew()
    if (step === 'starved') throw new NothingCaptured(whyStarved(options))
  }
}

function tellIfUnsettled({ settling, listener }: Run): string[] {
  const why = settling.whyGivenUp
  if (!why) return []
  listener.warn(
    `the page was ${why}, and is recorded as it is. To wait longer, use --wait-for or a larger --warmup`,
  )
  return [`The page was ${why}, so its scene may be incomplete.`]
}
