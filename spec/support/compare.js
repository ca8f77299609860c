import { useRecorder } from './record.js'

// It stops once the answer is settled. Only a busy machine needs the rest of the time.
const OPTIONS = ['--software', '--timer', 'query', '--warmup', '3', '--seconds', '45']

/** A frame that is six times as expensive in the head. */
export const FRAME = `const { gl, draw } = createWorkload('webgl2', 32)
  const frame = () => draw(isHead ? 12 : 2)`

export function useComparer() {
  const folder = useRecorder()
  /** Both sides run `script`, in which `isHead` tells them apart. */
  async function compare(script, ...args) {
    folder.page(`const isHead = location.search === '?head'\n${script}`, {
      head: '<link rel="icon" href="data:,"><script src="passes.js"></script>',
    })
    const command = ['compare', 'page.html', 'page.html?head', ...OPTIONS, ...args]
    const result = await folder.start(command).finished
    return {
      ...result,
      report: args.includes('--json') && result.stdout && JSON.parse(result.stdout),
    }
  }

  return { folder, compare }
}

/** Its colour depends on every clock and on chance. The head is slow, and draws more random numbers. */
export const CHANCY_SCENE = `const canvas = document.body.appendChild(document.createElement('canvas'))
    const gl = canvas.getContext('webgl2'), { draw } = createWorkload('webgl2', 4)
    const makeId = () => Math.random()
    for (let objects = isHead ? 9 : 2; objects > 0; objects--) makeId()
    const placed = Math.random()
    for (let stamps = 0; stamps < 100; stamps++) Date.now()
    const startMs = performance.now()
    Promise.reject(new Error('harmless'))
    localStorage.visits = Number(localStorage.visits ?? 0) + 1
    let tint = 0
    fetch('workload.js').then(() => (tint = localStorage.visits / 4))
    let turned = 0
    requestAnimationFrame(function tick(timeMs) {
      turned += tint / 100
      const time = timeMs - startMs + performance.now() + Date.now() + new Date().getTime()
      gl.clearColor((time / 999) % 1, (placed + Math.random()) % 1, turned % 1, 1)
      gl.clear(gl.COLOR_BUFFER_BIT)
      draw()
      if (isHead) for (const endMs = performance.now() + 30; performance.now() < endMs;);
      requestAnimationFrame(tick)
    })`
