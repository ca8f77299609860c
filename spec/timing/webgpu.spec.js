/* global createPasses */
import { launchForTiming } from '../../lib/node/index.js'
import { useBrowser } from '../support/browser.js'
import { useFolder } from '../support/cli.js'
import { viewerOpens } from '../support/viewer.js'

const session = useBrowser(
  async () => (await launchForTiming({ software: true, webgpu: true })).browser,
)
const folder = useFolder()

test('passes that cost 1:2:4 read so', async () => {
  const page = await session.open()
  const { ratios, errors } = await page.evaluate(async () => {
    const { device, errors, pass, run } = await createPasses()
    const profiler = new WebGPUProfiler(device, { warmupFrames: 2 })
    const ratios = [[], []]
    // Within each frame, so that a change in the machine's speed affects all three alike.
    profiler.onFrame(({ scopes: [, one, ...others] }) =>
      others.forEach(({ gpuMs }, index) => ratios[index].push(gpuMs / one.gpuMs)),
    )
    profiler.start()
    for (let frame = 0; frame < 33; frame++) {
      profiler.beginFrame()
      run((encoder) =>
        [1, 2, 4].forEach((cost) => pass(encoder, 3 * cost, { label: `cost ${cost}` })),
      )
      profiler.endFrame()
      await device.queue.onSubmittedWorkDone()
    }
    await profiler.report()
    return { ratios: ratios.map(self.median), errors }
  })
  expect(errors).toEqual([])
  expect(Math.abs(ratios[0] / 2 - 1)).toBeLessThan(0.15)
  expect(Math.abs(ratios[1] / 4 - 1)).toBeLessThan(0.15)
})

test("copies, the app's own timestamps and an abandoned encoder cause no error, and speedscope opens the file", async () => {
  const page = await session.open()
  const { report, text, theirMs, errors } = await page.evaluate(async () => {
    const { device, errors, pass, run, createTarget } = await createPasses()
    const profiler = new WebGPUProfiler(device)
    const [first, second] = ['first', 'second'].map(createTarget)
    const querySet = device.createQuerySet({ type: 'timestamp', count: 2 })
    const resolved = device.createBuffer({
      size: 16,
      usage: GPUBufferUsage.QUERY_RESOLVE | GPUBufferUsage.COPY_SRC,
    })
    const readable = device.createBuffer({
      size: 16,
      usage: GPUBufferUsage.MAP_READ | GPUBufferUsage.COPY_DST,
    })
    const abandoned = []
    profiler.start()
    profiler.beginFrame()
    pass((abandoned[0] = device.createCommandEncoder()), 1, { label: 'abandoned' })
    run((encoder) => {
      pass(encoder, 1, {}, first)
      encoder.copyTextureToTexture({ texture: first }, { texture: second }, [256, 256])
      pass(
        encoder,
        2,
        { timestampWrites: { querySet, beginningOfPassWriteIndex: 0, endOfPassWriteIndex: 1 } },
        second,
      )
      encoder.resolveQuerySet(querySet, 0, 2, resolved, 0)
      encoder.copyBufferToBuffer(resolved, 0, readable, 0, 16)
    })
    profiler.endFrame()
    const [report, text] = await Promise.all([
      profiler.report(),
      profiler.exportSpeedscopeProfile(),
    ])
    profiler.dispose()
    device.queue.submit([abandoned[0].finish()])
    await readable.mapAsync(GPUMapMode.READ)
    await device.queue.onSubmittedWorkDone()
    const [begin, end] = new BigUint64Array(readable.getMappedRange())
    return { report, text, theirMs: Number(end - begin) / 1e6, errors }
  })
  expect(errors).toEqual([])
  expect(report.scopes.map(({ path }) => path.at(-1))).toEqual([
    'frame',
    'first',
    'copyTextureToTexture (estimate)',
    'second',
  ])
  expect(report.scopes[3].lengthMs.max).toBe(theirMs)
  expect(report.unmeasured).toEqual({ passes: 0, copies: 1 })
  expect((await viewerOpens(session, folder.path(folder.write('a.json', text)))).opens).toBe(true)
  expect(folder.run(['convert', 'a.json', '--to', 'trace', '-o', '-']).stdout).toContain(
    'Passes, true times 1',
  )
})

test("passes are in the GPU's order, an empty one costs no frame, and a failed submission does", async () => {
  const page = await session.open()
  const { report, text } = await page.evaluate(async () => {
    const { device, pass, run } = await createPasses(16)
    const profiler = new WebGPUProfiler(device)
    profiler.start()
    for (const fails of [false, true, false, true, false]) {
      profiler.beginFrame()
      run((outer) => {
        pass(outer, 1, { label: 'second' })
        if (fails) outer.popDebugGroup()
        run((inner) => pass(inner, 1, { label: 'first' }))
      })
      run((encoder) => encoder.beginComputePass({ label: 'empty' }).end())
      profiler.endFrame()
      await profiler.report()
    }
    return { report: await profiler.report(), text: await profiler.exportSpeedscopeProfile() }
  })
  expect(report).toMatchObject({ frames: 3, dropped: { invalid: 2 } })
  const names = report.scopes.map(({ path }) => path.at(-1))
  expect(names.filter((name) => name !== 'empty')).toEqual(['frame', 'first', 'second'])
  expect((await viewerOpens(session, folder.path(folder.write('a.json', text)))).opens).toBe(true)
})

test('a destroyed device keeps what was finished', async () => {
  const page = await session.open()
  const report = await page.evaluate(async () => {
    const { device, pass, run } = await createPasses(16)
    const profiler = new WebGPUProfiler(device)
    profiler.start()
    for (const label of ['before', 'after']) {
      profiler.withContext(label, () => run((encoder) => pass(encoder, 1)))
      await profiler.report()
      device.destroy()
    }
    return profiler.report()
  })
  expect(report.scopes.map(({ path }) => path.at(-1))).toEqual(['profile', 'before', 'render pass'])
  expect(report.dropped.contextLost).toBe(1)
})

test('the example page prints its report', async () => {
  const page = await session.open('/examples/webgpu.html')
  await page.waitForFunction(() =>
    /simulate.*\(estimate\).*draw/s.test(document.querySelector('pre').textContent),
  )
  expect(page.logs.filter((line) => !/favicon|404/.test(line))).toEqual([])
})
