// Small files that describe huge results. Each command runs in a heap that the result wouldn't fit.

import { readdirSync } from 'node:fs'
import { gzipSync } from 'node:zlib'
import { useFolder } from '../support/cli.js'
import { evented, fileOf, sampled } from '../support/profiles.js'

const folder = useFolder()
const LONG_NAME = `start${'x'.repeat(1e6)}end`
const times = (count, make) => Array.from({ length: count }, (_, index) => make(index))
const namesOf = (count) => times(count, (index) => `scope${index}`)
const keyOf = (fields) => ({
  version: 1,
  recordingId: 'id',
  track: 'gpu',
  timer: 'query',
  roots: [{ kind: 'scope' }],
  ...fields,
})

function run(command, heapMb = 400) {
  const env = { ...process.env, NODE_OPTIONS: `--max-old-space-size=${heapMb}` }
  return folder.run(command.split(' '), { env })
}

function expectRefusal(command, cause, heapMb) {
  expect(run(command, heapMb)).toMatchObject({
    status: 2,
    stdout: '',
    stderr: expect.stringMatching(cause),
  })
}

test('samples with too many paths are refused, and open to a lesser depth or folded', () => {
  const samples = times(3000, (sample) => times(100, (depth) => (depth === 0 ? sample : depth)))
  folder.write(
    'in.json',
    fileOf([sampled({ samples, weights: samples.map(() => 1) })], namesOf(3000)),
  )
  expectRefusal('report in.json', /over 250,000 different scope paths, the limit.*--depth/)
  expect(
    JSON.parse(run('report in.json --depth 2 --json').stdout).recordings[0].scopes,
  ).toHaveLength(6000)
  expect(run('convert in.json --to folded -o -').stdout.split('\n')).toHaveLength(3001)
})

test('an evented profile may have a path for each of its scopes, beyond that limit', () => {
  const leaves = times(510, (leaf) => `+${leaf}@0 -${leaf}@0`).join(' ')
  const text = times(510, (parent) => `+${parent}@0 ${leaves} -${parent}@0`).join(' ')
  folder.write('in.json', fileOf([evented(text)], namesOf(510)))
  expect(run('report in.json --all', 1000).stdout.match(/^ *scope\d+/gm)).toHaveLength(510 * 511)
})

describe('a long name in many scopes', () => {
  beforeEach(() => {
    const text = times(2000, (at) => `+${at + 1}@${at} +0@${at} -0@${at + 1} -${at + 1}@${at + 1}`)
    folder.write('in.json', fileOf([evented(text.join(' '))], [LONG_NAME, ...namesOf(2000)]))
  })

  test('is shortened in the table', () => {
    expect(run('report in.json --all').stdout.match(/^ {2}startx{495}…x{496}end$/gm)).toHaveLength(
      2000,
    )
  })

  test.each([
    'report in.json --json',
    'report in.json --flat',
    'convert in.json --to trace -o -',
    'diff in.json in.json',
  ])('is refused where it would be repeated whole: %s', (command) =>
    expectRefusal(command, /over 132,000,000 characters, the limit/),
  )

  test('is refused as folded stacks', () => {
    expectRefusal('convert in.json --to folded -o -', /limit of 400 MB/)
  })
})

test('a long name in a few scopes is kept whole, and matched by diff', () => {
  folder.write('in.json', fileOf(undefined, [LONG_NAME, 'inner']))
  const paths = [[LONG_NAME], [LONG_NAME, 'inner']]
  const { recordings } = JSON.parse(run('report in.json --json').stdout)
  expect(recordings[0].scopes.map(({ path }) => path)).toEqual(paths)
  const { scopes } = JSON.parse(run('diff in.json in.json --json').stdout)
  expect(scopes.map(({ path, changeMs }) => [path, changeMs])).toEqual(
    paths.map((path) => [path, 0]),
  )
})

test('a long name or unit is not repeated for each finding or row', () => {
  folder.write(
    'open.json',
    fileOf(
      times(500, () => evented('+0@0')),
      [LONG_NAME],
    ),
  )
  const { status, stdout } = run('validate open.json')
  expect([status, stdout.length < 1e6]).toEqual([1, true])
  const text = times(500, (at) => `+${at}@${at} -${at}@${at + 1}`).join(' ')
  folder.write('unit.json', fileOf([evented(text, { unit: LONG_NAME })], namesOf(500)))
  expect(run('report unit.json --all').stdout.match(/^scope\d+ .{1,80}$/gm)).toHaveLength(500)
})

test('diff compares thousands of runs, unless they have nothing in common', () => {
  folder.write('alike.json', fileOf(times(2000, (at) => evented(`+0@0 -0@${1000 + at / 100}`))))
  expect(JSON.parse(run('diff alike.json alike.json --json').stdout).totals).toMatchObject([
    { baseRuns: 2000, headRuns: 2000, verdict: 'same' },
  ])
  folder.write(
    'unlike.json',
    fileOf(
      times(2000, (at) => evented(`+${at}@0 -${at}@1`)),
      namesOf(2000),
    ),
  )
  expectRefusal('diff unlike.json unlike.json', /too few scopes in common.*limit of 2,040,000/)
})

test('WebGPU scopes may form a long chain, and branch at every level of it', () => {
  const write = (level) => {
    const text = `${level.repeat(20_000)}${'-0@1 '.repeat(20_000)}`.trim()
    const webglProfiler = keyOf({
      timer: 'timestamp',
      roots: [{ kind: 'scope', passNs: [0, 5e6] }],
    })
    folder.write('in.json', fileOf([evented(text, { webglProfiler })]))
  }
  write('+0@0 ')
  expect(JSON.parse(run('report in.json --json').stdout).recordings[0].scopes[0].gpuMs.max).toBe(5)
  write('+0@0 +1@0 -1@0 ')
  expect(JSON.parse(run('report in.json --json').stdout).recordings[0].scopes[0].gpuMs.max).toBe(0)
})

test('JSON that would not fit in memory is refused unparsed', () => {
  folder.write('in.json', gzipSync(`[${'[],'.repeat(20_000_000)}[]]`, { level: 1 }))
  expectRefusal('validate in.json', /limit of 20,000,000 JSON lists and objects/)
})

test('merge does not write a file that is too large to read', () => {
  // Three bytes a character, so that the limit is passed in bytes alone.
  folder.write('in.json', fileOf([evented(undefined, { name: '影'.repeat(1e6) })]))
  expectRefusal(
    `merge ${'in.json '.repeat(134)}-o out.json.gz`,
    /over the limit of 400 MB.*read again/,
    2000,
  )
  expect(readdirSync(folder.root)).toEqual(['in.json'])
})
