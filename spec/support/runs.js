import { createRig } from './rig.js'

/**
 * Records one run on the simulated GPU, as a saved file. `scopes` gives each path's own
 * milliseconds, in order, as `{ scene: 1, 'scene>sky': 2 }`, or is a function of the frame's
 * number that does.
 */
export async function recordRun(page, scopes, { frames = 12, speed = 1, ...options } = {}) {
  const rig = createRig(page, options)
  const issue = (times) => {
    let depth = 0
    for (const [path, ms] of Object.entries(times)) {
      const names = path.split('>')
      for (; depth >= names.length; depth--) rig.profiler.popContext()
      rig.profiler.pushContext(names[depth++])
      rig.gpu.draw(ms * speed)
    }
    for (; depth > 0; depth--) rig.profiler.popContext()
  }
  rig.profiler.start()
  for (let frame = 0; frame < frames; frame++) {
    rig.frame(() => issue(typeof scopes === 'function' ? scopes(frame) : scopes), 200)
  }
  return rig.stopAndSave()
}

/** A run for each speed of the machine. */
export async function recordRuns(page, scopes, speeds = [1, 1.01, 0.99], options = {}) {
  const files = []
  for (const speed of speeds) files.push(await recordRun(page, scopes, { ...options, speed }))
  return files
}
