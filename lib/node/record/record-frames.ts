// The second step of a run: records a warm page until it has given what was asked for.

import type { Attachment } from '../../session/attach.js'
import type { Realm } from '../../session/driver.js'
import { ENOUGH_FRAMES } from '../../process/first-frames.js'
import { countedFrames, decideRecording, fewerFrames, isTimeUp } from '../../session/stop-rule.js'
import { HUNG } from './guard.js'
import { runUserScript } from './load-page.js'
import { removedRealms } from './results.js'
import { goalOf, observe, planOf, whyStarved, type Run } from './run.js'

/** Until `work` is done, which also sees to the script. */
export async function recordWhile(run: Run, work: () => Promise<void>): Promise<void> {
  const { options, guard, attachment } = run
  await guard.wait(attachment.allowPauses(false), HUNG)
  if (options.script) await guard.wait(attachment.start(planOf(options, 0)), HUNG)
  await guard.wait(work())
}

/** Until the stop rule says so. */
export async function recordFrames(run: Run): Promise<void> {
  const { page, options, listener, guard, attachment, settling } = run
  const { seconds, script, load, timeoutMs } = options
  const goal = goalOf(options)
  let isScriptRunning = script !== undefined
  if (script) {
    await guard.wait(attachment.allowPauses(false), HUNG)
    // What the script makes the page draw is what the user wants to see.
    await guard.wait(attachment.start(planOf(options, 0)), HUNG)
    runUserScript(script, page, '--script').then(
      () => noteActionsEnd(page, attachment).finally(() => (isScriptRunning = false)),
      (error) => guard.fail(error),
    )
  }
  const recordedFrames = () =>
    attachment.contexts.reduce((total, { status }) => total + status.recordedFrames, 0)
  const look = observe(run, recordedFrames)
  // Rounds are far apart while all is steady, and the time must not wait for the next.
  if (seconds !== null) setTimeout(() => attachment.hurry(), seconds * 1000 + 1).unref()
  const warned = new Set<string>()
  for (;;) {
    const situation = await look(isScriptRunning)
    const hasFewFrames = recordedFrames() < (load ? ENOUGH_FRAMES : 1)
    const isLoading = (load || hasFewFrames) && settling.busyWith() !== null
    situation.isStill = !script && hasFewFrames && !isLoading && situation.contexts.length > 0
    if (!hasFewFrames && !isLoading) await guard.wait(attachment.allowPauses(false), HUNG)
    const fewer = options.areFramesUsual ? fewerFrames(goal, situation) : null
    if (fewer !== null) {
      listener.warn(
        `the page is slow, so fewer than ${goal.frames} frames are recorded. For more, give --frames`,
      )
      goal.frames = fewer
      await guard.wait(attachment.start({ ...planOf(options, 0), frameLimit: fewer }), HUNG)
    }
    const progress = `${countedFrames(situation.contexts)}${goal.frames ? ` of ${goal.frames}` : ''} frames`
    listener.progress(`Recording: ${progress}`)
    for (const message of removedRealms(attachment)) {
      if (!warned.has(message)) listener.warn(message)
      warned.add(message)
    }
    if (isTimeUp(goal, situation.elapsedMs)) await guard.wait(attachment.stop(), HUNG)
    if (isScriptRunning && situation.elapsedMs > timeoutMs + (seconds ?? 0) * 1000) {
      const limit = `${timeoutMs / 1000} s (see --timeout)`
      throw new Error(`the --script module didn't finish within ${limit}`)
    }
    const step = decideRecording(goal, situation)
    if (step === 'wait') continue
    if (step === 'starved') {
      listener.warn(`stopped after ${progress}: ${await whyStarved(run)}`)
    } else if (step === 'stopped drawing' && !hasFewFrames) {
      listener.warn(`the page stopped drawing after ${progress}`)
    }
    return
  }
}

/** The recording goes on for a round or two, in which nothing more is done to the page. */
export async function noteActionsEnd(
  page: Pick<Realm, 'evaluate'>,
  { contexts }: Attachment,
): Promise<void> {
  const endMs = await page.evaluate('performance.timeOrigin + performance.now()').catch(() => NaN)
  for (const context of contexts) context.raw.actionsEndMs = Number(endMs)
}
