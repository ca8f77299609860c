// An engine that is found while recording gives the same work other names.
import { reportOnSaved } from '../../lib/analysis/report-file.js'
import { describeSceneChange } from '../../lib/process/scene-change.js'
import { normalize } from '../../lib/files/speedscope/normalize.js'
import { readRecordings } from '../../lib/files/speedscope/read.js'
import { recordSimulated } from '../support/sim-record.js'
import { useSimPage } from '../support/sim-page.js'

const sim = useSimPage()

test('that is neither a change of scene, nor work that most frames lack', async () => {
  // The first frame is the warm-up, so frame 4 is the first with the later name.
  const { file } = await recordSimulated(sim.page, (draw, _, number) =>
    draw(number < 5 ? 'shader' : 'water', number === 2 ? 200 : 10),
  )
  const claims = () => {
    const [recording] = readRecordings(normalize(structuredClone(file), () => {}))
    const { findings } = reportOnSaved(recording)
    return [describeSceneChange(recording), ...findings.map(({ message }) => message)]
  }
  expect(claims()).toEqual([
    expect.stringContaining('The scene changed at frame 4'),
    expect.stringContaining('which most frames lack'),
  ])
  for (const { webglProfiler } of file.profiles) webglProfiler.firstNamedFrame = 4
  expect(claims()).toEqual([null])
})
