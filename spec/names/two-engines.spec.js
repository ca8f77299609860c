import { useLibraryCaptures } from '../support/libraries.js'

const recordLibrary = useLibraryCaptures()
const namesIn = ({ scopes }) => scopes.map(({ path }) => path.at(-1))

test.each(['', 'overlayFrom=2'])(
  'two engines on one context both give names: ?%s',
  async (query) => {
    const { report, top, engines } = await recordLibrary(`two-engines?${query}`)
    expect(engines).toEqual(['three.js', 'PixiJS'])
    expect(namesIn(report)).toEqual(expect.arrayContaining(['moon', 'probe', 'gauge']))
    expect(top.path.at(-1)).toBe('planet')
  },
)

test('a three.js scene that is drawn once has its names', async () => {
  const { report } = await recordLibrary('two-engines?once')
  expect(report.frames).toBe(1)
  expect(namesIn(report)).toEqual(expect.arrayContaining(['moon', 'planet', 'probe']))
})
