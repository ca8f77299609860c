import { lineOf, useLibraryCaptures } from '../support/libraries.js'
import { rowsUnder } from '../support/rows.js'

const recordLibrary = useLibraryCaptures()

test('each operation has a row, with the line that asks for it', async () => {
  const { report, top, engines } = await recordLibrary('tensorflow', { frames: 3 })
  expect(engines).toEqual(['TensorFlow.js'])
  expect(rowsUnder(report)).toEqual(['matMul', 'sigmoid'])
  expect(top.path).toEqual(['frame', 'matMul', 'matMul'])
  expect(top.stack[0].line).toBe(lineOf('tensorflow.js', 'tf.matMul'))
})
