import { spawnSync } from 'node:child_process'
import { chmodSync, existsSync, lstatSync, readdirSync, statSync, symlinkSync } from 'node:fs'
import { devNull } from 'node:os'
import { checkOutput } from '../../lib/node/output/check-output.js'
import { ROOT, useFolder } from '../support/cli.js'
import { plannedProfile } from '../support/planned-profile.js'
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
    'convert a.json --redact -o a.json',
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

  test.each([
    ['report b.json', /^Verdict/m],
    ['diff b.json b.json', /frame/],
  ])('costs only the page: %s', (command, result) => {
    folder.write('b.json', plannedProfile())
    expect(shell(`ulimit -f 4; cli ${command} --html page.html`)).toMatchObject({
      status: 2,
      stdout: expect.stringMatching(result),
      stderr: expect.stringContaining("error: can't write page.html: file too large"),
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

onPosix("an output that would destroy a user's file", () => {
  const FILES = {
    'site/index.html': '<!doctype html><title>App · webgl-profiler</title>',
    'site/scene.json': '{"meshes":[]}',
    'site/main.js': 'draw()',
    'pan.mjs': 'export default () => {}',
    'saved/run.json': JSON.stringify(plannedProfile()),
  }

  test.each([
    'record site/index.html -o site/index.html',
    'record site -o site/index.html',
    'record site/index.html -o site/scene.json',
    'why site/index.html --script pan.mjs -o pan.mjs',
    'record site/index.html --setup pan.mjs --html pan.mjs',
    'record site/index.html -o link.speedscope.json',
    'record site/index.html -o new.json --html to-new.html',
    'record http://localhost:5173 --html site/index.html',
    'record --connect 9222 --tab app -o site/main.js',
    'compare site site --html site/main.js',
    'compare site site -o runs',
    'report saved --html to-run.html',
    'diff saved saved --html site/index.html',
    'convert saved/run.json --to folded -o to-run.html',
    'convert saved/run.json --to trace -o saved/run.json',
    'convert a.json saved --to folded -o saved/run.json',
  ])('is refused before any work: %s', (command) => {
    for (const [name, text] of Object.entries(FILES)) folder.write(name, text)
    folder.write('runs/other', '')
    symlinkSync('site/index.html', folder.path('link.speedscope.json'))
    symlinkSync('../site/main.js', folder.path('runs/head.speedscope.json'))
    symlinkSync('saved/run.json', folder.path('to-run.html'))
    symlinkSync('new.json', folder.path('to-new.html'))
    expect(folder.run(command.split(' '))).toMatchObject({
      status: 2,
      stderr: expect.stringMatching(/^error: .* would overwrite /),
    })
    for (const [name, text] of Object.entries(FILES)) expect(folder.read(name)).toBe(text)
  })

  test('is not one of its own kind, under any name', () => {
    for (const name of ['page', 'page', 'page.gz', 'page.gz']) {
      expect(folder.run(['report', 'a.json', '--html', name]).status).toBe(0)
    }
    folder.run(['convert', folder.write('b.json', plannedProfile()), '-o', 'b.gz'])
    for (const name of ['b.json', 'b.gz']) {
      expect(folder.run(['record', 'none.html', '-o', name]).stderr).toContain('no such file')
    }
  })
})

test.each([
  'convert b.json -o out.json',
  'merge b.json -o out.json',
  'report b.json --html out.html',
  'diff b.json b.json --html out.html',
])('the line that says Wrote says what is private in the file: %s', (command) => {
  folder.write('b.json', plannedProfile())
  const wrote = (...more) =>
    /^Wrote .*/m.exec(folder.run([...command.split(' '), ...more]).stderr)[0]
  expect(wrote()).toContain('It holds pictures and shader source, which --redact leaves out.')
  expect(wrote('--redact')).not.toContain('holds')
})

test('a device may take both outputs', () => {
  expect(() => checkOutput('-o', devNull, 'profile', [devNull])).not.toThrow()
})
