// Gives simulated recordings a scene, and reads them as the command line does.
import { reportOnSaved } from '../../lib/analysis/report-file.js'
import { normalize } from '../../lib/files/speedscope/normalize.js'
import { readRecordings } from '../../lib/files/speedscope/read.js'
import { writeSpeedscope } from '../../lib/files/speedscope/write.js'
import { runToEnd } from '../../lib/model/job.js'

export const normalized = (file) => normalize(JSON.parse(JSON.stringify(file)), () => {})
export const reportsOf = (file, depth) =>
  readRecordings(normalized(file)).map((recording) => reportOnSaved(recording, depth))

/** From `file:line` or `file:line:column`. */
export function codeLine(text) {
  const [file, line, column = 3] = text.split(':')
  return { file, line: Number(line), column: Number(column) }
}

export const stackOf = (...lines) => lines.map((text) => ({ ...codeLine(text), function: 'draw' }))

export const shaderOf = (source, writtenAt) => ({
  stages: [{ stage: 'fragment', source }],
  ...(writtenAt && { writtenAt: codeLine(writtenAt) }),
})

/** The file saved again with a scene. `places` is by path inside the frame. */
export function withPlaces(file, places, { shaders = [], canvas = null } = {}) {
  const pathOf = (text) => ['frame', ...text.split('>')]
  const [recording] = readRecordings(normalized(file))
  recording.facts.scene = {
    canvas,
    shaders,
    places: Object.entries(places).map(([path, place]) => ({
      path: pathOf(path),
      stack: [],
      ...place,
    })),
  }
  return JSON.parse(runToEnd(writeSpeedscope([recording])).join(''))
}
