// What a finding says of time that has no cause, and of a line that is in a shader.
import { formatReport } from '../../lib/index.js'
import { reportOnSaved } from '../../lib/analysis/report-file.js'
import { normalize } from '../../lib/files/speedscope/normalize.js'
import { readRecordings } from '../../lib/files/speedscope/read.js'
import { profilePageView } from '../../lib/ui/html/views/page.js'
import { findingView } from '../../lib/views/findings.js'
import { plannedProfile } from '../support/planned-profile.js'

/** With no stalls, as a plain profiler saves it. The long frames' extra time lies in `shadows`, or else ahead of it. */
function plainProfile(isInScope) {
  const file = plannedProfile({ name: 'ship' })
  for (const { webglProfiler: key } of file.profiles)
    key.roots = key.roots.map((root) => ({ ...root, stalls: undefined }))
  const { events } = file.profiles[1]
  events.forEach((event, at) => {
    if (isInScope && event.type === 'O' && event.frame === 1) event.at = events[at - 1].at
  })
  return normalize(file, () => {})
}

test.each([
  [true, 'time inside "shadows", on the CPU', 'in-scope'],
  [false, 'unexplained', 'unexplained'],
])('a slow frame with no cause, inside a scope: %s', (isInScope, words, kind) => {
  const file = plainProfile(isInScope)
  expect(formatReport(reportOnSaved(readRecordings(file)[0]))).toContain(
    `${words} (frame 50 and 1 more)`,
  )
  const [{ frames, findings }] = profilePageView(file).profiles[0].recordings
  expect(frames.find(({ number }) => number === 50).slow).toMatchObject({
    kind,
    causes: [`200 ms ${words}`],
  })
  expect(findings.items.map((each) => each.kind)).toEqual([kind])
})

test("a shader's line is followed by the line that uses the shader, which did not call it", () => {
  const stack = [
    ['sea.glsl', 30],
    ['sea.glsl', 52],
    ['scene.js', 7],
  ].map(([file, line]) => ({ file, line }))
  const finding = { kind: 'scope', ms: 5, stack }
  expect(findingView({ ...finding, shaderLines: 2 })).toMatchObject({
    places: ['sea.glsl:30', 'scene.js:7'],
    placeLink: 'in a shader used at',
  })
  expect(findingView(finding)).toMatchObject({
    places: ['sea.glsl:30', 'sea.glsl:52'],
    placeLink: 'called from',
  })
})
