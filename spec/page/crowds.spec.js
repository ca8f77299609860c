import { Crowds } from '../../lib/page/scopes/crowds.js'

/** The labels of a frame once two have passed, with repeats in a row as one. */
function settledRuns(draws) {
  const crowds = new Crowds()
  let labels
  for (let frame = 0; frame < 3; frame++) {
    labels = draws.map(([name, shape]) => crowds.labelOf('Material', name, shape).text)
    crowds.afterFrame()
  }
  return labels.filter((label, index) => label !== labels[index - 1])
}
const times = (length, make) => Array.from({ length }, (_, index) => make(index))
const STATUE = ['Statue', 'Knot']

test('a few names and shapes stay as they are, frame after frame', () => {
  expect(settledRuns([STATUE, ['tree 1', 'Cone'], ['tree 2', 'Cone'], ['', 'Box']])).toEqual([
    'Statue (Material)',
    'tree 1 (Material)',
    'tree 2 (Material)',
    'Material (Box)',
  ])
})

test('many numbered names become one, and what stands among them keeps its own', () => {
  const trees = times(1000, (index) => [`tree ${index}`, 'Cone'])
  expect(settledRuns([...trees.slice(0, 500), STATUE, ...trees.slice(500)])).toEqual([
    'tree * (Material)',
    'Statue (Material)',
    'tree * (Material)',
  ])
})

test('names and shapes that take turns give way to the kind', () => {
  const mixed = times(1000, (index) => (index % 2 ? [`tree ${index}`, 'Cone'] : ['rock', 'Box']))
  const crowds = new Crowds()
  for (let frame = 0; frame < 2; frame++) {
    for (const [name, shape] of mixed) crowds.labelOf('Material', name, shape)
    crowds.afterFrame()
  }
  expect(crowds.labelOf('Material', ...STATUE).text).toBe('Statue (Material)')
  expect(settledRuns(mixed)).toEqual(['Material'])
})

test('names with nothing in common are bounded too', () => {
  const word = (index) => [...String(index)].map((digit) => 'abcdefghij'[digit]).join('')
  expect(settledRuns(times(20_000, (index) => [word(index), 'Box'])).length).toBeLessThan(410)
})
