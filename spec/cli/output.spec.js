import { spawnSync } from 'node:child_process'
import { chmodSync, existsSync, lstatSync, readdirSync, statSync, symlinkSync } from 'node:fs'
import { ROOT, useFolder } from '../support/cli.js'
import { evented, fileOf } from '../support/profiles.js'

const folder = useFolder()
const onPosix = process.platform === 'win32' ? describe.skip : describe
// Names that don't compress, so that even a .gz is too large for the "disk".
const names = Array.from({ length: 300 }, () => crypto.randomUUID())
const FILE = fileOf(
  [evented(names.map((_, at) => `+${at}@${at} -${at}@${at + 1}`).join(' '))],
  names,
)

/** Runs a line of shell, in which `cli` is the command line. */
function shell(line) {
  const script = `cli() { "$NODE" "$ROOT/bin/webgl-profiler.js" "$@"; }; ${line}`
  const env = { ...process.env, NODE: process.execPath, ROOT }
  return spawnSync('sh', ['-c', script], { cwd: folder.root, encoding: 'utf8', env })
}

beforeEach(() => folder.write('a.json', FILE))

onPosix('a disk that fills', () => {
  test.each([
    'merge a.json a.json -o a.json',
    'merge a.json -o new.json.gz',
    'convert a.json --to trace -o a.json',
    'convert a.json -o new.folded',
  ])('leaves everything as it was: %s', (command) => {
    expect(shell(`ulimit -f 4; cli ${command}`)).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/^error: can't write \S+: file too large\n$/),
    })
    expect(readdirSync(folder.root)).toEqual(['a.json'])
    expect(folder.readJson('a.json')).toEqual(FILE)
  })

  test.each([
    'merge a.json -o -',
    'convert a.json --to folded -o -',
    'report a.json --all',
    'diff a.json a.json --all',
  ])('is a failure under stdout too: %s', (command) => {
    expect(shell(`ulimit -f 4; cli ${command} > out`)).toMatchObject({
      status: 2,
      stderr: "error: can't write to stdout: file too large\n",
    })
  })

  const withDevFull = existsSync('/dev/full') ? test : test.skip
  withDevFull.each([
    'merge a.json -o /dev/full',
    'validate a.json > /dev/full',
    '--help > /dev/full',
  ])('is a failure on a device: %s', (command) => {
    expect(shell(`cli ${command}`)).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/^error: can't write .*: no space left on device\n$/),
    })
  })
})

onPosix('the output', () => {
  test('may be a link, and its file keeps its mode', () => {
    chmodSync(folder.path(folder.write('kept/old.json', '')), 0o640)
    for (const name of ['old.json', 'new.json']) {
      symlinkSync(`kept/${name}`, folder.path(name))
      expect(folder.run(['convert', 'a.json', '-o', name]).status).toBe(0)
      expect(lstatSync(folder.path(name)).isSymbolicLink()).toBe(true)
      expect(folder.readJson(`kept/${name}`).profiles).toEqual(FILE.profiles)
    }
    expect(statSync(folder.path('kept/old.json')).mode & 0o777).toBe(0o640)
  })

  test('may be a named pipe', () => {
    const { stdout } = shell('mkfifo pipe; cli convert a.json -o pipe & cat pipe; wait')
    expect(JSON.parse(stdout).profiles).toEqual(FILE.profiles)
    expect(statSync(folder.path('pipe')).isFIFO()).toBe(true)
  })
})
