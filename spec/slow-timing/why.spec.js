// The causes and savings of `why`, on pages that leave no doubt.
import { NO_TIMER_FLAGS } from '../support/flags.mjs'
import { launchChromium } from '../support/browser.js'
import { ROOT } from '../support/cli.js'
import { buildEnginePages } from '../support/engine-pages.mjs'
import { useWhy } from '../support/why.js'

const { folder, why, planted } = useWhy()

test.each(['geometry', 'textures'])('it finds %s', async (cause) => {
  const { scope, report } = await planted(cause, '--no-copies', '--experiment-seconds', '15')
  expect([scope.path.at(-1), scope.why.cause]).toEqual(['Planted', cause])
  expect(scope.why.savedMs).toBeGreaterThan(report.why.frameMs / 2)
  // Altered frames are in none of the statistics.
  expect([report.frames, scope.presence, scope.draws]).toEqual([10, 1, 1])
})

test('with no timer it finds a shader, and what the pixel ratio and antialiasing cost', async () => {
  const browser = await launchChromium(NO_TIMER_FLAGS, { pipe: false })
  try {
    const connect = ['--connect', new URL(browser.wsEndpoint()).host]
    const { scope, report, stdout } = await planted(
      'shader&smooth',
      ...connect,
      '--experiment-seconds',
      '10',
    )
    expect([report.timer, scope.why.cause]).toEqual(['sync', 'shader'])
    expect(report.why.resolution).toMatchObject({ from: 1, to: 0.5 })
    expect(report.why.resolution.saved.ms).toBeGreaterThan(report.why.frameMs / 4)
    expect(report.why.antialiasing.saved.ms).toBeLessThan(report.why.resolution.saved.ms)
    expect(stdout).toMatch(
      /fragment shader's arithmetic[^]*\n +split, in ms: fragment shader[^]*shader at spec\/why\/plant.js:\d+/,
    )
    expect(await browser.pages()).toHaveLength(1)
  } finally {
    await browser.close()
  }
})

test('a busy script comes first, and experiments that the page ignores are left out', async () => {
  const page = folder.page(`const { draw } = createWorkload('webgl2', 32)
    inFrames(Infinity, () => {
      for (const endMs = performance.now() + 60; performance.now() < endMs; );
      draw()
    })`)
  const { report, stdout } = await why(page, '--experiment-seconds', '3')
  expect(report.why).toMatchObject({ isCpuBound: true, resolution: null, antialiasing: null })
  expect(stdout).toMatch(/\n\nThe page is bound by its CPU/)
})

test('a scope that is in only some frames says so, and the frame is a typical one', async () => {
  const page = folder.page(`const { draw, drawsFor, gl } = createWorkload('webgl2', 64)
    const count = drawsFor(60)
    inFrames(Infinity, (frame) => (frame % 3 ? gl.clear(gl.COLOR_BUFFER_BIT) : draw(count)))`)
  const { report, scope } = await why(page, '--no-copies', '--experiment-seconds', '10')
  expect(scope.why.message).toMatch(/^only in [34]0% of frames/)
  expect(report.findings.find(({ kind }) => kind === 'scope').when).toBe('some frames')
  expect(report.why.frameMs).toBeLessThan(scope.why.savedMs)
})

test('a lost context ends the experiments, and is named', async () => {
  const page = folder.page(`const { draw, gl } = createWorkload('webgl2', 32)
    const loser = gl.getExtension('WEBGL_lose_context')
    const { drawArrays } = WebGL2RenderingContext.prototype
    // It counts the replays that come between two of its own draws.
    let draws = 0
    WebGL2RenderingContext.prototype.drawArrays = function (...args) {
      if (++draws === 15) loser.loseContext()
      return drawArrays.apply(this, args)
    }
    inFrames(Infinity, () => ((draws = 0), draw()))`)
  const { report } = await why(page, '--no-copies', '--redact', '--timer', 'sync')
  expect(report.why.notes).toEqual([expect.stringContaining('as the context was lost')])
})

test('a page that drew once needs no script', async () => {
  const script = `const { draw, drawsFor } = createWorkload('webgl2', 64)
    const count = drawsFor(30)
    requestAnimationFrame(() => draw(count))`
  const { report, scope } = await why(folder.page(script), '--no-copies')
  // On a busy machine, the split of its shader may have doubts of its own.
  expect(report.why.notes.filter((note) => !note.startsWith('In the shader'))).toEqual([])
  expect(scope.why.savedMs).toBeGreaterThan(report.why.frameMs / 2)
})

test("on WebGPU, a pass's saving is split among its pipelines", async () => {
  buildEnginePages(ROOT, ['webgpu'], 'spec/why')
  const page = `${ROOT}/spec/why/build/webgpu.html`
  const { scope } = await why(page, '--no-copies', '--experiment-seconds', '10')
  const { savedMs, materials, parts } = scope.why
  expect(materials.map(({ name }) => name).sort()).toEqual(['sky', 'water'])
  expect(materials[0].name).toBe('water')
  expect(materials[0].savedMs).toBeGreaterThan(savedMs / 2)
  expect(materials[0].cause).toBe('shader')
  expect(scope.why.pixels).toBeGreaterThan(0)
  expect(parts.fragments.ms).toBeGreaterThan(savedMs / 2)
})
