/* global createPasses, median, sleep */
import { withBrowser } from './support.mjs'

async function compareWithHandWritten(size) {
  const PASSES = 50
  const FRAMES = 200
  const ROUNDS = 11
  const LABELS = Array.from({ length: PASSES }, (_, index) => `pass ${index}`)

  const ours = await createPasses(size)
  const profiler = new WebGPUProfiler(ours.device)
  let delivered = 0
  profiler.onFrame(() => delivered++)
  profiler.start()
  const profiledFrame = () => {
    profiler.beginFrame()
    ours.run((encoder) => LABELS.forEach((label) => ours.pass(encoder, 1, { label })))
    profiler.endFrame()
  }

  const theirs = await createPasses(size)
  const { device } = theirs
  const querySet = device.createQuerySet({ type: 'timestamp', count: 2 * PASSES })
  const resolved = device.createBuffer({
    size: 16 * PASSES,
    usage: GPUBufferUsage.QUERY_RESOLVE | GPUBufferUsage.COPY_SRC,
  })
  const free = []
  const results = []
  const handWrittenFrame = () => {
    const readable =
      free.pop() ??
      device.createBuffer({
        size: 16 * PASSES,
        usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST,
      })
    theirs.run((encoder) => {
      LABELS.forEach((label, index) => {
        const timestampWrites = {
          querySet,
          beginningOfPassWriteIndex: 2 * index,
          endOfPassWriteIndex: 2 * index + 1,
        }
        theirs.pass(encoder, 1, { label, timestampWrites })
      })
      encoder.resolveQuerySet(querySet, 0, 2 * PASSES, resolved, 0)
      encoder.copyBufferToBuffer(resolved, 0, readable, 0, 16 * PASSES)
    })
    readable.mapAsync(GPUMapMode.READ).then(() => {
      const stamps = new BigUint64Array(readable.getMappedRange())
      results.push(LABELS.map((_, index) => Number(stamps[2 * index + 1] - stamps[2 * index])))
      readable.unmap()
      free.push(readable)
    })
  }

  /** Until the last frame's times are in hand. */
  async function frameMs({ device }, issue, countResults) {
    const wanted = countResults() + FRAMES
    const startMs = performance.now()
    for (let frame = 0; frame < FRAMES; frame++) {
      issue()
      await device.queue.onSubmittedWorkDone()
    }
    while (countResults() < wanted) await sleep(1)
    return (performance.now() - startMs) / FRAMES
  }
  const rounds = []
  for (let round = -1; round < ROUNDS; round++) {
    const times = [await frameMs(ours, profiledFrame, () => delivered)]
    times.push(await frameMs(theirs, handWrittenFrame, () => results.length))
    if (round >= 0) rounds.push(times)
  }
  const { frames, scopes } = await profiler.report()
  if (frames !== (ROUNDS + 1) * FRAMES || scopes.length !== PASSES + 1)
    throw new Error('The profiler missed frames or passes.')
  profiler.dispose()
  return {
    ratio: median(rounds.map(([a, b]) => a / b)),
    ms: [0, 1].map((side) => median(rounds.map((times) => times[side]))),
  }
}

export default (result) =>
  withBrowser(
    async (open) => {
      const page = await open()
      // Puppeteer's own. It answers each stamp for the Performance panel, which a user's page doesn't pay for.
      await page.mainFrame().client.send('Performance.disable')
      const { ratio, ms } = await page.evaluate(compareWithHandWritten, 32)
      const detail = ms.map((each) => `${each.toFixed(1)} ms`).join(' / ')
      result('a frame of 50 passes / the same with hand-written timestamps', ratio, {
        atMost: 1.1,
        detail,
      })
    },
    { webgpu: true },
  )
