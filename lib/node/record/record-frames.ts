// The second step of a run: records a warm page until it has given what was asked for.

import { countedFrames, decideRecording, fewerFrames, isTimeUp } from '../../session/stop-rule.js'
import { HUNG } from './guard.js'
import { runUserScript } from './load-page.js'
import { removedRealms } from '../../session/results.js'
import { goalOf, observe, planOf, whyStarved, type Run } from './run.js'
import { ENOUGH_FRAMES } from '../../process/stage.js'

/** Until `work` is done, which also sees to the script. */
export async function recordWhile(run: Run, work: () => Promise<void>): Promise<void> {
  const { options, guard, session } = run
  await guard.wait(session.allowPauses(false), HUNG)
  if (options.script) await guard.wait(session.start(planOf(options, 0)), HUNG)
  await guard.wait(work())
}

/** Until the stop rule says so. */
export async function recordFrames(run: Run): Promise<void> {
  const { page, options, listener, guard, session, settling } = run
  const { seconds, script, load, timeoutMs } = options
  const goal = goalOf(options)
  let isScriptRunning = script !== undefined
  if (script) {
    await guard.wait(session.allowPauses(false), HUNG)
    // What the script makes the page draw is what the user wants to see.
    await guard.wait(session.start(planOf(options, 0)), HUNG)
    runUserScript(script, page, '--script').then(
      () => session.noteActionsEnd().finally(() => (isScriptRunning = false)),
      (error) => guard.fail(error),
    )
  }
  const recordedFrames = () =>
    session.contexts.reduce((total, { stage }) => total + stage.recordedFrames, 0)
  const look = observe(run, recordedFrames)
  // Rounds are far apart while all is steady, and the time must not wait for the next.
  if (seconds !== null) setTimeout(() => session.hurry(), seconds * 1000 + 1).unref()
  const warned = new Set<string>()
  const warnOnce = (message: string) => {
    if (!warned.has(message)) listener.warn(message)
    warned.add(message)
  }
  const tooSlow = `the page is slow, so fewer than ${goal.frames} frames are recorded. For more, give --frames`
  for (;;) {
    const situation = await look(isScriptRunning)
    const hasFewFrames = recordedFrames() < (load ? ENOUGH_FRAMES : 1)
    const isLoading = (load || hasFewFrames) && settling.busyWith() !== null
    situation.isStill = !script && hasFewFrames && !isLoading && situation.contexts.length > 0
    if (!hasFewFrames && !isLoading) await guard.wait(session.allowPauses(false), HUNG)
    const fewer = options.areFramesUsual ? fewerFrames(goal, situation) : null
    if (fewer !== null) {
      warnOnce(tooSlow)
      goal.frames = fewer
      await guard.wait(session.start({ ...planOf(options, 0), frameLimit: fewer }), HUNG)
    }
    const progress = `${countedFrames(situation.contexts)}${goal.frames ? ` of ${goal.frames}` : ''} frames`
    listener.progress(`Recording: ${progress}`)
    removedRealms(session).forEach(warnOnce)
    if (isTimeUp(goal, situation.elapsedMs)) await guard.wait(session.stop(), HUNG)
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
