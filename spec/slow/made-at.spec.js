// What spec/names can't show on a capture: a leak, and a development build.
import { lineOf, useLibraryPages } from '../support/libraries.js'

const record = useLibraryPages()

test("react-three-fiber: a row has its element's line, and a leak the line that makes it", async () => {
  const { report } = await record('react-dev', { frames: 60, sampling: false })
  const at = (text) => ({ line: lineOf('react-dev.jsx', text) })
  const bar = report.scopes.find(({ path }) => /MeshNormalMaterial/.test(path[2]))
  expect(bar.madeAt.slice(0, 2)).toMatchObject([
    { ...at('<meshNormalMaterial'), function: 'Bar' },
    at('<Bar'),
  ])
  const leaks = report.findings.filter(({ kind }) => kind === 'leak')
  expect(leaks.map(({ stack }) => stack[0])).toMatchObject([at('new BoxGeometry')])
})
