// What the pages here share. Each draws a healthy scene, and `?<kind>` says what `plant()` does to one frame.

const kind = location.search.slice(1)
const FRAMES_AROUND = 15
let waiting = []
let kept

/** A long shader that costs nothing to run. `x` must be a float that is in scope. */
export const longStatements = (count) =>
  Array.from({ length: count }, (_, index) => `x = sin(x + ${index}.5);`).join('')

export function timed(work) {
  const startMs = performance.now()
  work()
  window.stopwatchMs = performance.now() - startMs
}

function findPaths() {
  const endMs = performance.now() + 120
  let cost = 0
  while (performance.now() < endMs)
    for (let step = 0; step < 10_000; step++) cost += Math.sqrt(step)
  return cost
}

function spawnSparks() {
  for (const endMs = performance.now() + 6; performance.now() < endMs;) kept[1] = [kept[1]]
  const startMs = performance.now()
  window.gc()
  window.stopwatchMs = performance.now() - startMs
}

const EVERYWHERE = {
  script: () => timed(findPaths),
  'garbage-collection': spawnSparks,
}

/** Returns a frame's work. A plant is given `draw`, which runs after it unless it returns true. */
export function frameWith(plants, draw) {
  if (kind === 'garbage-collection') {
    // A list can be marked only a link at a time.
    kept = [null, null]
    for (let link = 0; link < 12_000_000; link++) kept[0] = { next: kept[0] }
    window.gc()
  }
  let isDue = false
  const frames = async (count) => {
    for (let frame = 0; frame < count; frame++) await new Promise((done) => waiting.push(done))
  }
  window.plant = async () => {
    await frames(FRAMES_AROUND)
    isDue = kind !== ''
    await frames(FRAMES_AROUND)
    return window.stopwatchMs ?? null
  }
  return function drawFrame() {
    const hasDrawn = isDue && { ...EVERYWHERE, ...plants }[kind]()
    isDue = false
    if (hasDrawn !== true) draw()
    for (const done of waiting) done()
    waiting = []
  }
}

export const isPlanting = (wanted) => kind === wanted

/** So that a stopwatch covers the GPU's work too. */
export const drain = (gl) => gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4))
