/* global createWorkload, inFrames */
import { useBrowser } from '../support/browser.js'
import { useFolder } from '../support/cli.js'

const session = useBrowser()
const folder = useFolder()

test('the core script times scopes and saves them, and says what it lacks', async () => {
  const page = await session.open()
  await page.addScriptTag({ url: '/dist/webgl-profiler.core.js' })
  const { file, refusal, extras } = await page.evaluate(async () => {
    const { gl, draw } = createWorkload('webgl2', 4)
    const profiler = new WebGLProfiler(gl)
    profiler.start()
    await inFrames(3, () => {
      profiler.beginFrame()
      profiler.withContext('sky', draw)
      profiler.endFrame()
    })
    profiler.stop()
    return {
      file: await profiler.exportSpeedscopeProfile(),
      refusal: await profiler.report().catch(({ message }) => message),
      extras: [WebGLProfiler.isSupported(gl), 'instrument' in WebGLProfiler],
    }
  })
  const { stdout } = folder.run(['report', folder.write('gpu.json', file), '--json'])
  const [{ frames, scopes }] = JSON.parse(stdout).recordings
  expect([frames, scopes.map(({ path }) => path.join(' > '))]).toEqual([
    3,
    ['frame', 'frame > sky'],
  ])
  expect([refusal, extras]).toEqual([
    expect.stringContaining('Load webgl-profiler.js'),
    [true, false],
  ])
})
