import { validate } from '../../lib/files/speedscope/validate.js'
import { WebGLProfiler } from '../../lib/index.js'
import { SimGpu } from './sim-gpu.js'

/** A profiler on a simulated GPU, with shorthands for driving it. */
export function createRig(page, { gpu: gpuOptions, simulated, createProfiler, ...options } = {}) {
  const gpu = simulated ?? new SimGpu(page, gpuOptions)
  const profiler = createProfiler?.(gpu) ?? new WebGLProfiler(gpu.gl, options)
  return {
    page,
    gpu,
    profiler,
    scope(name, gpuMs, cpuMs = 0) {
      profiler.pushContext(name)
      gpu.draw(gpuMs)
      page.work(cpuMs)
      profiler.popContext(name)
    },
    /** Issues a frame, then waits out the rest of its interval. */
    frame(issue, intervalMs = 16) {
      const startMs = page.nowMs
      profiler.beginFrame()
      issue()
      profiler.endFrame()
      page.idle(Math.max(0, startMs + intervalMs - page.nowMs))
    },
    /** Exports, checking on the way that the file is flawless and that GL saw no misuse. */
    async save(exporting = profiler.exportSpeedscopeProfile()) {
      const file = JSON.parse(await page.settle(exporting))
      expect(validate(file, 'profile.json')).toEqual([])
      expect(gpu.errors).toEqual([])
      return file
    },
    stopAndSave() {
      profiler.stop()
      return this.save()
    },
  }
}

export const keyOf = (file, index = 0) => file.profiles[index].webglProfiler
export const drops = (counts) => ({
  disjoint: 0,
  contextLost: 0,
  overflow: 0,
  invalid: 0,
  ...counts,
})
