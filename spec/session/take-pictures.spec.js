import { takePagePicture, takeScopePictures } from '../../lib/session/pictures/take-pictures.js'
import { readRecordings } from '../../lib/files/speedscope/read.js'
import { LATE_PICTURE_CHARACTERS, MAX_PICTURE_CHARACTERS } from '../../lib/model/pictures.js'
import { recordRun } from '../support/runs.js'
import { normalized, shaderOf, withPlaces } from '../support/scenes.js'
import { useSimPage } from '../support/sim-page.js'

const sim = useSimPage()

/** A context with one pass, whose page gives `answer` for each subject. */
async function recordedWith(times, answer) {
  const paths = Object.keys(times).map((name) => `main>${name}`)
  const scopes = {
    main: 0,
    ...Object.fromEntries(paths.map((path) => [path, times[path.slice(5)]])),
  }
  const places = { main: {}, ...Object.fromEntries(paths.map((path) => [path, { shaders: [0] }])) }
  const file = withPlaces(await recordRun(sim.page, scopes, { frames: 2 }), places, {
    shaders: [shaderOf('a')],
  })
  const { roots } = file.profiles[0].webglProfiler
  for (const root of roots) root.draws = [0, 0, ...paths.map(() => 1)]
  const frame = { freeze: async () => [], pictures: async ({ subjects }) => subjects.map(answer) }
  const context = { status: { api: 'webgl', engines: [] } }
  return { recording: readRecordings(normalized(file))[0], context, frame }
}

const pathsOf = ({ recording }) => recording.facts.pictures.scopes.map(({ path }) => path.at(-1))

test('the contexts share one room, which the slowest get', async () => {
  const base64 = btoa('RIFF....WEBP').padEnd(
    (MAX_PICTURE_CHARACTERS - LATE_PICTURE_CHARACTERS) / 4,
    'A',
  )
  const answer = () => ({ image: { type: 'image/webp', base64, width: 1, height: 1 } })
  const both = [
    await recordedWith({ a: 1, b: 3 }, answer),
    await recordedWith({ c: 9, d: 2 }, answer),
  ]
  await takeScopePictures(both, 1000)
  expect(both.map(pathsOf)).toEqual([
    ['main', 'b'],
    ['main', 'c'],
  ])
  expect(both[1].recording.facts.pictures.notes).toEqual([
    'No picture of "main > d": the room for pictures ran out.',
  ])
})

test('a context whose page fails gets a note, and costs the others nothing', async () => {
  const image = { type: 'image/webp', base64: btoa('RIFF....WEBP'), width: 1, height: 1 }
  const fail = () => {
    throw new Error('Target closed')
  }
  const both = [await recordedWith({ a: 1 }, fail), await recordedWith({ b: 1 }, () => ({ image }))]
  await takePagePicture(both, [{ kind: 'page', evaluate: fail }], 1000)
  await takeScopePictures(both, 1000)
  expect(both.map(pathsOf)).toEqual([[], ['main', 'b']])
  expect(both[0].recording.facts.pictures.notes).toEqual([
    expect.stringContaining('no screenshot'),
    expect.stringContaining("didn't answer"),
  ])
})
