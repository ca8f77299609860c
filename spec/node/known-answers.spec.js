// `doctor --full` must be able to say that an answer is wrong.
import { compareAnswers, recordAnswers, whyAnswers } from '../../lib/node/known-answers/answers.js'

const outcomes = (answers) => answers.map(({ outcome }) => outcome).join(' ')
const reportOf = (scopes) => ({
  split: 'timer',
  scopes: Object.entries(scopes).map(([name, [ms, cause]]) => ({
    path: ['frame', name],
    average: { gpuMs: ms },
    why: { savedMs: ms, cause },
  })),
})

test('a ratio is right within a fifth', () => {
  const answers = [3.5, 3.7, 1].flatMap((ms) =>
    recordAnswers(reportOf({ Heavy: [ms], Light: [1] })),
  )
  expect(outcomes(answers)).toBe('right wrong wrong')
  expect(answers[1]).toMatchObject({ expected: '3.00×', found: '3.70×' })
})

test('another cause is wrong, and no cause is no answer', () => {
  const report = reportOf({
    Heavy: [3, 'shader'],
    Light: [1],
    Layers: [1, 'shader'],
    Triangles: [1, null],
  })
  expect(outcomes(whyAnswers(report))).toBe('right right wrong none none')
})

test('a false alarm and a missed change are wrong', () => {
  const slower = { scopes: [{ path: ['Heavy'], verdict: 'same', change: 0 }] }
  expect(outcomes(compareAnswers({ verdict: 'slower' }, slower))).toBe('wrong wrong wrong')
})

test('a command that failed gives no answers', () => {
  expect(outcomes([...recordAnswers(), ...whyAnswers(), ...compareAnswers()])).not.toMatch(
    /right|wrong/,
  )
})
