// What profiling costs two three.js scenes of 2,000 draws, beside separate pages with no profiler.
/* global inFrames, sleep */
import { median, ratios, threadMs } from './support.mjs'

/** `materialRows` is how many rows its materials get. Unnamed ones share a row by their shape. */
export const SCENES = [
  { name: 'many-draws', what: 'named materials', materialRows: 20 },
  { name: 'many-textured', what: 'textured, unnamed, streamed', materialRows: 4 },
]

const PAGE_SETS = 8
const ROUNDS = 4
const FRAMES = 16
const WARM_FRAMES = 50
/** Long enough for the last frame's results to be read, and sent on. */
const READ_BACK_MS = 150

/** Runs in the page. From the first frame's issue to the last one's pixels. */
async function frameMs(count, readBackMs) {
  const { gl, render } = window
  await new Promise(requestAnimationFrame)
  const startMs = performance.now()
  await inFrames(count, render)
  gl.readPixels(0, 0, 1, 1, gl.RGBA, gl.UNSIGNED_BYTE, new Uint8Array(4))
  const ms = (performance.now() - startMs) / count
  await sleep(readBackMs)
  return ms
}

export async function prepareScene(page) {
  await page.waitForFunction('!!window.gl')
  await page.addScriptTag({ url: '/spec/pages/workload.js' })
  // The protocol's Performance domain, which gives the thread's time, answers each stamp with an event.
  // That takes hundreds of times what a user's page pays, which instrument.bench.mjs measures apart.
  await page.evaluate(() => void (console.timeStamp = () => {}))
  return page
}

/**
 * Each `open` gives `{ page, close }`, and may give `turn`, to run around each of its page's turns.
 * A second plain page shows the noise. One page can be 10% faster than its twin for as long as it
 * lives, so the pages are replaced again and again.
 */
export async function measureOverhead(
  { openPlain, openProfiled, what, targets, against = 'no profiler' },
  result,
) {
  const sides = [openPlain, openProfiled, openPlain].map((open) => ({ open, wall: [], cpu: [] }))
  const [plain, profiled, control] = sides
  for (let set = 0; set < PAGE_SETS; set++) {
    const order = sides.map((_, index) => sides[(set + index) % sides.length])
    const takeTurn = async ({ opened }, work) => {
      await opened.page.bringToFront()
      return opened.turn ? opened.turn(work) : work()
    }
    for (const side of order) {
      side.opened = await side.open()
      await side.opened.page.bringToFront()
      await side.opened.page.evaluate(frameMs, WARM_FRAMES, READ_BACK_MS)
    }
    for (let round = 0; round < ROUNDS; round++) {
      for (const side of order) {
        const { page } = side.opened
        const draw = async () => side.wall.push(await page.evaluate(frameMs, FRAMES, READ_BACK_MS))
        side.cpu.push((await takeTurn(side, () => threadMs(page, draw))) / FRAMES)
      }
    }
    for (const { opened } of sides) await opened.close(ROUNDS * FRAMES)
  }
  for (const [figure, name] of Object.entries({ wall: 'frame time', cpu: 'main-thread CPU' })) {
    const over = (side) => median(ratios(side[figure], plain[figure]))
    result(`${name} under ${what} / ${against}`, over(profiled), {
      atMost: targets[figure],
      detail: `${median(plain[figure]).toFixed(1)} ms a frame with ${against}; control ${over(control).toFixed(2)}×`,
    })
  }
}

/** So that no figure can come from a profiler that missed the scene. */
export function assertSawScene({ frames, scopes }, { materialRows }, leastFrames) {
  const rows = scopes.filter(({ path, draws }) => path.length === 3 && draws >= 100).length
  if (frames >= leastFrames && scopes[0].draws === 2000 && rows === materialRows) return
  throw new Error(`It saw ${frames} frames of ${scopes[0].draws} draws and ${rows} materials.`)
}
