import { functionCandidates, passFunction } from '../../lib/process/drawing-function.js'

const frameIn = (file, name) => ({ file, function: name, isWasm: file.endsWith('.wasm') })
const throughWasm = (name, ...outer) => [
  frameIn('game.js', '_emscripten_glDrawElements'),
  frameIn('game.wasm', name),
  frameIn('game.js', 'doRewind'),
  ...outer,
]

test("a row goes by a WebAssembly function or the app's script, and never by the glue", () => {
  const named = throughWasm('DrawTerrain')
  expect([functionCandidates(named), passFunction(named)]).toEqual([['DrawTerrain'], 'DrawTerrain'])
  const stripped = throughWasm(null)
  expect([functionCandidates(stripped), passFunction(stripped)]).toEqual([[], undefined])
  expect(functionCandidates(throughWasm(null, frameIn('app.js', 'paintChart')))).toEqual([
    'paintChart',
  ])
})
