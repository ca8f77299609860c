// Stalls that are planted in real pages. The benchmark holds their times and their rank to a target.
import { launchChromium } from '../support/browser.js'
import { WEBGPU_FLAGS } from '../support/flags.mjs'
import { ROOT } from '../support/cli.js'
import { useLibraryPages } from '../support/libraries.js'
import { EXPOSE_GC, plantedStalls, STALL_FOLDER } from '../support/planted-stalls.mjs'

const recordPage = useLibraryPages(STALL_FOLDER, () => launchChromium([...WEBGPU_FLAGS, EXPOSE_GC]))
const play = (page, call) => recordPage(page, { frames: null, script: (tab) => tab.evaluate(call) })
/** Script and garbage are the same whatever draws, and an engine only passes on a resize or a read. */
const isWorthTesting = ({ page, kind }) =>
  page === 'raw' || ['compile', 'upload', 'gpu-spike'].includes(kind)

test.each(plantedStalls(ROOT).filter(isWorthTesting))(
  '$page: $kind',
  async ({ page, kind, subject, file, line }) => {
    const { report } = await play(`${page}?${kind}`, 'plant()')
    const found = report.findings.find(
      (finding) => finding.kind === kind && finding.subject === subject,
    )
    expect(found?.stack[0] ?? report.findings).toMatchObject({ file, line })
    expect(report.slowFrames.count).toBeGreaterThan(0)
  },
)

test('three.js: a new light, and an image that is decoded as it is uploaded', async () => {
  const { report } = await play('three-level', 'play()')
  expect(report.findings).toContainEqual(
    expect.objectContaining({
      subject: 'BossArmor',
      message: expect.stringContaining('again because NUM_POINT_LIGHTS went from 2 to 3'),
      advice: expect.stringContaining('renderer.compileAsync(scene, camera)'),
    }),
  )
  expect(report.findings).toContainEqual(
    expect.objectContaining({
      message: expect.stringMatching(/^uploading "map of Ground", 4096×4096, 64 MB.*decoding/),
      bytes: 64 * 2 ** 20,
    }),
  )
})

test('--load gives the time to the first frame, and what filled it', async () => {
  const { report } = await recordPage('three-level?load', { load: true, frames: 8 })
  const loading = report.findings.filter(({ when }) => when === 'loading')
  expect(loading).toContainEqual(
    expect.objectContaining({ kind: 'script', subject: 'buildLevel', frames: [] }),
  )
  expect(loading.map(({ message }) => message)).toContainEqual(
    expect.stringMatching(/^compiling 3[01] programs, linked one at a time/),
  )
  expect(report.load.firstFrameMs).toBeGreaterThan(600)
})
