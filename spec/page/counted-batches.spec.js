// Which draws can be counted in one replay.
import { countedBatches } from '../../lib/page/replay/webgl/counted-batches.js'

const targets = {}
/** A draw to the target of that name, whose vertex shader samples `reads`. */
const draw = (to, reads) => ({
  work: { key: 'key', drawing: {}, target: (targets[to] ??= {}), state: { to, reads } },
  effect: { written: [to] },
})
const batchesOf = (...calls) =>
  countedBatches(calls, new Set(['key']), ({ reads }, spoiled) => spoiled.has(reads)).map((batch) =>
    [...batch].map(({ to }) => to).join(' '),
  )

test('a visit to a target goes whole to a later replay, if one of its draws reads an earlier one', () => {
  const calls = [draw('sim'), draw('shadow'), draw('shadow', 'sim'), draw('canvas', 'sim')]
  expect(batchesOf(...calls)).toEqual(['sim', 'shadow shadow canvas'])
})

test('an upload needs no further replay, but a copy does', () => {
  const upload = { texture: {}, effect: { written: ['bones'] } }
  const around = (call) => batchesOf(draw('shadow'), call, draw('canvas', 'bones'))
  expect(around(upload)).toEqual(['shadow canvas'])
  expect(around({ ...upload, work: { key: 'copy' } })).toEqual(['shadow', 'canvas'])
})

test('a chain of more than eight passes is refused', () => {
  const chain = (length) => Array.from({ length }, (_, at) => draw(`${at + 1}`, `${at}`))
  expect(batchesOf(...chain(8))).toHaveLength(8)
  expect(() => batchesOf(...chain(9))).toThrow('too many of its passes')
})
