// The `mcp` command, through the SDK's own client.
import { spawnSync } from 'node:child_process'
import { cpSync, mkdirSync } from 'node:fs'
import { Client } from '@modelcontextprotocol/client'
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio'
import { ROOT, until } from './cli.js'

const CALL_LIMIT_MS = 230_000

/** Returns a function that starts a server in the test's folder, whose temporary files go to `tmp` there. */
export function useServer(folder) {
  return async (...args) => {
    mkdirSync(folder.path('tmp'), { recursive: true })
    const client = new Client({ name: 'test', version: '1' })
    const transport = new StdioClientTransport({
      command: process.execPath,
      args: [`${ROOT}/bin/webgl-profiler.js`, 'mcp', '--software', ...args],
      cwd: folder.root,
      env: { ...process.env, TMPDIR: folder.path('tmp') },
    })
    folder.beforeRemoval(async () => {
      await client.close()
      await until(() => browsersIn(folder.path('tmp')) === 0)
    })
    await client.connect(transport)
    const call = (name, input = {}, options = {}) =>
      client.callTool({ name, arguments: input }, { timeout: CALL_LIMIT_MS, ...options })
    const fieldsOf =
      (isError) =>
      async (...args) => {
        const result = await call(...args)
        if (Boolean(result.isError) !== isError) throw new Error(result.content[0].text)
        const images = result.content.filter(({ type }) => type === 'image')
        return { ...result.structuredContent, images, text: result.content[0].text }
      }
    return { client, pid: transport.pid, call, ask: fieldsOf(false), refused: fieldsOf(true) }
  }
}

/** Copies the page of two layers into a folder, with any edit of its script. Returns its path. */
export function copyLayers(folder, name, edit = (text) => text) {
  cpSync(`${ROOT}/spec/pages/layers.html`, folder.path(`${name}/index.html`))
  cpSync(`${ROOT}/spec/pages/layers.js`, folder.path(`${name}/layers.js`))
  folder.write(`${name}/layers.js`, edit(folder.read(`${name}/layers.js`)))
  return folder.path(`${name}/index.html`)
}

/** An edit of that page, after which its hidden layer is nearly all of the frame. */
export const heavy = (text) => text.replace('turns = 40', 'turns = 300')

/** How many processes have a browser's profile in that folder. */
export function browsersIn(path) {
  const { stdout } = spawnSync('ps', ['-eww', '-o', 'args'], { encoding: 'utf8' })
  return stdout.split('\n').filter((line) => line.includes(`--user-data-dir=${path}`)).length
}
