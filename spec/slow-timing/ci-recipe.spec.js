// Runs the commands of docs/ci.md as they are written there.
import { spawnSync } from 'node:child_process'
import { mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { ROOT, useFolder } from '../support/cli.js'

const TIMEOUT_MS = 600_000
const folder = useFolder()
const manual = readFileSync(join(ROOT, 'docs/ci.md'), 'utf8')
const block = (language) => new RegExp(`\`\`\`${language}\n([^]*?)\`\`\``).exec(manual)[1]

/** The `run` of a workflow's step, on one line or several. */
function commandsOf(name) {
  const step = block('yaml')
    .split(/^ +- /m)
    .find((text) => text.startsWith(`name: ${name}\n`))
  return /run: \|?([^]*)/.exec(step)[1]
}

/** A page with no profiling code. */
const pageWith = (draws) => `<!doctype html>
<link rel="icon" href="data:," />
<body></body>
<script>
${readFileSync(join(ROOT, 'spec/pages/workload.js'), 'utf8')}
const { draw } = createWorkload('webgl2', 32)
requestAnimationFrame(function tick() {
  draw(${draws})
  requestAnimationFrame(tick)
})
</script>`

test("no page lets npx fetch a package of our name, which may be anyone's", () => {
  const pages = ['README.md', ...readdirSync(join(ROOT, 'docs')).map((name) => `docs/${name}`)]
  const fetches = (page) => /npx\s+webgl-profiler/.test(readFileSync(join(ROOT, page), 'utf8'))
  expect(pages.filter(fetches)).toEqual([])
})

test("the base is the merge's own parent, though its branch moved on after the request was opened", () => {
  const [, depth] = /fetch-depth: (\d+)/.exec(block('yaml'))
  const script = `git() { command git -c user.name=a -c user.email=a@example.com -c commit.gpgsign=false "$@"; }
    add() { echo > $1; git add $1; git commit -m $1; }
    git init -b main origin; cd origin; add first
    git switch -c request; add mine
    git switch main; add theirs
    git switch -c merged; git merge --no-edit request
    git clone --depth ${depth} "file://$PWD" ../runner; cd ../runner
    ${commandsOf('Check out the base')}`
  expect(spawnSync('sh', ['-ec', script], { cwd: folder.root }).status).toBe(0)
  expect(readdirSync(folder.path('runner/base')).sort()).toEqual(['.git', 'first', 'theirs'])
})

test(
  'the recipe compares both branches, fails on a regression, and posts the table',
  () => {
    folder.write('package.json', { private: true })
    mkdirSync(folder.path('node_modules/.bin'), { recursive: true })
    symlinkSync(
      join(ROOT, 'bin/webgl-profiler.js'),
      folder.path('node_modules/.bin/webgl-profiler'),
    )
    folder.writeProgram('tools/gh', '#!/bin/sh\necho "$@" > posted && cat "$5" >> posted\n')
    folder.write('base/dist/index.html', pageWith(2))
    folder.write('dist/index.html', pageWith(60))
    const env = {
      // The variables that "npm test" sets would point npx at this project.
      ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !/^npm_/.test(name))),
      npm_config_offline: 'true',
      PATH: folder.path('tools') + delimiter + process.env.PATH,
      GITHUB_STEP_SUMMARY: folder.path('summary.md'),
      PULL_REQUEST: '12',
    }
    const step = (name) =>
      spawnSync('sh', ['-ec', commandsOf(name)], { cwd: folder.root, env, encoding: 'utf8' })

    const { status, stderr } = step('Compare')
    expect({ status, stderr }).toMatchObject({
      status: 1,
      stderr: expect.not.stringMatching(/^error/m),
    })
    const table = folder.read('gpu-diff.md')
    expect(table).toMatch(/^### Slower[^]*\| Total .*\*\*slower\*\*[^]*The pages took turns/)

    expect(readdirSync(folder.path('gpu-runs')).sort()).toEqual([
      'base.speedscope.json',
      'head.speedscope.json',
      'report.html',
    ])

    expect(step('Post the table').status).toBe(0)
    expect(folder.read('summary.md')).toBe(table)
    expect(folder.read('posted')).toBe(`pr comment 12 --body-file gpu-diff.md\n${table}`)
  },
  TIMEOUT_MS,
)
