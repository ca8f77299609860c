import { truncateSync } from 'node:fs'
import { deflateSync, gzipSync } from 'node:zlib'
import { useFolder } from '../support/cli.js'
import { evented, fileOf } from '../support/profiles.js'

const folder = useFolder()
const TEXT = JSON.stringify(fileOf(undefined, ['outer', '影 🔥']))
const utf16 = () => Buffer.from(`\ufeff${TEXT}`, 'utf16le')
const namesAfterMerging = (input, options) => {
  const { stdout, status } = folder.run(['merge', input, '-o', '-'], options)
  expect(status).toBe(0)
  return JSON.parse(stdout).shared.frames.map(({ name }) => name)
}

test.each([
  ['gzip', gzipSync(TEXT)],
  ['zlib', deflateSync(TEXT)],
  ['a BOM', `\ufeff${TEXT}`],
  ['UTF-16LE', utf16()],
  ['UTF-16BE', utf16().swap16()],
  ['gzipped UTF-16', gzipSync(utf16())],
])('%s is read from a file and from stdin', (_, bytes) => {
  expect(namesAfterMerging(folder.write('a.json', bytes))).toEqual(['outer', '影 🔥'])
  expect(namesAfterMerging('-', { input: Buffer.from(bytes) })).toEqual(['outer', '影 🔥'])
})

test('folders and globs are expanded in order, and other JSON in a folder is passed over', () => {
  for (const name of ['runs/10.json', 'runs/2.json', 'runs/deep/[3].json']) folder.write(name, TEXT)
  folder.write('runs/package.json', {})
  const checked = (input) =>
    JSON.parse(folder.run(['validate', input, '--json']).stdout).files.map(({ file }) => file)
  expect(checked('runs')).toEqual(['runs/2.json', 'runs/10.json', 'runs/deep/[3].json'])
  expect(checked('runs/[0-9]*.json')).toEqual(['runs/2.json', 'runs/10.json'])
  expect(checked('runs/deep/[3].json')).toEqual(['runs/deep/[3].json'])
})

test.each([
  ['', 'the file is empty'],
  [TEXT.slice(0, 100), 'cut off'],
  [TEXT.slice(0, -2), 'cut off'],
  [gzipSync(TEXT).subarray(0, 40), 'compressed data is cut off'],
  [TEXT.replace(':', ';'), 'JSON is damaged'],
  ['<!doctype html>', 'not JSON'],
  ['{"traceEvents":[]}', 'Chrome trace'],
  ['null', 'has no "profiles"'],
  [utf16().subarray(2), 'without a byte order mark'],
])('bad content %# is a finding for validate and a failure elsewhere: %2$s', (content, cause) => {
  folder.write('bad.json', content)
  expect(folder.run(['validate', 'bad.json'])).toMatchObject({
    status: 1,
    stdout: expect.stringContaining(cause),
  })
  const { status, stderr } = folder.run(['view', 'bad.json'])
  expect(status).toBe(2)
  expect(stderr).toMatch(/^error: bad\.json: .*\n$/)
  expect(stderr).toContain(cause)
})

test.each([
  ['missing.json', 'missing.json: no such file'],
  ['*.nothing', 'no file matches'],
  ['.', 'holds no .json'],
])('%s fails with its cause', (input, cause) => {
  expect(folder.run(['validate', input])).toMatchObject({
    status: 2,
    stderr: expect.stringContaining(cause),
  })
})

test.each([
  [{ timer: 'Sync' }, 'timer is "Sync", not "query", "sync", "timestamp" or "none"'],
  [{ timer: 'none' }, 'timer is "none", but track is "gpu"'],
  [{ version: '1' }, 'version is "1", not a number'],
  [{ roots: [] }, 'it lists 0 root(s), but the profile has 1'],
  [{ roots: [{ kind: 'frame', draws: ['2'] }] }, 'root 0 has'],
])('a key with %j is ignored, with the reason', (damage, reason) => {
  const key = {
    version: 1,
    recordingId: 'a',
    track: 'gpu',
    timer: 'sync',
    roots: [{ kind: 'scope' }],
  }
  folder.write('a.json', fileOf([evented(undefined, { webglProfiler: { ...key, ...damage } })]))
  const { stdout, stderr } = folder.run(['report', 'a.json', '--json'])
  expect(stderr).toContain(`ignored the damaged webglProfiler key of "main": ${reason}`)
  expect(JSON.parse(stdout).recordings[0].timer).toBeNull()
})

test('input over 400 MB is refused, before or after inflation', () => {
  truncateSync(folder.path(folder.write('big.json', '')), 400_000_001)
  folder.write('packed.json', Buffer.concat(Array(41).fill(gzipSync(Buffer.alloc(1e7, ' ')))))
  for (const name of ['big.json', 'packed.json']) {
    expect(folder.run(['validate', name])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('400 MB'),
    })
  }
})

test('100,000 levels of nesting are handled', () => {
  const text = `${'+0@0 '.repeat(100_000)}${'-0@1 '.repeat(100_000)}`.trim()
  folder.write('deep.json', fileOf([evented(text)]))
  expect(folder.run(['merge', 'deep.json', 'deep.json', '--concat', '-o', 'out.json']).status).toBe(
    0,
  )
  expect(folder.run(['validate', '--strict', 'out.json']).status).toBe(0)
})
