import { describeFinding } from '../../lib/files/speedscope/findings.js'
import { merge } from '../../lib/files/speedscope/merge.js'
import { normalize } from '../../lib/files/speedscope/normalize.js'
import { validate } from '../../lib/files/speedscope/validate.js'
import { fileOf } from '../support/profiles.js'
import { CASES } from '../support/validation-cases.js'

const saved = (file) => JSON.parse(JSON.stringify(file))
const ROWS = CASES.map(([title, file, verdict, words, name = 'a.speedscope.json']) => ({
  title,
  file,
  verdict,
  words,
  name,
}))

test.each(ROWS)('$title is $verdict', ({ file, verdict, words, name }) => {
  const findings = validate(saved(file), name)
  if (verdict === 'ok') return expect(findings).toEqual([])
  const errors = findings.filter(({ severity }) => severity === 'error')
  expect(errors).toHaveLength(verdict === 'warning' ? 0 : 1)
  expect((errors.length ? errors : findings).map(describeFinding).join('\n')).toContain(words)
})

test.each(ROWS.filter(({ verdict }) => verdict === 'warning'))(
  '$title merges into a valid file',
  ({ file }) => {
    const warn = () => {}
    const merged = merge([{ label: 'a', file: normalize(saved(file), warn) }], { warn })
    const left = validate(saved(merged), 'a.json').map(({ message }) => message)
    expect(left.filter((message) => !/unit must be|empty stack|no events/.test(message))).toEqual(
      [],
    )
  },
)

test.each([
  'Trace-20250101T101010.json',
  'my-Profile-20250101T101010.json',
  'callgrind.json',
  'a-recording.json',
  'a.chrome.json',
  'a.stackprof.json',
  'a.v8log.json',
])('the name %s gets a warning, unless it also ends in .speedscope.json', (name) => {
  expect(validate(fileOf(), name)).toMatchObject([
    { severity: 'warning', message: expect.stringContaining('another importer') },
  ])
  expect(validate(fileOf(), `${name}.speedscope.json`)).toEqual([])
})

test('a repeated finding is given once, with a count', () => {
  const file = fileOf()
  for (const event of file.profiles[0].events) event.at = String(event.at)
  expect(validate(file).map(({ event, count }) => [event, count])).toEqual([[0, 4]])
})
