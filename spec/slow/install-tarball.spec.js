// The package as "npm pack" makes it.
import { cpSync, mkdirSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { ROOT, useFolder } from '../support/cli.js'
import { copySources, INSTALL_TIMEOUT_MS, installAndUse, run } from '../support/install.js'

const TSC = join(ROOT, 'node_modules/typescript/bin/tsc')
const folder = useFolder()

test(
  'the tarball installs, works, and has types that resolve',
  () => {
    const copy = copySources(folder)
    symlinkSync(join(ROOT, 'node_modules'), join(copy, 'node_modules'), 'junction')
    // install-git-url.spec.js shows that packing builds, so this takes the build that is already made.
    cpSync(join(ROOT, 'dist'), join(copy, 'dist'), { recursive: true })
    mkdirSync(folder.path('packed'))
    const tarball = folder.path(
      `packed/${run(copy, 'npm', 'pack', '--ignore-scripts', '--pack-destination', '../packed').split('\n').at(-1)}`,
    )
    const app = installAndUse(folder, tarball)

    run(ROOT, 'npx', '--no', 'publint', 'run', tarball, '--strict')
    run(
      ROOT,
      'npx',
      '--no',
      'attw',
      tarball,
      '--exclude-entrypoints',
      'dist/webgl-profiler.js',
      'dist/webgl-profiler.core.js',
      'dist/webgl-profiler.fixes.js',
    )
    const installed = 'app/node_modules/webgl-profiler/dist'
    expect(folder.readJson(`${installed}/extension/manifest.json`).manifest_version).toBe(3)
    const use = `
    const options: Options = { level: 1 }
    const profiler: WebGLProfiler = new WebGLProfiler({} as WebGL2RenderingContext, options)
    export const five: number = profiler.withContext('a', () => 5)
    // @ts-expect-error A name is a string.
    profiler.pushContext(5)`
    folder.write(
      'app/use.mts',
      `import WebGLProfiler, { type Options } from 'webgl-profiler'\n${use}`,
    )
    folder.write(
      'app/use.cts',
      `import WebGLProfiler = require('webgl-profiler')\nimport type { Options } from 'webgl-profiler'\n${use}`,
    )
    run(app, 'node', TSC, '--strict', '--noEmit', '--module', 'node16', 'use.mts', 'use.cts')

    // With no library's types in reach, and not even the DOM's.
    const ofNode = `import { attach, compare, record, why, type Capture, type Report } from 'webgl-profiler/node'
    export async function gain(): Promise<number | null> {
      // @ts-expect-error Only why() has experiments.
      await record('a.html', { top: 2 })
      await why('a.html', { top: 2, setup: (page) => page.click('#play') })
      return (await compare('a.html', 'b.html', { at: [0, 30] })).totals[0].change
    }
    export async function first(page: Parameters<typeof attach>[0]): Promise<Report> {
      // @ts-expect-error There is no such detail.
      await attach(page, { detail: 'all' })
      // @ts-expect-error An address is no page.
      await attach('http://localhost')
      const capture: Capture = await (await attach(page, { detail: 'draw' })).stop()
      await capture.save('a.html')
      return capture.reports[0]
    }`
    const files = ['node.mts', 'node.cts']
    for (const name of files) folder.write(`app/${name}`, ofNode)
    const compilerOptions = {
      strict: true,
      noEmit: true,
      module: 'node16',
      lib: ['es2022'],
      types: [],
    }
    folder.write('app/tsconfig.json', { compilerOptions, files })
    const read = run(app, 'node', TSC, '--listFiles').split('\n')
    expect(
      read.filter((path) => /node_modules\/(?!webgl-profiler\/|typescript\/)/.test(path)),
    ).toEqual([])

    folder.write(
      'app/pages.mts',
      `import { attach } from 'webgl-profiler/node'
      import type { Page } from 'puppeteer-core'
      import type { Page as PlaywrightPage } from '${join(ROOT, 'node_modules/playwright-core/index.js')}'
      export const both = (a: Page, b: PlaywrightPage) => [attach(a), attach(b)]`,
    )
    folder.write('app/tsconfig.json', {
      compilerOptions: { ...compilerOptions, skipLibCheck: true },
      files: ['pages.mts'],
    })
    run(app, 'node', TSC)

    const loads = (code, ...flags) =>
      run(app, 'node', ...flags, '-e', `${code}; console.log(typeof attach)`)
    expect(loads("const { attach } = require('webgl-profiler/node')")).toBe('function')
    expect(loads("import { attach } from 'webgl-profiler/node'", '--input-type=module')).toBe(
      'function',
    )
  },
  INSTALL_TIMEOUT_MS,
)
