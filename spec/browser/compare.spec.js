// `compare` on each kind of loop and page. Changes are large here: `npm run bench` has the small ones.
import { useRecorder } from '../support/record.js'

const folder = useRecorder()
const OPTIONS = ['--software', '--timer', 'query', '--warmup', '3', '--seconds', '1']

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

const FRAME = `const { gl, draw } = createWorkload('webgl2', 32)
  const frame = () => draw(isHead ? 12 : 2)`
const inWorker = (loop) => `const worker = new Worker(URL.createObjectURL(new Blob([\`
  importScripts('\${location.origin}/workload.js'); const isHead = \${isHead}; ${FRAME}; ${loop}\`])))`

test.each([
  ['setInterval', `${FRAME}; setInterval(frame, 10)`],
  [
    "a port's messages",
    `${FRAME}; const { port1, port2 } = new MessageChannel()
    port1.onmessage = () => { frame(); setTimeout(() => port2.postMessage(0)) }; port2.postMessage(0)`,
  ],
  [
    'an XR session',
    `${FRAME}; navigator.xr.requestSession('inline').then((xr) => {
      xr.updateRenderState({ baseLayer: new XRWebGLLayer(xr, gl) })
      xr.requestAnimationFrame(function tick() { frame(); xr.requestAnimationFrame(tick) })
    })`,
  ],
  [
    "a video's frames",
    `${FRAME}; const source = document.createElement('canvas'), context = source.getContext('2d')
    setInterval(() => context.fillRect(0, 0, 16, 16), 10)
    const video = document.body.appendChild(document.createElement('video'))
    Object.assign(video, { muted: true, srcObject: source.captureStream() }).play()
    video.requestVideoFrameCallback(function tick() { frame(); video.requestVideoFrameCallback(tick) })`,
  ],
  [
    'a worker that the page ticks',
    `${inWorker('onmessage = frame')}; inFrames(Infinity, () => worker.postMessage(0))`,
  ],
  ["a worker's own animation frames", inWorker('inFrames(Infinity, frame)')],
  [
    'an iframe that its parent ticks',
    `const iframe = document.body.appendChild(document.createElement('iframe'))
    iframe.srcdoc = '<script src="workload.js"></' + 'script>'
    iframe.onload = () => {
      const { draw } = iframe.contentWindow.createWorkload('webgl2', 32)
      inFrames(Infinity, () => draw(isHead ? 12 : 2))
    }`,
  ],
  [
    'a WebGPU loop that awaits its work',
    `createPasses(32).then(async ({ device, pass, run }) => {
      for (;;) {
        run((encoder) => pass(encoder, isHead ? 12 : 2, { label: 'solve' }))
        await device.queue.onSubmittedWorkDone()
      }
    })`,
  ],
])('pages take turns on %s', async (_, script) => {
  const { status, report, stderr } = await compare(script, '--json')
  expect({ status, stderr }).toMatchObject({ status: 1 })
  expect(report).toMatchObject({ verdict: 'slower', live: { loads: 2 } })
  expect(report.totals[0].change).toBeGreaterThan(1)
  expect(report.live.frames).toBeGreaterThanOrEqual(16)
})

describe('the scene', () => {
  /** Its colour depends on every clock and on chance. The head is slow, and draws more random numbers. */
  const SCENE = `const canvas = document.body.appendChild(document.createElement('canvas'))
    const gl = canvas.getContext('webgl2'), { draw } = createWorkload('webgl2', 4)
    const makeId = () => Math.random()
    for (let objects = isHead ? 9 : 2; objects > 0; objects--) makeId()
    const placed = Math.random()
    localStorage.visits = Number(localStorage.visits ?? 0) + 1
    let tint = 0
    fetch('workload.js').then(() => (tint = localStorage.visits / 4))
    let turned = 0
    requestAnimationFrame(function tick(timeMs) {
      turned += tint / 100
      const time = timeMs + performance.now() + Date.now() + new Date().getTime()
      gl.clearColor((time / 999) % 1, (placed + Math.random()) % 1, turned % 1, 1)
      gl.clear(gl.COLOR_BUFFER_BIT)
      draw()
      if (isHead) for (const endMs = performance.now() + 30; performance.now() < endMs;);
      requestAnimationFrame(tick)
    })`

  test('is the same in both pages, each with its own storage, and more script fails', async () => {
    const { status, report } = await compare(SCENE, '--json', '-o', 'saved')
    expect(report.live.picture).toEqual({ verdict: 'same', changedShare: 0 })
    expect([status, report.failed.includes('cpu')]).toEqual([1, true])
    expect(Math.max(...report.cpu.map(({ changeMs }) => changeMs))).toBeGreaterThan(25)

    const files = ['saved/base.speedscope.json', 'saved/head.speedscope.json']
    expect(folder.run(['validate', '--strict', ...files]).status).toBe(0)
    expect(folder.run(['diff', ...files, '--fail-on', 'cpu']).status).toBe(1)
    const [saved] = JSON.parse(folder.run(['report', files[0], '--json']).stdout).recordings
    expect(saved).toMatchObject({ frameIntervalMs: null, slowFrames: null, findings: [] })
  })

  test('is left to itself under --no-same-scene', async () => {
    const { report } = await compare(SCENE, '--json', '--no-same-scene')
    expect(report.live.picture.verdict).toMatch(/changed|unsteady/)
  })
})

test('--setup and --script run on both, whose input gives a page on demand its frames', async () => {
  folder.write('setup.mjs', 'export default (page) => page.evaluate("begin()")')
  folder.write(
    'drag.mjs',
    'export default async (page) => { for (let x = 0; x < 30; x++) await page.mouse.move(x, 9) }',
  )
  const { stdout, stderr } = await compare(
    `${FRAME}
    document.body.style.background = isHead ? 'red' : 'blue'
    function begin() {
      frame()
      let asked
      onmousemove = () => { cancelAnimationFrame(asked); asked = requestAnimationFrame(frame) }
    }`,
    ...['--setup', 'setup.mjs', '--script', 'drag.mjs'],
  )
  expect({ stdout, stderr }).toMatchObject({
    stdout: expect.stringMatching(
      /^Head is slower on the GPU[^]*draws 2 to 12[^]*The picture changed, in 100%/,
    ),
  })
})

test.each([
  [
    "can't be held back",
    `${FRAME}; const again = () => scheduler.postTask(() => { frame(); again() }, { delay: 10 })
    isHead ? again() : inFrames(Infinity, frame)`,
    /^error: head can't be made to take turns.*use diff$/m,
  ],
  [
    'draws once',
    `${FRAME}; isHead ? inFrames(Infinity, frame) : frame()`,
    /^error: base has stopped drawing.*--script$/m,
  ],
  [
    'throws',
    `${FRAME}; if (isHead) throw new Error('broken build'); inFrames(Infinity, frame)`,
    /^error: head: the page threw an error: .*broken build$/m,
  ],
])('a page that %s is named, and gets no verdict', async (_, script, message) => {
  expect(await compare(script)).toMatchObject({
    status: 2,
    stdout: '',
    stderr: expect.stringMatching(message),
  })
})
