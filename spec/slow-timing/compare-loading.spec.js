// `compare` judges only scenes that have loaded.
import { FRAME, useComparer } from '../support/compare.js'

const { compare } = useComparer()

/** The sky is the same in both pages. Once `arrive()` is called, the model is drawn too, and turns. */
const SCENE = `${FRAME}
  let turns = null
  const arrive = () => (turns = 0)
  const dial = document.body.appendChild(document.createElement('canvas')).getContext('2d')
  inFrames(Infinity, () => {
    draw(1)
    if (turns === null) return
    frame()
    dial.clearRect(0, 0, 300, 150)
    dial.fillText(turns++, 9, 9)
  })`
const afterWorker = (
  work,
) => `const worker = new Worker(URL.createObjectURL(new Blob([\`${work}\`])))
  worker.onmessage = arrive
  worker.postMessage(0)`

test.each([
  [
    'a worker that computes',
    afterWorker(`onmessage = () => {
      for (const end = new Event('now').timeStamp + (\${isHead} ? 3000 : 2000); new Event('now').timeStamp < end; );
      postMessage(0)
    }`),
  ],
  ['a timer', 'setTimeout(arrive, isHead ? 2000 : 3000)'],
])('a model from %s is waited for, and comes in the same frame of both pages', async (_, load) => {
  const { status, report, stderr } = await compare(`${SCENE}\n${load}`, '--json')
  expect(stderr).not.toContain('begins again')
  expect([status, report.verdict, report.live.picture.verdict]).toEqual([1, 'slower', 'same'])
  expect(report.counts[0]).toMatchObject({ count: 'draws', base: 3, head: 13 })
})

test('a scene that changes with no sign is compared again, after that', async () => {
  const { status, report, stderr } = await compare(
    `${SCENE}; inFrames(20, () => {}).then(arrive)`,
    ...['--json', '--warmup', '1'],
  )
  expect(stderr).toMatch(
    /the scene changed \(its draws went from 1 to \d+\), so the comparison begins again/,
  )
  expect([status, report.verdict]).toEqual([1, 'slower'])
  expect(report.counts[0]).toMatchObject({ count: 'draws', base: 3, head: 13 })
})

test.each([
  [
    'is blank, whatever else is on the page',
    `document.body.appendChild(document.createElement('canvas')).getContext('2d').fillText('60 FPS', 9, 9)
    document.body.appendChild(Object.assign(document.createElement('p'), { innerText: 'Loading', style: 'position: fixed; top: 0' }))
    inFrames(Infinity, () => { draw(); if (isHead) gl.clearColor(0, 0.5, 1, 1), gl.clear(gl.COLOR_BUFFER_BIT) })`,
    /^error: head is blank: [^;]*--force$/m,
  ],
  [
    'hides its canvas, lacks a file, and has draws that are rejected',
    `if (isHead) { gl.canvas.style.opacity = 0; fetch('model.glb') }
    fetch('optional.json')
    inFrames(Infinity, () => { draw(); if (isHead) gl.drawArrays(gl.TRIANGLES, 0, -3) })`,
    /^error: head couldn't load .*model\.glb.*; head is blank.*; the browser rejects draws of head/m,
  ],
])('a head that %s never passes', async (_, script, message) => {
  const result = await compare(
    `const { gl, draw } = createWorkload('webgl2', 32)\n${script}`,
    '--fail-on',
    'memory',
  )
  expect(result).toMatchObject({ status: 2, stdout: '', stderr: expect.stringMatching(message) })
})
