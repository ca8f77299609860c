// Frames that a page drew past its limit leave nothing in the recording.
import { useSimPage } from '../support/sim-page.js'
import { recordSimulated } from '../support/sim-record.js'

const sim = useSimPage()

test.each([0, 7])(
  'with %d frames too many, the frames, rows and waits are the same',
  async (lateFrames) => {
    const drawFrame = (draw, gl, number) => {
      draw(number > 10 ? 'late' : 'sky', 2)
      if (number > 10) gl.getError(20)
    }
    const { report, file } = await recordSimulated(sim.page, drawFrame, { frames: 10, lateFrames })
    const { blockedNsByCall, framesBySource, scene } = file.profiles[0].webglProfiler
    expect([report.frames, report.warmupFrames, report.findings]).toEqual([10, 1, []])
    expect(report.scopes.map(({ path }) => path.at(-1))).toEqual(['frame', 'canvas', 'sky'])
    expect([blockedNsByCall, framesBySource]).toEqual([{}, { animation: 10 }])
    expect(JSON.stringify(scene)).not.toContain('"late"')
  },
)
