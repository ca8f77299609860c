// What `compare` gives both pages.
import { CHANCY_SCENE, useComparer } from '../support/compare.js'

const { folder, compare } = useComparer()

test('the scene is the same in both pages, each with its own storage, and more script fails', async () => {
  const { status, report } = await compare(
    CHANCY_SCENE,
    '--json',
    '-o',
    'saved',
    '--html',
    'both.html',
  )
  expect(report.live.picture).toEqual({ verdict: 'same', changedShare: 0, error: 0 })
  const [{ seenSeconds }] = report.live.moments
  expect(seenSeconds[1]).toBeGreaterThan(seenSeconds[0])
  expect(report.warnings.join()).toMatch(/base: .*harmless.*head: .*harmless/)
  expect([status, report.failed.includes('cpu')]).toEqual([1, true])
  expect(Math.max(...report.cpu.map(({ changeMs }) => changeMs))).toBeGreaterThan(25)

  const files = ['saved/base.speedscope.json', 'saved/head.speedscope.json']
  expect(folder.read('both.html')).toMatch(/<h1>Slower/)
  for (const file of files) {
    expect(folder.readJson(file).profiles[0].webglProfiler.pictures.page.width).toBe(960)
  }
  expect(folder.run(['validate', '--strict', ...files]).status).toBe(0)
  expect(folder.run(['diff', ...files, '--fail-on', 'cpu']).status).toBe(1)
  const [saved] = JSON.parse(folder.run(['report', files[0], '--json']).stdout).recordings
  expect(saved).toMatchObject({ frameIntervalMs: null, slowFrames: null, findings: [] })
})
