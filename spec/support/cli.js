import { spawn, spawnSync } from 'node:child_process'
import { chmodSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join, resolve } from 'node:path'

export const ROOT = resolve(__dirname, '../..')
const BIN = join(ROOT, 'bin/webgl-profiler.js')

/** Reading more certificates takes Node longer than most commands do, and no test leaves this machine. */
const environment = () => ({ ...process.env, NODE_EXTRA_CA_CERTS: undefined })

/** Gives each test an empty folder, and the built command line to run in it. */
export function useFolder() {
  const folder = {
    path: (name = '') => join(folder.root, name),
    write(name, content) {
      mkdirSync(dirname(folder.path(name)), { recursive: true })
      const isRaw = typeof content === 'string' || Buffer.isBuffer(content)
      writeFileSync(folder.path(name), isRaw ? content : JSON.stringify(content))
      return name
    },
    writeProgram(name, script = '') {
      chmodSync(folder.path(folder.write(name, script)), 0o755)
      return folder.path(name)
    },
    read: (name) => readFileSync(folder.path(name), 'utf8'),
    readJson: (name) => JSON.parse(folder.read(name)),
    run: (args, options) =>
      spawnSync(process.execPath, [BIN, ...args], {
        cwd: folder.root,
        env: environment(),
        encoding: 'utf8',
        maxBuffer: 1e9,
        ...options,
      }),
    /** For commands that talk to a server in this process, or that run until stopped. */
    start(args, options) {
      const child = spawn(process.execPath, [BIN, ...args], {
        cwd: folder.root,
        env: environment(),
        ...options,
      })
      const output = { stdout: '', stderr: '' }
      for (const stream of ['stdout', 'stderr'])
        child[stream].on('data', (data) => (output[stream] += data))
      const finished = new Promise((done) =>
        child.on('close', (status) => done({ ...output, status })),
      )
      folder.beforeRemoval(() => child.kill())
      return { child, output, finished }
    },
    /** `end` stops something that uses this test's folder, and is awaited. */
    beforeRemoval: (end) => void endings.push(end),
  }
  const endings = []
  beforeEach(() => (folder.root = mkdtempSync(join(tmpdir(), 'webgl-profiler-'))))
  afterEach(async () => {
    await Promise.all(endings.splice(0).map((end) => end()))
    rmSync(folder.root, { recursive: true, force: true })
  })
  return folder
}

export async function until(condition) {
  for (const deadline = Date.now() + 60_000; Date.now() < deadline;) {
    const value = await condition()
    if (value) return value
    await new Promise((done) => setTimeout(done, 25))
  }
  throw new Error(`Still false after a minute: ${condition}`)
}
