// Slow script under `record` and under instrument(), and where it is shown.
/* global createWorkload, inFrames */
import { useBrowser } from '../support/browser.js'
import { overlayOf } from '../support/overlay-app.js'
import { useRecorder } from '../support/record.js'

const SPIN = `function loadChunk() { for (const endMs = performance.now() + 400; performance.now() < endMs; ); }`
const GAME = `${SPIN}
  const { draw } = createWorkload('webgl2', 4)
  inFrames(Infinity, (frame) => { draw(); if (frame % 20 === 19) setTimeout(loadChunk) })`
const inScript = ({ findings }) => findings.filter(({ kind }) => kind === 'script')

describe('record', () => {
  const folder = useRecorder()

  test('names a function that runs between frames, and saves the samples as a third profile', async () => {
    const { stdout } = await folder.record(folder.page(GAME), '--frames', '25', '--runs', '2')
    expect(stdout).toMatch(/ms {2}script in loadChunk \(frame \d+.*\n +at page.html.js:1\n/)
    const { profiles, shared } = folder.readJson('out.json')
    expect(profiles.map(({ name, type }) => `${name} ${type}`).slice(0, 3)).toEqual([
      'GPU (run 1) evented',
      'CPU (run 1) evented',
      'JavaScript (run 1) sampled',
    ])
    const names = new Set(profiles[2].samples.flat().map((index) => shared.frames[index].name))
    expect([names.has('loadChunk'), names.has('onTimer')]).toEqual([true, false])

    expect(folder.reports().map(({ name }) => name)).toEqual(['GPU (run 1)', 'GPU (run 2)'])
    expect(folder.run(['validate', '--strict', 'out.json'])).toMatchObject({
      status: 0,
      stderr: '',
    })
    expect(folder.run(['diff', 'out.json', 'out.json']).stdout).not.toContain('JavaScript')
    expect(folder.run(['convert', 'out.json', '--to', 'folded', '-o', '-']).stdout).not.toContain(
      'loadChunk',
    )
    for (const [options, count] of [
      [[], 4],
      [['--concat'], 2],
    ]) {
      folder.run([
        'merge',
        'out.json',
        folder.write('copy.json', folder.read('out.json')),
        '-o',
        'both.json',
        ...options,
      ])
      const merged = folder.readJson('both.json').profiles.map(({ webglProfiler: key }) => key)
      const idsOf = (track) =>
        merged.filter((key) => key.track === track).map((key) => key.recordingId)
      expect([idsOf('script'), idsOf('script').length]).toEqual([idsOf('gpu'), count])
    }
  })

  test('names one in a worker', async () => {
    folder.write('worker.js', `importScripts('workload.js')\n${GAME}`)
    await folder.record(folder.page("new Worker('worker.js')"), '--frames', '25')
    expect(inScript(folder.reports()[0])).toMatchObject([
      { subject: 'loadChunk', stack: [{ file: 'worker.js', line: 2 }] },
    ])
  })

  test('with --no-sampling, leaves it unexplained', async () => {
    const { stdout } = await folder.record(folder.page(GAME), '--frames', '25', '--no-sampling')
    expect(stdout).toMatch(/ms {2}unexplained \(frame/)
    expect(folder.readJson('out.json').profiles).toHaveLength(2)
    expect(inScript(folder.reports()[0])).toEqual([])
  })
})

describe('instrument()', () => {
  const session = useBrowser()

  async function openStuttering() {
    const page = await session.open()
    await page.addScriptTag({ content: SPIN })
    await page.evaluate(async () => {
      const { gl, draw } = createWorkload('webgl2', 4)
      window.draw = draw
      window.profiler = new WebGLProfiler(gl)
      WebGLProfiler.instrument(window.profiler)
      WebGLProfiler.showOverlay(window.profiler)
      window.profiler.start()
      await inFrames(30, (frame) => {
        draw()
        if (frame === 10) setTimeout(window.loadChunk)
      })
    })
    return page
  }

  test('gives what long animation frames tell', async () => {
    const report = await (await openStuttering()).evaluate('profiler.report()')
    expect(inScript(report)).toContainEqual(
      expect.objectContaining({
        subject: 'loadChunk',
        message: expect.stringContaining('run by TimerHandler:setTimeout'),
      }),
    )
  })

  test("doesn't blame the page for a slow press on the overlay", async () => {
    const page = await openStuttering()
    const overlay = overlayOf(page)
    await overlay.shows(/Scope/)
    await page.evaluate(() => {
      let click
      addEventListener('click', (event) => (click = event), true)
      const { getAttribute } = Element.prototype
      Element.prototype.getAttribute = function (name) {
        if (click?.eventPhase && !window.wasSlowed) {
          window.wasSlowed = true
          window.loadChunk()
        }
        return getAttribute.call(this, name)
      }
      inFrames(Infinity, () => window.draw())
    })
    await overlay.press('Pause')
    await page.evaluate(() => inFrames(5, () => {}))
    expect(await page.evaluate('wasSlowed')).toBe(true)
    const messages = inScript(await page.evaluate('profiler.report()')).map((one) => one.message)
    expect(messages.join()).toContain('loadChunk')
    expect(messages.join()).not.toContain('onclick')
  })

  test("lists a slow frame's stalls in the overlay", async () => {
    const page = await openStuttering()
    await page.evaluate('profiler.report()')
    const overlay = overlayOf(page)
    await overlay.shows(/Scope/)
    await overlay.press('Slowest')
    expect(await overlay.text()).toMatch(/script in loadChunk\s+\d+ ms/)
  })
})
