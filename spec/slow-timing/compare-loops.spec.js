// `compare` on each kind of loop. Changes are large here: `npm run bench` has the small ones.
import { FRAME, useComparer } from '../support/compare.js'

const { compare } = useComparer()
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
  expect(stderr).not.toMatch(/^error/m)
  expect([status, report.verdict]).toEqual([1, 'slower'])
  expect(report.totals[0].change).toBeGreaterThan(1)
  expect(report.live.frames).toBeGreaterThanOrEqual(16)
})
