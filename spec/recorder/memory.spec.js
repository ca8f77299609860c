import { execFileSync } from 'node:child_process'
import { buildSync } from 'esbuild'
import { ROOT } from '../support/cli.js'

/** In a process of its own, where nothing else is on the heap and collection can be forced. */
function growth(isSilent) {
  const contents = `
    import { WebGLProfiler } from './lib/index.ts'
    import { SimGpu } from './spec/support/sim-gpu.js'
    import { SimPage } from './spec/support/sim-page.js'
    const page = new SimPage()
    const gpu = new SimGpu(page)
    const profiler = new WebGLProfiler(gpu.gl)
    gpu.isSilent = ${isSilent}
    profiler.start()
    let frame = 0
    const after = (frames) => {
      for (; frame < frames; frame++) {
        profiler.beginFrame()
        for (let scope = 0; scope < 30; scope++) profiler.withContext('scope ' + scope + ' of ' + frame, () => gpu.draw(0.1))
        profiler.endFrame()
        page.idle(16)
      }
      gc()
      const { heapUsed, arrayBuffers } = process.memoryUsage()
      return { bytes: heapUsed + arrayBuffers, queries: gpu.queries.size, errors: gpu.errors.length }
    }
    console.log(JSON.stringify([after(10_000), after(100_000)]))`
  const [{ text }] = buildSync({
    stdin: { contents, resolveDir: ROOT },
    bundle: true,
    write: false,
  }).outputFiles
  return JSON.parse(execFileSync(process.execPath, ['--expose-gc', '-'], { input: text }))
}

test.each([
  ['every frame uses new names', false],
  ['the GPU never answers', true],
])('memory and queries stay flat over 100,000 frames when %s', (_, isSilent) => {
  const [early, late] = growth(isSilent)
  expect(late).toMatchObject({ queries: early.queries, errors: 0 })
  // Keeping as little as one pointer for each scope would add 20 MB.
  expect(late.bytes - early.bytes).toBeLessThan(4e6)
})
