/* global createWorkload, createPasses, inFrames, sleep */
// What counts as a frame in a real browser, for each way in which a page can run its loop.
import { attachTo, recordFrames } from '../support/attach.js'
import { useBrowser } from '../support/browser.js'

const session = useBrowser()
let attachment
afterEach(() => attachment?.detach())
const openAttached = () =>
  session.open(undefined, async (blank) => (attachment = await attachTo(blank)))
const FRAMES = 6
const rowOf = ({ scopes }, ...path) => scopes.find((scope) => scope.path.join() === path.join())
const childrenOfFrame = ({ scopes }) =>
  scopes
    .filter(({ path }) => path.length === 2 && path[0] === 'frame')
    .map(({ path, calls, samples }) => [path[1], calls, samples])

/** Attaches first, as `record` does, and then runs `start` in the page. */
async function record(start, ...args) {
  const page = await openAttached()
  await page.evaluate(start, ...args)
  const reports = await recordFrames(attachment, FRAMES, 4)
  await attachment.detach()
  attachment = null
  return reports
}

describe('WebGL', () => {
  test.each([
    ['setInterval', 'timer'],
    ['a chain of awaited timeouts', 'timer'],
    ["the window's messages", 'message'],
    ["a worker's messages", 'message'],
    ['an XR session', 'xr'],
    ['an XR session beside an idle window loop', 'xr'],
    ['a video', 'video'],
    ['a video that asks for an animation frame', 'video'],
    ['a video beside an idle window loop', 'video'],
    ['a timer beside an idle window loop', 'timer'],
  ])('%s gives whole frames, with the script before the draws', async (loop, source) => {
    const [report] = await record(async (loop) => {
      const { gl, draw } = createWorkload('webgl2', 4)
      async function frame() {
        for (const endMs = performance.now() + 3; performance.now() < endMs;);
        gl.bufferSubData(gl.ARRAY_BUFFER, 0, new Float32Array([-1]))
        draw()
        for (let hop = 0; hop < 10; hop++) await null
        draw(2)
      }
      const repeat = (ask, work) =>
        ask(function again() {
          work()
          ask(again)
        })
      if (loop.includes('idle')) inFrames(Infinity, () => {})
      if (loop.includes('XR')) {
        const xr = await navigator.xr.requestSession('inline')
        xr.updateRenderState({ baseLayer: new XRWebGLLayer(xr, gl) })
        repeat((again) => xr.requestAnimationFrame(again), frame)
      } else if (loop.includes('video')) {
        const canvas = Object.assign(document.createElement('canvas'), { width: 16, height: 16 })
        const context = canvas.getContext('2d')
        setInterval(() => context.fillRect(0, 0, 16, 16), 60)
        const video = document.body.appendChild(document.createElement('video'))
        Object.assign(video, { muted: true, srcObject: canvas.captureStream() }).play()
        const work = loop.includes('asks') ? () => requestAnimationFrame(frame) : frame
        repeat((again) => video.requestVideoFrameCallback(again), work)
      } else if (loop.includes('chain')) {
        void (async () => {
          for (;;) await sleep(60).then(frame)
        })()
      } else if (loop.includes("window's")) {
        addEventListener('message', frame)
        setInterval(() => postMessage('draw'), 60)
      } else if (loop.includes('worker')) {
        const script = new Blob(['setInterval(() => postMessage(0), 60)'])
        window.worker = Object.assign(new Worker(URL.createObjectURL(script)), { onmessage: frame })
      } else setInterval(frame, 60)
    }, loop)
    expect(report).toMatchObject({ frames: FRAMES, pace: { source } })
    expect(report.scopes.filter(({ path }) => path[0] !== 'frame')).toEqual([])
    expect(rowOf(report, 'frame').draws).toBe(3)
    expect(rowOf(report, 'frame', 'uploads').samples).toBe(FRAMES)
    expect(rowOf(report, 'frame').cpuMs.median).toBeGreaterThan(2.7)
    expect(report.frameIntervalMs.median).toBeGreaterThan(source === 'xr' ? 5 : 30)
  })

  test("beside an XR loop, what the window's loop draws is in no frame", async () => {
    const [report] = await record(async () => {
      const { gl, draw } = createWorkload('webgl2', 4)
      const xr = await navigator.xr.requestSession('inline')
      xr.updateRenderState({ baseLayer: new XRWebGLLayer(xr, gl) })
      let ticks = 0
      xr.requestAnimationFrame(function tick() {
        draw(2)
        if (++ticks === 3) inFrames(Infinity, () => draw(5))
        xr.requestAnimationFrame(tick)
      })
    })
    expect(report).toMatchObject({ frames: FRAMES, pace: { source: 'xr' } })
    expect([rowOf(report, 'frame').draws, rowOf(report, 'outside frames').draws]).toEqual([2, 5])
  })

  test("a video's upload is in the frame of the animation callback that follows it", async () => {
    const [report] = await record(() => {
      const { gl, draw } = createWorkload('webgl2', 4)
      const canvas = Object.assign(document.createElement('canvas'), { width: 16, height: 16 })
      const context = canvas.getContext('2d')
      setInterval(() => context.fillRect(0, 0, 16, 16), 20)
      const video = document.body.appendChild(document.createElement('video'))
      Object.assign(video, { muted: true, srcObject: canvas.captureStream() }).play()
      gl.bindTexture(gl.TEXTURE_2D, gl.createTexture())
      let isFresh = false
      video.requestVideoFrameCallback(function upload() {
        gl.texImage2D(gl.TEXTURE_2D, 0, gl.RGBA, gl.RGBA, gl.UNSIGNED_BYTE, video)
        isFresh = true
        video.requestVideoFrameCallback(upload)
      })
      inFrames(Infinity, () => {
        if (isFresh) draw()
        isFresh = false
      })
    })
    expect(childrenOfFrame(report)).toEqual([
      ['uploads', 1, FRAMES],
      ['canvas', 1, FRAMES],
    ])
  })

  test("an iframe's frame is its parent's tick, from the start and with every callback", async () => {
    const [report] = await record(async () => {
      const iframe = document.body.appendChild(document.createElement('iframe'))
      await new Promise((onload) => Object.assign(iframe, { onload, src: 'blank.html' }))
      const { draw } = iframe.contentWindow.createWorkload('webgl2', 4)
      inFrames(Infinity, () => {
        for (const endMs = performance.now() + 3; performance.now() < endMs;);
        draw()
      })
      inFrames(Infinity, () => draw(2))
    })
    expect(report).toMatchObject({ frames: FRAMES, pace: { source: 'animation' } })
    expect(rowOf(report, 'frame').draws).toBe(3)
    expect(rowOf(report, 'frame').cpuMs.median).toBeGreaterThan(2.7)
  })

  test.each([
    ['message', 'onmessage = () => draw(2)'],
    ['timer', 'setInterval(draw, 40, 2)'],
  ])('a worker gives a frame for each %s', async (source, loop) => {
    const [report] = await record((loop) => {
      const script = `importScripts('${location.origin}/spec/pages/workload.js')
        const { draw } = createWorkload('webgl2', 4)
        ${loop}`
      const worker = new Worker(URL.createObjectURL(new Blob([script])))
      setInterval(() => worker.postMessage(0), 40)
    }, loop)
    expect(report).toMatchObject({ frames: FRAMES, pace: { source } })
    expect(rowOf(report, 'frame').draws).toBe(2)
  })

  test('under instrument(), each context has its own loop, and a stray draw is no frame', async () => {
    const page = await session.open()
    const [animated, timed] = await page.evaluate(async () => {
      const apps = [0, 1].map(() => {
        const { gl, draw } = createWorkload('webgl2', 4)
        const profiler = new WebGLProfiler(gl)
        WebGLProfiler.instrument(profiler)
        profiler.start()
        return { draw, profiler }
      })
      apps[0].draw(7)
      const looping = inFrames(Infinity, () => apps[0].draw())
      await Promise.race([looping, inFrames(3, () => {})])
      for (let turn = 0; turn < 4; turn++) {
        await sleep(40)
        for (const { draw } of apps) draw(7)
      }
      await sleep(0)
      return Promise.all(apps.map(({ profiler }) => profiler.report()))
    })
    expect(rowOf(animated, 'frame').draws).toBe(1)
    expect(rowOf(animated, 'outside frames')).toMatchObject({ draws: 7, samples: 5 })
    expect(timed).toMatchObject({ frames: 4, pace: { source: 'timer' } })
  })
})

describe('WebGPU', () => {
  const WAIT = 'await onSubmittedWorkDone'
  test.each([
    ['a tick that awaits between passes', 'animation', ['a', WAIT, 'b']],
    ['a tick that awaits before its passes', 'animation', ['a', 'b']],
    ['ticks with a read-back pending', 'animation', ['a', 'b']],
    ['a timer that awaits a mapping between passes', 'timer', ['a', 'await mapAsync', 'b']],
    ['an endless loop', 'await', ['a', 'b']],
    ['an endless loop that a tick began', 'await', ['a', 'b']],
    ['an endless loop with two awaits', 'await', ['a', WAIT, 'b']],
  ])('%s', async (loop, source, children) => {
    const [report] = await record(async (loop) => {
      const { device, pass, run } = await createPasses(4)
      const [a, b] = ['a', 'b'].map((label) => () => run((encoder) => pass(encoder, 1, { label })))
      const done = () => device.queue.onSubmittedWorkDone()
      const mapped = () =>
        device.createBuffer({ size: 4, usage: GPUBufferUsage.MAP_READ }).mapAsync(GPUMapMode.READ)
      const tick = () => new Promise(requestAnimationFrame)
      const steps = {
        'a tick that awaits between passes': [tick, a, done, b, done],
        'a tick that awaits before its passes': [tick, done, a, b],
        'ticks with a read-back pending': [tick, a, () => void mapped(), b],
        'a timer that awaits a mapping between passes': [() => sleep(30), a, mapped, b],
        'an endless loop': [a, b, done],
        'an endless loop that a tick began': [a, b, done],
        'an endless loop with two awaits': [a, done, b, done],
      }[loop]
      void (async () => {
        if (loop.includes('began')) await tick()
        for (;;) for (const step of steps) await step()
      })()
    }, loop)
    expect(report).toMatchObject({ frames: FRAMES, pace: { source } })
    expect(childrenOfFrame(report)).toEqual(children.map((name) => [name, 1, FRAMES]))
    expect(report.pace.blockedMs > 0).toBe(children.length === 3)
  })

  test('a rejection that the page ignores is still reported to it', async () => {
    const page = await openAttached()
    const name = await page.evaluate(async () => {
      const device = await (await navigator.gpu.requestAdapter()).requestDevice()
      const script = `buffer.mapAsync(GPUMapMode.READ); buffer.unmap()`
      window.buffer = device.createBuffer({ size: 4, usage: GPUBufferUsage.MAP_READ })
      document.body.append(Object.assign(document.createElement('script'), { text: script }))
      const event = await new Promise((resolve) =>
        addEventListener('unhandledrejection', (event) => resolve(event, event.preventDefault())),
      )
      return event.reason.name
    })
    expect(name).toBe('AbortError')
  })
})
